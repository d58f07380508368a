"""The test set and the challenge: what a student sees, and when."""

import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from scipy import stats

from autograder.classroom.grades.reveal import may_reveal
from autograder.corpus.loading import load_corpus
from autograder.errors import SetupError
from autograder.judge import plugins
from autograder.judge.grading import Judge, blank_checks, ungraded
from autograder.sentiment.accuracy.held_out_score import (
    HeldOutScore,
    forecast_in,
    score_predictions,
)
from autograder.sentiment.accuracy.predictions_file import predictions_text, read_predictions
from autograder.sentiment.accuracy.thresholds import thresholds_for
from autograder.sentiment.challenge import solution
from autograder.sentiment.challenge.contest import Contest
from autograder.sentiment.challenge.features_driver import Numbering
from autograder.submission import Submission
from tests.support.bundled import COURSE, on
from tests.support.courses import course
from tests.support.edits import edited, replaced

BOTH = '[assignment]\ninclude = ["challenge", "predictions"]\n[limits]\nlarge_call_seconds = 2\n'
LATE = (
    '[late]\ndeadline = "2030-03-01 23:59"\ntime_zone = "America/New_York"\npercent_per_day = 5\n'
)


@pytest.fixture(scope="module")
def corpus(practice, tmp_path_factory):
    path = tmp_path_factory.mktemp("staff") / "reviews.csv"
    practice.train.to_csv(path, index=False)
    return load_corpus(path)


@pytest.fixture(scope="module")
def warm_judge(corpus, tmp_path_factory):
    with Judge(on(corpus, course(tmp_path_factory.mktemp("course"), BOTH))) as judge:
        yield judge


@pytest.fixture
def contest(warm_judge):
    return warm_judge


@pytest.fixture
def right(contest):
    return plugins.reference_for(contest.course)


def check_of(judge, submission, part):
    result = judge.grade(submission, "student01", parts=[part])
    assert result.status == "graded", result.problem
    return result.by_part()[part][0]


def scored(corpus, text, answer=""):
    result = ungraded(COURSE, "student01", "graded", "")
    result.final_accuracy, result.written_answers = 0.99, {"written.dev_or_test": answer}
    files = {} if text is None else {"predictions.tsv": text.encode()}
    score_predictions(on(corpus), files, result)
    return result


def test_both_parts_are_off_by_default(practice, settings):
    checks = blank_checks(COURSE)
    assert not {check.part for check in checks} & {"challenge", "predictions"}
    assert sum(check.max_score for check in checks) == 100
    assert plugins.handed_out(COURSE) == {}
    assert not {"challenge.py", "predictions.tsv"} & set(plugins.reference_for(COURSE).files)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\t", ";").replace("\n", ".0\r\n").replace("n.0", "n"),
        lambda text: "\n".join([text.split("\n")[0], *reversed(text.split("\n")[1:])]),
        lambda text: "".join(line.split("\t")[1] for line in text.splitlines(keepends=True)),
    ],
    ids=["as written", "by a spreadsheet", "sorted", "without the index"],
)
def test_predictions_are_read_however_they_were_saved(corpus, resave):
    content = resave(predictions_text(corpus.test_labels)).encode()
    assert tuple(read_predictions({"predictions.tsv": content}, corpus)) == corpus.test_labels


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "no predictions.tsv"),
        ("", "predictions.tsv is empty"),
        ("\0\1", "predictions.tsv"),
        (predictions_text([1]), "predictions.tsv has 1 row, but data/test.tsv has 90"),
        (predictions_text([1] * 89 + [0.7]), "line 91: '0.7' is not one of the labels"),
        (predictions_text([1] * 90).replace("\n5\t", "\n4\t"), "no row with the index 5"),
    ],
)
def test_a_faulty_file_gets_a_note_at_once(corpus, text, words):
    result = scored(corpus, text)
    assert words in result.notes[0]
    assert "/tmp" not in result.notes[0]
    assert not result.sealed.measures


