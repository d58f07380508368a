"""The desk's last step sends to Canvas what staff saw, and only after their yes."""

import pytest
from playwright.sync_api import expect

from tests.support.canvas_class import pulled_class
from tests.support.desk import follow, wait_for_job
from tests.support.fake_canvas import TOKEN, FakeCanvas


@pytest.mark.full
def test_the_plan_is_shown_and_then_sent_once(tmp_path, visit, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with FakeCanvas(students=2) as canvas:
        room = pulled_class(tmp_path, canvas)
        page = visit(room.out)

        def press(button):
            follow(page, button)
            wait_for_job(page)
            assert TOKEN not in page.content()
            return page.locator("main")

        page.goto("/finish")
        expect(press("Show what would be sent")).to_contain_text("To send: 2 grades")
        room.run("override", "101", "--total", "--points", 70, "--reason", "Agreed")
        expect(press("Yes, send it")).to_contain_text("something changed after you looked")
        assert not any(canvas.scores().values())
        expect(press("Yes, send it")).to_contain_text("Sent to Canvas")
        page.goto("/finish")
        expect(press("Show what would be sent")).to_contain_text("Up to date: 2")
        assert canvas.scores() == {101: 70, 102: 56}
        assert [len(canvas.comments(user)) for user in (101, 102)] == [1, 1]
