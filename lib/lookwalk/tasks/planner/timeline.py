"""Join phases of gaits on one clock, with a transition wherever a pose would otherwise jump."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from lookwalk._core import rotations
from lookwalk._core.signals import minimum_jerk
from lookwalk.body import SEGMENT_INDEX, SEGMENTS, SIDES
from lookwalk.errors import InputError, require_choice
from lookwalk.tasks.movements import blend
from lookwalk.tasks.pose import FINGERS, Gait, Posture

SAME_POSE = 1e-6


@dataclass(frozen=True)
class Slot:
    """When a gait ran, and for which step."""

    step: str
    gait: Gait
    start_s: float
    end_s: float


def check_phase(phase: list[Gait]) -> None:
    for gait in phase:
        for segment in gait.segments:
            require_choice(f"A segment of the gait {gait.name}", segment, (*SEGMENTS, *FINGERS))
    for segment, count in Counter(x for gait in phase for x in set(gait.segments)).items():
        if count > 1:
            names = " and ".join(gait.name for gait in phase if segment in gait.segments)
            raise InputError(f"The gaits {names} would move {segment} at the same time.")


def join_phases(
    start: Posture, phases: list[tuple[str, list[Gait]]], step_s: float
) -> tuple[Posture, list[Slot]]:
    parts, slots, frames = [start], [], 1

    def held(seconds: float) -> Posture:
        count = max(2, int(np.ceil(seconds / step_s - 1e-6))) + 1
        last = parts[-1].at(np.full(count, -1), np.arange(count) * step_s)
        return replace(last, hand_force=0 * last.hand_force)

    for step, phase in phases:
        posture = held(max((gait.duration_s for gait in phase), default=0))
        for gait in phase:
            posture = _keep(posture, gait.move(posture), gait.segments)
        first, last = (
            posture.at(np.array([0]), np.zeros(1)),
            parts[-1].at(np.array([-1]), np.zeros(1)),
        )
        turns = rotations.to_rotvec(
            rotations.multiply(first.rotation, rotations.invert(last.rotation))
        )
        gaps = (
            rotations.norm(turns),
            rotations.norm(first.root - last.root),
            np.abs(first.grip - last.grip) / 4,
        )
        pieces = [(posture, phase)]
        if (gap := max(each.max() for each in gaps)) > SAME_POSE:
            before = held(round(0.3 + 0.6 * gap, 1))
            bridge = blend(before, first, minimum_jerk(before.time_s / before.time_s[-1]))
            pieces.insert(0, (bridge, [Gait("transition", (), before.time_s[-1], lambda x: x)]))
        for piece, gaits in pieces:
            begin, count = (frames - 1) * step_s, len(piece.time_s) - 1
            slots += [Slot(step, gait, begin, begin + count * step_s) for gait in gaits]
            parts.append(piece.at(np.arange(1, count + 1), piece.time_s[1:]))
            frames += count
    names = ("root", "rotation", "grip", "hand_force")
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    doors = {
        name: np.concatenate([part.doors_rad[name] for part in parts]) for name in start.doors_rad
    }
    return Posture(np.arange(frames) * step_s, doors_rad=doors, **arrays), slots


def _keep(posture: Posture, moved: Posture, segments: tuple[str, ...]) -> Posture:
    """Take from a gait's result only what it declared."""
    closing, pushing = (
        np.array([f"{side}_{x}" in segments for side in SIDES]) for x in ("fingers", "hand")
    )
    return replace(
        posture.turned(
            {
                name: moved.rotation[:, SEGMENT_INDEX[name]]
                for name in segments
                if name in SEGMENT_INDEX
            }
        ),
        root=moved.root if "pelvis" in segments else posture.root,
        grip=np.where(closing, moved.grip, posture.grip),
        hand_force=np.where(pushing[:, None], moved.hand_force, posture.hand_force),
        doors_rad=posture.doors_rad | moved.doors_rad,
    )
