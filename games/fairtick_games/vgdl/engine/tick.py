"""One tick of a VGDL game, stage by stage."""

from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.vgdl.engine.avatars import update_avatar
from fairtick_games.vgdl.engine.codes import Action, Behaviour
from fairtick_games.vgdl.engine.collisions import keep_touching_survivors, run_collisions
from fairtick_games.vgdl.engine.endings import check_endings
from fairtick_games.vgdl.engine.layout import DEAD, World
from fairtick_games.vgdl.engine.life import clear_away_doomed
from fairtick_games.vgdl.engine.motion import begin_update
from fairtick_games.vgdl.engine.npcs import update_npc
from fairtick_games.vgdl.engine.objects import drift, update_object, update_spawner
from fairtick_games.vgdl.engine.sight import publish_players
from fairtick_games.vgdl.engine.solo_rules import run_edge_rules, run_timers


@kernel
def _update_avatars(world: World) -> None:
    for seat in range(world.player_count):
        player, slot = world.players[seat], world.avatars[seat]
        avatar = world.sprites[slot]
        kind = world.kinds[avatar.type]
        alive = slot != 0 and not world.fates[slot] & DEAD
        if not (alive and kind.action_mask >> player.action & 1):
            player.action = Action.NIL
        if alive:
            begin_update(avatar)
            update_avatar(world, avatar, kind, player.action)


@inlined
def _update_all(world: World, sprite_type: int, group: int) -> None:
    """`group` is a constant in each caller, which gives each kind of update a loop of its own."""
    kind, population = world.kinds[sprite_type], world.populations[sprite_type]
    slot, remaining = population.first, population.count
    while remaining:
        sprite = world.sprites[slot]
        begin_update(sprite)
        if group == Behaviour.DRIFT:
            drift(world, sprite, kind)
        elif group == Behaviour.WANDERER:
            update_npc(world, sprite, kind)
        elif group == Behaviour.SPAWNER:
            update_spawner(world, sprite, kind)
        else:
            update_object(world, sprite, kind)
        sprite.age += 1
        slot, remaining = sprite.next_of_type, remaining - 1


@kernel
def _update_sprites(world: World) -> None:
    for index in range(world.updated_types.count):
        sprite_type = world.updated_types.items[index]
        behaviour = world.kinds[sprite_type].behaviour
        if not world.populations[sprite_type].count:
            continue
        if behaviour == Behaviour.DRIFT:
            _update_all(world, sprite_type, Behaviour.DRIFT)
        elif behaviour >= Behaviour.WANDERER:
            _update_all(world, sprite_type, Behaviour.WANDERER)
        elif behaviour >= Behaviour.SPAWNER:
            _update_all(world, sprite_type, Behaviour.SPAWNER)
        else:
            _update_all(world, sprite_type, Behaviour.FLICKER)


@kernel
def _settle_resting_sprites(world: World) -> None:
    """All that an update would do to them: forget a previous position that they inherited."""
    if not world.resting_displaced:
        return
    world.resting_displaced = False
    for index in range(world.resting_types.count):
        slot = world.populations[world.resting_types.items[index]].first
        while slot:
            begin_update(world.sprites[slot])
            slot = world.sprites[slot].next_of_type


@kernel
def play_tick(world: World) -> None:
    world.work = 0
    _update_avatars(world)
    _update_sprites(world)
    _settle_resting_sprites(world)
    run_timers(world)
    run_edge_rules(world)
    run_collisions(world)
    clear_away_doomed(world)
    keep_touching_survivors(world)
    if not world.overloaded:
        check_endings(world)
    publish_players(world)
