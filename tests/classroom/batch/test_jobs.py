from functools import partial

import psutil
import pytest

from autograder.classroom.batch import jobs
from autograder.classroom.batch.jobs import Fault, Task, grade_all
from autograder.errors import SetupError
from autograder.submission import Submission
from tests.support.graders import scripted_grader, unusable_grader

pytestmark = pytest.mark.slow


def start(folder, students, count):
    tasks = (Task(student, Submission({})) for student in students)
    return grade_all(tasks, partial(scripted_grader, folder), count)


def process_ids(folder, event):
    return {int(path.name.split("-")[1]) for path in folder.glob(f"{event}-*")}


def test_jobs_run_side_by_side_with_one_grader_each(tmp_path):
    students = ["meets a", "meets b", "c", "d", "e"]
    outcomes = {task.student: result for task, result in start(tmp_path, students, 2)}
    assert {name: (r.student, r.status) for name, r in outcomes.items()} == {
        name: (name, "graded") for name in students
    }
    assert len(process_ids(tmp_path, "opened")) == 2
    assert process_ids(tmp_path, "closed") == process_ids(tmp_path, "opened")


def test_no_job_starts_without_work(tmp_path):
    assert list(start(tmp_path, [], 4)) == []
    assert not process_ids(tmp_path, "opened")


@pytest.mark.full
def test_a_fault_is_tried_once_more_and_costs_no_other_student(tmp_path):
    students = ["dies once", "dies", "raises", "faults", "fine"]
    outcomes = {task.student: outcome for task, outcome in start(tmp_path, students, 1)}
    assert outcomes["dies once"].status == outcomes["fine"].status == "graded"
    assert "died" in outcomes["dies"].cause
    assert "a bug of ours" in outcomes["raises"].cause
    assert outcomes["faults"].status == "grader_error"


def test_a_job_that_stops_answering_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_SECONDS_PER_SUBMISSION", 0.2)
    [(_, outcome)] = start(tmp_path, ["hangs"], 1)
    assert outcome == Fault("The grading process stopped answering.")


def test_tasks_are_drawn_as_needed_and_closing_ends_the_jobs(tmp_path):
    students = iter(["hangs", "fine", "not drawn"])
    outcomes = start(tmp_path, students, 2)
    assert next(outcomes)[0].student == "fine"
    outcomes.close()
    assert list(students) == ["not drawn"]
    assert not any(map(psutil.pid_exists, process_ids(tmp_path, "opened")))


def test_an_unusable_set_up_stops_the_batch():
    with pytest.raises(SetupError, match="no confinement here"):
        list(grade_all([Task("student01", Submission({}))], unusable_grader, 1))
