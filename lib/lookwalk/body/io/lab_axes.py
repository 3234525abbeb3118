"""Work out a file's unit, up axis and walking direction from the body that is in it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lookwalk._core.rotations import dot, norm, unit
from lookwalk._io import METRES_PER_UNIT, normalize_name
from lookwalk.body.anatomy import SIDES
from lookwalk.body.markers.label_checks import feet_pass_each_other
from lookwalk.body.markers.marker_sets import (
    FOREFOOT_LANDMARKS,
    PELVIS_SIDE_LANDMARKS,
    REARFOOT_LANDMARKS,
)
from lookwalk.body.markers.trajectories import STRAIGHT_LEG_QUANTILE
from lookwalk.errors import InputError, warn

# Units that are spelled out, by their first three letters.
UNIT_PREFIXES = {"met": "m", "cen": "cm", "mil": "mm", "inc": "in", "fee": "ft", "foo": "ft"}
MIN_LEG_M = 0.25
MAX_LEG_M = 1.5
TYPICAL_LEG_M = 0.8
# With less travel than this, forward is the way that the pelvis faces.
MIN_TRAVEL_M = 0.5
# On average, the two feet point no farther than this to one side of the pelvis.
MAX_FEET_TO_PELVIS_RAD = np.radians(45)


@dataclass(frozen=True)
class LabAxes:
    """How a file's coordinates relate to ours: metres, with X forward, Y left and Z up.

    Attributes
    ----------
    unit
        The file's unit of length, such as "mm".
    file_to_world
        A rotation matrix, whose rows are forward, left and up in the file's axes.
    """

    unit: str
    file_to_world: np.ndarray

    @property
    def forward_name(self) -> str:
        """The file's axis that is nearest to forward, such as "+X"."""
        return axis_name(self.file_to_world[0])

    @property
    def up_name(self) -> str:
        """The file's axis that is up, such as "+Y"."""
        return axis_name(self.file_to_world[2])

    def to_world(self, points: np.ndarray) -> np.ndarray:
        """Convert a file's points to our axes and unit.

        Parameters
        ----------
        points
            Shape (..., 3).

        Returns
        -------
        numpy.ndarray
            In metres, in the same shape.
        """
        return points @ self.file_to_world.T * METRES_PER_UNIT[self.unit]


class _LowerBody(NamedTuple):
    """The landmarks that show the axes, each of shape (side, time, 3).

    Another landmark nearby stands in for one that the file lacks.
    """

    asis: np.ndarray
    heel: np.ndarray
    toe: np.ndarray


def axis_name(direction: np.ndarray) -> str:
    """Name the axis that is nearest to a direction.

    Parameters
    ----------
    direction
        Shape (3,).

    Returns
    -------
    str
        Its sign and letter.

    Examples
    --------
    >>> axis_name(np.array([0.1, -0.9, 0]))
    '-Y'
    """
    nearest = np.abs(direction).argmax()
    sign = "+" if direction[nearest] > 0 else "-"
    return sign + "XYZ"[nearest]


def find_axes(landmark: Callable[[str], np.ndarray], stated_unit: str, path: Path) -> LabAxes:
    """Find the unit from the length of a leg, up from heels to pelvis, and forward from the walk.

    Parameters
    ----------
    landmark
        Gives the trajectory of a landmark such as left_heel, of shape (time, 3). It is NaN
        if the file lacks that landmark.
    stated_unit
        The unit that the file states, which is used if it fits.
    path
        The file, for messages.

    Returns
    -------
    LabAxes
        With up along one of the file's axes, and forward in any level direction.

    Raises
    ------
    InputError
        If no unit fits, the axes are left-handed, or the feet's labels are exchanged.
    """
    body = _lower_body_when_seen(landmark, path)
    heel_to_asis = body.asis - body.heel
    leg_length = float(np.quantile(norm(heel_to_asis), STRAIGHT_LEG_QUANTILE))
    length_unit = _choose_unit(leg_length, stated_unit, path)

    rise = heel_to_asis.mean(axis=(0, 1))
    vertical = np.abs(rise).argmax()
    up = np.eye(3)[vertical] * np.sign(rise[vertical])
    facing = unit(np.cross(body.asis[0] - body.asis[1], up))
    _check_feet_match_pelvis(body, facing, leg_length, path)

    travel = body.asis[:, -1].mean(axis=0) - body.asis[:, 0].mean(axis=0)
    travel -= dot(travel, up) * up
    if norm(travel) * METRES_PER_UNIT[length_unit] > MIN_TRAVEL_M:
        forward = unit(travel)
    else:
        # The first frame decides if a whole turn cancels the mean.
        forward = unit(facing.mean(axis=0) + 1e-6 * facing[0])
    return LabAxes(length_unit, np.array([forward, np.cross(up, forward), up]))


