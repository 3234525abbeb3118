"""A barrier, and the error that carries it."""

from dataclasses import dataclass

import numpy as np

from lookwalk.errors import InputError


@dataclass(frozen=True, eq=False)
class Barrier:
    """`cause` is step, slope, width, headroom, shut, closed, gap, footing or reach."""

    element: str
    cause: str
    point: np.ndarray
    reason: str
    size: float = np.nan  # in metres, or a slope's degrees


class Barred(InputError):
    """There is no way on. The barriers are in order, and `way` leads up to the first."""

    def __init__(
        self, message: str, barriers: list[Barrier] | None = None, way: np.ndarray | None = None
    ) -> None:
        super().__init__(message)
        self.barriers, self.way = barriers or [], np.empty((0, 3)) if way is None else way


def barred(
    element: str, cause: str, point: np.ndarray, reason: str, size: float = np.nan
) -> Barred:
    barrier = Barrier(element, cause, point, reason, size)
    return Barred(f"{reason[0].upper()}{reason[1:]}.", [barrier])


def too_high(element: str, step_m: float, most_m: float) -> str:
    step, most = (f"{size * 1000:.0f} mm" for size in (step_m, most_m))
    return f"{element} has a step of {step}, and this body manages {most}"
