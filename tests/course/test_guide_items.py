import pytest

from autograder.classroom.verbs.marks import items
from autograder.course.guide_items import guide_items
from tests.support.bundled import COURSE
from tests.support.graded_class import FIRST, GradedClass, graded, student


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("- Half the points: words", [2]),
        ("* a quarter of the points : words", [1]),
        ("- 30% of the points: words", [1.2]),
        ("- 1,5 points: words", [1.5]),
        ("- -1 point: words", [-1]),
        ("- Minus half the points: words", [-2]),
        ("- 9 points: words", []),
        ("- Mind the points: words", []),
        ("All the points if it has the words.", []),
    ],
)
def test_a_line_that_starts_with_points_is_an_item(line, points):
    assert list(guide_items(line, 4)) == [("words", worth) for worth in points]


def test_the_items_of_each_of_our_questions_reach_its_points():
    for question in COURSE.master.questions:
        found = guide_items(question.marking_guide, question.points)
        assert sum(item.points for item in found) >= question.points, question.id


def test_an_item_in_use_outlives_its_line_and_thirds_add_up(tmp_path):
    def course(*words):
        guide = "".join(f"- A third of the points: {word}\\n" for word in words)
        return (
            f'[questions.bias_and_variance]\nprompt = "Why?"\nmarking_guide = "{guide}"\npoints = 2'
        )

    room = GradedClass(tmp_path, [(student(1), graded(answer="Because."))], course(*"abcd"))
    state = room.open().state()
    used = [item.id for item in items(state, FIRST)[:3]]
    key = state.standing("student01").answers[FIRST].key
    room.open().mark("student01", FIRST, answer=key, seen=0, items=used)
    room.open().mark("student01", FIRST, answer=key, seen=1, score=0)
    room.write("course.toml", f'seed = "s"\n{course("e")}')
    room.open().undo(2)
    state = room.open().state()
    assert [item.text for item in items(state, FIRST)] == list("abce")
    assert state.standing("student01").answers[FIRST].points == 2
