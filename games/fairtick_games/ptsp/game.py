"""MO-PTSP games and their states."""

import functools
from typing import Any, cast

from fairtick_games.core.layout import EVENT_SIZE, STATUS_SIZE
from fairtick_games.core.records import read
from fairtick_games.game import Game, Objective
from fairtick_games.ptsp import looks
from fairtick_games.ptsp.definition import Map, Place
from fairtick_games.ptsp.engine.layout import FATAL_DAMAGE, TANK, Action, Ship
from fairtick_games.ptsp.tables import build_world
from fairtick_games.shapes import Costume, Gauge, Layer
from fairtick_games.solo.game import observe_status
from fairtick_games.state import State

_OBSERVED = (
    *("x", "y", "vx", "vy", "dx", "dy", "fuel", "damage"),
    *("ticks_left", "invulnerable", "collided", "collision_kind", "on_lava"),
)


def _describe(places: tuple[Place, ...], collected: int) -> list[dict[str, Any]]:
    return [
        {"x": x, "y": y, "collected": bool(collected >> index & 1)}
        for index, (x, y) in enumerate(places)
    ]


class PtspState(State):
    __slots__ = ()
    game: "PtspGame"

    @property
    def ship(self) -> Ship:
        """A copy of all that changes during a game. Quicker than `observe`."""
        return read(Ship, self.snapshot, STATUS_SIZE + self.status.event_count * EVENT_SIZE)

    def observe(self, seat: int | None = None) -> dict[str, Any]:
        ship, rules = self.ship, self.game.rules
        return {
            **observe_status(self, seat),
            **{name: getattr(ship, name) for name in _OBSERVED},
            "waypoints": _describe(rules.waypoints, ship.waypoints),
            "canisters": _describe(rules.canisters, ship.canisters),
        }

    def layers(self) -> list[Layer]:
        ship = self.ship
        thrusting = self.status.players[0].action >= Action.THRUST and ship.fuel > 0
        return [self.game.scenery, *looks.moving_layers(self.game.rules, ship, thrusting)]

    def gauges(self, seat: int) -> list[Gauge]:
        ship = self.ship
        return [
            Gauge("fuel", ship.fuel, TANK),
            Gauge("damage", ship.damage, FATAL_DAMAGE),
            Gauge("ticks left", ship.ticks_left, self.game.rules.ticks_per_waypoint),
        ]


class PtspGame(Game):
    action_names = tuple(action.name for action in Action)
    state_type = PtspState
    cell_pixels = 1
    pace = 50

    def __init__(self, rules: Map, name: str = "") -> None:
        self.rules = rules
        longest = rules.ticks_per_waypoint * len(rules.waypoints)
        self.objectives = (
            Objective("time", maximise=False, bounds=(0, longest)),
            Objective("fuel", maximise=False, bounds=(0, TANK)),
            Objective("damage", maximise=False, bounds=(0, FATAL_DAMAGE)),
        )
        world = build_world(rules)
        world.engine = engine_address()
        super().__init__(world, name, 0, looks.LEGEND)

    def start(self, seed: int | None = 0) -> PtspState:
        return cast(PtspState, super().start(seed))

    @functools.cached_property
    def scenery(self) -> Layer:
        """The shapes that every state's list begins with."""
        return tuple(looks.terrain_shapes(self.rules))

    def costumes(self) -> list[Costume]:
        return looks.costumes(self.scenery)

    def definition(self) -> dict[str, Any]:
        return self.rules.model_dump(mode="json", exclude_none=True)


def engine_address() -> int:
    from fairtick_games.ptsp.engine.operations import operate

    return operate.address()
