from collections import deque
from typing import NamedTuple


class Hit(NamedTuple):
    line: int
    left: str
    word: str
    right: str


def read_lines(path):
    with open(path, encoding="utf8") as stream:
        return [row.rstrip("\n") for row in stream]


def _scan(text, target, width):
    behind, ahead = deque(maxlen=width), text.split()
    while ahead:
        current = ahead.pop(0)
        if current.casefold() == target:
            yield " ".join(behind), current, " ".join(ahead[:width])
        behind.append(current)


def concordance(path, keyword, width=2):
    return tuple(
        Hit(n + 1, *found)
        for n, text in enumerate(read_lines(path))
        for found in _scan(text, keyword.casefold(), width)
    )


def save(hits, path):
    written = 0
    with open(path, "w", encoding="utf8") as stream:
        for written, hit in enumerate(hits, 1):
            print(*hit, sep="\t", file=stream)
    return written
