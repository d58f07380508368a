"""The notebook's numbered sections, and the modules that each needs."""

import re
from collections.abc import Sequence

from autograder.course.description import Assignment, part_of
from autograder.course.needs import needs_of_cells
from autograder.course.tasks import NotebookCell

NUMBER = re.compile(r"(?<=\A## )\d+(?=\. )")


class Sections:
    """A section is named by the id of the cell with its heading."""

    def __init__(self, assignment: Assignment, cells: Sequence[NotebookCell]) -> None:
        needs = needs_of_cells(assignment)
        parts: dict[str, set[str]] = {}
        current: set[str] = set()
        for cell in cells:
            if NUMBER.search(cell["source"]):
                current = parts[cell["id"]] = set()
            current |= {part_of(n) for n in needs.get(cell["id"], ()) if assignment.counts(n)}
        self._modules = {
            heading: [module for module in assignment.modules if module in needed]
            for heading, needed in parts.items()
        }

    def number(self, heading: str) -> int:
        return list(self._modules).index(heading) + 1

    def needs(self, heading: str) -> str:
        files = ", ".join(f"`{module}.py`" for module in self._modules[heading])
        return f"*Needs {files}, and the cells above.*" if files else "*Needs no module of yours.*"

    def ready_after(self, module: str | None) -> list[int]:
        """Those whose last needed module is this one."""
        last = {heading: (None, *modules)[-1] for heading, modules in self._modules.items()}
        return [self.number(heading) for heading in last if last[heading] == module]
