"""The reference against scikit-learn, on seeded random inputs."""

import doctest

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from nltk.stem import PorterStemmer
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.model_selection import ParameterGrid
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from tests.support.reference import MODULES, confidence, knn, metrics, tuning, vectorization

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")
quick = settings(max_examples=30)

documents = st.lists(st.lists(st.sampled_from(["a", "B", "be", "!", "é", "10", "9"])), min_size=1)
metric_names = st.sampled_from(["cosine", "jaccard", "euclidean"])
label_sets = st.sampled_from([[0, 1], [3, -1, 1], ["neg", "pos", "mixed"]])
seeds = st.integers(0, 2**32 - 1)


def counts(most_rows=8):
    shapes = st.tuples(st.integers(1, most_rows), st.just(5))
    return arrays(int, shapes, elements=st.sampled_from([0, 0, 1, 2, 7]), fill=st.nothing())


@st.composite
def labelled_pairs(draw):
    labels = draw(label_sets)
    pairs = draw(st.lists(st.tuples(*[st.sampled_from(labels)] * 2), min_size=1))
    y_true, y_pred = map(list, zip(*pairs, strict=True))
    return y_true, y_pred, draw(st.sampled_from(labels))


def as_given(tokens):
    return tokens


def oracle_distances(queries, train, metric):
    if metric == "jaccard":
        queries, train = queries != 0, train != 0
    return sk.pairwise_distances(queries, train, metric=metric)


