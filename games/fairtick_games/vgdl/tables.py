"""Turns a definition into the tables that the engine reads."""

import ctypes
import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from fairtick_games.core.layout import MAX_ACTION_LISTS
from fairtick_games.core.records import Array, Item, allocate
from fairtick_games.findings import GameError
from fairtick_games.vgdl.definition import TICK_LIMIT, Data, Definition, SpriteType
from fairtick_games.vgdl.effects import EFFECTS, Trait, word_for
from fairtick_games.vgdl.engine import layout
from fairtick_games.vgdl.engine.codes import NO_TYPE, Action, Behaviour, Effect, Termination
from fairtick_games.vgdl.engine.layout import Kind, RuleList, TypeList, TypeSet, World
from fairtick_games.vgdl.forecast import Forecast, forecast

_WALKERS = (
    Behaviour.WALKER,
    Behaviour.WALKER_JUMPER,
    Behaviour.PLATFORMER_AVATAR,
    Behaviour.WIZARD_AVATAR,
)
_NEVER = 3 * TICK_LIMIT  # any longer wait plays the same, and this one fits a sprite's counters
_SHOOTER_ORDER = (Action.USE, Action.LEFT, Action.RIGHT, Action.DOWN, Action.UP)


def build_world(definition: Definition) -> World:
    world, future = allocate(World), forecast(definition)
    live = _live_types(definition, future)
    _set_sizes(world, definition)
    for index, sprite_type in enumerate(definition.types):
        _set_kind(world.kinds[index], index, sprite_type, definition)
    _set_action_lists(world, definition, future)
    _set_update_order(world, definition, future, live)
    _set_interactions(world, definition)
    _set_collisions(world, definition, future, live)
    _set_solo_rules(world, definition, future)
    _set_endings(world, definition)
    _set_placements(world, definition, future, live)
    _set_paths(world, definition)
    return world


def _fill(array: Array[Item], values: Iterable[Item]) -> int:
    count = 0
    for count, value in enumerate(values, 1):
        array[count - 1] = value
    return count


def _list_types(target: TypeList, types: Iterable[int]) -> None:
    target.count = _fill(target.items, types)


def _bits(flags: Iterable[bool]) -> int:
    return sum(flag << position for position, flag in enumerate(flags))


def _per_player(values: Sequence[Item], count: int) -> list[Item]:
    """A list that is too short is filled up with its first entry."""
    return [values[index if index < len(values) else 0] for index in range(count)] if values else []


def _copy_plain_fields(source: Data, target: Any, but: Collection[str] = ()) -> None:
    for name, value in vars(source).items():
        if not isinstance(value, tuple) and name not in but:
            assert hasattr(target, name), name  # ctypes would keep it where no kernel looks
            setattr(target, name, NO_TYPE if value is None else value)


def _is_still(sprite_type: SpriteType) -> bool:
    drifts = sprite_type.behaviour == Behaviour.DRIFT and sprite_type.time_to_live < 0
    return drifts and (sprite_type.static or sprite_type.speed == 0)


def _live_types(definition: Definition, future: Forecast) -> set[int]:
    active = {index for index, each in enumerate(definition.types) if not _is_still(each)}
    return future.present & (active | future.created | future.moved | future.changed)


