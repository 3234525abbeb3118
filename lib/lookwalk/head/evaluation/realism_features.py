"""The features by which the realism test's classifier tells an agent's clips from a person's."""

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.head.cohort import RATE_HZ, continuous_segments, require_variables

CLIP_SAMPLES = 100
SPEED_PERCENTILES = (10, 50, 90, 100)
AUTOCORRELATION_LAGS_SAMPLES = (1, 2, 3, 5, 10, 20)
# A clip's spectrum has a line every 0.1 Hz, and a band includes both of its ends.
BANDS_HZ = ((0.1, 0.2), (0.3, 0.5), (0.6, 1.0), (1.1, 2.0), (2.1, 5.0))
BAND_TOLERANCE_HZ = 1e-9
EPSILON = 1e-9  # keeps the ratios and logarithms of a motionless clip finite


def describe_clips(cohort: xr.Dataset) -> pd.DataFrame:
    """Cut cleaned yaw into clips of 10 s, without overlap or gaps, and compute their features.

    Parameters
    ----------
    cohort
        The result of `clean`, for people or for agents.

    Returns
    -------
    pandas.DataFrame
        A row for each clip, with its `participant`, its `action` and these features:

        - `log_range` of yaw in degrees, and `log_speed_p<n>`, of percentiles of absolute speed in
          degrees a second;
        - `log_kurtosis` of angular velocity;
        - `log_power_<low>_to_<high>_hz`, of the share of detrended yaw's power in each band;
        - `lag_<n>`, the autocorrelation of angular velocity at n samples;
        - `reversals`, the number of times that angular velocity changes sign.

        Logarithms are natural. If there is no clip, there are no feature columns.

    Examples
    --------
    >>> from lookwalk import head
    >>> time_s = np.arange(250) / 10
    >>> sweep = head.make_recording("P01", "standing", "1", time_s, 10 * np.sin(2.5 * time_s))
    >>> head.describe_clips(head.clean(head.resample([sweep])))["reversals"].tolist()
    [8, 8]
    """
    require_variables(cohort, "clean", "yaw")
    clip_start, clip_recording = _place_clips(cohort)
    labels = {key: cohort[key].values[clip_recording] for key in ("participant", "action")}
    if not clip_start.size:
        return pd.DataFrame(labels)

    yaw_deg = cohort["yaw"].values[clip_start[:, None] + np.arange(CLIP_SAMPLES)]
    velocity_deg_s = np.diff(yaw_deg) * RATE_HZ
    centred = velocity_deg_s - velocity_deg_s.mean(axis=1, keepdims=True)
    sum_of_squares = (centred**2).sum(axis=1) + EPSILON

    magnitudes = {"range": np.ptp(yaw_deg, axis=1)}
    for level in SPEED_PERCENTILES:
        magnitudes[f"speed_p{level}"] = np.percentile(np.abs(velocity_deg_s), level, axis=1)
    magnitudes["kurtosis"] = centred.shape[1] * (centred**4).sum(axis=1) / sum_of_squares**2
    magnitudes |= _relative_band_powers(yaw_deg)

    features = {f"log_{name}": np.log(values + EPSILON) for name, values in magnitudes.items()}
    for lag in AUTOCORRELATION_LAGS_SAMPLES:
        features[f"lag_{lag}"] = (centred[:, lag:] * centred[:, :-lag]).sum(axis=1) / sum_of_squares
    features["reversals"] = (velocity_deg_s[:, 1:] * velocity_deg_s[:, :-1] < 0).sum(axis=1)
    return pd.DataFrame(labels | features)


def _place_clips(cohort: xr.Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The first sample and the recording of each clip, as many as fit in each segment."""
    segments = continuous_segments(cohort)
    counts = segments.length // CLIP_SAMPLES
    first_clip = counts.cumsum() - counts
    position = np.arange(counts.sum()) - np.repeat(first_clip, counts)
    clip_start = np.repeat(segments.start, counts) + CLIP_SAMPLES * position
    return clip_start, np.repeat(segments.recording, counts)


def _relative_band_powers(yaw_deg: np.ndarray) -> dict[str, np.ndarray]:
    """The share of each clip's power above 0 Hz that lies in each band."""
    from scipy.signal import periodogram

    frequency_hz, power = periodogram(yaw_deg, RATE_HZ, "hann", detrend="linear")
    relative_power = power / (power[:, 1:].sum(axis=1, keepdims=True) + EPSILON**2)
    bands = {}
    for low_hz, high_hz in BANDS_HZ:
        is_in_band = frequency_hz > low_hz - BAND_TOLERANCE_HZ
        is_in_band &= frequency_hz < high_hz + BAND_TOLERANCE_HZ
        bands[f"power_{low_hz:g}_to_{high_hz:g}_hz"] = relative_power[:, is_in_band].sum(axis=1)
    return bands
