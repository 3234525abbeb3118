"""What may draw a person's eyes, frame by frame: what the hand does, treads, signs and faces."""

from dataclasses import dataclass

import numpy as np

from lookwalk._core.rotations import Z, norm, rotate
from lookwalk.body import SEGMENT_INDEX, SIDES
from lookwalk.gaze import build_rig
from lookwalk.tasks.gait import heading_axes
from lookwalk.tasks.perception.habits import Looking
from lookwalk.tasks.planner import Plan

OBJECT_PRIORITY, PASSER_PRIORITY = 5.0, 0.3  # a handle is held until it is gripped
LEVEL = np.cos(np.radians(1.5))
BEFORE_REACH_S, AFTER_REACH_S = 1.5, 0.5
TREAD_AHEAD_S, TREAD_SOON_S, LEAST_RISE_M = 0.9, 2.5, 0.05
NOTICE_M = 3.0


@dataclass(frozen=True, eq=False)
class Interests:
    """Arrays by frame and target. A place is NaN while there is nothing to look at."""

    names: list[str]
    kinds: np.ndarray
    places: np.ndarray
    priority: np.ndarray


def find_interests(
    cast: list[Plan], number: int, speaking: np.ndarray, looking: Looking
) -> Interests:
    """For one of the cast. Signs come first, in the scene's order."""
    plan, count = cast[number], len(speaking)
    own, is_talking = between_eyes(plan), plan.during("talk")
    # Those who stand here know the signs already.
    reading = looking.sign_priority * ~is_talking * (number == 0)
    found: list[tuple[str, str, np.ndarray, np.ndarray | float]] = [
        (name, "sign", sign.point, reading) for name, sign in plan.scene.signs.items()
    ]
    for name, places in _reached(plan).items():
        found.append((name, "object", places, OBJECT_PRIORITY))
    found.append(("treads", "tread", _treads(plan), looking.tread_priority))
    for at, other in enumerate(cast):
        if at != number:
            face, is_with = between_eyes(other), is_talking & other.during("talk")
            face[norm(face - own) > NOTICE_M] = np.nan
            role = np.select(
                [is_with & speaking[:, at], is_with & speaking[:, number], is_with],
                [looking.speaker_priority, looking.listener_priority, 0.0],
                PASSER_PRIORITY * ~is_talking,
            )
            found.append((other.person.name, "person", face, role))
    names, kinds, places, priority = zip(*found, strict=True)
    return Interests(
        list(names),
        np.array(kinds),
        np.stack([np.broadcast_to(each, (count, 3)) for each in places], axis=1),
        np.stack([np.broadcast_to(each, count) for each in priority], axis=1),
    )


def between_eyes(plan: Plan) -> np.ndarray:
    rig, head = build_rig(plan.skeleton), plan.motion.isel(segment=SEGMENT_INDEX["head"])
    offset = rig.eyes.mean(axis=0) - rig.joints[-1]
    return head["position"].to_numpy() + rotate(head["rotation"].to_numpy(), offset)


def _reached(plan: Plan) -> dict[str, np.ndarray]:
    """Where a hand is going: to a handle if a door then moves, and else to its target."""
    time_s, gaits = plan.motion["time"].to_numpy(), plan.gaits
    found = {name: np.full((len(time_s), 3), np.nan) for name in ("handle", "target")}
    for reach in gaits[gaits["gait"] == "reach"].itertuples():
        later = gaits[gaits["gait"].isin(["move_door", "press"]) & (gaits.index > reach.Index)]
        name = "handle" if later["gait"][:1].eq("move_door").any() else "target"
        hand = plan.forces["point"].to_numpy()[:, int(SIDES[1] in reach.segments)]
        is_due = (time_s > reach.start_s - BEFORE_REACH_S) & (time_s < reach.end_s + AFTER_REACH_S)
        found[name][is_due] = hand[np.abs(time_s - reach.end_s).argmin()]
    return found


def _treads(plan: Plan) -> np.ndarray:
    """The tread on which a foot will land in about a second."""
    time_s, steps = plan.motion["time"].to_numpy(), plan.footsteps.sort_values("start_s")
    points, landing_s = steps[["x_m", "y_m", "z_m"]].to_numpy(float), steps["start_s"].to_numpy()
    rises = np.abs(np.diff(points[:, 2], prepend=points[:1, 2]))
    ahead = heading_axes(np.radians(steps["heading_deg"].to_numpy(float)))[0]
    # A ramp rises too, but is not level.
    is_level = plan.scene.normals[plan.scene.ground(points + 0.08 * ahead + 0.05 * Z)[1], 2] > LEVEL
    is_step = (rises > LEAST_RISE_M) & (rises < 0.5) & is_level & np.roll(is_level, 1)
    spots = np.vstack([(points + 0.08 * ahead + 0.02 * Z)[is_step], np.full(3, np.nan)])
    times_s = np.append(landing_s[is_step], np.inf)
    due = np.searchsorted(times_s, time_s + TREAD_AHEAD_S)
    return np.where((times_s[due] < time_s + TREAD_SOON_S)[:, None], spots[due], np.nan)
