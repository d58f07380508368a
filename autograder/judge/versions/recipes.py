"""What the oldest, the newest and Colab's environments hold. Only staff's files decide that."""

from collections.abc import Mapping
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder import paths
from autograder.common import versions
from autograder.course.description import Assignment
from autograder.errors import SetupError

PYTHONS = {"oldest": "3.11", "newest": "3.15", "colab": "3.12"}
# What the grader offers to any assignment, each with its oldest series that is supported.
_LIBRARIES = {
    "matplotlib": "3.9",
    "nltk": "3.9",
    "numpy": "2.0",
    "pandas": "2.2",
    "scikit-learn": "1.6",
    "scipy": "1.15",
    "tqdm": "4.66",
}
_ON_COLAB = {"numpy": "2.0", "pandas": "2.2"}
# These run none of a student's code during grading.
_TOOLS = ("jupyter", "notebook", "pytest", "ruff")
_LATEST = "9999.0"


@dataclass(frozen=True)
class Recipe:
    """`versions` are those that it will have, as far as that is known before it is built."""

    name: str
    python: str
    requirements: tuple[str, ...]
    versions: Mapping[str, str]


def recipe_for(name: str, assignment: Assignment) -> Recipe:
    """Under any other name than the three, it has the latest libraries on the grader's Python."""
    allowed, lowest = _allowed_by(assignment), dict(_LIBRARIES)
    for library, requirement in allowed.items():
        bounds = [
            rule.version
            for rule in requirement.specifier
            if rule.operator == ">=" and "." in rule.version
        ]
        if bounds:
            first = max(map(versions.series, [*bounds, lowest.get(library, "0.0")]))
            lowest[library] = "{}.{}".format(*first)
    wanted = {"oldest": lowest, "colab": _ON_COLAB}.get(name, {})
    pins = {
        library: series
        for library, series in wanted.items()
        if library not in allowed or allowed[library].specifier.contains(f"{series}.999")
    }
    lines = [*_LIBRARIES, *map(str, allowed.values()), *(f"{n}=={v}.*" for n, v in pins.items())]
    python = PYTHONS.get(name) or "{}.{}".format(*versions.series(versions.installed()["python"]))
    expected = dict.fromkeys(_LIBRARIES, _LATEST) | pins | {"python": python}
    return Recipe(name, python, tuple(lines), expected)


def _allowed_by(assignment: Assignment) -> dict[str, Requirement]:
    """By library: what the release's requirements.txt asks students to install."""
    path = assignment.folders.student / "requirements.txt"
    path = path if path.is_file() else paths.STUDENT_TOOLS / path.name
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    try:
        found = [
            Requirement(line) for line in lines if line and not line.startswith(("-", *_TOOLS))
        ]
    except InvalidRequirement as error:
        raise SetupError(f"Fix {path}: {error}") from error
    return {canonicalize_name(requirement.name): requirement for requirement in found}
