"""Slips that once got false or empty feedback, or the wrong credit."""

import pytest

from autograder.judge.cases.known_mistakes import mistakes, with_mistakes
from autograder.judge.cases.reference import reference_of
from autograder.judge.plugins import reference_for
from autograder.reports.html import feedback_page
from autograder.submission import Submission
from tests.support.bundled import COURSE
from tests.support.busy_author import fails_when_pasted
from tests.support.edits import MODULES, REFERENCE, causes_in, checks_of, edited
from tests.support.graded_class import GradedClass, student
from tests.support.notebooks import Notebook, changed
from tests.support.readers import read_html

pytestmark = pytest.mark.slow

CATALOGUE = {mistake.name: mistake for module in MODULES for mistake in mistakes(COURSE, module)}
FIRST_SEEN = "np.array([max(row, key=row.count) for row in rows.tolist()])"


def predicting(k="self.k", vote="majority_vote(rows)", first="pass"):
    source = f"""
        def predict(self, X):
            {first}
            rows = self.labels[nearest_neighbors(X, self.train, {k}, self.metric)[1]]
            return {vote}
        KNNClassifier.predict = predict
    """
    return edited(knn=source)


def wrapping(module, function, head, body):
    return edited(**{module: f"right = {function}\ndef {function}({head}):\n    {body}"})


def known(name, base=REFERENCE):
    return with_mistakes(base, [CATALOGUE[name]])


KEEPS_LABELS = """
    KNNClassifier.kept = []
    def fit(self, X, y):
        self.kept.extend(y)
        self.train, self.labels = X, np.array(self.kept)
        return self
    KNNClassifier.fit = fit
"""
KS = "tuning", "accuracy_by_k", "votes, y, ks"
VOTE = "knn", "majority_vote", "votes"
# The work, its function's points, words that its feedback has, and words that it must not have.
SLIPS = {
    "k + 1": (predicting("self.k + 1"), "KNNClassifier", 2.5, "neighbour too many", "Jaccard"),
    "k + 1, and first-seen ties": (
        predicting("self.k + 1", FIRST_SEEN),
        "KNNClassifier",
        2,
        "",
        "Jaccard",
    ),
    "ties in a set's order": (
        predicting(vote=FIRST_SEEN.replace("max(row", "max(set(row)")),
        "KNNClassifier",
        3.25,
        "tie",
        "Jaccard",
    ),
    "cosine only": (
        predicting(first="if self.metric != 'cosine': raise NotImplementedError"),
        "KNNClassifier",
        2,
        "refuses this metric",
        "not started",
    ),
    "a class attribute": (
        edited(knn=KEEPS_LABELS),
        "KNNClassifier",
        1.5,
        "kept from one call",
        "Series",
    ),
    "positions for labels": (
        wrapping(
            *KS,
            "import numpy; return right(numpy.unique(votes, return_inverse=True)[1].reshape(votes.shape), y, ks)",
        ),
        "accuracy_by_k",
        2.5,
        "labels other than 0 and 1",
        "tie",
    ),
    "the last k": (
        wrapping(*KS, "return right(votes[:, : ks[-1]], y, ks)"),
        "accuracy_by_k",
        2.5,
        "ascending",
        "tie",
    ),
    "five ks": (
        wrapping(*KS, "return right(votes, y, ks[:5])"),
        "accuracy_by_k",
        2.5,
        "is long",
        "tie",
    ),
    "index labels as positions": (
        wrapping(
            "tuning",
            "temporal_split",
            "f, c, cut",
            "return f.iloc[f.index[f[c] < cut]], f.iloc[f.index[~(f[c] < cut)]]",
        ),
        "temporal_split",
        2.5,
        "index",
        "dates",
    ),
    "false only where 0": (
        wrapping(
            "metrics",
            "precision",
            "a, b, positive=1",
            "right(a, b); return _ratio(sum(x == y == positive for x, y in zip(a, b)), sum(y == positive and x in (0, positive) for x, y in zip(a, b)))",
        ),
        "precision",
        1.25,
        "label",
        "you call",
    ),
    "0 and 1 only": (
        wrapping(*VOTE, "return (votes.mean(axis=1) > 0.5) * 1"),
        "majority_vote",
        2.5,
        "0 or 1",
        "tie",
    ),
    "ties as text": (
        known("majority_vote__tie_as_text"),
        "majority_vote",
        2.5,
        "as text",
        "strings",
    ),
    "no last + 1": (
        known("inverse_document_frequency__lacks_final_one"),
        "inverse_document_frequency",
        1.5,
        "too small by 1",
        "rule",
    ),
    "per cent": (
        known("reliability_table__gives_percentages"),
        "reliability_table",
        1.5,
        "percentage",
        "rule",
    ),
    "the counts' dtype": (
        wrapping(
            "vectorization", "inverse_document_frequency", "c", "return right(c).astype(c.dtype)"
        ),
        "inverse_document_frequency",
        2.5,
        "integers",
        "rule",
    ),
    "a changed argument": (
        known("majority_vote__sorts_in_place"),
        "majority_vote",
        2.5,
        "change",
        "rule",
    ),
    "no idf": (known("tfidf__ignores_idf"), "tfidf", 1, "no effect", "rule"),
}


