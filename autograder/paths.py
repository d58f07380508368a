"""Where the course material lies, in a checkout and in an installed wheel alike."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent

SOLUTIONS = ROOT / "solutions"
STUDENT_TOOLS = PACKAGE / "student_tools"
EXAMPLES = ROOT / "examples"
DATA = ROOT / "data"
PRACTICE_CORPUS = DATA / "practice"
REQUIREMENTS = ROOT / "requirements"


def home() -> Path:
    """The owner-only folder for the default course file and the cache of expected values."""
    folder = Path(os.environ.get("AUTOGRADER_HOME") or platformdirs.user_state_dir("autograder"))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()