def _lower_body_when_seen(landmark: Callable[[str], np.ndarray], path: Path) -> _LowerBody:
    """Both sides' landmarks, in the frames in which all of them are seen."""

    def first_seen(side: str, names: tuple[str, ...]) -> np.ndarray:
        trajectories = [landmark(f"{side}_{name}") for name in names]
        return next(
            (points for points in trajectories if np.isfinite(points).any()), trajectories[0]
        )

    asis, heel, toe = (
        np.stack([first_seen(side, names) for side in SIDES])
        for names in (PELVIS_SIDE_LANDMARKS, REARFOOT_LANDMARKS, FOREFOOT_LANDMARKS)
    )
    all_seen = np.isfinite(asis + heel + toe).all(axis=(0, 2))
    if not all_seen.any():
        raise InputError(
            f"{path}: in no frame are the markers of the pelvis and both feet all seen."
        )
    return _LowerBody(asis[:, all_seen], heel[:, all_seen], toe[:, all_seen])


def _choose_unit(leg_length: float, stated: str, path: Path) -> str:
    """The stated unit if a leg is plausible in it; otherwise the likeliest, with a warning."""
    spelling = normalize_name(stated)
    stated_unit = UNIT_PREFIXES.get(spelling[:3], spelling)
    leg_m = {name: leg_length * metres for name, metres in METRES_PER_UNIT.items()}
    plausible = [name for name, length_m in leg_m.items() if MIN_LEG_M < length_m < MAX_LEG_M]
    if stated_unit in plausible:
        return stated_unit
    if not plausible:
        raise InputError(
            f"{path}: a leg is {leg_length:.3g} long, which fits no unit. Check the labels."
        )
    best, *others = sorted(plausible, key=lambda name: abs(np.log(leg_m[name] / TYPICAL_LEG_M)))
    if stated or others:
        claim = f"it says {stated!r}, but" if stated else "it states no unit, and"
        doubt = f", though {' or '.join(others)} would fit too" if others else ""
        warn(f"{path.name}: {claim} a leg is {leg_length:.3g}: read as {best}{doubt}.")
    return best


def _check_feet_match_pelvis(
    body: _LowerBody, facing: np.ndarray, leg_length: float, path: Path
) -> None:
    """The feet point the way that the pelvis faces, and cross only if they step."""
    points_backward = dot(body.toe - body.heel, facing).mean(axis=1) < 0
    feet_leftward = body.heel[0] - body.heel[1] + body.toe[0] - body.toe[1]
    are_crossed = dot(feet_leftward, body.asis[0] - body.asis[1]).mean() < 0
    sideways = dot(unit(body.toe - body.heel), unit(body.asis[0] - body.asis[1])).mean()
    may_cross = feet_pass_each_other(body.heel[0] - body.heel[1], leg_length)
    if points_backward.all() and not are_crossed:
        cause = "left and right are exchanged throughout, or the axes are left-handed"
    elif points_backward.any() or (are_crossed and not may_cross):
        cause = "left and right, or heel and toe, are exchanged for some markers"
    elif abs(sideways) > np.sin(MAX_FEET_TO_PELVIS_RAD):
        cause = "labels on the pelvis are exchanged"
    else:
        return
    raise InputError(f"{path}: the feet do not match the pelvis. It looks as if {cause}.")
