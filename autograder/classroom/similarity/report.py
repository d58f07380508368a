"""The ranked pairs."""

from pydantic import BaseModel

LinesByFile = dict[str, list[int]]


class Pair(BaseModel):
    """`share` is from 0 to 1. `lines` are those of each student that hold shared code."""

    students: tuple[str, str]
    share: float
    lines: tuple[LinesByFile, LinesByFile]


class Ranking(BaseModel):
    """`usual` is the median share of a student with their closest classmate.

    `submissions` has the hash of each student's work as it was compared.
    """

    compared: int
    usual: float = 0
    pairs: list[Pair] = []
    submissions: dict[str, str | None] = {}

    def stands_out(self, pair: Pair) -> bool:
        """Whether the pair is at least a third of the way from the usual to the same."""
        return pair.share >= self.usual + (1 - self.usual) / 3
