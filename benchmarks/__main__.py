"""Run every benchmark, or those named, one after another. `make benchmarks` installs their peers.

Each is also a module with options of its own: `python -m benchmarks.storage --help`.
"""

import argparse
import os
import subprocess
import sys
import time

BENCHMARKS = {
    "forward_model": [[]],
    "griddly_peer": [[]],
    "search": [[], ["--late"]],
    "ptsp": [["speed"], ["http"]],
    "referee": [[]],
    "ratings": [[]],
    "storage": [[]],
    "runner": [[]],
    "pages": [[]],
    "upload": [[]],
    "interfaces": [[]],
}
"""Each module, with the arguments of each of its runs."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an install has its bytecode
    failed = []
    for name in names:
        for arguments in BENCHMARKS[name]:
            print(f"\n## {' '.join([name, *arguments])}\n", flush=True)
            started_at = time.monotonic()
            if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments]).returncode:
                failed.append(name)
            print(f"\n({time.monotonic() - started_at:.0f} s)", flush=True)
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}. docs/benchmarks.md says what each needs.")


if __name__ == "__main__":
    main()
