"""Runs the hidden suites against a submission, without ever running its code."""

import os

from autograder.errors import SetupError

if os.name != "posix":
    raise SetupError("Grading needs Linux. On Windows, use the Dockerfile or WSL.")
