"""One slip is paid for once, and in proportion. Work that is no work earns nothing."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from autograder.authoring.proof import several_slips
from autograder.common.compare import Mismatch
from autograder.judge.cases.known_mistakes import mistakes, with_mistakes
from autograder.judge.cases.topics import NearMiss, Recast
from autograder.judge.modules.accounts import Account
from autograder.judge.modules.blame import assess
from autograder.judge.modules.failures import Failure
from autograder.judge.modules.slips import passed
from autograder.judge.modules.sources import Name
from autograder.reports.causes import causes
from autograder.results import Feedback
from autograder.sandbox.protocol.messages import Reply
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.edits import MODULES, REFERENCE, edited, replaced

CATALOGUE = {mistake.name: mistake for module in MODULES for mistake in mistakes(COURSE, module)}
HELPER_SLIPS = several_slips.helper_slips(ASSIGNMENT, list(CATALOGUE.values()))


def losses(judge, submission, *parts):
    result = judge.grade(submission, "student01", parts=parts, explain=False)
    assert result.status == "graded", result.staff_notes
    lost = Counter()
    for check in result.checks:
        lost[check.function] += check.max_score - check.score if check.part in parts else 0
    return +lost


@pytest.mark.parametrize(
    ("name", "lost"),
    [
        ("f1__undefined_raises", 0.5),
        ("pairwise_distances__cosine_empty_nan", 1),
        ("pairwise_distances__cosine_similarity", 2),
        ("preprocess__drops_punctuation", 2),
        ("preprocess__always_stems", 1.5),
        ("build_vocabulary__in_order_seen", 1),
        ("majority_vote__uses_bincount", 0.5),
        ("temporal_split__sorts_rows", 1),
        ("majority_baseline__guesses_1", 2),
    ],
)
def test_a_slip_costs_its_share_of_its_own_function(judge, name, lost):
    mistake = CATALOGUE[name]
    assert losses(judge, with_mistakes(REFERENCE, [mistake]), mistake.module) == {
        mistake.function: lost
    }


def test_all_edges_together_cost_about_a_third(judge):
    careless = """
        def majority_vote(labels):
            return [max(row, key=np.bincount(row).__getitem__) for row in labels]
    """
    assert losses(judge, edited(knn=careless), "knn") == {"majority_vote": 1}


def test_macro_f1_of_nothing_is_tested(judge):
    submission = replaced("metrics", "_ratio(sum(scores), len(scores))", "np.mean(scores)")
    assert losses(judge, submission, "metrics") == {"macro_f1": 0.5}


def test_a_shared_rule_is_charged_once_in_each_module(judge):
    def sorting(name):
        return f"""
            _{name} = {name}
            def {name}(first, *others, **named):
                answer = _{name}(first, *others, **named)
                if isinstance(first, list): first.append(first[0] if first else 0)
                return answer
        """

    submission = edited(
        metrics=sorting("accuracy") + sorting("macro_f1"), confidence=sorting("reliability_table")
    )
    assert losses(judge, submission, "metrics", "confidence") == {
        "accuracy": 0.5,
        "reliability_table": 0.5,
    }


@pytest.mark.parametrize("slip", HELPER_SLIPS, ids=lambda slip: slip.name)
def test_a_slip_in_a_shared_helper_costs_one_function(judge, slip):
    trial = slip.trial(ASSIGNMENT, REFERENCE)
    assert len(losses(judge, trial.submission, *trial.scope.parts)) == 1


def test_the_same_slip_written_twice_is_charged_twice(judge):
    twice = """
        def precision(a, b, positive=1):
            tp, fp, _, _ = confusion_counts(a, b, positive)
            return tp / (tp + fp)
        def recall(a, b, positive=1):
            tp, _, fn, _ = confusion_counts(a, b, positive)
            return tp / (tp + fn)
    """
    assert losses(judge, edited(metrics=twice), "metrics") == {"precision": 0.5, "recall": 0.5}


@pytest.mark.full
@pytest.mark.parametrize(
    "answer",
    ["0.0", "1.0", "(0.0, 0.0)", "[]", "{}", "None", "args[0]", "args[:2]", "int('refused')"],
)
def test_constant_empty_and_echoed_answers_earn_nothing(judge, answer):
    """They come through one helper, which is no excuse either."""
    functions = {c.function: c.blank.part for c in judge.suite_checks if c.function.islower()}
    additions = dict.fromkeys(MODULES, f"def solve(args): return {answer}\n")
    for function, module in functions.items():
        additions[module] += f"def {function}(*args, **kwargs): return solve(args)\n"
    additions["knn"] += "KNNClassifier.fit = KNNClassifier.predict = lambda _, *a: solve(a)\n"
    result = judge.grade(edited(**additions), "student01", parts=MODULES, explain=False)
    assert [check.function for check in result.checks if check.score] == ["FINAL_SETTINGS"]


@pytest.mark.full
def test_causes_add_up_to_the_points_lost(judge):
    chosen = ("accuracy__is_a_count", "f1__undefined_is_nan", "confusion_counts__truncates")
    trial = several_slips.combination_trial(
        ASSIGNMENT, [CATALOGUE[name] for name in chosen], REFERENCE
    )
    result = judge.grade(trial.submission, "student01", parts=["metrics"])
    own = [cause for cause in causes(result) if cause.part == "metrics"]
    assert {cause.slip.mistake for cause in own} == {*chosen}
    assert sum(cause.points for cause in own) == 15 - result.score == 2.25


def test_failing_more_or_worse_never_earns_more(judge):
    """Random failures of each function's own cases, and then one more or a worse one."""
    draw, wrong = random.Random(0), Reply("wrong")

    def failure_of(case, scheme):
        causes = [*scheme.all(NearMiss), *(form.edge for form in scheme.all(Recast))]
        cause = draw.choice([None, None, *causes[:2]]) if case.has_value else None
        return Failure(case, wrong, Mismatch("wrong"), cause, is_fatal=draw.random() < 0.01)

    def lost(checks, failures):
        account = Account(Name(checks[0].blank.part, checks[0].function), checks, failures)
        account.assessment = assess(account.cases, failures)
        results = {check: passed(check.blank) for check in checks}
        account.charge(COURSE, results, lambda _: Feedback(outcome="failed"))
        assert all(r.score == r.max_score or {*c.cases} & {*failures} for c, r in results.items())
        return sum(result.max_score - result.score for result in results.values())

    for function in dict.fromkeys(check.function for check in judge.suite_checks):
        checks = [check for check in judge.suite_checks if check.function == function]
        cases, scheme = [case for c in checks for case in c.scored_cases], checks[0].scheme
        for _ in range(6):
            failures, before = {}, 0
            for case in draw.sample(cases, len(cases)) + draw.sample(cases, len(cases) // 2):
                worse = case in failures and replace(failures[case], cause=None)
                failures = failures | {case: worse or failure_of(case, scheme)}
                now = lost(checks, failures)
                assert now >= before and now > 0, (function, failures)
                before = now


@pytest.mark.full
@pytest.mark.parametrize("function", ["accuracy_by_k", "majority_vote", "f1"])
def test_a_second_slip_never_adds_points(judge, function):
    """The second one spoils some answers of the first."""
    own = [mistake for mistake in CATALOGUE.values() if mistake.function == function]
    for mistake in random.Random(0).sample(own, 4):
        one = with_mistakes(REFERENCE, [mistake])
        spoil = f"""
            _first = {function}
            def {function}(*given, **named):
                return None if len(given[0]) % 3 == 0 else _first(*given, **named)
        """
        two = edited(one, **{mistake.module: spoil})
        first, both = (losses(judge, work, mistake.module)[function] for work in (one, two))
        assert both >= first > 0, mistake.name
