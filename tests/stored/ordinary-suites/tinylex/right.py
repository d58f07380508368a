import collections
import enum
import itertools

Kind = enum.Enum("Kind", {"NAME": "name", "NUMBER": "number", "OP": "op"})
Token = collections.namedtuple("Token", ["kind", "text", "pos"])


class LexError(ValueError):
    pos = None


def _run(chars, belongs):
    return "".join(itertools.takewhile(belongs, chars))


def scan(source):
    at = 0
    while rest := source[at:].lstrip():
        at = len(source) - len(rest)
        if text := _run(rest, str.isdecimal):
            kind = Kind.NUMBER
        elif text := _run(rest, lambda c: c.isalnum() or c == "_"):
            kind = Kind.NAME
        elif rest[0] in "+-*/()<>=":
            kind, text = Kind.OP, rest[:2] if rest[:2] in ("<=", ">=", "==") else rest[0]
        else:
            error = LexError("column %d: unexpected %r" % (at, rest[0]))
            error.pos = at
            raise error
        yield Token(kind, text, at)
        at += len(text)


def fresh_names(taken):
    return itertools.filterfalse(taken.__contains__, map("t{}".format, itertools.count()))
