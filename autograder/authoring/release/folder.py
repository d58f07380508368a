"""Writing a release and its zip, over nothing but an untouched earlier release of the same kind."""

import hashlib
import json
import os
import re
import zipfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from autograder.authoring.release.changes import Grading, changed_files, changed_grading
from autograder.errors import SetupError
from autograder.storage import hash_of, write_atomically, zip_bytes

MANIFEST = ".release.json"
KEPT = ".git"
# Left by trying a release.
REGENERATED = {"__pycache__", ".pytest_cache", ".DS_Store", "submission.zip"}
_TELLING = ("README.md", "course.json")
_SAYS_SOLVED = re.compile(r"(?<!un)solved|solution", re.IGNORECASE)


class _Manifest(BaseModel):
    """`files` has each file's hash. `course` is a hash of where the course file lay."""

    format: int = 1
    files: dict[str, str]
    course: str | None = None
    solved: bool = False
    grading: Grading | None = None


@dataclass(frozen=True)
class Release:
    """`optional_files` are those that trying a release may add to its folder."""

    files: Mapping[str, bytes]
    course_file: Path
    solved: bool = False
    optional_files: Collection[str] = ()
    grading: Grading | None = None


def zip_beside(out: Path) -> Path:
    return out.with_name(f"{out.name}.zip")


def check_replaceable(out: Path, release: Release) -> None:
    """Raise SetupError if writing the release to `out` would destroy or spread anything else."""
    if out.exists() and not out.is_dir():
        raise SetupError(f"{out} is a file. Give --out a new folder.")
    if release.solved and not _SAYS_SOLVED.search(out.name):
        raise SetupError(
            "A solved release must say so in its name, so that nobody hands it out. "
            f"Use --out {out.name}-solved."
        )
    earlier = {}
    if (out / MANIFEST).exists():
        earlier = _checked_manifest(out, out, release).files
    regenerated = REGENERATED.union(release.optional_files)
    for name, path in _contents(out):
        if earlier and regenerated.intersection(name.split("/")):
            continue
        # A file that already has its new content is from a release that was interrupted.
        new = _digest(release.files[name]) if name in release.files else None
        known = {earlier.get(name), new} - {None}
        if not known or path.is_symlink() or _digest(path.read_bytes()) not in known:
            kind = "has changed since it was released" if earlier else "is not an earlier release"
            raise SetupError(
                f"{out} {kind} (see {name}), so it was left alone. "
                "Give --out a new folder, or move this one away."
            )
    if zip_beside(out).exists():
        _check_zip(out, release)


def write_release(out: Path, release: Release) -> list[str]:
    """Returns what it changes, if it replaces an earlier release."""
    check_replaceable(out, release)
    earlier = _checked_manifest(out, out, release) if (out / MANIFEST).exists() else None
    for name, path in _contents(out):
        if name not in release.files:
            path.unlink()
    manifest = _Manifest(
        files={name: _digest(content) for name, content in sorted(release.files.items())},
        course=_course_of(out, release),
        solved=release.solved,
        grading=release.grading,
    )
    everything = {**release.files, MANIFEST: f"{manifest.model_dump_json(indent=1)}\n".encode()}
    for name, content in everything.items():
        write_atomically(out / name, content)
    members = sorted((f"{out.name}/{name}", content) for name, content in everything.items())
    write_atomically(zip_beside(out), zip_bytes(members))
    if not (earlier and release.grading):
        return []
    return [
        *changed_files(earlier.files, manifest.files),
        *changed_grading(earlier.grading, release.grading),
    ]


def _check_zip(out: Path, release: Release) -> None:
    path = zip_beside(out)
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        for top in zipfile.Path(archive).iterdir():
            if top.is_dir() and (top / MANIFEST).exists():
                _checked_manifest(top, out, release)
                return
    raise SetupError(f"{path} is not an earlier release, so it was left alone.")


def _checked_manifest(earlier: Path | zipfile.Path, out: Path, release: Release) -> _Manifest:
    """Of the release in this folder, which must be for the same course and the same readers."""
    place = out if earlier is out else zip_beside(out)
    try:
        manifest = _Manifest.model_validate_json((earlier / MANIFEST).read_bytes())
        if manifest.course:
            is_same_course = manifest.course == _course_of(out, release)
        else:  # Where the manifest names no course, the work that it sets has to tell.
            files = {n: (earlier / n).read_bytes() for n in _TELLING if (earlier / n).exists()}
            is_same_course = _work_set_by(files) == _work_set_by(release.files)
    except ValueError:
        raise SetupError(f"{earlier / MANIFEST} is damaged. Give --out a new folder.") from None
    if manifest.course and manifest.solved != release.solved:
        kind = "holds the solutions" if manifest.solved else "is the release that students get"
    elif not is_same_course:
        kind = f"was released from another course file than {release.course_file}"
    else:
        return manifest
    raise SetupError(
        f"{place} {kind}, so it was left alone. Check --course and --solved. "
        f"To replace it all the same, delete {out.name} and {zip_beside(out).name} first."
    )


def _course_of(out: Path, release: Release) -> str:
    """Students get this, so it must not come from the seed."""
    return hash_of(os.path.relpath(release.course_file, out))[:12]


def _work_set_by(files: Mapping[str, bytes]) -> list[object]:
    title = files.get("README.md", b"").partition(b"\n")[0]
    facts = json.loads(files.get("course.json", b"{}"))
    return [title, *map(facts.get, ("omitted", "given", "questions"))]


def _contents(out: Path) -> list[tuple[str, Path]]:
    named = ((path.relative_to(out).as_posix(), path) for path in out.rglob("*"))
    return sorted(
        (name, path)
        for name, path in named
        if name.split("/")[0] not in {KEPT, MANIFEST} and (path.is_symlink() or not path.is_dir())
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
