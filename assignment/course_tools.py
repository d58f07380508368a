"""Given code: the notebook's set-up, files and small conveniences. Do not edit it."""

import csv
import traceback
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from types import TracebackType
from typing import Any

import course_reload
import numpy as np
import pandas as pd
from course_reload import NotReady
from numpy.typing import ArrayLike
from scipy import sparse

FOLDER = Path(__file__).resolve().parent


def start() -> None:
    """Reload modules when they are saved, and explain unfinished work in plain words."""
    # Imported here, so that a module which uses these tools loads quickly.
    import sklearn
    from IPython import get_ipython

    shell = get_ipython()
    course_reload.watch(shell)
    shell.set_custom_exc((NotImplementedError, NameError), _explain_unfinished_work)
    # Otherwise scikit-learn's search takes a gigabyte, more than many JupyterHubs allow.
    sklearn.set_config(working_memory=32)
    pd.set_option("display.max_colwidth", None)


def _explain_unfinished_work(
    shell: Any,
    kind: type[BaseException],
    error: BaseException,
    trace: TracebackType,
    tb_offset: int | None = None,
) -> None:
    *_, (frame, _) = traceback.walk_tb(trace)
    file, function = Path(frame.f_code.co_filename), frame.f_code.co_name
    place = file.name if file.resolve().parent == FOLDER and file.exists() else "this notebook"
    if isinstance(error, NotImplementedError):
        advice = f"write {function} in {place}, then run this cell again."
    elif isinstance(error, NameError) and function == "<module>" and place == "this notebook":
        advice = f"{error}. Check its spelling, or run the cell above that should define it."
    else:
        shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
        return
    shell.showtraceback((NotReady, NotReady(advice), None))


def describe_corpus(train: pd.DataFrame, dev: pd.DataFrame) -> dict[str, Any]:
    """Say which corpus this is, and return its `name`, `baseline` and `steps`."""
    from autograder.common.uploads.layout import read_facts

    facts = read_facts(FOLDER)
    corpus = facts["corpus"]
    for figures in facts["plugins"].values():
        corpus |= figures
    print(f"{corpus['name']}: {len(train):,} training rows and {len(dev):,} dev rows.")
    if corpus["practice"]:
        print("This is the small practice corpus, model-written and model-labelled.")
    return corpus


def as_csr(matrix: Any) -> sparse.csr_array:
    """Your functions may return any sparse class, but are promised this one."""
    return sparse.csr_array(matrix)


def batches(rows: sparse.csr_array, size: int = 100) -> list[sparse.csr_array]:
    """A few queries at a time, since a whole distance matrix can take hundreds of megabytes."""
    return [rows[first : first + size] for first in range(0, rows.shape[0], size)]


def points_in_the_plane(seed: int, times: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Points and labels from three overlapping clouds of 60, 60 and 61, or `times` as many."""
    labels = np.repeat([0, 1, 2], np.multiply([60, 60, 61], times))
    centres = np.array([[-1.2, -0.7], [1.2, -0.7], [0.0, 1.3]])
    return np.random.default_rng(seed).normal(centres[labels]), labels


def token_table(tokens: list[str], vectorizer: Any, row: sparse.csr_array) -> pd.DataFrame:
    """Where the weights in one text's `row` come from, heaviest first."""
    counts = Counter(token for token in tokens if token in vectorizer.vocabulary)
    columns = [vectorizer.vocabulary[token] for token in counts]
    table = {
        "times in the query": list(counts.values()),
        "training rows with it": (vectorizer.train_rows[:, columns] != 0).sum(axis=0),
        "idf": vectorizer.idf[columns],
        "weight": row.toarray()[0, columns],
    }
    return pd.DataFrame(table, index=list(counts)).sort_values("weight", ascending=False).round(2)


def as_python(settings: Mapping[str, Any]) -> str:
    """Settings as you would type them, without NumPy's wrappers."""
    return repr({name: np.asarray(value).item() for name, value in settings.items()})


def final_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of FINAL_SETTINGS, once they are filled in."""
    from autograder.common.compare import Mismatch
    from autograder.sentiment.common.hyperparameters import read_final_settings

    try:
        return read_final_settings(settings)
    except Mismatch as mismatch:
        raise NotReady(f"{mismatch.detail} Edit it in tuning.py, and save.") from None


def predict_test_set(predict: Callable[[list[str]], ArrayLike], size: int = 100) -> None:
    """Write predictions.tsv, with the label that `predict` gives each test sentence."""
    source = FOLDER / "data" / "test.tsv"
    if not source.exists():
        print("This corpus has no test set, so there is nothing to predict.")
        return
    test = pd.read_csv(source, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, dtype=str)
    texts = test["sentence"].tolist()
    labels = [predict(texts[first : first + size]) for first in range(0, len(texts), size)]
    table = pd.DataFrame({"index": test["index"], "prediction": np.concatenate(labels)})
    table.to_csv(FOLDER / "predictions.tsv", sep="\t", index=False, lineterminator="\n")
    print(f"Wrote {len(table):,} predictions to predictions.tsv.")
