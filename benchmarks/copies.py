"""How disguised copies rank among honest work.

    python -m benchmarks.copies [FOLDER]

With no FOLDER, among the sample solutions. With that of `benchmarks.real_students`, among real
students' programs, which are run only in confined workers.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from autograder.classroom.similarity.comparing import wrong_answers_in
from autograder.classroom.similarity.ranking import rank_pairs
from autograder.classroom.similarity.report import Ranking
from autograder.course import practice_course
from autograder.judge.grading import Judge
from autograder.submission import Submission
from benchmarks.real_students import REFERENCES, records_in
from tests.support.busy_author import busy_course
from tests.support.disguises import DISGUISES, code_of, disguised, sample_solutions

Code = dict[str, str]
CLASS_SIZE, COPIES = 100, 14
HEADER = "| Copy | First | In the first five | Stands out |\n|---|---|---|---|"


def report(words: str, trials: list[tuple[str, Ranking]]) -> None:
    """Each trial has one copy, of the student named."""
    found = [
        (place == 0, place < 5, pair.stands_out)
        for name, ranking in trials
        for place, pair in enumerate(ranking.pairs)
        if pair.students == (name, "copy")
    ]
    counts = (sum(row[column] for row in found) for column in range(3))
    print(f"| {words} | {' | '.join(map(str, counts))} |", flush=True)


def among_samples() -> None:
    solutions, stubs = sample_solutions(), code_of(practice_course().assignment.folders.student)
    honest = rank_pairs(solutions.items(), stubs)
    print(f"Honest pairs that stand out: {sum(p.stands_out for p in honest.pairs)}\n{HEADER}")

    def trials(words: str, module: str) -> Iterator[tuple[str, Ranking]]:
        for place, (name, code) in enumerate(solutions.items()):
            work = solutions | {"copy": disguised(code, DISGUISES[words])}
            if module:  # The rest is another's work, and that student leaves the class.
                other = list(solutions)[place - 1]
                work["copy"] = work.pop(other) | {module: work["copy"][module]}
            yield name, rank_pairs(work.items(), stubs)

    for words in DISGUISES:
        report(words, list(trials(words, "")))
    for module in ("knn.py", "vectorization.py", "metrics.py"):
        report(f"{module} alone, {words}", list(trials(words, module)))


def among_real_students(folder: Path, exercise: int) -> None:
    question = next(q for q in records_in(folder / "questions.jsonl") if q["question"] == exercise)
    attempts = [a for a in records_in(folder / "attempts.jsonl") if a["question"] == exercise]
    drawn = random.Random(0).sample(attempts, CLASS_SIZE)
    work = {str(number): {"work.py": attempt["source"]} for number, attempt in enumerate(drawn)}
    with tempfile.TemporaryDirectory() as scratch:
        reference, given = REFERENCES[exercise], question["given"]
        with Judge(busy_course(Path(scratch), reference, question["calls"], given=given)) as judge:

            def wrong_answers(code: Code) -> list[str]:
                files = {"work.py": f"{given}\n{code['work.py']}".encode()}
                return wrong_answers_in(judge.grade(Submission(files), "student"))

            wrong = {name: wrong_answers(code) for name, code in work.items()}
            honest = [p for p in rank_pairs(work.items(), {}, wrong).pairs if p.stands_out]
            print(f"Exercise {exercise}: {len(honest)} other pairs stand out.\n{HEADER}")
            for words, steps in DISGUISES.items():
                trials = []
                for name in list(work)[:COPIES]:
                    with suppress(SyntaxError):
                        copy = disguised(work[name], steps)
                        answers = wrong | {"copy": wrong_answers(copy)}
                        trials.append(
                            (name, rank_pairs([*work.items(), ("copy", copy)], {}, answers))
                        )
                report(words, trials)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    if folder := parser.parse_args().folder:
        for number in REFERENCES:
            among_real_students(folder, number)
    else:
        among_samples()
