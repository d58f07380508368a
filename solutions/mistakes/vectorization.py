"""Known mistakes in vectorization.py. Each docstring is the hint that the student reads."""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from nltk.stem import LancasterStemmer, PorterStemmer, SnowballStemmer
from nltk.tokenize import TreebankWordTokenizer, wordpunct_tokenize
from scipy import sparse

from vectorization import build_vocabulary as right_build_vocabulary
from vectorization import count_matrix as right_count_matrix
from vectorization import inverse_document_frequency as right_idf
from vectorization import preprocess as right_preprocess
from vectorization import tfidf as right_tfidf

Docs = list[list[str]]
Vocabulary = dict[str, int]
Matrix: TypeAlias = sparse.csr_array


def _stemmed(tokens: list[str], stem: bool, stemmer: Any = None) -> list[str]:
    return list(map((stemmer or PorterStemmer()).stem, tokens)) if stem else tokens


def preprocess__keeps_capitals(text: str, stem: bool = True) -> list[str]:
    """Capitals survive when nothing is stemmed. Lower-casing is a step of its own, which must
    not be left to the stemmer."""
    return _stemmed(wordpunct_tokenize(text), stem)


def preprocess__never_lowers(text: str, stem: bool = True) -> list[str]:
    """Your tokens keep their capitals, so "Good" and "good" would count as different words."""
    tokens = wordpunct_tokenize(text)
    return [PorterStemmer().stem(token, to_lowercase=False) for token in tokens] if stem else tokens


def preprocess__splits_on_spaces(text: str, stem: bool = True) -> list[str]:
    """Your tokens are split at white space only, so punctuation stays glued to words. The
    handout names the tokenizer to use."""
    return _stemmed(text.lower().split(), stem)


def preprocess__splits_on_single_spaces(text: str, stem: bool = True) -> list[str]:
    """Your text is cut at each space, which glues punctuation to words and can give empty
    tokens. The handout names the tokenizer to use."""
    return _stemmed(text.lower().split(" "), stem)


def preprocess__uses_treebank_tokenizer(text: str, stem: bool = True) -> list[str]:
    """Your tokens are those of NLTK's Treebank tokenizer, which treats contractions and hyphens
    differently from the tokenizer that the handout names."""
    return _stemmed(TreebankWordTokenizer().tokenize(text.lower()), stem)


def preprocess__splits_punctuation_runs(text: str, stem: bool = True) -> list[str]:
    """You cut a run of punctuation such as "..." into single marks. The tokenizer that the
    handout names keeps it as one token."""
    return _stemmed(re.findall(r"\w+|[^\w\s]", text.lower()), stem)


def preprocess__casefolds(text: str, stem: bool = True) -> list[str]:
    """You fold case, which also rewrites letters such as "ß". The handout asks for lower case."""
    return right_preprocess(text.casefold(), stem)


def preprocess__knows_only_ascii(text: str, stem: bool = True) -> list[str]:
    """You split words at accented letters. The tokenizer that the handout names keeps them
    whole."""
    return _stemmed(re.findall(r"\w+|[^\w\s]+", text.lower(), re.ASCII), stem)


def preprocess__stems_only_letters(text: str, stem: bool = True) -> list[str]:
    """You leave tokens such as "1990s" unstemmed. Every token goes through the stemmer."""
    return [_stemmed([t], stem and t.isalpha())[0] for t in right_preprocess(text, False)]


def preprocess__drops_punctuation(text: str, stem: bool = True) -> list[str]:
    """Punctuation is missing from your tokens. Here it stays: "!" says something about
    sentiment too."""
    return _stemmed(re.findall(r"\w+", text.lower()), stem)


def preprocess__keeps_only_letters(text: str, stem: bool = True) -> list[str]:
    """You keep only tokens made of letters. Numbers and punctuation are tokens too."""
    return [token for token in right_preprocess(text, stem) if token.isalpha()]


def preprocess__drops_punctuation_marks(text: str, stem: bool = True) -> list[str]:
    """Single punctuation marks are missing from your tokens. Nothing is filtered out here."""
    return [token for token in right_preprocess(text, stem) if token not in string.punctuation]


