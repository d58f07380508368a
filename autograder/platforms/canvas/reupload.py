"""Feedback for "Re-Upload Submissions".

Canvas shows a returned file under the name of the student's own, so it must be of the same kind.
"""

import gzip
import io
import json
import re
import tarfile
from collections.abc import Callable

from autograder.platforms.base import CannotReturn, Returned
from autograder.platforms.canvas.file_names import ANONYMOUS
from autograder.platforms.records import Student
from autograder.reports import outline, terminal
from autograder.reports.causes import causes
from autograder.storage import zip_bytes
from autograder.text import printable

PAGE_NAME = "feedback.html"


def returned_file(returned: Returned) -> tuple[str, bytes]:
    student = returned.student
    attachments = student.attachments
    if not attachments:
        raise CannotReturn("they sent no file, and Re-Upload answers only files")
    for endings, make in _FORMS.items():
        for attachment, name in attachments.items():
            if ending := re.search(rf"\.({endings})$", name, re.IGNORECASE):
                return f"{_owner(student)}_{attachment}_feedback{ending[0]}", make(returned)
    raise CannotReturn("feedback cannot be put in the kind of file that they sent")


def _owner(student: Student) -> str:
    """Canvas takes the first two numbers between underscores, so the name must hold none."""
    if student.name == ANONYMOUS:
        return f"{ANONYMOUS}_{student.platform_id}"
    letters = "".join(filter(str.isalpha, student.name.lower()))[:40]
    user = student.members[0] if student.members else student.platform_id
    return f"{letters if letters not in ('', ANONYMOUS) else 'student'}_{user}"


def _tar(page: str) -> bytes:
    content, buffer = page.encode(), io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        member = tarfile.TarInfo(PAGE_NAME)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def _text(returned: Returned) -> str:
    result, found = returned.result, causes(returned.result, free=True)
    blocks = [outline.headline(result), *returned.explanations, *outline.notices(result)]
    blocks += result.notes
    for part in outline.parts_of(result):
        blocks.append(f"== {part.name}: {part.tally} ==")
        for function in part.functions:
            if function.missed:
                blocks += [
                    f"{function.name}: {function.tally}",
                    terminal.losses_text(function, found),
                ]
            else:
                remarks = (c.message for c in function.checks if c.id in result.written_answers)
                blocks += [f"{function.name}: {remark}" for remark in remarks if remark]
    return printable("\n\n".join(blocks)) + "\n"


def _notebook(returned: Returned) -> bytes:
    """A raw cell, which every viewer shows as text."""
    cell = {"cell_type": "raw", "id": "feedback", "metadata": {}, "source": _text(returned)}
    document = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, indent=1).encode()


def _comments(returned: Returned) -> bytes:
    return "".join(f"# {line}".rstrip() + "\n" for line in _text(returned).splitlines()).encode()


# By the endings of the student's file, best first.
_FORMS: dict[str, Callable[[Returned], bytes]] = {
    "zip": lambda returned: zip_bytes([(PAGE_NAME, returned.page)]),
    "html?": lambda returned: returned.page.encode(),
    r"tgz|tar(-[\w-]+)?\.gz": lambda returned: gzip.compress(_tar(returned.page), mtime=0),
    "tar": lambda returned: _tar(returned.page),
    "py": _comments,
    "ipynb": _notebook,
    "txt|md": lambda returned: _text(returned).encode(),
}
