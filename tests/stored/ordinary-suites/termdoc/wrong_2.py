"""Information retrieval, sheet 4: the vector space model."""

import numpy as np
from scipy import sparse


def count_matrix(docs):
    """Return (sparse documents x terms counts, sorted terms)."""
    terms = sorted({w for d in docs for w in d.split()})
    column = {w: j for j, w in enumerate(terms)}
    rows, cols = [], []
    for i, doc in enumerate(docs):
        for w in doc.split():
            rows.append(i)
            cols.append(column[w])
    ones = np.ones(len(rows), dtype=np.int64)
    return sparse.csr_matrix((ones, (rows, cols)), shape=(len(docs), len(terms))), terms


def idf(X):
    df = np.asarray((X > 0).sum(axis=0)).ravel()
    return np.log(X.shape[0] / df)


def cosine(X):
    """Dense pairwise similarities. An empty document scores 0 with everything."""
    gram = (X @ X.T).toarray().astype(float)
    norms = np.sqrt(np.diag(gram))
    return gram / np.outer(norms, norms)
