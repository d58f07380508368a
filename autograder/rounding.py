"""The one rule for rounding points."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

Points = int | float


def rounded(points: float) -> Points:
    """To hundredths, as on paper: 0.125 gives 0.13. A whole number becomes an int."""
    if isinstance(points, int):
        return points
    exact = Decimal(f"{points:.8f}").quantize(Decimal("0.01"), ROUND_HALF_UP)
    return int(exact) if exact == int(exact) else float(exact)


def total(points: Iterable[float]) -> Points:
    return rounded(sum(points))