def test_without_labels_the_file_is_checked_but_not_missed(corpus):
    unlabelled = replace(corpus, test_labels=None)
    assert scored(unlabelled, None).notes == []
    assert "1 row" in scored(unlabelled, predictions_text([1])).notes[0]
    assert scored(unlabelled, predictions_text([1] * 90)).sealed.remarks == []


def test_the_remark_sets_test_beside_dev_and_the_forecast(corpus):
    text = predictions_text([1] * 90)
    spoiled = [1 - label for label in corpus.test_labels[:3]] + list(corpus.test_labels[3:])
    [remark] = scored(corpus, text, "**Forecast:** 55%, since ...").sealed.remarks
    assert "0.500 (45 of 90 sentences; 95% confidence interval 0.399 to 0.601)" in remark
    assert "dev accuracy was 0.990, above" in remark
    assert "Tell the staff" in remark
    assert "a drop is usual" in scored(corpus, predictions_text(spoiled)).sealed.remarks[0]
    assert "forecast was 0.550, inside" in remark
    assert '"A bit lower."' in scored(corpus, text, "A bit\nlower.").sealed.remarks[0]


@pytest.mark.parametrize(
    ("answer", "forecast"),
    [
        ("Forecast: 0.76. It is lower", 0.76),
        ("`forecast: .7`", 0.7),
        ("My forecast is about 76,5 %", 0.765),
        ("Forecast: 76", 0.76),
        ("Forecast: 760", None),
        ("Lower than my 0.78 on dev", None),
    ],
)
def test_forecasts_as_students_write_them(answer, forecast):
    assert forecast_in(answer) == forecast


@pytest.mark.parametrize("right", [0, 7, 20])
def test_the_interval_is_wilsons(right):
    expected = stats.binomtest(right, 20).proportion_ci(method="wilson")
    assert HeldOutScore(right, 20).interval == pytest.approx(tuple(expected), abs=1e-4)


def test_remarks_wait_for_each_students_deadline(corpus, tmp_path):
    result = scored(corpus, predictions_text(corpus.test_labels))
    last_minute, after = (datetime(2030, 3, 2, *at, tzinfo=UTC) for at in [(4, 59, 59), (5, 0)])

    def is_revealed(text, now=after, deadline=None):
        settings = course(tmp_path, text).settings
        return may_reveal(settings.assignment.reveal, settings.late, deadline, now)

    assert is_revealed(LATE) and result.sealed.remarks
    assert not is_revealed(LATE, last_minute)
    assert not is_revealed(LATE, deadline=after.replace(day=4))
    assert not is_revealed(LATE + "grace_minutes = 5")
    assert not is_revealed("")
    assert is_revealed('[assignment]\nreveal = "now"')
    assert not is_revealed('[assignment]\nreveal = "never"\n' + LATE)
    assert result.leaderboard == {"Dev accuracy": 0.99}
    assert result.sealed.measures["Test accuracy"] == 1


def test_reading_hooks_load_no_heavy_library():
    code = "import sys, autograder.judge.plugins; print({'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.slow
def test_no_stored_result_depends_on_the_test_labels(contest, right, monkeypatch):
    def grade():
        result = contest.grade(right, "student01", parts=["accuracy", "predictions", "challenge"])
        return result.model_dump(exclude={"student_cpu_seconds"}), result.sealed.measures

    shown, sealed = grade()
    assert shown["score"] == 15 + 1 + 1
    flipped = tuple(1 - label for label in contest.course.corpus.test_labels)
    changed = on(replace(contest.course.corpus, test_labels=flipped), contest.course)
    monkeypatch.setattr(contest, "course", changed)
    shown_again, sealed_again = grade()
    assert shown_again == shown
    assert list(sealed) == ["Test accuracy", "Challenge test accuracy"]
    assert sealed_again == pytest.approx({title: 1 - value for title, value in sealed.items()})


