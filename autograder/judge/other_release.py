"""Work that was done on another release than the one that it is graded as.

The usual cause is a forgotten --course or --data. What the upload says can only hold its grade.
"""

from collections.abc import Iterator, Mapping

from autograder.common import versions
from autograder.course.description import Assignment
from autograder.course.tasks import short_name
from autograder.results import Hold, Result

_MOST_NAMED = 4


def holds_on(assignment: Assignment, result: Result, files: Mapping[str, bytes]) -> Iterator[Hold]:
    claim = versions.read(files)
    unset = {
        task: check.part
        for check in result.checks
        if assignment.counts(task := check.task) and {task, check.part} & claim.not_set
    }
    if unset:
        names = ", ".join(map(short_name, list(unset)[:_MOST_NAMED]))
        yield Hold(
            cause="release",
            message=f"This was graded on work that its release did not set, such as {names}. "
            "Staff should grade with the course file that the release was made with.",
            parts=tuple(dict.fromkeys(unset.values())),
        )
    lost = (c.part for c in result.checks if c.outcome == "failed" and c.score < c.max_score)
    parts = tuple(part for part in dict.fromkeys(lost) if assignment.kind_of(part) == "plugin")
    if parts and claim.corpus not in (None, result.corpus_fingerprint):
        yield Hold(
            cause="release",
            message="This was graded on another corpus than the one in its release. "
            "Staff should grade with the corpus that the release was made with.",
            parts=parts,
        )