def _set_sizes(world: World, definition: Definition) -> None:
    world.player_count, world.counter_count = definition.players, definition.counters
    world.max_ticks, world.type_count = definition.max_ticks, len(definition.types)
    world.columns, world.rows, world.block = definition.columns, definition.rows, definition.block
    world.screen_width, world.screen_height = world.columns * world.block, world.rows * world.block
    world.bucket_scale = -(-(1 << layout.BUCKET_SCALE_BITS) // world.block)
    world.row_shift = (world.columns - 1).bit_length()
    world.column_mask = (1 << world.row_shift) - 1
    world.row_mask = (1 << (world.rows - 1).bit_length()) - 1


def _set_kind(kind: Kind, index: int, source: SpriteType, definition: Definition) -> None:
    _copy_plain_fields(source, kind, but=("speed", "oriented", "health", "width", "height"))
    kind.playable, kind.avatar = source.behaviour is not None, source.avatar
    kind.bit = 1 << index % 63
    kind.cooldown = min(max(source.cooldown, 1), _NEVER)
    kind.repeats = min(max(source.repeats, 0), _NEVER)
    kind.weight, kind.mass = source.mass, ctypes.c_float(source.mass).value
    kind.spawn_facing_x, kind.spawn_facing_y = source.spawn_facing
    kind.hidden = _bits(_per_player(source.hidden, definition.players))
    kind.max_health = source.max_health or source.health
    _list_types(kind.family, source.family)
    _list_types(kind.subjects, source.subjects)
    _list_types(kind.ammo, source.ammo)
    families = (definition.types[marked].family for marked in source.singletons)
    _list_types(kind.singletons, set(itertools.chain(*families)))
    for place, member in enumerate(source.family, 1):
        kind.place_in_family[member] = place

    sprite = kind.prototype
    sprite.type, sprite.player, sprite.fresh = index, -1, True
    sprite.width = max(1, int(definition.block * source.width))
    sprite.height = max(1, int(definition.block * source.height))
    sprite.facing_x, sprite.facing_y = source.facing
    sprite.oriented = source.oriented or source.facing != (0, 0)
    sprite.speed, sprite.health = source.speed, source.health
    sprite.spawn_type = source.subjects[0] if source.subjects else NO_TYPE


def _set_action_lists(world: World, definition: Definition, future: Forecast) -> None:
    numbers: dict[tuple[Action, ...], int] = {(): 0}
    for index in sorted(future.present):
        sprite_type, kind = definition.types[index], world.kinds[index]
        actions = sprite_type.actions
        if actions and definition.players > 1:
            if sprite_type.behaviour == Behaviour.SHOOT_ONLY_AVATAR:
                actions = _SHOOTER_ORDER
            actions = tuple(dict.fromkeys((*actions, Action.NIL)))
        kind.action_mask = _bits(action in actions for action in Action)
        kind.action_list = numbers.setdefault(actions, len(numbers))
        if len(numbers) > MAX_ACTION_LISTS:
            raise GameError(f"the avatars have over {MAX_ACTION_LISTS - 1} different action lists")
        choices = world.action_lists[kind.action_list]
        choices.count = _fill(choices.codes, actions)


def _set_update_order(
    world: World, definition: Definition, future: Forecast, live: set[int]
) -> None:
    _list_types(world.order, definition.order)
    updated: list[int] = []
    resting: list[int] = []
    for index in reversed(definition.order):
        sprite_type = definition.types[index]
        world.kinds[index].ordered = True
        if index in live and not sprite_type.avatar:
            rests = _is_still(sprite_type) and index not in future.moved
            (resting if rests else updated).append(index)
    _list_types(world.updated_types, updated)
    _list_types(world.resting_types, resting)


def _set_interactions(world: World, definition: Definition) -> None:
    for number, source in enumerate(definition.interactions):
        word, target = EFFECTS[source.effect], world.interactions[number]
        needed = [*word.required.values(), *["scheduled"] * (source.effect == Effect.ADD_TIMER)]
        if any(getattr(source, name) is None for name in needed):
            raise GameError(f"{word_for(source.effect)} needs its {' and '.join(needed)}")
        _copy_plain_fields(source, target)
        target.number, target.delay = number, min(source.delay, _NEVER)
        target.needs_first = Trait.NO_FIRST not in word.traits
        target.needs_second = Trait.NEEDS_SECOND in word.traits
        target.counts = bool(source.counter or source.counter_else)
        _fill(target.score, _per_player(source.score, definition.players))
        _fill(target.score_if_killed, _per_player(source.score_if_killed, definition.players))
        _fill(target.counter, _per_player(source.counter, definition.counters))
        _fill(target.counter_else, _per_player(source.counter_else, definition.counters))
        for spared in source.spared:
            target.spared[spared] = True


def _add_rule(rules: RuleList, **fields: int) -> None:
    for name, value in fields.items():
        setattr(rules.items[rules.count], name, value)
    rules.count += 1


def _set_collisions(world: World, definition: Definition, future: Forecast, live: set[int]) -> None:
    members = [future.present.intersection(each.family) for each in definition.types]
    rules = [rule for rule in definition.collisions if members[rule[0]] and members[rule[1]]]
    links = sum(len(members[first]) * (len(members[second]) + 1) for first, second, _ in rules)
    if links > layout.MAX_RULE_LINKS // 2 - 1:
        raise GameError(
            f"the rules join about {links:,} pairs of types; "
            f"the limit is {layout.MAX_RULE_LINKS // 2:,}"
        )

    def describe(target: TypeSet, types: set[int]) -> None:
        _list_types(target.live, sorted(types & live))
        target.fixed_bits = sum({world.kinds[index].bit for index in types - live})

    partners: dict[int, set[int]] = defaultdict(set)
    by_pair: dict[tuple[int, int], list[int]] = defaultdict(list)
    grounding: dict[int, list[int]] = defaultdict(list)
    for number, (first, second, interaction) in enumerate(rules):
        _add_rule(world.collision_rules, first=first, second=second, interaction=interaction)
        describe(world.kinds[second].members, members[second])
        for pair in itertools.product(members[first], members[second]):
            by_pair[pair].append(number)
        for own, other in ((first, second), (second, first)):
            for index in members[own]:
                partners[index] |= members[other]
                world.kinds[index].last_rule = number
        if any(definition.types[index].solid for index in members[second]):
            for index in members[first]:
                if definition.types[index].behaviour in _WALKERS:
                    grounding[index].append(number)

    for index, types in partners.items():
        world.kinds[index].layer = layout.LIVE_LAYER if index in live else layout.FIXED_LAYER
        describe(world.kinds[index].partners, types)

    all_links = [-1]  # so that 0 starts the empty list

    def link(numbers: list[int]) -> int:
        all_links.extend((*numbers, -1))
        return len(all_links) - len(numbers) - 1

    for (first, second), numbers in by_pair.items():
        world.kinds[first].rules_against[second] = link(numbers)
    for index, numbers in grounding.items():
        world.kinds[index].ground_rules = link(numbers)
    _fill(world.rule_links, all_links)


def _set_solo_rules(world: World, definition: Definition, future: Forecast) -> None:
    for head, interaction in definition.edges:
        members = future.present.intersection(definition.types[head].family)
        if members:
            _add_rule(world.edge_rules, first=head, interaction=interaction)
        for index in members:
            world.kinds[index].watches_edge = True
    for timed, interaction, due in definition.timers:
        first = NO_TYPE if timed is None else timed
        _add_rule(world.timer_rules, first=first, interaction=interaction, due=due)


def _set_endings(world: World, definition: Definition) -> None:
    world.ending_count, world.first_timeout = len(definition.endings), _NEVER
    for index, source in enumerate(definition.endings):
        target = world.endings[index]
        _copy_plain_fields(source, target)
        _list_types(target.counted, source.counted)
        target.winners = _bits(source.winners)
        if source.termination == Termination.TIMEOUT:
            world.first_timeout = min(world.first_timeout, source.limit)


def _set_placements(world: World, definition: Definition, future: Forecast, live: set[int]) -> None:
    """Fixed sprites that nothing can remove get the first slots, which snapshots skip."""
    fixed = [index for index, _ in definition.sprites if index not in live]
    world.first_mortal_slot = 1 + sum(index not in future.mortal for index in fixed)
    world.first_live_slot = 1 + len(fixed)
    lasting, mortal = itertools.count(1), itertools.count(world.first_mortal_slot)
    for index in set(fixed) - future.mortal:
        world.kinds[index].scenery = True
    world.placement_count = len(definition.sprites)
    for position, (index, cell) in enumerate(definition.sprites):
        placement = world.placements[position]
        row, column = divmod(cell, definition.columns)
        placement.type = index
        placement.x, placement.y = column * definition.block, row * definition.block
        if index not in live:
            placement.slot = next(mortal if index in future.mortal else lasting)


def _set_paths(world: World, definition: Definition) -> None:
    paths, types = world.paths, definition.types
    paths.capacity = layout.PATH_MEMORY // (definition.columns * definition.rows)
    avatar = next((types[index] for index, _ in definition.sprites if types[index].avatar), None)
    paths.sideways_only = avatar is not None and len(avatar.actions) == 3
    obstacles = {index for index in definition.obstacles if not any(types[index].hidden[:1])}
    for index, cell in definition.sprites:
        if index in obstacles:
            paths.blocked[cell] = True
