"""Real containers for tests. `.ci/podman` starts an engine, and builds the images named here."""

import os
from functools import cache

import pytest

from fairtick.errors import FairtickError
from fairtick_server.containers.agent_image import AGENT_IMAGE
from fairtick_server.containers.engine import connect
from fairtick_server.containers.images import inspect_image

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
