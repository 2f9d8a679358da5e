"""A list of slots, a binary heap, and sprites' notes."""

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.layout import MAX_HEAP, SLOTS, Heap, SlotList, Sprite, World


@kernel
def append(slots: SlotList, slot: int) -> None:
    slots.slots[slots.count] = slot
    slots.count += 1


@kernel
def push(heap: Heap, key: int, ignored_bits: int) -> bool:
    """Add a key if there is room. Keys are ordered by all but their lowest `ignored_bits`."""
    position = heap.count
    if position == MAX_HEAP:
        return False
    heap.count += 1
    while position > 0:
        parent = (position - 1) >> 1
        if heap.keys[parent] >> ignored_bits <= key >> ignored_bits:
            break
        heap.keys[position] = heap.keys[parent]
        position = parent
    heap.keys[position] = key
    return True


@kernel
def pop(heap: Heap, ignored_bits: int) -> int:
    """Take the smallest key. How ties fall decides between equally short paths, so keep it."""
    smallest = heap.keys[0]
    heap.count -= 1
    count = heap.count
    key = heap.keys[count]
    position = 0
    while 2 * position + 1 < count:
        child = 2 * position + 1
        if child + 1 < count:
            child += heap.keys[child + 1] >> ignored_bits < heap.keys[child] >> ignored_bits
        if key >> ignored_bits <= heap.keys[child] >> ignored_bits:
            break
        heap.keys[position] = heap.keys[child]
        position = child
    heap.keys[position] = key
    return smallest


@kernel
def recall(world: World, sprite: Sprite, key: int, default: int) -> int:
    index = sprite.notes
    while index:
        note = world.notes[index]
        if note.key == key:
            return note.value
        index = note.next
        world.work += 1
    return default


@kernel
def remember(world: World, sprite: Sprite, key: int, value: int) -> None:
    index = sprite.notes
    while index and world.notes[index].key != key:
        index = world.notes[index].next
        world.work += 1
    if not index:
        if world.vacant_note:
            index = world.vacant_note
            world.vacant_note = world.notes[index].next
        elif world.note_end < SLOTS:
            index = world.note_end
            world.note_end += 1
        else:
            world.overloaded = True
            return
        world.notes[index].key = key
        world.notes[index].next = sprite.notes
        sprite.notes = index
    world.notes[index].value = value


@kernel
def forget_all(world: World, sprite: Sprite) -> None:
    while sprite.notes:
        index = sprite.notes
        sprite.notes = world.notes[index].next
        world.notes[index].next = world.vacant_note
        world.vacant_note = index


@kernel
def holding(world: World, sprite: Sprite, resource: int) -> int:
    return recall(world, sprite, resource, 0)


@kernel
def change_holding(world: World, sprite: Sprite, resource: int, change: int) -> None:
    remember(world, sprite, resource, max(0, holding(world, sprite, resource) + change))
