"""What a motion-capture file holds, in its own axes and units: the result of every reader."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import xarray as xr

from lookwalk.body.force_plates.plate_signals import PlateSignals


@dataclass(frozen=True)
class Capture:
    """The content of one file of markers.

    Attributes
    ----------
    path
        The file.
    time_s
        The time of each frame, at even steps.
    labels
        Each marker's label, as the file spells it.
    points
        Shape (time, label, 3), with NaN where a marker was not seen.
    unit
        The unit of length that the file states, or empty.
    plates
        Its force plates, if it has any.
    person
        Whichever it states of mass_kg, height_m and sex.
    moments
        The capture system's own extension moments in N·m/kg, by joint, such as left_knee.
    events
        The times in seconds of the gait events that were marked, by names such as leftfootstrike.
    model_outputs
        The capture system's own angles, moments and powers, as from `plug_in_gait`.
    """

    path: Path
    time_s: np.ndarray
    labels: list[str]
    points: np.ndarray
    unit: str
    plates: PlateSignals | None = None
    person: dict[str, float | str] = field(default_factory=dict)
    moments: dict[str, np.ndarray] = field(default_factory=dict)
    events: dict[str, list[float]] = field(default_factory=dict)
    model_outputs: xr.DataArray | None = None


def blank_gaps(points: np.ndarray) -> np.ndarray:
    """Mark unseen points as NaN. Exporters write them as NaN or as 0, 0, 0.

    Parameters
    ----------
    points
        Markers or centres of pressure. Shape (..., 3).

    Returns
    -------
    numpy.ndarray
        A copy in which such a point is NaN on all three axes.
    """
    is_unseen = ~np.isfinite(points).all(axis=-1) | ~points.any(axis=-1)
    return np.where(is_unseen[..., None], np.nan, points)
