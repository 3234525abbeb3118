"""A planned body with a head and eyes: it looks about, attends to things, and reads signs."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import xarray as xr

from lookwalk import gaze
from lookwalk._core.rotations import X, angle_between, heading, multiply, norm, rotate, unit
from lookwalk._core.seeds import named_generator
from lookwalk.body import SEGMENT_INDEX
from lookwalk.errors import InputError, require_range
from lookwalk.gaze import GazeFrame
from lookwalk.place import sign_height_m
from lookwalk.tasks.perception.company import take_turns, with_company
from lookwalk.tasks.perception.glancing import (
    ACTIONS,
    CHAIN,
    Heads,
    actions_of,
    idle_angles,
    turn_chain,
)
from lookwalk.tasks.perception.habits import Looking
from lookwalk.tasks.perception.interests import Interests, find_interests
from lookwalk.tasks.perception.sensing import STAGES, prepare_senses
from lookwalk.tasks.planner import Plan

SENSING_S, STOREY_M = 0.1, 1.5
ATTENTION = gaze.Attention(
    idle_utility=1.3,
    novelty_decay_s=2.0,
    novelty_floor=0.2,
    novelty_recovery_s=6.0,
    motion_weight=0,
)
# Only the neck turns, so that the hands stay on their handle, frame or rims.
TURNING = gaze.Turning(spine_weight=0, torso_yaw_deg=0, head_time_s=0.16, neck_weight=0.37)


def look_around(
    plan: Plan, heads: Heads, *, looking: Looking | None = None, seed: int = 0
) -> list[Plan]:
    """The plan with a moving head and eyes, and then one for each person of its scene.

    `heads` has a profile for standing, walking and conversing; without one, the head looks ahead.
    Each motion gains eye_rotation, eye_position, lid, in_saccade, action and speaking; what it
    `attends` to, its `attends_kind` and the `gaze_error` from it; and head_yaw and trunk_yaw.
    """
    cast, looking = with_company(plan), looking or Looking()
    if plan.person.name in plan.scene.people:
        raise InputError(f"The visitor and a person of the scene are both {plan.person.name}.")
    speaking = take_turns(cast, named_generator(seed, "turns"))
    done = []
    for number, each in enumerate(cast):
        interests = find_interests(cast, number, speaking, looking)
        looks = [x for x, *_ in _follow(each, interests, heads, looking, 1, 1, seed)]
        motion = _with_head(each, interests, looks).assign(
            action=("time", np.array(ACTIONS)[actions_of(each)], {"units": "1"}),
            speaking=("time", speaking[:, number], {"units": "1"}),
        )
        done.append(replace(each, motion=motion))
    return done


def watch_signs(
    plan: Plan, heads: Heads, *, looking: Looking | None = None, walks: int = 50, seed: int = 0
) -> xr.Dataset:
    """The same route many times, each with other head movements, sampled ten times a second.

    By time, walk and sign, `stage` is the first test that it fails, or `legible`, and `blocker` is
    what is in the way. `distance` is from the eyes, and `walked` along the route. In a lift
    nothing is seen, and `position` is NaN.
    """
    require_range("walks", walks, 1, 10_000)
    cast, scene, looking = with_company(plan), plan.scene, looking or Looking()
    interests = find_interests(cast, 0, take_turns(cast, named_generator(seed, "turns")), looking)
    every = _frames_in(plan, SENSING_S)
    frames = _follow(plan, interests, heads, looking, walks, every, seed)
    _, stage, blocker, distance = zip(*frames, strict=True)
    pelvis = plan.motion["position"].isel(segment=0, time=slice(None, None, every), drop=True)
    pelvis = pelvis.where(~plan.during("ride")[::every, None])
    moves = np.nan_to_num(np.diff(pelvis.to_numpy()[:, :2], axis=0))
    floors_m = [x.point[2] - sign_height_m(scene, x) for x in scene.signs.values()]
    is_visited = (abs(np.subtract.outer(floors_m, pelvis[:, 2].to_numpy() - 0.7)) < STOREY_M).any(1)
    names, dims = np.array([*scene.elements, *scene.doors, ""], object), ("time", "walk", "sign")
    variables = {
        "stage": (dims, np.array(STAGES, object)[np.array(stage)], {"units": "1"}),
        "blocker": (dims, names[np.array(blocker)], {"units": "1"}),
        "distance": (dims, np.array(distance), {"units": "m"}),
        "storey_visited": ("sign", is_visited | np.isnan(floors_m), {"units": "1"}),
        "walked": ("time", np.append(0, norm(moves).cumsum()), {"units": "m"}),
    }
    coordinates = {"walk": range(walks), "sign": np.array(list(scene.signs), object)}
    return xr.Dataset(variables | {"position": pelvis}, coordinates)


def _frames_in(plan: Plan, seconds: float) -> int:
    return max(1, round(seconds / plan.motion["time"].to_numpy()[1]))


def _follow(
    plan: Plan, of: Interests, heads: Heads, looking: Looking, walks: int, every: int, seed: int
) -> Iterator[tuple[GazeFrame, np.ndarray, np.ndarray, np.ndarray]]:
    """Frame by frame: the look, and each sign's stage, blocker and distance as last sensed."""
    seed = int(named_generator(seed, "looking", plan.person.name).integers(2**62))
    whole, motion = gaze.build_rig(plan.skeleton), plan.motion
    rig = gaze.Rig(bones=CHAIN, joints=whole.joints[-3:], spine_bones=1, eyes=whole.eyes)
    gazers = gaze.start_gaze(rig, walks, attention=ATTENTION, turning=TURNING, seed=seed)
    angles = idle_angles(plan, heads, looking.turn_lead_s, walks, seed)[::every]
    time_s, position, rotation = (motion[x].to_numpy() for x in ("time", "position", "rotation"))
    sensing = _frames_in(plan, SENSING_S)
    sense = prepare_senses(plan, of, looking, walks, sensing * time_s[1])
    noticed = np.zeros((walks, len(of.names)), bool)
    for frame, turn in zip(range(0, len(time_s), every), angles, strict=True):
        look = gaze.step_gaze(
            gazers,
            of.places[frame],
            dt_s=every * time_s[1] * bool(frame),
            position=position[frame, SEGMENT_INDEX[CHAIN[0]]],
            rotation=turn_chain(rotation[frame], turn),
            priority=of.priority[frame],
            sees=lambda *_: noticed,
        )
        if not frame % sensing:
            noticed[:], *signs = sense(look, frame)
        yield look, *signs  # type: ignore[misc]


