"""The hypervolumes of many subsets of the same points.

A bootstrap of a thousand entrants asks for ten million. A library would sort each subset afresh,
in a call from Python; here the points are sorted once, and each subset is one compiled sweep.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from fairtick_games.core.compiled import entry, inlined
from fairtick_games.core.layout import MAX_OBJECTIVES
from fairtick_games.core.records import Array, Int32, Record, UInt8, allocate, record
from fairtick_server.rankings.grid import Floats

_CAPACITY = 2**21  # more plays than a run may have


@record
class Point(Record):
    x: float
    y: float
    z: float


@record
class Sweep(Record):
    points: Annotated[Array[Point], _CAPACITY]
    """In order of falling z."""
    plays: Annotated[Array[Int32], _CAPACITY]
    """The play of each point."""
    drawn: Annotated[Array[UInt8], _CAPACITY]
    """By subset and play."""
    volumes: Annotated[Array[float], _CAPACITY]
    chosen: Annotated[Array[Int32], _CAPACITY]
    stairs: Annotated[Array[Int32], _CAPACITY]
    """The points so far that stand out when seen along z, in order of falling x and rising y."""
    stair_count: int


def subset_volumes(gains: Floats, drawn: NDArray[np.bool_]) -> Floats:
    """By subset and entrant, from the origin.

    `gains` is by play, entrant and objective, and none is negative. `drawn` is by subset and play.
    """
    plays, entrants, objectives = gains.shape
    padding = [(0, 0), (0, 0), (0, MAX_OBJECTIVES - objectives)]
    by_entrant = np.pad(gains.swapaxes(0, 1), padding, constant_values=1)
    orders = np.argsort(-by_entrant[..., -1], kind="stable")
    points = np.take_along_axis(by_entrant, orders[..., None], axis=1)

    sweep, measure = allocate(Sweep), measure_subsets.load()
    held_points = _view(sweep.points, np.float64).reshape(-1, MAX_OBJECTIVES)[:plays]
    held_plays, held_volumes = _view(sweep.plays, np.int32)[:plays], _view(sweep.volumes, float)
    volumes, at_once = np.zeros((len(drawn), entrants)), _CAPACITY // max(plays, 1)
    for first in range(0, len(drawn), at_once):
        subsets = drawn[first : first + at_once]
        _view(sweep.drawn, np.uint8)[: subsets.size] = subsets.ravel()
        for entrant in range(entrants):
            held_points[:], held_plays[:] = points[entrant], orders[entrant]
            measure(sweep, len(subsets), plays)
            volumes[first : first + at_once, entrant] = held_volumes[: len(subsets)]
    return volumes


def _view(field: Any, kind: type) -> NDArray[Any]:
    return np.frombuffer(field, kind)


@inlined
def _add_stair(sweep: Sweep, index: int) -> float:
    """Returns the area that the point adds."""
    point, stairs, count = sweep.points[index], sweep.stairs, sweep.stair_count
    place, floor = 0, 0.0
    while place < count and sweep.points[stairs[place]].x >= point.x:
        floor = sweep.points[stairs[place]].y
        place += 1
    if floor >= point.y:
        return 0.0

    # It hides the stairs from `place` to just before `end`, and widens each to its own x.
    end, area = place, 0.0
    while end < count and sweep.points[stairs[end]].y <= point.y:
        hidden = sweep.points[stairs[end]]
        area += (point.x - hidden.x) * (hidden.y - floor)
        floor = hidden.y
        end += 1
    edge = sweep.points[stairs[end]].x if end < count else 0.0

    for later in range(end, count):
        stairs[place + later - end], index = index, stairs[later]
    sweep.stair_count = count - (end - place) + 1
    stairs[sweep.stair_count - 1] = index
    return area + (point.x - edge) * (point.y - floor)


@entry("the hypervolume")
def measure_subsets(sweep: Sweep, subsets: int, plays: int) -> None:
    for subset in range(subsets):
        # Gathered without a branch, which the processor would often guess wrong.
        size = 0
        for index in range(plays):
            sweep.chosen[size] = index
            size += sweep.drawn[subset * plays + sweep.plays[index]]
        sweep.stair_count, volume = 0, 0.0
        for member in range(size):
            index = sweep.chosen[member]
            volume += _add_stair(sweep, index) * sweep.points[index].z
        sweep.volumes[subset] = volume
