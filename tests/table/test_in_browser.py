"""The table and the replay page in a real browser. A test fails if its page logs trouble or asks another site."""

import random

import pytest
from firefox import firefox_page
from pages import ODD, ODD_GAME, bundled, page_of, random_game, scripted
from support import game_from, rules_text
from tables import click_one, play_by_clicks, ready, served

from rulekit.document import bundled_games
from rulekit.engine.replays import read_replay
from rulekit.engine.rules import Setting
from rulekit.report.board import Picture
from rulekit.report.probes import Probes

slow = pytest.mark.slow


@pytest.fixture
def sit(browser):
    contexts, troubles = [], []

    def open_link(link, width=1280):
        contexts.append(context := browser.new_context(viewport={"width": width, "height": 800}))
        page = context.new_page()
        page.on("request", lambda request: request.url.startswith((link, "data:")) or troubles.append(request.url))
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("console", lambda message: "WebSocket" in message.text or troubles.append(message.text))
        page.goto(link)
        page.evaluate("localStorage.setItem('pace', byId('pace').value = 0)")
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert troubles == []


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def standing(page):
    """For each piece's description: the space whose shape holds its centre."""
    return page.evaluate("""() => Object.fromEntries(all('.piece').map((piece) => {
        const box = piece.querySelector('.halo').getBoundingClientRect();
        const under = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        const space = under.map((one) => one.closest('.space')).find(Boolean);
        return [space.firstChild.textContent, piece.firstChild.textContent];
    }))""")


def play_by_keys(page, most=10_000):
    picker = random.Random(1)
    for _ in range(most):
        if not ready(page):
            return
        for _ in range(picker.randint(1, 2)):
            page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")


def test_a_game_is_played_by_clicks_with_reasons_undo_and_a_reload(sit, tmp_path):
    with served("tic_tac_toe", "human", tmp_path / "g.json") as table:
        page = sit(table.link(0, 1))

        def click(space):
            assert ready(page)
            box = page.locator(f"[data-thing='Space:{space}']").bounding_box()
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

        click(5)
        click(5)
        assert "cell.owner == none" in page.locator("#toast code").inner_text()
        click(9)
        assert ready(page) and page.locator(".lit").count() == 7
        page.click("#undo")
        page.locator("[data-thing='Space:9'].lit").wait_for()
        page.fill("#note", "<b>bold</b>")
        page.keyboard.press("Enter")
        page.locator("#log .note").wait_for()
        page.reload()
        assert ready(page) and list(standing(page)) == ["b2"]
        assert "<b>bold</b>" in page.locator("#log").inner_text()
        for space in (1, 2, 3, 8):
            click(space)
        assert not ready(page) and "wins" in page.locator("#result h2").inner_text()
        page.get_by_text("Play again").click()
        page.locator("[data-thing='Space:5'].lit").wait_for()
    assert read_replay(tmp_path / "g-1.json").result["winners"] == [0]


def test_hearts_takes_keys_on_a_phone_and_shows_only_backs_of_others(sit, tmp_path):
    with served("hearts", "human,random", tmp_path / "g.json") as table:
        page = sit(table.link(0), width=360)
        play_by_keys(page, 5)
        assert ready(page) and page.locator(".hand .card[data-thing]").count() == 11
        assert page.locator("#seats .card[data-thing]").count() == 0
        assert "card_" not in page.locator("body").inner_text()
        assert_fits(page)
        assert page.locator("#ticker").bounding_box()["y"] < 800


def test_a_pick_is_made_and_changed_by_clicking_dice(sit, tmp_path):
    with served("yacht", "human", tmp_path / "g.json", players=1) as table:
        page = sit(table.link(0))
        for place in (0, 1, 4, 1):
            assert ready(page)
            page.locator("#middle .die").nth(place).click()
        dice = table.host.match.state.view(0)["dice"]
        assert ready(page) and page.locator(".chosen").count() == 2
        page.get_by_role("button", name="Done").click()
        assert ready(page) and ("p1", f"keep [{dice[0]} {dice[4]}]") in read_replay(tmp_path / "g.json").steps


