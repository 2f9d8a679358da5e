"""Loading a saved image that a stranger made.

The engine never sees the archive itself, which could take over any tag that it names. It gets a
new one, which holds the checked configuration and layers and names nothing.
"""

import json
import posixpath
import re
import shutil
import tarfile
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from pydantic import BaseModel, Field, RootModel, ValidationError

from fairtick.competitions import MEGABYTE
from fairtick_server.containers.engine import Engine, EngineError, engine_faults
from fairtick_server.containers.images import BadImageError, check_image, find_image
from fairtick_server.containers.tars import CHUNK_BYTES, Ration, open_tar

MAX_UNPACKED_BYTES = 4_000_000_000
MAX_FILES = 500_000
MAX_LAYERS = 120  # overlayfs stacks little more
_MAX_ENTRIES = 2000
_MAX_JSON_BYTES = 1_000_000
_ADVICE = "Save an image with `docker save`, or send a Python folder as a .zip."
_NO_IMAGE = "The archive is not a container image: {}. " + _ADVICE

Document = TypeVar("Document", bound=BaseModel)


class _Saved(BaseModel):
    config: str = Field(alias="Config")
    layers: list[str] = Field(alias="Layers")


class _Manifest(RootModel[list[_Saved]]):
    pass


class _RootFileSystem(BaseModel):
    diff_ids: list[str]


class _Configuration(BaseModel):
    os: str
    architecture: str
    config: dict[str, Any] | None = None
    rootfs: _RootFileSystem


def load_archive(engine: Engine, path: Path, max_unpacked_bytes: int = MAX_UNPACKED_BYTES) -> str:
    """Load what `docker save` or `podman save` wrote, compressed or not. Returns the image's ID.

    Raises `BadImageError` for a fault of the archive's, and `EngineError` for one of ours.
    """
    # Beside the archive, because the temporary folder may be in memory.
    with engine_faults("load the image"), TemporaryDirectory(dir=path.parent) as folder:
        entries = _take_apart(path, Path(folder), _space(max_unpacked_bytes))
        saved = _only_image(entries)
        configuration = _read(entries, saved.config, _Configuration)
        platform = f"{configuration.os}/{configuration.architecture}"
        check_image(engine, platform, configuration.config or {})
        layers = [_entry(entries, name) for name in saved.layers]
        _check_layers(layers, configuration.rootfs.diff_ids, _space(max_unpacked_bytes))
        return find_image(engine, _load(engine, _entry(entries, saved.config), layers))


def _space(limit: int) -> Ration:
    return Ration(limit, f"An image of this size may unpack to {limit // MEGABYTE:,} MB at most.")


def _take_apart(path: Path, folder: Path, space: Ration) -> dict[str, Path]:
    """Copy out the files, by their names in the archive. No such name is ever used as a path."""
    entries: dict[str, Path] = {}
    links: dict[str, str] = {}
    count = Ration(_MAX_ENTRIES, _NO_IMAGE.format(f"it has over {_MAX_ENTRIES:,} entries"))
    with open_tar(path, space, "The archive", _ADVICE) as archive:
        for index, (member, content) in enumerate(archive.members(count)):
            name = posixpath.normpath(member.name[:1000])
            if content:
                entries[name] = folder / f"{index}.tar"
                with entries[name].open("wb") as copy:
                    shutil.copyfileobj(content, copy, CHUNK_BYTES)
            elif member.issym():  # as Docker saves a layer that occurs twice
                target = posixpath.join(posixpath.dirname(name), member.linkname[:1000])
                links[name] = posixpath.normpath(target)
    return entries | {name: entries[target] for name, target in links.items() if target in entries}


def _entry(entries: dict[str, Path], name: str) -> Path:
    if path := entries.get(posixpath.normpath(name)):
        return path
    raise BadImageError(f"The archive is truncated or damaged: it lacks {name[:100]!r}.")


def _read(entries: dict[str, Path], name: str, model: type[Document]) -> Document:
    path = _entry(entries, name)
    if path.stat().st_size > _MAX_JSON_BYTES:
        raise BadImageError(_NO_IMAGE.format(f"{name[:100]!r} is over {_MAX_JSON_BYTES:,} bytes"))
    try:
        return model.model_validate_json(path.read_bytes())
    except ValidationError:
        raise BadImageError(_NO_IMAGE.format(f"{name[:100]!r} is malformed")) from None


def _only_image(entries: dict[str, Path]) -> _Saved:
    if "manifest.json" not in entries:
        raise BadImageError(_NO_IMAGE.format("it has no manifest.json, or is truncated before it"))
    images = _read(entries, "manifest.json", _Manifest).root
    if len(images) != 1:
        raise BadImageError(f"The archive holds {len(images)} images. Save exactly one.")
    return images[0]


def _check_layers(layers: list[Path], digests: list[str], space: Ration) -> None:
    if not 1 <= len(layers) <= MAX_LAYERS:
        raise BadImageError(f"An image needs 1 to {MAX_LAYERS} layers; this has {len(layers)}.")
    if len(layers) != len(digests):
        raise BadImageError(_NO_IMAGE.format("its layers are not those that it lists"))
    files = Ration(MAX_FILES, f"An image may hold {MAX_FILES:,} files at most.")
    for number, (path, digest) in enumerate(zip(layers, digests, strict=True), start=1):
        with open_tar(path, space, f"Layer {number} of the image", _ADVICE) as layer:
            for member, _ in layer.members(files):
                names = [member.name, member.linkname] if member.islnk() else [member.name]
                if any(".." in PurePosixPath(name).parts for name in names):
                    raise BadImageError(f"Layer {number} of the image has a path with `..` in it.")
        # Engines share layers by this digest, so a false one could stand in for another image's.
        if digest != f"sha256:{layer.digest.hexdigest()}":
            raise BadImageError(f"Layer {number} of the image is damaged: its checksum is wrong.")


def _load(engine: Engine, configuration: Path, layers: list[Path]) -> str:
    from docker.errors import APIError

    digest = sha256(configuration.read_bytes()).hexdigest()
    saved = {"Config": f"{digest}.json", "Layers": [path.name for path in layers], "RepoTags": []}
    manifest = configuration.with_name("manifest.json")
    manifest.write_text(json.dumps([saved]))
    files = {path.name: path for path in (manifest, *layers)} | {f"{digest}.json": configuration}
    try:
        replies = list(engine.api.load_image(_as_tar(files)) or ())
    except APIError as error:
        replies = [{"error": str(error.explanation)}]
    if refusal := next((reply["error"] for reply in replies if "error" in reply), None):
        # The layers are sound, so the image is to blame only if its content is named as the cause.
        if re.search("json|pars|invalid|not a directory", refusal, re.IGNORECASE):
            raise BadImageError(f"{engine.name} refuses the image: {refusal[-300:]}")
        raise EngineError(f"The container engine could not load the image: {refusal}")
    # With containerd's store, Docker goes by another digest than the configuration's.
    named = re.search(r"Loaded image[^:]*: (sha256:[0-9a-f]{64})", json.dumps(replies))
    return named[1] if named else f"sha256:{digest}"


def _as_tar(files: dict[str, Path]) -> Iterator[bytes]:
    for name, path in files.items():
        header = tarfile.TarInfo(name)
        header.size = path.stat().st_size
        yield header.tobuf()
        with path.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk
        if padding := -header.size % tarfile.BLOCKSIZE:
            yield bytes(padding)
    yield bytes(2 * tarfile.BLOCKSIZE)
