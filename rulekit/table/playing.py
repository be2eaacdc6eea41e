"""`rulekit.play`: opens a table, and serves it until it is interrupted."""

import asyncio
import errno
import ipaddress
import os
import re
import socket
import webbrowser
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

from tornado.netutil import bind_sockets

from rulekit.diagnostics import printable
from rulekit.engine import seeds
from rulekit.engine.rules import BackendName, Setting
from rulekit.table.host import Host
from rulekit.table.server import serve

FOLDER = "played"


class CannotListen(ValueError):
    """The address, the port or the URL of a table is of no use."""


@dataclass(frozen=True)
class Opened:
    """`links` has one for each person's seat, from 0. `shared` takes them all, or with no person only watches."""

    game: str
    bots: list[str]
    links: dict[int, str]
    shared: str
    save: Path
    # Whether other machines can reach it.
    public: bool


def play(
    game: str | os.PathLike[str],
    bots: str | Sequence[str] | None = None,
    *,
    players: int | None = None,
    params: Mapping[str, object] | None = None,
    seed: int | None = None,
    save: str | os.PathLike[str] | None = None,
    host: str = "127.0.0.1",
    port: int | None = None,
    url: str | None = None,
    open_browser: bool = True,
    backend: BackendName = "auto",
) -> None:
    """Serves a table for a game, prints a link for each `human` seat, and returns at Ctrl-C.

    Raises as `load` does, and `ValueError` for bots, an address or a saved game that cannot be used.
    """
    setting, path = Setting.of(game, players, params), None if save is None else Path(save)
    run(setting, bots, seed, path, (host, port, url), open_browser, backend, lambda opened: _say(announcement(opened)))


def _say(text: str) -> None:
    print(printable(text), flush=True)


def run(
    setting: Setting,
    bots: str | Sequence[str] | None,
    seed: int | None,
    save: Path | None,
    where: tuple[str, int | None, str | None],
    open_browser: bool,
    backend: str,
    announce: Callable[[Opened], None],
    tell: Callable[[str], None] = _say,
) -> None:
    address, port, url = where
    if url and not re.fullmatch(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?/?", url):
        raise CannotListen(f"`{url[:80]}` is not the address of a site. Write it like `https://table.example.org`.")
    host = Host(setting, bots, seed, save or _new_file(setting.game), backend, tell)
    sockets = _listen(address, port, host.remembered.get("port"))
    bound, number = sockets[0].getsockname()[:2]
    ip = ipaddress.ip_address(bound.partition("%")[0])
    name = socket.gethostname() if ip.is_unspecified else address
    names = [name, *(["*"] if ip.is_unspecified else []), *([urlsplit(url).hostname or ""] if url else [])]
    site = url.rstrip("/") if url else f"http://{f'[{name}]' if ':' in name else name}:{number}"
    people, tokens = host.match.players.people, host.tokens
    shared = f"{site}/{'+'.join(tokens[seat] for seat in people or [0])}"
    links = {seat: f"{site}/{tokens[seat]}" for seat in people}
    public = bool(url) or not ip.is_loopback
    opened = Opened(host.match.rules.model.name, host.match.players.names, links, shared, host.saver.path, public)

    async def main() -> None:
        if not save:
            host.saver.path.parent.mkdir(exist_ok=True)
        server = serve(host, sockets, names)
        try:
            announce(opened)
            if open_browser:
                own = links[people[0]] if public and people else shared
                Thread(target=webbrowser.open, args=[own], daemon=True).start()
            await asyncio.Event().wait()
        finally:
            server.stop()

    try:
        asyncio.run(main())
    except KeyboardInterrupt:
        return
    finally:
        host.saver.close()
        for one in sockets:
            one.close()


def _new_file(game: str) -> Path:
    stem = f"{Path(game).stem}-{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (Path(FOLDER, f"{stem}{f'_{number}' * bool(number)}.json") for number in count())
    return next(name for name in names if not os.path.lexists(name))


def _listen(address: str, port: int | None, before: object) -> list[socket.socket]:
    """A game that is taken up again gets its old port if that is free, so that open pages find it."""
    again = [before] if type(before) is int and 0 < before < 2**16 else []
    *first, last = [*again, 0] if port is None else [seeds.whole(port, "the port", 0, 2**16 - 1)]
    if not address.strip():
        raise CannotListen("the address to listen on is empty. Leave it out, or give one of this machine.")
    try:
        return bind_sockets((*first, last)[0], address)
    except (OSError, UnicodeError) as error:
        if first:
            return _listen(address, last, None)
        taken = getattr(error, "errno", None) == errno.EADDRINUSE
        hint = (
            "Give another `--port`, or leave it out." if taken else "Give an address of this machine, and a free port."
        )
        why = str(getattr(error, "strerror", None) or error).lower()
        raise CannotListen(printable(f"cannot listen on `{address[:80]}`, port {last}: {why}. {hint}")) from None


def announcement(opened: Opened) -> str:
    lines = [f"{opened.game} is on the table.", ""]
    lines += [f"  p{seat + 1}  {opened.links.get(seat, name)}" for seat, name in enumerate(opened.bots)]
    if len(opened.links) != 1:
        lines += ["", "To share one screen:" if opened.links else "To watch:", f"  {opened.shared}"]
    if opened.public:
        lines += ["", "Whoever has a link plays that seat. Send each to its player alone."]
    return "\n".join([*lines, "", f"Every move is saved in {opened.save}. Ctrl-C closes the table."])
