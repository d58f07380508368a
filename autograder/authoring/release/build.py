"""Building the student's folder, once it is shown to work, be fair and give nothing away."""

from dataclasses import dataclass
from pathlib import Path

from autograder.authoring.release.changes import Grading
from autograder.authoring.release.folder import Release, check_replaceable, write_release
from autograder.authoring.release.leaks import find_leaks
from autograder.authoring.release.rehearsal import faults_of_notebook
from autograder.authoring.release.student_files import Files, completed_work, unsolved_release
from autograder.authoring.release.wording import Wording, maximum_of
from autograder.authoring.release.workload import count_rules
from autograder.classroom.grades.weights import weighted
from autograder.course.tasks import all_tasks
from autograder.errors import SetupError
from autograder.judge.grading import Judge
from autograder.results import Result
from autograder.submission import Submission

_SOLVED_NOTICE = b"> **Solved: this folder holds the solutions. It is for staff only.**\n\n"


@dataclass(frozen=True)
class Released:
    """`reference` is the solved release's result, in the course's points."""

    reference: Result
    workload: str
    remarks: list[str]


def build_release(
    out: Path,
    judge: Judge,
    *,
    solved: bool = False,
    run_notebook: bool = True,
) -> Released:
    """Write the release as `out`, and its zip beside it. A refusal writes nothing."""
    course = judge.course
    assignment, wording = course.assignment, Wording(course)
    unsolved = unsolved_release(wording)
    completed = unsolved | completed_work(wording)
    files = unsolved
    if solved:
        files = completed | {"README.md": _SOLVED_NOTICE + completed["README.md"]}
    release = Release(
        files,
        course.settings.path or Path(),
        solved,
        assignment.optional_files,
        Grading.of(wording),
    )
    check_replaceable(out, release)
    _refuse_if(find_leaks(course, files, solved=solved), "it would leak")

    best = _graded(judge, completed, "reference")
    lost = [check for check in best.checks if check.outcome not in {"passed", "needs_marking"}]
    _refuse_if([f"{check.id}: {check.message}" for check in lost], "the reference loses points")
    untrue = [
        f"{name or 'the total'}: it says {stated:g}, but the grader counts {counted:g}"
        for name, stated in wording.stated.items()
        if stated != (counted := maximum_of(name, best.checks))
    ]
    _refuse_if(untrue, "its points are not the grader's")

    least = _graded(judge, unsolved, "stubs")
    earned = [c.id for c in least.checks if c.score or c.id in least.written_answers]
    free = _passed_by_any_stub(judge, least)
    earned = [name for name in earned if name not in free]
    cure = ["Add these to omit in the course file, or give less."] if assignment.given else []
    _refuse_if(earned and earned + cure, "the untouched stubs earn points")
    if run_notebook and assignment.notebook:
        _refuse_if(faults_of_notebook(completed, assignment.notebook), "the solved notebook fails")
    remarks = [f"The untouched stubs pass these ordinary tests: {', '.join(free)}."] if free else []
    remarks += write_release(out, release)
    return Released(best, wording.workload.for_staff(count_rules(unsolved)), remarks)


def _passed_by_any_stub(judge: Judge, stubs: Result) -> list[str]:
    """Some ordinary tests ask little. If all of a function's pass, it is handed out whole."""
    ordinary = {check.blank.id for check in judge.suite_checks if check.key}
    ordinary |= {exercise.id for exercise in judge.course.master.exercises if exercise.is_ordinary}
    failing = {name for c in stubs.checks if not c.score for name in (c.task, c.part)}
    return [
        check.id
        for check in stubs.checks
        if check.score and check.id in ordinary and check.part in failing
        if check.task in failing
        or check.task not in all_tasks(judge.course.assignment)
        or not check.function
    ]


def _graded(judge: Judge, files: Files, name: str) -> Result:
    wanted = (*judge.course.assignment.handed_in, *judge.course.assignment.optional_files)
    submission = Submission({file: files[file] for file in wanted if file in files})
    result = judge.grade(submission, name, explain=False)
    if result.status != "graded":
        _refuse_if([str(result.problem), *result.staff_notes], f"the {name} could not be graded")
    return weighted(result, judge.course.assignment)


def _refuse_if(faults: list[str], reason: str) -> None:
    if faults:
        raise SetupError("\n  ".join([f"No release was written, because {reason}:", *faults]))
