"""The accuracy part: the student's own modules, chained, on the whole training set."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from autograder.common.compare import Mismatch
from autograder.judge.modules.call_errors import traceback
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.plugins import Plugin
from autograder.results import Check, Result
from autograder.sandbox.protocol.messages import CallError
from autograder.sentiment.accuracy.credit import CLOSE_AGREEMENT, agreement, credit_for
from autograder.sentiment.accuracy.held_out_score import score_predictions
from autograder.sentiment.accuracy.reference_votes import ReferenceVotes
from autograder.sentiment.accuracy.student_pipeline import StudentPipeline
from autograder.sentiment.accuracy.teaching_examples import teaching_examples
from autograder.sentiment.accuracy.thresholds import Thresholds, thresholds_for, with_best_settings
from autograder.sentiment.common.hyperparameters import BASELINE
from autograder.submission import Submission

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
        runs: dict[str, np.ndarray | CallError | Mismatch] = {}
        for name, targets in {
            "the baseline": [(baseline, self._thresholds.baseline)],
            "FINAL_SETTINGS": list(zip(steps, self._thresholds.steps, strict=True)),
        }.items():
            accuracy = None
            try:
                settings = BASELINE
                if name == "FINAL_SETTINGS":
                    settings = self._pipeline.final_settings(grader.session)
                if str(settings) not in runs:
                    runs[str(settings)] = self._attempt(grader, settings)
                if isinstance(run := runs[str(settings)], Exception):
                    raise run
                accuracy, staff_note = self._score(grader, run, settings, targets)
                grade.staff_notes += [f"Accuracy with {name}: {staff_note}"] if staff_note else []
            except (CallError, Mismatch) as fault:
                for check, _ in targets:
                    grader.report_fault(check, fault)
                    if isinstance(fault, CallError):
                        grade.errors[check.id] = fault
            grade.accuracies.append(accuracy)
        return grade

    def _attempt(
        self, grader: ModuleGrader, settings: dict[str, Any]
    ) -> np.ndarray | CallError | Mismatch:
        try:
            return np.array(self._pipeline.predict(grader, settings))
        except (CallError, Mismatch) as fault:
            return fault

    def _score(
        self,
        grader: ModuleGrader,
        predicted: np.ndarray,
        settings: dict[str, Any],
        targets: list[tuple[Check, float]],
    ) -> tuple[float | None, str | None]:
        """The credited accuracy, and a note for staff if a defence came into play."""
        reference_votes, votes = self.reference_votes, self.reference_votes.votes(settings)
        is_knn = (
            votes.allow(predicted).all()
            or agreement(predicted, votes, ~reference_votes.is_dev) >= CLOSE_AGREEMENT
            or self._pipeline.votes_among_neighbors(grader.session, settings["metric"])
        )
        credit = credit_for(predicted, votes, reference_votes, classifier_is_broken=not is_knn)
        own, withheld = reference_votes.accuracy(predicted), []
        for check, threshold in targets:
            check.outcome, check.message = "failed", credit.explanation
            if credit.accuracy is not None:
                measured = f"Dev accuracy {credit.accuracy:.4f}; needed {threshold:.2f}."
                check.message = f"{measured} {credit.explanation}".strip()
                if credit.accuracy >= threshold:
                    check.outcome, check.score = "passed", check.max_score
            if own >= threshold and not check.score:
                withheld.append(f"{threshold:.2f}")
        if withheld and not votes.allow(predicted).all():
            cause = credit.staff_note or (
                f"A faulty pipeline scores {own:.4f}, but a correct one only "
                f"{credit.accuracy:.4f}, and the lower counts."
            )
            lost = f"It reached {' and '.join(withheld)} but got no points for that."
            return credit.accuracy, f"{cause} {lost} If the work is honest, override it."
        return credit.accuracy, credit.staff_note and f"{credit.staff_note} It reached no target."
