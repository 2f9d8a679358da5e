"""A stored run's leaderboard. It is computed once for each set of results; see `cache.py`."""

import logging
import threading
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Engine

from fairtick.errors import unknown_name
from fairtick.results import Comparison, Leaderboard
from fairtick_server.errors import NotFoundError
from fairtick_server.leagues.runs import StoredRun, active_runs, latest_runs
from fairtick_server.rankings.cache import Cache
from fairtick_server.rankings.grid import Grid
from fairtick_server.rankings.reading import read_grids
from fairtick_server.storage.database import snapshot

_CACHE = Cache()
_RUNS_PREPARED = 5

logger = logging.getLogger(__name__)


def prepare_latest(database: Engine, stop: threading.Event) -> None:
    """Rank the newest leagues, so that a new server's first visitor need not wait for it."""
    try:
        newest = sorted(latest_runs(database), key=lambda run: run.created_at, reverse=True)
        for run in newest[:_RUNS_PREPARED]:
            if not stop.is_set():
                _CACHE.prepare(database, run, yields=bool(active_runs(database)))
    except Exception as error:  # a visitor's request will try again, and report it
        logger.warning("The latest leaderboards were not prepared: %s", error)


def leaderboard_of(database: Engine, run: StoredRun) -> Leaderboard:
    """Its rows are shared with other callers, so change none."""
    return _CACHE.get(database, run).leaderboard(run)


def leaderboard_json(database: Engine, run: StoredRun, *, with_games: bool) -> list[bytes]:
    """The same as parts of its JSON, which takes no copying however large it is."""
    return _CACHE.get(database, run).json(run, without=() if with_games else ("games",))


def every_comparison(database: Engine, run: StoredRun) -> Iterable[dict[str, Any]]:
    """Of all pairs, however large the field, as plain data that is made as it is read."""
    pairs = _CACHE.get(database, run).pairs
    return pairs.records() if pairs else []


def comparisons_of(database: Engine, run: StoredRun, agent: str) -> list[Comparison]:
    """Of one entrant with each other one."""
    pairs = _CACHE.get(database, run).pairs
    if pairs is None:
        return []
    if agent not in pairs.agents:
        raise NotFoundError(unknown_name("agent", agent, pairs.agents))
    return pairs.of(agent)


def stored_grids(database: Engine, run_id: int) -> tuple[dict[str, Grid], list[str]]:
    """A run's results by game, and the names of the grids' columns."""
    with snapshot(database) as connection:
        return read_grids(connection, run_id)
