"""The knowledge base and shaped reward of Perez, Samothrakis and Lucas (2014).

A simulation that ends the game is worth plus or minus `HUGE`, and one that changes the score is
worth that change. Any other is worth 0.66 x what it learnt + 0.33 x how much nearer it came to
types that are unknown or good.
"""

from fairtick_agents.search.features import find_features
from fairtick_agents.search.layout import HUGE
from fairtick_agents.search.simulation import outcome_sign, play
from fairtick_agents.search.tree_layout import TreeSearch
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Model

_CURIOSITY = 0.66
_APPROACH = 0.33
_GAIN_OF_DYING = -100.0


@kernel
def note_root(search: TreeSearch, model: Model) -> None:
    knowledge, features = search.knowledge, search.features
    knowledge.root_score = model.players[search.seat].score
    find_features(search, model)
    for index in range(knowledge.featured_count):
        knowledge.lore[knowledge.featured[index]].root_distance = 0.0
    for index in range(features.count):
        feature = features.items[index]
        knowledge.lore[feature.type].root_distance = feature.distance


@kernel
def begin_simulation(search: TreeSearch) -> None:
    knowledge = search.knowledge
    for index in range(knowledge.featured_count):
        lore = knowledge.lore[knowledge.featured[index]]
        lore.events_before = lore.events


@kernel
def play_and_learn(search: TreeSearch, model: Model, choice: int) -> None:
    """Credit each of the step's events with the step's whole change of score."""
    player = model.players[search.seat]
    score, x, y = player.score, player.x, player.y
    play(search, model, choice)
    for index in range(model.event_count):
        event = model.events[index]
        lore = search.knowledge.lore[event.passive_type]
        lore.events += 1
        if search.knowledge.lethal_repels and outcome_sign(search, model) < 0:
            lore.total_gain += _GAIN_OF_DYING
        else:
            lore.total_gain += player.score - score
        if not event.from_avatar:
            stayed = player.x == x and player.y == y
            lore.bumps += stayed
            lore.passes += not stayed


@kernel
def _learnt(search: TreeSearch) -> float:
    knowledge, total = search.knowledge, 0.0
    for index in range(knowledge.featured_count):
        lore = knowledge.lore[knowledge.featured[index]]
        total += (lore.events - lore.events_before) / max(lore.events_before, 1)
    return total


@kernel
def _approached(search: TreeSearch, model: Model) -> float:
    find_features(search, model)
    total = 0.0
    for index in range(search.features.count):
        feature = search.features.items[index]
        lore = search.knowledge.lore[feature.type]
        if lore.root_distance > 0 and (lore.events_before == 0 or lore.total_gain > 0):
            total += 1 - feature.distance / lore.root_distance
    return total


@kernel
def shaped_reward(search: TreeSearch, model: Model) -> float:
    if model.over:
        return outcome_sign(search, model) * HUGE
    knowledge = search.knowledge
    gain = model.players[search.seat].score - knowledge.root_score
    if gain:
        knowledge.largest_gain = max(knowledge.largest_gain, abs(gain))
        return gain / knowledge.largest_gain
    return _CURIOSITY * _learnt(search) + _APPROACH * _approached(search, model)
