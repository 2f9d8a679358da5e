from pathlib import Path

import pytest
from tests.postgres import database_url, postgres, postgres_url  # noqa: F401


@pytest.fixture(autouse=True)
def home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Every test has a data folder of its own, and never sees the developer's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("FAIRTICK_HOME", str(folder))
    monkeypatch.setenv("FAIRTICK_RUN_FOLDER", str(tmp_path_factory.mktemp("run")))
    monkeypatch.delenv("FAIRTICK_DATABASE_URL", raising=False)
    return folder
