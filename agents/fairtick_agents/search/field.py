"""The rollout policy of Chu, Harada and Thawonmas (2015): a roulette over a potential field.

P(cell) = sum over types i of sign[i] x max(0, weight[i] - distance(cell, nearest sprite of i))
"""

from fairtick_agents.search.features import find_features
from fairtick_agents.search.field_evolution import weigh_new_types
from fairtick_agents.search.tree_layout import Features, TreeSearch
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Model


@kernel
def potential_at(search: TreeSearch, x: int, y: int) -> float:
    total = 0.0
    for index in range(search.features.count):
        feature = search.features.items[index]
        height = search.field.mutant.weights[feature.type] - abs(x - feature.x) - abs(y - feature.y)
        height = max(height, 0.0) if search.field.clipped else abs(height)
        total += -height if search.knowledge.lore[feature.type].total_gain < 0 else height
    return total


@kernel
def fill_roulette(search: TreeSearch) -> None:
    """A move gets the potential of the cell that it leads to; any other action, a fixed weight."""
    features, lowest = search.features, 0.0
    for choice in range(search.action_count):
        action = search.actions[choice]
        if action.x or action.y:
            potential = potential_at(
                search, features.avatar_x + action.x, features.avatar_y + action.y
            )
            search.slots[choice] = potential
            lowest = min(lowest, potential)
    for choice in range(search.action_count):
        if not (search.actions[choice].x or search.actions[choice].y):
            search.slots[choice] = max(search.field.mutant.action_weight, 0.0)
        elif lowest < 0:
            search.slots[choice] += 1 - lowest


@kernel
def _keep_nearest_of_each_category(features: Features) -> None:
    kept = 0
    for index in range(features.count):
        feature, place = features.items[index], 0
        while place < kept and features.items[place].category != feature.category:
            place += 1
        if place == kept or feature.distance < features.items[place].distance:
            target = features.items[place]
            target.type, target.category = feature.type, feature.category
            target.x, target.y, target.distance = feature.x, feature.y, feature.distance
        kept = max(kept, place + 1)
    features.count = kept


@kernel
def find_sources(search: TreeSearch, model: Model) -> None:
    find_features(search, model)
    if search.field.type_count < search.knowledge.featured_count:
        weigh_new_types(search)
    if search.field.one_per_category:
        _keep_nearest_of_each_category(search.features)
