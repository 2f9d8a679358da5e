"""Looks at states, and tells how new and how useful the difference between two of them is."""

import math

from fairtick_agents.portfolio.frontier import count_meeting
from fairtick_agents.portfolio.layout import TRAIL_SLOTS, Explorer, Stage, View
from fairtick_games.core.chance import mix
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import (
    ALL_CATEGORIES,
    HIDING_SHIFT,
    MAX_TYPES,
    NO_SCENERY,
    Category,
    Model,
    Sighting,
)
from fairtick_games.core.model import survey

# In points: each e-fold of health or of a resource, and clearing away all of one type.
_HEALTH_WORTH, _RESOURCE_WORTH, _CLEARING_WORTH = 2.0, 0.5, 0.5
_FACING_STEPS = 8
_LAST = 1 << 62
_APPEARED, _VANISHED = 9, 10  # the values below these are directions of travel


@kernel
def look(explorer: Explorer, model: Model, view: View) -> None:
    survey(model, ALL_CATEGORIES | NO_SCENERY | 1 << HIDING_SHIFT + explorer.seat, view.report)
    avatar = view.report.avatars[explorer.seat]
    view.score = model.players[explorer.seat].score
    facing = int(avatar.facing_x * _FACING_STEPS) << 8 ^ int(avatar.facing_y * _FACING_STEPS) & 255
    view.place = mix(facing << 40, avatar.x << 20 ^ avatar.y)
    view.condition, view.wealth = avatar.type, 0.0
    if avatar.health > 0:
        view.wealth = _HEALTH_WORTH * math.log1p(avatar.health)
    holdings = 0  # most avatars hold nothing, which this loop finds out much faster than the next
    for resource in range(MAX_TYPES):
        holdings |= avatar.resources[resource]
    for resource in range(MAX_TYPES if holdings else 0):
        amount = avatar.resources[resource]
        if amount > 0:
            view.condition = mix(view.condition, resource << 32 | amount)
            view.wealth += _RESOURCE_WORTH * math.log1p(amount)
    cell = (avatar.x + model.block // 2) // model.block << 20
    cell ^= (avatar.y + model.block // 2) // model.block
    view.spot = mix(view.condition << 40 ^ view.condition, cell) >> 32 & TRAIL_SLOTS - 1


@kernel
def learn_worths(explorer: Explorer, view: View) -> None:
    """Most games are won by clearing away some type, and a rare one is the better guess."""
    for index in range(view.report.count):
        sighting = view.report.sightings[index]
        explorer.worth[sighting.type] += sighting.category != Category.AVATAR
    for sprite_type in range(MAX_TYPES):
        if explorer.worth[sprite_type]:
            explorer.worth[sprite_type] = _CLEARING_WORTH / explorer.worth[sprite_type]


@kernel
def _note(explorer: Explorer, tier: int, sighting: Sighting, how: int) -> None:
    """Count the fact that a sprite came to its place in this way, or vanished from it."""
    if explorer.stage == Stage.IDLE_LINE:
        explorer.restless[sighting.type] = True
    spent_shot = sighting.category == Category.FROM_AVATAR and how == _VANISHED
    if explorer.stage != Stage.EXPANDING or sighting.category == Category.AVATAR or spent_shot:
        return
    # What moves by itself is less telling, and not worth counting if the state is novel anyway.
    restless = explorer.restless[sighting.type] or sighting.category == Category.NPC
    change = explorer.change
    if restless and change.novelty <= 1 and change.tier_novelty <= 1:
        return
    fact = mix(sighting.type + 1 << 48, sighting.x << 20 ^ sighting.y) + how
    change.novelty = min(change.novelty, count_meeting(explorer.tally, 0, fact) + restless)
    tier_novelty = count_meeting(explorer.tally, tier, fact) + restless
    change.tier_novelty = min(change.tier_novelty, tier_novelty)


@kernel
def _identity(view: View, index: int) -> int:
    if index == view.report.count:
        return _LAST
    return view.report.sightings[index].type << 32 | view.report.sightings[index].id


@kernel
def _sign(value: int) -> int:
    return (value > 0) - (value < 0)


@kernel
def compare(explorer: Explorer) -> None:
    """Fill in `change` from `before` and `after`, which list sprites in the same order."""
    before, after, change = explorer.before, explorer.after, explorer.change
    tier = mix(after.condition, max(after.score - explorer.first_score, 0) + 1)
    change.novelty, change.tier_novelty, change.cleared = 0, 0, 0.0
    if explorer.stage == Stage.EXPANDING:
        avatar_type = after.report.avatars[explorer.seat].type
        change.novelty = count_meeting(explorer.tally, avatar_type, after.place)
        change.tier_novelty = count_meeting(explorer.tally, tier, after.place)
    old_index = new_index = 0
    while old_index < before.report.count or new_index < after.report.count:
        old_identity, new_identity = _identity(before, old_index), _identity(after, new_index)
        if old_identity == new_identity:
            old, new = before.report.sightings[old_index], after.report.sightings[new_index]
            old_index, new_index = old_index + 1, new_index + 1
            if old.x != new.x or old.y != new.y:
                direction = 3 * _sign(new.x - old.x) + _sign(new.y - old.y) + 4
                _note(explorer, tier, new, direction)
        elif old_identity < new_identity:
            old = before.report.sightings[old_index]
            old_index += 1
            change.cleared += explorer.worth[old.type]
            _note(explorer, tier, old, _VANISHED)
        else:
            new = after.report.sightings[new_index]
            new_index += 1
            change.cleared -= explorer.worth[new.type]
            _note(explorer, tier, new, _APPEARED)
