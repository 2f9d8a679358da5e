"""What the pages say, read without a browser."""

import csv
import io
import re
import shutil
from pathlib import Path
from urllib.parse import quote

import pytest
from tests.hosting import Cup, agent
from tests.site.support import HOSTILE, Page, Visitor, run_league
from tests.support import CORRIDOR, RACE, write_agent, write_league

import fairtick_games
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path)


@pytest.fixture
def visitor(cup):
    return Visitor(cup.app)


@pytest.fixture
def righty(tmp_path):
    return write_agent(tmp_path, "righty", "return 'RIGHT'")


def column(page, index, table=0):
    return [row[index] for row in page.tables[table]]


def test_every_link_leads_to_a_page_on_which_names_are_only_text(cup, visitor, tmp_path):
    game = tmp_path / "<b>\"'&.txt"
    game.write_text(Path(CORRIDOR).read_text())
    shutil.copy(CORRIDOR.replace(".txt", "_lvl0.txt"), game.with_stem(f"{game.stem}_lvl0"))
    (tmp_path / "mine").mkdir()
    for file in tmp_path.glob("<b>*"):
        shutil.copy(file, tmp_path / "mine" / file.name.replace("<b>\"'&", "odd"))
    (tmp_path / "mine/odd.txt").write_text(f"# {HOSTILE}\n{game.read_text()}")
    fairtick_games.import_games(str(tmp_path / "mine"))
    noisy = write_agent(tmp_path, "noisy", f"print({HOSTILE!r}); return {HOSTILE[:20]!r}")
    agents = [{"name": HOSTILE, "agent": noisy}, {"name": "../a/b", "agent": "random"}]
    shared = {"agents": agents, "repeats": 1, "levels": [0]}
    run_league(cup, name=HOSTILE, games=[str(game)], **shared)
    run_league(cup, name="sea", games=["treasure/convex"], max_ticks=100, **shared)
    run_league(cup, name="duel", games=[RACE], agents=[{"name": HOSTILE, "agent": "idle"}, "idle"])
    cup.submit("ada", agent(top=f"print({HOSTILE!r})"))
    visitor.sign_in(cup.tokens["admin"])

    waiting, seen, texts = ["/"], {"/"}, {}
    while waiting:
        path = waiting.pop()
        reply = visitor.get(path)
        assert reply.status_code < 400 or "compare" in path, path
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        if not reply.headers.get("content-type", "").startswith("text/html"):
            found = [reply.headers["location"]] if reply.is_redirect else []
        else:
            assert "<img src=x" not in reply.text, path
            assert '<b>"' not in reply.text, path
            page = Page(reply.text)
            texts[path], found = page.text, page.links
            for tag, attributes in page.tags:
                assert not [name for name in attributes if name == "style" or name[:2] == "on"]
                assert tag != "script" or attributes["src"].startswith("/static/")
        assert all(link.startswith(("/", "#")) for link in found)
        # Sorting multiplies the pages, and each game's level is like the next.
        new = {link for link in found if link[0] == "/" and "sort=" not in link} - seen
        new = {link for link in new if not (link.startswith("/games/") and "level=" in link)}
        seen |= new
        waiting += new

    shown = {path for path, text in texts.items() if HOSTILE in text}
    assert shown >= {
        "/",
        "/organise",
        "/games/mine/odd",
        "/submissions/1",
        "/matches/1",
        "/leagues/sea/trade-offs",
    }
    assert shown >= {f"/leagues/{quote(HOSTILE)}/compare", "/leagues/duel/head-to-head"}


def test_the_standings_are_the_apis_and_the_address_sorts_and_filters_them(cup, visitor, righty):
    run_league(cup, agents=["idle", "random", righty], levels=[0], repeats=8, max_ticks=7, seed=1)
    standings = cup.ask("GET", "leagues/spring/leaderboard")["standings"]
    page = visitor.read("/leagues/spring")
    assert [row[:4] for row in page.tables[0]] == [
        [str(row["rank"]), row["agent"], str(row["points"]), f"{row['wins']}/8"]
        for row in standings
    ]
    assert page.tables[0][0][5:] == ["1", "nobody"]
    assert column(page, 1, table=1) == ["100%", "0%", "0%"]

    def names(**query):
        return column(visitor.read("/leagues/spring", **query), 1)

    assert names(sort="agent") == ["idle", "random", "righty"]
    assert names(sort="agent", order="desc", find="IDL, ght") == ["righty", "idle"]
    assert names(sort="wins", order="asc", find="")[-1] == "righty"
    scores = visitor.read(
        "/leagues/spring/games", show="mean_score", sort="game:corridor", order="asc"
    )
    assert column(scores, 1) == sorted(column(scores, 1), key=float) != column(scores, 1)[::-1]
    assert "The nearest is &#39;points&#39;" in visitor.get("/leagues/spring", sort="pints").text


def test_a_large_field_is_paged(cup, visitor):
    agents = [{"name": f"team {number:03}", "agent": "idle"} for number in range(203)]
    launch(cup.database, plan_file(write_league(cup.folder, agents=agents, repeats=1)))
    first = visitor.read("/leagues/spring", sort="agent")
    assert len(first.tables[0]) == 200
    [following] = [link for link in first.links if "page=2" in link]
    assert column(visitor.read(following), 1) == ["team 200", "team 201", "team 202"]


