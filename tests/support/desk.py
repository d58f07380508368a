"""The desk on a loopback port, and staff who visit it in a browser."""

import threading
from contextlib import closing, contextmanager

from waitress import wasyncore

from autograder.desk.server import listen
from autograder.desk.state import Desk
from tests.support.readers import read_html

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


@contextmanager
def running_desk(out):
    """Gives its address, token and all."""
    with closing(Desk(out)) as desk:
        server, address = listen(desk, 0)
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            yield address
        finally:
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
            thread.join(10)


def sign_in(browser, address, name="TA 1", **options):
    """A page in a browser profile of its own, at the desk's first page."""
    context = browser.new_context(
        base_url=address.partition("?")[0], **{"viewport": LAPTOP} | options
    )
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.goto(address)
    page.get_by_label("Your name").fill(name)
    press(page, "Enter")
    return page


def press(page, key):
    """A key that leads to another page."""
    with page.expect_navigation():
        page.keyboard.press(key)


def type_in(page, *texts):
    """One text for each field, from the one that has the focus, and then Enter."""
    for number, text in enumerate(texts):
        if number:
            page.keyboard.press("Tab")
        page.keyboard.type(text)
    press(page, "Enter")


def follow(within, name):
    """The link or button of this name, on a page or in a part of one."""
    named = [within.get_by_role(role, name=name) for role in ("link", "button")]
    with getattr(within, "page", within).expect_navigation():
        named[0].or_(named[1]).first.click()


def wait_for_job(page):
    page.locator("#live").wait_for(state="detached", timeout=300_000)
    page.wait_for_load_state()


def fields_of(response, form="form"):
    inputs = read_html(response.text).select(f"{form} input[type=hidden]")
    return {field["name"]: field["value"] for field in inputs}


def signed_in(app):
    client = app.test_client()
    csrf = fields_of(client.get("/?token=the-token", follow_redirects=True))["csrf"]
    client.post("/name", data={"csrf": csrf, "name": "TA 1"})
    return client, csrf
