"""The thresholds' three promises: ties do not count, small slips pass, memory earns nothing."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.judge.cases.reference import reference_of
from autograder.judge.grading import Judge
from autograder.judge.plugins import plugins_of, reference_for
from autograder.sentiment.accuracy.credit import CLOSE_AGREEMENT, agreement, credit_for
from autograder.sentiment.accuracy.reference_vectors import ReferenceVectors
from autograder.sentiment.accuracy.thresholds import thresholds_for
from autograder.sentiment.accuracy.ties import possible_winners
from autograder.sentiment.common.hyperparameters import BASELINE
from autograder.sentiment.common.pipeline_driver import Pipeline
from tests.support.bundled import COURSE, on
from tests.support.edits import edited, replaced

TIE_HEAVY = (
    'FINAL_SETTINGS = dict(stem=True, binary=True, tfidf=False, min_df=1, metric="euclidean", k=5)'
)


@pytest.fixture(scope="module")
def right(judge):
    return reference_for(judge.course)


def grade(judge, submission):
    result = judge.grade(submission, "student01", parts=["accuracy"])
    assert result.status == "graded", result.problem
    return result


def accuracy_checks(result):
    return result.by_part()["accuracy"]


def knowing(corpus, labels):
    """vectorization.py and knn.py additions that give `known(row)`, the label of a dev row."""
    tokens = (
        reference_of(COURSE).module("vectorization").preprocess(s, False)
        for s in corpus.dev["sentence"]
    )
    table = {" ".join(doc): int(label) for doc, label in zip(tokens, labels, strict=True)}
    return f"""
        import builtins
        _table, _texts, _preprocess, _count = {table!r}, [], preprocess, count_matrix
        def preprocess(text, stem=True):
            _texts.append(" ".join(_preprocess(text, False)))
            return _preprocess(text, stem)
        def count_matrix(docs, vocabulary, binary=False):
            builtins.known = iter([_table.get(text) for text in _texts[-len(docs):]])
            return _count(docs, vocabulary, binary)
    """


RECITE = """
    def predict(self, X):
        _, indices = nearest_neighbors(X, self.train, 1, self.metric)
        guesses = zip(self.labels[indices[:, 0]], known)
        return [guess if label is None else label for guess, label in guesses]
    KNNClassifier.predict = predict
