"""What of a student's own folder reaches the grader, chosen by the grader's own rules."""

from dataclasses import dataclass, replace
from pathlib import Path

from .. import versions
from ..notebook.cells import (
    UnreadableNotebook,
    check_code_size,
    parse_notebook,
    read_cells,
    without_outputs,
)
from ..notebook.code_answers import CodeAnswers
from ..notebook.prose_answers import answer_cells
from .cell_files import CellFiles
from .file_tree import File, folder_of, node_on_disk
from .layout import Layout
from .listing import Listing, check_statements, within_limits
from .used_files import UsedFiles

_CORPUS_FACTS = "data/corpus.json"


@dataclass(frozen=True)
class Packed:
    """`unused` are scripts that nothing imports. `damage` says why the notebook will not open.

    `copies` are other notebooks, with answers that the one to hand in lacks.
    """

    files: dict[str, bytes]
    missing: list[str]
    unused: list[str]
    notes: list[str]
    damage: str | None
    copies: list[str]

    def about_copies(self, notebook: str | None) -> str:
        return (
            f"{' and '.join(self.copies)} has answers that {notebook} lacks. Only {notebook} is "
            "handed in. Copy them over, or give that name to the notebook that you mean."
        )


def pack(folder: Path, layout: Layout) -> Packed:
    """Raises UploadProblem for a folder that is past the grader's limits."""
    paths = {path.name: path for path in sorted(folder.iterdir()) if path.exists()}
    nodes = {name: replace(node_on_disk(path.resolve()), name=name) for name, path in paths.items()}
    damage = None
    if (name := layout.notebook) in paths and name:
        content, damage = _cleared(paths[name].read_bytes())
        nodes[name] = File(name, len(content), lambda: content)
    listing = Listing(folder_of(list(nodes.values())), open_archives=False)
    by_path = {str(entry.path): entry for entry in listing.entries}
    chosen = {name: by_path[name] for name in layout.handed_in if name in by_path}
    cells = CellFiles(chosen, layout)
    chosen |= cells.scripts
    notes = list(cells.notes)
    offered = (name for name in layout.optional if name != versions.FILE_NAME)
    optional = within_limits({name: by_path[name] for name in offered if name in by_path}, notes)
    scripts = {name: entry for name, entry in optional.items() if entry.may_be_code}
    helpers = UsedFiles(chosen | scripts, [*listing.entries, *cells.entries], layout)
    kept = chosen | helpers.kept | optional
    kept.pop(_CORPUS_FACTS, None)
    check_statements(kept)
    known = {*kept, *(f"{module}.py" for module in layout.given_modules)}
    return Packed(
        files={name: entry.content for name, entry in kept.items()},
        missing=[name for name in layout.handed_in if name not in chosen],
        unused=[name for name in paths if name.endswith(".py") and name not in known],
        notes=[*notes, *helpers.notes],
        damage=damage,
        copies=_copies_with_more(paths, layout),
    )


def _copies_with_more(paths: dict[str, Path], layout: Layout) -> list[str]:
    others = [name for name in paths if name.endswith(".ipynb") and name != layout.notebook]
    if not (layout.notebook and others):
        return []
    own = _answered(paths[layout.notebook], layout) if layout.notebook in paths else set()
    return [name for name in others if _answered(paths[name], layout) - own]


def _answered(notebook: Path, layout: Layout) -> set[str]:
    outline = layout.outline
    try:
        cells = read_cells(notebook.read_bytes())
        code = CodeAnswers(cells, outline)
    except (OSError, UnreadableNotebook):
        return set()
    changed = (
        c for c in cells if c.source.strip() != outline.blanks.get(c.grade_id, c.source).strip()
    )
    written = {*filter(code.programs, outline.tests), *(cell.grade_id for cell in changed)}
    return written | set(answer_cells(cells, outline))


def _cleared(notebook: bytes) -> tuple[bytes, str | None]:
    """The notebook without its outputs, which are never graded, and what is wrong with it."""
    try:
        document, damage = parse_notebook(notebook)
        cleared = without_outputs(document)
        check_code_size(cell.source for cell in read_cells(cleared) if cell.kind == "code")
    except UnreadableNotebook as error:
        return notebook, str(error)
    return cleared, damage
