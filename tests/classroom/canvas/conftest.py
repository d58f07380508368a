import io

import pytest

from autograder.cli import main
from autograder.platforms.canvas import client
from tests.support.fake_canvas import TOKEN, FakeCanvas


@pytest.fixture(autouse=True)
def token_and_no_pauses(monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(client, "PAUSES", (0, 0, 0))


@pytest.fixture
def canvas():
    with FakeCanvas(students=3) as canvas:
        yield canvas
        assert not [seen for seen in canvas.log if seen.host == "storage" and seen.has_token]


@pytest.fixture
def command(capsys, monkeypatch):
    def run(*arguments, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        capsys.readouterr()
        outcome = main(["canvas", *map(str, arguments)])
        shown = "".join(capsys.readouterr())
        assert outcome == status, shown
        assert TOKEN not in shown
        assert "verifier" not in shown
        return shown

    return run
