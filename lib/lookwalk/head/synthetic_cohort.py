"""Synthetic recordings with known parameters and the faults of real exports.

The generator shares no code with the agents, so that testing an agent on it is not circular. Its
constants are plausible values, not measurements.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.seeds import named_generator
from lookwalk.errors import require_choice, require_range
from lookwalk.head.cohort import RECORDING_KEYS, make_recording, recording_starts
from lookwalk.head.profiles.published_results import published_table
from lookwalk.head.segmentation.orientation_states import (
    RAPID_TURN,
    SCANNING,
    STATES,
    STEADY,
    state_attributes,
)

# Sessions, as in the paper: their duration relative to `duration_s`.
RELATIVE_DURATION_RANGE = (5 / 6, 7 / 6)
RELATIVE_RUNNING_DURATION = 0.5

# Differences between people.
MAX_Z_SCORE = 2.5
SHARE_CONCENTRATION = 60  # of the Dirichlet distribution of state shares

# Head motion. A spread is the sigma of a log-normal factor.
DWELL_GAMMA_SHAPE = 4
MIN_DWELL_S = 0.3
STEADY_SD_DEG = 0.8
SCAN_PERIOD_SPREAD = 0.15
SCAN_AMPLITUDE_SPREAD = 0.2
TURN_SIZE_SPREAD = 0.25
MIN_TURN_S = 0.3
TURN_SPEED_DEG_S = 120
MAX_CENTRE_DEG = 60
CERTAIN_RETURN_DEG = 40  # from this far out, the next turn is always back

# The sensor. Probabilities are for each sample, but that of a dropout is for each recording.
SENSOR_RATE_RANGE_HZ = (8, 10)
MAX_JITTER_SAMPLES = 0.3
YAW_NOISE_SD_DEG = 0.4
YAW_NOISE_CORRELATION = 0.9
PITCH_SD_DEG = 6.0
ROLL_SD_DEG = 2.0
TILT_CORRELATION = 0.98
SPIKE_PROBABILITY = 0.001
SPIKE_RANGE_DEG = (50, 90)
MISSING_YAW_PROBABILITY = 0.0005
REPEATED_STAMP_PROBABILITY = 0.01
DROPOUT_PROBABILITY = 0.05
DROPOUT_RANGE_S = (1.5, 4)
DROPOUT_MARGIN_S = 2  # from either end of the recording
MIN_DURATION_FOR_DROPOUT_S = 20


@dataclass(frozen=True, kw_only=True)
class _TrueProfile:
    """One synthetic person's parameters in one action, named as in `Profile`."""

    scan_amplitude_deg: float
    scan_period_s: float
    directional_bias_deg: float
    switching_interval_s: float
    reorientation_magnitude_deg: float
    state_shares: np.ndarray

    def parameters(self) -> dict[str, float]:
        """The parameters that an estimator should find."""
        parameters = asdict(self)
        shares = dict(zip(STATES, parameters.pop("state_shares"), strict=True))
        parameters["switching_interval_s"] += MIN_DWELL_S
        return parameters | shares


class _Waypoint(NamedTuple):
    """A moment at which the head is at rest, and the state in which it gets there."""

    time_s: float
    yaw_deg: float
    state: int = STEADY


def synthesize_recordings(
    *,
    participants: int = 20,
    sessions: int = 5,
    duration_s: float = 360.0,
    actions: Sequence[str] = (),
    seed: int = 0,
) -> list[xr.Dataset]:
    """Synthesize recordings of people whose parameters are drawn from the published profiles.

    They look like the exports of a Bluetooth sensor at 8-10 Hz, with wrapped yaw, timing jitter,
    repeated stamps, spikes, missing values and dropouts. They are not evidence about people.

    Parameters
    ----------
    participants
        The number of people, who are named S01, S02 and so on.
    sessions
        The number of recordings of each person in each action.
    duration_s
        A session lasts this many seconds, give or take a sixth. Running lasts half as long.
    actions
        Some of the six published actions; all of them if empty.
    seed
        A recording's random numbers depend only on this and on the recording's names.

    Returns
    -------
    list of xarray.Dataset
        Recordings like those of `make_recording`, with the `origin` `synthetic`. Each also has
        its `true_state` along `row`, and its person's `true_parameters` as an attribute.

    References
    ----------
    *Simulation-Oriented Parameterization of Virtual Human Head-Orientation Behavior Using
    Wearable IMU Data*, section 4.1 and Table 3.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(participants=2, sessions=1, duration_s=20)
    >>> len(recordings), recordings[0].participant, recordings[0].origin
    (12, 'S01', 'synthetic')
    """
    require_range("synthetic_participants", participants, 1, 2000)
    require_range("synthetic_sessions", sessions, 1, 100)
    require_range("synthetic_duration_s", duration_s, 10, 86400)
    published = published_table(3).set_index("action")
    for action in actions:
        require_choice("An action in synthetic_actions", action, published.index)

    recordings = []
    for number in range(1, participants + 1):
        participant = f"S{number:02}"
        for action in dict.fromkeys(actions or published.index):
            person_random = named_generator(seed, "person", participant, action)
            profile = _draw_profile(published.loc[action], person_random)
            for session in range(1, sessions + 1):
                random = named_generator(seed, "session", participant, action, session)
                session_s = duration_s * _draw_relative_duration(action, random)
                time_s, angles_deg, state = _record_session(profile, session_s, random)
                recording = make_recording(participant, action, str(session), time_s, angles_deg)
                recording["true_state"] = ("row", state)
                recording.attrs |= {"origin": "synthetic", "true_parameters": profile.parameters()}
                recordings.append(recording)
    return recordings


