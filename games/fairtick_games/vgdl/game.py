"""VGDL games and their states."""

import functools
import itertools
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fairtick_games.core.layout import ALL_CATEGORIES, HIDING_SHIFT, NO_SCENERY, Category, Survey
from fairtick_games.core.records import allocate
from fairtick_games.game import Game, Objective
from fairtick_games.shapes import Costume, Gauge, Layer, Look
from fairtick_games.state import State
from fairtick_games.vgdl import sides
from fairtick_games.vgdl.definition import Definition
from fairtick_games.vgdl.engine.codes import Action
from fairtick_games.vgdl.looks import plain_legend
from fairtick_games.vgdl.painter import Painter
from fairtick_games.vgdl.tables import build_world


class Sprite(NamedTuple):
    """A sprite as an agent sees it. Its position is that of its top-left corner, in pixels."""

    type: int
    x: int
    y: int
    category: int
    id: int


_TYPE, _CATEGORY, _ID = map(Sprite._fields.index, ("type", "category", "id"))


def _sightings(report: Survey) -> NDArray[np.int32]:
    sightings: Any = report.sightings
    width = len(Sprite._fields)
    return np.frombuffer(sightings, np.int32, report.count * width).reshape(-1, width)


class VgdlState(State):
    __slots__ = ()
    game: "VgdlGame"

    @property
    def final_scores(self) -> tuple[int, ...]:
        """As in GVGAI's results, a winner gets at least 1."""
        pairs = zip(self.scores, self.outcomes, strict=True)
        return tuple(max(score, 1) if outcome == "win" else score for score, outcome in pairs)

    def _look(self, seat: int) -> Survey:
        return self._survey(ALL_CATEGORIES | 1 << HIDING_SHIFT + seat)

    def board(self) -> list[tuple[int, int, int]]:
        """Every sprite, hidden ones too, as (type index, x, y), in the order of creation."""
        sightings = _sightings(self._survey(ALL_CATEGORIES))
        return list(zip(*sightings[sightings[:, _ID].argsort(), :3].T.tolist(), strict=True))

    def sprites(
        self, category: Category | None = None, near: tuple[float, float] | None = None
    ) -> list[Sprite]:
        """The sprites that `seat` can see, by type and then by age, or by distance from `near`.

        As in GVGAI, a category holds every sprite of each type that has one in it.
        """
        sightings = _sightings(self._look(self._checked_seat(None)))
        if category is not None:
            types = sightings[:, _TYPE]
            sightings = sightings[
                np.isin(types, types[sightings[:, _CATEGORY] == Category(category)])
            ]
        found = list(map(Sprite._make, sightings.tolist()))
        if near is not None:
            found.sort(key=lambda each: (each.x - near[0]) ** 2 + (each.y - near[1]) ** 2)
        return found

    def grid(self) -> NDArray[np.uint8]:
        """1 at [type, row, column] where `seat` sees such a sprite.

        A sprite is in the cell of its top-left corner, and also in the next column and row where
        it is not aligned.
        """
        game = self.game
        request, background = game._backgrounds.get(self.seat) or game._paint_background(
            self._checked_seat(None)
        )
        cells: Any = background.copy()
        game._paint(game.model, self.snapshot, request, game._painter_survey, cells)
        return cells  # type: ignore[no-any-return]

    def observe(self, seat: int | None = None) -> dict[str, Any]:
        seat = self._checked_seat(seat)
        report, model = self._look(seat), self.game.model
        return {
            "tick": self.tick,
            "over": self.over,
            "seat": seat,
            "scores": list(self.scores),
            "outcomes": list(self.outcomes),
            "actions": list(self.actions_of(seat)),
            "block": model.block,
            "columns": model.columns,
            "rows": model.rows,
            "avatars": [self._describe(report, player) for player in range(self.game.players)],
            "sprites": _sightings(report).tolist(),
            "events": [event._asdict() for event in self.events],
        }

    def avatar(self, player: int = 0) -> dict[str, Any]:
        """A player's avatar as in `observe`, but with its true place once the game is over."""
        player = self._checked_seat(player)
        return self._describe(self._survey(1 << Category.AVATAR), player, masked=False)

    def _describe(self, report: Survey, player: int, masked: bool = True) -> dict[str, Any]:
        avatar, gone = report.avatars[player], masked and self.over
        resources: Any = avatar.resources
        held = enumerate(resources[: len(self.game.rules.types)])
        return {
            "alive": avatar.alive,
            "type": avatar.type,
            "position": [-1, -1] if gone else [avatar.x, avatar.y],
            "orientation": [-1.0, -1.0] if gone else [avatar.facing_x, avatar.facing_y],
            "speed": avatar.speed,
            "health": avatar.health,
            "max_health": avatar.max_health,
            "health_limit": avatar.health_limit,
            "resources": [[resource, amount] for resource, amount in held if amount],
            "actions": list(self.actions_of(player)),
            "last_action": self.game.action_names[self.status.players[player].action],
        }

    def layers(self) -> list[Layer]:
        report = self._survey(ALL_CATEGORIES)
        avatars = [report.avatars[seat] for seat in range(self.game.players)]
        return self.game.painter.layers(self, _sightings(report), avatars)

    def gauges(self, seat: int) -> list[Gauge]:
        seat = self._checked_seat(seat)
        return self.game.painter.gauges(self._survey(1 << Category.AVATAR).avatars[seat])


