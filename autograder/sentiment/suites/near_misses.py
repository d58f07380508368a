"""Answers that are right but for one thing, and symptoms that only this assignment has."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from autograder.common.compare import is_same
from autograder.judge.cases.calls import Case
from autograder.judge.cases.likeness import is_reordered, numbers_in
from autograder.judge.cases.topics import EDGE_SHARE, NearMiss, Symptom
from autograder.sentiment.suites.helpers import lengths
from autograder.sentiment.suites.neighbors import model_in


def _is_stemmed(tokens: Any, case: Case) -> bool:
    return is_same(tokens, case.reference_module("vectorization").preprocess(case.arguments[0]))


def _letters(tokens: Any) -> str:
    return re.sub(r"[^a-z]", "", "".join(tokens)) if isinstance(tokens, list) else "?"


def _marks(tokens: Any) -> int:
    return len(re.findall(r"[^\w\s]", "".join(tokens)))


def _is_split_otherwise(case: Case, answer: Any) -> bool:
    return _letters(answer.value) == _letters(case.expected)


STEMS_ANYWAY = NearMiss(
    "V2", "stems when told not to", "Your tokens are stemmed even with `stem=False`.", _is_stemmed
)


def _are_most_of_the_stems(tokens: Any, case: Case) -> bool:
    stems = iter(case.expected)
    is_most = 3 * len(tokens) >= 2 * len(case.expected)
    return case.rule == "V2" and is_most and all(token in stems for token in tokens)


DROPS_TOKENS = NearMiss(
    "V1",
    "leaves out some tokens",
    "Your stems are right, but every token must stay, however short or common.",
    _are_most_of_the_stems,
)
_USE_THE_TOKENIZER = "Rule V1 names the tokenizer to use: NLTK's `wordpunct_tokenize`."
OF_TOKENS = (
    Symptom(
        "needs_a_download",
        "You use a part of NLTK that needs downloaded data, such as `word_tokenize` or its stop "
        "words. The grader has none, and downloading it would not help. Rule V1 asks for "
        "`wordpunct_tokenize`, which needs no download, and keeps every token.",
        lambda _, answer: "LookupError" in answer.classes and "Resource" in answer.detail,
        hides_error=True,
    ),
    Symptom(
        "loses_punctuation",
        f"Punctuation goes missing from your tokens, and it must stay. {_USE_THE_TOKENIZER}",
        lambda case, answer: _marks(answer.value) < _marks(case.expected),
    ),
    Symptom(
        "splits_otherwise",
        f"Your tokens are not cut at the right places, or lose characters. {_USE_THE_TOKENIZER}",
        _is_split_otherwise,
    ),
    Symptom(
        "stems_otherwise",
        "You have the right number of tokens, but they are not the stems that NLTK's default "
        "`PorterStemmer` gives. Pass each token through it, once, and change nothing else.",
        lambda case, answer: case.rule == "V2" and len(answer.value) == len(case.expected),
    ),
)

OTHER_NUMBERS = NearMiss(
    "V3",
    "numbers the right tokens wrongly",
    "You keep the right tokens, but their columns must run from 0, in sorted order, with no gaps.",
    lambda got, case: (
        got.keys() == case.expected.keys()
        and len({int(column) for column in got.values()}) == len(got)
    ),
)


def _by_metric(metric: str) -> Any:
    return lambda case, answer: is_same(
        answer.value, case.reference_module("knn").pairwise_distances(*case.arguments[:2], metric)
    )


def _refuses_its_metric(case: Case, answer: Any) -> bool:
    (metric,) = (argument for argument in case.arguments if isinstance(argument, str))
    is_named = re.search(f"metric|{metric}", answer.detail, re.IGNORECASE)
    refusals = ("NotImplementedError", *(("ValueError", "KeyError") if is_named else ()))
    return not case.raises and answer.classes[0] in refusals


FALLBACKS = [
    Symptom(
        f"falls_back_on_{name}",
        f"For this name you give the {name} distance. Give each metric its own branch.",
        _by_metric(name),
    )
    for name in ("cosine", "euclidean")
]
OF_METRICS = (
    Symptom(
        "lacks_a_metric",
        "It refuses this metric, which is one of the three that the handout asks for.",
        _refuses_its_metric,
    ),
)


def _wins_or_ties(got: Any, case: Case) -> bool:
    """Rows as far as the last neighbour may count or not."""
    model, labels, distances = model_in(case)
    for label, row in zip(got, distances, strict=True):
        last = np.sort(row)[model.k - 1]
        possible, certain = row <= last + 1e-9, row < last - 1e-9
        rivals = Counter(labels[possible if possible.sum() == model.k else certain])
        if np.sum(labels[possible] == label) < max(rivals.values(), default=1):
            return False
    return case.steps[-1].name == "predict"


BREAKS_TIES_OTHERWISE = NearMiss(
    "K8",
    "goes wrong when labels tie",
    "Your predictions are right unless the vote is tied. A tie goes to the smallest label.",
    _wins_or_ties,
    share=EDGE_SHARE,
)


def _has_one_too_many(got: Any, case: Case) -> bool:
    model, labels, distances = model_in(case)
    votes = labels[np.argsort(distances, axis=1, kind="stable")[:, : model.k + 1]]
    winners = case.reference_module("knn").majority_vote(votes)
    # Rows at one distance may come in another order.
    return case.steps[-1].name == "predict" and np.mean(winners == np.asarray(got)) >= 0.9


ONE_TOO_MANY = NearMiss(
    "K11",
    "lets one neighbour too many vote",
    "Your predictions are those of k + 1 neighbours. Exactly k must vote.",
    _has_one_too_many,
)


def _are_unsorted(got: Any, case: Case) -> bool:
    order = np.argsort(got[0], axis=1)
    case.comparison([np.take_along_axis(np.asarray(half), order, 1) for half in got], case.expected)
    return True


def _are_swapped(got: Any, case: Case) -> bool:
    case.comparison(got[::-1], case.expected)
    return isinstance(case.expected, tuple)


UNSORTED = NearMiss(
    "K5",
    "has the right neighbours in another order",
    "You find the right neighbours, but the nearest must come first.",
    _are_unsorted,
)


def swapped(rule: str) -> NearMiss:
    advice = "Both of your results are right, but they come in the other order."
    return NearMiss(rule, "swaps its two results", advice, _are_swapped)


def _are_unscaled(parts: Any, case: Case) -> bool:
    scale = np.prod([lengths(row) for row in case.arguments[:2]])
    return is_same({token: part / scale for token, part in parts.items()}, case.expected)


def _has_the_columns(got: pd.DataFrame, expected: pd.DataFrame) -> bool:
    """Under any names, and among any others."""
    return len(got) > 0 and all(
        any(is_same(column, wanted) for _, column in got.items()) for _, wanted in expected.items()
    )


WITH_ZEROS = NearMiss(
    "K9",
    "lists tokens that are not shared",
    "Your parts are right, but tokens that the rows do not share must be left out, not given 0.",
    lambda got, case: case.expected and is_same({t: v for t, v in got.items() if v}, case.expected),
)
AS_PAIRS = NearMiss(
    "K9",
    "does not return a dict",
    "Your tokens and parts are right, but the result must be a dict.",
    lambda got, case: case.expected and is_same(dict(got), case.expected),
)
NOT_SCALED = NearMiss(
    "K9",
    "is right only for rows of length 1",
    "Your parts add up to the dot product. The rows can have any length, and the parts must add "
    "up to their cosine similarity.",
    _are_unscaled,
)
NAN_FOR_NO_VOTES = NearMiss(
    "C1",
    "gives NaN for a class with no vote",
    "Your shares are right, but a class with no vote has the share 0, not NaN.",
    lambda got, case: is_same(np.nan_to_num(numbers_in(got)), case.expected),
)
OTHER_COLUMNS = NearMiss(
    "C3",
    "has the right values under other columns",
    "Your values are right, but the result must be a DataFrame with exactly the columns "
    "`confidence`, `count` and `accuracy`.",
    lambda got, case: _has_the_columns(pd.DataFrame(got), case.expected),
)
OTHER_NAMES = Symptom(
    "reads_other_columns",
    "You ask the table for something that it does not have. It is a DataFrame with the columns "
    "`confidence`, `count` and `accuracy`.",
    lambda _, answer: answer.classes[0] == "KeyError",
)
NOT_A_DICT = NearMiss(
    "T2",
    "does not return a dict",
    "Your accuracies are right, but the result must be a dict from each k to its accuracy.",
    lambda got, case: _has_the_columns(pd.DataFrame(got), pd.DataFrame([*case.expected.values()])),
)
EXTRA_COLUMNS = NearMiss(
    "T3",
    "adds a column",
    "Each part has the right rows, but it must have only the frame's own columns. "
    "`reset_index` adds one, unless it is told to drop the index.",
    lambda got, case: is_same([half[case.arguments[0].columns] for half in got], case.expected),
)
ROWS_REORDERED = NearMiss(
    "C3",
    "has the right rows in another order",
    "Your rows are right, but the confidences must ascend.",
    lambda got, case: len(got) > 1 and is_reordered(got, case.expected),
)
CONFIDENCE_AS_INDEX = NearMiss(
    "C3",
    "keeps the confidences in the index",
    "Your values are right, but `confidence` must be a column, not the index.",
    lambda got, case: is_same(got.assign(confidence=got.index), case.expected),
)


def _same_halves(got: Any, expected: Any) -> bool:
    is_pair = len(got) == 2 and all(isinstance(half, pd.DataFrame) for half in got)
    return is_pair and all(map(is_reordered, got, expected))


def _apart_from_the_cutoff(got: Any, case: Case) -> bool:
    _, column, cutoff = case.arguments
    halves = ([half[half[column] != cutoff] for half in pair] for pair in (got, case.expected))
    return _same_halves(*halves)


SPLIT_REORDERED = NearMiss(
    "T3",
    "has the right rows in another order",
    "Each part has the right rows, but they must stay in the frame's own order.",
    lambda got, case: _same_halves(got, case.expected),
)
AT_THE_CUTOFF = NearMiss(
    "T3",
    "misplaces the rows at the cutoff",
    "A row exactly at the cutoff is not before it. It belongs to the future, and only there.",
    _apart_from_the_cutoff,
)
