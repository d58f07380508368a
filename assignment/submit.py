"""Check your work, and zip what must be handed in. Run it as: python submit.py"""

import importlib.util
import re
import subprocess
import sys
import zipfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ARCHIVE = FOLDER / "submission.zip"
MODULES = ("vectorization.py", "knn.py", "metrics.py", "confidence.py", "tuning.py")
REQUIRED = (*MODULES, "sentiment.ipynb")
PREDICTIONS = "predictions.tsv"
GIVEN = ("submit.py", "requirements.txt", "tests", "data", PREDICTIONS)
DATA_SUFFIXES = (".txt", ".json", ".csv", ".tsv", ".toml")
MAX_DATA_BYTES = 1_000_000
IMPORTS = re.compile(r"\b(import|import_module|sys\.path)\b")


def own_files() -> dict[str, list[Path]]:
    """What you added, by the name that your code would use: `helpers`, or `words.txt`."""
    found = {}
    for path in sorted(FOLDER.iterdir()):
        is_given = path.name in {*REQUIRED, *GIVEN} or path.match("course_*.py")
        is_environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()
        if is_given or is_environment or path.name.startswith("."):
            continue
        if path.suffix == ".py":
            found[path.stem] = [path]
        elif path.suffix in DATA_SUFFIXES and path.stat().st_size <= MAX_DATA_BYTES:
            found[path.name] = [path]
        elif sources := [p for p in path.rglob("*.py") if ".ipynb_checkpoints" not in p.parts]:
            found.setdefault(path.name, sorted(sources))
    return found


def names_used_in(path: Path) -> set[str]:
    """The text is searched, and not parsed, so that a syntax error cannot lose a helper."""
    text = path.read_text(encoding="utf-8", errors="replace")
    imports = [line for line in text.splitlines() if IMPORTS.search(line)]
    quoted_files = re.findall(r"""["'/]([\w -]+\.\w+)\\?["']""", text)
    return {*re.findall(r"\w+", " ".join(imports)), *quoted_files}


def with_helpers(files: list[Path]) -> tuple[list[Path], list[Path]]:
    """The files and whatever of yours they use; and the rest of what you added."""
    chosen, unused = list(files), own_files()
    for path in chosen:  # This grows, since a helper may import another.
        for name in sorted(unused.keys() & names_used_in(path)):
            chosen += unused.pop(name)
    return chosen, [path for sources in unused.values() for path in sources]


def names(files: list[Path]) -> str:
    return ", ".join(path.relative_to(FOLDER).as_posix() for path in files)


def verdict_of_the_tests() -> str:
    if importlib.util.find_spec("pytest") is None:
        return "Your work was NOT checked: this Python has no pytest. See 'Set up' in README.md."
    if subprocess.run([sys.executable, "-m", "pytest", "--tb=no"], cwd=FOLDER).returncode:
        return "Not everything is done: `pytest` says why. You may still hand this in."
    return "Every public test passes."


def main() -> int:
    present = [FOLDER / name for name in REQUIRED if (FOLDER / name).is_file()]
    if not present:
        print(f"None of your work is in {FOLDER}. Keep submit.py beside it.", file=sys.stderr)
        return 1
    verdict = verdict_of_the_tests()
    files, left_out = with_helpers(present)
    if (FOLDER / PREDICTIONS).is_file():
        files.append(FOLDER / PREDICTIONS)
    with zipfile.ZipFile(ARCHIVE, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in files:
            archive.write(path, path.relative_to(FOLDER))

    print(f"\nZipped: {names(files)}")
    if left_out:
        print(f"Left out, since your code does not use them: {names(left_out)}")
    if missing := [name for name in REQUIRED if FOLDER / name not in present]:
        print(f"MISSING, and so worth no points: {', '.join(missing)}")
    print(f"{verdict}\nHand in {ARCHIVE}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
