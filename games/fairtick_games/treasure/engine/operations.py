"""The rules, and the engine's one entry point."""

from fairtick_games.core.chance import mix
from fairtick_games.core.compiled import entry, inlined, kernel
from fairtick_games.core.layout import Category, Operation, Outcome, Survey
from fairtick_games.core.model import carry_status
from fairtick_games.core.pointers import viewer
from fairtick_games.solo.sightings import add_sighting, begin_survey
from fairtick_games.treasure.engine.layout import FLOOR, WATER, Action, Sea

_TREASURE_TYPE = 1
_survey_at = viewer(Survey)


@inlined
def _play_move(sea: Sea) -> None:
    """A move into the floor or off the grid goes nowhere, and still counts."""
    player = sea.players[0]
    x = player.x + (player.action == Action.RIGHT) - (player.action == Action.LEFT)
    y = player.y + (player.action == Action.DOWN) - (player.action == Action.UP)
    x, y = min(max(x, 0), sea.columns - 1), min(max(y, 0), sea.rows - 1)
    sea.objectives[0] = sea.tick + 1
    cell = sea.cells[y * sea.columns + x]
    if cell != FLOOR:
        player.x, player.y = x, y
    if cell > WATER:
        sea.over, player.outcome = True, Outcome.WIN
        sea.objectives[1], player.score = cell, int(cell + 0.5)


@kernel
def _take_survey(sea: Sea, report: Survey, request: int) -> None:
    begin_survey(sea, report, request)
    if request >> Category.RESOURCE & 1:
        for cell in range(sea.rows * sea.columns):
            if sea.cells[cell] > WATER:
                y, x = divmod(cell, sea.columns)
                add_sighting(report, _TREASURE_TYPE, Category.RESOURCE.value, x, y, cell)


@entry("the Deep Sea Treasure engine")
def operate(sea: Sea, operation: int, address: int, request: int) -> int:
    if operation == Operation.ADVANCE:
        _play_move(sea)
    elif operation == Operation.SURVEY:
        _take_survey(sea, _survey_at(address), request)
    elif operation == Operation.FINGERPRINT:
        return mix(mix(1, sea.players[0].x), sea.players[0].y)
    elif operation == Operation.START:
        sea.players[0].action_list = 1
    else:
        return carry_status(sea, operation, address)
    return 0