class VgdlGame(Game):
    action_names = tuple(action.name for action in Action)
    state_type = VgdlState

    def __init__(
        self, rules: Definition, name: str = "", level: int = 0, legend: tuple[Look, ...] = ()
    ) -> None:
        self.rules = rules
        self.grid_shape = (len(rules.types), rules.rows, rules.columns)
        names = ["score"] if rules.players == 1 else ["score of seat 0", "score of seat 1"]
        self.objectives = tuple(Objective(each, maximise=True) for each in names)
        self._backgrounds: dict[int, tuple[int, NDArray[np.uint8]]] = {}
        self._painter_survey = allocate(Survey)
        self._world = world = build_world(rules)
        world.engine = engine_address()
        fitting = len(legend) == len(rules.types)
        super().__init__(world, name, level, legend if fitting else plain_legend(rules))

    def start(self, seed: int | None = 0) -> VgdlState:
        return cast(VgdlState, super().start(seed))

    @property
    def cooperative(self) -> bool:
        return sides.is_cooperative(self.rules)

    @property
    def keeps_secrets(self) -> bool:
        return sides.keeps_secrets(self.rules)

    @property
    def possible_actions(self) -> tuple[str, ...]:
        """The neutral action, and every action of any avatar that this level can have."""
        return tuple(dict.fromkeys((self.action_names[0], *itertools.chain(*self._action_lists))))

    def _paint_background(self, seat: int) -> tuple[int, NDArray[np.uint8]]:
        """The survey request for a seat's grid, and the scenery that it leaves out."""
        request = ALL_CATEGORIES | 1 << HIDING_SHIFT + seat
        first: Any = self._first
        cells: Any = np.zeros(self.grid_shape, np.uint8)
        self._paint(self.model, first, request, self._painter_survey, cells)
        cells[[not self._world.kinds[index].scenery for index in range(len(cells))]] = 0
        self._backgrounds[seat] = (request | NO_SCENERY, cells)
        return self._backgrounds[seat]

    @functools.cached_property
    def painter(self) -> Painter:
        return Painter(self.rules, self.legend, self._world.first_live_slot)

    def costumes(self) -> list[Costume]:
        return [each for each in self.painter.costumes.values() if each.form != "floor"]

    def definition(self) -> dict[str, Any]:
        return self.rules.model_dump(mode="json", exclude_defaults=True)


def engine_address() -> int:
    from fairtick_games.vgdl.engine.operations import operate

    return operate.address()
