"""Proves the rubric from both sides: right solutions lose nothing, and wrong ones are caught."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from autograder.authoring.proof import natural, sample_solutions, several_slips
from autograder.authoring.proof.claims import Claim, Proof
from autograder.authoring.proof.trials import Graded, Scope, Trial, TrialRunner, lost
from autograder.course import Course
from autograder.course.rubric import rule_id
from autograder.judge.cases.known_mistakes import Mistake, mistakes
from autograder.judge.cases.recording import collect
from autograder.judge.cases.topics import Edge, NearMiss
from autograder.judge.grading import blank_checks
from autograder.judge.plugins import reference_for
from autograder.results import Check

_RULES_FOR_EVERY_CHECK = "G"
_CATCHING = "Checks catch a mistake"


def verify(runner: TrialRunner) -> Proof:
    course = runner.course
    assignment, reference = course.assignment, reference_for(course)
    whole = Scope(assignment.part_names)
    alternatives = list(sample_solutions.alternative_trials(course))
    catalogue = [mistake for module in assignment.modules for mistake in mistakes(course, module)]
    set_checks, attempts = _ids(blank_checks(course)), natural.folders(assignment)
    edits = [
        edit for edit in sample_solutions.edits(assignment) if set_checks.issuperset(edit.loses)
    ]
    if is_sample := runner.sample is not None and runner.sample < len(catalogue):
        catalogue = random.Random(str(course.settings.seed)).sample(catalogue, runner.sample or 0)
        alternatives = [trial for trial in alternatives if trial.scope.draw == 1]
    combined = several_slips.combinations(catalogue, course.settings.seed)
    in_helpers = several_slips.helper_slips(assignment, catalogue)
    # The slow trials go first, so that no job is left working alone at the end.
    graded = runner.run(
        [
            Trial("reference", reference, whole),
            *alternatives,
            *(edit.trial(reference) for edit in edits),
            Trial("stubs", sample_solutions.stubs(assignment), whole),
            *(natural.trial(assignment, folder) for folder in attempts),
            *(
                several_slips.combination_trial(assignment, several, reference)
                for several in combined
            ),
            *(slip.trial(assignment, reference) for slip in in_helpers),
            *(
                sample_solutions.mistake_trial(assignment, mistake, reference)
                for mistake in catalogue
            ),
        ]
    )
    proof = proof_from(course, graded, [trial.name for trial in alternatives], catalogue, edits)
    figures, of_attempts = natural.measured(graded, attempts)
    claims = [claim for claim in proof.claims if not (is_sample and claim.text == _CATCHING)]
    claims += [*several_slips.claims(graded, combined, in_helpers), *of_attempts]
    return Proof(proof.columns, proof.rows, [claim for claim in claims if claim.faults], figures)


def proof_from(
    course: Course,
    graded: Graded,
    alternatives: Sequence[str],
    catalogue: Sequence[Mistake],
    edits: Sequence[sample_solutions.SourceEdit],
) -> Proof:
    rubric = graded["reference"]
    own = {m.name: [c for c in lost(graded[m.name]) if c.function == m.function] for m in catalogue}
    own |= {edit.name: [c for c in lost(graded[edit.name]) if c.id in edit.loses] for edit in edits}
    uncaught = {m.name: "" if own[m.name] else "loses nothing" for m in catalogue}
    uncaught |= {e.name: _listed("passes", {*e.loses} - _ids(own[e.name])) for e in edits}
    misnamed = {
        mistake.name: _misnaming(course, mistake, own[mistake.name]) for mistake in catalogue
    }
    spread = {
        m.name: _listed("also loses", _ids(c for c in lost(graded[m.name]) if c.part != m.module))
        for m in catalogue
    }
    claims = [
        Claim("The reference passes every check", {c.id: _losses([c]) for c in rubric}),
        Claim("The stubs earn nothing", {c.id: _gain(c) for c in graded["stubs"]}),
        Claim("Alternatives earn full marks", {n: _losses(graded[n]) for n in alternatives}),
        Claim("Mistakes lose their own points", uncaught),
        Claim("Mistakes cost no other module", spread),
        Claim("Mistakes are named correctly", misnamed),
        *_coverage(course, rubric, _ids(check for checks in own.values() for check in checks)),
    ]
    if not catalogue and not edits:
        claims = [claim for claim in claims if claim.text != _CATCHING]
    claims = [claim for claim in claims if claim.faults]
    by_function = {}
    for function in dict.fromkeys(mistake.function for mistake in catalogue):
        names = [mistake.name for mistake in catalogue if mistake.function == function]
        points = sum(check.max_score for check in rubric if check.function == function)
        caught, named = (sum(not faults[n] for n in names) for faults in (uncaught, misnamed))
        by_function[function] = (points, len(names), caught, named)
    return Proof(("Function", "Points", "Mistakes", "Caught", "Named"), by_function, claims)


def _coverage(course: Course, rubric: Sequence[Check], catching: set[str]) -> list[Claim]:
    cited = {check.id: rule_id(check.rule) for check in rubric if check.rule}
    enforced = {*cited.values(), *_rules_of_parts_left_out(course)}
    in_notebook = course.master.rules
    rules = course.rules | in_notebook
    # A notebook check cites its first rule until one of its cases fails, so those are left out.
    to_enforce = [
        rule
        for rule in course.rules
        if not rule.startswith(_RULES_FOR_EVERY_CHECK) and rule not in in_notebook
        if len(cited) == len(rubric)  # A check that cites no rule may enforce any.
    ]
    return [
        Claim(
            _CATCHING,
            {check: "" if check in catching else "no mistake fails it" for check in cited},
        ),
        Claim(
            "Checks cite a stated rule",
            {check: "" if rule in rules else "cites no rule" for check, rule in cited.items()},
        ),
        Claim("Every rule that can cost points is stated", _unstated(course)),
        Claim(
            "The handout's rules have a check",
            {rule: "" if rule in enforced else "no check cites it" for rule in to_enforce},
        ),
    ]


def _unstated(course: Course) -> dict[str, str]:
    """The engine's own rules, and those of the suites' near misses and edges."""
    own, citing = course.assignment.rules, {}
    if own.unchanged_arguments:
        citing["unchanged_arguments"] = own.unchanged_arguments
    if course.assignment.libraries.forbidden:
        citing["forbidden_libraries"] = own.forbidden_libraries or ""
    for check in collect(course):
        topics = (getattr(item, "edge", item) for item in check.scheme.items)
        citing |= {t.title: t.rule for t in topics if isinstance(t, Edge | NearMiss)}
    unnumbered = "needs the number of its rule, under [rules] in assignment.toml"
    return {
        name: "" if rule in course.rules else f"the handout has no {rule}" if rule else unnumbered
        for name, rule in citing.items()
    }


def _rules_of_parts_left_out(course: Course) -> set[str]:
    whole = replace(course, assignment=course.assignment.without(()))
    return {rule_id(c.rule) for c in blank_checks(whole) if not course.assignment.has(c.part)}


def _misnaming(course: Course, mistake: Mistake, failed: Sequence[Check]) -> str:
    """Another failure of it may be only described, but never taken for another mistake."""
    names = {c.mistake for c in failed} | {slip.mistake for c in failed for slip in c.slips}
    if names & {mistake.name, *(other.name for other in mistakes(course, mistake.module))} == {
        mistake.name
    }:
        return ""
    return _listed("is taken for", {name for name in names if name}) or "gets no hint"


def _losses(checks: Sequence[Check]) -> str:
    return "; ".join(f"loses {check.id} ({check.message})" for check in lost(checks))


def _gain(check: Check) -> str:
    return f"earns {check.score}" if check.score else ""


def _ids(checks: Iterable[Check]) -> set[str]:
    return {check.id for check in checks}


def _listed(verb: str, names: set[str]) -> str:
    return f"{verb} {', '.join(sorted(names))}" if names else ""