def test_a_long_story_is_all_there_on_request(visit):
    page = visit(page_of(scripted(bundled("pig"), *["hold"] * 200)), anchor="#999")
    assert page.locator("#log .turn").count() == 150
    page.click("#earlier")
    assert page.locator("#log .turn").count() == 201


def test_text_stays_text(visit):
    page = visit(page_of(random_game(game_from(ODD_GAME))), width=320, anchor="#99")
    page.click("#rules")
    assert ODD in page.locator("#book .lead").inner_text()
    page.click("#book button")
    assert not page.locator("#book").is_visible()
    assert page.locator("h1").inner_text() == ODD and page.title().startswith(ODD)
    assert (page.locator("b, #bold, #slant").count(), page.locator("script").count()) == (0, 2)
    assert "<i id=slant>" in page.locator("#log").inner_text() and ODD in page.locator("#log").inner_text()
    assert_fits(page)


def test_a_replay_steps_by_keyboard_and_keeps_its_step(visit):
    page = visit(page_of(scripted(bundled("tic_tac_toe"), "mark b2", "mark a1", "mark c3")))
    page.evaluate("byId('pace').value = 0")

    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return sorted(standing(page))

    assert after("ArrowLeft") == []
    assert after("ArrowRight") == ["b2"]
    assert after("End") == after("ArrowRight") == after("Space") == ["a1", "b2", "c3"]
    assert after("Shift+ArrowLeft") == ["a1", "b2"]
    page.reload()
    assert after() == ["a1", "b2"]
    assert after("Home") == []
    page.keyboard.press("Space")
    assert page.locator("#play").inner_text() == "Pause"
    page.keyboard.press("Space")
    assert page.locator("#play").inner_text() == "Play"


def test_the_page_turns_parts_as_the_drawing_does_and_has_no_tiny_words(visit):
    game = bundled("fabulantis")
    model, state = game._rules.model, game.start(chance="manual")
    probes = Probes(model)
    for step in range(63):
        state.apply(action := state.actions()[step % len(state.actions())])
        probes.follow(action)
    picture, page = Picture(model, probes.pose()), visit(page_of(state))
    page.keyboard.press("End")
    assert any(picture.pose.angles.values())
    where = "(all) => all.map((one) => one.transform.baseVal[0].matrix).map((at) => [at.e, at.f])"
    shown = [complex(*at) for at in page.eval_on_selector_all(".space", where)]
    assert shown == pytest.approx([space.at for space in picture.spaces], abs=0.3)
    assert page.locator(".path[data-state=open]").count() == sum(path.state == "open" for path in picture.paths)
    assert {space.lower().replace(" ", "_") for space in standing(page)} == {
        state.view(0)[f"p{n}.at"] for n in (1, 2, 3, 4)
    }
    heights = page.evaluate("all('.space text:not(.tiny), .caption').map((one) => one.getBoundingClientRect().height)")
    assert min(heights) >= 7


def test_figures_leave_the_name_of_a_large_space_clear(visit):
    rules = """
        players: 4
        boards: {town: {spaces: {mill: {}, quarry: {}, hall: {}}}}
        state: {Player: {at: Space}}
        turn: |
          choose go(space in town)
          me.at = space
    """
    page = visit(page_of(scripted(game_from(rules), "go mill", *["go quarry"] * 3)), anchor="#99")
    names = [one.bounding_box() for one in page.locator(".space text").all()]
    assert page.locator(".piece").count() == 4
    for figure in (one.bounding_box() for one in page.locator(".piece path").all()):
        assert all(figure["y"] + figure["height"] < name["y"] + name["height"] / 3 for name in names)


def test_each_players_pieces_have_that_players_colour_and_terrains_differ(visit):
    rules = """
        kinds: {Land: [moor, mesa, moss], Unit: {unit: {for: {owner: Player, n: 1..2}}}}
        boards: {map: {grid: [3, 2]}}
        state:
          Space: {land: {type: Land, start: "Land[self.x - 1]"}}
          Unit: {at: {type: Space, start: "map[self.n, self.owner.seat]"}}
        turn: choose wait
    """
    page = visit(page_of(scripted(game_from(rules_text(rules)))))
    assert len(set(page.locator(".as-fill text").all_text_contents())) == 3
    fills = page.eval_on_selector_all(".as-figure path", "(found) => found.map((one) => one.getAttribute('fill'))")
    assert fills == [page.evaluate(f"player({seat}).colour") for seat in (0, 0, 1, 1)]


