"""Laying out an instructor's solution, tests and notebook as an assignment. No file is edited."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import tomli_w

from autograder.common.names import imported_names, reached
from autograder.common.notebook.cells import UnreadableNotebook, read_notebook
from autograder.common.source import decode_source
from autograder.course.description import FILE_NAME
from autograder.course.tasks import is_marked_by_hand
from autograder.errors import SetupError

_TEST_FILE = re.compile(r"tests?_(\w+)|(\w+?)_tests?|tests?")
_HANDOUT = """\
# {{{{ title }}}}

{{{{ course_details }}}}

Complete {files}. It is worth {{{{ total }}}} points.

Install the libraries with `pip install -r requirements.txt`. Run `pytest` to see your progress,
and `python submit.py` to make the zip that you hand in.

In grading, a small call may take {{{{ limits.call_seconds }}}} seconds of CPU time, and your code
{{{{ limits.memory_mb }}}} MB of memory. It has no network, and cannot start other programs.
"""


def assignment_from(sources: Sequence[Path], has_data: bool) -> dict[str, bytes]:
    """The files of the new folder, by their paths in it."""
    found = _contents(sources)
    code = {n[:-3]: decode_source(content) for n, content in found.items() if n.endswith(".py")}
    notebooks = [name for name in found if name.endswith(".ipynb")]
    if len(notebooks) > 1:
        raise SetupError(f"An assignment has one notebook. Choose from {', '.join(notebooks)}.")
    tests = {name: _module_under_test(name, code) for name in code if _TEST_FILE.fullmatch(name)}
    if not tests and not notebooks:
        raise SetupError("Name a test file too, such as test_NAME.py, or an nbgrader notebook.")

    def imports(module: str) -> list[str]:
        return sorted(imported_names(code[module]) & code.keys() - tests.keys() - {module})

    # A module that a solution imports is handed in too, and never handed out.
    modules = sorted(reached(tests.values(), imports), key=lambda m: len(reached([m], imports)))
    in_notebook = " ".join(found[name].decode(errors="replace") for name in notebooks)
    students_text = " ".join([in_notebook, *(code[module] for module in modules)])
    files, given = {}, []
    for name, content in found.items():
        stem = name.removesuffix(".py")
        is_imported = stem in code and re.search(rf"(import|from) {stem}\b", in_notebook)
        if stem in modules or name in notebooks:
            files[f"reference/{name}"] = content
        elif stem in tests:
            is_only = [*tests.values()].count(tests[stem]) == 1 or stem == f"test_{tests[stem]}"
            more = (
                "" if is_only else f"_{stem.removeprefix('test_').removeprefix(tests[stem] + '_')}"
            )
            files[f"suites/test_{tests[stem]}{more}.py"] = content
        elif is_imported or (stem not in code and name in students_text):
            files[f"student/{name}"] = content
            given.append(name)
        else:
            files[f"suites/{name}"] = content
    parts = [{"name": module, "kind": "module"} for module in modules]
    parts += [
        {"name": kind, "kind": kind} for name in notebooks for kind in _kinds(name, found[name])
    ]
    stem = re.sub(
        r"[^\w-]+", "-", Path(notebooks[0]).stem if not modules else modules[-1], flags=re.A
    )
    description: dict[str, object] = {
        "format": 1,
        "name": stem if stem[0].isalpha() else f"assignment-{stem}",
        "title": stem.replace("_", " ").capitalize(),
        **({"notebook": notebooks[0]} if notebooks else {}),
        "parts": parts,
        "given_files": given,
    }
    suites = " ".join(text for name, text in code.items() if name not in modules)
    if has_data or (re.search(r"\bcorpus\.(train|dev)\b", suites) and "def corpus(" not in suites):
        description["corpus"] = {}
    to_complete = " and ".join(f"`{n}`" for n in (*(f"{m}.py" for m in modules), *notebooks))
    files[FILE_NAME] = tomli_w.dumps(description).encode()
    files.setdefault("student/README.md", _HANDOUT.format(files=to_complete).encode())
    return files


def _contents(sources: Sequence[Path]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for source in sources:
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            inside = path.relative_to(source).parts
            if path.is_file() and not any(part.startswith((".", "__")) for part in inside):
                is_code = path.suffix in (".py", ".ipynb") or not inside
                name = path.name if is_code else "/".join(inside)
                if found.setdefault(name, content := path.read_bytes()) != content:
                    raise SetupError(f"Two different files are named {name}. Name the one to use.")
    return found


def _module_under_test(test: str, code: dict[str, str]) -> str:
    """The one that it is named for, or else the only one that it imports."""
    others = {name for name in code if not _TEST_FILE.fullmatch(name)} - {"conftest"}
    named = re.sub(r"^tests?_|_tests?$", "", test)
    fitting = sorted((name for name in others if f"{named}_".startswith(f"{name}_")), key=len)
    fitting = fitting[-1:] or sorted(others & imported_names(code[test]))
    if len(fitting) != 1:
        choice = (
            f"could be about {' or '.join(fitting)}" if fitting else "imports none of these files"
        )
        raise SetupError(
            f"{test}.py {choice}. Name its solution NAME.py too, and call it test_NAME.py."
        )
    return fitting[0]


def _kinds(name: str, content: bytes) -> Iterator[str]:
    try:
        cells = read_notebook(content).document["cells"]
    except (UnreadableNotebook, LookupError, TypeError) as error:
        raise SetupError(f"{name} cannot be read: {error}.") from error
    graded = [c for c in cells if {"grade", "task"} & {k for k, v in _nbgrader(c).items() if v}]
    if not graded:
        raise SetupError(f"{name} has no cell that nbgrader would grade.")
    yield from ["notebook"] if not all(map(is_marked_by_hand, graded)) else []
    yield from ["written"] if any(map(is_marked_by_hand, graded)) else []


def _nbgrader(cell: dict[str, dict[str, dict[str, object]]]) -> dict[str, object]:
    return cell.get("metadata", {}).get("nbgrader", {})
