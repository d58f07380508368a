"""knn.py: 19 points."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from autograder.judge.cases.recording import points
from autograder.judge.cases.topics import Edge, MemoryTrial, needs, rule
from autograder.sentiment.common.hyperparameters import METRICS
from autograder.sentiment.suites import edges, helpers, near_misses
from autograder.sentiment.suites.neighbors import DISTANCES, NEAREST, VOTES, model_in

BUILDING_BLOCKS = ("pairwise_distances", "nearest_neighbors", "majority_vote", "term_contributions")
HELPERS = helpers.OF_ROWS

RULE_OF = {"cosine": "K1", "jaccard": "K2", "euclidean": "K3"}
EMPTY_ROW = {
    "cosine": edges.empty_row("K1", "Its length is 0, and its cosine distance to any row is 1."),
    "jaccard": edges.empty_row("K2", "Two empty rows are at 0, and one is at 1 from any other."),
    "euclidean": edges.empty_row("K3", "Its distance to another row is that row's length."),
}
LONG_ROWS = Edge("K2", "rows share hundreds of words", "Count them in a type that is wide enough.")
EQUAL_ROWS = Edge(
    "K3",
    "a query equals a training row",
    "Rounding can push the squared distance just below 0, where it has no root.",
)
UNKNOWN_METRIC = Edge(
    "K4", "the metric is unknown", "Accept exactly the three names, and raise ValueError otherwise."
)
BAD_K = Edge(
    "K6",
    "k is below 1 or above the number of training rows",
    "A slice does not complain about that. Check k yourself, and raise ValueError.",
)
EXTREME_K = Edge("K6", "k is 1 or the number of training rows", "Both of these are valid.")
REPEATS = Edge(
    "K5", "rows are equal", "A row at distance 0 is a neighbour too, and each row is listed once."
)
FAINT = Edge("K9", "a shared token's part is tiny", "Every shared token is listed, however small.")
NOTHING_SHARED = Edge("K9", "the rows share no token", "The result is then an empty dict.")
FITTED_AGAIN = Edge(
    "K11",
    "a classifier is fitted twice, or there are two",
    "Each classifier keeps its own training rows, and `fit` replaces them.",
)


def rows_tie(case):
    return any(map(edges.is_tied, case.arguments[0]))


def neighbors_tie(case):
    model, labels, distances = model_in(case)
    return any(map(edges.is_tied, labels[np.argsort(distances)[:, : model.k]]))


STAY_SPARSE = MemoryTrial(
    "A1",
    "It makes the training rows dense. That is fine for a few rows, but the training set would "
    "need gigabytes. Multiply the sparse matrices, and make only their product dense.",
    lambda: (edges.wide()[:1], edges.wide()),
    ("toarray", "todense"),
)

SCHEME = {
    "pairwise_distances": (
        *edges.MATRICES,
        edges.other_storage("K1", "a dense array"),
        edges.ROUNDED,
        STAY_SPARSE,
        *near_misses.OF_METRICS,
        *near_misses.FALLBACKS,
    ),
    "nearest_neighbors": (
        *edges.MATRICES,
        edges.empty_row("K5", "Rules K1 to K3 give its distances, and it can be a neighbour too."),
        near_misses.UNSORTED,
        *near_misses.OF_METRICS,
        near_misses.swapped("K5"),
    ),
    "majority_vote": (*edges.LABELS, edges.other_axes("K7")),
    "term_contributions": (
        *edges.MATRICES,
        replace(edges.KEY_ORDER, edge=replace(edges.KEY_ORDER.edge, rule="K9")),
        edges.empty_row("K9", "It shares no token, so the result is an empty dict."),
        near_misses.WITH_ZEROS,
        near_misses.NOT_SCALED,
        near_misses.AS_PAIRS,
        edges.ROUNDED,
    ),
    "KNNClassifier": (
        edges.STRINGS,
        edges.ANY_INTEGERS,
        *edges.CONTAINERS,
        near_misses.ONE_TOO_MANY,
        near_misses.BREAKS_TIES_OTHERWISE,
        *near_misses.OF_METRICS,
    ),
}


def queries_and_train(draw, dtype=int, empty_rows=0, least_train=2):
    columns = draw.size(3, 9)
    queries = draw.matrix(draw.size(1, 5), columns, dtype, empty_rows)
    return queries, draw.matrix(draw.size(least_train, 16), columns, dtype, empty_rows)


def real_vectors(vectorization, draw, n_queries, n_train):
    docs = [sentence.split() for sentence in draw.sentences(n_queries + n_train)]
    counts = vectorization.count_matrix(
        docs, vectorization.build_vocabulary(docs).expected
    ).expected
    idf = vectorization.inverse_document_frequency(counts).expected
    vectors = vectorization.tfidf(counts, idf).expected
    return vectors[:n_queries], vectors[n_queries:]


def finds_neighbors(knn, queries, train, k, **metric):
    with needs(RULE_OF[metric.get("metric", "cosine")]):
        return knn.nearest_neighbors(queries, train, k, **metric).matches_reference(NEAREST)


def predicts(model, queries, metric="cosine"):
    with needs(RULE_OF[metric]):
        return model.then("predict", queries).matches_reference(VOTES)


@points(2, "pairwise_distances", rule="K1")
def test_cosine_distance(knn, vectorization, draw):
    """Cosine distance, for rows of any length, and 1 for an empty row"""
    assert knn.pairwise_distances(*queries_and_train(draw)).matches_reference()
    weights = queries_and_train(draw, float)
    with EMPTY_ROW["cosine"]:
        matrices = queries_and_train(draw, empty_rows=1)
        assert knn.pairwise_distances(*matrices, metric="cosine").matches_reference()
    for matrices in (
        weights,
        (draw.matrix(1, 3, float) / 10, sparse.csr_array([[0.1, 0.2, 0.3]])),
        real_vectors(vectorization, draw, draw.size(1, 4), draw.size(2, 20)),
    ):
        assert knn.pairwise_distances(*matrices, metric="cosine").matches_reference()


@points(2, "pairwise_distances", rule="K2")
def test_jaccard_distance(knn, draw):
    """Jaccard distance on word presence, and 0 for two empty rows"""
    # These rows share more words than one byte can count.
    long_rows = sparse.csr_array(np.tri(2, columns := draw.size(3, 400), columns - 2, dtype=int))
    for kind, matrices in (
        (LONG_ROWS, (long_rows[:1], long_rows)),
        (rule("K2"), queries_and_train(draw)),
        (rule("K2"), queries_and_train(draw, float)),
        (EMPTY_ROW["jaccard"], queries_and_train(draw, empty_rows=1)),
    ):
        with kind:
            assert knn.pairwise_distances(*matrices, metric="jaccard").matches_reference()


@points(1, "pairwise_distances", rule="K3")
def test_euclidean_distance(knn, draw):
    """Euclidean distance, also between equal rows and empty rows"""
    # Against themselves, some of these rows round to a squared distance below zero.
    weights = draw.matrix(draw.size(2, 72), draw.size(3, 24), float) / 7
    for kind, matrices in (
        (rule("K3"), queries_and_train(draw)),
        (EMPTY_ROW["euclidean"], queries_and_train(draw, float, empty_rows=1)),
        (EQUAL_ROWS, (weights, weights)),
        (rule("K3"), queries_and_train(draw, float)),
    ):
        distances = knn.pairwise_distances(*matrices, metric="euclidean")
        with kind:
            assert distances.matches_reference(DISTANCES)


@points(1, "pairwise_distances", rule="K4")
def test_unknown_metric_is_refused(knn, draw):
    """Raises ValueError for an unknown metric, and only then"""
    queries, train = queries_and_train(draw)
    for name in ("manhattan", "Cosine", draw.choice(["cos", "jac", "euclid"])):
        with UNKNOWN_METRIC:
            assert knn.pairwise_distances(queries, train, metric=name).raises(ValueError)
    row = sparse.csr_array([[1, 0]])
    with rule("K1"):
        other = sparse.csr_array([[0, 1]])
        assert knn.pairwise_distances(row, other, "cosine").matches_reference()


@points(2, "nearest_neighbors", rule="K5")
def test_neighbors_come_nearest_first(knn, draw):
    """Finds the k nearest rows by the given metric, nearest first"""
    assert finds_neighbors(knn, *queries_and_train(draw, float, least_train=3), 2)
    for metric in METRICS:
        queries, train = queries_and_train(draw, least_train=3)
        assert finds_neighbors(knn, queries, train, draw.size(2, 7), metric=metric)
    assert finds_neighbors(knn, *queries_and_train(draw, empty_rows=1), 1)
    # A query may equal a training row, and training rows may repeat.
    queries, train = queries_and_train(draw)
    with REPEATS:
        assert finds_neighbors(knn, queries, sparse.vstack([train, queries, queries], "csr"), 3)


@points(1, "nearest_neighbors", rule="K6")
def test_k_must_fit_the_training_set(knn, draw):
    """Takes any k from 1 to the number of training rows, and no other"""
    queries, train = queries_and_train(draw, float)
    for k in (0, -1, train.shape[0] + 1):
        with BAD_K:
            assert knn.nearest_neighbors(queries, train, k).raises(ValueError)
    for k in (1, train.shape[0]):
        with EXTREME_K:
            assert finds_neighbors(knn, queries, train, k)


@points(1, "nearest_neighbors", rule="K5")
def test_neighbors_among_many_rows(knn, vectorization, draw):
    """Stays right with hundreds of queries or training rows"""
    assert finds_neighbors(knn, draw.matrix(draw.size(2, 800), 6, float), draw.matrix(3, 6), 2)
    queries, train = draw.matrix(2, 12, float), draw.matrix(draw.size(4, 1600), 12, float)
    assert finds_neighbors(knn, queries, train, draw.size(3, 400))
    queries, train = real_vectors(vectorization, draw, draw.size(1, 4), draw.size(3, 150))
    assert finds_neighbors(knn, queries, train, draw.size(2, 9))


@points(2, "majority_vote", rule="K7")
def test_the_commonest_label_wins(knn, draw):
    """Gives each row's commonest label, whatever the labels are"""
    for classes in draw.class_sets():
        rows = []
        for winner in draw.labels(classes, draw.size(2, 9)):
            losers = [label for label in classes if label != winner]
            rows.append([losers[0], *draw.shuffled([winner] * 3 + [losers[-1]])])
        assert knn.majority_vote(np.array(rows)).matches_reference()
    # Winning takes the most votes, not more than half of them.
    a, b, c = draw.sample(range(9), 3)
    assert knn.majority_vote(np.array([[a, a, b, c, c, b, c]])).matches_reference()
    assert knn.majority_vote(np.array([[a], [b]])).matches_reference()
    assert knn.majority_vote(np.array(rows, dtype=object)).matches_reference()
    # A longer label must not be cut to the width of the first winner.
    _, short, long = classes
    assert knn.majority_vote(np.array([[short], [long]])).matches_reference()
    for k in (3, 7):
        votes = draw.neighbor_labels([0, 1], draw.size(3, 30), k)
        assert knn.majority_vote(votes).matches_reference()


