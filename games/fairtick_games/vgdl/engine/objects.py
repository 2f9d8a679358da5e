"""The updates of things that make no plans: missiles, flickers, spawners and walkers."""

from fairtick_games.core.chance import draw_below, draw_double, draw_float
from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.vgdl.engine.codes import Action, Behaviour, NoteKey
from fairtick_games.vgdl.engine.containers import recall
from fairtick_games.vgdl.engine.layout import Kind, Sprite, World
from fairtick_games.vgdl.engine.life import create, kill
from fairtick_games.vgdl.engine.motion import (
    face,
    hop,
    move_actively,
    move_passively,
    move_toward,
    unit_vector,
)


@kernel
def draw_direction(world: World) -> int:
    return Action.UP + draw_below(world.chance, 4)


@kernel
def face_toward(sprite: Sprite, direction: int) -> None:
    x, y = unit_vector(direction)
    face(sprite, x, y)


@inlined
def drift(world: World, sprite: Sprite, kind: Kind) -> None:
    move_passively(world, sprite)
    if 0 <= kind.time_to_live <= sprite.age:
        kill(world, sprite)


@kernel
def _spread(world: World, sprite: Sprite, kind: Kind) -> None:
    for turn in range(4):
        if draw_double(world.chance) < kind.probability:
            x, y = unit_vector(Action.UP + turn)
            x, y = sprite.previous_x + x * sprite.width, sprite.previous_y + y * sprite.height
            create(world, sprite.spawn_type, x, y, False)


@kernel
def _walk(world: World, sprite: Sprite, kind: Kind) -> None:
    if kind.behaviour == Behaviour.WALKER_JUMPER:
        if sprite.grounded and draw_double(world.chance) < kind.probability:
            hop(world, sprite)
        else:
            move_actively(world, sprite, sprite.facing_x, sprite.facing_y, 0.0)
    else:
        if kind.air_steering or sprite.x == sprite.previous_x:
            rightward = sprite.facing_x > 0
            if sprite.facing_x == 0:
                rightward = draw_below(world.chance, 2) == 1
            face_toward(sprite, Action.RIGHT if rightward else Action.LEFT)
            move_actively(world, sprite, sprite.facing_x, 0.0, kind.max_speed)
        sprite.speed = kind.max_speed
    sprite.grounded = False


@kernel
def update_object(world: World, sprite: Sprite, kind: Kind) -> None:
    if kind.behaviour == Behaviour.FLICKER or kind.behaviour == Behaviour.SPREADER:
        drift(world, sprite, kind)
        if sprite.age > kind.limit:
            kill(world, sprite)
        if kind.behaviour == Behaviour.SPREADER and sprite.age == 1:
            _spread(world, sprite, kind)
        return
    undecided = sprite.facing_x == -1 and sprite.facing_y == -1
    if kind.behaviour == Behaviour.RANDOM_MISSILE and undecided:
        face_toward(sprite, draw_direction(world))
    move_passively(world, sprite)
    if kind.behaviour != Behaviour.RANDOM_MISSILE:
        _walk(world, sprite, kind)


@kernel
def missile_type(world: World, sprite: Sprite, position: int) -> int:
    """An entry of the sprite's own copy of its type's list of missiles."""
    original = world.kinds[sprite.type].subjects.items[position]
    return recall(world, sprite, NoteKey.MISSILE + position, original)


@kernel
def _spawn(world: World, sprite: Sprite, kind: Kind, child_type: int) -> None:
    child = create(world, child_type, sprite.x, sprite.y, False)
    if not child.slot:
        return
    sprite.spawned += 1
    if kind.spawn_facing_x != 0 or kind.spawn_facing_y != 0:
        face(child, kind.spawn_facing_x, kind.spawn_facing_y)
    elif child.facing_x == 0 and child.facing_y == 0:
        face(child, sprite.facing_x, sprite.facing_y)


@inlined
def update_spawner(world: World, sprite: Sprite, kind: Kind) -> None:
    if kind.behaviour == Behaviour.RANDOM_BOMBER:
        move_toward(world, sprite, draw_direction(world))
    elif kind.behaviour == Behaviour.RANDOM_MISSILE_BOMBER:
        position = draw_below(world.chance, kind.subjects.count)
        sprite.spawn_type = missile_type(world, sprite, position)

    # GVGAI adds the tick of the first update where one would expect it to subtract it.
    beat = (world.tick - sprite.age) + world.tick
    if draw_float(world.chance) < kind.probability and beat % kind.cooldown == 0:
        if kind.behaviour == Behaviour.MULTI_SPAWNER:
            for index in range(kind.subjects.count):
                _spawn(world, sprite, kind, kind.subjects.items[index])
        else:
            _spawn(world, sprite, kind, sprite.spawn_type)
    drift(world, sprite, kind)
    if 0 < kind.total <= sprite.spawned:
        kill(world, sprite)
