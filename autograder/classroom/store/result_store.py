"""Stores each result with the key it was graded under, so that a rerun does only what is left."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from autograder.classroom.store import records
from autograder.errors import SetupError
from autograder.results import Result, Sealed
from autograder.storage import load_json, save_json

# What a result depends on besides the submission, as staff would call it.
CAUSES = {
    "rubric": "rubric",
    "seed": "seed",
    "limits": "limits",
    "corpus": "corpus",
    "environments": "Python or libraries",
    "plugins": "test labels or a part's settings",
}


class Key(BaseModel, frozen=True):
    """`submission` is None for an unusable upload. `intake` covers its notes or its problem.

    `stamp` only spares reading the upload again: a result holds whatever its stamp.
    """

    format: Literal[1] = 1
    submission: str | None = None
    intake: str = ""
    rubric: str
    seed: str
    limits: str
    corpus: str
    environments: str | None = None
    plugins: str | None = None
    stamp: str | None = None


class Graded(BaseModel):
    key: Key
    result: Result


@dataclass(frozen=True)
class Attempt:
    """`at` is when it was last graded. A result that came from CI has no `sources` on disk."""

    at: datetime
    result: Result
    sources: Path

    @property
    def files(self) -> dict[str, bytes]:
        return files_in(self.sources)


class ResultStore:
    """One student's folder. The key goes first and comes back last, so it vouches for all."""

    def __init__(self, out: Path, student_id: str) -> None:
        self._out, self._student = out, student_id
        self._folder = records.student_folder(out, student_id)
        self._result = self._folder / "result.json"
        self._key = self._folder / "key.json"
        self._previous = self._folder / "previous.json"
        self._attempts = out / "attempts" / student_id
        self.sources = records.sources_folder(out, student_id)
        self.candidates = self._folder / "candidates"

    def key(self) -> Key | None:
        with suppress(FileNotFoundError, SetupError):
            return load_json(self._key, Key)
        return None

    def result(self) -> Result | None:
        with suppress(FileNotFoundError, SetupError):
            return records.load_result(self._out, self._student)
        return None

    def current(self) -> Graded | None:
        key = self.key()
        result = key and self.result()
        return Graded(key=key, result=result) if key and result else None

    def previous(self) -> Graded | None:
        """The result from before the latest change of rubric, seed, limits or corpus."""
        with suppress(FileNotFoundError, SetupError):
            return load_json(self._previous, Graded)
        return None

    def attempts(self) -> list[Attempt]:
        """Each submission that was graded, oldest first. The current result is last."""
        places = [(folder / "result.json", folder / "sources") for folder in self._earlier()]
        return [
            Attempt(datetime.fromtimestamp(path.stat().st_mtime, UTC), Result.load(path), sources)
            for path, sources in [*places, (self._result, self.sources)]
            if path.is_file()
        ]

    def intact_key(self) -> Key | None:
        """The key of the stored result, unless one of its files is missing or damaged."""
        current = self.current()
        if current is None or not (self._folder / "feedback.html").exists():
            return None
        return current.key if current.key.submission is None or self.sources.exists() else None

    def reuse(self, key: Key) -> bool:
        """Whether the stored result holds for `key`. If so, it takes the new stamp."""
        old = self.intact_key()
        if old is None or old.model_copy(update={"stamp": key.stamp}) != key:
            return False
        save_json(self._key, key)
        return True

    def save(self, key: Key, result: Result, files: Mapping[str, bytes]) -> None:
        """`files` are the sources, or an ambiguous upload's candidates."""
        old = self.current()
        if old and old.key.submission == key.submission and causes(old.key, key):
            save_json(self._previous, old)
        self._keep_attempt(key.submission)
        self._key.unlink(missing_ok=True)
        _replace_folder(self.sources, files if key.submission else {})
        _replace_folder(self.candidates, {} if key.submission else files)
        self._write(result)
        if result.status != "grader_error":
            save_json(self._key, key)

    def take(self, result: Result) -> None:
        """Store a result from elsewhere. It has no key, so a batch grades the student again."""
        old = self.result()
        self._keep_attempt(result.submission_hash)
        self._key.unlink(missing_ok=True)
        if not old or old.submission_hash != result.submission_hash:
            _replace_folder(self.sources, {})
        elif result.sealed == Sealed():
            result = result.model_copy(update={"sealed": old.sealed})
        self._write(result)

    def _write(self, result: Result) -> None:
        sealed = records.sealed_file(self._out, self._student)
        if result.sealed != Sealed():
            save_json(sealed, result.sealed)
        else:
            sealed.unlink(missing_ok=True)
        from autograder.reports.html import write_student_files  # Jinja is slow to load.

        write_student_files(result, self._folder)

    def _earlier(self) -> list[Path]:
        return sorted(path.parent for path in self._attempts.glob("*/result.json"))

    def _keep_attempt(self, new_hash: str | None) -> None:
        old = self.result()
        if not old or old.submission_hash in (None, new_hash):
            return
        earlier = self._earlier()
        if earlier and (earlier[-1] / "result.json").read_bytes() == self._result.read_bytes():
            return  # A run that was stopped got this far.
        folder = self._attempts / f"{len(earlier) + 1:04}"
        _replace_folder(folder / "sources", files_in(self.sources))
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy2(self._result, folder / "result.json")


def causes(before: Key, after: Key) -> list[str]:
    pairs = {words: (getattr(before, name), getattr(after, name)) for name, words in CAUSES.items()}
    return [words for words, (old, new) in pairs.items() if old not in (None, new)]


def files_in(folder: Path) -> dict[str, bytes]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def _replace_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
