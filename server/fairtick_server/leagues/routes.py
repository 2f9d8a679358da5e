from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, Request

from fairtick.results import Estimate, Run, RunRecord
from fairtick_server.competitions.secrecy import is_hidden_from
from fairtick_server.dependencies import ADMINS_ONLY, Asker, Database, NamedRun, Workers
from fairtick_server.leagues import runs
from fairtick_server.leagues.estimate import estimate
from fairtick_server.leagues.file import MAX_FILE_BYTES, LeagueSource
from fairtick_server.leagues.launch import launch
from fairtick_server.leagues.plan import plan_league
from fairtick_server.web import documented_file, read_body

router = APIRouter(prefix="/leagues", tags=["leagues"])


async def _sent_file(request: Request) -> LeagueSource:
    return LeagueSource(await read_body(request, MAX_FILE_BYTES), "file")


SentFile = Annotated[LeagueSource, Depends(_sent_file)]
TOML_BODY = documented_file("application/toml")


@router.get("")
def list_leagues(database: Database) -> Sequence[Run]:
    """The latest run of every league."""
    return runs.latest_runs(database)


@router.post("", status_code=202, dependencies=ADMINS_ONLY, openapi_extra=TOML_BODY)
def launch_league(database: Database, source: SentFile) -> Run:
    """Queue the league file in the body, or resume its unfinished run."""
    return runs.get_run(database, launch(database, plan_league(source, base=None)))


@router.post("/estimate", dependencies=ADMINS_ONLY, openapi_extra=TOML_BODY)
def estimate_league(database: Database, source: SentFile, workers: Workers) -> Estimate:
    """Check the league file in the body, and say how long it would take."""
    return estimate(database, plan_league(source, base=None), workers)


@router.get("/{league}")
def get_league(database: Database, run: NamedRun, asker: Asker) -> RunRecord:
    """A run's progress, and all that is needed to repeat it."""
    record = runs.record_of(database, run, with_seed=asker.is_admin or not run.guards_keys)
    if is_hidden_from(database, run, asker):
        return record.model_copy(update={"levels": [], "weights": [], "seed": None})
    return record


@router.post("/{league}/pause", dependencies=ADMINS_ONLY)
def pause_league(database: Database, run: NamedRun) -> Run:
    return runs.control(database, run, "pause")


@router.post("/{league}/resume", dependencies=ADMINS_ONLY)
def resume_league(database: Database, run: NamedRun) -> Run:
    """Queue a paused or incomplete run."""
    return runs.control(database, run, "resume")


@router.post("/{league}/cancel", dependencies=ADMINS_ONLY)
def cancel_league(database: Database, run: NamedRun) -> Run:
    """Stop a run for good. Its results are kept."""
    return runs.control(database, run, "cancel")
