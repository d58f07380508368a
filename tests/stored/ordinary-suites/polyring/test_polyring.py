from fractions import Fraction as F

from polyring import Poly

P = Poly(1, -3, 2)  # 1 - 3x + 2x^2


def test_trailing_zeros():
    assert len(Poly(4, 5, 0, 0)) == 2
    assert not Poly(0)


def test_iteration():
    assert tuple(Poly(0, 0, 7)) == (0, 0, 7)


def test_equality():
    assert P == Poly(1, -3, 2)
    assert P != Poly(2, -3, 1)
    assert P != [1, -3, 2]


def test_repr():
    assert repr(P) == "Poly(1, -3, 2)"


def test_sum_of_different_degrees():
    assert P + Poly(5) == Poly(6, -3, 2)


def test_cancellation():
    assert P + -1 * P == Poly()


def test_builtin_sum():
    assert sum((k * P for k in range(4)), Poly()) == 6 * P


def test_roots():
    for root in (1, F(1, 2)):
        assert P(root) == 0


def test_large_values_are_exact():
    assert Poly(*[1] * 200)(2) == 2**200 - 1


def test_integral():
    assert list(P.integral()) == [0, 1, F(-3, 2), F(2, 3)]


def test_calculus():
    assert P.integral().derivative() == P
    assert P.derivative().derivative()(99) == 4
