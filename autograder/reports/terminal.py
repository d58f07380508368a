"""A result as plain text, safe to print in a terminal or a CI log."""

import textwrap
from collections.abc import Iterable

from autograder.reports import outline
from autograder.reports.causes import Cause, causes
from autograder.results import NOT_RUN, Check, Result
from autograder.text import for_log, one_line, printable

WIDTH = 88
NAME_WIDTH = 20


def render(result: Result) -> str:
    """The score by part, and then what to fix. Meant for staff."""
    corpus = f" on {result.corpus_name}" if result.corpus_name else ""
    lines = [one_line(result.student + corpus), ""]
    for part in outline.parts_of(result):
        waiting = f"  {part.verdict}" if part.outcome == "needs_marking" else ""
        lines.append(_row(part.name, part) + waiting)
    for cause in causes(result):
        lines += ["", _wrapped(f"{one_line(cause.title)} ({cause.cost})"), *_in_brief(cause)]
    if result.score is not None:
        lines.append("")
    lines.append(outline.headline(result))
    lines += [f"{title}: {value}" for title, value in outline.measures(result).items()]
    lines += [_wrapped(notice) for notice in outline.notices(result)]
    lines += [_wrapped(f"Note: {note}") for note in result.notes]
    return for_log("\n".join(lines))


def render_replay(checks: Iterable[Check], printed: str) -> str:
    blocks = ["For staff only: this shows hidden inputs."]
    for check in checks:
        details = plain_text(outline.details_of(check)) if check.outcome != "passed" else ""
        blocks.append(f"{check.id}: {check.outcome}\n{details}".strip())
    if printed:
        blocks.append(f"The code printed:\n{textwrap.indent(printable(printed), '    ')}")
    return for_log("\n\n".join(blocks))


def plain_text(details: Iterable[outline.Detail]) -> str:
    blocks = []
    for detail in details:
        if detail.is_code:
            blocks.append(f"{detail.label}:\n{textwrap.indent(printable(detail.text), '    ')}")
        else:
            blocks.append(f"{detail.label}: {detail.text}" if detail.label else detail.text)
    return printable("\n".join(blocks))


def losses_text(function: outline.Group, found: Iterable[Cause]) -> str:
    """Those of a result's causes that show in this function, each with the checks that it fails."""
    own, blocks = {check.id for check in function.checks}, []
    for cause in found:
        if checks := [check for check in cause.checks if check.id in own]:
            titles = [] if cause.outcome in NOT_RUN else [*map(outline.title_of, checks)]
            lines = [cause.title, *(f"Check: {title}" for title in titles)]
            blocks.append(
                "\n".join([*map(one_line, lines), plain_text(outline.details_of(cause.slip))])
            )
    # A written answer has no cause, but may have a comment.
    return "\n\n".join(blocks or (plain_text(outline.details_of(c)) for c in function.missed))


def _in_brief(cause: Cause) -> list[str]:
    shown = [d for d in outline.details_of(cause.slip) if d.label in ("", "Cause", "Hint")]
    return [_wrapped(plain_text(shown), indent=4)] if shown else []


def _row(name: str, group: outline.Group) -> str:
    score, _, max_score = group.tally.partition(" / ")
    return f"{name:<{NAME_WIDTH}} {score:>4} / {max_score:>2}"


def _wrapped(text: str, indent: int = 0) -> str:
    margin = " " * indent
    return "\n".join(
        textwrap.fill(
            line,
            WIDTH,
            initial_indent=margin,
            subsequent_indent=margin,
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in printable(text).splitlines()
    )
