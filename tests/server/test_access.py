"""Every role on every route. They come from the app, so a new one fails until it is listed."""

import gzip
import shutil
from itertools import product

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
        GET /openapi.json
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
PAGES_OPEN_TO = {
    "anyone": """
        GET /                               GET /static/{name}
        GET /sign-in                        POST /sign-in                   POST /sign-out
        GET /leagues/{league}               GET /leagues/{league}/games
        GET /leagues/{league}/trade-offs    GET /leagues/{league}/head-to-head
        GET /leagues/{league}/entrant       GET /leagues/{league}/compare
        GET /leagues/{league}/matches       GET /leagues/{league}/details
        GET /leagues/{league}/files/{file}
        GET /matches/{match}                GET /matches/{match}/frames
        GET /matches/{match}/replay         GET /matches/{match}/figures
        GET /games                          GET /games/{game}               GET /pictures/{game}
        POST /keyboard/start                POST /keyboard/tick             POST /keyboard/leave
        GET /competitions                   GET /competitions/{competition}
    """,
    "contestants": "POST /competitions/{competition}/submissions",
    "its team": "GET /submissions/{submission}  POST /submissions/{submission}/enter",
    "admins": """
        GET /organise                       POST /organise
        POST /leagues/{league}/pause        POST /leagues/{league}/resume
        POST /leagues/{league}/cancel
    """,
}
FILES = "standings.csv standings.tex games.csv comparisons.csv matches.csv run.json"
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
    (method, prefix + path): audience
    for prefix, table in (("", OPEN_TO), ("site ", PAGES_OPEN_TO))
    for audience, text in table.items()
    for method, path in zip(text.split()[::2], text.split()[1::2], strict=True)
}


def routes_of(app):
    """Each method and path, with the shorter path by which it is listed above."""
    for route in iter_route_contexts(app.routes):
        path = route.path.replace(":path}", "}")
        is_page = "site" in (getattr(route, "tags", None) or ())
        for method in route.methods - {"HEAD"}:
            yield method, path, f"site {path}" if is_page else path.removeprefix("/api/v1")


def address(path, **values):
    known = {"competition": "cup", "account": "di@example.org", "submission": 1}
    known |= {"name": "page.js", "file": "run.json", "game": "arcade/floe"}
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
        query = "?kind=file&file=agent.py" if audience == "contestants" else ""
        form = {"token": cup.tokens["cy"]} if path == "/sign-in" else None
        strangers = [] if audience == "anyone" else ["revoked", "ft_guessed"]
        for who in [*strangers, None, "cy", "ada", *ADMINS]:
            where = address(path, **values) + query
            status = cup.request(method, where, who, data=form).status_code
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
    name = f"mine/{SECRET}"

    def leaks(who):
        found = set()
        for method, path, short in routes_of(cup.app):
            files = FILES.split() if "{file}" in path else [None]
            for (league, match), file in product(hidden.items(), files) if method == "GET" else ():
                values = {"league": league, "match": match, "file": file, "game": name}
                query = {"agent": "idle" if league == "trial" else "red #1"}
                where = address(path, **values, phase="final")
                reply = cup.request(method, where, who, params=query if "entrant" in path else None)
                is_packed = reply.headers.get("content-type") == "application/gzip"
                text = gzip.decompress(reply.content).decode() if is_packed else reply.text
                is_its_own = "{match}" in path or "{game}" in path  # and a refusal may echo a name
                tells = seed in text or (SECRET in text and "{game}" not in path)
                if tells or (is_its_own and reply.is_success):
                    found.add(short)
        for path, short in (("/api/v1/practice", "/practice"), ("/keyboard/start", "keyboard")):
            if cup.request("POST", address(path), who, json={"game": name}).is_success:
                found.add(short)
        return found

    assert [leaks(who) for who in (None, "ada", "cy")] == [set()] * 3
    assert cup.wins("final") == {"red #1": 1}
    cup.request("POST", "competitions/cup/phases/final/reveal").raise_for_status()
    assert leaks("ada") == leaks("admin") > {"/games", "/practice", "/matches/{match}/logs"}
    pages = ["/games", "/pictures/{game}", "/matches/{match}/frames"]
    pages += [f"/leagues/{{league}}/{each}" for each in ("entrant", "compare", "files/{file}")]
    assert leaks(None) > {"keyboard", *(f"site {page}" for page in pages)}


def test_a_token_is_stored_only_as_its_hash_and_a_new_one_revokes_it(cup, home):
    old = cup.tokens["ada"]
    assert cup.ask("GET", "me", old)["teams"] == {"cup": "red"}
    new = cup.ask("POST", "accounts/ADA@example.org/token")["token"]
    assert cup.ask("GET", "me", old)["code"] == "unauthorized"
    assert cup.ask("GET", "me", new)["name"] == "ada@example.org"
    stored = b"".join(file.read_bytes() for file in home.glob("*.sqlite*"))
    assert b"ada@example.org" in stored
    assert not any(token.encode() in stored for token in (old, new, admin_token()))
