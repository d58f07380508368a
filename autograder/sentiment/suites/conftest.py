"""This assignment's own `draw`. Run by plain pytest, the suites check the reference."""

import pytest

from autograder.course import practice_course
from autograder.judge.cases.recording import Fixtures, InputSource, Recording
from autograder.sentiment.suites.draw import Draw


def pytest_configure(config: pytest.Config) -> None:
    if not any(isinstance(plugin, Recording) for plugin in config.pluginmanager.get_plugins()):
        recording = Recording(practice_course(), InputSource(seed=0), cache=None)
        config.pluginmanager.register(recording)
        config.pluginmanager.register(Fixtures(recording))


@pytest.fixture
def draw(recording: Recording, request: pytest.FixtureRequest) -> Draw:
    return Draw(recording.inputs, request.node.name)
