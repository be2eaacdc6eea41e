"""The face of a card, for the table, the replay and print. `faces.html` writes it out.

A card is 20 em wide at any size, so text that fits on one fits on all.
"""

from dataclasses import dataclass, field

from rulekit.engine.phrases import capital
from rulekit.model.amounts import Amounts
from rulekit.model.data import Attribute, Code, Constant, Member
from rulekit.model.looks import SIZES
from rulekit.present import glossary
from rulekit.present.parts import part_of
from rulekit.report import palette
from rulekit.report.board import width_of
from rulekit.table.appearance import Appearance, ink_on

# In em: the width of the text, the height of all that stands around it, and the sizes that the text may take.
_TEXT_WIDTH, _TITLE, _TAGS, _NUMBERS, _MARGINS, _ART, _LEAST_ART = 17.0, 4.4, 2.3, 3.8, 2.6, 8.0, 2.0
_TEXT_SIZES = (1.8, 1.6, 1.4, 1.2, 1.05, 0.9, 0.8, 0.7)
_LINE_HEIGHT, _SMALLEST_MM, _MOST_NUMBERS = 1.2, 1.9, 4
_DOMINO = (32, 64)
_NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_BACKS = ("#8c2332", "#23457f", "#5b3f86", "#7a5230", "#0e6570")
# Where the pips of a playing card stand, as column (0 to 2) and height (0 to 12).
_SIDES = {4: (0, 12), 6: (0, 6, 12), 9: (0, 4, 8, 12)}
_MIDDLE = {2: (0, 12), 3: (0, 6, 12), 5: (6,), 7: (3,), 8: (3, 9), 9: (6,), 10: (2, 10)}


@dataclass(frozen=True)
class Number:
    """`value` is empty until play gives one."""

    attribute: str
    label: str
    symbol: str
    value: str


@dataclass
class Face:
    key: str
    name: str
    colour: str
    ink: str
    symbol: str
    picture: str
    height: float
    # The squares of a shape, from the top left.
    cells: list[tuple[int, int]] = field(default_factory=list)
    # The rank and suit of a playing card, and its pips. Or the one or two numbers of a card that has nothing else.
    index: tuple[str, str] | None = None
    pips: list[tuple[int, int]] = field(default_factory=list)
    plain: list[int] = field(default_factory=list)
    cost: Number | None = None
    numbers: list[Number] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    text: str = ""
    # Whether the text is the rules' own code, for lack of a `doc`.
    is_code: bool = False
    title_size: float = 2.0
    text_size: float = _TEXT_SIZES[0]
    fits: bool = True


def size_of(appearance: Appearance, deck: str) -> tuple[float, float]:
    kind, given = appearance.model.kinds.get(deck), appearance.looks.of(deck).size
    dominoes = not given and kind and kind.members and _is_domino(appearance, Member(kind, 1))
    return _DOMINO if dominoes else SIZES[given or "poker"]


def _is_domino(appearance: Appearance, card: Member) -> bool:
    """It has two halves, and nothing else to show."""
    look, written = appearance.look(card), glossary.written(appearance.model, card.kind)
    dressed = look.label or look.picture or glossary.labelled(card) or appearance.prose.doc(card)
    return bool(appearance.pips(card)) and not dressed and all(one.name == "count" for one in written)


def face_of(
    appearance: Appearance, member: Member, changing: frozenset[Attribute] = frozenset(), pictured: bool = True
) -> Face:
    """`changing` has the attributes whose code gives a number in play. Unless `pictured`, it is as with no picture."""
    colour, (width, height) = appearance.colour(member), size_of(appearance, member.kind.name)
    picture = appearance.picture(appearance.look(member)) * pictured
    key, symbol = part_of(member.kind, member.number), appearance.symbol(member)
    face = Face(key, appearance.name(member), colour, ink_on(colour), symbol, picture, 20 * height / width)
    code = _describe(appearance, member, face, changing)
    face.text, face.cells = appearance.prose.doc(member), appearance.cells(member)
    face.is_code = bool(code) and not face.text
    face.text = face.text or "\n".join(code)
    labelled = appearance.look(member).label or member.number in member.kind.labels
    if member.kind in appearance.decks and not picture and not labelled and not face.text:
        _simplify(appearance, member, face)
    if (
        not face.picture
        and not appearance.look(member).symbol
        and not labelled
        and not _has_sort_symbol(appearance, member)
    ):
        face.symbol = _numeral(appearance, member) or face.symbol
    _fit(face, width)
    return face


def _describe(appearance: Appearance, member: Member, face: Face, changing: frozenset[Attribute]) -> list[str]:
    """Sorts the attributes into numbers and tags, and gives those that are code."""
    code, owner = [], member.kind.name
    for attribute in appearance.model.attributes.get(member.kind, {}).values():
        name, value = attribute.name, attribute.values.get(member.number)
        if name == "count" or appearance.looks.of(name, owner).show == "hidden":
            continue
        label = appearance.title(name, owner)
        if type(value) is int or (isinstance(value, Code) and attribute in changing):
            number = Number(name, label, appearance.sign(name, owner), "" if isinstance(value, Code) else str(value))
            if name in ("cost", "price"):
                face.cost = number
            elif attribute.span or (member.kind in appearance.decks and _has_sort_symbol(appearance, member)):
                face.numbers.append(number)
        elif isinstance(value, Code):
            code.append(value.text.strip() if name == "effect" else f"{label}: {value.text.strip()}")
        elif isinstance(value, Amounts):
            face.tags += [f"{label}: {_amounts(appearance, value)}"] if any(value) else []
        elif value is True:
            face.tags.append(label)
        elif value and attribute.span and not (_is_nested(value) and appearance.cells(member)):
            worded = _worded(appearance, value)
            alone = (isinstance(value, Member) and value.kind is not member.kind) or name in (
                "keywords",
                "tags",
                "traits",
                "types",
            )
            if not (
                isinstance(value, Member) and value.kind is appearance.model.space and not glossary.labelled(value)
            ):
                face.tags.append(capital(worded) if alone else f"{label}: {worded}")
    face.tags += [f"{one.label} {one.value}" for one in face.numbers[_MOST_NUMBERS:]]
    del face.numbers[_MOST_NUMBERS:]
    return code


