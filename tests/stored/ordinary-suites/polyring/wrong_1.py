"""Computer algebra, problem set 2: exact polynomials, lowest degree first."""

from fractions import Fraction


class Poly:
    def __init__(self, *coeffs):
        self._c = list(coeffs)
        while self._c and self._c[-1] == 0:
            self._c.pop()

    def __len__(self):
        return len(self._c)

    def __iter__(self):
        return iter(self._c)

    def __eq__(self, other):
        return isinstance(other, Poly) and self._c == other._c

    def __repr__(self):
        return f"Poly({', '.join(map(repr, self))})"

    def __add__(self, other):
        return Poly(*(a + b for a, b in zip(self, other)))

    def __rmul__(self, scalar):
        return Poly(*(scalar * a for a in self))

    def __call__(self, x):
        return sum(a * x**i for i, a in enumerate(self))

    def derivative(self):
        return Poly(*[i * a for i, a in enumerate(self)][1:])

    def integral(self):
        return Poly(0, *(Fraction(a, i + 1) for i, a in enumerate(self)))
