"""Grades mutants of the reference. Each must lose a point, or be listed as equivalent."""

from collections.abc import Collection, Sequence

from pydantic import BaseModel

from autograder.authoring.proof.claims import Claim, Proof
from autograder.authoring.proof.mutations import Mutant, mutants_of
from autograder.authoring.proof.trials import Scope, Trial, TrialRunner, lost
from autograder.course.description import Assignment
from autograder.submission import Submission
from autograder.toml_files import read_toml


class _Group(BaseModel):
    mutants: list[str]


class _Equivalents(BaseModel):
    equivalent: list[_Group] = []


def verify(runner: TrialRunner) -> Proof:
    assignment = runner.course.assignment
    modules = assignment.modules
    files = Submission.from_course_folder(assignment.folders.reference).files
    mutants = [m for module in modules for m in mutants_of(module, files[f"{module}.py"].decode())]
    # Two mutants can share a name, so trials are numbered.
    trials = [
        Trial(
            f"{number}, {mutant.name}",
            Submission({**files, f"{mutant.module}.py": mutant.source.encode()}),
            Scope([mutant.module]),
        )
        for number, mutant in enumerate(mutants)
    ]
    graded = runner.run([Trial("reference", Submission(files), Scope(modules)), *trials])
    survivors = {
        m for m, trial in zip(mutants, trials, strict=True) if not lost(graded[trial.name])
    }
    proof = proof_from(mutants, survivors, equivalents(assignment))
    # Every mutant of a reference that fails would count as killed.
    faults = {c.id: "fails" if lost([c]) else "" for c in graded["reference"]}
    return Proof(proof.columns, proof.rows, [Claim("The reference passes", faults), *proof.claims])


def equivalents(assignment: Assignment) -> list[str]:
    path = assignment.folders.reference.parent / "equivalent_mutants.toml"
    groups = read_toml(path, _Equivalents).equivalent if path.exists() else []
    return [name for group in groups for name in group.mutants]


def proof_from(
    mutants: Sequence[Mutant], survivors: Collection[Mutant], listed: Collection[str]
) -> Proof:
    rows = {}
    for module in dict.fromkeys(mutant.module for mutant in mutants):
        own = [mutant for mutant in mutants if mutant.module == module]
        alive = [mutant for mutant in own if mutant in survivors]
        rows[module] = (len(own), len(own) - len(alive), sum(m.name in listed for m in alive))
    surviving = {mutant.name for mutant in survivors}
    unexplained = {
        f"{number}, {m.name}": "survives" if m in survivors and m.name not in listed else ""
        for number, m in enumerate(mutants)
    }
    stale = {name: "" if name in surviving else "is killed or gone" for name in listed}
    claims = [
        Claim("Mutants are killed, or listed as equivalent", unexplained),
        Claim("Listed mutants survive", stale),
    ]
    return Proof(
        ("Module", "Mutants", "Killed", "Equivalent"),
        rows,
        [claim for claim in claims if claim.faults],
    )
