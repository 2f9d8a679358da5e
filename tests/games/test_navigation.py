import numpy as np
import pytest
from scipy.sparse import dok_array
from scipy.sparse.csgraph import dijkstra
from tests.games.maps import game_on, ground

from fairtick_games.ptsp.engine.layout import Terrain
from fairtick_games.ptsp.navigation import STEPS, Navigation


@pytest.mark.parametrize("lava_cost", [1, 2.5, 100])
def test_distances_are_those_of_a_textbook_search_and_arrivals_lead_home(lava_cost):
    pixels = ground(120, 90)
    pixels[:60, 50], pixels[30:, 70:95], pixels[70, :25] = Terrain.WALL, Terrain.LAVA, Terrain.WALL
    navigation = Navigation(game_on(pixels, (20, 20), [(110, 80)]).rules, lava_cost)
    for _ in navigation.survey():
        pass
    source, links = navigation.cells[0], navigation._links
    distances, arrivals = navigation.paths(source)

    nodes = np.arange(distances.size).reshape(distances.shape)
    graph = dok_array((nodes.size, nodes.size))
    for *cell, step in np.argwhere(np.isfinite(links)):
        graph[nodes[*cell], nodes[*np.add(cell, STEPS[step])]] = links[*cell, step]
    assert (distances.ravel() == dijkstra(graph, indices=nodes[source])).all()

    cell = navigation.start_cell
    while arrivals[cell]:
        cell = tuple(np.subtract(cell, STEPS[arrivals[cell] - 1]))
    assert cell == source
