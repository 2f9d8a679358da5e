"""What the browser is sent to draw."""

import asyncio
import json

import pytest
from sqlalchemy import update
from tests.hosting import Cup
from tests.site.support import Visitor, import_fixtures, run_league

from fairtick.replay import Replay
from fairtick_games.forms import polygons
from fairtick_server.site import streams
from fairtick_server.site.frames import Film
from fairtick_server.storage.tables import replays, runs


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path)


@pytest.fixture
def visitor(cup):
    visitor = Visitor(cup.app)
    visitor.client.headers["Accept"] = "application/json"
    return visitor


def frames_of(visitor):
    return [json.loads(line) for line in visitor.get("/matches/1/frames").text.splitlines()]


def unpacked(frames):
    """Each frame's layers, as docs/site.md says to read them."""
    stamps, layers = [], {}
    for frame in frames:
        stamps += map(json.dumps, frame.get("stamps", []))
        for index, gone, added in frame["changes"]:
            kept = [each for at, each in enumerate(layers.get(index, [])) if at not in gone]
            layers[index] = kept + [(stamps[stamp], *place) for stamp, *place in added]
        yield {index: sorted(layer) for index, layer in layers.items() if layer}


@pytest.mark.parametrize("game", ["arcade/firebreak", "arcade/courier", "ptsp/hall-2"])
def test_frames_add_up_to_the_shapes_of_every_state(cup, visitor, game):
    run_league(cup, agents=["random"], games=[game], levels=[0], repeats=1, max_ticks=40, seed=1)
    replay, frames = Replay.from_bytes(visitor.get("/matches/1/replay").content), frames_of(visitor)
    for state, frame, layers in zip(replay.states(), frames, unpacked(frames), strict=True):
        assert (frame["tick"], frame["scores"]) == (state.tick, [*state.scores])
        assert layers == {
            index: sorted((json.dumps(polygons(*each[:2])), *each[2:]) for each in layer)
            for index, layer in enumerate(state.layers())
            if layer
        }
    assert len(json.dumps(frames[-1])) < len(json.dumps(frames[0])) / 5


def test_a_replay_that_the_engine_does_not_play_says_so(cup, visitor):
    run_league(cup, agents=["idle"], levels=[0], repeats=1)
    replay = Replay.from_bytes(visitor.get("/matches/1/replay").content)
    replay.digests[3] = "0" * 16
    with cup.database.begin() as connection:
        connection.execute(update(replays).values(replay=replay.to_bytes()))
    assert frames_of(visitor)[3:] == [{"error": "The engine and the replay differ at tick 3."}]


def test_the_latest_frames_are_kept_but_only_for_those_who_may_see_them(cup, visitor, monkeypatch):
    run_league(cup, agents=["idle"], levels=[0], repeats=2)
    openings, opening = [], Film.opening
    monkeypatch.setattr(Film, "opening", lambda *given: openings.append(1) or opening(*given))
    monkeypatch.setattr(streams, "MAX_KEPT_REPLAYS", 1)
    assert frames_of(visitor) == frames_of(visitor)
    assert len(openings) == 1
    visitor.get("/matches/2/frames")
    assert (len(frames_of(visitor)), len(openings)) == (21, 3)
    with cup.database.begin() as connection:
        connection.execute(update(runs).values(status="paused"))
    assert visitor.get("/matches/1/frames").json()["code"] == "withheld"


def test_streams_are_capped_and_one_that_nobody_reads_gives_up_its_place(cup, visitor, monkeypatch):
    run_league(cup, agents=["idle"], levels=[0], repeats=1)
    monkeypatch.setattr(streams, "MAX_STREAMS", 1)
    monkeypatch.setattr(streams, "PATIENCE_SECONDS", 0.1)

    async def never(*_):
        await asyncio.Future()

    unread = cup.app.state.streams.respond(b"another", iter([b"\n"]), gzipped=False)
    refusal = visitor.get("/matches/1/frames")
    assert (refusal.status_code, refusal.json()["code"]) == (429, "busy")
    asyncio.run(unread({"type": "http"}, never, never))
    monkeypatch.setattr(streams, "PATIENCE_SECONDS", 600)
    assert len(frames_of(visitor)) == 21


def test_a_seat_that_nobody_plays_is_the_opponents_and_leaving_ends_the_match(visitor):
    start = visitor.post("/keyboard/start", json={"game": f"{import_fixtures()}/race"}).json()
    seat = {"token": start["token"]}

    def tick(*actions):
        return visitor.post("/keyboard/tick", json={**seat, "actions": actions}).json()

    assert tick("NIL", "JUMP")["code"] == "invalid"
    assert [tick("RIGHT", "RIGHT")["frame"]["tick"] for _ in range(2)] == [1, 2]
    assert tick("RIGHT")["frame"]["scores"] == [1, 1]  # a coin was one step away, and it took it
    assert [tick("RIGHT")["outcomes"] for _ in range(2)] == [["win", "win"]] * 2
    visitor.post("/keyboard/leave", json=seat)
    assert "expired" in tick("NIL")["message"]
