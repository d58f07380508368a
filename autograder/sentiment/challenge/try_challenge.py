"""Given code: `python try_challenge.py` scores your features on dev, as the grader will."""

import csv
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import gen_batches

SETTINGS: dict[str, Any] = {}


def read(name: str) -> pd.DataFrame:
    path = Path(__file__).parent / "data" / name
    options = {"quoting": csv.QUOTE_NONE, "keep_default_na": False, "dtype": {"sentence": str}}
    return pd.read_csv(path, sep="\t", **options)


def checked_features(text: str) -> list[str]:
    try:
        found = import_module("challenge").features(text)
    except NotImplementedError:
        raise SystemExit("Write features in challenge.py first.") from None
    if found is None or isinstance(found, str):
        raise SystemExit(f"features({text!r}) must return a list of strings.")
    found = [repr(feature) if isinstance(feature, tuple) else feature for feature in found]
    if not all(isinstance(feature, str) for feature in found):
        raise SystemExit(f"features({text!r}) must return a list of strings.")
    if len(found) > (most := 20 + 10 * len(text.split())):
        raise SystemExit(f"features({text!r}) gave {len(found)} strings. The limit is {most}.")
    return found


def dev_accuracy() -> float:
    train, dev = read("train.tsv"), read("dev.tsv")
    vectorizer = TfidfVectorizer(
        analyzer=checked_features, binary=SETTINGS["binary"], min_df=SETTINGS["min_df"]
    )
    rows, queries = (
        vectorizer.fit_transform(train["sentence"]),
        vectorizer.transform(dev["sentence"]),
    )
    model = KNeighborsClassifier(SETTINGS["k"], metric="precomputed")
    model.fit(sparse.eye_array(len(train), format="csr"), train["label"])
    # As in grading, the earlier of two equally near rows is the nearer.
    nudge, right = np.arange(len(train)) / len(train) * 1e-10, 0
    for batch in gen_batches(len(dev), 200):
        distances = cosine_distances(queries[batch], rows).round(9) + nudge
        right += (model.predict(distances) == dev["label"][batch]).sum()
    print(f"The training rows have {rows.shape[1]:,} different features.")
    return right / len(dev)


if __name__ == "__main__":
    print(f"Dev accuracy {dev_accuracy():.4f}; an entry needs {SETTINGS['target']:.2f}.")
