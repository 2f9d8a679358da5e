"""Effects that create a sprite, or change what spawners create."""

from fairtick_games.core.chance import draw_double
from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.census import count_living, count_populated, following, oldest
from fairtick_games.vgdl.engine.codes import Action, Behaviour, Effect, NoteKey, Payment
from fairtick_games.vgdl.engine.containers import change_holding, holding, remember
from fairtick_games.vgdl.engine.grid import left_its_place
from fairtick_games.vgdl.engine.layout import Interaction, Sprite, World
from fairtick_games.vgdl.engine.life import create
from fairtick_games.vgdl.engine.motion import unit_vector
from fairtick_games.vgdl.engine.objects import missile_type


@kernel
def _retool(world: World, spawner: Sprite, old_type: int, new_type: int) -> None:
    kind = world.kinds[spawner.type]
    if kind.behaviour == Behaviour.RANDOM_MISSILE_BOMBER:
        for position in range(kind.subjects.count):
            world.work += kind.subjects.count
            if missile_type(world, spawner, position) == old_type:
                remember(world, spawner, NoteKey.MISSILE + position, new_type)
                return
    elif Behaviour.SPAWNER <= kind.behaviour <= Behaviour.MULTI_SPAWNER:
        spawner.spawn_type = new_type


@kernel
def _update_spawn_type(world: World, interaction: Interaction, second: Sprite) -> None:
    family = world.kinds[interaction.subject].family
    old_type = second.type if second.slot else -1
    for index in range(family.count):
        spawner = oldest(world, family.items[index])
        while spawner.slot:
            _retool(world, spawner, old_type, interaction.replacement)
            spawner = following(world, spawner)


@kernel
def _spawn_beside(world: World, interaction: Interaction, second: Sprite) -> None:
    x, y = second.x, second.y
    behind = interaction.effect == Effect.SPAWN_BEHIND
    if behind or interaction.step_back:
        if not left_its_place(second):
            return
        x, y = second.previous_x, second.previous_y
    # The four sides follow SPAWN_BEHIND in the order in which the directions follow NIL.
    across, down = unit_vector(Action.NIL + interaction.effect - Effect.SPAWN_BEHIND)
    create(world, interaction.subject, x + across * world.block, y + down * world.block, False)


@kernel
def run_spawning(world: World, interaction: Interaction, first: Sprite, second: Sprite) -> int:
    effect, child_type = interaction.effect, interaction.subject
    if effect == Effect.UPDATE_SPAWN_TYPE:
        _update_spawn_type(world, interaction, second)
        return Payment.SCORE
    earned = True
    if effect == Effect.CLONE_SPRITE:
        child_type = first.type
    elif effect == Effect.SPAWN_IF_COUNTER_SUB_TYPES:
        earned = (
            count_living(world, interaction.counted) == interaction.limit
            and count_populated(world, interaction.counted) // 2 == interaction.populated_types
        )
        if not earned:
            child_type = interaction.replacement
    else:
        lucky = draw_double(world.chance) < interaction.probability
        if effect == Effect.SPAWN_IF_HAS_MORE or effect == Effect.SPAWN_IF_HAS_LESS:
            surplus = holding(world, first, interaction.resource) - interaction.limit
            if not lucky or (surplus < 0 if effect == Effect.SPAWN_IF_HAS_MORE else surplus > 0):
                return Payment.NOTHING
            if interaction.spend:
                change_holding(world, first, interaction.resource, -interaction.spend)
        elif not lucky:
            return Payment.SCORE
        elif effect != Effect.SPAWN:
            _spawn_beside(world, interaction, second)
            return Payment.SCORE
    create(world, child_type, first.x, first.y, False)
    return Payment.SCORE if earned else Payment.NOTHING
