"""Grading the notebook: the student's answers run in a worker, the master's tests in the judge."""

from typing import Any

from autograder.judge.notebook.master import blank_checks, notebook_rules, written_questions

__all__ = ["blank_checks", "notebook_rules", "written_questions"]


def __getattr__(name: str) -> Any:
    """`grade_notebook` needs pandas, which merely listing the questions should not wait for."""
    if name != "grade_notebook":
        raise AttributeError(name)
    from autograder.judge.notebook.grading import grade_notebook

    return grade_notebook
