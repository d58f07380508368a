"""Tells that an upload is as it was, without reading it."""

import hashlib

from autograder import paths
from autograder.common.uploads.file_tree import File, Folder, Node, UploadProblem
from autograder.common.uploads.listing import MAX_FOLDER_DEPTH, own_nodes
from autograder.course import Course
from autograder.course.layout import given_files
from autograder.storage import file_hash, hash_of

_MAX_STAMPED_NODES = 20_000


def stamp_of(upload: Folder, settlement: str, reader: str) -> str | None:
    """Changes with any file, with staff's settlement, and with the `reader_version`.

    None where only reading can tell, as with a link.
    """
    stamp = hashlib.sha256((reader + settlement).encode())
    pending: list[tuple[Node, int]] = [(upload, 0)]
    for _ in range(_MAX_STAMPED_NODES):
        if not pending:
            return stamp.hexdigest()
        node, depth = pending.pop()
        stamp.update(ascii((depth, node.name, node.age)).encode())
        if isinstance(node, File) and node.revision:
            stamp.update(ascii((node.size, node.revision)).encode())
        elif isinstance(node, Folder) and depth <= MAX_FOLDER_DEPTH:
            try:
                pending += [(child, depth + 1) for child in own_nodes(node, node.children())]
            except UploadProblem:
                break
        else:
            break
    return None


def reader_version(course: Course) -> str:
    """Of all that decides what an upload becomes. The rubric's covers `common` and the stubs."""
    assignment = course.assignment
    code = [file_hash(path) for path in sorted((paths.PACKAGE / "intake").rglob("*.py"))]
    choices = sorted(assignment.omitted), sorted(assignment.given), list(given_files(assignment))
    return hash_of(course.rubric_version, code, choices, course.layout)