@pytest.mark.slow
def test_points_for_predictions_go_to_ones_own_pipeline_not_to_true_labels(contest, right):
    def with_labels(base, labels):
        return edited(base, files={"predictions.tsv": predictions_text(labels)})

    looked_up = check_of(
        contest, with_labels(right, contest.course.corpus.test_labels), "predictions"
    )
    assert (looked_up.score, looked_up.outcome) == (0, "failed")

    slip = replaced("knn", "self.train, self.k,", "self.train, 1,", right)
    part = plugins.plugins_of(contest.course)["predictions"]._test
    settings = thresholds_for(contest.course)
    own = part.votes(settings.best_settings | {"k": 1}).predicted.tolist()
    assert check_of(contest, with_labels(slip, own), "predictions").score == 1
    assert check_of(contest, with_labels(right, own), "predictions").score == 0


def test_points_for_predictions_need_a_test_set(contest):
    with pytest.raises(SetupError, match="has no test set"):
        plugins.inputs(
            on(replace(contest.course.corpus, test=None, test_labels=None), contest.course)
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "outcome", "words"),
    [
        ("w = text.split(); return (*w, *zip(w, w[1:]))", "passed", "Dev accuracy 0."),
        ("return [word[::-1] for word in text.split()]", "failed", "just the words"),
        ("return []", "failed", "Dev accuracy 0.5"),
        ("return text", "failed", "list of strings"),
        ("return [len(text)]", "failed", "list of strings"),
        ("return map(str, range(10**9)) if len(text) > 3 else []", "failed", "more than"),
        ("raise NotImplementedError", "not_attempted", ""),
        ("return [text.split()[9]]", "error", "IndexError"),
        ("return [sum(range(10**10))]", "timeout", ""),
    ],
)
def test_an_entry_is_judged_by_what_it_returns(contest, body, outcome, words):
    entry = Submission({"challenge.py": f"def features(text):\n    {body}\n".encode()})
    check = check_of(contest, entry, "challenge")
    assert (check.outcome, check.score) == (outcome, outcome == "passed")
    assert words in check.message


@pytest.mark.slow
def test_features_that_would_make_the_search_too_long_are_refused(contest, right, monkeypatch):
    part = plugins.plugins_of(contest.course)["challenge"]
    monkeypatch.setattr(part, "_standard", part._standard._replace(most_matches=500_000))
    letters = Submission({"challenge.py": b"def features(text): return list(text)"})
    assert "would take too long" in check_of(contest, letters, "challenge").message
    assert check_of(contest, right, "challenge").outcome == "passed"


@pytest.mark.slow
def test_an_entry_cannot_read_the_file_with_the_labels(contest):
    source = f"def features(text):\n    return open({str(contest.course.corpus.directory)!r}).read(9).split()"
    control = {}
    exec(source, control)
    assert control["features"]("") == ["sentence,"]
    entry = Submission({"challenge.py": source.encode()})
    assert check_of(contest, entry, "challenge").outcome == "error"


@pytest.mark.slow
def test_the_students_script_prints_the_graders_figure(contest, right, tmp_path):
    files = plugins.handed_out(contest.course)
    assert "negations" not in files["challenge.py"]
    assert check_of(contest, edited(right, files), "challenge").outcome == "not_attempted"
    (tmp_path / "data").mkdir()
    for name in ("train", "dev"):
        getattr(contest.course.corpus, name).to_csv(
            tmp_path / f"data/{name}.tsv", sep="\t", index=False
        )
    (tmp_path / "try_challenge.py").write_text(files["try_challenge.py"])
    (tmp_path / "challenge.py").write_bytes(right.files["challenge.py"])
    printed = subprocess.check_output([sys.executable, tmp_path / "try_challenge.py"], text=True)
    assert check_of(contest, right, "challenge").message.partition(";")[0] in printed


@pytest.mark.slow
def test_on_sst2_our_own_entry_has_its_documented_figures(sst2):
    contest = Contest(on(sst2), seed=0)
    dev, test = contest.scores(contest.counts(Numbering(solution.features).rows))
    assert dev.accuracy == pytest.approx(0.731, abs=0.001)
    assert test is None or test.accuracy == pytest.approx(0.745, abs=0.001)
