"""The course file: one TOML file with the seed, the limits and the policies."""

import secrets
import tomllib
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from autograder import paths
from autograder.errors import SetupError
from autograder.storage import write_atomically


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Limits(Section):
    """What student code may use. Times are CPU seconds, except `idle_seconds`."""

    call_seconds: PositiveFloat = 3
    large_call_seconds: PositiveFloat = 20
    pipeline_seconds: PositiveFloat = 130
    idle_seconds: PositiveFloat = 3
    memory_mb: PositiveInt = 1024


Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]


class Gradescope(Section):
    """What students see there, and the limits that are set on the platform's side."""

    scores: Visibility = "visible"
    feedback: Visibility = "visible"
    leaderboard: bool = True
    timeout_minutes: float = Field(default=10, gt=0, le=40)
    memory_mb: PositiveInt = 400


class Settings(Section):
    format: Literal[1] = 1
    seed: int | str = Field(repr=False)
    limits: Limits = Limits()
    gradescope: Gradescope = Gradescope()
    path: Path | None = Field(default=None, exclude=True)


def load_settings(path: Path | None) -> Settings:
    """Read the course file. Without one, use the default file, created on first use."""
    path = path or _default_course_file()
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Settings.model_validate({**values, "path": path.resolve()})
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise SetupError(f"Mend the course file {path}. {'; '.join(faults)}") from error
    except (OSError, ValueError) as error:
        raise SetupError(f"Cannot read the course file {path}: {error}") from error


def _default_course_file() -> Path:
    path = paths.home() / "course.toml"
    with FileLock(paths.home() / "course.lock"):
        if not path.exists():
            text = f'format = 1\n# Keep it secret.\nseed = "{secrets.token_hex(16)}"\n'
            write_atomically(path, text, mode=0o600)
    return path
