"""Searching what would be released for anything that students must not have."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping

from autograder import paths
from autograder.common.notebook.cells import read_cells
from autograder.course import Course
from autograder.course.description import Assignment
from autograder.course.layout import given_files, is_a_test
from autograder.course.needs import names_used_by
from autograder.course.notebook import GUIDE_HEADING, HIDDEN_TESTS, MARK_SCHEME, course_notebook
from autograder.course.stubs import course_stub, stub_of
from autograder.course.tasks import (
    SOLUTION,
    all_tasks,
    master_document,
    reference_source,
    short_name,
    task_of_cell,
)

# In characters other than white space. Anyone might write a shorter line by chance.
TELLING_LENGTH = 30
TELLING_SEED_LENGTH = 10


def find_leaks(course: Course, files: Mapping[str, bytes], *, solved: bool) -> list[str]:
    """One line for each leak. A solved release holds the solutions, but no other secret."""
    assignment, seed = course.assignment, course.settings.seed
    sources = _reference_sources(assignment)
    secrets = {
        "a hidden check": [*HIDDEN_TESTS.findall("".join(sources)), *_suites(assignment)],
        "a marking guide": [text.partition(GUIDE_HEADING)[2] for text in sources]
        + MARK_SCHEME.findall("".join(sources)),
    }
    if not solved:
        secrets["solution text"] = [b["code"] for text in sources for b in SOLUTION.finditer(text)]
    # A secret block may repeat a line that students are given anyway, such as a signature.
    given = "".join(MARK_SCHEME.sub("", HIDDEN_TESTS.sub("", SOLUTION.sub("", t))) for t in sources)
    given += "".join(_already_written(assignment))
    # What every release has tells nothing, even if an author's line happens to be in it.
    tools = (paths.STUDENT_TOOLS, paths.PACKAGE / "common")
    given += "".join(path.read_text("utf-8") for tool in tools for path in tool.rglob("*.py"))
    passages = {kind: _telling_passages(blocks, given) for kind, blocks in secrets.items()}
    leaks = [] if solved else list(_shared_helpers(assignment))
    for name, content in files.items():
        text = _readable_text(name, content)
        if _holds_seed(text, str(seed)):
            leaks.append(f"{name} holds the course's seed")
        if name == "data/test.tsv" and _has_labels(text):
            leaks.append(f"{name} holds more than an index and a sentence")
        if not name.endswith(".tsv"):
            squeezed = _squeezed(text)
            for kind, candidates in passages.items():
                if found := next((p for p in candidates if _squeezed(p) in squeezed), None):
                    leaks.append(f"{name} holds {kind}: {' '.join(found.split())[:80]}")
    return leaks


def _reference_sources(assignment: Assignment) -> list[str]:
    """What this course omits stays secret too, for the next course."""
    files = sorted(assignment.folders.reference.glob("*.py"))
    cells = [*master_document(assignment)["cells"], *course_notebook(assignment)["cells"]]
    sources = [reference_source(assignment, file.name) for file in files]
    return list(dict.fromkeys([*sources, *(cell["source"] + "\n" for cell in cells)]))


def _already_written(assignment: Assignment) -> Iterator[str]:
    for module in assignment.modules:
        if any(task.startswith(f"{module}.") for task in assignment.given):
            yield course_stub(assignment, f"{module}.py")
    for cell in master_document(assignment)["cells"]:
        if task_of_cell(assignment, cell) in assignment.given:
            yield HIDDEN_TESTS.sub("", cell["source"])


def _suites(assignment: Assignment) -> Iterator[str]:
    for path in sorted(assignment.folders.suites.glob("test_*.py")):
        source = path.read_text(encoding="utf-8-sig")
        lines = source.splitlines()
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                # An author may well hand out some of their ordinary tests.
                if "autograder" in source or not _is_in_a_public_test(assignment, node.name):
                    yield text


def _is_in_a_public_test(assignment: Assignment, name: str) -> bool:
    public = (path for file, path in given_files(assignment).items() if is_a_test(file))
    return any(re.search(rf"(def|class) {name}\b", p.read_text("utf-8-sig")) for p in public)


def _shared_helpers(assignment: Assignment) -> Iterator[str]:
    """A given function's helper is part of the answer to any unwritten function that uses it."""
    tasks = all_tasks(assignment) if assignment.given else []
    for module in assignment.modules if tasks else ():
        source = reference_source(assignment, f"{module}.py")
        secret = _functions_in(source) - _functions_in(stub_of(source))
        handed_out = secret & _functions_in(course_stub(assignment, f"{module}.py"))
        for task in filter(assignment.counts, tasks):
            used = names_used_by(assignment, [task])
            for helper in sorted(name for name in handed_out if f"{module}.{name}" in used):
                yield (
                    f"{module}.py holds {helper}, which is part of {short_name(task)}. Give that "
                    f"too, or put a version of the given function without it in given/{module}.py"
                )


def _functions_in(source: str) -> set[str]:
    return {node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


def _telling_passages(blocks: Iterable[str], given: str) -> list[str]:
    """Each long line, and each whole block, since one may be made of short lines alone."""
    passages = []
    for block in blocks:
        lines = [line for line in block.splitlines() if not re.match(r"(from|import) ", line)]
        passages += [*lines, "\n".join(lines)]
    given = _squeezed(given)
    return [
        p for p in passages if len(_squeezed(p)) >= TELLING_LENGTH and _squeezed(p) not in given
    ]


def _readable_text(name: str, content: bytes) -> str:
    """A notebook's JSON escapes its cells' text, so that is added as the student would see it."""
    cells = read_cells(content) if name.endswith(".ipynb") else []
    return "\n".join([content.decode(errors="replace"), *(cell.source for cell in cells)])


def _holds_seed(text: str, seed: str) -> bool:
    if len(seed) >= TELLING_SEED_LENGTH:
        return seed in text
    # A seed such as 1 is in every file. It leaks only where it is written as in a course file.
    return bool(re.search(rf"(?im)^\W*(course_)?seed\W+{re.escape(seed)}\W*$", text))


def _has_labels(table: str) -> bool:
    header, *rows = table.removesuffix("\n").split("\n")
    return header != "index\tsentence" or any(
        not re.fullmatch(rf"{index}\t[^\t]*", row) for index, row in enumerate(rows)
    )


def _squeezed(text: str) -> str:
    return "".join(text.split())
