"""One submission's way through the judge, from files to a result."""

import pickle
import traceback
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from autograder.common import versions
from autograder.common.source import decode_source
from autograder.course import Course
from autograder.course.layout import given_code, given_data
from autograder.errors import SetupError
from autograder.judge import other_release
from autograder.judge.cases import recording
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.cases.rehearsal import Rehearsal
from autograder.judge.cases.suite_sources import suite_sources
from autograder.judge.feedback.explainer import Explainer
from autograder.judge.live.suites import rehearse
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.notebook import asserts
from autograder.judge.notebook.answers import NotebookGrader
from autograder.judge.other_versions import Grading, OtherVersions, Retry
from autograder.judge.plugins import Plugin, plugins_of, reference_for
from autograder.judge.sandboxes import Sandboxes, Server, training_words
from autograder.judge.versions.environments import Environment
from autograder.results import Check, Kind, Result, Status
from autograder.rounding import total
from autograder.sandbox.trusted.session import Session
from autograder.submission import Submission


@dataclass(frozen=True)
class _Request:
    submission: Submission
    student: str
    parts: Collection[str]
    explain: bool = False
    deadline: float | None = None
    on_progress: Callable[[Result], None] | None = None


class Judge:
    """Grades one submission at a time, and keeps its servers warm between them.

    Workers cannot read the solutions, the suites, the corpus, the course file or `private`.
    `save_memory` suits a single submission: it starts the notebook's server at once, and ends each
    server when its work is done. Work that loses points is tried in the `other_versions` too.
    """

    def __init__(
        self,
        course: Course,
        allow_unconfined: bool = False,
        *,
        private: Iterable[Path] = (),
        save_memory: bool = False,
        other_versions: bool = True,
    ) -> None:
        self.course = course
        corpus = course.corpus
        secrets = [
            *filter(None, [corpus.directory if corpus else None, course.settings.path]),
            *private,
        ]
        words = training_words(course)
        new_sandboxes = partial(Sandboxes, course, secrets, allow_unconfined, words=words)
        self.sandboxes = new_sandboxes()
        self.other_versions = OtherVersions(course, self.sandboxes, new_sandboxes, save_memory)
        self._tries_other_versions = other_versions
        self._explainer = Explainer(course)
        self._save_memory = save_memory

    def __enter__(self) -> Self:
        self.sandboxes.warm_up("modules")
        if self._save_memory and self.course.assignment.parts_of_kind("notebook"):
            self.sandboxes.warm_up("notebook")
        try:
            self.suite_checks = self.draw_checks(self.course.settings.seed)
            self.notebook_rehearsal = self._rehearse_the_notebook()
            self.protections = self.sandboxes.protections()
        except BaseException:
            self._close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._close()

    def draw_checks(self, seed: int | str) -> list[recording.SuiteCheck]:
        """The hidden checks, with the inputs of this seed."""
        corpus = self.course.corpus
        sentences = corpus.train["sentence"].tolist() if corpus else []
        cache = AnswerCache(self.course, "hidden", corpus and corpus.fingerprint, str(seed))
        checks = recording.record(self.course, recording.InputSource(seed, 1, sentences), cache)
        for module in self.course.assignment.modules:
            if own := [check for check in checks if check.key and check.blank.part == module]:
                rehearsal = self._rehearsed(cache, module, "modules", partial(rehearse, checks=own))
                for check in own:
                    check.rehearsal = rehearsal
        return checks

    def _rehearse_the_notebook(self) -> Rehearsal:
        if not self.course.master.outline.test_cells:
            return Rehearsal()
        cache = AnswerCache(self.course, "notebook", str(self.course.settings.seed))
        return self._rehearsed(cache, "notebook", "notebook", asserts.rehearse)

    def _rehearsed(
        self, cache: AnswerCache, name: str, server: Server, run: Callable[..., Rehearsal]
    ) -> Rehearsal:
        def compute() -> bytes:
            course, cells = self.course, (cell.source for cell in self.course.master.cells)
            files = given_code(course.assignment, course.layout, cells)
            files |= self.files_for_workers(reference_for(course))
            with self.sandboxes.session(server, files, None) as session:
                return pickle.dumps(run(self.course, session))

        stored = cache.get(f"{name} {self.course.settings.limits}", compute)
        cache.save()
        return pickle.loads(stored)

    def checks_of(self, module: str) -> list[recording.SuiteCheck]:
        return [check for check in self.suite_checks if check.blank.part == module]

    def grade(
        self,
        submission: Submission,
        student: str,
        *,
        parts: Collection[str] | None = None,
        explain: bool = True,
        deadline: float | None = None,
        on_progress: Callable[[Result], None] | None = None,
    ) -> Result:
        """A fault of ours gives a result with status `grader_error` and no score.

        Only `parts` are run, if given. Checks that are unfinished at `deadline`, a value of
        `time.monotonic()`, time out. `on_progress` gets the result so far after each part.
        """
        assignment = self.course.assignment
        wanted = assignment.part_names if parts is None else parts
        request = _Request(submission, student, wanted, explain, deadline, on_progress)
        try:
            result = self._best_grading(request).result
            result.holds += other_release.holds_on(assignment, result, submission.files)
        except Exception as error:
            self._close()
            result = self._blank(request, "grader_error")
            result.problem = f"{type(error).__name__}: {error}"
            result.staff_notes.append(traceback.format_exc())
        return result

    def grade_in(self, environment: Environment, submission: Submission) -> Result:
        """In that environment alone, and with no feedback."""
        request = _Request(submission, "", self.course.assignment.part_names)
        return self._grade_once(request, environment).result

    def sandboxes_that_count(self, submission: Submission) -> Sandboxes:
        """Those of the environment in which `grade` finds this work's result."""
        request = _Request(submission, "", self.course.assignment.part_names)
        is_open = self._tries_other_versions and self.other_versions.offers_for(submission)
        environment = self._best_grading(request).environment if is_open else None
        return self.other_versions.sandboxes_of(environment)

    def files_for_workers(self, submission: Submission) -> dict[str, bytes]:
        """With the given code that the student's scripts import. A copy of their own wins."""
        scripts = (decode_source(code) for n, code in submission.files.items() if n.endswith(".py"))
        for_tests = (f"import {name}" for name in suite_sources(self.course).given)
        given = given_code(self.course.assignment, self.course.layout, [*scripts, *for_tests])
        return given_data(self.course.assignment) | given | dict(submission.files)

    def _best_grading(self, request: _Request) -> Grading:
        first = self._grade_once(request, None)
        if not self._tries_other_versions:
            return first
        again = partial(self._grade_once, replace(request, on_progress=None))
        return self.other_versions.best(first, request.submission, again, request.deadline)

    def _grade_once(self, request: _Request, environment: Environment | None) -> Grading:
        submission, result = request.submission, self._blank(request, "graded")
        result.score, result.notes, result.holds = 0, list(submission.notes), list(submission.holds)
        own = versions.in_words(versions.installed())
        result.environment = environment.title if environment else own
        grading = Grading(result, environment, request.parts)
        # Our arithmetic on a wrong answer may divide by zero. Staff need not hear of it.
        with warnings.catch_warnings(action="ignore"):
            self._grade_parts(request, grading)
        return grading

    def _grade_parts(self, request: _Request, grading: Grading) -> None:
        course, result = self.course, grading.result
        sandboxes = self.other_versions.sandboxes_of(grading.environment)
        files, sessions = self.files_for_workers(request.submission), list[Session]()

        def wanted(*kinds: Kind) -> list[str]:
            return [p for p in course.assignment.parts_of_kind(*kinds) if p in request.parts]

        def new_session(server: Server, files: Mapping[str, bytes]) -> Session:
            sessions.append(sandboxes.session(server, files, request.deadline))
            return sessions[-1]

        if wanted("notebook") and course.assignment.notebook in files:
            sandboxes.warm_up("notebook")  # It warms up while the modules are graded.
        grader, modules = ModuleGrader(course, new_session("modules", files)), []
        with grader.session, closing(grader):
            for checks in filter(None, map(self.checks_of, wanted("module"))):
                modules.append((checks, graded := grader.grade(checks)))
                _record(graded, request, result)
            if grader.written_but_failing():
                grading.retries.append(Retry("modules", files, grader.any_failure_passes_in))
            if wanted("notebook", "written"):
                notebook = NotebookGrader(course, files, self.notebook_rehearsal)
                notebook.grade(
                    partial(new_session, "notebook"), self._explainer if request.explain else None
                )
                result.written_answers = notebook.written_answers
                result.notes += notebook.notes
                result.staff_notes += notebook.staff_notes
                _record(notebook.checks, request, result)
                if wanted("notebook") and notebook.written_but_failing():
                    retry = Retry("notebook", notebook.files, notebook.any_failure_passes_in)
                    grading.retries.append(retry)
                if self._save_memory:
                    sandboxes.close("notebook")
            # A plugin may be by far the slowest, so a deadline should find the rest done.
            for name in wanted("plugin"):
                _record(_score_plugin(plugins_of(course)[name], grader, grading), request, result)
            if request.explain:
                self._explainer.explain(grader, modules, result)
        result.notes += grader.notes()
        result.holds += grader.holds()
        result.student_cpu_seconds = round(sum(s.usage.student_seconds for s in sessions), 3)

    def _blank(self, request: _Request, status: Status) -> Result:
        checks = blank_checks(self.course, self.suite_checks)
        result = _blank(self.course, request.student, status, checks)
        result.submission_hash, result.protections = request.submission.hash, self.protections
        return result

    def _close(self) -> None:
        self.sandboxes.close()
        self.other_versions.close()


