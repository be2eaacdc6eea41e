"""What the table writes: the game as a replay with its notes, the seats' links, and scenarios."""

import json
import os
import sys
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO, Any

from rulekit.diagnostics import printable
from rulekit.document.drafts import draft_of
from rulekit.engine.access import rules_of, sight_of
from rulekit.engine.replays import CHANCE, BadReplay, Replay
from rulekit.engine.state import State
from rulekit.engine.views import as_text
from rulekit.ir.types import Kind
from rulekit.table.film import Film

LONGEST_NOTE, MOST_NOTES = 1000, 200
_MOST_CHECKS = 40


@dataclass(frozen=True)
class Note:
    """`step` is how many steps had been played, and `seat` counts from 0."""

    step: int
    seat: int
    text: str


def notes_in_frames(notes: Iterable[Note], film: Film) -> list[dict[str, Any]]:
    """The number of a step could tell a secret, so a page gets that of its own frame."""
    return [{"frame": film.frame_at(note.step), "seat": note.seat, "text": printable(note.text)} for note in notes]


def _json_in(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes()) if path.is_file() else None
    except (OSError, ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def read_notes(path: Path, players: int) -> list[Note]:
    """The sound ones among the notes of a replay."""
    found = _json_in(path).get("notes")
    shapes = {"step": int, "seat": int, "text": str}
    notes = [one for one in found if isinstance(one, dict)] if isinstance(found, list) else []
    sound = [one for one in notes if {key: type(value) for key, value in one.items()} == shapes]
    return [Note(**one) for one in sound if 0 <= one["seat"] < players]


def _write(path: Path, text: str) -> None:
    with draft_of(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


class Saver:
    """Keeps one replay up to date. Its methods raise `OSError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._links = path.with_name(f".{path.name}.links")
        self._held: IO[str] | None = None

    def save(self, replay: Replay, notes: list[Note]) -> None:
        text = replay.text()
        if notes:
            listed = json.dumps([asdict(note) for note in notes], ensure_ascii=False)
            text = f'{text.rstrip().removesuffix("}").rstrip()},\n "notes": {listed}\n}}\n'
        _write(self.path, text)

    def set_aside(self) -> Path:
        """Copies the replay to a new name, before another game takes its place."""
        names = (self.path.with_name(f"{self.path.stem}-{number}{self.path.suffix}") for number in count(1))
        free = next(name for name in names if not os.path.lexists(name))
        _write(free, self.path.read_text(encoding="utf-8"))
        return free

    def remember(self, table: dict[str, Any]) -> None:
        """The links stay out of the replay, which people pass on, and only the owner can read them.

        The file stays locked until `close`, so that no two tables write one game.
        """
        self._held = file = open(self._links, "a", encoding="utf-8", opener=partial(os.open, mode=0o600))  # noqa: SIM115
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BadReplay(f"another table is playing `{self.path}`. Close it, or name another file.") from None
            except OSError:
                pass  # this file system has no locks
        file.truncate(0)
        print(json.dumps(table), file=file, flush=True)

    def close(self) -> None:
        if self._held:
            self._held.close()

    def recall(self) -> dict[str, Any]:
        return _json_in(self._links)

    def add_scenario(self, state: State) -> Path:
        """Adds a test that plays up to this position, and checks that it is as it is now."""
        path, replay = self.path.with_name(f"{self.path.stem}.test.yaml"), Replay.of(state)
        old = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        name = next(text for n in count(1) if f"{(text := f'position {n}')}:" not in old)
        lines = [f"{name}:", f"  players: {replay.players}"]
        lines += [f"  params: {_quoted({**replay.paths, **replay.params})}"] * bool(replay.paths or replay.params)
        steps = [*((who, _quoted(what)) for who, what in replay.steps), *_checks(state)]
        lines += ["  steps:", *(f"    - {key}: {value}" for key, value in steps)]
        _write(path, (old.rstrip() + "\n\n").lstrip() + "\n".join(lines) + "\n")
        return path


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _checks(state: State) -> list[tuple[str, str]]:
    sight, checks = sight_of(state, None), []
    for slots in rules_of(state).program.variables:
        for entry in sight.entries(slots) if slots.shape == "value" and len(slots.axes) < 2 else ():
            if slots.owner and slots.owner.of:
                break  # the rules have no name for one copy of a card
            if (
                not entry.indices
                and "#" not in as_text(entry.value)
                and (entry.stored or slots.owner in (None, rules_of(state).model.player))
            ):
                # With its kind, no name can be mistaken for another.
                name = f"{slots.owner.name}." * (slots.owner is not rules_of(state).model.player) if slots.owner else ""
                kind = f"{slots.type.name}." if isinstance(slots.type, Kind) and entry.stored else ""
                checks.append(("expect", f"{name}{entry.name} == {kind}{as_text(entry.value)}"))
    del checks[_MOST_CHECKS:]
    if state.result:
        winners = ", ".join(f"p{seat + 1}" for seat in state.result.winners)
        return [*checks, ("winners", f"[{winners}]")]
    options = [str(action) for action in state.actions()]
    checks.append(("waits_for", CHANCE if state.player is None else f"p{state.player + 1}"))
    return [*checks, ("options", _quoted(options))] if len(options) <= _MOST_CHECKS else checks
