"""Rules with no second sprite: timers and the screen's edge."""

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.census import following, nobody, oldest
from fairtick_games.vgdl.engine.codes import NO_TYPE, Payment
from fairtick_games.vgdl.engine.containers import pop
from fairtick_games.vgdl.engine.effects import DUE_SHIFT, pay, read_timer, run_effect, schedule
from fairtick_games.vgdl.engine.grid import at_edge, overloaded
from fairtick_games.vgdl.engine.layout import DEAD, DOOMED, Interaction, World


@kernel
def _run_on_family(world: World, interaction: Interaction, head: int, edge_only: bool) -> None:
    family = world.kinds[head].family
    for index in range(family.count):
        sprite, first_new_id = oldest(world, family.items[index]), world.next_id
        while sprite.slot and sprite.id < first_new_id and not overloaded(world):
            chosen = not edge_only or at_edge(world, sprite)
            if chosen and not world.fates[sprite.slot] & (DOOMED | DEAD):
                payment = run_effect(world, interaction, sprite, nobody(world))
                # A timer pays whether or not its effect's condition held.
                pay(world, interaction, payment if edge_only else Payment.SCORE.value)
                if edge_only and at_edge(world, sprite) and not world.fates[sprite.slot] & DOOMED:
                    world.edge_crossed = True
            sprite = following(world, sprite)


@kernel
def run_timers(world: World) -> None:
    timers = world.timers
    while timers.count and timers.keys[0] >> DUE_SHIFT <= world.tick and not overloaded(world):
        number, head = read_timer(pop(timers, 0))
        interaction = world.interactions[number]
        if head == NO_TYPE:
            run_effect(world, interaction, nobody(world), nobody(world))
            pay(world, interaction, Payment.SCORE)
        else:
            _run_on_family(world, interaction, head, False)
        if interaction.repeating:
            schedule(world, world.tick + interaction.delay, number, head)


@kernel
def run_edge_rules(world: World) -> None:
    if not world.edge_crossed:
        return
    world.edge_crossed = False
    for index in range(world.edge_rules.count):
        rule = world.edge_rules.items[index]
        _run_on_family(world, world.interactions[rule.interaction], rule.first, True)
