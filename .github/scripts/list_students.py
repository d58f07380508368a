"""Turn the list in $REPOSITORIES into the matrix of the grading workflow."""

import json
import os
import re
import sys

MAX_JOBS = 256  # GitHub's limit on a matrix.
ENTRY = re.compile(
    r"(?:(?P<id>\w[\w.-]*)=)?(?:https://github\.com/|git@github\.com:)?"
    r"(?P<owner>\w[\w-]*)/(?P<name>\w[\w.-]*?)(?:\.git)?/?(?:@(?P<ref>\w[\w./-]*))?",
    re.ASCII,
)


def list_students(text: str) -> list[dict[str, str]]:
    students: dict[str, dict[str, str]] = {}
    for entry in re.findall(r"[^\s,;\ufeff]+", re.sub(r" *= *", "=", text)):
        if not (found := ENTRY.fullmatch(entry)):
            sys.exit(f"Cannot read {entry!a}. Write each repository as [ID=]OWNER/NAME[@REF].")
        student = {
            "id": found["id"] or found["name"],
            "repository": f"{found['owner']}/{found['name']}",
            "ref": found["ref"] or "",
        }
        if students.setdefault(student["id"].lower(), student) != student:
            sys.exit(f"Two repositories have the id {student['id']}. Write them as ID=OWNER/NAME.")
    if not 1 <= len(students) <= MAX_JOBS:
        sys.exit(f"List 1 to {MAX_JOBS} repositories in one run, not {len(students)}.")
    return list(students.values())


if __name__ == "__main__":
    print(f"students={json.dumps(list_students(os.environ['REPOSITORIES']))}")
