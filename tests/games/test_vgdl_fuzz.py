"""Random games, and damaged ones: each is refused or plays, and shortcuts change nothing.

Every index in the engine is checked, so a read out of bounds would show here as an IndexError.
FAIRTICK_FUZZ_CASES sets how many of each kind are tried.
"""

import os
import random

import pytest
from tests.games.sketches import game_text, write_game

import fairtick_games
from fairtick_games import GameError
from fairtick_games.vgdl.classes import SPRITE_CLASSES
from fairtick_games.vgdl.effects import COMMON_PARAMETERS, EFFECT_NAMES, EFFECTS
from fairtick_games.vgdl.loader.termination_set import TERMINATIONS

CASES = int(os.environ.get("FAIRTICK_FUZZ_CASES", "400"))
NAMES = ["wall", "hero", "rival", "a", "b", "c", "d", "group"]
AVATARS = [name for name in SPRITE_CLASSES if name.endswith("Avatar")]
STILL = ["Immovable", "Passive", "Resource", "Portal"] * 8
EXTREMES = ["0", "-1", "1000000", "-1000000", "1e-6", "32768", "65536", "999999999", "NaN"]
TYPE_WORDS = ("type", "resource", "ammo", "spawnpoint", "spawnbehind")


def random_value(chance, word):
    if word == "ftype":
        return chance.choice(list(EFFECT_NAMES))
    if word == "physicstype":
        return "CONT"
    if any(part in word.lower() for part in TYPE_WORDS) and word != "killResource":
        return chance.choice(NAMES[:-1])
    if "orientation" in word:
        return chance.choice(["UP", "DOWN", "LEFT", "RIGHT", "NIL"])
    if chance.random() < 0.03:
        return chance.choice(EXTREMES)
    return chance.choice(["True", "True", "1", "2", "3", "0.4", "1,-1"])


def settings(chance, words, share):
    wanted = [word for word in words if "type" in word.lower() or "esource" in word]
    wanted += [word for word in words if chance.random() < share or word == "spawnPoint"]
    if chance.random() < 0.9:
        wanted = [word for word in wanted if word != "physicstype"]
    return " ".join(f"{word}={random_value(chance, word)}" for word in wanted)


def random_game(chance):
    def sprite(name, classes):
        word = chance.choice(classes)
        return f"{name} > {word} {settings(chance, SPRITE_CLASSES[word].parameters, 0.08)}"

    def rule():
        word, effect = chance.choice(list(EFFECT_NAMES.items()))
        second = chance.choice([*NAMES, *NAMES, "EOS", "TIME"])
        words = [*EFFECTS[effect].parameters, *COMMON_PARAMETERS]
        extra = "timer=3 repeating=True stypeTo=a stype=b" * (
            second == "TIME" or word == "addTimer"
        )
        return f"{chance.choice(NAMES)} {second} > {word} {extra} {settings(chance, words, 0.3)}"

    others = [name for name in SPRITE_CLASSES if name not in AVATARS] + STILL
    players = chance.choice([1, 1, 2])
    sprites = [sprite("a", others), sprite("b", others), "group >"]
    sprites += [f"  {sprite(name, others)}" for name in "cd"]
    sprites += [sprite("hero", AVATARS), sprite("rival", AVATARS)]
    ending, (_, words) = chance.choice(list(TERMINATIONS.items()))
    text = game_text(
        root=f"square_size={chance.choice([1, 7, 20])} no_players={players} no_counters=2 obs=wall",
        sprites="\n".join(sprites),
        rules="\n".join(rule() for _ in range(chance.randint(1, 12))),
        mapping="a > a; b > b; c > c; d > d a; 1 > hero; 2 > rival",
        endings=f"{ending} limit={30 if ending == 'Timeout' else -1} {settings(chance, words, 0)}",
    )
    cells = ["1", "2", *chance.choices("wabcd    ", k=28)]
    chance.shuffle(cells)
    return text, "\n".join("".join(cells[start : start + 6]) for start in range(0, 30, 6))