@pytest.mark.slow
def test_dominoes_lie_end_to_end_as_they_were_laid(visit):
    """The 1-2 fits both ends, so only the game's own list of the ends tells where it went."""
    hands = ["1_3", "1_2", "0_0", "0_1", "0_2", "0_3", "0_4", "2_3", "4_4", "4_5", "4_6", "5_5", "5_6", "6_6"]
    for pip, wanted in (1, "211332"), (2, "133221"):
        state = bundled("dominoes").start(chance="manual")
        for step in [*(f"tile_{tile}" for tile in hands), "open tile_1_3", "lay tile_2_3 3", f"lay tile_1_2 {pip}"]:
            state.apply(step)
        page = visit(page_of(state), anchor="#99", name=f"{pip}.html")
        halves = "(found) => found.map((one) => [one.getBoundingClientRect().x, one.dataset.spots])"
        assert "".join(pips for _, pips in sorted(page.eval_on_selector_all(".line .spots", halves))) == wanted


WHOLE = {"duel": {}, "homestead": {}, "chess": {}, "hearts": {"limit": 1}, "hugo": {}, "fabulantis": {}}


@slow
@pytest.mark.parametrize("name", WHOLE)
def test_a_whole_game_is_played_by_clicks(sit, tmp_path, name):
    bots = "human,casual" if name == "duel" else "human,mcts:20"
    with served(name, bots, tmp_path / "g.json", params=WHOLE[name], backend="native") as table:
        page = sit(table.link(0))
        assert play_by_clicks(page) > 5 and page.locator("#result tr").count() >= 2
    assert read_replay(tmp_path / "g.json").result["outcome"] in ("won", "shared", "no_winner")


@slow
@pytest.mark.parametrize("name", bundled_games())
def test_every_game_opens_and_takes_moves(sit, tmp_path, name):
    bots = "human,casual" if Setting(name).model().player_count > 1 else "human"
    with served(name, bots, tmp_path / "g.json") as table:
        page = sit(table.link(0))
        play_by_clicks(page, 12)
        assert_fits(page)
    assert any(who == "p1" for who, _ in read_replay(tmp_path / "g.json").steps)


@slow
@pytest.mark.parametrize("name", ["hugo", "hearts"])
@pytest.mark.parametrize("way", ["phone", "keys"])
def test_a_whole_game_is_played_another_way(sit, tmp_path, name, way):
    with served(name, "human,random", tmp_path / "g.json", params=WHOLE[name]) as table:
        page = sit(table.link(0), 360 if way == "phone" else 1280)
        (play_by_keys if way == "keys" else play_by_clicks)(page)
        assert page.locator("#result").is_visible()
        assert_fits(page)
    assert read_replay(tmp_path / "g.json").result


@slow
@pytest.mark.parametrize("name", ["hugo", "hearts"])
def test_a_whole_game_is_played_in_firefox(tmp_path, name):
    with (
        served(name, "human,random", tmp_path / "g.json", params=WHOLE[name]) as table,
        firefox_page(tmp_path / "p") as page,
    ):
        page.goto(table.link(0))
        page.evaluate("byId('pace').value = 0")
        play_by_clicks(page)
        assert page.evaluate("byId('result').checkVisibility()") and page.troubles == []
    assert read_replay(tmp_path / "g.json").result


@slow
def test_two_browsers_play_hearts_with_two_bots(sit, tmp_path):
    with served("hearts", "human,random,human,random", tmp_path / "g.json", params={"limit": 1}) as table:
        pages, picker = {seat: sit(table.link(seat)) for seat in (0, 2)}, random.Random(1)
        while not table.host.match.state.over:
            for page in pages.values():
                if page.evaluate("Boolean(table.server && canMove() && !move.waiting)"):
                    click_one(page, picker)
        assert not any(map(ready, pages.values()))
        assert len({page.locator("#result table").inner_text() for page in pages.values()}) == 1
