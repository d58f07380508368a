"""From text to vectors: tokens, a vocabulary, counts and TF-IDF."""

### BEGIN SOLUTION
from collections import Counter
from functools import cache

### END SOLUTION
import numpy as np
from nltk.stem import PorterStemmer
from nltk.tokenize import wordpunct_tokenize
from scipy import sparse

### BEGIN SOLUTION
# Stemming is slow and words repeat, so remember each word's stem.
_stem_of = cache(PorterStemmer().stem)
### END SOLUTION


def preprocess(text: str, stem: bool = True) -> list[str]:
    """Turn one text into a list of tokens. An empty text has none.

    - **V1** `preprocess(text, stem=True)` returns a list of tokens: lower-case the text with
      `str.lower`, then apply NLTK's `wordpunct_tokenize`. Punctuation stays.
    - **V2** If `stem` is true, as it is by default, `preprocess` passes each token through the
      default `PorterStemmer`.

    Stemming is slow and words repeat, so remember each word's stem between calls: put
    `@functools.cache` on a helper that stems one word, or keep a dict outside this function.

    >>> preprocess("Loved the cooking!")
    ['love', 'the', 'cook', '!']
    """
    ### BEGIN SOLUTION
    tokens = wordpunct_tokenize(text.lower())
    return [_stem_of(token) for token in tokens] if stem else tokens
    ### END SOLUTION


def build_vocabulary(docs: list[list[str]], min_df: int = 1) -> dict[str, int]:
    """Give each token a column.

    - **V3** `build_vocabulary(docs, min_df=1)` takes a list of token lists, and returns a dict from
      token to column, numbered from 0 in sorted order.
    - **V4** `build_vocabulary` keeps only the tokens that are in at least `min_df` documents, and
      numbers only those.

    A token that repeats within one document is still in only one document.

    >>> build_vocabulary([["good", "fun", "fun"], ["good", "cake"]])
    {'cake': 0, 'fun': 1, 'good': 2}
    """
    ### BEGIN SOLUTION
    document_frequency = Counter(token for doc in docs for token in set(doc))
    kept = sorted(token for token, df in document_frequency.items() if df >= min_df)
    return {token: column for column, token in enumerate(kept)}
    ### END SOLUTION


def count_matrix(
    docs: list[list[str]], vocabulary: dict[str, int], binary: bool = False
) -> sparse.csr_array:
    """Count each token in each document: shape (documents, vocabulary).

    - **V5** `count_matrix(docs, vocabulary, binary=False)` is sparse, documents by vocabulary, with
      each token counted in the column that `vocabulary` gives it. Unknown tokens are ignored. Built
      dense, it would not fit in memory for the whole corpus.
    - **V6** With `binary=True`, `count_matrix` caps counts at 1.

    >>> count_matrix([["fun", "fun", "new"], []], {"cake": 0, "fun": 1}).toarray().tolist()
    [[0, 2], [0, 0]]
    """
    ### BEGIN SOLUTION
    rows, columns = [], []
    for row, doc in enumerate(docs):
        for token in set(doc) if binary else doc:
            if token in vocabulary:
                rows.append(row)
                columns.append(vocabulary[token])
    # SciPy adds up entries that land in the same cell.
    ones = np.ones(len(rows), dtype=int)
    return sparse.csr_array((ones, (rows, columns)), shape=(len(docs), len(vocabulary)))
    ### END SOLUTION


def inverse_document_frequency(counts: sparse.csr_array) -> np.ndarray:
    """Weigh each token by its rarity: from shape (n, vocabulary) to (vocabulary,).

    - **V7** `inverse_document_frequency(counts)` gives one value per column: ln((1 + n) / (1 + df))
      + 1, for n documents of which df hold the token.

    Even a token that is in no document has a value.

    >>> inverse_document_frequency(sparse.csr_array([[3, 1], [1, 0]])).round(3).tolist()
    [1.0, 1.405]
    """
    ### BEGIN SOLUTION
    n_documents = counts.shape[0]
    document_frequency = (counts > 0).sum(axis=0)
    return np.log((1 + n_documents) / (1 + document_frequency)) + 1
    ### END SOLUTION


def tfidf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Weigh the counts, of shape (documents, vocabulary), by `idf`, of shape (vocabulary,).

    - **V8** `tfidf(counts, idf)` is sparse: counts times the given `idf`, with each row scaled to
      unit Euclidean length.
    - **V9** In `tfidf`, an empty row stays empty.

    >>> tfidf(sparse.csr_array([[3, 2], [0, 0]]), np.array([1.0, 2.0])).toarray().round(3).tolist()
    [[0.6, 0.8], [0.0, 0.0]]
    """
    ### BEGIN SOLUTION
    weighted = counts @ sparse.diags_array(idf)
    lengths = np.sqrt(weighted.power(2).sum(axis=1))
    lengths[lengths == 0] = 1  # An empty row has nothing to scale.
    return sparse.diags_array(1 / lengths) @ weighted
    ### END SOLUTION
