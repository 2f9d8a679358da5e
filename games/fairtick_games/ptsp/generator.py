"""Makes maps from a seed. Each comes with a flight that completes it."""

import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from fairtick_games.findings import GameError
from fairtick_games.ptsp.definition import Map, Place, encode_terrain
from fairtick_games.ptsp.engine.layout import MAX_CANISTERS, MAX_WAYPOINTS, Terrain
from fairtick_games.ptsp.game import PtspGame
from fairtick_games.ptsp.witness import find_flight

_TILES = 128  # along each side
_TILE = 4  # pixels
_CLEAR_TILES = 4  # from any object to a wall
_ATTEMPTS = 50

Mask = NDArray[np.bool_]


class ProvenMap(NamedTuple):
    rules: Map
    flight: list[str]
    """Actions that win it, one for each tick."""


def generate_map(seed: int, *, waypoints: int = 10, canisters: int = 4) -> ProvenMap:
    """A map of 512 by 512 pixels: a cave, a maze or a hall, as `seed % 3` is 0, 1 or 2."""
    seed, waypoints, canisters = map(operator.index, (seed, waypoints, canisters))
    if seed < 0:
        raise GameError(f"a map's seed must not be negative, as {seed} is")
    if not (1 <= waypoints <= MAX_WAYPOINTS and 0 <= canisters <= MAX_CANISTERS):
        raise GameError(
            f"a map has 1 to {MAX_WAYPOINTS} waypoints and 0 to {MAX_CANISTERS} canisters"
        )
    chance = np.random.default_rng(seed)
    for _ in range(_ATTEMPTS):
        walls = _enclose(_STYLES[seed % len(_STYLES)](chance))
        if not (places := _scatter(chance, walls, 1 + waypoints + canisters)):
            continue
        pixels = _paint(chance, walls).repeat(_TILE, axis=0).repeat(_TILE, axis=1)
        for x, y in places:
            pixels[y, x] = Terrain.GROUND
        rules = Map(
            width=_TILES * _TILE,
            height=_TILES * _TILE,
            terrain=encode_terrain(pixels),
            start=places[0],
            waypoints=_in_reading_order(places[1 : 1 + waypoints]),
            canisters=_in_reading_order(places[1 + waypoints :]),
        )
        game = PtspGame(rules)
        flight, state = find_flight(game), game.start()
        for action in flight:
            state.step(action)
        if state.outcomes == ("win",):
            return ProvenMap(rules, flight)
    raise GameError(f"seed {seed} gave no map that could be completed; try another")


def _noise(chance: np.random.Generator, grain: float) -> NDArray[np.float64]:
    """Smooth hills and valleys, of mean 0 and standard deviation 1."""
    heights = ndimage.gaussian_filter(chance.normal(size=(_TILES, _TILES)), grain, mode="wrap")
    return np.asarray((heights - heights.mean()) / heights.std())


def _cave(chance: np.random.Generator) -> Mask:
    from_centre = np.hypot(*np.indices((_TILES, _TILES)) - _TILES / 2) / (_TILES / 2)
    walls: Mask = _noise(chance, 6) + 0.8 * from_centre**4 > 0.75
    return walls


def _maze(chance: np.random.Generator) -> Mask:
    """Rooms joined along a random spanning tree, and by enough other doors to offer choices."""
    rooms = int(chance.integers(5, 7))
    lines = np.linspace(0, _TILES - 2, rooms + 1).astype(int)
    grid = np.arange(rooms * rooms).reshape(rooms, rooms)
    firsts = np.r_[grid[:, :-1].ravel(), grid[:-1].ravel()]
    seconds = np.r_[grid[:, 1:].ravel(), grid[1:].ravel()]
    doors = csr_array((1 + chance.random(len(firsts)), (firsts, seconds)), shape=(grid.size,) * 2)
    tree = minimum_spanning_tree(doors).toarray()
    walls = np.zeros((_TILES, _TILES), bool)
    for first, second in zip(firsts, seconds, strict=True):
        if not tree[first, second] and chance.random() < 0.8:
            row, column = divmod(second, rooms)
            beside = second == first + 1
            bottom, right = lines[row + beside], lines[column + (not beside)]
            walls[lines[row] : bottom + 2, lines[column] : right + 2] = True
    return walls


def _hall(chance: np.random.Generator) -> Mask:
    walls = np.zeros((_TILES, _TILES), bool)
    for _ in range(20):
        top, left = chance.integers(0, _TILES - 8, 2)
        height, width = chance.permutation([chance.integers(3, 9), chance.integers(6, 30)])
        walls[top : top + height, left : left + width] = True
    return walls


_STYLES: tuple[Callable[[np.random.Generator], Mask], ...] = (_cave, _maze, _hall)


def _enclose(walls: Mask) -> Mask:
    """Add a border, and fill in narrow gaps and all but the largest open space."""
    free = ndimage.binary_opening(np.pad(~walls[2:-2, 2:-2], 2), np.ones((6, 6)))
    spaces, _ = ndimage.label(free)
    return np.asarray(spaces != np.bincount(spaces[free], minlength=2)[1:].argmax() + 1)


def _paint(chance: np.random.Generator, walls: Mask) -> NDArray[np.uint8]:
    tiles = np.where(walls, Terrain.WALL, Terrain.GROUND).astype(np.uint8)
    faces, lining = walls & ndimage.binary_dilation(~walls, iterations=3), _noise(chance, 7)
    tiles[faces & (lining > 0.8)] = Terrain.DAMAGING_WALL
    tiles[faces & (lining < -0.8)] = Terrain.ELASTIC_WALL
    rivers, lakes = np.abs(_noise(chance, 16)) < 0.2, _noise(chance, 8) > 1.3
    tiles[~walls & (rivers | lakes)] = Terrain.LAVA
    return tiles


def _scatter(chance: np.random.Generator, walls: Mask, count: int) -> list[Place]:
    """Well separated places, or none if there is too little room."""
    roomy = np.argwhere(ndimage.distance_transform_edt(~walls) >= _CLEAR_TILES)
    if len(roomy) < _TILES**2 / 3:
        return []
    spacing = 0.6 * (len(roomy) / max(count, 15)) ** 0.5
    places: list[Place] = []
    for _ in range(count):
        if not len(roomy):
            return []
        row, column = chosen = chance.choice(roomy)
        places.append((int(column) * _TILE + _TILE // 2, int(row) * _TILE + _TILE // 2))
        roomy = roomy[np.hypot(*(roomy - chosen).T) >= spacing]
    return places


def _in_reading_order(places: list[Place]) -> tuple[Place, ...]:
    return tuple(sorted(places, key=lambda place: place[::-1]))
