"""Effects on position, orientation and speed."""

from fairtick_games.core.chance import draw_below, draw_double
from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.bouncing import bounce_off_bat, set_flush, stop_at_wall
from fairtick_games.vgdl.engine.census import following, nth_oldest, oldest
from fairtick_games.vgdl.engine.codes import NO_TYPE, Action, Effect, NoteKey
from fairtick_games.vgdl.engine.containers import recall, remember
from fairtick_games.vgdl.engine.grid import place
from fairtick_games.vgdl.engine.layout import PRESENT, Interaction, Sprite, World
from fairtick_games.vgdl.engine.life import kill
from fairtick_games.vgdl.engine.motion import (
    face,
    move_actively,
    move_toward,
    shift,
    step_back,
    travel_direction,
    truncate,
)
from fairtick_games.vgdl.engine.objects import draw_direction, face_toward

_CONTINUOUS_BLOCK = 10


@kernel
def _take_rectangle(world: World, sprite: Sprite, other: Sprite) -> None:
    sprite.width = other.width
    sprite.height = other.height
    place(world, sprite, other.x, other.y)


@kernel
def _undo_all(world: World, interaction: Interaction) -> None:
    world.work += world.slot_end - world.first_live_slot
    for slot in range(world.first_live_slot, world.slot_end):
        sprite = world.sprites[slot]
        exempt = interaction.spared[sprite.type] or not world.kinds[sprite.type].ordered
        if world.fates[slot] & PRESENT and not exempt:
            step_back(world, sprite)


@kernel
def _bounce_forward(world: World, sprite: Sprite, pusher: Sprite) -> None:
    x, y = travel_direction(pusher)
    if x * pusher.facing_x < 0:
        x = -x
    if y * pusher.facing_y < 0:
        y = -y
    move_actively(world, sprite, x, y, pusher.speed)
    face(sprite, x, y)


@kernel
def _pull(world: World, interaction: Interaction, sprite: Sprite, carrier: Sprite) -> None:
    key = NoteKey.LAST_PULL + interaction.number
    if recall(world, sprite, key, -1) == world.tick:
        return
    remember(world, sprite, key, world.tick)
    continuous = world.kinds[sprite.type].continuous
    x, y = travel_direction(carrier)
    block = _CONTINUOUS_BLOCK if continuous else world.block
    shift(world, sprite, x, y, truncate(carrier.speed * block))
    if continuous:
        place(world, sprite, sprite.x, carrier.y - carrier.height)
        sprite.facing_y = 0.0
    if interaction.pixel_perfect:
        _take_rectangle(world, sprite, carrier)


@kernel
def _teleport(world: World, sprite: Sprite, entrance: Sprite) -> None:
    exit_type = world.kinds[entrance.type].exit_type
    if exit_type == NO_TYPE:
        return
    exits = world.populations[exit_type].count
    if not exits:
        kill(world, sprite)
        return
    way_out = nth_oldest(world, exit_type, draw_below(world.chance, exits))
    _take_rectangle(world, sprite, way_out)
    sprite.move_counter = 0
    if way_out.oriented:
        face(sprite, way_out.facing_x, way_out.facing_y)


@kernel
def _wrapped(facing: float, size: int, screen: int, offset: float) -> int:
    return truncate(offset * size if facing > 0 else screen - size * (1 + offset))


@kernel
def _wrap_around(world: World, sprite: Sprite, offset: float) -> None:
    x, y = sprite.x, sprite.y
    if sprite.facing_x != 0:
        x = _wrapped(sprite.facing_x, sprite.width, world.screen_width, offset)
    elif sprite.facing_y != 0:
        y = _wrapped(sprite.facing_y, sprite.height, world.screen_height, offset)
    place(world, sprite, x, y)
    sprite.move_counter = 0


@kernel
def _turn_around(world: World, sprite: Sprite) -> None:
    step_back(world, sprite)
    for _ in range(2):
        sprite.move_counter = world.kinds[sprite.type].cooldown
        move_toward(world, sprite, Action.DOWN)
    face(sprite, -sprite.facing_x, -sprite.facing_y)


@kernel
def _attract_gaze(world: World, interaction: Interaction, sprite: Sprite, other: Sprite) -> None:
    if sprite.oriented and other.oriented and draw_double(world.chance) < interaction.probability:
        face(sprite, other.facing_x, other.facing_y)
        if interaction.align and abs(sprite.facing_x) == 1 and sprite.facing_y == 0:
            place(world, sprite, sprite.x, other.y)
        elif interaction.align:
            place(world, sprite, other.x, sprite.y)


@kernel
def _change_all_speeds(world: World, interaction: Interaction) -> None:
    family = world.kinds[interaction.subject].family
    for index in range(family.count):
        sprite = oldest(world, family.items[index])
        while sprite.slot:
            if interaction.effect == Effect.SET_SPEED_FOR_ALL:
                sprite.speed = interaction.amount
            elif interaction.effect == Effect.INCREASE_SPEED_TO_ALL:
                sprite.speed += interaction.amount
            else:
                sprite.speed = max(sprite.speed - interaction.amount, 0.0)
            sprite = following(world, sprite)


@kernel
def run_motion(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> None:
    effect = interaction.effect
    if effect == Effect.STEP_BACK:
        if interaction.pixel_perfect and second.slot:
            set_flush(world, first, second)
        else:
            step_back(world, first)
    elif effect == Effect.UNDO_ALL:
        _undo_all(world, interaction)
    elif effect == Effect.BOUNCE_FORWARD:
        _bounce_forward(world, first, second)
    elif effect == Effect.PULL_WITH_IT:
        _pull(world, interaction, first, second)
    elif effect == Effect.TELEPORT_TO_EXIT:
        _teleport(world, first, second)
    elif effect == Effect.WRAP_AROUND:
        _wrap_around(world, first, interaction.amount)
    elif effect == Effect.TURN_AROUND:
        _turn_around(world, first)
    elif effect == Effect.REVERSE_DIRECTION:
        face(first, -first.facing_x, -first.facing_y)
    elif effect == Effect.FLIP_DIRECTION:
        face_toward(first, draw_direction(world))
    elif effect == Effect.ATTRACT_GAZE:
        _attract_gaze(world, interaction, first, second)
    elif effect == Effect.ALIGN:
        place(world, first, second.x, second.y)
        if interaction.orient:
            face(first, second.facing_x, second.facing_y)
    elif effect == Effect.HALF_SPEED:
        first.speed *= 0.5
    elif effect == Effect.WATER_PHYSICS:
        first.in_water = True
    elif effect == Effect.WALL_STOP:
        stop_at_wall(world, first, second)
    elif effect == Effect.BOUNCE_DIRECTION:
        bounce_off_bat(first, second, interaction.amount)
    else:
        _change_all_speeds(world, interaction)
