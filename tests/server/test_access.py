"""Every role on every route. They come from the app, so a new one fails until it is listed."""

import gzip
import shutil

import pytest
from fastapi.routing import iter_route_contexts
from tests.hosting import SECRET, Cup, write_secret_game
from tests.support import CORRIDOR, write_league

import fairtick_games
from fairtick_server.accounts.admin import admin_token
from fairtick_server.app import create_app
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file

OPEN_TO = {
    "anyone": """
        GET /                               GET /openapi.json
        GET /healthz                        GET /metrics
        GET /games                          POST /practice
        GET /leagues                        GET /leagues/{league}
        GET /leagues/{league}/leaderboard   GET /leagues/{league}/matches
        GET /leagues/{league}/rematches     GET /matches/{match}
        GET /matches/{match}/replay         GET /matches/{match}/figures
        GET /matches/{match}/times          GET /leagues/{league}/comparisons
        GET /competitions                   GET /competitions/{competition}
    """,
    "accounts": "GET /me  GET /competitions/{competition}/submissions",
    "contestants": """
        GET /competitions/{competition}/allowance
        POST /competitions/{competition}/submissions
    """,
    "its team": """
        GET /matches/{match}/logs
        GET /submissions/{submission}       POST /submissions/{submission}/enter
    """,
    "admins": """
        POST /leagues                       POST /leagues/estimate
        POST /leagues/{league}/pause        POST /leagues/{league}/resume
        POST /leagues/{league}/cancel       POST /leagues/{league}/rematches
        GET /accounts                       POST /admins
        POST /accounts/{account}/token      DELETE /accounts/{account}/token
        POST /competitions                  POST /submissions/{submission}/reject
        POST /competitions/{competition}/roster
        GET /competitions/{competition}/grades
        GET /competitions/{competition}/phases/{phase}/estimate
        POST /competitions/{competition}/phases/{phase}/close
        POST /competitions/{competition}/phases/{phase}/reveal
    """,
    "seats": "POST /play/join  POST /play/move  POST /play/figures",
}
ADMINS = {"admin", "named admin"}
ALLOWED = {
    "anyone": {None, "ada", "cy", *ADMINS},
    "accounts": {"ada", "cy", *ADMINS},
    "contestants": {"ada", "cy"},
    "its team": {"ada", *ADMINS},
    "admins": ADMINS,
    "seats": set(),
}
AUDIENCE = {
    route: audience
    for audience, text in OPEN_TO.items()
    for route in zip(text.split()[::2], text.split()[1::2], strict=True)
}


def routes_of(app):
    """Each method and path, with the shorter path by which it is listed above."""
    for route in iter_route_contexts(app.routes):
        for method in route.methods - {"HEAD"}:
            yield method, route.path, route.path.removeprefix("/api/v1")


def address(path, **values):
    known = {"competition": "cup", "account": "di@example.org", "submission": 1}
    return "http://127.0.0.1" + path.format(**known | values)


@pytest.fixture
def cup(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent.sock")
    cup = Cup(tmp_path)
    cup.submit("ada")
    return cup


def test_every_route_is_listed():
    assert {(method, short) for method, _, short in routes_of(create_app(1))} == set(AUDIENCE)


def test_every_role_gets_through_exactly_where_it_should(cup):
    cup.tokens["named admin"] = cup.ask("POST", "admins", json={"name": "tutor"})["token"]
    cup.tokens["revoked"] = cup.tokens.pop("bo")
    cup.request("DELETE", "accounts/bo@example.org/token").raise_for_status()
    [match] = cup.ask("GET", "leagues/cup-ladder/matches")["matches"]
    values = {"league": "cup-ladder", "match": match["id"], "phase": "ladder"}

    wrong = []
    for method, path, short in routes_of(cup.app):
        audience = AUDIENCE[method, short]
        query = "?kind=file" if audience == "contestants" else ""
        strangers = [] if audience == "anyone" else ["revoked", "ft_guessed"]
        for who in [*strangers, None, "cy", "ada", *ADMINS]:
            status = cup.request(method, address(path, **values) + query, who).status_code
            if (status not in (401, 403, 404)) != (who in ALLOWED[audience]):
                wrong.append((method, short, who, status))
    assert wrong == []


def test_no_route_tells_anything_of_a_hidden_phase_until_it_is_revealed(cup, tmp_path):
    # The organiser has also imported the game, with one more level, and tried it out in a league.
    (tmp_path / "mine").mkdir()
    game = write_secret_game(tmp_path / "mine")
    shutil.copy(CORRIDOR.replace(".txt", "_lvl1.txt"), game.with_name(f"{SECRET}_lvl1.txt"))
    fairtick_games.import_games(str(game.parent))
    launch(cup.database, plan_file(write_league(tmp_path, name="trial", games=[str(game)])))
    cup.close("final")
    cup.catch_up()
    [final] = cup.ask("GET", "leagues/cup-final/matches")["matches"]
    again = {"matches": [final["id"]], "reason": "a test"}
    cup.request("POST", "leagues/cup-final/rematches", json=again).raise_for_status()
    cup.catch_up()
    [trial, *_] = cup.ask("GET", "leagues/trial/matches")["matches"]
    hidden = {"cup-final": final["id"], "trial": trial["id"]}
    seed = cup.ask("GET", "leagues/cup-final")["seed"]

    def leaks(who):
        found = set()
        for method, path, short in routes_of(cup.app):
            for league, match in hidden.items() if method == "GET" else ():
                where = address(path, league=league, match=match, phase="final")
                reply = cup.request(method, where, who)
                is_packed = reply.headers.get("content-type") == "application/gzip"
                text = gzip.decompress(reply.content).decode() if is_packed else reply.text
                if SECRET in text or seed in text or ("{match}" in path and reply.is_success):
                    found.add(short)
        if cup.request("POST", "practice", who, json={"game": f"mine/{SECRET}"}).is_success:
            found.add("/practice")
        return found

    assert [leaks(who) for who in (None, "ada", "cy")] == [set()] * 3
    assert cup.wins("final") == {"red #1": 1}
    cup.request("POST", "competitions/cup/phases/final/reveal").raise_for_status()
    assert leaks("ada") == leaks("admin") > {"/games", "/practice", "/matches/{match}/logs"}


def test_a_token_is_stored_only_as_its_hash_and_a_new_one_revokes_it(cup, home):
    old = cup.tokens["ada"]
    assert cup.ask("GET", "me", old)["teams"] == {"cup": "red"}
    new = cup.ask("POST", "accounts/ADA@example.org/token")["token"]
    assert cup.ask("GET", "me", old)["code"] == "unauthorized"
    assert cup.ask("GET", "me", new)["name"] == "ada@example.org"
    stored = b"".join(file.read_bytes() for file in home.glob("*.sqlite*"))
    assert b"ada@example.org" in stored
    assert not any(token.encode() in stored for token in (old, new, admin_token()))
