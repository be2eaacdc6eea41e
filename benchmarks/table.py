"""How long a move takes to show at the table, early and late in a game.

    python benchmarks/table.py [GAME...]

A person clicks at random against random bots, in headless Chromium on loopback. The time runs from the mouse's release
to the animation frame that first shows the move. That move is drawn at the normal pace, with its cards in flight, and
the bots' moves at once. For a late game, random players make up to 3,000 steps beforehand.
"""

import random
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from tables import click_one, ready, served

import rulekit
from rulekit.engine.replays import Replay

GAMES = {"hearts": {"limit": 1000}, "fabulantis": {}, "chess": {}, "pig": {"target": 10_000}}
MOVES, LONG = 30, 3000
CLOCK = """() => {
    window.times = [];
    let clicked = 0;
    const plain = show;
    addEventListener("pointerup", () => {
        clicked = performance.now();
        byId("pace").value = 700;
    }, true);
    show = (...given) => {
        plain(...given);
        byId("pace").value = 0;
        playOn();
        const since = clicked;
        clicked = 0;
        if (since) requestAnimationFrame(() => times.push(performance.now() - since));
    };
}"""


def long_game(name):
    """The longest of some random games, cut well before its end."""
    game, longest = rulekit.load(name, params=GAMES.get(name)), []
    for seed in range(20):
        state, picker = game.start(chance="manual"), random.Random(seed)
        while not state.over and len(longest) < LONG + 400 and len(state.history) < LONG + 400:
            state.apply(picker.choice(state.actions()))
        longest = max(longest, state.history, key=len)
    state = game.start(chance="manual")
    for action in longest[: max(len(longest) - 400, len(longest) * 2 // 3)]:
        state.apply(action)
    return Replay.of(state)


def measure(browser, name, saved):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.json")
        if saved:
            path.write_text(saved.text(), encoding="utf-8")
        with served(name, "human,random", path, params=GAMES.get(name), backend="auto") as table:
            page, picker = browser.new_page(viewport={"width": 1280, "height": 800}), random.Random(1)
            page.goto(table.link(0))
            page.evaluate("byId('pace').value = 0")
            page.evaluate(CLOCK)
            while ready(page) and page.evaluate("times.length") < MOVES:
                click_one(page, picker)
            times = page.evaluate("times")
            page.close()
    return f"{median(times):.0f} ms (90%: {quantiles(times, n=10)[-1]:.0f})"


if __name__ == "__main__":
    with sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for game in sys.argv[1:] or GAMES:
            late = long_game(game)
            early, later = (measure(chromium, game, saved) for saved in (None, late))
            print(f"{game}: {early} at the start, {later} after {len(late.steps):,} steps", flush=True)
