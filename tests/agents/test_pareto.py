"""The compiled fronts, hypervolume and sorting, against moocore."""

import moocore
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairtick_agents.pareto import fronts, survival, variation
from fairtick_agents.pareto.layout import Evolution, Vector, VectorSearch
from fairtick_games.core.compiled import entry
from fairtick_games.core.records import allocate

# Small whole numbers give ties and repeats, and points on or behind the reference.
VALUES = st.integers(-1, 4).map(float) | st.integers(-1000, 9000).map(lambda each: each / 1024)
POINTS = st.sampled_from([2, 3]).flatmap(
    lambda count: st.lists(st.tuples(*[VALUES] * count), min_size=2, max_size=60)
)
examples = settings(derandomize=True, max_examples=200, deadline=None)


@entry("the tests of fronts")
def offer_and_measure(search: VectorSearch, reward: Vector) -> tuple[bool, float]:
    accepted = fronts.offer(search.fronts, search.best, reward, 0)
    return accepted, fronts.hypervolume(search.fronts, search.best)


@entry("the tests of fronts")
def rank(search: Evolution, count: int, objective_count: int) -> None:
    survival.rank(search, count, objective_count)


@entry("the tests of fronts")
def vary(search: Evolution, crossing: bool) -> None:
    if crossing:
        variation.cross(search, search.individuals[0], search.individuals[1])
    else:
        variation.mutate(search, search.individuals[0])


def members(search, objectives):
    found, index = [], search.best.first
    while index:
        found.append(tuple(search.fronts.points[index].reward.values[:objectives]))
        index = search.fronts.points[index].next
    return sorted(found)


@examples
@given(POINTS)
def test_a_front_and_its_hypervolume_agree_with_moocore_after_every_offer(points):
    search, reward, objectives = allocate(VectorSearch), Vector(), len(points[0])
    before = []
    for count, point in enumerate(points, 1):
        reward.values[:] = (*point, 1.0)[:3]
        accepted, volume = offer_and_measure.load()(search, reward)
        offered = np.array(points[:count])
        front = sorted(map(tuple, moocore.filter_dominated(offered, maximise=True).tolist()))
        assert members(search, objectives) == front
        assert accepted == (front != before)
        assert volume == pytest.approx(moocore.hypervolume(offered, ref=0, maximise=True))
        before = front


def ranked(points, size):
    search = allocate(Evolution)
    search.size = size
    for index, point in enumerate(points):
        search.order[index], search.individuals[index].reward.values[:] = index, (*point, 1.0)[:3]
    rank.load()(search, len(points), len(points[0]))
    return search.order[: len(points)], search.individuals


@examples
@given(POINTS)
def test_layers_agree_with_moocore_and_the_best_come_first(points):
    order, individuals = ranked(points, len(points) // 2)
    layers = moocore.pareto_rank(np.array(points), maximise=True)
    layers -= layers.min()
    assert [individuals[index].layer for index in range(len(points))] == layers.tolist()
    assert layers[order].tolist() == sorted(layers)


def test_the_last_layer_is_cut_by_crowding_distance():
    order, individuals = ranked([(1, 9), (0, 10), (2, 8), (10, 0), (6, 4)], 4)
    assert [individuals[index].crowding for index in (0, 2, 4)] == pytest.approx([0.4, 1.0, 1.6])
    assert (set(order[:2]), order[2:]) == ({1, 3}, [4, 2, 0])


def varied(crossing, first, second):
    search, children = allocate(Evolution), []
    search.depth_limit, search.action_count, search.chance.state = 10, 6, 7
    for _ in range(3000):
        search.individuals[0].genes[:10] = [first] * 10
        search.individuals[1].genes[:10] = [second] * 10
        vary.load()(search, crossing)
        children += zip(*(search.individuals[at].genes[:10] for at in (0, 1)), strict=True)
    changed = np.array([pair for pair in children if pair[0] != first])
    assert 0 <= changed.min() <= changed.max() <= 6
    return len(changed) / len(children), changed


def test_crossover_spreads_children_as_its_distribution_says():
    rate, children = varied(True, 2.5, 3.5)
    spreads = np.abs(children[:, 0] - children[:, 1])
    assert rate == pytest.approx(0.5, abs=0.02)
    # Below 1, the spread's distribution function is half its sixteenth power.
    for spread in (0.9, 0.95, 1):
        assert (spreads < spread).mean() == pytest.approx(spread**16 / 2, abs=0.02)
    assert children.mean(axis=0) == pytest.approx([3, 3], abs=0.02)
    varied(True, 0.001, 5.999)


def test_mutation_moves_one_gene_as_its_distribution_says():
    rate, children = varied(False, 3.0, 3.0)
    assert rate == pytest.approx(0.1, abs=0.01)
    assert np.abs(children[:, 0] - 3).mean() == pytest.approx(6 / 22, rel=0.06)
    assert children[:, 0].mean() == pytest.approx(3, abs=0.03)
    varied(False, 0.001, 0.0)
