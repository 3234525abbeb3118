"""What a planned motion asks of a person, as shares of what that person can give."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.bundled import bundled
from lookwalk._core.rotations import Z, norm
from lookwalk.body import GRAVITY_M_S2, SIDES, joint_angles
from lookwalk.tasks.people import Person, joint_ranges
from lookwalk.tasks.planner import Plan, measure_loads

# Anderson's cosine falls to nothing beyond the angles that he measured, so it is held at this.
LEAST_OF_PEAK = 0.5
HANDLING = ("move_door", "press")


class Load(NamedTuple):
    joint: str
    quantity: str
    unit: str
    value: np.ndarray
    capacity: np.ndarray | float
    ratio: np.ndarray


def measure_demand(plan: Plan) -> xr.Dataset:
    """By time and load: its `value`, the person's `capacity`, and their `ratio`.

    `element` is the door in hand, or else what is underfoot. A range or a reach is listed only
    if it is passed, since nearing one is no effort.
    """
    found = [*_efforts(plan), *(x for x in _excesses(plan) if x.ratio.max() > 1)]
    time_s = plan.motion["time"].to_numpy()
    variables = {
        name: (
            ("time", "load"),
            np.column_stack([getattr(x, name) + 0 * time_s for x in found]),
            {"units": units},
        )
        for name, units in (("value", "see unit"), ("capacity", "see unit"), ("ratio", "1"))
    }
    labels = {name: ("load", [getattr(x, name) for x in found]) for name in Load._fields[:3]}
    names = [f"{x.joint.replace('_', ' ')} {x.quantity}" for x in found]
    ground, elements = _underfoot(plan)
    places = {
        name: ("time", x, {"units": "m"})
        for name, x in zip(("x_m", "y_m", "z_m"), ground.T, strict=True)
    }
    coordinates = {"time": plan.motion["time"], "load": names, "element": ("time", elements)}
    return xr.Dataset(variables, coordinates | labels | places)


def _load(
    joint: str, quantity: str, unit: str, value: np.ndarray, capacity: np.ndarray | float
) -> Load:
    return Load(joint, quantity, unit, value, capacity, np.maximum(value, 0) / capacity)


@cache
def _curves() -> pd.DataFrame:
    return pd.read_csv(bundled("data", "published", "leg_strength.csv"))


def share_of_peak(person: Person, joint: str, flexion_deg: np.ndarray) -> np.ndarray:
    """The isometric strength in extension at an angle, over that at the best (Anderson 2007)."""
    table = _curves()
    is_own = (table["joint"] == joint) & (table["age_group"] == person.capacity.age_group)
    rows = table[is_own & table["sex"].isin([person.sex] if person.sex else ["male", "female"])]
    away = rows["width"].mean() * (np.radians(flexion_deg) - rows["best_rad"].mean())
    return np.maximum(np.cos(away), LEAST_OF_PEAK)


def _efforts(plan: Plan) -> Iterator[Load]:
    person, can, loads = plan.person, plan.person.capacity, measure_loads(plan)
    forces = norm(plan.forces["force"].to_numpy())
    for number, side in enumerate(SIDES):
        own = {
            x: loads.sel(joint=f"{side}_{x}") for x in ("hip", "knee", "ankle", "shoulder", "elbow")
        }
        torques = {name: x["extension"].to_numpy() / person.mass_kg for name, x in own.items()}
        leg = 1.0 if side == person.strong_side else can.weak_leg
        if not person.is_seated:
            for joint in ("knee", "hip"):
                shape = share_of_peak(person, joint, own[joint]["flexion"].to_numpy())
                most = leg * can.overload * getattr(can, f"{joint}_nm_per_kg") * shape
                yield _load(f"{side}_{joint}", "extension torque", "N·m/kg", torques[joint], most)
            most = leg * can.ankle_nm_per_kg
            yield _load(f"{side}_ankle", "push-off torque", "N·m/kg", torques["ankle"], most)
            contact = loads["knee_contact"].sel(side=side).to_numpy() / (
                person.mass_kg * GRAVITY_M_S2
            )
            yield _load(f"{side}_knee", "contact force", "BW", contact, can.knee_contact_bw)
        for joint in ("shoulder", "elbow"):
            aside = own[joint]["abduction"].to_numpy() / person.mass_kg * (joint == "shoulder")
            most = getattr(can, f"{joint}_nm_per_kg")
            yield _load(
                f"{side}_{joint}", "torque", "N·m/kg", np.hypot(torques[joint], aside), most
            )
        yield _load(
            f"{side}_hand",
            "push or pull",
            "N",
            forces[:, number] * plan.during(*HANDLING),
            can.push_n,
        )
        if person.is_seated:
            yield _load(
                f"{side}_hand",
                "rim force",
                "N",
                forces[:, number] * plan.during("roll"),
                can.rim_n,
            )


def _excesses(plan: Plan) -> Iterator[Load]:
    """Each ratio is 1 at the end of a range, and 2 a whole range beyond it."""

    def beyond(
        joint: str, quantity: str, unit: str, value: np.ndarray, low: float, high: float
    ) -> Load:
        limit = np.clip(value, low, high)
        excess = np.abs(value - limit) / max(high - low, 1e-9)
        return Load(
            joint,
            quantity,
            unit,
            value,
            limit,
            np.where(np.abs(value - limit) > 0.01, 1 + excess, 0),
        )

    for joint, name, values, limits in joint_ranges(
        joint_angles(plan.motion), plan.person.capacity
    ):
        yield beyond(joint, f"{name} angle", "°", values, *limits)
    floor_m, reach = _underfoot(plan)[0][:, 2], plan.person.capacity.reach_m
    for side, heights in zip(SIDES, plan.forces["point"].to_numpy()[..., 2].T, strict=True):
        is_touching = plan.during(*HANDLING, segment=f"{side}_hand")
        yield beyond(
            f"{side}_hand", "reach", "m", np.where(is_touching, heights - floor_m, reach[0]), *reach
        )


def _underfoot(plan: Plan) -> tuple[np.ndarray, np.ndarray]:
    """The ground under the body, and what to blame: a door, a flight, or the higher floor."""
    scene, position = plan.scene, plan.motion["position"]
    pelvis = position.sel(segment="pelvis").to_numpy()
    feet = [
        position.sel(segment=f"{x}_{part}").to_numpy() + 0.05 * Z
        for x in SIDES
        for part in ("foot", "toes")
    ]
    probes = np.array([pelvis - 0.3 * Z, *feet])
    heights = np.maximum(scene.ground(probes)[0], pelvis[:, 2] - plan.person.height_m)
    owners = scene.owners_under(probes.reshape(-1, 3)).reshape(heights.shape)
    is_flight = np.isin(scene.kinds, ("stair", "ramp"))[owners] & (owners >= 0)
    chosen = (heights.round(3) + 10 * is_flight).argmax(axis=0)
    names = np.array([*scene.elements, ""], object)[owners[chosen, np.arange(len(pelvis))]]
    if scene.doors:
        turning = np.abs(np.gradient(plan.motion["door_angle"].to_numpy(), axis=0))
        doors = np.array(list(scene.doors), object)[turning.argmax(axis=1)]
        names = np.where(turning.max(axis=1) > 0, doors, names)
    return np.column_stack([pelvis[:, :2], np.sort(heights, axis=0)[2]]), names.astype(str)
