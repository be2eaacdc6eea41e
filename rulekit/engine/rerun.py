"""A saved game played again, perhaps under edited rules: how far it gets, and where the two first differ."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rulekit.diagnostics import Diagnostic, listing
from rulekit.engine import faults, seeds
from rulekit.engine.access import fault_of, history_of, machine_of, play_option, rules_of
from rulekit.engine.phrases import verdict
from rulekit.engine.replays import Parted, Replay, ending
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.views import as_text, instance_names
from rulekit.engine.witness import Origin


@dataclass(frozen=True)
class Difference:
    """`step` counts from 1. It is 0 for the position before the first step."""

    step: int
    reason: str


class Rerun:
    """Plays a replay as far as the rules allow, and leaves the `state` there.

    `parted` is the step that cannot be played, or the last one if the game ends in another way. With the `original`
    rules, `first_change` is the first step after which a variable of both, or the options, differ.
    """

    def __init__(self, replay: Replay, rules: Rules, original: Rules | None = None) -> None:
        self.replay, self.rules = replay, rules
        self.parted: Difference | None = None
        self.first_change: Difference | None = None
        # Whether every step could be played.
        self.complete = False
        before: Iterator[State] = replay.play(original) if original else iter(())
        try:
            for step, self.state in enumerate(replay.play(rules)):
                with suppress(Parted, StopIteration):
                    if not self.first_change and (change := _change(next(before), self.state)):
                        self.first_change = Difference(step, change)
        except Parted as parted:
            self.parted = Difference(parted.step, parted.why)
            return
        self.complete = True
        saved, now = replay.result, ending(self.state)
        if (saved or now) and not (saved and now and all(saved[key] == now[key] for key in now)):
            paid = bool(saved and now and saved["winners"] == now["winners"] and saved["outcome"] == now["outcome"])
            reason = f"in the saved game {_told(saved, paid)}, but now {_told(now, paid)}"
            self.parted = Difference(len(replay.steps), reason)

    def broken_invariant(self, discreet: bool) -> Diagnostic | None:
        """`rulekit test` saves a game up to where an invariant fails, so that is where to look."""
        if not self.complete or fault_of(self.state):
            return None
        return faults.broken_invariant(self.rules.program, machine_of(self.state).copy(), discreet)

    def resumed(self, stream: int) -> State:
        """The game where it stands, to be played on with chance from a stream."""
        state, streams = self.state.copy(), [stream]
        while state.player is None and not state.over:
            play_option(state, state.actions()[seeds.by_weight(machine_of(state).weights(), streams)])
        return State(self.rules, Origin(streams[0], manual=False, opening=tuple(map(int, history_of(state)))))


def _told(result: dict[str, Any] | None, paid: bool) -> str:
    if not result:
        return "play goes on"
    if paid:
        return f"the payoffs are {', '.join(f'{payoff:g}' for payoff in result['payoffs'])}"
    return verdict(result["outcome"], result["winners"])


def _change(old: State, new: State) -> str | None:
    was, now = old.view(None), new.view(None)
    for slots in rules_of(new).program.variables:
        for name in instance_names(slots):
            if name in was and was[name] != now[name]:
                return f"`{name}` is {as_text(now[name])}, and was {as_text(was[name])}"
    if old.player != new.player or old.over or new.over:
        return None
    before, after = (dict.fromkeys(map(str, state.actions())) for state in (old, new))
    added, gone = [text for text in after if text not in before], [text for text in before if text not in after]
    subject = "chance can {} give" if new.player is None else f"p{new.player + 1} can {{}} choose"
    if added or gone:
        return f"{subject.format('now also' if added else 'no longer')} {listing(added or gone, 'or')}"
    odds = [{str(outcome): share for outcome, share in state.chances()} for state in (old, new)]
    moved = next((text for text in odds[0] if odds[0][text] != odds[1][text]), None)
    return moved and f"the chance of `{moved}` is {odds[1][moved]:.3g}, and was {odds[0][moved]:.3g}"
