"""Making students' text safe to show. Markup is escaped by each format's own writer."""

import re
from collections.abc import Iterable

from autograder.rounding import rounded

# Controls other than tab and line feed, marks that reorder or break text, and what XML forbids.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)
# GitHub obeys `::name` at the start of a line. It, Azure and TeamCity obey `##name[` anywhere.
_LOG_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|#(?=#\w*\[)", re.MULTILINE)


def printable(text: str) -> str:
    """Spell out, as Python would, each character that could act on a screen or break a file."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def for_log(text: str) -> str:
    """Text for a terminal or a CI log. Call it last, on whole lines."""
    return _LOG_COMMAND.sub(r"\g<0> ", printable(text))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 4] + " ..."


def points(value: float) -> str:
    return f"{rounded(value):g}"


def out_of(score: float, max_score: float) -> str:
    return f"{points(score)} / {points(max_score)}"


def listed(names: Iterable[object], code: bool = False) -> str:
    *others, last = [f"`{name}`" if code else str(name) for name in names] or [""]
    return f"{', '.join(others)} and {last}" if others else last
