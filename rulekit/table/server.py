"""Serves one table: its page at each seat's link, and a WebSocket there for frames and moves. It serves nothing else.

A link is the tokens of one or more seats, joined by `+`. A page sends JSON such as
`{"do": "act", "step": 4, "move": ["pack:12"]}`, and gets `frames`, a `prompt`, a `hint`, `told` or `refused`.
"""

import hmac
import ipaddress
import json
import socket
from collections.abc import Collection
from contextlib import suppress
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from tornado.httpserver import HTTPServer
from tornado.web import Application, Finish, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from rulekit.diagnostics import RulesError
from rulekit.engine.state import State
from rulekit.table.host import Host, in_thread
from rulekit.table.match import Match, Refused

MOST_BYTES, MOST_PAGES_A_SEAT, MOST_PARTS, MOST_SCENARIOS = 16_384, 8, 200, 100
# Requests a second, and how many may come at once.
_RATE, _BURST = 50, 200
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Server": "rulekit",
}


class _Allowance:
    """A token bucket."""

    def __init__(self) -> None:
        self._left, self._at = float(_BURST), monotonic()

    def take(self) -> bool:
        now = monotonic()
        self._left, self._at = min(self._left + (now - self._at) * _RATE, _BURST), now
        self._left -= (allowed := self._left >= 1)
        return allowed


class _Site:
    def __init__(self, host: Host, names: Collection[str]) -> None:
        self.host, self._names = host, {"localhost", *(name.lower() for name in names)}
        self.pages: set[_Socket] = set()
        self.scenarios = 0
        # Strangers share one allowance, so they cannot use up a player's.
        self._allowances: dict[int | None, _Allowance] = {}

    def knows(self, authority: str) -> bool:
        """A page of another site can reach us under a name of that site, but not under a bare address."""
        try:
            name = urlsplit(f"//{authority}").hostname or ""
            return name in self._names or ipaddress.ip_address(name).is_loopback or "*" in self._names
        except ValueError:
            return False

    def seats(self, link: str) -> list[int] | None:
        """With no person at the table, the first token lets one watch, which takes no seat."""
        people, found = self.host.match.players.people, []
        for token in link.split("+"):
            own = [n for n in people or [0] if hmac.compare_digest(token.encode(), self.host.tokens[n].encode())]
            if not own:
                return None
            found += own
        return sorted(set(found)) if people else []

    def allows(self, seats: list[int] | None) -> bool:
        key = None if seats is None else seats[0] if seats else 0
        return self._allowances.setdefault(key, _Allowance()).take()


