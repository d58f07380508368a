"""One right solution, as it might be written for each allowed Python, NumPy and pandas."""

import json
import textwrap

from autograder.common import versions
from autograder.submission import Submission
from tests.support.bundled import ASSIGNMENT
from tests.support.edits import REFERENCE, edited


def with_answer(function, source, base=REFERENCE):
    """`base`, with this in the notebook's answer cell."""
    name = ASSIGNMENT.notebook
    notebook = json.loads(base.files[name])
    (cell,) = (cell for cell in notebook["cells"] if cell["id"] == function)
    cell["source"] = textwrap.dedent(source)
    return Submission({**base.files, name: json.dumps(notebook).encode()})


def claiming(submission, **claimed):
    """With a record of the grader's own versions, but for these."""
    claim = {"format": 1, "versions": versions.installed() | claimed}
    return Submission({**submission.files, versions.FILE_NAME: json.dumps(claim).encode()})


def _accuracy(top, answer):
    source = f"_right = accuracy\n{top}\ndef accuracy(y_true, y_pred):\n"
    return edited(metrics=f"{source}    right = _right(y_true, y_pred)\n    return {answer}\n")


NESTED_QUOTES = edited(
    knn="""
    _distances = pairwise_distances
    def pairwise_distances(queries, train, metric="cosine"):
        if metric not in ("cosine", "euclidean", "jaccard"):
            raise ValueError(f"metric must be one of {", ".join(["cosine", "jaccard"])}")
        return _distances(queries, train, metric)
    """
)
BATCHED = edited(
    vectorization="""
    import itertools
    _counts = count_matrix
    def count_matrix(docs, vocabulary, binary=False):
        return _counts([doc for (doc,) in itertools.batched(docs, 1)], vocabulary, binary)
    """
)
IN1D = edited(
    knn="""
    _vote = majority_vote
    def majority_vote(neighbor_labels):
        votes = _vote(neighbor_labels)
        return votes[np.in1d(votes, neighbor_labels)]
    """
)
APPLYMAP = with_answer(
    "add_word_counts",
    """
    def add_word_counts(frame):
        counts = frame[["sentence"]].applymap(lambda text: len(text.split()))
        return frame.assign(words=counts["sentence"])
    """,
)
CHAINED_ASSIGNMENT = with_answer(
    "add_word_counts",
    """
    def add_word_counts(frame):
        frame = frame.assign(words=0)
        frame["words"][:] = [len(text.split()) for text in frame["sentence"]]
        return frame
    """,
)
# pandas 2 reads a number as a position where the labels are text. Nothing in pandas 3 says so.
BY_POSITION = with_answer(
    "add_word_counts",
    """
    def add_word_counts(frame):
        rows = (row for _, row in frame[["sentence"]].iterrows())
        return frame.assign(words=[len(row[0].split()) for row in rows])
    """,
)
# Each passes a case or two on pandas 3 as well.
OLD_PANDAS_CONFIDENCE = edited(
    confidence="""
    def reliability_table(confidences, correct):
        frame = pd.DataFrame({"confidence": np.asarray(confidences, float), "right": np.asarray(correct, float)})
        if frame.empty:
            return pd.DataFrame({"confidence": [], "count": [], "accuracy": []})
        def summary(group):
            return pd.Series({"confidence": group["confidence"].iloc[0], "count": len(group), "accuracy": group["right"].mean()})
        return frame.groupby("confidence").apply(summary).reset_index(drop=True)

    def accuracy_at_confidence(confidences, correct, threshold):
        kept = pd.Series(np.asarray(confidences) >= threshold)
        if not kept.any():
            return 0.0, 0.0
        right = pd.Series(np.array(correct, float))
        right.values[~kept.values] = 0
        return kept.mean(), right.sum() / kept.sum()
    """
)
TEMPLATE_STRING = _accuracy("", 't"{right}".values[0]')
NOTEBOOK_QUOTES = with_answer(
    "add_word_counts",
    """
    %config InlineBackend.figure_format = "retina"
    def add_word_counts(frame):
        return frame.assign(words=[len(f"{r["sentence"]}".split()) for _, r in frame.iterrows()])
    """,
)

# By name: the solution, and the part that it differs in.
IDIOMS = {
    "Python 3.11: imp": (_accuracy("import imp", "imp and right"), "metrics"),
    "Python 3.12: nested quotes": (NESTED_QUOTES, "knn"),
    "Python 3.12: nested quotes, notebook": (NOTEBOOK_QUOTES, "notebook"),
    "Python 3.12: itertools.batched": (BATCHED, "vectorization"),
    "Python 3.13: type defaults": (
        _accuracy("type Share = float\ndef same[T = Share](x: T) -> T: return x", "same(right)"),
        "metrics",
    ),
    "Python 3.13: math.fma": (_accuracy("from math import fma", "fma(right, 1, 0)"), "metrics"),
    "Python 3.14: except A, B": (
        _accuracy("try: one = int('1')\nexcept TypeError, ValueError: one = 0", "one * right"),
        "metrics",
    ),
    "Python 3.14: t-string": (TEMPLATE_STRING, "metrics"),
    "Python 3.15: lazy import, unpacking": (
        _accuracy("lazy import math", "math.fsum([*row for row in [[right], [0]]])"),
        "metrics",
    ),
    "Python 3.15: frozendict": (_accuracy("", "frozendict(a=right)['a']"), "metrics"),
    "NumPy 2.0: in1d": (IN1D, "knn"),
    "NumPy 2.5: sort(descending=)": (
        _accuracy("", "np.sort([0.0, right], descending=True)[0]"),
        "metrics",
    ),
    "pandas 2.2: applymap": (APPLYMAP, "notebook"),
    "pandas 2.2: chained assignment": (CHAINED_ASSIGNMENT, "notebook"),
    "pandas 2.2: a number as a position": (BY_POSITION, "notebook"),
    "pandas 2.2: a group's column, and writing to .values": (OLD_PANDAS_CONFIDENCE, "confidence"),
    "Python 3.12: a generic helper, notebook": (
        with_answer(
            "add_word_counts",
            """
            type Texts = list[str]
            GAP = f"{" "}"
            def word_totals[T](texts: Texts) -> list[int]:
                return [len(GAP.join(text.split()).split(GAP)) if text.split() else 0 for text in texts]
            def add_word_counts(frame):
                return frame.assign(words=word_totals(frame["sentence"]))
            """,
        ),
        "notebook",
    ),
    "Python 3.14: t-string, notebook": (
        with_answer(
            "add_word_counts",
            """
            def add_word_counts(frame):
                texts = (t"{text}".values[0] for text in frame["sentence"])
                return frame.assign(words=[len(text.split()) for text in texts])
            """,
        ),
        "notebook",
    ),
    "Python 3.12: a decorator, below the stub": (
        edited(
            metrics="""
            import typing
            _recall = recall
            def recall(y_true, y_pred, positive=1):
                raise NotImplementedError
            @typing.override
            def recall(y_true, y_pred, positive=1):
                return _recall(y_true, y_pred, positive)
            """
        ),
        "metrics",
    ),
    "Python 3.12: in a helper file": (
        edited(
            _accuracy("from helper import dot", "dot([right], [1])"),
            {"helper.py": "from math import sumprod as dot"},
        ),
        "metrics",
    ),
    "pandas 3.1: col": (
        with_answer(
            "add_word_counts",
            """
            def add_word_counts(frame):
                return frame.assign(words=pd.col("sentence").map(lambda text: len(text.split())))
            """,
        ),
        "notebook",
    ),
}
