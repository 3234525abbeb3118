"""At each tick, select a target: by utility, or by the Virtual Human Project's lottery."""

import math
from typing import NamedTuple

import numpy as np

from lookwalk._core.algebra import (
    FORWARD,
    TINY,
    add_scaled,
    dot,
    length,
    quaternion,
    rotate,
    store,
    subtract,
    unit,
    vector,
)
from lookwalk._core.compiled import kernel
from lookwalk.gaze.controller.agent_geometry import (
    EITHER_SHOULDER,
    angles_from_chest,
    broadcast_at,
    interpolate_target,
)
from lookwalk.gaze.controller.agent_state import (
    NO_TARGET,
    TICK_S,
    TIME_TOLERANCE_S,
    Agent,
    Reason,
    Settings,
    Stimuli,
    TargetMotion,
)
from lookwalk.gaze.controller.event_draws import WAIT_DRAW, Stream, uniform
from lookwalk.gaze.controller.saccades_and_pursuit import OTHER_SHOULDER_RAD, start_gaze_shift
from lookwalk.gaze.gaze_settings import Chooser

HALF_UTILITY_DISTANCE_M = 2.0  # where the distance term has fallen to a half
FULL_UTILITY_SPEED_M_S = 1.0  # from which the motion term is whole
# A target is kept this far beyond the field of view, so that it does not flicker at the edge.
VIEW_MARGIN_RAD = math.radians(10)
ALL_ROUND_COSINE = -2.0  # below any cosine, even a rounded one

IDLE_FIXATION_M = 5.0  # how far ahead an agent with no target looks
IDLE_DRIFT_COSINE = math.cos(math.radians(10))  # it looks ahead again once its pose has turned so
CATCH_UP_ERROR_RAD = math.radians(0.25)  # a larger error of pursuit sets off a saccade

# The lottery, as in the Virtual Human Project.
LOTTERY_RADIUS_M = 3.0  # candidates lie in a sphere ahead, which touches the agent
LOTTERY_LEAST_WAIT_S = 2.0
LOTTERY_WAIT_SPREAD_S = 2.0
LOTTERY_MOST_WEIGHT = 100.0
LOTTERY_NEAR_M = 1.0  # beyond this, a candidate's weight falls in inverse proportion
LOTTERY_LEAST_BOOST = 3.0  # sound and motion each multiply a weight by 3 to 10
LOTTERY_BOOST_SPREAD = 7.0
MOVING_SPEED_M_S = 0.05
# Each candidate has three of a lottery's random numbers.
SOUND_DRAW = 1
MOTION_DRAW = 2
WINNER_DRAW = 3
DRAWS_PER_CANDIDATE = 3


class UtilityTerms(NamedTuple):
    """What one target is worth to one agent, before novelty.

    Attributes
    ----------
    angle, distance, priority, sound, motion
        The five terms, each with its weight.
    cosine
        Of the target's angle from the chest's forward axis, or NaN if it is absent.
    """

    angle: float
    distance: float
    priority: float
    sound: float
    motion: float
    cosine: float


class FieldOfView(NamedTuple):
    """The cone within which targets count, with hysteresis at its edge.

    Attributes
    ----------
    entry_cosine
        The least cosine at which a new target is taken.
    exit_cosine
        The least at which the present one is kept.
    """

    entry_cosine: float
    exit_cosine: float


@kernel
def locate_targets(motion: TargetMotion, share: float, step_s: float, stimuli: Stimuli) -> None:
    """Find each target's position at a tick, and its speed since the tick before.

    Parameters
    ----------
    motion
        The targets at both ends of the frame.
    share
        How much of the frame has passed at the tick, from 0 to 1.
    step_s
        The frame's length, in seconds.
    stimuli
        Its positions and speeds are changed in place.
    """
    positions = stimuli.positions
    for row in range(positions.shape[0]):
        for target in range(positions.shape[1]):
            start = motion.start[row, target]
            point = interpolate_target(start, motion.end[row, target], share, step_s)
            speed = length(subtract(point, vector(positions[row, target]))) / TICK_S
            stimuli.speeds[row, target] = speed if speed < math.inf else 0.0
            store(positions[row, target], point)


