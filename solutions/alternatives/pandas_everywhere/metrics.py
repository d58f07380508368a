"""Everything from one frame of paired labels."""

from typing import Any

import pandas as pd


def paired(y_true: Any, y_pred: Any) -> pd.DataFrame:
    return pd.DataFrame({"true": list(y_true), "pred": list(y_pred)})


def mean_or_zero(flags: pd.Series) -> float:
    return 0.0 if flags.empty else flags.mean()


def confusion_counts(y_true: Any, y_pred: Any, positive: Any = 1) -> pd.Series:
    flags = paired(y_true, y_pred).isin([positive])
    cell = 2 * ~flags["pred"] + ~flags["true"]
    return cell.value_counts().reindex(range(4), fill_value=0)


def accuracy(y_true: Any, y_pred: Any) -> float:
    table = paired(y_true, y_pred)
    return mean_or_zero(table["true"].eq(table["pred"]))


def precision(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    flags = paired(y_true, y_pred).isin([positive])
    return mean_or_zero(flags.loc[flags["pred"], "true"])


def recall(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    flags = paired(y_true, y_pred).isin([positive])
    return mean_or_zero(flags.loc[flags["true"], "pred"])


def f1(y_true: Any, y_pred: Any, positive: Any = 1) -> float:
    tp, fp, fn, _ = confusion_counts(y_true, y_pred, positive)
    return tp / (tp + (fp + fn) / 2) if tp else 0.0


def macro_f1(y_true: Any, y_pred: Any) -> float:
    labels = paired(y_true, y_pred).stack().drop_duplicates()
    return mean_or_zero(labels.map(lambda label: f1(y_true, y_pred, positive=label)))


def majority_baseline(y_train: Any, y_true: Any) -> float:
    return mean_or_zero(pd.Series(y_true) == pd.Series(y_train).mode().iloc[0])
