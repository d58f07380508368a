"""The course file: one TOML file with the seed, the limits and the policies."""

import re
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from filelock import FileLock
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from autograder import paths
from autograder.rounding import rounded
from autograder.seeds import new_seed
from autograder.storage import write_atomically
from autograder.tables.numbers_and_dates import DateOrder, parse_moment, parse_number
from autograder.toml_files import read_toml

FILE_NAME = "course.toml"


def _located(path: Path, info: ValidationInfo) -> Path:
    """A path starts at the course file."""
    return (Path(info.context or ".").parent / path.expanduser()).resolve()


Place = Annotated[Path, AfterValidator(_located)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _tidy_names(cls, values: Any) -> Any:
        """Take `Time-Zone` for `time_zone`, and say what an unknown name may have meant."""
        if not isinstance(values, dict):
            return values
        tidy = {}
        for typed, value in values.items():
            name = re.sub(r"[\s_-]+", "_", typed.strip()).lower()
            if name not in cls.model_fields:
                raise ValueError(f"{typed!r} is not a setting here. {cls._advice_on(name)}")
            if name in tidy:
                raise ValueError(f"{name} is given twice")
            if isinstance(value, bool) and cls.model_fields[name].annotation is not bool:
                raise ValueError(f"{name} cannot be true or false")
            tidy[name] = value.strip() if isinstance(value, str) else value
        return tidy

    @classmethod
    def _advice_on(cls, name: str) -> str:
        for section, field in Settings.model_fields.items():
            if name == section:
                return "Move it above the first [section]"
            for kind in (field.annotation, *get_args(field.annotation)):
                if name in getattr(kind, "model_fields", ()):
                    table = f"{section}.NAME" if kind is WrittenQuestion else section
                    return f"Move it under [{table}]"
        known = [key for key, field in cls.model_fields.items() if not field.exclude]
        close = get_close_matches(name, known, n=1)
        return f"Did you mean {close[0]}?" if close else f"There are: {', '.join(known)}"


class Limits(Section):
    """What student code may use. Times are CPU seconds, except `idle_seconds`."""

    call_seconds: PositiveFloat = 5
    large_call_seconds: PositiveFloat = 20
    pipeline_seconds: PositiveFloat = 130
    idle_seconds: PositiveFloat = 5
    memory_mb: PositiveInt = 1024


Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]


class Gradescope(Section):
    """What students see there, and the limits that are set on the platform's side."""

    scores: Visibility = "visible"
    feedback: Visibility = "visible"
    leaderboard: bool = True
    timeout_minutes: float = Field(default=10, gt=0, le=40)
    memory_mb: PositiveInt = 400


@cache
def _zones() -> dict[str, str]:
    """Bare names such as EST are fixed offsets, and would miss daylight saving."""
    return {name.lower(): name for name in available_timezones() if "/" in name} | {"utc": "UTC"}


class LateTerms(BaseModel):
    """The late policy. Percentages are of the assignment's maximum."""

    model_config = ConfigDict(frozen=True)

    # The deadline is read with these two, so they come first.
    time_zone: ZoneInfo
    date_order: DateOrder | None = None
    deadline: datetime
    grace_minutes: float = Field(default=0, ge=0, le=7 * 24 * 60)
    percent_per_day: float = Field(ge=0, le=100)
    max_percent: float = Field(default=100, ge=0, le=100)
    extensions: Place | None = None

    @field_validator("deadline")
    @classmethod
    def _in_its_zone(cls, deadline: datetime, info: ValidationInfo) -> datetime:
        return deadline.astimezone(info.data.get("time_zone", UTC))


class Late(Section, LateTerms):
    """The late policy as people type it."""

    @field_validator("time_zone", mode="before")
    @classmethod
    def _find_zone(cls, typed: object) -> object:
        zones, key = _zones(), str(typed).replace(" ", "_").lower()
        if key not in zones:
            close = get_close_matches(key, zones, n=1)
            example = zones[close[0]] if close else "America/New_York"
            raise ValueError(f"{str(typed)!r} is not a place's zone, such as {example}")
        return zones[key]

    @field_validator("deadline", mode="before")
    @classmethod
    def _read_deadline(cls, typed: object, info: ValidationInfo) -> datetime:
        zone = info.data.get("time_zone", UTC)
        return parse_moment(str(typed), zone, info.data.get("date_order"))

    @field_validator("grace_minutes", "percent_per_day", "max_percent", mode="before")
    @classmethod
    def _read_number(cls, typed: object, info: ValidationInfo) -> object:
        unit = "%" if "percent" in str(info.field_name) else ""
        if unit and isinstance(typed, float) and 0 < typed < 1:
            raise ValueError(f'for {typed:.0%}, write {typed * 100:g}. Or did you mean "{typed}%"?')
        return (
            parse_number(typed.removesuffix(unit), 100 if unit else None)
            if isinstance(typed, str)
            else typed
        )


