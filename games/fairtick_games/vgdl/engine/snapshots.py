"""Packing the state of a world into a snapshot, and unpacking it."""

from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Operation
from fairtick_games.core.model import carry, carry_status
from fairtick_games.core.pointers import address_of
from fairtick_games.core.records import offset_of, size_of
from fairtick_games.vgdl.engine.layout import NOBODY, Note, Population, Progress, World
from fairtick_games.vgdl.engine.life import SPRITE_SIZE

_PROGRESS_START = offset_of(Progress, "fixed_digest")
_PROGRESS_SIZE = offset_of(Progress, "populations") - _PROGRESS_START
_POPULATION_SIZE = size_of(Population)
_NOTE_SIZE = size_of(Note)


@kernel
def carry_state(world: World, operation: int, cursor: int) -> int:
    """Measure, save or restore. Each size is read only after the stretch that holds it."""
    live, mortal = world.first_live_slot, world.first_mortal_slot
    if operation == Operation.RESTORE:
        for slot in range(live, world.slot_end):
            world.buckets[world.sprites[slot].bucket] = NOBODY

    cursor = carry_status(world, operation, cursor)
    size = _PROGRESS_SIZE + world.type_count * _POPULATION_SIZE
    cursor = carry(operation, cursor, address_of(world) + _PROGRESS_START, size)
    size = (world.slot_end - live) * SPRITE_SIZE
    cursor = carry(operation, cursor, address_of(world.sprites[live]), size)
    cursor = carry(operation, cursor, address_of(world.notes[1]), (world.note_end - 1) * _NOTE_SIZE)
    cursor = carry(operation, cursor, address_of(world.timers), 8)
    cursor = carry(operation, cursor, address_of(world.timers.keys), 8 * world.timers.count)
    cursor = carry(operation, cursor, address_of(world.touching), 8)
    cursor = carry(operation, cursor, address_of(world.touching.slots), 2 * world.touching.count)
    cursor = carry(operation, cursor, address_of(world.fates) + mortal, world.slot_end - mortal)

    if operation == Operation.RESTORE:
        for slot in range(live, world.slot_end):
            sprite = world.sprites[slot]
            world.buckets[0 if sprite.previous_in_bucket else sprite.bucket] = slot
    return cursor
