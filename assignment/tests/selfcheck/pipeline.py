"""The pipeline that the grader builds from your functions, to measure dev accuracy."""

import csv
import time
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from selfcheck import FOLDER, LIMITS, NotStartedError, fail, memory
from selfcheck.calls import Call, Module, dense
from selfcheck.loader import load

from autograder.common.compare import Mismatch
from autograder.sentiment.common.hyperparameters import BASELINE, read_final_settings
from autograder.sentiment.common.pipeline_driver import Pipeline

FUNCTIONS = (
    *("preprocess", "build_vocabulary", "count_matrix", "inverse_document_frequency", "tfidf"),
    *("pairwise_distances", "nearest_neighbors", "majority_vote", "KNNClassifier"),
)
BATCH = 64

knn = Module("knn", large=True)


def final_settings() -> dict[str, Any]:
    try:
        return read_final_settings(Module("tuning").read("FINAL_SETTINGS"))
    except Mismatch as mismatch:
        problem = mismatch
    if problem.outcome == "not_attempted":
        raise NotStartedError
    fail(problem.detail)


def dev_accuracy(**settings: Any) -> float:
    # The classifier's own answers depend on its tie order, which the grader does not count.
    _, counted = predictions("dev", **settings)
    return float(np.mean(counted == _read("dev")["label"].to_numpy()))


@cache
def predictions(split: str, **settings: Any) -> tuple[list[Any], np.ndarray]:
    """Your classifier's labels, and those that it gives when a tie goes to the earlier row."""
    train, queries = _read("train"), _read(split)["sentence"].tolist()
    labels = np.array(train["label"].tolist())
    pipeline = Pipeline(train["sentence"].tolist(), labels, queries)
    module = load("vectorization")
    if dense:
        _fail_unless_it_fits(pipeline.texts[0], settings)
    started = time.process_time()
    vectorize = Call("vectorize", lambda: partial(pipeline.vectorize, module), True, settings)
    train_rows, rows = vectorize.value
    k, metric = settings["k"], settings["metric"]
    batches = [rows[first : first + BATCH] for first in range(0, len(queries), BATCH)]
    classifier = knn.KNNClassifier(k, metric).then("fit", train_rows, labels)
    own: list[Any] = []
    for batch in batches:
        own += np.ravel(classifier.then("predict", batch).value).tolist()
        if time.process_time() - started > (limit := LIMITS["pipeline_seconds"]):
            fail(f"Your pipeline needs more than the {limit:g} s of CPU time that grading allows.")
    votes = labels[np.vstack([_earliest_nearest(b, train_rows, k, metric) for b in batches])]
    return own, np.asarray(knn.majority_vote(votes).value)


def _fail_unless_it_fits(texts: list[str], settings: dict[str, Any]) -> None:
    """Worked out and not tried, since trying could take all of your computer's memory."""
    vectorization = Module("vectorization", large=True)
    preprocess = vectorization.read("preprocess")

    def each() -> list[list[str]]:
        return [list(preprocess(text, settings["stem"])) for text in texts]

    docs = Call("preprocess", lambda: each, True).value
    cells = len(docs) * len(vectorization.build_vocabulary(docs, settings["min_df"]).value)
    unused = () if settings["tfidf"] else ("inverse_document_frequency", "tfidf")
    for function, size in dense.items():
        needed = 0 if function in unused else cells * size / 2**20
        memory.needed["estimated"] = max(memory.needed["estimated"], needed)
        if needed > LIMITS["memory_mb"]:
            fail(
                f"{function} makes the training rows dense. On this corpus that takes about "
                f"{needed:,.0f} MB, and grading allows {LIMITS['memory_mb']:,} MB."
            )


def _read(split: str) -> pd.DataFrame:
    path = FOLDER / "data" / f"{split}.tsv"
    return pd.read_csv(
        path, sep="\t", quoting=csv.QUOTE_NONE, na_filter=False, dtype={"sentence": str}
    )


def _earliest_nearest(queries: csr_array, train: csr_array, k: int, metric: str) -> list[pd.Index]:
    distances = np.asarray(knn.pairwise_distances(queries, train, metric).value)
    return [pd.Series(row).nsmallest(k, keep="first").index for row in distances]