def _read_points(typed: object) -> object:
    if isinstance(typed, bool):
        raise ValueError("points cannot be true or false")
    return parse_number(typed) if isinstance(typed, str) else typed


def _read_names(typed: object) -> object:
    """Also one name, or one text with commas."""
    return typed.replace(",", " ").split() if isinstance(typed, str) else typed


Points = Annotated[
    NonNegativeFloat, Field(le=10_000), BeforeValidator(_read_points), AfterValidator(rounded)
]
Names = Annotated[tuple[str, ...], BeforeValidator(_read_names)]


Reveal = Literal["after_deadline", "now", "never"]


class AssignmentSettings(Section):
    """`folder` holds another assignment's description."""

    folder: Place | None = None
    title: str = ""
    course: str = ""
    policy: str = ""
    workload: str = ""
    omit: Names = ()
    given: Names = ()
    include: Names = ()
    reveal: Reveal = "after_deadline"


class WrittenQuestion(Section):
    """A course's own question. One that replaces another keeps its points, unless it has some."""

    prompt: str = Field(min_length=1)
    marking_guide: str = Field(min_length=1)
    points: Points | None = None


EnvironmentName = Literal["oldest", "newest", "colab"]


class Settings(Section):
    """A course file. `path` is where it lies."""

    format: Literal[1] = 1
    seed: int | str = Field(repr=False)
    data: Place | None = None
    text_column: str | None = None
    label_column: str | None = None
    environments: Annotated[tuple[EnvironmentName, ...], BeforeValidator(_read_names)] = get_args(
        EnvironmentName
    )
    assignment: AssignmentSettings = AssignmentSettings()
    points: dict[str, Points] = {}
    questions: dict[str, WrittenQuestion] = {}
    limits: Limits = Limits()
    late: Late | None = None
    gradescope: Gradescope = Gradescope()
    path: Path | None = Field(default=None, exclude=True)

    @field_validator("points", mode="before")
    @classmethod
    def _join_dotted_names(cls, typed: object) -> object:
        """TOML reads `part.function = 2` as a table within the table."""
        if not isinstance(typed, dict):
            return typed
        joined: dict[str, object] = {}
        for name, value in typed.items():
            if name in AssignmentSettings.model_fields:
                raise ValueError(f"{name!r} is not a setting here. Move it under [assignment]")
            if name in ("seed", "data", "environments") and isinstance(value, str | list):
                raise ValueError(
                    f"{name!r} is not a setting here. Move it above the first [section]"
                )
            is_table = isinstance(value, dict)
            joined |= {f"{name}.{n}": v for n, v in value.items()} if is_table else {name: value}
        return joined

    @field_validator("questions", mode="before")
    @classmethod
    def _check_question_names(cls, typed: object) -> object:
        if not isinstance(typed, dict) or not all(
            isinstance(q, dict | Section) for q in typed.values()
        ):
            raise ValueError("give each question a name of its own, as in [questions.my_question]")
        for name in typed:
            if not re.fullmatch(r"[a-z][a-z0-9_]{0,49}", name):
                raise ValueError(f"write the name {name!r} with small letters, digits and _ only")
        return typed


def read_settings(path: Path) -> Settings:
    return read_toml(path, Settings, "the course file").model_copy(update={"path": path.resolve()})


def default_course_file(unless_inside: Path | None = None) -> Path:
    """./course.toml, or else the grader's own, which is made on first use.

    A course file can name code to run, so one inside a student's work is never taken.
    """
    here = Path.cwd().resolve() / FILE_NAME
    if here.exists() and not (unless_inside and here.is_relative_to(unless_inside.resolve())):
        return here
    path = paths.home() / FILE_NAME
    with FileLock(paths.home() / "course.lock"):
        if not path.exists():
            text = f'format = 1\n# Keep it secret.\nseed = "{new_seed()}"\n'
            write_atomically(path, text, mode=0o600)
    return path
