"""The geometry of every form, as polygons. Pictures and the browser both just fill these.

Forms are written on a square of 100 by 100, from back to front. One that turns points right.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from fairtick_games.shapes import mix

Points = tuple[tuple[float, float], ...]
Tone = tuple[str, float]
"""A colour, and how much of it is mixed into the shape's own."""
Part = tuple[Tone, Points]

OWN: Tone = ("#000000", 0)
DIM: Tone = ("#000000", 0.16)
DARK: Tone = ("#000000", 0.42)
PALE: Tone = ("#ffffff", 0.12)
LIGHT: Tone = ("#ffffff", 0.5)
INK: Tone = ("#0b0d12", 0.92)
WHITE: Tone = ("#ffffff", 1)
LEAF: Tone = ("#4ade80", 1)
WOOD: Tone = ("#9a6a3c", 1)
GLOW: Tone = ("#fef08a", 0.85)


class Polygon(NamedTuple):
    color: str
    points: Points
    """On the unit square."""


def _line(tone: Tone, *numbers: float) -> Part:
    return tone, tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _box(tone: Tone, left: float, top: float, right: float, bottom: float) -> Part:
    return _line(tone, left, top, right, top, right, bottom, left, bottom)


def _star(tone: Tone, corners: int, *radii: float, x: float = 50, y: float = 50) -> Part:
    """The corners take the radii in turn, from the top."""
    steps = ((at * math.tau / corners, radii[at % len(radii)]) for at in range(corners))
    return tone, tuple((x + far * math.sin(turn), y - far * math.cos(turn)) for turn, far in steps)


def _oval(tone: Tone, x: float, y: float, across: float, down: float | None = None) -> Part:
    _, unit = _star(tone, 36 if across > 15 else 16, 1, x=0, y=0)
    return tone, tuple((x + across * dx, y + (down or across) * dy) for dx, dy in unit)


def _ring(tone: Tone, outer: float, inner: float, x: float = 50, y: float = 50) -> Part:
    outside, inside = _oval(tone, x, y, outer)[1], _oval(tone, x, y, inner)[1]
    return tone, (*outside, outside[0], inside[0], *reversed(inside))


def _pair(*parts: Part) -> list[Part]:
    """With their mirror images."""
    return [*parts, *((tone, tuple((100 - x, y) for x, y in points)) for tone, points in parts)]


def _eyes(y: float, apart: float = 14, radius: float = 9) -> list[Part]:
    return _pair(_oval(WHITE, 50 - apart, y, radius), _oval(INK, 51 - apart, y + 1, radius / 2))


def _zigzag(x: float, y: float) -> Part:
    tops = [(x + 11 * step, y - 8 * (step % 2)) for step in range(5)]
    return PALE, (*tops, *((left, top + 7) for left, top in reversed(tops)))


def _tuft(x: float, y: float) -> Part:
    return _line(PALE, x, y, x - 6, y - 18, x + 5, y - 8, x + 9, y - 23, x + 13, y - 8, x + 24,
                 y - 18, x + 18, y)  # fmt: skip


_FILL = _box(OWN, 0, 0, 100, 100)

