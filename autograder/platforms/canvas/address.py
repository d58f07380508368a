"""Which assignment on which Canvas, and which URLs belong to it."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from autograder.errors import SetupError

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ASSIGNMENT_PATH = re.compile(r"(?:/api/v1)?/courses/(\d+)/assignments/(\d+)(/.*)?")


@dataclass(frozen=True)
class Address:
    origin: str
    course: int
    assignment: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """The address of an assignment's page, as a browser shows it."""
        text = text.strip()
        text = text if "://" in text else f"https://{text}"
        origin = origin_of(text)
        if not origin or not (found := _ASSIGNMENT_PATH.fullmatch(urlsplit(text).path)):
            raise SetupError(
                "Give the address of the assignment's page, such as "
                "https://canvas.example.edu/courses/12/assignments/34"
            )
        if not is_safe(text):
            raise SetupError(f"{origin} would carry your token unencrypted. Use https://.")
        return cls(origin, int(found[1]), int(found[2]))

    @property
    def course_path(self) -> str:
        return f"/courses/{self.course}"

    @property
    def path(self) -> str:
        return f"{self.course_path}/assignments/{self.assignment}"

    def __str__(self) -> str:
        return self.origin + self.path


def origin_of(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return None
    # Libraries disagree on which host a URL with a user name or a backslash means.
    if parts.scheme not in ("http", "https") or not re.fullmatch(r"[\w.:\[\]-]+", parts.netloc):
        return None
    is_usual = port == {"http": 80, "https": 443}[parts.scheme]
    return (
        f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if is_usual else parts.netloc}".lower()
    )


def is_safe(url: str) -> bool:
    return bool(origin_of(url)) and (
        url[:6].lower() == "https:" or urlsplit(url).hostname in _LOOPBACK
    )
