"""Time each command, route, page and public Python call, at the usual size and at ten times it.

It fails if the product has one that is not timed. It needs the container engine of `.ci/podman`.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.interfaces import calls, commands, routes
from benchmarks.interfaces.installation import PEOPLE, build, copy_of

PARTS = {"commands": commands, "routes": routes, "calls": calls}


def spelled(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:#.3g}".rstrip(".") + f" {unit}"
    return f"{seconds * 1e9:.0f} ns"


def measure(part, folder: Path, scale: int) -> dict[str, float]:
    if not folder.exists():
        build(folder, scale)
    with copy_of(folder) as home:
        token = Path("contestant.token").read_text()
        values = {"contestant": token, "next_submission": PEOPLE * scale + 1}
        return dict(part.measure(home, scale, values))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the made-up data for reuse")
    options, untimed = parser.parse_args(), set()
    with TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        folder.mkdir(exist_ok=True)
        for name in options.only:
            part, scales = PARTS[name], options.scales
            columns = [measure(part, folder / str(scale), scale) for scale in scales]
            headings = [name.title(), *(f"Size {each}" for each in scales), "Growth", "Of the aim"]
            print(f"\n| {' | '.join(headings)} |\n| --- |{' --: |' * (len(headings) - 1)}")
            for what in columns[0]:
                times = [column[what] for column in columns]
                ratios = [f"{times[-1] / times[0]:.1f}", f"{times[0] / part.AIM_SECONDS:.2f}"]
                print(f"| `{what}` | {' | '.join([*map(spelled, times), *ratios])} |", flush=True)
            with copy_of(folder / str(scales[0])):
                untimed |= part.untimed(list(columns[0]))
    if untimed:
        raise SystemExit(f"Not timed: {', '.join(sorted(untimed))}")


if __name__ == "__main__":
    main()
