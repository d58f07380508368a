import re

import pytest

from autograder.course.choices import apply_choices
from autograder.course.tasks import all_tasks
from autograder.errors import SetupError
from autograder.judge.grading import blank_checks
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.courses import course

QUESTION = '[questions.{}]\nprompt = "Why {{{{ so }}}}?"\nmarking_guide = "Any reason."\n'


@pytest.fixture
def use(tmp_path):
    return lambda text: course(tmp_path, text).assignment


def test_a_course_file_can_name_every_graded_task_and_nothing_else():
    assignment = ASSIGNMENT
    nameable = set(filter(assignment.has, all_tasks(assignment)))
    assert nameable == {check.task for check in blank_checks(COURSE)}


def test_an_omitted_part_is_neither_set_nor_graded(tmp_path):
    chosen = course(tmp_path, '[assignment]\ntitle = "HW 2"\nomit = ["confidence"]')
    assignment = chosen.assignment
    assert assignment.title == "HW 2"
    assert "confidence.py" not in assignment.handed_in
    assert assignment.kind_of("confidence") == "module"
    assert not assignment.has("confidence.vote_shares")
    assert sum(check.max_score for check in blank_checks(chosen)) == 89


def test_omitting_each_function_of_a_part_omits_the_part(use):
    names = "vote_shares, prediction_confidence, reliability_table, calibration_error"
    assert (
        "confidence" not in use(f'[assignment]\nomit = "{names}, accuracy_at_confidence"').modules
    )


def test_a_given_module_is_still_handed_in(use):
    assignment = use('[assignment]\ngiven = ["Vectorization.py"]')
    assert "vectorization.py" in assignment.handed_in
    assert assignment.has("vectorization.tfidf")
    assert not assignment.counts("vectorization.tfidf")


def test_a_part_wins_over_a_function_of_its_name(use):
    assignment = use('[assignment]\nomit = ["accuracy"]')
    assert not assignment.has("accuracy")
    assert assignment.counts("metrics.accuracy")


def test_without_its_two_parts_there_is_no_notebook(tmp_path):
    chosen = course(tmp_path, '[assignment]\nomit = ["notebook", "written"]')
    assert chosen.assignment.notebook is None
    assert not chosen.master.exercises and not chosen.master.questions


def test_following_the_advice_about_needs_works(use):
    with pytest.raises(SetupError, match=r"metrics\.f1 needs recall") as refusal:
        use('[assignment]\nomit = ["recall"]')
    assert use("[assignment]\n" + re.search(r"given = \[.*?\]", str(refusal.value))[0]).given
    more = re.search(r"add these to omit: \[(.*)\]", str(refusal.value))[1]
    assignment = use(f'[assignment]\nomit = ["recall", {more}]')
    assert {"metrics.macro_f1", "written.accuracy_or_f1"} < assignment.omitted


def test_questions_are_replaced_added_and_numbered_in_order(tmp_path):
    own = QUESTION.format("delight") + QUESTION.format("mine") + "points = 2.5"
    chosen = course(tmp_path, f'[assignment]\nomit = ["bias_and_variance"]\n{own}')
    assert [(q.heading, q.id, q.points) for q in chosen.master.questions] == [
        ("Question 1", "written.accuracy_or_f1", 1),
        ("Question 2", "written.delight", 2),
        ("Question 3", "written.dev_or_test", 1),
        ("Question 4", "written.mine", 2.5),
    ]
    assert chosen.master.questions[1].prompt.endswith("Why {{ so }}?")
    assert chosen.master.questions[3].marking_guide == "Any reason."


@pytest.mark.parametrize(
    ("text", "regrades"),
    [
        ('[assignment]\ntitle = "HW"\npolicy = "Work alone."\nreveal = "now"', False),
        ("[points]\nwritten = 20\nrecall = 0", False),
        ('[assignment]\nomit = ["temporal_split"]\ngiven = ["preprocess"]', False),
        (QUESTION.format("delight") + "points = 7", False),
        ('[assignment]\nomit = ["confidence"]', True),
        (QUESTION.format("mine") + "points = 7", True),
    ],
)
def test_only_a_change_of_what_the_judge_runs_regrades(tmp_path, text, regrades):
    assert (course(tmp_path, text).rubric_version != COURSE.rubric_version) == regrades


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('[assignment]\nomit = ["confidense"]', "Did you mean confidence?"),
        ('[assignment]\nomit = ["vectorization"]', 'given = ["build_vocabulary"'),
        ('[assignment]\nomit = ["tuning"]', "accuracy.final_first_step needs FINAL_SETTINGS"),
        ('[assignment]\nomit = ["tfidf"]\ngiven = ["tfidf"]', "Keep one"),
        ('[assignment]\ngiven = ["delight"]', "is not a function"),
        ('[assignment]\ngiven = ["recall"]\n[points]\nrecall = 2', "can have none"),
        ("[points]\nmetrics = 3\nrecall = 4", "add up to 4"),
        ("[points]\nrecall = 1\nmetrics.recall = 2", "the same thing"),
        ("[points]\nrecall = -1", "greater than or equal to 0"),
        ("[points]\nrecall = true", "true or false"),
        ('[points]\nomit = ["knn"]', "Move it under [assignment]"),
        (QUESTION.format("end") + "points = 1", "uses this name"),
        (QUESTION.format("mine"), "needs points"),
        (QUESTION.format('"My question"'), "small letters"),
        ('[[questions]]\nprompt = "Why?"', "[questions.my_question]"),
        ('[assignment]\nomit = ["written"]\n' + QUESTION.format("delight"), "by name"),
    ],
)
def test_a_choice_that_cannot_work_is_refused_with_the_cure(use, text, advice):
    with pytest.raises(SetupError, match=re.escape(advice)):
        use(text)


def test_a_new_question_does_not_keep_an_emptied_section_alive():
    from autograder.course.notebook import course_notebook
    from autograder.course.settings import Settings

    question = {"prompt": "Why?", "marking_guide": "Because.", "points": 1}
    omit = ["tuning", "final_first_step", "final_second_step", "best_settings", "dev_or_test"]
    course = Settings(seed=0, assignment={"omit": omit}, questions={"why": question})
    ids = [cell["id"] for cell in course_notebook(apply_choices(ASSIGNMENT, course))["cells"]]
    assert "final" not in ids and ids[-4:] == ["more_questions", "why_prompt", "why", "end"]
