"""Draws a state's shapes as a picture."""

from PIL import Image, ImageDraw

from fairtick_games.shapes import Shape
from fairtick_games.state import State

_BACKGROUND = "#14171f"
_MAX_SIDE_PIXELS = 2048


def draw(state: State) -> Image.Image:
    columns, rows = state.game.size
    scale = max(1, min(state.game.cell_pixels, _MAX_SIDE_PIXELS // max(columns, rows)))
    picture = Image.new("RGB", (columns * scale, rows * scale), _BACKGROUND)
    pen = ImageDraw.Draw(picture)
    for shape in state.shapes():
        if -shape.width < shape.x < columns and -shape.height < shape.y < rows:
            _draw_shape(pen, shape, scale)
    return picture


def _draw_shape(pen: ImageDraw.ImageDraw, shape: Shape, scale: int) -> None:
    left, top = shape.x * scale, shape.y * scale
    right = left + max(shape.width * scale - 1, 0)
    bottom = top + max(shape.height * scale - 1, 0)
    box, across, down = (left, top, right, bottom), (left + right) / 2, (top + bottom) / 2
    match shape.form:
        case "square":
            pen.rectangle(box, shape.color)
        case "circle":
            pen.ellipse(box, shape.color)
        case "ring":
            pen.ellipse(box, outline=shape.color, width=max(1, scale // 6))
        case "diamond":
            pen.polygon([(across, top), (right, down), (across, bottom), (left, down)], shape.color)
        case "triangle":
            pen.polygon([(across, top), (right, bottom), (left, bottom)], shape.color)
