"""Turning IPython's magics and shell lines into plain Python, line for line.

IPython's own transformer would hide a timed assignment inside a string, where no slice sees it.
"""

import re
import textwrap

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
