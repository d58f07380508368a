"""The rows of format 3 for a class of an earlier format, with every total as it was.

What the earlier release assumed becomes a decision, which staff can see and undo. A final total
that it got wrong becomes an open question.
"""

from collections.abc import Iterator
from dataclasses import replace

from autograder.classroom.canvas.changes import page_key
from autograder.classroom.grades.answers import rescaled
from autograder.classroom.grades.state import ClassState
from autograder.classroom.grades.work import on_a_hold
from autograder.classroom.migration.old_files import OldClass
from autograder.classroom.migration.old_work import OldWork
from autograder.classroom.store.database import Database, Row
from autograder.classroom.store.facts import GRADED_WITH, Policy, Roster
from autograder.classroom.store.values import (
    CHECK_SCOPES,
    EVERYONE,
    Acceptance,
    Extension,
    Mark,
    Override,
)
from autograder.classroom.verbs.overrides import takes_nothing
from autograder.course import Course
from autograder.results import Hold

_WHO = "(upgrade)"
# These differ after any upgrade, since they cover the grader's own code.
_OURS = {GRADED_WITH["rubric"], GRADED_WITH["plugins"]}
_CAUSES_BY_WORDS = {
    "cannot be read": "notebook",
    "came without": "incomplete",
    "release": "release",
}


def converted(old: OldClass, course: Course, policy: Policy, database: Database) -> list[Row]:
    decisions = old.decisions()
    settled = {row.student: row.value for row in decisions if row.kind == "settlement"}
    works = {}
    for student in (*old.students, *old.absent):
        works[student.id] = OldWork(course, database, policy.key, student, settled.get(student.id))
        works[student.id].take(old.results_of(student.id))
    holds = {row.topic: row.value["hold"] for row in decisions if row.kind == "hold" and row.value}
    decisions = [
        _in_new_terms(row, works.get(row.student), holds.get(row.topic, "")) for row in decisions
    ]
    present = {student.id for student in old.students}
    rows = [Row("policy", "", "", policy), *old.bookkeeping()]
    rows += [Row("roster", "", "", old.roster)] if old.roster != Roster() else []
    rows += [row for name, work in works.items() for row in work.rows(name in present)]
    state = ClassState(database).after(rows)
    taken = 0
    for number, row in enumerate(decisions):
        if row.kind in ("override", "extension") and row.value and row.student in state.students:
            state, taken = state.after(decisions[taken:number]), number
            decisions[number] = replace(
                row, value=row.value | {"is_kind": _is_kind(state, row, decisions)}
            )
    state = state.after(decisions[taken:])
    assumed = list({row.topic: row for row in _assumptions(state)}.values())
    finals = old.final_totals()
    standings = dict(zip(state.students, state.after(assumed).standings, strict=True))
    moved = [
        Row("returned", name, "", finals[name])
        for name, standing in standings.items()
        if finals.get(name, standing.score) != standing.score
    ]
    pages = [
        Row("sent", name, page_key(standing), key)
        for name, standing in standings.items()
        if finals.get(name) == standing.score and (key := old.page_key(name))
    ]
    return [*rows, *decisions, *assumed, *moved, *pages]


def _in_new_terms(row: Row, work: OldWork | None, hold: str) -> Row:
    """A cleared hold was known by its message, which is now known by its cause."""
    value, works = row.value, work.works if work else {}
    if row.kind in ("mark", "note"):
        subject = work.answers.get(row.subject, row.subject) if work else row.subject
        return replace(
            row, subject=subject, value=Mark(**value) if value and row.kind == "mark" else value
        )
    if row.kind == "override" and value:
        seen = value.get("submission_hash")
        is_kind = row.student == EVERYONE or value["scope"] == "extra"
        about = None if is_kind else works.get(seen, seen)
        return replace(row, value=Override(**value, work=about, is_kind=is_kind))
    if row.kind == "extension" and value:
        return replace(row, value=Extension(**value))
    if row.kind == "settlement" and value:
        return replace(row, value=work.settlement(value) if work else None)
    if row.kind == "hold":
        cause = next((c for words, c in _CAUSES_BY_WORDS.items() if words in hold), "version")
        topic = on_a_hold(Hold(cause=cause, message=hold)).topic(row.student)
        cleared = value and Acceptance(
            reason=value["reason"], work=works.get(value["work"], value["work"])
        )
        return replace(row, kind=topic.kind, subject=topic.subject, value=cleared)
    return row


def _is_kind(state: ClassState, row: Row, decisions: list[Row]) -> bool:
    """As it would have been judged when it was made."""
    if row.undoes:
        restored = [d for d in decisions[: row.undoes - 1] if d.topic == row.topic]
        return bool(restored and restored[-1].value and restored[-1].value["is_kind"])
    if row.kind == "extension":
        deadline = state.after([replace(row, value=None)]).deadline_of(row.student)
        return deadline is None or Extension(**row.value).until >= deadline
    override, work = Override(**row.value), state.work_of(row.student)
    seen = [g for g in state.gradings_of(row.student) if g.work == override.work != work.id]
    earned = state.earned_by(row.student, seen[-1]) if seen else work.earned
    checks = (
        earned.under(override.scope, override.name)
        if override.scope in CHECK_SCOPES
        else earned.checks
    )
    if override.scope != "late":
        own, most = sum(c.own_max_score for c in checks), sum(c.max_score for c in checks)
        override.points = rescaled(override.points, override.out_of or own, most)
        if seen:
            return override.is_kind or override.points >= sum(check.score for check in checks)
    return override.is_kind or takes_nothing(state, row.student, override)


def _assumptions(state: ClassState) -> Iterator[Row]:
    for standing in state.standings:
        student, known = (
            standing.student.id,
            {g.work for g in state.gradings_of(standing.student.id)},
        )
        for question in standing.questions:
            owner, work = student, standing.work.id
            if question.kind == "outdated" and set(question.evidence) <= _OURS:
                owner, reason = EVERYONE, "The earlier release's points count until the next batch"
            elif question.kind == "untimed":
                owner, reason = EVERYONE, "The earlier release counted such work as on time"
            elif question.kind == "deadline":
                owner, reason = EVERYONE, "The earlier release assumed no extension on the platform"
            elif question.kind in ("unmatched", "team"):
                reason = "The earlier release gave such work a final total"
            elif question.kind == "override" and (
                state.records.value("override", student, question.about).work in known
            ):
                reason = "The earlier release kept it for later work"
            else:
                continue
            value = Acceptance(reason=reason, work=work if owner else None)
            yield Row(*question.topic(owner), value, who=_WHO)
