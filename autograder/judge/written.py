"""The written answers as markers get them: text, and apart from it the pictures."""

import base64
import hashlib
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from autograder.common.notebook.cells import Cell, UnreadableNotebook, read_cells
from autograder.common.notebook.prose_answers import answer_cells
from autograder.course.master import Master
from autograder.course.notebook import HIDDEN_TESTS, MARK_SCHEME
from autograder.storage import hash_of

MAX_ANSWER_CHARACTERS = 20_000
MAX_PICTURES = 20
_MOST_ATTACHMENTS = 200

# Jupyter attaches a pasted picture to its cell. Colab writes it into the text.
_INLINE = re.compile(r"data:image/[\w.+-]+;base64,([A-Za-z0-9+/=]*+)")
# By Pillow's name for the format. No SVG, which can hold a script.
_SUFFIXES = {"PNG": (".png",), "JPEG": (".jpg", ".jpeg"), "GIF": (".gif",), "WEBP": (".webp",)}
_SAFE_NAME = re.compile(r"\w[\w .-]{0,100}", re.ASCII)


def written_answers(master: Master, cells: Sequence[Cell]) -> dict[str, str]:
    """By check id: the answer cell's text, and that of cells added between it and its prompt
    or right after it. A question with no answer is left out.
    """
    answers = {}
    for check, own in _cells_by_check(master, cells).items():
        text = "\n\n".join(dict.fromkeys(cell.source for cell in own))
        answers[check] = _clipped(_INLINE.sub(_reference, text))
    # A task has no cell of its own, so any change to the notebook may be its answer.
    if not master.is_ours and {cell.source.strip() for cell in cells} - _released(master):
        version = hash_of([cell.source for cell in cells])[:6]
        for task in (q for q in master.questions if q.cell_id not in master.answer_ids):
            answers.setdefault(task.id, f"This is a task. See the notebook (version {version}).")
    return answers


def _released(master: Master) -> set[str]:
    blanks = master.outline.blanks
    sources = (MARK_SCHEME.sub("", HIDDEN_TESTS.sub("", c.source)) for c in master.cells)
    return {source.strip() for source in (*sources, *blanks.values(), "")}


class Illustrated(NamedTuple):
    """An answer whose `text` has `attachment:NAME` for each of its `pictures`."""

    text: str
    pictures: dict[str, bytes]


def illustrated_answers(master: Master, notebook: bytes) -> dict[str, Illustrated]:
    """By check id, those that show a picture. Each cell has its own, under any name."""
    found = {}
    with suppress(UnreadableNotebook):
        for check, own in _cells_by_check(master, read_cells(notebook)).items():
            pictures: dict[str, bytes] = {}
            text = "\n\n".join(dict.fromkeys(_with_safe_names(cell, pictures) for cell in own))
            if pictures:
                found[check] = Illustrated(_clipped(text), pictures)
    return found


def _with_safe_names(cell: Cell, pictures: dict[str, bytes]) -> str:
    """Adds the cell's pictures. One keeps its name, unless that is unsafe or taken."""

    def reference(name: str, data: str) -> str:
        content = _decoded(data)
        if not (suffixes := _suffixes(content)) or len(pictures) >= MAX_PICTURES:
            return f"attachment:{quote(name[:100] or 'picture')}-not-shown"
        is_fit = _SAFE_NAME.fullmatch(name) and name.lower().endswith(suffixes)
        name = name if is_fit and pictures.get(name, content) == content else _name_for(data)
        pictures[name] = content
        return f"attachment:{quote(name)}"

    attached = [(unquote(name), data) for name, data in cell.attachments[:_MOST_ATTACHMENTS]]
    attached = sorted((a for a in attached if 0 < len(a[0]) < 256), key=lambda a: -len(a[0]))
    names = "".join(f"|attachment:({_any_spelling(name)})" for name, _ in attached)
    named = cache(lambda number: reference(*attached[number - 2]))
    return re.sub(
        _INLINE.pattern + names,
        lambda found: reference("", found[1]) if found.lastindex == 1 else named(found.lastindex),
        cell.source,
    )


def _any_spelling(name: str) -> str:
    """Editors differ in which characters they escape."""
    codes = ("".join(f"%{byte:02x}" for byte in c.encode(errors="replace")) for c in name)
    pairs = zip(name, codes, strict=True)
    return "".join(rf"(?:\\?{re.escape(c)}|(?i:{code}))" for c, code in pairs)


def _cells_by_check(master: Master, cells: Sequence[Cell]) -> dict[str, list[Cell]]:
    found = answer_cells(cells, master.outline)
    return {q.id: found[q.cell_id] for q in master.questions if q.cell_id in found}


def _reference(inline: re.Match[str]) -> str:
    return f"attachment:{_name_for(inline[1])}"


def _name_for(data: str) -> str:
    suffix = "".join(_suffixes(_decoded(data))[:1])
    return f"picture-{hashlib.sha256(data.encode(errors='replace')).hexdigest()[:8]}{suffix}"


def _decoded(data: str) -> bytes:
    try:
        return base64.b64decode(data)
    except ValueError:
        return b""


def _suffixes(content: bytes) -> tuple[str, ...]:
    """Only the header is read."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=list(_SUFFIXES)) as picture:
            return _SUFFIXES.get(picture.format or "", _SUFFIXES["JPEG"])  # A camera's is "MPO".
    except (OSError, ValueError, Image.DecompressionBombError):
        return ()


def _clipped(answer: str) -> str:
    if len(answer) <= MAX_ANSWER_CHARACTERS:
        return answer
    return f"{answer[:MAX_ANSWER_CHARACTERS]}\n[Cut here. The rest is in the notebook.]"
