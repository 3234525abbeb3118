"""The features by which the realism test tells ten seconds of an agent from ten of a person."""

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk.head.cohort import RATE_HZ, require_variables, stretches

CLIP_SAMPLES = 100
LAGS, PERCENTILES = (1, 2, 3, 5, 10, 20), (10, 50, 90, 100)
BANDS_HZ = ((0.1, 0.2), (0.3, 0.5), (0.6, 1.0), (1.1, 2.0), (2.1, 5.0))
TINY = 1e-9


def describe_clips(cohort: xr.Dataset) -> pd.DataFrame:
    """A row of features for each 10 s of cleaned yaw, without overlap and without gaps."""
    from scipy.signal import periodogram

    require_variables(cohort, "clean", "yaw")
    starts, lengths, owners = stretches(cohort)
    counts = lengths // CLIP_SAMPLES
    within = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    firsts = np.repeat(starts, counts) + CLIP_SAMPLES * within
    names = {x: np.repeat(cohort[x].values[owners], counts) for x in ("participant", "action")}
    if not firsts.size:
        return pd.DataFrame(names)
    yaw = cohort["yaw"].values[firsts[:, None] + np.arange(CLIP_SAMPLES)]
    velocity = np.diff(yaw) * RATE_HZ
    centred = velocity - velocity.mean(axis=1, keepdims=True)
    energy = (centred**2).sum(axis=1) + TINY
    hz, power = periodogram(yaw, RATE_HZ, "hann", detrend="linear")
    shares = power / (power[:, 1:].sum(axis=1, keepdims=True) + TINY**2)
    sizes = {
        "range": np.ptp(yaw, axis=1),
        **{f"speed_p{x}": np.percentile(np.abs(velocity), x, axis=1) for x in PERCENTILES},
        "kurtosis": velocity.shape[1] * (centred**4).sum(axis=1) / energy**2,
    }
    for low, high in BANDS_HZ:
        is_inside = (hz > low - TINY) & (hz < high + TINY)
        sizes[f"power_{low:g}_to_{high:g}_hz"] = shares[:, is_inside].sum(axis=1)
    return pd.DataFrame(
        names
        | {f"log_{name}": np.log(x + TINY) for name, x in sizes.items()}
        | {f"lag_{x}": (centred[:, x:] * centred[:, :-x]).sum(axis=1) / energy for x in LAGS}
        | {"reversals": (velocity[:, 1:] * velocity[:, :-1] < 0).sum(axis=1)}
    )
