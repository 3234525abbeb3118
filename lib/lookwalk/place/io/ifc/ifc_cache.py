"""Run the mesher on a model, and keep its result in the user's cache folder."""

import hashlib
import importlib.metadata
import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path

from lookwalk._core.cache import cache_folder
from lookwalk.errors import InputError, LookwalkError
from lookwalk.place.io.ifc import ifc_process
from lookwalk.place.io.ifc.ifc_process import MAX_TRIANGLES, ExitCode, MeshedModel, read_result
from lookwalk.place.io.ifc.ifc_text import read_ifc_text

MESHER = Path(ifc_process.__file__)
# Beyond either limit, the models that were used longest ago are dropped.
MOST_MODELS_KEPT = 30
MOST_BYTES_KEPT = 2**30


def load_meshed_model(path: Path) -> MeshedModel:
    """Mesh a model, unless the cache has it.

    An entry is used only for the same text, mesher and version of ifcopenshell. A damaged one is
    made again.

    Parameters
    ----------
    path
        An IFC file, plain or zipped.

    Returns
    -------
    MeshedModel
        Its triangles and products.

    Raises
    ------
    InputError
        If the model is damaged or too large.
    LookwalkError
        If ifcopenshell is not installed, or does not start.
    """
    import joblib

    text = read_ifc_text(path)
    if not importlib.util.find_spec("ifcopenshell"):
        raise LookwalkError(f"{path}: reading IFC needs an extra: pip install 'lookwalk[ifc]'")
    key = _cache_key(text)
    try:
        memory = joblib.Memory(cache_folder("meshes"), compress=True, verbose=0)
        model = memory.cache(_run_mesher, ignore=["text", "path"])(key, text, path)
    except OSError:  # a cache that cannot be written to only makes this slower
        return _run_mesher(key, text, path)
    memory.reduce_size(bytes_limit=MOST_BYTES_KEPT, items_limit=MOST_MODELS_KEPT)
    return model


def _cache_key(text: bytes) -> str:
    """A hash of all that a result depends on."""
    digest = hashlib.sha256(text)
    digest.update(MESHER.read_bytes())
    # There is none for a build that was put on the path without being installed.
    for distribution in importlib.metadata.distributions(name="ifcopenshell"):
        digest.update(distribution.version.encode())
    return digest.hexdigest()


def _run_mesher(key: str, text: bytes, path: Path) -> MeshedModel:
    """Mesh a model's text. `key` is for joblib, which would copy the text into its own notes."""
    with tempfile.TemporaryDirectory() as folder:
        model_file, result_file = Path(folder, "model.ifc"), Path(folder, "result.npz")
        model_file.write_bytes(text)
        command = [sys.executable, "-P", str(MESHER), str(model_file), str(result_file)]
        process = subprocess.run(command, capture_output=True, errors="replace")
        if process.returncode != ExitCode.DONE:
            raise _mesher_error(process, path)
        return read_result(result_file)


def _mesher_error(process: subprocess.CompletedProcess[str], path: Path) -> LookwalkError:
    """The error for a mesher that failed."""
    match process.returncode:
        case ExitCode.NOT_STARTED:
            return LookwalkError(f"ifcopenshell did not start: {process.stderr[-500:]}")
        case ExitCode.TOO_MANY_TRIANGLES:
            reason = f"it has over {MAX_TRIANGLES:,} triangles. Export less of the model"
        case ExitCode.DAMAGED:
            reason = f"the model is damaged ({process.stdout.splitlines()[-1]})"
        case _:
            reason = "ifcopenshell crashed on it, so it is damaged or too large for this machine"
    return InputError(f"{path}: {reason}.")
