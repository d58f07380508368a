import socket

import pytest
from playwright.sync_api import expect

from autograder.desk import server
from tests.support.desk import follow, press, running_desk, sign_in, type_in
from tests.support.graded_class import FIRST, GradedClass, graded, student

pytestmark = pytest.mark.slow
OWNERS = {"First.": "student01", "Second.": "student02", "Third.": "student03"}


def start(page):
    page.goto(f"/mark/{FIRST}/next")
    return whose(page)


def whose(page):
    return OWNERS[page.inner_text("#answer").strip()]


def stored(room, who):
    return room.open().state().standing(who).answers[FIRST]


def item_form(page, words):
    return page.locator("#items form", has=page.locator(f"[name=was_text][value^='{words}']"))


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
    page.keyboard.type("4p0,25")
    expect(page.locator("output")).to_have_text("1.25")
    press(page, "Control+Enter")
    third = whose(page)
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("For no points, type 0")
    add_item(page, "Too long", -0.5)
    page.keyboard.type("55")
    expect(page.locator("output")).to_have_text("1.5")
    press(page, "Enter")
    expect(page.locator("main")).to_contain_text("Every answer is marked")
    assert [stored(room, who).points for who in (first, second, third)] == [1, 1.25, 1.5]

    follow(page, "All answers")
    expect(page.locator("tbody tr", has_text="blank")).to_have_count(1)
    item_form(page, "Names both").get_by_label("Points").fill("0.5")
    follow(item_form(page, "Names both"), "Change")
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
    expect(two.get_by_role("alert")).to_contain_text("two marks")
    expect(two.locator("#stored")).to_contain_text("0 / 2, by TA 1")
    expect(two.locator(".rival")).to_contain_text("2 / 2, from TA 2")
    assert room.open().state().standing(third).final is None
    follow(two.locator(".rival"), "Choose this mark")
    assert (stored(room, third).points, stored(room, third).mark.comment) == (2, "Well argued.")
    assert room.open().state().standing(third).final is not None

    history = room.open().history()
    assert [(d.row.who, d.row.student) for d in history] == [
        ("TA 1", first),
        ("TA 1", third),
        ("TA 2", third),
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
    expect(page.get_by_role("alert")).to_contain_text("two marks")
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


def test_a_sheet_read_after_the_desk_erases_neither_its_items_nor_its_comment(room, visit):
    page = visit(room.out)
    who = start(page)
    copy = room.type_marks({who: {"mark": "2"}}, room.folder / "copy.csv")
    page.keyboard.type("1cOne of two.")
    press(page, "Control+Enter")
    room.run("marks", copy)
    page.goto("/finish")
    follow(page.locator("#open-clash"), "Open the answer")
    expect(page.locator("#stored")).to_contain_text("k = 1 overfits")
    follow(page.locator("#stored"), "Choose this mark")
    mark = stored(room, who).mark
    assert (len(mark.items), mark.comment, mark.rivals) == (1, "One of two.", ())


def test_an_item_that_was_switched_off_leaves_no_points_behind(room, visit):
    room.open().set_item(FIRST, "Too long", -0.5)
    room.open().set_item(FIRST, "A start", 0.5)
    page = visit(room.out)
    who = start(page)
    page.keyboard.type("4")
    expect(page.locator("output")).to_have_text("1.5")
    page.keyboard.type("45")
    press(page, "Enter")
    assert stored(room, who).points == 0.5


def test_two_edits_of_one_item_both_survive_and_every_item_keeps_its_key(room, visit):
    one, two = visit(room.out, "TA 1"), visit(room.out, "TA 2")
    for page, label, value in ((one, "Points", "0.75"), (two, "Words", "It underfits")):
        page.goto(f"/mark/{FIRST}")
        item_form(page, "k = 181").get_by_label(label).fill(value)
    for page in (one, two):
        follow(item_form(page, "k = 181"), "Change")
        press(page, "Enter")
    follow(item_form(one, "k = 1 overfits"), "Remove")
    press(one, "Enter")
    for first_keys in ([], ["1"]):
        start(two)
        assert two.locator(".item kbd").all_inner_texts() == [*first_keys, "2", "3"]
        expect(two.locator(".item", has_text="+0.75")).to_contain_text("It underfits 2")
        if not first_keys:
            follow(one, "Undo")
            press(one, "Enter")


def test_keys_do_the_same_after_a_click_and_b_goes_back_after_a_skip(room, visit):
    page = visit(room.out)
    first = start(page)
    press(page, "s")
    assert whose(page) != first
    press(page, "b")
    page.get_by_role("button", name="Full").click()
    press(page, "Enter")
    assert stored(room, first).points == 2


def test_a_comment_survives_other_pages_and_a_restart_until_it_is_saved(room, browser, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setattr("tests.support.desk.listen", lambda desk, _: server.listen(desk, port))
    with running_desk(room.out) as address:
        page = sign_in(browser, address)
        who = start(page)
        page.keyboard.type("1cHalf of <it>.")
        follow(page, "Show names")
        page.reload()
        expect(page.get_by_label("Comment")).to_have_value("Half of <it>.")
    with running_desk(room.out) as address:
        page.goto(address)
        page.get_by_label("Your name").fill("TA 1")
        press(page, "Enter")
        page.goto("/mark")
        follow(page.locator("#drafts"), "Question 1")
        press(page, "Enter")
        assert (stored(room, who).points, stored(room, who).mark.comment) == (1, "Half of <it>.")
        assert page.evaluate("localStorage.length") == 0
    page.context.close()


def test_like_answers_come_together_and_a_suggestion_is_no_mark_until_it_is_saved(tmp_path, visit):
    texts = ["Each point is its own neighbour."] * 3 + ["Each point is its own nearest neighbour."]
    texts += ["The largest class wins the vote.", "The largest class always wins the vote."]
    room = GradedClass(tmp_path, [(student(n), graded(answer=t)) for n, t in enumerate(texts)])
    page = visit(room.out)
    page.goto(f"/mark/{FIRST}/next")
    page.keyboard.type("1cMine alone.")
    press(page, "Control+Enter")
    expect(page.locator("#nearest")).to_contain_text(page.inner_text("#answer")[:12])
    marked = room.open().state().records.students_with("mark")
    page.keyboard.press("n")
    expect(page.locator("output")).to_have_text("1")
    expect(page.get_by_label("Comment")).to_have_value("")
    assert room.open().state().records.students_with("mark") == marked
    press(page, "m")
    for key in "f0":
        page.keyboard.press(key)
        press(page, "Enter")
    expect(page.locator("main")).to_contain_text("Every answer is marked")
    assert len({stored(room, f"student0{n}").points for n in range(3)}) == 1

    follow(page, "Are the marks even?")
    expect(page.locator(".pair")).to_have_count(1)
    assert all(mark in page.inner_text(".pair") for mark in ("2 / 2", "0 / 2"))
    expect(page.locator("tbody tr")).to_contain_text("TA 1")
    assert "student0" not in page.content()
