"""Turning IPython's magics and shell lines into plain Python, line for line.

IPython's own transformer would hide a timed assignment inside a string, where no slice sees it.
"""

import re
import textwrap
from typing import NamedTuple

_CELL_MAGIC = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)*+)[ \t]*%%(\w+).*")
_RUNS_ITS_BODY = ("time", "timeit", "capture", "prun", "debug")
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"^([ \t]*+(?:[\w, ]++=[ \t]*+)?)%time[ \t]+", r"\1"),
        (r"^([ \t]*+)%run[ \t]+(?:-i[ \t]+)?(?:\./)?(\w+)(?:\.py)?[ \t]*$", r"\1from \2 import *"),
        (r"^([ \t]*+)(?:%++[a-z]|!(?!=)|\?|[\w.]++\?++[ \t]*$).*", r"\1pass"),
        (r"^([ \t]*+[\w, ]++=[ \t]*+)(?:%[a-z]|!).*", r"\1None"),
    ]
]
_WRITES_FILE = re.compile(r"\A(?:[ \t]*(?:#.*)?\n)*+[ \t]*%%(?:writefile|file)[ \t]+(.*)\n?")
_APPEND = re.compile(r"(?<!\S)(-a|--append)(?!\S)")


class FileCell(NamedTuple):
    path: str
    text: str
    appends: bool


def file_cell(source: str) -> FileCell | None:
    """What a `%%writefile` cell writes."""
    if not (magic := _WRITES_FILE.match(source)):
        return None
    path, flags = _APPEND.subn("", magic[1])
    text = source[magic.end() :].removesuffix("\n") + "\n"
    return FileCell(path.strip().strip("'\""), text, appends=bool(flags))


def without_magics(source: str) -> str:
    if magic := _CELL_MAGIC.match(source):
        if magic[2] not in _RUNS_ITS_BODY:
            return ""  # Such as %%bash or %%writefile: the notebook does not run this as Python.
        return _without_line_magics(magic[1] + source[magic.end() :])
    return _without_line_magics(source)


def _without_line_magics(source: str) -> str:
    for pattern, replacement in _REWRITES:
        source = pattern.sub(replacement, source)
    return textwrap.dedent(source)
