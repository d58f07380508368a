import pickle
import re

import pytest

from autograder import paths
from autograder.course import load_course
from autograder.course.settings import Section
from autograder.errors import SetupError
from tests.support.graded_class import LATE

SEED = 'seed = "hush"\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "course.toml").write_bytes(text.encode())
        return load_course(tmp_path / "course.toml").settings

    return load


def test_lateness_is_off_by_default(load):
    assert load(SEED).late is None


def test_loosely_typed_settings_equal_tidy_ones(load):
    loose = load(
        '\ufeffSeed = "hush"\r\n[Late]\r\nDeadline = 2026-03-07T23:59:00\r\n'
        'time-zone = "america/new york"\r\npercent_per_day = "10 %"\r\nMAX_PERCENT = "30,0"\r\n'
    )
    assert loose == load(SEED + LATE) == pickle.loads(pickle.dumps(loose))
    assert loose.late.deadline.isoformat() == "2026-03-07T23:59:00-05:00"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", "seed: is missing"),
        (LATE + SEED, "Move it above the first [section]"),
        (SEED + "deadline = 2026-03-01", "Move it under [late]"),
        (SEED + "[limits]\nmemory = 5", "Did you mean memory_mb?"),
        (SEED + "[limits]\ncall_seconds = inf", "finite"),
        (SEED + "[limits]\nmemory_mb = true", "cannot be true or false"),
        (SEED + LATE.replace("America/New_York", "EST"), "not a place's zone"),
        (SEED + LATE.replace("America/New_York", "Europe/Berln"), "such as Europe/Berlin"),
        (SEED + LATE.replace("2026-03-07", "03/07/2026"), "7 March or 3 July"),
        (SEED + LATE.replace("= 10", "= 0.1"), "for 10%, write 10"),
        (SEED + LATE + "Max-Percent = 5", "given twice"),
        ("seed = “hush”", 'straight "quotes"'),
    ],
)
def test_a_slip_is_named_without_showing_the_seed(load, text, advice):
    with pytest.raises(SetupError, match=re.escape(advice)) as refusal:
        load(text)
    assert "hush" not in str(refusal.value)


def test_the_manual_names_every_setting():
    manual = (paths.ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    names = {name for section in Section.__subclasses__() for name in section.model_fields}
    assert {name for name in names if not re.search(rf"`\[?{name}\]?`", manual)} == {"path"}


@pytest.mark.parametrize("seed", ["", "  ", "...", "CHANGE ME", "<your seed here>", "secret"])
def test_a_seed_that_is_no_secret_grades_nothing_but_opens_a_class(load, tmp_path, seed):
    with pytest.raises(SetupError, match="empty or a placeholder") as refusal:
        load(f'seed = "{seed}"')
    assert load_course(tmp_path / "course.toml", for_grading=False).settings.seed == seed.strip()
    assert load(re.search(r'seed = "\w+"', str(refusal.value))[0]).seed
