"""Step one agent or a crowd, a frame at a time, over whatever pose is playing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lookwalk._core.rotations import IDENTITY, dot
from lookwalk._core.seeds import named_generator
from lookwalk.errors import InputError, require_range
from lookwalk.gaze.rig import Rig, chain_arrays
from lookwalk.gaze.settings import Attention, Eyes, Turning, pack
from lookwalk.gaze.state import AGENT, TICK_S

Sees = Callable[[np.ndarray, np.ndarray], ArrayLike]
LONGEST_STEP_S = 60.0


@dataclass(frozen=True, eq=False)
class GazeFrame:
    """One frame, with a row for each agent."""

    rotation: np.ndarray  # of each bone in the world, from its rest pose
    eye_rotation: np.ndarray  # of the left and the right eye in the head, from straight ahead
    eye_position: np.ndarray
    lid: np.ndarray  # from 0 for open to 1 for shut
    focus_m: np.ndarray  # from between the eyes
    in_saccade: np.ndarray
    target: np.ndarray  # its position in `targets`, or -1


@dataclass(eq=False)
class Gazers:
    """The state of `start_gaze`, which `step_gaze` changes in place."""

    rig: Rig
    _chain: tuple[Any, ...] = field(repr=False)
    _record: np.ndarray = field(repr=False)
    _agents: np.ndarray = field(repr=False)
    time_s: float = 0.0
    _ticks: int = 0
    _targets: Any = field(default=None, repr=False)
    _novelty: Any = field(default=None, repr=False)
    _scene: Any = field(default=None, repr=False)


def start_gaze(
    rig: Rig,
    count: int = 1,
    *,
    attention: Attention | None = None,
    turning: Turning | None = None,
    eyes: Eyes | None = None,
    seed: int = 0,
) -> Gazers:
    """Agents of one rig. Each one's random events depend on the seed and its number alone."""
    require_range("count", count, 1)
    turning, records = turning or Turning(), np.zeros(count, AGENT)
    records["key"] = named_generator(seed, "gaze").integers(2**64, size=count, dtype=np.uint64)
    record = pack(attention or Attention(), turning, eyes or Eyes())
    return Gazers(rig, chain_arrays(rig, turning), record, records)


def step_gaze(
    gazers: Gazers,
    targets: ArrayLike,
    *,
    dt_s: float,
    position: ArrayLike | None = None,
    rotation: ArrayLike = IDENTITY,
    priority: ArrayLike = 0.0,
    sound: ArrayLike = 0.0,
    predictable: ArrayLike = False,
    sees: Sees | None = None,
) -> GazeFrame:
    """Move on by `dt_s`, to a frame that has these targets and this pose.

    Arrays broadcast: `targets` to (agent, target, 3), with NaN for one that is absent; `position`,
    of the rig's first bone, to (agent, 3); `rotation`, of each bone in the world from its rest
    pose, to (agent, bone, 4); and the rest to (agent, target). `sees(eyes, targets)` is asked ten
    times a second which targets are unblocked.
    """
    from lookwalk.gaze import attention, frames

    require_range("dt_s", dt_s, 0, LONGEST_STEP_S)
    agents, chain, record = gazers._agents, gazers._chain, gazers._record
    now = _targets(gazers, targets)
    shape = {"agent": len(agents), "target": now.shape[1]}
    pose = read_pose(gazers.rig, len(agents), position, rotation)
    named = {"priority": priority, "sound": sound, "predictable": predictable}
    cues = [_at_least_zero(name, fit(name, x, shape)) for name, x in named.items()]
    if gazers._targets is None:
        frames.settle(agents, pose, chain, record)
        gazers._targets, gazers._novelty = now.copy(), np.ones(tuple(shape.values()))
        gazers._scene = now.copy(), np.zeros(now.shape[:2])
    ends, places = (gazers._targets, now), gazers._scene[:2]
    frame_s = start_s = gazers.time_s
    end_s = frame_s + dt_s
    while (tick_s := gazers._ticks * TICK_S) <= end_s + 1e-9:
        until_s = min(max(tick_s, start_s), end_s)
        frames.advance(agents, pose, ends, (frame_s, start_s, until_s, end_s), chain, record)
        share = (until_s - frame_s) / dt_s if dt_s else 1.0
        attention.locate(*ends, share, float(dt_s), *places)
        gazers._scene = (*places, *(x.copy() for x in cues), _visible(gazers, sees, shape))
        attention.attend(agents, gazers._scene, gazers._novelty, tick_s, record)
        gazers._ticks, start_s = gazers._ticks + 1, until_s
    if end_s > start_s or start_s == frame_s:
        frames.advance(agents, pose, ends, (frame_s, start_s, end_s, end_s), chain, record)
    sizes = (len(gazers.rig.bones), 4), (2, 4), (2, 3), (), ()
    out = (*(np.empty((len(agents), *x)) for x in sizes), np.empty(len(agents), bool))
    frames.pose_all(agents, pose, (end_s, float(dt_s)), chain, record, out)
    gazers.time_s, gazers._targets[...] = end_s, now
    return GazeFrame(*out, agents["target"].copy())  # type: ignore[call-arg]


