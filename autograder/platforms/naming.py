"""Downloads in which each file's name says who sent it."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.common.uploads.file_tree import Folder, Node, folder_of
from autograder.platforms.records import Student, Upload


@dataclass(frozen=True)
class Piece:
    """A file or folder of a download, with the `id`, `file` and other fields of its name."""

    node: Node
    fields: re.Match[str]

    def contents(self, age: int = 0) -> Node:
        """The node under the name that the student gave it."""
        return replace(self.node, name=self.fields["file"] or "", age=age)

    def sender(self, platform: str) -> Student:
        name, platform_id = self.fields["name"], self.fields["id"]
        return Student(
            id=f"{name}_{platform_id}" if platform_id else name,
            name=name,
            platform=platform,
            platform_id=platform_id,
            upload_name=self.node.name,
        )


@dataclass(frozen=True)
class Naming:
    parse: Callable[[Node], re.Match[str] | None]
    gather: Callable[[dict[str, list[Piece]]], list[Upload]]

    def uploads(self, nodes: Sequence[Node]) -> list[Upload]:
        by_student = defaultdict(list)
        for node in nodes:
            if fields := self.parse(node):
                by_student[fields["id"] or fields["name"]].append(Piece(node, fields))
        return self.gather(by_student)

    def share(self, nodes: Sequence[Node]) -> float:
        """The share that it named, if that is most: no one student's file name decides."""
        named = sum(bool(self.parse(node)) for node in nodes)
        return named / len(nodes) if named > len(nodes) / 2 else 0


def attempts(
    pieces: list[Piece], parse_time: Callable[[str], datetime | None]
) -> tuple[Piece, list[datetime | None], Folder]:
    """The latest piece by its `time` field, and every attempt's time and files by age."""
    times = {piece.fields["time"]: parse_time(piece.fields["time"]) for piece in pieces}
    newest_first = sorted(times, key=lambda text: times[text] or datetime.min, reverse=True)
    ages = {text: age if all(times.values()) else 0 for age, text in enumerate(newest_first)}
    nodes = [
        piece.contents(ages[piece.fields["time"]])
        for piece in pieces
        if piece.fields["file"] or isinstance(piece.node, Folder)
    ]
    latest = next(piece for piece in pieces if piece.fields["time"] == newest_first[0])
    return latest, [times[text] for text in newest_first], folder_of(nodes)


def time_in(text: str, pattern: str) -> datetime | None:
    try:
        return datetime.strptime(text, pattern)
    except ValueError:
        return None
