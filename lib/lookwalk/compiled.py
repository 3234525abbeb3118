"""Compile hot loops with numba. Import this only from modules that are themselves loaded on use."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable)
# A product and a sum may be fused. No other liberty is taken with floating point.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract"}, "forceinline": True}


@cache
def _fingerprint(folder: Path) -> str:
    """numba notices a change to a kernel's own file, but not to those that it calls into."""
    shared = Path(__file__).with_name("algebra.py")
    sources = (path.read_bytes() for path in [shared, *sorted(folder.glob("*.py"))])
    return hashlib.sha256(b"".join(x for x in sources if b"@kernel" in x)).hexdigest()[:12]


def kernel(function: Function) -> Function:
    """Compile on first call, and keep the result in the user's cache folder."""
    # The setting is read when a function is declared, so other code's caches stay where they are.
    config: Any = numba.config
    chosen = config.CACHE_DIR
    config.CACHE_DIR = str(
        Path(chosen or platformdirs.user_cache_path("lookwalk") / "numba")
        / _fingerprint(Path(function.__code__.co_filename).parent)
    )
    try:
        return cast(Function, numba.njit(function, cache=True, **OPTIONS))
    except RuntimeError:  # no folder can be written to
        return cast(Function, numba.njit(function, **OPTIONS))
    finally:
        config.CACHE_DIR = chosen
