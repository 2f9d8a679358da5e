"""Games of Deep Sea Treasure: their definition, and their states."""

import functools
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from fairtick_games.core.records import allocate
from fairtick_games.game import Game, Objective
from fairtick_games.shapes import Costume, Layer, Look, Shape, centred, mix
from fairtick_games.solo.game import observe_status, set_up_model
from fairtick_games.state import State
from fairtick_games.treasure.engine.layout import FLOOR, MAX_MOVES, MAX_SIDE, WATER, Action, Sea

MAX_TREASURE = 10**6

_LEGEND = (
    Look(name="submarine", color="#38bdf8", shape="circle", scale=0.7),
    Look(name="treasure", color="#facc15", shape="diamond"),
    Look(name="floor", color="#565e70", shape="square"),
)
_COSTUMES = _SUBMARINE, _TREASURE, _FLOOR = [
    Costume(look.name, form, look.color)
    for look, form in zip(_LEGEND, ("submarine", "chest", "earth"), strict=True)
]
_SHALLOW, _DEEP = "#17497a", "#0a1428"

Cell = Annotated[float, Field(ge=0, le=MAX_TREASURE)] | None
Row = Annotated[tuple[Cell, ...], Field(min_length=1, max_length=MAX_SIDE)]


class Chart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    kind: Literal["treasure"] = "treasure"
    rows: Annotated[tuple[Row, ...], Field(min_length=1, max_length=MAX_SIDE)]
    """None is the floor, 0 is water, and more is a treasure. The submarine starts at top left."""
    max_ticks: Annotated[int, Field(ge=1)] | None = None

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        if len(set(map(len, self.rows))) > 1:
            raise ValueError("the rows differ in length")
        if self.rows[0][0] != WATER:
            raise ValueError("the submarine starts at the top left, which must be water")
        if not any(map(any, self.rows)):
            raise ValueError("there is no treasure")
        return self

    def cells(self) -> Iterator[tuple[int, int, float | None]]:
        """Each cell as (x, y, content), in reading order."""
        return ((x, y, cell) for y, row in enumerate(self.rows) for x, cell in enumerate(row))


class TreasureState(State):
    __slots__ = ()
    game: "TreasureGame"

    def observe(self, seat: int | None = None) -> dict[str, Any]:
        player = self.status.players[0]
        return {**observe_status(self, seat), "x": player.x, "y": player.y}

    def layers(self) -> list[Layer]:
        player = self.status.players[0]
        return [*self.game.scenery, (centred(_SUBMARINE, player.x, player.y, 0.9),)]


class TreasureGame(Game):
    action_names = tuple(action.name for action in Action)
    state_type = TreasureState
    pace = 3
    turn_based = True

    def __init__(self, rules: Chart, name: str = "") -> None:
        self.rules = rules
        self.best = max(cell or 0 for _, _, cell in rules.cells())
        self.objectives = (
            Objective("moves", maximise=False, bounds=(0, MAX_MOVES)),
            Objective("treasure", maximise=True, bounds=(0, self.best)),
        )
        sea = allocate(Sea)
        size, moves = (len(rules.rows[0]), len(rules.rows)), rules.max_ticks or MAX_MOVES
        set_up_model(sea, size, min(moves, MAX_MOVES), list(Action)[1:])
        for index, (_, _, cell) in enumerate(rules.cells()):
            sea.cells[index] = FLOOR if cell is None else cell
        sea.engine = engine_address()
        super().__init__(sea, name, 0, _LEGEND)

    @functools.cached_property
    def scenery(self) -> list[Layer]:
        """The water, and then the floor and the treasures, of which the richer are larger."""
        columns, rows = self.size
        water = (
            Shape("square", mix(_SHALLOW, _DEEP, y / rows), 0, y, columns, 1) for y in range(rows)
        )
        things = (
            centred(_TREASURE, x, y, 0.35 + 0.6 * (cell / self.best) ** 0.5)
            if cell
            else centred(_FLOOR, x, y, 1)
            for x, y, cell in self.rules.cells()
            if cell != WATER
        )
        return [tuple(water), tuple(things)]

    def costumes(self) -> list[Costume]:
        return _COSTUMES

    def definition(self) -> dict[str, Any]:
        return self.rules.model_dump(mode="json", exclude_none=True)


def engine_address() -> int:
    from fairtick_games.treasure.engine.operations import operate

    return operate.address()
