"""Released versions' data, opened in place and carried through backups."""

import json
import shutil
import stat
from zipfile import ZipFile

import pytest
from sqlalchemy import func, select
from tests.hosting import Cup
from tests.postgres import needs_postgres, on_both_databases
from tests.released import RELEASED, VERSIONS, check_whole, unpack
from tests.support import fairtick, fairtick_json

from fairtick.replay import Replay
from fairtick_server.backup import rows
from fairtick_server.backup.manifest import KEPT_FILES, BackupError
from fairtick_server.backup.restoring import restore
from fairtick_server.backup.writing import back_up
from fairtick_server.leagues.runs import latest_runs
from fairtick_server.storage.database import open_database
from fairtick_server.storage.locks import holding_job
from fairtick_server.storage.tables import results


@pytest.fixture
def move(monkeypatch, tmp_path_factory):
    """Turns to a new data folder, and to the given database."""

    def move(url=""):
        home = tmp_path_factory.mktemp("home é")
        monkeypatch.setenv("FAIRTICK_HOME", str(home))
        monkeypatch.setenv("FAIRTICK_DATABASE_URL", url)
        return home

    return move


@pytest.fixture
def old_backup(move, tmp_path):
    """Of the first release's data, whose tables are older than today's."""
    unpack("0.1.0", home := move())
    manifest = back_up(tmp_path / "old.zip")
    assert manifest.revision == "0003"
    shutil.rmtree(home)
    return tmp_path / "old.zip"


def rewritten(path, change):
    """A copy of a backup, with each entry's content put through `change`; None drops it."""
    with ZipFile(path) as old, ZipFile(path.with_name("changed.zip"), "w") as new:
        for member in old.infolist():
            if (content := change(member.filename, old.read(member))) is not None:
                new.writestr(member, content)
    return path.with_name("changed.zip")


@pytest.mark.parametrize("version", VERSIONS)
def test_a_released_versions_data_and_replay_open_whole_and_its_league_resumes(home, version):
    Replay.load(RELEASED / f"{version}.replay").verify()
    unpack(version, home)
    cup = check_whole(version)
    cup.ask("POST", "leagues/unplayed/resume")
    cup.play()
    assert cup.ask("GET", "leagues/unplayed")["status"] == "finished"


@needs_postgres
def test_an_old_backup_moves_to_postgres_and_back(postgres_url, old_backup, move, tmp_path):
    move(postgres_url)
    open_database()  # as any command would have
    assert fairtick_json("restore", old_backup)["rows"]["submissions"] == 2
    check_whole("0.1.0")
    assert "submissions: 2" in fairtick("backup", tmp_path / "new.zip").stdout
    home = move()
    restore(tmp_path / "new.zip")
    check_whole("0.1.0")
    private = (tmp_path / "new.zip", home / "admin.token", home / "submissions")
    assert [stat.S_IMODE(path.stat().st_mode) & 0o77 for path in private] == [0, 0, 0]


@on_both_databases
def test_a_competition_goes_on_in_another_folder(database_url, move, tmp_path):
    old_home = move()
    old = Cup(tmp_path)
    old.submit("ada")
    back_up(tmp_path / "cup.zip")
    shutil.rmtree(old_home)
    move(database_url)
    restore(tmp_path / "cup.zip")
    cup = Cup(tmp_path)
    cup.tokens = old.tokens
    assert cup.submit("cy")["status"] == "ready"
    cup.close("final")
    cup.catch_up()
    assert cup.wins("final") == {"red #1": 1, "blue #2": 1}


@on_both_databases
def test_a_backup_is_of_one_moment_and_holds_up_no_writer(move, monkeypatch, tmp_path):
    cup, dump = Cup(tmp_path), rows.dump
    cup.submit("ada")

    def dump_while_playing(connection, table, file):
        if table.name == "attempts":
            assert cup.submit("cy")["status"] == "ready"
        return dump(connection, table, file)

    monkeypatch.setattr(rows, "dump", dump_while_playing)
    back_up(tmp_path / "cup.zip")
    move()
    restore(tmp_path / "cup.zip")
    database = open_database()
    with database.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(results)) == 2
    assert [run.played for run in latest_runs(database)] == [1]


@on_both_databases
def test_a_damaged_backup_changes_nothing_and_a_sound_one_can_follow(
    database_url, old_backup, move
):
    home = move(database_url)
    content = old_backup.read_bytes()
    in_a_file = content.replace(b"class Entry", b"class Entri")
    at = content.rindex(b"PK\1\2") + 10  # the last entry's method of compression
    copies = [content[:-100], in_a_file, content[:2000] + bytes(50) + content[2050:]]
    copies += [content[:at] + b"\x63" + content[at + 1 :]]
    for name, change in (
        ("games/mine/race.txt", lambda _: None),
        ("tables/replays.jsonl", lambda text: text.splitlines()[0]),
        ("tables/runs.jsonl", lambda text: text.replace(b"T", b"?", 1) + b"1"),
    ):
        edited = rewritten(old_backup, lambda n, text: change(text) if n == name else text)  # noqa: B023
        copies.append(edited.read_bytes())
    for damaged in copies:
        (home / "damaged.zip").write_bytes(damaged)
        with pytest.raises(BackupError, match="damaged"):
            restore(home / "damaged.zip")
        assert latest_runs(open_database()) == []
        assert not any((home / name).exists() for name in KEPT_FILES)
    restore(old_backup)
    with pytest.raises(BackupError, match="holds data"):
        restore(old_backup)
    assert len(latest_runs(open_database())) == 5


def test_nothing_is_overwritten(old_backup, move):
    home = move()
    (home / "admin.token").write_text("mine")
    (game := home / "games/mine/race.txt").parent.mkdir(parents=True)
    game.write_text("mine")
    with pytest.raises(BackupError, match=r"race\.txt differs"):
        restore(old_backup)
    game.unlink()
    with holding_job(open_database(), "runner"), pytest.raises(BackupError, match="stop it"):
        restore(old_backup)
    restore(old_backup)
    assert (home / "admin.token").read_text() == "mine"
    with pytest.raises(BackupError, match="exists already"):
        back_up(old_backup)


def test_a_backup_from_a_newer_version_or_with_a_path_that_climbs_is_refused(old_backup, move):
    def newer(name, content):
        is_manifest = name == "manifest.json"
        return json.dumps(json.loads(content) | {"revision": "9999"}) if is_manifest else content

    move()
    with pytest.raises(BackupError, match="upgrade"):
        restore(rewritten(old_backup, newer))
    with ZipFile(old_backup, "a") as archive:
        archive.writestr("games/../../outside", "")
    with pytest.raises(BackupError, match="damaged"):
        restore(old_backup)


def test_a_backup_of_the_wrong_place_says_so(home, tmp_path):
    with pytest.raises(BackupError, match="database is empty"):
        back_up(tmp_path / "nothing.zip")
    assert list(tmp_path.iterdir()) == []
    unpack("0.1.0", home)
    shutil.rmtree(home / "submissions")
    with pytest.raises(BackupError, match="lacks the files of 2"):
        back_up(tmp_path / "partial.zip")
