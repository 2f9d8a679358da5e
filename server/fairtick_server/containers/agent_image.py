"""The platform's agent image: Python, the client and the games, with their engines compiled.

It is made of copies of the packages that are installed here, so building it downloads nothing but
its base, and its forward model is exactly the referee's.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from hashlib import sha256
from importlib.metadata import Distribution, distribution
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import fairtick
import fairtick_games
from fairtick_server.containers.building import build_folder
from fairtick_server.containers.engine import Engine, EngineError, connect
from fairtick_server.containers.images import inspect_image

AGENT_IMAGE = "fairtick-agent"
DEFAULT_BASE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"
_LIBRARIES = ("filelock", "httpx", "numba", "numpy", "platformdirs", "pydantic")
_DOCKERFILE = Path(__file__).with_name("agent.Dockerfile")
_CONTENT_LABEL = "fairtick.content"


def agent_image_id(engine: Engine) -> str:
    if image := inspect_image(engine, AGENT_IMAGE):
        return str(image["Id"])
    raise EngineError("The agent image is missing. Run `fairtick image build`.")


def check_can_run(*, python: bool) -> None:
    """Raises what keeps uploaded images, or with `python` also Python agents, from running here."""
    with connect() as engine:
        if python:
            agent_image_id(engine)


def is_current(engine: Engine) -> bool:
    """Whether the agent image was built from what is installed now."""
    return _label(engine).endswith(_content_digest())


def build_agent_image(
    engine: Engine, base: str = DEFAULT_BASE, progress: Callable[[str], object] | None = None
) -> str:
    """Build it unless it is current and stands on this base, and return its ID."""
    label = f"{base} {_content_digest()}"
    if _label(engine) == label and _stands_on(engine, base):
        return agent_image_id(engine)
    with TemporaryDirectory() as name:
        context = Path(name)
        for source, place in [*_own_files(), *_library_files()]:
            target = context / "packages" / place
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        for path in context.rglob("*"):
            path.chmod(0o755)  # whatever the umask: an agent is not their owner
        dockerfile = f'{_DOCKERFILE.read_text()}LABEL {_CONTENT_LABEL}="{label}"\n'
        (context / "Dockerfile").write_text(dockerfile)
        arguments = {"BASE": base}
        return build_folder(
            engine, context, tag=AGENT_IMAGE, arguments=arguments, progress=progress
        )


def _stands_on(engine: Engine, base: str) -> bool:
    """By their layers: a name moves on to each newer base, and an ID is known only once pulled."""
    own, below = (inspect_image(engine, name) for name in (AGENT_IMAGE, base))
    if not (own and below):
        return False
    layers = below["RootFS"]["Layers"]
    return bool(own["RootFS"]["Layers"][: len(layers)] == layers)


def _label(engine: Engine) -> str:
    image = inspect_image(engine, AGENT_IMAGE)
    return str((image["Config"].get("Labels") or {}).get(_CONTENT_LABEL, "")) if image else ""


def _content_digest() -> str:
    digest = sha256(_DOCKERFILE.read_bytes())
    for name, library in sorted(_libraries().items()):
        digest.update(f"{name}=={library.version}".encode())
    for source, place in _own_files():
        digest.update(os.fsencode(place) + source.read_bytes())
    return digest.hexdigest()


def _own_files() -> Iterator[tuple[Path, Path]]:
    """Each with its place in the image."""
    for package in (fairtick, fairtick_games):
        folder = Path(package.__path__[0])
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                yield path, path.relative_to(folder.parent)


def _library_files() -> Iterator[tuple[Path, Path]]:
    for library in _libraries().values():
        for file in library.files or ():
            if file.suffix != ".pyc" and ".." not in file.parts:
                yield Path(file.locate()), Path(file)


def _libraries() -> dict[str, Distribution]:
    """Those that an agent needs, and all that they require."""
    found: dict[str, Distribution] = {}
    waiting = list(_LIBRARIES)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in found:
            found[name] = distribution(name)
            for needed in map(Requirement, found[name].requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": ""}):
                    waiting.append(needed.name)
    return found
