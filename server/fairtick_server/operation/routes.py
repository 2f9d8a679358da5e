from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from sqlalchemy import select

from fairtick_server.dependencies import Database
from fairtick_server.errors import UnavailableError
from fairtick_server.storage.tables import runs

router = APIRouter(tags=["operation"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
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
