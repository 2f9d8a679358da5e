"""Every example in the README and the docs is run, by the `Reader`, with what its page assumes."""

import json
import shutil
import subprocess
import tomllib

import pytest
from sqlalchemy import select
from tests.containers import BASE_IMAGE, needs_containers
from tests.games.sketches import game_text, write_game
from tests.hosting import Cup, agent
from tests.manual.reader import PAGES, Reader, examples_of, free_port
from tests.postgres import PASSWORD, needs_postgres
from tests.reference import CORPUS, REFERENCE, needs_reference
from tests.support import ROOT, fairtick_json, write_league

from fairtick_games import gvgai_corpus
from fairtick_server.storage.database import open_database
from fairtick_server.storage.tables import attempt_seats

RUN_BY_CI_ITSELF = {"make test\n": ""}
ADMINS_TOKEN = "$FAIRTICK_HOME/admin.token"


@pytest.fixture
def reader(tmp_path):
    """Afterwards, no agent may have forfeited a match."""
    yield Reader(tmp_path)
    database = open_database()
    with database.connect() as connection:
        assert set(connection.scalars(select(attempt_seats.c.ending))) <= {"finished"}
    database.dispose()


@pytest.fixture
def spring(tmp_path):
    league = write_league(tmp_path, agents=["idle", "mcts"], games=["arcade/orchard"], repeats=2)
    league.rename(tmp_path / "spring.toml")


@pytest.fixture
def github(tmp_path_factory, monkeypatch):
    """Has git fetch the GVGAI corpus from a repository here."""
    folder = tmp_path_factory.mktemp("github")
    shutil.copytree(REFERENCE / "vgdl/games", folder / "examples")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in ("init", "add .", "commit --message all", f"tag {gvgai_corpus.COMMIT}"):
        subprocess.run([*git, *words.split()], cwd=folder, check=True, capture_output=True)
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{folder.as_uri()}.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", gvgai_corpus.REPOSITORY)


def page(name):
    return examples_of(f"docs/{name}.md")


def test_every_page_with_examples_has_a_test_of_its_name():
    names = {path.stem.lower().replace("-", "_") for path in PAGES if examples_of(path)}
    assert {f"test_{name}" for name in names} <= globals().keys()


def test_readme(reader):
    # Through the shortcut, which gives the server a free port.
    demo = 'eval "$(make --dry-run --directory "$CHECKOUT" demo | grep -o "fairtick demo.*")"'
    stand_ins = RUN_BY_CI_ITSELF | {"make demo": f"{demo}; stop_server"}
    printed = reader.follow(examples_of("README.md"), stand_ins=stand_ins)
    assert "lefty" in printed
    board = fairtick_json("leaderboard", "demo")
    assert (board["status"], len(board["standings"])) == ("finished", 3)


def test_install(reader):
    # The README's test plays the demo.
    printed = reader.follow(
        page("install"), stand_ins={"fairtick demo": "command fairtick demo --help"}
    )
    assert "Would install fairtick" in printed


def test_agents(reader):
    assert "deep" in reader.follow(page("agents"))


def test_extending(reader):
    """Its game, its agent and its ranking make one league."""
    game, level, righty, listing, ranking, league = (each.code for each in page("extending"))
    files = {"dash.txt": game, "dash_lvl0.txt": level, "righty.py": righty, "dash.toml": league}
    # What installing a package with that listing would leave.
    [(group, names)] = tomllib.loads(listing)["project"]["entry-points"].items()
    (reader.folder / "mine-1.dist-info").mkdir()
    files["mine-1.dist-info/METADATA"] = "Name: mine\nVersion: 1\n"
    files["mine-1.dist-info/entry_points.txt"] = f"[{group}]\nrighty = {names['righty']}\n"
    files["ranked.py"] = (
        f"{ranking}\nfrom fairtick_cli import main\n__name__ == '__main__' and main()"
    )
    for name, text in files.items():
        (reader.folder / name).write_text(text)
    reader.follow([], last="PYTHONPATH=$PWD python ranked.py league run dash.toml --json >board")
    board = json.loads((reader.folder / "board").read_text())
    assert board["note"] == "Points: the mean score in each game."
    assert [(row["agent"], row["points"], row["rank_interval"]) for row in board["standings"]] == [
        ("righty", 3, [1, 1]),
        ("idle", 0, [2, 2]),
    ]


