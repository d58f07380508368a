"""Which files make up one assignment. The grader and `submit.py` both go by this."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..notebook.outline import Outline

FACTS_FILE = "course.json"


@dataclass(frozen=True)
class Layout:
    """`optional` files are kept but never missed. `given_modules` are the course's own.

    `starters` has the `code_lines` of each script to complete, as it is handed out.
    """

    starters: dict[str, list[str]]
    notebook: str | None
    optional: list[str]
    given_modules: list[str]
    outline: Outline

    @property
    def handed_in(self) -> list[str]:
        return [*self.starters, *filter(None, [self.notebook])]


def read_facts(folder: Path) -> dict[str, Any]:
    """The facts that the release in this folder was made with, with their `layout` as a Layout."""
    try:
        facts = json.loads((folder / FACTS_FILE).read_bytes())
        outline = Outline(**facts["layout"]["outline"])
        return {**facts, "layout": Layout(**{**facts["layout"], "outline": outline})}
    except (OSError, ValueError, LookupError, TypeError):
        raise SystemExit(
            f"{folder / FACTS_FILE} is missing or damaged. Copy it from the assignment's zip."
        ) from None
