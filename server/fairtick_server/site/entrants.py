"""One entrant's page, and two entrants compared."""

from fastapi import Request, Response

from fairtick_server.dependencies import Database
from fairtick_server.errors import InvalidError
from fairtick_server.rankings.by_game import compare_by_game
from fairtick_server.rankings.leaderboard import comparisons_of
from fairtick_server.site.boards import NamedLeague
from fairtick_server.site.heat import cross_cells
from fairtick_server.site.routing import page_router

router = page_router()


@router.get("/leagues/{league}/entrant")
def entrant(request: Request, database: Database, named: NamedLeague, agent: str) -> Response:
    standing = named.standing(agent)
    pairs = comparisons_of(database, named.run, agent)
    return named.render(
        request,
        "entrant",
        standing=standing,
        tied=set(standing.tied_with),
        games=named.game_rows(agent),
        comparisons={each.second if each.first == agent else each.first: each for each in pairs},
        meetings=cross_cells(named.board, [agent])[agent],
    )


@router.get("/leagues/{league}/compare")
def compare(
    request: Request,
    database: Database,
    named: NamedLeague,
    first: str | None = None,
    second: str | None = None,
) -> Response:
    """By default, the leader and the runner-up."""
    first = first or next((each for each in named.ranks if each != second), None)
    second = second or next((each for each in named.ranks if each != first), None)
    if first is None or second is None or first == second:
        raise InvalidError("Choose two different entrants to compare.")
    standings = [named.standing(first), named.standing(second)]
    # Every comparison names the higher ranked one first, and so does the page.
    standings.sort(key=named.board.standings.index)
    first, second = (each.agent for each in standings)
    pairs = comparisons_of(database, named.run, first)
    meetings = (each for each in named.board.cross_table if each.first == first)
    is_tested = not (named.hidden or named.is_head_to_head)
    return named.render(
        request,
        "compare",
        standings=standings,
        comparison=next((each for each in pairs if each.second == second), None),
        meeting=next((each for each in meetings if each.second == second), None),
        games=[named.game_rows(first), named.game_rows(second)],
        tests=compare_by_game(database, named.run, first, second) if is_tested else {},
    )
