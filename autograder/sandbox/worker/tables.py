"""Library methods that give every student the same answer for a word, answered from a table.

The table is filled before any worker is forked, from the training text's words alone.
"""

import functools
import pkgutil
from collections.abc import Iterable
from typing import Any


def answer_from_a_table(name: str, words: Iterable[str]) -> None:
    """`name` is `module:Class.method`. Any other call, object or subclass runs the real method."""
    owner, _, method = name.rpartition(".")
    kind = pkgutil.resolve_name(owner)
    real, plain = getattr(kind, method), kind()
    table = {word: real(plain, word) for word in words}
    as_built, of_the_class = vars(plain), vars(kind)

    @functools.wraps(real)
    def tabled(*arguments: Any, **options: Any) -> Any:
        if len(arguments) == 2 and not options:
            self, word = arguments
            is_plain = type(self) is kind and type(word) is str and word in table
            if is_plain and vars(self) == as_built and of_the_class == as_loaded:
                return table[word]
        return real(*arguments, **options)

    setattr(kind, method, tabled)
    as_loaded = dict(of_the_class)
