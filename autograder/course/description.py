"""assignment.toml as one object: all that the engine knows of the assignment that it grades."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_serializer,
    model_validator,
)

from autograder import paths
from autograder.results import Kind, PartLabel
from autograder.toml_files import read_toml

FILE_NAME = "assignment.toml"
# Any assignment has this part, if the course file gives it points. Staff mark it, like an answer.
QUIZ = "quiz"
DEFAULT_FOLDER = paths.PACKAGE / "sentiment"


def _located(path: Path, info: ValidationInfo) -> Path:
    """Paths start at the description. `{bundled}` is the material that comes with the grader."""
    if path.parts[:1] == ("{bundled}",):
        return paths.ROOT.joinpath(*path.parts[1:])
    return Path(str(info.context)).parent.joinpath(path).resolve()


Place = Annotated[Path, AfterValidator(_located)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)


class PartDescription(_Table):
    """`plugin` is `package.module:Class`, or `file.py:Class` for a file beside the description.

    A plugin's `checks` are those that a course file may name.
    """

    name: str = Field(pattern=r"^[A-Za-z]\w*$")
    kind: Kind
    title: str = ""
    plugin: str | None = None
    checks: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _plugins_name_their_class(self) -> Self:
        if (self.kind == "plugin") != bool(self.plugin):
            raise ValueError('kind = "plugin" and plugin = "file.py:Class" go together')
        return self


class Folders(_Table):
    student: Place = Path("student")
    reference: Place = Path("reference")
    alternatives: Place = Path("alternatives")
    mistakes: Place = Path("mistakes")
    suites: Place = Path("suites")


class Libraries(_Table):
    """`forbidden` maps a package to its name for students. The `for_` lists are imported early.

    `pure` methods, as `module:Class.method`, take one word and always give the same text for it.
    """

    forbidden: dict[str, str] = {}
    spared: tuple[str, ...] = ()
    pure: tuple[str, ...] = ()
    for_modules: tuple[str, ...] = ()
    for_notebook: tuple[str, ...] = ()


class Rules(_Table):
    """The handout's numbers for the rules that the engine enforces by itself.

    A rule leaves the handout when all that cite it are omitted, unless it is `general`.
    """

    unchanged_arguments: str | None = None
    forbidden_libraries: str | None = None
    general: tuple[str, ...] = ()


class CorpusDescription(_Table):
    """`files` hold figures about known corpora, on which grades depend."""

    practice: Place | None = None
    label_columns: tuple[str, ...] = ()
    files: tuple[Place, ...] = ()


class Scheme(_Table):
    """What counts, and for how much: `parts` and `notebook` are without what the course omits.

    `omitted`, `given` and `points` hold parts and tasks (see `Check.task`).
    """

    title: str
    notebook: str | None = None
    parts: tuple[PartDescription, ...] = Field(min_length=1)
    points: dict[str, float] = {}

    # The rest is not written in assignment.toml.
    described_parts: tuple[PartDescription, ...] = ()
    omitted: frozenset[str] = frozenset()
    given: frozenset[str] = frozenset()

    @field_serializer("omitted", "given")
    def _in_order(self, names: frozenset[str]) -> list[str]:
        return sorted(names)

    def has(self, name: str) -> bool:
        """Whether students get this part or task, to do or already written."""
        return name not in self.omitted and part_of(name) not in self.omitted

    def counts(self, name: str) -> bool:
        """Whether students have to do this part or task."""
        return self.has(name) and name not in self.given and part_of(name) not in self.given

    @property
    def has_quiz(self) -> bool:
        is_taken = any(part.name == QUIZ for part in self.described_parts)
        return bool(self.points.get(QUIZ)) and not is_taken

    @property
    def part_names(self) -> tuple[str, ...]:
        return tuple(part.name for part in self.parts)

    @property
    def modules(self) -> tuple[str, ...]:
        return self.parts_of_kind("module")

    @property
    def handed_in(self) -> tuple[str, ...]:
        """The files that students complete."""
        return (*(f"{name}.py" for name in self.modules), *filter(None, [self.notebook]))

    @property
    def labels(self) -> dict[str, PartLabel]:
        """What the reports need of each part, even of an omitted one."""
        labels = {
            p.name: PartLabel(kind=p.kind, title=p.title or p.name) for p in self.described_parts
        }
        return labels | {QUIZ: PartLabel(kind="written", title="Quiz")} if self.has_quiz else labels

    def parts_of_kind(self, *kinds: Kind) -> tuple[str, ...]:
        return tuple(part.name for part in self.parts if part.kind in kinds)

    def part_of_kind(self, kind: Kind) -> str | None:
        """The name of the notebook part or the written part, even if it is omitted."""
        return next((part.name for part in self.described_parts if part.kind == kind), None)

    def kind_of(self, name: str) -> Kind | None:
        """None for a part that only an older result has."""
        other: Kind | None = "written" if name == QUIZ else None
        return next((part.kind for part in self.described_parts if part.name == name), other)


class Assignment(Scheme):
    """The scheme with its files, as one course sets it.

    `optional` and `needs` hold parts and tasks. `optional_files` are kept when a student hands
    them in, and never missed.
    """

    format: Literal[1] = 1
    name: str = Field(pattern=r"^[A-Za-z][\w-]*$")
    given_files: tuple[str, ...] = ()
    folders: Folders = Field(default_factory=dict)  # type: ignore[assignment]
    libraries: Libraries = Libraries()
    rules: Rules = Rules()
    corpus: CorpusDescription | None = None
    optional_files: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    needs: dict[str, tuple[str, ...]] = {}

    # The rest is not written in assignment.toml.
    folder: Path = Path()
    described_notebook: str | None = None
    questions: dict[str, Any] = {}

    def without(self, omitted: Iterable[str], given: Iterable[str] = ()) -> Self:
        omitted = frozenset(omitted)
        parts = tuple(part for part in self.described_parts if part.name not in omitted)
        in_use = any(part.kind in ("notebook", "written") for part in parts)
        notebook = self.described_notebook if in_use else None
        choices = {"omitted": omitted, "given": frozenset(given)}
        return self.model_copy(update={"parts": parts, "notebook": notebook, **choices})

    @property
    def handout(self) -> Path:
        return self.folders.student / "README.md"

    @property
    def pages(self) -> list[Path]:
        """The handout, and the reference page beside it if there is one."""
        return [self.handout, *self.folders.student.glob("REFERENCE.md")]

    @property
    def master_notebook(self) -> Path | None:
        name = self.described_notebook
        return self.folders.reference / name if name else None

    @property
    def secret_paths(self) -> list[Path]:
        """What no worker may read."""
        own = self.folders.model_dump(exclude={"student"}).values()
        return [self.folder, *own, *(self.corpus.files if self.corpus else ())]

    def suites_of(self, module: str) -> list[Path]:
        found = sorted(self.folders.suites.glob(f"test_{module}*.py"))
        return [path for path in found if self.module_of(path) == module]

    def module_of(self, suite: Path) -> str:
        """A module NAME has `test_NAME.py`, and any `test_NAME_MORE.py`."""
        name = suite.stem.removeprefix("test_")
        parts = (part.name for part in self.described_parts or self.parts if part.kind == "module")
        return max((m for m in parts if f"{name}_".startswith(f"{m}_")), key=len, default=name)

    @model_validator(mode="after")
    def _agrees_with_its_files(self) -> Self:
        if len(set(self.part_names)) < len(self.parts):
            raise ValueError("two parts have the same name")
        if bool(self.notebook) != bool(self.parts_of_kind("notebook", "written")):
            raise ValueError('notebook = "NAME.ipynb" and a notebook or written part go together')
        needed = [self.folders.reference / name for name in self.handed_in]
        needed += [self.handout]
        if missing := [str(path) for path in needed if not path.is_file()]:
            raise ValueError(f"these files are missing: {', '.join(missing)}")
        found = {path.stem for path in self.folders.reference.glob("*.py")}
        found |= set(map(self.module_of, self.folders.suites.glob("test_*.py")))
        if ungraded := sorted(found - set(self.modules)):
            raise ValueError(
                f"{ungraded[0]} has a reference or a suite, but would never be graded. "
                f'Add {{ name = "{ungraded[0]}", kind = "module" }} to the parts'
            )
        if self.modules and not (self.notebook or any(map(self.suites_of, self.modules))):
            raise ValueError(f"{self.folders.suites / f'test_{self.modules[0]}.py'} is missing")
        return self


def part_of(name: str) -> str:
    return name.partition(".")[0]


def read_description(folder: Path) -> Assignment:
    """As a course file with no choices would set it."""
    folder = folder.resolve()
    written = read_toml(folder / FILE_NAME, Assignment)
    whole = {"described_parts": written.parts, "described_notebook": written.notebook}
    return written.model_copy(update={"folder": folder, **whole}).without(written.optional)
