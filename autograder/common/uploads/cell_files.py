"""Files that a notebook writes with `%%writefile`, which is how modules are edited on Colab."""

from collections.abc import Mapping
from functools import partial
from pathlib import PurePosixPath

from ..notebook.magics import file_cell
from .file_texts import is_starter
from .file_tree import File
from .layout import Layout
from .listing import MAX_SOURCE_BYTES, ListedFile


class CellFiles:
    """`entries` has every such file, and `scripts` those that stand for a file to hand in.

    A cell gives way to a file that came with it, unless nothing is written in that file.
    """

    def __init__(self, chosen: Mapping[str, ListedFile], layout: Layout) -> None:
        self.entries: list[ListedFile] = []
        self.scripts: dict[str, ListedFile] = {}
        self.notes: list[str] = []
        if not (notebook := chosen.get(layout.notebook or "")):
            return
        texts = _written_by(
            notebook, {name: chosen[name] for name in chosen.keys() - {layout.notebook}}
        )
        for path, text in texts.items():
            content = text.encode()
            file = File(path.name, len(content), partial(bytes, content))
            entry = ListedFile(notebook.path.parent / path, notebook.age, file, notebook.tally)
            if len(content) > MAX_SOURCE_BYTES:
                self.notes.append(f"The cell that writes {path} was left out: it is too large.")
                continue
            self.entries.append(entry)
            if path.name in layout.starters and (
                len(path.parts) == 1 or PurePosixPath(path.name) not in texts
            ):
                self._offer(entry, chosen.get(path.name), layout.starters[path.name])

    def _offer(self, cell: ListedFile, file: ListedFile | None, starter: list[str]) -> None:
        name = cell.path.name
        if is_starter(cell.text, starter) and file:
            return
        if file is None or file.age > cell.age or is_starter(file.text, starter):
            self.scripts[name] = cell
            self.notes.append(f"{name} was taken from the notebook's %%writefile cell.")
        elif (
            len(cell.path.parents) == len(file.path.parents) and cell.text.strip() not in file.text
        ):
            self.notes.append(f"{name} differs from its %%writefile cell. The file counts.")


def _written_by(notebook: ListedFile, files: Mapping[str, ListedFile]) -> dict[PurePosixPath, str]:
    """What running the cells from the top would leave."""
    pieces: dict[PurePosixPath, list[str]] = {}
    for cell in notebook.cells:
        if cell.kind != "code" or not (written := file_cell(cell.source)):
            continue
        path = PurePosixPath(written.path.replace("\\", "/"))
        if path.is_absolute() or {"..", "~"} & set(path.parts) or ":" in written.path:
            path = PurePosixPath(path.name)
        if not path.name or path.name == "..":
            continue
        if not written.appends:
            pieces[path] = []
        elif path not in pieces:
            pieces[path] = [files[str(path)].text] if str(path) in files else []
        pieces[path].append(written.text)
    return {path: "".join(texts) for path, texts in pieces.items()}