def course(game, seed, distract=False):
    chance, state, digests = random.Random(seed), game.start(seed), []
    while not state.over and state.tick < 40 and len(state.snapshot) < 30_000:
        if distract:
            state.copy().step(["USE"] * game.players)
        state.step([chance.choice(game.action_names) for _ in range(game.players)])
        digests.append((state.digest(), state.events))
    state.observe(), state.shapes(), state.grid()
    return digests


def without_shortcuts(game):
    """A timer that never fires, but could move anything, leaves no sprite fixed or resting."""
    definition = game.definition()
    number = len(definition["interactions"])
    definition["interactions"].append({"effect": "REVERSE_DIRECTION"})
    definition["timers"] += [[index, number, 10**9] for index in range(len(definition["types"]))]
    return fairtick_games.from_definition(definition)


def test_random_games_play_the_same_without_shortcuts_and_beside_other_states(tmp_path):
    played = 0
    for seed in range(CASES):
        try:
            game = fairtick_games.load(write_game(tmp_path, *random_game(random.Random(seed))))
        except GameError:
            continue
        played += 1
        expected, found = course(without_shortcuts(game), seed), course(game, seed, distract=True)
        assert found[: len(expected)] == expected, f"seed {seed}"
    assert played > CASES / 3


def damage(chance, text, debris):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(text) + 1)
        text = text[:start] + chance.choice(debris) + text[start + chance.choice([0, 0, 1, 9]) :]
    return text


def test_damaged_files_are_refused_or_play(tmp_path):
    debris = [*" \t\n\r=>#,\0é\u2028", "", " = ", "\n  SpriteSet\n", " EOS ", " TIME ", *EXTREMES]
    sources, refused = fairtick_games.find("arcade/*"), 0
    for seed in range(CASES):
        chance = random.Random(seed)
        text, level = (path.read_text() for path in chance.choice(sources).files(0))
        path = write_game(tmp_path, damage(chance, text, debris), damage(chance, level, debris))
        faulty = any(finding.severity == "error" for finding in fairtick_games.check(path))
        try:
            course(fairtick_games.load(path), seed)
        except GameError:
            refused += 1
            assert faulty, f"seed {seed}"
        else:
            assert not faulty, f"seed {seed}"
    assert 0 < refused < CASES


def test_damaged_definitions_are_refused_or_play(tmp_path):
    def spoil(chance, value):
        if isinstance(value, dict | list) and value and chance.random() < 0.93:
            key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value[key] = spoil(chance, value[key])
            return value
        return chance.choice([0, 1, 2, 3, 255, -1, 10**9, None, [], [1], {}, "CHASER", "ADD_TIMER"])

    games, refused = [source.load() for source in fairtick_games.find("arcade/*")], 0
    for seed in range(CASES):
        chance = random.Random(seed)
        try:
            game = fairtick_games.from_definition(spoil(chance, chance.choice(games).definition()))
        except GameError:
            refused += 1
        else:
            course(game, seed)
    assert 0 < refused < CASES


def with_timer(*interactions):
    definition = fairtick_games.load("arcade/orchard").definition()
    return definition | {
        "interactions": interactions,
        "collisions": [],
        "timers": [[1, 0, 0]],
    }


@pytest.mark.parametrize(
    ("interaction", "message"),
    [
        ({"effect": "KILL_SPRITE", "subtract": True}, "killSprite has no parameter subtract"),
        ({"effect": "UNDO_ALL", "repeating": True}, "a repeating timer has no delay"),
        ({"effect": "UNDO_ALL", "score": ["x"] * 10**5}, r"at interactions\.0\.score\.0"),
        (dict.fromkeys(map(str, range(20_000))), "20,001 of its values are wrong"),
    ],
)
def test_a_definition_that_no_file_could_give_is_refused(interaction, message):
    with pytest.raises(GameError, match=message):
        fairtick_games.from_definition(with_timer(interaction))


def test_the_longest_chain_of_timers_runs_to_its_end():
    chain = [{"effect": "ADD_TIMER", "scheduled": number + 1} for number in range(1023)]
    state = fairtick_games.from_definition(
        with_timer(*chain, {"effect": "UNDO_ALL", "score": [7]})
    ).start()
    state.step("NIL")
    assert state.scores == (7,)
