"""The figures on which the lecture and the thresholds rest, computed by the reference on SST-2."""

import csv
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier

from tests.support.reference import confidence, knn, metrics, vectorization

QUERY = "the film was a delight -- i was riveted ."
TIE = 1e-9


class Pipeline:
    def __init__(self, sst2, docs, stem=True, binary=False, tfidf=True, min_df=1):
        self.stem, self.binary = stem, binary
        self.labels, self.dev = sst2.train["label"].to_numpy(), sst2.dev
        self.vocabulary = vectorization.build_vocabulary(docs(stem), min_df)
        self.counts = vectorization.count_matrix(docs(stem), self.vocabulary, binary)
        self.idf = vectorization.inverse_document_frequency(self.counts) if tfidf else None
        self.train = self._weighted(self.counts)

    def rows(self, sentences):
        docs = [vectorization.preprocess(text, self.stem) for text in sentences]
        return self._weighted(vectorization.count_matrix(docs, self.vocabulary, self.binary))

    def accuracy(self, frame, k, metric):
        model = knn.KNNClassifier(k, metric).fit(self.train, self.labels)
        return metrics.accuracy(frame["label"], model.predict(self.rows(frame["sentence"])))

    def dev_accuracies(self, k, metric):
        """The reference's, then the lowest and highest that a tie order can give, for an odd k."""
        queries, truth = self.rows(self.dev["sentence"]), self.dev["label"].to_numpy()
        nearest, indices = knn.nearest_neighbors(queries, self.train, k + 1, metric)
        right = np.tile(knn.majority_vote(self.labels[indices[:, :k]]) == truth, (3, 1))
        tied = np.flatnonzero(nearest[:, k] - nearest[:, k - 1] <= TIE)
        for batch in np.array_split(tied, len(tied) // 50 + 1):
            distances = knn.pairwise_distances(queries[batch], self.train, metric)
            for query, row in zip(batch, distances, strict=True):
                beyond_edge = row - nearest[query, k - 1]
                right[1:, query] = _can_be_right(beyond_edge, self.labels == truth[query], k)
        return right.mean(axis=1)

    def _weighted(self, counts):
        return counts if self.idf is None else vectorization.tfidf(counts, self.idf)


def _can_be_right(beyond_edge, agrees, k):
    """Whether the vote is right under the worst tie order, and under the best."""
    inside, tied = agrees[beyond_edge < -TIE], agrees[abs(beyond_edge) <= TIE]
    places = k - len(inside)
    fewest, most = max(0, places - np.sum(~tied)), min(places, np.sum(tied))
    return inside.sum() + fewest > k / 2, inside.sum() + most > k / 2


@pytest.fixture(scope="module")
def docs(sst2):
    return cache(lambda stem: [vectorization.preprocess(t, stem) for t in sst2.train["sentence"]])


@pytest.fixture(scope="module")
def pipeline(sst2, docs):
    return cache(lambda **settings: Pipeline(sst2, docs, **settings))


def test_the_vocabulary_and_the_majority_baseline(sst2, pipeline):
    vocabulary, holders = pipeline().vocabulary, (pipeline().counts > 0).sum(axis=0)
    assert len(vocabulary) == 9916
    assert (holders[vocabulary["wa"]], holders[vocabulary["delight"]]) == (608, 325)
    assert round(metrics.majority_baseline(sst2.train["label"], sst2.dev["label"]), 3) == 0.509
    assert round(np.prod(pipeline().counts.shape) * 8 / 1e9, 1) == 5.3


BINARY, PRESENCE = {"binary": True}, {"binary": True, "tfidf": False}
BEST = {"stem": False, "binary": True, "min_df": 5}


@pytest.mark.parametrize(
    ("settings", "k", "metric", "accuracy", "lowest", "highest"),
    [
        ({}, 1, "cosine", 0.7030, 0.7018, 0.7030),
        ({}, 5, "cosine", 0.7511, 0.7511, 0.7511),
        (BINARY, 5, "cosine", 0.7546, 0.7546, 0.7546),
        (BINARY, 25, "cosine", 0.7706, 0.7706, 0.7706),
        (BEST, 25, "cosine", 0.7856, 0.7856, 0.7856),
        (PRESENCE, 5, "jaccard", 0.6686, 0.6250, 0.7087),
        (PRESENCE, 5, "euclidean", 0.6628, 0.4048, 0.8532),
    ],
)
def test_dev_accuracy(pipeline, settings, k, metric, accuracy, lowest, highest):
    measured = pipeline(**settings).dev_accuracies(k, metric)
    assert measured.round(4).tolist() == [accuracy, lowest, highest]


@pytest.mark.parametrize(
    ("settings", "k", "accuracy"),
    [
        ({}, 1, 0.7079),
        ({}, 5, 0.7194),
        (BINARY, 5, 0.7238),
        (BINARY, 25, 0.7606),
        (BEST, 25, 0.7611),
    ],
)
def test_test_accuracy(sst2, pipeline, settings, k, accuracy):
    labelled = sst2.directory / "test-labeled.tsv"
    if not labelled.exists():
        pytest.skip("GLUE's download has no test labels")
    frame = pd.read_csv(labelled, sep="\t", quoting=csv.QUOTE_NONE)
    assert round(pipeline(**settings).accuracy(frame, k, "cosine"), 4) == accuracy


@pytest.mark.parametrize(("settings", "share", "token"), [({}, 0.6, "wa"), (BINARY, 1.0, "rivet")])
def test_the_delight_case(pipeline, settings, share, token):
    model = pipeline(**settings)
    query = model.rows([QUERY])
    _, indices = knn.nearest_neighbors(query, model.train, 5)
    assert confidence.vote_shares(model.labels[indices], [1]).item() == share
    parts = [knn.term_contributions(query, model.train[[i]], model.vocabulary) for i in indices[0]]
    assert [max(part, key=part.get) for part in parts] == [token] * 5


@pytest.mark.parametrize(("binary", "label", "accuracy"), [(False, 0, 0.741), (True, 1, 0.733)])
def test_the_delight_case_in_scikit_learn(sst2, docs, binary, label, accuracy):
    vectorizer = TfidfVectorizer(binary=binary)
    train = vectorizer.fit_transform(map(" ".join, docs(True)))
    model = KNeighborsClassifier(5, metric="cosine").fit(train, sst2.train["label"])
    texts = [" ".join(vectorization.preprocess(text)) for text in [QUERY, *sst2.dev["sentence"]]]
    with config_context(working_memory=16):
        first, *rest = model.predict(vectorizer.transform(texts))
    assert first == label
    assert metrics.accuracy(sst2.dev["label"], rest) == pytest.approx(accuracy, abs=0.004)
