import shutil

import numpy as np
from PIL import Image, ImageSequence
from tests.games.sketches import sketch
from tests.support import fairtick, play

from fairtick_games.animation import MAX_FRAMES, write_gif
from fairtick_games.drawing import draw


def test_a_gif_shows_every_tick_as_it_is_drawn_elsewhere(tmp_path):
    replay, _ = play("random", game="arcade/orchard", max_ticks=12)
    file, out = tmp_path / "match.replay", tmp_path / "new" / "mine.gif"
    file.write_bytes(replay.to_bytes())
    other = shutil.copy(file, tmp_path / "other.replay")
    refusal = fairtick("replay", "gif", file, other, "--out", out, code=1).stderr
    assert "name a folder" in refusal
    assert not out.exists()

    fairtick("replay", "gif", file, "--out", out, "--size", 300, "--pace", 5)
    with Image.open(out) as gif:
        assert gif.info["duration"] == 200
        for frame, state in zip(ImageSequence.Iterator(gif), replay.states(), strict=True):
            board = np.array(draw(state, gif.width // state.game.size[0]), int)
            assert abs(np.array(frame.convert("RGB"))[: len(board)] - board).max() < 32


def test_a_long_match_skips_ticks_but_keeps_its_pace(tmp_path):
    replay, _ = play("idle", game="ptsp/cave-3", max_ticks=MAX_FRAMES + 1)
    write_gif(replay.states(), replay.ticks, tmp_path / "long.gif", side=64)
    with Image.open(tmp_path / "long.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (MAX_FRAMES // 2 + 2, 40)


def test_a_sprite_far_larger_than_its_board_is_drawn_where_it_shows(tmp_path):
    def picture(size):
        sprites = f"ball > Resource color=RED wMult={size} hMult={size}"
        return draw(sketch(tmp_path, "b /  / A", sprites=sprites, mapping="b > ball"), 600)

    red, green, _ = picture(2).getpixel((600, 600))
    assert red > 2 * green
    assert picture(50).getpixel((600, 600)) == picture(0.1).getpixel((600, 600))
