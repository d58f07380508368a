"""The handout, for one course and one corpus."""

import re
from collections import defaultdict

from autograder.authoring.release.wording import Wording
from autograder.course.rubric import RULE_LINE, rule_id
from autograder.judge.grading import blank_checks


def handout(wording: Wording) -> str:
    assignment = wording.assignment
    cited_by = defaultdict(list)
    for check in blank_checks(wording.course):
        cited_by[rule_id(check.rule)].append(check.task)

    def if_needed(line: re.Match[str]) -> str:
        tasks = [] if line[1] in assignment.rules.general else cited_by[line[1]]
        return line[0] if not tasks or any(map(assignment.has, tasks)) else ""

    template = RULE_LINE.sub(if_needed, assignment.handout.read_text(encoding="utf-8-sig"))
    return wording.fill(template, str(assignment.handout)) + "\n"
