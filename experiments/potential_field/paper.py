"""What Chu, Harada and Thawonmas report in "Biasing Monte-Carlo Rollouts with Potential Field in
General Video Game Playing" (2015), Tables I and II."""

AGENTS = ("potential-field", "kb-fast-evo", "mcts")

# The percentage of plays that each of the three won.
WINS = {
    "training": {
        "aliens": (100, 100, 96),
        "boulderdash": (8, 0, 4),
        "butterflies": (100, 100, 96),
        "chase": (12, 8, 0),
        "frogs": (24, 24, 8),
        "missilecommand": (56, 64, 36),
        "portals": (20, 24, 8),
        "sokoban": (28, 24, 8),
        "survivezombies": (40, 40, 40),
        "zelda": (4, 0, 4),
    },
    "validation": {
        "camelRace": (16, 40, 12),
        "digdug": (0, 0, 0),
        "firestorms": (8, 0, 0),
        "infection": (76, 84, 84),
        "firecaster": (0, 0, 0),
        "overload": (16, 8, 8),
        "pacman": (0, 0, 0),
        "seaquest": (100, 88, 60),
        "whackamole": (84, 44, 68),
        "eggomania": (16, 0, 0),
    },
}
