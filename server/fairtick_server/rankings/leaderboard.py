"""A stored run's leaderboard."""

from functools import lru_cache

from sqlalchemy import Engine, select

from fairtick.results import Leaderboard
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.matches.queries import PLAYED_SEATS
from fairtick_server.rankings.grid import Result
from fairtick_server.rankings.standings import Ranking, rank
from fairtick_server.storage.tables import attempt_seats, attempts, entrants, levels, matches


def leaderboard_of(database: Engine, run: StoredRun) -> Leaderboard:
    return Leaderboard(**run.model_dump(), **_ranking(database, run.id, run.played)._asdict())


@lru_cache(maxsize=32)
def _ranking(database: Engine, run_id: int, _played: int) -> Ranking:
    """Results are only ever added, so their number tells whether a cached ranking is current."""
    games = select(levels.c.game).where(levels.c.run_id == run_id).order_by(levels.c.id)
    agents = select(entrants.c.name).where(entrants.c.run_id == run_id)
    results = (
        select(
            levels.c.game,
            levels.c.level,
            matches.c.repeat,
            entrants.c.name,
            attempt_seats.c.outcome.is_not_distinct_from("win"),
            attempt_seats.c.score,
            attempts.c.ticks,
            attempt_seats.c.ending != "finished",
            attempt_seats.c.late_moves,
        )
        .select_from(PLAYED_SEATS)
        .where(matches.c.run_id == run_id)
    )
    with database.connect() as connection:
        return rank(
            games=list(dict.fromkeys(connection.scalars(games))),
            agents=list(connection.scalars(agents)),
            results=map(Result._make, connection.execute(results)),
        )
