import pytest
from playwright.sync_api import expect

from tests.support.desk import follow, press, type_in
from tests.support.graded_class import FIRST, graded, student

pytestmark = pytest.mark.slow
OWNERS = {"First.": "student01", "Second.": "student02", "Third.": "student03"}


def start(page):
    page.goto(f"/mark/{FIRST}/next")
    return whose(page)


def whose(page):
    return OWNERS[page.inner_text("#answer").strip()]


def stored(room, who):
    return room.open().state().standing(who).answers[FIRST]


def add_item(page, words, worth):
    type_in(page, f"i{words}", str(worth))


def test_a_question_is_marked_from_the_keyboard_with_items_that_can_change(room, visit):
    page = visit(room.out)
    follow(page, "Answers to mark")
    follow(page, "Mark Question 1")
    first = whose(page)
    assert "student0" not in page.content() + page.url
    expect(page.locator("aside")).to_contain_text("Each training point is its own")
    page.keyboard.type("cSay why.")
    page.keyboard.press("Escape")
    add_item(page, "Names both", 1)
    expect(page.locator("output")).to_have_text("1")
    press(page, "Enter")
    assert (stored(room, first).points, stored(room, first).mark.comment) == (1, "Say why.")

    second = whose(page)
    page.keyboard.type("1p0,25")
    expect(page.locator("output")).to_have_text("1.25")
    press(page, "Control+Enter")
    third = whose(page)
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("For no points, type 0")
    add_item(page, "Too long", -0.5)
    page.keyboard.type("22")
    expect(page.locator("output")).to_have_text("1.5")
    press(page, "Enter")
    expect(page.locator("main")).to_contain_text("Every answer is marked")
    assert [stored(room, who).points for who in (first, second, third)] == [1, 1.25, 1.5]

    follow(page, "All answers")
    expect(page.locator("tbody tr", has_text="blank")).to_have_count(1)
    page.locator("#items").get_by_label("Points").first.fill("0.5")
    follow(page.locator("#items"), "Change")
    expect(page.locator("tbody tr")).to_have_count(2)
    assert "student0" not in page.content()
    press(page, "Enter")
    assert [stored(room, who).points for who in (first, second, third)] == [0.5, 0.75, 1.5]
    follow(page, "Show names")
    expect(page.locator("tbody")).to_contain_text("student04")
    feedback = page.goto(f"/students/{first}/feedback") and page.inner_text("body")
    answer = next(text for text, who in OWNERS.items() if who == first)
    assert all(w in feedback for w in ("points in the plane", answer, "Names both", "Say why."))


def test_two_markers_get_different_answers_and_a_stale_page_overwrites_nothing(room, visit):
    one, two = visit(room.out, "TA 1"), visit(room.out, "TA 2")
    first, second = start(one), start(two)
    assert first != second
    one.keyboard.press("f")
    press(one, "Enter")
    third = whose(one)
    assert third not in (first, second)

    two.goto(one.url)
    expect(two.locator("main")).to_contain_text("TA 1 has this answer open")
    one.keyboard.press("0")
    press(one, "Enter")
    two.keyboard.type("fcWell argued.")
    press(two, "Control+Enter")
    expect(two.get_by_role("alert")).to_contain_text("TA 1 changed this mark")
    expect(two.locator("#stored")).to_contain_text("0 / 2")
    expect(two.get_by_label("Comment")).to_have_value("Well argued.")
    assert stored(room, third).points == 0
    press(two, "Enter")
    assert stored(room, third).points == 2

    history = room.open().history()
    assert [(d.row.who, d.row.student) for d in history] == [
        ("TA 1", first),
        ("TA 1", third),
        ("TA 2", third),
    ]
    press(two, "b")
    follow(two, "Withdraw the mark")
    assert stored(room, third).points is None


def test_adding_an_item_does_not_make_a_stale_page_fresh(room, visit):
    page = visit(room.out)
    who = start(page)
    room.run("marks", room.type_marks({who: {"mark": "2"}}))
    add_item(page, "Half of it", 1)
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("meanwhile")
    assert stored(room, who).points == 2


def test_an_answer_that_changed_comes_back_and_takes_no_mark_meant_for_the_old_one(room, visit):
    room.run("marks", room.type_marks({who: {"mark": "1"} for who in OWNERS.values()}))
    page = visit(room.out)
    expect(page.locator(".tiles")).to_contain_text("Answers to mark 0", use_inner_text=True)
    room.regrade([(student(1), graded(answer="Rewritten."))])
    page.goto(f"/mark/{FIRST}/next")
    expect(page.locator("article")).to_contain_text("changed after it was marked 1 / 2")
    room.regrade([(student(1), graded(answer="Rewritten again."))])
    page.keyboard.press("f")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("changed this answer since")
    expect(page.locator("#answer")).to_have_text("Rewritten again.")
    assert stored(room, "student01").points is None
