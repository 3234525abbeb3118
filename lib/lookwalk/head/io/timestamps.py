"""Turn written dates and times of day into seconds.

pandas parses the date and the time of day. It is given them apart, and without the fraction of a
second, because of what loggers write: an impossible date from a clock that was never set, and
milliseconds that are unpadded or follow a colon.
"""

import re
from functools import lru_cache

import numpy as np
import pandas as pd

from lookwalk._io.tables import is_blank
from lookwalk.errors import InputError

DAY_S = 86400.0
HOUR_S = 3600.0
# Times of day are parsed on this date. Which one it is does not matter.
ANY_DAY = "2000-01-01"
TIMESTAMP = re.compile(
    r"^(?P<date>.*?)(?<![\d:])"
    r"(?P<clock>(?:\d{1,2}:)?\d{1,2}:\d{1,2})"
    r"(?:[.,:](?P<fraction>\d+))?"
    r"(?P<suffix>(?![\d:.]).*)$"
)
COMPACT_TIMESTAMP = re.compile(
    r"(?:(?P<date>20\d\d[01]\d[0-3]\d)[T_ -]?|(?=\d{6}\.))"
    r"(?P<hour>[0-2]\d)(?P<minute>[0-5]\d)(?P<second>[0-5]\d)\.?(?P<fraction>\d*)"
)
MORNING = re.compile(r"\ba\.?m\b|上午", re.IGNORECASE)
AFTERNOON = re.compile(r"\bp\.?m\b|下午", re.IGNORECASE)
UTC_OFFSET = re.compile(r"[-+][01]\d(?::?[0-5]\d)?")

SAMPLE_ROWS = 200
MIN_SHARE_WITH_COLON = 0.3
# Text is far larger than the numbers that it becomes, so it is parsed a block at a time.
BLOCK_ROWS = 200_000
# A column with more than this is not the dates of one recording.
MAX_DATES = 100
# Two readings of the fractions differ if their total movement in time differs by more than this.
DISORDER_MARGIN_S = 0.1


