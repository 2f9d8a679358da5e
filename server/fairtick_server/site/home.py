"""The front page."""

from fastapi import Request, Response
from sqlalchemy import Engine

from fairtick.results import MatchResult
from fairtick_server.accounts.tokens import Caller
from fairtick_server.competitions.routes import list_competitions
from fairtick_server.competitions.secrecy import public_games
from fairtick_server.dependencies import Asker, Database
from fairtick_server.leagues.runs import ACTIVE, latest_runs
from fairtick_server.matches.routes import MatchQuery, list_matches
from fairtick_server.site.boards import League, league_for
from fairtick_server.site.routing import page_router
from fairtick_server.site.templating import render

router = page_router()

_GAMES_SHOWN = 4
_CANDIDATES = 50


@router.get("/")
def home(request: Request, database: Database, asker: Asker) -> Response:
    """The newest league leads, with a replay of its leader; one that is playing comes first."""
    runs = latest_runs(database)
    runs.sort(key=lambda run: (run.status in ACTIVE, run.created_at), reverse=True)
    league = league_for(database, runs[0], asker) if runs else None
    return render(
        request,
        "home",
        runs=runs,
        league=league,
        highlight=_highlight(database, league, asker) if league else None,
        competitions=list_competitions(database, asker),
        games=list(public_games(database, "arcade/"))[:_GAMES_SHOWN],
    )


def _highlight(database: Engine, league: League, asker: Caller) -> MatchResult | None:
    """The longest of the leader's first wins."""
    if league.hidden or league.run.guards_keys or not league.board.standings:
        return None
    leader = league.board.standings[0]
    wanted = MatchQuery(
        agent=leader.agent, outcome="win" if leader.wins else None, limit=_CANDIDATES
    )
    found = list_matches(database, league.run.league, wanted, asker).matches
    return max(found, key=lambda match: match.ticks, default=None)
