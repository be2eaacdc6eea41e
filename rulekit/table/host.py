"""A table over time: it saves each change, lets the bots move, and takes up the rules again when they are edited."""

import asyncio
import os
import re
import secrets
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TypeVar

from rulekit.backends.native import NativeUnavailable
from rulekit.diagnostics import RulesError
from rulekit.diagnostics.shell import shell_line
from rulekit.diagnostics.text import render
from rulekit.document import Files, UnknownGame
from rulekit.engine import seeds
from rulekit.engine.replays import BadReplay, Replay, read_replay
from rulekit.engine.rules import Rules, Setting
from rulekit.engine.state import State
from rulekit.model.looks import PICTURE_TYPES
from rulekit.table.match import Match, Refused
from rulekit.table.pages import live_page
from rulekit.table.players import Players
from rulekit.table.saving import Saver, read_notes
from rulekit.table.stage import Stage

T = TypeVar("T")
_WATCH_SECONDS = 0.3
_TOKEN = re.compile(r"[\w-]{22}", re.ASCII)


async def in_thread(work: Callable[[], T]) -> T:
    """Unlike an executor's, this thread never holds up the end of the process."""
    loop = asyncio.get_running_loop()
    result: asyncio.Future[T] = loop.create_future()

    def run() -> None:
        try:
            settle = partial(result.set_result, work())
        except Exception as error:
            settle = partial(result.set_exception, error)
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lambda: result.done() or settle())

    Thread(target=run, daemon=True).start()
    return await result


