"""The process that has imported the common libraries, once, and forks each server."""

import contextlib
import os
import socket
from typing import NoReturn

from autograder.sandbox.worker import server


def main(descriptor: int) -> NoReturn:
    """It is sent nothing but sockets, so no server inherits anything of a course."""
    control = socket.socket(fileno=descriptor)
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        if os.fork() == 0:
            control.close()
            server.main(descriptors[0])
        os.close(descriptors[0])
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    os._exit(0)
