import numpy as np
import scipy.sparse as sp
import termdoc as td
from numpy.testing import assert_allclose, assert_array_equal

DOCS = ["tea milk tea", "milk sugar", "milk"]
COUNTS = np.array([[1, 0, 2], [1, 1, 0], [1, 0, 0]])


class TestCountMatrix:
    def setup_method(self):
        self.X, self.terms = td.count_matrix(DOCS)

    def test_terms(self):
        assert list(self.terms) == ["milk", "sugar", "tea"]

    def test_storage(self):
        assert sp.issparse(self.X), "do not build a dense matrix"
        assert self.X.shape == (3, 3)
        assert self.X.nnz == 5
        assert np.issubdtype(self.X.dtype, np.integer)

    def test_values(self):
        assert_array_equal(self.X.toarray(), COUNTS)

    def test_document_order(self):
        Y, _ = td.count_matrix(DOCS[::-1])
        assert (Y != sp.csr_matrix(COUNTS[::-1])).nnz == 0


def test_idf():
    assert_allclose(td.idf(sp.csr_matrix(COUNTS)), [0, np.log(3), np.log(3)], atol=1e-12)


def test_cosine_value():
    S = td.cosine(sp.csr_matrix(COUNTS))
    assert S.dtype == np.float64
    assert np.isclose(S[0, 1], 1 / np.sqrt(10))


def test_cosine_symmetric_with_unit_diagonal():
    rng = np.random.default_rng(4)
    S = td.cosine(sp.csr_matrix(rng.integers(1, 5, size=(6, 9))))
    assert_allclose(S, S.T)
    assert_allclose(S.diagonal(), np.ones(6))


def test_empty_document():
    X, _ = td.count_matrix(["tea", ""])
    assert_array_equal(td.cosine(X), [[1, 0], [0, 0]])


def test_input_untouched():
    X = sp.csr_matrix(COUNTS.astype(float))
    td.idf(X)
    td.cosine(X)
    assert_array_equal(X.toarray(), COUNTS)