# fmt: off
TILES: dict[str, list[Part]] = {
    "square": [_FILL],
    "floor": [_box(DIM, 0, 0, 100, 100), _box(OWN, 2, 2, 98, 98)],
    "brick": [_box(DARK, 0, 0, 100, 100), _box(OWN, 3, 3, 97, 47), _box(PALE, 3, 3, 97, 11),
              *_pair(_box(OWN, 0, 53, 47, 97), _box(PALE, 0, 53, 47, 61))],
    "block": [_box(DARK, 0, 0, 100, 100), _line(PALE, 2, 2, 98, 2, 2, 98),
              _box(OWN, 14, 14, 86, 86)],
    "bars": [*(_box(OWN, x, 0, x + 14, 100) for x in (6, 31, 55, 80)),
             _box(DIM, 0, 16, 100, 28), _box(DIM, 0, 72, 100, 84)],
    "waves": [_FILL, _zigzag(6, 28), _zigzag(50, 74)],
    "earth": [_FILL, _oval(DIM, 25, 28, 10, 7), _oval(PALE, 72, 22, 6), _oval(DIM, 68, 68, 12, 8),
              _oval(PALE, 26, 76, 6)],
    "grass": [_FILL, _tuft(18, 40), _tuft(62, 86)],
    "ice": [_FILL, _line(PALE, 14, 56, 56, 14, 70, 14, 14, 70),
            _line(PALE, 48, 86, 86, 48, 86, 56, 56, 86)],
    "cracks": [_FILL, _line(DARK, 22, 4, 52, 36, 94, 24, 60, 50, 78, 96, 46, 60, 6, 74, 38, 46)],
    "paving": [_FILL, _box(DIM, 0, 0, 50, 50), _box(DIM, 50, 50, 100, 100)],
    "planks": [_FILL, *(_box(DARK, 0, y, 100, y + 5) for y in (14, 48, 81))],
    "mesh": [_FILL, _star(PALE, 4, 40), _star(OWN, 4, 26)],
}

