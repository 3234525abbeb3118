"""Counter-based random numbers.

A draw depends on the agent's key and the event's number alone, and so neither on the frame rate nor
on the rest of the crowd.
"""

import math
from enum import IntEnum

import numpy as np

from lookwalk._core.compiled import kernel

# SplitMix64; Steele, Lea and Flood 2014.
GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)
# The counter's lowest bits are the stream's, then come the draw's, and then the event's.
DRAW_SHIFT_BITS = 2
EVENT_SHIFT_BITS = 24

WAIT_DRAW = 0  # an event's first draw gives the time until the next
REFRACTORY_SHARE = 0.4  # of the mean interval between events


class Stream(IntEnum):
    """The kinds of random event, each of which is numbered by itself."""

    MICROSACCADE = 0
    BLINK = 1
    LOTTERY = 2


@kernel
def uniform(key: np.uint64, stream: Stream, event: int, draw: int) -> float:
    """Hash an event's number into a uniform random number, with SplitMix64.

    Parameters
    ----------
    key
        The agent's random key.
    stream, event
        The kind of event, and its number.
    draw
        Which of that event's random numbers this is.

    Returns
    -------
    float
        At least 0, and below 1.
    """
    counter = (event << EVENT_SHIFT_BITS) + (draw << DRAW_SHIFT_BITS) + stream.value + 1
    bits = key + np.uint64(counter) * GOLDEN_GAMMA
    bits = (bits ^ (bits >> np.uint64(30))) * FIRST_MULTIPLIER
    bits = (bits ^ (bits >> np.uint64(27))) * SECOND_MULTIPLIER
    bits = bits ^ (bits >> np.uint64(31))
    return float(bits >> np.uint64(11)) / 2.0**53  # as many bits as a float holds


@kernel
def wait_after_s(key: np.uint64, stream: Stream, event: int, rate_hz: float) -> float:
    """Draw the interval to the next event of a Poisson process with a refractory period.

    Parameters
    ----------
    key
        The agent's random key.
    stream, event
        The kind of event, and the number of the last one, which is 0 at the start.
    rate_hz
        The mean number of events a second.

    Returns
    -------
    float
        In seconds. It is infinite at a rate of 0.
    """
    if rate_hz <= 0:
        return math.inf
    quantile = uniform(key, stream, event, WAIT_DRAW)
    # The first event may come at any time, so that a crowd does not start in step.
    refractory = REFRACTORY_SHARE if event else 0.0
    return (refractory - (1 - refractory) * math.log(1 - quantile)) / rate_hz
