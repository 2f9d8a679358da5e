"""How a map and a ship are drawn."""

import numpy as np

from fairtick_games.ptsp.definition import Map
from fairtick_games.ptsp.engine.layout import PROBE_RADIUS, Ship, Terrain
from fairtick_games.shapes import Look, Shape

LEGEND = (
    Look(name="ship", color="#f4f6fb", shape="circle"),
    Look(name="waypoint", color="#4ade80", shape="circle"),
    Look(name="canister", color="#facc15", shape="diamond"),
)
_SHIP, _WAYPOINT, _CANISTER = LEGEND
_NOSE = Look(name="nose", color="#38bdf8", shape="circle")
_FLAME = Look(name="flame", color="#fb923c", shape="circle")
_PICK_UP_RADIUS = 4
_COLORS: dict[int, str] = {
    Terrain.WALL: "#565e70",
    Terrain.DAMAGING_WALL: "#dc2626",
    Terrain.ELASTIC_WALL: "#3b82f6",
    Terrain.LAVA: "#7c3a12",
}


def terrain_shapes(rules: Map) -> list[Shape]:
    """A rectangle for each run of pixels, as tall as the rows below it repeat that run."""
    shapes = []
    tops: dict[tuple[int, int, int], int] = {}
    for y, row in enumerate(np.pad(rules.pixels(), ((0, 1), (1, 1)))):
        edges = np.flatnonzero(row[1:] != row[:-1])
        runs = zip(edges.tolist(), edges[1:].tolist(), row[edges + 1].tolist(), strict=False)
        continued = {run: tops.pop(run, y) for run in runs if run[2] != Terrain.GROUND}
        for (left, right, terrain), top in tops.items():
            shapes.append(Shape("square", _COLORS[terrain], left, top, right - left, y - top))
        tops = continued
    return shapes


def _around(look: Look, x: float, y: float, radius: float) -> Shape:
    return Shape(look.shape, look.color, x + 0.5 - radius, y + 0.5 - radius, 2 * radius, 2 * radius)


def moving_shapes(rules: Map, ship: Ship, thrusting: bool) -> list[Shape]:
    groups = (
        (_WAYPOINT, rules.waypoints, ship.waypoints),
        (_CANISTER, rules.canisters, ship.canisters),
    )
    shapes = [
        _around(look, x, y, _PICK_UP_RADIUS)
        for look, places, collected in groups
        for index, (x, y) in enumerate(places)
        if not collected >> index & 1
    ]
    ahead_x, ahead_y = ship.dx * PROBE_RADIUS, ship.dy * PROBE_RADIUS
    if thrusting:
        shapes.append(_around(_FLAME, ship.x - 1.4 * ahead_x, ship.y - 1.4 * ahead_y, 2.5))
    shapes.append(_around(_SHIP, ship.x, ship.y, PROBE_RADIUS))
    shapes.append(_around(_NOSE, ship.x + ahead_x, ship.y + ahead_y, 2))
    return shapes
