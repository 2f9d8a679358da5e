"""A match as an animated GIF."""

import itertools
import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from fairtick_games.drawing import draw_on, empty_board
from fairtick_games.game import Game
from fairtick_games.shapes import BACKGROUND, Layer
from fairtick_games.state import State

MAX_FRAMES = 500
_SHORTEST_FRAME_MS = 20  # browsers slow down anything shorter
_LAST_FRAME_MS = 2000
_LARGEST_BOARD = 1200  # pixels; Pillow holds every frame until it has the last
_CAPTION_PIXELS = 28
_PALETTE_SAMPLES = 6


class _Moment(NamedTuple):
    layers: list[Layer]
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
            moments.append(_Moment(state.layers(), f"Score {scores}    Tick {state.tick}"))
    game = state.game

    # The hindmost layers that never change, such as a map's terrain, are drawn once.
    first, still = moments[0].layers, 0
    while still < len(first) and all(each.layers[still] is first[still] for each in moments):
        still += 1
    board = empty_board(game, max(1, side // max(game.size)))
    draw_on(board, game, itertools.chain(*first[:still]))
    moments = [each._replace(layers=each.layers[still:]) for each in moments]

    # One palette for all frames, so that each stores only what changed and nothing flickers.
    samples = [*moments[:: math.ceil(len(moments) / _PALETTE_SAMPLES)], moments[-1]]
    palette = _palette([_frame(game, each, board) for each in samples])
    frames = (
        _frame(game, each, board).quantize(palette=palette, dither=Image.Dither.NONE)
        for each in moments
    )
    durations = [round(stride * tick_ms)] * (len(moments) - 1) + [_LAST_FRAME_MS]
    next(frames).save(path, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)


def _frame(game: Game, moment: _Moment, scenery: Image.Image) -> Image.Image:
    board = draw_on(scenery.copy(), game, itertools.chain(*moment.layers))
    board = board.reduce(math.ceil(max(board.size) / _LARGEST_BOARD))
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