@kernel
def select_targets(
    agents: np.ndarray,
    stimuli: Stimuli,
    novelty: np.ndarray,
    time_s: float,
    packed_settings: np.ndarray,
) -> None:
    """Run one tick of every agent's attention, and start the saccades that follow from it.

    Parameters
    ----------
    agents
        Their records, which are changed in place. Shape (agent,).
    stimuli
        The targets at this tick.
    novelty
        Of each target to each agent, which is changed in place. Shape (agent, target).
    time_s
        The tick's time, in seconds.
    packed_settings
        From `pack_settings`.
    """
    settings = packed_settings[0]
    view = field_of_view(settings)
    floor = settings.novelty_floor
    decay = math.exp(-TICK_S / settings.novelty_decay_s)
    recovery = math.exp(-TICK_S / settings.novelty_recovery_s)
    for agent_index in range(len(agents)):
        agent = agents[agent_index]
        agent_novelty = novelty[agent_index]
        for target in range(len(agent_novelty)):
            if target == agent.target:
                agent_novelty[target] = floor + (agent_novelty[target] - floor) * decay
            else:
                agent_novelty[target] = 1 - (1 - agent_novelty[target]) * recovery
        store(agent.tick_origin, vector(agent.aim_origin))
        store(agent.tick_forward, rotate(quaternion(agent.chest), FORWARD))

        if time_s < agent.saccade_onset_s + agent.saccade_duration_s:
            agent.reason = Reason.SACCADE
            continue
        if settings.chooser == Chooser.LOTTERY:
            chosen = _select_by_lottery(agent, agent_index, stimuli, time_s)
        else:
            chosen = _select_by_utility(
                agent, agent_index, stimuli, agent_novelty, time_s, view, settings
            )
        _fixate(agent, agent_index, chosen, stimuli, time_s, settings)


@kernel
def field_of_view(settings: Settings) -> FieldOfView:
    """Give the field of view as cosines.

    Parameters
    ----------
    settings
        Gives its full angle.

    Returns
    -------
    FieldOfView
        For a new target, and for the present one.
    """
    entry_rad = settings.gaze_fov_rad / 2
    exit_rad = entry_rad + VIEW_MARGIN_RAD
    return FieldOfView(
        entry_cosine=math.cos(entry_rad) if entry_rad < math.pi else ALL_ROUND_COSINE,
        exit_cosine=math.cos(exit_rad) if exit_rad < math.pi else ALL_ROUND_COSINE,
    )


@kernel
def utility_terms(
    agent: Agent, agent_index: int, target: int, stimuli: Stimuli, settings: Settings
) -> UtilityTerms:
    """Score one target, from where an agent was at the last tick.

    Parameters
    ----------
    agent, agent_index
        The agent, and its index in the crowd.
    target
        The target's index.
    stimuli
        The targets at that tick.
    settings
        Gives the terms' weights.

    Returns
    -------
    UtilityTerms
        Their sum, times the target's novelty, is its utility.
    """
    row = min(agent_index, len(stimuli.positions) - 1)
    line = subtract(vector(stimuli.positions[row, target]), vector(agent.tick_origin))
    distance_m = length(line)
    cosine = 1.0 if distance_m < TINY else dot(line, vector(agent.tick_forward)) / distance_m
    speed_share = min(stimuli.speeds[row, target] / FULL_UTILITY_SPEED_M_S, 1.0)
    return UtilityTerms(
        angle=settings.angle_weight * (1 + cosine) / 2,
        distance=settings.distance_weight / (1 + distance_m / HALF_UTILITY_DISTANCE_M),
        priority=settings.priority_weight * broadcast_at(stimuli.priority, agent_index, target),
        sound=settings.sound_weight * broadcast_at(stimuli.sound, agent_index, target),
        motion=settings.motion_weight * speed_share,
        cosine=cosine if distance_m < math.inf else math.nan,
    )


@kernel
def _select_by_utility(
    agent: Agent,
    agent_index: int,
    stimuli: Stimuli,
    novelty: np.ndarray,
    time_s: float,
    view: FieldOfView,
    settings: Settings,
) -> int:
    """The target of highest utility, unless the minimum dwell or hysteresis keeps the present."""
    best = NO_TARGET
    best_utility = settings.idle_utility
    present_utility = settings.idle_utility if agent.target == NO_TARGET else -math.inf
    for target in range(len(novelty)):
        is_present = target == agent.target
        terms = utility_terms(agent, agent_index, target, stimuli, settings)
        is_in_view = terms.cosine >= (view.exit_cosine if is_present else view.entry_cosine)
        if is_in_view and broadcast_at(stimuli.visible, agent_index, target):
            total = terms.angle + terms.distance + terms.priority + terms.sound + terms.motion
            utility = total * novelty[target]
            if is_present:
                present_utility = utility
            if utility > best_utility:
                best = target
                best_utility = utility

    is_present_excluded = present_utility < 0
    if best != agent.target and not is_present_excluded:
        dwell_s = time_s - agent.target_since_s
        if dwell_s < settings.min_dwell_s - TIME_TOLERANCE_S and present_utility > 0:
            agent.reason = Reason.MINIMUM_DWELL
            return agent.target
        if best_utility <= present_utility * (1 + settings.hysteresis):
            agent.reason = Reason.HYSTERESIS
            return agent.target
    agent.reason = Reason.HIGHEST_UTILITY
    return best


