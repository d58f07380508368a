"""The words for open questions, their answers and decisions, for every door alike."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from autograder.classroom.grades.questions import Kind, OpenQuestion, Reply, Verb
from autograder.classroom.store.database import Row
from autograder.classroom.store.records import Decision
from autograder.classroom.store.values import (
    EVERYONE,
    Extension,
    HandedIn,
    Item,
    Mark,
    Override,
    Settlement,
)
from autograder.text import clip, one_line, out_of, points

_MOST_CHARACTERS = 200
_NAMES_SHOWN = 20


class Asked(NamedTuple):
    """`evidence` is a pattern for the question's own. `accepting` says what to accept it means."""

    title: str
    advice: str
    evidence: str = "{all}"
    accepting: str = "Accept the points"


QUESTIONS: dict[Kind, Asked] = {
    "hold": Asked(
        "Held until you have looked", "The points may be too low through no fault of the student's."
    ),
    "environment": Asked(
        "Not tried with other versions of Python",
        "An environment could not be built, so these points may be too low. "
        "`autograder environment build` says why.",
    ),
    "release": Asked(
        "Done on a release of another course file",
        "The release had other work, points, limits, texts or another late policy. If this class "
        "has the wrong course file or corpus, run the batch with the right one.",
        accepting="The class's course file is right",
    ),
    "waiting": Asked("Not graded yet", "Files have come, or were chosen, since the last grading."),
    "outdated": Asked(
        "Graded before the course changed", "The points may be different now.", "Changed: {all}."
    ),
    "fault": Asked("The grader failed", "Fix the cause, and grade it again."),
    "upload": Asked("The upload could not be graded", "Say what to grade."),
    "order": Asked(
        "Which upload is the newest?",
        "They differ, and no time of submission tells which came last.",
        "They are from: {all}.",
    ),
    "partial": Asked(
        "Most of the files are missing",
        "A download holds only the last attempt, so the others may be in an earlier one. Look on "
        "the platform, and add the earlier download or the files.",
        "The class has only {all}.",
        "That is all that was handed in",
    ),
    "unmatched": Asked("Submitted, but not found on the roster", "Say who it is.", "It is {all}."),
    "rival": Asked(
        "Two submissions for one person",
        "Match one of them to somebody else, or to nobody.",
        "The other is {all}.",
    ),
    "variant": Asked(
        "Worked a case that is not their own",
        "It has its points. The id may be a slip, or the work a copy. To take points away, "
        "override the part.",
        "They worked {0}, {1}.",
    ),
    "untimed": Asked(
        "No time of submission",
        "Lateness costs points, and the download has no times. Moodle's worksheet has them.",
        accepting="Count it as on time",
    ),
    "time": Asked("The time is in doubt", "Lateness costs points."),
    "deadline": Asked(
        "Late, unless they have an extension",
        "The download does not show extensions that were granted on the platform. Give each one "
        "here, or name an `extensions` file under [late] in the course file.",
        accepting="The others have no extension",
    ),
    "extension": Asked(
        "An extension for nobody in the class",
        "It may be meant for one of these late students. Correct the file, or answer here.",
        "The file has {all}.",
        "It is for none of them",
    ),
    "override": Asked(
        "The work changed after an override",
        "The override took points away, and was made about other files.",
        "Staff set {0} to {1}: {2}",
        "Keep the override",
    ),
    "misfit": Asked("An override no longer fits the rubric", "Remove it, and set it again."),
    "moved": Asked(
        "A final total changed with the upgrade",
        "The earlier release worked it out in a way that is now known to be wrong.",
        "It was {all}.",
        "Accept the new total",
    ),
    "clash": Asked(
        "Two marks for one answer",
        "The second marker had not seen the first mark. Choose at the desk, or type the mark in "
        "the class's marking.csv.",
        "For {0}, the first is {1}. Then came {2}.",
        "Keep the first",
    ),
    "team": Asked(
        "One group, with different marks or overrides",
        "They are from before it was a group. Give each again, and it reaches all the members.",
        "The group is {all}.",
        "They may differ",
    ),
    "marks": Asked("Written answers to mark", "At the desk, or in marking.csv.", ""),
}

# The label, and the command. Words in capitals are for staff to fill in.
_REPLIES: dict[Verb, tuple[str, str]] = {
    "accept": ("", "accept {out} {kind} {student}"),
    "grade": ("Grade it", "batch --out {out}"),
    "use": ("Grade {}", "settle {out} {student} --use={argument} --regrade"),
    "attempt": ("Grade attempt {}", "settle {out} {student} --attempt {argument} --regrade"),
    "input": ("{} is the newest", "settle {out} --newest={argument} --regrade"),
    "replace": ("Add or replace files", "settle {out} {student} --replace-with PATH --regrade"),
    "total": ("Set the total", "override {out} {student} --total --points N --reason TEXT"),
    "match": ("Match", "roster {out} --match {student} {argument}"),
    "roster": ("Read a roster", "roster {out} FILE"),
    "time": ("Type the time", "override {out} {student} --submitted TIME"),
    "extend": ("Extend the deadline", "override {out} {student} --extend DATE"),
    "remove": ("Remove the override", "override {out} {student} {argument} --remove"),
    "mark": ("Open the answer", "serve {out}"),
}
# These are about one student, even where the question is the whole class's.
PERSONAL: frozenset[Verb] = frozenset({"time", "extend"})


