"""Reads a game file, and joins it with a level into a definition."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from fairtick_games.core.layout import MAX_PLAYERS
from fairtick_games.findings import Finding, Findings, quote
from fairtick_games.shapes import Look
from fairtick_games.vgdl.definition import MAX_BLOCK, TICK_LIMIT, Data, Definition
from fairtick_games.vgdl.engine.codes import Effect
from fairtick_games.vgdl.engine.layout import MAX_COUNTERS
from fairtick_games.vgdl.forecast import forecast, products
from fairtick_games.vgdl.loader.interaction_set import InteractionSet
from fairtick_games.vgdl.loader.levels import Mapping, read_level
from fairtick_games.vgdl.loader.outline import SECTIONS, Line, read_outline, read_settings
from fairtick_games.vgdl.loader.sprite_set import Fault, SpriteSet
from fairtick_games.vgdl.loader.termination_set import read_endings
from fairtick_games.vgdl.loader.values import Values
from fairtick_games.vgdl.looks import make_legend

_SCREEN_PIXELS = 800
_ROOT_PARAMETERS = {
    "square_size": "block",
    "no_players": "players",
    "no_counters": "counters",
    "obs": "_obstacles",
    "key_handler": "_",
}


class _Root(Data):
    block: Annotated[int, Field(ge=1, le=MAX_BLOCK)] = 0
    players: Annotated[int, Field(ge=1, le=MAX_PLAYERS)] = 1
    counters: Annotated[int, Field(ge=0, le=MAX_COUNTERS)] = 0


class GameFile:
    """Every finding goes into `found`. Errors also raise `GameError`, as late as they can."""

    def __init__(self, path: Path, found: list[Finding]) -> None:
        self.findings = findings = Findings(str(path), found)
        root = read_outline(path, findings)
        sections = {
            name: [line for line in root.children if line.words[0] == name] for name in SECTIONS
        }
        self.sprites = SpriteSet(sections["SpriteSet"], findings)
        for section in sections["SpriteSet"][:1]:
            if any(other.number < section.number for other in sections["InteractionSet"]):
                findings.warn(section.number, "GVGAI itself needs this before the InteractionSet")
        self._read_root(root)
        self.interactions = InteractionSet(sections["InteractionSet"], self.sprites, findings)
        self._check_scores()
        self.endings = read_endings(sections["TerminationSet"], self.sprites, findings)
        lines = [line for section in sections["LevelMapping"] for line in section.children]
        self.mapping = Mapping(lines, self.sprites, findings)
        self.mapping.add_built_in_symbols()
        findings.raise_errors()

    def _read_root(self, root: Line) -> None:
        values = Values(_Root, _ROOT_PARAMETERS, self.findings)
        values.read(read_settings(root, self.findings), root.number, root.words[0])
        self.root = values.build(_Root, root.number)
        names = [name for name in values.fields.get("_obstacles", "").split(",") if name]
        indexes = self.sprites.indexes
        self.obstacles = tuple({indexes[name]: None for name in names if name in indexes})
        for unknown in [name for name in names if name not in indexes][:1]:
            self.findings.warn(root.number, f"in obs, {self.sprites.unknown(unknown)}")

    def _check_scores(self) -> None:
        """A decimal comma makes a list, of which a lone player gets the first entry."""
        for line, each in zip(self.interactions.lines, self.interactions.interactions, strict=True):
            if max(len(each.score), len(each.score_if_killed)) > self.root.players:
                message = "scores are whole, and what follows the comma is for a second player"
                self.findings.warn(line, message)

    def define(self, level_path: Path, max_ticks: int | None = None) -> Definition:
        findings = Findings(str(level_path), self.findings.found)
        level = read_level(level_path, self.mapping, self.sprites, findings)
        findings.raise_errors()
        definition = Definition(
            kind="vgdl",
            players=self.root.players,
            counters=self.root.counters,
            max_ticks=min(max_ticks or TICK_LIMIT, TICK_LIMIT),
            block=self.root.block or max(2, _SCREEN_PIXELS // max(level.columns, level.rows)),
            columns=level.columns,
            rows=level.rows,
            types=self.sprites.types,
            order=tuple(self.sprites.order),
            obstacles=() if level.own_mapping else self.obstacles,
            interactions=tuple(self.interactions.interactions),
            collisions=tuple(self.interactions.collisions),
            edges=tuple(self.interactions.edges),
            timers=tuple(self.interactions.timers),
            endings=tuple(self.endings),
            sprites=tuple(level.sprites),
        )
        self._report_faults(definition)
        findings.raise_errors()
        _check_avatars(definition, findings)
        findings.raise_errors()
        return definition

    def legend(self, definition: Definition) -> tuple[Look, ...]:
        return make_legend(definition, self.sprites.hints)

    def _report_faults(self, definition: Definition) -> None:
        future = forecast(definition)
        for index, faults in self.sprites.faults.items():
            # A type with subtypes is only a heading, unless something can create it.
            heading = definition.types[index].family[-1] != index
            if index in future.present or not heading:
                self._report(faults, reached=index in future.present)
        for number, faults in self.interactions.faults.items():
            self._report(faults, reached=number in future.interactions)
        for head, number, _ in definition.timers:
            members = set() if head is None else future.present & {*definition.types[head].family}
            self._check_timer(definition, members, number)

    def _check_timer(self, definition: Definition, members: set[int], number: int) -> None:
        interaction = definition.interactions[number]
        own = members & products(definition, interaction, members)
        if own and interaction.effect != Effect.UPDATE_SPAWN_TYPE:
            name = quote(self.sprites.hints[min(own)].name)
            message = f"GVGAI fails when a timer on {name} creates that very type; create another"
            self._report([Fault(self.interactions.lines[number], message)], reached=own == members)

    def _report(self, faults: list[Fault], reached: bool) -> None:
        for fault in faults:
            (self.findings.error if reached else self.findings.warn)(fault.line, fault.message)


def _check_avatars(definition: Definition, findings: Findings) -> None:
    players = definition.players
    avatars = [index for index, _ in definition.sprites if definition.types[index].avatar]
    seated = [index for index in avatars[:players] if players == 1 or index in definition.order[1:]]
    if len(avatars) < players:
        message = (
            f"the game has {players} player(s), but this level places {len(avatars)} avatar(s)"
        )
        findings.error(None, message)
    elif len(seated) < players:
        message = "GVGAI seats no player on an avatar type that has subtypes or is defined first"
        findings.error(None, f"{message}; place a subtype, or define another type before it")
    elif len(avatars) > players:
        findings.warn(None, f"avatars after the first {players} are left out")
