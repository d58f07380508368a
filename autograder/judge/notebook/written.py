"""Finding the written answers, even where cells have lost their metadata or were added."""

import re
from collections.abc import Sequence
from functools import cache

from autograder.judge.notebook.cells import Cell
from autograder.judge.notebook.master import Question, master_cells, written_questions
from autograder.judge.notebook.statements import statements_of

MAX_ANSWER_CHARACTERS = 20_000
_NOT_AN_ANSWER = re.compile(r"YOUR ANSWER HERE|### (BEGIN|END) SOLUTION")


def written_answers(cells: Sequence[Cell]) -> dict[str, str]:
    """By check id: the answer cell's text, and that of cells added between it and its prompt
    or right after it. A question with no answer is left out."""
    by_cell = {
        name: question
        for question in written_questions()
        for name in (question.cell_id, f"{question.cell_id}_prompt")
    }
    pieces: dict[Question, list[str]] = {question: [] for question in written_questions()}
    current = None
    for cell in cells:
        origin = _origin(cell)
        if origin:
            current = by_cell.get(origin)
        if current and (origin or _is_prose(cell)):
            pieces[current].append(_own_text(cell, current))
    answers = {q.id: "\n\n".join(dict.fromkeys(filter(None, found))) for q, found in pieces.items()}
    return {check: _clipped(answer) for check, answer in answers.items() if answer}


def _origin(cell: Cell) -> str:
    """The id of the master's cell that this one was, going by its ids or else its first line."""
    ids, first_lines = _master_marks()
    known = (name for name in (cell.grade_id, cell.id) if name in ids)
    # An nbgrader course adds task cells, which are no part of an answer either.
    return next(known, None) or first_lines.get(_first_line(cell)) or cell.grade_id


@cache
def _master_marks() -> tuple[set[str], dict[str, str]]:
    cells = master_cells()
    first_lines = {_first_line(cell): cell.id for cell in cells}
    first_lines.pop("### BEGIN SOLUTION")
    return {cell.id for cell in cells}, first_lines


def _first_line(cell: Cell) -> str:
    return cell.source.lstrip().partition("\n")[0].strip()


def _is_prose(cell: Cell) -> bool:
    """A code cell counts if it holds only comments, or words that are not Python."""
    return cell.kind != "code" or all(s.syntax_error for s in statements_of(cell.source))


def _own_text(cell: Cell, question: Question) -> str:
    text = cell.source
    for line in question.prompt.splitlines():
        text = text.replace(line, "")
    return _NOT_AN_ANSWER.sub("", text).strip()


def _clipped(answer: str) -> str:
    if len(answer) <= MAX_ANSWER_CHARACTERS:
        return answer
    return f"{answer[:MAX_ANSWER_CHARACTERS]}\n[Cut here. The rest is in the notebook.]"
