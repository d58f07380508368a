"""The zip that staff upload to Gradescope. It holds the solutions and the seed."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tomli_w

from autograder import paths
from autograder.classroom.grades.weights import weighted
from autograder.course import Course, description
from autograder.course.description import Assignment
from autograder.course.rubric import rubric_files
from autograder.course.settings import Settings
from autograder.errors import SetupError
from autograder.judge.grading import ungraded
from autograder.judge.plugins import reference_for
from autograder.platforms.gradescope import KILL_SHARE
from autograder.reports import gradescope
from autograder.results import Result
from autograder.storage import write_atomically, zip_bytes

# The copy of the corpus has a place and column names of its own.
_OF_THE_CORPUS = {"data", "text_column", "label_column"}
SCRIPTS = Path(__file__).with_name("gradescope_scripts")
SCRIPT_NAMES = ("setup.sh", "run_autograder")
LEFT_OUT = shutil.ignore_patterns("__pycache__", ".*_cache", ".venv*", "bundled")


def build_bundle(course: Course, target: Path) -> Result:
    """Write the zip. Returns what the reference earned from the grader in it, in course points."""
    assignment, settings, corpus = course.assignment, course.settings, course.corpus
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch).resolve() / "source"
        _copy_grader(source / "grader" / "autograder")
        _write_course_file(settings, assignment, source)
        if corpus:
            from autograder.corpus.writing import write_corpus

            write_corpus(corpus, source / "corpus")
        for name in SCRIPT_NAMES:
            # read_text turns the CRLF of a Windows checkout, which bash cannot run, into LF.
            write_atomically(source / name, (SCRIPTS / name).read_text("utf-8"))
        for name, content in reference_for(course).files.items():
            if name in (*assignment.handed_in, *assignment.optional_files):
                write_atomically(source / "reference" / name, content)
        reference = _grade_reference(source, Path(scratch) / "trial", course)
        failure = ungraded(course, "submission", "grader_error", "The grader did not start.")
        failed = gradescope.render(
            weighted(failure, course.assignment), settings.gradescope, finished=False
        )
        files = {
            "grader_failed.json": failed,
            "timeout_seconds": f"{settings.gradescope.timeout_minutes * 60 * KILL_SHARE:g}\n",
            "automatic_points": f"{reference.score}\n",
        }
        for name, text in files.items():
            write_atomically(source / name, text)
        write_atomically(target, _zipped(source), mode=0o600)
    return reference


def _copy_grader(package: Path) -> None:
    """In the layout of an installed wheel, without any corpus that was put into data/."""
    shutil.copytree(paths.PACKAGE, package, ignore=LEFT_OUT)
    for name in ("assignment", "solutions", "requirements", "data/practice"):
        shutil.copytree(paths.ROOT / name, package / "bundled" / name, ignore=LEFT_OUT)
    for file in (paths.ROOT / "data").glob("*.toml"):
        shutil.copyfile(file, package / "bundled" / "data" / file.name)


def _write_course_file(settings: Settings, assignment: Assignment, source: Path) -> None:
    """With a copy of all that it points to."""
    values = settings.model_dump(mode="json", exclude_none=True, exclude=_OF_THE_CORPUS)
    if assignment.corpus:
        values["data"] = "corpus"
    if settings.assignment.folder:
        copy = _copy_assignment(assignment, source / "assignment")
        values["assignment"]["folder"] = copy.relative_to(source).as_posix()
    if settings.late:  # Without its sign, a percentage below 1 would be taken for a slip.
        values["late"] |= {k: f"{v}%" for k, v in values["late"].items() if "percent" in k}
    if settings.late and settings.late.extensions:
        original = settings.late.extensions
        values["late"]["extensions"] = f"extensions{original.suffix}"
        shutil.copyfile(original, source / values["late"]["extensions"])
    write_atomically(source / "course.toml", tomli_w.dumps(values))


def _copy_assignment(assignment: Assignment, target: Path) -> Path:
    """Only what it is made of: its folder may also hold releases and students' work."""
    places = [*assignment.folders.model_dump().values(), *rubric_files(assignment)]
    own = [place for place in places if place.exists() and not _comes_with_the_grader(place)]
    own.append(assignment.folder / description.FILE_NAME)
    root = Path(os.path.commonpath([assignment.folder, *own]))
    for place in own:
        copy = target / place.relative_to(root)
        if place.is_dir():
            shutil.copytree(place, copy, ignore=LEFT_OUT, dirs_exist_ok=True)
        else:
            write_atomically(copy, place.read_bytes())
    folder = target / assignment.folder.relative_to(root)
    for place in description.read_description(folder).folders.model_dump().values():
        if not (place.is_relative_to(target) or _comes_with_the_grader(place)):
            raise SetupError(
                f"Gradescope has no {place}. Give it as a relative path in the description."
            )
    return folder


def _comes_with_the_grader(place: Path) -> bool:
    folders = (paths.PACKAGE, *(paths.ROOT / name for name in ("assignment", "solutions", "data")))
    return any(map(place.is_relative_to, folders))


def _grade_reference(source: Path, out: Path, course: Course) -> Result:
    """Proves the copy, and leaves the expected values in its cache."""
    command = [sys.executable, "-BP", "-m", "autograder", "grade", str(source / "reference")]
    command += ["--course", str(source / "course.toml")]
    command += ["--out", str(out), "--gradescope", str(out / "results.json")]
    run = subprocess.run(
        [*command, "--allow-unconfined"],
        env=os.environ
        | {"AUTOGRADER_HOME": str(source / "home"), "PYTHONPATH": str(source / "grader")},
        capture_output=True,
        text=True,
    )
    if run.returncode == 0:
        result = weighted(Result.load(out / "result.json"), course.assignment)
        if all(check.outcome in ("passed", "needs_marking") for check in result.checks):
            return result
    raise SetupError(
        "No zip was written: the reference misses points under the [gradescope] settings.\n"
        f"{run.stdout}{run.stderr}"
    )


def _zipped(folder: Path) -> bytes:
    files = (p for p in sorted(folder.rglob("*")) if p.is_file() and "__pycache__" not in p.parts)
    members = ((path.relative_to(folder).as_posix(), path.read_bytes()) for path in files)
    return zip_bytes(members, executable=SCRIPT_NAMES)
