"""Paired statistics with one observation a person, and agreement between curves."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

__all__ = [
    "limits_of_agreement",
    "mean_interval",
    "relative_rmse_pct",
    "rmse",
]

NORMALITY_ALPHA = 0.05
ROUNDING = 1e-12


def _defined(values: ArrayLike) -> np.ndarray:
    numbers = np.asarray(values, dtype=float)
    return numbers[np.isfinite(numbers)]


def mean_interval(values: ArrayLike) -> tuple[float, float, float]:
    """The mean of the defined values and its 95% t interval.

    >>> [round(x, 2) for x in mean_interval([1, 2, 3])]
    [2.0, -0.48, 4.48]
    """
    from scipy import stats

    numbers = _defined(values)
    mean = float(numbers.mean()) if numbers.size else np.nan
    if numbers.size < 2:
        return mean, np.nan, np.nan
    margin = float(stats.t.ppf(0.975, numbers.size - 1) * numbers.std(ddof=1) / numbers.size**0.5)
    return mean, mean - margin, mean + margin


def paired_test(differences: ArrayLike) -> dict[str, float | str]:
    """Test paired differences against zero: Shapiro-Wilk, then paired t or Wilcoxon.

    Gives n, difference, ci_low, ci_high, test, p, effect_size and effect_kind (Cohen's `d_z` or
    the rank-biserial `r_rb`). With fewer than three differences, or all zero, the test is `none`.
    """
    from scipy import stats

    numbers = _defined(differences)
    numbers[np.abs(numbers) < ROUNDING] = 0
    mean, low, high = mean_interval(numbers)
    if numbers.size < 3 or not numbers.any():
        test, p, effect, kind = "none", np.nan, np.nan, "none"
    elif np.ptp(numbers) > ROUNDING and stats.shapiro(numbers).pvalue >= NORMALITY_ALPHA:
        test, p = "paired_t", stats.ttest_1samp(numbers, 0).pvalue
        effect, kind = mean / numbers.std(ddof=1), "d_z"
    else:
        nonzero = numbers[numbers != 0]
        ranks = stats.rankdata(np.abs(nonzero))
        test, p = "wilcoxon", stats.wilcoxon(nonzero).pvalue
        effect, kind = (ranks * np.sign(nonzero)).sum() / ranks.sum(), "r_rb"
    return {
        "n": numbers.size,
        "difference": mean,
        "ci_low": low,
        "ci_high": high,
        "test": test,
        "p": float(p),
        "effect_size": float(effect),
        "effect_kind": kind,
    }


def holm(p: pd.Series) -> pd.Series:
    """Holm-adjusted p-values of one family. A test that could not be made still counts in it."""
    from statsmodels.stats.multitest import multipletests

    adjusted = multipletests(p.fillna(1.0).to_numpy(), method="holm")[1]
    return pd.Series(adjusted, index=p.index).where(p.notna())


def relative_rmse_pct(estimate: ArrayLike, measured: ArrayLike) -> float:
    """A curve's RMSE over the mean of the two curves' ranges (Ren 2008); NaN if both are flat.

    >>> relative_rmse_pct([1, 11], [0, 10])
    10.0
    """
    span = (np.ptp(np.asarray(estimate)) + np.ptp(np.asarray(measured))) / 2
    return float(100 * rmse(estimate, measured) / span) if span > ROUNDING else np.nan


def rmse(estimate: ArrayLike, measured: ArrayLike) -> float:
    return float(np.sqrt(np.mean((np.asarray(estimate, float) - np.asarray(measured, float)) ** 2)))


def limits_of_agreement(differences: ArrayLike) -> tuple[float, float, float]:
    """Bland and Altman's bias, and the limits 1.96 standard deviations below and above it.

    >>> limits_of_agreement([-1, 0, 1])
    (0.0, -1.96, 1.96)
    """
    numbers = _defined(differences)
    bias = float(numbers.mean()) if numbers.size else np.nan
    margin = 1.96 * float(numbers.std(ddof=1)) if numbers.size > 1 else np.nan
    return bias, bias - margin, bias + margin
