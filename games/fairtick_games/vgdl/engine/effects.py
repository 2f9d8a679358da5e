"""Running any effect, and paying for it."""

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.codes import NO_TYPE, Effect, Payment
from fairtick_games.vgdl.engine.containers import push
from fairtick_games.vgdl.engine.effects_holdings import run_holdings
from fairtick_games.vgdl.engine.effects_killing import run_killing
from fairtick_games.vgdl.engine.effects_motion import run_motion
from fairtick_games.vgdl.engine.effects_spawning import run_spawning
from fairtick_games.vgdl.engine.effects_transforming import run_transforming
from fairtick_games.vgdl.engine.layout import MAX_RULES, Interaction, Rule, Sprite, World

DUE_SHIFT = 50
_SEQUENCE_SHIFT = 19
_LAST_SEQUENCE = 2**31 - 1
_TYPE_SHIFT = 10
_WORK_PER_EFFECT = 8


@kernel
def schedule(world: World, due: int, interaction: int, sprite_type: int) -> None:
    """Set a timer. Of those due in one tick, the most recently set fires first."""
    if due < world.max_ticks:
        world.timers_scheduled += 1
        key = due << DUE_SHIFT | _LAST_SEQUENCE - world.timers_scheduled << _SEQUENCE_SHIFT
        if not push(world.timers, key | sprite_type - NO_TYPE << _TYPE_SHIFT | interaction, 0):
            world.overloaded = True


@kernel
def read_timer(key: int) -> tuple[int, int]:
    """A timer's interaction and type."""
    rest = key & (1 << _SEQUENCE_SHIFT) - 1
    return rest & (1 << _TYPE_SHIFT) - 1, (rest >> _TYPE_SHIFT) + NO_TYPE


@kernel
def _shield(first_type: int, second_type: int, effect: int) -> int:
    return effect << 16 | first_type << 8 | second_type


@kernel
def _is_raised(world: World, shield: int) -> bool:
    world.work += world.shield_count
    index = 0
    while index < world.shield_count and world.shields[index] != shield:
        index += 1
    return index < world.shield_count


@kernel
def is_shielded(world: World, rule: Rule) -> bool:
    effect = world.interactions[rule.interaction].effect
    return world.shield_count > 0 and _is_raised(world, _shield(rule.first, rule.second, effect))


@kernel
def _raise_shield(world: World, interaction: Interaction, sprite: Sprite) -> None:
    shield = _shield(sprite.type, interaction.subject, interaction.shielded)
    if world.shield_count == MAX_RULES:
        world.overloaded = True
    elif not _is_raised(world, shield):
        world.shields[world.shield_count] = shield
        world.shield_count += 1


@kernel
def change_counters(world: World, interaction: Interaction, payment: int) -> None:
    chooses = interaction.effect == Effect.TRANSFORM_IF_COUNT
    for index in range(world.counter_count):
        if not chooses or payment:
            world.counters[index] += interaction.counter[index]
        if not chooses or (not payment and interaction.replacement != NO_TYPE):
            world.counters[index] += interaction.counter_else[index]


@kernel
def pay(world: World, interaction: Interaction, payment: int) -> None:
    if payment == Payment.SCORE:
        world.players[0].score += interaction.score[0]
        world.players[1].score += interaction.score[1]
    elif payment == Payment.SCORE_IF_KILLED:
        world.players[0].score += interaction.score_if_killed[0]
        world.players[1].score += interaction.score_if_killed[1]


@kernel
def run_effect(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> int:
    """Run an effect and change the counters. Either sprite may be nobody. Returns a `Payment`."""
    world.work += _WORK_PER_EFFECT
    effect, payment = interaction.effect, Payment.SCORE.value
    if (interaction.needs_first and not first.slot) or (
        interaction.needs_second and not second.slot
    ):
        pass
    elif effect < Effect.KILL_SPRITE:
        run_motion(world, interaction, first, second)
    elif effect < Effect.SPAWN:
        payment = run_killing(world, interaction, first, second)
    elif effect < Effect.TRANSFORM_TO:
        payment = run_spawning(world, interaction, first, second)
    elif effect < Effect.COLLECT_RESOURCE:
        payment = run_transforming(world, interaction, first, second)
    elif effect < Effect.SHIELD_FROM:
        payment = run_holdings(world, interaction, first, second)
    elif effect == Effect.SHIELD_FROM:
        _raise_shield(world, interaction, first)
    else:
        schedule(world, world.tick + interaction.delay, interaction.scheduled, NO_TYPE)
    if interaction.counts:
        change_counters(world, interaction, payment)
    return payment
