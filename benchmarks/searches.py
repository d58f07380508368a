"""The reference's searches beside scikit-learn's, on the same vectors and one thread.

    python -m benchmarks.searches DATA

Prints JSON: for each search, its wall time, CPU time and peak of allocated megabytes.
"""

import json
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier

from autograder.corpus.loading import load_corpus
from autograder.course import practice_course
from autograder.judge.cases.reference import reference_of
from autograder.sentiment.common.hyperparameters import BASELINE
from autograder.sentiment.common.pipeline_driver import Pipeline

K = 25
KS = [1, 3, 5, 7, 9, 11, 15, 19, 25, 31]
# The two sides order equally distant rows differently, which moves a few predictions.
_ACCURACY_TOLERANCE = 0.01


def main(data: str) -> None:
    corpus, reference = load_corpus(Path(data)), reference_of(practice_course()).module
    y_train, y_dev = corpus.train["label"].to_numpy(), corpus.dev["label"].to_numpy()
    pipeline = Pipeline(corpus.train["sentence"].tolist(), y_train, corpus.dev["sentence"].tolist())
    train, dev = pipeline.vectorize(reference("vectorization"), BASELINE)
    search, by_k = reference("knn").nearest_neighbors, reference("tuning").accuracy_by_k
    theirs = KNeighborsClassifier(K, metric="cosine").fit(train, y_train)
    split = PredefinedSplit([-1] * len(y_train) + [0] * len(y_dev))
    grid = GridSearchCV(theirs, {"n_neighbors": KS}, cv=split, refit=False)
    X, y = sparse.vstack([train, dev]), np.concatenate([y_train, y_dev])

    costs: dict[str, list[float]] = {}

    def timed(name: str, work: Callable[[], Any]) -> Any:
        tracemalloc.start()  # Tracing slows the work, so memory has a run of its own.
        work()
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        wall, cpu = time.monotonic(), time.process_time()
        answer = work()
        costs[name] = [time.monotonic() - wall, time.process_time() - cpu, peak]
        return answer

    np.testing.assert_allclose(
        timed("nearest_neighbors", lambda: search(dev, train, K)[0]),
        timed("kneighbors", lambda: theirs.kneighbors(dev)[0]),
        atol=1e-9,
    )
    ours = timed("accuracy_by_k", lambda: by_k(y_train[search(dev, train, max(KS))[1]], y_dev, KS))
    scores = timed("GridSearchCV", lambda: grid.fit(X, y).cv_results_["mean_test_score"])
    np.testing.assert_allclose(list(ours.values()), scores, atol=_ACCURACY_TOLERANCE)
    print(json.dumps(costs))


if __name__ == "__main__":
    main(*sys.argv[1:])
