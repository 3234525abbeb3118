"""Strides: a stance phase, the swing that completes its gait cycle, and the other foot's events."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lookwalk.body.anatomy import SIDES

CYCLE_PCT = np.arange(101)
# The other foot takes a step during a stance if it is off the ground for this long.
MIN_OPPOSITE_SWING_S = 0.08
# Feet that land or leave within this time of each other do so together.
MAX_TOGETHER_S = 0.08


@dataclass(frozen=True)
class Stride:
    """One gait cycle of one foot. Times are in seconds.

    Its swing follows its stance. Where the trial ends too soon for that, the swing before the
    stance completes the cycle, which is then measured from toe-off to toe-off.

    Attributes
    ----------
    foot
        0 for left, and 1 for right.
    contact_s, toe_off_s
        The start and the end of the stance phase.
    swing_start_s, swing_end_s
        Those of the swing phase.
    opposite_toe_off_s, opposite_contact_s
        Those of the other foot's swing during this stance. NaN if outside the trial.
    step_start_s
        The other foot's last initial contact before `swing_end_s`. NaN if outside the trial.
    alternates
        Whether the other foot takes exactly one step, as it does not in a hop or a jump.
    """

    foot: int
    contact_s: float
    toe_off_s: float
    swing_start_s: float
    swing_end_s: float
    opposite_toe_off_s: float = np.nan
    opposite_contact_s: float = np.nan
    step_start_s: float = np.nan
    alternates: bool = True

    @property
    def swing_is_first(self) -> bool:
        """Whether the cycle runs from toe-off to toe-off."""
        return self.swing_start_s < self.contact_s

    @property
    def span_s(self) -> tuple[float, float]:
        """The cycle's first and last instant."""
        if self.swing_is_first:
            return self.swing_start_s, self.toe_off_s
        return self.contact_s, self.swing_end_s

    @property
    def duration_s(self) -> float:
        """The stride time."""
        first_s, last_s = self.span_s
        return last_s - first_s

    @property
    def double_supports_s(self) -> np.ndarray:
        """The time on both feet at the stance's start and at its end. A flight is negative."""
        return np.array(
            [self.opposite_toe_off_s - self.contact_s, self.toe_off_s - self.opposite_contact_s]
        )

    @property
    def cycle_times_s(self) -> np.ndarray:
        """The time at each percent of the gait cycle, which always starts at initial contact."""
        time_s = self.contact_s + self.duration_s * CYCLE_PCT / 100
        if self.swing_is_first:
            return np.where(time_s > self.toe_off_s, time_s - self.duration_s, time_s)
        return time_s


def find_strides(stances: pd.DataFrame) -> dict[int, Stride]:
    """Find the gait cycle of every whole stance that has a whole swing next to it.

    Parameters
    ----------
    stances
        In order of time: `side`, `start_s` and `end_s`, and whether those are true events or only
        the trial's ends, as `has_contact` and `has_toe_off`.

    Returns
    -------
    dict
        By the label of the stance's row.
    """
    by_foot = [stances[stances["side"] == side] for side in SIDES]
    strides = {}
    for foot, own in enumerate(by_foot):
        swings_s = _swings_s(own)
        opposite_swings_s = _swings_s(by_foot[1 - foot])
        for position, stance in enumerate(own.itertuples()):
            before, after = swings_s[position : position + 2]
            swing_s = after if np.isfinite(after).all() else before
            if stance.has_contact and stance.has_toe_off and np.isfinite(swing_s).all():
                stance_s = np.array([stance.start_s, stance.end_s])
                strides[stance.Index] = _stride(foot, stance_s, swing_s, opposite_swings_s)
    return dict(sorted(strides.items()))


def _swings_s(stances: pd.DataFrame) -> np.ndarray:
    """The start and end of the swing before each of a foot's stances, and after the last.

    What lies outside the trial is infinite, and a swing that lies wholly outside is NaN.
    """
    starts_s = np.append(-np.inf, stances["end_s"].where(stances["has_toe_off"]))
    ends_s = np.append(stances["start_s"].where(stances["has_contact"]), np.inf)
    return np.stack([starts_s, ends_s], axis=1)


def _stride(
    foot: int, stance_s: np.ndarray, swing_s: np.ndarray, opposite_swings_s: np.ndarray
) -> Stride:
    """A stance and a swing, with the events of the other foot."""

    def overlaps_s(phase_s: np.ndarray) -> np.ndarray:
        starts_s, ends_s = opposite_swings_s.T
        return np.minimum(ends_s, phase_s[1]) - np.maximum(starts_s, phase_s[0])

    contact_s, toe_off_s = stance_s
    swing_start_s, swing_end_s = swing_s
    steps_s = opposite_swings_s[overlaps_s(stance_s) >= MIN_OPPOSITE_SWING_S]
    opposite_never_lands = (overlaps_s(swing_s) >= np.ptp(swing_s)).any()
    # A swing starts with a toe-off and ends with a contact, the reverse of a stance.
    moves_together = (np.abs(opposite_swings_s - stance_s[::-1]) < MAX_TOGETHER_S).any()
    if len(steps_s) != 1 or opposite_never_lands or moves_together:
        return Stride(foot, contact_s, toe_off_s, swing_start_s, swing_end_s, alternates=False)
    opposite_toe_off_s, opposite_contact_s = np.where(np.isfinite(steps_s[0]), steps_s[0], np.nan)
    opposite_contacts_s = opposite_swings_s[:, 1]
    earlier_contacts_s = opposite_contacts_s[opposite_contacts_s < swing_s[1]]
    step_start_s = earlier_contacts_s[-1] if earlier_contacts_s.size else np.nan
    return Stride(
        foot,
        contact_s,
        toe_off_s,
        swing_start_s,
        swing_end_s,
        opposite_toe_off_s,
        opposite_contact_s,
        step_start_s,
    )


def sample_at(times_s: np.ndarray, frame_times_s: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Interpolate linearly between frames, in a time that does not grow with the trial's length.

    Parameters
    ----------
    times_s
        When values are wanted, of shape (sample,).
    frame_times_s
        The time of each frame.
    values
        Shape (frame, ...).

    Returns
    -------
    numpy.ndarray
        Shape (sample, ...). NaN next to a NaN. Beyond the frames, the end values hold.
    """
    after = np.clip(np.searchsorted(frame_times_s, times_s), 1, len(frame_times_s) - 1)
    earlier_s, later_s = frame_times_s[after - 1], frame_times_s[after]
    weight = np.clip((times_s - earlier_s) / (later_s - earlier_s), 0, 1)
    weight = weight.reshape(-1, *[1] * (values.ndim - 1))
    return (1 - weight) * values[after - 1] + weight * values[after]