def punctuate_compact(cells: np.ndarray) -> np.ndarray:
    """Give colons to 20250313092022000 and 092022.000, which as numbers skip 40 s a minute.

    Parameters
    ----------
    cells
        A time column's text, of shape (rows,).

    Returns
    -------
    numpy.ndarray
        The cells with colons if they are such timestamps, and otherwise as they were.
    """
    sample = cells[:: max(1, len(cells) // SAMPLE_ROWS)].tolist()
    if not all(COMPACT_TIMESTAMP.fullmatch(cell) for cell in sample if not is_blank(cell)):
        return cells
    matches = [COMPACT_TIMESTAMP.fullmatch(cell) for cell in cells.tolist()]
    has_date = any(match["date"] for match in matches if match)
    # With no date, only a seconds field that goes from 59 to 00 shows that it is a clock.
    has_rollover = "59 00" in " ".join(match["second"] for match in matches if match)
    if not (has_date or has_rollover):
        return cells
    template = "{date} {hour}:{minute}:{second}.{fraction}"
    texts = [template.format(**match.groupdict("")) if match else "" for match in matches]
    return np.array([text.strip(" .") for text in texts], dtype=cells.dtype)


def looks_like_timestamps(cells: np.ndarray) -> bool:
    """Tell written times from plain numbers.

    Parameters
    ----------
    cells
        A time column's text, of shape (rows,).

    Returns
    -------
    bool
        Whether a good share of its first cells have a colon.
    """
    has_colon = np.strings.find(cells[:SAMPLE_ROWS], ":") >= 0
    return bool(has_colon.mean() > MIN_SHARE_WITH_COLON)


def parse_timestamps(cells: np.ndarray, dates: np.ndarray | None, where: str) -> np.ndarray:
    """Convert written times to seconds. Only their differences have a meaning.

    Parameters
    ----------
    cells
        Text of shape (rows,): a time of day, or minutes and seconds, after any date.
    dates
        The text of a separate date column, of shape (rows,), if there is one.
    where
        The file and the column, for a message.

    Returns
    -------
    numpy.ndarray
        Seconds since a midnight of the recording, of shape (rows,); NaN where there is no time.

    Raises
    ------
    InputError
        If the time between the dates depends on whether the day or the month comes first.

    Examples
    --------
    >>> stamps = ["2025-3-13 9:20:22.36", "2025-3-13 9:20:22.140", "2025-3-13 9:20:23.5"]
    >>> parse_timestamps(np.array(stamps, dtype="T"), None, "example") - 33622
    array([0.036, 0.14 , 1.005])
    """
    starts = range(0, len(cells), BLOCK_ROWS)
    blocks = [_parse_fields(cells[start : start + BLOCK_ROWS]) for start in starts]
    fields = pd.concat(blocks, ignore_index=True)
    whole_s = fields["time_of_day_s"].to_numpy(copy=True)
    days = _day_numbers(fields["date"] if dates is None else pd.Series(dates.tolist()), where)
    if days is None:
        is_time = ~np.isnan(whole_s)
        period_s = DAY_S if fields["has_hours"].any() else HOUR_S
        whole_s[is_time] = np.unwrap(whole_s[is_time], period=period_s)
    else:
        whole_s += days * DAY_S
    fraction_s = _fractions_s(whole_s, fields["fraction"].to_numpy(), fields["digits"].to_numpy())
    return whole_s + fraction_s


def _parse_fields(cells: np.ndarray) -> pd.DataFrame:
    """Each cell's date as text, its time of day in whole seconds, and its fraction as written."""
    text = pd.Series(cells.tolist(), dtype=object).str.extract(TIMESTAMP)
    fraction = text["fraction"].astype(float).fillna(0)
    date, clock, digits, suffix = (
        text[name].fillna("").tolist() for name in ("date", "clock", "fraction", "suffix")
    )
    spellings = list(map(_spell_time_of_day, date, clock, suffix))
    moments = pd.to_datetime(spellings, format="mixed", utc=True, errors="coerce")
    return pd.DataFrame(
        {
            "date": pd.Series(map(_spell_date, date), dtype=object),
            "time_of_day_s": (moments - pd.Timestamp(ANY_DAY, tz="UTC")).total_seconds(),
            "has_hours": [time.count(":") == 2 for time in clock],
            "fraction": fraction,
            "digits": list(map(len, digits)),
        }
    )


@lru_cache(maxsize=128)
def _spell_time_of_day(date: str, clock: str, suffix: str) -> str:
    """A time of day on `ANY_DAY`, with its AM or PM and its UTC offset, as pandas reads it."""
    if not clock:
        return ""
    # A spreadsheet shows a time with a fraction as minutes and seconds, and saves it so.
    words = [ANY_DAY, clock if clock.count(":") == 2 else f"0:{clock}"]
    if MORNING.search(f"{date} {suffix}"):
        words.append("AM")
    elif AFTERNOON.search(f"{date} {suffix}"):
        words.append("PM")
    if offset := UTC_OFFSET.search(suffix):
        words.append(offset[0])
    return " ".join(words)


@lru_cache(maxsize=128)
def _spell_date(date: str) -> str:
    """A date without what joins it to the time, and with hyphens for the Chinese characters."""
    return re.sub("[年月]", "-", re.sub(r"[T_,\s]+$|[上下]午|日", "", date))


def _day_numbers(dates: pd.Series, where: str) -> np.ndarray | None:
    """Days from the median date, or None if the dates are absent, all alike or impossible."""
    texts = [text for text in dates.dropna().unique() if text]
    if not 1 < len(texts) <= MAX_DATES:
        return None
    day_of_text = dict(zip(texts, _parse_dates(list(map(_spell_date, texts)), where), strict=True))
    days = dates.map(day_of_text).to_numpy(dtype=float)
    if np.isnan(days).mean() > 0.5:
        return None
    return days - np.nanmedian(days).round()


def _parse_dates(texts: list[str], where: str) -> np.ndarray:
    """The day number of each distinct date, in the order of day and month that the dates show."""
    is_year_first = any(re.match(r"\d{4}", text) for text in texts)
    readings = [
        pd.to_datetime(texts, format="mixed", dayfirst=day_first, utc=True, errors="coerce")
        for day_first in ([False] if is_year_first else [False, True])
    ]
    days = [_days_since_any_day(dates) for dates in readings]
    hyphenated = [re.sub(r"[./]", "-", text) for text in texts]
    short_year_first = pd.to_datetime(hyphenated, format="%y-%m-%d", utc=True, errors="coerce")
    if not short_year_first.hasnans:
        days.append(_days_since_any_day(short_year_first))
    spans = [pd.Series(numbers).max() - pd.Series(numbers).min() for numbers in days]
    # A recording is continuous, so the right reading is the one whose dates follow each other.
    closest = int(np.argmin(spans))
    is_consecutive = spans[closest] < len(texts)
    could_be_months = all((dates.day <= 12).all() for dates in readings)
    if could_be_months and spans[0] != spans[len(readings) - 1] and not is_consecutive:
        raise InputError(
            f"{where} is ambiguous: the dates {texts[0]!r} and {texts[-1]!r} could have the day "
            "or the month first. Write them as year-month-day, or split the file, one recording "
            "to a file."
        )
    return days[closest]


def _days_since_any_day(dates: pd.DatetimeIndex) -> np.ndarray:
    """Whole days since `ANY_DAY`, with NaN for a missing date."""
    midnights = dates.tz_convert(None).to_numpy().astype("datetime64[D]")
    return (midnights - np.datetime64(ANY_DAY)) / np.timedelta64(1, "D")


def _fractions_s(whole_s: np.ndarray, written: np.ndarray, digits: np.ndarray) -> np.ndarray:
    """Read ".36" as 0.36 s, or as 36 ms where the logger does not pad its milliseconds."""
    as_decimal_s = written / 10.0**digits
    has_leading_zero = (digits > 1) & (written < 10.0 ** (digits - 1))
    if digits.max() != 3 or has_leading_zero.any():
        return as_decimal_s

    def disorder_s(fraction_s: np.ndarray) -> float:
        return float(np.nansum(np.abs(np.diff(whole_s + fraction_s))))

    as_milliseconds_s = written / 1000
    if abs(disorder_s(as_milliseconds_s) - disorder_s(as_decimal_s)) > DISORDER_MARGIN_S:
        return min(as_milliseconds_s, as_decimal_s, key=disorder_s)
    # A writer that trims trailing zeros never ends three digits with one.
    has_trailing_zero = (digits == 3) & (written % 10 == 0)
    return as_milliseconds_s if has_trailing_zero.any() else as_decimal_s
