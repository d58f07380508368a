"""What a student gets, as a mapping from relative path to content."""

import json
from typing import Any

from autograder.authoring.release.facts import course_facts
from autograder.authoring.release.handout import pages
from autograder.authoring.release.notebook import solved_notebook, unsolved_notebook
from autograder.authoring.release.wording import Wording
from autograder.corpus.loading import Corpus
from autograder.course.description import Assignment
from autograder.course.layout import is_a_test, student_tools, with_common_code
from autograder.course.stubs import course_solution, course_stub, has_markers
from autograder.course.tasks import functions_to_write, reference_source
from autograder.errors import SetupError
from autograder.judge import plugins
from autograder.submission import Submission

Files = dict[str, bytes]
_PYTEST_SETTINGS = """\
[pytest]
testpaths = {}
pythonpath = tests .
addopts = -q -rN -p selfcheck.plugin
"""


def unsolved_release(wording: Wording) -> Files:
    course, assignment = wording.course, wording.assignment
    _require_stubs(assignment)
    reference = plugins.reference_for(course).files
    texts = {
        name: course_stub(assignment, name, _source(reference[name]))
        for name in assignment.handed_in
        if name.endswith(".py")
    }
    texts |= {**pages(wording), "course.json": course_facts(course)}
    texts |= plugins.handed_out(course)
    if assignment.notebook:
        texts[assignment.notebook] = unsolved_notebook(wording)
    if course.corpus:
        texts |= _data(wording, course.corpus)
    return with_common_code(_copied(assignment) | {n: text.encode() for n, text in texts.items()})


def completed_work(wording: Wording) -> Files:
    """The files that a perfect student would have changed."""
    assignment = wording.assignment
    own = dict(Submission.from_course_folder(assignment.folders.reference).files)
    if assignment.notebook:
        own[assignment.notebook] = solved_notebook(wording).encode()
    return {
        name: course_solution(assignment, name, _source(content)).encode()
        if name.endswith(".py")
        else content
        for name, content in plugins.adapted(wording.course, Submission(own)).files.items()
        if name in (*assignment.handed_in, *assignment.optional_files)
    }


def _source(content: bytes) -> str:
    return "\n".join(content.decode("utf-8-sig").splitlines()) + "\n"


def _copied(assignment: Assignment) -> Files:
    """Only the tools and the given files, whatever else is lying in the student folder."""
    folder = assignment.folders.student
    for pattern in assignment.given_files:
        if not any(path.is_file() for path in folder.glob(pattern)):
            raise SetupError(f"{folder / pattern} is missing.")
    files = {name: path.read_bytes() for name, path in student_tools(assignment).items()}
    places = " ".join(sorted({name.partition("/")[0] for name in files if is_a_test(name)}))
    return {"pytest.ini": _PYTEST_SETTINGS.format(places).encode()} | files


def _require_stubs(assignment: Assignment) -> None:
    for file in (f"{module}.py" for module in assignment.modules):
        source, stub = reference_source(assignment, file), assignment.folders.student / file
        if not (has_markers(source) or stub.is_file()):
            raise SetupError(
                f"No release was written, because {file} has no solution markers. It would hand "
                f"out these whole: {', '.join(functions_to_write(source)) or 'all its code'}."
                "\n  Put '### BEGIN SOLUTION' and '### END SOLUTION' around each answer in "
                f"{assignment.folders.reference / file}, or write the students' stub as {stub}."
            )


def _data(wording: Wording, corpus: Corpus) -> dict[str, str]:
    facts = {"format": 1, "name": corpus.name, "practice": corpus.is_practice, **wording.facts}
    facts["pipeline_seconds"] = wording.settings.limits.pipeline_seconds
    texts = {
        "data/corpus.json": json.dumps(facts, indent=1) + "\n",
        "data/train.tsv": _tsv(corpus.train[["sentence", "label"]]),
        "data/dev.tsv": _tsv(corpus.dev[["sentence", "label"]]),
    }
    if corpus.test is not None:
        texts["data/test.tsv"] = _tsv(corpus.test["sentence"].reset_index(drop=True).reset_index())
    return texts


def _tsv(frame: Any) -> str:
    """The corpus reader has already turned tabs and newlines within a cell into spaces."""
    rows = [tuple(frame.columns), *frame.itertuples(index=False)]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)
