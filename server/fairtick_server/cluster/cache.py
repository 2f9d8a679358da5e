"""The parcels that a worker has been sent. Workers with one data folder share them."""

import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from fairtick_server.cluster.belongings import digest_of, files_in
from fairtick_server.cluster.parcels import Order, cache_folder
from fairtick_server.containers.archives import load_archive
from fairtick_server.containers.engine import connect
from fairtick_server.containers.images import inspect_image
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.spec import LevelSpec, MatchSpec, VoidMatchError


def lacking(order: Order) -> list[str]:
    folder = cache_folder()
    return [
        name
        for name in order.parcels
        if not (_local_image(name) if name.startswith("image-") else (folder / name).exists())
    ]


def receive(transfer: str, piece: bytes) -> None:
    with (cache_folder() / transfer).open("ab") as file:
        file.write(piece)


def discard(transfer: str) -> None:
    (cache_folder() / transfer).unlink(missing_ok=True)


def install(transfer: str, name: str) -> None:
    """Check what has been received, and put it in its place in one step."""
    folder = cache_folder()
    kind, _, digest = name.partition("-")
    with TemporaryDirectory(dir=folder, prefix="tmp") as scratch:
        received = (folder / transfer).rename(Path(scratch, "received"))
        ready = Path(scratch, "ready")
        if kind == "image":
            # Each layer is checked against its hash. Engines may differ in the ID that they give.
            with connect() as engine:
                ready.write_text(load_archive(engine, received))
            found = digest
        elif kind == "files":
            with zipfile.ZipFile(received) as archive:
                archive.extractall(ready)
            found = digest_of(files_in(ready))
        else:
            found = sha256(received.rename(ready).read_bytes()).hexdigest()
        if found != digest:
            raise VoidMatchError("An agent's files changed while they were being sent.")
        try:
            ready.replace(folder / name)
        except OSError:
            if not (folder / name).is_dir():  # or else another worker came first
                raise


def unpack(order: Order) -> MatchSpec:
    agents = tuple(map(_agent_here, order.spec.agents, order.agents))
    return replace(order.spec, level=_level(order.level), agents=agents)


def working_folder(order: Order) -> Path:
    """Where relative paths lead to the same files as on the runner's machine."""
    if order.working_folder is None:
        return Path.cwd()
    folder = cache_folder() / order.working_folder
    folder.mkdir(parents=True, exist_ok=True)  # an empty one is not sent
    return folder


@lru_cache(maxsize=256)
def _level(name: str) -> LevelSpec:
    return LevelSpec.model_validate_json((cache_folder() / name).read_bytes())


def _agent_here(agent: AgentSpec, name: str | None) -> AgentSpec:
    if name is None:
        return agent
    if agent.kind == "image":
        return agent.model_copy(update={"target": _image_id(name)})
    if agent.kind == "folder":
        return agent.model_copy(update={"target": str(cache_folder() / name)})
    path = cache_folder() / name / Path(agent.target).name
    return agent.model_copy(update={"target": str(path), "source": path.read_bytes().decode()})


def _local_image(name: str) -> bool:
    with connect() as engine:
        return inspect_image(engine, _image_id(name)) is not None


def _image_id(name: str) -> str:
    with suppress(FileNotFoundError):
        return (cache_folder() / name).read_text()
    return f"sha256:{name.removeprefix('image-')}"
