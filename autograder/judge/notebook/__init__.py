"""Grading the notebook: the answers run in a worker, and the master's tests in the judge."""
