"""Two entrants compared in each game by itself."""

import numpy as np
from sqlalchemy import Engine

from fairtick.results import SignTest
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.rankings import statistics
from fairtick_server.rankings.methods import solo_method
from fairtick_server.rankings.reading import read_grids
from fairtick_server.storage.database import snapshot


def compare_by_game(
    database: Engine, run: StoredRun, first: str, second: str
) -> dict[str, SignTest]:
    """The `results` test of a comparison, Holm-corrected over the games and not over pairs."""
    with snapshot(database) as connection:
        grids, agents = read_grids(connection, run.id, only=(first, second))
    one, other = agents.index(first), agents.index(second)
    method = solo_method(run.ranking)
    better = np.array([statistics.paired_counts([grid], method)[2] for grid in grids.values()])
    ahead, behind = better[:, one, other], better[:, other, one]
    tests = zip(grids, ahead, behind, statistics.sign_tests(ahead, behind), strict=True)
    return {game: SignTest(first=won, second=lost, p_value=p) for game, won, lost, p in tests}
