"""Effects on resources, health and score."""

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.census import oldest
from fairtick_games.vgdl.engine.codes import NO_TYPE, Effect, NoteKey, Payment
from fairtick_games.vgdl.engine.containers import change_holding, holding, recall, remember
from fairtick_games.vgdl.engine.layout import Interaction, Sprite, World
from fairtick_games.vgdl.engine.life import kill, remove


@kernel
def _collect(world: World, interaction: Interaction, item: Sprite, collector: Sprite) -> bool:
    kind = world.kinds[item.type]
    room = kind.resource_limit - holding(world, collector, item.type)
    if interaction.effect == Effect.COLLECT_RESOURCE:
        if not kind.resource:
            return True
        gains = room > 0
        if gains and interaction.kill_resource:
            remove(world, item)
    else:
        if not kind.resource or holding(world, collector, interaction.resource) < interaction.value:
            return False
        gains = kind.value <= room
        if interaction.kill_resource:
            kill(world, item)
    if gains:
        change_holding(world, collector, item.type, min(kind.value, room))
    return gains


@kernel
def _change_resource(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> bool:
    resource = interaction.resource
    if holding(world, first, resource) + interaction.value > world.kinds[resource].resource_limit:
        return False
    change_holding(world, first, resource, interaction.value)
    if interaction.kill_resource:
        remove(world, second)
    return True


@kernel
def _set_health(world: World, sprite: Sprite, health: int) -> None:
    sprite.health = health
    kind = world.kinds[sprite.type]
    if kind.avatar and health > recall(world, sprite, NoteKey.PEAK_HEALTH, kind.max_health):
        remember(world, sprite, NoteKey.PEAK_HEALTH, health)


@kernel
def _heal(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> bool:
    health, limit = first.health + interaction.value, world.kinds[first.type].health_limit
    if interaction.effect == Effect.ADD_HEALTH_POINTS and health >= limit:
        return False
    _set_health(world, first, min(health, limit))
    if interaction.kill_second and second.slot:
        kill(world, second)
    return True


@kernel
def _wound(world: World, interaction: Interaction, first: Sprite) -> int:
    victim = first
    if interaction.subject != NO_TYPE:
        family = world.kinds[interaction.subject].family
        for index in range(family.count):
            if world.populations[family.items[index]].count:
                victim = oldest(world, family.items[index])
    if not victim.slot:
        return Payment.SCORE
    victim.health -= interaction.value
    if victim.health > interaction.limit:
        return Payment.SCORE
    kill(world, victim)
    return Payment.SCORE_IF_KILLED


@kernel
def _remove_score(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> None:
    for seat in range(world.player_count):
        avatar = world.sprites[world.avatars[seat]]
        named = avatar.type == interaction.subject
        if avatar.slot and (avatar.slot == first.slot if interaction.subject == NO_TYPE else named):
            world.players[seat].score = 0
            if interaction.kill_second:
                remove(world, second)


@kernel
def run_holdings(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> int:
    effect = interaction.effect
    earned = True
    if effect == Effect.SUBTRACT_HEALTH_POINTS:
        return _wound(world, interaction, first)
    if effect == Effect.REMOVE_SCORE:
        _remove_score(world, interaction, first, second)
    elif effect == Effect.CHANGE_RESOURCE:
        earned = _change_resource(world, interaction, first, second)
    elif effect == Effect.COLLECT_RESOURCE or effect == Effect.COLLECT_RESOURCE_IF_HELD:
        earned = _collect(world, interaction, first, second)
    else:
        earned = _heal(world, interaction, first, second)
    return Payment.SCORE if earned else Payment.NOTHING
