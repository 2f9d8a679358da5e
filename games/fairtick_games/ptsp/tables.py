"""Turns a map into the memory that the engine plays on."""

import math
from typing import Any

import numpy as np

from fairtick_games.core.records import allocate
from fairtick_games.ptsp.definition import Map, Pixels, Place
from fairtick_games.ptsp.engine import layout
from fairtick_games.ptsp.engine.layout import Action, PickUps, World
from fairtick_games.solo.game import set_up_model

_PROBE_REACH = math.ceil(layout.PROBE_RADIUS)
# The hint is read where the ship tried to go: up to 2.5 pixels from where a bounce leaves it.
_PICK_UP_REACH = layout.PICK_UP_DISTANCE + 3


def build_world(rules: Map) -> World:
    world = allocate(World)
    longest = rules.ticks_per_waypoint * len(rules.waypoints)
    ticks = min(longest, rules.max_ticks or longest)
    set_up_model(world, (rules.width, rules.height), ticks, Action)
    world.ticks_per_waypoint = rules.ticks_per_waypoint
    world.start.x, world.start.y = rules.start
    _set_out(world.waypoints, rules.waypoints)
    _set_out(world.canisters, rules.canisters)
    memory: Any = world.pixels
    np.frombuffer(memory, np.uint8, rules.width * rules.height)[:] = _with_hints(rules).ravel()
    return world


def _set_out(things: PickUps, places: tuple[Place, ...]) -> None:
    things.count = len(places)
    for index, place in enumerate(places):
        things.places[index].x, things.places[index].y = place


def _with_hints(rules: Map) -> Pixels:
    pixels = rules.pixels()
    near = np.pad(pixels & layout.WALL_BITS != 0, _PROBE_REACH, constant_values=True)
    shifts = range(2 * _PROBE_REACH + 1)
    near = np.logical_or.reduce([near[shift : shift + rules.height] for shift in shifts])
    near = np.logical_or.reduce([near[:, shift : shift + rules.width] for shift in shifts])
    pixels[near] |= layout.NEAR_WALL
    for x, y in rules.pick_ups:
        top, left = max(y - _PICK_UP_REACH, 0), max(x - _PICK_UP_REACH, 0)
        pixels[top : y + _PICK_UP_REACH + 1, left : x + _PICK_UP_REACH + 1] |= layout.NEAR_PICK_UP
    return pixels
