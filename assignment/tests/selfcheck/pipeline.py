"""The pipeline that the grader builds from your functions, to measure dev accuracy."""

import csv
import time
from collections.abc import Mapping
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from selfcheck import FOLDER, NotStartedError, corpus_facts, fail
from selfcheck.calls import Call, Module

BASELINE = {"stem": True, "binary": False, "tfidf": True, "min_df": 1, "metric": "cosine", "k": 5}
FUNCTIONS = (
    *("preprocess", "build_vocabulary", "count_matrix", "inverse_document_frequency", "tfidf"),
    *("pairwise_distances", "nearest_neighbors", "majority_vote", "KNNClassifier"),
)
BATCH = 64

vectorization = Module("vectorization", large=True)
knn = Module("knn", large=True)


def final_settings() -> dict[str, Any]:
    settings = Module("tuning").read("FINAL_SETTINGS")
    if not isinstance(settings, Mapping):
        fail(f"FINAL_SETTINGS is {settings!r}, but should be a dict.")
    if not settings:
        raise NotStartedError
    if set(settings) != set(BASELINE):
        fail(f"FINAL_SETTINGS has the keys {list(settings)}, but should have {list(BASELINE)}.")
    for name, value in settings.items():
        is_boolean = isinstance(value, bool | np.bool_)
        if name == "metric":
            is_valid = value in ("cosine", "jaccard", "euclidean")
        elif name in ("min_df", "k"):
            is_valid = isinstance(value, Integral) and not is_boolean and value >= 1
        else:
            is_valid = is_boolean
        if not is_valid:
            fail(f"FINAL_SETTINGS[{name!r}] cannot be {value!r}.")
    return dict(settings)


@cache
def dev_accuracy(stem: bool, binary: bool, tfidf: bool, min_df: int, metric: str, k: int) -> float:
    train, dev = _read("train"), _read("dev")
    started = time.process_time()
    train_docs, dev_docs = _tokens(train, stem), _tokens(dev, stem)
    vocabulary = dict(vectorization.build_vocabulary(train_docs, min_df).value)
    train_rows = csr_array(vectorization.count_matrix(train_docs, vocabulary, binary).value)
    dev_rows = csr_array(vectorization.count_matrix(dev_docs, vocabulary, binary).value)
    if tfidf:
        idf = np.asarray(vectorization.inverse_document_frequency(train_rows).value)
        train_rows = csr_array(vectorization.tfidf(train_rows, idf).value)
        dev_rows = csr_array(vectorization.tfidf(dev_rows, idf).value)

    labels = np.array(train["label"].tolist())
    batches = [dev_rows[first : first + BATCH] for first in range(0, len(dev), BATCH)]
    classifier = knn.KNNClassifier(k, metric).then("fit", train_rows, labels)
    for batch in batches:
        _ = classifier.then("predict", batch).value
        if time.process_time() - started > (limit := corpus_facts()["pipeline_seconds"]):
            fail(f"Your pipeline needs more than the {limit:g} s of CPU time that grading allows.")

    # The classifier's own answers depend on its tie order, which the grader does not count.
    votes = labels[np.vstack([_earliest_nearest(b, train_rows, k, metric) for b in batches])]
    return float(np.mean(np.asarray(knn.majority_vote(votes).value) == dev["label"].to_numpy()))


def _read(split: str) -> pd.DataFrame:
    path = FOLDER / "data" / f"{split}.tsv"
    return pd.read_csv(
        path, sep="\t", quoting=csv.QUOTE_NONE, na_filter=False, dtype={"sentence": str}
    )


def _tokens(frame: pd.DataFrame, stem: bool) -> list[list[str]]:
    preprocess = vectorization.read("preprocess")

    def each(texts: list[str]) -> list[list[str]]:
        return [list(preprocess(text, stem)) for text in texts]

    return Call("preprocess", lambda: each, True, frame["sentence"].tolist()).value


def _earliest_nearest(queries: csr_array, train: csr_array, k: int, metric: str) -> list[pd.Index]:
    distances = np.asarray(knn.pairwise_distances(queries, train, metric).value)
    return [pd.Series(row).nsmallest(k, keep="first").index for row in distances]
