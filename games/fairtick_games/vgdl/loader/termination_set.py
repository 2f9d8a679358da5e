"""Reads the TerminationSet section."""

from fairtick_games.findings import Findings, quote
from fairtick_games.vgdl.definition import Ending
from fairtick_games.vgdl.engine.codes import Termination
from fairtick_games.vgdl.engine.layout import MAX_ENDINGS
from fairtick_games.vgdl.loader.outline import Line, read_settings
from fairtick_games.vgdl.loader.sprite_set import SpriteSet
from fairtick_games.vgdl.loader.values import Values

_COMMON = {"limit": "limit", "win": "winners", "count_score": "by_score"}
_TYPE_FIELDS = ("_first", "_second", "_third")
_ONE_TYPE = {"stype": "_first"}
_THREE_TYPES = {"stype1": "_first", "stype2": "_second", "stype3": "_third", "min": "at_least"}
TERMINATIONS = {
    "SpriteCounter": (Termination.SPRITE_COUNTER, _ONE_TYPE),
    "SpriteCounterMore": (Termination.SPRITE_COUNTER_MORE, _ONE_TYPE),
    "MultiSpriteCounter": (Termination.MULTI_SPRITE_COUNTER, _THREE_TYPES),
    "MultiSpriteCounterSubTypes": (
        Termination.MULTI_SPRITE_COUNTER_SUB_TYPES,
        {"stype1": "_first", "subTypesNum": "populated_types"},
    ),
    "StopCounter": (Termination.STOP_COUNTER, _THREE_TYPES),
    "Timeout": (Termination.TIMEOUT, {"use_counter": "_use_counter", "compare": "_compare"}),
}


def read_endings(sections: list[Line], sprites: SpriteSet, findings: Findings) -> list[Ending]:
    lines = [line for section in sections for line in section.children]
    if len(lines) > MAX_ENDINGS:
        message = f"a game has at most {MAX_ENDINGS} terminations"
        raise findings.refusal(lines[MAX_ENDINGS].number, message)
    if not lines:
        findings.warn(None, "the game has no termination, so it is always lost at the tick limit")
    endings = [_read_ending(line, sprites, findings) for line in lines]
    return [ending for ending in endings if ending is not None]


def _read_ending(line: Line, sprites: SpriteSet, findings: Findings) -> Ending | None:
    name = line.words[0]
    if name not in TERMINATIONS:
        hint = findings.hint(name, TERMINATIONS, "it may come from a fork of GVGAI")
        findings.error(line.number, f"there is no termination {quote(name)}{hint}")
        return None
    termination, parameters = TERMINATIONS[name]
    values = Values(Ending, {**_COMMON, **parameters}, findings)
    values.read(read_settings(line, findings), line.number, name)
    fields = values.fields
    names = [fields[each] for each in _TYPE_FIELDS if each in fields]
    for unknown in (each for each in names if each not in sprites.indexes):
        findings.error(line.number, sprites.unknown(unknown))
    if not names and termination != Termination.TIMEOUT:
        findings.error(line.number, f"{name} needs {next(iter(parameters))}=TYPE")
    if fields.get("_use_counter") and not fields.get("_compare"):
        findings.error(line.number, "in GVGAI use_counter works only with compare=True; add it")
    fields.update(
        termination=termination,
        counted=tuple(sprites.indexes[each] for each in names if each in sprites.indexes),
        by_counters=fields.get("_use_counter", False),
    )
    return values.build(Ending, line.number)
