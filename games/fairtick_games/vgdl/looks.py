"""Gives each sprite type its colour, size and plain form, from which `costumes` dresses it."""

import colorsys
from dataclasses import dataclass

from fairtick_games.core.layout import Category
from fairtick_games.shapes import Look, PlainForm
from fairtick_games.vgdl.definition import Definition

COLORS = {
    "BLACK": "#2b2f3a",
    "BLUE": "#3b82f6",
    "BROWN": "#8a5a33",
    "DARKBLUE": "#1e3a8a",
    "DARKGRAY": "#4b5262",
    "DARKGREEN": "#166534",
    "GOLD": "#eab308",
    "GRAY": "#8b92a1",
    "GREEN": "#22c55e",
    "LIGHTBLUE": "#7dd3fc",
    "LIGHTGRAY": "#cbd1dc",
    "LIGHTGREEN": "#86efac",
    "LIGHTORANGE": "#fdba74",
    "LIGHTRED": "#fca5a5",
    "LIGHTYELLOW": "#fef08a",
    "ORANGE": "#f97316",
    "PINK": "#f472b6",
    "RED": "#ef4444",
    "WHITE": "#f8fafc",
    "YELLOW": "#fde047",
}
_FLOOR = "#1c202b"
_GOLDEN_TURN = 0.381966  # successive hues stay far apart however many there are
_FORMS: dict[Category, tuple[PlainForm, float]] = {
    Category.AVATAR: ("circle", 0.9),
    Category.RESOURCE: ("diamond", 0.7),
    Category.PORTAL: ("ring", 0.9),
    Category.NPC: ("triangle", 0.9),
    Category.IMMOVABLE: ("square", 1.0),
    Category.MOVABLE: ("square", 0.7),
}


@dataclass(frozen=True)
class Hint:
    """What a game file says about a type's looks."""

    name: str
    color: str | None = None
    scale: float | None = None
    invisible: bool = False


def make_legend(definition: Definition, hints: list[Hint]) -> tuple[Look, ...]:
    return tuple(_look(definition, index, hint) for index, hint in enumerate(hints))


def plain_legend(definition: Definition) -> tuple[Look, ...]:
    return make_legend(
        definition, [Hint(f"type {index}") for index in range(len(definition.types))]
    )


def _look(definition: Definition, index: int, hint: Hint) -> Look:
    sprite_type = definition.types[index]
    form, scale = _FORMS.get(sprite_type.category, _FORMS[Category.MOVABLE])
    if hint.scale is not None:
        scale = min(max(hint.scale, 0.1), 1.0)
    if hint.color in COLORS:
        color = COLORS[hint.color]
    elif sprite_type.avatar:
        color = COLORS["WHITE"]
    elif index == 0:
        color = COLORS["DARKGRAY"]
    elif sprite_type.static and any(sprite_type.hidden):
        color = _FLOOR
    else:
        parts = colorsys.hsv_to_rgb(index * _GOLDEN_TURN % 1, 0.6, 0.85)
        color = "#" + "".join(f"{round(part * 255):02x}" for part in parts)
    return Look(name=hint.name, color=color, shape=form, scale=0 if hint.invisible else scale)
