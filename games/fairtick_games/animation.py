"""A match as an animated GIF."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from fairtick_games.drawing import draw_shapes
from fairtick_games.game import Game
from fairtick_games.shapes import BACKGROUND, Shape
from fairtick_games.state import State

MAX_FRAMES = 500
_SHORTEST_FRAME_MS = 20  # browsers slow down anything shorter
_LAST_FRAME_MS = 2000
_CAPTION_PIXELS = 28
_PALETTE_SAMPLES = 6


class _Moment(NamedTuple):
    shapes: list[Shape]
    caption: str


def write_gif(
    states: Iterable[State], ticks: int, path: Path, *, side: int, pace: float | None = None
) -> None:
    """`side` bounds the board's pixels where it can, and `pace` is in ticks a second.

    A long or quick match shows only every so many of its `ticks`, and always the last.
    """
    moments = []
    for state in states:
        tick_ms = 1000 / (pace or state.game.pace)
        stride = max(math.ceil(ticks / MAX_FRAMES), math.ceil(_SHORTEST_FRAME_MS / tick_ms))
        if state.tick % stride == 0 or state.tick == ticks:
            scores = " : ".join(map(str, state.scores))
            moments.append(_Moment(state.shapes(), f"Score {scores}    Tick {state.tick}"))
    game = state.game
    cell_pixels = max(1, side // max(game.size))

    # One palette for all frames, so that each stores only what changed and nothing flickers.
    samples = [*moments[:: math.ceil(len(moments) / _PALETTE_SAMPLES)], moments[-1]]
    palette = _palette([_frame(game, each, cell_pixels) for each in samples])
    frames = (
        _frame(game, each, cell_pixels).quantize(palette=palette, dither=Image.Dither.NONE)
        for each in moments
    )
    durations = [round(stride * tick_ms)] * (len(moments) - 1) + [_LAST_FRAME_MS]
    next(frames).save(path, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)


def _frame(game: Game, moment: _Moment, cell_pixels: int) -> Image.Image:
    board = draw_shapes(game, moment.shapes, cell_pixels)
    frame = Image.new("RGB", (board.width, board.height + _CAPTION_PIXELS), BACKGROUND)
    frame.paste(board)
    place = (8, board.height + _CAPTION_PIXELS / 2)
    ImageDraw.Draw(frame).text(place, moment.caption, "#cbd1dc", ImageFont.load_default(14), "lm")
    return frame


def _palette(samples: list[Image.Image]) -> Image.Image:
    width, height = samples[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        strip.paste(sample, (0, index * height))
    return strip.quantize(method=Image.Quantize.MAXCOVERAGE)
