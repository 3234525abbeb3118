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
MIN_PAIRS = 3  # the fewest that the Shapiro-Wilk test takes
ROUNDING_ERROR = 1e-12  # anything smaller is taken for zero
NORMAL_95_PERCENT_SD = 1.96


def mean_interval(values: ArrayLike) -> tuple[float, float, float]:
    """Give a mean and its 95% confidence interval, by Student's t.

    Parameters
    ----------
    values
        Independent observations, in any unit. Those that are not finite are left out.

    Returns
    -------
    mean, low, high : float
        In the same unit. The limits are NaN for fewer than two observations.

    Examples
    --------
    >>> [round(limit, 2) for limit in mean_interval([1, 2, 3])]
    [2.0, -0.48, 4.48]
    """
    from statsmodels.stats.weightstats import DescrStatsW

    sample = _finite(values)
    mean = float(sample.mean()) if sample.size else np.nan
    if sample.size < 2:
        return mean, np.nan, np.nan
    low, high = DescrStatsW(sample).tconfint_mean(alpha=0.05)
    return mean, float(low), float(high)


def paired_test(differences: ArrayLike) -> dict[str, float | str]:
    """Test paired differences against zero.

    If the Shapiro-Wilk test finds them normal, this is the paired t test; otherwise it is
    Wilcoxon's signed-rank test.

    Parameters
    ----------
    differences
        One for each person, in any unit. Those that are not finite are left out.

    Returns
    -------
    dict
        A row for a table: `n`; the mean `difference` with `ci_low` and `ci_high`; `test` and its
        two-sided `p`; and `effect_size` with its `effect_kind`, which is Cohen's `d_z` or the
        rank-biserial `r_rb`. With fewer than three differences, or all zero, the test is "none".
    """
    from scipy import stats

    sample = _finite(differences)
    sample[np.abs(sample) < ROUNDING_ERROR] = 0
    mean, ci_low, ci_high = mean_interval(sample)
    if sample.size < MIN_PAIRS or not sample.any():
        test, p_value = "none", np.nan
        effect_kind, effect_size = "none", np.nan
    elif np.ptp(sample) > ROUNDING_ERROR and stats.shapiro(sample).pvalue >= NORMALITY_ALPHA:
        test, p_value = "paired_t", stats.ttest_1samp(sample, 0).pvalue
        effect_kind, effect_size = "d_z", mean / sample.std(ddof=1)
    else:
        nonzero = sample[sample != 0]
        ranks = stats.rankdata(np.abs(nonzero))
        test, p_value = "wilcoxon", stats.wilcoxon(nonzero).pvalue
        effect_kind, effect_size = "r_rb", (ranks * np.sign(nonzero)).sum() / ranks.sum()
    return {
        "n": sample.size,
        "difference": mean,
        "ci_low": ci_low,
        "ci_high": ci_high,
        "test": test,
        "p": float(p_value),
        "effect_size": float(effect_size),
        "effect_kind": effect_kind,
    }


def holm(p_values: pd.Series) -> pd.Series:
    """Adjust one family of p-values for multiple comparisons, by Holm's step-down method.

    Parameters
    ----------
    p_values
        NaN marks a test that could not be made, which still counts in the family.

    Returns
    -------
    pandas.Series
        The adjusted values, with NaN where it was.
    """
    from statsmodels.stats.multitest import multipletests

    _, adjusted, *_ = multipletests(p_values.fillna(1.0).to_numpy(), method="holm")
    return pd.Series(adjusted, index=p_values.index).where(p_values.notna())


def rmse(estimate: ArrayLike, measured: ArrayLike) -> float:
    """Give the root-mean-square error between two curves.

    Parameters
    ----------
    estimate, measured
        Values at the same instants, in one unit.

    Returns
    -------
    float
        In that unit.

    Examples
    --------
    >>> rmse([1, 11], [0, 10])
    1.0
    """
    error = np.asarray(estimate, float) - np.asarray(measured, float)
    return float(np.sqrt(np.mean(error**2)))


def relative_rmse_pct(estimate: ArrayLike, measured: ArrayLike) -> float:
    """Give the RMSE between two curves over the mean of their ranges, as in Ren et al. (2008).

    Parameters
    ----------
    estimate, measured
        Values at the same instants, in one unit.

    Returns
    -------
    float
        In percent. NaN if both curves are flat.

    Examples
    --------
    >>> relative_rmse_pct([1, 11], [0, 10])
    10.0
    """
    mean_range = (np.ptp(np.asarray(estimate)) + np.ptp(np.asarray(measured))) / 2
    if mean_range > ROUNDING_ERROR:
        return float(100 * rmse(estimate, measured) / mean_range)
    return np.nan


def limits_of_agreement(differences: ArrayLike) -> tuple[float, float, float]:
    """Give Bland and Altman's bias and 95% limits of agreement between two methods.

    Parameters
    ----------
    differences
        One method's value less the other's, in any unit. Those that are not finite are left out.

    Returns
    -------
    bias, lower, upper : float
        The mean, and 1.96 standard deviations below and above it, in the same unit.

    Examples
    --------
    >>> limits_of_agreement([-1, 0, 1])
    (0.0, -1.96, 1.96)
    """
    sample = _finite(differences)
    bias = float(sample.mean()) if sample.size else np.nan
    margin = NORMAL_95_PERCENT_SD * float(sample.std(ddof=1)) if sample.size > 1 else np.nan
    return bias, bias - margin, bias + margin


def _finite(values: ArrayLike) -> np.ndarray:
    """A flat copy of the finite values."""
    numbers = np.asarray(values, dtype=float)
    return numbers[np.isfinite(numbers)]
