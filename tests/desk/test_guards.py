"""Each refusal comes with a control: the same request, done properly, works."""

import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from autograder.desk.app import create_app
from autograder.desk.state import Desk
from autograder.desk.turns import SECONDS_HELD, Turns
from tests.support.desk import fields_of, signed_in
from tests.support.graded_class import FIRST


@pytest.fixture
def app(room):
    desk = Desk(room.out)
    yield create_app(desk, "the-token")
    desk.close()


def addresses(app, method):
    rules = [rule.rule for rule in app.url_map.iter_rules() if method in rule.methods]
    known = {"<student>": "student01", "<name>": FIRST, "<path:filename>": "desk.css"}
    return [re.sub("<.*?>", lambda part: known.get(part[0], "1"), rule) for rule in rules]


@pytest.mark.parametrize("query", ["", "?token=", "?token=the-toke", "?token=é"])
def test_without_the_token_no_address_shows_anything(app, query):
    for method in ("GET", "POST"):
        for address in addresses(app, method):
            response = app.test_client().open(address + query, method=method)
            assert (response.status_code, response.mimetype) == (403, "text/plain"), address
    assert "student01" in signed_in(app)[0].get("/").text


def test_the_token_leaves_the_address_for_a_cookie_that_scripts_cannot_read(app):
    response = app.test_client().get("/history?marks=yes&token=the-token")
    assert response.location == "http://localhost/history?marks=yes"
    cookie = response.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and "the-token" not in cookie


def test_a_cookie_of_an_earlier_desk_opens_nothing(app):
    name = app.config["SESSION_COOKIE_NAME"]
    cookie = signed_in(app)[0].get_cookie(name).value
    for desk, status in ((app, 200), (create_app(app.extensions["desk"], "new"), 403)):
        client = desk.test_client()
        client.set_cookie(desk.config["SESSION_COOKIE_NAME"], cookie)
        assert client.get("/").status_code == status


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:9", 302), ("127.0.0.1", 302), ("desk.invalid", 400), ("localhost.invalid", 400)],
)
def test_only_local_host_names_are_answered(app, host, status):
    assert app.test_client().get("/?token=the-token", headers={"Host": host}).status_code == status


def test_a_change_needs_this_browsers_csrf_token(app, room):
    (client, csrf), (_, anothers) = signed_in(app), signed_in(app)
    change = {"do": "extra", "student": "student01", "points": "1", "reason": "Why"}
    confirmed = fields_of(client.post("/change", data=change | {"csrf": csrf}))
    for address in addresses(app, "POST"):
        for wrong in ("", anothers, "the-token"):
            assert client.post(address, data=confirmed | {"csrf": wrong}).status_code == 403
    assert room.open().history() == []
    assert client.post("/change", data=confirmed).status_code == 303
    assert len(room.open().history()) == 1


@pytest.mark.parametrize(
    "back", ["//desk.invalid", "/\\desk.invalid", "/\t/x", "http://desk.invalid"]
)
def test_a_form_leads_back_only_to_the_desk(app, back):
    client, csrf = signed_in(app)
    for asked, reached in ((back, "/"), ("/history", "/history")):
        form = {"csrf": csrf, "name": "TA 1", "back": asked}
        assert client.post("/name", data=form).location == reached


def test_bad_input_gets_a_page_that_explains_and_stores_nothing(app, room):
    client, csrf = signed_in(app)
    for address in [*addresses(app, "GET"), "/?page=-1&sort=x", "/students/../code"]:
        assert client.get(address).status_code < 500, address
    change = {
        "csrf": csrf,
        "do": "override",
        "student": "student01",
        "target": "total",
        "reason": "r",
    }
    for wrong, words in [
        ({"points": "ten"}, "not a number"),
        ({"points": "nan"}, "not a number"),
        ({"points": ""}, "Type the points"),
        ({"points": "101"}, "from 0 to 100"),
        ({"points": "1", "student": "nobody"}, "No student"),
        ({"points": "1", "target": ""}, "Choose what"),
        ({"do": "undo", "number": "9"}, "no decision 9"),
    ]:
        response = client.post("/change", data=change | wrong)
        assert response.status_code == 400 and words in response.text, wrong
    assert client.post("/change", data=change | {"points": "7,5"}).status_code == 200
    assert room.open().history() == []


def test_an_answer_left_open_is_handed_out_again(monkeypatch):
    turns, now = Turns(), [0]
    monkeypatch.setattr("autograder.desk.turns.monotonic", lambda: now[0])
    taken = [turns.take(marker, marker, FIRST, "abcd") for marker in "12345"]
    assert taken == ["a", "b", "c", "d", None]
    now[0] += SECONDS_HELD + 1
    assert turns.take("5", "5", FIRST, "abcd") == "a"


@contextmanager
def served(out):
    """The command itself, with a signed-in session at it."""
    command = [sys.executable, "-m", "autograder", "serve", out, "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stdout if "?token=" in line).strip()
            staff = requests.Session()
            staff.trust_env = False
            first = staff.get(address)
            staff.post(first.url, fields_of(first) | {"name": "TA 1"})
            yield process, staff, address
        finally:
            if process.poll() is None:
                process.kill()


def mark_one(staff, address, score):
    page = staff.get(f"{address.partition('?')[0]}mark/{FIRST}/next")
    form = fields_of(page, "form[data-most]") | {"score": score}
    assert f"Stored {score} / 2" in staff.post(page.url, form).text


@pytest.mark.slow
def test_it_listens_on_loopback_and_a_kill_loses_no_mark(room):
    with served(room.out) as (process, staff, first_address):
        listening = [c.laddr for c in process.net_connections() if c.status == "LISTEN"]
        assert listening == [("127.0.0.1", urlsplit(first_address).port)]
        mark_one(staff, first_address, "1.5")
        process.kill()
    assert not (room.out / "grades.csv").exists()
    with served(room.out) as (process, staff, address):
        assert "95.5" in room.grades("score").values() or "75.5" in room.grades("score").values()
        assert urlsplit(address).query != urlsplit(first_address).query
        mark_one(staff, address, "0.5")
        process.send_signal(signal.SIGTERM)
        assert "autograder serve" in process.stdout.read() and process.wait() == 0
    assert sorted(float(row["mark"]) for row in room.rows("marking.csv") if row["mark"]) == [
        0.5,
        1.5,
    ]


def test_a_port_in_use_or_a_folder_with_no_class_is_named(room):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in room.refused("serve", "--port", taken.getsockname()[1])
    room.out = room.folder / "mistyped"
    assert "holds no class" in room.refused("serve") and not room.out.exists()
