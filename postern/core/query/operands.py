"""A value in `where`, turned into what the field's column holds."""

import math
import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from postern.core.objects import Kind
from postern.core.query.money import millionths
from postern.core.text import storable
from postern.core.times import LATEST, local_day, utc_text

Stored = str | int | float

MAX_TEXT = 10_000
END_OF_TIME = "~"
"""Sorts after every stored instant and date."""

_DECIMAL = re.compile(r"[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})", re.ASCII)
# Narrower than fromisoformat, which would read the week 2026-W10 as its Monday.
_TIME = re.compile(
    r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?", re.ASCII
)
_TIME_FORMS = (
    "give a date (2026-03-02, today, yesterday, tomorrow, -7d, +30d), a time in the owner's zone "
    "(2026-03-02T09:30) or an instant (2026-03-02T09:30:00Z); for a month, give gte and lte with "
    "two dates"
)
_RELATIVE = re.compile(
    r"(yesterday|today|tomorrow|[+-]\d{1,5}d)(T\d\d:\d\d)?", re.ASCII | re.IGNORECASE
)
_NAMED_DAYS = {"yesterday": "-1d", "today": "+0d", "tomorrow": "+1d"}


class Span(NamedTuple):
    """The stored values from `first` up to but not including `after`.

    A bare date spans its day. A value finer than the column (half a second, a ten-millionth)
    is an empty span, which equals nothing and still compares rightly.
    """

    first: Stored
    after: Stored


Reader = Callable[[object, ZoneInfo], Stored | Span]
"""Raises a ValueError that says what to give instead."""


def read_text(value: object, _zone: ZoneInfo) -> str:
    if not isinstance(value, str):
        raise ValueError("give a string")
    if len(value) > MAX_TEXT:
        raise ValueError(f"give at most {MAX_TEXT:,} characters")
    return storable(value)


def _read_boolean(value: object, _zone: ZoneInfo) -> int:
    if not isinstance(value, bool):
        raise ValueError("give true or false")
    return int(value)


def _read_number(value: object, _zone: ZoneInfo) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e308:
        raise ValueError("give a finite JSON number, without quotes")
    return float(value)


def _read_money(value: object, _zone: ZoneInfo) -> int | Span:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not (is_number or (isinstance(value, str) and _DECIMAL.fullmatch(value))):
        raise ValueError('give a number or a decimal string such as "-2.80"')
    exact = millionths(Decimal(str(value)))
    above = math.ceil(exact)
    return above if above == exact else Span(above, above)


def resolve_dates(value: object, now: float, zone: ZoneInfo) -> object:
    """Replaces a relative date, or each one in a list, with the owner's date. The rest stays."""
    if isinstance(value, list):
        return [resolve_dates(each, now, zone) if type(each) is str else each for each in value]
    if isinstance(value, str) and not value[:1].isdigit() and (match := _RELATIVE.fullmatch(value)):
        days = int(_NAMED_DAYS.get(match[1].lower(), match[1])[:-1])
        return f"{datetime.fromtimestamp(now, zone).date() + timedelta(days)}{match[2] or ''}"
    return value


def parse_time(value: object) -> date:
    if isinstance(value, str) and _TIME.fullmatch(text := value.upper()):
        return _checked(date.fromisoformat if len(text) == 10 else datetime.fromisoformat, text)
    raise ValueError(_TIME_FORMS)


def _checked(parse: Callable[[str], date], text: str) -> date:
    try:
        return parse(text)
    except ValueError as error:
        raise ValueError(f"{error}; {_TIME_FORMS}") from None


@lru_cache(maxsize=2048)
def _whole_day(day: date, zone: ZoneInfo) -> Span:
    after = END_OF_TIME if day == date.max else utc_text(day + timedelta(days=1), zone)
    return Span(utc_text(day, zone), after)


def _read_instant(value: object, zone: ZoneInfo) -> str | Span:
    if isinstance(value, str) and value[4::3] == LATEST[4::3] and len(value) == len(LATEST):
        _checked(datetime.fromisoformat, value)
        return value  # Spelt as it is stored already.
    if not isinstance(moment := parse_time(value), datetime):
        return _whole_day(moment, zone)
    second = utc_text(moment, zone)
    if not moment.microsecond:
        return second
    if second == LATEST:
        return Span(END_OF_TIME, END_OF_TIME)
    following = utc_text(datetime.fromisoformat(second) + timedelta(seconds=1), zone)
    return Span(following, following)


def in_seconds(instant: Stored | Span) -> Span:
    """Turns a stored instant, or a span of them, into a span of seconds since 1970."""
    if isinstance(instant, Span):
        return Span(*map(seconds_of, instant))
    return Span(second := seconds_of(instant), second + 1)


def seconds_of(instant: Stored) -> int:
    if instant == END_OF_TIME:
        return seconds_of(LATEST) + 1
    return int(datetime.fromisoformat(str(instant)).timestamp())


def starts_day(second: int, zone: ZoneInfo) -> bool:
    """Tells whether this second begins one of the owner's days."""
    try:
        before, at = (datetime.fromtimestamp(each, zone).date() for each in (second - 1, second))
    except (OverflowError, ValueError):
        return False
    return before != at


def _read_date(value: object, zone: ZoneInfo) -> str | Span:
    """Reads a date. Against a time, a stored date stands for the start of its day."""
    moment = parse_time(value)
    if not isinstance(moment, datetime):
        return moment.isoformat()
    instant = utc_text(moment, zone)
    day = date.fromisoformat(local_day(instant, zone))
    if instant == utc_text(day, zone) and not moment.microsecond:
        return day.isoformat()
    following = END_OF_TIME if day == date.max else (day + timedelta(days=1)).isoformat()
    return Span(following, following)


READERS: Mapping[Kind, Reader] = {
    Kind.TEXT: read_text,
    Kind.BOOLEAN: _read_boolean,
    Kind.NUMBER: _read_number,
    Kind.MONEY: _read_money,
    Kind.INSTANT: _read_instant,
    Kind.DATE: _read_date,
}
