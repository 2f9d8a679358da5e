"""What visitors do, in Chromium. Any error in a page's console fails its test."""

import re

import pytest
from playwright.sync_api import expect
from tests.browser import chromium, listening, needs_browser
from tests.containers import needs_containers
from tests.hosting import Cup, agent
from tests.site.support import HOSTILE, import_fixtures, run_league
from tests.support import wait_until, write_agent, write_league

pytestmark = needs_browser

PATIENCE_MS = 240_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path)


@pytest.fixture
def errors():
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, cup, errors):
    """Opens a path in a new browser, with any of Playwright's options for one."""
    contexts = []

    def open_page(path, **options):
        contexts.append(browser.new_context(base_url=url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.on("pageerror", errors.append)
        page.goto(path)
        return page

    with listening(cup.app) as url:
        yield open_page
        for context in contexts:
            context.close()


def picture(page):
    return page.locator(".stage canvas").evaluate("canvas => canvas.toDataURL()")


def sign_in(page, token):
    page.get_by_role("link", name="Sign in").first.click()
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def tab_to(page, name):
    """With nothing but the keyboard."""
    focused = "document.activeElement.ariaLabel ?? document.activeElement.textContent"
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate(focused).strip() == name:
            return
    raise AssertionError(f"the tab key never reaches {name!r}")


def play_by_turns(page, *keys):
    for tick, key in enumerate(keys, 1):
        page.keyboard.press(key)
        expect(page.locator("[data-tick]")).to_have_text(str(tick))


def test_the_keyboard_leads_from_the_leaderboard_to_a_match_and_scrubs_it(cup, visit, tmp_path):
    act = f"self.attach(place=2 * state.tick, note={HOSTILE!r}); return 'RIGHT'"
    entrant = {"name": HOSTILE, "agent": write_agent(tmp_path, "right", act)}
    run_league(cup, agents=["idle", entrant], levels=[0], repeats=1)
    page = visit("/")
    for name in ("Full standings", HOSTILE, "All its matches", "corridor"):
        tab_to(page, name)
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{HOSTILE} in corridor")

    tick, score = page.locator("[data-tick]"), page.locator("[data-score]")
    expect(tick).to_have_text("6")  # it plays by itself, to the end
    last, final_score = picture(page), score.inner_text()
    tab_to(page, "Tick")
    page.keyboard.press("Home")
    expect(tick).to_have_text("0")
    first = picture(page)
    assert (score.inner_text(), first != last, int(final_score) > 0) == ("0", True, True)

    page.get_by_role("slider").fill("4")
    page.get_by_role("button", name="Step back").click()
    expect(tick).to_have_text("3")
    expect(page.locator(".figures dd")).to_have_text(["3", "6", HOSTILE])
    assert picture(page) not in (first, last)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(tick).to_have_text("6")
    assert picture(page) == last
    expect(page.locator(".key")).to_contain_text("wall")


def test_a_game_is_won_by_keyboard_and_its_match_is_then_given_up(cup, visit):
    page = visit("/games")
    page.get_by_role("link", name="concave").click()
    page.wait_for_load_state()
    play_by_turns(page, "ArrowRight", "ArrowDown", "ArrowDown")
    expect(page.get_by_role("status").first).to_have_text("You won! Score: 2")
    wait_until(lambda: page.wait_for_timeout(10) or not cup.app.state.lobby._seats)


def test_ticks_go_on_by_themselves_until_a_pause_and_touch_steers_too(visit):
    phone = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
    page = visit("/games/ptsp/cave-3", **phone)
    page.locator("[data-key=UP]").tap()
    expect(page.locator("[data-tick]")).to_have_text(re.compile(r"\d\d"))
    page.get_by_role("button", name="Pause").tap()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    expect(page.locator(".gauge").first).to_have_text(re.compile(r"fuel4,9\d\d of 5,000"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_two_people_share_a_keyboard(visit):
    page = visit(f"/games/{import_fixtures()}/race")
    page.get_by_label("Speed").select_option("0")
    page.get_by_label("Who has the second seat").select_option("friend")
    play_by_turns(page, *"ddd", *["ArrowRight"] * 4)
    expect(page.get_by_role("status").first).to_have_text("You both won! Score: 2 to 1")


@needs_containers
def test_a_contestant_uploads_an_agent_and_reads_its_log(cup, visit):
    page = visit("/competitions")
    sign_in(page, cup.tokens["ada"])
    assert page.evaluate("[document.cookie, localStorage.length]") == ["", 0]
    content = agent(top=f"print({HOSTILE!r})")
    upload = {"name": "Mine.PY", "mimeType": "text/x-python", "buffer": content}
    page.get_by_label("The agent’s file").set_input_files(upload)  # noqa: RUF001
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("status")).to_contain_text("Checking")
    cup.catch_up()
    expect(page.get_by_role("status")).to_contain_text("Ready")
    expect(page.locator("pre")).to_contain_text(f"{HOSTILE}\nat 0")


def test_an_organiser_launches_pauses_and_cancels_while_a_visitor_watches(cup, visit):
    page = visit("/")
    sign_in(page, cup.tokens["admin"])
    for name in ("first", "second"):
        page.goto("/organise")
        league = write_league(cup.folder, name=name, games=["treasure/convex"], repeats=2)
        page.get_by_label("file").fill(league.read_text())
        page.get_by_role("button", name="Launch").click()
        expect(page.locator("#league-head .badge")).to_have_text("Queued")
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#league-head .badge")).to_have_text("Paused")
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#league-head .badge")).to_have_text("Cancelled")

    visitor = visit("/leagues/first")
    expect(visitor.locator(".progress")).to_have_text("0 of 4 matches")
    visitor.get_by_role("link", name="idle").focus()
    cup.play()
    expect(visitor.locator(".progress")).to_have_text("4 matches")
    assert visitor.evaluate("document.activeElement.textContent") == "idle"
