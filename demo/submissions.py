"""Writes the submissions that `make demo` grades. Its arguments are DATA and OUT."""

import sys
from pathlib import Path

from autograder.course import practice_course
from autograder.errors import SetupError
from autograder.storage import write_atomically
from demo.sample_class import solved_files, upload_of, write_sample_class
from demo.sample_work import KINDS

CLASS_SIZE = 8


def write_demo(data: Path, folder: Path) -> None:
    course = practice_course().with_data(data)
    sample = write_sample_class(folder / "canvas", CLASS_SIZE, course)
    solved = solved_files(course)
    mistaken = next(kind for kind in KINDS if kind.name == "two mistakes")
    stubs = course.assignment.folders.student
    examples = {
        "right": solved,
        "partly-right": upload_of(mistaken, solved, "student01", sample.download),
        "untouched": {name: (stubs / name).read_bytes() for name in solved},
    }
    for example, files in examples.items():
        for name, content in files.items():
            write_atomically(folder / example / name, content)


if __name__ == "__main__":
    try:
        write_demo(*map(Path, sys.argv[1:]))
    except SetupError as error:
        sys.exit(f"autograder: {error}")
