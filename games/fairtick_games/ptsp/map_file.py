"""Reads and writes the competition's map files. A `.mapz` file is a `.map` file in gzip."""

import gzip
import re
from pathlib import Path

import numpy as np

from fairtick_games.findings import Findings, quote
from fairtick_games.ptsp.definition import SYMBOLS, Map, Pixels, Place, encode_terrain
from fairtick_games.ptsp.engine.layout import MAX_CANISTERS, MAX_SIDE, MAX_WAYPOINTS, Terrain
from fairtick_games.text import read_lines

SUFFIXES = (".map", ".mapz")
_MAX_CHARACTERS = 4_500_000  # the largest map, with room for blanks after its rows
_HEADER = {
    "type octile": r"type(\s.*)?",
    "height H": r"height\s+([0-9]{1,9})",
    "width W": r"width\s+([0-9]{1,9})",
    "map": r"map",
}
_FIRST_ROW_LINE = len(_HEADER) + 1
_MEANINGS = dict(zip(SYMBOLS, Terrain, strict=True)) | dict.fromkeys("TE", Terrain.WALL)
_TERRAINS = np.array([_MEANINGS.get(chr(code), Terrain.GROUND) for code in range(128)], np.uint8)


def read_map(path: Path, findings: Findings, max_ticks: int | None = None) -> Map:
    lines = read_lines(path, findings, _MAX_CHARACTERS, packed=_is_packed(path))
    height, width = _read_header(lines, findings)
    characters = _read_rows(lines[len(_HEADER) :], height, width, findings)
    starts = _find(characters, "S", "start", 1, 1, findings)
    waypoints = _find(characters, "C", "waypoint", 1, MAX_WAYPOINTS, findings)
    canisters = _find(characters, "F", "canister", 0, MAX_CANISTERS, findings)
    findings.raise_errors()
    return Map(
        width=width,
        height=height,
        terrain=encode_terrain(_TERRAINS[characters]),
        start=starts[0],
        waypoints=waypoints,
        canisters=canisters,
        max_ticks=max_ticks,
    )


def line_of(place: Place) -> int:
    return place[1] + _FIRST_ROW_LINE


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".mapz"


def _read_header(lines: list[str], findings: Findings) -> list[int]:
    sides = []
    for number, (wanted, pattern) in enumerate(_HEADER.items(), 1):
        line = lines[number - 1].strip() if number <= len(lines) else ""
        if not (match := re.fullmatch(pattern, line, re.IGNORECASE)):
            raise findings.refusal(number, f"the header needs '{wanted}' here, not {quote(line)}")
        if (name := wanted.split()[0]) in ("height", "width"):
            if not 1 <= int(match[1]) <= MAX_SIDE:
                raise findings.refusal(number, f"the {name} must be from 1 to {MAX_SIDE}")
            sides.append(int(match[1]))
    return sides


def _read_rows(rows: list[str], height: int, width: int, findings: Findings) -> Pixels:
    # Within the header's size a space is ground. Past it, blanks are only what an editor left.
    while len(rows) > height and not rows[-1].strip():
        rows.pop()
    if len(rows) != height:
        message = f"the header's height is {height}, but the map has {len(rows)} rows"
        raise findings.refusal(_FIRST_ROW_LINE + min(len(rows), height), message)
    rows = [row[:width] + row[width:].rstrip() for row in rows]
    strangers = re.compile(f"[^{''.join(_MEANINGS)}SCF]")
    warned = False
    for number, row in enumerate(rows, _FIRST_ROW_LINE):
        if len(row) != width:
            message = f"the header's width is {width}, but this row has {len(row)} characters"
            raise findings.refusal(number, message)
        if stranger := strangers.search(row):
            if bad := re.search("[^ -~]", row):
                message = f"{quote(bad[0])} in column {bad.start() + 1} is not printable ASCII"
                raise findings.refusal(number, message)
            if not warned:
                findings.warn(number, f"{quote(stranger[0])} has no meaning, so it is free ground")
                warned = True
    return np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width)


def _find(
    characters: Pixels, symbol: str, name: str, least: int, most: int, findings: Findings
) -> tuple[Place, ...]:
    found = np.argwhere(characters == ord(symbol))
    places = tuple((x, y) for y, x in found[: most + 1].tolist())
    if len(found) < least:
        findings.error(None, f"the map has no {name} ('{symbol}')")
    if len(found) > most:
        message = f"the map has {len(found)} {name}s ('{symbol}'); the limit is {most}"
        findings.error(line_of(places[most]), message)
    return places


def write_map(rules: Map, path: Path) -> None:
    characters = np.frombuffer(SYMBOLS.encode(), np.uint8)[rules.pixels()]
    for symbol, places in (("S", [rules.start]), ("C", rules.waypoints), ("F", rules.canisters)):
        for x, y in places:
            characters[y, x] = ord(symbol)
    header = f"type octile\nheight {rules.height}\nwidth {rules.width}\nmap\n"
    data = header.encode() + b"".join(row.tobytes() + b"\n" for row in characters)
    path.write_bytes(gzip.compress(data, mtime=0) if _is_packed(path) else data)
