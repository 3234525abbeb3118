"""Microsaccades and blinks, which come at random times."""

import math

from lookwalk._core.compiled import kernel
from lookwalk.gaze.controller.agent_state import Agent, Settings
from lookwalk.gaze.controller.event_draws import Stream, uniform, wait_after_s
from lookwalk.gaze.controller.motion_profiles import minimum_jerk

LID_CLOSING_S = 0.08
LID_OPENING_S = 0.17
RADIUS_DRAW = 1  # of a microsaccade's random numbers
DIRECTION_DRAW = 2


@kernel
def schedule_first_events(agent: Agent, settings: Settings) -> None:
    """Draw the times of an agent's first microsaccade and first blink.

    Parameters
    ----------
    agent
        A new agent, which is changed in place.
    settings
        Gives their rates.
    """
    key = agent.random_key
    agent.microsaccade_onset_s = -math.inf
    agent.blink_onset_s = -math.inf
    agent.next_microsaccade_s = wait_after_s(
        key, Stream.MICROSACCADE, agent.microsaccade_count, settings.microsaccades_per_s
    )
    agent.next_blink_s = wait_after_s(
        key, Stream.BLINK, agent.blink_count, settings.blinks_per_min / 60
    )


@kernel
def microsaccade_offset(agent: Agent, time_s: float, settings: Settings) -> tuple[float, float]:
    """Make the microsaccades that are due, and give how far they leave the gaze off its target.

    Each lands uniformly in a disc about the target, whose diameter is the largest amplitude.

    Parameters
    ----------
    agent
        The agent, which is changed in place.
    time_s
        The time now, in seconds.
    settings
        Gives their rate and amplitude.

    Returns
    -------
    yaw, pitch : float
        In radians.
    """
    key = agent.random_key
    while agent.next_microsaccade_s <= time_s:
        agent.microsaccade_count += 1
        event = agent.microsaccade_count
        area_share = uniform(key, Stream.MICROSACCADE, event, RADIUS_DRAW)
        radius = settings.microsaccade_rad / 2 * math.sqrt(area_share)
        direction = 2 * math.pi * uniform(key, Stream.MICROSACCADE, event, DIRECTION_DRAW)
        agent.yaw_offset_before = agent.yaw_offset_after
        agent.pitch_offset_before = agent.pitch_offset_after
        agent.yaw_offset_after = radius * math.cos(direction)
        agent.pitch_offset_after = radius * math.sin(direction)
        agent.microsaccade_onset_s = agent.next_microsaccade_s
        agent.next_microsaccade_s += wait_after_s(
            key, Stream.MICROSACCADE, event, settings.microsaccades_per_s
        )
    progress = minimum_jerk((time_s - agent.microsaccade_onset_s) / settings.saccade_base_s)
    yaw_amplitude = agent.yaw_offset_after - agent.yaw_offset_before
    pitch_amplitude = agent.pitch_offset_after - agent.pitch_offset_before
    return (
        agent.yaw_offset_before + progress * yaw_amplitude,
        agent.pitch_offset_before + progress * pitch_amplitude,
    )


@kernel
def lid_closure(agent: Agent, time_s: float, settings: Settings) -> float:
    """Start the blinks that are due, and give the eyelids' position.

    Parameters
    ----------
    agent
        The agent, which is changed in place.
    time_s
        The time now, in seconds.
    settings
        Gives the blink rate.

    Returns
    -------
    float
        From 0 for open to 1 for shut.
    """
    while agent.next_blink_s <= time_s:
        agent.blink_count += 1
        agent.blink_onset_s = agent.next_blink_s
        agent.next_blink_s += wait_after_s(
            agent.random_key, Stream.BLINK, agent.blink_count, settings.blinks_per_min / 60
        )
    elapsed_s = time_s - agent.blink_onset_s
    closed = minimum_jerk(elapsed_s / LID_CLOSING_S)
    reopened = minimum_jerk((elapsed_s - LID_CLOSING_S) / LID_OPENING_S)
    return closed - reopened
