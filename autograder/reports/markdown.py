"""A result as Markdown, for a job summary or a comment.

Whatever a student can influence stands in code spans and blocks, where not even GitHub's
automatic links, mentions and emoji apply.
"""

import re

from autograder.reports import outline
from autograder.reports.causes import causes
from autograder.reports.terminal import plain_text
from autograder.results import Result
from autograder.text import for_log, one_line, printable

# At four bytes a character, this stays under the 1 MiB that GitHub takes as a step's summary.
MAX_CHARACTERS = 240_000


def render(result: Result) -> str:
    blocks = [f"## {outline.headline(result)}", f"Student: {_code_span(result.student)}"]
    quoting = [outline.upload_problem(result), *outline.hold_reasons(result)]
    blocks += [_code_block(text) if text in quoting else text for text in outline.notices(result)]
    if parts := outline.parts_of(result):
        rows = [f"| {part.name} | {part.tally} | {part.verdict} |" for part in parts]
        blocks.append("\n".join(["| Part | Score | Outcome |", "|---|--:|---|", *rows]))
    blocks += [f"{title}: {value}" for title, value in outline.measures(result).items()]
    if result.notes:
        blocks += ["### Notes", _code_block("\n".join(result.notes))]
    for cause in causes(result, free=True):
        blocks.append(f"### {_code_span(cause.title)}: {cause.cost}")
        if cause.outcome != "not_attempted":
            blocks.append(_code_block(plain_text(outline.details_of(cause.slip))))
    return for_log(_joined_within_limit(blocks))


def _code_span(text: str) -> str:
    fence = _fence(text, shortest=1)
    return f"{fence} {one_line(text)} {fence}"


def _code_block(text: str) -> str:
    fence = _fence(text, shortest=3)
    return f"{fence}text\n{printable(text)}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _joined_within_limit(blocks: list[str]) -> str:
    """Whole blocks only: a cut inside one would leave its fence open."""
    text = ""
    for block in blocks:
        if len(text) + len(block) > MAX_CHARACTERS:
            return text + "The rest is in feedback.html.\n"
        text += block + "\n\n"
    return text
