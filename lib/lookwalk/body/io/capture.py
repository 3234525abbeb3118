"""What a file holds, in its own axes and units."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class Plates:
    """Vectors by time, plate and space. The torque is free, and in newtons times `point`'s unit."""

    time_s: np.ndarray
    force: np.ndarray
    point: np.ndarray
    torque: np.ndarray


@dataclass(frozen=True)
class Capture:
    path: Path
    time_s: np.ndarray
    labels: list[str]
    points: np.ndarray  # by time, label and space; NaN where a marker was not seen
    unit: str
    plates: Plates | None = None
    person: dict[str, float | str] = field(default_factory=dict)
    # The capture system's own extension moments in N·m/kg, by joint.
    moments: dict[str, np.ndarray] = field(default_factory=dict)
    # Times of the gait events that someone marked, by side and name.
    events: dict[str, list[float]] = field(default_factory=dict)


def blank_gaps(points: np.ndarray) -> np.ndarray:
    """Exporters write an unseen marker as NaN or as 0, 0, 0."""
    is_unseen = ~np.isfinite(points).all(axis=-1) | ~points.any(axis=-1)
    return np.where(is_unseen[..., None], np.nan, points)
