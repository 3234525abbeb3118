"""Find the time base of an export: a time column in a known unit, or a counter and a rate."""

import re
from fractions import Fraction
from math import isclose
from typing import NamedTuple

import numpy as np

from lookwalk._io import normalize_name
from lookwalk._io.tables import Table
from lookwalk.errors import InputError
from lookwalk.head.io.column_names import Rank, split_bracket, unit_spelled
from lookwalk.head.io.column_roles import Column, ColumnsByRole
from lookwalk.head.io.hints import SECONDS_PER, Hints
from lookwalk.head.io.timestamps import (
    DAY_S,
    looks_like_timestamps,
    parse_timestamps,
    punctuate_compact,
)
from lookwalk.head.timing import MIN_RATE_HZ, mean_step

# Narrower than the factor of 1000 between units, so that at most one unit fits.
PLAUSIBLE_RATES_HZ = (4.0, 400.0)
CONCEIVABLE_RATES_HZ = (0.1, 2000.0)
# Wider below than above, because packets get lost.
SHARES_OF_STATED_RATE = (0.5, 1.2)
RATE_AGREEMENT = 0.2  # a clock within this share of the user's rate bears it out
# Unix times from 1998 to 2103.
EARLIEST_EPOCH_S = 9e8
LATEST_EPOCH_S = 4.2e9
USUAL_TICKS_S = (1, 1e-3, 1e-6, 1e-9)
# Movella DOT counts SampleTimeFine in microseconds, and Xsens MTi at 10 kHz.
SAMPLE_TIME_FINE_TICKS_S = (1e-6, 1e-4)
# The same years as .NET counts them, from the year 1, and as Windows does, from 1601.
TICKS_OF_100_NS = ((6.30e17, 6.64e17), (1.25e17, 1.59e17))
# A multiple of a unit, as in "100ns", "0.1 ms" or "1/128 s".
SCALED_TIME_UNIT = re.compile(
    r"(?<![^\W_])(?<![.,/-])(?P<factor>1/[1-9]\d*|1e-\d+|\d+(?:[.,]\d+)?)[ _]?(?P<unit>[^\W\d_]+)"
)
# What a bracket may say of a clock without stating its unit.
NO_UNIT = re.compile(r"|utc|gmt|unix\w*|epoch|posix|local|\d+")
COUNTER_PERIODS = (2.0**8, 2.0**16, 2.0**32)
# A counter has overflowed where it falls by more than this share of its period.
OVERFLOW_SHARE = 0.9
# Other widths, and a day in each usual unit. With so many periods, a clock that restarts could
# pass for one, so these count only if the step across the overflow is within a few usual ones.
RARER_PERIODS = (*(2.0**bits for bits in range(9, 49)), *(round(DAY_S / s) for s in USUAL_TICKS_S))
MAX_STEPS_ACROSS_OVERFLOW = 5
STATED_RATE = re.compile(
    r"(?:(?:sampl\w*|update|output|data|log\w*|record\w*|^\W*)[ _]?(?:rate|freq)|采样)"
    r"[^\d\n]*(\d+(?:[.,]\d+)?) *Hz",
    re.IGNORECASE | re.MULTILINE,
)


class Clock(NamedTuple):
    """The times of one device's rows.

    Attributes
    ----------
    time_s
        Shape (rows,), from any origin; NaN where a row has no time.
    description
        The column that they came from, and any unit or rate that was inferred.
    """

    time_s: np.ndarray
    description: str