def preprocess__deletes_punctuation_first(text: str, stem: bool = True) -> list[str]:
    """You delete punctuation before tokenizing, which loses those tokens and joins the words
    around them. Punctuation stays."""
    return right_preprocess(text.translate(str.maketrans("", "", string.punctuation)), stem)


def preprocess__drops_short_tokens(text: str, stem: bool = True) -> list[str]:
    """Tokens of one character are missing. Every token stays, however short."""
    return [token for token in right_preprocess(text, stem) if len(token) > 1]


def preprocess__drops_repeats(text: str, stem: bool = True) -> list[str]:
    """A repeated word appears only once in your result. Later steps count tokens, so every
    occurrence matters."""
    return list(dict.fromkeys(right_preprocess(text, stem)))


def preprocess__sorts_tokens(text: str, stem: bool = True) -> list[str]:
    """Your tokens come out sorted. They should stay in the order of the text."""
    return sorted(right_preprocess(text, stem))


def preprocess__always_stems(text: str, stem: bool = True) -> list[str]:
    """You stem even when `stem` is false."""
    return right_preprocess(text, True)


def preprocess__never_stems(text: str, stem: bool = True) -> list[str]:
    """Your tokens are not stemmed, even when `stem` is true. A stemmer returns a new string; it
    does not change the one that it is given."""
    return right_preprocess(text, False)


def preprocess__inverts_stem(text: str, stem: bool = True) -> list[str]:
    """You stem when `stem` is false, and not when it is true."""
    return right_preprocess(text, not stem)


def preprocess__wrong_default(text: str, stem: bool = False) -> list[str]:
    """When `stem` is not given, you do not stem. Compare your default with the handout's."""
    return right_preprocess(text, stem)


def preprocess__stems_whole_text(text: str, stem: bool = True) -> list[str]:
    """Only the end of the text gets stemmed. A stemmer works on one word at a time, so think
    about the order of the steps."""
    return wordpunct_tokenize(PorterStemmer().stem(text.lower()) if stem else text.lower())


def preprocess__stems_twice(text: str, stem: bool = True) -> list[str]:
    """Your tokens are stemmed twice, and the stem of a stem can be shorter still."""
    return _stemmed(right_preprocess(text, stem), stem)


def preprocess__uses_snowball(text: str, stem: bool = True) -> list[str]:
    """Your stems are those of the Snowball stemmer, which is not the one the handout names."""
    return _stemmed(right_preprocess(text, False), stem, SnowballStemmer("english"))


def preprocess__uses_lancaster(text: str, stem: bool = True) -> list[str]:
    """Your stems are those of the Lancaster stemmer, which is not the one the handout names."""
    return _stemmed(right_preprocess(text, False), stem, LancasterStemmer())


def preprocess__uses_original_porter(text: str, stem: bool = True) -> list[str]:
    """Your stems are those of Porter's original algorithm, not of NLTK's default mode."""
    return _stemmed(right_preprocess(text, False), stem, PorterStemmer("ORIGINAL_ALGORITHM"))


def preprocess__returns_a_string(text: str, stem: bool = True) -> str:
    """You join the tokens back into one string. The next steps need them as a list."""
    return " ".join(right_preprocess(text, stem))


def _numbered(tokens: Iterable[str], start: int = 0) -> Vocabulary:
    return {token: column for column, token in enumerate(tokens, start)}


def _occurrences(docs: Docs) -> Counter[str]:
    return Counter(token for doc in docs for token in doc)


def build_vocabulary__counts_occurrences(docs: Docs, min_df: int = 1) -> Vocabulary:
    """You compare `min_df` with how often a token occurs. Document frequency asks how many
    documents hold it, however often each repeats it."""
    return _numbered(sorted(token for token, n in _occurrences(docs).items() if n >= min_df))


def build_vocabulary__needs_more_than_min_df(docs: Docs, min_df: int = 1) -> Vocabulary:
    """You drop tokens that are in exactly `min_df` documents. "At least" includes them."""
    return right_build_vocabulary(docs, min_df + 1)


def build_vocabulary__keeps_one_below_min_df(docs: Docs, min_df: int = 1) -> Vocabulary:
    """You keep tokens that are one document short of `min_df`. Check where your count starts
    and how you compare it."""
    return right_build_vocabulary(docs, min_df - 1)


