"""A league's pages."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Annotated, Any

from fastapi import Query, Request, Response

from fairtick.results import GameTable, Standing
from fairtick_server.competitions.secrecy import check_visible
from fairtick_server.dependencies import Asker, Database
from fairtick_server.leagues.routes import get_league
from fairtick_server.matches.pages import check_names
from fairtick_server.matches.routes import MatchQuery, list_matches, list_rematches
from fairtick_server.reports.tables import spans
from fairtick_server.site import heat, pareto
from fairtick_server.site.boards import League, NamedLeague
from fairtick_server.site.downloads import offered
from fairtick_server.site.heat import Cell, Measure
from fairtick_server.site.listing import SortKey, WantedRows
from fairtick_server.site.routing import page_router

router = page_router()

_COLUMNS = ("points", "wins", "win_rate", "rating", "cooperation", "forfeits", "late_moves")
_SMALL_FIELD = 16  # up to so many entrants, the heat map fits under the standings
_MOST_SPANS = 3
_CROSS_ROWS, _CROSS_COLUMNS = 40, 150


@router.get("/leagues/{league}")
def standings(request: Request, named: NamedLeague, wanted: WantedRows) -> Response:
    board = named.board
    listing = wanted.apply(board.standings, {name: attrgetter(name) for name in _COLUMNS})
    ties = _ties(named, listing.rows)
    tables = board.games if len(board.standings) <= _SMALL_FIELD else []
    heat_map = _heat_map(named, tables, None)
    return named.render(request, "standings", listing=listing, ties=ties, **heat_map)


@router.get("/leagues/{league}/games")
def by_game(
    request: Request,
    database: Database,
    named: NamedLeague,
    asker: Asker,
    wanted: WantedRows,
    show: Measure | None = None,
) -> Response:
    check_visible(database, named.run, asker)
    heat_map = _heat_map(named, named.board.games, show)
    keys = {f"game:{game}": _by_value(cells) for game, cells in heat_map["cells"].items()}
    listing = wanted.apply(named.board.standings, keys)
    return named.render(request, "by_game", listing=listing, **heat_map)


@router.get("/leagues/{league}/trade-offs")
def trade_offs(
    request: Request, database: Database, named: NamedLeague, asker: Asker, wanted: WantedRows
) -> Response:
    check_visible(database, named.run, asker)
    listing = wanted.apply(named.board.standings, {}, pareto.MOST_ENTRANTS)
    agents = [row.agent for row in listing.rows]
    tables = (table for table in named.board.games if table.reference_point)
    plots = {table.game: pareto.plots_of(table, agents) for table in tables}
    return named.render(request, "trade_offs", listing=listing, plots=plots)


@router.get("/leagues/{league}/head-to-head")
def cross_table(request: Request, named: NamedLeague, wanted: WantedRows) -> Response:
    listing = wanted.apply(named.board.standings, {}, _CROSS_ROWS)
    cells = heat.cross_cells(named.board, (row.agent for row in listing.rows))
    met = {*cells, *(rival for row in cells.values() for rival in row)}
    rivals = [row for row in named.board.standings if row.agent in met]
    return named.render(
        request,
        "cross_table",
        listing=listing,
        cells=cells,
        rivals=rivals[:_CROSS_COLUMNS],
        left_out=len(rivals[_CROSS_COLUMNS:]),
    )


@router.get("/leagues/{league}/matches")
def matches(
    request: Request,
    database: Database,
    named: NamedLeague,
    asker: Asker,
    wanted: Annotated[MatchQuery, Query()],
) -> Response:
    page = list_matches(database, named.run.league, wanted, asker)
    if not page.matches:
        check_names(database, named.run.id, wanted.agent, wanted.game)
    return named.render(request, "matches", page=page)


@router.get("/leagues/{league}/details")
def details(request: Request, database: Database, named: NamedLeague, asker: Asker) -> Response:
    return named.render(
        request,
        "details",
        record=get_league(database, named.run, asker),
        rematches=[] if named.hidden else list_rematches(database, named.run, asker),
        downloads=offered(named),
    )


def _ties(league: League, rows: Sequence[Standing]) -> dict[str, str]:
    """Entrants that share a rank fill the ranks after it too, so a range has no false gap."""
    sharing = Counter(league.ranks.values())

    def text(row: Standing) -> str:
        tied = set(map(league.ranks.__getitem__, row.tied_with))
        places = spans(place for rank in tied for place in range(rank, rank + sharing[rank]))
        if places.count(",") >= _MOST_SPANS:
            return f"{len(row.tied_with):,} others"
        word = "ranks" if len(row.tied_with) > 1 or row.rank in tied else "rank"
        return f"{word} {places}".replace("-", "\N{EN DASH}") if places else "nobody"

    return {row.agent: text(row) for row in rows}


def _heat_map(league: League, tables: Sequence[GameTable], show: Measure | None) -> dict[str, Any]:
    measure = show or ("points" if league.has_fronts else "win_rate")
    cells = {table.game: heat.game_cells(table, measure) for table in tables}
    # A folder that all the games share would only take up room.
    is_shared = len({game.rpartition("/")[0] for game in cells}) == 1
    titles = {game: game.rpartition("/")[2] if is_shared else game for game in cells}
    return {"measure": measure, "cells": cells, "titles": titles}


def _by_value(cells: dict[str, Cell]) -> SortKey:
    return lambda row: cells[row.agent].value if row.agent in cells else None
