"""Feedback on real students' programs, for an assignment with literal calls and no catalogue.

    python -m benchmarks.real_students FOLDER [--exercises 2] [--sample 200] [--show 100]

FOLDER has questions.jsonl and attempts.jsonl, from the data set of Hu, Ahmed, Mechtaev, Leong and
Roychoudhury (ASE 2019). The programs run only in confined workers.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.judge.grading import Judge
from autograder.results import Check
from autograder.submission import Submission
from autograder.text import for_log
from tests.support.busy_author import busy_course, fails_when_pasted

REFERENCES = {
    1: "def search(x, seq):\n    return sum(item < x for item in seq)\n",
    2: """
def unique_day(day, possible_birthdays):
    return sum(own == day for _, own in possible_birthdays) == 1
def unique_month(month, possible_birthdays):
    return sum(own == month for own, _ in possible_birthdays) == 1
def contains_unique_day(month, possible_birthdays):
    return any(m == month and unique_day(d, possible_birthdays) for m, d in possible_birthdays)
""",
    3: "def remove_extras(lst):\n    return list(dict.fromkeys(lst))\n",
}


def records_in(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def measure(folder: Path, exercise: int, sample: int | None, show: int = 0) -> Counter[str]:
    question = next(q for q in records_in(folder / "questions.jsonl") if q["question"] == exercise)
    attempts = [a for a in records_in(folder / "attempts.jsonl") if a["question"] == exercise]
    random.Random(0).shuffle(attempts)
    counts, seconds = Counter[str](), []
    with tempfile.TemporaryDirectory() as scratch:
        course = busy_course(
            Path(scratch), REFERENCES[exercise], question["calls"], given=question["given"]
        )
        with Judge(course) as judge:
            for attempt in attempts[:sample]:
                source = f"{question['given']}\n{attempt['source']}"
                files, started = {"work.py": source.encode()}, time.monotonic()
                result = judge.grade(Submission(files), "student")
                lost = [check for check in result.checks if check.score < check.max_score]
                seconds += [time.monotonic() - started] if lost else []
                counts[f"{attempt['label']} programs"] += 1
                counts[f"{attempt['label']} programs that lose points"] += bool(lost)
                counts["faults of the grader"] += bool(result.staff_notes)
                for check in lost:
                    counts.update(_facts_of(judge, files, check))
                if counts["with a hint"] <= show and any(check.hint for check in lost):
                    hints = (f">> {c.example.call}\n>> {c.hint}" for c in lost if c.example)
                    print(for_log("\n".join([attempt["source"].strip(), *hints, ""])))
    counts["median milliseconds for a wrong program"] = round(1000 * statistics.median(seconds))
    return counts


def _facts_of(judge: Judge, files: dict[str, bytes], check: Check) -> Iterator[str]:
    if check.outcome == "not_attempted":
        yield "functions that are not defined"
        return
    yield "failing functions"
    yield from ["with a hint"] * bool(check.hint)
    if check.example:
        yield "with a call"
        yield from ["that fails when pasted"] * fails_when_pasted(judge, files, check.example)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--exercises", type=int, nargs="+", default=list(REFERENCES))
    parser.add_argument("--sample", type=int, help="this many programs of each (default: all)")
    parser.add_argument("--show", type=int, default=0, help="print this many hints with their code")
    arguments = parser.parse_args()
    for number in arguments.exercises:
        found = measure(arguments.folder, number, arguments.sample, arguments.show)
        print(f"Exercise {number}", *(f"  {n:>5} {name}" for name, n in found.items()), sep="\n")
