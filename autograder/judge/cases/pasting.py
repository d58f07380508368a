"""Calls, written as Python that a student can paste."""

import re
from collections.abc import Sequence

from autograder.common.shown import Writer
from autograder.sandbox.protocol.messages import Step

_IMPORTS = {
    "np.": "import numpy as np",
    "pd.": "import pandas as pd",
    "sparse.": "from scipy import sparse",
}


def program(steps: Sequence[Step], most_items: int = 250) -> str:
    """The steps as a script with its imports. Raises TooLong."""
    writer, kept, imports, lines = Writer(most_items, digits=None), set(), [], []
    for step in steps:
        line = f"{step.owner}.{step.name}" if step.owner in kept else step.name
        if step.owner not in kept:
            imports.append(f"from {step.owner} import {step.name}")
        if step.args is not None:
            arguments = [writer.write(argument) for argument in step.args]
            arguments += [f"{name}={writer.write(value)}" for name, value in step.kwargs.items()]
            joined = ", ".join(arguments)
            if len(line + joined) > 70:
                joined = "".join(f"\n    {argument}," for argument in arguments) + "\n"
            line = f"{line}({joined})"
        lines.append(f"{step.keep} = {line}" if step.keep else line)
        kept.add(step.keep)
    body = "\n".join(lines)
    libraries = [line for prefix, line in _IMPORTS.items() if prefix in body]
    libraries += ["from math import nan"] if re.search(r"[\[ ]nan[,\]]", body) else []
    return "\n".join([*libraries, *dict.fromkeys(imports), body])
