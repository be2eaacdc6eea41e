"""Cards in play that have a state of their own: which copies lie in each zone, and what is to be marked on each."""

from collections import defaultdict

from rulekit.engine.views import Sight
from rulekit.ir.types import Kind, spell
from rulekit.present.parts import part_of
from rulekit.table.appearance import Appearance

BUILT_IN = ("zone", "owner", "host")


def by_zone(sight: Sight) -> dict[str, list[int]]:
    """The copies in each zone that has any, by the zone's name."""
    found = defaultdict(list)
    for slots in sight.stored:
        if slots.owner and slots.owner.of and slots.name == "zone":
            for entry in sight.entries(slots):
                if entry.stored:
                    found[spell(slots.type, entry.items[0])].append(entry.owner)
    return dict(found)


def marks(appearance: Appearance, sight: Sight) -> dict[str, list[list[str]]]:
    """By the key of a copy: the label, symbol and value of each of its variables that holds something."""
    found = defaultdict(list)
    for slots in sight.stored:
        deck = slots.owner and slots.owner.of
        if isinstance(deck, Kind) and slots.name not in BUILT_IN and appearance.of_variable(slots).show != "hidden":
            for entry in (entry for entry in sight.entries(slots) if any(entry.items)):
                label = " ".join([appearance.title(slots.name, deck.name), *entry.words])
                value = (
                    "" if entry.value is True else ", ".join(appearance.word(slots.type, one) for one in entry.items)
                )
                symbol = "" if entry.words else appearance.sign(slots.name, deck.name)
                found[part_of(deck, entry.owner)].append([label, symbol, value])
    return dict(found)
