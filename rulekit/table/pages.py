"""The one page of a table. Live, it gets its frames from the server; for a replay, they are written into it."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from markupsafe import Markup

from rulekit.engine.replays import Parted, Replay
from rulekit.engine.rules import Rules
from rulekit.report.templating import asset, clean, render
from rulekit.table import handbook
from rulekit.table.film import Film
from rulekit.table.reel import Reel
from rulekit.table.saving import Note, notes_in_frames
from rulekit.table.stage import Stage

_SCRIPTS = ("elements", "items", "layout", "board", "story", "moves", "playback", "connection")


def picture_styles(stage: Stage) -> Markup:
    """Class names and base64 hold nothing of the game's own text."""
    rules = (
        f".{name} {{ background-image: url({data}) !important; }}"
        for name, data in stage.appearance.picture_data().items()
    )
    return Markup("\n".join(rules))


def _page(stage: Stage, data: dict[str, Any]) -> str:
    return render(
        "table.html",
        stage=stage,
        model=stage.rules.model,
        chapters=handbook.chapters(stage),
        pictures=picture_styles(stage),
        script=Markup("\n").join([Markup('"use strict";'), *(asset(f"{name}.js") for name in _SCRIPTS)]),
        data={**stage.data(), **data},
    )


def live_page(stage: Stage) -> tuple[str, str]:
    """The page, which is the same for every seat, and its edition. A page of another edition loads itself again."""
    edition = sha256(_page(stage, {}).encode(errors="replace")).hexdigest()[:16]
    return _page(stage, {"edition": edition}), edition


def replay_page(rules: Rules, replay: Replay, seat: int | None, notes: Sequence[Note] = ()) -> str:
    """With the seat None, the referee's page. If the rules part from the replay, it ends there and says so.

    A seat's page holds neither the seed nor the steps, and only that seat's notes.
    """
    stage = Stage(rules)
    reel, notice = Reel(rules, stage.values.probes), None
    try:
        for step, state in enumerate(replay.play(rules)):
            reel.follow(state, last=step == len(replay.steps))
    except Parted as parted:
        why = "" if seat is not None else f" Saved step {parted.step}: {parted.why}"
        notice = clean(f"These rules part from the saved game here.{why}")
    film = Film(stage, reel, seat, options=True)
    frames = [*film.frames(), *([{"says": [], "set": {"parted": notice, "options": None}}] if notice else [])]
    shown = notes_in_frames((note for note in notes if seat in (None, note.seat)), film)
    return _page(stage, {"frames": frames or [{"says": [], "set": {}}], "viewer": seat, "notes": shown})
