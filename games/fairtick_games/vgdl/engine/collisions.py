"""The collision stage.

GVGAI runs each rule in turn over every sprite of the rule's first family. Here only sprites that
moved, appeared or were already touching something look around. Each overlap that they find puts
a *turn*, one rule for one first sprite, on an agenda that is sorted in GVGAI's order. A sprite
that an effect moves or makes looks around at once, and adds the turns that are still to come.
"""

from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.vgdl.engine.bouncing import bounce_off_walls
from fairtick_games.vgdl.engine.codes import Effect, Payment
from fairtick_games.vgdl.engine.containers import append, pop, push
from fairtick_games.vgdl.engine.effects import change_counters, is_shielded, pay, run_effect
from fairtick_games.vgdl.engine.effects_killing import came_down_on
from fairtick_games.vgdl.engine.events import record_event
from fairtick_games.vgdl.engine.grid import overlaps, overlaps_at, overloaded, stir
from fairtick_games.vgdl.engine.layout import DOOMED, PRESENT, Kind, Rule, Sprite, World
from fairtick_games.vgdl.engine.nearby import find_nearby

_SLOT_BITS = 16
_ID_BITS = 28  # the sprite cap lets a game make 10,001 sprites in each of 2,001 ticks
_RULE_SHIFT = _SLOT_BITS + _ID_BITS + 8
_GROUND_DISTANCE = 3


@kernel
def _family_order(head: Kind, sprite: Sprite) -> int:
    """Sorts the members of a family by type and then by age, and ends in the sprite's slot."""
    return (head.place_in_family[sprite.type] << _ID_BITS | sprite.id) << _SLOT_BITS | sprite.slot


@inlined
def _queue_turns(world: World, link: int, sprite: Sprite) -> None:
    while world.rule_links[link] >= 0:
        number = world.rule_links[link]
        link += 1
        world.work += 1
        head = world.kinds[world.collision_rules.items[number].first]
        key = number << _RULE_SHIFT | _family_order(head, sprite)
        # Remembering one rule per sprite keeps a crowd from flooding the agenda with repeats.
        if key > world.current_key and world.last_queued[sprite.slot] != number + 1:
            if push(world.agenda, key, 0):
                world.last_queued[sprite.slot] = number + 1
            else:
                world.overloaded = True


@inlined
def _look_around(world: World, sprite: Sprite) -> bool:
    """Queue the turns that this sprite's overlaps call for. Returns whether it may have any."""
    kind = world.kinds[sprite.type]
    touching = kind.ground_rules != 0
    if touching:
        _queue_turns(world, kind.ground_rules, sprite)
    for index in range(find_nearby(world, sprite, 0, kind.partners)):
        other = world.sprites[world.nearby.slots[index]]
        as_first = kind.rules_against[other.type]
        as_second = world.kinds[other.type].rules_against[sprite.type]
        if as_first:
            _queue_turns(world, as_first, sprite)
            touching = True
        if as_second:
            _queue_turns(world, as_second, other)
            touching = True
    return touching


@kernel
def _look_around_stirred(world: World) -> None:
    current_rule = world.current_key >> _RULE_SHIFT
    for index in range(world.stirred.count):
        slot = world.stirred.slots[index]
        world.is_stirred[slot] = False
        sprite = world.sprites[slot]
        # With no rule left for it in this tick, it can wait to look around until the next.
        later = world.kinds[sprite.type].last_rule < current_rule or overloaded(world)
        if (later or _look_around(world, sprite)) and not world.is_touching[slot]:
            world.is_touching[slot] = True
            append(world.touching, slot)
    world.stirred.count = 0


@kernel
def _list_partners(world: World, rule: Rule, sprite: Sprite, drop: int, first_new_id: int) -> None:
    """List the second family's members that overlap the sprite, in family order."""
    head, partners = world.kinds[rule.second], world.partners
    partners.count = 0
    for index in range(find_nearby(world, sprite, drop, head.members)):
        other = world.sprites[world.nearby.slots[index]]
        if head.place_in_family[other.type] and other.id < first_new_id:
            order, position = _family_order(head, other), partners.count
            while (
                position
                and _family_order(head, world.sprites[partners.slots[position - 1]]) > order
            ):
                partners.slots[position] = partners.slots[position - 1]
                position -= 1
            world.work += partners.count - position
            partners.slots[position] = other.slot
            partners.count += 1


@kernel
def _feel_for_ground(world: World, sprite: Sprite, other: Sprite) -> None:
    if (
        world.kinds[other.type].solid
        and came_down_on(sprite, other)
        and overlaps_at(sprite, sprite.x, sprite.y + _GROUND_DISTANCE, other)
    ):
        sprite.grounded = True


@inlined
def _take_turn(world: World, rule: Rule, first: Sprite, first_new_id: int) -> None:
    interaction, partners = world.interactions[rule.interaction], world.partners
    walks = world.kinds[first.type].ground_rules != 0
    if walks:
        _list_partners(world, rule, first, _GROUND_DISTANCE, first_new_id)
        for index in range(partners.count):
            _feel_for_ground(world, first, world.sprites[partners.slots[index]])
    _list_partners(world, rule, first, 0, first_new_id)

    if interaction.effect == Effect.WALL_BOUNCE or interaction.effect == Effect.WALL_REVERSE:
        if partners.count:
            for _ in range(bounce_off_walls(world, interaction, first)):
                pay(world, interaction, Payment.SCORE)
            change_counters(world, interaction, Payment.SCORE)
        for index in range(partners.count):
            record_event(world, first, world.sprites[partners.slots[index]])
        return
    for index in range(partners.count):
        if world.fates[first.slot] & DOOMED or overloaded(world):
            return
        second = world.sprites[partners.slots[index]]
        if walks:
            _feel_for_ground(world, first, second)
        if overlaps(first, second):
            pay(world, interaction, run_effect(world, interaction, first, second))
            record_event(world, first, second)


@kernel
def run_collisions(world: World) -> None:
    for index in range(world.touching.count):
        stir(world, world.touching.slots[index])
    world.touching.count = 0
    world.current_key = -1
    first_new_id, shielded = 0, False
    _look_around_stirred(world)
    while world.agenda.count:
        key = pop(world.agenda, 0)
        first = world.sprites[key & (1 << _SLOT_BITS) - 1]
        world.last_queued[first.slot] = 0
        if key == world.current_key or overloaded(world):
            continue
        rule = world.collision_rules.items[key >> _RULE_SHIFT]
        if key >> _RULE_SHIFT != world.current_key >> _RULE_SHIFT:
            # A rule does not see the sprites that it makes.
            first_new_id, shielded = world.next_id, is_shielded(world, rule)
        world.current_key = key
        if not shielded and first.id < first_new_id:
            _take_turn(world, rule, first, first_new_id)
            if world.stirred.count:
                _look_around_stirred(world)
    world.shield_count = 0


@kernel
def keep_touching_survivors(world: World) -> None:
    touching, kept = world.touching, 0
    for index in range(touching.count):
        slot = touching.slots[index]
        world.is_touching[slot] = False
        touching.slots[kept] = slot
        kept += world.fates[slot] & PRESENT
    touching.count = kept


@kernel
def find_first_contacts(world: World) -> None:
    """Note who overlaps whom in a new level, so that its first tick costs no more than others."""
    world.current_key = -1
    _look_around_stirred(world)
    while world.agenda.count:
        world.last_queued[pop(world.agenda, 0) & (1 << _SLOT_BITS) - 1] = 0
    keep_touching_survivors(world)
