"""Known mistakes in metrics.py. Each docstring is the hint that the student reads."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from metrics import accuracy as right_accuracy
from metrics import confusion_counts as right_confusion_counts
from metrics import f1 as right_f1
from metrics import macro_f1 as right_macro_f1
from metrics import majority_baseline as right_majority_baseline
from metrics import precision as right_precision
from metrics import recall as right_recall

Label = int | str
Counts = tuple[int, int, int, int]


def _share(part: float, whole: float, if_undefined: float = 0.0) -> float:
    return part / whole if whole else if_undefined


def _zipped(y_true: Any, y_pred: Any) -> tuple[list[Label], list[Label]]:
    shorter = min(len(y_true), len(y_pred))
    return list(y_true)[:shorter], list(y_pred)[:shorter]


def _subscripted(y_true: Any, y_pred: Any) -> tuple[list[Label], list[Label]]:
    if len(y_true) != len(y_pred):
        raise ValueError("different lengths")
    positions = range(len(y_true))
    return [y_true[i] for i in positions], [y_pred[i] for i in positions]


def _aligned(y_true: Any, y_pred: Any) -> tuple[Any, Any]:
    if len(y_true) != len(y_pred):
        raise ValueError("different lengths")
    both = pd.DataFrame({"true": y_true, "pred": y_pred})
    return both["true"], both["pred"]


def confusion_counts__swaps_fp_and_fn(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """Your false positives and false negatives are swapped. The second word says what was
    predicted, and the first whether that was right."""
    return right_confusion_counts(y_pred, y_true, positive)


def confusion_counts__swaps_tp_and_tn(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """Your true positives and true negatives are swapped."""
    tp, fp, fn, tn = right_confusion_counts(y_true, y_pred, positive)
    return tn, fp, fn, tp


def confusion_counts__swaps_classes(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """Your counts come as (tn, fn, fp, tp), as if `positive` were the negative class."""
    return right_confusion_counts(y_true, y_pred, positive)[::-1]


def confusion_counts__puts_tn_second(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """Your counts come as (tp, tn, fp, fn). Compare that with the handout's order."""
    tp, fp, fn, tn = right_confusion_counts(y_true, y_pred, positive)
    return tp, tn, fp, fn


