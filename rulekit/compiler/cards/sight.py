"""Who sees which cards.

The seats that see a zone see all cards of a hand, and the cards of a pile that lie face up. Shuffled cards lie face
down in any pile, until they are looked at.
"""

from collections.abc import Callable
from dataclasses import replace

from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Zone
from rulekit.compiler.secrets.secrecy import NOBODY, Level
from rulekit.ir.expressions import FALSE, Expr, Late, binary, same, table
from rulekit.model.data import Variable


def bit(player: Expr) -> Expr:
    return binary("<<", 1, player - 1)


def audience(cx: Context, zone: Zone) -> Expr:
    """A bit for each seat that sees a zone's cards."""
    if zone.slots.visible == "owner" and zone.owner:
        return bit(zone.owner)
    if zone.slots.viewers and zone.owner:
        return table([0, *zone.slots.viewers])[zone.owner]
    return cx.everyone if zone.slots.visible == "all" else FALSE


def instance_of(cx: Context, zone: Zone, instance: Expr) -> Zone:
    """Another instance of the same zone, with its owner."""
    each = max(zone.slots.sizes.size // cx.model.player_count, 1)
    return replace(zone, instance=instance, owner=instance // each + 1 if zone.slots.owner is cx.model.player else None)


def is_shuffled(cx: Context, pile: Zone) -> Expr:
    """Whether the pile can ever hold shuffled cards."""
    return Late(lambda: pile.variable in layout(cx).lazy, 0, 1)


def _waiting(cx: Context) -> dict[Variable, list[Callable[[], None]]]:
    return cx.once(_waiting, dict)


def note_shuffle(cx: Context, pile: Zone) -> None:
    layout(cx).lazy.add(pile.variable)
    for job in _waiting(cx).pop(pile.variable, []):
        job()


def who_sees(cx: Context, *ends: Zone) -> Level:
    """Who surely sees a card in one of these zones. Of two owners, `me` is preferred."""
    if any(end.slots.visible == "all" for end in ends):
        return None
    owners = [end.owner for end in reversed(ends) if end.owner and end.slots.visible in ("owner", "team")]
    return next((owner for owner in owners if same(owner, cx.scope.me)), owners[0] if owners else NOBODY)


def note_move(cx: Context, source: Zone, target: Zone, named: bool) -> None:
    """Records how secret the card is that the current expression moves. A `named` one was looked at to find it."""
    reading = cx.reading

    def seen_in(*ends: Zone) -> Callable[[], None]:
        level = who_sees(cx, *ends)
        by_all = level is None or same(binary("|", audience(cx, ends[0]), audience(cx, ends[-1])), cx.everyone)

        def record() -> None:
            reading.rise(level)
            cx.has_secrets |= not by_all

        return record

    seen_in(source, target)()
    if source.slots.shape == "pile" and not named:
        face_down = seen_in(target)
        if source.variable in layout(cx).lazy:
            face_down()
        else:
            _waiting(cx).setdefault(source.variable, []).append(face_down)
