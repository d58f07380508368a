"""The handout and its reference page, for one course and one corpus."""

import re
from collections import defaultdict
from pathlib import Path

from autograder.authoring.release.wording import Wording
from autograder.course.rubric import RULE_LINE, rule_id
from autograder.judge.grading import blank_checks


def pages(wording: Wording) -> dict[str, str]:
    assignment = wording.assignment
    cited_by = defaultdict(list)
    for check in blank_checks(wording.course):
        cited_by[rule_id(check.rule)].append(check.task)

    def if_needed(line: re.Match[str]) -> str:
        tasks = [] if line["id"] in assignment.rules.general else cited_by[line["id"]]
        return line[0] if not tasks or any(map(assignment.has, tasks)) else ""

    def filled(page: Path) -> str:
        template = RULE_LINE.sub(if_needed, page.read_text(encoding="utf-8-sig"))
        return wording.fill(template, str(page)) + "\n"

    return {page.name: filled(page) for page in assignment.pages}
