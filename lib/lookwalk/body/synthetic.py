"""A synthetic trial, whose true loads are known."""

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import X, Y, Z
from lookwalk._core.seeds import named_generator
from lookwalk.body.anatomy import FEET, GRAVITY_M_S2, SEGMENT_INDEX, SIDE_SIGN, SIDES
from lookwalk.body.dynamics import inverse_dynamics, make_forces, to_anatomical
from lookwalk.body.io.trials import PLATES
from lookwalk.body.motion import SPACE, centre_acceleration
from lookwalk.body.muscles import LEG_JOINTS
from lookwalk.body.posing import pose
from lookwalk.body.skeleton import build_skeleton
from lookwalk.errors import require_range

RATE_HZ = 100
# Landmark: its segment, and its place on the left one, in body heights.
PLACES: dict[str, tuple[str, list[float]]] = {
    "asis": ("pelvis", [0.035, 0.07, 0.04]),
    "psis": ("pelvis", [-0.06, 0.025, 0.0568]),
    "hip": ("thigh", [0, 0, 0]),
    "knee_lateral": ("shank", [0, 0.03, 0]),
    "knee_medial": ("shank", [0, -0.03, 0]),
    "ankle_lateral": ("foot", [0, 0.022, 0]),
    "ankle_medial": ("foot", [0, -0.022, 0]),
    "heel": ("foot", [-0.035, 0, -0.02]),
    "toe": ("foot", [0.07, 0, -0.015]),
    "shoulder": ("upper_arm", [0, 0, 0.025]),
    "elbow": ("forearm", [0, 0, 0]),
    "wrist": ("hand", [0, 0, 0]),
}


def synthesize_squats(
    *,
    mass_kg: float = 70.0,
    height_m: float = 1.75,
    depth_deg: float = 70.0,
    period_s: float = 2.0,
    noise_m: float = 0.0005,
    seed: int = 0,
) -> xr.Dataset:
    """Two squats on two plates, as `read_trial` gives a trial, with the true moments as reference.

    `depth_deg` is the knees' deepest flexion, and `noise_m` the markers' standard deviation.
    """
    require_range("period_s", period_s, 0.5, 60)
    skeleton = build_skeleton(mass_kg=mass_kg, height_m=height_m)
    time_s = np.arange(round(2 * period_s * RATE_HZ) + 1) / RATE_HZ
    knee = depth_deg * np.sin(np.pi * time_s / period_s) ** 2
    shares = {"ankle": 0.3, "knee": 1.0, "hip": 1.1, "shoulder": 0.4}
    angles = {
        f"{side}_{x}": {"flexion": share * knee} for x, share in shares.items() for side in SIDES
    }
    floating = pose(skeleton, time_s, angles_deg=angles | {"root": {"flexion": 0.4 * knee}})
    ankles = floating["position"].sel(segment=list(FEET)).mean("segment")
    motion = floating.assign(position=floating["position"] - (ankles - ankles[0].to_numpy()))
    position, rotation = motion["position"].to_numpy(), motion["rotation"].to_numpy()

    force = mass_kg * (centre_acceleration(skeleton, motion) + GRAVITY_M_S2 * Z)
    moment = inverse_dynamics(skeleton, motion)["torque"].to_numpy()[:, 0]
    moment = moment + np.cross(position[:, 0], force)
    spot = (
        -(moment @ Y / force[:, 2])[:, None, None] * X
        + position[:, [SEGMENT_INDEX[x] for x in FEET]] * Y
    )
    plates = {"force": np.stack([force / 2] * 2, axis=1), "torque": 0 * spot, "point": spot}
    truth = inverse_dynamics(skeleton, motion, make_forces(time_s, FEET, *plates.values()))
    joints = [f"{side}_{joint}" for side in SIDES for joint in LEG_JOINTS]
    reference = to_anatomical(truth, motion)["extension"].sel(joint=joints)

    places = {"head": (SEGMENT_INDEX["head"], 0.06 * Z)} | {
        f"{side}_{name}": (
            SEGMENT_INDEX.get(segment, SEGMENT_INDEX.get(f"{side}_{segment}")),
            np.multiply(x, [1, sign, 1]),
        )
        for side, sign in SIDE_SIGN.items()
        for name, (segment, x) in PLACES.items()
    }
    links, local = (list(each) for each in zip(*places.values(), strict=True))
    markers = position[:, links] + rotations.rotate(rotation[:, links], height_m * np.array(local))
    noise = named_generator(seed, "squats", mass_kg, height_m).normal(0, noise_m, markers.shape)
    return xr.Dataset(
        {
            "markers": (("time", "marker", "space"), markers + noise),
            "static": (("marker", "space"), markers[0]),
            "member": (("landmark", "marker"), np.eye(len(places), dtype=bool)),
            "reference": reference.assign_attrs(source="known answer"),
            **{f"plate_{name}": (PLATES, values) for name, values in plates.items()},
        },
        {
            "plate_time": time_s,
            "marker": list(places),
            "landmark": list(places),
            "space": list(SPACE),
        },
        {"file": "squats", "marker_set": "synthetic", "unit": "m", "up": "+Z", "forward": "+X"},
    )