class _Guarded(RequestHandler):
    seats: list[int]

    def initialize(self, site: _Site) -> None:
        self.site = site

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        headers = self.request.headers
        authority, origin = headers.get("Host", ""), headers.get("Origin")
        seats = self.site.seats(self.request.path.strip("/").removesuffix("/socket"))
        if not self.site.allows(seats):
            self.refuse(429, "Too many requests. Wait a moment.")
        if not self.site.knows(authority):
            self.refuse(403, "This table does not answer to that name. Its host can allow one with `--url`.")
        if origin is not None and origin.partition("://")[2].lower() != authority.lower():
            self.refuse(403, "Another site cannot use this table.")
        if seats is None:
            self.refuse(404, "There is no seat here. Use the whole link that `rulekit play` printed.")
        self.seats = seats or []

    def refuse(self, status: int, text: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        raise Finish(f"{text}\n")

    def compute_etag(self) -> None:
        return None


class _Page(_Guarded):
    def get(self) -> None:
        self.write(self.site.host.page)


class _Socket(_Guarded, WebSocketHandler):
    def prepare(self) -> None:
        super().prepare()
        if sum(page.seats[:1] == self.seats[:1] for page in self.site.pages) >= MOST_PAGES_A_SEAT:
            self.refuse(429, "This seat has too many pages open.")

    def check_origin(self, origin: str) -> bool:
        return True  # `prepare` has checked it

    def open(self, *args: str, **kwargs: str) -> None:
        # People who share a screen are shown secrets only when one of them says who is looking.
        self.viewer = self.seats[0] if len(self.seats) == 1 else None
        self._sent: tuple[object, int] = (None, 0)
        self._last: object = None
        self._advising = False
        self.set_nodelay(True)
        self.site.pages.add(self)
        self.site.host.listeners.add(self.push)
        self.push()

    def on_close(self) -> None:
        self.site.pages.discard(self)
        self.site.host.listeners.discard(self.push)

    def _send(self, message: dict[str, Any]) -> None:
        with suppress(WebSocketClosedError):
            sending = self.write_message(json.dumps(message, separators=(",", ":")))
            sending.add_done_callback(lambda done: done.cancelled() or done.exception())

    def _eyes(self, match: Match) -> tuple[int | None, list[int]]:
        """Whose film the page gets, and the seats that it may act for now."""
        if len(self.seats) > 1 and match.stage.is_open:
            return self.seats[0], self.seats
        return self.viewer, [] if self.viewer is None else [self.viewer]

    def push(self) -> None:
        host, match = self.site.host, self.site.host.match
        viewer, acting = self._eyes(match)
        message = {"edition": host.edition, "seats": self.seats, "acting": acting, "names": match.players.names}
        message |= {"notice": host.notice, "waits": match.state.player}  # type: ignore[dict-item]
        film, sent = (match, match.cuts, viewer), 0
        if acting or not self.seats:
            since = self._sent[1] if self._sent[0] == film else 0
            message |= match.frame(viewer, since, acting)
            sent = len(match.film(viewer).frames())
        # What another seat does in private must not even cause a message.
        now = film, sent, {key: value for key, value in message.items() if key not in ("since", "frames")}
        if now != self._last:
            self._send(message)
        self._sent, self._last = (film, sent), now

    def on_message(self, message: str | bytes) -> None:
        try:
            if not self.site.allows(self.seats):
                raise Refused("Too many requests. Wait a moment.")
            self._obey(_request(message))
        except Refused as refused:
            self._send({"refused": str(refused)})
        except OSError as error:
            self._send({"refused": f"The host cannot write that file: {error.strerror}."})

    def _obey(self, request: dict[str, Any]) -> None:
        host, match = self.site.host, self.site.host.match
        viewer, acting = self._eyes(match)
        seat = match.state.player if match.state.player in acting else next(iter(acting), None)
        match request:
            case {"do": "act", "step": int(step), "move": str() | list() as move} if _is_move(move):
                if prompt := match.act(seat, step, move):
                    return self._send({"prompt": prompt, "step": step})
            case {"do": "look", "seat": looker} if looker is None or (type(looker) is int and looker in self.seats):
                self.viewer = looker if len(self.seats) > 1 else self.viewer
                return self.push()
            case {"do": "hint", "step": int(step)}:
                return host.spawn(self._hint(match, seat, step))
            case {"do": "undo", "step": int(step), "agree": bool(agree)} if self.seats:
                match.undo(self.seats, step, agree)
            case {"do": "note", "frame": int(frame), "text": str(text)}:
                match.note(seat, viewer, frame, text)
            case {"do": "scenario", "frame": int(frame)}:
                return self._scenario(match.state_after(match.film(viewer).steps_at(frame)))
            case {"do": "again"}:
                host.again()
            case _:
                raise Refused("The table does not understand that request.")
        return host.changed()

    def _scenario(self, state: State) -> None:
        if self.site.scenarios >= MOST_SCENARIOS or (state.result and state.result.outcome == "error"):
            raise Refused("No more scenarios can be saved here. The saved game itself serves as a test.")
        self.site.scenarios += 1
        path = self.site.host.add_scenario(state)
        self._send({"told": f"Saved in {path.name}, beside the game on the host's machine."})

    async def _hint(self, match: Match, seat: int | None, step: int) -> None:
        if self._advising:
            return
        self._advising, viewer = True, self.viewer
        try:
            hint = await in_thread(match.advising(seat, step))
            if self.viewer == viewer:
                self._send({"hint": hint})
        except Refused as refused:
            self._send({"refused": str(refused)})
        except RulesError:
            self._send({"refused": "The bot met a fault in the rules, and has no hint."})
        finally:
            self._advising = False


def _request(message: str | bytes) -> dict[str, Any]:
    """A request is flat. Deep nesting could overflow the stack of the JSON reader."""
    with suppress(ValueError):
        if isinstance(message, str) and message.count("[") + message.count("{") < 400:
            found = json.loads(message)
            return found if isinstance(found, dict) else {}
    return {}


def _is_move(move: str | list[object]) -> bool:
    return isinstance(move, str) or (len(move) <= MOST_PARTS and all(isinstance(part, str) for part in move))


def serve(host: Host, sockets: list[socket.socket], names: Collection[str]) -> HTTPServer:
    """Call it inside the event loop. `names` are those that it answers to beside loopback, with `*` for any address."""
    site = {"site": _Site(host, names)}
    application = Application(
        [(r"/[^/]+/socket", _Socket, site), (r".*", _Page, site)],
        websocket_max_message_size=MOST_BYTES,
        websocket_ping_interval=20,
        log_function=lambda handler: None,  # a log would hold the links
    )
    limits = {"max_header_size": MOST_BYTES, "max_body_size": MOST_BYTES, "max_buffer_size": 64 * MOST_BYTES}
    server = HTTPServer(application, idle_connection_timeout=60, body_timeout=10, **limits)
    host.start(sockets[0].getsockname()[1])
    server.add_sockets(sockets)
    return server