def build_vocabulary__keeps_rare_tokens(docs: Docs, min_df: int = 1) -> Vocabulary:
    """You keep the tokens in at most `min_df` documents. It is a minimum, there to remove the
    rare ones."""
    return _numbered(sorted(_occurrences(docs).keys() - right_build_vocabulary(docs, min_df + 1)))


def build_vocabulary__ignores_min_df(docs: Docs, min_df: int = 1) -> Vocabulary:
    """Every token is kept, whatever `min_df` says."""
    return right_build_vocabulary(docs)


def build_vocabulary__wrong_default(docs: Docs, min_df: int = 2) -> Vocabulary:
    """When `min_df` is not given, you drop tokens that are in only one document. Compare your
    default with the handout's."""
    return right_build_vocabulary(docs, min_df)


def build_vocabulary__numbers_before_filtering(docs: Docs, min_df: int = 1) -> Vocabulary:
    """Your column numbers have gaps where rare tokens were dropped. Only kept tokens should use
    up a number."""
    every = right_build_vocabulary(docs)
    return {token: every[token] for token in right_build_vocabulary(docs, min_df)}


def build_vocabulary__in_order_seen(docs: Docs, min_df: int = 1) -> Vocabulary:
    """You number tokens in the order that they first appear, not in sorted order."""
    kept = right_build_vocabulary(docs, min_df)
    return _numbered(token for token in _occurrences(docs) if token in kept)


def build_vocabulary__by_frequency(docs: Docs, min_df: int = 1) -> Vocabulary:
    """You number the commonest tokens first. Columns follow the sorted order of the tokens
    themselves."""
    kept = right_build_vocabulary(docs, min_df)
    return _numbered(sorted(kept, key=lambda token: -sum(token in doc for doc in docs)))


def build_vocabulary__sorts_backwards(docs: Docs, min_df: int = 1) -> Vocabulary:
    """You number the tokens in descending order. The first in sorted order gets column 0."""
    return _numbered(reversed(right_build_vocabulary(docs, min_df)))


def build_vocabulary__sorts_without_case(docs: Docs, min_df: int = 1) -> Vocabulary:
    """You sort the tokens without regard to case. Use their plain sorted order."""
    return _numbered(sorted(right_build_vocabulary(docs, min_df), key=str.lower))


def build_vocabulary__merges_equal_docs(docs: Docs, min_df: int = 1) -> Vocabulary:
    """Two equal documents count as one towards `min_df`. It is repeats within a document that
    do not count."""
    return right_build_vocabulary([list(doc) for doc in set(map(tuple, docs))], min_df)


def build_vocabulary__starts_at_one(docs: Docs, min_df: int = 1) -> Vocabulary:
    """Your numbers start at 1, but they will index columns, which start at 0."""
    return _numbered(right_build_vocabulary(docs, min_df), start=1)


def build_vocabulary__maps_column_to_token(docs: Docs, min_df: int = 1) -> dict[int, str]:
    """Your dict is the wrong way round. It is used to look up a token and get its column."""
    return dict(enumerate(right_build_vocabulary(docs, min_df)))


def build_vocabulary__maps_to_frequency(docs: Docs, min_df: int = 1) -> Vocabulary:
    """Your values are document frequencies. Those only decide which tokens stay; the values
    should be column numbers."""
    frequency = Counter(token for doc in docs for token in set(doc))
    return {token: frequency[token] for token in right_build_vocabulary(docs, min_df)}


def build_vocabulary__returns_a_list(docs: Docs, min_df: int = 1) -> list[str]:
    """You return only the tokens. The result should map each token to its column."""
    return list(right_build_vocabulary(docs, min_df))


def build_vocabulary__drops_punctuation(docs: Docs, min_df: int = 1) -> Vocabulary:
    """Punctuation is missing from your vocabulary. Only `min_df` decides what is kept."""
    return _numbered(token for token in right_build_vocabulary(docs, min_df) if token.isalnum())


