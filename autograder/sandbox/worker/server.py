"""The warm server: it prepares the libraries and the confinement once, and forks workers.

It never holds a solution, a check, a label or the seed, so no worker inherits one.
"""

import contextlib
import gc
import importlib
import os
import signal
import socket
import sys
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import psutil
from scipy import sparse

from autograder.sandbox.confinement import libc, mounts, scratch
from autograder.sandbox.confinement.layers import Confinement
from autograder.sandbox.confinement.visibility import Visibility, library_path
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.channel import Channel
from autograder.sandbox.worker import tables, thread_pools, withheld
from autograder.sandbox.worker.serving import Worker

START, STOP = b"+", b"-"
# A file, since a long message would keep the judge waiting until the server has started.
WORDS_FILE = "words"
_FOREVER_SECONDS = 10**6


def main(descriptor: int) -> NoReturn:
    control = Channel(socket.socket(fileno=descriptor))
    with contextlib.suppress(EOFError, ConnectionError):
        name, *policy = control.receive()
        folder = Path(name)
        try:
            _serve(control, folder, policy)
        finally:
            mounts.remove_root(folder / "root")
            scratch.empty(folder)
            folder.rmdir()
    os._exit(0)


def _serve(control: Channel, folder: Path, policy: list[Any]) -> None:
    preload, pure, packages, spared, private_names, unused, disabled, memory_bytes = policy
    os.umask(0o022)
    os.environ["HOME"] = os.environ["TMPDIR"] = str(folder / "work")
    sys.argv[:] = [""]
    sys.path[:] = library_path()
    private = [Path(name) for name in private_names]
    hidden = [*private, *map(Path, unused), *withheld.withhold(packages, spared)]
    for name in preload:
        importlib.import_module(name)
    words = (folder / WORDS_FILE).read_text(encoding="utf-8").split()
    (folder / WORDS_FILE).unlink()
    for name in pure:
        tables.answer_from_a_table(name, words)
    visibility = Visibility.of_this_interpreter(hidden, folder / "work")
    confinement = Confinement(visibility, folder / "root", disabled)
    exposed = [str(path) for path in confinement.exposed(private)]
    if sys.platform == "linux":
        libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)
    thread_pools.install()
    _warm_the_wire()
    gc.freeze()  # A worker's collector would otherwise touch, and so copy, every shared page.
    gc.enable()
    control.send(confinement.layers, confinement.user_id, exposed, os.getpid())
    while True:
        command, descriptors, _, _ = socket.recv_fds(control.connection, 1, 1)
        if command != START:
            return
        if (worker := os.fork()) == 0:
            control.connection.close()
            _become_worker(descriptors[0], confinement, memory_bytes)
        os.close(descriptors[0])
        try:
            control.send(worker)
            control.connection.recv(1)
        finally:
            ending = _reap(worker, can_fork="seccomp" not in confinement.layers)
        control.send(*ending)


def _warm_the_wire() -> None:
    """First uses fill caches. Done here, they are not done again in every worker."""
    frame = pd.DataFrame({"text": ["a"], "time": [pd.Timestamp(0)], "number": [0.5]})
    samples = [frame, frame["text"], sparse.csr_array([[1]]), np.array(["a"]), (np.int64(1),)]
    for _ in range(10):
        wire.decode(wire.encode(samples))


def _become_worker(descriptor: int, confinement: Confinement, memory_bytes: int) -> NoReturn:
    try:
        channel = Channel(socket.socket(fileno=descriptor))
        # With a timeout Python waits in poll(), which is not woken each time the peer reads.
        channel.connection.settimeout(_FOREVER_SECONDS)
        os.dup2(1, 2)  # Standard output already goes nowhere; the server's log is not theirs.
        confinement.enter(memory_bytes)
        if not confinement.hides_files:
            withheld.guard_files(confinement.visibility.hidden)
        worker = Worker(channel)
        channel.send("ready")
        worker.serve()
    finally:
        os._exit(1)


def _reap(worker: int, can_fork: bool) -> tuple[int, float]:
    """End the worker and whatever it started. Returns its exit code and CPU time."""
    os.kill(worker, signal.SIGKILL)
    _, status, usage = os.wait4(worker, 0)
    while can_fork and (orphans := psutil.Process().children(recursive=True)):
        for orphan in orphans:
            with contextlib.suppress(psutil.NoSuchProcess):
                orphan.kill()
        psutil.wait_procs(orphans, timeout=0.1)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
