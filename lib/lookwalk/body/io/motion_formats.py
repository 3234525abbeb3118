"""Tell a file's format, and hand it to that format's reader."""

from pathlib import Path

from lookwalk._io import read_start
from lookwalk.body.force_plates.plate_signals import PlateSignals
from lookwalk.body.io.c3d import is_c3d, read_c3d
from lookwalk.body.io.capture import Capture
from lookwalk.body.io.opensim import read_forces, read_trc
from lookwalk.errors import InputError

MARKER_SUFFIXES = (".c3d", ".trc")
FORCE_SUFFIXES = (".mot", ".sto")
SIGNATURE_BYTES = 512


def is_trial(path: Path) -> bool:
    """Tell whether a file is motion capture, and not some other table.

    Parameters
    ----------
    path
        Any file.

    Returns
    -------
    bool
        Whether it starts as a C3D or TRC file does, or has the suffix of a known format.
    """
    start = read_start(path, SIGNATURE_BYTES)
    # UTF-16 puts zeros between the letters.
    is_trc = b"pathfiletype" in start.replace(b"\0", b"").lower()
    return is_trc or is_c3d(start) or path.suffix.lower() in MARKER_SUFFIXES + FORCE_SUFFIXES


def read_capture(path: Path) -> Capture:
    """Read a file of markers, going by its content and not its suffix.

    Parameters
    ----------
    path
        A C3D or TRC file.

    Returns
    -------
    Capture
        In the file's own axes and units.

    Raises
    ------
    InputError
        If it is neither, or is damaged.
    """
    start = read_start(path, SIGNATURE_BYTES)
    if not start:
        raise InputError(f"{path}: the file is empty.")
    if b"endheader" in start:
        raise InputError(f"{path}: this is a MOT or STO file. Give it as the forces of a TRC file.")
    if is_c3d(start):
        return read_c3d(path)
    # TRC comes last, since such a file need not start with its signature.
    try:
        return read_trc(path)
    except InputError as error:
        if path.suffix.lower() == ".c3d":
            raise InputError(f"{path}: this is not a C3D file: it lacks C3D's header.") from error
        raise


def read_plates(path: Path) -> PlateSignals:
    """Read the force plates of a file that accompanies the markers.

    Parameters
    ----------
    path
        A MOT or STO file, or a C3D file.

    Returns
    -------
    PlateSignals
        In the file's own axes and units.
    """
    if not is_c3d(read_start(path, SIGNATURE_BYTES)):
        return read_forces(path)
    plates = read_c3d(path).plates
    if plates is None:
        raise InputError(f"{path}: this C3D file has no force plates.")
    return plates
