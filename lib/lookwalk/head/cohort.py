"""The two shapes of head data: one recording on a time axis, and a cohort as a ragged array."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from lookwalk.errors import InputError, require_choice

RATE_HZ = 10.0
BLOCK_SAMPLES = 2**18
RECORDING_KEYS = ("participant", "action", "session")
DEGREES = {"units": "degree"}
SECONDS = {"units": "s"}
COUNT = {"units": "1"}


def make_recording(
    participant: str, action: str, session: str, time_s: ArrayLike, angles_deg: ArrayLike
) -> xr.Dataset:
    """A recording from arrays. `angles_deg` is yaw, or a row of yaw, pitch and roll a sample."""
    time, angles = np.asarray(time_s, dtype=float), np.asarray(angles_deg, dtype=float)
    if time.ndim != 1 or angles.shape not in (time.shape, (len(time), 3)):
        raise InputError(
            f"angles_deg has shape {angles.shape}; for times of shape {time.shape} "
            "it must be (samples,) or (samples, 3)."
        )
    columns = angles.T if angles.ndim == 2 else [angles, *np.full((2, len(time)), np.nan)]
    variables = {
        name: ("row", column, DEGREES)
        for name, column in zip(("yaw", "pitch", "roll"), columns, strict=True)
    }
    return xr.Dataset(
        variables,
        coords={"time": ("row", time, SECONDS)},
        attrs={"participant": str(participant), "action": str(action), "session": str(session)},
    )


def make_cohort(
    names: Mapping[str, Sequence[str] | np.ndarray],
    lengths: np.ndarray,
    time: np.ndarray,
    angles: Mapping[str, np.ndarray],
) -> xr.Dataset:
    coords = {name: ("recording", np.array(names[name], dtype=object)) for name in RECORDING_KEYS}
    return xr.Dataset(
        {
            "length": ("recording", lengths, COUNT | {"sample_dimension": "sample"}),
            "time": ("sample", time, SECONDS),
            **{name: ("sample", values, DEGREES) for name, values in angles.items()},
        },
        coords=coords,
    )


def require_variables(data: xr.Dataset, made_by: str, *names: str) -> None:
    if missing := [name for name in names if name not in data.variables]:
        raise InputError(f"The data has no {', '.join(missing)}: pass the result of {made_by}.")


def recording_coords(data: xr.Dataset) -> dict[str, xr.Variable]:
    return {name: data.variables[name] for name in RECORDING_KEYS}


def recording_starts(cohort: xr.Dataset) -> np.ndarray:
    lengths = cohort["length"].values
    return np.cumsum(lengths) - lengths


def stretches(cohort: xr.Dataset) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first sample, length and recording of each stretch that has no gap."""
    time, firsts, lengths = cohort["time"].values, recording_starts(cohort), cohort["length"].values
    has_gaps = (time[firsts + lengths - 1] - time[firsts]) * RATE_HZ > lengths - 0.5
    after_gaps = [
        first + 1 + np.flatnonzero(np.diff(time[first : first + length]) > 1.5 / RATE_HZ)
        for first, length in zip(firsts[has_gaps], lengths[has_gaps], strict=True)
    ]
    starts = np.sort(np.concatenate([firsts, *after_gaps]))
    return starts, np.diff(starts, append=len(time)), np.searchsorted(firsts, starts, "right") - 1


def in_blocks(cohort: xr.Dataset) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
    """Whole stretches, a cacheful at a time, so that time stays in proportion to the cohort.

    Each block is its first sample, its yaw, and its stretches' starts within it and recordings.
    """
    starts, lengths, owners = stretches(cohort)
    groups = np.flatnonzero(np.diff(starts // BLOCK_SAMPLES)) + 1
    for members in np.split(np.arange(len(starts)), groups):
        first, end = starts[members[0]], starts[members[-1]] + lengths[members[-1]]
        yield first, cohort["yaw"].values[first:end], starts[members] - first, owners[members]


def mean_by(groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The mean of the values in each of `count` groups; NaN for an empty one."""
    return ratio(np.bincount(groups, values, count), np.bincount(groups, minlength=count))


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return above / np.where(below > 0, below, np.nan)


def select_recording(
    cohort: xr.Dataset, *, participant: str, action: str, session: str | None = None
) -> xr.Dataset:
    """One recording of a cohort on a time axis; by default the first session."""
    chosen = np.ones(cohort.sizes["recording"], dtype=bool)
    for name, wanted in zip(RECORDING_KEYS, (participant, action, session), strict=True):
        if wanted is not None:
            require_choice(name, str(wanted), dict.fromkeys(cohort[name].values[chosen]))
            chosen &= cohort[name].values == str(wanted)
    index = int(chosen.argmax())
    start = recording_starts(cohort)[index]
    samples = slice(start, start + cohort["length"].values[index])
    return cohort.isel(recording=index, sample=samples).swap_dims(sample="time")


def select_recordings(cohort: xr.Dataset, keep: np.ndarray) -> xr.Dataset:
    """The cohort of those recordings for which `keep` is true."""
    return cohort.isel(
        recording=keep, sample=np.flatnonzero(np.repeat(keep, cohort["length"].values))
    )
