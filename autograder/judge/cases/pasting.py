"""Calls, written as Python that a student can paste."""

import re
from collections.abc import Sequence
from typing import Any

from autograder.common.shown import Writer
from autograder.sandbox.protocol.messages import Step

# A function, and the position or the name of one of its arguments.
Which = tuple[str, int | str]

_IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "datetime.": "import datetime",
    "Counter(": "from collections import Counter",
    "Decimal(": "from decimal import Decimal",
    "Fraction(": "from fractions import Fraction",
    "sparse.": "from scipy import sparse",
}
_OPERATORS = {
    **{f"__{name}__": f"{name}({{0}})" for name in ("len", "str", "repr", "next", "bool", "abs")},
    **{"__eq__": "{0} == {1}", "__lt__": "{0} < {1}", "__contains__": "{1} in {0}"},
    **{"__add__": "{0} + {1}", "__sub__": "{0} - {1}", "__mul__": "{0} * {1}"},
    **{"__rmul__": "{1} * {0}", "__setattr__": "setattr({0}, {all})"},
    **{"__iter__": "iter({0})", "__getitem__": "{0}[{1}]", "__call__": "{0}({all})"},
}


def program(steps: Sequence[Step], most_items: int = 250, watched: Which | None = None) -> str:
    """The steps as a script with its imports. Raises TooLong.

    It ends with the call, or else with the `watched` argument as the call has left it.
    """
    writer, kept, imports, lines = Writer(most_items, digits=None), set(), [], []
    if steps[-1].gives is not None:
        watched = steps[-1].name, steps[-1].gives
    named = watched and _step_with(steps, watched)
    for step in steps:
        line = f"{step.owner}.{step.name}" if step.owner in kept else step.name
        if step.owner not in kept:
            imports.append(f"from {step.owner} import {step.name}")
        if step.args is not None:
            arguments = []
            for key, value in step.given.items():
                text = writer.write(value)
                if step is named and (step.name, key) == watched:
                    lines.append(f"given = {text}")
                    text = "given"
                arguments.append(text if isinstance(key, int) else f"{key}={text}")
            joined = ", ".join(arguments)
            if len(line + joined) > 70:
                joined = "".join(f"\n    {argument}," for argument in arguments) + "\n"
            line = f"{line}({joined})"
            if step.name in _OPERATORS and not step.kwargs:
                line = _OPERATORS[step.name].format(step.owner, *arguments, all=joined)
        lines.append(f"{step.keep} = {line}" if step.keep else line)
        kept.add(step.keep)
    if steps[-1].name == "__iter__" and not steps[-1].keep:
        lines[-1] = f"list({steps[-1].owner})"
    body = "\n".join([*lines, "given"] if named else lines)
    libraries = [line for prefix, line in _IMPORTS.items() if prefix in body]
    libraries += ["from math import nan"] if re.search(r"[\[ ]nan[,\]]", body) else []
    return "\n".join([*libraries, *dict.fromkeys(imports), body])


def argument_in(steps: Sequence[Step], which: Which) -> Any:
    step = _step_with(steps, which)
    return step.given[which[1]] if step else None


def _step_with(steps: Sequence[Step], which: Which) -> Step | None:
    return next(
        (
            s
            for s in (steps if steps[-1].gives is None else steps[-1:])
            if s.name == which[0] and which[1] in s.given
        ),
        None,
    )
