"""The 22-segment body, scaled from de Leva's (1996) young adults."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import xarray as xr

from lookwalk._core.bundled import bundled
from lookwalk._core.rotations import X, Y, Z
from lookwalk.body.anatomy import PARENTS, SEGMENT_INDEX, SEGMENTS, SIDE_SIGN, SIDES
from lookwalk.errors import require_choice, require_range

SEXES = ("", "female", "male")
MASS_RANGE_KG = (5.0, 400.0)
HEIGHT_RANGE_M = (0.5, 2.6)
SAMPLE_HEIGHT_MM = {"female": 1735, "male": 1741}
HIP_TO_SHOULDER_MM = {"female": 497.9, "male": 515.5}
ANKLE_HEIGHTS = 0.039  # Drillis and Contini 1966
# These proportions are ours. Widths are in body heights, and the rest in foot lengths.
HIP_WIDTH, SHOULDER_WIDTH, COLLAR_WIDTH = 0.10, 0.20, 0.024
HEEL_TO_ANKLE, HEEL_TO_BALL, BALL_HEIGHT, FOOT_WIDTH = 0.23, 0.73, 0.07, 0.36
TRUNK_PARTS = ("lower_trunk", "middle_trunk", "upper_trunk")
MEASURABLE = ("thigh", "shank", "trunk", "upper_arm", "forearm", "hip_width", "shoulder_width")


@dataclass(frozen=True)
class Solid:
    """Mass, its centre in the neutral pose, and its variance along each axis."""

    mass: float
    centre: np.ndarray
    spread: np.ndarray


@cache
def _table(sex: str) -> dict[str, np.ndarray]:
    """For each part: length in body heights, mass share, centre, and three radii of gyration."""
    if not sex:
        return {part: (row + _table("male")[part]) / 2 for part, row in _table("female").items()}
    with bundled("data", "published", "body_segments.csv").open(encoding="utf-8") as stream:
        rows = {row[0]: np.array(row[2:], float) for row in csv.reader(stream) if row[1] == sex}
    mass = sum(row[1] * (1 if part in ("head", *TRUNK_PARTS) else 2) for part, row in rows.items())
    scale = [SAMPLE_HEIGHT_MM[sex], mass, 100, 100, 100, 100]
    return {part: row / scale for part, row in rows.items()}


def proportions(sex: str) -> dict[str, float]:
    """Lengths in body heights. `trunk` runs from between the hips to between the shoulders."""
    lengths = {part: float(row[0]) for part, row in _table(sex).items()}
    sexes = [sex] if sex else SEXES[1:]
    lengths["trunk"] = float(np.mean([HIP_TO_SHOULDER_MM[s] / SAMPLE_HEIGHT_MM[s] for s in sexes]))
    # De Leva's mean lengths add up to as much as 2% over the mean height.
    stacked = ("shank", "thigh", *TRUNK_PARTS, "head")
    fit = (1 - ANKLE_HEIGHTS) / sum(lengths[part] for part in stacked)
    lengths |= {part: lengths[part] * fit for part in (*stacked, "trunk")}
    return lengths | {"hip_width": HIP_WIDTH, "shoulder_width": SHOULDER_WIDTH}


def build_skeleton(
    *, mass_kg: float, height_m: float, sex: str = "", lengths_m: Mapping[str, float] | None = None
) -> xr.Dataset:
    """A body that stands on z = 0 and faces +X, with every segment's axes along the world's.

    A segment's origin is its joint with its parent. With no `sex`, the two are averaged.
    `lengths_m` replaces any of thigh, shank, trunk, upper_arm, forearm, hip_width and
    shoulder_width by a measured one.

    >>> round(float(build_skeleton(mass_kg=70, height_m=1.75)["mass"].sum()), 9)
    70.0
    """
    require_range("mass_kg", mass_kg, *MASS_RANGE_KG)
    require_range("height_m", height_m, *HEIGHT_RANGE_M)
    require_choice("sex", sex, SEXES)
    lengths = {part: share * height_m for part, share in proportions(sex).items()}
    for name, length in (lengths_m or {}).items():
        require_choice("A name in lengths_m", name, MEASURABLE)
        require_range(f"The {name}, in metres,", length, lengths[name] / 2, lengths[name] * 2)
        for part in (name, *TRUNK_PARTS) if name == "trunk" else (name,):
            lengths[part] = proportions(sex)[part] * length / proportions(sex)[name]
    origins, tips = _joint_centres(lengths, height_m)
    solids = _solids(origins, tips, lengths, mass_kg, sex)
    origin = np.array([origins[name] for name in SEGMENTS])
    mass = np.array([solids[name].mass for name in SEGMENTS])
    spread = np.array([solids[name].spread for name in SEGMENTS])
    vectors = {
        "offset": origin - np.where(PARENTS[:, None] < 0, 0, origin[PARENTS]),
        "tip": np.array([tips[name] for name in SEGMENTS]) - origin,
        "centre": np.array([solids[name].centre for name in SEGMENTS]) - origin,
    }
    inertia = mass[:, None] * (spread.sum(axis=1, keepdims=True) - spread)
    return xr.Dataset(
        {
            "parent": ("segment", [SEGMENTS[each] if each >= 0 else "" for each in PARENTS]),
            "mass": ("segment", mass, {"units": "kg"}),
            "inertia": (("segment", "space"), inertia, {"units": "kg m2"}),
            **{name: (("segment", "space"), x, {"units": "m"}) for name, x in vectors.items()},
        },
        coords={"segment": list(SEGMENTS), "space": list("xyz")},
        attrs={"mass_kg": float(mass_kg), "height_m": float(height_m), "sex": sex},
    )


def sole_geometry(skeleton: xr.Dataset) -> tuple[np.ndarray, float]:
    """The heel, ball and tip of a flat sole, from the ankle; and half the foot's width."""
    ball = skeleton["offset"].to_numpy()[SEGMENT_INDEX["left_toes"], 0]
    length = ball / (HEEL_TO_BALL - HEEL_TO_ANKLE)
    along = length * (np.array([0, HEEL_TO_BALL, 1]) - HEEL_TO_ANKLE)
    return along[:, None] * X - ANKLE_HEIGHTS * skeleton.height_m * Z, FOOT_WIDTH * length / 2


