"""A large pick at the terminal, made part by part as at the table."""

from collections.abc import Sequence

from rulekit.cli.output import say
from rulekit.cli.terminal.narration import width
from rulekit.engine.actions import Action, words
from rulekit.engine.rules import Rules
from rulekit.ir.types import spell
from rulekit.present.parts import DONE, Menu, Step, part_of, verb_part
from rulekit.present.tabletop import in_columns


class Draft:
    """The move so far. It starts with the verb, unless there is only one."""

    def __init__(self, rules: Rules, options: Sequence[int]) -> None:
        self._vocabulary, self._menu = rules.vocabulary, Menu(rules.vocabulary, options)
        self._parts: list[str] = []

    def _steps(self) -> list[Step]:
        found = self._menu.follow(self._parts)
        assert isinstance(found, list)
        return found

    def _offers(self) -> list[tuple[str, str]]:
        """What can come next: each word, with its part."""
        step, *others = steps = self._steps()
        if others or not step.argument:
            return [(one.verb.name, verb_part(one.verb)) for one in steps]
        type = step.argument.type
        return [(spell(type, value), part_of(type, value)) for value in step.values] + [("done", DONE)] * step.can_end

    def show(self) -> None:
        step, *others = self._steps()
        if step.argument and not others:
            pairs = zip(step.verb.arguments, (*step.given, step.picked), strict=False)
            spelt = [
                (one.most is not None, " ".join(spell(one.type, value) for value in values)) for one, values in pairs
            ]
            so_far = " ".join([step.verb.name, *(f"[{text}]" if pick else text for pick, text in spelt)]).strip()
            say(f"{so_far} ... {'add to' if step.argument.most else 'choose'} `{step.argument.name}`:")
        offers = self._offers()
        cells = [f"{number:>{len(str(len(offers))) + 1}}) {word}" for number, (word, _) in enumerate(offers, 1)]
        say("\n".join(in_columns(cells, width())))

    def is_whole(self, line: str) -> bool:
        """Whether a line is an action in full. A verb alone would be its empty pick, which is seldom meant."""
        return (len(words(line)) > 1 or "[" in line) and self._vocabulary.parse(line) is not None

    def take(self, line: str) -> Action | None:
        """Adds the parts in a line, and gives the action once it is whole. A bare number is a place in the menu."""
        before, typed = self._parts.copy(), words(line)
        if typed in (["back"], ["/back"]) and typed[0] not in dict(self._offers()):
            self._parts, typed = before[:-1], []
        for place, word in enumerate(typed):
            offers, verbs = self._offers(), [step.verb for step in self._steps()]
            if place == 0 and len(verbs) == 1 and word == verbs[0].name and word not in dict(offers):
                continue
            part = _meant(word, offers, by_number=len(typed) == 1)
            found = self._menu.follow([*self._parts, part]) if part else None
            if isinstance(found, int) and place == len(typed) - 1:
                return self._vocabulary.choices[found]
            if not part or isinstance(found, int):
                say(f"`{typed[place + bool(part)][:80]}` cannot come next, so nothing of that line was taken.")
                self._parts = before
                break
            self._parts.append(part)
        self.show()
        return None


def _meant(word: str, offers: list[tuple[str, str]], by_number: bool) -> str | None:
    if by_number and word.isascii() and word.isdecimal():
        return offers[int(word) - 1][1] if len(word) < 9 and 1 <= int(word) <= len(offers) else None
    same = [part for text, part in offers if text.casefold() == word.casefold()]
    return same[-1] if same else None
