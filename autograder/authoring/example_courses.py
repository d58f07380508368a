"""The example course files."""

from pathlib import Path

from autograder.errors import SetupError
from autograder.paths import EXAMPLES
from autograder.seeds import new_seed
from autograder.storage import write_atomically


def example_names() -> list[str]:
    return sorted(path.stem for path in EXAMPLES.glob("*.toml"))


def write_example(name: str, target: Path) -> None:
    """With a seed of its own, which only its owner can read."""
    if target.exists():
        raise SetupError(f"{target} is there already, so it was left alone. Name a new file.")
    text = (EXAMPLES / f"{name}.toml").read_text(encoding="utf-8")
    settings = text[text.index("format = ") :].replace('seed = ""', f'seed = "{new_seed()}"')
    write_atomically(target, settings, mode=0o600)
