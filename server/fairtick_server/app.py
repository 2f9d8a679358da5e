"""The main server: the API, the site, practice, the league runner and the competitions' host."""

import errno
import gc
import signal
import socket
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI

from fairtick.errors import FairtickError
from fairtick_server.accounts import routes as accounts
from fairtick_server.accounts.admin import admin_token
from fairtick_server.address import publishing
from fairtick_server.competitions import routes as competitions
from fairtick_server.competitions.host import host_competitions
from fairtick_server.heads import BoundedHeads
from fairtick_server.leagues import routes as leagues
from fairtick_server.leagues.duty import play_queue
from fairtick_server.leagues.pools import Venue
from fairtick_server.matches import routes as matches
from fairtick_server.operation import routes as operation
from fairtick_server.operation.metrics import RequestTimer, create_registry
from fairtick_server.practice import routes as practice
from fairtick_server.practice.lobby import IDLE_SECONDS, Lobby
from fairtick_server.rankings import routes as rankings
from fairtick_server.rankings.leaderboard import prepare_latest
from fairtick_server.referee.routes import referee_router
from fairtick_server.refusing import REFUSED, refuse
from fairtick_server.site.mounting import add_site
from fairtick_server.storage.database import open_database
from fairtick_server.submissions import routes as submissions
from fairtick_server.system.events import listen
from fairtick_server.web import create_api

API = "/api/v1"


def create_app(workers: int, cluster: str | None = None) -> FastAPI:
    """While it is served, it plays queued leagues on `workers` cores, or on a Dask cluster."""
    venue = Venue(workers, cluster)
    database = open_database()

    @asynccontextmanager
    async def running_leagues(_: FastAPI) -> AsyncIterator[None]:
        stop = threading.Event()
        runner = threading.Thread(target=play_queue, args=(database, venue, stop), daemon=True)
        host = threading.Thread(target=host_competitions, args=(database, stop), daemon=True)
        runner.name, host.name = "league runner", "competitions' host"
        app.state.threads = [runner, host]
        runner.start()
        venue.make_way()  # after the runner, whose workers may use every core
        host.start()
        threading.Thread(target=prepare_latest, args=(database, stop), daemon=True).start()
        yield
        stop.set()
        runner.join()
        host.join(2)  # it may be loading an image, which the next start does again
        database.dispose()

    app = create_api(title="Fairtick", version=version("fairtick"), lifespan=running_leagues)
    app.state.database = database
    app.state.admin_token = admin_token()
    app.state.workers = workers
    app.state.uploading = set()
    app.state.lobby = Lobby()
    app.state.threads = []
    app.state.metrics = create_registry(database)
    app.add_middleware(RequestTimer, registry=app.state.metrics, prefix=API)
    for error in REFUSED:
        app.add_exception_handler(error, refuse)
    app.include_router(operation.router)
    app.include_router(referee_router(app.state.lobby.find_seat))
    for feature in (leagues, rankings, matches, practice, accounts, competitions, submissions):
        app.include_router(feature.router, prefix=API)
    add_site(app)
    return app


def serve(
    host: str, port: int, workers: int, announce: Callable[[str], None], cluster: str | None = None
) -> None:
    """Serve until interrupted. `announce` gets the address as soon as it accepts connections."""
    app = create_app(workers, cluster)
    listener = _listener(host, port)
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    config = uvicorn.Config(
        app,
        http=BoundedHeads,
        ws="none",
        log_config=None,  # so that its messages go the way of ours
        log_level="warning",
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=2,
    )
    # Uvicorn raises the signal again once it has stopped, which by default skips all cleaning up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    gc.freeze()  # or each full collection walks every library, in the middle of some request
    with publishing(url):
        announce(url)
        uvicorn.Server(config).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    # To a socket, an empty host means every interface; in a script, it is an unset variable.
    if not (host and host.isascii()):
        raise FairtickError(f"--host cannot be {host!r}; 0.0.0.0 opens the server to the network.")
    try:
        return listen(host, port)
    except OSError as error:
        option = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--host"
        raise FairtickError(f"Cannot listen: {error.strerror}. Try another {option}.") from None
