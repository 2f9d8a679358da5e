"""How a game's two players stand to each other, read from its rules."""

from fairtick_games.vgdl.definition import Definition
from fairtick_games.vgdl.engine.codes import Termination
from fairtick_games.vgdl.forecast import forecast


def is_cooperative(rules: Definition) -> bool:
    """Whether both players can win, and no ending lets one win without the other."""
    endings = [each for each in rules.endings if each.termination != Termination.STOP_COUNTER]
    if rules.players == 1 or any(each.by_score or each.by_counters for each in endings):
        return False
    return {sum(each.winners) for each in endings} - {0} == {rules.players}


def keeps_secrets(rules: Definition) -> bool:
    """Whether this level can have a sprite that one player sees and the other does not."""
    one_sided = {
        index for index, each in enumerate(rules.types) if len({*each.hidden[: rules.players]}) > 1
    }
    return bool(one_sided and one_sided & forecast(rules).present)
