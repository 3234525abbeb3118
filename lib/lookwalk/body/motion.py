"""A motion: every segment's position and rotation in the world, at even steps of time."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from lookwalk import rotations
from lookwalk.body.anatomy import SEGMENTS
from lookwalk.errors import InputError, listing

SPACE = ["x", "y", "z"]
MIN_FRAMES = 5
RATES = {"acceleration": "m s-2", "angular_velocity": "rad s-1", "angular_acceleration": "rad s-2"}
VECTORS = ("time", "segment", "space")
QUATERNIONS = ("time", "segment", "quaternion")


def make_motion(
    time_s: np.ndarray, position: np.ndarray, rotation: np.ndarray, *rates: np.ndarray
) -> xr.Dataset:
    given = zip(RATES.items(), rates, strict=False)
    return xr.Dataset(
        {
            "position": (VECTORS, position, {"units": "m"}),
            "rotation": (QUATERNIONS, rotation, {"units": "1"}),
            **{name: (VECTORS, values, {"units": units}) for (name, units), values in given},
        },
        coords={
            "time": ("time", np.asarray(time_s, float), {"units": "s"}),
            "segment": list(SEGMENTS),
            "space": SPACE,
            "quaternion": [*SPACE, "w"],
        },
    )


def array(data: xr.Dataset, name: str, dims: Sequence[str]) -> np.ndarray:
    """A variable as finite floats, whatever the order of its dimensions and its segments."""
    if name not in data or set(data[name].dims) != set(dims):
        found = listing(
            f"{key}({', '.join(map(str, x.dims))})" for key, x in data.data_vars.items()
        )
        raise InputError(f"Expected {name}({', '.join(dims)}), but the data has {found or 'none'}.")
    variable = data[name]
    if "segment" in dims and tuple(variable["segment"].to_numpy()) != SEGMENTS:
        if missing := [each for each in SEGMENTS if each not in variable["segment"].to_numpy()]:
            raise InputError(f"{name} lacks the segments {listing(missing)}.")
        variable = variable.sel(segment=list(SEGMENTS))
    values = np.ascontiguousarray(variable.variable.transpose(*dims).to_numpy(), float)
    if not np.isfinite(values).all():
        place = zip(dims, np.argwhere(~np.isfinite(values))[0], strict=True)
        where = ", ".join(f"{dim} {variable[dim].to_numpy()[at]}" for dim, at in place)
        raise InputError(f"{name} is not a finite number at {where}.")
    return values


def poses(motion: xr.Dataset) -> tuple[np.ndarray, np.ndarray]:
    return array(motion, "position", VECTORS), quaternions(motion, "rotation")


def quaternions(data: xr.Dataset, name: str) -> np.ndarray:
    rotation = array(data, name, QUATERNIONS)
    excess = np.abs(rotations.dot(rotation, rotation) - 1).max(initial=0)
    if excess > 0.02:
        raise InputError(f"{name} must hold unit quaternions, in the order x, y, z, w.")
    return rotations.unit(rotation) if excess > 1e-12 else rotation


def time_step(data: xr.Dataset | xr.DataArray) -> float:
    time_s = data["time"].to_numpy()
    if time_s.size < MIN_FRAMES:
        raise InputError(f"A motion needs at least {MIN_FRAMES} frames, not {time_s.size}.")
    step = (time_s[-1] - time_s[0]) / (len(time_s) - 1)
    if not (step > 0 and np.abs(np.diff(time_s) - step).max() < 1e-3 * step):
        raise InputError("The frames must be evenly spaced in time, and in order. Resample them.")
    return float(step)


def with_rates(motion: xr.Dataset) -> xr.Dataset:
    """The motion with its accelerations: its own exact ones, or else central differences."""
    if all(name in motion for name in RATES):
        return motion
    (position, rotation), step = poses(motion), time_step(motion)
    turns = rotations.multiply(rotation[1:], rotations.invert(rotation[:-1]))
    spin = rotations.to_vector(turns) / step
    rates = (
        _to_ends(np.diff(position, 2, axis=0) / step**2),
        _to_ends((spin[1:] + spin[:-1]) / 2),
        _to_ends(np.diff(spin, axis=0) / step),
    )
    return make_motion(motion["time"].to_numpy(), position, rotation, *rates)


def _to_ends(inner: np.ndarray) -> np.ndarray:
    return np.concatenate([2 * inner[:1] - inner[1:2], inner, 2 * inner[-1:] - inner[-2:-1]])


def centre_of_mass(skeleton: xr.Dataset, motion: xr.Dataset) -> xr.DataArray:
    """The whole body's centre of mass, by time and space."""
    position, rotation = poses(motion)
    mass = array(skeleton, "mass", ["segment"])
    centres = position + rotations.rotate(rotation, array(skeleton, "centre", VECTORS[1:]))
    coords = {"time": motion["time"], "space": SPACE}
    return xr.DataArray(mass @ centres / mass.sum(), coords, attrs={"units": "m"})
