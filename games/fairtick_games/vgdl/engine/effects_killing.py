"""Effects that kill, most of them on a condition."""

import math

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.census import following, oldest
from fairtick_games.vgdl.engine.codes import Effect, Payment
from fairtick_games.vgdl.engine.containers import change_holding, holding
from fairtick_games.vgdl.engine.layout import DOOMED, Interaction, Sprite, World
from fairtick_games.vgdl.engine.life import kill
from fairtick_games.vgdl.engine.motion import length, travel_direction


@kernel
def came_down_on(upper: Sprite, lower: Sprite) -> bool:
    return upper.y > upper.previous_y and lower.previous_y > upper.previous_y + upper.height // 2


@kernel
def _impact_speed(world: World, first: Sprite, second: Sprite) -> float:
    if world.kinds[first.type].static:
        return second.speed
    if world.kinds[second.type].static:
        return first.speed
    return length(first.facing_x - second.facing_x, first.facing_y - second.facing_y)


@kernel
def _is_fatal(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> bool:
    effect = interaction.effect
    if effect == Effect.KILL_IF_ALIVE:
        return not world.fates[second.slot] & DOOMED
    if effect == Effect.KILL_IF_HAS_MORE:
        return holding(world, first, interaction.resource) >= interaction.limit
    if effect == Effect.KILL_IF_HAS_LESS:
        return holding(world, first, interaction.resource) <= interaction.limit
    if effect == Effect.KILL_IF_OTHER_HAS_MORE:
        return holding(world, second, interaction.resource) >= interaction.limit
    if effect == Effect.KILL_IF_FROM_ABOVE:
        return came_down_on(second, first)
    if effect == Effect.KILL_IF_FAST:
        return _impact_speed(world, first, second) > interaction.amount
    if effect == Effect.KILL_IF_SLOW:
        return _impact_speed(world, first, second) < interaction.amount
    if effect == Effect.KILL_IF_NOT_UPRIGHT:
        angle = first.rotation + math.tau
        return not (angle > 0 and 4.4 < angle % math.tau < 5)
    if effect == Effect.KILL_IF_FRONTAL or effect == Effect.KILL_IF_NOT_FRONTAL:
        x, y = travel_direction(first)
        other_x, other_y = travel_direction(second)
        head_on = x + other_x == 0 and y + other_y == 0
        return (x == 0 and y == 0) or head_on == (effect == Effect.KILL_IF_FRONTAL)
    return True


@kernel
def run_killing(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> int:
    effect = interaction.effect
    if effect == Effect.KILL_ALL:
        victim = oldest(world, interaction.subject)
        while victim.slot:
            kill(world, victim)
            victim = following(world, victim)
    elif _is_fatal(world, interaction, first, second):
        kill(world, first)
        if effect == Effect.KILL_BOTH:
            kill(world, second)
        elif interaction.subtract:
            change_holding(world, second, interaction.resource, -interaction.limit)
    elif Effect.KILL_IF_HAS_MORE <= effect <= Effect.KILL_IF_NOT_FRONTAL:
        return Payment.NOTHING
    return Payment.SCORE