"""


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=7), st.data())
def test_possible_winners_are_those_of_some_tie_order(rows, data):
    k = data.draw(st.integers(1, len(rows)))
    distances, classes = map(np.array, zip(*rows, strict=True))
    winners = set()
    for chosen in map(list, itertools.combinations(range(len(rows)), k)):
        if sorted(distances[chosen]) == sorted(distances)[:k]:
            votes = Counter(classes[chosen])
            winners.add(min(votes, key=lambda label: (-votes[label], label)))
    possible, usual = possible_winners(distances.astype(float), classes, 3, k)
    assert set(np.flatnonzero(possible)) == winners
    assert usual in winners


def test_calibrated_thresholds_are_met_by_tuning_and_not_without(judge, right):
    thresholds = thresholds_for(judge.course)
    assert 0.5 < thresholds.baseline < thresholds.steps[0] <= thresholds.steps[1]
    assert grade(judge, right).score == 15
    untuned = grade(judge, edited(right, tuning=f"FINAL_SETTINGS = {BASELINE}"))
    assert [check.score for check in accuracy_checks(untuned)] == [7, 0, 0]


def test_tie_order_neither_helps_nor_hurts(judge, right):
    peek = """
        def predict(self, X):
            predictions = []
            for row, label in zip(pairwise_distances(X, self.train, self.metric), known):
                order = np.lexsort((self.labels != label, row.round(9)))[: self.k]
                predictions.append(majority_vote(self.labels[order][None])[0])
            return predictions
        KNNClassifier.predict = predict
    """
    honest = edited(right, tuning=TIE_HEAVY)
    peeking = edited(
        honest,
        vectorization=knowing(judge.course.corpus, judge.course.corpus.dev["label"]),
        knn=peek,
    )
    backwards = edited(
        honest,
        knn="def _smallest(d, k): return len(d) - 1 - np.argsort(d[::-1], kind='stable')[:k]",
    )
    results = [grade(judge, submission) for submission in (honest, peeking, backwards)]
    assert len({(r.score, r.baseline_accuracy, r.final_accuracy) for r in results}) == 1
    assert "Your order of ties gave" in accuracy_checks(results[1])[1].message


def test_memorised_labels_earn_nothing(judge, right):
    vectorization = knowing(judge.course.corpus, judge.course.corpus.dev["label"])
    result = grade(judge, edited(right, vectorization=vectorization, knn=RECITE))
    assert result.score == 0
    assert "memorised" in result.staff_notes[0]


def test_memorised_predictions_earn_nothing(judge, right):
    reference_votes = plugins_of(judge.course)["accuracy"].reference_votes
    by_text = dict(
        zip(reference_votes.queries, reference_votes.votes(BASELINE).predicted, strict=True)
    )
    vectorization = knowing(
        judge.course.corpus, [by_text[s] for s in judge.course.corpus.dev["sentence"]]
    )
    result = grade(judge, edited(right, vectorization=vectorization, knn=RECITE))
    assert accuracy_checks(result)[0].score == 0


@pytest.mark.full
def test_another_kind_of_classifier_earns_nothing(judge, right):
    centroids = """
        def predict(self, X):
            means = [self.train[self.labels == label].mean(axis=0) for label in (0, 1)]
            return np.argmax(X @ np.transpose(means), axis=1)
        KNNClassifier.predict = predict
    """
    result = judge.grade(edited(right, knn=centroids), "student01", parts=["knn", "accuracy"])
    assert accuracy_checks(result)[0].score == 0
    assert "far from" in accuracy_checks(result)[0].message
    assert "KNNClassifier fails a plain" in result.staff_notes[0]


def test_a_constant_prediction_earns_nothing(judge, right):
    result = grade(
        judge, edited(right, knn="KNNClassifier.predict = lambda self, X: [1] * X.shape[0]")
    )
    assert (result.score, result.baseline_accuracy) == (0, None)


@pytest.mark.parametrize(
    ("value", "outcome", "words"),
    [
        ("{}", "not_attempted", "not filled in"),
        ("dict(FINAL_SETTINGS, k='5')", "failed", "whole number"),
        ("dict(FINAL_SETTINGS, k=10**6)", "failed", "training rows"),
        ("dict(FINAL_SETTINGS, metric='manhattan')", "failed", "one of"),
        ("dict(FINAL_SETTINGS, min_df=10**6)", "failed", "Dev accuracy 0.5"),
        ("{'k': 5}", "failed", "lacks 'stem'"),
        (
            "pd.Series(dict(FINAL_SETTINGS, k=float(FINAL_SETTINGS['k']), score=0.8))",
            "passed",
            "Dev",
        ),
    ],
)
def test_final_settings_as_students_write_them(judge, right, value, outcome, words):
    baseline, *steps = accuracy_checks(
        grade(judge, edited(right, tuning=f"FINAL_SETTINGS = {value}"))
    )
    assert baseline.outcome == "passed"
    assert {check.outcome for check in steps} == {outcome}
    assert words in steps[0].message


def test_on_sst2_a_small_slip_keeps_its_points(sst2, settings):
    thresholds = thresholds_for(on(sst2))
    assert (thresholds.baseline, thresholds.steps) == (0.74, (0.76, 0.77))
    slip = replaced("vectorization", "(1 + n_documents) / (1 + doc", "n_documents / (1 + doc")
    slip = replaced(
        "vectorization",
        "wordpunct_tokenize(text.lower())",
        "filter(str.isalnum, wordpunct_tokenize(text))",
        slip,
    )
    with Judge(COURSE.with_data(sst2.directory)) as judge:
        result = grade(judge, slip)
    assert result.score == 15
    assert "the lower counts" in accuracy_checks(result)[0].message


def test_honest_slips_together_keep_the_points_that_they_reach(judge, right):
    bincount = "def majority_vote(rows): return [np.bincount(row).argmax() for row in rows]"
    weights = "def inverse_document_frequency(c): return np.ones(c.shape[1])"
    result = judge.grade(
        edited(right, knn=bincount, vectorization=weights), "student01", parts=["knn", "accuracy"]
    )
    reference_votes = plugins_of(judge.course)["accuracy"].reference_votes
    own = reference_votes.votes(BASELINE | {"tfidf": False}).predicted
    assert (
        agreement(own, reference_votes.votes(BASELINE), ~reference_votes.is_dev) < CLOSE_AGREEMENT
    )
    assert result.baseline_accuracy == pytest.approx(reference_votes.accuracy(own), abs=0.02)


@pytest.mark.parametrize(
    ("slip", "is_knn"),
    [
        ("def majority_vote(rows): return [np.bincount(row).argmax() for row in rows]", True),
        ("def majority_vote(rows): return rows[:, 0]", True),
        ("def _smallest(d, k): return np.argsort(d)[1 : k + 1]", True),
        ("def _unit_rows(rows): return rows", True),
        ("def _smallest(d, k): return np.argsort(-d)[:k] * 0", False),
        ("KNNClassifier.predict = lambda self, X: 1 / 0", False),
    ],
)
def test_a_classifier_with_a_slip_is_still_known_as_a_knn(judge, right, slip, is_knn):
    with judge.sandboxes.session("modules", edited(right, knn=slip).files, None) as session:
        assert (
            plugins_of(judge.course)["accuracy"]._pipeline.votes_among_neighbors(session, "cosine")
            == is_knn
        )


def test_the_right_accuracy_by_memory_with_chance_elsewhere_earns_nothing(judge):
    reference_votes, rng = (
        plugins_of(judge.course)["accuracy"].reference_votes,
        np.random.default_rng(0),
    )
    votes, predicted = (
        reference_votes.votes(BASELINE),
        rng.integers(0, 2, len(reference_votes.queries)),
    )
    predicted[reference_votes.is_dev] = reference_votes.dev_truth ^ (
        rng.random(len(reference_votes.dev_truth)) < 0.2
    )
    credit = credit_for(predicted, votes, reference_votes)
    assert reference_votes.accuracy(predicted) >= thresholds_for(judge.course).baseline
    assert credit.accuracy is None
    assert credit.staff_note


@pytest.mark.parametrize(
    "change", [{}, {"stem": False, "binary": True, "min_df": 3}, {"tfidf": False, "min_df": 2}]
)
def test_the_quick_vectors_are_the_reference_pipelines(practice, change):
    odd = ["İstanbul's ΟΔΟΣ, so-so...", "été ÉTÉ x_1 (a)", "unknown"]
    train, settings = [*practice.train["sentence"], *odd[:2]], BASELINE | change
    slow = Pipeline(train, None, odd).vectorize(
        reference_of(COURSE).module("vectorization"), settings
    )
    for ours, theirs in zip(
        ReferenceVectors(reference_of(COURSE), train, odd).weighed(settings), slow, strict=True
    ):
        np.testing.assert_allclose(ours.toarray(), theirs.toarray())
