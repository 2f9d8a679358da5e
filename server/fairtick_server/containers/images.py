"""What an image must be like to play here."""

from collections.abc import Mapping
from typing import Any

from fairtick.errors import FairtickError
from fairtick_server.containers.engine import Engine, engine_faults


class BadImageError(FairtickError):
    """An image, or its archive or Dockerfile, cannot be used. Its maker can put that right."""


def inspect_image(engine: Engine, name_or_id: str) -> dict[str, Any] | None:
    """What the engine knows of an image, if it has it. Nothing is ever pulled."""
    from docker.errors import APIError

    with engine_faults("look for an image"):
        try:
            return dict(engine.api.inspect_image(name_or_id))
        except APIError as error:
            # Podman takes a malformed name for a fault of its own.
            if error.is_client_error() or "reference" in str(error.explanation):
                return None
            raise


def find_image(engine: Engine, name_or_id: str) -> str:
    """The ID of a local image that can play here. Unlike a tag, an ID cannot be taken over."""
    image = inspect_image(engine, name_or_id) if name_or_id else None
    if image is None:
        raise BadImageError(f"{engine.name} has no image {name_or_id!r}; build or pull it first.")
    check_image(engine, f"{image['Os']}/{image['Architecture']}", image["Config"] or {})
    return str(image["Id"])


def check_image(engine: Engine, platform: str, settings: Mapping[str, Any]) -> None:
    wanted = f"linux/{engine.architecture}"
    if platform != wanted:
        raise BadImageError(
            f"The image has the wrong CPU architecture: it is for {platform[:40]}, and this "
            f"machine is {wanted}. Build it with `--platform {wanted}`."
        )
    if not (settings.get("Entrypoint") or settings.get("Cmd")):
        raise BadImageError("The image has no command to run. Give its Dockerfile a CMD.")
    # The engine would give each one unbounded space on the host's disk.
    if settings.get("Volumes"):
        raise BadImageError("The image declares a VOLUME. Remove it; an agent may write to /tmp.")
