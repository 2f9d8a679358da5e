"""Walking to what the knowledge base says is worth visiting."""

from fairtick_agents.search.features import cell_of
from fairtick_agents.search.knowledge import play_and_learn
from fairtick_agents.search.simulation import outcome_sign
from fairtick_agents.search.tree_layout import MAX_GRID_CELLS, Lore, TreeSearch
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import ALL_CATEGORIES, HIDING_SHIFT, Category, Model
from fairtick_games.core.model import survey

NO_ROUTE = -1
_CLOSED, _GOOD, _UNKNOWN = 1, 2, 4
_BUMPS_PER_PASS = 10  # a type counts as a wall when it stops the avatar this much more often


@kernel
def _mark_for(lore: Lore) -> int:
    if lore.featured and lore.total_gain > 0:
        return _GOOD
    if lore.total_gain < 0 or lore.bumps > _BUMPS_PER_PASS * lore.passes:
        return _CLOSED
    return _UNKNOWN if lore.featured and lore.events == 0 else 0


@kernel
def _mark_cells(search: TreeSearch, model: Model, start: int) -> None:
    marks, report, scale = search.route.marks, search.report, 1 / model.block
    for cell in range(model.columns * model.rows):
        marks[cell] = 0
    others = ALL_CATEGORIES & ~(1 << Category.AVATAR | 1 << Category.FROM_AVATAR)
    survey(model, others | 1 << HIDING_SHIFT + search.seat, report)
    for index in range(report.count):
        sighting = report.sightings[index]
        x, y = cell_of(sighting.x, scale), cell_of(sighting.y, scale)
        if 0 <= x < model.columns and 0 <= y < model.rows:
            lore = search.knowledge.lore[sighting.type]
            if y * model.columns + x == start and lore.featured and lore.events == 0:
                lore.events = 1  # reached, and nothing came of it
            marks[y * model.columns + x] |= _mark_for(lore)


@kernel
def _first_step(search: TreeSearch, model: Model, start: int) -> int:
    """Breadth first, to the nearest good sprite or, failing that, the nearest unknown one."""
    route, to_unknown = search.route, NO_ROUTE
    route.queue[0] = start
    route.marks[start] |= _CLOSED
    head, tail = 0, 1
    while head < tail:
        cell = route.queue[head]
        head += 1
        for choice in range(search.action_count):
            x = cell % model.columns + search.actions[choice].x
            y = cell // model.columns + search.actions[choice].y
            beside = y * model.columns + x
            inside = 0 <= x < model.columns and 0 <= y < model.rows
            if not inside or route.marks[beside] & _CLOSED:
                continue
            first = choice if cell == start else route.first_choices[cell]
            if route.marks[beside] & _GOOD:
                return first
            if route.marks[beside] & _UNKNOWN and to_unknown == NO_ROUTE:
                to_unknown = first
            route.marks[beside] |= _CLOSED
            route.first_choices[beside] = first
            route.queue[tail] = beside
            tail += 1
    return to_unknown


@kernel
def step_toward_target(search: TreeSearch, model: Model) -> int:
    """The first step of a path, if there is one and a trial of it does not lose; else NO_ROUTE."""
    x, y = search.features.avatar_x, search.features.avatar_y
    on_board = 0 <= x < model.columns and 0 <= y < model.rows
    if not on_board or model.columns * model.rows > MAX_GRID_CELLS or search.calls_left < 1:
        return NO_ROUTE
    _mark_cells(search, model, y * model.columns + x)
    choice = _first_step(search, model, y * model.columns + x)
    if choice != NO_ROUTE:
        play_and_learn(search, model, choice)
    return NO_ROUTE if outcome_sign(search, model) < 0 else choice
