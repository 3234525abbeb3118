"""Find the time base of an export."""

import re

import numpy as np

from lookwalk._io import Table, normalize_name
from lookwalk.errors import InputError
from lookwalk.head.io.columns import Column
from lookwalk.head.io.hints import SECONDS_PER, Hints
from lookwalk.head.io.stamps import looks_like_stamps, parse_stamps, punctuated
from lookwalk.head.timing import MIN_RATE_HZ, mean_step

# Narrower than the factor of 1000 between units, so that at most one unit fits.
PLAUSIBLE_RATE_HZ = (4.0, 400.0)
CONCEIVABLE_RATE_HZ = (0.1, 2000.0)
EPOCH_S = (9e8, 4.2e9)
STATED_RATE = re.compile(
    r"(?:(?:sampl\w*|update|output|data|log\w*|record\w*|^\W*)[ _]?(?:rate|freq)|采样)"
    r"[^\d\n]*(\d+(?:[.,]\d+)?) *Hz",
    re.IGNORECASE | re.MULTILINE,
)


def read_clock(
    table: Table, found: dict[str, list[Column]], rows: np.ndarray, hints: Hints
) -> tuple[np.ndarray, str]:
    """Seconds for one device's rows, from the best column that works, and how they were got."""
    path = table.layout.path
    stated = {float(text.replace(",", ".")) for text in STATED_RATE.findall(table.layout.preamble)}
    stated_hz = stated.pop() if len(stated) == 1 else 0.0
    rate_hz = stated_hz or hints.imu_rate_hz
    problems = []
    for column in sorted(found.get("time", []), key=lambda each: _preference(table, each)):
        try:
            time, how = _column_seconds(table, found, column, rows, stated_hz, hints)
            _require_fine_stamps(time, f"{path}: column {column.name!r}")
            return time, how
        except InputError as error:
            problems.append(error)
    if rate_hz and "counter" in found:
        counter = found["counter"][0]
        counts = _unwrap_counter(table.numbers(counter.index, is_large=True)[rows])
        return counts / rate_hz, f"{counter.name} at {rate_hz:g} Hz"
    if hints.imu_rate_hz or (rate_hz and not problems):
        return np.arange(len(rows)) / rate_hz, f"row number at {rate_hz:g} Hz"
    if problems:
        raise problems[0]
    raise InputError(
        f"{path}: the time base is unknown: there is no time column and no stated rate. Set "
        "imu_rate_hz, or name the time column with imu_columns, as in time:Clock."
    )


def _preference(table: Table, column: Column) -> tuple[bool, bool, bool, int]:
    """Host clocks before the chip's; then absolute ones, which two files of a pair share."""
    cells = table.text[column.index]
    is_absolute = looks_like_stamps(cells) or bool(re.match(r"\d{10}", cells[len(cells) // 2]))
    return column.rank >= 0, column.rank == 2, not is_absolute, column.rank


def _column_seconds(
    table: Table,
    found: dict[str, list[Column]],
    column: Column,
    rows: np.ndarray,
    stated_hz: float,
    hints: Hints,
) -> tuple[np.ndarray, str]:
    cells = punctuated(table.text[column.index])
    if looks_like_stamps(cells):
        dates = table.text[found["date"][0].index] if "date" in found else None
        seconds = parse_stamps(cells, dates)
        table.require_readable(column.index, seconds, "a time")
        return seconds[rows], column.name
    values = _unwrap_counter(table.numbers(column.index, is_large=True)[rows])
    step = mean_step(values)
    if np.isnan(step):
        return values, column.name
    scale = _seconds_per_unit(values, step, column, stated_hz, hints)
    if scale is None:
        raise InputError(
            f"{table.layout.path}: the time base is unknown: column {column.name!r} states no "
            f"unit and advances by {step:.4g} a row. Set imu_time_unit (s, ms, us or ns), or "
            "imu_rate_hz if it counts samples."
        )
    unit = next((name for name, size in SECONDS_PER.items() if size == scale), f"{scale:g} s")
    return values * scale, column.name if unit == column.unit else f"{column.name} in {unit}"


def _seconds_per_unit(
    values: np.ndarray, step: float, column: Column, stated_hz: float, hints: Hints
) -> float | None:
    def fits(scale: float, rates_hz: tuple[float, float]) -> bool:
        return rates_hz[0] <= 1 / (step * scale) <= rates_hz[1]

    if column.unit:
        return SECONDS_PER[column.unit]
    # A hint that would be absurd for this file was meant for another.
    if hints.imu_time_unit and fits(SECONDS_PER[hints.imu_time_unit], CONCEIVABLE_RATE_HZ):
        return SECONDS_PER[hints.imu_time_unit]
    # Movella DOT counts SampleTimeFine in microseconds, and Xsens MTi at 10 kHz.
    scales = (
        [1e-6, 1e-4] if normalize_name(column.name) == "sampletimefine" else [1, 1e-3, 1e-6, 1e-9]
    )
    expected = (0.5 * stated_hz, 1.2 * stated_hz) if stated_hz else PLAUSIBLE_RATE_HZ
    for scale in scales:
        # A calendar date gives the unit of a slow or coarse clock, so the real fault gets named.
        is_epoch = EPOCH_S[0] < np.nanmedian(values) * scale < EPOCH_S[1]
        if fits(scale, expected) or (is_epoch and fits(scale, CONCEIVABLE_RATE_HZ)):
            return scale
    rate_hz = stated_hz or hints.imu_rate_hz
    return 1 / rate_hz if rate_hz and 1 <= step < 2 else None


def _unwrap_counter(values: np.ndarray) -> np.ndarray:
    """Undo the overflow of an 8-, 16- or 32-bit counter."""
    known = ~np.isnan(values)
    if known.sum() < 2:
        return values
    counts, steps = values[known], np.diff(values[known])
    for period in (2.0**8, 2.0**16, 2.0**32):
        overflows = steps < -0.9 * period
        if counts.max() < period and overflows.any() and not (counts % 1).any():
            values = values.copy()
            values[known] = np.unwrap(counts, period=period)
            break
    return values


def _require_fine_stamps(time: np.ndarray, place: str) -> None:
    known = time[~np.isnan(time)]
    if len(known) < len(time) / 2:
        raise InputError(f"{place} is mostly empty, so the time base is unknown. Set imu_rate_hz.")
    is_coarse = not mean_step(known) <= 1 / MIN_RATE_HZ or np.ptp(known) < 1
    if is_coarse and len(np.unique(known)) < len(known) / 2:
        raise InputError(
            f"{place} is too coarse: most rows repeat the time before them, as when a spreadsheet "
            "has rounded it. Export it again, or set imu_rate_hz to space the rows evenly."
        )
