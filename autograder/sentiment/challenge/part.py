"""The challenge as a part: one check, and two entries for the leaderboard."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from autograder.common.compare import Mismatch
from autograder.course import Course
from autograder.course.tasks import SOLUTION
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.judge.modules.call_errors import traceback
from autograder.judge.modules.grader import ModuleGrader
from autograder.judge.plugins import Plugin
from autograder.results import Check, Result
from autograder.sandbox.protocol.messages import CallError, Step
from autograder.sentiment.accuracy.held_out_score import HeldOutScore
from autograder.sentiment.accuracy.reference_votes import corpus_of
from autograder.sentiment.accuracy.student_pipeline import Budget, require_files
from autograder.sentiment.accuracy.thresholds import thresholds_for
from autograder.sentiment.challenge import features_driver, solution
from autograder.sentiment.challenge.contest import SETTINGS, Contest
from autograder.submission import Submission

FILE_NAME = "challenge.py"
_DRIVER = "_features_driver"
_DRIVER_SOURCE = Path(features_driver.__file__).read_text(encoding="utf-8")
_SOLUTION_SOURCE = Path(solution.__file__).read_text(encoding="utf-8")
_TRIAL_SCRIPT = Path(__file__).with_name("try_challenge.py")
# About 20 seconds of searching, which the judge does itself, outside any worker's limit.
_MOST_MATCHES = 4 * 10**9
# About the uncertainty of an accuracy on SST-2's dev set.
_SLACK_IN_PERCENT = 3


class _Standard(NamedTuple):
    """What is asked of an entry: never more than our own does on this corpus."""

    target: float
    allows_plain_words: bool
    most_matches: int


class ChallengePart(Plugin):
    """The points are for a sound entry, not for a rank: students have the dev labels."""

    @cached_property
    def _contest(self) -> Contest:
        return Contest(self.course, self.settings.seed)

    @cached_property
    def _standard(self) -> _Standard:
        return _standard_of(self.course)

    def blank_checks(self) -> list[Check]:
        title = "Your own features reach the challenge's target"
        rule = self.course.cite("A4")
        return [Check(id="challenge.entry", part="challenge", title=title, rule=rule, max_score=1)]

    def adapt_reference(self, reference: Submission) -> Submission:
        return Submission({FILE_NAME: _SOLUTION_SOURCE.encode(), **reference.files})

    def facts(self) -> dict[str, Any]:
        target, allows_words, _ = self._standard
        return {"challenge_target": target, "challenge_allows_words": allows_words}

    def handed_out(self) -> dict[str, str]:
        values = SETTINGS | {"target": self._standard.target}
        script = _TRIAL_SCRIPT.read_text(encoding="utf-8")
        return {
            FILE_NAME: SOLUTION.sub(r"\g<indent>raise NotImplementedError\n", _SOLUTION_SOURCE),
            _TRIAL_SCRIPT.name: script.replace("Any] = {}", f"Any] = {values}"),
        }

    def inputs(self) -> str:
        return self.corpus.test_fingerprint

    def score(self, grader: ModuleGrader, result: Result) -> list[Check]:
        [check] = checks = self.blank_checks()
        try:
            dev, test = self._examine(grader, check)
        except (CallError, Mismatch) as fault:
            grader.report_fault(check, fault)
            return checks
        result.measures["Challenge dev accuracy"] = dev.accuracy
        if test:
            result.sealed.measures["Challenge test accuracy"] = test.accuracy
            result.sealed.remarks.append(
                f"In the challenge, your test accuracy is {test}. On dev it was {dev.accuracy:.3f}."
            )
        return checks

    def replay(self, grader: ModuleGrader) -> list[Check]:
        [check] = checks = self.blank_checks()
        try:
            self._examine(grader, check)
        except (CallError, Mismatch) as fault:
            grader.report_fault(check, fault)
            if isinstance(fault, CallError):
                check.traceback = traceback(fault, grader.session.files, trusted=True)
        return checks

    def _examine(
        self, grader: ModuleGrader, check: Check
    ) -> tuple[HeldOutScore, HeldOutScore | None]:
        session, seconds = grader.session, self.settings.limits.pipeline_seconds
        require_files(session, FILE_NAME)
        session.restart()
        session.define(_DRIVER, _DRIVER_SOURCE)
        budget = Budget(session, seconds)
        # A short call first, so that an endless loop does not use up all the time.
        first = self.corpus.train["sentence"].head(1).tolist(), np.array([1])
        budget.call(self.settings.limits.large_call_seconds, Step(_DRIVER, "numbered", first))
        counts = self._contest.counts(
            lambda *batch: budget.call(seconds, Step(_DRIVER, "numbered", batch))
        )
        session.restart()
        if self._contest.matches(counts) > self._standard.most_matches:
            raise Mismatch(
                "So many texts share so many of these features that the search would take too "
                "long. Leave out features that nearly every text has, such as single letters."
            )
        dev, test = self._contest.scores(counts)
        check.outcome = "failed"
        check.message = f"Dev accuracy {dev.accuracy:.4f}; needed {self._standard.target:.2f}."
        if not self._standard.allows_plain_words and self._contest.is_bag_of_words(counts):
            check.message += " But these are just the words or stems. Add an idea of your own."
        elif dev.accuracy >= self._standard.target:
            check.outcome, check.score = "passed", check.max_score
        return dev, test


def _standard_of(course: Course) -> _Standard:
    corpus = corpus_of(course)

    def measure() -> list[Any]:
        contest = Contest(course, seed="standard")
        counts = contest.counts(features_driver.Numbering(solution.features).rows)
        reached = (math.floor(contest.scores(counts)[0].accuracy * 100) - _SLACK_IN_PERCENT) / 100
        return [
            min(thresholds_for(course).baseline, reached),
            contest.is_bag_of_words(counts),
            max(_MOST_MATCHES, 3 * contest.matches(counts)),
        ]

    cache = AnswerCache(course, "challenge", corpus.fingerprint, corpus.test_fingerprint)
    standard = _Standard(*cache.get("standard", measure))
    cache.save()
    return standard
