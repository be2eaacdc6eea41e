"""What the tests of the table share: a server on loopback, and a player who clicks."""

import asyncio
import random
import threading
from contextlib import contextmanager

from tornado.netutil import bind_sockets

from rulekit.engine.rules import Setting
from rulekit.table.host import Host
from rulekit.table.server import serve

CHOOSABLE = ".lit[tabindex], #choices button:not(.cancel)"
# True when the page waits for a click, or shows the end.
READY = "!move.waiting && upToDate() && (canMove() || table.scene.result)"


class Served:
    def __init__(self, host, port):
        self.host, self.port = host, port

    def link(self, *seats):
        return f"http://127.0.0.1:{self.port}/{'+'.join(self.host.tokens[seat] for seat in seats)}"


@contextmanager
def served(game, bots, save, seed=1, players=None, params=None, backend="interpreter", names=()):
    """A table on another thread. `told` has what it printed."""
    told = []
    host = Host(Setting.of(game, players, params), bots, seed, save, backend, told.append)
    sockets, started, stopping = bind_sockets(0, "127.0.0.1"), threading.Event(), threading.Event()

    async def main():
        server = serve(host, sockets, names)
        started.set()
        await asyncio.to_thread(stopping.wait)
        server.stop()

    table = Served(host, sockets[0].getsockname()[1])
    table.told = told
    thread = threading.Thread(target=lambda: asyncio.run(main()), daemon=True)
    thread.start()
    assert started.wait(30)
    try:
        yield table
    finally:
        stopping.set()
        thread.join(10)
        host.saver.close()


def ready(page):
    """Waits for this page's move. False if the game is over."""
    for _ in range(3000):
        state = page.evaluate(f"table.server && {READY} ? !table.scene.result : null")
        if state is not None:
            return state
        page.wait_for_timeout(40)
    raise AssertionError(f"the page never got its move: {page.locator('#dock').inner_text()}")


def click_one(page, picker):
    """Clicks with the mouse where something lit really shows, as a person would."""
    points = page.evaluate(
        """([selector, draw]) => {
        const targets = [...document.querySelectorAll(selector)];
        const target = targets[Math.floor(draw * targets.length)];
        target.scrollIntoView({block: "nearest", inline: "nearest"});
        for (const retry of [0, 1]) {
          const box = target.getBoundingClientRect();
          for (const y of [0.5, 0.2, 0.08, 0.8]) for (const x of [0.5, 0.15, 0.05, 0.85]) {
            const at = {clientX: box.x + x * box.width, clientY: box.y + y * box.height};
            const hit = document.elementFromPoint(at.clientX, at.clientY);
            if (hit && (target.contains(hit) || aimedAt({target: hit, ...at}) === target))
              return [at.clientX, at.clientY];
          }
          target.scrollIntoView({block: "center"});
        }
        return target.outerHTML.slice(0, 200);
    }""",
        [CHOOSABLE, picker.random()],
    )
    assert isinstance(points, list), f"this cannot be clicked: {points}"
    page.mouse.click(*points)


def play_by_clicks(page, most=10_000, seed=1):
    """Gives the number of clicks."""
    picker = random.Random(seed)
    for count in range(most):
        if not ready(page):
            return count
        click_one(page, picker)
    return most
