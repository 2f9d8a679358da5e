"""Real containers for tests. `.ci/podman` starts an engine, and builds the images named here."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from tests.support import wait_until, write_agent

from fairtick.errors import FairtickError
from fairtick_server.containers.agent_image import AGENT_IMAGE
from fairtick_server.containers.building import build_folder
from fairtick_server.containers.claims import run_folder
from fairtick_server.containers.engine import connect
from fairtick_server.containers.images import inspect_image
from fairtick_server.playing.agents import AgentSpec, contained_python_agent

BASE_IMAGE = "localhost/fairtick-base"
"""Debian with `python3` and `node`, and no command of its own."""


@cache
def _what_is_missing() -> str | None:
    try:
        with connect() as engine:
            missing = [
                name for name in (BASE_IMAGE, AGENT_IMAGE) if not inspect_image(engine, name)
            ]
    except FairtickError:
        return "a container engine"
    return f"the image {missing[0]}" if missing else None


needs_containers = pytest.mark.skipif(
    os.environ.get("CI") != "true" and _what_is_missing() is not None,
    reason=f'needs {_what_is_missing()}; as root on Debian: eval "$(.ci/podman)"',
)
"""In CI nothing is skipped, so that a missing engine fails."""


def contained(folder: Path, name: str, act: str, top: str = "") -> AgentSpec:
    """A Python agent for the agent image, whose `act` has the given body."""
    (folder / name).mkdir()
    write_agent(folder / name, "agent", act, top)
    return contained_python_agent(name, folder / name)


def image_of(folder: Path, dockerfile: str, tag: str | None = None) -> str:
    """Build these lines on the base image, and return the ID."""
    (folder / "Dockerfile").write_text(f"FROM {BASE_IMAGE}\n{dockerfile}\n")
    with connect() as engine:
        return build_folder(engine, folder, tag=tag)


def match_folders() -> list[Path]:
    """One for each container that is held now. The container has the folder's name."""
    return list(run_folder().glob("fairtick-match-*"))


def container_states(name: str) -> list[str]:
    """Empty if there is no such container."""
    with connect() as engine:
        return [each["State"] for each in engine.api.containers(all=True, filters={"name": name})]


@contextmanager
def second_engine() -> Iterator[str]:
    """The address of a Podman that has no images, as on another machine."""
    if "CONTAINERS_CONF" not in os.environ and os.environ.get("CI") != "true":
        pytest.skip("needs the Podman of .ci/podman")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        socket = Path(folder, "podman.sock")
        places = [f"--{name}={folder}/{name}" for name in ("root", "runroot", "tmpdir")]
        service = ["system", "service", "--time=0", f"unix://{socket}"]
        with subprocess.Popen(["podman", *places, "--storage-driver=vfs", *service]) as process:
            try:
                wait_until(socket.exists)
                yield f"unix://{socket}"
            finally:
                process.kill()
