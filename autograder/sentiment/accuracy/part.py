"""The accuracy part: the student's own modules, chained, on the whole training set."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from autograder.common.compare import Mismatch
from autograder.judge.modules.call_errors import traceback
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.plugins import Plugin
from autograder.results import Check, Feedback, Result
from autograder.sandbox.protocol.messages import CallError
from autograder.sentiment.accuracy import second_run
from autograder.sentiment.accuracy.credit import CLOSE_AGREEMENT, Credit, agreement, credit_for
from autograder.sentiment.accuracy.held_out_score import score_predictions
from autograder.sentiment.accuracy.reference_votes import ReferenceVotes
from autograder.sentiment.accuracy.second_run import Run
from autograder.sentiment.accuracy.student_pipeline import StudentPipeline
from autograder.sentiment.accuracy.teaching_examples import teaching_examples
from autograder.sentiment.accuracy.thresholds import Thresholds, thresholds_for, with_best_settings
from autograder.sentiment.common.hyperparameters import BASELINE
from autograder.submission import Submission

Targets = list[tuple[Check, float]]

_CHECKS = (
    ("baseline", "The baseline pipeline reaches its dev accuracy", "A1", 7),
    ("final_first_step", "FINAL_SETTINGS reach the first step", "A2", 4),
    ("final_second_step", "FINAL_SETTINGS reach the second step", "A2", 4),
)


@dataclass
class AccuracyGrade:
    checks: list[Check]
    accuracies: list[float | None] = field(default_factory=list)
    staff_notes: list[str] = field(default_factory=list)
    errors: dict[str, CallError] = field(default_factory=dict)


class AccuracyJudge(Plugin):
    @cached_property
    def _thresholds(self) -> Thresholds:
        return thresholds_for(self.course)

    @cached_property
    def reference_votes(self) -> ReferenceVotes:
        return ReferenceVotes(self.course, self.settings.seed)

    @cached_property
    def _pipeline(self) -> StudentPipeline:
        votes = self.reference_votes
        return StudentPipeline(
            votes.train, votes.pipeline.labels, votes.queries, self.settings.limits
        )

    def blank_checks(self) -> list[Check]:
        cite = self.course.cite
        return [
            Check(
                id=f"accuracy.{name}",
                part="accuracy",
                title=title,
                rule=cite(rule),
                max_score=value,
            )
            for name, title, rule, value in _CHECKS
        ]

    def adapt_reference(self, reference: Submission) -> Submission:
        # Each of our solutions has settings of its own, chosen for SST-2.
        return reference if self.corpus.is_sst2 else with_best_settings(reference, self.course)

    def facts(self) -> dict[str, Any]:
        thresholds = self._thresholds
        return {
            "baseline": thresholds.baseline,
            "steps": list(thresholds.steps),
            "test_scored": self.corpus.test_labels is not None,
            **teaching_examples(self.course),
        }

    def inputs(self) -> str:
        return self.corpus.test_fingerprint

    def score(self, grader: ModuleGrader, result: Result) -> list[Check]:
        grade = self.grade(grader)
        result.baseline_accuracy, result.final_accuracy = grade.accuracies
        if result.final_accuracy is not None:
            result.measures["Dev accuracy"] = result.final_accuracy
        result.staff_notes += grade.staff_notes
        score_predictions(self.course, grader.session.files, result)
        return grade.checks

    def replay(self, grader: ModuleGrader) -> list[Check]:
        grade = self.grade(grader)
        for check in grade.checks:
            if error := grade.errors.get(check.id):
                check.traceback = traceback(error, grader.session.files, trusted=True)
        return grade.checks

    def grade(self, grader: ModuleGrader) -> AccuracyGrade:
        baseline, *steps = checks = self.blank_checks()
        grade = AccuracyGrade(checks)
        self._pipeline.start(grader.session)
        runs: dict[str, Run] = {}
        for name, targets in {
            "the baseline": [(baseline, self._thresholds.baseline)],
            "FINAL_SETTINGS": list(zip(steps, self._thresholds.steps, strict=True)),
        }.items():
            accuracy, settings, is_honest = None, None, True
            try:
                is_final = name == "FINAL_SETTINGS"
                settings = self._pipeline.final_settings(grader.session) if is_final else BASELINE
                if str(settings) not in runs:
                    runs[str(settings)] = self._attempt(grader, settings)
                if isinstance(run := runs[str(settings)], Exception):
                    raise run
                credit = self._credit(grader, run, settings)
                accuracy, is_honest = credit.accuracy, not credit.knows_dev
                staff_note = self._score(credit, run, settings, targets)
                grade.staff_notes += [f"Accuracy with {name}: {staff_note}"] if staff_note else []
            except (CallError, Mismatch) as fault:
                for check, _ in targets:
                    grader.report_fault(check, fault)
                    if isinstance(fault, CallError):
                        grade.errors[check.id] = fault
                        check.caused_by = check.caused_by or _out_of_memory_in(fault)
            grade.accuracies.append(accuracy)
            if settings and is_honest:
                self._give_a_second_run(grader, settings, runs[str(settings)], targets)
        return grade

    def _give_a_second_run(
        self, grader: ModuleGrader, settings: dict[str, Any], first: Run, targets: Targets
    ) -> None:
        """One slip costs once. Without credit for it, this shows only what a waiver returns."""
        lost = [(check, threshold) for check, threshold in targets if not check.score]
        if not (lost and (lent := second_run.to_lend(grader, settings, first))):
            return
        reference, blamed = self.reference_votes, ", ".join(second_run.to_blame(lent, first))
        accuracy = reference.accuracy(reference.votes(settings).predicted)
        if any(accuracy >= threshold for _, threshold in lost):
            run = second_run.run_with(lent, grader, self._pipeline, reference, settings)
            credit = None if isinstance(run, Exception) else self._credit(grader, run, settings)
            accuracy = (credit and credit.accuracy) or 0
        for check, threshold in lost:
            check.caused_by = blamed if accuracy >= threshold else None
            if not check.caused_by:
                check.message += f" A correct {blamed} would not be enough for this target."
            elif all(account.has_credit for account in lent):
                again = f"With a correct {blamed}, your pipeline reaches {accuracy:.4f}"
                if settings is BASELINE:
                    check.score = check.max_score / 2
                    check.message = f"{check.message} {again}, so you get half of these points."
                else:
                    passed = {"outcome": "passed", "message": f"{again}, so your settings count."}
                    vars(check).update(Feedback().feedback() | passed, rule=check.rule)
                    check.score = check.max_score

    def _attempt(self, grader: ModuleGrader, settings: dict[str, Any]) -> Run:
        try:
            return np.array(self._pipeline.predict(grader, settings))
        except (CallError, Mismatch) as fault:
            return fault

    def _credit(
        self, grader: ModuleGrader, predicted: np.ndarray, settings: dict[str, Any]
    ) -> Credit:
        reference_votes, votes = self.reference_votes, self.reference_votes.votes(settings)
        is_knn = (
            votes.allow(predicted).all()
            or agreement(predicted, votes, ~reference_votes.is_dev) >= CLOSE_AGREEMENT
            or self._pipeline.votes_among_neighbors(grader.session, settings["metric"])
        )
        return credit_for(predicted, votes, reference_votes, classifier_is_broken=not is_knn)

    def _score(
        self, credit: Credit, predicted: np.ndarray, settings: dict[str, Any], targets: Targets
    ) -> str | None:
        """Returns a note for staff if a defence came into play."""
        own, withheld = self.reference_votes.accuracy(predicted), []
        for check, threshold in targets:
            check.outcome, check.message = "failed", credit.explanation
            if credit.accuracy is not None:
                measured = f"Dev accuracy {credit.accuracy:.4f}; needed {threshold:.2f}."
                check.message = f"{measured} {credit.explanation}".strip()
                if credit.accuracy >= threshold:
                    check.outcome, check.score = "passed", check.max_score
            if own >= threshold and not check.score:
                withheld.append(f"{threshold:.2f}")
        if withheld and not self.reference_votes.votes(settings).allow(predicted).all():
            cause = credit.staff_note or (
                f"A faulty pipeline scores {own:.4f}, but a correct one only "
                f"{credit.accuracy:.4f}, and the lower counts."
            )
            lost = f"It reached {' and '.join(withheld)} but got no points for that."
            return f"{cause} {lost} If the work is honest, override it."
        return credit.staff_note and f"{credit.staff_note} It reached no target."


def _out_of_memory_in(error: CallError) -> str | None:
    """A function may pass its own checks, and still not fit the corpus in memory."""
    inside = (frame.function.partition(".")[0] for frame in reversed(error.frames))
    found = (name for name in inside if name in second_run.FUNCTIONS and error.kind == "memory")
    return next(found, None)
