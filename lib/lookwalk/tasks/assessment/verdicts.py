"""The paper's rule: failed, fatigue or feasible; and unreachable where there is no route."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from lookwalk._core.signals import true_runs
from lookwalk.errors import require_range
from lookwalk.place import Scene, guid_of
from lookwalk.place.navigation import Barrier, BlockedError, Cause
from lookwalk.tasks.assessment.turning import tight_turns
from lookwalk.tasks.people import Person
from lookwalk.tasks.planner import Plan

VERDICTS = ("feasible", "fatigue", "failed", "unreachable")
COLUMNS = ["persona", "verdict", "element", "joint", "demand_ratio", "reason"]
MORE_COLUMNS = ["start", "goal", "load", "time_s", "margin"]
# A load that comes back with every stride or push stays, so shorter lulls than this are bridged.
CYCLE_S = 2.5
PLACE = ["x_m", "y_m", "z_m"]
# One row for a load's peak on one element, with the seconds that it is near capacity there.
Peak = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Criteria:
    """Fatigue is a load within `fatigue_margin` of capacity for `fatigue_share` of the task."""

    fatigue_margin: float = 0.2
    fatigue_share: float = 0.1

    def __post_init__(self) -> None:
        require_range("fatigue_margin", self.fatigue_margin, 0, 1, exclusive=True)
        require_range("fatigue_share", self.fatigue_share, 0, 1, exclusive=True)


@dataclass(frozen=True, eq=False)
class Verdict:
    """`track` has rows of x, y, z and demand ratio. `plan` is the task, or its hardest part."""

    persona: str
    start: str
    goal: str
    verdict: str
    element: str
    reason: str
    joint: str = ""
    load: str = ""
    demand_ratio: float = np.nan
    time_s: float = np.nan
    barriers: tuple[Barrier, ...] = ()
    track: np.ndarray = field(default_factory=lambda: np.empty((0, 4)), repr=False)
    plan: Plan | None = field(default=None, repr=False)

    @property
    def margin(self) -> float:
        return 1 - self.demand_ratio

    @property
    def rank(self) -> int:
        return VERDICTS.index(self.verdict)


def verdict_table(verdicts: Iterable[Verdict]) -> pd.DataFrame:
    """`margin` is the share of capacity that is left at the peak."""
    columns = COLUMNS + MORE_COLUMNS
    table = pd.DataFrame(
        [[getattr(x, name) for name in columns] for x in verdicts], columns=columns
    )
    return table.assign(guid=table["element"].map(guid_of)).round(
        {"demand_ratio": 3, "margin": 3, "time_s": 1}
    )


def barrier_table(verdicts: Iterable[Verdict]) -> pd.DataFrame:
    """Everything that stops or tires each persona, not just the first, with the goals behind it."""
    rows: dict[tuple[str, str], list[Any]] = {}
    for each in verdicts:
        for x in each.barriers:
            facts = [x.cause.value, x.reason, *x.point.round(2), guid_of(x.element)]
            rows.setdefault((each.persona, x.element), [each.persona, x.element, 0, *facts])[2] += 1
    columns = ["persona", "element", "goals", "cause", "reason", *PLACE, "guid"]
    return pd.DataFrame(list(rows.values()), columns=columns)


def find_peaks(demand: xr.Dataset, criteria: Criteria) -> list[Peak]:
    ratio, value, capacity = (demand[x].to_numpy() for x in ("ratio", "value", "capacity"))
    time_s, elements = demand["time"].to_numpy(), demand["element"].to_numpy()
    labels = [demand[x].to_numpy() for x in ("load", "joint", "unit")]
    points, peaks = np.column_stack([demand[x] for x in PLACE]), []
    is_near = ratio >= 1 - criteria.fatigue_margin
    for flags in is_near.T:
        for start, stop in true_runs(~flags):
            flags[start:stop] = start > 0 and stop < len(flags) and time_s[stop - start] < CYCLE_S
    for element in dict.fromkeys(elements):
        frames = np.flatnonzero(elements == element)
        near_s = time_s[1] * is_near[frames].sum(axis=0)
        for load, at in enumerate(frames[ratio[frames].round(4).argmax(axis=0)]):
            names = dict(
                zip(("load", "joint", "unit"), (str(x[load]) for x in labels), strict=True)
            )
            sizes = {
                "ratio": ratio[at, load],
                "value": value[at, load],
                "capacity": capacity[at, load],
            }
            where = {"element": str(element), "time_s": time_s[at], "point": points[at]}
            peaks.append(names | sizes | where | {"near_s": near_s[load]})
    return peaks


def turning_peaks(
    scene: Scene, person: Person, points: np.ndarray, duration_s: float
) -> list[Peak]:
    peaks = []
    for needed_m, room_m, element, point in tight_turns(scene, person, points):
        share = np.linalg.norm(points - point, axis=1).argmin() / len(points)
        sizes = {"ratio": needed_m / room_m, "value": needed_m, "capacity": room_m, "unit": "m"}
        where = {"element": element, "time_s": share * duration_s, "point": point, "near_s": 0.0}
        peaks.append({"load": "turning circle", "joint": ""} | sizes | where)
    return peaks


def judge(peaks: list[Peak], duration_s: float, criteria: Criteria) -> dict[str, Any]:
    """The fields of a verdict."""
    near_s: dict[str, float] = {}
    for peak in peaks:
        near_s[peak["load"]] = near_s.get(peak["load"], 0) + peak["near_s"]
    # Rounded, so that the left and the right of a symmetric motion tie on every machine.
    ordered = sorted(peaks, key=lambda each: (-round(each["ratio"], 4), each["load"]))
    tiring = max(sorted(near_s), key=lambda load: round(near_s[load], 6))
    worst, verdict, share = ordered[0], "feasible", near_s[tiring] / duration_s
    blamed, ending = [], ""
    if worst["ratio"] > 1:
        verdict, blamed = "failed", [each for each in ordered if each["ratio"] > 1]
    elif share >= criteria.fatigue_share:
        verdict, blamed = "fatigue", [x for x in ordered if x["load"] == tiring and x["near_s"]]
        worst = blamed[0]
        ending = f", and within {criteria.fatigue_margin:.0%} of it for {share:.0%} of the task"
    barriers: dict[str, Barrier] = {}
    for x in blamed:
        cause = Cause.FATIGUE if ending else Cause.DEMAND if x["joint"] else Cause.TURNING
        barriers.setdefault(
            x["element"],
            Barrier(x["element"], cause, x["point"], _describe(x), x["ratio"], x["load"]),
        )
    reason = f"{_describe(worst)}{ending}"
    return {
        **{name: worst[name] for name in ("element", "joint", "load", "time_s")},
        **{"verdict": verdict, "demand_ratio": float(worst["ratio"])},
        "reason": f"At {worst['time_s']:.0f} s, {reason}.",
        "barriers": tuple(barriers.values()),
    }


def _describe(peak: Peak) -> str:
    digits = 0 if peak["unit"] in ("N", "°") else 2
    value, most = (
        f"{peak[x]:.{digits}f} {peak['unit']}".replace(" °", "°") for x in ("value", "capacity")
    )
    if not peak["joint"]:
        return f"a turn at {peak['element']} takes a circle of {value}, and there is {most}"
    where = "at" if peak["joint"].endswith("hand") and "rim" not in peak["load"] else "on"
    start = f"{where} {peak['element']}, the {peak['load']} is {value}"
    if peak["load"].endswith(("angle", "reach")):
        return f"{start}, beyond its limit of {most}"
    return f"{start}, which is {peak['ratio']:.0%} of its capacity of {most}"


def unreachable(names: Mapping[str, str], error: BlockedError) -> Verdict:
    first, *others = error.barriers
    reason = f"There is no route: {first.reason}."
    reason += "".join(f" Further on, {x.reason}." for x in others[:3])
    track = np.column_stack([error.way, np.full(len(error.way), np.nan)])
    facts = {"verdict": "unreachable", "element": first.element, "reason": reason}
    return Verdict(**names, **facts, barriers=tuple(error.barriers), track=track)  # type: ignore[arg-type]