def test_a_comparison_says_where_a_gap_is_significant(cup, visitor, righty):
    games = [CORRIDOR, "arcade/curling"]
    twin = {"name": "twin", "agent": "idle"}
    run_league(cup, agents=["idle", twin, righty], games=games, levels=[0], repeats=9, max_ticks=7)
    page = visitor.read("/leagues/spring/compare", first="idle", second="righty")
    assert "righty is significantly better" in page.text
    # Nine plays of nine have a chance of 2 in 512, which two games double.
    assert [row[3:] for row in page.tables[0]] == [
        ["9\N{EN DASH}0*", "Significant, p = 0.0078"],
        ["0\N{EN DASH}0", "Not significant, p = 1"],
    ]
    twins = visitor.read("/leagues/spring/compare", first="idle", second="twin")
    assert "do not show idle to be the better" in twins.text
    rivals = visitor.read("/leagues/spring/entrant", agent="idle").tables[1]
    assert [row[1:4] for row in rivals] == [
        ["righty", "0\N{EN DASH}9", "Behind"],
        ["twin", "0\N{EN DASH}0", "Tied"],
    ]


def test_the_cross_table_reads_from_each_rows_side(cup, visitor, righty, tmp_path):
    contest = tmp_path / "contest.txt"
    ending = "MultiSpriteCounter stype1=coin limit=2 win=False,False count_score=True"
    contest.write_text(re.sub("SpriteCounter.*", ending, Path(RACE).read_text()))
    shutil.copy(RACE.replace(".txt", "_lvl0.txt"), tmp_path / "contest_lvl0.txt")
    run_league(cup, agents=["idle", righty], games=[str(contest)], repeats=2)
    assert visitor.read("/leagues/spring/head-to-head").tables[0] == [
        ["1 righty", "", "4\N{EN DASH}0\N{EN DASH}0"],
        ["2 idle", "0\N{EN DASH}0\N{EN DASH}4", ""],
    ]
    assert "it won 4, drew 0 and lost 0" in visitor.read("/leagues/spring/compare").text


def test_a_plot_has_each_front_and_says_which_way_is_better(cup, visitor, tmp_path):
    diver = write_agent(tmp_path, "diver", "return 'DOWN' if state.tick else 'RIGHT'")
    run_league(cup, agents=["idle", diver], games=["treasure/concave"], repeats=1)
    text = visitor.read("/leagues/spring/trade-offs").text
    assert "Moves (less is better) Treasure (more is better) diver: moves 3, treasure 2" in text
    assert "idle:" not in text
    assert "Objectives: moves 3, treasure 2" in visitor.read("/matches/2").text


def test_downloads_hold_every_row(cup, visitor, monkeypatch):
    monkeypatch.setattr("fairtick_server.site.downloads._ROWS_AT_ONCE", 2)
    run_league(cup, agents=["idle", {"name": "=1+1", "agent": "idle"}], repeats=2)
    reply = visitor.get("/leagues/spring/files/matches.csv")
    rows = list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
    assert [int(row["id"]) for row in rows] == list(range(1, 9))
    assert {row["agent"] for row in rows} == {"idle", "'=1+1"}
    assert reply.headers["content-disposition"].endswith("spring-1-matches.csv")


def test_nothing_of_a_replay_shows_until_its_run_has_ended(cup, visitor):
    run_league(cup, levels=[0], repeats=1)
    parts = [f"/matches/1/{name}" for name in ("frames", "figures", "replay")]
    assert [visitor.get(path).status_code for path in parts] == [200] * 3
    assert "data-replay" in visitor.get("/").text

    again = {"matches": [2], "reason": "to have the run go on"}
    cup.request("POST", "leagues/spring/rematches", json=again).raise_for_status()
    assert [visitor.get(path).status_code for path in parts] == [403] * 3
    for path in ("/", "/matches/1"):
        assert not any(mark in visitor.get(path).text for mark in ("data-replay", "data-times"))
    assert "once the run has ended" in visitor.read("/matches/1").text


def test_a_log_is_on_the_page_only_for_its_team_and_the_admins(cup):
    cup.submit("ada")
    [match] = cup.ask("GET", "leagues/cup-ladder/matches")["matches"]
    readers = set()
    for who in (None, "cy", "bo", "admin"):
        page = cup.request("GET", f"http://127.0.0.1/matches/{match['id']}", who)
        readers |= {who} if "at 0\nat 1" in page.raise_for_status().text else set()
    assert readers == {"bo", "admin"}


def test_a_league_file_with_a_mistake_comes_back_whole(cup, visitor):
    visitor.sign_in(cup.tokens["admin"])
    text = 'name = "é"\r\nagents = ["mtcs"]\r\ngames = ["arcade/floe"] # </textarea>\r\n'
    reply = visitor.post("/organise", data={"file": text})
    assert reply.status_code == 422
    assert "The nearest is 'mcts'" in Page(reply.text).text
    assert " ".join(text.split()) in Page(reply.text).text
    fixed = {"file": text.replace("mtcs", "mcts"), "do": "estimate"}
    assert "5 matches, 1 at once" in visitor.post("/organise", data=fixed).text
    assert "é" not in [run["league"] for run in cup.ask("GET", "leagues")]


def test_an_unknown_address_gets_a_page_but_in_the_api_json(visitor):
    visitor.client.headers["Accept"] = "text/html"
    assert "no page at this address" in visitor.get("/nowhere").text
    assert visitor.get("/static/..%2Fhome.py").status_code == 404
    assert visitor.get("/api/v1/nowhere").json()["code"] == "not_found"
