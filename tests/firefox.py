"""A page in the system's Firefox, over WebDriver BiDi. Playwright can drive only its own build of Firefox."""

import asyncio
import json
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from tornado.websocket import websocket_connect

# It looks up no names, so it reaches no other machine.
_OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}


class Page:
    """As much of Playwright's page as `tables` uses. `troubles` has the errors that the page logged."""

    def __init__(self, address):
        self._loop, self.troubles, self.mouse = asyncio.new_event_loop(), [], self
        self._socket = self._wait(lambda: websocket_connect(f"{address}/session", max_message_size=2**26))
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def _wait(self, start):
        async def run():
            return await asyncio.wait_for(start(), 120)

        # While Playwright has a browser open, its own loop counts as running on this thread.
        with ThreadPoolExecutor(1) as aside:
            return aside.submit(self._loop.run_until_complete, run()).result()

    def call(self, method, **params):
        self._wait(lambda: self._socket.write_message(json.dumps({"id": 1, "method": method, "params": params})))
        while (message := json.loads(self._wait(self._socket.read_message)))["type"] == "event":
            self.troubles += [message["params"]["text"]] * (message["params"]["level"] == "error")
        assert message["type"] == "success", message
        return message["result"]

    def goto(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, code, argument=None):
        expression = code if argument is None else f"({code})({json.dumps(argument)})"
        asked = {"expression": f"JSON.stringify(({expression}) ?? null)", "awaitPromise": False}
        found = self.call("script.evaluate", target={"context": self.context}, **asked)
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def click(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        moves = [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses]
        self.call(
            "input.performActions", context=self.context, actions=[{"type": "pointer", "id": "m", "actions": moves}]
        )

    def wait_for_timeout(self, milliseconds):
        time.sleep(milliseconds / 1000)


@contextmanager
def firefox_page(profile):
    path = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("there is no Firefox on the PATH")
    profile.mkdir()
    (profile / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in _OFFLINE.items()))
    words = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Page(next(line.split()[-1] for line in process.stderr if "BiDi listening" in line))
        finally:
            process.terminate()
