"""What a worker must have in common with the runner, for a match to be the same on either."""

import platform
from functools import cache
from hashlib import sha256
from importlib.metadata import distribution, version
from importlib.util import find_spec
from pathlib import Path

from fairtick_games import RULES_VERSION

Versions = dict[str, str]


@cache
def own_versions() -> Versions:
    return {
        "Fairtick": version("fairtick"),
        "rules": str(RULES_VERSION),
        "source": _source_digest(),  # two checkouts may differ under one version number
        "Python": ".".join(platform.python_version_tuple()[:2]),
        "Numba": version("numba"),
        "NumPy": version("numpy"),
    }


def difference(theirs: Versions) -> str | None:
    """How another process's versions differ from this one's, if they do."""
    parts = [
        f"{name} {theirs.get(name)} where the runner has {ours}"
        for name, ours in own_versions().items()
        if theirs.get(name) != ours
    ]
    return f"It has {', '.join(parts)}." if parts else None


def _source_digest() -> str:
    agents = distribution("fairtick").entry_points.select(group="fairtick.agents")
    packages = {"fairtick", "fairtick_games", "fairtick_server"}
    packages |= {agent.module.partition(".")[0] for agent in agents}
    digest = sha256()
    for package in sorted(packages):
        found = find_spec(package)
        assert found
        for path in sorted(Path(str(found.origin)).parent.rglob("*.py")):
            digest.update(path.read_text("utf-8").encode())  # as text, whatever its line ends
    return digest.hexdigest()[:12]
