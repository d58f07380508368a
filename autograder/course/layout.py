"""The files of a release: those that students complete, and the code that they are given."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from autograder import paths
from autograder.common import versions
from autograder.common.names import imported_names, reached
from autograder.common.notebook.outline import Outline
from autograder.common.uploads.file_texts import code_lines
from autograder.common.uploads.layout import Layout
from autograder.course.description import Assignment
from autograder.course.stubs import course_stub
from autograder.errors import SetupError

# Where a release has `autograder.common`. An assignment's own `common` goes inside it.
COMMON_COPY = "course_grader"
_COMMON_IMPORT = re.compile(rb"from autograder((?:\.\w+)??)\.common\b")
_OUR_IMPORT = re.compile(rb"^[ \t]*(?:from|import) autograder\b", re.MULTILINE)


def layout_of(assignment: Assignment, outline: Outline) -> Layout:
    scripts = [name for name in assignment.handed_in if name != assignment.notebook]
    return Layout(
        starters={name: sorted(code_lines(course_stub(assignment, name))) for name in scripts},
        notebook=assignment.notebook,
        optional=[*assignment.optional_files, versions.FILE_NAME],
        given_modules=sorted(given_modules(assignment)),
        outline=outline,
    )


def given_files(assignment: Assignment) -> dict[str, Path]:
    """By their paths in a release."""
    folder = assignment.folders.student
    found = (path for pattern in assignment.given_files for path in sorted(folder.glob(pattern)))
    return {path.relative_to(folder).as_posix(): path for path in found if path.is_file()}


def student_tools(assignment: Assignment) -> dict[str, Path]:
    """What every release has. The assignment's own file of the same name wins."""
    own, found = given_files(assignment), paths.STUDENT_TOOLS.rglob("*")
    tools = {
        path.relative_to(paths.STUDENT_TOOLS).as_posix(): path
        for path in sorted(found)
        if path.is_file() and path.suffix != ".pyc"
    }
    if any(map(is_a_test, own)) or not assignment.modules:
        del tools["tests/test_the_examples.py"]
    if not assignment.described_notebook:
        del tools["tests/test_the_notebook.py"]
    return tools | own


def is_a_test(name: str) -> bool:
    return bool(re.fullmatch(r"test_.*\.py|.*_test\.py", PurePosixPath(name).name))


def given_modules(assignment: Assignment) -> dict[str, Path]:
    files = student_tools(assignment).items()
    return {name[:-3]: path for name, path in files if re.fullmatch(r"\w+\.py", name)}


def given_data(assignment: Assignment) -> dict[str, bytes]:
    """The given files that code may read, such as a list of words."""
    given = given_files(assignment).items()
    return {name: path.read_bytes() for name, path in given if path.suffix != ".py"}


def given_code(assignment: Assignment, layout: Layout, texts: Iterable[str]) -> dict[str, bytes]:
    """The given modules that these texts import, directly or not, as a release has them."""

    path_of = given_modules(assignment).__getitem__

    def imported_by(text: str) -> list[str]:
        return sorted(imported_names(text).intersection(layout.given_modules))

    starts = (module for text in texts for module in imported_by(text))
    modules = reached(starts, lambda module: imported_by(path_of(module).read_text("utf-8")))
    return with_common_code({f"{m}.py": path_of(m).read_bytes() for m in modules})


def with_common_code(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files, and a whole copy of each `common` package of ours that they import."""
    scripts = b"\n".join(code for name, code in files.items() if name.endswith(".py"))
    owners = {owner.decode() for owner in _COMMON_IMPORT.findall(scripts)}
    found = dict(files)
    for owner in sorted(owners and owners | {""}):
        folder = paths.PACKAGE / owner.lstrip(".") / "common"
        for path in sorted(folder.rglob("*.py")):
            name = PurePosixPath(COMMON_COPY, owner.lstrip("."), path.relative_to(folder))
            found[str(name)] = path.read_bytes()
    return {name: _released(name, code) for name, code in found.items()}


def _released(name: str, code: bytes) -> bytes:
    """With its imports pointed at the release's copies."""
    if not name.endswith(".py"):
        return code
    code = _COMMON_IMPORT.sub(rb"from " + COMMON_COPY.encode() + rb"\1", code)
    if _OUR_IMPORT.search(code):
        raise SetupError(f"{name} goes to students, so it may import only from autograder.common.")
    return code


def written_for_students(assignment: Assignment) -> dict[str, bytes]:
    """The modules that the course hands out whole, which nobody need hand back."""
    names = [f"{module}.py" for module in assignment.modules if module in assignment.given]
    return {name: course_stub(assignment, name).encode() for name in names}
