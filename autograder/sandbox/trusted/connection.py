"""One worker's life, seen from the trusted side: requests out, validated answers back."""

import contextlib
import hashlib
import signal
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import psutil

from autograder.sandbox.confinement import scratch
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.channel import MAX_REPLY_BYTES, Channel
from autograder.sandbox.protocol.messages import CallError, CallErrorKind, Frame, Reply, Skip
from autograder.sandbox.trusted.host import Sandbox, SandboxFault
from autograder.sandbox.trusted.watchdog import TICK_SECONDS, Allowance, Watchdog
from autograder.sandbox.worker.serving import WHERE_SIGNAL

Lender = Callable[[str, str, bytes], Any]

_MOST_MESSAGES = 20_000
_STARVED_AFTER_SECONDS = 1800
_IMPORT_PATIENCE = 5
_REPORTED_KINDS: tuple[CallErrorKind, ...] = (
    "raised",
    "missing",
    "withheld",
    "memory",
    "output",
    "too_large",
    "timeout",
)


@dataclass
class Usage:
    """What all the workers of one submission have used and printed."""

    student_seconds: float = 0.0
    printed: bytes = b""
    warned: bytes = b""


class Connection:
    def __init__(
        self,
        sandbox: Sandbox,
        files: Mapping[str, bytes],
        greeting: list[Any],
        usage: Usage,
        lifetime: float,
    ) -> None:
        self.is_alive = True
        self.skips: list[Skip] = []
        self.seconds_spent = 0.0
        self.statements: list[tuple[str, int, Allowance]] = []
        self._sandbox = sandbox
        self._usage = usage
        self._lifetime = lifetime
        self._claimed_seconds = self._lent_seconds = self._waited_for_lender = 0.0
        connection, process_id = sandbox.start_worker(files)
        self._channel = Channel(connection, MAX_REPLY_BYTES)
        try:
            self._channel.send(*greeting)
            self._channel.receive()  # Sent once it is confined, before any student code runs.
            self.watchdog = Watchdog(process_id)
        except (EOFError, OSError, psutil.Error) as error:
            self.close()
            raise SandboxFault("A worker could not be confined.") from error
        connection.settimeout(TICK_SECONDS)

    def request(
        self,
        requests: Sequence[list[Any]],
        allowance: Allowance,
        per_statement: Allowance,
        deadline: float | None,
        lender: Lender,
    ) -> Reply:
        """The next reply. Requests that go together are answered together, but read one by one."""
        if requests:
            self._channel.queue(*requests)
        self.statements.clear()
        started, messages = time.monotonic(), 0
        try:
            while messages < _MOST_MESSAGES:
                with contextlib.suppress(TimeoutError):
                    answer = self._channel.receive()
                    messages += 1
                    if reply := self._interpret(answer, per_statement, lender):
                        self._supervise(allowance, started, None)
                        return reply
                self._supervise(allowance, started, deadline)
            raise wire.WireError("too many messages")
        except wire.WireError:
            self.close()
            raise CallError("garbled") from None
        except (EOFError, ConnectionError, psutil.NoSuchProcess):
            self._report_death()

    def close(self) -> int:
        """End the worker. Returns its exit code."""
        if not self.is_alive:
            return 0
        self.is_alive = False
        with self._channel.connection:
            exit_code, cpu_seconds = self._sandbox.stop_worker()
        # The worker's own account leaves out our plumbing, but cannot exceed the kernel's.
        self._usage.student_seconds += min(self._claimed_seconds, cpu_seconds)
        return exit_code

    def _interpret(self, answer: Any, per_statement: Allowance, lender: Lender) -> Reply | None:
        match answer:
            case ["value", bytes(data), changed, float(seconds), bytes(out), bytes(err)]:
                self._account(seconds, out, err)
                match changed:
                    case [str(function), int(argument) | str(argument)]:
                        return Reply(wire.decode(data), (function, argument))
                return Reply(wire.decode(data), None, hashlib.sha256(data).digest(), (out, err))
            case ["error", str(kind), str(detail), list(classes), frames, *usage]:
                match usage:
                    case [float(seconds), bytes(out), bytes(err)] if kind in _REPORTED_KINDS:
                        self._account(seconds, out, err)
                        if kind in ("memory", "output"):
                            self.close()
                        raise reported_error(kind, detail, classes, frames)
            case ["enter", str(file), int(line), bool(is_import)] if len(self.statements) < 100:
                patience = _IMPORT_PATIENCE if is_import else 1
                allowance = Allowance(per_statement.cpu * patience, per_statement.idle)
                self.statements.append((file, line, allowance))
                return None
            case ["leave"] if self.statements:
                self.statements.pop()
                return None
            case ["skipped", str(file), int(line), str(reason)]:
                self.skips.append(Skip(file[:200], line, reason[:400]))
                return None
            case ["borrow", str(module), str(name), bytes(arguments)]:
                started, asked = time.process_time(), time.monotonic()
                self._channel.queue(*lender(module, name, arguments))
                self._lent_seconds += time.process_time() - started
                self._waited_for_lender += time.monotonic() - asked
                return None
        raise wire.WireError("unknown message")

    def _account(self, seconds: float, printed: bytes, warned: bytes) -> None:
        self._claimed_seconds += seconds if seconds > 0 else 0
        self._usage.printed = (self._usage.printed + printed)[:4000]
        self._usage.warned = (self._usage.warned + warned)[:4000]

    def _supervise(self, allowance: Allowance, started: float, deadline: float | None) -> None:
        if not self.watchdog.is_due():
            return
        cpu, idle = self.watchdog.tick()
        cpu, self._lent_seconds = cpu + self._lent_seconds, 0.0
        idle = min(idle, time.monotonic() - started)  # Before that, it was waiting for us.
        idle, self._waited_for_lender = max(0.0, idle - self._waited_for_lender), 0.0
        self.seconds_spent += cpu + idle
        # A top-level statement is timed by itself, so that skipping it can save the call.
        charged = self.statements[-1][2] if self.statements else allowance
        charged.cpu -= cpu
        charged.idle -= idle
        if deadline is not None and time.monotonic() > deadline:
            self._stop("deadline")
        if charged.cpu < 0 or self.seconds_spent > self._lifetime:
            is_hoarding = self.watchdog.memory_growth() > self._sandbox.policy.memory_mb * 2**20 / 2
            self._stop("memory" if is_hoarding else "timeout")
        if charged.idle < 0:
            self._stop("idle")
        if scratch.is_overfull(self._sandbox.scratch):
            self._stop("disk")
        if time.monotonic() - started > _STARVED_AFTER_SECONDS:
            self.close()
            raise SandboxFault("The machine is too busy to run the student's code.")

    def _stop(self, kind: CallErrorKind) -> NoReturn:
        """Ask the worker which line it is on, then end it."""
        frames: tuple[Frame, ...] = ()
        with contextlib.suppress(OSError, EOFError, wire.WireError, psutil.Error):
            self.watchdog.process.send_signal(WHERE_SIGNAL)
            self._channel.connection.settimeout(0.5)
            match self._channel.receive():
                case ["where", reported]:
                    frames = _frames(reported)
        self._claimed_seconds = float("inf")
        self.close()
        raise CallError(kind, frames=frames)

    def _report_death(self) -> NoReturn:
        has_ended = self._has_ended()
        exit_code = self.close()
        if not has_ended:
            raise CallError("garbled")
        if exit_code == -signal.SIGKILL and "seccomp" in self._sandbox.layers:
            # A worker under seccomp can signal nobody, itself included.
            raise SandboxFault("A worker was killed from outside. Is the machine out of memory?")
        how = signal.strsignal(-exit_code) if exit_code < 0 else f"exit status {exit_code}"
        raise CallError("crashed", how or "a signal")

    def _has_ended(self) -> bool:
        """False if it only hung up. A dying process closes its files a moment before it ends."""
        for _ in range(100):
            with contextlib.suppress(psutil.NoSuchProcess):
                process = self.watchdog.process
                if process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                    time.sleep(0.01)
                    continue
            return True
        return False


def reported_error(kind: CallErrorKind, detail: str, classes: list[Any], frames: Any) -> CallError:
    names = tuple(name[:80] for name in classes[:12] if isinstance(name, str))
    return CallError(kind, detail[:400], names, _frames(frames))


def _frames(reported: Any) -> tuple[Frame, ...]:
    frames = []
    for frame in reported[-8:] if isinstance(reported, list) else ():
        match frame:
            case [str(file), int(line), str(function)]:
                frames.append(Frame(file[:200], line, function[:80]))
    return tuple(frames)
