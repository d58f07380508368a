"""Grading the notebook: the student's answers run in a worker, the master's tests in the judge."""

from autograder.judge.notebook.master import blank_checks, notebook_rules, written_questions

__all__ = ["blank_checks", "notebook_rules", "written_questions"]