class Why(NamedTuple):
    """Why somebody is left out. `option` tells what flag changes that, for the command line."""

    words: str
    option: str = ""


def listed(left: Mapping[Why, Sequence[str]], with_options: bool) -> Iterator[str]:
    for why, names in left.items():
        option = f" ({why.option})" if why.option and with_options else ""
        yield one_line(f"{why.words}{option} ({len(names)}): {'; '.join(names)}")


def some_of(names: Sequence[str], most: int = _NAMES_SHOWN) -> str:
    shown = ", ".join(clip(one_line(name), 60) for name in names[:most])
    return f"{shown}, ..." if len(names) > most else shown


def evidence_of(question: OpenQuestion) -> str:
    if not question.evidence:
        return ""
    pattern = QUESTIONS[question.kind].evidence
    return pattern.format(*question.evidence, all=", ".join(question.evidence))


def label_of(question: OpenQuestion, reply: Reply) -> str:
    if reply.verb == "accept":
        return QUESTIONS[question.kind].accepting
    if reply == Reply("match", "none"):
        return "It is nobody's on the roster"
    return _REPLIES[reply.verb][0].format(reply.argument)


def command_for(question: OpenQuestion, reply: Reply, out: str, student: str) -> str:
    """`student` is EVERYONE for a question that the class shares."""
    who = "STUDENT" if reply.verb in PERSONAL else "--everyone"
    argument = shlex.quote(reply.argument or "ROSTER_ID")
    if reply.verb == "remove":
        scope, _, name = reply.argument.partition(" ")
        argument = f"--{scope}={shlex.quote(name)}" if name else f"--{scope}"
        argument = argument.replace("--late", "--late-penalty", scope == "late")
    command = _REPLIES[reply.verb][1].format(
        out=shlex.quote(out),
        student=shlex.quote(student) if student else who,
        kind=question.kind,
        argument=argument,
    )
    if reply.verb == "accept" and question.about:
        command += f" --about={shlex.quote(question.about)}"
    return f"autograder {command}"


def describe(decision: Decision) -> str:
    """What it is about, the value before and the value after, in one line."""
    row = decision.row
    before, after = (_in_words(row, value) for value in (decision.before, row.value))
    undoing = f" (undoes {row.undoes})" if row.undoes else ""
    subject = _subject_of(row, row.value or decision.before)
    return one_line(f"{subject}: {before} -> {after}{undoing}")


def override_in_words(override: Override, owner: str) -> str:
    bound = {"late": "at most ", "extra": ""}.get(override.scope, "at least ")
    most = override.out_of
    amount = points(override.points) if most is None else out_of(override.points, most)
    return f"{bound if owner == EVERYONE else ''}{amount}: {override.reason}"


def _subject_of(row: Row, value: Any) -> str:
    first, _, rest = row.subject.partition(" ")
    match row.kind:
        case "override":
            target = Override.model_construct(scope=first, name=rest).target
            return target if first == "extra" else f"override of {target}"
        case "item":
            return f"rubric item for {value['question']}" if value else "rubric item"
        case "mark" | "note":
            return f"{row.kind} for {row.subject.rpartition(' ')[0]}"
        case "acceptance":
            return next((a.title for k, a in QUESTIONS.items() if k == first != "hold"), "hold")
    return {"match": "roster match", "time": "time of submission"}.get(row.kind, row.kind)


def _in_words(row: Row, value: Any) -> str:
    is_hold = row.kind == "acceptance" and row.subject.startswith("hold ")
    if not value:
        return "held" if is_hold else "open" if row.kind == "acceptance" else "none"
    match row.kind:
        case "mark":
            words = _mark_in_words(Mark(**value))
        case "override":
            words = override_in_words(Override(**value), row.student)
        case "item":
            words = f"{Item(**value).points:+g} {Item(**value).text}"
        case "extension":
            words = f"until {Extension(**value).until:%Y-%m-%d %H:%M} {value['reason']}"
        case "time":
            words = f"{HandedIn(**value).at:%Y-%m-%d %H:%M}"
        case "settlement":
            words = _settlement_in_words(Settlement(**value))
        case "acceptance":
            words = ": ".join(filter(None, ["cleared" if is_hold else "accepted", value["reason"]]))
        case "note":
            words = "; ".join(f"{column}: {text}" for column, text in value.items())
        case _:
            words = "nobody" if (row.kind, value) == ("match", "none") else str(value)
    return clip(words, _MOST_CHARACTERS)


def _settlement_in_words(settlement: Settlement) -> str:
    if settlement.files:
        return f"replace with {', '.join(settlement.files)}"
    if settlement.attempt:
        return f"grade attempt {settlement.attempt}"
    return f"use {', '.join(path for paths in settlement.use.values() for path in paths)}"


def _mark_in_words(mark: Mark) -> str:
    words = []
    if mark.score is not None:
        words.append(out_of(mark.score, mark.out_of) if mark.out_of else points(mark.score))
    if count := len(mark.items):
        words.append("1 item" if count == 1 else f"{count} items")
    given = " and ".join(words) or "no mark"
    rivals = "".join(f", against {_mark_in_words(rival)}" for _, rival in mark.rivals)
    return (f'{given} "{mark.comment}"' if mark.comment else given) + rivals
