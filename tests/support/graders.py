"""A grader that a job process can import, and that does what the student's name says."""

import os
import signal
import time
from contextlib import contextmanager
from types import SimpleNamespace

from autograder.errors import SetupError
from tests.support.results import result_of, withheld


@contextmanager
def scripted_grader(folder):
    (folder / f"opened-{os.getpid()}").touch()
    try:
        yield SimpleNamespace(grade=lambda submission, student: _act(folder, student))
    finally:
        (folder / f"closed-{os.getpid()}").touch()


def unusable_grader():
    raise SetupError("no confinement here")


def _act(folder, student):
    is_first_try = not (folder / student).exists()
    (folder / student).touch()
    if student == "dies" or (student == "dies once" and is_first_try):
        os.kill(os.getpid(), signal.SIGKILL)
    if student == "raises":
        raise RuntimeError("a bug of ours")
    if student == "hangs":
        time.sleep(60)
    if student.startswith("meets "):
        for _ in range(6000):
            if len(list(folder.glob("meets *"))) == 2:
                break
            time.sleep(0.01)
        else:
            return withheld(student=student)
    return withheld(student=student) if student == "faults" else result_of(student=student)
