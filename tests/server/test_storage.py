import stat

import pytest
from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError
from tests.postgres import on_both_databases
from tests.support import write_agent, write_league

import fairtick_migrations
from fairtick.replay import SeatResult
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runs import find_run, get_run, set_status
from fairtick_server.matches.store import store_attempts, unplayed_matches
from fairtick_server.playing.spec import MatchRecord
from fairtick_server.storage.database import StorageError, open_database
from fairtick_server.storage.tables import metadata

SEAT = SeatResult(agent="idle", outcome="loss", score=0, ending="finished", late_moves=0)
RECORD = MatchRecord(ticks=1, objectives=[0], seats=[SEAT], logs=[""], replay=b"")


@on_both_databases
def test_the_migrations_make_exactly_the_tables():
    with open_database().connect() as connection:
        config = fairtick_migrations.configure(connection, metadata)
        command.check(config)  # raises if they differ
    history = [each.revision for each in ScriptDirectory.from_config(config).walk_revisions()]
    assert tuple(reversed(history)) == fairtick_migrations.REVISIONS


def test_only_its_owner_can_read_the_database(home):
    open_database()
    assert {stat.S_IMODE(file.stat().st_mode) for file in home.glob("*.sqlite*")} == {0o600}


@on_both_databases
def test_a_newer_database_is_refused():
    with open_database().begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="newer Fairtick"):
        open_database()


def test_a_damaged_database_is_named_as_the_cause(home):
    (home / "fairtick.sqlite").write_text("not a database, " * 100)
    with pytest.raises(StorageError, match="not a database"):
        open_database()


@on_both_databases
def test_a_match_has_one_result_and_a_void_attempt_is_none(tmp_path):
    database = open_database()
    run_id = launch(database, plan_file(write_league(tmp_path)))
    first, second, *rest = unplayed_matches(database, run_id)
    assert store_attempts(database, run_id, {first.id: RECORD, second.id: "worker died"}) == 1
    with pytest.raises(IntegrityError):
        store_attempts(database, run_id, {second.id: RECORD, first.id: RECORD})
    assert unplayed_matches(database, run_id) == [second, *rest]
    assert get_run(database, run_id).played == 1


@on_both_databases
def test_only_the_unfinished_run_of_the_very_same_plan_is_resumed(tmp_path):
    database = open_database()
    league = write_league(tmp_path, agents=["mine.py"])

    def launch_with(action):
        write_agent(tmp_path, "mine", f"return {action!r}")
        launch(database, plan_file(league))
        return find_run(database, "spring")

    assert [launch_with(action).run for action in ("UP", "UP", "DOWN", "UP")] == [1, 1, 2, 1]
    finished = launch_with("UP")
    set_status(database, finished, "finished")
    again = launch_with("UP")
    assert again.run == 3
    assert again.seed != finished.seed
