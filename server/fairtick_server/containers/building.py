"""Building and saving images, on the machine of whoever wrote the Dockerfile."""

from collections import deque
from collections.abc import Callable, Mapping
from io import BufferedIOBase
from pathlib import Path

from fairtick_server.containers.engine import Engine, engine_faults
from fairtick_server.containers.images import BadImageError, find_image
from fairtick_server.containers.tars import CHUNK_BYTES

_LINES_SHOWN = 15


def build_folder(
    engine: Engine,
    folder: Path,
    *,
    tag: str | None = None,
    arguments: Mapping[str, str] | None = None,
    progress: Callable[[str], object] | None = None,
) -> str:
    """Build a folder's Dockerfile, and return the image's ID.

    Its output goes to `progress`; without that, the last of it is in the error.
    A build runs outside the sandbox, so a server must never build what was uploaded.
    """
    if not (folder / "Dockerfile").is_file():
        raise BadImageError(f"There is no Dockerfile in {folder}.")
    lines: deque[str] = deque(maxlen=_LINES_SHOWN)
    progress = progress or lines.append
    image_id = ""
    with engine_faults("build the image"):
        replies = engine.api.build(
            str(folder.absolute()),
            tag=tag,
            buildargs=dict(arguments or {}),
            rm=True,
            forcerm=True,
            decode=True,
        )
        for reply in replies:
            if "error" in reply:
                raise BadImageError(
                    "\n".join(["The build failed:", *lines, reply["error"].strip()])
                )
            image_id = reply.get("aux", {}).get("ID", image_id)
            for line in filter(str.strip, reply.get("stream", "").splitlines()):
                progress(line)
    return find_image(engine, image_id)


def save_image(engine: Engine, name_or_id: str, archive: BufferedIOBase) -> None:
    """Write a local image to an archive, as `docker save` does."""
    image_id = find_image(engine, name_or_id)
    with engine_faults("save the image"):
        archive.writelines(engine.api.get_image(image_id, CHUNK_BYTES))
