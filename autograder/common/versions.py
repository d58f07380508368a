"""The versions of Python and of the libraries on one machine, and the file that records them."""

import contextlib
import functools
import importlib.metadata
import json
import platform
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

FILE_NAME = "versions.json"
TITLES = {
    "python": "Python",
    "numpy": "NumPy",
    "scipy": "SciPy",
    "pandas": "pandas",
    "scikit-learn": "scikit-learn",
    "nltk": "NLTK",
}
_VERSION = re.compile(r"([0-9]{1,4})\.([0-9]{1,4})")

Versions = Mapping[str, str]


class Record(NamedTuple):
    """What a student's machine said. It is a claim: it can only narrow a search or hold a grade."""

    versions: Versions
    not_set: frozenset[str] = frozenset()
    corpus: str | None = None


@functools.cache
def installed() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for library in list(TITLES)[1:]:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions[library] = importlib.metadata.version(library)
    return versions


def of_this_machine(release: Mapping[str, Any] | None = None) -> str:
    """The file's text. `release` is course.json."""
    said: dict[str, Any] = {"format": 1, "versions": installed()}
    if release:
        said["not_set"] = [*release["omitted"], *release["given"]]
        said["course_terms"] = release["course_terms"]
        said["corpus"] = (release["corpus"] or {}).get("fingerprint")
    return json.dumps(said, indent=1)


def read(files: Mapping[str, bytes]) -> Record:
    """A missing or damaged file claims nothing. Of a version, only its first two numbers stay."""
    with contextlib.suppress(KeyError, ValueError, RecursionError):
        match json.loads(files[FILE_NAME]):
            case {"versions": dict(claimed), **rest}:
                found = {name: _VERSION.match(str(claimed.get(name))) for name in TITLES}
                versions = {name: match[0] for name, match in found.items() if match}
                not_set, corpus = rest.get("not_set"), rest.get("corpus")
                return Record(
                    versions,
                    frozenset(map(str, not_set if isinstance(not_set, list) else ())),
                    corpus if isinstance(corpus, str) else None,
                )
    return Record({})


def series(version: str) -> tuple[int, int]:
    """(2, 4) for 2.4.6. Within a series, a library's names and behaviour stay the same."""
    match = _VERSION.match(version)
    return (int(match[1]), int(match[2])) if match else (0, 0)


def in_words(versions: Versions) -> str:
    """Such as "Python 3.11, NumPy 2.4"."""
    return ", ".join(
        "{} {}.{}".format(title, *series(versions[name]))
        for name, title in TITLES.items()
        if name in versions
    )
