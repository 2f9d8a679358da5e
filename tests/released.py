"""Installations as released versions left them, and what each said of its data at the time."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from tests.hosting import Cup

from fairtick.replay import Replay
from fairtick_server.app import create_app

RELEASED = Path(__file__).parent / "fixtures" / "released"
VERSIONS = sorted(path.stem for path in RELEASED.glob("*.replay"))


def unpack(version: str, home: Path) -> None:
    shutil.unpack_archive(RELEASED / f"{version}.tar.gz", home)


def check_whole(version: str) -> Cup:
    """Open the test's database, and require every answer that the version gave of it."""
    told = json.loads(gzip.decompress((RELEASED / f"{version}.json.gz").read_bytes()))
    cup = Cup.of(create_app(workers=1), told["tokens"])
    for path, answer in told["answers"].items():
        _require(answer, cup.ask("GET", path), path)
        if path.endswith("/logs"):
            Replay.from_bytes(cup.request("GET", path.replace("logs", "replay")).content).verify()
    assert cup.ask("GET", "me", "ada")["teams"] == {"cup": "red"}
    assert "mine/race" in cup.request("GET", "games").text
    return cup


def _require(old, new, where: str) -> None:
    """A later version may say more, and round otherwise."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), (where, new)
        for key, value in old.items():
            _require(value, new[key], f"{where}.{key}")
    elif isinstance(old, list):
        assert len(old) == len(new), where
        for value, new_value in zip(old, new, strict=True):
            _require(value, new_value, where)
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old), where
