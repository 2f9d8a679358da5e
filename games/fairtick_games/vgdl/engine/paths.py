"""Shortest paths round the obstacles that the level started with."""

from fairtick_games.core.compiled import kernel
from fairtick_games.vgdl.engine.codes import Action
from fairtick_games.vgdl.engine.containers import pop, push
from fairtick_games.vgdl.engine.layout import Sprite, World
from fairtick_games.vgdl.engine.motion import truncate, unit_vector

OFF_SCREEN = -1
_CELL_BITS = 16
_NEIGHBOUR_ORDER = (int(Action.UP), int(Action.DOWN), int(Action.LEFT), int(Action.RIGHT))


@kernel
def _cell_at(world: World, column: int, row: int) -> int:
    inside = 0 <= column < world.columns and 0 <= row < world.rows
    return row * world.columns + column if inside else OFF_SCREEN


@kernel
def cell_of(world: World, sprite: Sprite) -> int:
    # GVGAI multiplies by the reciprocal, which at some block sizes lands in the cell before.
    scale = 1.0 / world.block
    return _cell_at(world, truncate(sprite.x * scale), truncate(sprite.y * scale))


@kernel
def _search(world: World, start: int, base: int) -> None:
    """Fill the stretch of `first_steps` at `base`, by uniform-cost search."""
    paths = world.paths
    for cell in range(world.columns * world.rows):
        paths.first_steps[base + cell] = Action.NIL
    push(paths.frontier, start, _CELL_BITS)
    while paths.frontier.count:
        key = pop(paths.frontier, _CELL_BITS)
        cost, cell = key >> _CELL_BITS, key & (1 << _CELL_BITS) - 1
        row, column = divmod(cell, world.columns)
        for direction in _NEIGHBOUR_ORDER:
            x, y = unit_vector(direction)
            beside = _cell_at(world, column + x, row + y)
            if beside == OFF_SCREEN or (y and paths.sideways_only):
                continue
            if (
                beside != start
                and not paths.blocked[beside]
                and not paths.first_steps[base + beside]
            ):
                first = direction if cell == start else paths.first_steps[base + cell]
                paths.first_steps[base + beside] = first
                push(paths.frontier, cost + 1 << _CELL_BITS | beside, _CELL_BITS)


@kernel
def first_step(world: World, start: int, goal: int) -> int:
    """The direction in which the path between two cells sets out, or NIL if there is none."""
    paths = world.paths
    if start == OFF_SCREEN or goal == OFF_SCREEN or paths.blocked[start]:
        return Action.NIL
    cells = world.columns * world.rows
    stretch = start
    if paths.capacity < cells:
        stretch = start % paths.capacity
        # Charged whether or not it is remembered, as copies must agree on an overload.
        world.work += cells
    if paths.starts[stretch] != start + 1:
        _search(world, start, stretch * cells)
        paths.starts[stretch] = start + 1
    return paths.first_steps[stretch * cells + goal]
