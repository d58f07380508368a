"""The dev accuracies to reach: fixed for known corpora, calibrated from the reference otherwise."""

import itertools
import math
import re
from typing import Any

from pydantic import BaseModel

from autograder.course import Course
from autograder.judge.cases.answer_cache import AnswerCache
from autograder.sentiment.accuracy.reference_votes import ReferenceVotes, corpus_of
from autograder.sentiment.common.hyperparameters import BASELINE
from autograder.submission import Submission
from autograder.toml_files import read_toml

# The margins that SST-2's thresholds leave below the reference's accuracies.
_BASELINE_MARGIN = 0.01
_STEP_MARGINS = (0.025, 0.015)
_KS = (1, 5, 15, 25)
_MIN_DFS = (1, 2, 5)


class Thresholds(BaseModel, frozen=True):
    baseline: float
    steps: tuple[float, ...]
    best_settings: dict[str, Any]


class _Known(BaseModel):
    """By the corpus's fingerprint."""

    corpora: dict[str, Thresholds]


def thresholds_for(course: Course) -> Thresholds:
    described, fingerprint = course.assignment.corpus, corpus_of(course).fingerprint
    for file in described.files if described else ():
        if known := read_toml(file, _Known).corpora.get(fingerprint):
            return known
    cache = AnswerCache(course, "thresholds", fingerprint)
    values = cache.get("thresholds", lambda: _calibrate(course))
    cache.save()
    return Thresholds(**values)


def with_best_settings(solution: Submission, course: Course) -> Submission:
    """One of the course's solutions, with the FINAL_SETTINGS that suit this corpus."""
    source, best = solution.files["tuning.py"].decode(), thresholds_for(course).best_settings
    n_changed = 0
    for key, value in best.items():
        literal = repr(value).replace("'", '"')
        source, n = re.subn(rf'(?m)^(    "{key}": ).*,$', rf"\g<1>{literal},", source)
        n_changed += n
    if n_changed != len(best):
        source += f"\nFINAL_SETTINGS = {best}\n"
    return Submission({**solution.files, "tuning.py": source.encode()})


def _calibrate(course: Course) -> dict[str, Any]:
    reference_votes = ReferenceVotes(course, seed="calibration", n_secret=0)
    best_settings = _search(reference_votes)
    baseline, best = (
        reference_votes.accuracy(reference_votes.votes(settings).predicted)
        for settings in (BASELINE, best_settings)
    )
    steps = [_round_down(best - margin) for margin in _STEP_MARGINS]
    # Where tuning helps at all, the last step should take some.
    steps[-1] = min(max(steps[-1], _round_down(baseline) + 0.01), _round_down(best))
    return {
        "baseline": _round_down(baseline - _BASELINE_MARGIN),
        "steps": [round(step, 2) for step in steps],
        "best_settings": best_settings,
    }


def _search(reference_votes: ReferenceVotes) -> dict[str, Any]:
    scored, reference = [], reference_votes.vectors.reference
    for stem, binary, min_df in itertools.product((True, False), (False, True), _MIN_DFS):
        settings = BASELINE | {"stem": stem, "binary": binary, "min_df": min_df}
        train, dev = reference_votes.vectors.weighed(settings)
        _, indices = reference.module("knn").nearest_neighbors(dev, train, max(_KS))
        neighbors = reference_votes.classes[indices]
        by_k = reference.module("tuning").accuracy_by_k(neighbors, reference_votes.dev_truth, _KS)
        scored += [(accuracy, settings | {"k": k}) for k, accuracy in by_k.items()]
    return max(scored, key=lambda pair: pair[0])[1]


def _round_down(accuracy: float) -> float:
    return max(math.floor(accuracy * 100 + 1e-9), 0) / 100
