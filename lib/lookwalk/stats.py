"""Paired statistics with one observation a person."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

__all__ = ["holm", "mean_interval", "paired_test"]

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
