"""The `fairtick` command.

Commands import what they need when they run, so that `--help` stays quick. This module imports
next to nothing, because every worker and agent process imports it too.
"""

import atexit
import gc
import os


def main() -> None:
    # A match has one core. NumPy's threads would spin on the cores of the matches beside it.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # skips the last collection, a tenth of a quick command's time
    from fairtick_cli.app import run

    run()
