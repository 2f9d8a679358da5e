from fastapi import APIRouter

from fairtick.results import Leaderboard
from fairtick_server.dependencies import Database, NamedRun
from fairtick_server.rankings.leaderboard import leaderboard_of

router = APIRouter(tags=["leagues"])


@router.get("/leagues/{league}/leaderboard")
def get_leaderboard(database: Database, run: NamedRun) -> Leaderboard:
    """The standings, a table for each game, and every pair of entrants compared."""
    return leaderboard_of(database, run)
