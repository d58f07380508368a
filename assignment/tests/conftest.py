import os

import pytest
from selfcheck import FOLDER
from selfcheck.progress import Progress


def pytest_configure(config):
    os.environ["MPLBACKEND"] = "agg"  # A stray plt.show() must not wait for a window to close.
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # Or scikit-learn starts a process to count cores.
    config.pluginmanager.register(Progress(), "progress")


@pytest.fixture
def progress(pytestconfig):
    return pytestconfig.pluginmanager.get_plugin("progress")


@pytest.fixture(autouse=True)
def beside_your_modules(monkeypatch):
    monkeypatch.chdir(FOLDER)
