"""What an instructor starts from: an example course file, or a small assignment to grow."""

import shutil
from pathlib import Path

from autograder import paths
from autograder.errors import SetupError
from autograder.seeds import new_seed
from autograder.storage import write_atomically

EXAMPLES = paths.ROOT / "examples"
STARTER = Path(__file__).with_name("starter")
_COURSE_FILE = """\
format = 1
# Keep it secret: it decides the hidden inputs.
seed = "{seed}"

[assignment]
folder = "."
"""


def write_starter(folder: Path) -> Path:
    """Returns the course file that names the new assignment."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise SetupError(f"{folder} is not empty. Name a new or empty folder.")
    for source in STARTER.rglob("*"):
        if source.is_file() and source.suffix != ".pyc":
            target = folder / source.relative_to(STARTER)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    course = folder / "course.toml"
    write_atomically(course, _COURSE_FILE.format(seed=new_seed()), mode=0o600)
    return course


def example_names() -> list[str]:
    return sorted(path.stem for path in EXAMPLES.glob("*.toml"))


def write_example(name: str, target: Path) -> None:
    """With a seed of its own, which only its owner can read."""
    if target.exists():
        raise SetupError(f"{target} is there already, so it was left alone. Name a new file.")
    text = (EXAMPLES / f"{name}.toml").read_text(encoding="utf-8")
    settings = text[text.index("format = ") :].replace('seed = ""', f'seed = "{new_seed()}"')
    write_atomically(target, settings, mode=0o600)
