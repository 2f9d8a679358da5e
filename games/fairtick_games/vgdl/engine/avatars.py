"""How each class of avatar answers its player's action."""

import math

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.codes import Action, Behaviour, NoteKey
from fairtick_games.vgdl.engine.containers import change_holding, holding, recall, remember
from fairtick_games.vgdl.engine.grid import left_its_place
from fairtick_games.vgdl.engine.layout import Kind, Sprite, World
from fairtick_games.vgdl.engine.life import create
from fairtick_games.vgdl.engine.motion import (
    face,
    hop,
    jump,
    move_actively,
    move_passively,
    move_toward,
    normalised,
    travel_direction,
    truncate,
    unit_vector,
)

_WEAPON_KEYS = tuple(int(Action[name]) for name in ("LEFT", "UP", "RIGHT", "DOWN", "USE"))
_TICKS_BETWEEN_CASTS = 5
_CAST_DISTANCE = 1.2
_CAR_SPEED = 5.0


@kernel
def _fire_weapon(world: World, avatar: Sprite, weapon: int, x: float, y: float) -> bool:
    """Fire along (x, y). Returns false only for lack of ammunition."""
    kind = world.kinds[avatar.type]
    costly = weapon < kind.ammo.count
    if costly and holding(world, avatar, kind.ammo.items[weapon]) < 1:
        return False
    x, y = normalised(x, y)
    left, top = truncate(avatar.x + x * avatar.width), truncate(avatar.y + y * avatar.height)
    shot = create(world, kind.subjects.items[weapon], left, top, False)
    if shot.slot:
        shot.from_avatar = True
        if shot.oriented:
            face(shot, x, y)
        if costly:
            change_holding(world, avatar, kind.ammo.items[weapon], -1)
    return True


@kernel
def _fire(world: World, avatar: Sprite, x: float, y: float) -> None:
    for weapon in range(world.kinds[avatar.type].subjects.count):
        if _fire_weapon(world, avatar, weapon, x, y):
            return


@kernel
def _fire_flak(world: World, avatar: Sprite, kind: Kind) -> None:
    held = holding(world, avatar, kind.ammo.items[0])
    if kind.ammo.count and held <= max(kind.min_ammo, 0):
        return
    shot = create(world, avatar.spawn_type, avatar.x, avatar.y, False)
    if shot.slot:
        shot.from_avatar = True
        if kind.ammo.count:
            remember(world, avatar, kind.ammo.items[0], held - kind.ammo_cost)


@kernel
def _keep_going(world: World, avatar: Sprite, kind: Kind, action: int) -> None:
    x, y = unit_vector(action)
    turning = kind.behaviour == Behaviour.TURNING_AVATAR
    if (x or y) and (not turning or x * avatar.facing_x + y * avatar.facing_y == 0):
        face(avatar, x, y)
    move_passively(world, avatar)
    if turning and left_its_place(avatar):
        create(world, avatar.spawn_type, avatar.previous_x, avatar.previous_y, False)
    elif action == Action.USE:
        _fire(world, avatar, avatar.facing_x, avatar.facing_y)


@kernel
def _cast(world: World, avatar: Sprite, kind: Kind) -> None:
    if world.tick - recall(world, avatar, NoteKey.LAST_CAST, 0) < _TICKS_BETWEEN_CASTS:
        return
    remember(world, avatar, NoteKey.LAST_CAST, world.tick)
    move_actively(world, avatar, 0.0, 1.0, 0.0)
    side = -1.0 if avatar.heading == Action.LEFT else 1.0
    left = truncate(avatar.x + side * avatar.width * _CAST_DISTANCE)
    for index in range(kind.subjects.count):
        create(world, kind.subjects.items[index], left, avatar.y, False)


@kernel
def _run_and_jump(world: World, avatar: Sprite, kind: Kind, action: int) -> None:
    x, y = unit_vector(action)
    if x:
        avatar.heading = action
    if x or y:
        force = x * kind.ground_speedup if avatar.grounded else x / kind.air_slowdown
        move_actively(world, avatar, force, y, 0.0)
    if action == Action.USE and avatar.grounded:
        hop(world, avatar)
    elif action == Action.UP:
        _cast(world, avatar, kind)
    avatar.grounded = False