def _numbers(name: str, value: ArrayLike) -> np.ndarray:
    try:
        return np.require(value, float, ("C", "W", "E"))
    except (TypeError, ValueError):
        raise InputError(f"{name} must be an array of numbers.") from None


def fit(name: str, value: ArrayLike, shape: dict[str, int]) -> np.ndarray:
    """As an array for compiled code, in which an axis of length one stands for all."""
    array = _numbers(name, value)
    sizes = (1,) * (len(shape) - array.ndim) + array.shape
    fits = (
        x == y or (x == 1 and bool(axis))
        for x, (axis, y) in zip(sizes, shape.items(), strict=False)
    )
    if len(sizes) > len(shape) or not all(fits):
        axes = ", ".join(f"{size} {axis}s" if axis else str(size) for axis, size in shape.items())
        raise InputError(f"{name} has the shape {array.shape}, which does not fit ({axes}).")
    return array.reshape(sizes)


def read_pose(
    rig: Rig, agents: int, position: ArrayLike | None, rotation: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    base = fit(
        "position", rig.joints[0] if position is None else position, {"agent": agents, "": 3}
    )
    if agents > 1 and _numbers("rotation", rotation).shape == (agents, 4):
        raise InputError(
            f"rotation has the shape ({agents}, 4). For one turn an agent, give rotation[:, None]; "
            "for one a bone, rotation[None]."
        )
    turns = fit("rotation", rotation, {"agent": agents, "bone": len(rig.bones), "": 4})
    if not np.isfinite(base.sum()):
        raise InputError("position must be finite.")
    if not 0.25 < (sizes := dot(turns, turns)).min() <= sizes.max() < 4:
        raise InputError("rotation must be unit quaternions, with the scalar last.")
    return base, turns


def _targets(gazers: Gazers, targets: ArrayLike) -> np.ndarray:
    points = np.atleast_2d(_numbers("targets", targets))
    points = np.empty((0, 3)) if points.shape == (1, 0) else points
    count = points.shape[-2]
    now = fit("targets", points, {"agent": len(gazers._agents), "target": count, "": 3})
    if gazers._targets is not None and now.shape != gazers._targets.shape:
        raise InputError(
            f"targets had the shape {gazers._targets.shape}, and now have {now.shape}. Keep a "
            "row for each one, and set it to NaN while it is absent."
        )
    return now


def _at_least_zero(name: str, values: np.ndarray) -> np.ndarray:
    if values.size and not 0 <= values.min() <= values.max() < np.inf:
        raise InputError(f"{name} must be finite, and at least 0.")
    return values


def _visible(gazers: Gazers, sees: Sees | None, shape: dict[str, int]) -> np.ndarray:
    if sees is None:
        return np.ones((1, 1))
    eyes = gazers._agents["eyes"].copy()
    places = np.broadcast_to(gazers._scene[0], (*shape.values(), 3))
    if (answer := sees(eyes, places)) is None:
        raise InputError("sees must return true or false for each agent and target.")
    return fit("The answer of sees", answer, shape).copy()
