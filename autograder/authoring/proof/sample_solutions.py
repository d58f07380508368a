"""The right and wrong solutions that the rubric is proven against, each as a trial."""

from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import BaseModel

from autograder.authoring.proof.trials import Scope, Trial
from autograder.common.names import imported_names, reached
from autograder.course import Course
from autograder.course.description import Assignment
from autograder.course.stubs import has_markers, stub_of
from autograder.errors import SetupError
from autograder.judge.cases.known_mistakes import Mistake, with_mistakes
from autograder.judge.plugins import adapted
from autograder.submission import Submission
from autograder.toml_files import read_toml

DRAWS = 3


class SourceEdit(BaseModel, frozen=True, extra="forbid"):
    name: str
    file: str
    old: str
    new: str
    loses: tuple[str, ...]

    def trial(self, reference: Submission) -> Trial:
        source = reference.files.get(self.file, b"")
        if self.old.encode() not in source:
            raise SetupError(f"Fix edits.toml: the reference's {self.file} has no {self.old!r}.")
        edited = source.replace(self.old.encode(), self.new.encode(), 1)
        parts = {check.partition(".")[0] for check in self.loses}
        return Trial(self.name, Submission({**reference.files, self.file: edited}), Scope(parts))


class _Edits(BaseModel, extra="forbid"):
    format: Literal[1] = 1
    edits: list[SourceEdit] = []


def edits(assignment: Assignment) -> list[SourceEdit]:
    """Those of the parts that the course sets."""
    path = assignment.folders.mistakes / "edits.toml"
    found, parts = read_toml(path, _Edits).edits if path.exists() else [], assignment.part_names
    return [edit for edit in found if all(c.partition(".")[0] in parts for c in edit.loses)]


def stubs(assignment: Assignment) -> Submission:
    """What students start from. The modules are made from the reference, as for a release."""
    folders = assignment.folders
    files = dict(Submission.from_course_folder(folders.student).files)
    for path in folders.reference.glob("*.py"):
        source = path.read_text(encoding="utf-8-sig")
        files[path.name] = (
            stub_of(source).encode() if has_markers(source) else files.get(path.name, b"")
        )
    return Submission(files)


def modules_reached(
    assignment: Assignment, changed: Iterable[str], reference: Submission
) -> set[str]:
    """A suite calls only its own module, so a change can reach only the modules that import it."""
    imports = {m: imported_names(reference.files[f"{m}.py"].decode()) for m in assignment.modules}
    found = reached(changed, lambda name: (m for m, names in imports.items() if name in names))
    return imports.keys() & set(found)


def mistake_trial(assignment: Assignment, mistake: Mistake, reference: Submission) -> Trial:
    scope = Scope(
        modules_reached(assignment, [mistake.module], reference), mistake.function, explain=True
    )
    return Trial(mistake.name, with_mistakes(reference, [mistake]), scope)


def alternative_trials(course: Course) -> Iterator[Trial]:
    """The modules under several seeds, and the slow pipeline under the first."""
    assignment = course.assignment
    sources = assignment.folders.alternatives.glob("*/*.py")
    folders = sorted({path.parent for path in sources}, reverse=True)
    for draw in range(DRAWS):
        parts = assignment.modules if draw else assignment.parts_of_kind("module", "plugin")
        for folder in folders:
            solution = adapted(course, Submission.from_course_folder(folder))
            yield Trial(f"{folder.name}, seed {draw + 1}", solution, Scope(parts, draw=draw))
