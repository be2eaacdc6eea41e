"""The constant attributes of a kind, as numbers. They let the net carry what it learns of one card over to others."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rulekit.ir.types import Kind
from rulekit.model.amounts import Amounts
from rulekit.model.data import Code, Constant, Member, Model

_MOST_TRAITS, _LARGEST = 24, 10**6


@dataclass(frozen=True)
class Trait:
    """`values` has a row for each member, and then for each copy of a card. It has one column for a number or a truth,
    and otherwise one for each member of `kind`, with a 1 for those that the attribute names."""

    name: str
    kind: Kind | None
    values: NDArray[np.int64]


def traits_of(model: Model, kind: Kind) -> list[Trait]:
    """With those of what an attribute names, as in `card.town.colour`. One that tells nothing new is left out."""
    own = [*_own(model, kind), *_stems(kind)]
    further = [
        Trait(f"{first.name}.{second.name}", second.kind, first.values @ second.values)
        for first in own
        if first.kind and first.kind is not kind
        for second in _own(model, first.kind)
    ]
    amounts = {name for name, attribute in model.attributes.get(kind, {}).items() if attribute.span}
    kept: dict[bytes, Trait] = {}
    for trait in sorted((*own, *further), key=lambda trait: not trait.kind):
        _, firsts, groups = np.unique(trait.values, return_index=True, return_inverse=True, axis=0)
        if len(firsts) > 1:
            # Amounts are summed, so two that group the members alike still differ.
            is_amount = not trait.kind and trait.name.partition("[")[0] in amounts
            kept.setdefault(firsts[groups].tobytes() + trait.name.encode() * is_amount, trait)
    faces = [kind.face(value) - 1 for value in range(1, len(kind.names) + 1)]
    return [replace(trait, values=trait.values[faces]) for trait in kept.values()][:_MOST_TRAITS]


def _stems(kind: Kind) -> Iterator[Trait]:
    """Generated names without their last number, which is the same for the like spaces of all copies of a part."""
    stems = [re.sub(r"_\d+$", "", name) for name in kind.members]
    distinct = Kind("stem", list(dict.fromkeys(stems)))
    if 1 < len(distinct.members) < len(stems) and len(stems) * len(distinct.members) <= _LARGEST:
        yield Trait("stem", distinct, np.equal.outer(stems, distinct.members).astype(np.int64))


def _own(model: Model, kind: Kind) -> Iterator[Trait]:
    for name, attribute in sorted(model.attributes.get(kind, {}).items()) if kind.members else ():
        amounts = {member: value for member, value in attribute.values.items() if isinstance(value, Amounts)}
        for column, part in enumerate(next(iter(amounts.values())).kind.members) if amounts else ():
            numbers = {member: value[column : column + 1] for member, value in amounts.items()}
            yield from filter(None, [_trait(f"{name}[{part}]", len(kind.members), numbers)])
        if not amounts and name != "count" and (trait := _trait(name, len(kind.members), attribute.values)):
            yield trait


def _trait(name: str, members: int, given: Mapping[int, Constant | Code]) -> Trait | None:
    listed = {member: value if isinstance(value, tuple) else (value,) for member, value in given.items()}
    kinds = {item.kind for items in listed.values() for item in items if isinstance(item, Member)}
    kind = kinds.pop() if len(kinds) == 1 else None
    if kind and members * len(kind.members) > _LARGEST:
        return None
    values = np.zeros((members, len(kind.members) if kind else 1), np.int64)
    for member, items in listed.items():
        for item in items:
            if kind and isinstance(item, Member):
                values[member - 1, kind.face(item.number) - 1] = 1
            elif not kind and item is not None:  # code counts as 1: all that is known is that there is some
                values[member - 1, 0] += max(min(item, _LARGEST), -_LARGEST) if isinstance(item, int) else 1
    return Trait(name, kind, values)