@points(1, "majority_vote", rule="K8")
def test_a_tied_vote_goes_to_the_smallest_label(knn, draw):
    """Gives a tied vote to the smallest of the tied labels"""
    for *_, low, high in draw.class_sets():
        with edges.tie("K8", rows_tie):
            assert knn.majority_vote(np.array([[high, low], [low, high]])).matches_reference()
    for classes in draw.class_sets()[1:]:
        smallest, low, high = classes
        rows = [
            [high, low, smallest, low, high],
            *draw.neighbor_labels(classes, draw.size(0, 12), 5),
        ]
        with edges.tie("K8", rows_tie):
            assert knn.majority_vote(np.array(rows)).matches_reference()


@points(2, "term_contributions", rule="K9")
def test_shared_terms_sum_to_the_similarity(knn, draw):
    """Splits the cosine similarity among the shared tokens, and only those"""
    columns = draw.size(4, 12)
    vocabulary = draw.vocabulary(draw.words(columns))
    for dtype in (int, float):
        pair = draw.matrix(2, columns, dtype).toarray()
        shared, also_shared, only_first, only_second = draw.sample(range(columns), 4)
        pair[:, [shared, also_shared]] += [[1, 2], [3, 1]]
        pair[:, [only_first, only_second]] = [[2, 0], [0, 1]]
        query, neighbor = sparse.csr_array(pair[:1]), sparse.csr_array(pair[1:])
        assert knn.term_contributions(query, neighbor, vocabulary).matches_reference()
    faint = sparse.csr_array([[1, *draw.sample(range(100, 400), columns - 1)]]) / 2000
    with FAINT:
        assert knn.term_contributions(faint, faint, vocabulary).matches_reference()
    for kind, other in ((NOTHING_SHARED, [0, 3]), (rule("K9"), [0, 0])):
        rows = sparse.csr_array([[2, 0]]), sparse.csr_array([other])
        with kind:
            two_words = draw.vocabulary(draw.words(2))
            assert knn.term_contributions(*rows, two_words).matches_reference()


