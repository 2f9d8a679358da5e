"""A map's pick-ups, as the searches that fly a route hold them."""

from typing import Annotated

from fairtick_games.core.compiled import inlined
from fairtick_games.core.records import Array, Record, record
from fairtick_games.ptsp.definition import Map
from fairtick_games.ptsp.engine.layout import MAX_CANISTERS, MAX_WAYPOINTS, Ship

MAX_STOPS = MAX_WAYPOINTS + MAX_CANISTERS


@record
class PickUp(Record):
    waypoint: int  # its bit in the ship's mask, or 0
    canister: int
    x: float
    y: float
    onward: Annotated[Array[float], MAX_STOPS]  # the distance to each other stop


def locate_pick_up(pick_up: PickUp, rules: Map, index: int) -> None:
    """Make it stand for `rules.pick_ups[index]`."""
    if (canister := index - len(rules.waypoints)) < 0:
        pick_up.waypoint = 1 << index
    else:
        pick_up.canister = 1 << canister
    pick_up.x, pick_up.y = rules.pick_ups[index]


@inlined
def is_left(pick_up: PickUp, ship: Ship) -> bool:
    return not (ship.waypoints & pick_up.waypoint) | (ship.canisters & pick_up.canister)
