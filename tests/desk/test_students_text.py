"""What students wrote is shown well, and does nothing. Every address is the test's own listener."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from markupsafe import Markup

from autograder.desk import listings
from autograder.desk.guards import HEADERS
from autograder.desk.pages.answer_rows import handle_of
from autograder.reports import prose
from autograder.results import Hold, Location
from tests.support.bundled import ASSIGNMENT
from tests.support.desk import PHONE, running_desk, sign_in
from tests.support.graded_class import FIRST, QUESTIONS, GradedClass, graded, student
from tests.support.readers import read_html
from tests.support.results import check

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
MACROS = "\\a" * 13, "\\b" * 13
ANSWER_PAGE = f"/mark/{FIRST}/answers/{handle_of(FIRST, 'student01')}"


@pytest.fixture
def listener():
    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_error(404)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.asked, server.address = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def active_text(address):
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="window.ran=1"><image href="{address}/svg"/></svg>'
    return (
        f'<script>window.ran=1</script><img src="{address}/img" onerror="window.ran=1">{svg}'
        f'<link rel="stylesheet" href="{address}/css"><p style="background:url({address}/bg)">p</p>\n\n'
        f"![x]({address}/markdown) [link]({address}/link) $\\href{{{address}/math}}{{x}}$ "
        f"![s](data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}) {'W' * 300}"
    )


def class_with(folder, text):
    result = graded(20, answer=text, notes=[text])
    place = Location(file="<img src=x>.py", line=1)
    result.checks[1] = result.checks[1].model_copy(
        update={"message": text, "hint": text, "traceback": text, "location": place}
    )
    files = dict.fromkeys(("knn.py", place.file), f"def majority_vote(): {text}")
    result.holds = [Hold(cause="notebook", message=text)]
    return GradedClass(folder, [(student(1, name=text, warnings=[text]), result, files)])


@pytest.mark.slow
def test_no_page_runs_or_fetches_students_text_or_is_wider_than_a_phone(tmp_path, visit, listener):
    page = visit(class_with(tmp_path, active_text(listener.address)).out, viewport=PHONE)
    cause = page.locator("#causes a").first.get_attribute("href")
    own = [f"/students/student01{rest}" for rest in ("", "/code", "/settle", "/match")]
    for address in [
        "/",
        cause,
        *own,
        "/mark",
        f"/mark/{FIRST}",
        "/finish",
        "/files",
        "/everyone",
        ANSWER_PAGE,
    ]:
        assert page.goto(address).status == 200
        assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 360], (
            address
        )
    assert "<script>window.ran=1</script>" in page.inner_text("#answer")
    assert listener.asked == []


@pytest.mark.slow
def test_the_policy_and_the_cleaning_each_suffice_alone(tmp_path, browser, listener, monkeypatch):
    room = class_with(tmp_path, active_text(listener.address))
    for has_policy, is_cleaned in ((True, False), (False, True), (False, False)):
        with monkeypatch.context() as patch:
            if not has_policy:
                patch.delitem(HEADERS, "Content-Security-Policy")
            if not is_cleaned:
                patch.setattr(prose, "rendered", lambda text, pictures=None: Markup(text))
            with running_desk(room.out) as address:
                page = sign_in(browser, address)
                page.goto(ANSWER_PAGE)
                acted = (page.evaluate("window.ran === 1"), "/img" in listener.asked)
                page.context.close()
        assert acted == (not (has_policy or is_cleaned),) * 2


@pytest.mark.slow
def test_an_answer_shows_its_markdown_formula_and_pasted_picture(tmp_path, visit):
    text = "**Bold** $\\frac{61}{181}$ ![plot](attachment:my%20plot.png)"
    cell = {"cell_type": "markdown", "id": QUESTIONS[0].cell_id, "source": text}
    cell["attachments"] = {"my plot.png": {"image/png": PIXEL}}
    files = {ASSIGNMENT.notebook: json.dumps({"cells": [cell]})}
    room = GradedClass(tmp_path, [(student(1), graded(answer=text), files)])
    page = visit(room.out)
    page.goto(ANSWER_PAGE)
    assert page.inner_text("#answer strong") == "Bold"
    above, below = (n.bounding_box()["y"] for n in page.locator("#answer mfrac mn").all())
    assert above < below
    assert page.locator("#answer img").evaluate("picture => picture.naturalWidth") == 1


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("<unk> is rare, and k<n", "<unk> is rare, and k<n"),
        ("It costs \\$5 or \\$6.", "It costs $5 or $6."),
        ("$x^1^2$", "x^1^2"),
        ("$k<n$", "k<n"),
        ("$\\def\\a{\\a\\a}\\a$", "\\def\\a{\\a\\a}\\a"),
        ("[this](notes.md)", "this (notes.md)"),
        ("![plot](plot.png)", "not in the notebook: plot.png"),
        ("<!-- aside --> kept", "kept"),
    ],
)
def test_nothing_that_a_student_wrote_is_lost_to_the_marker(typed, shown):
    assert shown in read_html(prose.rendered(typed)).text


@pytest.mark.parametrize(
    "typed",
    [
        '$\\char"D800$ $\\char0 x$',
        f"$x$ &#xe000;{'9' * 5000}&#xe001; &#xe000;0&#xe001;",
        "".join(
            f"$\\def\\a{{{'x' * 100}}}\\def\\b{{{MACROS[0]}}}{MACROS[1]}{n}$ " for n in range(20)
        ),
    ],
    ids=["odd characters", "our own marks", "macros that grow"],
)
def test_an_odd_formula_leaves_a_whole_page_of_bounded_size(typed):
    html = prose.rendered(typed)
    assert html.count("<math") == html.count("</math>") > 0 and len(html.encode()) < 500_000


def test_a_failure_shows_the_last_definition_and_the_failing_line_even_in_broken_code():
    code = {
        "metrics.py": "def f1(): ...\n\x0c\ndef f1(\n    a,\n):\n# note\n    return (1 +* 2)\n\nx = 1\n",
        "helpers.py": "\n" * 20 + "boom()\n" + "\n" * 20 + "end\n",
    }
    places = [Location(file="metrics.py", line=7), Location(file="helpers.py", line=21)]
    own, helper = listings.behind([check("f1", "error", location=p) for p in places], code)
    assert [line.number for line in own.lines] == [3, 4, 5, 6, 7]
    marked = [line for shown in (own, helper) for line in shown.lines if line.kind == "marked"]
    assert [read_html(line.html).text.strip() for line in marked] == ["return (1 +* 2)", "boom()"]
    assert len(helper.lines) == 9
