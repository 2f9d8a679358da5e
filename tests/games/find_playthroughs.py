"""Finds a winning playthrough for each level of the bundled arcade games.

    python -m tests.games.find_playthroughs [GAME...]

A stored playthrough that still wins is kept, with its figures brought up to date. The others come
from a beam search that knows the seed, and so knows the game's chance in advance.
"""

import argparse
import functools
import hashlib
import itertools
import random
import textwrap
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

import fairtick_games
from fairtick_games import Game, State

FOLDER = Path(__file__).parent / "playthroughs"
ACTIONS = {".": "NIL", "U": "UP", "D": "DOWN", "L": "LEFT", "R": "RIGHT", "X": "USE"}
BEAM_WIDTHS = (10, 30, 100, 300, 1000)

Line = tuple[State, str]  # a state, and the letters that lead to it


def advance(state: State, letter: str, seed: int) -> None:
    """Reseeding on every tick gives a copy the same chance as its original."""
    state.step(ACTIONS[letter], seed=tick_seed(seed, state.tick))


@functools.cache
def tick_seed(seed: int, tick: int) -> int:
    """A game's first draws are alike for neighbouring seeds, so these are far apart."""
    return int.from_bytes(hashlib.sha256(f"{seed} {tick}".encode()).digest()[:6])


def replay(game: Game, seed: int, letters: str) -> State:
    state = game.start(seed)
    for letter in "".join(letters.split()):
        advance(state, letter, seed)
    return state


def search(game: Game, seed: int, width: int) -> str | None:
    """The letters of a win, if a beam of this width finds one."""
    shuffler = random.Random(seed)
    visits: Counter[object] = Counter()
    boards: set[int] = set()
    beam: list[Line] = [(game.start(seed), "")]
    while beam:
        lines = []
        for state, letters in beam:
            for letter, action in ACTIONS.items():
                if action == "NIL" or action in state.actions:
                    child = state.copy()
                    advance(child, letter, seed)
                    if child.outcomes == ("win",):
                        return letters + letter
                    if not child.over:
                        lines.append((child, letters + letter))
        shuffler.shuffle(lines)
        beam = list(itertools.islice(unseen(ranked(lines, visits), boards), width))
    return None


def ranked(lines: list[Line], visits: Counter[object]) -> list[Line]:
    """Interleave the scores, the best most often, since a high score may be a dead end.

    Within a score, an avatar comes first if it has seldom been in its place.
    """
    by_score = defaultdict(list)
    for line in lines:
        avatar, score = line[0].avatar(), line[0].scores[0]
        place = (score, avatar["type"], *avatar["position"], str(avatar["resources"]))
        by_score[score].append((visits[place], line))
        visits[place] += 1
    turns = [
        (turn * standing, line)
        for standing, score in enumerate(sorted(by_score, reverse=True), start=1)
        for turn, (_, line) in enumerate(sorted(by_score[score], key=itemgetter(0)), start=1)
    ]
    return [line for _, line in sorted(turns, key=itemgetter(0))]


def unseen(lines: list[Line], boards: set[int]) -> Iterator[Line]:
    """The lines whose boards are new, each of which is added to `boards` as it is taken."""
    for line in lines:
        board = hash((line[0].scores, frozenset(line[0].board())))
        if board not in boards:
            boards.add(board)
            yield line


def find_win(game: Game) -> tuple[int, str]:
    for seed, width in enumerate(BEAM_WIDTHS, start=1):
        if letters := search(game, seed, width):
            return seed, letters
    raise SystemExit(f"found no win for {game.name}, level {game.level}")


def path_of(name: str) -> Path:
    return FOLDER / f"{name.removeprefix('arcade/')}.toml"


def stored(name: str) -> dict[str, Any]:
    """A game's playthroughs, under `level0`, `level1` and so on."""
    path = path_of(name)
    return tomllib.loads(path.read_text()) if path.exists() else {}


def record(game: Game) -> str:
    """A level's table for the playthrough file."""
    old = stored(game.name).get(f"level{game.level}")
    if old and replay(game, old["seed"], old["actions"]).outcomes == ("win",):
        seed, letters = old["seed"], "".join(old["actions"].split())
    else:
        seed, letters = find_win(game)
    end = replay(game, seed, letters)
    print(f"{game.name}, level {game.level}: {end.scores[0]} points in {end.tick} ticks")
    return (
        f"[level{game.level}]\nseed = {seed}\nticks = {end.tick}\nscore = {end.scores[0]}\n"
        f'digest = "{end.digest()}"\nactions = """\n{textwrap.fill(letters[: end.tick], 100)}"""\n'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", default=["arcade/*"], metavar="GAME")
    key = ", ".join(f"{letter} {action}" for letter, action in ACTIONS.items())
    header = f"# Written by find_playthroughs.py. One letter a tick: {key}\n"
    for pattern in parser.parse_args().games:
        for source in fairtick_games.find(pattern, base=None):
            tables = [record(source.load(level)) for level in source.levels]
            path_of(source.name).write_text("\n".join([header, *tables]))


if __name__ == "__main__":
    main()
