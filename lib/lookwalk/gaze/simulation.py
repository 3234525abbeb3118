"""Run the step function over sampled targets, and describe the result in angles."""

from typing import Any

import numpy as np
import xarray as xr

from lookwalk._core.rotations import X, angle_between, dot, multiply, rotate, unit
from lookwalk.gaze.rig import Rig
from lookwalk.gaze.settings import Attention, Eyes, Turning
from lookwalk.gaze.stepping import Sees, start_gaze, step_gaze
from lookwalk.gaze.targets import CUES

DIMENSIONS = {
    "rotation": ("bone", "quaternion"),
    "eye_rotation": ("eye", "quaternion"),
    "eye_position": ("eye", "space"),
}


def simulate_gaze(
    rig: Rig,
    targets: xr.Dataset,
    *,
    motion: xr.Dataset | None = None,
    attention: Attention | None = None,
    turning: Turning | None = None,
    eyes: Eyes | None = None,
    sees: Sees | None = None,
    seed: int = 0,
) -> xr.Dataset:
    """What `step_gaze` gives at each time of the targets, which may have an `agent` dimension.

    `motion` is the pose that is playing, on the same times, with the rig's bones among its
    segments. The angles of head, torso and gaze are in the world, and the eyes' in the head.
    """
    crowd = targets if "agent" in targets.dims else targets.expand_dims("agent")
    places = crowd["position"].transpose("time", "agent", "target", "space")
    inputs = {
        name: crowd[name].broadcast_like(places.isel(space=0)).transpose(*places.dims[:3]).values
        for name in CUES
        if name in crowd
    }
    if motion is not None:
        pose = motion.sel(segment=list(rig.bones)).sel(time=targets["time"], method="nearest")
        inputs["position"] = pose["position"].isel(segment=0).transpose("time", "space").values
        inputs["rotation"] = (
            pose["rotation"].transpose("time", "segment", "quaternion").values[:, None]
        )
    settings: dict[str, Any] = {"attention": attention, "turning": turning, "eyes": eyes}
    gazers, time_s = start_gaze(rig, places.shape[1], seed=seed, **settings), targets["time"].values
    looks = [
        vars(
            step_gaze(gazers, now, dt_s=step_s, sees=sees, **{x: y[at] for x, y in inputs.items()})
        )
        for at, (now, step_s) in enumerate(
            zip(places.values, np.diff(time_s, prepend=time_s[0]), strict=True)
        )
    ]
    found = {name: np.array([each[name] for each in looks]) for name in looks[0]}
    found["chosen"] = found.pop("target")
    angles = _angles(rig, found, eyes or Eyes())
    variables = {
        name: (("time", "agent", *DIMENSIONS.get(name, ())), x, {"units": "1"})
        for name, x in found.items()
    } | {
        name: (("time", "agent", "eye")[: x.ndim], x, {"units": "degree"})
        for name, x in angles.items()
    }
    coordinates = {"bone": list(rig.bones), "eye": ["left", "right"], "space": list("xyz")}
    result = xr.Dataset(variables, coordinates | {"quaternion": list("xyzw")})
    result["eye_position"].attrs["units"] = result["focus_m"].attrs["units"] = "m"
    result["eye_range_share"].attrs["units"] = "1"
    result = result.assign_coords({x: targets[x] for x in ("time", "agent") if x in targets.coords})
    return result if "agent" in targets.dims else result.squeeze("agent")


def yaw_and_pitch(lines: np.ndarray) -> np.ndarray:
    """In degrees, stacked on a new first axis."""
    x, y, z = np.moveaxis(lines, -1, 0)
    return np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])


def _angles(rig: Rig, found: dict[str, np.ndarray], eyes: Eyes) -> dict[str, np.ndarray]:
    head, in_head = found["rotation"][:, :, -1], rotate(found["eye_rotation"], X)
    lines = rotate(multiply(head[:, :, None], found["eye_rotation"]), X)
    chest = found["rotation"][:, :, max(rig.spine_bones - 1, 0)]
    parts = {"head": rotate(head, X), "gaze": lines.sum(axis=2), "eye": in_head}
    angles = {
        f"{part}_{name}": x
        for part, line in parts.items()
        for name, x in zip(("yaw", "pitch"), yaw_and_pitch(line), strict=True)
    }
    yaw, pitch = angles["eye_yaw"], angles["eye_pitch"]
    across = yaw / np.where(yaw * [1, -1] > 0, eyes.eye_out_deg, eyes.eye_in_deg)
    upward = pitch / np.where(pitch > 0, eyes.eye_up_deg, eyes.eye_down_deg)
    return angles | {
        "torso_yaw": yaw_and_pitch(rotate(chest, X))[0],
        "vergence_error": _vergence_error(found["eye_position"], lines, found["focus_m"]),
        "eye_range_share": np.hypot(across, upward),
    }


def _vergence_error(places: np.ndarray, lines: np.ndarray, focus_m: np.ndarray) -> np.ndarray:
    """By how much the right eye misses the point of the left eye's line that is in focus."""
    half, left = (places[..., 0, :] - places[..., 1, :]) / 2, lines[..., 0, :]
    along = np.sqrt(abs(dot(half, left) ** 2 - dot(half, half) + focus_m**2)) - dot(half, left)
    wanted = unit(2 * half + along[..., None] * left)
    return np.degrees(angle_between(wanted, lines[..., 1, :]))
