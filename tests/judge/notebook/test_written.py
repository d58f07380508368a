import base64
import json
import re
from dataclasses import replace
from urllib.parse import quote

import pytest

from autograder.common.notebook.cells import read_cells
from autograder.common.notebook.prose_answers import answer_cells
from autograder.judge.written import MAX_ANSWER_CHARACTERS, illustrated_answers, written_answers
from tests.support.bundled import ASSIGNMENT, COURSE
from tests.support.courses import course
from tests.support.notebooks import REFERENCE, Notebook
from tests.support.uploads import png

ANSWER = "It occurs twice, <b>so</b> it counts double."


def answers_in(notebook, chosen=COURSE):
    return written_answers(chosen.master, read_cells(bytes(notebook)))


def test_each_question_has_a_prompt_and_a_guide_that_students_do_not_get():
    released = "\n".join(cell["source"] for cell in Notebook().cells)
    for question in COURSE.master.questions:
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


def as_first_released(**answers):
    """Its cells record neither their ids nor their prompts, and its questions are worded otherwise."""
    [file] = ASSIGNMENT.folder.glob("earlier_outlines/*.json")
    notebook = Notebook.solved(**answers)
    for name, [prompt] in json.loads(file.read_bytes())["outline"]["prompts"].items():
        notebook[f"{name}_prompt"]["source"] = prompt
    for cell in notebook.cells:
        cell["metadata"].pop("prompt", None)
        cell["metadata"].pop("released_as", None)
    return notebook


REWORDINGS = {
    "one word": lambda prompt: prompt.replace("Answer in", "Reply in"),
    "its last word": lambda prompt: prompt.replace("sentences.", "lines."),
    "its points and number": lambda prompt: re.sub(r"\d \(\d points?", "7 (1.5 points", prompt),
    "all of it": lambda prompt: prompt.partition("\n")[0] + "\n\nWhy?\n\nSay what you see.",
    "a paragraph less": lambda prompt: "\n\n".join(prompt.split("\n\n")[:2]),
}


@pytest.mark.parametrize("rewording", REWORDINGS)
@pytest.mark.parametrize("release", [Notebook.solved, as_first_released])
@pytest.mark.parametrize("side", ["the course's", "the student's"])
@pytest.mark.parametrize("lost_metadata", [False, True])
def test_a_reworded_question_changes_no_answer(rewording, release, side, lost_metadata):
    reword, outline, notebook = (
        REWORDINGS[rewording],
        COURSE.master.outline,
        release(delight=ANSWER),
    )
    if side == "the course's":
        prompts = {name: [reword(now), *old] for name, (now, *old) in outline.prompts.items()}
        outline = replace(outline, prompts=prompts)
    else:
        for name in outline.prompts:
            notebook[f"{name}_prompt"]["source"] = reword(notebook[f"{name}_prompt"]["source"])
    cells = read_cells(bytes(notebook.without_metadata() if lost_metadata else notebook))
    found = answer_cells(cells, outline)
    assert {name: [cell.source for cell in own] for name, own in found.items()} == {
        "delight": [ANSWER]
    }


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_an_answer_in_a_prompt_of_another_wording_is_found(gap):
    notebook = as_first_released()
    prompt = notebook["dev_or_test_prompt"]
    prompt["source"] = prompt["source"].replace("you expect", "you foresee") + gap + ANSWER
    assert answers_in(notebook) == {"written.dev_or_test": ANSWER}


def test_a_course_may_replace_add_and_omit_questions_after_the_release(tmp_path):
    notebooks = (
        Notebook.solved(delight=ANSWER, dev_or_test="Lower."),
        as_first_released(delight=ANSWER),
    )
    text = """
        [assignment]
        omit = ["bias_and_variance", "dev_or_test", "confidence"]
        [questions.delight]
        prompt = "Is it?"
        points = 2
        marking_guide = "Yes."
        [questions.ethics]
        prompt = "Who is harmed?"
        points = 1
        marking_guide = "Anyone."
    """
    chosen = course(tmp_path, text)
    assert [answers_in(notebook, chosen) for notebook in notebooks] == [
        {"written.delight": ANSWER}
    ] * 2


def test_a_released_cell_that_the_master_has_lost_is_no_answer():
    notebook = Notebook().add("An old remark.", after="delight", kind="markdown")
    added = next(cell for cell in notebook.cells if cell["source"] == "An old remark.")
    added["metadata"]["released_as"] = added["id"]
    assert answers_in(notebook) == {}
    added["id"] = "copied-by-the-student"
    assert answers_in(notebook) == {"written.delight": "An old remark."}


PNG = png(130)


def pictures_in(notebook):
    return {q: own.pictures for q, own in illustrated_answers(COURSE.master, notebook).items()}


def encoded(picture):
    return base64.b64encode(picture).decode()


def test_a_pasted_picture_is_kept_beside_its_reference():
    notebook = Notebook.solved(delight="![image.png](attachment:image.png)")
    pictures = {"image.png": PNG, "deleted.png": PNG + b"old"}
    notebook["delight"]["attachments"] = {n: {"image/png": encoded(p)} for n, p in pictures.items()}
    assert answers_in(notebook) == {"written.delight": "![image.png](attachment:image.png)"}
    assert pictures_in(bytes(notebook)) == {"written.delight": {"image.png": PNG}}


@pytest.mark.parametrize("form", ["![plot]({})", '<img src="{}">'])
def test_a_picture_in_the_text_never_pushes_the_words_out(form):
    picture = form.format(f"data:image/png;base64,{encoded(PNG)}")
    notebook = Notebook.solved(delight=f"{picture}\n{ANSWER}")
    [(name, content)] = pictures_in(bytes(notebook))["written.delight"].items()
    assert content == PNG
    assert (
        answers_in(notebook)["written.delight"] == f"{form.format(f'attachment:{name}')}\n{ANSWER}"
    )


@pytest.mark.parametrize("name", ["plot (1).png", "k=1.png", "9.41\u202fAM.png", "$a$ 100%.png"])
@pytest.mark.parametrize("spell", [str, quote, lambda name: quote(name, safe="()=$")])
def test_a_picture_is_found_under_any_name_and_spelling(name, spell):
    for key in (name, spell(name)):
        notebook = Notebook.solved(delight=f"![]({f'attachment:{spell(name)}'})")
        notebook["delight"]["attachments"] = {key: {"image/png": encoded(PNG)}}
        text, pictures = illustrated_answers(COURSE.master, bytes(notebook))["written.delight"]
        assert [(f"![](attachment:{n})", p) for n, p in pictures.items()] == [(text, PNG)]


def test_only_real_pictures_are_kept_and_under_safe_names():
    pictures = {"../x.png": PNG, "page.html": PNG + b"2", "a.svg": b"<svg/>", "b.png": b"<script>"}
    notebook = Notebook.solved(delight=" ".join(f"![](attachment:{name})" for name in pictures))
    notebook["delight"]["attachments"] = {n: {"image/png": encoded(p)} for n, p in pictures.items()}
    notebook["delight"]["attachments"] |= {"": None, "b.png": {"image/png": "é!"}}
    kept = pictures_in(bytes(notebook))["written.delight"]
    assert list(kept.values()) == [PNG, PNG + b"2"]
    assert all(re.fullmatch(r"picture-\w{8}\.png", name) for name in kept)
    assert pictures_in(b"") == {}
