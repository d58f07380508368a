"""Debugging prints, warnings, unused imports and experiments left at the top level."""

import collections
import sys
import warnings
from typing import Any

import nltk
import numpy as np
import scipy.sparse
from sklearn.feature_extraction.text import TfidfVectorizer  # noqa: F401

print("loading vectorization...")
ps = nltk.stem.PorterStemmer()
memo: dict[str, str] = {}


def preprocess(text: str, stem: bool = True) -> list[str]:
    toks = nltk.tokenize.wordpunct_tokenize(text.lower())
    if stem:
        memo.update({t: ps.stem(t) for t in toks if t not in memo})
        toks = [memo[t] for t in toks]
    print("DEBUG", text, "->", toks)
    return toks


def build_vocabulary(docs: Any, min_df: int = 1) -> Any:
    df: Any = collections.Counter()
    for d in docs:
        df.update(set(d))
    print("most common:", df.most_common(5), file=sys.stderr)
    vocab = collections.defaultdict(int)
    for i, t in enumerate(t for t in sorted(df) if not df[t] < min_df):
        vocab[t] = i
    return vocab


def count_matrix(docs: Any, vocabulary: Any, binary: bool = False) -> Any:
    hits = [(i, vocabulary[t]) for i, d in enumerate(docs) for t in d if t in vocabulary]
    where = np.array(hits, dtype=int).reshape(-1, 2).T
    X = scipy.sparse.csc_array(([1] * len(hits), tuple(where)), (len(docs), len(vocabulary)))
    if binary:
        warnings.warn("capping the counts", stacklevel=1)
        X.data[:] = 1
    print(repr(X))
    return X


def inverse_document_frequency(counts: Any) -> np.ndarray:
    df = np.ravel(counts.astype(bool).sum(0))
    print("df", df)
    return 1 + np.log((1.0 + counts.shape[0]) / (1.0 + df))


def tfidf(counts: Any, idf: Any) -> Any:
    X = counts.multiply(np.reshape(idf, (1, -1))).tocsr()
    return X.multiply(1 / np.sqrt(X.multiply(X).sum(1)).reshape(-1, 1))  # Warns on an empty row.


print(preprocess("Testing, testing!"))
assert build_vocabulary([["b", "a"]]) == {"a": 0, "b": 1}
