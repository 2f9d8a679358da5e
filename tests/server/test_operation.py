"""Health, metrics, the log, and stopping."""

import signal
from concurrent.futures import Future
from dataclasses import replace
from threading import Thread

import httpx
from prometheus_client.parser import text_string_to_metric_families
from tests.hosting import SECRET, Cup
from tests.postgres import PASSWORD, needs_postgres, on_both_databases
from tests.support import is_running, serving, wait_until, write_agent, write_league

from fairtick.api import Client
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.leagues.runs import get_run
from fairtick_server.matches.store import store_attempts, unplayed_matches
from fairtick_server.referee.match import STALLED
from fairtick_server.storage.database import open_database

ROOT = "http://127.0.0.1"


def metrics_of(text):
    """By name and labels' values."""
    return {
        (sample.name.removeprefix("fairtick_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


@on_both_databases
def test_metrics_follow_the_queue_and_the_matches(tmp_path):
    cup = Cup(tmp_path)
    run_id = launch(cup.database, plan_file(write_league(tmp_path)))
    first, second, *_ = unplayed_matches(cup.database, run_id)
    store_attempts(cup.database, run_id, {first.id: f"{STALLED} put ...", second.id: "It died."})
    before = metrics_of(cup.request("GET", f"{ROOT}/metrics", None).text)
    assert (before["queued_matches",], before["runs", "queued"]) == (4, 1)
    real_submit = cup.executor.submit

    def with_hiccups(play, spec):
        record, future = real_submit(play, spec).result(), Future()
        record.seats[0].late_moves = 2
        future.set_result(replace(record, stalled_moves=3))
        return future

    cup.executor.submit = with_hiccups
    cup.play()
    cup.upload("ada")
    for _ in range(2):
        after = metrics_of(cup.request("GET", f"{ROOT}/metrics", None).text)
        assert [after["matches_total", each] for each in ("played", "stalled", "void")] == [4, 1, 1]
        assert (after["late_moves_total",], after["stalled_moves_total",]) == (8, 12)
        assert (after["queued_matches",], after["queued_submissions",]) == (0, 1)
        assert after["seats_total", "finished"] == 4


def test_no_request_adds_a_label_of_its_own(tmp_path):
    cup = Cup(tmp_path)
    for method, path in [("GET", f"leagues/{SECRET}"), ("GET", SECRET), (SECRET, "leagues")] * 2:
        cup.request(method, path, None)
    text = cup.request("GET", f"{ROOT}/metrics", None).text
    assert SECRET not in text.lower()
    assert metrics_of(text)["request_seconds_count", "GET", "/api/v1/leagues/{league}", "4xx"] == 2


def test_a_server_whose_runner_has_died_is_unhealthy(tmp_path):
    cup = Cup(tmp_path)
    cup.app.state.threads = [Thread(name="league runner")]
    reply = cup.request("GET", f"{ROOT}/healthz", None)
    assert (reply.status_code, "league runner has stopped" in reply.text) == (503, True)


@needs_postgres
def test_a_server_outlasts_its_database_and_says_when_it_is_gone(home, postgres, postgres_url):
    with serving(home) as server, httpx.Client(base_url=server.url, timeout=60) as client:
        assert client.get("healthz").json() == {"status": "ok"}
        postgres.stop()
        replies = [client.get(path) for path in ("healthz", "api/v1/leagues")]
        assert {(each.status_code, each.json()["code"]) for each in replies} == {
            (503, "unavailable")
        }
        page = client.get("")
        assert (page.status_code, "<h1>Service unavailable" in page.text) == (503, True)
        assert str(postgres.folder) not in replies[0].text + page.text
        assert metrics_of(client.get("metrics").text)["database_up",] == 0
        postgres.start()
        assert client.get("healthz").status_code == 200
        server.process.terminate()
        log = server.process.communicate()[1]
    assert "The database failed" in log
    assert not any(each in log for each in (PASSWORD, "Traceback"))


def test_sigterm_stops_a_server_cleanly_and_its_log_names_matches_and_no_token(home, tmp_path):
    note, gate = tmp_path / "process", tmp_path / "gate"
    waiting = f"""
        open({str(note)!r}, "w").write(str(os.getpid()))
        while not os.path.exists({str(gate)!r}): time.sleep(0.02)
        return "UP"
    """
    telling = f"return open({str(home / 'admin.token')!r}).read()[:-1]"
    agents = [write_agent(tmp_path, "telling", telling), write_agent(tmp_path, "waiting", waiting)]
    database = open_database()
    league = write_league(tmp_path, agents=agents, levels=[0], join_seconds=600)
    run_id = launch(database, plan_file(league))
    with serving(home) as server:
        wait_until(lambda: note.exists() and note.read_text() and get_run(database, run_id).played)
        server.process.send_signal(signal.SIGTERM)
        log = server.process.communicate()[1]
    assert server.process.returncode == 0
    assert "Match 1: 'telling' disqualified: \"sent '[token]'" in log
    assert not any(each in log for each in (server.token, "Traceback", "Warning"))
    wait_until(lambda: not is_running(int(note.read_text())))

    gate.touch()
    with serving(home) as server, Client(server.url) as client:
        wait_until(lambda: client.run("spring").status == "finished")
        assert [each.seats[0].ending for each in client.matches("spring")] == [
            "disqualified",
            "finished",
        ]
