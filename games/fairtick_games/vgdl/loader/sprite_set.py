"""Reads the SpriteSet section into sprite types."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from fairtick_games.core.layout import Category
from fairtick_games.findings import Findings, quote, suggestion
from fairtick_games.vgdl.classes import SPRITE_CLASSES
from fairtick_games.vgdl.definition import MAX_SPRITE_TYPES, SpriteType
from fairtick_games.vgdl.engine.codes import UNHELD_RESOURCE, Behaviour
from fairtick_games.vgdl.loader.outline import Line, read_settings
from fairtick_games.vgdl.loader.values import Values
from fairtick_games.vgdl.looks import Hint

WALL, AVATAR = 0, 1


@dataclass(frozen=True)
class Fault:
    """An error if the level can reach it, and otherwise only a warning."""

    line: int
    message: str


@dataclass
class _Node:
    line: int
    class_name: str | None
    class_line: int
    settings: dict[str, tuple[str, int]]
    ancestors: tuple[int, ...] = ()
    singleton: bool = False
    descendants: list[int] = field(default_factory=list)


class SpriteSet:
    def __init__(self, sections: list[Line], findings: Findings) -> None:
        self.findings = findings
        self.indexes = {"wall": WALL, "avatar": AVATAR}
        self.order = [WALL, AVATAR]
        self._nodes = {
            WALL: _Node(0, "Immovable", 0, {"solid": ("True", 0)}),
            AVATAR: _Node(0, "MovingAvatar", 0, {}),
        }
        for section in sections:
            for line in section.children:
                self._define(line, None, {}, ())
        self.order.remove(AVATAR)
        self.order.append(AVATAR)

        self.faults: dict[int, list[Fault]] = defaultdict(list)
        self.hints: list[Hint] = []
        self._ignored: set[tuple[str, int]] = set()
        self.types = tuple(self._build(name, index) for name, index in self.indexes.items())

    def line_of(self, index: int) -> int:
        return self._nodes[index].line

    def unknown(self, name: str) -> str:
        """What to say of a name that no type has."""
        hint = self.findings.hint(name, self.indexes, "define it in the SpriteSet")
        return f"there is no sprite type {quote(name)}{hint}"

    def _define(
        self,
        line: Line,
        handed_down: tuple[str, int] | None,
        inherited: dict[str, tuple[str, int]],
        ancestors: tuple[int, ...],
    ) -> None:
        if line.words[1:2] != [">"]:
            message = "GVGAI drops this line and its later siblings; write 'name > Class'"
            self.findings.error(line.number, f"{message}, with spaces round '>'")
            return
        name, words = line.words[0], [word for word in line.words[2:] if "=" not in word]
        index = self._register(name, line.number)
        own = {
            word: (value, line.number) for word, value in read_settings(line, self.findings).items()
        }
        written = (words[-1], line.number) if words else None
        if len(words) > 1:
            ignored = quote(" ".join(words[:-1]))
            self.findings.warn(line.number, f"the last word is the class; {ignored} is ignored")
        if written and handed_down and written[0] != handed_down[0]:
            self.findings.warn(
                line.number,
                f"{quote(name)} has the class {quote(handed_down[0])} of line {handed_down[1]}, "
                f"not {quote(written[0])}: an ancestor's class wins",
            )
        singleton = own.get("singleton", ("",))[0].lower() == "true"
        class_name, class_line = handed_down or written or (None, line.number)
        settings = {**inherited, **own}
        lineage = tuple(ancestor for ancestor in ancestors if ancestor != index)
        self._nodes[index] = _Node(
            line.number, class_name, class_line, settings, lineage, singleton
        )
        for ancestor in lineage:
            self._nodes[ancestor].descendants.append(index)
        if not line.children:
            self.order = [*(each for each in self.order if each != index), index]
        for child in line.children:
            self._define(child, written or handed_down, settings, (*lineage, index))

    def _register(self, name: str, line: int) -> int:
        index = self.indexes.setdefault(name, len(self.indexes))
        if index >= MAX_SPRITE_TYPES:
            raise self.findings.refusal(line, f"a game has at most {MAX_SPRITE_TYPES} sprite types")
        if index in self._nodes and (earlier := self._nodes[index].line):
            self.findings.warn(line, f"this replaces the {quote(name)} of line {earlier}")
        return index

    def _build(self, name: str, index: int) -> SpriteType:
        node = self._nodes[index]
        lineage = (*node.ancestors, index)
        structure = {
            "family": tuple(dict.fromkeys((*lineage, *node.descendants))),
            "singletons": tuple(each for each in lineage if self._nodes[each].singleton),
        }
        if node.class_name not in SPRITE_CLASSES:
            self.faults[index].append(Fault(node.class_line, _no_class(name, node.class_name)))
            self.hints.append(Hint(name))
            return SpriteType.model_validate(structure)

        sprite_class = SPRITE_CLASSES[node.class_name]
        values = Values(SpriteType, sprite_class.parameters, self.findings)
        values.fields.update(sprite_class.defaults)
        for word, (text, line) in node.settings.items():
            if word not in sprite_class.parameters:
                # An inner node's parameters may well be meant for its descendants' class.
                if node.descendants or (word, line) in self._ignored:
                    continue
                self._ignored.add((word, line))
            values.read({word: text}, line, node.class_name)
        fields = values.fields
        self._resolve_subjects(name, index, values)
        self._resolve_optional_names(values)
        fields["continuous"] = fields.get("_physics") == "CONT"
        fields.update(structure, category=_category(fields))
        invisible = fields.get("_invisible", (False,))[0]
        self.hints.append(Hint(name, fields.get("_color"), fields.get("_scale"), invisible))
        return values.build(SpriteType, node.line)

    def _resolve_subjects(self, name: str, index: int, values: Values) -> None:
        fields, line = values.fields, self._nodes[index].line
        words = {target: word for word, target in values.parameters.items()}
        target = next((each for each in ("_subject", "subjects") if each in words), None)
        if target is None:
            return
        behaviour, text = fields["behaviour"], fields.pop(target, None)
        if text is None and behaviour == Behaviour.SPREADER:
            text = name
        if text is None:
            if behaviour != Behaviour.TURNING_AVATAR:
                self.faults[index].append(Fault(line, f"{quote(name)} needs {words[target]}=TYPE"))
            return
        line = values.origins.get(target, ("", line))[1]
        names = text.rstrip(",").split(",") if target == "subjects" else [text]
        for unknown in [each for each in names if each not in self.indexes][:1]:
            self.faults[index].append(Fault(line, self.unknown(unknown)))
        fields["subjects"] = tuple(self.indexes[each] for each in names if each in self.indexes)
        if index in fields["subjects"] and behaviour < Behaviour.WANDERER:
            message = f"GVGAI fails when {quote(name)} creates its own type; let it create another"
            self.faults[index].append(Fault(line, message))

    def _resolve_optional_names(self, values: Values) -> None:
        """GVGAI plays on when these name no type."""
        fields = values.fields
        if (exit_name := fields.get("exit_type")) is not None:
            fields["exit_type"] = self.indexes.get(exit_name)
            if exit_name not in self.indexes:
                message = f"the portal leads nowhere, as {self.unknown(exit_name)}"
                self.findings.warn(values.origins["exit_type"][1], message)
        if "ammo" in fields:
            names = fields["ammo"].rstrip(",").split(",")
            fields["ammo"] = tuple(self.indexes.get(each, UNHELD_RESOURCE) for each in names)
            for unknown in [each for each in names if each not in self.indexes][:1]:
                message = f"the weapon never fires, as {self.unknown(unknown)}"
                self.findings.warn(values.origins["ammo"][1], message)


def _no_class(name: str, class_name: str | None) -> str:
    if class_name is None:
        return f"{quote(name)} has no class; write one after '>', such as Immovable"
    hint = suggestion(class_name, SPRITE_CLASSES, "it may come from a fork of GVGAI")
    return f"there is no sprite class {quote(class_name)}{hint}"


def _category(fields: dict[str, Any]) -> Category:
    tests = (
        (Category.AVATAR, fields["behaviour"] >= Behaviour.MOVING_AVATAR),
        (Category.RESOURCE, fields.get("resource")),
        (Category.PORTAL, fields.get("_portal")),
        (Category.NPC, fields.get("_npc")),
        (Category.IMMOVABLE, fields.get("static")),
    )
    return next((category for category, holds in tests if holds), Category.MOVABLE)
