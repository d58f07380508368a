"""The ranked pairs."""

from pydantic import BaseModel

LinesByFile = dict[str, list[int]]
_STANDS_OUT = 0.6


class Pair(BaseModel):
    """`share`, from 0 to 1, is of the `file` that is most unusually alike, or else of all the work.

    `lines` are those of each student that hold shared code. `strength` is how far the share is
    from what is `usual` there towards the same, plus a little for the same rare `wrong_answers`.
    """

    students: tuple[str, str]
    share: float
    lines: tuple[LinesByFile, LinesByFile]
    file: str = ""
    usual: float = 0
    strength: float = 0
    wrong_answers: list[str] = []

    @property
    def stands_out(self) -> bool:
        return self.strength >= _STANDS_OUT


class Ranking(BaseModel):
    """`usual` is the median share of a student with their closest classmate.

    `submissions` has the hash of each student's work as it was compared.
    """

    compared: int
    usual: float = 0
    pairs: list[Pair] = []
    submissions: dict[str, str | None] = {}
