from collections.abc import Sequence

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool

from fairtick.results import Run, RunRecord
from fairtick_server.dependencies import Database, IsAdmin, NamedRun, require_admin
from fairtick_server.leagues import runs
from fairtick_server.leagues.file import MAX_FILE_BYTES, LeagueSource
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_league
from fairtick_server.web import read_body

router = APIRouter(prefix="/leagues", tags=["leagues"])


@router.get("")
def list_leagues(database: Database) -> Sequence[Run]:
    """The latest run of every league."""
    return runs.latest_runs(database)


@router.post(
    "",
    status_code=202,
    dependencies=[Depends(require_admin)],
    openapi_extra={
        "requestBody": {"content": {"application/toml": {"schema": {"type": "string"}}}}
    },
)
async def launch_league(request: Request, database: Database) -> Run:
    """Queue the league file in the body, or resume its unfinished run."""
    content = await read_body(request, MAX_FILE_BYTES)

    def queue() -> Run:
        plan = plan_league(LeagueSource(content, "league"), base=None)
        return runs.get_run(database, launch(database, plan))

    return await run_in_threadpool(queue)


@router.get("/{league}")
def get_league(database: Database, run: NamedRun, is_admin: IsAdmin) -> RunRecord:
    """A run's progress, and all that is needed to repeat it."""
    return runs.record_of(database, run, with_seed=is_admin or run.status == "finished")