@pytest.mark.full
@pytest.mark.parametrize("name", SLIPS)
def test_its_points_its_words_and_a_call_that_fails(judge, name):
    submission, function, score, said, unsaid = SLIPS[name]
    part = next(check.blank.part for check in judge.suite_checks if check.function == function)
    result = judge.grade(submission, "student01", parts=[part])
    own = [cause for cause in causes_in(result) if cause.function == function]
    words = " ".join(f"{cause.title} {cause.hint}" for cause in own)
    assert sum(check.score for check in checks_of(result, function)) == score
    assert said in words and unsaid not in words
    for example in (cause.example for cause in own):
        assert fails_when_pasted(judge, submission.files, example)
        assert example.returned != example.expected
        assert function != "tfidf" or example.call.endswith(".toarray()")


def test_the_lines_of_a_later_method_are_shown(judge):
    (cause,) = causes_in(judge.grade(predicting("self.k + 1"), "s", parts=["knn"]))
    assert "self.k + 1" in cause.slip.excerpt.text and "self.k" in cause.slip.excerpt.variables


def test_dense_lists_get_the_memory_warning_though_nothing_is_lost(judge):
    body = "rows = [[0] * len(words) for _ in docs]; return right(docs, words, binary)"
    submission = wrapping("vectorization", "count_matrix", "docs, words, binary=False", body)
    (cause,) = causes_in(judge.grade(submission, "s", parts=["vectorization"]), free=True)
    assert (cause.points, cause.outcome) == (0, "out_of_memory")


def test_a_skipped_use_of_a_library_is_noted_in_plain_words(judge):
    line = "from sklearn.metrics import f1_score\nfirst, second = f1_score([1], [1])"
    (note,) = judge.grade(edited(metrics=line), "s", parts=["metrics"]).notes
    assert "which is not allowed" in note and "Withheld" not in note


@pytest.mark.parametrize(
    ("function", "old", "new", "score"),
    [
        ("add_word_counts", "text.split()", "text.split(' ')", 0.5),
        pytest.param(
            "sklearn_predict",
            'fit_transform(train["sentence"])',
            'fit([*train["sentence"], *texts]).transform(train["sentence"])',
            1,
            marks=pytest.mark.full,
        ),
    ],
)
def test_a_notebook_function_gets_credit_a_call_and_its_code(judge, function, old, new, score):
    for seed in range(5):  # Other courses in this process must not take the examples away.
        reference_of(judge.course.with_settings(seed=seed))
    source = changed(function, old, new)
    files = {"sentiment.ipynb": bytes(Notebook.solved(**{function: source}))}
    (check,) = checks_of(judge.grade(Submission(files), "s", parts=["notebook"]), function)
    excerpt = check.slips[0].excerpt
    assert check.score == score and check.example.call.count(function) == 1
    assert "sentiment.ipynb, cell" in excerpt.file and new in excerpt.text
    assert "return" in source.split("\n")[excerpt.ended - 1]


def test_an_unreadable_notebook_is_one_cause(judge):
    result = judge.grade(Submission({"sentiment.ipynb": b"{no"}), "s", parts=["notebook"])
    assert [cause.points for cause in causes_in(result)] == [9]


def accuracy_of(result):
    return [check.score for check in result.checks if check.part == "accuracy"]


def pipeline_of(judge, submission):
    return judge.grade(submission, "student01", parts=["vectorization", "knn", "accuracy"])


