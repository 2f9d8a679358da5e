"""The versions and hardware on which a run is played."""

import platform
from importlib.metadata import version
from typing import Any

from fairtick_games import RULES_VERSION
from fairtick_server.playing.slots import available_cores


def describe_environment(workers: int) -> dict[str, Any]:
    from llvmlite.binding import get_host_cpu_name

    return {
        "versions": {
            **{name: version(name) for name in ("fairtick", "numba", "llvmlite", "numpy")},
            "python": platform.python_version(),
            "rules": RULES_VERSION,
        },
        "hardware": {
            "system": platform.system(),
            "machine": platform.machine(),
            "cpu": get_host_cpu_name(),
            "cores": available_cores(),
        },
        "workers": workers,
    }
