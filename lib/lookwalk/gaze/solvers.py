"""Three ways to share a turn of the head among the bones of a chain.

Each starts from the pose and never from its last answer, so no twist builds up. `turned` holds the
pose's world rotations and is changed in place. Angles are in the frame of the posed chest.
"""

import math
from typing import Any

from lookwalk._core import algebra as a
from lookwalk._core.algebra import FORWARD, TINY, UP, Quaternion, Vector
from lookwalk._core.compiled import kernel

WEIGHTED, CCD, FABRIK = range(3)
FABRIK_ROUNDS = 8


@kernel
def solve(
    turned: Any, chest: Quaternion, turn: Any, chain: Any, settings: Any, points: Any
) -> None:
    """`turn` is the head's posed yaw, and the yaw, pitch and torso's yaw to add to the pose."""
    heading, yaw, pitch, torso = turn
    necks, torsos, last = chain[1], chain[2], len(turned) - 1
    up, right = a.rotate(chest, UP), a.rotate(chest, (math.sin(heading), -math.cos(heading), 0.0))
    head = a.multiply(
        a.multiply(a.from_axis_angle(up, yaw), a.from_axis_angle(right, pitch)),
        a.quaternion(turned[last]),
    )
    is_weighted = settings.solver == WEIGHTED
    for bone in range(last if is_weighted else last + 1):
        pose, share = a.quaternion(turned[bone]), necks[bone]
        if is_weighted and share:
            pose = a.multiply(a.from_axis_angle(right, share * pitch), pose)
        # Places say nothing of a turn about the chain, so FABRIK too shares the yaw by weight.
        angle = torsos[bone] * torso + share * (yaw - torso) * (settings.solver != CCD)
        if angle:
            pose = a.multiply(a.from_axis_angle(up, angle), pose)
        a.store(turned[bone], pose)
    if settings.solver == CCD:
        _descend(turned, head, necks, settings.neck_yaw_rad)
    elif settings.solver == FABRIK:
        _reach(turned, head, chain[0], necks, points)
    a.store(turned[last], head)


@kernel
def _descend(turned: Any, head: Quaternion, necks: Any, most: float) -> None:
    """From the head down, each joint turns towards the aim as far as its share of the range."""
    aim, last = a.rotate(head, FORWARD), len(turned) - 1
    for bone in range(last, -1, -1):
        budget = most * (necks[bone] - (necks[bone - 1] if bone else 0.0))
        axis, angle = a.to_axis_angle(
            a.shortest_arc(a.rotate(a.quaternion(turned[last]), FORWARD), aim)
        )
        turn = a.from_axis_angle(axis, min(angle, budget))
        for above in range(bone, last + 1):
            a.store(turned[above], a.multiply(turn, a.quaternion(turned[above])))
    # Shortest arcs tilt the head. Levelling it is shared, as is any turn that is left.
    axis, angle = a.to_axis_angle(a.multiply(head, a.invert(a.quaternion(turned[last]))))
    for bone in range(last):
        turn = a.from_axis_angle(axis, necks[bone] * angle)
        a.store(turned[bone], a.multiply(turn, a.quaternion(turned[bone])))


@kernel
def _reach(turned: Any, head: Quaternion, reach: Any, necks: Any, points: Any) -> None:
    """Drag the head's joint towards where a bend would carry it, and the chain after it."""
    last, first = len(turned) - 1, 0
    while necks[first] <= 0:
        first += 1
    axis, angle = a.to_axis_angle(a.multiply(head, a.invert(a.quaternion(turned[last]))))
    joint = goal = (0.0, 0.0, 0.0)
    for bone in range(first, last):
        a.store(points[bone], joint)
        link = a.rotate(a.quaternion(turned[bone]), a.vector(reach[bone]))
        joint = a.add_scaled(joint, link, 1.0)
        goal = a.add_scaled(goal, a.rotate(a.from_axis_angle(axis, necks[bone] * angle), link), 1.0)
    for _ in range(FABRIK_ROUNDS):
        a.store(points[last], goal)
        for bone in range(last - 1, first, -1):
            _drag(points, bone, bone + 1, a.length(a.vector(reach[bone])))
        for bone in range(first, last):
            _drag(points, bone + 1, bone, a.length(a.vector(reach[bone])))
    swing = (0.0, 0.0, 0.0, 1.0)
    for bone in range(first, last):
        link = a.rotate(a.quaternion(turned[bone]), a.vector(reach[bone]))
        if a.length(link) > 1e-6:  # one of no length swings with its parent
            now = a.subtract(a.vector(points[bone + 1]), a.vector(points[bone]))
            swing = a.shortest_arc(a.unit(link), a.unit(now))
        a.store(turned[bone], a.multiply(swing, a.quaternion(turned[bone])))


@kernel
def _drag(points: Any, moved: int, held: int, length: float) -> None:
    gap = a.subtract(a.vector(points[moved]), a.vector(points[held]))
    a.store(
        points[moved], a.add_scaled(a.vector(points[held]), gap, length / max(a.length(gap), TINY))
    )


@kernel
def eye_centre(turned: Any, base: Vector, reach: Any) -> Vector:
    for bone in range(len(turned)):
        base = a.add_scaled(base, a.rotate(a.quaternion(turned[bone]), a.vector(reach[bone])), 1.0)
    return base
