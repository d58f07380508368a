import functools
from fractions import Fraction


class Poly:
    def __init__(self, *coeffs):
        self._terms = {power: c for power, c in enumerate(coeffs) if c}

    def _at(self, power):
        return self._terms.get(power, 0)

    def __len__(self):
        return max(self._terms, default=-1) + 1

    def __iter__(self):
        yield from map(self._at, range(len(self)))

    def __eq__(self, other):
        return self._terms == other._terms if type(other) is Poly else NotImplemented

    def __repr__(self):
        return "Poly(" + str(list(self))[1:-1] + ")"

    def __add__(self, other):
        return Poly(*[self._at(p) + other._at(p) for p in range(len(self) + len(other))])

    def __rmul__(self, scalar):
        return Poly(*[self._at(p) * scalar for p in range(len(self))])

    def __call__(self, x):
        return functools.reduce(lambda acc, c: acc * x + c, list(self)[::-1], Fraction())

    def derivative(self):
        return Poly(*[p * self._at(p) for p in range(1, len(self))])

    def integral(self):
        return Poly(0, *[Fraction(1, p) * self._at(p - 1) for p in range(1, len(self) + 1)])
