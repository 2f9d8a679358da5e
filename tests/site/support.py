"""Leagues for the site to show, and a visitor with no browser."""

import asyncio
from html.parser import HTMLParser
from pathlib import Path

import httpx
from tests.support import CORRIDOR, write_league

import fairtick_games
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_file

HOSTILE = "<img src=x onerror=alert(1)>\"'&amp; {{ 7*7 }} ?#% صقر 隼"
ORIGIN = "http://127.0.0.1"


def run_league(cup, **keys):
    launch(cup.database, plan_file(write_league(cup.folder, **keys)))
    cup.play()


def import_fixtures():
    """Returns the folder that the tests' games then have in the catalogue."""
    fairtick_games.import_games(str(Path(CORRIDOR).parent))
    return "fixtures"


class Visitor:
    """Keeps cookies, and by default posts as one of the site's own pages would."""

    def __init__(self, app):
        self.client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url=ORIGIN)

    def get(self, path, **params):
        return asyncio.run(self.client.get(path, params=params or None))

    def post(self, path, headers=None, **options):
        headers = {"Origin": ORIGIN} if headers is None else headers
        return asyncio.run(self.client.post(path, headers=headers, **options))

    def read(self, path, **params):
        return Page(self.get(path, **params).raise_for_status().text)

    def sign_in(self, token, **fields):
        return self.post("/sign-in", data={"token": token, **fields})


class Page(HTMLParser):
    """Its text, its tags, and the cells of each of its tables' bodies."""

    def __init__(self, markup):
        super().__init__()
        self.text, self.tags, self.tables, self._in_body = "", [], [], False
        self.feed(markup)
        self.text = " ".join(self.text.split())
        self.tables = [[[" ".join(c.split()) for c in row] for row in t] for t in self.tables]

    @property
    def links(self):
        return [attributes["href"] for tag, attributes in self.tags if tag == "a"]

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag == "tbody":
            self._in_body = True
            self.tables.append([])
        elif self._in_body and tag == "tr":
            self.tables[-1].append([])
        elif self._in_body and tag in ("td", "th"):
            self.tables[-1][-1].append("")

    def handle_endtag(self, tag):
        self._in_body &= tag != "tbody"

    def handle_data(self, data):
        self.text += data
        if self._in_body and self.tables[-1] and self.tables[-1][-1]:
            self.tables[-1][-1][-1] += data
