"""How a map and a ship are drawn."""

import math

import numpy as np

from fairtick_games.ptsp.definition import Map
from fairtick_games.ptsp.engine.layout import PICK_UP_DISTANCE, Ship, Terrain
from fairtick_games.shapes import Costume, Layer, Look, Shape, centred

LEGEND = (
    Look(name="ship", color="#f4f6fb", shape="circle"),
    Look(name="waypoint", color="#4ade80", shape="circle"),
    Look(name="canister", color="#facc15", shape="diamond"),
)
_SHIP, _WAYPOINT, _CANISTER = (
    Costume(look.name, form, look.color)
    for look, form in zip(LEGEND, ("dart", "target", "drop"), strict=True)
)
_VISITED = Costume("visited waypoint", "halo", "#3f7a56")
_EXHAUST = Costume("exhaust", "exhaust", "#fb923c")
_SHIP_SIDE = 15  # more than its body, which on a whole map would be a speck
_TERRAINS: dict[int, Costume] = {
    Terrain.WALL: Costume("wall", "square", "#565e70"),
    Terrain.DAMAGING_WALL: Costume("damaging wall", "square", "#dc2626"),
    Terrain.ELASTIC_WALL: Costume("elastic wall", "square", "#3b82f6"),
    Terrain.LAVA: Costume("lava", "square", "#7c3a12"),
}


def costumes(scenery: Layer) -> list[Costume]:
    colors = {shape.color for shape in scenery}
    terrains = (each for each in _TERRAINS.values() if each.color in colors)
    return [_SHIP, _WAYPOINT, _VISITED, _CANISTER, *terrains]


def terrain_shapes(rules: Map) -> list[Shape]:
    """A rectangle for each run of pixels, as tall as the rows below it repeat that run."""
    shapes = []
    tops: dict[tuple[int, int, int], int] = {}
    for y, row in enumerate(np.pad(rules.pixels(), ((0, 1), (1, 1)))):
        edges = np.flatnonzero(row[1:] != row[:-1])
        runs = zip(edges.tolist(), edges[1:].tolist(), row[edges + 1].tolist(), strict=False)
        continued = {run: tops.pop(run, y) for run in runs if run[2] != Terrain.GROUND}
        for (left, right, terrain), top in tops.items():
            color = _TERRAINS[terrain].color
            shapes.append(Shape("square", color, left, top, right - left, y - top))
        tops = continued
    return shapes


def moving_layers(rules: Map, ship: Ship, thrusting: bool) -> list[Layer]:
    side = 2 * PICK_UP_DISTANCE
    waypoints = tuple(
        centred(_VISITED if ship.waypoints >> index & 1 else _WAYPOINT, x, y, side)
        for index, (x, y) in enumerate(rules.waypoints)
    )
    canisters = tuple(
        centred(_CANISTER, x, y, side)
        for index, (x, y) in enumerate(rules.canisters)
        if not ship.canisters >> index & 1
    )
    x, y = round(ship.x, 2), round(ship.y, 2)
    angle = round(math.degrees(math.atan2(ship.dy, ship.dx))) % 360
    exhaust = (centred(_EXHAUST, x, y, 2 * _SHIP_SIDE, angle),) if thrusting else ()
    return [waypoints, canisters, exhaust, (centred(_SHIP, x, y, _SHIP_SIDE, angle),)]