def attach_truth(cohort: xr.Dataset, recordings: Sequence[xr.Dataset]) -> xr.Dataset:
    """Add to a synthetic cohort what its people really did, to set beside any estimate.

    Parameters
    ----------
    cohort
        The result of `resample` or `clean`.
    recordings
        The result of `synthesize_recordings` that it was made from.

    Returns
    -------
    xarray.Dataset
        The cohort with `true_state` along `sample`, an index into `STATES`; and `true_value` by
        `recording` and `parameter`, in the unit that each parameter's name gives.

    Examples
    --------
    >>> from lookwalk import head
    >>> recordings = head.synthesize_recordings(participants=1, sessions=1, duration_s=20)
    >>> head.attach_truth(head.resample(recordings), recordings)["true_value"].shape
    (6, 8)
    """
    by_names = {tuple(one.attrs[key] for key in RECORDING_KEYS): one for one in recordings}
    cohort_names = zip(*(cohort[key].values for key in RECORDING_KEYS), strict=True)
    in_order = [by_names[names] for names in cohort_names]
    sample_times_s = np.split(cohort["time"].values, recording_starts(cohort)[1:])
    states = []
    for recording, time_s in zip(in_order, sample_times_s, strict=True):
        row_time_s = recording["time"].values - recording["time"].values[0]
        rows = np.searchsorted(row_time_s, time_s).clip(max=len(row_time_s) - 1)
        states.append(recording["true_state"].values[rows])
    values = pd.DataFrame(recording.attrs["true_parameters"] for recording in in_order)
    return cohort.assign(
        true_state=("sample", np.concatenate(states), state_attributes(STATES)),
        true_value=(("recording", "parameter"), values.to_numpy(), {"units": "as named"}),
    ).assign_coords(parameter=np.array(values.columns, dtype=object))


def _draw_profile(published: pd.Series, random: np.random.Generator) -> _TrueProfile:
    """Draw a person from an action's published means and standard deviations."""

    def draw(name: str) -> float:
        z_score = np.clip(random.standard_normal(), -MAX_Z_SCORE, MAX_Z_SCORE)
        return published[name] + published[f"{name}_sd"] * z_score

    return _TrueProfile(
        scan_amplitude_deg=draw("scan_amplitude_deg"),
        scan_period_s=draw("scan_period_s"),
        directional_bias_deg=draw("directional_bias_deg"),
        switching_interval_s=draw("switching_interval_s"),
        reorientation_magnitude_deg=draw("reorientation_magnitude_deg"),
        state_shares=random.dirichlet(SHARE_CONCENTRATION * published[list(STATES)]),
    )


def _draw_relative_duration(action: str, random: np.random.Generator) -> float:
    """A session's duration as a multiple of the typical one."""
    if action == "running":
        return RELATIVE_RUNNING_DURATION
    return random.uniform(*RELATIVE_DURATION_RANGE)


def _draw_waypoints(
    profile: _TrueProfile, duration_s: float, random: np.random.Generator
) -> list[_Waypoint]:
    """Chain steady, scanning and rapid-turn episodes, after a still first second."""
    waypoints = [_Waypoint(0.0, 0.0), _Waypoint(1.0, 0.0)]
    centre_deg = 0.0
    cumulative_shares = np.cumsum(profile.state_shares)
    dwell_scale_s = profile.switching_interval_s / DWELL_GAMMA_SHAPE
    while waypoints[-1].time_s < duration_s:
        start = waypoints[-1]
        dwell_s = random.gamma(DWELL_GAMMA_SHAPE, dwell_scale_s) + MIN_DWELL_S
        state_draw = random.random()
        if state_draw < cumulative_shares[STEADY]:
            end_deg = start.yaw_deg + random.normal(0, STEADY_SD_DEG)
            waypoints.append(_Waypoint(start.time_s + dwell_s, end_deg))
        elif state_draw < cumulative_shares[SCANNING]:
            waypoints += _draw_scan(profile, start, centre_deg, dwell_s, random)
        else:
            turn_deg = _draw_turn_deg(profile, centre_deg, random)
            centre_deg += turn_deg
            turn_s = MIN_TURN_S + abs(turn_deg) / TURN_SPEED_DEG_S
            arrival = _Waypoint(start.time_s + turn_s, start.yaw_deg + turn_deg, RAPID_TURN)
            waypoints += [arrival, _Waypoint(arrival.time_s + dwell_s, arrival.yaw_deg)]
    return waypoints