def _joint_centres(
    lengths: dict[str, float], height_m: float
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Where each segment starts and ends in the neutral pose."""
    ankle_z = ANKLE_HEIGHTS * height_m
    hips = (ankle_z + lengths["shank"] + lengths["thigh"]) * Z
    # De Leva's upper trunk is halved, and his head gives its lowest quarter to the neck.
    rises = [lengths[part] for part in ("lower_trunk", "middle_trunk")]
    rises += [lengths["upper_trunk"] / 2] * 2 + [lengths["head"] / 4, 3 * lengths["head"] / 4]
    chains = {SEGMENTS[:6]: hips + np.cumsum([0, *rises])[:, None] * Z}
    for side in SIDES:
        out, shoulders, foot = SIDE_SIGN[side] * Y / 2, hips + lengths["trunk"] * Z, lengths["foot"]
        drops = np.cumsum([0, lengths["upper_arm"], lengths["forearm"], lengths["hand"]])
        arm = shoulders + lengths["shoulder_width"] * out - drops[:, None] * Z
        drops = np.cumsum([0, lengths["thigh"], lengths["shank"]])
        leg = hips + lengths["hip_width"] * out - drops[:, None] * Z
        under_heel = leg[-1] - HEEL_TO_ANKLE * foot * X + (BALL_HEIGHT * foot - ankle_z) * Z
        names = [name for name in SEGMENTS if name.startswith(side)]
        chains[tuple(names[:4])] = np.array([shoulders + COLLAR_WIDTH * height_m * out, *arm])
        chains[tuple(names[4:])] = np.array(
            [*leg, under_heel + HEEL_TO_BALL * foot * X, under_heel + foot * X]
        )
    ends = {
        name: points[link : link + 2]
        for names, points in chains.items()
        for link, name in enumerate(names)
    }
    return {name: each[0] for name, each in ends.items()}, {n: each[1] for n, each in ends.items()}


def _solids(
    origins: dict[str, np.ndarray],
    tips: dict[str, np.ndarray],
    lengths: dict[str, float],
    mass_kg: float,
    sex: str,
) -> dict[str, Solid]:
    def whole(part: str, start: np.ndarray, direction: np.ndarray) -> Solid:
        _, share, centre, *radii = _table(sex)[part]
        squares = (np.array(radii) * lengths[part]) ** 2
        position = start + centre * lengths[part] * direction
        return Solid(share * mass_kg, position, squares.sum() / 2 - squares)

    def middle(name: str) -> np.ndarray:
        return (origins[name] + tips[name]) / 2

    collars = {f"{side}_clavicle": (0.07, middle(f"{side}_clavicle")) for side in SIDES}
    upper_trunk, head = whole("upper_trunk", origins["chest"], Z), whole("head", origins["neck"], Z)
    solids = {
        "pelvis": whole("lower_trunk", origins["pelvis"], Z),
        "spine": whole("middle_trunk", origins["spine"], Z),
        **_split(upper_trunk, {"chest": (0.42, middle("chest")), **collars}, "upper_chest"),
        **_split(head, {"neck": (0.15, middle("neck"))}, "head"),
    }
    for side in SIDES:
        for part in ("upper_arm", "forearm", "hand", "thigh", "shank"):
            solids[f"{side}_{part}"] = whole(part, origins[f"{side}_{part}"], -Z)
        foot, toes = f"{side}_foot", f"{side}_toes"
        heel = origins[foot] * [1, 1, 0.5] - HEEL_TO_ANKLE * lengths["foot"] * X
        solids |= _split(
            whole("foot", heel, X), {toes: (0.15, middle(toes) * [1, 1, 0] + heel * Z)}, foot
        )
    return solids


def _split(
    whole: Solid, pieces: dict[str, tuple[float, np.ndarray]], rest: str
) -> dict[str, Solid]:
    """Cut off pieces, each a share of the mass at a place, and keep the centre and inertia."""
    left_over = 1 - sum(share for share, _ in pieces.values())
    centre = (whole.centre - sum(share * place for share, place in pieces.values())) / left_over
    pieces = pieces | {rest: (left_over, centre)}
    apart = sum(share * (place - whole.centre) ** 2 for share, place in pieces.values())
    each = replace(whole, spread=whole.spread - apart)
    return {
        name: replace(each, mass=share * whole.mass, centre=place)
        for name, (share, place) in pieces.items()
    }
