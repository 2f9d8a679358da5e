import csv
import io

import pytest
from tests.hosting import Cup, agent, hours, write_competition
from tests.postgres import on_both_databases
from tests.support import CORRIDOR, write_league

from fairtick_server.competitions.file import plan_competition_file
from fairtick_server.errors import BusyError, ConflictError, InvalidError, QuotaError
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file

LOSER = agent("LEFT")
CRASHER = agent(top="print('goodbye'); raise SystemExit(1)")

pytestmark = on_both_databases


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path)


def test_the_ladder_ranks_each_teams_entry_and_a_team_can_go_back(cup):
    cup.catch_up()
    assert cup.wins("ladder") == {}
    assert [cup.submit("ada")["status"], cup.submit("cy")["status"]] == ["ready", "ready"]
    assert cup.submit("bo", LOSER)["entered"]
    assert cup.wins("ladder") == {"blue #2": 1, "red #3": 0}

    assert cup.ask("POST", "submissions/1/enter", "cy")["code"] == "not_found"
    assert cup.ask("POST", "submissions/1/enter", "bo")["entered"]
    assert cup.wins("ladder") == {"blue #2": 1, "red #1": 1}
    own = cup.ask("GET", "competitions/cup/submissions", "ada")
    assert [(each["id"], each["entered"]) for each in own] == [(1, True), (3, False)]


def test_a_rejected_submission_has_its_reason_and_log_and_replaces_nothing(cup):
    cup.submit("ada")
    report = cup.submit("ada", CRASHER)
    assert (report["status"], report["entered"]) == ("rejected", False)
    assert report["reason"].startswith("In its check match, the agent ")
    assert "goodbye" in report["log"]
    assert cup.ask("POST", "submissions/2/enter", "ada")["code"] == "conflict"
    assert cup.wins("ladder") == {"red #1": 1}


def test_a_team_reads_its_own_logs_and_times_and_no_others(cup):
    report = cup.submit("ada")
    assert report["log"].count("at") == len(report["times"]["charged"]) == 6
    [match] = cup.ask("GET", "leagues/cup-ladder/matches", None)["matches"]
    path = f"matches/{match['id']}"
    assert cup.ask("GET", f"{path}/logs", "bo") == [report["log"]]
    assert len(cup.ask("GET", f"{path}/times", "bo")[0]["charged"]) == 6
    assert cup.ask("GET", f"{path}/logs", "cy")["code"] == "forbidden"
    assert cup.ask("GET", "submissions/1", "cy")["code"] == "not_found"
    assert cup.ask("GET", "competitions/cup/submissions?team=red", "cy") == []
    assert cup.ask("GET", "leagues/cup-checks/matches", "cy")["code"] == "withheld"


def test_teams_take_turns_on_the_ladder_and_every_match_has_its_own_key(tmp_path):
    cup = Cup(tmp_path, ladder={"repeats": 2})
    cup.catch_up()
    cup.ask("POST", "leagues/cup-ladder/pause")
    for who in ("ada", "ada", "ada", "cy"):
        cup.submit(who)
    cup.executor.played.clear()
    cup.ask("POST", "leagues/cup-ladder/resume")
    cup.catch_up()
    order = [spec.agents[0].name for spec in cup.executor.played]
    assert order == ["blue #4", "red #3"] * 2 + ["red #2"] * 2 + ["red #1"] * 2
    assert len({spec.key for spec in cup.executor.played}) == 8
    assert cup.ask("GET", "leagues/cup-ladder")["seed"] is None


def test_a_check_does_not_wait_for_a_long_league(cup, tmp_path):
    launch(cup.database, plan_file(write_league(tmp_path, repeats=5)))
    cup.upload("ada")
    cup.catch_up()
    assert "red #1" in [spec.agents[0].name for spec in cup.executor.played[:2]]


