"""Compilers, project 1: a lazy scanner."""

import re
from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    NUMBER = 1
    NAME = 2
    OP = 3


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    pos: int


class LexError(Exception):
    def __init__(self, char, pos):
        super().__init__(f"unexpected {char!r} at {pos}")
        self.pos = pos


_RULES = re.compile(r"(?P<NUMBER>\d+)|(?P<NAME>[^\W\d]\w*)|(?P<OP>[-+*/()<>=]|[<>=]=)|\S")


def scan(source):
    for m in _RULES.finditer(source):
        if m.lastgroup is None:
            raise LexError(m.group(), m.start())
        yield Token(Kind[m.lastgroup], m.group(), m.start())


def fresh_names(taken):
    """t0, t1, ... for ever, skipping names in taken."""
    n = 0
    while True:
        if f"t{n}" not in taken:
            yield f"t{n}"
        n += 1
