"""Work out a file's unit, up axis and walking direction from the body that is in it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lookwalk._core.rotations import dot, norm, unit
from lookwalk._io import METRES_PER_UNIT, normalize_name
from lookwalk.errors import InputError, warn

SPELLINGS = {"met": "m", "cen": "cm", "mil": "mm", "inc": "in", "fee": "ft", "foo": "ft"}
LEG_RANGE_M, USUAL_LEG_M = (0.25, 1.5), 0.8
LEAST_TRAVEL_M = 0.5


@dataclass(frozen=True)
class Axes:
    unit: str
    file_to_world: np.ndarray  # its rows are forward, left and up, in the file's axes


def axis_name(direction: np.ndarray) -> str:
    """
    >>> axis_name(np.array([0.1, -0.9, 0]))
    '-Y'
    """
    nearest = np.abs(direction).argmax()
    return "-+"[int(direction[nearest] > 0)] + "XYZ"[nearest]


def find_axes(landmark: Callable[[str], np.ndarray], stated_unit: str, path: Path) -> Axes:
    hips = np.stack([landmark("left_asis"), landmark("right_asis")])
    heels, toes = (
        np.stack([landmark(f"left_{x}"), landmark(f"right_{x}")]) for x in ("heel", "toe")
    )
    is_seen = np.isfinite(hips + heels + toes).all(axis=(0, 2))
    if not is_seen.any():
        raise InputError(f"{path}: in no frame are both ASIS, heel and toe markers all seen.")
    hips, heels, toes = hips[:, is_seen], heels[:, is_seen], toes[:, is_seen]
    name = _unit(float(np.quantile(norm(hips - heels), 0.9)), stated_unit, path)
    rise = (hips - heels).mean(axis=(0, 1))
    up = np.eye(3)[np.abs(rise).argmax()] * np.sign(rise[np.abs(rise).argmax()])
    facing = unit(np.cross(hips[0] - hips[1], up))
    _check_labels(hips, heels, toes, facing, path)
    travel = hips[:, -1].mean(axis=0) - hips[:, 0].mean(axis=0)
    travel -= dot(travel, up) * up
    has_travelled = norm(travel) * METRES_PER_UNIT[name] > LEAST_TRAVEL_M
    forward = unit(travel if has_travelled else facing.mean(axis=0) + 1e-6 * facing[0])
    return Axes(name, np.array([forward, np.cross(up, forward), up]))


def _unit(leg: float, stated: str, path: Path) -> str:
    name = SPELLINGS.get(normalize_name(stated)[:3], normalize_name(stated))
    fitting = [
        each
        for each, size in METRES_PER_UNIT.items()
        if LEG_RANGE_M[0] < leg * size < LEG_RANGE_M[1]
    ]
    if name in fitting:
        return name
    if not fitting:
        raise InputError(f"{path}: a leg is {leg:.3g} long, which fits no unit. Check the labels.")
    best, *others = sorted(
        fitting, key=lambda each: abs(np.log(leg * METRES_PER_UNIT[each] / USUAL_LEG_M))
    )
    if stated or others:
        claim = f"it says {stated!r}, but" if stated else "it states no unit, and"
        doubt = f", though {' or '.join(others)} would fit too" if others else ""
        warn(f"{path.name}: {claim} a leg is {leg:.3g}: read as {best}{doubt}.")
    return best


def _check_labels(
    hips: np.ndarray, heels: np.ndarray, toes: np.ndarray, facing: np.ndarray, path: Path
) -> None:
    is_backward = dot(toes - heels, facing).mean(axis=1) < 0
    is_crossed = dot(heels[0] - heels[1] + toes[0] - toes[1], hips[0] - hips[1]).mean() < 0
    if is_backward.any() or is_crossed:
        cause = (
            "left and right are exchanged throughout, or the axes are left-handed"
            if is_backward.all() and not is_crossed
            else "left and right, or heel and toe, are exchanged for some markers"
        )
        raise InputError(f"{path}: the feet do not match the pelvis. It looks as if {cause}.")