@kernel
def _select_by_lottery(agent: Agent, agent_index: int, stimuli: Stimuli, time_s: float) -> int:
    """Every 2-4 s, one of the targets ahead, drawn by weighted reservoir sampling."""
    agent.reason = Reason.LOTTERY
    if time_s < agent.next_lottery_s:
        return agent.target
    agent.lottery_count += 1
    key = agent.random_key
    lottery = agent.lottery_count
    wait_quantile = uniform(key, Stream.LOTTERY, lottery, WAIT_DRAW)
    agent.next_lottery_s = time_s + LOTTERY_LEAST_WAIT_S + LOTTERY_WAIT_SPREAD_S * wait_quantile

    origin = vector(agent.aim_origin)
    sphere_centre = add_scaled(origin, vector(agent.tick_forward), LOTTERY_RADIUS_M)
    row = min(agent_index, len(stimuli.positions) - 1)
    winner = NO_TARGET
    total_weight = 0.0
    for target in range(stimuli.positions.shape[1]):
        point = vector(stimuli.positions[row, target])
        is_in_sphere = length(subtract(point, sphere_centre)) <= LOTTERY_RADIUS_M
        if not (is_in_sphere and broadcast_at(stimuli.visible, agent_index, target)):
            continue
        draws_before = DRAWS_PER_CANDIDATE * target
        weight = LOTTERY_MOST_WEIGHT / max(length(subtract(point, origin)), LOTTERY_NEAR_M)
        if broadcast_at(stimuli.sound, agent_index, target) > 0:
            quantile = uniform(key, Stream.LOTTERY, lottery, draws_before + SOUND_DRAW)
            weight *= LOTTERY_LEAST_BOOST + LOTTERY_BOOST_SPREAD * quantile
        if stimuli.speeds[row, target] > MOVING_SPEED_M_S:
            quantile = uniform(key, Stream.LOTTERY, lottery, draws_before + MOTION_DRAW)
            weight *= LOTTERY_LEAST_BOOST + LOTTERY_BOOST_SPREAD * quantile
        total_weight += weight
        if (
            uniform(key, Stream.LOTTERY, lottery, draws_before + WINNER_DRAW) * total_weight
            < weight
        ):
            winner = target
    return winner


@kernel
def _fixate(
    agent: Agent, agent_index: int, chosen: int, stimuli: Stimuli, time_s: float, settings: Settings
) -> None:
    """Start a saccade to a new target, or a catch-up saccade to the old one, if one is needed."""
    origin = vector(agent.aim_origin)
    fixation = vector(agent.fixation)
    posed_forward = vector(agent.posed_forward)
    point = add_scaled(origin, posed_forward, IDLE_FIXATION_M)
    if chosen != NO_TARGET:
        position = vector(broadcast_at(stimuli.positions, agent_index, chosen))
        if length(position) < math.inf:
            point = position
        else:  # a lottery's winner has left since it was drawn
            chosen = NO_TARGET

    if chosen == NO_TARGET:
        is_predictable = False
        needs_saccade = dot(unit(subtract(fixation, origin)), posed_forward) < IDLE_DRIFT_COSINE
    else:
        is_predictable = broadcast_at(stimuli.predictable, agent_index, chosen) > 0
        error_m = length(subtract(point, fixation))
        needs_saccade = error_m > CATCH_UP_ERROR_RAD * length(subtract(point, origin))
    is_held_behind = abs(agent.gaze_yaw) == math.pi  # see angles_from_chest
    if is_held_behind:
        true_yaw, _ = angles_from_chest(agent, point, EITHER_SHOULDER)
        needs_saccade |= abs(true_yaw) < OTHER_SHOULDER_RAD
    if chosen != agent.target:
        agent.target = chosen
        agent.target_since_s = time_s
        needs_saccade = True
    if needs_saccade:
        start_gaze_shift(agent, point, time_s, is_predictable, settings)