def build_vocabulary__changes_docs(docs: Docs, min_df: int = 1) -> Vocabulary:
    """Your vocabulary is right, but you change the caller's own documents, which still have to be
    counted afterwards."""
    for doc in docs:
        doc[:] = sorted(set(doc))
    return right_build_vocabulary(docs, min_df)


def count_matrix__ignores_binary(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """With `binary=True` a repeated token still counts more than once. Remember that SciPy adds
    up entries that land in the same cell."""
    return right_count_matrix(docs, vocabulary)


def count_matrix__always_binary(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Your counts never go above 1, even without `binary`. Each occurrence should add to its
    cell."""
    return right_count_matrix(docs, vocabulary, True)


def count_matrix__inverts_binary(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """You cap the counts when `binary` is false, and not when it is true."""
    return right_count_matrix(docs, vocabulary, not binary)


def count_matrix__wrong_default(docs: Docs, vocabulary: Vocabulary, binary: bool = True) -> Any:
    """When `binary` is not given, you cap the counts. Compare your default with the handout's."""
    return right_count_matrix(docs, vocabulary, binary)


def count_matrix__squares_counts(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Your counts are squared, as happens when a token's full count is added at each of its
    occurrences."""
    return right_count_matrix(docs, vocabulary, binary).power(2)


def count_matrix__overflows(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Your large counts wrap around. Check how much your matrix's dtype can hold."""
    return right_count_matrix(docs, vocabulary, binary).astype(np.uint8)


def count_matrix__is_dense(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Your counts are right, but dense. Nearly all are zero, and on the real corpus they would
    fill gigabytes."""
    return right_count_matrix(docs, vocabulary, binary).toarray()


def count_matrix__is_transposed(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Your matrix has a row per token. It should have a row per document."""
    return right_count_matrix(docs, vocabulary, binary).T


def count_matrix__infers_shape(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Your matrix ends at its last non-zero entry. SciPy cannot know about empty rows and
    unused columns beyond it unless it is told."""
    counts = right_count_matrix(docs, vocabulary, binary).tocoo()
    return Matrix((counts.data, counts.coords))


def count_matrix__infers_width(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Your matrix ends at the last column that is used. It needs a column for every token of
    the vocabulary, seen or not."""
    counts = right_count_matrix(docs, vocabulary, binary)
    return Matrix((counts.data, counts.indices, counts.indptr))


def count_matrix__skips_empty_docs(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """An empty document gets no row, so later rows no longer line up with their labels."""
    return right_count_matrix([doc for doc in docs if doc], vocabulary, binary)


def count_matrix__drops_empty_rows(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """A document with no known token gets no row, so later rows no longer line up with their
    labels."""
    return right_count_matrix([doc for doc in docs if vocabulary.keys() & doc], vocabulary, binary)


def count_matrix__unknown_raises(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """A token that is not in the vocabulary makes your function fail. New text always has such
    tokens, and they should be ignored."""
    for token in _occurrences(docs).keys() - vocabulary:
        raise KeyError(token)
    return right_count_matrix(docs, vocabulary, binary)


def _with_unknown_at(column: int, docs: Docs, vocabulary: Vocabulary, binary: bool) -> Matrix:
    token_at = {number: token for token, number in vocabulary.items()}
    renamed = [[t if t in vocabulary else token_at.get(column, t) for t in doc] for doc in docs]
    return right_count_matrix(renamed, vocabulary, binary)


def count_matrix__unknown_first(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Unknown tokens are counted in column 0, which belongs to a real token. They should count
    nowhere."""
    return _with_unknown_at(0, docs, vocabulary, binary)


def count_matrix__unknown_last(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Unknown tokens are counted in the last column, which belongs to a real token. An index of
    -1 does not mean "nowhere"."""
    return _with_unknown_at(len(vocabulary) - 1, docs, vocabulary, binary)


def count_matrix__stops_at_unknown(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Nothing after a document's first unknown token is counted. Only that token should be
    passed over."""
    ends = [next((i for i, t in enumerate(doc) if t not in vocabulary), None) for doc in docs]
    heads = [doc[:end] for doc, end in zip(docs, ends, strict=True)]
    return right_count_matrix(heads, vocabulary, binary)


def count_matrix__loses_column_0(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """The token in column 0 is never counted. In Python 0 is false, but it is a valid column."""
    kept = [[token for token in doc if vocabulary.get(token)] for doc in docs]
    return right_count_matrix(kept, vocabulary, binary)


def count_matrix__uses_key_order(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """You take a token's column from its position in the dict. The dict's value is the column,
    and the two need not agree."""
    return right_count_matrix(docs, _numbered(vocabulary), binary)


def count_matrix__sorts_tokens(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """You put the columns in sorted order yourself. The given vocabulary already says which
    column each token has."""
    return right_count_matrix(docs, _numbered(sorted(vocabulary)), binary)


def count_matrix__own_vocabulary(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """Your columns come from these documents, not from the given vocabulary, so training and
    dev vectors could not be compared."""
    return right_count_matrix(docs, right_build_vocabulary(docs), binary)


def count_matrix__grows_vocabulary(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """You add unknown tokens to the vocabulary. It was fixed by the training set, and they
    should be ignored."""
    for token in _occurrences(docs):
        vocabulary.setdefault(token, len(vocabulary))
    return right_count_matrix(docs, vocabulary, binary)


def count_matrix__gives_fractions(docs: Docs, vocabulary: Vocabulary, binary: bool = False) -> Any:
    """You divide each count by the document's length. This step gives plain counts; scaling
    comes later."""
    lengths = np.array([len(doc) for doc in docs])
    return _divide_rows(right_count_matrix(docs, vocabulary, binary), lengths)


def _idf_by(formula: Callable[[int, np.ndarray], np.ndarray], counts: Matrix) -> np.ndarray:
    return formula(counts.shape[0], (counts > 0).sum(axis=0))


def inverse_document_frequency__sums_counts(counts: Matrix) -> np.ndarray:
    """Your df is the token's total count. Document frequency counts each document once, however
    often it repeats the token."""
    return np.log((1 + counts.shape[0]) / (1 + counts.sum(axis=0))) + 1


def inverse_document_frequency__is_unsmoothed(counts: Matrix) -> np.ndarray:
    """Your ratio is n / df, with no smoothing. Think what that gives for a token that is in no
    document."""
    return _idf_by(lambda n, df: np.log(n / df) + 1, counts)


def inverse_document_frequency__is_textbook(counts: Matrix) -> np.ndarray:
    """You compute the plain ln(n / df). The handout's formula differs from it in three places."""
    return _idf_by(lambda n, df: np.log(n / df), counts)


def inverse_document_frequency__smooths_only_df(counts: Matrix) -> np.ndarray:
    """You smooth df but not n. The smoothing acts like one extra document that holds every
    token, so it changes both."""
    return _idf_by(lambda n, df: np.log(n / (1 + df)) + 1, counts)


def inverse_document_frequency__smooths_only_n(counts: Matrix) -> np.ndarray:
    """You smooth n but not df. Think what that gives for a token that is in no document."""
    return _idf_by(lambda n, df: np.log((1 + n) / df) + 1, counts)


def inverse_document_frequency__is_other_variant(counts: Matrix) -> np.ndarray:
    """You compute ln(n / (1 + df)), which can be negative. Use the handout's variant."""
    return _idf_by(lambda n, df: np.log(n / (1 + df)), counts)


def inverse_document_frequency__lacks_final_one(counts: Matrix) -> np.ndarray:
    """Each of your values is too small by 1, so a token that is in every document would vanish
    altogether."""
    return right_idf(counts) - 1


def inverse_document_frequency__adds_one_inside(counts: Matrix) -> np.ndarray:
    """Your last "+ 1" is inside the logarithm. Check the brackets."""
    return _idf_by(lambda n, df: np.log((1 + n) / (1 + df) + 1), counts)


def inverse_document_frequency__logs_numerator(counts: Matrix) -> np.ndarray:
    """Your logarithm covers only the numerator, not the whole ratio. Check the brackets."""
    return _idf_by(lambda n, df: np.log(1 + n) / (1 + df) + 1, counts)


def inverse_document_frequency__uses_log10(counts: Matrix) -> np.ndarray:
    """Your logarithm is to base 10. "ln" is the natural one."""
    return (right_idf(counts) - 1) / np.log(10) + 1


def inverse_document_frequency__uses_log2(counts: Matrix) -> np.ndarray:
    """Your logarithm is to base 2. "ln" is the natural one."""
    return (right_idf(counts) - 1) / np.log(2) + 1


def inverse_document_frequency__has_no_log(counts: Matrix) -> np.ndarray:
    """You take no logarithm, so rare tokens would swamp all the others."""
    return _idf_by(lambda n, df: (1 + n) / (1 + df) + 1, counts)


def inverse_document_frequency__is_upside_down(counts: Matrix) -> np.ndarray:
    """Your ratio is upside down: common tokens get the larger weights, but rare ones should."""
    return 2 - right_idf(counts)


def inverse_document_frequency__floors_ratio(counts: Matrix) -> np.ndarray:
    """Your ratio is cut to a whole number before the logarithm. Check the kind of division."""
    return _idf_by(lambda n, df: np.log((1 + n) // (1 + df)) + 1, counts)


def inverse_document_frequency__n_is_columns(counts: Matrix) -> np.ndarray:
    """Your n is the size of the vocabulary. It should be the number of documents."""
    return _idf_by(lambda _, df: np.log((1 + counts.shape[1]) / (1 + df)) + 1, counts)


def inverse_document_frequency__skips_empty_docs(counts: Matrix) -> np.ndarray:
    """Your n leaves out the empty documents. They are documents too."""
    return right_idf(counts[counts.sum(axis=1) > 0])


def inverse_document_frequency__wrong_axis(counts: Matrix) -> np.ndarray:
    """You give one value per document, but IDF describes a token. Check the axis."""
    return np.log((1 + counts.shape[0]) / (1 + (counts > 0).sum(axis=1))) + 1


def inverse_document_frequency__skips_unused(counts: Matrix) -> np.ndarray:
    """Tokens that are in no document get no value, but every column needs one."""
    return right_idf(counts)[counts.sum(axis=0) > 0]


def inverse_document_frequency__ends_early(counts: Matrix) -> np.ndarray:
    """Your values stop at the last column that is used. Every column needs one."""
    return right_idf(counts)[: counts.indices.max() + 1]


def inverse_document_frequency__zero_for_unused(counts: Matrix) -> np.ndarray:
    """You give 0 to a token that is in no document. The smoothed formula needs no special
    case."""
    return right_idf(counts) * (counts.sum(axis=0) > 0)


def inverse_document_frequency__changes_counts(counts: Matrix) -> np.ndarray:
    """Your values are right, but you change the caller's counts in place. They are needed again
    for TF-IDF."""
    counts.data[:] = 1
    return right_idf(counts)


def _weigh(counts: Matrix, idf: np.ndarray) -> Matrix:
    return Matrix(counts.multiply(idf))


def _lengths(rows: Matrix) -> np.ndarray:
    return np.sqrt(rows.power(2).sum(axis=1))


def _divide_rows(rows: Matrix, divisors: np.ndarray) -> Matrix:
    return Matrix(rows.multiply(1 / np.where(divisors == 0, 1, divisors)[:, None]))


def tfidf__is_not_scaled(counts: Matrix, idf: np.ndarray) -> Matrix:
    """Your rows are weighted but not scaled, so long documents get long vectors."""
    return _weigh(counts, idf)


def tfidf__scales_by_sum(counts: Matrix, idf: np.ndarray) -> Matrix:
    """Your rows sum to 1. Unit Euclidean length is about their squares."""
    return _divide_rows(_weigh(counts, idf), _weigh(counts, idf).sum(axis=1))


def tfidf__scales_by_maximum(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You divide each row by its largest value, which is not its Euclidean length."""
    return _divide_rows(_weigh(counts, idf), _weigh(counts, idf).max(axis=1).toarray().ravel())


def tfidf__lacks_square_root(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You divide each row by its squared length, so it does not come out at length 1."""
    return _divide_rows(_weigh(counts, idf), _lengths(_weigh(counts, idf)) ** 2)


def tfidf__lacks_squares(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You divide each row by the square root of its sum. Recall how a vector's length is
    found."""
    return _divide_rows(_weigh(counts, idf), np.sqrt(_weigh(counts, idf).sum(axis=1)))


def tfidf__leaves_short_rows(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You leave a row that is shorter than 1 unscaled. Only a length of 0 needs a guard."""
    return _divide_rows(_weigh(counts, idf), np.maximum(_lengths(_weigh(counts, idf)), 1))


def tfidf__scales_before_weighing(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You scale by the length of the raw counts. The weights change that length, so think about
    the order of the steps."""
    return _divide_rows(_weigh(counts, idf), _lengths(counts))


def tfidf__scales_by_token_count(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You divide by the document's number of tokens, not by the Euclidean length of its
    weighted row."""
    return _divide_rows(_weigh(counts, idf), counts.sum(axis=1))


def tfidf__scales_columns(counts: Matrix, idf: np.ndarray) -> Matrix:
    """Your columns have length 1, but it is each document's row that should. Check the axis."""
    by_token = _weigh(counts, idf).T
    return _divide_rows(by_token, _lengths(by_token)).T


def tfidf__scales_whole_matrix(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You divide everything by one length, that of the whole matrix. Each row has its own."""
    return _weigh(counts, idf) / (np.linalg.norm(_weigh(counts, idf).data) or 1)


def tfidf__ignores_idf(counts: Matrix, idf: np.ndarray) -> Matrix:
    """Your rows are scaled counts: `idf` has no effect on them."""
    return right_tfidf(counts, np.ones(len(idf)))


def tfidf__recomputes_idf(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You work out a new IDF from these counts. Dev documents must be weighted by the given
    one, which comes from the training set."""
    return right_tfidf(counts, right_idf(counts))


def tfidf__divides_by_idf(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You divide by `idf`. It is already the inverse, so rare tokens should gain from it."""
    return right_tfidf(counts, 1 / idf)


def tfidf__weighs_twice(counts: Matrix, idf: np.ndarray) -> Matrix:
    """Your counts are multiplied by `idf` twice."""
    return right_tfidf(counts, idf**2)


def tfidf__uses_presence(counts: Matrix, idf: np.ndarray) -> Matrix:
    """A repeated token weighs no more than a single one in your rows. The counts matter."""
    return right_tfidf(counts.sign(), idf)


def tfidf__uses_log_counts(counts: Matrix, idf: np.ndarray) -> Matrix:
    """You damp the counts with a logarithm. This assignment uses them as they are."""
    damped = counts.astype(float)
    damped.data = 1 + np.log(damped.data)
    return right_tfidf(damped, idf)


def tfidf__truncates_weights(counts: Matrix, idf: np.ndarray) -> Matrix:
    """Your weighted counts lose their fractions when `counts` holds integers. An array keeps
    its dtype when you assign into it."""
    return right_tfidf(_weigh(counts, idf).astype(counts.dtype), np.ones(len(idf)))


def tfidf__truncates_result(counts: Matrix, idf: np.ndarray) -> Matrix:
    """Your result loses its fractions when `counts` holds integers. Check its dtype."""
    return right_tfidf(counts, idf).astype(counts.dtype)


def tfidf__empty_row_is_nan(counts: Matrix, idf: np.ndarray) -> Matrix:
    """An empty row comes out as NaN. Its length is 0, and 0 / 0 is not 0."""
    weighted = _weigh(counts, idf)
    return Matrix(weighted.toarray() / _lengths(weighted)[:, None])


def tfidf__drops_empty_rows(counts: Matrix, idf: np.ndarray) -> Matrix:
    """Empty rows are missing from your result, so the rest no longer line up with their
    labels."""
    return right_tfidf(counts, idf)[counts.sum(axis=1) > 0]


def tfidf__is_dense(counts: Matrix, idf: np.ndarray) -> np.ndarray:
    """Your values are right, but dense. Nearly all are zero, and on the real corpus they would
    fill gigabytes."""
    return right_tfidf(counts, idf).toarray()


def tfidf__changes_counts(counts: Matrix, idf: np.ndarray) -> Matrix:
    """Your result is right, but you write into the caller's matrix. Another name for a matrix is
    not a copy of it."""
    counts.data = counts.data * idf[counts.indices]
    counts.data /= np.repeat(_lengths(counts), np.diff(counts.indptr))
    return counts
