"""`make test` runs the whole proof. These tests show that it can fail, and for the right reason."""

import pytest

from autograder.authoring.proof import natural, sample_solutions, several_slips
from autograder.authoring.proof.claims import render
from autograder.authoring.proof.verify import proof_from
from autograder.errors import SetupError
from autograder.judge.cases.known_mistakes import Mistake, mistakes
from autograder.results import Check, Slip
from tests.support.bundled import ASSIGNMENT, COURSE, FOLDERS
from tests.support.edits import MODULES, REFERENCE

pytestmark = pytest.mark.slow

MISTAKE = Mistake(FOLDERS.mistakes / "metrics.py", "recall__is_precision", "A hint.")
EDIT = sample_solutions.SourceEdit(
    name="edit", file="tuning.py", old="a", new="b", loses=("tuning.grid",)
)
UNCITED_RULES = "The handout's rules have a check"


def recall(score, **fields):
    fields = {"function": "recall", "rule": "M6: text"} | fields
    return Check(id="metrics.recall", part="metrics", score=score, max_score=1, **fields)


def grid(score):
    return Check(id="tuning.grid", part="tuning", rule="T1: text", score=score, max_score=1)


def proof(**changes):
    graded = {
        "reference": [recall(1), grid(1)],
        "stubs": [recall(0), grid(0)],
        "other": [recall(1), grid(1)],
        MISTAKE.name: [recall(0, mistake=MISTAKE.name), grid(1)],
        EDIT.name: [grid(0)],
    }
    return proof_from(COURSE, graded | changes, ["other"], [MISTAKE], [EDIT])


def failed_claims(found):
    return {claim.text for claim in found.claims if not claim.is_proven} - {UNCITED_RULES}


def test_a_sound_rubric_is_counted_by_function():
    assert failed_claims(proof()) == set()
    assert proof().rows == {"recall": (1, 1, 1, 1)}


@pytest.mark.parametrize(
    ("trial", "checks", "claim"),
    [
        ("reference", [recall(0), grid(1)], "The reference passes every check"),
        ("reference", [recall(1, rule="Z9: text"), grid(1)], "Checks cite a stated rule"),
        ("stubs", [recall(0), grid(1)], "The stubs earn nothing"),
        ("other", [recall(1), grid(0)], "Alternatives earn full marks"),
        ("other", [recall(0), grid(1)], "Alternatives earn full marks"),
        (MISTAKE.name, [recall(0, mistake=MISTAKE.name), grid(0)], "Mistakes cost no other module"),
        (MISTAKE.name, [recall(0), grid(1)], "Mistakes are named correctly"),
        (MISTAKE.name, [recall(0, mistake="recall__x"), grid(1)], "Mistakes are named correctly"),
    ],
)
def test_each_fault_fails_its_own_claim(trial, checks, claim):
    assert failed_claims(proof(**{trial: checks})) == {claim}


@pytest.mark.parametrize(
    "change", [{MISTAKE.name: [recall(0, function="f1")]}, {EDIT.name: [grid(1)]}]
)
def test_a_mistake_must_lose_its_own_check(change):
    assert failed_claims(proof(**change)) >= {
        "Mistakes lose their own points",
        "Checks catch a mistake",
    }


def test_the_table_names_a_rule_that_no_check_cites():
    table = render(proof())
    assert "M5: no check cites it" in table
    assert "M6:" not in table
    assert table.endswith("The rubric is NOT proven.")


def test_an_edit_that_no_longer_applies_is_refused():
    with pytest.raises(SetupError, match="has no 'gone'"):
        EDIT.model_copy(update={"old": "gone", "file": "metrics.py"}).trial(REFERENCE)


def test_a_mistake_is_tried_on_the_modules_that_import_its_own():
    assert set(sample_solutions.mistake_trial(ASSIGNMENT, MISTAKE, REFERENCE).scope.parts) == {
        "metrics",
        "tuning",
    }


def test_each_suite_calls_only_its_own_module(judge):
    for check in judge.suite_checks:
        owners = {step.owner for case in check.cases for step in case.steps}
        assert owners & set(MODULES) == {check.blank.part}


def test_mistakes_have_hints_and_names_of_their_own():
    catalogue = [mistake for module in MODULES for mistake in mistakes(COURSE, module)]
    assert len({mistake.name for mistake in catalogue}) == len(catalogue)
    assert len({(mistake.function, mistake.hint) for mistake in catalogue}) == len(catalogue)
    assert all(mistake.hint.endswith((".", "?")) for mistake in catalogue)


def test_a_pair_may_cost_no_more_than_its_parts_and_must_name_both():
    other = Mistake(FOLDERS.mistakes / "tuning.py", "grid__is_short", "A hint.")
    pair = "grid__is_short + recall__is_precision"
    named = [Slip(key=m.name, title="", mistake=m.name) for m in (MISTAKE, other)]

    def faults(checks):
        graded = {MISTAKE.name: [recall(0.5)], other.name: [grid(0)], pair: checks}
        found = several_slips.claims(graded, [[MISTAKE, other]], [])
        return [fault for claim in found for fault in claim.faults.values() if fault]

    assert faults([recall(0.5, slips=named), grid(0)]) == []
    assert faults([recall(0, slips=named), grid(0)]) == ["loses 2, not 1.5"]
    assert faults([recall(0.5, slips=named[:1]), grid(0)]) == ["does not name grid__is_short"]


def test_natural_attempts_are_measured_against_their_corrected_verdicts(tmp_path):
    (folder := tmp_path / "unseen" / "a").mkdir(parents=True)
    (folder / "verdicts.toml").write_text('[recall]\nverdict = "right"')
    graded = {"unseen/a": [recall(0.25)]}
    assert not natural.measured(graded, [folder])[1][0].is_proven
    (folder / "corrections.toml").write_text('[recall]\nverdict = "wrong"\nnear_miss = true')
    figures = [" ".join(line.split()) for line in natural.measured(graded, [folder])[0]]
    assert {"Wrong functions with no hint 1 of 1", "Near misses under half 1 of 1"} <= {*figures}
