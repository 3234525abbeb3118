"""A barrier, and the error that carries it."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from lookwalk.errors import InputError


class Cause(StrEnum):
    """Why a barrier stops someone. The values are those of `cause` in `barriers.csv`."""

    STEP = "step"
    SLOPE = "slope"
    WIDTH = "width"
    HEADROOM = "headroom"
    SHUT = "shut"  # a door that this body cannot pass
    CLOSED = "closed"  # ruled out for this person, as after a failed attempt
    GAP = "gap"  # no floor leads there
    FOOTING = "footing"
    REACH = "reach"
    DEMAND = "demand"
    FATIGUE = "fatigue"
    TURNING = "turning"


@dataclass(frozen=True, eq=False)
class Barrier:
    """What stops someone, where, and why. `reason` is for people: code goes by the rest."""

    element: str
    cause: Cause
    point: np.ndarray
    reason: str
    size: float = np.nan  # in metres, or a slope's degrees
    load: str = ""  # the load that is too high, if the cause is a demand or fatigue


class BlockedError(InputError):
    """There is no way on. The barriers are in order, and `way` leads up to the first."""

    def __init__(
        self, message: str, barriers: list[Barrier] | None = None, way: np.ndarray | None = None
    ) -> None:
        super().__init__(message)
        self.barriers, self.way = barriers or [], np.empty((0, 3)) if way is None else way


def blocked_by(
    element: str, cause: Cause, point: np.ndarray, reason: str, size: float = np.nan
) -> BlockedError:
    barrier = Barrier(element, cause, point, reason, size)
    return BlockedError(f"{reason[0].upper()}{reason[1:]}.", [barrier])


def too_high(element: str, step_m: float, most_m: float) -> str:
    step, most = (f"{size * 1000:.0f} mm" for size in (step_m, most_m))
    return f"{element} has a step of {step}, and this body manages {most}"
