"""Reads the InteractionSet section into interactions and the rules that trigger them."""

from collections import defaultdict

from fairtick_games.findings import Findings, quote
from fairtick_games.vgdl.definition import Interaction
from fairtick_games.vgdl.effects import (
    COMMON_PARAMETERS,
    EFFECT_NAMES,
    EFFECTS,
    TIMER_PARAMETERS,
    TYPE_FIELDS,
    Trait,
    word_for,
)
from fairtick_games.vgdl.engine.codes import UNHELD_RESOURCE, Effect
from fairtick_games.vgdl.engine.layout import MAX_INTERACTIONS, MAX_RULES
from fairtick_games.vgdl.loader.outline import Line, read_settings
from fairtick_games.vgdl.loader.sprite_set import Fault, SpriteSet
from fairtick_games.vgdl.loader.values import Values

_EDGE, _TIME = "EOS", "TIME"
# With these, GVGAI reads on past a resource that no type names, and takes its amount to be 0.
_LENIENT = (Effect.KILL_IF_OTHER_HAS_MORE, Effect.COLLECT_RESOURCE_IF_HELD, Effect.CHANGE_RESOURCE)


class InteractionSet:
    def __init__(self, sections: list[Line], sprites: SpriteSet, findings: Findings) -> None:
        self.sprites, self.findings = sprites, findings
        self.interactions: list[Interaction] = []
        self.lines: list[int] = []
        self.faults: dict[int, list[Fault]] = defaultdict(list)
        self.timers: list[tuple[int | None, int, int]] = []
        self._by_pair: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._edge_lines: list[tuple[int, int]] = []
        self._rule_count = 0
        for section in sections:
            for line in section.children:
                self._read_line(line)

    @property
    def collisions(self) -> list[tuple[int, int, int]]:
        """Pairs run in the order of their first mention, each with all its effects."""
        return [(*pair, number) for pair, numbers in self._by_pair.items() for number in numbers]

    @property
    def edges(self) -> list[tuple[int, int]]:
        """Each edge line of a type runs all that type's edge effects."""
        lines = self._edge_lines
        return [rule for head, _ in lines for rule in lines if rule[0] == head]

    def _read_line(self, line: Line) -> None:
        errors = len(self.findings.found)
        settings = read_settings(line, self.findings)
        if len(self.findings.found) > errors:
            return
        words = line.bare_words
        arrow = words.index(">") if ">" in words else len(words)
        names, effect_words = words[:arrow], words[arrow + 1 :]
        if len(names) < 2 or not effect_words:
            message = "an interaction reads 'first second > effect', with spaces round '>'"
            self.findings.error(line.number, message)
            return
        if len(effect_words) > 1:
            ignored = quote(" ".join(effect_words[:-1]))
            self.findings.warn(line.number, f"only the last effect runs; {ignored} is ignored")
        effect = self._find_effect(effect_words[-1], line.number)
        if effect is None:
            return
        timed = any(name.upper() == _TIME for name in names)
        values = self._read_values(effect, settings, line.number, timed)
        number = self._add(values, line.number)
        for second in names[1:]:
            self._bind(names[0], second, number, values)

    def _find_effect(self, word: str, line: int) -> Effect | None:
        if word not in EFFECT_NAMES:
            hint = self.findings.hint(word, EFFECT_NAMES, "it may come from a fork of GVGAI")
            self.findings.error(line, f"there is no effect {quote(word)}{hint}")
        return EFFECT_NAMES.get(word)

    def _read_values(
        self, effect: Effect, settings: dict[str, str], line: int, timed: bool
    ) -> Values:
        word = EFFECTS[effect]
        parameters = {**COMMON_PARAMETERS, **word.parameters, **(TIMER_PARAMETERS if timed else {})}
        values = Values(Interaction, parameters, self.findings)
        values.fields.update(word.defaults, effect=effect)
        if effect == Effect.ADD_TIMER:
            own = {name: text for name, text in settings.items() if name in parameters}
            values.read(own, line, word_for(effect))
            values.fields["scheduled"] = self._add_scheduled(settings, line)
        else:
            values.read(settings, line, word_for(effect))
        if effect == Effect.SHIELD_FROM:
            name = values.fields.get("_effect", "")
            values.fields["shielded"] = EFFECT_NAMES.get(name)
            if name not in EFFECT_NAMES:
                hint = self.findings.hint(name, EFFECT_NAMES)
                self.findings.warn(line, f"ftype names no effect, so nothing is shielded{hint}")
        if values.fields.get("repeating") and values.fields.get("delay", 0) < 1:
            self.findings.error(line, "a repeating timer needs timer=1 or more")
        self._resolve_types(effect, values, line)
        return values

    def _add_scheduled(self, settings: dict[str, str], line: int) -> int | None:
        """The effect that addTimer schedules takes its parameters from the same line."""
        if settings.get("ftype", "addTimer") == "addTimer":
            self.findings.error(line, "addTimer needs ftype=EFFECT, naming another effect")
            return None
        effect = self._find_effect(settings["ftype"], line)
        if effect is None:
            return None
        word = EFFECTS[effect]
        if Trait.NO_FIRST not in word.traits or (word.optional and "stype" not in settings):
            self.findings.warn(line, f"{word_for(effect)} does nothing here: timers have no sprite")
        passed_on = {name: text for name, text in settings.items() if name != "ftype"}
        return self._add(self._read_values(effect, passed_on, line, timed=True), line)

    def _resolve_types(self, effect: Effect, values: Values, line: int) -> None:
        fields, indexes = values.fields, self.sprites.indexes
        for word, name in values.parameters.items():
            text = fields.pop(name, None) if name in TYPE_FIELDS else None
            if text in indexes:
                fields[name] = indexes[text]
            elif name == "resource" and effect in _LENIENT:
                fields[name] = UNHELD_RESOURCE
                cause = self.sprites.unknown(text) if text else f"{word} is missing"
                if effect == Effect.CHANGE_RESOURCE:
                    fields["_fault"] = Fault(line, cause)
                else:
                    self.findings.warn(line, f"the amount held is always 0, as {cause}")
            elif text == "null":
                fix = "for a rule that always applies, use the plain effect, such as killSprite"
                self.findings.error(line, f"{word}=null names no sprite type; {fix}")
            elif text is not None:
                self.findings.error(line, f"in {word}, {self.sprites.unknown(text)}")
            elif word in EFFECTS[effect].required:
                self.findings.error(line, f"{word_for(effect)} needs {word}=TYPE")
        if "spared" in fields:
            names = fields["spared"].rstrip(",").split(",")
            fields["spared"] = tuple({indexes[each]: None for each in names if each in indexes})
            for unknown in [each for each in names if each not in indexes][:1]:
                self.findings.warn(line, f"in notStype, {self.sprites.unknown(unknown)}")

    def _add(self, values: Values, line: int) -> int:
        number = len(self.interactions)
        if number == MAX_INTERACTIONS:
            raise self.findings.refusal(line, f"a game has at most {MAX_INTERACTIONS} interactions")
        self.interactions.append(values.build(Interaction, line))
        self.lines.append(line)
        if "_fault" in values.fields:
            self.faults[number].append(values.fields["_fault"])
        return number

    def _bind(self, first: str, second: str, number: int, values: Values) -> None:
        line, indexes = self.lines[number], self.sprites.indexes
        special = next(
            (each for each in (_EDGE, _TIME) if each in (first.upper(), second.upper())), None
        )
        names = [each for each in (first, second) if each.upper() != special] or [first]
        unknown = [each for each in names if each not in indexes]
        if unknown and special != _TIME:
            self.findings.error(line, self.sprites.unknown(unknown[0]))
        elif special is None:
            repeat = values.fields.get("_repeat", 1)
            self._count_rules(repeat, line)
            self._by_pair[indexes[first], indexes[second]] += [number] * repeat
        else:
            self._bind_alone(special, indexes.get(names[0]), number, values)
            if unknown:
                cause = self.sprites.unknown(unknown[0])
                self.findings.warn(line, f"this timer runs with no sprite, as {cause}")

    def _bind_alone(self, special: str, head: int | None, number: int, values: Values) -> None:
        line, interaction = self.lines[number], self.interactions[number]
        if Trait.NEEDS_SECOND in EFFECTS[interaction.effect].traits:
            word = word_for(interaction.effect)
            self.findings.warn(line, f"{word} needs two sprites, so with {special} it does nothing")
        if special == _EDGE and head is not None:
            earlier = sum(other == head for other, _ in self._edge_lines)
            self._count_rules(2 * earlier + 1, line)
            self._edge_lines.append((head, number))
            return
        waits = values.fields.get("_next_execution", -1) != -1
        if interaction.delay and not waits and not interaction.repeating:
            self.findings.warn(line, "this fires in tick 0; add nextExecution=1 to wait for timer")
        self._count_rules(1, line)
        self.timers.append((head, number, interaction.delay if waits else 0))

    def _count_rules(self, added: int, line: int) -> None:
        self._rule_count += max(added, 0)
        if self._rule_count > MAX_RULES:
            message = f"a game has at most {MAX_RULES} effects, one per second type and repeat"
            raise self.findings.refusal(line, message)
