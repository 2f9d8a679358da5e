"""Pareto fronts, their hypervolume, and the choice of one of their points."""

import math

from fairtick_agents.pareto.layout import MAX_POINTS, Front, Fronts, Judge, Rule, Vector
from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.core.layout import MAX_OBJECTIVES


@inlined
def covers(one: Vector, other: Vector) -> bool:
    """Whether `one` dominates or equals `other`."""
    a, b = one.values, other.values
    return (a[0] >= b[0]) & (a[1] >= b[1]) & (a[2] >= b[2])


@inlined
def dominates(one: Vector, other: Vector) -> bool:
    return covers(one, other) & (not covers(other, one))


@inlined
def copy_vector(target: Vector, source: Vector) -> None:
    for objective in range(MAX_OBJECTIVES):
        target.values[objective] = source.values[objective]


@kernel
def _new_point(fronts: Fronts) -> int:
    """Returns 0 if memory has run out."""
    index = fronts.free
    if index:
        fronts.free = fronts.points[index].next
        return index
    if fronts.used + 1 == MAX_POINTS:
        return 0
    fronts.used += 1
    return fronts.used


@kernel
def offer(fronts: Fronts, front: Front, reward: Vector, choice: int) -> bool:
    """Add a reward and drop the members that it dominates, unless a member covers it."""
    index = front.first
    while index:
        if covers(fronts.points[index].reward, reward):
            return False
        index = fronts.points[index].next
    new = _new_point(fronts)
    if not new:
        return False

    # Point 0 stands in as the list's head, so that the first member is no special case.
    previous = place = fronts.points[0]
    previous.next = front.first
    while previous.next:
        index = previous.next
        member = fronts.points[index]
        if covers(reward, member.reward):
            previous.next, member.next, fronts.free = member.next, fronts.free, index
        else:
            previous = member
            if member.reward.values[2] >= reward.values[2]:
                place = member
    point = fronts.points[new]
    copy_vector(point.reward, reward)
    point.choice, point.next, place.next = choice, place.next, new
    front.first = fronts.points[0].next
    return True


@kernel
def _add_corner(fronts: Fronts, count: int, x: float, y: float) -> float:
    """Keep the staircase in order of falling x, and return the area under it."""
    stairs, index = fronts.staircase, count
    while index > 0 and stairs[index - 1].x < x:
        stairs[index].x, stairs[index].y = stairs[index - 1].x, stairs[index - 1].y
        index -= 1
    stairs[index].x, stairs[index].y = x, y
    area, height = 0.0, 0.0
    for index in range(count + 1):
        area += stairs[index].x * max(stairs[index].y - height, 0.0)
        height = max(height, stairs[index].y)
    return area


@kernel
def hypervolume(fronts: Fronts, front: Front) -> float:
    """From the origin. It sweeps down the last objective, adding a slab for each point."""
    volume, area, count, index = 0.0, 0.0, 0, front.first
    while index:
        values = fronts.points[index].reward.values
        if min(values[0], values[1], values[2]) > 0:
            wider = _add_corner(fronts, count, values[0], values[1])
            volume += (wider - area) * values[2]
            area, count = wider, count + 1
        index = fronts.points[index].next
    return volume


@kernel
def weighted_sum(judge: Judge, reward: Vector) -> float:
    total = 0.0
    for objective in range(judge.objective_count):
        total += judge.weights.values[objective] * reward.values[objective]
    return total


@kernel
def _closeness(judge: Judge, reward: Vector) -> float:
    total = 0.0
    for objective in range(judge.objective_count):
        total -= (judge.weights.values[objective] - reward.values[objective]) ** 2
    return total


@kernel
def choose(fronts: Fronts, front: Front, judge: Judge, rule: int) -> int:
    """The choice of the point that suits the judge's weights best, or 0 from an empty front."""
    chosen, best, index = 0, -math.inf, front.first
    while index:
        point = fronts.points[index]
        if rule == Rule.EUCLIDEAN:
            value = _closeness(judge, point.reward)
        else:
            value = weighted_sum(judge, point.reward)
        if value > best:
            chosen, best = point.choice, value
        index = point.next
    return chosen