def untied_problem(seed, labels):
    """Random real coordinates, so that no two distances are equal."""
    rng = np.random.default_rng(seed)
    return csr_array(rng.random((30, 4))), rng.choice(labels, 30), csr_array(rng.random((9, 4)))


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_the_docstring_examples_are_true(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted > 0
    assert outcome.failed == 0


@quick
@given(st.text("AaEeiSsNnGgé' -.!\t\n9_"))
def test_preprocess(text):
    tokens = CountVectorizer(token_pattern=r"\w+|[^\w\s]+").build_analyzer()(text)
    assert vectorization.preprocess(text, stem=False) == tokens
    assert vectorization.preprocess(text) == [PorterStemmer().stem(token) for token in tokens]


@quick
@given(documents, documents, st.integers(1, 3), st.booleans())
def test_vocabulary_and_counts(train, unseen, min_df, binary):
    train = train + [["common"]] * min_df  # scikit-learn refuses an empty vocabulary.
    oracle = CountVectorizer(analyzer=as_given, min_df=min_df, binary=binary).fit(train)
    vocabulary = vectorization.build_vocabulary(train, min_df)
    assert vocabulary == oracle.vocabulary_
    matrix = vectorization.count_matrix(unseen, vocabulary, binary)
    assert_array_equal(matrix.toarray(), oracle.transform(unseen).toarray())


@quick
@given(counts(), counts())
def test_idf_and_tfidf(train, unseen):
    oracle = TfidfTransformer().fit(train)
    idf = vectorization.inverse_document_frequency(csr_array(train))
    assert_allclose(idf, oracle.idf_)
    weights = vectorization.tfidf(csr_array(unseen), idf)
    assert_allclose(weights.toarray(), oracle.transform(unseen).toarray())


@quick
@given(counts(), counts(), metric_names)
def test_pairwise_distances(queries, train, metric):
    distances = knn.pairwise_distances(csr_array(queries), csr_array(train), metric)
    assert_allclose(distances, oracle_distances(queries, train, metric), atol=1e-12)


@quick
@given(counts(), seeds, st.sampled_from([1, 2, 7, 350]), metric_names)
def test_nearest_neighbors_among_many_ties(queries, seed, k, metric):
    train = np.random.default_rng(seed).poisson(0.8, (350, 5))
    distances, indices = knn.nearest_neighbors(csr_array(queries), csr_array(train), k, metric)
    everything = oracle_distances(queries, train, metric)
    assert_allclose(distances, np.sort(everything)[:, :k], atol=1e-12)
    assert_allclose(distances, np.take_along_axis(everything, indices, axis=1), atol=1e-12)
    assert all(len(set(row)) == k for row in indices)


def test_equal_distances_go_to_the_earlier_training_row():
    train = csr_array([[0, 1]] * 300 + [[1, 0]])
    assert knn.nearest_neighbors(csr_array([[1, 0]]), train, 3)[1].tolist() == [[300, 0, 1]]


@quick
@given(seeds, label_sets, st.integers(1, 30), st.sampled_from(["cosine", "euclidean"]))
def test_predictions_shares_and_confidence(seed, labels, k, metric):
    train, y, queries = untied_problem(seed, labels)
    oracle = KNeighborsClassifier(k, metric=metric).fit(train, y)
    model = knn.KNNClassifier(k, metric).fit(train, pd.Series(y, index=range(30, 0, -1)))
    assert_array_equal(model.predict(queries), oracle.predict(queries))
    shares = confidence.vote_shares(y[oracle.kneighbors(queries)[1]], oracle.classes_[::-1])
    probabilities = oracle.predict_proba(queries)
    assert_allclose(shares, probabilities[:, ::-1])
    assert_allclose(confidence.prediction_confidence(shares), probabilities.max(axis=1))


@quick
@given(counts(1), counts(1))
def test_term_contributions(query, neighbor):
    vocabulary = {token: column for column, token in enumerate("vwxyz")}
    parts = knn.term_contributions(csr_array(query), csr_array(neighbor), vocabulary)
    products = {t: query[0, c] * neighbor[0, c] for t, c in vocabulary.items()}
    similarity = sk.pairwise.cosine_similarity(query, neighbor).item()
    total = sum(products.values())
    assert parts == pytest.approx({t: similarity * p / total for t, p in products.items() if p})


@quick
@given(labelled_pairs())
def test_metrics(case):
    y_true, y_pred, positive = case
    ours = pd.Series(y_true, index=range(len(y_true), 0, -1)), pd.Series(y_pred)
    (tn, fp), (fn, tp) = sk.multilabel_confusion_matrix(y_true, y_pred, labels=[positive])[0]
    assert metrics.confusion_counts(*ours, positive) == (tp, fp, fn, tn)
    *scores, _ = sk.precision_recall_fscore_support(y_true, y_pred, labels=[positive], average=None)
    functions = (metrics.precision, metrics.recall, metrics.f1)
    assert_allclose([function(*ours, positive) for function in functions], np.ravel(scores))
    assert metrics.accuracy(*ours) == pytest.approx(sk.accuracy_score(y_true, y_pred))
    assert metrics.macro_f1(*ours) == pytest.approx(sk.f1_score(y_true, y_pred, average="macro"))


@quick
@given(labelled_pairs())
def test_majority_baseline(case):
    y_train, y_true = case[0], case[1][::2]
    oracle = DummyClassifier(strategy="most_frequent").fit(y_train, y_train)
    assert metrics.majority_baseline(y_train, y_true) == oracle.score(y_true, y_true)


@quick
@given(st.lists(st.tuples(st.sampled_from([0.45, 0.65, 0.95]), st.booleans()), min_size=1))
def test_reliability_and_calibration(predictions):
    sure, correct = map(list, zip(*predictions, strict=True))
    accuracies, levels = calibration_curve(correct, sure, pos_label=True, n_bins=10)
    sizes = [sure.count(level) for level in sorted(set(sure))]
    table = confidence.reliability_table(sure, correct)
    assert list(table) == ["confidence", "count", "accuracy"]
    assert_allclose(table.to_numpy().T, [levels, sizes, accuracies])
    error = sk.mean_absolute_error(levels, accuracies, sample_weight=sizes)
    assert confidence.calibration_error(table) == pytest.approx(error)


@quick
@given(st.lists(st.tuples(st.sampled_from([0.4, 0.6, 1.0]), st.booleans()), min_size=1))
def test_accuracy_at_confidence(predictions):
    sure, correct = map(list, zip(*predictions, strict=True))
    assume(any(correct))
    precisions, _, thresholds = sk.precision_recall_curve(correct, sure)
    for threshold, accuracy in zip(thresholds, precisions[:-1], strict=True):
        coverage = sum(value >= threshold for value in sure) / len(sure)
        kept = confidence.accuracy_at_confidence(sure, correct, threshold)
        assert kept == pytest.approx((coverage, accuracy))
    assert confidence.accuracy_at_confidence(sure, correct, 1.1) == (0.0, 0.0)


@quick
@given(st.dictionaries(st.sampled_from("abc"), st.lists(st.integers(), min_size=1, max_size=3)))
def test_parameter_grid(grid):
    ours, theirs = tuning.parameter_grid(grid), ParameterGrid(grid)
    assert sorted(sorted(s.items()) for s in ours) == sorted(sorted(s.items()) for s in theirs)


@quick
@given(seeds, label_sets, st.sets(st.integers(1, 30), min_size=1, max_size=3))
def test_accuracy_by_k(seed, labels, ks):
    train, y, queries = untied_problem(seed, labels)
    indices = NearestNeighbors(n_neighbors=30).fit(train).kneighbors(queries)[1]
    expected = {k: KNeighborsClassifier(k).fit(train, y).score(queries, y[:9]) for k in ks}
    assert tuning.accuracy_by_k(y[indices], y[:9], list(ks)) == pytest.approx(expected)


@quick
@given(st.lists(st.integers(0, 9)), st.integers(0, 10))
def test_temporal_split(days, cutoff):
    frame = pd.DataFrame({"day": days, "row": range(len(days))}, index=[0] * len(days))
    past, future = tuning.temporal_split(frame, "day", cutoff)
    assert past["row"].tolist() == [row for row, day in enumerate(days) if day < cutoff]
    assert future["row"].tolist() == [row for row, day in enumerate(days) if day >= cutoff]
