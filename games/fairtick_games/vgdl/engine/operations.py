"""The engine's one entry point."""

from fairtick_games.core.compiled import entry
from fairtick_games.core.layout import Operation, Survey
from fairtick_games.core.pointers import viewer
from fairtick_games.vgdl.engine.layout import World
from fairtick_games.vgdl.engine.sight import take_fingerprint, take_survey
from fairtick_games.vgdl.engine.snapshots import carry_state
from fairtick_games.vgdl.engine.start import set_out_level
from fairtick_games.vgdl.engine.tick import play_tick

_survey_at = viewer(Survey)


@entry("the VGDL engine")
def operate(world: World, operation: int, address: int, request: int) -> int:
    if operation == Operation.ADVANCE:
        play_tick(world)
    elif operation == Operation.SURVEY:
        take_survey(world, _survey_at(address), request)
    elif operation == Operation.FINGERPRINT:
        return take_fingerprint(world)
    elif operation == Operation.START:
        set_out_level(world)
    else:
        return carry_state(world, operation, address)
    return 0