@kernel
def _flap(world: World, avatar: Sprite, action: int) -> None:
    move_toward(world, avatar, Action.NIL)
    stalling = abs(avatar.facing_x) < 0.5
    if action == Action.USE:
        jump(world, avatar)
    move_toward(world, avatar, Action.RIGHT if stalling else Action.NIL)


@kernel
def _steer(world: World, avatar: Sprite, kind: Kind, action: int) -> None:
    turn, throttle = unit_vector(action)
    avatar.rotation += turn * kind.turn_angle
    if kind.behaviour == Behaviour.CAR_AVATAR:
        if throttle:
            avatar.heading = action
        angle = avatar.rotation + (math.pi if avatar.heading == Action.DOWN else 0.0)
        move_actively(world, avatar, math.cos(angle), math.sin(angle), _CAR_SPEED)
    elif action == Action.UP or (throttle and kind.behaviour == Behaviour.SPACESHIP_AVATAR):
        angle = avatar.rotation + (math.pi if action == Action.DOWN else 0.0)
        move_actively(world, avatar, math.cos(angle), math.sin(angle), 0.0)
    elif action == Action.USE:
        for _ in range(2):
            _fire(world, avatar, math.cos(avatar.rotation), math.sin(avatar.rotation))


@kernel
def _aim(world: World, avatar: Sprite, kind: Kind, action: int) -> None:
    x, y = avatar.facing_x, avatar.facing_y
    if action == Action.USE:
        for _ in range(2):
            _fire(world, avatar, x, y)
    angle = unit_vector(action)[1] * kind.turn_angle
    cosine, sine = math.cos(angle), math.sin(angle)
    face(avatar, x * cosine - y * sine, x * sine + y * cosine)


@kernel
def _update_vehicle(world: World, avatar: Sprite, kind: Kind, action: int) -> None:
    if kind.behaviour == Behaviour.PLATFORMER_AVATAR or kind.behaviour == Behaviour.WIZARD_AVATAR:
        _run_and_jump(world, avatar, kind, action)
    elif kind.behaviour == Behaviour.BIRD_AVATAR:
        _flap(world, avatar, action)
    elif kind.behaviour == Behaviour.AIMED_AVATAR:
        _aim(world, avatar, kind, action)
    else:
        _steer(world, avatar, kind, action)


@kernel
def update_avatar(world: World, avatar: Sprite, kind: Kind, action: int) -> None:
    behaviour = kind.behaviour
    if behaviour == Behaviour.NULL_AVATAR:
        return
    if behaviour == Behaviour.ONGOING_AVATAR or behaviour == Behaviour.TURNING_AVATAR:
        _keep_going(world, avatar, kind, action)
        return
    if behaviour == Behaviour.SHOOT_ONLY_AVATAR:
        for weapon in range(min(kind.subjects.count, len(_WEAPON_KEYS))):
            if action == _WEAPON_KEYS[weapon]:
                _fire_weapon(world, avatar, weapon, avatar.facing_x, avatar.facing_y)
        return
    if kind.continuous or behaviour == Behaviour.MISSILE_AVATAR:
        move_passively(world, avatar)
    if behaviour >= Behaviour.PLATFORMER_AVATAR:
        _update_vehicle(world, avatar, kind, action)
    elif behaviour != Behaviour.MISSILE_AVATAR:
        if move_toward(world, avatar, action) and behaviour == Behaviour.ORIENTED_AVATAR:
            avatar.facing_x, avatar.facing_y = travel_direction(avatar)
        if action == Action.USE and behaviour == Behaviour.FLAK_AVATAR:
            _fire_flak(world, avatar, kind)
        elif action == Action.USE:
            _fire(world, avatar, avatar.facing_x, avatar.facing_y)
