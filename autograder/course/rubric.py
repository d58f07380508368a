"""What a grade rests on: the stated rules, and a version that changes with any check."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder import paths
from autograder.course.description import FILE_NAME, Assignment
from autograder.course.layout import given_files, is_a_test
from autograder.storage import file_hash, hash_of

# A rule may go on in lines that are indented below it, in a docstring or a comment too.
RULE_LINE = re.compile(
    r"^(?P<margin> *(?:# )?)- \*\*(?P<id>[A-Z]\d+)\*\* "
    r"(?P<words>.+(?:\n(?P=margin)  [^\s-].*)*)\n?",
    re.MULTILINE,
)
# The engine's code on which an automatic result depends.
_ENGINE = ("common", "course", "judge", "sandbox", "results.py", "rounding.py")


def rules_in(text: str) -> dict[str, str]:
    """Such as {"M1": its words}, from the lines that start `- **M1**`."""
    found = RULE_LINE.finditer(text)
    return {rule["id"]: rule["words"].replace(f"\n{rule['margin']}  ", " ") for rule in found}


def rule_id(citation: str | None) -> str:
    """The reverse of `Course.cite`."""
    return (citation or "").partition(":")[0]


def rubric_files(assignment: Assignment) -> list[Path]:
    """The files that an automatic result depends on, besides the handout."""
    own = assignment.folders
    places = [paths.PACKAGE / name for name in _ENGINE]
    # Releases and graded classes may lie in the assignment's folder too, but are no packages.
    places += [marker.parent for marker in assignment.folder.glob("*/__init__.py")]
    places += [own.suites, own.reference, own.mistakes]
    files = {*filter(Path.is_file, places), *(p for place in places for p in place.rglob("*.py"))}
    plugins = {(part.plugin or "").partition(":")[0] for part in assignment.described_parts}
    files |= {assignment.folder / name for name in plugins if name.endswith(".py")}
    files |= {*assignment.folder.glob("*.py"), *assignment.folder.glob("earlier_outlines/*.json")}
    files |= {assignment.folder / FILE_NAME, *(p for p in own.suites.rglob("*") if _is_data(p))}
    given = given_files(assignment).items()
    files |= {p for name, p in given if not (is_a_test(name) or name.startswith("tests/"))}
    files |= {*(assignment.corpus.files if assignment.corpus else ())}
    return sorted(files | set(filter(None, [assignment.master_notebook])))


def _is_data(path: Path) -> bool:
    return path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")


def rubric_version(
    assignment: Assignment, rules: Mapping[str, str], unusual_tasks: Sequence[str] | None
) -> str:
    """The same wherever the files lie. Of the handout, only the rules count.

    A course that runs other parts or notebook tasks than the usual ones adds `+` and a hash of
    their names. Its wording, its points, and what it omits or gives in a module change nothing.
    """
    hashes = sorted((file.name, file_hash(file) or "") for file in rubric_files(assignment))
    version = hash_of(hashes, rules)[:12]
    return f"{version}+{hash_of(unusual_tasks)[:6]}" if unusual_tasks else version