def test_a_final_waits_for_the_last_check_then_freezes_the_entries(tmp_path):
    cup = Cup(tmp_path, final={"agents": ["idle"], "closes": hours(1)})
    assert "empty" in cup.close("final")["message"]
    cup.submit("ada", LOSER)
    cup.submit("cy")
    late = cup.upload("ada")
    phases = cup.close("final")["phases"]
    assert [(each["state"], each["waiting_for"]) for each in phases] == [
        ("closed", []),
        ("closed", [late]),
    ]
    with pytest.raises(ConflictError, match="closed to submissions"):
        cup.upload("cy")
    assert "frozen" in cup.ask("POST", "submissions/1/enter", "ada")["message"]

    cup.catch_up()
    assert cup.wins("final") == {"blue #2": 1, "red #3": 1, "idle": 0}
    assert len({spec.key for spec in cup.executor.played if spec.level.game == "vault"}) == 1
    cup.apply(final={"agents": ["idle"], "closes": hours(2)})
    assert cup.ask("GET", "competitions/cup")["phases"][1]["state"] == "closed"


def test_a_team_that_everyone_has_left_is_not_in_the_final(cup):
    cup.submit("ada")
    cup.submit("di")
    cup.ask("POST", "competitions/cup/roster", content="Email,Team\ndi@example.org,red")
    cup.close("final")
    cup.catch_up()
    assert cup.wins("final") == {"red #1": 1}


def test_phases_open_and_close_by_the_clock(tmp_path):
    cup = Cup(tmp_path, ladder={"opens": hours(1)})
    with pytest.raises(ConflictError, match="no submissions until"):
        cup.upload("ada")
    cup.apply(ladder={"opens": hours(-1), "closes": hours(1)})
    assert cup.submit("ada")["phase"] == "ladder"
    cup.apply(ladder={"closes": hours(-1)})
    assert cup.submit("ada", LOSER)["phase"] == "final"
    assert cup.wins("ladder") == {"red #1": 1}
    cup.apply(ladder={"closes": hours(-1)}, final={"closes": hours(-0.5)})
    cup.catch_up()
    assert cup.wins("final") == {"red #2": 0}


@pytest.mark.parametrize("quota", ["quota", "daily_quota"])
def test_a_quota_is_the_teams_and_a_rejection_uses_none(tmp_path, quota):
    cup = Cup(tmp_path, ladder={quota: 2})
    assert cup.submit("ada", CRASHER)["status"] == "rejected"
    cup.submit("ada")
    cup.upload("bo")
    with pytest.raises(QuotaError, match="quota of 2"):
        cup.upload("ada")
    assert cup.submit("cy")["status"] == "ready"


def test_uploads_are_limited_in_rate_even_if_rejected(tmp_path):
    cup = Cup(tmp_path, limits={"uploads_per_hour": 1})
    cup.submit("ada", b"no tar", "folder")
    with pytest.raises(BusyError, match="Try again at"):
        cup.upload("bo")


def test_a_fault_of_ours_delays_a_submission_uses_no_quota_and_holds_the_final(tmp_path):
    cup = Cup(tmp_path, ladder={"quota": 1})
    cup.executor.broken = True
    assert [cup.submit("ada")["status"], cup.submit("ada")["status"]] == ["delayed"] * 2
    cup.ask("POST", "submissions/2/reject", json={"reason": "sent twice"})
    assert cup.ask("GET", "submissions/2", "ada")["reason"] == "Rejected by admin: sent twice"

    cup.executor.broken = False
    cup.catch_up(retry=True)
    assert cup.wins("ladder") == {"red #1": 1}
    cup.executor.broken = True
    assert cup.submit("ada", LOSER)["status"] == "delayed"
    cup.close("final")
    cup.catch_up()
    assert cup.ask("GET", "competitions/cup")["phases"][1]["run"] is None
    cup.executor.broken = False
    cup.catch_up(retry=True)
    assert cup.wins("final") == {"red #3": 0}


