"""What one seat notices of a game, in a form that is quick to compare."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from rulekit.backends.machine import Event, Machine
from rulekit.engine.places import Places
from rulekit.ir.program import Program
from rulekit.ir.statements import Status

# For each kind of event with a secret: which of its values is the audience, and which only they learn.
_GUARDED = {"choice": (2, 1), "roll": (2, 3), "move": (3, 2)}
_OPEN = ("turn", "play", "shuffle", "gather")


class Scene(NamedTuple):
    """All from one choice up to the next: what the seat heard, and what it then sees."""

    # The action that opens it, unless that was chosen in secret or this is the start of the game.
    action: int | None
    heard: list[Hashable]
    sight: Hashable


class Perception:
    def __init__(self, program: Program, seat: int) -> None:
        self.program, self.seat = program, seat
        # Two places in the rules that say the same cannot be told apart.
        alike: dict[Hashable, int] = {}
        self._sites = [
            (one.kind, alike.setdefault((one.kind, one.text, one.types), len(alike))) for one in program.sites
        ]
        self._mask = self._visible_bytes()

    def _visible_bytes(self) -> int:
        places = Places(self.program)
        mask = bytearray(places.size)
        for slots in self.program.variables:
            spans = places.spans(slots, slots.counts if slots.shape == "hand" else slots.values, self.seat, True)
            # The size of a zone is public, but not that of a list.
            spans += places.spans(slots, slots.sizes, None if slots.shape in ("hand", "pile") else self.seat, True)
            for span in spans:
                mask[span.start : span.stop] = b"\xff" * len(span)
        return int.from_bytes(mask)

    def hears(self, event: Event) -> bool:
        """Whether the seat learns the secret of a choice, a roll or a move."""
        return bool(event[1][_GUARDED[self._sites[event[0]][0]][0]] >> self.seat & 1)

    def heard(self, events: Iterable[Event]) -> list[Hashable]:
        found: list[Hashable] = []
        items: list[Hashable] = []
        for site, values in events:
            kind, meaning = self._sites[site]
            if guarded := _GUARDED.get(kind):
                audience, secret = guarded
                told = values[secret] if values[audience] >> self.seat & 1 else None
                found.append((meaning, values[: min(audience, secret)], told))
            elif kind == "item":
                items.append(values)
            elif kind in ("say", "show"):
                found += [*items, (meaning, values)] if values[0] >> self.seat & 1 else []
                items = []
            elif kind in _OPEN:
                found.append((meaning, values))
        return found

    def sight(self, machine: Machine, position: bytes) -> Hashable:
        if machine.status != Status.CHOICE:
            return machine.status
        options = tuple(machine.options()) if machine.player == self.seat + 1 else None
        site = None if self.program.hidden_branches else machine.site
        return machine.player, site, int.from_bytes(position) & self._mask, options
