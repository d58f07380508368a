"""Long tables, group-bys and Series."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from nltk.stem.porter import PorterStemmer
from nltk.tokenize import WordPunctTokenizer
from scipy.sparse import coo_array

STEM = lru_cache(maxsize=50_000)(PorterStemmer().stem)
TOKENIZER = WordPunctTokenizer()


def preprocess(text: str, stem: bool = True) -> list[str]:
    return list(map(STEM if stem else str, TOKENIZER.tokenize(text.lower())))


def long_table(docs: Any) -> pd.DataFrame:
    tokens = pd.Series(list(docs), dtype=object).explode().dropna()
    return tokens.rename("token").rename_axis("doc").reset_index()


def build_vocabulary(docs: Any, min_df: int = 1) -> dict[str, Any]:
    df = long_table(docs).groupby("token")["doc"].nunique()
    kept = df.index[df >= min_df]
    return dict(zip(kept, np.arange(len(kept)), strict=True))


def count_matrix(docs: Any, vocabulary: Any, binary: bool = False) -> Any:
    table = long_table(docs)
    table = table.assign(column=table["token"].map(dict(vocabulary))).dropna()
    if binary:
        table = table.drop_duplicates()
    cells = table["doc"].to_numpy(int), table["column"].to_numpy(int)
    return coo_array((np.ones(len(table)), cells), shape=(len(docs), len(vocabulary)))


def inverse_document_frequency(counts: Any) -> pd.Series:
    df = pd.Series(counts.nonzero()[1]).value_counts().reindex(range(counts.shape[1]), fill_value=0)
    return np.log((1 + counts.shape[0]) / (1 + df)) + 1


def tfidf(counts: Any, idf: Any) -> Any:
    cells = counts.tocoo()
    weights = pd.Series(cells.data * np.asarray(idf)[cells.col])
    lengths = weights.pow(2).groupby(cells.row).transform("sum").pow(0.5)
    return coo_array(((weights / lengths).to_numpy(), (cells.row, cells.col)), shape=counts.shape)
