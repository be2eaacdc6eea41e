"""A page that steps through a saved game.

A seat's page is made from that seat's views and narration alone, so two games that the seat cannot tell apart give
the same page, byte for byte. It holds neither the seed nor the steps of the replay.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rulekit.backends.machine import Event
from rulekit.engine.access import fault_of, history_of, machine_of, sight_of, witness_of
from rulekit.engine.narration import Narrator
from rulekit.engine.phrases import verdict, word
from rulekit.engine.replays import Parted, Replay
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.views import as_text
from rulekit.ir.statements import Status
from rulekit.report import palette
from rulekit.report.board import Picture
from rulekit.report.layout import Pivot
from rulekit.report.panels import Panels
from rulekit.report.probes import Pose, Probes
from rulekit.report.templating import clean, render
from rulekit.report.tokens import Tokens

_MOST_OPTIONS = 16


@dataclass
class _Pause:
    state: State
    events: list[Event]
    pose: Pose


def replay_page(rules: Rules, replay: Replay, seat: int | None) -> str:
    """With the seat None, the referee's page. If the rules part from the replay, it ends there and says so."""
    model = rules.model
    probes = Probes(model, discreet=seat is not None)
    picture = Picture(model, probes.pose()) if model.boards else None
    film = _Film(rules, seat, picture)
    try:
        for pause in _pauses(rules, replay, seat, probes):
            film.add(pause)
    except Parted as parted:
        why = "" if seat is not None else f" Saved step {parted.step}: {parted.why}"
        status = clean(f"These rules part from the saved game here.{why}")
        film.frames.append({"says": [], "set": {"status": status, "options": None}})
    return render(
        "replay.html",
        model=model,
        viewer=None if seat is None else word(model.player, seat + 1),
        picture=picture,
        tokens=film.tokens.legend,
        panels=film.panels.in_use({key for frame in film.frames for key in frame["set"]}),
        colour=palette.strong,
        data={"frames": film.frames, "board": picture and _geometry(picture)},
    )


def _pauses(rules: Rules, replay: Replay, seat: int | None, probes: Probes) -> Iterator[_Pause]:
    """Each choice, each roll and the end. Whether a draw pauses can depend on hidden cards, so a seat gets none."""
    sites, told, followed = rules.program.sites, 0, 0
    cards = {deck.kind for deck in rules.model.decks.values()}
    draws = [range(one.first, one.first + len(one.values)) for one in rules.program.outcomes if one.type in cards]
    open_handed = seat is None or not rules.program.has_secrets
    for state in replay.play(rules):
        for answer in history_of(state)[followed:]:
            probes.follow(answer)
        followed, events = len(history_of(state)), witness_of(state).events
        if machine_of(state).status == Status.CHANCE and any(machine_of(state).options()[0] in one for one in draws):
            new_turn = any(sites[site].kind == "turn" for site, _ in events[told:])
            if not (open_handed and (new_turn or followed == len(replay.steps))):
                continue
        yield _Pause(state, events[told:], probes.pose())
        told = len(events)


class _Film:
    """Each frame holds its narration, and what has changed since the last, by key. Null takes a thing away."""

    def __init__(self, rules: Rules, seat: int | None, picture: Picture | None) -> None:
        self._model, self._program, self._seat, self._picture = rules.model, rules.program, seat, picture
        self._narrator = Narrator(rules, seat)
        self.panels, self.tokens = Panels(rules.model, rules.program), Tokens(rules.model, rules.program)
        self.frames: list[dict[str, Any]] = []
        self._scene: dict[str, Any] = {}
        self._token_keys: dict[str, str] = {}

    def add(self, pause: _Pause) -> None:
        scene, says = self._look(pause), self._narrator.tell(pause.events)
        changes = {key: _cleaned(value) for key, value in scene.items() if self._scene.get(key) != value}
        changes.update({key: None for key in self._scene if key not in scene})
        self.frames.append({"says": [clean(line) for line in says], "set": changes})
        self._scene = scene

    def _look(self, pause: _Pause) -> dict[str, Any]:
        state = pause.state
        sight = sight_of(state, self._seat)
        scene: dict[str, Any] = {"status": self._status(state, sight.phase), **self.panels.seen_in(sight)}
        scene["locals"] = [f"{name} = {as_text(held.value)}" for name, held in sight.named().items()]
        scene["active"] = list(state.result.winners) if state.result else [state.player]
        if state.player is not None and self._seat in (None, state.player):
            options = [str(action) for action in state.actions()]
            more = len(options) - _MOST_OPTIONS
            scene["options"] = [*options[:_MOST_OPTIONS], f"and {more:,} more"] if more > 1 else options
        if picture := self._picture:
            for name, token in self.tokens.seen_in(sight).items():
                scene[self._token_keys.setdefault(name, f"t{len(self._token_keys)}")] = token
            for number, pivot in enumerate(picture.layout.pivots):
                scene[f"a{number}"] = pause.pose.angles.get(pivot.part, 0)
            for number, path in enumerate(picture.paths):
                if path.conditions:
                    scene[f"p{number}"] = path.state_in(pause.pose)
        return scene

    def _status(self, state: State, phase: str | None) -> str:
        players, result = self._model.player, state.result
        if not result:
            waits = "Chance decides" if state.player is None else f"{word(players, state.player + 1)} to choose"
            return f"{waits} ({phase})" if phase and len(self._model.phases) > 1 else waits
        if fault := fault_of(state, discreet=self._seat is not None):
            return f"The rules failed: {fault.message}"
        return f"The end: {verdict(result.outcome, result.winners)}"


def _cleaned(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_cleaned(item) for item in value]
    return clean(value) if isinstance(value, str) else value


def _geometry(picture: Picture) -> dict[str, Any]:
    """What the page needs to turn parts and place tokens."""
    pivots = picture.layout.pivots

    def point(at: complex, pivot: Pivot | None) -> list[float | None]:
        return [round(at.real, 1), round(at.imag, 1), pivots.index(pivot) if pivot else None]

    return {
        "spaces": {n: [*point(spot.at, spot.pivot), round(spot.radius, 1)] for n, spot in picture.layout.spots.items()},
        "named": picture.named,
        "pivots": [point(pivot.at, pivot.parent) for pivot in pivots],
        "moving": {number: [path.start, path.end] for number, path in enumerate(picture.paths) if path.moving},
    }
