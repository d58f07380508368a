"""Blackboard. Its formats are known from third parties only."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from autograder.common.uploads.file_tree import MB, File, UploadProblem
from autograder.platforms.base import Platform
from autograder.platforms.naming import Naming, Piece, attempts, time_in
from autograder.platforms.people import Person, people_in
from autograder.platforms.records import Student, Upload
from autograder.tables.reading import Row, Table

_FILE_NAME = re.compile(
    r"(?P<id>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))", re.DOTALL
)
_RECEIPT = re.compile(r"Name: *(?P<name>.*) \((?P<username>[^()]+)\)")


def _gather(by_student: dict[str, list[Piece]]) -> list[Upload]:
    # Both the assignment's title and a username may hold underscores.
    words = zip(*(prefix.split("_")[:-1] for prefix in by_student), strict=False)
    title = "_".join(same[0] for same in takewhile(lambda column: len(set(column)) == 1, words))
    uploads = []
    for prefix, pieces in by_student.items():
        latest, times, folder = attempts(pieces, lambda text: time_in(text, "%Y-%m-%d-%H-%M-%S"))
        receipt = _receipt(prefix, pieces)
        username = receipt["username"] if receipt else prefix.removeprefix(f"{title}_")
        student = Student(
            id=username,
            name=receipt["name"] if receipt else username,
            platform=Blackboard.name,
            platform_id=username,
            submitted_at=times[0],
            attempt_times=times,
            upload_name=latest.node.name,
        )
        uploads.append(Upload(student, folder))
    return uploads


def _receipt(prefix: str, pieces: list[Piece]) -> re.Match[str] | None:
    for piece in pieces:
        if piece.fields["file"] is None and isinstance(piece.node, File) and piece.node.size < MB:
            with suppress(UploadProblem):
                text = piece.node.read()[:500].decode("utf-8-sig", errors="replace")
                receipt = _RECEIPT.match(text)
                if receipt and prefix.endswith(f"_{receipt['username']}"):
                    return receipt
    return None


class Blackboard(Platform):
    name = "blackboard"
    hides_extensions = True
    confirmed = False
    naming = Naming(lambda node: _FILE_NAME.fullmatch(node.name), _gather)
    grade_heading = (
        r"(?P<title>.+?)\s*(\[total pts:\s*(?P<points>[\d.,]+)?.*\])?\s*\|\s*(?P<id>\d+)"
    )

    def owns_export(self, table: Table, students: Sequence[Student]) -> bool:
        has_column_ids = any(re.search(r"\|\s*\d+$", title) for title in table.header)
        return has_column_ids and table.has("Username")

    def people_in(self, table: Table, students: Sequence[Student]) -> list[tuple[Row, Person]]:
        return people_in(table, own_id="Username")
