"""A notebook answer's slip is worded as a module's, and then gets cells in place of files."""

import re

from autograder.common.notebook.code_answers import Program
from autograder.results import Feedback, Slip

_OWN_ARGUMENTS = (
    "The grader runs your function alone, with no corpus. Check the spelling, and that it uses "
    "its arguments, not a variable left by another cell."
)


def in_cells(words: Feedback, module: str, program: Program, notebook: str) -> None:
    """`module` is the name under which the worker ran the `program`."""

    def reworded(text: str) -> str:
        pattern = rf'(?:File ")?{re.escape(module)}"?, line (\d+)'
        return re.sub(pattern, lambda match: str(program.locate(int(match[1]))), text)

    words.message = reworded(words.message)
    words.traceback = words.traceback and reworded(words.traceback)
    if words.location and words.location.file == module:
        words.location = None
    if words.example:  # The notebook has the function already.
        call = re.sub(rf"from {re.escape(module)} import .*\n", "", words.example.call)
        words.example = words.example.model_copy(update={"call": call})
    if words.mistake and words.mistake.endswith("__uses_an_unknown_name"):
        words.hint = _OWN_ARGUMENTS
    excerpt = words.excerpt if isinstance(words, Slip) else None
    if excerpt and excerpt.file == module and (found := program.locate(excerpt.line)):
        shift = found.line - excerpt.line
        update = {"file": f"{notebook}, cell {found.cell}", "line": found.line}
        update |= {"ran": [line + shift for line in excerpt.ran]}
        update |= {"ended": excerpt.ended and excerpt.ended + shift}
        vars(words)["excerpt"] = excerpt.model_copy(update=update)
