"""The narrow door to one submission's code: load it, call it, read a name.

A session starts a worker when it needs one, and a new one after an error has ended the last.
"""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import CallError, Reply, Skip, Step
from autograder.sandbox.trusted.connection import Connection, Usage
from autograder.sandbox.trusted.host import Sandbox
from autograder.sandbox.trusted.watchdog import Allowance

Lent = Mapping[str, Mapping[str, Callable[[bytes], Any]]]

_MOST_HUNG_STATEMENTS = 8
# Of a megabyte each.
_MOST_PIECES = 64
_WHY_SKIPPED = {
    "timeout": "it ran too long",
    "idle": "it waited too long",
    "memory": "it used too much memory",
    "crashed": "it ended the program",
}


class Answer(NamedTuple):
    """A worker's next message to a test, with what its code printed and warned of before it."""

    message: bytes
    out: bytes
    err: bytes
    warnings: list[Any]


class Session:
    """Any method that reaches student code may raise CallError (theirs) or SandboxFault (ours).

    `seconds` and `idle_seconds` limit each call and each top-level statement, and `lifetime` one
    worker. `deadline` is a `time.monotonic()` value. Given a function for its `sandbox`, a session
    calls it when it first needs a worker.

    `skips` may be shown to the student. `skip_count` also counts those that may not.
    """

    def __init__(
        self,
        sandbox: Sandbox | Callable[[], Sandbox],
        files: Mapping[str, bytes],
        *,
        seconds: float,
        idle_seconds: float,
        lifetime: float = 300,
        deadline: float | None = None,
    ) -> None:
        self.files = files
        self.usage = Usage()
        self.skips: dict[tuple[str, int], Skip] = {}
        self.sources: dict[str, str] = {}
        self.skip_count = 0
        self._sandbox = sandbox
        self.seconds, self._idle_seconds, self._lifetime = seconds, idle_seconds, lifetime
        self._deadline = deadline
        self._hung: list[tuple[str, int]] = []
        self.lent: Lent = {}
        self._connection: Connection | None = None
        self._loaded: set[str] = set()
        self._has_seen_input = self.has_unreported_skips = False
        self._earlier_seconds = 0.0

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *exception: object) -> None:
        self.restart()

    @property
    def seconds_spent(self) -> float:
        """CPU and idle time of all workers so far, as measured from outside."""
        return self._earlier_seconds + (self._connection.seconds_spent if self._connection else 0)

    def define(self, module: str, source: str) -> None:
        """Make a module from source. It runs, like a student's file, when a step first needs it."""
        self.sources[module] = source
        self._loaded.discard(module)

    @property
    def has_worker(self) -> bool:
        return bool(self._connection and self._connection.is_alive)

    def has(self, name: str) -> bool:
        """Whether a live worker still holds what an earlier step kept under this name."""
        return name in self._loaded and self.has_worker

    def restart(self, lent: Lent | None = None) -> None:
        """End the worker, so that the next call meets one that remembers nothing.

        In that one, each `lent[module][name]` answers in place of the student's function. It is
        given the encoded `[args, kwargs]`.
        """
        self.lent = lent or {}
        self._end_worker()

    def call(
        self,
        steps: Sequence[Step],
        seconds: float | None = None,
        *,
        idle_seconds: float | None = None,
        watch_arguments: bool = True,
        most_work: int = 0,
    ) -> Reply:
        """Run the steps in order, in one worker, and return the last one's value.

        With `most_work`, the call is traced, and times out after so many Python instructions.
        """
        while True:
            try:
                self._load_owners(steps)
                self._has_seen_input = True
                message = ["call", [step.packed for step in steps], watch_arguments, most_work]
                reply = self._request([message], seconds, idle_seconds)
            except CallError as error:
                if not self._skip_culprit(error):
                    raise
            else:
                self._loaded.update(step.keep for step in steps if step.keep)
                return reply

    def call_together(
        self, calls: Sequence[Sequence[Step]], seconds: float, idle_seconds: float
    ) -> Iterator[Reply | CallError]:
        """Each call's outcome. One message carries them all, and they share these limits.

        Whoever stops reading must `restart`.
        """
        requests = [["call", [step.packed for step in steps], True, 0] for steps in calls]
        for number in range(len(calls)):
            try:
                if not number:
                    self._load_owners([step for steps in calls for step in steps])
                    self._has_seen_input = True
                yield self._request([] if number else requests, seconds, idle_seconds)
            except CallError as error:
                self._skip_culprit(error)
                yield error

    def converse(self, message: bytes, seconds: float) -> Answer | None:
        """Pass on a test's message. From then on, this worker does nothing else.

        None if a top-level statement has ended the worker. The next one will pass over it.
        """
        pieces, replies, is_last = list[bytes](), list[Reply](), False
        try:
            while not is_last:
                replies.append(
                    self._request([["converse", b"" if pieces else message]], seconds, None)
                )
                match replies[-1].value:
                    case [bytes(piece), bool(is_last), list()] if len(pieces) < _MOST_PIECES:
                        pieces.append(piece)
                    case _:
                        raise CallError("too_large" if pieces else "garbled")
        except CallError as error:
            if self._skip_culprit(error):
                return None
            raise
        finally:
            self._has_seen_input = True
        return Answer(b"".join(pieces), *replies[0].printed, replies[0].value[2])

    def trace(self) -> Any:
        """What the worker says of its last traced call. It may be anything."""
        with contextlib.suppress(CallError):
            return self._request([["trace"]], None, None).value if self.has_worker else None
        return None

    def _load_owners(self, steps: Sequence[Step]) -> None:
        if self._connection and not self._connection.is_alive:
            self._end_worker()
        kept = {step.keep for step in steps}
        for step in steps:
            if step.owner not in self._loaded and step.owner not in kept:
                self._request([["load", step.owner, self.sources.get(step.owner)]], None, None)
                self._loaded.add(step.owner)

    def _request(
        self, requests: list[list[Any]], seconds: float | None, idle: float | None
    ) -> Reply:
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise CallError("deadline")
        connection = self._connection = self._connection or self._connect()
        allowance = Allowance(seconds or self.seconds, idle or self._idle_seconds)
        per_statement = Allowance(self.seconds, self._idle_seconds)
        try:
            return connection.request(
                requests, allowance, per_statement, self._deadline, self._lend
            )
        finally:
            # Once a worker has seen an input, a reason could be made to quote it.
            if not self._has_seen_input:
                self.skips = {skip[:2]: skip for skip in connection.skips[:50]} | self.skips
            elif connection.skips:
                self.has_unreported_skips = True
            self.skip_count += len(connection.skips)
            connection.skips.clear()

    def _connect(self) -> Connection:
        files = {f"{module}.py": b"" for module in self.lent} | dict(self.files)
        greeting = [self._hung, {module: list(names) for module, names in self.lent.items()}]
        sandbox = self._sandbox() if callable(self._sandbox) else self._sandbox
        return Connection(sandbox, files, greeting, self.usage, self._lifetime)

    def _skip_culprit(self, error: CallError) -> bool:
        """If a top-level statement ended the worker, have the next worker pass over it."""
        connection = self._connection
        if connection is None or connection.is_alive or not connection.statements:
            return False
        if error.kind == "deadline" or len(self._hung) >= _MOST_HUNG_STATEMENTS:
            return False
        file, line, _ = connection.statements[-1]
        if file not in self.files and file not in self.sources:
            return False
        self._hung.append((file, line))
        reason = _WHY_SKIPPED.get(error.kind, "it passed a limit")
        self.skips[file, line] = Skip(file, line, reason)
        return True

    def _lend(self, module: str, name: str, arguments: bytes) -> tuple[bool, Any]:
        function = self.lent.get(module, {}).get(name)
        if function is None:
            raise wire.WireError("nothing of that name was lent")
        try:
            return True, function(arguments)
        except Exception:
            return False, None

    def _end_worker(self) -> None:
        connection, self._connection = self._connection, None
        self._loaded.clear()
        self._has_seen_input = self.has_unreported_skips = False
        if connection:
            self._earlier_seconds += connection.seconds_spent
            connection.close()