def ungraded(course: Course | None, student: str, status: Status, problem: str) -> Result:
    """A result that withholds the grade. It needs no sandbox, nor a course that works."""
    result = Result(
        student=student, status=status, score=None, max_score=0, checks=[], rubric_version=""
    )
    if course:
        with suppress(Exception):  # The fault may lie in the very suites or plugins.
            result = _blank(course, student, status, blank_checks(course))
    result.problem = problem
    return result


def blank_checks(
    course: Course, suite_checks: Iterable[recording.SuiteCheck] | None = None
) -> list[Check]:
    """Every check of the rubric, with no score, in the order of the parts."""
    checks = [check.blank for check in suite_checks or recording.collect(course)]
    checks += [check for plugin in plugins_of(course).values() for check in plugin.blank_checks()]
    checks += course.master.blank_checks()
    return sorted(checks, key=lambda check: course.assignment.part_names.index(check.part))


def _blank(course: Course, student: str, status: Status, blanks: Iterable[Check]) -> Result:
    checks = [check.model_copy(update={"message": "This check was not run."}) for check in blanks]
    result = Result(
        student=student,
        status=status,
        score=None,
        max_score=total(check.max_score for check in checks),
        checks=checks,
        title=course.assignment.title,
        parts=course.assignment.labels,
        rubric_version=course.rubric_version,
    )
    with suppress(SetupError):  # Then that is the problem which the result tells of.
        if corpus := course.corpus:
            result.corpus_fingerprint, result.corpus_name = corpus.fingerprint, corpus.name
            result.practice_corpus = corpus.is_practice
    return result