def _is_nested(value: Constant) -> bool:
    return isinstance(value, tuple) and isinstance(value[0], tuple)


def _has_sort_symbol(appearance: Appearance, card: Member) -> bool:
    """Whether a `for` made it of something that has a symbol, as `vase` has."""
    sorts = (one for one in appearance.made_from(card) if isinstance(one, Member))
    return any(one.kind is not appearance.model.space and appearance.symbol(one) for one in sorts)


def _amounts(appearance: Appearance, amounts: Amounts) -> str:
    members = {Member(amounts.kind, number): amount for number, amount in amounts.stated().items()}
    return ", ".join(f"{amount} {appearance.word(one.kind, one.number)}" for one, amount in members.items())


def _worded(appearance: Appearance, value: Constant) -> str:
    if isinstance(value, tuple):
        words = [_worded(appearance, item) for item in value]
        return ", ".join(
            f"{words.count(word)} {word}" if words.count(word) > 1 else word for word in dict.fromkeys(words)
        )
    return appearance.word(value.kind, value.number) if isinstance(value, Member) else str(value).lower()


def _numeral(appearance: Appearance, member: Member) -> str:
    """Cards that a `for` makes often differ only in the number at the end of their names."""
    last = member.name.rpartition("_")[2]
    if member.kind not in appearance.decks or not appearance.made_from(member):
        return ""
    return last if last.isdecimal() else str(_NUMERALS.index(last)) if last in _NUMERALS else ""


def _simplify(appearance: Appearance, member: Member, face: Face) -> None:
    """Cards of the usual pack, dominoes and cards with one number look as people know them."""
    face.index = appearance.index(member)
    if face.index and face.index[0].isdecimal():
        count = int(face.index[0])
        sides = _SIDES[max(least for least in _SIDES if least <= count)] if count >= 4 else ()
        face.pips = [(x, y) for x in (0, 2) for y in sides] + [(1, y) for y in _MIDDLE.get(count, ())]
    values = palette.constants(appearance.model, member)
    numbers = {name: value for name, value in values.items() if type(value) is int and name != "count"}
    made = [value for value in appearance.made_from(member) if type(value) is int]
    if face.index:
        face.numbers = [one for one in face.numbers if one.attribute != "rank" and one.value != "0"]
    elif (len(made) == 1 and not _has_sort_symbol(appearance, member)) or _is_domino(appearance, member):
        face.plain = made
    elif (
        len(numbers) == 1
        and not face.symbol
        and not face.cells
        and numbers.keys() <= {"value", "rank", "number", "symbol"}
    ):
        face.plain, face.numbers = list(numbers.values()), []


def _lines(text: str, size: float, fixed: bool = False) -> int:
    """How many lines a text takes, erring on the long side."""
    count = 0
    for paragraph in text.split("\n"):
        used, count = 0.0, count + 1
        for word in paragraph.split(" "):
            width = size * max(0.62 * len(word) * fixed, width_of(word, 1) + 0.3 * sum(c in "MWmw@%" for c in word))
            if used and used + width > _TEXT_WIDTH:
                used, count = 0.0, count + 1
            count += int(width // _TEXT_WIDTH)
            used += width % _TEXT_WIDTH + size * (0.62 if fixed else 0.34)
    return count


def _fit(face: Face, millimetres: float) -> None:
    """Takes the largest text that leaves room for the picture. Only small text may crowd the picture out."""
    across = 12.6 if face.cost else 17.0
    longest = max((width_of(word, 1.12) for word in face.name.split()), default=1.0)
    face.title_size = max(min(2.1, across / longest, max(across / width_of(face.name or " ", 1.1), 1.6)), 1.0)
    title_lines = _lines(face.name, face.title_size * 1.1 * _TEXT_WIDTH / across)
    tags = _lines(" · ".join(face.tags), 1.4) if face.tags else 0
    room = face.height - _MARGINS - max(_TITLE, title_lines * face.title_size * 1.05 + 0.8)
    room -= _NUMBERS * bool(face.numbers) + (_TAGS + 1.6 * (tags - 1) if tags else 0)
    for size in _TEXT_SIZES:
        if size * millimetres / 20 < _SMALLEST_MM:
            break
        face.text_size = size
        needed = _lines(face.text, size, face.is_code) * size * _LINE_HEIGHT if face.text else 0
        if needed <= room - (_ART if size > 1.05 else _LEAST_ART):
            return
    face.fits = False


def back_of(appearance: Appearance, deck: str) -> Face:
    look, (width, height) = appearance.looks.of(deck), size_of(appearance, deck)
    decks = list(appearance.model.decks)
    colour = look.colour or _BACKS[decks.index(deck) % len(_BACKS)]
    name = look.symbol or (appearance.title(deck) if len(decks) > 1 or look.label else appearance.model.name)
    longest = max((width_of(word, 1.1) for word in name.split()), default=1.0)
    size = min(6.0 if look.symbol else 2.6, 12 / longest)
    return Face(deck, name, colour, ink_on(colour), "", appearance.picture(look), 20 * height / width, title_size=size)
