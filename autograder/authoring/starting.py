"""An assignment for an instructor to edit: their own files, or a copy of one of ours."""

import re
import shutil
from pathlib import Path

from autograder import paths
from autograder.authoring.own_files import assignment_from
from autograder.course.description import DEFAULT_FOLDER, FILE_NAME, read_description
from autograder.errors import SetupError
from autograder.seeds import new_seed
from autograder.storage import write_atomically

STARTER = Path(__file__).with_name("starter")
_COURSE_FILE = """\
format = 1
# Keep it secret: it decides the hidden inputs.
seed = "{seed}"
{data}
[assignment]
folder = "."
"""
_FOLDERS = re.compile(r"^\[folders\]\n(?:\w.*\n)*\n?", re.MULTILINE)


def bundled_assignments() -> dict[str, Path]:
    examples = (path.parent for path in sorted(paths.EXAMPLES.glob(f"*/{FILE_NAME}")))
    return {folder.name: folder for folder in (DEFAULT_FOLDER, *examples)}


def write_assignment(folder: Path, sources: list[str], data: Path | None) -> list[str]:
    """From a bundled one's name, an instructor's own files, or else the starter.

    Returns the paths that it wrote.
    """
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SetupError(f"{folder} is not empty. Name a new or empty folder.")
    bundled = bundled_assignments()
    if len(sources) == 1 and sources[0] in bundled:
        files = _copy_of(bundled[sources[0]])
    elif len(sources) == 1 and Path(sources[0], FILE_NAME).is_file():
        files = _copy_of(Path(sources[0]))
    elif missing := [name for name in sources if not Path(name).exists()]:
        raise SetupError(
            f"There is no {missing[0]}. Name your own files, or one of: {', '.join(bundled)}."
        )
    else:
        files = (
            assignment_from(list(map(Path, sources)), bool(data)) if sources else _copy_of(STARTER)
        )
    for name, content in files.items():
        write_atomically(folder / name, content)
    try:
        read_description(folder)
    except SetupError:
        shutil.rmtree(folder)
        raise
    line = f'data = "{data.resolve().as_posix()}"\n' if data else ""
    text = _COURSE_FILE.format(seed=new_seed(), data=line)
    write_atomically(folder / "course.toml", text, mode=0o600)
    return sorted(files)


def _copy_of(source: Path) -> dict[str, bytes]:
    """With its folders in their usual places, and without the stubs that a release makes anew."""
    assignment = read_description(source)
    folders = {**assignment.folders.model_dump(), "earlier_outlines": source / "earlier_outlines"}
    text = _FOLDERS.sub("", (source / FILE_NAME).read_text(encoding="utf-8"))
    files = {FILE_NAME: text.encode()}
    # Suites that lie in our package import each other by their full names.
    siblings = re.compile(
        rf"from autograder\.{re.escape(source.name)}\.suites(?:\.(\w+) import| import)".encode()
    )
    for name, folder in folders.items():
        for path in folder.rglob("*"):
            is_stub = name == "student" and path.name in assignment.handed_in
            if path.is_file() and "__pycache__" not in path.parts and not is_stub:
                content = siblings.sub(_by_short_name, path.read_bytes())
                files[f"{name}/{path.relative_to(folder).as_posix()}"] = content
    files.pop("suites/__init__.py", None)
    return files


def _by_short_name(found: re.Match[bytes]) -> bytes:
    return b"from %s import" % found[1] if found[1] else b"import"
