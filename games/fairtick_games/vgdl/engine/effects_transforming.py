"""Effects that replace a sprite with one of another type."""

from fairtick_games.core.chance import draw_below
from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.census import count_present, following, oldest
from fairtick_games.vgdl.engine.codes import Effect, NoteKey, Payment
from fairtick_games.vgdl.engine.containers import remember
from fairtick_games.vgdl.engine.layout import DEAD, Interaction, Sprite, World
from fairtick_games.vgdl.engine.life import create, kill, remove
from fairtick_games.vgdl.engine.motion import face


@kernel
def _hand_over(world: World, old: Sprite, new: Sprite) -> None:
    new.previous_x = old.previous_x
    new.previous_y = old.previous_y
    if new.previous_x != new.x or new.previous_y != new.y:
        world.resting_displaced = True
    index = old.notes
    while index:
        note = world.notes[index]
        if note.key < NoteKey.PEAK_HEALTH:
            remember(world, new, note.key, note.value)
        index = note.next
    if not world.kinds[new.type].avatar:
        kill(world, old)
        return
    remove(world, old)
    if old.player >= 0:
        new.player = old.player
        world.avatars[old.player] = new.slot


@kernel
def _transform(
    world: World, interaction: Interaction, old: Sprite, second: Sprite, new_type: int
) -> Sprite:
    effect = interaction.effect
    forced = effect == Effect.TRANSFORM_TO_ALL or effect == Effect.TRANSFORM_IF_COUNT
    new = create(world, new_type, old.x, old.y, forced)
    if not new.slot:
        return new
    both_oriented = old.oriented and new.oriented
    if effect == Effect.TRANSFORM_TO_SINGLETON:
        keeps_facing = both_oriented
    else:
        unset = new.facing_x == 0 and new.facing_y == 0
        keeps_facing = interaction.force_orientation or (both_oriented and unset)
        new.health = old.health
    if keeps_facing:
        face(new, old.facing_x, old.facing_y)
    _hand_over(world, old, new)
    if interaction.kill_second:
        remove(world, second)
    return new


@kernel
def _transform_all(world: World, interaction: Interaction, second: Sprite) -> None:
    old, first_new_id = oldest(world, interaction.subject), world.next_id
    while old.slot and old.id < first_new_id:
        _transform(world, interaction, old, second, interaction.replacement)
        old = following(world, old)


@kernel
def _draw_relative(world: World, head: int) -> int:
    kind = world.kinds[head]
    if kind.family.count == 1:
        return -1
    position = draw_below(world.chance, kind.family.count - 1)
    return kind.family.items[position + (position + 1 >= kind.place_in_family[head])]


@kernel
def run_transforming(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> int:
    effect, new_type = interaction.effect, interaction.subject
    payment = Payment.SCORE
    if effect == Effect.TRANSFORM_TO_ALL or effect == Effect.TRANSFORM_TO_SINGLETON:
        _transform_all(world, interaction, second)
        if effect == Effect.TRANSFORM_TO_ALL:
            return payment
    elif effect == Effect.TRANSFORM_TO_RANDOM_CHILD:
        new_type = _draw_relative(world, new_type)
    elif effect == Effect.TRANSFORM_IF_COUNT:
        count = count_present(world, world.kinds[interaction.counted].family)
        if not interaction.at_least <= count <= interaction.at_most:
            new_type, payment = interaction.replacement, Payment.NOTHING
    elif world.fates[first.slot] & DEAD:
        return payment
    new = _transform(world, interaction, first, second, new_type)
    if new.slot and interaction.take_orientation:
        new.oriented = True
        face(new, -second.facing_x, -second.facing_y)
    return payment
