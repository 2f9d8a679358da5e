"""The bulky parts of a match, each named by the hash of its content, as the runner sends them."""

import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from fairtick_games import home
from fairtick_server.cluster.belongings import (
    Files,
    check_named_paths,
    copy_belongings,
    digest_of,
    files_in,
)
from fairtick_server.cluster.commands import Needs, needs_of
from fairtick_server.containers.building import save_image
from fairtick_server.containers.engine import connect
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.spec import MatchSpec


@dataclass(frozen=True)
class Order:
    """A match with the names of parcels in place of their content."""

    spec: MatchSpec
    level: str
    agents: tuple[str | None, ...]
    needs: Needs
    """What commands name, which is not sent and must be on the worker already."""
    working_folder: str | None
    """The runner's, as a path among the parcels, if it lies in a Python file's folder."""

    @property
    def parcels(self) -> list[str]:
        return [self.level, *filter(None, self.agents)]


@dataclass(frozen=True)
class Parcel:
    name: str
    """`level-`, `files-` or `image-`, and the hash."""
    write: Callable[[Path], object] = field(repr=False)
    """Called only when a worker lacks it."""


class Packer:
    """Reads each agent's files once."""

    def __init__(self) -> None:
        self._parcels: dict[tuple[str, str | None], Parcel | None] = {}
        self._began_at = time.time()
        self._copies: list[tuple[Path, TemporaryDirectory[str]]] = []

    def close(self) -> None:
        for _, copy in self._copies:
            copy.cleanup()

    def knows(self, spec: MatchSpec) -> bool:
        """Whether `pack` will be quick."""
        return all((agent.target, agent.source) in self._parcels for agent in spec.agents)

    def forget(self, parcel: Parcel) -> None:
        """Its files may have changed."""
        self._parcels = {key: each for key, each in self._parcels.items() if each != parcel}

    def pack(self, spec: MatchSpec) -> tuple[Order, dict[str, Parcel]]:
        content = spec.level.model_dump_json().encode()
        level = Parcel(f"level-{sha256(content).hexdigest()}", lambda to: to.write_bytes(content))
        agents = [self._parcel_of(agent) for agent in spec.agents]
        bare = replace(
            spec,
            level=spec.level.model_copy(update={"definition": {}, "legend": []}),
            agents=tuple(agent.model_copy(update={"source": None}) for agent in spec.agents),
        )
        names = tuple(parcel.name if parcel else None for parcel in agents)
        needs = needs_of(spec.agents, self._began_at)
        parcels = {parcel.name: parcel for parcel in (level, *agents) if parcel}
        return Order(bare, level.name, names, needs, _working_folder(spec, names)), parcels

    def _parcel_of(self, agent: AgentSpec) -> Parcel | None:
        key = agent.target, agent.source
        if key not in self._parcels:
            self._parcels[key] = self._new_parcel(agent)
        return self._parcels[key]

    def _new_parcel(self, agent: AgentSpec) -> Parcel | None:
        if agent.kind == "image":
            name = f"image-{agent.target.removeprefix('sha256:')}"
            return Parcel(name, partial(_write_image, agent.target))
        path = Path(agent.target)
        if agent.kind == "folder":
            files = files_in(path)
        elif agent.source is not None:
            check_named_paths(path, agent.source)
            files = files_in(self._copy_of(path, agent.source)) | {path.name: agent.source.encode()}
        else:
            return None
        return Parcel(f"files-{digest_of(files)}", partial(_write_files, files))

    def _copy_of(self, path: Path, source: str) -> Path:
        """The agents of one folder share a copy of it, until one of them is edited."""
        for folder, copy in self._copies:
            kept = Path(copy.name, path.name)
            if folder == path.parent and kept.exists() and kept.read_bytes() == source.encode():
                return kept.parent
        copy = TemporaryDirectory(dir=cache_folder(), prefix="tmp")
        if path.parent.is_dir():
            copy_belongings(path.parent, Path(copy.name))
        self._copies.append((path.parent, copy))
        return Path(copy.name)


def cache_folder() -> Path:
    """Private, since it holds submissions and hidden games."""
    folder: Path = home().absolute() / "parcels"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _working_folder(spec: MatchSpec, parcels: tuple[str | None, ...]) -> str | None:
    for agent, parcel in zip(spec.agents, parcels, strict=True):
        if agent.source is not None:
            here, folder = Path.cwd(), Path(agent.target).parent.resolve()
            if here.is_relative_to(folder):
                return f"{parcel}/{here.relative_to(folder).as_posix()}"
    return None


def _write_image(image_id: str, target: Path) -> None:
    with connect() as engine, target.open("wb") as archive:
        save_image(engine, image_id, archive)


def _write_files(files: Files, target: Path) -> None:
    with zipfile.ZipFile(target, "w", strict_timestamps=False) as archive:
        for name, content in files.items():
            if isinstance(content, bytes):
                archive.writestr(name, content)
            else:
                archive.write(content, name)
