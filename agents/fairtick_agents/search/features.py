"""The features of a state: for each type that is worth watching, its sprite nearest the avatar."""

import math

from fairtick_agents.search.tree_layout import TreeSearch
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import HIDING_SHIFT, Category, Model
from fairtick_games.core.model import survey

_WATCHED = sum(
    1 << category
    for category in (Category.NPC, Category.RESOURCE, Category.MOVABLE, Category.PORTAL)
)


@kernel
def cell_of(pixel: int, cells_per_pixel: float) -> int:
    # Half a pixel keeps the product clear of whole numbers, and is cheaper than dividing.
    return math.floor((pixel + 0.5) * cells_per_pixel)


@kernel
def _note_type(search: TreeSearch, sprite_type: int) -> None:
    knowledge = search.knowledge
    if not knowledge.lore[sprite_type].featured:
        knowledge.lore[sprite_type].featured = True
        knowledge.featured[knowledge.featured_count] = sprite_type
        knowledge.featured_count += 1


@kernel
def find_features(search: TreeSearch, model: Model) -> None:
    """Distances are Manhattan between whole cells, or Euclidean between exact positions."""
    report, features, avatar = search.report, search.features, model.players[search.seat]
    survey(model, _WATCHED | 1 << HIDING_SHIFT + search.seat, report)
    scale = 1 / model.block
    features.avatar_x, features.avatar_y = cell_of(avatar.x, scale), cell_of(avatar.y, scale)
    features.count, index = 0, 0
    while index < report.count:
        sprite_type, nearest, least = report.sightings[index].type, index, 1 << 62
        while index < report.count and report.sightings[index].type == sprite_type:
            sighting = report.sightings[index]
            if search.manhattan:
                remoteness = abs(cell_of(sighting.x, scale) - features.avatar_x)
                remoteness += abs(cell_of(sighting.y, scale) - features.avatar_y)
            else:
                x, y = sighting.x - avatar.x, sighting.y - avatar.y
                remoteness = x * x + y * y
            nearest = index if remoteness < least else nearest
            least = min(least, remoteness)
            index += 1
        feature, sighting = features.items[features.count], report.sightings[nearest]
        feature.type, feature.category = sprite_type, sighting.category
        feature.x, feature.y = cell_of(sighting.x, scale), cell_of(sighting.y, scale)
        feature.distance = least if search.manhattan else math.sqrt(abs(least)) * scale
        features.count += 1
        _note_type(search, sprite_type)
