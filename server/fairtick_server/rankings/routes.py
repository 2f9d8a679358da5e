from fastapi import APIRouter

from fairtick.results import Leaderboard
from fairtick_server.competitions.secrecy import is_hidden_from
from fairtick_server.dependencies import Asker, Database, NamedRun
from fairtick_server.rankings.leaderboard import leaderboard_of

router = APIRouter(tags=["leagues"])


@router.get("/leagues/{league}/leaderboard")
def get_leaderboard(database: Database, run: NamedRun, asker: Asker) -> Leaderboard:
    """The standings, a table for each game, and every pair of entrants compared."""
    board = leaderboard_of(database, run)
    return board.model_copy(update={"games": []}) if is_hidden_from(database, run, asker) else board
