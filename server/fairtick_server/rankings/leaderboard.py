"""A stored run's leaderboard."""

from functools import lru_cache

from sqlalchemy import Engine, select

from fairtick.results import Leaderboard, RankingName
from fairtick_games import Objective
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.matches.queries import PLAYED_SEATS
from fairtick_server.rankings.grid import Grid, Result, grids_of
from fairtick_server.rankings.standings import Ranking, rank
from fairtick_server.storage.tables import attempt_seats, attempts, entrants, levels, matches


def leaderboard_of(database: Engine, run: StoredRun) -> Leaderboard:
    ranking = _ranking(database, run.id, run.ranking, (run.played, run.revision))
    return Leaderboard(**run.model_dump(), **ranking._asdict())


@lru_cache(maxsize=32)
def _ranking(database: Engine, run_id: int, ranking: RankingName, _version: object) -> Ranking:
    grids, agents = stored_grids(database, run_id)
    return rank(grids, agents, ranking) if agents else Ranking([], [], [])


def stored_grids(database: Engine, run_id: int) -> tuple[dict[str, Grid], list[str]]:
    """A run's results by game, and the names of the grids' columns."""
    games = select(levels.c.game, levels.c.spec["objectives"]).where(levels.c.run_id == run_id)
    names = select(entrants.c.name).where(entrants.c.run_id == run_id, entrants.c.ranked)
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
            attempts.c.objectives,
            matches.c.weights,
        )
        .select_from(PLAYED_SEATS)
        .where(matches.c.run_id == run_id, entrants.c.ranked)
    )
    with database.connect() as connection:
        agents = sorted(connection.scalars(names))
        objectives = {
            game: [Objective(*each) for each in stored or ()]
            for game, stored in connection.execute(games.order_by(levels.c.id))
        }
        return grids_of(map(Result._make, connection.execute(results)), objectives, agents), agents
