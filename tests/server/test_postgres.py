"""Where Postgres and SQLite differ by nature, and must not in effect."""

import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from tests.hosting import Cup
from tests.postgres import PASSWORD, needs_postgres, on_both_databases
from tests.support import fairtick, write_league

from fairtick.replay import SeatResult
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runs import get_run, latest_runs
from fairtick_server.matches.queries import get_kept, get_match
from fairtick_server.matches.store import store_attempts, unplayed_matches
from fairtick_server.playing.spec import MatchRecord
from fairtick_server.storage.database import StorageError, open_database
from fairtick_server.storage.locks import holding_job


def at_once(job, times=4):
    with ThreadPoolExecutor(times) as threads:
        return list(threads.map(lambda _: job(), range(times)))


@needs_postgres
@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_every_usual_scheme_selects_postgres(postgres_url, monkeypatch, home, scheme):
    monkeypatch.setenv("FAIRTICK_DATABASE_URL", postgres_url.replace("postgresql", scheme, 1))
    assert latest_runs(open_database()) == []
    assert not list(home.glob("*.sqlite"))


@pytest.mark.parametrize(
    "url",
    [
        "host=127.0.0.1 password=hunter2",
        "postgresql://me:a@hunter2@127.0.0.1/db",
        "postgresql://me:a@b/hunter2@127.0.0.1/db",
        "postgresql://me:hunter2/db",
        "mysql://me:hunter2@127.0.0.1/db",
        "sqlite://",
        "sqlite://me:hunter2@/db",
        "sqlite+other:///db",
        "sqlite:///db?timeout=hunter2",
        "postgresql:///db?port=hunter2",
        "postgresql:///hunter2\udcff",
    ],
)
def test_a_bad_url_is_explained_and_never_quoted(monkeypatch, url):
    monkeypatch.setenv("FAIRTICK_DATABASE_URL", url)
    with pytest.raises(StorageError, match="must look like") as caught:
        open_database()
    assert "hunter2" not in str(caught.value)


@needs_postgres
def test_a_wrong_password_is_named_as_the_cause_and_not_shown(postgres_url, monkeypatch):
    monkeypatch.setenv("FAIRTICK_DATABASE_URL", postgres_url.replace(PASSWORD, "hunter2"))
    message = fairtick("leaderboard", "spring", code=1).stderr
    assert ("password authentication failed" in message, "hunter2" in message) == (True, False)


def test_a_missing_driver_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.setenv("FAIRTICK_DATABASE_URL", f"postgresql:///db?host={tmp_path}")
    with pytest.raises(StorageError, match=r"\.\[postgres\]"):
        open_database()


@needs_postgres
def test_a_database_that_cannot_hold_every_name_is_refused(postgres, monkeypatch):
    with postgres.database("TEMPLATE template0 ENCODING LATIN1") as url:
        monkeypatch.setenv("FAIRTICK_DATABASE_URL", url)
        with pytest.raises(StorageError, match="LATIN1; create it with UTF8"):
            open_database()


@on_both_databases
def test_starting_and_launching_at_once_migrates_once_and_makes_one_run(tmp_path):
    plan = plan_file(write_league(tmp_path))
    assert at_once(lambda: launch(open_database(), plan)) == [1] * 4
    run = get_run(open_database(), 1)
    assert (run.planned, run.created_at.utcoffset()) == (4, timedelta(0))


@on_both_databases
def test_any_text_from_an_agent_is_stored(tmp_path):
    database = open_database()
    run_id = launch(database, plan_file(write_league(tmp_path)))
    first, second, *_ = unplayed_matches(database, run_id)
    seat = SeatResult(agent="idle", outcome=None, score=0, ending="crashed", late_moves=0)
    seat.reason = "raised \0é\ud800"
    record = MatchRecord(ticks=1, objectives=[0], seats=[seat], logs=["a\0b"], replay=b"\0")
    store_attempts(database, run_id, {first.id: record, second.id: "void \0"})
    assert get_match(database, first.id).seats[0].reason == "raised \ufffdé\ufffd"
    assert get_kept(database, first.id) == (run_id, b"\0", ["a\0b"])


@on_both_databases
def test_names_are_in_the_same_order(tmp_path):
    cup = Cup(tmp_path)
    for name in ("émile", "zoe", "_tutor"):
        cup.ask("POST", "admins", json={"name": name})
    names = [each["name"] for each in cup.ask("GET", "accounts")]
    assert (names[0], *names[-2:]) == ("_tutor", "zoe", "émile")


@on_both_databases
def test_one_process_at_a_time_has_a_job():
    ours, theirs = open_database(), open_database()
    with holding_job(ours, "runner") as first:
        with holding_job(theirs, "runner") as second, holding_job(theirs, "host") as other:
            assert [each.is_held() for each in (first, second, other)] == [True, False, True]
        with holding_job(ours, "runner") as again:
            assert not again
    with holding_job(theirs, "runner") as freed:
        assert freed


@needs_postgres
def test_a_restart_takes_the_lock_from_its_holder_who_can_tell(postgres, postgres_url):
    ours, theirs = open_database(), open_database()
    with holding_job(ours, "runner") as first:
        postgres.kill()
        postgres.start()
        with holding_job(theirs, "runner") as second:
            assert [first.is_held(), first.is_held(), second.is_held()] == [False, False, True]
        assert latest_runs(ours) == []
        postgres.stop()
    with pytest.raises(StorageError, match="connection"):
        latest_runs(ours)
    postgres.start()
    with holding_job(ours, "runner") as anew:
        assert anew.is_held()
