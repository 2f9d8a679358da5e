"""Uploads that need a real engine, but no match in a container."""

import resource
import zipfile

from sqlalchemy import update
from tests.containers import needs_containers
from tests.hosting import Cup
from tests.server.test_archives import saved
from tests.support import fairtick

from fairtick_server.backup.writing import back_up
from fairtick_server.containers.engine import connect
from fairtick_server.containers.images import inspect_image
from fairtick_server.storage.tables import submissions

pytestmark = needs_containers


def test_an_image_for_another_cpu_is_rejected_in_plain_words(tmp_path):
    with connect() as engine:
        report = Cup(tmp_path).submit("ada", saved(engine, architecture="s390x"), "image")
    assert report["status"] == "rejected"
    assert "wrong CPU architecture" in report["reason"]


def test_a_small_upload_cannot_fill_the_disk(tmp_path):
    with zipfile.ZipFile(tmp_path / "small.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for index in range(201):
            archive.writestr(f"{index}.py", bytes(1_000_000))
    report = Cup(tmp_path).submit("ada", (tmp_path / "small.zip").read_bytes(), "folder")
    assert report["reason"] == "A folder of this size may unpack to 200 MB at most."


def test_an_image_that_was_pruned_is_loaded_again(tmp_path):
    cup = Cup(tmp_path)
    cup.executor.broken = True
    with connect() as engine:
        assert cup.submit("ada", saved(engine), "image")["status"] == "delayed"
        [entrant] = cup.ask("GET", "leagues/cup-checks")["entrants"]
        image_id = f"sha256:{entrant['sha256']}"
        engine.api.remove_image(image_id)
        assert not inspect_image(engine, image_id)
        cup.catch_up(retry=True)
        assert inspect_image(engine, image_id)
        engine.api.remove_image(image_id)


def test_a_restore_loads_the_submitted_images(tmp_path, monkeypatch):
    cup = Cup(tmp_path)
    cup.executor.broken = True
    with connect() as engine:
        cup.submit("ada", saved(engine), "image")
        with cup.database.begin() as connection:  # this image could not pass a check
            made_ready = update(submissions).values(status="ready").returning(submissions.c.agent)
            image_id = connection.execute(made_ready).scalar_one()["target"]
        back_up(tmp_path / "cup.zip")
        engine.api.remove_image(image_id)
        monkeypatch.setenv("FAIRTICK_HOME", str(tmp_path / "new"))
        fairtick("restore", tmp_path / "cup.zip")
        assert inspect_image(engine, image_id)
        engine.api.remove_image(image_id)


def test_an_upload_that_the_disk_cannot_take_uses_no_quota_and_leaves_nothing(home, tmp_path):
    cup = Cup(tmp_path, ladder={"quota": 1})
    path, content = "competitions/cup/submissions?kind=file", bytes(51_000_000)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(content) - 1, limits[1]))
    try:
        refusal = cup.ask("POST", path, "ada", content=content)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (refusal["code"], "could not store" in refusal["message"]) == ("unavailable", True)
    assert list((home / "submissions").iterdir()) == []
    assert cup.ask("GET", "competitions/cup/allowance?kind=file", "ada")["left"] == 1
