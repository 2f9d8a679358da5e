"""A stored run's two-player results, read straight into arrays."""

import numpy as np
from sqlalchemy import Connection, select

from fairtick_server.rankings.duels import Duels, SeatResult, duels_of
from fairtick_server.rankings.reading import ROWS_AT_ONCE, won_and_forfeited
from fairtick_server.storage.tables import entrants, levels, result_seats


def read_duels(connection: Connection, run_id: int) -> tuple[Duels, list[str], dict[str, bool]]:
    """Also the names of its entrants, and of its games with whether each is cooperative.

    Give it a `snapshot`. In a ladder, only matches between current entries count.
    """
    ranked = select(entrants.c.name, entrants.c.id).filter_by(run_id=run_id, ranked=True)
    entrant_ids = dict(sorted(map(tuple, connection.execute(ranked))))
    entrant_numbers = {key: number for number, key in enumerate(entrant_ids.values())}

    played = select(levels.c.id, levels.c.game, levels.c.spec["cooperative"].as_boolean())
    rows = connection.execute(played.where(levels.c.run_id == run_id).order_by(levels.c.id)).all()
    games = {game: bool(cooperative) for _, game, cooperative in rows}
    numbers = {game: number for number, game in enumerate(games)}
    game_numbers = {level_id: numbers[game] for level_id, game, _ in rows}

    seat = result_seats.c
    won, forfeited = won_and_forfeited()
    query = (
        select(seat.level_id, seat.entrant_id, seat.repeat, seat.match_id, seat.seat, seat.ticks)
        .add_columns(won, seat.score, forfeited, seat.late_moves)
        .where(seat.run_id == run_id)
    )
    parts = [np.zeros((len(SeatResult._fields), 0))]
    for batch in connection.execute(query.execution_options(yield_per=ROWS_AT_ONCE)).partitions():
        level_ids, entrants_seated, *rest = zip(*batch, strict=True)
        game = [game_numbers[each] for each in level_ids]
        entrant = [entrant_numbers.get(each, -1) for each in entrants_seated]
        parts.append(np.array([game, level_ids, entrant, *rest], float))
    seats = np.concatenate(parts, axis=1).T
    del parts
    return duels_of(seats, len(entrant_ids), games.values()), list(entrant_ids), games
