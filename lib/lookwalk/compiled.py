"""Compile hot loops with numba. Import this only from modules that are themselves loaded on use."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable)
# A product and a sum may be fused. No other liberty is taken with floating point.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract"}, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile on first call, and keep the result in the user's cache folder."""
    # The setting is read when a function is declared, so other code's caches stay where they are.
    config: Any = numba.config
    chosen = config.CACHE_DIR
    config.CACHE_DIR = chosen or str(platformdirs.user_cache_path("lookwalk") / "numba")
    try:
        return cast(Function, numba.njit(function, cache=True, **OPTIONS))
    except RuntimeError:  # no folder can be written to
        return cast(Function, numba.njit(function, **OPTIONS))
    finally:
        config.CACHE_DIR = chosen
