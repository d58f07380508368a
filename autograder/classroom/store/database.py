"""class.db: a list of rows that only grows, and the files that they name by hash.

Each use opens its own connection, so any thread or process may read and write at any time.
"""

import errno
import hashlib
import json
import shutil
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from autograder.errors import SetupError
from autograder.results import Result

NAME = "class.db"
FORMAT = 3
_SECONDS_TO_WAIT = 120
_LEAST_FREE_BYTES = 200_000
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ROOM_IN_SQLITE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE)
_SCHEMA = f"""
CREATE TABLE rows (
    revision INTEGER PRIMARY KEY, at TEXT NOT NULL, kind TEXT NOT NULL, student TEXT NOT NULL,
    subject TEXT NOT NULL, value TEXT NOT NULL, who TEXT NOT NULL, source TEXT NOT NULL,
    step INTEGER NOT NULL, undoes INTEGER
);
CREATE TABLE files (hash TEXT PRIMARY KEY, deflated BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
"""


class Topic(NamedTuple):
    """What a row is about. Of the rows on one topic, the latest counts."""

    kind: str
    student: str = ""
    subject: str = ""


@dataclass(frozen=True)
class Row:
    """One thing that became known or was decided. A `value` of None takes the topic's away.

    The rows of one change share a `step`. `source` names the sheet that a mark was read from.
    """

    kind: str
    student: str
    subject: str
    value: Any
    undoes: int | None = None
    who: str = ""
    source: str = ""
    step: int = 0
    revision: int = 0
    at: datetime = field(default_factory=lambda: datetime.now(UTC))

    def __post_init__(self) -> None:
        if isinstance(self.value, BaseModel):
            object.__setattr__(self, "value", self.value.model_dump(mode="json"))

    @property
    def topic(self) -> Topic:
        return Topic(self.kind, self.student, self.subject)


def numbered(rows: Iterable[Row], after: int) -> list[Row]:
    """The rows of one change, which follows that revision."""
    return [replace(row, revision=n, step=after + 1) for n, row in enumerate(rows, after + 1)]


def content_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def hashes_of(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: content_hash(content) for name, content in files.items()}


def result_bytes(result: Result) -> bytes:
    # The standard library's JSON, because pydantic's refuses a lone surrogate.
    return json.dumps(result.model_dump(mode="json", exclude_defaults=True)).encode()


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def create(cls, path: Path) -> "Database":
        with reporting_faults(path):
            path.touch(mode=0o600)
            with closing(sqlite3.connect(path)) as connection:
                connection.executescript(_SCHEMA)
        return cls(path)

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        if not self.path.is_file():
            raise missing(self.path)
        with reporting_faults(self.path):
            address = f"{self.path.absolute().as_uri()}?mode=rw"
            connection = sqlite3.connect(address, _SECONDS_TO_WAIT, isolation_level=None, uri=True)
            with closing(connection):
                yield connection

    @contextmanager
    def locked(self) -> Iterator[sqlite3.Connection]:
        """One transaction, with no other writer. All of it is on disk at the end, or none."""
        with self.connected() as connection:
            if shutil.disk_usage(self.path.parent).free < _LEAST_FREE_BYTES:
                raise OSError(errno.ENOSPC, "No space left on device")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    @property
    def format(self) -> int:
        with self.connected() as connection:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])

    def put(self, contents: Iterable[bytes]) -> None:
        """Files mean nothing until a row names them, so this is no change of the class."""
        with self.locked() as connection:
            for content in contents:
                name = content_hash(content)
                if not connection.execute("SELECT 1 FROM files WHERE hash = ?", [name]).fetchone():
                    deflated = zlib.compress(content, 1)
                    connection.execute("INSERT INTO files VALUES (?, ?)", [name, deflated])

    def files(self, hashes: Mapping[str, str]) -> dict[str, bytes]:
        query = "SELECT deflated FROM files WHERE hash = ?"
        with self.connected() as connection:
            return {
                name: zlib.decompress(connection.execute(query, [content]).fetchone()[0])
                for name, content in hashes.items()
            }

    def file(self, content: str) -> bytes:
        return self.files({"": content})[""]

    def result(self, content: str) -> Result:
        return Result.model_validate(json.loads(self.file(content)))

    def as_bytes(self) -> bytes:
        with self.connected() as connection:
            return connection.serialize()


def select(connection: sqlite3.Connection, where: str, *values: object) -> list[Row]:
    columns = "kind, student, subject, value, undoes, who, source, step, revision, at"
    found = connection.execute(
        f"SELECT {columns} FROM rows WHERE {where} ORDER BY revision", values
    )
    return list(map(row_from, found))


def row_from(cells: Sequence[Any]) -> Row:
    """From SQLite's cells, in the order of a Row's fields."""
    named = dict(zip(Row.__dataclass_fields__, cells, strict=True))
    named["value"], named["at"] = json.loads(named["value"]), datetime.fromisoformat(named["at"])
    return Row(**named)


def append(connection: sqlite3.Connection, rows: Iterable[Row]) -> None:
    for row in rows:
        values = [row.revision, row.at.isoformat(), *row.topic, json.dumps(row.value)]
        values += [row.who, row.source, row.step, row.undoes]
        connection.execute("INSERT INTO rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)


def missing(path: Path) -> SetupError:
    return SetupError(
        f"{path} is missing or empty, and it held the whole class. Nothing was changed. "
        "Put it back from your backup. To start again without the marks, use another folder."
    )


@contextmanager
def reporting_faults(path: Path, outcome: str = "Nothing was changed.") -> Iterator[None]:
    full = f"The disk that holds {path} is full. Free some space. {outcome}"
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise SetupError(full) from error
    except (sqlite3.DatabaseError, zlib.error) as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code in _NO_ROOM_IN_SQLITE:
            raise SetupError(full) from error
        is_damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, None)
        advice = "It is damaged: restore it from your backup." if is_damaged else outcome
        raise SetupError(f"Cannot use {path}: {error}. {advice}") from error
