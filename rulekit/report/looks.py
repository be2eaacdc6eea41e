"""What tells spaces apart. It is all inferred from their attributes, and from what else in the file names them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from rulekit.engine.phrases import spaced, word
from rulekit.model.data import Attribute, Member, Model
from rulekit.model.shapes import letters
from rulekit.present.glossary import facts, said, written
from rulekit.report import palette

_MOST_SORTS = 10


@dataclass(frozen=True)
class Key:
    """One line of a legend. `sample` says what is drawn beside it: a space, a kind of line, a disc or nothing."""

    text: str
    sample: str = "space"
    fill: str = "none"
    line: str = palette.MUTED
    # For a `note`: one that is really on the board.
    note: str = ""


@dataclass
class Looks:
    legend: list[Key] = field(default_factory=list)
    # For each space, the sorts that it is of, the rarest first.
    sorts: dict[int, list[Key]] = field(default_factory=lambda: defaultdict(list))
    # A second line of text in a space.
    notes: dict[int, str] = field(default_factory=dict)
    # What points at a space, to be written beside it if there is room.
    captions: dict[int, str] = field(default_factory=dict)
    # From a space to the space that one of its attributes names, with a colour.
    arrows: list[tuple[int, int, str]] = field(default_factory=list)


@dataclass
class _Sort:
    text: str
    spaces: list[int]
    colour: str | None = None
    tint: int | None = None
    leads_to: dict[int, int] = field(default_factory=dict)


def description(model: Model, space: int) -> str:
    """A space's name with all its attributes."""
    name, label = model.space.members[space - 1], model.space.labels.get(space)
    return "\n".join([f"{label} ({name})" if label else name, *facts(model, Member(model.space, space))])


def looks_of(model: Model, turning: set[int]) -> Looks:
    """`turning` has the spaces on parts that turn, whose numbers tell of geometry that the picture shows anyway."""
    looks, sorts = Looks(), _of_players(model)
    for attribute in written(model, model.space):
        sorts += _by_attribute(model, attribute, looks, turning)
    sorts += _named_by_members(model, looks)
    sorts += _named_by_rules(model, {space for sort in sorts for space in sort.spaces})
    sorts = [sort for sort in sorts if sort.leads_to or 0 < len(sort.spaces) < len(model.space.members)]
    taken = {sort.tint for sort in sorts}
    free = [number for number in range(_MOST_SORTS) if number not in taken]
    if any(sort.colour for sort in sorts):
        # These two look like the first seats' colours.
        free.sort(key=lambda number: number in (palette.BLUE, palette.RED))
    keys: list[tuple[Key, _Sort]] = []
    for sort in sorts:
        if sort.colour:
            fill, line = palette.mix("#ffffff", sort.colour, 0.25), sort.colour
        elif sort.tint is not None or free:
            fill, line = palette.tint(free.pop(0) if sort.tint is None else sort.tint)
        else:
            continue
        keys.append((Key(sort.text, "arrow" if sort.leads_to else "space", fill, line), sort))
        looks.arrows += [(start, end, line) for start, end in sort.leads_to.items()]
    for key, sort in sorted(keys, key=lambda pair: len(pair[1].spaces)):
        for space in sort.spaces:
            looks.sorts[space].append(key)
    looks.legend[:0] = [key for key, _ in keys]
    return looks


def _of_players(model: Model) -> list[_Sort]:
    """Spaces that belong to a player, by an attribute of their own or of their board."""
    owned = defaultdict(list)
    for board in model.boards:
        owner = palette.player_of(model, board.member)
        for space in board.spaces:
            if player := palette.player_of(model, Member(model.space, space)) or owner:
                owned[player.number].append(space)
    return [
        _Sort(f"of {word(model.player, player)}", spaces, palette.strong(player - 1))
        for player, spaces in sorted(owned.items())
    ]


def _by_attribute(model: Model, attribute: Attribute, looks: Looks, turning: set[int]) -> list[_Sort]:
    name, values = spaced(attribute.name), attribute.values
    numbers = {space: value for space, value in values.items() if type(value) is int and space not in turning}
    if len(set(numbers.values())) > 1 or 0 < len(numbers) < len(model.space.members):
        fresh = {space: str(number) for space, number in numbers.items() if space not in looks.notes}
        if fresh and not any(key.sample == "note" for key in looks.legend):
            looks.notes.update(fresh)
            looks.legend.append(Key(f"{name}, printed in bold on a space", "note", note=min(fresh.values(), key=len)))
            return []
        return [_Sort(f"has {name}", list(numbers))]
    members = {space: value for space, value in values.items() if isinstance(value, Member)}
    kinds = {value.kind for value in members.values()}
    if kinds == {model.player}:
        return []
    if kinds == {model.space}:
        return [_links(model, name, {space: value.number for space, value in members.items()}, looks)]
    if members:
        groups = defaultdict(list)
        for space, value in members.items():
            groups[value].append(space)
        return [_Sort(f"{name}: {spaced(said(one))}", spaces, palette.named(one)) for one, spaces in groups.items()]
    return [_Sort(name, [space for space, value in values.items() if value and type(value) is not int])]


def _links(model: Model, name: str, links: dict[int, int], looks: Looks) -> _Sort:
    if all(links.get(end) == start for start, end in links.items()):
        # Lines between pairs would cross the whole board.
        for count, start in enumerate((start for start, end in links.items() if start <= end), 1):
            looks.notes[start] = looks.notes[links[start]] = letters(count).upper()
        return _Sort(f"{name}: pairs share a letter", list(links))
    if len(links) > max(12, len(model.space.members) // 2):
        return _Sort(name, list(links))
    on_track = any(board.shape == "track" and links.keys() <= set(board.spaces) for board in model.boards)
    ways = {end > start for start, end in links.items()}
    tint = (palette.GREEN if True in ways else palette.RED) if on_track and len(ways) == 1 else None
    return _Sort(name, list(links), tint=tint, leads_to=links)


def _named_by_members(model: Model, looks: Looks) -> list[_Sort]:
    """Spaces that cards or other members point at, such as the goal of a quest."""
    sorts, parts = [], {part.member.kind for part in model.parts}
    for kind, attributes in model.attributes.items():
        for attribute in attributes.values() if kind is not model.space else ():
            pointing = defaultdict(list)
            for number, value in attribute.values.items():
                if attribute.span and isinstance(value, Member) and value.kind is model.space:
                    pointing[value.number].append(number)
            for space, numbers in pointing.items():
                if len(numbers) == 1 and kind not in parts:
                    looks.captions.setdefault(space, spaced(word(kind, numbers[0])))
            sorts.append(_Sort(f"{spaced(attribute.name)} ({spaced(kind.name)})", list(pointing)))
    return sorts


def _named_by_rules(model: Model, sorted_already: set[int]) -> list[_Sort]:
    codes = [
        model.setup,
        model.flow,
        model.end.when,
        *(function.code for function in model.functions.values()),
        *(phase.do for phase in model.phases),
    ]
    words = {found for code in codes if code for found in re.findall(r"\w+", code.text)}
    graphs = [space for board in model.boards if board.shape == "graph" for space in board.spaces]
    named = [space for space in graphs if model.space.members[space - 1] in words and space not in sorted_already]
    return [_Sort("named in the rules", named, tint=palette.BLUE)] if named else []
