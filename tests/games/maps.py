"""Makes small MO-PTSP maps for tests."""

import numpy as np

from fairtick_games.ptsp.definition import Map, encode_terrain
from fairtick_games.ptsp.game import PtspGame


def ground(width, height):
    return np.zeros((height, width), np.uint8)


def game_on(pixels, start, waypoints, canisters=(), max_ticks=None):
    height, width = pixels.shape
    places = {"start": start, "waypoints": waypoints, "canisters": canisters}
    terrain = encode_terrain(pixels)
    return PtspGame(Map(width=width, height=height, terrain=terrain, max_ticks=max_ticks, **places))


def map_text(*rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows) + "\n"
