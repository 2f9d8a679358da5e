import gc
import signal
from pathlib import Path

import pytest
from tests.containers import needs_containers
from tests.postgres import database_url, postgres, postgres_url  # noqa: F401

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Containers are pinned to cores, so their tests take turns. They take longest, so go first."""

    def has_containers(item):
        return needs_containers.mark in item.iter_markers("skipif")

    items.sort(key=has_containers, reverse=True)
    for item in items:
        group = "containers" if has_containers(item) else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks every library and every test


@pytest.fixture(autouse=True)
def home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Every test has a data folder of its own, and never sees the developer's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FAIRTICK_HOME", str(folder))
    monkeypatch.setenv("FAIRTICK_RUN_FOLDER", str(tmp_path_factory.mktemp("run")))
    monkeypatch.delenv("FAIRTICK_DATABASE_URL", raising=False)
    return folder
