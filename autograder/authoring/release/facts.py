"""course.json: all that `submit.py`, the public tests and the notebook's tools know of a course."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from importlib import metadata

from autograder import paths
from autograder.common import versions
from autograder.course import Course
from autograder.course.description import part_of
from autograder.course.layout import given_data
from autograder.course.tasks import all_tasks
from autograder.course.terms import terms_of
from autograder.judge.plugins import handed_out, plugins_of


def course_facts(course: Course) -> str:
    assignment, settings, corpus = course.assignment, course.settings, course.corpus
    master = course.master
    facts = {
        "format": 1,
        "layout": asdict(replace(course.layout, outline=course.master.released_outline)),
        "course_terms": terms_of(settings),
        "omitted": sorted(assignment.omitted),
        "given": sorted(assignment.given),
        "functions": [
            task
            for task in all_tasks(assignment)
            if assignment.counts(task) and part_of(task) in assignment.modules
        ],
        "data_files": sorted(given_data(assignment)),
        "library_rule": assignment.rules.forbidden_libraries,
        "rules": course.rules,
        "handed_out": sorted(handed_out(course)),
        "questions": {
            question.cell_id: question.heading if master.is_ours else question.cell_id
            for question in master.questions
            if question.cell_id in master.answer_ids
        },
        "limits": settings.limits.model_dump(),
        "gradescope_memory_mb": settings.gradescope.memory_mb,
        "libraries": _graders_libraries(),
        "forbidden": list(assignment.libraries.forbidden),
        "versions": versions.installed(),
        "corpus": corpus
        and {
            "name": corpus.name,
            "practice": corpus.is_practice,
            "fingerprint": corpus.fingerprint,
        },
        "plugins": {name: part.facts() for name, part in plugins_of(course).items()},
    }
    return json.dumps(facts, indent=1) + "\n"


@cache
def _graders_libraries() -> list[str]:
    """What can be imported wherever the grader is installed."""
    locked = (paths.REQUIREMENTS / "grader.txt").read_text(encoding="utf-8")
    names = set()
    for package in re.findall(r"^([\w.-]+)==", locked, re.MULTILINE):
        with suppress(metadata.PackageNotFoundError):
            files = metadata.distribution(package).read_text("RECORD") or ""
            names.update(re.findall(r"^(\w+)(?:/|\.py,|\.[\w.-]*so,)", files, re.MULTILINE))
    return sorted(names - {"__pycache__"})
