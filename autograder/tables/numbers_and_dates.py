"""Numbers and dates as people type them. What could mean two things raises ValueError."""

import re
import unicodedata
from datetime import datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache, partial
from typing import Literal

from dateutil import parser, tz

DateOrder = Literal["day-first", "month-first"]

DATE_EXAMPLE = "2026-03-01 23:59"
END_OF_DAY = time(23, 59)
_LONGEST_DATE = 100
# dateutil fills in what a text leaves open, so it reads each with two opposite assumptions.
_ASSUMPTIONS = ((datetime(2000, 1, 20, 0), False), (datetime(2004, 3, 25, 3), True))


def parse_number(text: str, most: float | None = None) -> float:
    """With a decimal point or comma. Thousands may be grouped where decimals follow.

    1,250 and 2.500 could mean either. They are decimals only if the thousands would pass `most`.
    """
    digits = unicodedata.normalize("NFKC", text).strip().replace("\N{MINUS SIGN}", "-")
    digits = re.sub(r"\s(?=\d{3}\b)|(?<=\d)([.,])(?=\d{3}(?!\1)[.,]\d)", "", digits)
    if not re.fullmatch(r"[+-]?(\d{1,9}[.,]?|\d{0,9}[.,]\d+)([eE][+-]0?\d)?", digits):
        raise ValueError(f"{text[:40]!r} is not a number")
    either = re.fullmatch(r"[+-]?([1-9]\d{0,2})[.,](\d{3})", digits)
    if either and (most is None or int(either[1] + either[2]) <= most):
        raise ValueError(
            f"{text!r} could hold thousands or decimals. Drop the separator, or give two decimals"
        )
    return float(digits.replace(",", "."))


def parse_moment(
    text: str, zone: tzinfo, order: DateOrder | None = None, *, needs_time: bool = False
) -> datetime:
    """A time in `zone`, unless the text gives an offset. A day alone means its last minute."""
    moment, other = _readings(text, zone, order)
    if moment.day != other.day and (moment.day, moment.month) == (other.month, other.day):
        days = " or ".join(f"{day.day} {day:%B}" for day in sorted([moment, other]))
        raise ValueError(
            f"{text!r} could be {days}. Write it like {DATE_EXAMPLE}, or set date_order "
            'to "day-first" or "month-first" under [late] in the course file'
        )
    if moment.date() != other.date() or (needs_time and moment.hour != other.hour):
        raise ValueError(f"{text!r} is not a whole date and time. Write it like {DATE_EXAMPLE}")
    if moment.hour != other.hour:
        moment = datetime.combine(moment, END_OF_DAY, moment.tzinfo)
    if moment.tzinfo:
        return moment.astimezone(zone)
    moment = moment.replace(tzinfo=zone)
    if not tz.datetime_exists(moment) or tz.datetime_ambiguous(moment):
        raise ValueError(
            f"the clocks change at {text!r} in {zone}. Choose another time, or add an offset "
            f"such as {moment:%z}"
        )
    return moment


def _readings(text: str, zone: tzinfo, order: DateOrder | None) -> list[datetime]:
    # dateutil reads UTC+2 the POSIX way, as two hours behind UTC.
    plain = re.sub(r"(?i)(UTC|GMT)\s*(?=[+-]\d)", "", " ".join(text.split()))
    if re.match(r"\D*\d{4}", plain):
        order = "month-first"
    elif not (order or re.search(r"(?<![\d+:])\d{4}", plain)):
        raise ValueError(f"{text[:60]!r} has no four-digit year. Write it like {DATE_EXAMPLE}")
    read = partial(parser.parse, plain, tzinfos=partial(_zone_of, zone, datetime.now(zone).year))
    try:
        return [
            read(default=filler, dayfirst=order == "day-first" if order else day_first)
            for filler, day_first in _ASSUMPTIONS
        ]
    except (parser.ParserError, OverflowError) as error:
        if (figures := in_figures(text)) != text:
            return _readings(figures, zone, order)
        raise ValueError(f"{text[:60]!r} is not a date. Write it like {DATE_EXAMPLE}") from error


@lru_cache(maxsize=4096)
def in_figures(text: str) -> str:
    """A date in another language than English, like DATE_EXAMPLE. Other text stays as it is."""
    if len(text) > _LONGEST_DATE or not _has_a_foreign_word(text):
        return text
    from dateparser.date import DateDataParser

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "RETURN_TIME_AS_PERIOD": True}
    orders = ["YMD"] if re.match(r"\D*\d{4}", text) else ["DMY", "MDY"]
    parsers = (DateDataParser(settings=settings | {"DATE_ORDER": order}) for order in orders)
    found, *others = (own.get_date_data(text) for own in parsers)
    moment = found.date_obj
    # Another calendar's years, such as the Thai or the Persian, would pass for ours.
    is_sure = moment and not moment.tzinfo and 2000 <= moment.year < 2100
    if not is_sure or any(other.date_obj != moment for other in others):
        return text
    return f"{moment:%Y-%m-%d %H:%M}" if found.period == "time" else f"{moment:%Y-%m-%d}"


def _has_a_foreign_word(text: str) -> bool:
    english = parser.parserinfo()
    words = (word for word in re.findall(r"[^\W\d_]+", text) if word[2:] or not word.isascii())
    return any(english.weekday(word) is None and not english.month(word) for word in words)


def _zone_of(zone: tzinfo, year: int, name: str | None, offset: int | None) -> tzinfo | None:
    """An abbreviation such as CST means several offsets, so only the course's own are taken."""
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in {datetime(year, month, 1, tzinfo=zone).tzname() for month in (1, 7)}:
        raise ValueError(f"{name} is no name of {zone}. Give an offset such as -05:00 instead")
    return zone if name else None