def test_without_an_engine_an_upload_is_refused_and_an_earlier_one_waits(cup, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{cup.folder}/absent.sock")
    refusal = cup.ask("POST", "competitions/cup/submissions?kind=file", "ada", content=agent())
    assert refusal["code"] == "unavailable"
    assert "Install Docker" in refusal["message"]
    assert cup.ask("GET", "competitions/cup/submissions") == []
    assert cup.submit("ada", b"an image", "image")["status"] == "delayed"


def test_grades_have_a_row_for_each_person_and_no_formula(cup):
    assert cup.ask("GET", "competitions/cup/grades")["code"] == "conflict"
    cup.submit("ada")
    cup.submit("cy", LOSER)
    cup.close("final")
    assert "0 of 2 matches" in cup.ask("GET", "competitions/cup/grades")["message"]
    cup.catch_up()
    content = cup.request("GET", "competitions/cup/grades?format=csv").content
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [(row["full_name"], row["team"], row["submission"], row["rank"]) for row in rows] == [
        ("Ada", "red", "1", "1"),
        ("Bo", "red", "1", "1"),
        ("Cy", "blue", "2", "2"),
        ("'=Di()", "solo-4", "", ""),
    ]


def test_a_closed_ladders_grades_wait_for_a_submission_that_came_in_time(cup):
    cup.submit("ada", LOSER)
    last = cup.upload("ada")
    cup.close("ladder")
    path = "competitions/cup/grades?phase=ladder"
    assert f"not checked yet: {last}." in cup.ask("GET", path)["message"]
    cup.catch_up()
    assert cup.ask("GET", path)[0]["submission"] == last


def test_what_has_been_played_cannot_be_edited(cup):
    cup.catch_up()
    cup.apply(ladder={"repeats": 2})
    cup.submit("ada")
    assert cup.wins("ladder") == {"red #1": 2}
    with pytest.raises(ConflictError, match="are fixed"):
        cup.apply(ladder={"repeats": 3, "quota": 9})
    with pytest.raises(ConflictError, match="cannot be renamed"):
        cup.apply(ladder={"repeats": 2}, final={"name": "last"})
    assert cup.ask("GET", "competitions/cup")["phases"][0]["quota"] is None


def test_a_cancelled_final_is_played_anew_once_its_file_is_applied(cup):
    cup.submit("ada")
    cup.close("final")
    cup.ask("POST", "leagues/cup-final/cancel")
    cup.apply(final={"repeats": 2})
    cup.catch_up()
    assert cup.wins("final") == {"red #1": 2}
    assert cup.ask("GET", "leagues/cup-final/matches?run=1", None)["code"] == "withheld"


def test_a_league_can_enter_a_submission_but_not_with_a_seed_or_a_phases_name(cup, tmp_path):
    cup.submit("ada")
    keys = {"agents": ["idle", "submission:1"], "clock": "standard"}
    plan = plan_file(write_league(tmp_path, **keys))
    assert [(each.name, each.contained) for each in plan.entrants][1] == ("red #1", True)
    for change, message in [
        ({"seed": 0}, "seed: an entrant that knew"),
        ({"clock": {"calls": 5}}, "cannot be counted"),
        ({"agents": ["submission:2"]}, "no submission 2 is ready"),
    ]:
        with pytest.raises(InvalidError, match=message):
            plan_file(write_league(tmp_path, **keys | change))
    for name in ("cup-final", "cup-checks"):
        with pytest.raises(ConflictError, match="taken by a competition"):
            launch(cup.database, plan_file(write_league(tmp_path, name=name)))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"final": {"seed": 1}}, r":18: phases\[1\].seed: an entrant that knew"),
        ({"ladder": {"clock": {"calls": 5}}}, "real-time clock"),
        ({"ladder": {"qouta": 1}}, r":10: phases\[0\].qouta: .* 'quota'"),
        ({"limits": {"upload_gb": 1}}, "nearest is 'upload_mb'"),
        ({"final": {"games": ["valt.txt"]}}, r":13: phases\[1\].games\[0\]: "),
        ({"final": {"closes": hours(1).replace(tzinfo=None)}}, "with its offset"),
        ({"ladder": {"closes": hours(2)}, "final": {"closes": hours(1)}}, "go in order"),
        ({"final": {"name": "ladder"}}, "is taken"),
        ({"check_game": "vault.txt"}, "would give it away"),
    ],
)
def test_a_mistake_in_the_file_is_reported_with_its_place(tmp_path, changes, message):
    with pytest.raises(InvalidError, match=message):
        plan_competition_file(write_competition(tmp_path, **changes))


@pytest.mark.parametrize(
    "line", [f'games = ["{CORRIDOR}"]', 'games = ["arcade/floe"]\nagents = ["cmd:true"]']
)
def test_a_competition_sent_over_http_names_no_path_or_command(cup, line):
    file = 'name = "sent"\n[[phases]]\nname = "a"\nkind = "final"\n'
    assert cup.ask("POST", "competitions", content=file + line)["code"] == "invalid"
    assert cup.ask("POST", "competitions", content=file + 'games = ["arcade/floe"]')["phases"]