def _record(checks: Iterable[Check], request: _Request, result: Result) -> None:
    finished = {check.id: check for check in checks if check.part in request.parts}
    for check in finished.values():
        if not any(slip.points for slip in check.slips):
            check.slips = list(check.losses())
    result.checks = [finished.get(check.id, check) for check in result.checks]
    result.score = total(check.score for check in result.checks)
    if request.on_progress:
        request.on_progress(result.model_copy(deep=True))


def _score_plugin(plugin: Plugin, grader: ModuleGrader, grading: Grading) -> list[Check]:
    """A plugin is too slow to try elsewhere for every loss, so it is only for one of its own.

    That is an exception in a file whose own checks all passed, or a name that a skipped line lost.
    """
    skips_before, failing = grader.session.skip_count, {a.name.module for a in grader.accounts}
    checks = plugin.score(grader, grading.result)

    def is_own_loss(check: Check) -> bool:
        if check.outcome == "not_attempted":
            return grader.session.skip_count > skips_before
        file = check.location.file.removesuffix(".py") if check.location else None
        is_elsewhere = file in failing if file else bool(failing)
        return check.outcome == "error" and not is_elsewhere

    def gains_in(session: Session) -> bool:
        before = {check.id: check.score for check in checks}
        with closing(ModuleGrader(grader.course, session)) as other:
            again = plugin.score(other, grading.result.model_copy(deep=True))
        return any(check.score > before[check.id] for check in again)

    if any(is_own_loss(check) for check in checks if not check.caused_by):
        grading.retries.append(Retry("modules", grader.session.files, gains_in))
    return checks
