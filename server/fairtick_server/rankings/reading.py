"""A stored run's single-player results, read straight into grids."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from pydantic_core import from_json
from sqlalchemy import ColumnElement, Connection, Integer, Select, Text, cast, select, type_coerce

from fairtick_games import Objective
from fairtick_server.rankings.grid import Floats, Grid, Weights, grid_of
from fairtick_server.storage.tables import (
    attempts,
    entrants,
    levels,
    matches,
    result_seats,
    results,
    runs,
)

ROWS_AT_ONCE = 1000


def read_grids(
    connection: Connection, run_id: int, only: Sequence[str] = ()
) -> tuple[dict[str, Grid], list[str]]:
    """The results by game, and the names of the grids' columns. Give it a `snapshot`.

    With `only`, just those entrants' results are read, ranked or not: a leaderboard that lags may
    still list an entry that has been replaced.
    """
    wanted = entrants.c.name.in_(only) if only else entrants.c.ranked
    chosen = select(entrants.c.name, entrants.c.id).where(entrants.c.run_id == run_id, wanted)
    entrant_ids = dict(sorted(map(tuple, connection.execute(chosen))))
    columns = {entrant_id: column for column, entrant_id in enumerate(entrant_ids.values())}
    stored = connection.scalar(select(runs.c.weights).where(runs.c.id == run_id))
    weights = sorted({tuple(each) for each in stored or ()})

    games: dict[str, dict[int, int]] = {}
    objectives = {}
    query = select(levels.c.id, levels.c.game, levels.c.level, levels.c.spec["objectives"])
    for level_id, game, level, named in connection.execute(
        query.where(levels.c.run_id == run_id).order_by(levels.c.id)
    ):
        games.setdefault(game, {})[level_id] = level
        objectives[game] = [Objective(*each) for each in named] if len(named or ()) > 1 else []
    grids = {}
    for game, numbers in games.items():
        table = _read(connection, numbers, columns, weights, len(objectives[game]), bool(only))
        grids[game] = grid_of(table, len(columns), objectives[game], weights or [()])
    return grids, list(entrant_ids)


def _read(
    connection: Connection,
    level_numbers: dict[int, int],
    columns: dict[int, int],
    weights: list[Weights],
    objective_count: int,
    are_few: bool,
) -> Floats:
    """One game's results, as `grid_of` takes them."""

    @cache
    def weights_index(text: str) -> int:
        return weights.index(tuple(from_json(text)))

    query = _query(list(level_numbers), bool(weights), bool(objective_count))
    if are_few:
        query = query.where(result_seats.c.entrant_id.in_(columns))
    parts = [np.zeros((9 + objective_count, 0))]
    for rows in connection.execute(query.execution_options(yield_per=ROWS_AT_ONCE)).partitions():
        level_ids, repeats, entrant_ids, *rest = zip(*rows, strict=True)
        # Parsed together, which is many times as quick as row by row.
        values = from_json(f"[{','.join(rest.pop())}]") if objective_count else []
        part = [
            [columns.get(each, -1) for each in entrant_ids],
            [level_numbers[each] for each in level_ids],
            repeats,
            list(map(weights_index, rest.pop())) if weights else np.zeros(len(rows)),
            *rest,
            *np.transpose(values),
        ]
        parts.append(np.array(part, float))
    table = np.concatenate(parts, axis=1)
    return table[:, table[0] >= 0]  # a ladder keeps the results of entrants that it does not rank


def won_and_forfeited() -> tuple[ColumnElement[int], ColumnElement[int]]:
    """Of a seat. As numbers, which SQLAlchemy passes on as they come."""
    won, forfeited = result_seats.c.outcome == "win", result_seats.c.ending != "finished"
    return type_coerce(won, Integer), type_coerce(forfeited, Integer)


def _query(level_ids: list[int], with_weights: bool, with_values: bool) -> Select[Any]:
    seat = result_seats.c
    won, forfeited = won_and_forfeited()
    query: Select[Any] = (
        select(seat.level_id, seat.repeat, seat.entrant_id, won, seat.score)
        .add_columns(seat.ticks, forfeited, seat.late_moves)
        .where(seat.level_id.in_(level_ids))
    )
    if with_weights:
        query = query.add_columns(cast(matches.c.weights, Text))
        query = query.join_from(result_seats, matches, matches.c.id == seat.match_id)
    if with_values:
        query = query.add_columns(cast(attempts.c.objectives, Text))
        query = query.join_from(result_seats, results).join(
            attempts, attempts.c.id == results.c.attempt_id
        )
    return query
