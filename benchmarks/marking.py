"""The keys needed to mark 60 answers, and how often the suggestion is right.

    python -m benchmarks.marking

The marker knows each answer's items. One key switches an item, `0` gives none, and Enter saves.
`m` takes the suggestion and saves, and `n` takes it to be corrected.
"""

import tomllib
from collections import Counter
from pathlib import Path

from autograder.classroom.likeness import Likeness

ANSWERS = tomllib.loads(Path(__file__).with_name("answers.toml").read_text("utf-8"))["answers"]


def measure() -> Counter[str]:
    texts = {str(number): answer["text"] for number, answer in enumerate(ANSWERS)}
    labels = {str(number): set(answer["items"]) for number, answer in enumerate(ANSWERS)}
    likeness, counts, marked = Likeness(texts), Counter[str](), list[str]()
    for student in likeness.order:
        alone = max(len(labels[student]), 1) + 1
        counts["keys without suggestions"] += alone
        if student in marked:
            continue
        ways = [alone]
        if nearest := likeness.nearest(student, marked):
            wrong = len(labels[student] ^ labels[nearest.other])
            ways.append(wrong + 2 if wrong else 1)
            counts.update({"suggestions": 1, "right suggestions": not wrong})
        counts["keys with suggestions"] += min(ways)
        marked += [other for other in texts if texts[other] == texts[student]]
    commonest = Counter(map(frozenset, labels.values())).most_common(1)[0][1]
    return counts + Counter({"answers with the commonest mark": commonest})


if __name__ == "__main__":
    print(*(f"{count:>4} {words}" for words, count in measure().items()), sep="\n")