def read_clock(table: Table, columns: ColumnsByRole, rows: np.ndarray, hints: Hints) -> Clock:
    """Read one device's times from the best time column that works, or else from a rate.

    Parameters
    ----------
    table
        The export.
    columns
        The roles of its columns.
    rows
        The positions of the device's rows in the table.
    hints
        The user's time unit and rate, for a file that shows none.

    Returns
    -------
    Clock
        A time for each of `rows`.

    Raises
    ------
    InputError
        If the time base is unknown. Where time columns failed, this is the best one's error.
    """
    errors = []
    for column in sorted(columns.get("time", []), key=lambda column: _preference(table, column)):
        try:
            clock = _read_time_column(table, column, columns, rows, hints)
            _require_fine_timestamps(clock.time_s, _locate(table, column))
            shown_hz = 1 / mean_step(clock.time_s)
            if abs(shown_hz - hints.imu_rate_hz) > RATE_AGREEMENT * shown_hz:
                hints.warn_if_overruled("imu_rate_hz", "another rate")
            return clock
        except InputError as error:
            errors.append(error)

    rate_hz = _stated_rate_hz(table) or hints.imu_rate_hz
    if rate_hz and "counter" in columns:
        counter = columns["counter"][0]
        counts = _unwrap_counter(table.numbers(counter.index, is_large=True)[rows])
        return Clock(counts / rate_hz, f"{counter.name} at {rate_hz:g} Hz")
    # Only the user can overrule a faulty time column with evenly spaced rows.
    if hints.imu_rate_hz or (rate_hz and not errors):
        return Clock(np.arange(len(rows)) / rate_hz, f"row number at {rate_hz:g} Hz")
    if errors:
        raise errors[0]
    raise InputError(
        f"{table.layout.path}: the time base is unknown: there is no time column and no stated "
        "rate. Set imu_rate_hz, or name the time column with imu_columns, as in time:Clock."
    )


def _locate(table: Table, column: Column) -> str:
    """The start of a message about a column."""
    return f"{table.layout.path}: column {column.name!r}"


def _stated_rate_hz(table: Table) -> float:
    """The sampling rate that the preamble states; 0 if it states none, or several."""
    stated = STATED_RATE.findall(table.layout.preamble)
    rates_hz = {float(text.replace(",", ".")) for text in stated}
    return rates_hz.pop() if len(rates_hz) == 1 else 0.0


