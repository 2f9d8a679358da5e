"""The set-up and the results of Perez, Mostaghim, Samothrakis and Lucas, "Multi-Objective Monte
Carlo Tree Search for Real-Time Games", IEEE TCIAIG 7(4), 2015. The routes are the authors' own.
"""

from typing import NamedTuple

MAP_ITERATIONS = 500
SEA_ITERATIONS = 4500
WEIGHTS = {
    "W1": (0.33, 0.33, 0.33),
    "W2": (0.1, 0.3, 0.6),
    "W3": (0.1, 0.6, 0.3),
    "W4": (0.6, 0.1, 0.3),
}


class PaperMap(NamedTuple):
    file: str
    route: str


MAPS = {
    1: PaperMap("ptsp_map01.map", "7 8 11 6 2 1 10 4 0 3 12 5 9"),
    2: PaperMap("ptsp_map02.map", "4 1 2 10 0 3 11 6 9 7 5 8 13 12"),
    3: PaperMap("ptsp_map08.map", "7 2 10 1 6 9 8 5 4 11 3 0 12 13"),
    4: PaperMap("ptsp_map19.map", "9 4 12 6 8 13 7 5 0 2 3 1 11 10"),
    5: PaperMap("ptsp_map24.map", "7 6 9 8 13 5 1 0 3 4 2 10 11 12"),
    6: PaperMap("ptsp_map35.map", "8 9 13 7 4 6 2 0 3 5 1 10 11 12"),
    7: PaperMap("ptsp_map40.map", "2 0 3 7 5 9 8 6 4 1 10 11 12 13"),
    8: PaperMap("ptsp_map45.map", "5 9 13 7 2 0 11 4 3 1 6 8 10 11"),
    9: PaperMap("ptsp_map56.map", "8 12 5 10 0 3 1 2 4 6 7 9 11 13"),
    10: PaperMap("ptsp_map61.map", "8 6 1 3 0 2 5 4 7 9 10 11 12 13"),
}

# Mean time, fuel and damage by map, for W1 to W4.
TABLE_1 = {
    1: ((1654, 131, 846), (1657, 130, 773), (1681, 131, 837), (1649, 132, 833)),
    2: ((1409, 235, 364), (1402, 236, 354), (1416, 219, 360), (1396, 245, 361)),
    3: ((1373, 221, 301), (1378, 211, 268), (1385, 203, 291), (1363, 229, 285)),
    4: ((1383, 291, 565), (1385, 304, 542), (1423, 273, 583), (1388, 309, 559)),
    5: ((1405, 467, 559), (1431, 447, 541), (1467, 411, 567), (1399, 469, 547)),
    6: ((1575, 549, 303), (1626, 540, 286), (1703, 499, 316), (1571, 559, 294)),
    7: ((1434, 599, 284), (1475, 602, 243), (1489, 549, 264), (1407, 618, 270)),
    8: ((1761, 254, 382), (1804, 269, 357), (1826, 230, 392), (1732, 311, 379)),
    9: ((2501, 926, 574), (2503, 921, 524), (2641, 833, 574), (2470, 956, 573)),
    10: ((1430, 630, 205), (1493, 615, 209), (1542, 554, 229), (1378, 663, 202)),
}

# Maps on which the first dominates, neither does and the second does, for W1 to W4. Where the
# printed table contradicts itself, this is its MO-MCTS row.
TABLE_2 = {
    ("mo-mcts", "nsga2-restart"): ((8, 2, 0), (4, 6, 0), (7, 3, 0), (3, 7, 0)),
    ("mo-mcts", "weighted-mcts"): ((8, 2, 0), (10, 0, 0), (8, 2, 0), (10, 0, 0)),
    ("nsga2-restart", "weighted-mcts"): ((8, 2, 0), (4, 2, 4), (9, 1, 0), (4, 3, 3)),
}

# Mean time, fuel and damage of the evolved genome, by map.
TABLE_3 = {
    1: (1619, 130, 744),
    2: (1390, 210, 353),
    3: (1358, 219, 263),
    4: (1360, 282, 540),
    5: (1397, 448, 535),
    6: (1570, 535, 266),
    7: (1401, 563, 230),
    8: (1747, 247, 363),
    9: (2463, 891, 523),
    10: (1418, 623, 197),
}
