"""A result as plain text, safe to print in a terminal or a CI log."""

import textwrap
from collections.abc import Iterable

from autograder.reports import outline
from autograder.reports.text import clip, for_log, one_line, printable
from autograder.results import Result

WIDTH = 88
NAME_WIDTH = 44


def render(result: Result) -> str:
    """The score by part, with the first thing to mend in each function. Meant for staff."""
    corpus = f" on {result.corpus_name}" if result.corpus_name else ""
    lines = [one_line(result.student + corpus), ""]
    for part in outline.parts_of(result):
        lines += [_row(part.name, part), *_losses(part)]
    if result.score is not None:
        lines.append("")
    lines.append(outline.headline(result))
    if measured := outline.accuracies(result):
        lines.append("Dev accuracy: " + ", ".join(f"{k} {v}" for k, v in measured.items()))
    lines += [_wrapped(notice) for notice in outline.notices(result)]
    lines += [_wrapped(f"Note: {note}") for note in result.notes]
    return for_log("\n".join(lines))


def plain_text(details: Iterable[outline.Detail]) -> str:
    blocks = []
    for detail in details:
        if detail.is_code:
            blocks.append(f"{detail.label}:\n{textwrap.indent(printable(detail.text), '    ')}")
        else:
            blocks.append(f"{detail.label}: {detail.text}" if detail.label else detail.text)
    return printable("\n".join(blocks))


def findings_text(function: outline.Group) -> str:
    blocks = []
    for finding in function.findings:
        titles = [f"Check: {one_line(outline.title_of(check))}" for check in finding.checks]
        blocks.append("\n".join([*titles, plain_text(finding.details)]))
    return "\n\n".join(blocks)


def _losses(part: outline.Group) -> list[str]:
    if len(part.missed) == len(part.checks) and len({c.message for c in part.checks}) == 1:
        return [_wrapped(part.checks[0].message or part.verdict, indent=4)]
    lines = []
    for function in part.functions:
        if not function.missed:
            continue
        name = clip(one_line(function.name), NAME_WIDTH - 2)
        lines.append(f"{_row('  ' + name, function)}  {function.verdict}")
        if function.outcome != "not_attempted":
            first = function.missed[0]
            shown = [d for d in outline.details_of(first) if d.label in ("", "Cause", "Hint")]
            lines.append(_wrapped(plain_text(shown), indent=4))
    return [line for line in lines if line]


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
