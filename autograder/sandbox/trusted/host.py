"""The trusted side's handle on one warm server, which runs one worker at a time."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.sandbox.confinement import scratch
from autograder.sandbox.confinement.visibility import library_path
from autograder.sandbox.protocol.channel import Channel
from autograder.sandbox.worker.server import START, STOP, WORDS_FILE

# The package's neighbours stay off the path, since they may be another Python's libraries.
_BOOTSTRAP = """
import gc, sys
gc.disable()  # Imports make little garbage. The server turns it on again.
sys.modules["autograder"] = package = type(sys)("autograder")
package.__path__ = [sys.argv[3]]
sys.path += sys.argv[4:]
from autograder.sandbox.worker.server import main
main()
"""
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_ENVIRONMENT = {
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
    "MALLOC_ARENA_MAX": "1",
    # Memory that is freed stays with the worker for a while: fresh pages are slow to come by.
    "MALLOC_MMAP_THRESHOLD_": str(8 * 2**20),
    "MALLOC_TRIM_THRESHOLD_": str(32 * 2**20),
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


class SandboxFault(Exception):
    """The sandbox itself failed. This says nothing about the student's code."""


@dataclass(frozen=True)
class Policy:
    """What workers find already imported, may not use, may not read, and may allocate.

    The `pure` methods are answered from a table of these `words`.
    `spared` names modules of the `withheld` packages that other libraries cannot load without.
    `python` is another interpreter, with libraries of its own. `unused` folders hold no secret,
    but may hold a second copy of what is withheld.
    """

    preload: Sequence[str] = ()
    pure: Sequence[str] = ()
    words: Sequence[str] = field(default=(), repr=False)
    withheld: Sequence[str] = ()
    spared: Sequence[str] = ()
    private: Sequence[Path] = ()
    memory_mb: int = 1024
    python: Path | None = None
    unused: Sequence[Path] = ()


class Sandbox:
    """Starts warming up at once; `wait_until_ready` fills in `layers` and `exposed`."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.layers: list[str] = []
        self.exposed: list[str] = []
        self._user: int | None = None
        folder = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
        folder.chmod(0o711)
        self.scratch = folder / "work"
        self.scratch.mkdir(mode=0o700)
        (folder / WORDS_FILE).write_text(" ".join(policy.words), "utf-8", errors="ignore")
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        ours, theirs = socket.socketpair()
        search_path = [str(Path(__file__).parents[2]), *([] if policy.python else library_path())]
        with theirs:
            self._server = subprocess.Popen(
                [
                    policy.python or sys.executable,
                    "-P",
                    "-c",
                    _BOOTSTRAP,
                    str(theirs.fileno()),
                    folder,
                    *search_path,
                ],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                cwd="/",
                env=self._environment(),
                start_new_session=True,
                umask=0o022,
            )
        self.process_id = self._server.pid
        self._control = Channel(ours)
        private = [str(path.resolve()) for path in policy.private]
        disabled = os.environ.get("AUTOGRADER_DISABLE", "").replace(",", " ").split()
        self._control.send(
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
                self.layers, self._user, self.exposed = self._control.receive()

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
        with contextlib.suppress(OSError):
            self._control.connection.shutdown(socket.SHUT_RDWR)
        self._server.wait()
        self._control.connection.close()
        self._log.close()

    def _environment(self) -> dict[str, str]:
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        return inherited | _ENVIRONMENT | dict.fromkeys(("HOME", "TMPDIR"), str(self.scratch))

    @contextlib.contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError) as error:
            self._log.seek(0)
            log = self._log.read().decode(errors="replace")[-2000:]
            raise SandboxFault(f"The sandbox failed ({error!r}). {log}".strip()) from error