FIGURES: dict[str, list[Part]] = {
    "circle": [_oval(OWN, 50, 50, 48), _oval(LIGHT, 35, 33, 11)],
    "diamond": [_star(OWN, 4, 50), _line(LIGHT, 50, 0, 50, 50, 0, 50)],
    "triangle": [_line(OWN, 50, 4, 98, 92, 2, 92), _line(DIM, 50, 4, 98, 92, 50, 92)],
    "hexagon": [_star(OWN, 6, 50), _star(DARK, 6, 24)],
    "cross": [_box(OWN, 34, 4, 66, 96), _box(OWN, 4, 34, 96, 66)],
    "ring": [_ring(OWN, 48, 32)],
    "halo": [_ring(OWN, 50, 43)],
    "target": [_ring(OWN, 48, 35), _oval(OWN, 50, 50, 20)],
    "hole": [_oval(OWN, 50, 54, 48, 38), _oval(INK, 50, 57, 36, 26)],
    "mound": [_line(OWN, 0, 86, 18, 46, 38, 24, 62, 24, 82, 46, 100, 86),
              _oval(INK, 50, 44, 16, 9)],
    "door": [_oval(OWN, 50, 42, 40), _box(OWN, 10, 42, 90, 98), _oval(DARK, 50, 44, 27),
             _box(DARK, 23, 44, 77, 98), _oval(LIGHT, 65, 64, 6)],
    "house": [_box(OWN, 14, 44, 86, 96), _line(DARK, 50, 2, 100, 48, 0, 48),
              _box(INK, 40, 62, 60, 96)],
    "flag": [_box(LIGHT, 16, 4, 26, 98), _line(OWN, 26, 6, 94, 32, 26, 60)],
    "letter": [_box(OWN, 4, 18, 96, 84), _line(DARK, 4, 18, 96, 18, 50, 60),
               _line(LIGHT, 14, 18, 86, 18, 50, 50)],
    "crate": [_box(DARK, 5, 5, 95, 95), _box(OWN, 13, 13, 87, 87),
              *_pair(_line(DARK, 13, 13, 21, 13, 87, 79, 87, 87, 79, 87, 13, 21))],
    "chest": [_line(OWN, 4, 88, 4, 34, 18, 16, 82, 16, 96, 34, 96, 88), _box(DARK, 4, 44, 96, 53),
              _box(WHITE, 42, 38, 58, 64)],
    "rock": [_line(OWN, 2, 64, 16, 24, 48, 6, 84, 22, 98, 62, 80, 92, 22, 92),
             _line(DARK, 98, 62, 80, 92, 22, 92, 60, 70, 84, 22), _oval(LIGHT, 36, 32, 10, 6)],
    "gem": [_line(OWN, 24, 12, 76, 12, 98, 40, 50, 96, 2, 40),
            _line(LIGHT, 24, 12, 76, 12, 98, 40, 2, 40), _line(DIM, 66, 40, 98, 40, 50, 96)],
    "coin": [_oval(DIM, 50, 50, 48), _oval(OWN, 50, 50, 38), _box(LIGHT, 44, 26, 56, 74)],
    "star": [_star(OWN, 10, 52, 23, y=54)],
    "heart": [*_pair(_oval(OWN, 29, 35, 26)), _line(OWN, 9, 52, 50, 30, 91, 52, 50, 95)],
    "key": [_ring(OWN, 25, 11, x=25), _box(OWN, 44, 43, 98, 57), _box(OWN, 68, 50, 78, 74),
            _box(OWN, 87, 50, 98, 78)],
    "lantern": [_ring(DIM, 15, 9, y=15), _line(OWN, 38, 22, 62, 22, 80, 38, 72, 96, 28, 96, 20, 38),
                _line(INK, 31, 44, 69, 44, 64, 86, 36, 86)],
    "flask": [_oval(OWN, 50, 64, 34), _box(LIGHT, 38, 10, 62, 38), _box(WOOD, 34, 2, 66, 14)],
    "drop": [_oval(OWN, 50, 64, 33), _line(OWN, 50, 2, 79, 48, 21, 48), _oval(LIGHT, 38, 66, 8)],
    "apple": [*_pair(_oval(OWN, 38, 60, 32, 36)), _line(LEAF, 48, 28, 56, 6, 80, 4, 70, 22),
              _oval(LIGHT, 28, 50, 7, 10)],
    "pear": [_oval(OWN, 50, 68, 33, 30), _oval(OWN, 50, 38, 19, 24), _box(WOOD, 46, 2, 55, 18),
             _oval(LIGHT, 36, 66, 6, 9)],
    "carrot": [_line(LEAF, 56, 34, 60, 0, 74, 20, 100, 14, 84, 32, 98, 44, 66, 46),
               _line(OWN, 2, 98, 36, 30, 54, 24, 76, 46, 70, 64)],
    "mushroom": [_box(LIGHT, 36, 50, 64, 94),
                 _line(OWN, 2, 58, 12, 26, 34, 8, 66, 8, 88, 26, 98, 58),
                 *_pair(_oval(WHITE, 32, 36, 8))],
    "flower": [*(_oval(OWN, x, y, 21) for x, y in _star(OWN, 5, 28, y=52)[1]),
               _oval(GLOW, 50, 52, 15)],
    "sprout": [_box(DIM, 45, 46, 55, 98), *_pair(_line(OWN, 50, 62, 18, 54, 2, 14, 38, 24))],
    "tree": [_box(WOOD, 42, 76, 58, 100), _line(OWN, 50, 22, 94, 82, 6, 82),
             _line(PALE, 50, 0, 82, 52, 18, 52)],
    "cloud": [_oval(OWN, 24, 60, 23), _oval(OWN, 50, 44, 28), _oval(OWN, 77, 60, 23),
              _box(OWN, 24, 60, 77, 83)],
    "flame": [_line(OWN, 30, 98, 8, 70, 16, 30, 32, 46, 52, 0, 70, 40, 84, 26, 92, 70, 70, 98),
              _line(GLOW, 40, 98, 30, 76, 50, 48, 70, 76, 60, 98)],
    "spark": [_star(OWN, 8, 50, 17), _star(LIGHT, 4, 15)],
    "burst": [_star(OWN, 18, 50, 28), _star(GLOW, 12, 26, 15)],
    "snowflake": [_star(OWN, 12, 50, 15), _star(LIGHT, 6, 14)],
    "spikes": [_line(OWN, 0, 96, 17, 22, 34, 76, 50, 8, 66, 76, 83, 22, 100, 96)],
    "bomb": [_oval(OWN, 46, 58, 39), _line(LIGHT, 60, 26, 78, 10, 86, 18, 72, 36),
             _star(GLOW, 8, 16, 6, x=84, y=16), _oval(LIGHT, 32, 46, 8)],
    "shield": [_line(OWN, 50, 2, 92, 16, 86, 66, 50, 98, 14, 66, 8, 16),
               _line(DIM, 50, 2, 92, 16, 86, 66, 50, 98)],
    "button": [_box(DARK, 8, 8, 92, 92), _oval(OWN, 50, 50, 30)],
    "boat": [_line(OWN, 0, 68, 100, 68, 80, 94, 18, 94), _line(LIGHT, 48, 2, 88, 62, 48, 62),
             _line(OWN, 42, 18, 42, 62, 12, 62)],
    "car": [_line(OWN, 0, 74, 2, 46, 18, 42, 28, 20, 72, 20, 82, 42, 98, 46, 100, 74),
            *_pair(_line(INK, 27, 43, 34, 28, 47, 28, 47, 43), _oval(INK, 25, 76, 14),
                   _oval(LIGHT, 25, 76, 7))],
    "submarine": [_line(DIM, 0, 36, 22, 58, 0, 80), _box(DIM, 42, 24, 66, 44),
                  _box(DIM, 52, 8, 58, 26), _oval(OWN, 55, 60, 44, 24),
                  *(_oval(WHITE, x, 60, 7) for x in (38, 57, 76))],
    "ghost": [_oval(OWN, 50, 44, 41), _line(OWN, 9, 44, 91, 44, 91, 97, 70, 80, 50, 97, 30, 80, 9,
              97), *_eyes(42, 16, 11)],
    "imp": [*_pair(_line(DIM, 8, 2, 42, 26, 16, 46)), _oval(OWN, 50, 58, 42, 38), *_eyes(50),
            _line(INK, 32, 72, 68, 72, 50, 86)],
    "blob": [_line(OWN, 2, 92, 6, 52, 24, 22, 50, 12, 76, 22, 94, 52, 98, 92),
             _oval(WHITE, 50, 52, 19), _oval(INK, 50, 54, 9)],
    "urchin": [_star(OWN, 20, 50, 34), *_eyes(48, 13)],
    "robot": [_box(DIM, 46, 2, 54, 24), _box(OWN, 10, 22, 90, 92), *_eyes(46, 18, 11),
              _box(INK, 28, 70, 72, 79)],
    "skull": [_oval(OWN, 50, 42, 42, 38), _box(OWN, 28, 66, 72, 96),
              *_pair(_oval(INK, 33, 46, 12), _box(INK, 40, 80, 45, 96))],
    "bug": [*_pair(_line(DIM, 2, 26, 50, 50, 50, 60, 0, 34), _box(DIM, 0, 56, 50, 64),
                   _line(DIM, 4, 90, 50, 60, 50, 70, 10, 96)),
            _oval(DIM, 50, 24, 19), _oval(OWN, 50, 64, 28, 33), *_eyes(21, 9, 6)],
    "wasp": [*_pair(_oval(WHITE, 32, 26, 16, 20)), _oval(OWN, 50, 62, 46, 28),
             _box(INK, 28, 38, 40, 86), _box(INK, 52, 35, 64, 89), _oval(INK, 80, 56, 5)],
    "bat": [*_pair(_line(OWN, 50, 44, 20, 18, 0, 40, 2, 72, 16, 58, 28, 74, 50, 66),
                   _line(OWN, 36, 18, 50, 40, 34, 46)), _oval(OWN, 50, 54, 18, 22),
            *_eyes(48, 8, 6)],
    "butterfly": [*_pair(_oval(OWN, 26, 32, 24), _oval(DIM, 31, 72, 18)),
                  _oval(LIGHT, 50, 52, 6, 34)],
    "fox": [_line(OWN, 6, 2, 36, 26, 64, 26, 94, 2, 98, 56, 50, 98, 2, 56),
            *_pair(_line(WHITE, 4, 58, 40, 64, 50, 98), _oval(INK, 33, 50, 6)),
            _oval(INK, 50, 90, 8)],
    "bear": [*_pair(_oval(DIM, 19, 22, 16)), _oval(OWN, 50, 56, 43, 40),
             _oval(LIGHT, 50, 70, 18, 15), *_pair(_oval(INK, 32, 47, 6)), _oval(INK, 50, 65, 7)],
    "sheep": [*(_oval(OWN, x, y, 19) for x, y in _star(OWN, 7, 30)[1]), _oval(OWN, 50, 50, 30),
              _oval(INK, 50, 56, 19, 24), *_pair(_oval(WHITE, 42, 50, 4))],
    "fish": [_line(DIM, 0, 22, 34, 50, 0, 78), _oval(OWN, 60, 50, 39, 27), _oval(INK, 78, 44, 5)],
    "person": [_oval(LIGHT, 50, 25, 22), _line(OWN, 10, 98, 18, 62, 36, 50, 64, 50, 82, 62, 90,
               98)],
    "hero": [_oval(INK, 50, 50, 50), _oval(OWN, 50, 50, 44), *_pair(_oval(INK, 35, 42, 7, 10)),
             _line(INK, 31, 63, 50, 68, 69, 63, 60, 76, 50, 79, 40, 76)],
}