def _preference(table: Table, column: Column) -> tuple[bool, bool, bool, int]:
    """A sort key: the user's choice, host clocks, then absolute ones, which paired files share."""
    cells = table.text[column.index]
    is_epoch = bool(re.match(r"\d{10}", cells[len(cells) // 2]))
    is_absolute = looks_like_timestamps(cells) or is_epoch
    is_chip_clock = column.rank == Rank.LAST_RESORT
    return column.rank != Rank.NAMED_BY_USER, is_chip_clock, not is_absolute, column.rank


def _read_time_column(
    table: Table, column: Column, columns: ColumnsByRole, rows: np.ndarray, hints: Hints
) -> Clock:
    """Read one column, of written times or of numbers, as seconds."""
    cells = punctuate_compact(table.text[column.index])
    if looks_like_timestamps(cells):
        dates = table.text[columns["date"][0].index] if "date" in columns else None
        time_s = parse_timestamps(cells, dates, _locate(table, column))
        table.require_readable(column.index, time_s, "a time")
        return Clock(time_s[rows], column.name)

    ticks = _unwrap_counter(table.numbers(column.index, is_large=True)[rows])
    step = mean_step(ticks)
    if np.isnan(step):
        return Clock(ticks, column.name)
    tick_s = _seconds_per_unit(ticks, step, column, _stated_rate_hz(table), hints)
    if tick_s is None:
        raise InputError(
            f"{table.layout.path}: the time base is unknown: column {column.name!r} states no "
            f"known unit and advances by {step:.4g} a row. Set imu_time_unit (s, ms, us, 100ns or "
            "ns), or imu_rate_hz if it counts samples or is not real time."
        )
    unit = next(
        (name for name in SECONDS_PER if isclose(SECONDS_PER[name], tick_s)), f"{tick_s:g} s"
    )
    hints.warn_if_overruled("imu_time_unit", unit)
    return Clock(ticks * tick_s, column.name if unit == column.unit else f"{column.name} in {unit}")


def _seconds_per_unit(
    ticks: np.ndarray, step: float, column: Column, stated_hz: float, hints: Hints
) -> float | None:
    """The unit of a time column: stated, hinted, or the one that gives a likely rate."""

    def gives_rate(tick_s: float, rates_hz: tuple[float, float]) -> bool:
        lowest_hz, highest_hz = rates_hz
        return lowest_hz <= 1 / (step * tick_s) <= highest_hz

    if stated_tick_s := _stated_tick_s(column):
        return stated_tick_s
    if any(first < np.nanmedian(ticks) < last for first, last in TICKS_OF_100_NS):
        return SECONDS_PER["100ns"]
    # A hint that would be absurd for this file was meant for another.
    if hints.imu_time_unit and gives_rate(SECONDS_PER[hints.imu_time_unit], CONCEIVABLE_RATES_HZ):
        return SECONDS_PER[hints.imu_time_unit]

    lowest, highest = SHARES_OF_STATED_RATE
    expected_hz = (lowest * stated_hz, highest * stated_hz) if stated_hz else PLAUSIBLE_RATES_HZ
    is_sample_time_fine = normalize_name(column.name) == "sampletimefine"
    possible_ticks_s = SAMPLE_TIME_FINE_TICKS_S if is_sample_time_fine else USUAL_TICKS_S
    for tick_s in () if _states_unknown_unit(column) else possible_ticks_s:
        if gives_rate(tick_s, expected_hz):
            return tick_s
        # A calendar date gives the unit of a slow or coarse clock, so the real fault gets named.
        is_epoch = EARLIEST_EPOCH_S < np.nanmedian(ticks) * tick_s < LATEST_EPOCH_S
        if is_epoch and gives_rate(tick_s, CONCEIVABLE_RATES_HZ):
            return tick_s

    rate_hz = stated_hz or hints.imu_rate_hz
    counts_samples = 1 <= step < 2
    return 1 / rate_hz if rate_hz and counts_samples else None


def _stated_tick_s(column: Column) -> float:
    """The seconds in the unit that a column's name states, with any factor; 0 if it states none."""
    stem, bracket = split_bracket(column.name.casefold())
    for scaled in SCALED_TIME_UNIT.finditer(bracket or stem):
        factor = float(Fraction(scaled["factor"].replace(",", ".")))
        unit = unit_spelled(normalize_name(scaled["unit"]))
        # Outside a bracket, the 2 of "time_2_ms" is a sensor's number.
        if unit in SECONDS_PER and (bracket or factor in (10, 100) or factor < 1):
            return factor * SECONDS_PER[unit]
    # As in "ms since boot".
    units = {unit_spelled(word) or word for word in re.findall(r"\w+", bracket)} & set(SECONDS_PER)
    return SECONDS_PER.get(column.unit or (units.pop() if len(units) == 1 else ""), 0.0)


def _states_unknown_unit(column: Column) -> bool:
    """Whether a name has a unit that is not understood, such as ticks, and must not be guessed."""
    stem, bracket = split_bracket(column.name)
    return "tick" in stem.casefold() or not NO_UNIT.fullmatch(normalize_name(bracket))


def _unwrap_counter(values: np.ndarray) -> np.ndarray:
    """Undo a counter's overflows, at a power of two or a day. Other columns stay as they are."""
    is_number = ~np.isnan(values)
    counts = values[is_number]
    steps = np.diff(counts)
    if not (steps < 0).any():
        return values
    steepest_fall = -steps.min()
    is_whole = not (counts % 1).any()
    periods = [
        period for period in COUNTER_PERIODS if is_whole and steepest_fall > OVERFLOW_SHARE * period
    ]
    longest_step = MAX_STEPS_ACROSS_OVERFLOW * mean_step(counts)
    periods += [
        period
        for period in RARER_PERIODS
        if (is_whole or period == DAY_S)
        and period - steepest_fall < min(longest_step, (1 - OVERFLOW_SHARE) * period)
    ]
    for period in periods:
        if max(counts.max(), steepest_fall) < period:
            unwrapped = values.copy()
            unwrapped[is_number] = np.unwrap(counts, period=period)
            return unwrapped
    return values


def _require_fine_timestamps(time_s: np.ndarray, where: str) -> None:
    """Refuse a time column that is mostly empty, or too coarse to tell the rows apart."""
    stamps_s = time_s[~np.isnan(time_s)]
    if len(stamps_s) < len(time_s) / 2:
        raise InputError(f"{where} is mostly empty, so the time base is unknown. Set imu_rate_hz.")
    is_fine = mean_step(stamps_s) <= 1 / MIN_RATE_HZ and np.ptp(stamps_s) >= 1
    if not is_fine and len(np.unique(stamps_s)) < len(stamps_s) / 2:
        raise InputError(
            f"{where} is too coarse: most rows repeat the time before them, as when a spreadsheet "
            "has rounded it. Export it again, or set imu_rate_hz to space the rows evenly."
        )