@points(1, "KNNClassifier", rule="K10")
def test_fit_returns_the_classifier(knn, draw):
    """fit returns the classifier itself"""
    train = draw.matrix(draw.size(2, 9), 3)
    y = draw.labels([0, 1], train.shape[0])
    assert knn.KNNClassifier(k=1).then("fit", train, y).matches_reference()


@points(2, "KNNClassifier", rule="K11")
def test_predict_votes_among_k_neighbors(knn, draw):
    """Predicts by its own k and metric, which default to 5 and cosine"""
    for settings, most_queries in (
        ({}, 48),
        ({"k": 1}, 400),
        ({"k": 2, "metric": "euclidean"}, 48),
        ({"k": 3, "metric": "jaccard"}, 48),
    ):
        columns = draw.size(3, 12)
        queries = draw.matrix(draw.size(2, most_queries), columns, float)
        train = draw.matrix(draw.size(settings.get("k", 5) + 1, 36), columns, float)
        y = np.array(draw.labels([0, 1, 2], train.shape[0]))
        model = knn.KNNClassifier(**settings).then("fit", train, y)
        assert predicts(model, queries, settings.get("metric", "cosine"))
    # A set yields the largest of these labels first.
    smallest, low, high = draw.class_sets()[1]
    train = sparse.csr_array([[draw.randint(4, 9), 1], [2, 1], [1, 1], [0, 1]])
    model = knn.KNNClassifier(k=3).then("fit", train, np.array([high, low, smallest, smallest]))
    with edges.tie("K8", neighbors_tie):
        assert predicts(model, sparse.csr_array([[1, 0]]))


@points(1, "KNNClassifier", rule="K11")
def test_predict_uses_the_labels_it_was_last_given(knn, draw):
    """Takes labels of any kind by position, from its own latest fit"""
    queries, train = (
        draw.matrix(draw.size(2, 12), 4, float),
        draw.matrix(draw.size(3, 12), 4, float),
    )
    _, integers, strings = (draw.labels(c, train.shape[0]) for c in draw.class_sets())
    for y in (strings, draw.series(integers), draw.series(strings)):
        model = knn.KNNClassifier(k=1).then("fit", train, y)
        assert predicts(model, queries)
    other_data = (sparse.vstack([queries[:1], train[:1]], "csr"), [0, 1])
    y = np.array(integers)
    model = knn.KNNClassifier(k=1).then("fit", *other_data).then("predict", queries)
    with FITTED_AGAIN:
        assert predicts(model.then("fit", train, y), queries)
    model = knn.KNNClassifier(k=1).then("fit", train, y)
    model = model.meanwhile(knn.KNNClassifier(k=2).then("fit", *other_data))
    with FITTED_AGAIN:
        assert predicts(model, train)
