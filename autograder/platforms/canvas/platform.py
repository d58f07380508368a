"""Canvas as a platform: its download, its export and its Re-Upload zip."""

from collections.abc import Sequence

from autograder.common.uploads.file_texts import plain_name
from autograder.common.uploads.file_tree import Node
from autograder.platforms.base import BY_INDEX_FILE, DownloadFolder, Platform, Returned
from autograder.platforms.canvas import file_names
from autograder.platforms.canvas.pulled import PULLED_INDEX, pulled_uploads
from autograder.platforms.canvas.reupload import returned_file
from autograder.platforms.people import Person, people_in, points_possible_row
from autograder.platforms.records import Student, Upload
from autograder.tables.reading import Row, Table

# Other platforms' names can fit Canvas's pattern too, so it gives way in a tie.
_LOOSENESS = 0.999


class Canvas(Platform):
    name = "canvas"
    group_id_is_members = True
    naming = file_names.NAMING
    grade_heading = r"(?P<title>.+?)\s*\((?P<id>\d+)\)"
    return_zip = "canvas-reupload.zip"

    def claim(self, folder: DownloadFolder) -> float:
        if folder.file(PULLED_INDEX):
            return BY_INDEX_FILE
        fits = file_names.looks_like_canvas(folder.work or folder.nodes)
        return super().claim(folder) * _LOOSENESS if fits else 0

    def split(self, folder: DownloadFolder) -> tuple[list[Upload], list[Node]]:
        if folder.file(PULLED_INDEX):
            return pulled_uploads(folder), []
        uploads, others = super().split(folder)
        for upload in uploads:
            upload.student.warnings += _last_attempt_warning(upload.student, set(folder.handed_in))
        if any(upload.student.name == file_names.ANONYMOUS for upload in uploads):
            folder.notes.append(
                "This download is anonymous, so it matches no roster or export. Post the grades "
                "in Canvas to end anonymity, then download again, before you mark."
            )
        return uploads, others

    def owns_export(self, table: Table, students: Sequence[Student]) -> bool:
        has_more = bool(points_possible_row(table)) or table.has("SIS Login ID")
        return table.has("ID") and table.has("Section") and has_more

    def people_in(self, table: Table, students: Sequence[Student]) -> list[tuple[Row, Person]]:
        return people_in(table, own_id="ID")

    def return_advice(self, has_roster: bool) -> list[str]:
        return [
            'Give that zip to "Re-Upload Submissions" on the assignment\'s page, once: each '
            "upload adds a comment."
        ]

    def returned_file(self, returned: Returned) -> tuple[str, bytes]:
        return returned_file(returned)


def _last_attempt_warning(student: Student, expected: set[str]) -> list[str]:
    names = {plain_name(name): name for name in student.attachments.values()}
    if set(names) < expected and any(plain != name for plain, name in names.items()):
        return [
            f"Only {', '.join(sorted(names.values()))} came, as a second upload. Canvas's download "
            "holds only the last attempt: `autograder canvas pull` fetches the earlier ones."
        ]
    return []
