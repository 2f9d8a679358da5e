import logging
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from sqlalchemy import select

from fairtick.protocol import Problem
from fairtick_server.dependencies import Database
from fairtick_server.errors import UnavailableError
from fairtick_server.storage.tables import runs
from fairtick_server.web import json_response

router = APIRouter(tags=["operation"])

logger = logging.getLogger(__name__)


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz", responses={503: {"model": Problem}})
def get_health(request: Request, database: Database) -> Health:
    """Whether the database answers, and the league runner and the competitions' host are alive."""
    with database.connect() as connection:
        connection.execute(select(runs.c.id).limit(1))
    for thread in request.app.state.threads:
        if not thread.is_alive():
            raise UnavailableError(f"The {thread.name} has stopped; restart the server.")
    return Health()


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def get_metrics(request: Request) -> Response:
    """For Prometheus."""
    return Response(generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_LATEST)


async def refuse_without_database(_: Request, error: Exception) -> Response:
    """The cause names the database's host and user, so only the log gets it."""
    logger.error("A request was refused: %s", error)
    refusal = UnavailableError("The server cannot use its database now; its log says why.")
    return json_response(refusal.problem().model_dump_json(exclude_none=True), refusal.status)
