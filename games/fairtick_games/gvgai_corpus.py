"""The GVGAI corpus: where it is published, and which games formed each competition set."""

COLLECTION = "gvgai"
REPOSITORY = "https://github.com/GAIGResearch/GVGAI.git"
COMMIT = "e58ff65973"
NOTICE = (
    "These games are copyright the GVGAI authors and licensed under the GNU GPL, version 3 or "
    "later. They are not part of Fairtick."
)
FOLDERS = {"gridphysics": "", "contphysics": "", "2player": "2player"}
"""The folders under the repository's examples/, and where each goes in the collection."""

_ONE_PLAYER_SETS = {
    "2014-training": (
        "aliens boulderdash butterflies chase frogs missilecommand portals sokoban "
        "survivezombies zelda"
    ),
    "2014-validation": (
        "camelRace digdug eggomania firecaster firestorms infection overload pacman "
        "seaquest whackamole"
    ),
    "2014-test": (
        "boulderchase catapults escape jaws labyrinth lemmings plants plaqueattack "
        "roguelike surround"
    ),
    "2015-puzzle-training": (
        "bait boloadventures brainman chipschallenge modality painter realportals "
        "realsokoban thecitadel zenpuzzle"
    ),
    "2015-gecco-test": (
        "cakybaky chopper crossfire defender enemycitadel lasers sheriff solarfox "
        "superman waitforbreakfast"
    ),
    "2015-ceec-validation": (
        "blacksmoke cookmepasta factorymanager gymkhana hungrybirds iceandfire "
        "intersection lasers2 racebet2 tercio"
    ),
}
_TWO_PLAYER_SETS = {
    "2p-training": (
        "akkaarrh asteroids captureflag copsNrobbers gotcha klax samaritan sokoban "
        "steeplechase tron"
    ),
    "2p-2016-cig-test": (
        "egghunt fatty isawsanta mimic reflection trainride treasuremap upgrade-x warzone wheelme"
    ),
}
GAME_SETS = {
    f"{COLLECTION}/{name}": [f"{COLLECTION}/{folder}{game}" for game in games.split()]
    for folder, sets in (("", _ONE_PLAYER_SETS), ("2player/", _TWO_PLAYER_SETS))
    for name, games in sets.items()
}
