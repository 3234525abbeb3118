"""Turn written dates and clock times into seconds."""

import datetime
import re

import numpy as np
import pandas as pd
from dateutil import parser

from lookwalk._io import is_blank

DAY_S = 86400.0
STAMP = re.compile(
    r"^(?P<date>.*?)(?<![\d:])(?:(?P<hour>\d{1,2}):)?(?P<minute>\d{1,2}):(?P<second>\d{1,2})"
    r"(?:[.,:](?P<fraction>\d+))?(?P<rest>(?![\d:.]).*)$"
)
COMPACT = re.compile(
    r"(?:(20\d\d[01]\d[0-3]\d)[T_ -]?|(?=\d{6}\.))([0-2]\d)([0-5]\d)([0-5]\d)\.?(\d*)"
)
ZONE = re.compile(r"([-+])(\d\d):?(\d\d)?")


def punctuated(cells: np.ndarray) -> np.ndarray:
    """Give colons to 20250313092022000 and 092022.000, which as numbers skip 40 s a minute."""
    sample = cells[:: max(1, len(cells) // 200)].tolist()
    if not all(COMPACT.fullmatch(cell) for cell in sample if not is_blank(cell)):
        return cells
    found = [COMPACT.fullmatch(cell) for cell in cells.tolist()]
    # With no date, only a seconds field that goes from 59 to 00 shows that it is a clock.
    seconds = "".join(f"{each[4]} " for each in found if each)
    if not any(each and each[1] for each in found) and "59 00 " not in seconds:
        return cells
    texts = (
        "{} {}:{}:{}.{}".format(*each.groups("")).strip(" .") if each else "" for each in found
    )
    return np.array(list(texts), dtype=cells.dtype)


def looks_like_stamps(cells: np.ndarray) -> bool:
    return bool((np.strings.find(cells[:200], ":") >= 0).mean() > 0.3)


def parse_stamps(cells: np.ndarray, dates: np.ndarray | None = None) -> np.ndarray:
    """Seconds since the first day's midnight, NaN where a cell is not a time.

    Only differences matter, so the order of day and month need not be known.

    >>> stamps = ["2025-3-13 9:20:22.36", "2025-3-13 9:20:22.140", "2025-3-13 9:20:23.5"]
    >>> parse_stamps(np.array(stamps, dtype="T")) - 33622
    array([0.036, 0.14 , 1.005])
    """
    blocks = [
        _split(cells[start : start + 200_000]) for start in range(0, len(cells), 200_000)
    ]  # in blocks, because text is far larger than the numbers it becomes
    parts = pd.concat(blocks, ignore_index=True)
    period = DAY_S if parts["hour"].notna().any() else 3600.0
    whole = (parts["hour"].fillna(0) * 3600 + parts["seconds"]).to_numpy()
    days = _day_numbers(parts["date"] if dates is None else pd.Series(dates.tolist()))
    if days is None:
        known = ~np.isnan(whole)
        whole = whole.copy()
        whole[known] = np.unwrap(whole[known], period=period)
    else:
        whole = whole + days * DAY_S
    return whole + _fractions(whole, parts["fraction"].to_numpy(), parts["digits"].to_numpy())


def _split(cells: np.ndarray) -> pd.DataFrame:
    text = pd.Series(cells.tolist(), dtype=object).str.normalize("NFKC").str.extract(STAMP)
    hour, minute, second = (text[name].astype(float) for name in ("hour", "minute", "second"))
    date, rest, fraction = (
        text[name].fillna("").astype(str) for name in ("date", "rest", "fraction")
    )
    around = (date + " " + rest).astype("category")
    half_day = around.map(_half_day).astype(float)
    hour = hour.where(half_day.isna(), hour % 12 + half_day)
    zone = rest.astype("category").map(_zone_s).astype(float)
    is_time = (minute < 60) & (second <= 60) & ~(hour > 24)
    return pd.DataFrame(
        {
            "date": date.str.replace(r"[T_,\s]+$|[上下]午", "", regex=True).astype(object),
            "hour": hour,
            "seconds": (minute * 60 + second - zone).where(is_time),
            "fraction": text["fraction"].astype(float).fillna(0),
            "digits": fraction.str.len(),
        }
    )


def _half_day(text: str) -> float:
    found = re.search(r"\b([ap])\.?m\b|([上下])午", text.casefold())
    return np.nan if not found else 12.0 * ((found[1] or found[2]) in "p下")


def _zone_s(text: str) -> float:
    found = ZONE.search(text)
    if not found:
        return 0.0
    return (int(found[2]) * 3600 + int(found[3] or 0) * 60) * (1 if found[1] == "+" else -1)


def _day_numbers(dates: pd.Series) -> np.ndarray | None:
    """Days since the first, or None if the dates say nothing: absent, all alike or impossible."""
    spellings = [text for text in dates.dropna().unique() if text]
    if not 1 < len(spellings) <= 100:
        return None
    readings = []
    for day_first in (False, True):
        days = pd.Series({text: _ordinal(text, day_first) for text in spellings})
        if days.notna().any():
            readings.append(days)
    if not readings:
        return None
    # A recording is continuous, so the right reading is the one whose dates lie closest together.
    days = min(readings, key=lambda each: (each.isna().sum(), each.max() - each.min()))
    numbers = dates.map(days).to_numpy(dtype=float)
    if np.isnan(numbers).mean() > 0.5:
        return None
    return numbers - np.nanmedian(numbers).round()


def _ordinal(text: str, day_first: bool) -> float:
    try:
        plain = re.sub("[年月]", "-", text).replace("日", "")
        default = datetime.datetime(2000, 1, 1)
        return parser.parse(plain, dayfirst=day_first, default=default).toordinal()
    except (ValueError, OverflowError):
        return np.nan


def _fractions(whole: np.ndarray, written: np.ndarray, digits: np.ndarray) -> np.ndarray:
    """Read ".36" as 0.36 s, or as 36 ms where the logger does not pad its milliseconds."""
    decimal = written / 10.0**digits
    has_leading_zero = (digits > 1) & (written < 10.0 ** (digits - 1))
    if digits.max() != 3 or has_leading_zero.any():
        return decimal

    def disorder(fraction: np.ndarray) -> float:
        return float(np.nansum(np.abs(np.diff(whole + fraction))))

    unpadded = written / 1000
    if abs(disorder(unpadded) - disorder(decimal)) > 0.1:
        return min(unpadded, decimal, key=disorder)
    # A writer that trims trailing zeros never ends three digits with one.
    return unpadded if ((digits == 3) & (written % 10 == 0)).any() else decimal
