"""A result as GitHub Actions annotations, on the student's own lines where they are known."""

from collections.abc import Mapping

from autograder.reports import outline
from autograder.reports.causes import causes
from autograder.reports.terminal import plain_text
from autograder.results import Result
from autograder.text import clip, for_log, one_line

# GitHub drops annotations past ten of a level in one step, and cuts long messages.
MAX_PER_LEVEL = 10
MAX_MESSAGE_CHARACTERS = 4000

_IN_MESSAGE = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {ord(":"): "%3A", ord(","): "%2C"}


def annotations(result: Result, origins: Mapping[str, str]) -> list[str]:
    """One for each cause of lost points. `origins` maps files to their uploaded paths."""
    title = f"{result.student}: {outline.headline(result)}"
    summary = "\n".join(outline.notices(result)) or outline.headline(result)
    if result.score is None:
        level = "error" if result.status == "grader_error" else "warning"
        return [_command(level, summary, title=title)]

    found = sorted(causes(result), key=lambda cause: cause.outcome == "not_attempted")
    levels = ["error"] * MAX_PER_LEVEL + ["warning"] * MAX_PER_LEVEL
    commands = [_command("notice", summary, title=title)]
    for level, cause in zip(levels, found, strict=False):
        place = {}
        if location := cause.location:
            place = {"file": origins.get(location.file, location.file), "line": str(location.line)}
        message = plain_text(outline.details_of(cause.slip)) or cause.title
        commands.append(_command(level, message, **place, title=f"{cause.title} ({cause.cost})"))
    return commands


def _command(level: str, message: str, **properties: str) -> str:
    pairs = (f"{k}={for_log(one_line(v)).translate(_IN_PROPERTY)}" for k, v in properties.items())
    text = clip(for_log(message), MAX_MESSAGE_CHARACTERS).translate(_IN_MESSAGE)
    return f"::{level} {','.join(pairs)}::{text}"
