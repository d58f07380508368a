"""A sign in each release of the terms that it was handed out with, for `batch` to compare.

Students get it, so nothing in it comes from the seed.
"""

import re

from autograder.course.settings import Settings
from autograder.storage import hash_of

_SIGN = re.compile(rb'"course_terms":\s*"([0-9a-f]{8}-[0-9a-f]{8})"')


def terms_of(settings: Settings) -> str:
    """A hash of the course file's place, and one of its late policy, points and limits."""
    late = settings.late and settings.late.model_dump(mode="json", exclude={"extensions"})
    terms = hash_of(late, sorted(settings.points.items()), settings.limits.model_dump())
    return f"{hash_of(str(settings.path))[:8]}-{terms[:8]}"


def terms_in(content: bytes) -> str | None:
    found = _SIGN.search(content)
    return found[1].decode() if found else None


def are_alike(one: str, other: str) -> bool:
    """The same course file may have been edited since, and a copy of it may lie elsewhere."""
    return any(a == b for a, b in zip(one.split("-"), other.split("-"), strict=True))
