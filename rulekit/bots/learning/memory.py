"""What a seat remembers of the events that it has heard, in a game with secrets: where it last saw each card go, each
player's last choice, and what it was last shown. `hear` in `runtime/learning/features.h` keeps it up."""

from itertools import accumulate

import numpy as np

from rulekit.backends.memory import contents
from rulekit.bots.learning.cells import MOST_ACTIONS, MOST_TALLIED, Cells
from rulekit.ir.program import Listed, Program, Slots
from rulekit.ir.types import Int, Kind, Scalar, domain

_UNHEARD, _MOVED, _GATHERED, _CHOSE, _SHOWN, _LISTED = range(6)


class Remembered:
    """Its cells must be the first."""

    def __init__(self, program: Program, player: Kind, cells: Cells) -> None:
        self.program, self.player, self._add = program, player, cells.add
        self.zones = self._zone_numbers() if program.has_secrets else {}
        self.last_verbs, self.last_actions = self._last_choices()
        self.sites, self.shown = self._sites()
        self.ledgers, self.first_ledger = self._ledgers()
        self.size = cells.size

    def _last_choices(self) -> tuple[int, int]:
        program = self.program
        if not program.has_secrets:
            return -1, -1
        verbs = self._add("last verb", (self.player,), Kind("verb", [verb.name for verb in program.verbs]))
        if program.action_count > MOST_ACTIONS or not any(verb.arguments for verb in program.verbs):
            return verbs.first, -1
        return verbs.first, self._add("last action", (self.player,), Kind("action", [""] * program.action_count)).first

    def _zone_numbers(self) -> dict[Slots, int]:
        """The number of each variable's first zone. Those of one deck stand together."""
        zones = [slots for slots in self.program.variables if slots.shape in ("hand", "pile")]
        together = [slots for deck in dict.fromkeys(one.type for one in zones) for slots in zones if slots.type is deck]
        return dict(zip(together, accumulate((slots.sizes.size for slots in together), initial=0), strict=False))

    def _ledgers(self) -> tuple[list[tuple[int, ...]], list[int]]:
        zones: list[tuple[int, ...]] = []
        cards: list[int] = []
        for slots in self.zones:
            deck, kinds = [other for other in self.zones if other.type is slots.type], len(domain(slots.type))
            counts, places = contents(slots.counts), contents(slots.values) if slots.shape == "pile" else []
            for instance in range(slots.sizes.size):
                zones.append((kinds, len(cards), self.zones[deck[0]], sum(other.sizes.size for other in deck)))
                placed = np.bincount([0, *places[instance * slots.capacity :][: slots.capacity]], minlength=kinds + 1)
                cards += (placed[1:] + counts[instance * kinds :][:kinds]).tolist()
        return zones, cards

    def _sites(self) -> tuple[list[tuple[int, int, int]], list[tuple[int, ...]]]:
        sites: list[tuple[int, int, int]] = []
        shown: list[tuple[int, ...]] = []
        for site in self.program.sites if self.program.has_secrets else ():
            ends = [self.zones[end] for end in site.types if isinstance(end, Slots) and end in self.zones]
            if site.kind in ("move", "gather") and len(ends) == 2:
                sites.append((_MOVED if site.kind == "move" else _GATHERED, ends[0], ends[1]))
            elif site.kind == "show":
                start = len(shown)
                for type in site.types:
                    shown.append(self._show(f"shown {len(shown)}", type))
                sites.append((_SHOWN, start, len(shown)))
            else:
                sites.append(({"choice": _CHOSE, "item": _LISTED}.get(site.kind, _UNHEARD), 0, 0))
        return sites, shown

    def _show(self, name: str, type: Scalar | Listed | Slots) -> tuple[int, ...]:
        if not isinstance(type, Listed | Slots):
            return self._add(name, (), type).first, 0, 0, type is self.player
        axis = type.type if 0 < len(domain(type.type)) <= MOST_TALLIED else Int(0, 15)
        return self._add(name, (axis,), Int(0, 255)).first, domain(axis).start, len(domain(axis)), axis is self.player
