"""A result arranged for reading: its points by part and function, and the words of each loss."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.results import Check, Feedback, Kind, Outcome, Result, Slip
from autograder.rounding import Points, rounded, total
from autograder.text import clip, out_of, points

# Keeps every report of a submission well under the platforms' limits of size.
MAX_DETAIL_CHARACTERS = 3000

OUTCOME_WORDS: dict[Outcome, str] = {
    "passed": "passed",
    "failed": "wrong answer",
    "not_attempted": "not started",
    "error": "error",
    "timeout": "out of time",
    "out_of_memory": "out of memory",
    "blocked": "could not be checked",
    "needs_marking": "to be marked",
}
VALUES = "Your variables at line"
FAILURE_WORDS: dict[str | None, str] = {"plugin": "not reached", "written": "marked"}
PRACTICE_NOTICE = (
    "Graded on the practice corpus, which is model-written and model-labelled. "
    "Scores on the course's corpus may differ."
)


@dataclass(frozen=True)
class Detail:
    label: str
    text: str
    is_code: bool = False


@dataclass(frozen=True)
class Group:
    """The checks of one part, or of one function in it."""

    name: str
    checks: list[Check]
    kind: Kind | None

    @property
    def score(self) -> Points:
        return total(check.score for check in self.checks)

    @property
    def max_score(self) -> Points:
        return total(check.max_score for check in self.checks)

    @property
    def tally(self) -> str:
        return out_of(self.score, self.max_score)

    @property
    def passed(self) -> list[Check]:
        return [check for check in self.checks if check.outcome == "passed"]

    @property
    def missed(self) -> list[Check]:
        return [check for check in self.checks if is_missed(check)]

    @property
    def is_whole(self) -> bool:
        return not self.missed

    @property
    def outcome(self) -> Outcome:
        waiting = [check for check in self.checks if check.outcome == "needs_marking"]
        return (self.missed or waiting or self.checks)[0].outcome

    @property
    def verdict(self) -> str:
        if self.outcome == "failed" and self.kind in FAILURE_WORDS:
            return FAILURE_WORDS[self.kind]
        if self.outcome in ("failed", "error") and 0 < self.max_score <= 2 * self.score:
            return "partly right"
        return OUTCOME_WORDS[self.outcome]

    @property
    def functions(self) -> list["Group"]:
        checks: dict[str, list[Check]] = defaultdict(list)
        for check in self.checks:
            checks[check.function or title_of(check)].append(check)
        return [Group(name, members, self.kind) for name, members in checks.items()]


def parts_of(result: Result) -> list[Group]:
    """A withheld grade has no parts, so that no report can show its zeros."""
    if result.score is None:
        return []
    return [Group(part, checks, result.kind_of(part)) for part, checks in result.by_part().items()]


def is_missed(check: Check) -> bool:
    return check.outcome not in ("passed", "needs_marking")


def title_of(check: Check) -> str:
    return check.title or check.id


def excerpt_lines(slip: Slip) -> list[tuple[int, str, str]]:
    """The student's own lines: each one's number and text, and what the example did there."""
    if not (excerpt := slip.excerpt):
        return []
    lines = textwrap.dedent(clip(excerpt.text, MAX_DETAIL_CHARACTERS)).split("\n")
    last = excerpt.ended or (slip.location.line if slip.location else None)
    roles: dict[int | None, str] = {**dict.fromkeys(excerpt.ran, "ran"), last: "fault"}
    return [(n, text, roles.get(n, "")) for n, text in enumerate(lines, excerpt.line)]


def other_losses(result: Result, listed: Iterable[float]) -> dict[str, Points]:
    """What the total lacks besides the `listed` losses, so that a page adds up."""
    waiting = total(c.max_score - c.score for c in result.checks if c.outcome == "needs_marking")
    rest = rounded(result.max_score - (result.score or 0) - waiting - total(listed))
    found = {"Written answers that are still to be marked": waiting}
    found["Lateness and changes by staff, as explained at the top"] = rest
    return {label: value for label, value in found.items() if value and result.score is not None}


def details_of(check: Feedback) -> list[Detail]:
    """All that a student is told about a check or a slip, in reading order."""
    details = [Detail("", check.message)]
    if cause := check.caused_by:
        details.append(Detail("Cause", f"This relies on your `{cause}`. Fix that first."))
    if example := check.example:
        lines = [
            clip(example.call, MAX_DETAIL_CHARACTERS // 2),
            _commented("yours:   ", example.returned),
            _commented("expected:", example.expected),
        ]
        details.append(Detail("Try it", "\n".join(lines), is_code=True))
    details += [
        Detail("Hint", check.hint or ""),
        Detail("Traceback", (check.traceback or "").strip("\n"), is_code=True),
    ]
    if isinstance(check, Slip) and (excerpt := check.excerpt) and excerpt.variables:
        values = "\n".join(f"{name} = {text}" for name, text in excerpt.variables.items())
        details.append(Detail(f"{VALUES} {excerpt.ended}", values, is_code=True))
    if check.location and not check.traceback:
        details.append(Detail("Where", f"{check.location.file}, line {check.location.line}"))
    if (check.outcome in ("failed", "error") or check.hint) and check.rule:
        number, _, wording = check.rule.partition(": ")
        details.append(Detail(f"Rule {number}", wording or "See the handout."))
    return [
        Detail(detail.label, clip(detail.text, MAX_DETAIL_CHARACTERS), detail.is_code)
        for detail in details
        if detail.text
    ]


def _commented(label: str, value: str) -> str:
    """As a comment, so that the whole example can be pasted."""
    value = clip(value, MAX_DETAIL_CHARACTERS // 5)
    return f"# {label} " + value.replace("\n", "\n#  " + " " * len(label))


def headline(result: Result) -> str:
    if result.score is None:
        return "Grade withheld"
    return f"Score: {out_of(result.score, result.max_score)}"


def notices(result: Result) -> list[str]:
    """What the reader must know before they take the score at its word."""
    lines = []
    if result.status == "grader_error":
        lines.append(
            "The grader failed. This is not your fault and not a zero. "
            "Tell the course staff, who will grade your work again."
        )
    elif result.status == "needs_attention":
        lines.append("The upload could not be graded as it is. This is not a zero.")
        lines.append(upload_problem(result))
    elif waiting := result.points_awaiting_marks:
        lines.append(f"Written answers worth {points(waiting)} more are still to be marked.")
    if result.holds and result.score is not None:
        lines.append("This score is not final. Staff will look at your work, for this reason:")
    lines += hold_reasons(result)
    if result.environment:
        lines.append(f"Graded with {result.environment}.")
    if result.practice_corpus:
        lines.append(PRACTICE_NOTICE)
    return lines


def hold_reasons(result: Result) -> list[str]:
    """These may quote the student's text."""
    return list(dict.fromkeys(clip(hold.message, MAX_DETAIL_CHARACTERS) for hold in result.holds))


def upload_problem(result: Result) -> str:
    return clip(result.problem or "Ask the course staff.", MAX_DETAIL_CHARACTERS)


def accuracies(result: Result) -> dict[str, str]:
    measured = {"baseline": result.baseline_accuracy, "final": result.final_accuracy}
    return {name: f"{value:.4f}" for name, value in measured.items() if value is not None}


def measures(result: Result) -> dict[str, str]:
    """A plugin's figures, by their titles. A released result has only its two accuracies."""
    titled = {title: f"{value:.4f}" for title, value in result.measures.items()}
    released = {f"Dev accuracy ({name})": value for name, value in accuracies(result).items()}
    return {name: v for name, v in released.items() if v not in titled.values()} | titled
