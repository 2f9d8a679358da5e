"""Writes small VGDL games for tests."""

import textwrap

import fairtick_games

BLOCK = 10


def game_text(sprites="", rules="", mapping="", endings="", root=f"square_size={BLOCK}"):
    """Lines of a section are separated by newlines or by semicolons."""
    sections = {
        "SpriteSet": sprites,
        "InteractionSet": rules,
        "LevelMapping": mapping,
        "TerminationSet": endings or "Timeout limit=1000",
    }
    text = f"BasicGame {root}\n"
    for heading, body in sections.items():
        lines = textwrap.dedent(body).strip("\n").replace("; ", "\n")
        text += f"  {heading}\n" + textwrap.indent(lines + "\n" * bool(lines), "    ")
    return text


def write_game(folder, text, level="A", name="game"):
    """Rows of the level are separated by newlines or by slashes."""
    path = folder / f"{name}.txt"
    path.write_text(text, encoding="utf-8", newline="")
    (folder / f"{name}_lvl0.txt").write_text(level.replace("/", "\n"), encoding="utf-8", newline="")
    return path


def sketch(folder, level, seed=1, **sections):
    return fairtick_games.load(write_game(folder, game_text(**sections), level)).start(seed)


def play(state, actions):
    for action in actions.split():
        state.step(action.split("+"))
    return state


def index_of(state, name):
    return [look.name for look in state.game.legend].index(name)


def places(state, name):
    return [(x, y) for index, x, y in state.board() if index == index_of(state, name)]
