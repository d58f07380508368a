"""Check your work, and zip what must be handed in. Run it as: python submit.py"""

import argparse
import importlib.util
import subprocess
import sys
import zipfile
from pathlib import Path

try:
    from autograder.common import versions
    from autograder.common.uploads.file_tree import UploadProblem
    from autograder.common.uploads.layout import read_facts
    from autograder.common.uploads.packing import Packed, pack
except ImportError:
    sys.exit("submit.py needs Python 3.11 or later, and the folder course_grader/ beside it.")

FOLDER = Path(__file__).resolve().parent
ARCHIVE = FOLDER / "submission.zip"
CURE = """\
Nothing was zipped, because {notebook} is damaged: {damage}.
  If it is still open in Jupyter or Colab, save it again from there.
  After a git conflict, keep one version: git checkout --ours {notebook} (or --theirs).
  Otherwise look for a copy in .ipynb_checkpoints/, or in your drive's version history.
Then run this again. If time is short, `python submit.py --anyway` zips it as it is."""


def run_the_tests() -> str:
    """Returns a verdict."""
    if importlib.util.find_spec("pytest") is None:
        return "Your work was NOT checked: this Python has no pytest. See 'Set up' in README.md."
    if subprocess.run([sys.executable, "-m", "pytest", "--tb=no"], cwd=FOLDER).returncode:
        return "Not everything is done: `pytest` says why. You may still hand this in."
    return "Every public test passes."


def write_zip(packed: Packed) -> None:
    with zipfile.ZipFile(ARCHIVE, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in packed.files.items():
            archive.writestr(name, content)
        archive.writestr(versions.FILE_NAME, versions.of_this_machine(read_facts(FOLDER)))


def refuse(reason: str) -> int:
    print(reason, file=sys.stderr)
    if ARCHIVE.exists():
        print(
            f"{ARCHIVE.name} is from an earlier run, and lacks your latest work.", file=sys.stderr
        )
    return 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--anyway", action="store_true", help="zip the notebook as it is")
    anyway = parser.parse_args().anyway
    facts = read_facts(FOLDER)
    layout = facts["layout"]
    try:
        packed = pack(FOLDER, layout)
    except UploadProblem as problem:
        return refuse(f"Nothing was zipped, because the grader would refuse it. {problem}")
    if packed.missing == layout.handed_in:
        return refuse(f"None of your work is in {FOLDER}. Keep submit.py beside it.")
    if packed.damage and not anyway:
        return refuse(CURE.format(notebook=layout.notebook, damage=packed.damage))
    if packed.copies and not anyway:
        copies = packed.about_copies(layout.notebook)
        return refuse(
            f"Nothing was zipped. {copies}\n`python submit.py --anyway` zips it as it is."
        )
    verdict = run_the_tests()
    write_zip(packed)

    print(f"\nZipped: {', '.join(packed.files)}", *packed.notes, sep="\n")
    if unused := [name for name in packed.unused if name not in facts["handed_out"]]:
        print(f"Left out, since your code does not use them: {', '.join(unused)}")
    if packed.missing:
        print(f"MISSING, and so worth no points: {', '.join(packed.missing)}")
    print(f"{verdict}\nHand in {ARCHIVE}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
