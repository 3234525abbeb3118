"""Recognise the trackers whose conventions are known, by columns that only they write."""

from collections.abc import Sequence
from enum import Enum, auto

from lookwalk._io import normalize_name


class Tracker(Enum):
    """What wrote an export."""

    SENSOR_LOGGER = auto()
    XSENS = auto()
    X_IMU = auto()
    WITMOTION = auto()
    OPENFACE = auto()
    OTHER_FACE_TRACKER = auto()
    UNKNOWN = auto()


# Normalised column names, any one of which gives the tracker away. The first match counts.
SIGNATURE_COLUMNS = {
    Tracker.SENSOR_LOGGER: {"secondselapsed"},
    Tracker.XSENS: {"packetcounter", "sampletimefine"},
    Tracker.X_IMU: {"welement"},
    Tracker.WITMOTION: {"chiptime", "片上时间", "角度zdeg", "aszdegs", "wzdegs"},
    Tracker.OPENFACE: {"posery"},
    # py-feat, and iMotions with FACET or Affectiva.
    Tracker.OTHER_FACE_TRACKER: {"facerectx", "nooffaces", "interoculardistance"},
}


def recognise_tracker(names: Sequence[str]) -> Tracker:
    """Tell what wrote an export.

    Parameters
    ----------
    names
        Its header.

    Returns
    -------
    Tracker
        `Tracker.UNKNOWN` for most, which are read by their column names alone.
    """
    normalised = set(map(normalize_name, names))
    matches = (tracker for tracker, columns in SIGNATURE_COLUMNS.items() if columns & normalised)
    return next(matches, Tracker.UNKNOWN)
