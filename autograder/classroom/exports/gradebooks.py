"""Filling in one column of a platform's own gradebook export."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from autograder.classroom.grades.state import ClassState
from autograder.classroom.grades.totals import Standing
from autograder.classroom.people.roster import RosterFile, counterparts, read_roster
from autograder.classroom.store.facts import Gradebook
from autograder.classroom.wording import Why
from autograder.errors import SetupError
from autograder.platforms.grade_column import GradeColumn, find_grade_column, same_number
from autograder.platforms.known import platform_named
from autograder.platforms.people import Person, cell
from autograder.rounding import rounded
from autograder.tables.numbers_and_dates import parse_number
from autograder.tables.reading import Row
from autograder.text import one_line, points

EXCUSED = ("ex", "excused", "exempt", "n/a")
# An older export may lack grades that were given on the platform since.
FRESH_FOR = timedelta(hours=1)


@dataclass
class Returns:
    """Files for the platform, by name, with what to tell staff and who was `left` out of them."""

    files: dict[str, bytes] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    left: dict[Why, list[str]] = field(default_factory=lambda: defaultdict(list))

    def leave(self, why: str, who: object, option: str = "") -> None:
        self.left[Why(why, option)].append(str(who))


def export_in(state: ClassState, gradebook: Gradebook) -> RosterFile:
    students = list(state.students.values())
    return read_roster(Path(gradebook.name), students, state.database.file(gradebook.file))


def fill_gradebooks(
    state: ClassState,
    gradebooks: Sequence[Gradebook],
    returns: Returns,
    include_pending: bool,
    zero_missing: bool,
) -> None:
    """Their people must be on the roster. One is filled in as upload.csv, and several by name."""
    matching, reached = state.matching, set()
    for number, gradebook in enumerate(gradebooks, start=1):
        export = export_in(state, gradebook)
        filler = _Filler(state, export, gradebook, returns)
        if not any(filler.has(p) for student in state.students for p in matching.members(student)):
            raise SetupError(
                f"Nobody in {gradebook.name} matches a submission. Is it this course's export, "
                "and on Moodle this assignment's worksheet? An anonymous download from Canvas "
                "matches no export."
            )
        for standing in state.standings:
            for person in filter(filler.has, matching.members(standing.student.id)):
                reached.add(standing.student.id)
                _fill_for(filler, person, standing, include_pending)
        if zero_missing:
            _zero_missing(filler, state)
        for person in () if zero_missing else filter(filler.has, matching.without_submission):
            returns.leave("Left as they were, with no submission", person, "--zero-missing gives 0")
        # A workbook comes back as CSV, which is what the platforms import.
        suffix = Path(gradebook.name).suffix.lower()
        section = re.sub(r"[^\w-]+", "-", Path(gradebook.name).stem)[:60]
        stems = [Path(other.name).stem.casefold() for other in gradebooks]
        name = f"upload-{section}" if gradebooks[1:] else "upload"
        name += f"-{number}" if len(set(stems)) < len(stems) else ""
        name += suffix if suffix in (".tsv", ".txt", ".xls") else ".csv"
        returns.lines += filler.report()
        if gradebook.seen and datetime.now(UTC) - gradebook.seen < FRESH_FOR:
            returns.files[name] = export.table.with_column(filler.column.index, filler.values)
        else:
            returns.files[name] = filler.filled_cells_alone()
            returns.lines.append(
                f"{gradebook.name} is not new, so {name} has no other assignment, and only the "
                "students who were filled in."
            )
    for student in (student for student in state.students if student not in reached):
        if student in matching.unplaced:
            returns.leave("In no cell, because it is not known whose work it is", student)
        else:
            returns.leave("In no cell, because the export has no row for them", student)
    for student in matching.possible_groups:
        returns.leave("Perhaps groups, whose other members were left", student, "roster --groups")


def _fill_for(filler: "_Filler", person: Person, standing: Standing, include_pending: bool) -> None:
    score = standing.score if include_pending else standing.final
    if score is None:
        filler.note(f"Left as they were, because {standing.held_because}", person)
        return
    filler.max_score = standing.max_score
    filler.fill(person, score)
    if standing.questions:
        filler.note(f"Filled in but not final, because {standing.held_because}", person)


def _zero_missing(filler: "_Filler", state: ClassState) -> None:
    """Only for those of whom nothing suggests that they handed work in."""
    matching, refusal = state.matching, "A 0 for no submission could go to one who submitted"
    if matching.unplaced:
        raise SetupError(
            f"{refusal}: it is not known whose {', '.join(matching.unplaced)} is. Match it on the "
            "roster first, if need be to nobody."
        )
    if matching.possible_groups and matching.without_submission:
        raise SetupError(
            f"{refusal}: {', '.join(matching.possible_groups)} may be a group's work, since the "
            "roster has another name for that id. Give the groups first, or match each to its "
            "members' ids."
        )
    earlier = state.matching_of(state.former_students)
    in_no_download = set(earlier.without_submission)
    for person in filter(filler.has, matching.without_submission):
        if person not in in_no_download:
            filler.note("Not given 0, because an earlier download held their work", person)
        elif person.submitted:
            filler.note("Not given 0, because the export has a time of submission", person)
        elif earlier.possible_groups:
            filler.note("Not given 0, because an earlier download may hold their group's", person)
        else:
            filler.fill(person, 0, keep_existing=True)


class _Filler:
    def __init__(
        self, state: ClassState, export: RosterFile, gradebook: Gradebook, returns: Returns
    ) -> None:
        self.column: GradeColumn = find_grade_column(export.table, export.layout, gradebook.column)
        self.values: dict[int, str] = {}
        self.max_score: float = 0
        self.note = returns.leave
        self._export, self._name = export, gradebook.name
        self._platform = platform_named(export.layout)
        self._locked = self._platform.locked_rows(export.table)
        self._out_of = gradebook.out_of
        self._maxima: set[float] = set()
        self._changes: dict[int, str] = {}
        self._rows: dict[Person, list[Row]] = defaultdict(list)
        for listed, known in counterparts(state.records.roster, export.roster).items():
            self._rows[known] += export.rows[listed]

    def has(self, person: Person) -> bool:
        return person in self._rows

    def fill(self, person: Person, score: float, keep_existing: bool = False) -> None:
        for row in self._rows[person]:
            old = cell(row, self.column.index)
            if old.casefold() in EXCUSED:
                self.note("Left as they were, because they are excused", person)
            elif row.line in self._locked:
                self.note("Left as they were, because the platform has locked the grade", person)
            elif old.strip("-") and keep_existing:
                self.note("No submission, but left with the grade that they had", person)
            else:
                grade = rounded(score * self._maximum_in(row) / (self.max_score or 1))
                self._set(row, person, old, grade)

    def _set(self, row: Row, person: Person, old: str, grade: float) -> None:
        if same_number(old, grade):
            self.values[row.line] = old
            return
        self.values[row.line] = points(grade).replace(".", self.column.decimal_mark)
        self._changes[row.line] = one_line(f"{person}: {old or 'empty'} -> {points(grade)}")
        if any(character.isdigit() for character in old):
            self.note("Earlier grades replaced", f"{person} {old} -> {points(grade)}")

    def filled_cells_alone(self) -> bytes:
        """It would undo later grades to send the others back as they were."""
        left = {row.line for rows in self._export.rows.values() for row in rows} - {*self.values}
        table = self._export.table
        return table.part(self.column.index, self.values, self.column.other_assignments, left)

    def report(self) -> list[str]:
        title, total = one_line(self.column.title), sum(map(len, self._export.rows.values()))
        lines = [f"Cells that differ from the export: {len(self._changes)}."]
        lines += [f"  {change}" for _, change in sorted(self._changes.items())]
        lines.append(
            f"Filled in {title!r} for {len(self.values)} of {total} students in {self._name}."
        )
        for maximum in sorted(self._maxima - {self.max_score}) if self.max_score else ():
            scaled = f"{points(self.max_score)} were scaled to {points(maximum)}"
            lines.append(f"Scores out of {scaled} points.")
        if not self._platform.confirmed:
            title = self._platform.name.title()
            lines.append(f"{title}'s format is unconfirmed. Check the upload's preview.")
        return lines

    def _maximum_in(self, row: Row) -> float:
        try:
            maximum = self._out_of or parse_number(self.column.maximum_in(row) or "0")
            if maximum <= 0:
                raise ValueError("the export does not say")
        except ValueError as error:
            raise SetupError(
                f"How many points is {self.column.title!r} worth in {self._export.table.path}? "
                f"{str(error)[0].upper()}{str(error)[1:]}. Give the number.",
                "--out-of",
            ) from error
        self._maxima.add(maximum)
        return maximum
