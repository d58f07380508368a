"""The trusted side's handle on one warm server, which runs one worker at a time."""

import contextlib
import os
import socket
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.sandbox.confinement import scratch
from autograder.sandbox.protocol.channel import Channel
from autograder.sandbox.trusted.origin import Origin
from autograder.sandbox.worker.server import START, STOP, WORDS_FILE


class SandboxFault(Exception):
    """The sandbox itself failed. This says nothing about the student's code."""


@dataclass(frozen=True)
class Policy:
    """What workers find already imported, may not use, may not read, and may allocate.

    The `pure` methods are answered from a table of these `words`.
    `spared` names modules of the `withheld` packages that other libraries cannot load without.
    `unused` folders hold no secret, but may hold a second copy of what is withheld.
    """

    preload: Sequence[str] = ()
    pure: Sequence[str] = ()
    words: Sequence[str] = field(default=(), repr=False)
    withheld: Sequence[str] = ()
    spared: Sequence[str] = ()
    private: Sequence[Path] = ()
    memory_mb: int = 1024
    unused: Sequence[Path] = ()


class Sandbox:
    """Starts warming up at once; `wait_until_ready` fills in `layers`, `exposed` and the id."""

    def __init__(self, origin: Origin, policy: Policy) -> None:
        self.policy, self._origin = policy, origin
        self.process_id: int | None = None
        self.layers: list[str] = []
        self.exposed: list[str] = []
        self._user: int | None = None
        folder = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        folder.chmod(0o711)
        self.scratch = folder / "work"
        self.scratch.mkdir(mode=0o700)
        (folder / WORDS_FILE).write_text(" ".join(policy.words), "utf-8", errors="ignore")
        self._control = Channel(origin.new_server())
        private = [str(path.resolve()) for path in policy.private]
        disabled = os.environ.get("AUTOGRADER_DISABLE", "").replace(",", " ").split()
        with self._talking():
            self._control.send(
                str(folder),
                policy.preload,
                policy.pure,
                policy.withheld,
                policy.spared,
                private,
                [str(path.resolve()) for path in policy.unused],
                disabled,
                policy.memory_mb * 2**20,
            )

    def wait_until_ready(self) -> None:
        if not self.layers:
            with self._talking():
                self.layers, self._user, self.exposed, self.process_id = self._control.receive()

    def start_worker(self, files: Mapping[str, bytes]) -> tuple[socket.socket, int]:
        """A connection to a new worker that has these files, and its process id."""
        self.wait_until_ready()
        ours, theirs = socket.socketpair()
        with self._talking(), theirs:
            scratch.fill(self.scratch, files, self._user)
            socket.send_fds(self._control.connection, [START], [theirs.fileno()])
            return ours, self._control.receive()[0]

    def stop_worker(self) -> tuple[int, float]:
        """The worker's exit code (negative for a signal) and its CPU time."""
        with self._talking():
            self._control.connection.sendall(STOP)
            exit_code, cpu_seconds = self._control.receive()
            scratch.empty(self.scratch)
        return exit_code, cpu_seconds

    def close(self) -> None:
        """The server ends its worker and removes its folder when we hang up, or are killed."""
        with self._control.connection as connection, contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_WR)
            while connection.recv(2**16):  # Its end closes once it is gone.
                pass

    @contextlib.contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError) as error:
            log = self._origin.log()
            raise SandboxFault(f"The sandbox failed ({error!r}). {log}".strip()) from error
