import pytest

from autograder.judge.notebook import written_questions
from autograder.judge.notebook.cells import read_cells
from autograder.judge.notebook.written import MAX_ANSWER_CHARACTERS, written_answers
from tests.support.notebooks import REFERENCE, Notebook

ANSWER = "It occurs twice, <b>so</b> it counts double."


def answers_in(notebook):
    return written_answers(read_cells(bytes(notebook)))


def test_each_question_has_a_prompt_and_a_guide_that_students_do_not_get():
    released = "\n".join(cell["source"] for cell in Notebook().cells)
    for question in written_questions():
        assert question.prompt in released
        assert question.marking_guide.splitlines()[0] not in released


WAYS = {
    "in its cell": lambda: Notebook.solved(delight=ANSWER),
    "under the placeholder": lambda: Notebook.solved(delight=f"YOUR ANSWER HERE\n\n{ANSWER}"),
    "in a code cell": lambda: Notebook.solved(delight=ANSWER).retype("delight", "code"),
    "in a new cell": lambda: Notebook().add(ANSWER, after="delight", kind="markdown"),
    "in a new code cell": lambda: Notebook().add(ANSWER, after="delight_prompt"),
    "in the prompt": lambda: Notebook.solved(delight_prompt=REFERENCE["delight_prompt"] + ANSWER),
    "beside an experiment": lambda: Notebook.solved(delight=ANSWER).add("x = 1", after="delight"),
    "copied": lambda: Notebook.solved(delight=ANSWER).copy("delight"),
    "moved": lambda: Notebook.solved(delight=ANSWER).reversed(),
    "without metadata": lambda: Notebook.solved(delight=ANSWER).without_metadata(),
}


@pytest.mark.parametrize("way", WAYS)
def test_an_answer_is_found(way):
    assert answers_in(WAYS[way]()) == {"written.delight": ANSWER}


def test_a_placeholder_or_a_blank_is_no_answer():
    assert answers_in(Notebook.solved(delight=" ").without_metadata()) == {}


def test_a_task_cell_is_no_answer():
    notebook = Notebook().remove("end").add("Write nothing here.", kind="markdown")
    notebook.cells[-1]["metadata"] = {"nbgrader": {"grade_id": "task_knn"}}
    assert answers_in(notebook) == {}


def test_an_endless_answer_is_cut_and_says_so():
    answer = answers_in(Notebook.solved(delight="word " * 10**5))["written.delight"]
    assert len(answer) < MAX_ANSWER_CHARACTERS + 100
    assert answer.endswith("The rest is in the notebook.]")
