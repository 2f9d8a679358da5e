"""A stored run's two-player results, read straight into arrays."""

from sqlalchemy import Connection, select

from fairtick_server.rankings.duels import Duels, duels_of
from fairtick_server.storage.tables import entrants, levels, result_seats

_ROWS_AT_ONCE = 10_000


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
    query = (
        select(seat.level_id, seat.entrant_id, seat.repeat, seat.match_id, seat.seat, seat.ticks)
        .add_columns(seat.outcome == "win", seat.score, seat.ending != "finished", seat.late_moves)
        .where(seat.run_id == run_id)
    )
    seats = (
        (game_numbers[level_id], level_id, entrant_numbers.get(entrant_id, -1), *rest)
        for level_id, entrant_id, *rest in connection.execute(
            query.execution_options(yield_per=_ROWS_AT_ONCE)
        )
    )
    return duels_of(seats, len(entrant_ids), games.values()), list(entrant_ids), games
