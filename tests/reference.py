"""The reference games and traces, which are licensed apart and so lie beside the checkout."""

import os
from pathlib import Path

import pytest

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "reference"
CORPUS = REFERENCE / "vgdl" / "games"

needs_reference = pytest.mark.skipif(
    not REFERENCE.is_dir() and os.environ.get("CI") != "true",
    reason="needs the reference games and traces in ../shared/reference",
)


def reference_files(pattern):
    """Parameters for a test. Without the files there is still one, which skips or, in CI, fails."""
    paths = sorted(REFERENCE.glob(pattern)) or [REFERENCE / pattern]
    return [
        pytest.param(path, id=f"{path.parent.name}/{path.name.split('.')[0]}") for path in paths
    ]