def confusion_counts__swaps_fn_and_tn(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """Your false negatives and true negatives are swapped. Check the handout's order."""
    tp, fp, fn, tn = right_confusion_counts(y_true, y_pred, positive)
    return tp, fp, tn, fn


def confusion_counts__ignores_positive(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """You always take 1 as the positive label, whatever `positive` says."""
    return right_confusion_counts(y_true, y_pred)


def confusion_counts__wrong_default(y_true: Any, y_pred: Any, positive: Label = 0) -> Counts:
    """When `positive` is not given, you take 0. Compare your default with the handout's."""
    return right_confusion_counts(y_true, y_pred, positive)


def confusion_counts__zero_is_unset(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """With `positive=0` you take 1 instead. In Python 0 is false, but it is a valid label."""
    return right_confusion_counts(y_true, y_pred, positive or 1)


def confusion_counts__negative_is_0(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """You count only the label 0 as negative. Every label other than `positive` is."""
    right_confusion_counts(y_true, y_pred)
    pairs = Counter(zip(y_true, y_pred, strict=True))
    return pairs[positive, positive], pairs[0, positive], pairs[positive, 0], pairs[0, 0]


def confusion_counts__tn_must_match(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """You count a true negative only when the two labels are equal. Two different labels that
    are both not `positive` make one too."""
    tp, fp, fn, _ = right_confusion_counts(y_true, y_pred, positive)
    return tp, fp, fn, sum(t == p != positive for t, p in zip(y_true, y_pred, strict=True))


def confusion_counts__mismatch_is_fn(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """You count a mix-up of two negative labels as a false negative. Only whether each label is
    `positive` matters."""
    tp, fp, _, tn = confusion_counts__tn_must_match(y_true, y_pred, positive)
    return tp, fp, len(y_true) - tp - fp - tn, tn


def confusion_counts__mismatch_is_fp(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """You count a mix-up of two negative labels as a false positive. Only whether each label is
    `positive` matters."""
    tp, _, fn, tn = confusion_counts__tn_must_match(y_true, y_pred, positive)
    return tp, len(y_true) - tp - fn - tn, fn, tn


def confusion_counts__gives_fractions(y_true: Any, y_pred: Any, positive: Label = 1) -> Any:
    """You return fractions of the examples. These should be plain counts."""
    return tuple(_share(n, len(y_true)) for n in right_confusion_counts(y_true, y_pred, positive))


def confusion_counts__truncates(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """Vectors of different lengths get an answer instead of a ValueError. Is there a check, and
    does its error reach the caller? `zip` alone stops silently at the shorter one."""
    return right_confusion_counts(*_zipped(y_true, y_pred), positive)


def confusion_counts__subscripts_series(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """You look labels up by a Series' index: `series[i]` is not its i-th value. Match the
    vectors by position."""
    return right_confusion_counts(*_subscripted(y_true, y_pred), positive)


def confusion_counts__aligns_series(y_true: Any, y_pred: Any, positive: Label = 1) -> Counts:
    """Two Series get paired by their indexes, as pandas does by default. Match them by
    position."""
    return right_confusion_counts(*_aligned(y_true, y_pred), positive)


def confusion_counts__compares_lists(y_true: Any, y_pred: Any, positive: Label = 1) -> Any:
    """Plain lists give wrong counts. On a list, `==` gives one answer for the whole list, not
    one per element."""
    right_confusion_counts(y_true, y_pred)
    real, called = np.asarray(y_true == positive), np.asarray(y_pred == positive)
    return tuple(np.sum(t & p) for p in (called, ~called) for t in (real, ~real))


def accuracy__is_a_percentage(y_true: Any, y_pred: Any) -> float:
    """You return a percentage. Accuracy here is a fraction, from 0 to 1."""
    return 100 * right_accuracy(y_true, y_pred)


def accuracy__rounds_to_2_places(y_true: Any, y_pred: Any) -> float:
    """You round to two places. Round only when you print: close settings differ by less."""
    return round(right_accuracy(y_true, y_pred), 2)


def accuracy__rounds_to_3_places(y_true: Any, y_pred: Any) -> float:
    """You round to three places. Round only when you print."""
    return round(right_accuracy(y_true, y_pred), 3)


def accuracy__rounds_to_4_places(y_true: Any, y_pred: Any) -> float:
    """You round to four places. Round only when you print."""
    return round(right_accuracy(y_true, y_pred), 4)


def accuracy__is_a_count(y_true: Any, y_pred: Any) -> int:
    """You return the number of right predictions, not their fraction."""
    return round(right_accuracy(y_true, y_pred) * len(y_true))


def accuracy__floors(y_true: Any, y_pred: Any) -> int:
    """Your accuracy is 0 unless every prediction is right. It should be a fraction: check how
    you compare and how you divide."""
    return int(right_accuracy(y_true, y_pred))


def accuracy__is_error_rate(y_true: Any, y_pred: Any) -> float:
    """You measure the predictions that are wrong, not those that are right."""
    return 1 - right_accuracy(y_true, y_pred) if len(y_true) + len(y_pred) else 0.0


def accuracy__assumes_two_classes(y_true: Any, y_pred: Any) -> float:
    """You count any two labels other than 1 as a match. (tp + tn) / n is the accuracy only when
    the labels are 1 and one other."""
    tp, _, _, tn = right_confusion_counts(y_true, y_pred)
    return _share(tp + tn, len(y_true))


def accuracy__counts_only_tp(y_true: Any, y_pred: Any) -> float:
    """You count only right predictions of the label 1. A right prediction of any label counts."""
    return _share(right_confusion_counts(y_true, y_pred)[0], len(y_true))


def accuracy__is_balanced(y_true: Any, y_pred: Any) -> float:
    """You average the recall of each class. Plain accuracy gives each example the same weight."""
    right_accuracy(y_true, y_pred)
    recalls = [right_recall(y_true, y_pred, label) for label in np.unique(y_true)]
    return _share(sum(recalls), len(recalls))


def accuracy__empty_raises(y_true: Any, y_pred: Any) -> float:
    """With no predictions you divide by zero. The handout says what such a ratio is."""
    return accuracy__is_a_count(y_true, y_pred) / len(y_true)


def accuracy__empty_is_nan(y_true: Any, y_pred: Any) -> float:
    """With no predictions you return NaN, the mean of nothing. The handout says what a ratio
    with denominator 0 is."""
    return _share(accuracy__is_a_count(y_true, y_pred), len(y_true), np.nan)


def accuracy__empty_is_one(y_true: Any, y_pred: Any) -> float:
    """With no predictions you return 1. The handout says what a ratio with denominator 0 is."""
    return _share(accuracy__is_a_count(y_true, y_pred), len(y_true), 1.0)


def accuracy__truncates(y_true: Any, y_pred: Any) -> float:
    """Vectors of different lengths get an answer instead of a ValueError. Is there a check, and
    does its error reach the caller? `zip` alone stops silently at the shorter one."""
    return _share(accuracy__is_a_count(*_zipped(y_true, y_pred)), len(y_true))


def accuracy__broadcasts(y_true: Any, y_pred: Any) -> float:
    """A vector of length 1 gets an answer beside a longer one, because NumPy repeats it. Do not
    leave the length check to NumPy."""
    return float(np.mean(np.asarray(y_true) == np.asarray(y_pred))) if len(y_true) else 0.0


def accuracy__empty_comes_first(y_true: Any, y_pred: Any) -> float:
    """An empty `y_true` gets an answer even when `y_pred` is not empty. Think about the order of
    your two checks."""
    return right_accuracy(y_true, y_pred) if len(y_true) else 0.0


def accuracy__asserts_lengths(y_true: Any, y_pred: Any) -> float:
    """Different lengths raise AssertionError. The handout names the exception to raise."""
    assert len(y_true) == len(y_pred)
    return right_accuracy(y_true, y_pred)


def accuracy__subscripts_series(y_true: Any, y_pred: Any) -> float:
    """You look labels up by a Series' index: `series[i]` is not its i-th value. Match the
    vectors by position."""
    return right_accuracy(*_subscripted(y_true, y_pred))


def accuracy__aligns_series(y_true: Any, y_pred: Any) -> float:
    """Two Series get paired by their indexes, as pandas does by default. Match them by
    position."""
    return right_accuracy(*_aligned(y_true, y_pred))


def accuracy__compares_as_given(y_true: Any, y_pred: Any) -> float:
    """You use `==` on the vectors as they arrive. Two lists then give one answer for the whole
    list, and two Series must have the same index."""
    right_accuracy(y_true, y_pred)
    return float(np.mean(y_true == y_pred)) if len(y_true) else 0.0


def _of_counts(formula: Callable[..., float], y_true: Any, y_pred: Any, positive: Label) -> float:
    return formula(*right_confusion_counts(y_true, y_pred, positive))


def precision__is_recall(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Your answers match recall. Precision asks about the examples that were predicted
    positive, rightly or not."""
    return right_recall(y_true, y_pred, positive)


def precision__is_accuracy(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Your answers count true negatives too, as accuracy does. Precision looks only at the
    examples that were predicted positive."""
    tp, _, _, tn = right_confusion_counts(y_true, y_pred, positive)
    return _share(tp + tn, len(y_true))


def precision__divides_by_all(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You divide by the number of all examples. Precision looks only at those that were
    predicted positive."""
    return _share(right_confusion_counts(y_true, y_pred, positive)[0], len(y_true))


def precision__divides_by_fp(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You divide by the false positives alone. Which examples were predicted positive?"""
    return _of_counts(lambda tp, fp, *_: _share(tp, fp), y_true, y_pred, positive)


def precision__divides_by_right(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You divide by tp + tn, the right predictions. Which examples were predicted positive?"""
    return _of_counts(lambda tp, fp, fn, tn: _share(tp, tp + tn), y_true, y_pred, positive)


def precision__ignores_positive(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You always take 1 as the positive label, whatever `positive` says."""
    return right_precision(y_true, y_pred)


def precision__wrong_default(y_true: Any, y_pred: Any, positive: Label = 0) -> float:
    """When `positive` is not given, you take 0. Compare your default with the handout's."""
    return right_precision(y_true, y_pred, positive)


def precision__undefined_raises(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When nothing is predicted positive you divide by zero. The handout says what such a ratio
    is."""
    return _of_counts(lambda tp, fp, *_: tp / (tp + fp), y_true, y_pred, positive)


def precision__undefined_is_nan(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When nothing is predicted positive you return NaN, which is NumPy's 0 / 0. The handout
    says what such a ratio is."""
    return _of_counts(lambda tp, fp, *_: _share(tp, tp + fp, np.nan), y_true, y_pred, positive)


def precision__undefined_is_one(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When nothing is predicted positive you return 1, which would reward never saying yes."""
    return _of_counts(lambda tp, fp, *_: _share(tp, tp + fp, 1.0), y_true, y_pred, positive)


def precision__adds_one_below(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Your denominator is too large by 1. Guard against zero without changing other answers."""
    return _of_counts(lambda tp, fp, *_: tp / (tp + fp + 1), y_true, y_pred, positive)


def precision__is_a_percentage(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You return a percentage. Precision here is a fraction, from 0 to 1."""
    return 100 * right_precision(y_true, y_pred, positive)


def precision__rounds(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You round to two places. Round only when you print."""
    return round(right_precision(y_true, y_pred, positive), 2)


def precision__truncates(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Vectors of different lengths get an answer instead of a ValueError. Is there a check, and
    does its error reach the caller? `zip` alone stops silently at the shorter one."""
    return right_precision(*_zipped(y_true, y_pred), positive)


def recall__is_precision(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Your answers match precision. Recall asks about the examples that really are positive,
    found or not."""
    return right_precision(y_true, y_pred, positive)


def recall__is_specificity(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You measure how many of the negative examples were found. Recall is about the positive
    ones."""
    return _of_counts(lambda tp, fp, fn, tn: _share(tn, tn + fp), y_true, y_pred, positive)


def recall__is_miss_rate(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You measure the positive examples that were missed, not those that were found."""
    return _of_counts(lambda tp, fp, fn, tn: _share(fn, tp + fn), y_true, y_pred, positive)


def recall__divides_by_all(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You divide by the number of all examples. Recall looks only at those that really are
    positive."""
    return _share(right_confusion_counts(y_true, y_pred, positive)[0], len(y_true))


def recall__divides_by_right(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You divide by tp + tn, the right predictions. Which examples really are positive?"""
    return _of_counts(lambda tp, fp, fn, tn: _share(tp, tp + tn), y_true, y_pred, positive)


def recall__ignores_positive(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You always take 1 as the positive label, whatever `positive` says."""
    return right_recall(y_true, y_pred)


def recall__wrong_default(y_true: Any, y_pred: Any, positive: Label = 0) -> float:
    """When `positive` is not given, you take 0. Compare your default with the handout's."""
    return right_recall(y_true, y_pred, positive)


def recall__undefined_raises(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When no example is positive you divide by zero. The handout says what such a ratio is."""
    return _of_counts(lambda tp, _, fn, tn: tp / (tp + fn), y_true, y_pred, positive)


def recall__undefined_is_nan(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When no example is positive you return NaN, which is NumPy's 0 / 0. The handout says what
    such a ratio is."""
    return _of_counts(lambda tp, _, fn, tn: _share(tp, tp + fn, np.nan), y_true, y_pred, positive)


def recall__undefined_is_one(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When no example is positive you return 1. The handout says what a ratio with denominator
    0 is."""
    return _of_counts(lambda tp, _, fn, tn: _share(tp, tp + fn, 1.0), y_true, y_pred, positive)


def recall__rounds(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You round to two places. Round only when you print."""
    return round(right_recall(y_true, y_pred, positive), 2)


def recall__truncates(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Vectors of different lengths get an answer instead of a ValueError. Is there a check, and
    does its error reach the caller? `zip` alone stops silently at the shorter one."""
    return right_recall(*_zipped(y_true, y_pred), positive)


def _of_rates(formula: Callable[..., float], y_true: Any, y_pred: Any, positive: Label) -> float:
    p, r = right_precision(y_true, y_pred, positive), right_recall(y_true, y_pred, positive)
    return formula(p, r)


def f1__is_arithmetic_mean(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You take the ordinary mean of precision and recall. The harmonic mean stays low when
    either is low."""
    return _of_rates(lambda p, r: (p + r) / 2, y_true, y_pred, positive)


def f1__is_geometric_mean(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You take the geometric mean of precision and recall, not the harmonic mean."""
    return _of_rates(lambda p, r: (p * r) ** 0.5, y_true, y_pred, positive)


def f1__is_the_product(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You return precision times recall. A mean of two equal numbers should be that number."""
    return _of_rates(lambda p, r: p * r, y_true, y_pred, positive)


def f1__is_halved(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Your F1 is half of what it should be. Perfect predictions should score 1."""
    return right_f1(y_true, y_pred, positive) / 2


def f1__lacks_brackets(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You divide by precision alone and then add recall. Check the brackets."""
    return _of_rates(lambda p, r: _share(2 * p * r, p) + r, y_true, y_pred, positive)


def f1__clamps_denominator(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Your F1 is too low when precision and recall sum to less than 1, because you never divide
    by less than 1. Only 0 needs a guard."""
    return _of_rates(lambda p, r: 2 * p * r / max(p + r, 1), y_true, y_pred, positive)


def f1__is_jaccard(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You compute tp / (tp + fp + fn). Work F1 out again from precision and recall, and see how
    often the true positives count."""
    return _of_counts(lambda tp, fp, fn, _: _share(tp, tp + fp + fn), y_true, y_pred, positive)


def f1__ignores_positive(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You always take 1 as the positive label, whatever `positive` says."""
    return right_f1(y_true, y_pred)


def f1__recall_ignores_positive(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Your precision is for `positive`, but your recall is always for the label 1."""
    p, r = right_precision(y_true, y_pred, positive), right_recall(y_true, y_pred)
    return _share(2 * p * r, p + r)


def f1__precision_ignores_positive(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """Your recall is for `positive`, but your precision is always for the label 1."""
    return f1__recall_ignores_positive(y_pred, y_true, positive)


def f1__wrong_default(y_true: Any, y_pred: Any, positive: Label = 0) -> float:
    """When `positive` is not given, you take 0. Compare your default with the handout's."""
    return right_f1(y_true, y_pred, positive)


def f1__undefined_raises(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When precision and recall are both 0 you divide by zero. The handout says what such a
    ratio is."""
    return _of_rates(lambda p, r: 2 * p * r / (p + r), y_true, y_pred, positive)


def f1__undefined_is_nan(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When precision and recall are both 0 you return NaN, which is NumPy's 0 / 0. The handout
    says what such a ratio is."""
    return right_f1(y_true, y_pred, positive) or np.nan


def f1__undefined_is_one(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When precision and recall are both 0 you return 1, the best score for the worst case."""
    return right_f1(y_true, y_pred, positive) or 1.0


def f1__absent_label_raises(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """When `positive` is in neither vector you divide by zero. The handout says what such a
    ratio is."""
    return _of_counts(lambda tp, fp, fn, _: 2 * tp / (2 * tp + fp + fn), y_true, y_pred, positive)


def f1__rounds(y_true: Any, y_pred: Any, positive: Label = 1) -> float:
    """You round to two places. Round only when you print."""
    return round(right_f1(y_true, y_pred, positive), 2)


def _mean_over(labels: Any, y_true: Any, y_pred: Any, score: Callable[..., float]) -> float:
    right_accuracy(y_true, y_pred)
    return _share(sum(score(y_true, y_pred, label) for label in labels), len(labels))


def _either(y_true: Any, y_pred: Any) -> list[Label]:
    return sorted({*y_true, *y_pred})


def macro_f1__only_true_labels(y_true: Any, y_pred: Any) -> float:
    """You average over the labels of `y_true` only. A label that is predicted but never true
    has an F1 too."""
    return _mean_over(_either(y_true, []), y_true, y_pred, right_f1)


def macro_f1__only_predicted_labels(y_true: Any, y_pred: Any) -> float:
    """You average over the predicted labels only, so ignoring a class would cost nothing."""
    return _mean_over(_either([], y_pred), y_true, y_pred, right_f1)


def macro_f1__only_shared_labels(y_true: Any, y_pred: Any) -> float:
    """You average over the labels found in both vectors. A label in either one counts."""
    return _mean_over(sorted({*y_true} & {*y_pred}), y_true, y_pred, right_f1)


def macro_f1__assumes_0_and_1(y_true: Any, y_pred: Any) -> float:
    """You average over the labels 0 and 1, whatever the data holds. There may be more classes,
    or strings."""
    return _mean_over([0, 1], y_true, y_pred, right_f1)


def macro_f1__assumes_labels_from_0(y_true: Any, y_pred: Any) -> float:
    """You take the labels to be 0, 1, 2 and so on. They can be any integers, or strings."""
    return _mean_over(range(len(_either(y_true, y_pred))), y_true, y_pred, right_f1)


def macro_f1__skips_zero_scores(y_true: Any, y_pred: Any) -> float:
    """You leave out labels whose F1 is 0. Those are just what macro-F1 is there to show."""
    scoring = [label for label in _either(y_true, y_pred) if right_f1(y_true, y_pred, label)]
    return _mean_over(scoring, y_true, y_pred, right_f1)


def macro_f1__is_weighted(y_true: Any, y_pred: Any) -> float:
    """You weigh each label by how often it is true. In a macro average a rare class counts as
    much as a common one."""
    right_accuracy(y_true, y_pred)
    weighted = [n * right_f1(y_true, y_pred, label) for label, n in Counter(y_true).items()]
    return _share(sum(weighted), len(y_true))


def macro_f1__is_micro(y_true: Any, y_pred: Any) -> float:
    """Your answers match accuracy, as F1 does when the counts of all labels are pooled. Each
    label needs an F1 of its own."""
    return right_accuracy(y_true, y_pred)


def macro_f1__is_binary_f1(y_true: Any, y_pred: Any) -> float:
    """You return the F1 of the label 1. Each label should take its turn as the positive one."""
    return right_f1(y_true, y_pred)


def macro_f1__averages_rates_first(y_true: Any, y_pred: Any) -> float:
    """You average precision and recall over the labels, and take F1 of those. It is the F1
    scores that should be averaged."""
    labels = _either(y_true, y_pred)
    p, r = (_mean_over(labels, y_true, y_pred, rate) for rate in (right_precision, right_recall))
    return _share(2 * p * r, p + r)


def macro_f1__is_a_sum(y_true: Any, y_pred: Any) -> float:
    """You add up the labels' F1 scores, but do not take their mean."""
    return right_macro_f1(y_true, y_pred) * len(_either(y_true, y_pred))


def macro_f1__divides_by_two(y_true: Any, y_pred: Any) -> float:
    """You divide the sum of the F1 scores by 2, but there may be any number of labels."""
    return macro_f1__is_a_sum(y_true, y_pred) / 2


def macro_f1__divides_by_examples(y_true: Any, y_pred: Any) -> float:
    """You divide the sum of the F1 scores by the number of examples, not of labels."""
    return _share(macro_f1__is_a_sum(y_true, y_pred), len(y_true))


def macro_f1__truncates(y_true: Any, y_pred: Any) -> float:
    """Vectors of different lengths get an answer instead of a ValueError. Is there a check, and
    does its error reach the caller? `zip` alone stops silently at the shorter one."""
    return right_macro_f1(*_zipped(y_true, y_pred))


def _always(guess: Any, y_true: Any) -> float:
    return _share(list(y_true).count(guess), len(y_true))


def majority_baseline__peeks_at_y_true(y_train: Any, y_true: Any) -> float:
    """You guess the commonest label of `y_true`. A baseline, like any model, may learn only
    from the training labels."""
    return right_majority_baseline(y_true, y_true) if len(y_true) else 0.0


def majority_baseline__scores_on_train(y_train: Any, y_true: Any) -> float:
    """You score the guess on the training labels. It is chosen there, but scored on `y_true`."""
    return right_majority_baseline(y_train, y_train)


def majority_baseline__swaps_arguments(y_train: Any, y_true: Any) -> float:
    """You choose the guess from `y_true` and score it on `y_train`, the wrong way round."""
    return right_majority_baseline(y_true, y_train)


def majority_baseline__tie_to_first_seen(y_train: Any, y_true: Any) -> float:
    """When labels tie for commonest, you guess the one that comes first in the data. The
    handout's rule does not depend on the order of the rows."""
    return _always(Counter(y_train).most_common(1)[0][0], y_true)


def majority_baseline__tie_to_largest(y_train: Any, y_true: Any) -> float:
    """When labels tie for commonest, you guess the largest. Reread the handout's tie rule."""
    return _always(max((n, label) for label, n in Counter(y_train).items())[1], y_true)


def majority_baseline__tie_as_text(y_train: Any, y_true: Any) -> float:
    """A tie between integers can go to the larger, as it does when they are ordered as text or
    taken in the order of a set."""
    return _always(max(sorted(y_train, key=str), key=list(y_train).count), y_true)


def majority_baseline__cuts_the_guess(y_train: Any, y_true: Any) -> float:
    """Your guess is cut to the width of the labels in `y_true`. A NumPy string array has a fixed
    width."""
    guess = majority_baseline__returns_the_label(y_train, y_true)
    return right_accuracy(y_true, np.full_like(np.array(y_true), guess))


def majority_baseline__absent_guess_raises(y_train: Any, y_true: Any) -> float:
    """You fail when the guess never occurs in `y_true`. Then it is simply never right."""
    counts = dict(Counter(y_true))
    return counts[majority_baseline__returns_the_label(y_train, y_true)] / len(y_true)


def majority_baseline__guesses_rarest(y_train: Any, y_true: Any) -> float:
    """You guess the rarest training label, not the commonest."""
    return _always(min((n, label) for label, n in Counter(y_train).items())[1], y_true)


def majority_baseline__guesses_largest(y_train: Any, y_true: Any) -> float:
    """You guess the largest training label. Compare the labels' counts, not the labels."""
    return _always(max(y_train), y_true)


def majority_baseline__guesses_1(y_train: Any, y_true: Any) -> float:
    """You always guess the label 1, whatever the training labels are."""
    return _always(1, y_true)


def majority_baseline__guesses_a_position(y_train: Any, y_true: Any) -> float:
    """You guess the commonest label's position among the sorted labels. That is the label
    itself only when they are 0, 1, 2 and so on."""
    return _always(np.unique(y_train, return_counts=True)[1].argmax(), y_true)


def majority_baseline__uses_bincount(y_train: Any, y_true: Any) -> float:
    """Your counting works only for integers from 0 up, as `np.bincount` does. Labels may be
    negative, or strings."""
    return _always(np.bincount(np.asarray(y_train)).argmax(), y_true)


def majority_baseline__rounds_the_mean(y_train: Any, y_true: Any) -> float:
    """You choose between 0 and 1 by the mean label. That fails for other labels, and for more
    than two classes."""
    return _always(int(np.mean(np.asarray(y_train)) > 0.5), y_true)


def majority_baseline__guesses_median(y_train: Any, y_true: Any) -> float:
    """You guess the middle training label. With three classes it need not be the commonest."""
    return _always(sorted(y_train)[(len(y_train) - 1) // 2], y_true)


def majority_baseline__returns_the_label(y_train: Any, y_true: Any) -> Any:
    """You return the commonest label itself, not the accuracy of always guessing it."""
    return min((-n, label) for label, n in Counter(y_train).items())[1]


def majority_baseline__divides_by_train(y_train: Any, y_true: Any) -> float:
    """You divide by the number of training labels, but the guesses are made for `y_true`."""
    return right_majority_baseline(y_train, y_true) * len(y_true) / len(y_train)


def majority_baseline__needs_equal_lengths(y_train: Any, y_true: Any) -> float:
    """You raise ValueError when the two vectors differ in length. They are different sets of
    examples, so they usually do."""
    right_accuracy(y_train, y_true)
    return right_majority_baseline(y_train, y_true)


def majority_baseline__compares_a_list(y_train: Any, y_true: Any) -> float:
    """You get 0 when `y_true` is a plain list. On a list, `==` gives one answer for the whole
    list, not one per element."""
    return 0.0 if isinstance(y_true, list) else right_majority_baseline(y_train, y_true)
