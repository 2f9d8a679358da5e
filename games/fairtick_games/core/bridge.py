"""The entry points behind `Game` and `State`.

Each one restores the snapshot that it is given before it does anything else, and holds the
interpreter's lock throughout, so states that share a model never meet, even across threads.
"""

from fairtick_games.core.chance import draw_below, draw_bits, mix, reseed
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import KEEP_CHANCE, Canvas, Generator, Model, Status, Survey
from fairtick_games.core.model import advance, fingerprint, measure, restore, save, start, survey
from fairtick_games.core.pointers import address_of

_SUBJECT = "the game interface"


@entry(_SUBJECT)
def first_snapshot(model: Model, snapshot: Status, room: int) -> int:
    """With no room, start the game and return the room needed; with that room, save it."""
    if room:
        save(model, address_of(snapshot))
    else:
        start(model)
    return measure(model)


@entry(_SUBJECT)
def step_snapshot(model: Model, snapshot: Status, room: int, codes: int, seed: int) -> int:
    """Advance a snapshot in place; `codes` holds one byte per player.

    Returns whether the game is over or, with the snapshot untouched, the room that it needs.
    """
    restore(model, address_of(snapshot))
    if seed != KEEP_CHANCE:
        reseed(model.chance, seed)
    if not model.over:
        for seat in range(model.player_count):
            model.players[seat].action = codes >> 8 * seat
    advance(model)
    size = measure(model)
    if size > room:
        model.steps -= 1
        return size
    save(model, address_of(snapshot))
    return model.over


@entry(_SUBJECT)
def digest_snapshot(model: Model, snapshot: Status) -> int:
    restore(model, address_of(snapshot))
    return mix(fingerprint(model), model.tick + 1)


@entry(_SUBJECT)
def survey_snapshot(model: Model, snapshot: Status, request: int, report: Survey) -> None:
    restore(model, address_of(snapshot))
    survey(model, request, report)


@entry(_SUBJECT)
def paint_grid(
    model: Model, snapshot: Status, request: int, report: Survey, canvas: Canvas
) -> None:
    """Mark each sighting's cell, and the next column and row where it is not aligned."""
    restore(model, address_of(snapshot))
    survey(model, request, report)
    per_pixel = 1 / model.block
    for index in range(report.count):
        sighting = report.sightings[index]
        if sighting.x <= -model.block or sighting.y <= -model.block:
            continue
        # Half a pixel keeps the product clear of whole numbers, and is cheaper than dividing.
        left, top = int((sighting.x + 0.5) * per_pixel), int((sighting.y + 0.5) * per_pixel)
        right = min(left + (sighting.x > left * model.block), model.columns - 1)
        bottom = min(top + (sighting.y > top * model.block), model.rows - 1)
        if left <= right and top <= bottom:
            upper = (sighting.type * model.rows + top) * model.columns
            lower = upper + (bottom - top) * model.columns
            canvas.cells[upper + left] = canvas.cells[upper + right] = 1
            canvas.cells[lower + left] = canvas.cells[lower + right] = 1


@kernel
def _act_at_random(model: Model, generator: Generator) -> None:
    for seat in range(model.player_count):
        choices = model.action_lists[model.players[seat].action_list]
        model.players[seat].action = choices.codes[draw_below(generator, choices.count)]


@entry(_SUBJECT)
def roll_out(model: Model, snapshot: Status, generator: Generator, count: int, depth: int) -> None:
    """The benchmark's workload: `count` times, copy and play up to `depth` random actions."""
    for _ in range(count):
        restore(model, address_of(snapshot))
        reseed(model.chance, draw_bits(generator, 48))
        for _ in range(depth):
            _act_at_random(model, generator)
            advance(model)
            if model.over:
                break


GAME_ENTRIES = (first_snapshot, step_snapshot, digest_snapshot, survey_snapshot, paint_grid)
