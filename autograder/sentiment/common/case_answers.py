"""A student's own case: reading what they wrote about it, and checking that against the key.

The notebook, the self-check and the grader all call `verdicts`, so they agree.
"""

import ast
import hashlib
import math
import operator
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from autograder.common.notebook.statements import statements_of

from .hyperparameters import BASELINE

KEY_FILE = "data/cases.key"  # JSON, under a name that is never taken for the student's own data.
K = 5
NAMES = ("MY_ID", "MY_NEIGHBORS", "MY_WORDS", "MY_CHANGE", "MY_FORECAST", "MY_LABEL", "MY_ACCURACY")
# Less than this share of a case's neighbours does not show which case was worked.
_ENOUGH_NEIGHBORS = 3
_ACCURACY_TOLERANCE = 0.001
_WRAPPERS = ("array", "int32", "int64", "float32", "float64", "str_")

# The release has it too, so each fact in it is a `sign` that can be checked but not read.
Key = Mapping[str, Any]


class Verdict(NamedTuple):
    """`share` of the check's points is earned."""

    share: float
    message: str
    is_started: bool = True


class _Computed:
    """A value that only running the notebook would tell."""

    def __str__(self) -> str:
        return "not written out"


class _Unusable(Exception):
    def __init__(self, message: str, is_started: bool = True) -> None:
        self.verdict = Verdict(0, message, is_started)


def sign(*fact: object) -> str:
    return hashlib.sha256(ascii([plain_text(part) for part in fact]).encode()).hexdigest()[:10]


def plain_text(value: object) -> str:
    """The same for 1, 1.0 and "1", and for any letter case."""
    if isinstance(value, int | float) and abs(value) < 10**15 and value % 1 == 0:
        value = int(value)
    return unicodedata.normalize("NFKC", str(value)).strip().casefold()


def case_for(student: object, key: Key) -> Mapping[str, Any]:
    """Only the id and the corpus choose, so no edit of the course file moves anybody's case."""
    number = int(sign(key["corpus"], "".join(str(student).split())), 16)
    return key["cases"][number % len(key["cases"])]


def read_answers(sources: Iterable[str]) -> dict[str, Any]:
    """The last value that the cells give each of NAMES. Nothing is run."""
    answers: dict[str, Any] = {}
    for statement in (s for source in sources if "MY_" in source for s in statements_of(source)):
        if names := statement.sets.intersection(NAMES):
            nodes = [] if statement.broken else ast.parse(statement.text.strip()).body
            found = dict.fromkeys(names, _Computed()) | dict(filter(None, map(_assigned, nodes)))
            answers |= {name: v for name, v in found.items() if v not in (None, "", [], {}, ...)}
    return answers


def typed_id(answers: Mapping[str, Any]) -> str:
    student = answers.get("MY_ID")
    return str(student).strip()[:100] if isinstance(student, str | int) else ""


def case_worked(answers: Mapping[str, Any], key: Key) -> Mapping[str, Any] | None:
    """The one whose neighbours were handed in. If none, that of the id."""
    chosen = case_for(typed_id(answers), key) if typed_id(answers) else None
    try:
        rows = _listed(answers, "MY_NEIGHBORS")
    except _Unusable:
        return chosen
    best = max(filter(None, [chosen, *key["cases"]]), key=lambda case: len(_right(rows, case)))
    return best if len(_right(rows, best)) >= _ENOUGH_NEIGHBORS else chosen


def remark_on(answers: Mapping[str, Any], key: Key) -> str:
    """For the student, if the case that they worked is not that of their id."""
    worked = case_worked(answers, key)
    if worked is None or (typed_id(answers) and worked is case_for(typed_id(answers), key)):
        return ""
    return (
        f"You worked on dev row {worked['row']}, which is not the case of MY_ID. It is graded all "
        "the same, and staff will see that."
    )


def change_in(answers: Mapping[str, Any], key: Key) -> dict[str, Any] | None:
    """One of the key's changes. All six settings will do too, if only one differs."""
    if not isinstance(settings := answers.get("MY_CHANGE"), dict):
        return None
    differing = {name: value for name, value in settings.items() if BASELINE.get(name) != value}
    return next((change for change in key["changes"] if change == differing), None)


def verdicts(answers: Mapping[str, Any], key: Key) -> dict[str, Verdict]:
    """By the name of the check."""
    found, case = {}, case_worked(answers, key)
    for name, check in _CHECKS.items():
        try:
            if case is None:
                _value(answers, "MY_ID")
                raise _Unusable("MY_ID must be your id, in quotes.")
            found[name] = check(answers, case, key)
        except _Unusable as problem:
            found[name] = problem.verdict
    return found


def _neighbors(answers: Mapping[str, Any], case: Mapping[str, Any], key: Key) -> Verdict:
    rows = _listed(answers, "MY_NEIGHBORS")
    if (count := len(_right(rows, case))) == K:
        return Verdict(1, f"These are the {K} nearest training rows.")
    return Verdict(
        count / K,
        f"MY_NEIGHBORS has {count} of the {K} nearest training rows. Give the row numbers that "
        "`nearest_neighbors` returns for your sentence, with the baseline's settings.",
    )


