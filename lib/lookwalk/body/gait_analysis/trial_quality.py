"""How well each trial's markers fit its skeleton, and its forces fit its motion."""

import numpy as np
import pandas as pd

from lookwalk._core.rotations import norm
from lookwalk.body.anatomy import GRAVITY_M_S2, ROOT, Support
from lookwalk.body.gait_analysis.gait_study import GaitStudy
from lookwalk.body.gait_analysis.person_means import DECIMALS, LoadsFrom
from lookwalk.body.gait_analysis.trial_analysis import SOURCE_OF_LOADS, AnalysedTrial
from lookwalk.body.motion import time_step

QUALITY_COLUMNS = [
    "marker_residual_mm",
    "worst_marker",
    "worst_marker_mm",
    "on_plates_s",
    "residual_force_pct",
    "residual_moment_pct",
    "no_plates_residual_moment_pct",
    "seat_s",
    "rail_s",
    "cycles",
]
# Root residuals over less time than this say little.
MIN_RESIDUAL_S = 0.1


def trial_quality(study: GaitStudy) -> pd.DataFrame:
    """Give the marker residuals and the root residuals of every trial.

    The root residual is the force and moment on the pelvis that nothing explains. It is zero if the
    motion, the body's masses and the ground reaction forces all agree.

    Parameters
    ----------
    study
        From `analyse_trials`.

    Returns
    -------
    pandas.DataFrame
        A row for each trial. Residuals are root mean squares: those of the root in percent of body
        weight, or of weight times height, over the `on_plates_s` in which the plates bear the
        whole body. The estimate leaves only a moment. `seat_s` and `rail_s` are the times in which
        those bear weight, so that loads are withheld.
    """
    rows = [
        {"trial": name, "cycles": len(analysed.strides)}
        | _marker_quality(analysed)
        | _root_residuals(analysed)
        | _time_on_supports(analysed)
        for name, analysed in study.results.items()
    ]
    table = pd.DataFrame(rows, columns=["trial", *QUALITY_COLUMNS])
    return study.labelled(table.round(DECIMALS), last=True)


def _marker_quality(analysed: AnalysedTrial) -> dict[str, float | str]:
    """The residual over all markers of the pelvis and legs, and the worst of them."""
    residuals_mm = 1000 * analysed.raw["marker_residual"].to_series()
    return {
        "marker_residual_mm": _root_mean_square(residuals_mm.to_numpy()),
        "worst_marker": residuals_mm.idxmax(),
        "worst_marker_mm": residuals_mm.max(),
    }


def _root_residuals(analysed: AnalysedTrial) -> dict[str, float]:
    """The root's residuals with the plates, where they are complete, and with the estimate."""
    weight_n = analysed.skeleton.mass_kg * GRAVITY_M_S2
    scales = {"force": weight_n, "torque": weight_n * analysed.skeleton.height_m}

    def residual_pct(source: str, name: str) -> np.ndarray:
        return 100 * norm(analysed.loads[source][name].to_numpy()[:, ROOT]) / scales[name]

    plates = analysed.ground["plates"]
    is_complete = plates["is_measured"].all("load") & (plates["support"] == Support.FEET)
    on_plates_s = float(is_complete.sum()) * time_step(plates)
    # In a flight, the feet's force is known without any plate.
    has_plates = analysed.loads_from == LoadsFrom.PLATES and on_plates_s >= MIN_RESIDUAL_S
    frames = is_complete.to_numpy() & has_plates
    return {
        "on_plates_s": on_plates_s if has_plates else 0.0,
        "residual_force_pct": _root_mean_square(residual_pct("plates", "force")[frames]),
        "residual_moment_pct": _root_mean_square(residual_pct("plates", "torque")[frames]),
        "no_plates_residual_moment_pct": _root_mean_square(residual_pct("full", "torque")),
    }


def _time_on_supports(analysed: AnalysedTrial) -> dict[str, float]:
    """For how long a seat, or a rail, bears weight that is unknown."""
    support = analysed.ground[SOURCE_OF_LOADS[analysed.loads_from]]["support"]
    return {
        f"{kind}_s": float((support == kind).sum()) * time_step(analysed.motion)
        for kind in (Support.SEAT, Support.RAIL)
    }


def _root_mean_square(values: np.ndarray) -> float:
    """Of the values that are known; NaN if none is."""
    return float(np.sqrt(pd.Series(values**2).mean()))