@pytest.mark.parametrize(
    "name",
    [
        "count_matrix__unknown_raises",
        "majority_vote__takes_rarest",
        pytest.param("tfidf__empty_row_is_nan", marks=pytest.mark.full),
        pytest.param("nearest_neighbors__farthest", marks=pytest.mark.full),
    ],
)
def test_one_slip_costs_half_the_baseline_at_most(judge, name):
    result = pipeline_of(judge, known(name, reference_for(judge.course)))
    assert accuracy_of(result) in ([3.5, 4, 4], [7, 4, 4])
    assert [cause.function for cause in causes_in(result)] == [CATALOGUE[name].function]


def test_a_lent_function_does_not_excuse_another_that_fails_on_the_corpus(judge):
    large = (
        "right = tfidf\ndef tfidf(c, idf):\n    assert c.shape[0] < 200\n    return right(c, idf)"
    )
    work = edited(
        known("count_matrix__unknown_raises", reference_for(judge.course)), vectorization=large
    )
    baseline = next(c for c in pipeline_of(judge, work).checks if c.id == "accuracy.baseline")
    assert (baseline.score, baseline.caused_by) == (0, None)


@pytest.mark.full
@pytest.mark.parametrize(
    ("body", "left"), [("votes[:, 0]", [3.5, 4, 4]), ("votes[:, 0] * 0", [0, 0, 0])]
)
def test_a_waiver_returns_all_that_the_function_cost_and_the_page_adds_up(
    judge, tmp_path, body, left
):
    work = edited(reference_for(judge.course), knn=f"def majority_vote(votes): return {body}")
    result = judge.grade(
        Submission({**work.files, "sentiment.ipynb": bytes(Notebook.solved())}), "s"
    )
    assert accuracy_of(result) == left
    room = GradedClass(tmp_path, [(student(1), result)])
    room.run("override", "student01", "--extra-credit", "--points", 1, "--reason", "A typo")
    tallies = read_html(room.feedback("student01")).select(".overview .tally")
    listed = sum(float(tally.text.replace("\u2212", "-")) for tally in tallies)
    assert listed == float(room.grades("score")["student01"]) - 100
    room.run("override", "--everyone", "--function", "majority_vote", "--waive", "--reason", "Ours")
    assert room.grades("score") == {"student01": "95"}
    assert "get back" in room.feedback("student01")


def test_a_blank_written_answer_is_listed(judge):
    notebook = Notebook.solved(**{question.cell_id: "" for question in COURSE.master.questions})
    result = judge.grade(Submission({"sentiment.ipynb": bytes(notebook)}), "s", parts=["written"])
    assert "has no answer" in read_html(feedback_page(result)).select_one("#causes").text


def test_the_pipelines_loss_goes_to_the_slip_that_caused_it(judge):
    work = known("count_matrix__unknown_raises", reference_for(judge.course))
    result = pipeline_of(judge, known("majority_vote__sorts_in_place", work))
    assert {c.function: c.points for c in causes_in(result)} == {
        "count_matrix": 4,
        "majority_vote": 0.5,
    }


@pytest.mark.parametrize(
    ("module", "function", "head", "body"),
    [
        ("metrics", "accuracy", "a, b", "return right(a, b) ** 1.1"),
        (
            "vectorization",
            "inverse_document_frequency",
            "c",
            "return np.log1p(np.exp(right(c) - 1)) + 1",
        ),
    ],
)
def test_an_unknown_slip_in_a_formula_keeps_a_third(judge, module, function, head, body):
    checks = checks_of(
        judge.grade(wrapping(module, function, head, body), "s", parts=[module]), function
    )
    assert 1 / 3 <= sum(c.score for c in checks) / sum(c.max_score for c in checks) < 1


def test_an_example_does_not_drift_to_a_callees_last_digit(judge):
    source = """
        right = f1
        def f1(a, b, positive=1): return right(a, b, positive) * (1 - 1e-5 * (len(a) == 1))
        def macro_f1(a, b):
            return f1(a, b, max([*a, *b])) / len({*a, *b}) if len(a) + len(b) else 0.0
    """
    example = causes_in(judge.grade(edited(metrics=source), "s", parts=["metrics"]))[0].example
    assert abs(float(example.returned) - float(example.expected)) > 0.01


def test_a_hint_on_a_free_edge_is_about_its_own_example(judge):
    result = judge.grade(known("temporal_split__cutoff_is_past"), "s", parts=["tuning"])
    for cause in causes_in(result, free=True):
        assert ("nan" in cause.example.call) == ("neither before" in cause.hint)
