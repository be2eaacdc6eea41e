"""What stands on the board. A variable that holds a space is a figure, and a variable of a space is a mark."""

from collections.abc import Iterator
from dataclasses import dataclass

from rulekit.engine.views import Entry, Sight, as_text, instances
from rulekit.ir.program import Program, Slots
from rulekit.ir.types import Kind
from rulekit.model.data import Member, Model
from rulekit.report import palette

# The space that it is on, its shape, its colour, the text on it, and its description.
Token = tuple[int, str, str, str, str]
_FIGURES = ("disc", "diamond", "triangle")


@dataclass(frozen=True)
class _Source:
    """One instance of a variable. A figure has no `space` of its own."""

    name: str
    slots: Slots
    instance: int
    space: int | None
    shape: str
    colour: str | None
    text: str


class Tokens:
    def __init__(self, model: Model, program: Program) -> None:
        self._model = model
        self._sources: list[_Source] = []
        # For each variable: its shape, its colour and its name.
        self.legend: list[tuple[str, str, str]] = []
        figures = 0
        for slots in program.variables:
            if model.space in slots.axes:
                shape = "disc" if slots.type is model.player and not figures else "square"
            elif slots.type is model.space:
                shape, figures = _FIGURES[min(figures, len(_FIGURES) - 1)], figures + 1
            else:
                continue
            # Things of no player take the colours that come after the seats'.
            colour = palette.strong(model.player_count + len(self.legend))
            sources = list(self._of(slots, shape, colour))
            self._sources += sources
            varied = len({source.colour for source in sources}) > 1 or any(not one.colour for one in sources)
            name = f"{slots.owner.name}.{slots.name}" if slots.owner else slots.name
            self.legend.append((shape, palette.MUTED if varied else colour, name))

    def _of(self, slots: Slots, shape: str, neutral: str) -> Iterator[_Source]:
        model = self._model
        for number, (name, owner, per, _) in enumerate(instances(slots)):
            indices = (owner, *per) if owner else per
            keys = [
                Member(axis, n) if isinstance(axis, Kind) else n for axis, n in zip(slots.axes, indices, strict=True)
            ]
            space = next((key for key in keys if isinstance(key, Member) and key.kind is model.space), None)
            others = [key for key in keys if key is not space]
            members = [key for key in others if isinstance(key, Member)]
            owned = [member for member in members if palette.player_of(model, member)] or members
            by_value = space and isinstance(slots.type, Kind) and slots.shape == "value"
            colour = palette.of_member(model, owned[0]) if owned else None if by_value else neutral
            text = self._initial(others[-1]) if others else slots.name[0].upper()
            yield _Source(name, slots, number, space.number if space else None, shape, colour, text)

    def _initial(self, key: Member | int) -> str:
        """A character or two that tell a member from its like."""
        if isinstance(key, int):
            return str(key)
        if key.kind is self._model.player:
            return key.name  # a bare number would pass for an amount
        last = key.name.rpartition("_")[2]
        return last if last.isdecimal() else (key.kind.labels.get(key.number) or key.name)[0].upper()

    def seen_in(self, sight: Sight) -> dict[str, Token]:
        """By a key that stays with a figure as it moves."""
        tokens, entries = {}, {slots: sight.entries(slots) for slots in {source.slots for source in self._sources}}
        for source in self._sources:
            entry = entries[source.slots][source.instance]
            if entry.value and source.space:
                tokens[source.name] = self._mark(source, source.space, entry)
            elif entry.value:
                for place, space in enumerate(entry.items):
                    if space:
                        title = f"{source.name}: {self._model.space.members[space - 1]}"
                        look = source.shape, source.colour or "", source.text
                        tokens[f"{source.name} {place}"] = space, *look, title
        return tokens

    def _mark(self, source: _Source, space: int, entry: Entry) -> Token:
        colour, type, value = source.colour, source.slots.type, entry.value
        if isinstance(value, str) and isinstance(type, Kind):
            member = Member(type, entry.items[0])
            colour, text = colour or palette.of_member(self._model, member), self._initial(member)
        else:
            text = source.text if value is True else str(len(value) if isinstance(value, tuple) else value)
        return space, source.shape, colour or "", text, f"{source.name}: {as_text(value)}"
