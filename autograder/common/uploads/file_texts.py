"""What a file's name and text say. Text is searched, so that a syntax error hides nothing."""

import ast
import re
from collections.abc import Collection

from ..names import imported_names
from ..source import split_statements

# Canvas numbers a file that is uploaded again. Past -7 it adds a UUID.
_AGAIN = r"-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|-\d+"
# That, and what browsers, file managers and Jupyter add to the name of a second copy.
_COPY_MARK = re.compile(
    rf"({_AGAIN}| ?\(\d+\)|[ _-]+copy ?\d*| \d+)++(?=\.|$)|^copy of ", re.IGNORECASE
)
_UPLOADED_AGAIN = re.compile(rf"({_AGAIN})\.", re.IGNORECASE)
_DOUBLED_SUFFIX = re.compile(r"(\.py|\.ipynb)\.(py|ipynb|txt|json)$", re.IGNORECASE)
_MAX_NAME_LENGTH = 255


def plain_name(name: str) -> str:
    """`a.py` from `a-1.py`, `a (2).py`, `a - Copy.py` or `a.py.txt`."""
    return _DOUBLED_SUFFIX.sub(r"\1", _COPY_MARK.sub("", name[:_MAX_NAME_LENGTH]))


def was_uploaded_again(name: str) -> bool:
    return bool(_UPLOADED_AGAIN.search(name[:_MAX_NAME_LENGTH]))


def code_lines(source: str) -> set[str]:
    """Without docstrings, comments and imports, which may differ from release to release."""
    lines = (line.strip() for line in "".join(source.split('"""')[::2]).splitlines())
    return {line for line in lines if line and not line.startswith(("#", "import ", "from "))}


def is_starter(source: str, starter: Collection[str]) -> bool:
    """Nothing is written yet. A file that only imports its functions from a helper is work."""
    lines = code_lines(source)
    return lines <= set(starter) and (bool(lines) or not imported_names(source))


def is_unwritten(source: str, name: str) -> bool:
    """Whether this function or class still has a stub's `raise NotImplementedError`."""
    own = (s for s in split_statements(source) if getattr(s, "name", None) == name)
    return any(
        isinstance(s, ast.stmt) and "raise NotImplementedError" in ast.unparse(s) for s in own
    )