def _draw_scan(
    profile: _TrueProfile,
    start: _Waypoint,
    centre_deg: float,
    dwell_s: float,
    random: np.random.Generator,
) -> list[_Waypoint]:
    """The extremes of a sweep from side to side, for a whole number of half cycles."""
    middle_deg = centre_deg + profile.directional_bias_deg
    side = 1 if start.yaw_deg < middle_deg else -1
    half_cycles = max(1, round(2 * dwell_s / profile.scan_period_s))
    time_s = start.time_s
    extremes = []
    for _ in range(half_cycles):
        time_s += profile.scan_period_s / 2 * random.lognormal(0, SCAN_PERIOD_SPREAD)
        reach_deg = profile.scan_amplitude_deg / 2 * random.lognormal(0, SCAN_AMPLITUDE_SPREAD)
        extremes.append(_Waypoint(time_s, middle_deg + side * reach_deg, SCANNING))
        side = -side
    return extremes


def _draw_turn_deg(profile: _TrueProfile, centre_deg: float, random: np.random.Generator) -> float:
    """A rapid turn, left positive. The further out the head is, the likelier it is to come back."""
    rightward_probability = 0.5 + centre_deg / (2 * CERTAIN_RETURN_DEG)
    side = -1 if random.random() < rightward_probability else 1
    turn_deg = side * profile.reorientation_magnitude_deg * random.lognormal(0, TURN_SIZE_SPREAD)
    return float(np.clip(centre_deg + turn_deg, -MAX_CENTRE_DEG, MAX_CENTRE_DEG)) - centre_deg


def _record_session(
    profile: _TrueProfile, duration_s: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A sensor's stamps in seconds and its yaw, pitch and roll in degrees; and the true state."""
    from scipy.interpolate import CubicHermiteSpline

    rate_hz = random.uniform(*SENSOR_RATE_RANGE_HZ)
    count = round(duration_s * rate_hz)
    jitter_samples = random.uniform(0, MAX_JITTER_SAMPLES, count)
    time_s = np.round((np.arange(count) + jitter_samples) / rate_hz, 3)

    waypoints = _draw_waypoints(profile, duration_s + 1, random)
    rest_time_s, rest_yaw_deg, arrival_state = np.array(waypoints).T
    state = arrival_state[np.searchsorted(rest_time_s, time_s)].astype(np.int8)
    true_yaw = CubicHermiteSpline(rest_time_s, rest_yaw_deg, dydx=np.zeros_like(rest_time_s))
    yaw_deg = _add_sensor_faults(true_yaw(time_s), random)

    repeated = np.flatnonzero(random.random(count - 1) < REPEATED_STAMP_PROBABILITY)
    time_s[repeated + 1] = time_s[repeated]
    pitch_deg = _ar1_noise(count, PITCH_SD_DEG, TILT_CORRELATION, random)
    roll_deg = _ar1_noise(count, ROLL_SD_DEG, TILT_CORRELATION, random)
    angles_deg = np.round(np.column_stack([yaw_deg, pitch_deg, roll_deg]), 2)
    is_received = _draw_received(time_s, duration_s, random)
    return time_s[is_received], angles_deg[is_received], state[is_received]


def _add_sensor_faults(true_yaw_deg: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Add an arbitrary zero, noise, spikes and missing values, and wrap to ±180°."""
    count = len(true_yaw_deg)
    zero_deg = random.uniform(-180, 180)
    noise_deg = _ar1_noise(count, YAW_NOISE_SD_DEG, YAW_NOISE_CORRELATION, random)
    yaw_deg = true_yaw_deg + (zero_deg + noise_deg)
    is_spike = random.random(count) < SPIKE_PROBABILITY
    spike_sign = random.choice([-1, 1], is_spike.sum())
    yaw_deg[is_spike] += spike_sign * random.uniform(*SPIKE_RANGE_DEG, is_spike.sum())
    yaw_deg[random.random(count) < MISSING_YAW_PROBABILITY] = np.nan
    return (yaw_deg + 180) % 360 - 180


def _draw_received(
    time_s: np.ndarray, duration_s: float, random: np.random.Generator
) -> np.ndarray:
    """Whether each sample arrives, since a few recordings lose their radio link once."""
    dropout_start_s = np.inf
    if random.random() < DROPOUT_PROBABILITY and duration_s > MIN_DURATION_FOR_DROPOUT_S:
        dropout_start_s = random.uniform(DROPOUT_MARGIN_S, duration_s - DROPOUT_MARGIN_S)
    dropout_end_s = dropout_start_s + random.uniform(*DROPOUT_RANGE_S)
    return (time_s < dropout_start_s) | (time_s > dropout_end_s)


def _ar1_noise(
    count: int, standard_deviation: float, correlation: float, random: np.random.Generator
) -> np.ndarray:
    """First-order autoregressive noise, with this correlation between successive samples."""
    from scipy.signal import lfilter

    innovation_sd = standard_deviation * np.sqrt(1 - correlation**2)
    return lfilter([innovation_sd], [1, -correlation], random.standard_normal(count))