class Host:
    """If `save` holds a game, play goes on from there, with the links that it had. `tell` prints for the author."""

    def __init__(
        self,
        setting: Setting,
        bots: str | Sequence[str] | None,
        seed: int | None,
        save: Path,
        backend: str = "auto",
        tell: Callable[[str], None] = print,
    ) -> None:
        self.saver, self._backend, self._tell, self._seed = Saver(save), backend, tell, seeds.settle(seed)
        saved = read_replay(save) if os.path.lexists(save) else None
        self.remembered = self.saver.recall() if saved else {}
        if saved:
            model = setting.model()
            if saved.game != model.name or (setting.players or saved.players) != saved.players:
                raise BadReplay(
                    f"`{save}` holds {saved.game} for {saved.players}, which is another game. Name a new file."
                )
            again = saved.setting(setting.game, setting.params)
            setting = replace(again, files=setting.files)
        rules = Rules(setting, backend)
        # What each page shows at its top: a `sort`, which is `news` or `error`, and a `text`.
        self.notice: dict[str, str] | None = None
        self.listeners: set[Callable[[], None]] = set()
        self._games, self._bots_at_work, self._training = 0, False, False
        self._tasks: set[asyncio.Task[None]] = set()
        known = self.remembered.get("bots")
        stage, players = Stage(rules), Players(rules, bots or (known if isinstance(known, list) else None))
        self._wanted = players.names
        self.match = Match(stage, players, self._streams(rules, len(saved.steps) if saved else 0), saved)
        self.match.notes = read_notes(save, rules.program.players) if saved else []
        self._take_up(self.match, saved)
        tokens = self.remembered.get("tokens")
        tokens = tokens if isinstance(tokens, list) and len(tokens) == len(players.names) else [""] * len(players.names)
        self.tokens = [one if _TOKEN.fullmatch(str(one)) else secrets.token_urlsafe(16) for one in tokens]
        self._stamps = self._stamped(self._files())

    def _streams(self, rules: Rules, index: int) -> list[int]:
        return seeds.streams(self._seed, index, rules.program.players)

    def _take_up(self, match: Match, saved: Replay | None) -> None:
        """Says where new rules part from the game so far, and keeps the moves that they would lose."""
        if saved and _parts(match, saved):
            kept, parted = self.saver.set_aside(), match.parted
            done = saved.steps[: parted.step - 1] if parted else saved.steps
            made, total = (sum(who != "chance" for who, _ in steps) for steps in (done, saved.steps))
            secret = match.rules.program.has_secrets
            why = f": {parted.why.partition('. ')[0].rstrip('.')}" if parted and not secret else ""
            where = f"after move {made} of {total}{_without_folders(why)}" if parted else "at its end"
            text = f"The new rules part from the game {where}. Play goes on from there. The old game is in {kept.name}."
            self._announce("news", text)
            match.notes = [replace(note, step=min(note.step, len(done))) for note in match.notes]
        for warning in match.stage.appearance.warnings:
            self._tell(render(warning, False))
        self.match, (self.page, self.edition) = match, live_page(match.stage)

    def _announce(self, sort: str, text: str) -> None:
        self.notice = {"sort": sort, "text": _without_folders(text)}
        self._tell(text)

    def start(self, port: int) -> None:
        """Call it inside the event loop. Raises `OSError` if the game cannot be saved."""
        self.saver.remember({"tokens": self.tokens, "port": port, "bots": self.match.players.names})
        self.saver.save(self.match.replay(), self.match.notes)
        self.spawn(self._watch())
        self.changed()

    def spawn(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    def changed(self) -> None:
        """Saves the game before anyone hears of it."""
        try:
            self.saver.save(self.match.replay(), self.match.notes)
        except OSError as error:
            if not (self.notice and self.notice["text"].startswith("The game cannot be saved")):
                self._announce("error", f"The game cannot be saved: {error.strerror}. Each move tries again.")
        else:
            if self.notice and self.notice["text"].startswith("The game cannot be saved"):
                self.notice = None
        self.broadcast()
        if not self._bots_at_work and self.match.thinking():
            self._bots_at_work = True
            self.spawn(self._let_bots_move())

    def broadcast(self) -> None:
        for listener in list(self.listeners):
            listener()

    async def _let_bots_move(self) -> None:
        try:
            while work := self.match.thinking():
                match, step = self.match, self.match.step
                action, streams = await in_thread(work)
                if self.match is match and match.step == step:
                    # A request to undo outlasts the moves of bots.
                    match.streams, asking = streams, match.undoing
                    match.play(action)
                    match.undoing = asking
                    self.changed()
        except RulesError as error:
            found = error.diagnostics[0]
            why = "" if self.match.rules.program.has_secrets else f": {found.message}"
            self._announce("error", f"A bot fails at line {found.line} of the rules{why}. Mend it, or undo.")
            self.broadcast()
        finally:
            self._bots_at_work = False

    def again(self) -> None:
        old = self.match
        if not old.state.over:
            raise Refused("This game is not over yet.")
        self.saver.set_aside()
        self._games += 1
        streams = self._streams(old.rules, self._games << 32)
        self.match, self.notice = Match(old.stage, old.players, streams, step=old.step + 1), None

    def add_scenario(self, state: State) -> Path:
        path = self.saver.add_scenario(state)
        command = shell_line(["rulekit", "test", self.match.rules.setting.game, "--scenarios", str(path), "-n", "0"])
        self._tell(f"A position was saved as a scenario. To run it: {command}")
        return path

    def _files(self) -> list[str]:
        pictures = self.match.stage.appearance.looks.files()
        return [*self.match.rules.setting.files.texts, *map(str, pictures), *{str(path.parent) for path in pictures}]

    def _stamped(self, names: Sequence[str]) -> dict[str, object]:
        return {name: _stamp(name) for name in names}

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            stamps = self._stamped(list(self._stamps))
            if stamps != self._stamps:
                await asyncio.sleep(_WATCH_SECONDS / 3)  # an editor may save in several steps
                self._stamps = self._stamped(list(self._stamps))
                await self.reload()

    async def reload(self) -> None:
        """Reads the rules again. If they do not load, the last good ones stay in play."""
        old = self.match.rules
        setting = replace(old.setting, players=old.program.players, files=Files())

        def load() -> tuple[Stage, Players]:
            rules = Rules(setting, self._backend)
            return Stage(rules), Players(rules, self._wanted, at_once=True)

        self.notice = {"sort": "news", "text": "The rules have been saved, and are loading…"}
        self.broadcast()
        try:
            stage, players = await in_thread(load)
            self._swap(stage, players)
        except RulesError as error:
            told = "\n\n".join(render(found, False) for found in error.diagnostics[:3])
            self._announce("error", f"The rules have an error, so the last good ones stay in play.\n\n{told}")
        except (UnknownGame, ValueError, NativeUnavailable, OSError) as error:
            self._announce("error", f"The rules do not load, so the last good ones stay in play.\n\n{error}")
        self._stamps = {**self._stamped([*setting.files.texts, *self._files()]), **self._stamps}
        self.changed()

    def _swap(self, stage: Stage, players: Players) -> None:
        old, saved = self.match, self.match.replay()
        match = Match(stage, players, old.streams, saved, old.step + 1)
        match.notes = old.notes
        self._take_up(match, saved)
        if not _parts(match, saved):
            self._announce("news", "The new rules allow every move so far, and are in play now.")
        if players.stand_in and not self._training:
            self._training = True
            self.spawn(self._train())

    async def _train(self) -> None:
        """Training takes far longer than an edit, so a stand-in plays meanwhile. It goes on to the newest rules."""
        try:
            while (old := self.match.players).stand_in:
                self._tell(f"`{old.stand_in}` plays until the table's own bots are ready for the new rules.")
                try:
                    players = await in_thread(partial(Players, self.match.rules, self._wanted))
                except (RulesError, ValueError, NativeUnavailable, OSError) as error:
                    if self.match.players is old:
                        before = f"{self.notice['text']} " if self.notice and self.notice["sort"] == "news" else ""
                        self._announce("news", f"{before}`{old.stand_in}` goes on playing: {error}")
                        break
                else:
                    self.match.players = players if self.match.players is old else self.match.players
            self.broadcast()
        finally:
            self._training = False


def _parts(match: Match, saved: Replay) -> bool:
    return bool(match.parted or (saved.result and saved.result != match.replay().result))


def _stamp(name: str) -> object:
    """Of a folder, only the pictures count: the game may be saved beside them."""
    try:
        if os.path.isdir(name):
            return sorted(one for one in os.listdir(name) if one.lower().endswith(tuple(PICTURE_TYPES)))
        found = os.stat(name)
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


def _without_folders(text: str) -> str:
    """Players are told the name of a file, but not where it lies on the host's machine."""
    return re.sub(
        r"(?:[A-Za-z]:)?[\w.~-]*[/\\](?:[^/\\\n`(]*[/\\])*(?=[^/\\\n]+\.(?:ya?ml|json|bot|[ct]sv|xlsx))", "", text
    )
