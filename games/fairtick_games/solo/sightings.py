"""Filling in a survey, so that agents made for VGDL can play these games too."""

from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Category, Model, Survey


@kernel
def add_sighting(report: Survey, thing: int, category: int, x: int, y: int, number: int) -> None:
    sighting = report.sightings[report.count]
    sighting.type, sighting.category, sighting.id = thing, category, number
    sighting.x, sighting.y = x, y
    report.count += 1


@kernel
def begin_survey(model: Model, report: Survey, request: int) -> None:
    """Report the avatar, whose type is 0."""
    player, avatar = model.players[0], report.avatars[0]
    avatar.alive, avatar.type, avatar.x, avatar.y = True, 0, player.x, player.y
    report.count = 0
    if request >> Category.AVATAR & 1:
        add_sighting(report, 0, Category.AVATAR.value, player.x, player.y, 0)