def _with_head(plan: Plan, of: Interests, looks: list[GazeFrame]) -> xr.Dataset:
    found = {name: np.array([vars(x)[name][0] for x in looks]) for name in vars(looks[0])}
    position, rotation = (plan.motion[x].to_numpy().copy() for x in ("position", "rotation"))
    neck, head = SEGMENT_INDEX["neck"], SEGMENT_INDEX["head"]
    rotation[:, [neck, head]] = found["rotation"][:, 1:]
    offset = plan.skeleton["offset"].to_numpy()[head]
    position[:, head] = position[:, neck] + rotate(rotation[:, neck], offset)
    chosen, lines = found["target"], rotate(multiply(rotation[:, [head]], found["eye_rotation"]), X)
    wanted = unit(of.places[np.arange(len(chosen)), chosen, None] - found["eye_position"])
    error = np.degrees(angle_between(wanted, lines).max(axis=1))
    added = {
        "position": (("segment", "space"), position, "m"),
        "rotation": (("segment", "quaternion"), rotation, "1"),
        "eye_rotation": (("side", "quaternion"), found["eye_rotation"], "1"),
        "eye_position": (("side", "space"), found["eye_position"], "m"),
        "head_yaw": ((), np.degrees(np.unwrap(heading(rotation[:, head]))), "degree"),
        "trunk_yaw": (
            (),
            np.degrees(np.unwrap(heading(rotation[:, SEGMENT_INDEX[CHAIN[0]]]))),
            "degree",
        ),
        "lid": ((), found["lid"], "1"),
        "in_saccade": ((), found["in_saccade"], "1"),
        "attends": ((), np.array([*of.names, ""])[chosen], "1"),
        "attends_kind": ((), np.append(of.kinds, "")[chosen], "1"),
        "gaze_error": ((), np.where(chosen < 0, np.nan, error), "degree"),
    }
    return plan.motion.assign(
        {name: (("time", *dims), x, {"units": units}) for name, (dims, x, units) in added.items()}
    )
