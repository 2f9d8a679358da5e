"""Finding the container engine: Docker, or Podman through its Docker-compatible service."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from fairtick.errors import FairtickError
from fairtick_server.system import IS_LINUX

if TYPE_CHECKING:
    from docker import APIClient

PATIENCE_SECONDS = 600  # for one call; loading a large image is the slowest
ONLY_LINUX = "Agents run in containers only on Linux. Here, play a file or a command."
_GREETING_SECONDS = 30
_ANY_VERSION = "1.41"
_ADVICE = (
    "Install Docker Engine and join the `docker` group, or install Podman and run "
    "`systemctl --user start podman.socket`. DOCKER_HOST names a socket in another place."
)


class NoEngineError(FairtickError):
    """No container engine answers."""


class EngineError(FairtickError):
    """The engine or this machine failed. No image and no entrant is to blame."""


class Engine:
    """A connection. Make calls on `api` inside `engine_faults`."""

    def __init__(self, api: "APIClient") -> None:
        self.api = api

    @property
    def name(self) -> str:
        parts = self._about.get("Components") or ()
        return "Podman" if any("Podman" in part["Name"] for part in parts) else "Docker"

    @property
    def version(self) -> str:
        return str(self._about["Version"])

    @property
    def architecture(self) -> str:
        """As images name it: amd64, arm64."""
        return str(self._about["Arch"])

    @cached_property
    def _about(self) -> dict[str, Any]:
        with engine_faults("give its version"):
            return self.api.version()

    def close(self) -> None:
        self.api.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect() -> Engine:
    """The engine at `DOCKER_HOST`, or else the first that answers in one of the usual places."""
    if not IS_LINUX:
        raise NoEngineError(ONLY_LINUX)
    # Imported here, so that whatever uses no container does not pay for it.
    from docker import APIClient

    causes = []
    for socket in _sockets():
        address = f"unix://{socket}"
        # The SDK's own way to agree on a version keeps Podman busy for a quarter of a second.
        try:
            with APIClient(address, version=_ANY_VERSION) as api:
                greeting = api.get(f"{api.base_url}/_ping", timeout=_GREETING_SECONDS)
        except OSError as error:
            causes.append(f"{socket}: {_root_cause(error)}")
            continue
        if version := greeting.headers.get("Api-Version"):
            return Engine(APIClient(address, version=version, timeout=PATIENCE_SECONDS))
        causes.append(f"{socket}: not an engine")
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
