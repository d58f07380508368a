"""The one reader of the TOML files that staff and authors write."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from autograder.errors import SetupError

Model = TypeVar("Model", bound=BaseModel)


def read_toml(path: Path, model: type[Model], called: str = "") -> Model:
    """`called` is such as "the course file". Validators get the full path as their context."""
    name = f"{called} {path}".strip()
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return model.model_validate(values, context=path.resolve())
    except ValidationError as error:
        faults = "".join(f"\n  {_explained(fault)}" for fault in error.errors())
        raise SetupError(f"Fix {name}:{faults}") from error
    except tomllib.TOMLDecodeError as error:
        raise SetupError(
            f"Fix {name}: {error}. Write each setting as name = value, with "
            'straight "quotes" around text and dates, a point for decimals and / in paths.'
        ) from error
    except UnicodeDecodeError as error:
        raise SetupError(f"Save {name} as UTF-8 text.") from error
    except OSError as error:
        raise SetupError(f"Cannot read {name}: {error.strerror}.") from error


def _explained(fault: Mapping[str, Any]) -> str:
    message = "is missing" if fault["type"] == "missing" else fault["msg"]
    where = ".".join(map(str, fault["loc"]))
    return f"{where}: {message.removeprefix('Value error, ')}".removeprefix(": ")
