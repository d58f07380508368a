"""One submission's way through the judge, from files to a result."""

import functools
import traceback
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from autograder.corpus import Corpus
from autograder.judge import accuracy, notebook, plugin
from autograder.judge.accidents import source_line
from autograder.judge.examiner import Examiner
from autograder.judge.memo import Memo
from autograder.judge.rubric import rubric_version
from autograder.judge.sandboxes import Sandboxes
from autograder.judge.submission import Submission
from autograder.judge.tutor import Tutor
from autograder.results import PARTS, Check, Part, Result, Status
from autograder.sandbox.session import Session
from autograder.settings import Settings


class Judge:
    """Grades one submission at a time, and keeps its servers warm between them.

    Workers cannot read the solutions, the suites, the corpus, the course file or `private`.
    `save_memory` suits a single submission: it ends the notebook's server before the pipeline runs.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        allow_unconfined: bool = False,
        *,
        private: Iterable[Path] = (),
        save_memory: bool = False,
    ) -> None:
        self.corpus, self.settings = corpus, settings
        secrets = [corpus.directory, *filter(None, [settings.path]), *private]
        self.sandboxes = Sandboxes(settings.limits, secrets, allow_unconfined)
        self._tutor = Tutor()
        self._save_memory = save_memory

    def __enter__(self) -> "Judge":
        self.sandboxes.warm_up()
        try:
            inputs = plugin.Inputs(self.settings.seed, 1, self.corpus.train["sentence"].tolist())
            memo = Memo("hidden", self.corpus.fingerprint, str(self.settings.seed))
            self.suite_checks = plugin.record(inputs, memo)
            self.protections = self.sandboxes.protections()
        except BaseException:
            self.sandboxes.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.sandboxes.close()

    @functools.cached_property
    def accuracy_judge(self) -> accuracy.AccuracyJudge:
        return accuracy.AccuracyJudge(self.corpus, self.settings)

    def checks_of(self, module: str) -> list[plugin.SuiteCheck]:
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
        result = _blank(student, "graded", self.suite_checks, self.corpus)
        result.score, result.notes = 0, list(submission.notes)

        def settle(checks: Iterable[Check]) -> None:
            finished = {check.id: check for check in checks}
            result.checks = [finished.get(check.id, check) for check in result.checks]
            result.score = sum(check.score for check in result.checks)
            if on_progress:
                on_progress(result.model_copy(deep=True))

        result.submission_hash, result.protections = submission.hash, self.protections
        try:
            wanted = [part for part in PARTS if parts is None or part in parts]
            self._grade_parts(submission, wanted, explain, deadline, result, settle)
        except Exception as error:
            self.sandboxes.close()
            result = _blank(student, "grader_error", self.suite_checks, self.corpus)
            result.submission_hash, result.protections = submission.hash, self.protections
            result.problem = f"{type(error).__name__}: {error}"
            result.staff_notes.append(traceback.format_exc())
        return result

    def _grade_parts(
        self,
        submission: Submission,
        parts: Collection[Part],
        explain: bool,
        deadline: float | None,
        result: Result,
        settle: Callable[[Iterable[Check]], None],
    ) -> None:
        with self.sandboxes.session("modules", submission.files, deadline) as session:
            examiner = Examiner(session, self.settings.limits)
            examined = {}
            for module in plugin.MODULES:
                if module in parts:
                    examined[module] = examiner.examine(self.checks_of(module))
                    settle(examined[module])
            # The pipeline is by far the slowest, so a deadline should find the rest done.
            if "notebook" in parts or "written" in parts:
                settle(
                    c for c in self._grade_notebook(submission, deadline, result) if c.part in parts
                )
            if "accuracy" in parts:
                grade = self.accuracy_judge.grade(examiner)
                result.baseline_accuracy, result.final_accuracy = grade.accuracies
                result.staff_notes += grade.staff_notes
                settle(grade.checks)
            for module, checks in examined.items() if explain else ():
                try:
                    self._tutor.explain(examiner, self.checks_of(module), checks)
                except Exception:  # The points are settled; only the feedback is poorer.
                    result.staff_notes.append(f"Feedback is incomplete. {traceback.format_exc()}")
        result.notes += _notes(session, examiner)
        result.student_cpu_seconds = round(
            result.student_cpu_seconds + session.ledger.student_seconds, 3
        )

    def _grade_notebook(
        self, submission: Submission, deadline: float | None, result: Result
    ) -> list[Check]:
        with self.sandboxes.session("notebook", submission.files, deadline) as session:
            grade = notebook.grade_notebook(submission, session, self.settings)
        if self._save_memory:
            self.sandboxes.close("notebook")
        result.written_answers = grade.written_answers
        result.notes += grade.notes
        result.student_cpu_seconds += session.ledger.student_seconds
        return grade.checks


def ungraded(student: str, status: Status, problem: str, corpus: Corpus | None = None) -> Result:
    """A result that withholds the grade. It needs no sandbox."""
    result = _blank(student, status, _collected(), corpus)
    result.problem = problem
    return result


_collected = functools.cache(plugin.collect)


def _blank(
    student: str, status: Status, suite_checks: list[plugin.SuiteCheck], corpus: Corpus | None
) -> Result:
    blanks = [*(c.blank for c in suite_checks), *accuracy.blank_checks(), *notebook.blank_checks()]
    checks = [check.model_copy(update={"message": "This check was not run."}) for check in blanks]
    return Result(
        student=student,
        status=status,
        score=None,
        max_score=sum(check.max_score for check in checks),
        checks=sorted(checks, key=lambda check: PARTS.index(check.part)),
        rubric_version=rubric_version(),
        corpus_fingerprint=corpus.fingerprint if corpus else None,
        corpus_name=corpus.name if corpus else None,
        practice_corpus=bool(corpus and corpus.is_practice),
    )


def _notes(session: Session, examiner: Examiner) -> list[str]:
    notes = [
        f"{file}, line {line} was skipped because {reason}. The line: {text}"
        for file, line, reason in sorted(session.skips.values())[:20]
        if (text := source_line(session.files, file, line)) is not None
    ]
    if examiner.excused:
        names = ", ".join(dict.fromkeys(examiner.excused))
        notes.append(f"Later modules were checked with a correct {names}, so you pay only once.")
    if session.ledger.warned:
        notes.append("Your code printed warnings. They cost nothing.")
    return notes
