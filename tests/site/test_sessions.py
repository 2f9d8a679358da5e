"""Signing in, and requests that other sites might send in a visitor's name."""

import pytest
from tests.hosting import Cup
from tests.postgres import on_both_databases
from tests.site.support import ORIGIN, Visitor
from tests.support import write_league

from fairtick_server.accounts.tokens import hash_of
from fairtick_server.app import create_app
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file
from fairtick_server.site import sessions
from fairtick_server.site.sessions import COOKIE, MAX_PER_TOKEN, open_session, token_hash_of
from fairtick_server.storage.database import open_database


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path)


@pytest.fixture
def visitor(cup):
    return Visitor(cup.app)


def test_the_cookie_is_no_token_and_opens_only_the_site_until_signing_out(cup, visitor):
    token = cup.tokens["admin"]
    reply = visitor.sign_in(f" {token}\n")
    assert token not in str(reply.headers) + reply.text + visitor.get("/organise").text
    assert {"HttpOnly", "SameSite=lax"} <= set(reply.headers["set-cookie"].split("; "))
    assert visitor.get("/organise").status_code == 200
    assert visitor.get("/api/v1/accounts").status_code == 401
    key = visitor.client.cookies[COOKIE]
    assert cup.request("GET", "accounts", key).status_code == 401

    visitor.post("/sign-out")
    visitor.client.cookies[COOKIE] = key
    assert visitor.get("/organise").status_code == 401


def test_behind_tls_the_cookie_travels_only_over_it(cup, visitor):
    headers = {"Origin": "https://127.0.0.1"}
    reply = visitor.post("/sign-in", headers, data={"token": cup.tokens["ada"]})
    assert "Secure" in reply.headers["set-cookie"]


def test_revoking_a_token_signs_its_holder_out(cup, visitor):
    visitor.sign_in(cup.tokens["ada"])
    assert "ada@example.org" in visitor.read("/").text
    cup.request("DELETE", "accounts/ada@example.org/token")
    assert "unknown or revoked" in visitor.get("/").text
    assert "ada@example.org" not in visitor.read("/").text


@pytest.mark.parametrize("token", ["", "ft_guessed", "é\0"])
def test_a_wrong_token_opens_no_session(visitor, token):
    reply = visitor.sign_in(token)
    assert (reply.status_code, "set-cookie" in reply.headers) == (401, False)
    assert "ft_guessed" not in reply.text


def test_signing_in_leads_on_only_within_the_site(cup, visitor):
    def leads_to(wanted):
        return visitor.sign_in(cup.tokens["ada"], next=wanted).headers["location"]

    assert leads_to("/submissions/1") == "/submissions/1"
    elsewhere = ["//example.org", "/\\example.org", "https://example.org", "/\t/example.org"]
    assert set(map(leads_to, elsewhere)) == {"/competitions"}


def test_only_the_sites_own_pages_can_post(cup, visitor):
    launch(cup.database, plan_file(write_league(cup.folder)))
    visitor.sign_in(cup.tokens["admin"])
    foreign = [
        {},
        {"Origin": "null"},
        {"Origin": "http://example.org"},
        {"Origin": f"{ORIGIN}:81"},
        {"Origin": ORIGIN, "Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ]
    for path in ("/leagues/spring/cancel", "/organise", "/sign-in", "/sign-out"):
        assert {visitor.post(path, headers).status_code for headers in foreign} == {403}
    assert cup.ask("GET", "leagues/spring")["status"] == "queued"
    visitor.post("/leagues/spring/cancel", {"Sec-Fetch-Site": "same-origin"})
    assert cup.ask("GET", "leagues/spring")["status"] == "cancelled"


@on_both_databases
def test_a_session_outlasts_a_restart_but_not_the_admin_tokens_replacement(cup, visitor, home):
    visitor.sign_in(cup.tokens["admin"])

    def status_after_restart():
        again = Visitor(create_app(workers=1))
        again.client.cookies = visitor.client.cookies
        return again.get("/organise").status_code

    assert status_after_restart() == 200
    (home / "admin.token").unlink()
    assert status_after_restart() == 401


@on_both_databases
def test_sessions_expire_and_nobody_can_push_out_anothers(monkeypatch):
    database = open_database()
    other = open_session(database, "other")
    own = [open_session(database, "own") for _ in range(MAX_PER_TOKEN + 1)]
    monkeypatch.setattr(sessions, "LIFETIME_SECONDS", 0)
    expired = open_session(database, "brief")
    found = [token_hash_of(database, key) for key in (other, own[0], own[1], expired)]
    assert found == [hash_of("other"), None, hash_of("own"), None]
