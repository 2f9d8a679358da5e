"""Draws a state's shapes as a picture."""

import math
from collections.abc import Iterable
from functools import lru_cache

from PIL import Image, ImageDraw

from fairtick_games.forms import polygons
from fairtick_games.game import Game
from fairtick_games.shapes import BACKGROUND, Shape
from fairtick_games.state import State

MAX_SIDE_PIXELS = 2048
_SMOOTHING = 4  # Pillow's polygons have hard edges, so they are drawn large and then reduced
_LARGEST_STAMP = 128


def draw(state: State, cell_pixels: int | None = None) -> Image.Image:
    return draw_on(empty_board(state.game, cell_pixels), state.game, state.shapes())


def empty_board(game: Game, cell_pixels: int | None = None) -> Image.Image:
    columns, rows = game.size
    scale = max(1, min(cell_pixels or game.cell_pixels, MAX_SIDE_PIXELS // max(columns, rows)))
    return Image.new("RGB", (columns * scale, rows * scale), BACKGROUND)


def draw_on(board: Image.Image, game: Game, shapes: Iterable[Shape]) -> Image.Image:
    """Changes the board, and returns it."""
    columns, rows = game.size
    scale, pen = board.width // columns, ImageDraw.Draw(board)
    for form, color, x, y, width, height, angle in shapes:
        if not (-width < x < columns and -height < y < rows):
            continue
        left, top = round(x * scale), round(y * scale)
        size = max(1, round(width * scale)), max(1, round(height * scale))
        if form == "square":
            pen.rectangle((left, top, left + size[0] - 1, top + size[1] - 1), color)
        elif max(size) <= _LARGEST_STAMP:
            stamp = _stamp(form, color, size, angle)
            board.paste(stamp, (left, top), stamp)
        else:
            kept = min(size[0], _LARGEST_STAMP), min(size[1], _LARGEST_STAMP)
            _paste_enlarged(board, _stamp(form, color, kept, angle), (left, top), size)
    return board


def _paste_enlarged(
    board: Image.Image, stamp: Image.Image, corner: tuple[int, int], size: tuple[int, int]
) -> None:
    """Only the part on the board is enlarged, as a sprite may be fifty times as wide."""
    (x, y), (width, height) = corner, size
    left, right = max(-x, 0), min(width, board.width - x)
    top, bottom = max(-y, 0), min(height, board.height - y)
    if left < right and top < bottom:
        across, down = stamp.size
        part = stamp.resize(
            (right - left, bottom - top),
            box=(
                left * across / width,
                top * down / height,
                right * across / width,
                bottom * down / height,
            ),
        )
        board.paste(part, (x + left, y + top), part)


@lru_cache(maxsize=2048)
def _stamp(form: str, color: str, size: tuple[int, int], angle: int) -> Image.Image:
    width, height = (side * _SMOOTHING for side in size)
    stamp = Image.new("RGBA", (width, height))
    pen = ImageDraw.Draw(stamp)
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    for fill, points in polygons(form, color):
        offsets = ((x - 0.5, y - 0.5) for x, y in points)
        turned = ((x * cosine - y * sine, x * sine + y * cosine) for x, y in offsets)
        pen.polygon([((x + 0.5) * width, (y + 0.5) * height) for x, y in turned], fill)
    return stamp.reduce(_SMOOTHING)
