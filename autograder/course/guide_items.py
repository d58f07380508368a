"""The lines of a marking guide that give points, such as `- Half the points: names both.`"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SHARES = {"all": 1, "half": 1 / 2, "a third": 1 / 3, "two thirds": 2 / 3, "a quarter": 1 / 4}
_NUMBER = r"\d{1,4}(?:[.,]\d+)?"
_LINE = re.compile(
    rf"""^\s*[-*]\s+(?P<sign>[-+]|minus\s)?
    (?:(?P<points>{_NUMBER})\s*points?
      |(?:(?P<percent>{_NUMBER})\s*%|(?P<share>[a-z ]+?))(?:\sof)?\sthe\spoints)
    \s*:\s*(?P<words>\S.*)""",
    re.VERBOSE | re.IGNORECASE,
)


class GuideItem(NamedTuple):
    text: str
    points: float


def guide_items(guide: str, most: float) -> Iterator[GuideItem]:
    """`most` is what the question is worth."""
    for found in filter(None, map(_LINE.match, guide.splitlines())):
        number = float((found["points"] or found["percent"] or "0").replace(",", "."))
        share = _SHARES.get(found["share"].lower(), 0) if found["share"] else number / 100
        worth = number if found["points"] else share * most
        if 0 < worth <= most:
            is_taken_off = found["sign"] not in (None, "+")
            yield GuideItem(found["words"].strip(), -worth if is_taken_off else worth)
