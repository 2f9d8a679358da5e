"""The updates of sprites that choose a direction: wanderers and chasers."""

from fairtick_games.core.chance import draw_below, draw_double
from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.vgdl.engine.census import count_present, following, nobody, nth_oldest, oldest
from fairtick_games.vgdl.engine.codes import Action, Behaviour, NoteKey
from fairtick_games.vgdl.engine.containers import append, recall, remember
from fairtick_games.vgdl.engine.grid import overloaded
from fairtick_games.vgdl.engine.layout import HUNTED, NOBODY, Kind, Sprite, World
from fairtick_games.vgdl.engine.motion import move_passively, move_toward, unit_vector
from fairtick_games.vgdl.engine.objects import draw_direction
from fairtick_games.vgdl.engine.paths import OFF_SCREEN, cell_of, first_step

_NO_GOAL = OFF_SCREEN - 1
_FARTHEST = 2.0**70


@kernel
def _wander(world: World, sprite: Sprite, kind: Kind) -> int:
    if sprite.repeats < kind.repeats:
        sprite.repeats += 1
    else:
        sprite.heading = draw_direction(world)
        sprite.repeats = 0
    return sprite.heading


@kernel
def _remoteness(kind: Kind, x: float, y: float) -> float:
    """Grows with distance: Manhattan on the grid, and the square of Euclidean off it."""
    return x * x + y * y if kind.continuous else abs(x) + abs(y)


@kernel
def _in_sight(sprite: Sprite, other: Sprite) -> bool:
    x, y = unit_vector(sprite.heading)
    if x:
        return other.y == sprite.y and (other.x - sprite.x) * x >= 0
    return y != 0 and other.x == sprite.x and (other.y - sprite.y) * y >= 0


@kernel
def _find_nearest(world: World, sprite: Sprite, kind: Kind, head: int, whole_family: bool) -> float:
    """List in `world.nearby` the candidates tied for nearest, and return their remoteness.

    Candidates are the type's own instances and then, if asked for or if there are none, those
    of its whole family, among which its own come a second time.
    """
    family = world.kinds[head].family
    world.nearby.count = 0
    nearest = _FARTHEST
    end = family.count if whole_family or not world.populations[head].count else 0
    index = -1
    while index < end:
        other = oldest(world, head if index < 0 else family.items[index])
        while other.slot:
            remoteness = _remoteness(kind, other.x - sprite.x, other.y - sprite.y)
            if remoteness <= nearest and (
                kind.behaviour != Behaviour.SIGHT_CHASER or _in_sight(sprite, other)
            ):
                if remoteness < nearest:
                    nearest = remoteness
                    world.nearby.count = 0
                append(world.nearby, other.slot)
            other = following(world, other)
        index += 1
    return nearest


@kernel
def _helps(sprite: Sprite, target: Sprite, direction: int, fleeing: bool) -> bool:
    """Whether a step of one pixel shortens the distance or, when fleeing, lengthens it."""
    x, y = unit_vector(direction)
    ahead = (target.x - sprite.x) * x + (target.y - sprite.y) * y
    return (ahead > 0) != fleeing


@kernel
def _chase(world: World, sprite: Sprite, kind: Kind, head: int, whole_family: bool) -> int:
    """A random helpful direction, weighted by the targets that it helps with; else NIL."""
    nearest = _find_nearest(world, sprite, kind, head, whole_family)
    if kind.max_distance >= 0 and nearest > _remoteness(kind, kind.max_distance, 0):
        return Action.NIL
    options = world.partners
    options.count = 0
    for index in range(world.nearby.count):
        target = world.sprites[world.nearby.slots[index]]
        for turn in range(4):
            options.slots[options.count] = Action.UP + turn
            options.count += _helps(sprite, target, Action.UP + turn, kind.fleeing)
    return options.slots[draw_below(world.chance, options.count)] if options.count else 0


@kernel
def _choose_subject(world: World, kind: Kind) -> int:
    count = kind.subjects.count
    return kind.subjects.items[draw_below(world.chance, count) if count > 1 else 0]


@kernel
def _choose_quarry(world: World, sprite: Sprite, kind: Kind) -> Sprite:
    head = _choose_subject(world, kind)
    family, own = world.kinds[head].family, world.populations[head].count
    candidates = own + count_present(world, family)
    if not candidates:
        return nobody(world)
    if not kind.random_target:
        _find_nearest(world, sprite, kind, head, True)
        return world.sprites[world.nearby.slots[0]]
    position = draw_below(world.chance, candidates)
    member, index = head, 0
    while position >= world.populations[member].count:
        position -= world.populations[member].count
        member = family.items[index]
        index += 1
    return nth_oldest(world, member, position)


@kernel
def _covers(sprite: Sprite, other: Sprite) -> bool:
    return (
        0 <= other.x - sprite.x <= sprite.width - other.width
        and 0 <= other.y - sprite.y <= sprite.height - other.height
    )


@kernel
def _hunt(world: World, sprite: Sprite, kind: Kind) -> int:
    """Follow one quarry by path until it is caught, even after it has been removed."""
    quarry = world.sprites[recall(world, sprite, NoteKey.QUARRY, NOBODY)]
    if not quarry.slot or _covers(sprite, quarry):
        quarry = _choose_quarry(world, sprite, kind)
        remember(world, sprite, NoteKey.QUARRY, quarry.slot)
        if not quarry.slot:
            return draw_direction(world)
        if quarry.slot >= world.first_live_slot:
            world.fates[quarry.slot] |= HUNTED
    start, goal = cell_of(world, sprite), cell_of(world, quarry)
    direction = first_step(world, start, goal)
    if not direction:
        old_goal = recall(world, sprite, NoteKey.GOAL, _NO_GOAL)
        if old_goal != _NO_GOAL:
            return first_step(world, start, old_goal)
    remember(world, sprite, NoteKey.GOAL, goal)
    return direction


@kernel
def _choose_direction(world: World, sprite: Sprite, kind: Kind) -> int:
    if overloaded(world):
        return Action.NIL
    if kind.draws_epsilon and draw_double(world.chance) < kind.epsilon:
        return draw_direction(world)
    if kind.behaviour == Behaviour.PATH_HUNTER:
        return _hunt(world, sprite, kind)
    head = _choose_subject(world, kind)
    if kind.behaviour == Behaviour.PATH_CHASER:
        _find_nearest(world, sprite, kind, head, False)
        if not world.nearby.count:
            return _wander(world, sprite, kind)
        sprite.repeats = kind.repeats
        target = world.sprites[world.nearby.slots[0]]
        return first_step(world, cell_of(world, sprite), cell_of(world, target))
    alternate = kind.behaviour == Behaviour.ALTERNATE_CHASER
    direction = _chase(world, sprite, kind, head, alternate)
    if direction:
        return direction
    return draw_direction(world) if alternate else _wander(world, sprite, kind)


@inlined
def update_npc(world: World, sprite: Sprite, kind: Kind) -> None:
    move_passively(world, sprite)
    if kind.behaviour == Behaviour.WANDERER:
        direction = _wander(world, sprite, kind)
    else:
        direction = _choose_direction(world, sprite, kind)
    if direction or kind.continuous:
        move_toward(world, sprite, direction)
