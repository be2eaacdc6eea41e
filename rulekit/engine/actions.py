"""Actions and chance outcomes as Python users hold them."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, TypeVar
from unicodedata import normalize

from rulekit.ir.actions import Argument, Outcomes, Verb
from rulekit.ir.program import Program
from rulekit.ir.statements import Status
from rulekit.ir.types import Kind, decode

Value = bool | int | str | None
T = TypeVar("T")


class Action(int):
    """A choice or a chance outcome. As an integer it is its number, and `str` gives its text: `verb arg arg`.

    A chance outcome has no `verb`, and its `arguments` are the card or the faces. Outcomes are numbered apart.
    """

    verb: str | None = None
    arguments: tuple[Value | tuple[Value, ...], ...] = ()
    _text = ""
    _table: "Table | None" = None

    def __str__(self) -> str:
        return self._text or str(int(self))

    def __repr__(self) -> str:
        return f"<Action {int(self)}: {self}>"

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith(tuple("bdoxX")) else str(self), spec)

    def __bool__(self) -> bool:
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        return _action, (int(self), self._text, self.verb, self.arguments)


def _action(number: int, text: str, verb: str | None, arguments: tuple[Value | tuple[Value, ...], ...]) -> Action:
    action = Action(number)
    action._text, action.verb, action.arguments = text, verb, arguments
    return action


class _Lazy(dict[int, T]):
    """Things by number, made when first asked for."""

    def __init__(self, make: Callable[[int], T]) -> None:
        self._make = make

    def __missing__(self, number: int) -> T:
        made = self[number] = self._make(number)
        return made


class Table(_Lazy[Action]):
    def __missing__(self, number: int) -> Action:
        action = super().__missing__(number)
        action._table = self
        return action


def words(text: str) -> list[str]:
    """The words of an action as someone typed it. Spacing, commas and brackets do not matter."""
    return normalize("NFC", text).translate(dict.fromkeys(b",()[]", " ")).split()


class Vocabulary:
    """The choices and outcomes of one program."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.choices, self.outcomes = Table(self._choice), Table(self._outcome)
        self.evenly = _Lazy(lambda count: _Lazy(lambda number: (self.outcomes[number], 1 / count)))
        # By `Machine.pause`: whether the game is over, the seat that must choose, and the table of the options.
        self.pauses = [
            (status > Status.CHANCE, None, self.outcomes) if status else (False, player - 1, self.choices)
            for player in range(program.players + 1)
            for status in range(8)
        ]

    def verb_of(self, choice: int) -> Verb:
        verbs = self._program.verbs
        return verbs[bisect_right(verbs, choice, key=lambda verb: verb.first) - 1]

    def source_of(self, outcome: int) -> Outcomes:
        sources = self._program.outcomes
        return sources[bisect_right(sources, outcome, key=lambda source: source.first) - 1]

    def _choice(self, number: int) -> Action:
        verb = self.verb_of(number)
        arguments = tuple(
            decode(argument.type, values[0])
            if argument.most is None
            else tuple(decode(argument.type, v) for v in values)
            for argument, values in zip(verb.arguments, verb.decode(number), strict=True)
        )
        return _action(number, verb.text(number), verb.name, arguments)

    def _outcome(self, number: int) -> Action:
        source = self.source_of(number)
        faces = tuple(decode(source.type, value) for value in source.values[number - source.first])
        return _action(number, source.text(number), None, faces)

    def parse(self, text: str) -> int | None:
        """The number of the choice with this text, allowed now or not."""
        name, *rest = words(text) or [""]
        verb = next((verb for verb in self._program.verbs if verb.name == name), None)
        if not verb:
            return None
        picks = sum(argument.most is not None for argument in verb.arguments)
        if picks > 1:
            # Only the brackets can tell where one pick ends and the next begins.
            lengths = [len(words(inside)) for inside in re.findall(r"\[([^][]*)]", text)]
        else:
            lengths = [max(len(rest) - len(verb.arguments) + 1, 0)] * picks
        if len(lengths) != picks:
            return None
        number = verb.first
        for place, argument in enumerate(verb.arguments):
            length = 1 if argument.most is None else lengths.pop(0)
            values = [value for word in rest[:length] if (value := _stored(argument, word)) is not None]
            if len(values) != length or (argument.most is not None and length > argument.most):
                return None
            number += argument.encode(tuple(values)) * verb.stride(place)
            del rest[:length]
        return None if rest else number

    def outcome(self, text: str, options: list[int]) -> int | None:
        """The option with this text. The faces of a handful may come in any order."""
        wanted = sorted(words(text))
        return next((number for number in options if sorted(self.outcomes[number]._text.split()) == wanted), None)


def _stored(argument: Argument, word: str) -> int | None:
    if isinstance(argument.type, Kind):
        names = ["none", *argument.type.names]
        value = names.index(word) if word in names else None
    elif isinstance(decode(argument.type, 0), bool):
        value = {"false": 0, "true": 1}.get(word)
    else:
        value = int(word) if word.removeprefix("-").isdecimal() and len(word) < 20 else None
    return value if value is not None and argument.low <= value <= argument.high else None
