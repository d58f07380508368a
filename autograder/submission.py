"""A submission as the judge takes it: normalised files, held in memory."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.results import Hold


@dataclass(frozen=True)
class Submission:
    """`files` maps relative POSIX paths to contents; `notes` are for the student to read.

    `origins` gives each file's path in the upload, where that differs from its normalised name.
    """

    files: Mapping[str, bytes]
    notes: tuple[str, ...] = ()
    origins: Mapping[str, str] = field(default_factory=dict)
    holds: tuple[Hold, ...] = ()

    @property
    def hash(self) -> str:
        digest = hashlib.sha256()
        for name, content in sorted(self.files.items()):
            digest.update(f"{name!a} {len(content)}\n".encode() + content)
        return digest.hexdigest()

    @classmethod
    def from_course_folder(cls, folder: Path) -> "Submission":
        """One of the course's own solutions. Students' uploads go through `intake`."""
        sources = [*folder.glob("*.py"), *folder.glob("*.ipynb")]
        return cls({path.name: path.read_bytes() for path in sorted(sources)})
