"""A submission's code as text, the same for comparing and for showing."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from autograder.common.notebook.cells import UnreadableNotebook, read_cells

MAX_CHARACTERS = 300_000


def text_of(name: str, content: bytes) -> str:
    """Of a notebook, the code cells."""
    text = content[: 4 * MAX_CHARACTERS].decode("utf-8-sig", errors="replace")
    if name.endswith(".ipynb"):
        with suppress(UnreadableNotebook):
            text = "\n\n".join(c.source for c in read_cells(content) if c.kind == "code")
    return text[:MAX_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n")


def code_in(files: Mapping[str, bytes], first: Sequence[str] = ()) -> dict[str, str]:
    """Those named `first`, such as the assignment's, and then the others."""
    order = [name for name in first if name in files]
    names = dict.fromkeys([*order, *sorted(files)])
    return {name: text_of(name, files[name]) for name in names if name.endswith((".py", ".ipynb"))}
