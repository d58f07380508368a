"""The module checks and thresholds as one plain pytest process per submission would run them.

    python -m benchmarks.plain_pytest SUBMISSION DATA COURSE

Student code runs in this process, unconfined. Expected values come from the grader's own warm
cache, and there is no notebook and no feedback, all of which favours this side.
"""

import importlib
import sys
from pathlib import Path

import numpy as np

from autograder.course import load_course
from autograder.judge.cases import recording
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.sandbox.protocol.messages import Reply
from autograder.sandbox.protocol.steps import perform
from autograder.sentiment.accuracy.credit import credit_for
from autograder.sentiment.accuracy.reference_votes import (
    QUERIES_PER_BATCH,
    ReferenceVotes,
    corpus_of,
)
from autograder.sentiment.accuracy.thresholds import thresholds_for
from autograder.sentiment.common.hyperparameters import BASELINE


def main(submission: str, data: str, course_file: str) -> None:
    sys.path.insert(0, submission)
    course = load_course(Path(course_file)).with_data(Path(data))
    modules = {name: importlib.import_module(name) for name in course.assignment.modules}
    corpus, seed = corpus_of(course), course.settings.seed
    inputs = recording.InputSource(seed, 1, corpus.train["sentence"].tolist())
    for check in recording.record(
        course, inputs, AnswerCache(course, "hidden", corpus.fingerprint, str(seed))
    ):
        for case in check.cases:
            try:
                value, changed = perform([step.packed for step in case.steps], modules, True)
            except ValueError:
                assert case.raises, check.blank.id
            else:
                assert not changed and not case.fault_in(Reply(value)), check.blank.id

    votes, thresholds = ReferenceVotes(course, seed), thresholds_for(course)
    final = modules["tuning"].FINAL_SETTINGS
    for settings, threshold in ((BASELINE, thresholds.baseline), (final, thresholds.steps[-1])):
        votes.pipeline.fit(settings)
        starts = range(0, len(votes.queries), QUERIES_PER_BATCH)
        labels = [votes.pipeline.predict(n, n + QUERIES_PER_BATCH) for n in starts]
        predicted = np.searchsorted(votes.labels, np.concatenate(labels))
        credit = credit_for(predicted, votes.votes(settings), votes)
        assert (credit.accuracy or 0) >= threshold


if __name__ == "__main__":
    main(*sys.argv[1:])