def test_writing_agents(reader):
    first = """
        fairtick serve
        fairtick play examples/flat_search.py arcade/orchard --replay match.replay
    """
    stand_ins = {'clock="standard"': 'clock="standard", max_ticks=3'}
    assert "['loss']" in reader.follow(page("writing-agents"), first=first, stand_ins=stand_ins)


def test_protocol(reader):
    client, *rest = page("protocol")
    (reader.folder / "client.py").write_text(client.code)
    first = "fairtick serve; fairtick play 'cmd:python client.py' arcade/orchard"
    assert '"tick":1' in reader.follow(rest, first=first)


@pytest.mark.usefixtures("spring")
def test_api(reader):
    stand_ins = {'path/to/admin.token)"': f'{ADMINS_TOKEN})"; fairtick league watch spring'}
    printed = reader.follow(page("api"), first="fairtick serve", stand_ins=stand_ins)
    assert "arcade/orchard {" in printed


@pytest.mark.usefixtures("spring")
def test_site(reader):
    reader.follow(page("site"), first="fairtick league run spring.toml")
    assert (reader.folder / "match.gif").read_bytes().startswith(b"GIF")


def test_leagues(reader):
    (reader.folder / "my_agent.py").write_bytes(agent("LEFT"))
    (reader.folder / "folder").mkdir()
    write_game(reader.folder / "folder", game_text(), name="zelda")
    watch = "fairtick league watch spring"
    stand_ins = {
        watch: "",  # further down, once there is a server
        "# likewise resume": f"; fairtick league resume spring; fairtick serve; {watch} #",
        "fairtick league rematches": f"{watch}; fairtick league rematches",
        '"arcade/*"': '"arcade/c*"',  # so that match 17 is the second run's first
        '"ptsp/*"': '"ptsp/cave-3"',
        "kept/1.replay": "kept/17.replay",
    }
    assert "a backup was running" in reader.follow(page("leagues"), stand_ins=stand_ins)
    assert (reader.folder / "17.gif").exists()


@needs_reference
@pytest.mark.usefixtures("github")
def test_head_to_head(reader):
    printed = reader.follow(page("head-to-head"), first="fairtick games import gvgai")
    assert printed.count("Rating") >= 2


@needs_reference
@pytest.mark.usefixtures("github")
def test_vgdl(reader):
    sprites = "floor > Immovable; troll > Chaser stype=avatar colour=RED; avatar > MovingAvatar"
    rules = "avatar wall > stepBack; troll wall > stepBack; troll EOS > stepBack"
    rules += "; troll troll > stepBack; avatar troll > killSprite scoreChange = -1"
    write_game(reader.folder, game_text(sprites, rules), name="maze")
    (reader.folder / "my-games").mkdir()
    write_game(reader.folder / "my-games", game_text())
    assert "gvgai/zelda" in reader.follow(page("vgdl"), last="fairtick games list")


def test_arcade(reader):
    shutil.copytree(ROOT / "tests/games", reader.folder / "tests/games")
    assert "level 4" in reader.follow(page("arcade"))


def test_multi_objective_games(reader):
    reader.follow(page("multi-objective-games"))
    assert (reader.folder / "final/map-1.map").exists()


def test_multi_objective_agents(reader):
    assert "weights" in reader.follow(page("multi-objective-agents"))


@needs_reference
def test_multi_objective_experiments(reader):
    stand_ins = {"MAPS": str(REFERENCE / "ptsp/maps")}
    printed = reader.follow(page("multi-objective-experiments"), stand_ins=stand_ins)
    assert (reader.folder / "multi-objective-results/trial/sweep-concave.png").exists()
    assert printed.count("| 0 / 1 / 0 |") == 6  # one game decides no pair
    assert all(f"| {gene * 14} |" in printed for gene in "123")
    assert "| no | 1358 / 219 / 263 |" in printed


@needs_reference
def test_potential_field(reader):
    shutil.copy(ROOT / "examples/flat_search.py", reader.folder / "my_agent.py")
    printed = reader.follow(page("potential-field"), stand_ins={"GVGAI/examples": str(CORPUS)})
    out = reader.folder / "potential-field-results/trial"
    assert r"| my\_agent | " in printed
    assert "potential-field" in (out / "paper/standings.tex").read_text()
    assert all((out / name).stat().st_size > 5000 for name in ("weights.png", "field.png"))