TURNING: dict[str, list[Part]] = {
    "arrow": [_line(OWN, 2, 38, 54, 38, 54, 14, 100, 50, 54, 86, 54, 62, 2, 62)],
    "dart": [_line(OWN, 4, 12, 100, 50, 4, 88, 28, 50), _line(LIGHT, 4, 12, 100, 50, 28, 50)],
    "comet": [_line(DIM, 0, 50, 66, 24, 66, 76), _oval(OWN, 70, 50, 28), _oval(LIGHT, 74, 50, 12)],
    "chevron": [_line(OWN, 14, 4, 44, 8, 90, 50, 44, 92, 14, 96, 54, 50)],
    "blade": [_line(LIGHT, 28, 40, 84, 40, 100, 50, 84, 60, 28, 60), _box(OWN, 22, 24, 33, 76),
              _box(OWN, 2, 43, 24, 57)],
    "pointer": [_line(OWN, 86, 38, 100, 50, 86, 62)],
    "exhaust": [_line(OWN, 0, 50, 36, 38, 36, 62), _line(GLOW, 16, 50, 36, 44, 36, 56)],
}
# fmt: on

FORMS = TILES | FIGURES | TURNING

_CORNERS = ((80, 80), (20, 80), (80, 20), (20, 20))
_BADGES = ((16, 9), (3, 13), (4, 12), (10, 14, 6), (8, 14, 4))


def variant(form: str, number: int) -> str:
    """The name of a form with a badge, for types that would otherwise differ only in colour."""
    return f"{form} {number}" if number else form


@lru_cache(maxsize=1024)
def polygons(form: str, color: str) -> tuple[Polygon, ...]:
    name, _, number = form.partition(" ")
    parts = FORMS[name] + (_badge(int(number) - 1) if number else [])
    return tuple(
        Polygon(mix(color, *tone), tuple((round(x / 100, 3), round(y / 100, 3)) for x, y in points))
        for tone, points in parts
    )


def _badge(number: int) -> list[Part]:
    """Once every kind has been in every corner, stripes count the rounds."""
    place, kind = divmod(number, len(_BADGES))
    rounds, corner = divmod(place, len(_CORNERS))
    (x, y), (corners, *radii) = _CORNERS[corner], _BADGES[kind]
    badge = [_oval(DARK, x, y, 18), _star(LIGHT, corners, *radii, x=x, y=y)]
    return badge + [_box(LIGHT, 42, 8 + 8 * each, 58, 13 + 8 * each) for each in range(rounds)]
