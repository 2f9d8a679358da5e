"""Finding the container engine: Docker, or Podman through its Docker-compatible service."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from fairtick.errors import FairtickError

if TYPE_CHECKING:
    from docker import APIClient

PATIENCE_SECONDS = 600  # for one call; loading a large image is the slowest
_GREETING_SECONDS = 30
_ADVICE = (
    "Install Docker Engine and join the `docker` group, or install Podman and run "
    "`systemctl --user start podman.socket`. DOCKER_HOST names a socket in another place."
)


class NoEngineError(FairtickError):
    """No container engine answers."""


class EngineError(FairtickError):
    """The engine or this machine failed. No image and no entrant is to blame."""


@dataclass(frozen=True)
class Engine:
    """A connection. Make calls on `api` inside `engine_faults`."""

    api: "APIClient"
    name: str
    version: str
    architecture: str
    """As images name it: amd64, arm64."""

    def close(self) -> None:
        self.api.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect() -> Engine:
    """The engine at `DOCKER_HOST`, or else the first that answers in one of the usual places."""
    # Imported here, so that whatever uses no container does not pay for it.
    from docker import APIClient
    from docker.errors import DockerException

    causes = []
    for socket in _sockets():
        try:
            api = APIClient(f"unix://{socket}", timeout=_GREETING_SECONDS)
        except DockerException as error:
            causes.append(f"{socket}: {_root_cause(error)}")
            continue
        with engine_faults("give its version"):
            about = api.version()
        api.timeout = PATIENCE_SECONDS
        is_podman = any("Podman" in part["Name"] for part in about.get("Components") or ())
        return Engine(api, "Podman" if is_podman else "Docker", about["Version"], about["Arch"])
    tried = f" ({'; '.join(causes)})" if causes else ""
    raise NoEngineError(f"No container engine answers{tried}. {_ADVICE}")


@contextmanager
def engine_faults(task: str) -> Iterator[None]:
    """Turn any failure of the engine, its socket or the disk into an `EngineError`."""
    from docker.errors import APIError, DockerException
    from urllib3.exceptions import HTTPError

    try:
        yield
    except (DockerException, HTTPError, OSError) as error:
        cause = error.explanation if isinstance(error, APIError) else _root_cause(error)
        raise EngineError(f"The container engine could not {task}: {cause}") from error


def _sockets() -> list[Path]:
    if address := os.environ.get("DOCKER_HOST"):
        if not address.startswith("unix://"):
            raise NoEngineError(
                f"DOCKER_HOST is {address}, but agents must run on their referee's machine: "
                "give a unix:// address."
            )
        return [Path(address.removeprefix("unix://"))]
    own = os.environ.get("XDG_RUNTIME_DIR", f"/run/user/{os.getuid()}")
    places = ["/var/run/docker.sock", f"{own}/docker.sock"]
    places += [f"{own}/podman/podman.sock", "/run/podman/podman.sock"]
    return [Path(place) for place in places if os.access(place, os.F_OK)]


def _root_cause(error: BaseException) -> str:
    """The SDK wraps a socket's error three times over."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or str(error)