@needs_reference
def test_portfolio(reader):
    printed = reader.follow(page("portfolio"), stand_ins={"FOLDER": str(REFERENCE)})
    assert printed.count("| aliens | 0% | 100% |") == 2  # a trial plays no game that is set aside
    assert "| thinking | " in printed


@needs_reference
def test_pilot(reader):
    printed = reader.follow(page("pilot"), stand_ins={"FOLDER": str(REFERENCE)})
    assert "damage: lower on 1, higher on 0" in printed


@needs_postgres
def test_operations(reader, postgres, monkeypatch):
    variables = {"PGHOST": str(postgres.folder), "PGUSER": "fairtick", "PGPASSWORD": PASSWORD}
    for name, value in (variables | {"PGDATABASE": "postgres"}).items():
        monkeypatch.setenv(name, value)
    with postgres.database() as empty:
        stand_ins = {
            "postgresql://fairtick:PASSWORD@db.example.org/fairtick": postgres.url("fairtick"),
            "fairtick serve": "fairtick serve; stop_server; unset FAIRTICK_DATABASE_URL",
            "/srv/new": "new",
            "postgresql://...": empty,
        }
        first = f"fairtick league run {write_league(reader.folder)}"
        reader.follow(page("operations"), first=first, stand_ins=stand_ins)
        monkeypatch.setenv("FAIRTICK_DATABASE_URL", empty)
        assert [run["league"] for run in fairtick_json("league", "list")] == ["spring"]
        monkeypatch.delenv("FAIRTICK_DATABASE_URL")


@pytest.mark.usefixtures("spring")
def test_cluster(reader):
    """Its last example is run by tests/test_compose.py."""
    *examples, compose = page("cluster")
    assert "docker compose" in compose.code
    plain, secure = free_port(), f"127.0.0.1:{free_port()}"
    stand_ins = {
        "scheduler --host 127.0.0.1": f"scheduler --host 127.0.0.1:{plain}",
        "tcp://127.0.0.1:8786": f"tcp://127.0.0.1:{plain}",
        "--protocol tls $private": f"--protocol tls --host {secure} $private &",
        "tls://head:8786 $private": f"tls://{secure} --host 127.0.0.1 $private &",
        "serve spring.toml --cluster tls://head:8786": f"serve --cluster tls://{secure}",
    }
    last = "fairtick league run spring.toml"
    assert "Worker tls://" in reader.follow(examples, stand_ins=stand_ins, last=last)


@needs_containers
def test_containers(reader):
    build = f"podman build --pull-never --build-arg BASE={BASE_IMAGE} --network none"
    stand_ins = RUN_BY_CI_ITSELF | {'eval "$(.ci/podman)"': "", "docker build": build}
    assert "finished" in reader.follow(page("containers"), stand_ins=stand_ins)


@needs_containers
def test_competitions(reader):
    (reader.folder / "agent.py").write_bytes(agent("LEFT"))
    token = """python -c 'import csv; print(next(csv.DictReader(open("tokens.csv")))["token"])'"""
    submit = f"FAIRTICK_TOKEN=$({token}) fairtick submit agent.py"
    stand_ins = {"fairtick competition show": f"{submit}; fairtick competition show"}
    reader.follow(page("competitions"), stand_ins=stand_ins)
    assert "Ada King" in (reader.folder / "grades.csv").read_text()


@needs_containers
def test_submitting(reader):
    cup = Cup(reader.folder, ladder={"repeats": 1, "max_ticks": 3})
    cup.database.dispose()
    first = f"""
        fairtick serve
        fairtick new my_folder
        cp my_folder/agent.py my_agent.py
        fairtick new mine --language javascript
        podman build --pull-never --build-arg BASE={BASE_IMAGE} --network none --tag mine mine
        export FAIRTICK_TOKEN={cup.tokens["ada"]}
    """
    stand_ins = {
        "https://arena.example.org": reader.url,
        "competitions/spring": "competitions/cup",
        "fairtick competition standings": "fairtick league watch cup-ladder"
        "; fairtick competition standings",
        "docker save": "podman save",
        "show 12": "show 1",
        "matches 12": "matches 1",
        "submissions/12": "submissions/1",
        "enter 9": "enter 1",
        "log 345": "log 2",
    }
    assert '"kind":"image"' in reader.follow(page("submitting"), first=first, stand_ins=stand_ins)
