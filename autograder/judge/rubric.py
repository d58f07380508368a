"""What the grade depends on: the handout's rules, and a version that changes with any check."""

import functools
import hashlib
import re

from autograder import paths


@functools.cache
def handout_rules() -> dict[str, str]:
    text = paths.HANDOUT.read_text(encoding="utf-8")
    return dict(re.findall(r"^- \*\*([A-Z]\d+)\*\* (.+)$", text, re.MULTILINE))


def cite(rule: str) -> str:
    return f"{rule}: {handout_rules()[rule]}"


@functools.cache
def rubric_version() -> str:
    folders = (paths.SUITES, paths.PACKAGE / "judge", paths.PACKAGE / "sandbox", paths.MISTAKES)
    files = [path for folder in (*folders, paths.REFERENCE) for path in folder.rglob("*.py")]
    files += [*paths.ASSIGNMENT.glob("course_*.py"), paths.HANDOUT, paths.DATA / "thresholds.toml"]
    digest = hashlib.sha256()
    for path in [*sorted(files, key=lambda file: file.parts[-2:]), paths.MASTER_NOTEBOOK]:
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]
