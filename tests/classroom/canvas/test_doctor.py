import pytest

from autograder.cli import main
from tests.support.fake_canvas import TOKEN


@pytest.fixture
def doctor(canvas, capsys):
    def run(status=0):
        assert main(["doctor", canvas.address]) == status
        shown = "".join(capsys.readouterr())
        assert canvas.writes == [] and TOKEN not in shown and "verifier" not in shown
        return shown

    return run


def test_it_says_what_a_push_would_do(canvas, doctor):
    plain = doctor()
    canvas.add_group("Team", [101, 102])
    canvas.percent_per_day, canvas.assignment["post_manually"] = 10, True
    canvas.grade(103, 50)
    canvas.apply_missing_policy()
    changed = doctor()
    for words in ("Groups: 1", "already: 1", "its own penalty", "grades missing", "until you post"):
        assert words in changed and words not in plain
    assert "may change grades" in plain and "downloaded whole" in plain


def test_it_says_what_it_could_not_check_and_what_would_fail(canvas, doctor):
    canvas.hides_late_policy = True
    assert "Could not read the policy" in doctor()
    canvas.may_grade = False
    canvas.behind_login |= set(canvas.files)
    assert doctor(status=1).count("NOT READY.") == 2
    canvas.omitted_fields.add("cached_due_date")
    assert "not as documented, in: cached_due_date" in doctor(status=1)
