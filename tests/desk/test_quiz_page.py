from autograder.classroom.room import Classroom
from tests.quiz.test_quiz import asked_in, graded_class
from tests.support.desk import follow, running_desk, sign_in, type_in


def test_the_desk_makes_the_quizzes_and_takes_a_mark(tmp_path, browser):
    out = graded_class(tmp_path, "[points]\nquiz = 5\n")
    with running_desk(out) as address:
        page = sign_in(browser, address)
        follow(page, "Quiz")
        follow(page, "Make the quizzes")
        page.get_by_text("All the answers, to print").wait_for()
        page.goto("quiz/of/ada")
        [(_, asked), *_] = asked_in(Classroom(out).state().quiz_of("ada"))
        assert page.locator(".reply code").first.inner_text() == asked.answer
        before = Classroom(out).state().standing("ada")
        assert before.final is None
        page.locator("[name=score]").focus()
        type_in(page, "4")
    assert Classroom(out).state().standing("ada").final == before.score + 4
