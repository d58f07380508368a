"""Filling in one column of a platform's own gradebook export. No other byte changes."""

import copy
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.grades.graded_class import Ledger
from autograder.classroom.people.matching import match_roster
from autograder.classroom.people.roster import RosterFile, read_roster
from autograder.errors import SetupError
from autograder.platforms.grade_column import GradeColumn, find_grade_column, same_number
from autograder.platforms.known import platform_named
from autograder.platforms.people import Person, cell
from autograder.rounding import rounded
from autograder.storage import write_atomically
from autograder.tables.numbers_and_dates import parse_number
from autograder.tables.reading import Row
from autograder.text import one_line, points

EXCUSED = ("ex", "excused", "exempt", "n/a")
NAMES_SHOWN = 20


@dataclass(frozen=True)
class ExportOptions:
    """What staff have to ask for, and what the export may leave open."""

    include_pending: bool = False
    zero_missing: bool = False
    column: str | None = None
    out_of: float | None = None


def fill_export(
    ledger: Ledger, export: Path, options: ExportOptions, destination: Path | None = None
) -> tuple[Path, list[str]]:
    """The file to upload, and what to tell staff."""
    if options.out_of is not None and options.out_of <= 0:
        raise SetupError("--out-of must be more than 0.")
    # A workbook comes back as CSV, which is what the platforms import.
    suffix = ".csv" if export.suffix.lower() == ".xlsx" else export.suffix
    destination = destination or ledger.out / f"upload{suffix}"
    roster_file = read_roster(export, ledger.record.students)
    return destination, fill_gradebook(roster_file, destination, ledger, options)


def fill_gradebook(
    export: RosterFile, destination: Path, ledger: Ledger, options: ExportOptions
) -> list[str]:
    """Returns each cell that differs from the export, and who was left as they were, and why."""
    if destination.resolve() == export.table.path.resolve():
        raise SetupError(f"{destination} is the export itself. Give another name to --output.")
    filler = _Filler(export, options)
    ledger.roster = export.roster.replacing(ledger.roster)
    as_exported = copy.copy(ledger)
    as_exported.roster = export.roster.with_groups_of(ledger.roster)
    matching = as_exported.matching
    if not matching.people:
        raise SetupError(
            f"Nobody in {export.table.path} matches a submission in {ledger.out}. Is it this "
            "course's export, and on Moodle this assignment's worksheet? An anonymous download "
            "from Canvas matches no export."
        )
    for standing in ledger.standings():
        filler.max_score = standing.result.max_score
        score = standing.result.score if options.include_pending else standing.final
        for person in matching.members(standing.student.id):
            if score is None:
                filler.note(f"Left as they were, because {standing.held_because}", person)
                continue
            filler.fill(person, score)
            if standing.held_because:
                filler.note(f"Filled in but not final, because {standing.held_because}", person)
    for student in matching.possible_groups:
        filler.note("Perhaps groups, whose other members were left (see roster --groups)", student)
    if options.zero_missing:
        _zero_missing(filler, as_exported)
    content = export.table.with_column(filler.column.index, filler.values)
    ledger.roster.save(ledger.out)
    write_atomically(destination, content)
    return [*filler.report(), f"Upload {destination}"]


def _zero_missing(filler: "_Filler", ledger: Ledger) -> None:
    """Only for those of whom nothing suggests that they handed work in."""
    matching, refusal = ledger.matching, "--zero-missing could give 0 to one who submitted"
    if matching.unmatched:
        raise SetupError(
            f"{refusal}: {', '.join(matching.unmatched)} matched nobody. Use `autograder roster "
            "OUT --match STUDENT ROSTER_ID`, with `none` for the id of one who is not enrolled."
        )
    if matching.possible_groups and matching.without_submission:
        raise SetupError(
            f"{refusal}: {', '.join(matching.possible_groups)} may be a group's work, since the "
            "roster has another name for that id. Give the groups with `autograder roster OUT "
            "--groups FILE`, or each one's ids with `--match STUDENT ID,ID`."
        )
    earlier = match_roster(ledger.record.absent, ledger.roster, ledger.decisions.matches)
    in_no_download = set(earlier.without_submission)
    for person in matching.without_submission:
        if person not in in_no_download:
            filler.note("Not given 0, because an earlier download held their work", person)
        elif person.submitted:
            filler.note("Not given 0, because the export has a time of submission", person)
        elif earlier.possible_groups:
            filler.note("Not given 0, because an earlier download may hold their group's", person)
        else:
            filler.fill(person, 0, keep_existing=True)


class _Filler:
    def __init__(self, export: RosterFile, options: ExportOptions) -> None:
        self.column: GradeColumn = find_grade_column(export.table, export.layout, options.column)
        self.values: dict[int, str] = {}
        self.max_score: float = 0
        self._export = export
        self._platform = platform_named(export.layout)
        self._out_of = options.out_of
        self._maxima: set[float] = set()
        self._changes: dict[int, str] = {}
        self._notes: dict[str, list[str]] = defaultdict(list)

    def note(self, heading: str, who: object) -> None:
        self._notes[heading].append(one_line(str(who)))

    def fill(self, person: Person, score: float, keep_existing: bool = False) -> None:
        for row in self._export.rows[person]:
            old = cell(row, self.column.index)
            if old.casefold() in EXCUSED:
                self.note("Left as they were, because they are excused", person)
            elif cause := self._platform.why_locked(self._export.table, row):
                self.note(f"Left as they were, because {cause}", person)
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

    def report(self) -> list[str]:
        title, total = one_line(self.column.title), sum(map(len, self._export.rows.values()))
        lines = [f"Cells that differ from the export: {len(self._changes)}."]
        lines += [f"  {change}" for _, change in sorted(self._changes.items())]
        lines.append(f"Filled in {title!r} for {len(self.values)} of {total} students.")
        for maximum in sorted(self._maxima - {self.max_score}):
            scaled = f"{points(self.max_score)} were scaled to {points(maximum)}"
            lines.append(f"Scores out of {scaled} points.")
        for heading, names in self._notes.items():
            shown = "; ".join(names[:NAMES_SHOWN]) + "; ..." * (len(names) > NAMES_SHOWN)
            lines.append(f"{heading} ({len(names)}): {shown}")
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
                f"{str(error)[0].upper()}{str(error)[1:]}. Give the number to --out-of."
            ) from error
        self._maxima.add(maximum)
        return maximum
