"""Points for predictions.tsv, where a course gives some.

They do not depend on the test labels: a score is seen before the deadline, and the labels of a
published corpus can be looked up.
"""

import random
from functools import cached_property
from typing import Any

import numpy as np

from autograder.common.compare import Mismatch
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.cases.reference import reference_of
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.plugins import Plugin
from autograder.results import Check, Result
from autograder.sandbox.protocol.messages import CallError
from autograder.sentiment.accuracy.credit import LEAST_AGREEMENT, agreement
from autograder.sentiment.accuracy.predictions_file import (
    FILE_NAME,
    predictions_text,
    read_predictions,
)
from autograder.sentiment.accuracy.reference_vectors import ReferenceVectors
from autograder.sentiment.accuracy.reference_votes import (
    Votes,
    corpus_of,
    numbered_labels,
    remembered_votes,
)
from autograder.sentiment.accuracy.student_pipeline import StudentPipeline
from autograder.sentiment.accuracy.thresholds import thresholds_for, with_best_settings
from autograder.submission import Submission

_SAMPLE_ROWS = 128
# Another machine may order ties differently.
_LEAST_SHARE_ALIKE = 0.95


class PredictionsPart(Plugin):
    @cached_property
    def _test(self) -> "_TestSet":
        return _TestSet(self.course)

    @cached_property
    def _sample(self) -> list[int]:
        rows = range(len(self._test.sentences))
        rng = random.Random(f"{self.settings.seed} predictions")
        return rng.sample(rows, min(_SAMPLE_ROWS, len(rows)))

    @cached_property
    def _pipeline(self) -> StudentPipeline:
        test = self._test
        queries = [test.sentences[row] for row in self._sample]
        return StudentPipeline(test.train, test.labels[test.classes], queries, self.settings.limits)

    def blank_checks(self) -> list[Check]:
        title = "predictions.tsv has your pipeline's labels for the test set"
        rule = self.course.cite("A3")
        return [
            Check(id="predictions.file", part="predictions", title=title, rule=rule, max_score=1)
        ]

    def adapt_reference(self, reference: Submission) -> Submission:
        test = self._test
        labels = test.labels[test.votes(thresholds_for(self.course).best_settings).predicted]
        files = with_best_settings(reference, self.course).files
        return Submission({**files, FILE_NAME: predictions_text(labels.tolist()).encode()})

    def inputs(self) -> str:
        return self._test.fingerprint

    def score(self, grader: ModuleGrader, result: Result) -> list[Check]:
        return self.replay(grader)

    def replay(self, grader: ModuleGrader) -> list[Check]:
        [check] = checks = self.blank_checks()
        try:
            self._examine(grader)
            check.outcome, check.score = "passed", check.max_score
        except (CallError, Mismatch) as fault:
            grader.report_fault(check, fault)
        return checks

    def _examine(self, grader: ModuleGrader) -> None:
        labels = read_predictions(grader.session.files, self.corpus)
        handed_in = np.searchsorted(self._test.labels, labels)
        self._pipeline.start(grader.session)
        settings = self._pipeline.final_settings(grader.session)
        votes = self._test.votes(settings)
        is_valid = votes.allow(handed_in)
        if is_valid.mean() >= _LEAST_SHARE_ALIKE:
            return
        if agreement(handed_in, votes, slice(None)) >= LEAST_AGREEMENT:
            # A slip in the pipeline was paid for where it is.
            own = self._pipeline.predict(grader, settings)
            is_explained = (own == handed_in[self._sample]) | is_valid[self._sample]
            if is_explained.mean() >= _LEAST_SHARE_ALIKE:
                return
        raise Mismatch(
            f"These are not the labels that your FINAL_SETTINGS give: {(~is_valid).sum():,} of "
            f"{len(is_valid):,} differ. Run the notebook's last section again after any change."
        )


class _TestSet:
    def __init__(self, course: Course) -> None:
        self._course, corpus = course, corpus_of(course)
        if corpus.test is None:
            raise SetupError(
                f"The course file sets the part 'predictions', but {corpus.name} has no test set. "
                "Add one, or take the part out of the course file."
            )
        self.fingerprint = corpus.test_fingerprint
        self._scope = "test votes", corpus.fingerprint, self.fingerprint
        self.train, self.sentences = (f["sentence"].tolist() for f in (corpus.train, corpus.test))
        self.labels, self.classes = numbered_labels(corpus)
        self._vectors = ReferenceVectors(reference_of(course), self.train, self.sentences)

    def votes(self, settings: dict[str, Any]) -> Votes:
        return remembered_votes(self._course, self._scope, self._vectors, self.classes, settings)
