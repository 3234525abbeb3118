"""A motion: every segment's position and rotation in the world, at even steps of time."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import xarray as xr

from lookwalk._core import rotations
from lookwalk.body.anatomy import SEGMENTS
from lookwalk.errors import InputError, listing

SPACE = ("x", "y", "z")
MIN_FRAMES = 5
RATES = {"acceleration": "m s-2", "angular_velocity": "rad s-1", "angular_acceleration": "rad s-2"}
VECTORS = ("time", "segment", "space")
ROTATION_DIMS = ("time", "segment", "quaternion")


def make_motion(
    time_s: np.ndarray, position: np.ndarray, rotation: np.ndarray, *rates: np.ndarray
) -> xr.Dataset:
    given = zip(RATES.items(), rates, strict=False)
    return xr.Dataset(
        {
            "position": (VECTORS, position, {"units": "m"}),
            "rotation": (ROTATION_DIMS, rotation, {"units": "1"}),
            **{name: (VECTORS, values, {"units": units}) for (name, units), values in given},
        },
        coordinates(time_s, segment=SEGMENTS, space=SPACE, quaternion=(*SPACE, "w")),
    )


def coordinates(time_s: np.ndarray, **labels: tuple[str, ...]) -> xr.Coordinates:
    """Indexes of labels are made once, since making them takes as long as a kernel's work."""
    time = xr.IndexVariable("time", np.asarray(time_s, float), {"units": "s"})
    fixed = _labelled(**labels)
    index = xr.indexes.PandasIndex(time.to_index(), "time")
    return xr.Coordinates({"time": time, **fixed.variables}, {"time": index, **fixed.xindexes})


@cache
def _labelled(**labels: tuple[str, ...]) -> xr.Coordinates:
    return xr.Coordinates({name: list(each) for name, each in labels.items()})


def array(data: xr.Dataset, name: str, dims: Sequence[str]) -> np.ndarray:
    """A variable as finite floats, whatever the order of its dimensions and its segments."""
    values = unchecked(data, name, dims)
    if not np.isfinite(np.einsum("i->", values.ravel())):
        place = zip(dims, np.unravel_index(np.isfinite(values).argmin(), values.shape), strict=True)
        labels = {dim: SEGMENTS if dim == "segment" else data[dim].to_numpy() for dim in dims}
        where = ", ".join(f"{dim} {labels[dim][at]}" for dim, at in place)
        raise InputError(f"{name} is not a finite number at {where}.")
    return values


def unchecked(data: xr.Dataset, name: str, dims: Sequence[str]) -> np.ndarray:
    variable = data.variables.get(name)
    if variable is None or set(variable.dims) != set(dims):
        found = listing(
            f"{key}({', '.join(map(str, x.dims))})" for key, x in data.data_vars.items()
        )
        raise InputError(f"Expected {name}({', '.join(dims)}), but the data has {found or 'none'}.")
    if "segment" in dims:
        own = data.variables["segment"].to_numpy().tolist() if "segment" in data.variables else []
        if tuple(own) != SEGMENTS:
            if missing := [each for each in SEGMENTS if each not in own]:
                raise InputError(f"{name} lacks the segments {listing(missing)}.")
            variable = variable.isel(segment=[own.index(each) for each in SEGMENTS])
    order = [variable.dims.index(dim) for dim in dims]
    return np.ascontiguousarray(variable.to_numpy().transpose(order), float)


def segment_poses(motion: xr.Dataset) -> tuple[np.ndarray, np.ndarray]:
    return array(motion, "position", VECTORS), quaternions(motion, "rotation")


def quaternions(data: xr.Dataset, name: str) -> np.ndarray:
    rotation = unchecked(data, name, ROTATION_DIMS)
    flat = rotation.ravel()
    if abs(4 * rotations.dot(flat, flat) - flat.size) <= 1e-12 * flat.size:
        return rotation
    rotation = array(data, name, ROTATION_DIMS)
    if np.abs(rotations.norm(rotation) - 1).max() > 0.01:
        raise InputError(f"{name} must hold unit quaternions, in the order x, y, z, w.")
    return rotations.unit(rotation)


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
    (position, rotation), step = segment_poses(motion), time_step(motion)
    turns = rotations.multiply(rotation[1:], rotations.invert(rotation[:-1]))
    spin = rotations.to_rotvec(turns) / step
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
    position, rotation = segment_poses(motion)
    mass = array(skeleton, "mass", ["segment"])
    centres = position + rotations.rotate(rotation, array(skeleton, "centre", VECTORS[1:]))
    coords = {"time": motion["time"], "space": list(SPACE)}
    return xr.DataArray(mass @ centres / mass.sum(), coords, attrs={"units": "m"})


def centre_acceleration(skeleton: xr.Dataset, motion: xr.Dataset) -> np.ndarray:
    """That of the centre of mass, by time and space. The end frames repeat their neighbours'."""
    inner = np.diff(centre_of_mass(skeleton, motion).to_numpy(), 2, axis=0)
    return np.pad(inner, [(1, 1), (0, 0)], "edge") / time_step(motion) ** 2
