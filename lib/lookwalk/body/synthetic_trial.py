"""A synthetic trial of squats, with markers and force plates, whose true loads are known."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk._core.rotations import X, Y, Z
from lookwalk._core.seeds import named_generator
from lookwalk.body.anatomy import (
    FEET,
    FOOT_INDICES,
    GRAVITY_M_S2,
    LEG_JOINTS,
    ROOT,
    SEGMENT_INDEX,
    SIDE_SIGN,
    SIDES,
)
from lookwalk.body.force_plates.plate_signals import PLATE_DIMS
from lookwalk.body.kinematics import pose
from lookwalk.body.motion import SPACE, centre_of_mass_acceleration
from lookwalk.body.newton_euler import inverse_dynamics, make_forces, to_anatomical
from lookwalk.body.skeleton import build_skeleton
from lookwalk.errors import require_range

RATE_HZ = 100
REPETITIONS = 2
# Each joint's flexion, as a share of the knee's. That of the root keeps the feet flat.
LIMB_FLEXION_SHARES = {"ankle": 0.3, "knee": 1.0, "hip": 1.1, "shoulder": 0.4}
ROOT_FLEXION_SHARE = 0.4


class _MarkerSite(NamedTuple):
    """A marker's segment, and its place in that segment's axes, in body heights."""

    segment: str
    offset_per_height: tuple[float, float, float]


HEAD_MARKER = _MarkerSite("head", (0, 0, 0.06))
# As they lie on the left side.
PAIRED_MARKERS = {
    "asis": _MarkerSite("pelvis", (0.035, 0.07, 0.04)),
    "psis": _MarkerSite("pelvis", (-0.06, 0.025, 0.0568)),
    "hip": _MarkerSite("thigh", (0, 0, 0)),
    "knee_lateral": _MarkerSite("shank", (0, 0.03, 0)),
    "knee_medial": _MarkerSite("shank", (0, -0.03, 0)),
    "ankle_lateral": _MarkerSite("foot", (0, 0.022, 0)),
    "ankle_medial": _MarkerSite("foot", (0, -0.022, 0)),
    "heel": _MarkerSite("foot", (-0.035, 0, -0.02)),
    "toe": _MarkerSite("foot", (0.07, 0, -0.015)),
    "shoulder": _MarkerSite("upper_arm", (0, 0, 0.025)),
    "elbow": _MarkerSite("forearm", (0, 0, 0)),
    "wrist": _MarkerSite("hand", (0, 0, 0)),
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
    """Simulate a trial of two squats, with a force plate under each foot.

    Parameters
    ----------
    mass_kg, height_m
        The person's mass and height.
    depth_deg
        The knees' greatest flexion.
    period_s
        The duration of one squat.
    noise_m
        The standard deviation of the markers' noise.
    seed
        The source of that noise.

    Returns
    -------
    xarray.Dataset
        A trial, as from `read_trial`. Its `reference` holds the true extension moments in N m.

    Examples
    --------
    >>> trial = synthesize_squats(period_s=1.0)
    >>> trial.sizes["time"], trial.sizes["marker"], trial.sizes["plate"]
    (201, 25, 2)
    """
    require_range("period_s", period_s, 0.5, 60)
    skeleton = build_skeleton(mass_kg=mass_kg, height_m=height_m)
    motion = _squatting_motion(skeleton, depth_deg, period_s)
    ground = _exact_ground_reaction(skeleton, motion)
    true_loads = to_anatomical(inverse_dynamics(skeleton, motion, ground), motion)
    joints = [f"{side}_{joint}" for side in SIDES for joint in LEG_JOINTS]
    reference = true_loads["extension"].sel(joint=joints).assign_attrs(source="known answer")

    trial = synthesize_markers(skeleton, motion, name="squats", noise_m=noise_m, seed=seed)
    return trial.assign(
        reference=reference,
        plate_force=(PLATE_DIMS, ground["force"].to_numpy()),
        plate_torque=(PLATE_DIMS, ground["torque"].to_numpy()),
        plate_point=(PLATE_DIMS, ground["point"].to_numpy()),
    ).assign_coords(plate_time=motion["time"].to_numpy())


def synthesize_markers(
    skeleton: xr.Dataset,
    motion: xr.Dataset,
    *,
    name: str = "synthetic",
    noise_m: float = 0.0005,
    seed: int = 0,
) -> xr.Dataset:
    """Simulate a trial of any motion, with markers but no force plates.

    Parameters
    ----------
    skeleton, motion
        The body and its motion, which must start from standing.
    name
        What messages call the trial.
    noise_m
        The standard deviation of the markers' noise.
    seed
        The source of that noise.

    Returns
    -------
    xarray.Dataset
        A trial, as from `read_trial`. Its static pose is the first frame.
    """
    sites = _marker_sites()
    markers = _marker_positions(list(sites.values()), motion, skeleton.height_m)
    generator = named_generator(seed, name, skeleton.mass_kg, skeleton.height_m)
    noise = generator.normal(0, noise_m, markers.shape)
    return xr.Dataset(
        {
            "markers": (("time", "marker", "space"), markers + noise),
            "static": (("marker", "space"), markers[0]),
            "member": (("landmark", "marker"), np.eye(len(sites), dtype=bool)),
        },
        {
            "time": motion["time"],
            "marker": list(sites),
            "landmark": list(sites),
            "space": list(SPACE),
        },
        {"file": name, "marker_set": "synthetic", "unit": "m", "up": "+Z", "forward": "+X"},
    )


def _squatting_motion(skeleton: xr.Dataset, depth_deg: float, period_s: float) -> xr.Dataset:
    """Squats in which every joint flexes in step with the knees, and the feet stay put."""
    time_s = np.arange(round(REPETITIONS * period_s * RATE_HZ) + 1) / RATE_HZ
    knee_deg = depth_deg * np.sin(np.pi * time_s / period_s) ** 2
    angles_deg = {
        f"{side}_{joint}": {"flexion": share * knee_deg}
        for joint, share in LIMB_FLEXION_SHARES.items()
        for side in SIDES
    }
    angles_deg["root"] = {"flexion": ROOT_FLEXION_SHARE * knee_deg}
    pelvis_fixed = pose(skeleton, time_s, angles_deg=angles_deg)
    mid_ankle = pelvis_fixed["position"].sel(segment=list(FEET)).mean("segment")
    ankle_travel = mid_ankle - mid_ankle[0].to_numpy()
    return pelvis_fixed.assign(position=pelvis_fixed["position"] - ankle_travel)


def _exact_ground_reaction(skeleton: xr.Dataset, motion: xr.Dataset) -> xr.Dataset:
    """The two equal forces on z = 0 that drive a motion with left-right symmetry."""
    position = motion["position"].to_numpy()
    force = skeleton.mass_kg * (centre_of_mass_acceleration(skeleton, motion) + GRAVITY_M_S2 * Z)
    moment_about_root = inverse_dynamics(skeleton, motion)["torque"].to_numpy()[:, ROOT]
    moment_about_origin = moment_about_root + np.cross(position[:, ROOT], force)
    cop_x_m = -(moment_about_origin @ Y / force[:, 2])
    cop = cop_x_m[:, None, None] * X + position[:, FOOT_INDICES] * Y
    force_by_foot = np.stack([force / 2, force / 2], axis=1)
    return make_forces(motion["time"].to_numpy(), FEET, force_by_foot, np.zeros_like(cop), cop)


def _marker_sites() -> dict[str, _MarkerSite]:
    """The site of every marker, by its landmark."""
    sites = {"head": HEAD_MARKER}
    for side, sign in SIDE_SIGN.items():
        for landmark, (segment, (forward, left, up)) in PAIRED_MARKERS.items():
            sided_segment = segment if segment == "pelvis" else f"{side}_{segment}"
            sites[f"{side}_{landmark}"] = _MarkerSite(sided_segment, (forward, sign * left, up))
    return sites


def _marker_positions(sites: list[_MarkerSite], motion: xr.Dataset, height_m: float) -> np.ndarray:
    """Where markers that are fixed to their segments are, by time, marker and space."""
    segments = [SEGMENT_INDEX[site.segment] for site in sites]
    offsets = height_m * np.array([site.offset_per_height for site in sites])
    rotation = motion["rotation"].to_numpy()[:, segments]
    return motion["position"].to_numpy()[:, segments] + rotations.rotate(rotation, offsets)
