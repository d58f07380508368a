"""One environment's two warm servers. Only the notebook's has the forbidden libraries."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from autograder import paths
from autograder.course import Course
from autograder.errors import SetupError
from autograder.judge.versions import environments
from autograder.judge.versions.environments import Environment
from autograder.sandbox.confinement.visibility import package_folders
from autograder.sandbox.trusted.host import Policy, Sandbox, SandboxFault
from autograder.sandbox.trusted.origin import Origin
from autograder.sandbox.trusted.session import Session

Server = Literal["modules", "notebook"]
_MOST_WORDS = 100_000


class Sandboxes:
    """Each server starts when it is first needed, unless `warm_up` starts it sooner."""

    def __init__(
        self,
        course: Course,
        private: Iterable[Path],
        allow_unconfined: bool,
        environment: Environment | None = None,
        *,
        words: Sequence[str] = (),
    ) -> None:
        assignment, limits = course.assignment, course.settings.limits
        libraries = assignment.libraries
        ours = (paths.PACKAGE, paths.SOLUTIONS, paths.home(), *assignment.secret_paths)
        secrets = [path for path in (*ours, *private) if path.exists()]
        common = Policy(
            private=secrets,
            memory_mb=limits.memory_mb,
            unused=_unused_by(environment),
        )
        self._policies: dict[Server, Policy] = {
            "modules": replace(
                common,
                preload=libraries.for_modules,
                pure=libraries.pure,
                words=words,
                withheld=list(libraries.forbidden),
                spared=libraries.spared,
            ),
            "notebook": replace(common, preload=libraries.for_notebook),
        }
        self._python = environment.python if environment else None
        self._origin: Origin | None = None
        self._limits = limits
        self._allow_unconfined = allow_unconfined
        self._running: dict[Server, Sandbox] = {}

    def warm_up(self, *kinds: Server) -> None:
        for kind in kinds or self._policies:
            if kind not in self._running:
                self._origin = self._origin or Origin.start(self._python)
                self._running[kind] = Sandbox(self._origin, self._policies[kind])

    def protections(self) -> list[str]:
        return list(self.ready("modules").layers)

    def session(self, kind: Server, files: Mapping[str, bytes], deadline: float | None) -> Session:
        limits = self._limits
        return Session(
            partial(self.ready, kind),
            files,
            seconds=limits.call_seconds,
            idle_seconds=limits.idle_seconds,
            lifetime=2 * limits.pipeline_seconds + 10 * limits.large_call_seconds,
            deadline=deadline,
        )

    def close(self, *kinds: Server) -> None:
        """A closed server starts again when it is next needed."""
        for kind in kinds or self._policies:
            if kind in self._running:
                self._running.pop(kind).close()
        if self._origin and not self._running:
            self._origin.close()
            self._origin = None

    def ready(self, kind: Server) -> Sandbox:
        self.warm_up(kind)
        sandbox = self._running[kind]
        try:
            sandbox.wait_until_ready()
        except SandboxFault as fault:
            raise SetupError(str(fault)) from fault
        if not self._allow_unconfined and (weakness := _weakness(sandbox)):
            raise SetupError(
                f"Student code cannot be confined here: {weakness}. Grade on Linux 5.13 or later, "
                "or as root; `autograder doctor` has the details. To grade code that you trust "
                "anyway, add --allow-unconfined."
            )
        return sandbox


def training_words(course: Course) -> list[str]:
    """Students have this text too, so a table of them tells a worker nothing."""
    if not (course.corpus and course.assignment.libraries.pure):
        return []
    pieces = set(" ".join(course.corpus.train["sentence"]).lower().split())
    return sorted(set(re.findall(r"\w+|[^\w\s]+", " ".join(pieces))))[:_MOST_WORDS]


def _unused_by(environment: Environment | None) -> list[Path]:
    """Other environments' libraries, which hold a second copy of what is forbidden."""
    installed = {*package_folders(), *environments.package_folders()}
    used = environment.package_folders if environment else package_folders()
    return sorted({path.resolve() for path in installed} - {path.resolve() for path in used})


def _weakness(sandbox: Sandbox) -> str | None:
    if sandbox.exposed:
        return f"it could read {', '.join(sandbox.exposed)}"
    if not {"seccomp", "user"} & set(sandbox.layers):
        return "without libseccomp or an unprivileged user, it could act as you"
    return None