def _words(answers: Mapping[str, Any], case: Mapping[str, Any], key: Key) -> Verdict:
    """A wrong neighbour has been paid for, so its word is not looked at."""
    words, rows = _listed(answers, "MY_WORDS"), _listed(answers, "MY_NEIGHBORS")
    right, word_of = _right(rows, case), dict(zip(rows, words, strict=False))
    if len(right) < _ENOUGH_NEIGHBORS:
        return Verdict(0, "MY_WORDS cannot be checked until MY_NEIGHBORS is right.")
    wrong = [row for row in right if sign(case["row"], row, word_of.get(row)) not in case["words"]]
    if not wrong:
        return Verdict(1, "These words add most to each similarity.")
    return Verdict(
        1 - len(wrong) / len(right),
        f"MY_WORDS is wrong for these rows: {', '.join(wrong)}. For each of MY_NEIGHBORS, in that "
        "order, give the token with the largest value in `term_contributions`.",
    )


def _forecast(answers: Mapping[str, Any], case: Mapping[str, Any], key: Key) -> Verdict:
    _change(answers, key)
    _label_in(answers, "MY_FORECAST", key)
    return Verdict(1, "Your forecast is noted. It counts whether or not it comes true.")


def _label(answers: Mapping[str, Any], case: Mapping[str, Any], key: Key) -> Verdict:
    label, change = _label_in(answers, "MY_LABEL", key), _change(answers, key)
    if sign(case["row"], change, label) in case["labels"]:
        return Verdict(1, "That is the label after your change.")
    return Verdict(0, f"With {change}, your sentence does not get the label in MY_LABEL.")


def _accuracy(answers: Mapping[str, Any], case: Mapping[str, Any], key: Key) -> Verdict:
    typed, change, size = _value(answers, "MY_ACCURACY"), _change(answers, key), key["dev_size"]
    try:
        number = float(str(typed).strip(" %").replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number <= 100:
        raise _Unusable("MY_ACCURACY must be a number, such as 0.712.")
    share = number / 100 if number > 1 else number
    near = (n for n in range(size + 1) if abs(n / size - share) < _ACCURACY_TOLERANCE)
    if any(sign(change, count) in key["accuracies"] for count in near):
        return Verdict(1, "That is the dev accuracy after your change.")
    return Verdict(
        0,
        f"With {change}, the dev accuracy is not {number:g}. Measure it on the whole dev set, "
        "change nothing else, and give at least three decimals.",
    )


_CHECKS = {
    "neighbors": _neighbors,
    "words": _words,
    "forecast": _forecast,
    "label": _label,
    "dev_accuracy": _accuracy,
}


def _right(rows: list[str], case: Mapping[str, Any]) -> list[str]:
    """Any of the tied rows may take the places that the nearer ones leave."""
    signs = {row: sign(case["row"], row) for row in rows}
    sure, tied = ([row for row in signs if signs[row] in case[kind]] for kind in ("sure", "tied"))
    return sure + tied[: K - len(case["sure"])]


def _value(answers: Mapping[str, Any], name: str) -> Any:
    if name not in answers:
        raise _Unusable(f"{name} is not filled in yet.", is_started=False)
    if isinstance(answers[name], _Computed):
        raise _Unusable(
            f"The grader does not run this section. After `{name} =`, write the value itself, "
            "not code that finds it."
        )
    return answers[name]


def _listed(answers: Mapping[str, Any], name: str) -> list[str]:
    value = _value(answers, name)
    if isinstance(value, list) and len(value) == 1:  # As for a batch of one query.
        value = value[0]
    if not isinstance(value, list | tuple):
        raise _Unusable(f"{name} must be a list of {K} values.")
    return [plain_text(item) for item in value[:K]]


def _change(answers: Mapping[str, Any], key: Key) -> dict[str, Any]:
    _value(answers, "MY_CHANGE")
    if change := change_in(answers, key):
        return change
    raise _Unusable(f"MY_CHANGE must be one of: {', '.join(map(str, key['changes']))}.")


def _label_in(answers: Mapping[str, Any], name: str, key: Key) -> str:
    value = _value(answers, name)
    label = plain_text(value[0] if isinstance(value, list) and len(value) == 1 else value)
    if label not in map(plain_text, key["labels"]):
        raise _Unusable(f"{name} must be one of the labels: {', '.join(map(repr, key['labels']))}.")
    return label


def _assigned(node: ast.stmt) -> tuple[str, Any] | None:
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value) if value:
            try:
                literal = ast.literal_eval(_AsPrinted().visit(value))
                repr(literal)  # A number may be too long to write.
            except (ValueError, TypeError, ArithmeticError, RecursionError):
                return None
            return name, literal
    return None


class _AsPrinted(ast.NodeTransformer):
    """Students paste what NumPy prints, such as `np.int64(3)`, or write `655 / 872`."""

    def visit_Call(self, node: ast.Call) -> Any:
        is_wrapper = ast.unparse(node.func).rpartition(".")[2] in _WRAPPERS
        return self.visit(node.args[0]) if is_wrapper and node.args else node

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if not isinstance(node.op, ast.Div):
            return node
        return ast.Constant(operator.truediv(*map(ast.literal_eval, (node.left, node.right))))
