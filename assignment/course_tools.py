"""Given code: the notebook's set-up, files and small conveniences. Do not edit it."""

import csv
import json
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
    from course_advice import Adviser
    from IPython import get_ipython

    from autograder.common.uploads.layout import read_facts

    shell = get_ipython()
    course_reload.watch(shell)
    if not hasattr(shell, "adviser"):
        shell.adviser = Adviser(shell)
    for file in read_facts(FOLDER)["layout"].starters:
        course_reload.load(file.removesuffix(".py"))
    # Otherwise scikit-learn's search takes a gigabyte, more than many JupyterHubs allow.
    sklearn.set_config(working_memory=32)
    pd.set_option("display.max_colwidth", None)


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


def my_case(student: object, dev: pd.DataFrame) -> tuple[str, Any]:
    """Show the dev sentence that this id gets, and return it with its right label."""
    from autograder.sentiment.common import case_answers

    if not (isinstance(student, str | int) and str(student).strip()):
        raise NotReady("fill in MY_ID, in quotes, and run this cell again.")
    row = case_answers.case_for(student, _case_key())["row"]
    sentence, label = dev["sentence"].tolist()[row], dev["label"].tolist()[row]
    print(f"Your case is dev row {row}, whose right label is {label!r}:\n{sentence}")
    return sentence, label


def check_case(*checks: str) -> None:
    """The grader's verdict on the `MY_` values, read as it reads them: from the cells' text."""
    from IPython import get_ipython

    from autograder.sentiment.common import case_answers

    key = _case_key()
    answers = case_answers.read_answers(get_ipython().history_manager.input_hist_raw)
    verdicts = [case_answers.verdicts(answers, key)[name] for name in checks]
    if not verdicts[0].is_started:
        raise NotReady(verdicts[0].message)
    for verdict in dict.fromkeys(verdicts):
        print("Passed:" if verdict.share == 1 else "Not passed:", verdict.message)
    if remark := case_answers.remark_on(answers, key):
        print(remark)


def _case_key() -> dict[str, Any]:
    from autograder.sentiment.common.case_answers import KEY_FILE

    return json.loads((FOLDER / KEY_FILE).read_bytes())
