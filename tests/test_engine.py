"""The engine knows no assignment and starts lightly."""

import re
import subprocess
import sys

import autograder
from autograder import paths
from autograder.course import description
from tests.support.environments import run

WORDS = re.compile(r"knn|tfidf(?!Vectorizer)|FINAL_SETTINGS|sentiment", re.IGNORECASE)


def test_only_the_default_assignment_s_name_and_help_texts_mention_it():
    found = [
        f"{path.relative_to(paths.PACKAGE)}: {line.strip()}"
        for path in paths.PACKAGE.rglob("*")
        if path.suffix in (".py", ".html", ".css", ".js", ".sh")
        and not path.is_relative_to(description.DEFAULT_FOLDER)
        for line in path.read_text().splitlines()
        if WORDS.search(line) and "help=" not in line
    ]
    assert found == ['course/description.py: DEFAULT_FOLDER = paths.PACKAGE / "sentiment"']


def test_every_name_of_the_api_is_documented():
    manual = (paths.ROOT / "docs/architecture.md").read_text()
    assert all(getattr(autograder, name) and f"`{name}" in manual for name in autograder.__all__)


def test_help_lists_every_command_and_loads_no_heavy_library():
    script = (
        "import sys; from autograder.cli import build_parser; build_parser().print_help(); "
        "assert not {'numpy', 'pandas', 'pytest', 'flask', 'requests', 'pydantic'} & {*sys.modules}"
    )
    listed = re.findall(r"(?m)^    ([a-z]+) ", run(sys.executable, "-c", script))
    refusal = subprocess.run(
        [sys.executable, "-m", "autograder", "?"], capture_output=True, text=True
    )
    offered = re.search(r"choose from (.*)\)", refusal.stderr)
    assert sorted(listed) == sorted(re.findall(r"[a-z]+", offered[1]))
    assert listed[:5] == ["course", "release", "batch", "serve", "finish"]
