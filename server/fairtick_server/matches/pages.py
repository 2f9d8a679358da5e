"""Pages of a run's played matches. A page costs the same however deep it lies, or rare its kind."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, get_args

from pydantic import BaseModel, Field
from sqlalchemy import ARRAY, Column, Connection, Engine, Select, func, literal, select, true

from fairtick.errors import unknown_name
from fairtick.protocol import Ending, Outcome
from fairtick.results import MatchPage, MatchResult
from fairtick_server.errors import NotFoundError
from fairtick_server.matches.queries import MAX_ID, results_of
from fairtick_server.storage.tables import NO_OUTCOME, entrants, levels, result_seats

MAX_PAGE = 1000
_MOST_SEATS = 2

Choices = dict[Column[Any], Sequence[object]]


class MatchFilter(BaseModel, extra="forbid"):
    """A match passes if one of its seats meets every condition."""

    agent: str | None = None
    game: str | None = None
    level: int | None = Field(None, ge=0, le=MAX_ID)
    outcome: Outcome | None = None
    ending: Ending | None = None
    after: int = Field(0, ge=0, le=MAX_ID, description="The `next` of the page before")
    limit: int = Field(100, ge=1, le=MAX_PAGE)


def match_page(database: Engine, run_id: int, wanted: MatchFilter) -> MatchPage:
    """An agent or a game that the run does not have gives an empty page."""
    seat = result_seats.c
    query = select(seat.match_id).where(seat.match_id > wanted.after)
    with database.connect() as connection:
        level_ids = _level_ids(connection, run_id, wanted)
        choices: Choices
        if wanted.agent is not None:
            named = select(entrants.c.id).filter_by(run_id=run_id, name=wanted.agent)
            choices = {seat.entrant_id: connection.scalars(named).all()}
            if level_ids is not None:
                # Adding 0 keeps the database from the levels' index, which is the wrong one here.
                query = query.where((seat.level_id + 0).in_(level_ids))
        else:
            choices = {seat.run_id: [run_id]} if level_ids is None else {seat.level_id: level_ids}
        choices[seat.ending] = [wanted.ending] if wanted.ending else get_args(Ending)
        outcomes = (*get_args(Outcome), NO_OUTCOME)
        choices[seat.outcome] = [wanted.outcome] if wanted.outcome else outcomes
        found = _first_matches(connection, query, choices, wanted.limit + 1)
    page = found[: wanted.limit]
    return MatchPage(matches=results_of(database, page), next=page[-1] if page != found else None)


def all_matches(database: Engine, run_id: int, **conditions: object) -> Iterator[MatchResult]:
    after: int | None = 0
    while after is not None:
        wanted = MatchFilter.model_validate({**conditions, "after": after, "limit": MAX_PAGE})
        page = match_page(database, run_id, wanted)
        yield from page.matches
        after = page.next


def check_names(database: Engine, run_id: int, agent: str | None, game: str | None) -> None:
    """For people, to whom an empty page would not show a slip in a name."""
    for kind, name, column in (("agent", agent, entrants.c.name), ("game", game, levels.c.game)):
        if name is not None:
            with database.connect() as connection:
                names = set(connection.scalars(select(column).filter_by(run_id=run_id)))
            if name not in names:
                raise NotFoundError(unknown_name(kind, name, names))


def _first_matches(
    connection: Connection, query: Select[int], choices: Choices, count: int
) -> list[int]:
    """The lowest ids among seats that have one of the choices in each column.

    An index has the seats of each combination in order, so only the start of each is read.
    SQLite sees that by itself; Postgres has to be told.
    """
    if not all(choices.values()):
        return []
    if connection.dialect.name == "sqlite":
        query = query.where(*(column.in_(values) for column, values in choices.items()))
    else:
        spelt_out = zip(choices, zip(*product(*choices.values()), strict=True), strict=True)
        arrays = (literal(list(values), ARRAY(column.type)) for column, values in spelt_out)
        names = (column.name for column in choices)
        combinations = func.unnest(*arrays).table_valued(*names).render_derived()
        each = query.where(*(column == combinations.c[column.name] for column in choices))
        start = each.order_by(result_seats.c.match_id).limit(count * _MOST_SEATS).lateral()
        query = select(start.c.match_id).select_from(combinations.join(start, true()))
    rows = connection.scalars(query.order_by("match_id").limit(count * _MOST_SEATS))
    return list(dict.fromkeys(rows))[:count]


def _level_ids(connection: Connection, run_id: int, wanted: MatchFilter) -> list[int] | None:
    """None if any level will do."""
    if wanted.game is None and wanted.level is None:
        return None
    query = select(levels.c.id, levels.c.game, levels.c.level).where(levels.c.run_id == run_id)
    every = connection.execute(query).all()
    of_game = (each for each in every if wanted.game in (None, each.game))
    return [each.id for each in of_game if wanted.level in (None, each.level)]
