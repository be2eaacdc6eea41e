"""What all code of a game says together, whether it can run or not."""

from collections.abc import Iterable

from rulekit.diagnostics import Span
from rulekit.language import syntax
from rulekit.language.outline import Outline


class Survey:
    """Built-in variables that no code writes are constants, and a tally exists even where a switch cuts it off."""

    def __init__(self, outlines: Iterable[Outline]) -> None:
        self.tallies: dict[str, Span] = {}
        # Each verb, with all the options that offer it.
        self.verbs: dict[str, list[syntax.Option]] = {}
        self.names: set[str] = set()
        self.written: set[str] = set()
        self.broken = self.ends_turns = False
        for outline in outlines:
            for name, assignment in outline.targets.items():
                if not isinstance(assignment.target, syntax.Index):
                    self.written.add(name.text)
            for node in outline.nodes:
                match node:
                    case syntax.Name(text=text):
                        self.names.add(text)
                    case syntax.Tally(name=name):
                        self.tallies.setdefault(name.text, name.span)
                    case syntax.Option(verb=verb):
                        self.verbs.setdefault(verb.text, []).append(node)
                    case syntax.Keyword(word="end turn"):
                        self.ends_turns = True
                    case syntax.Broken():
                        self.broken = True

    def arguments(self, verb: str) -> dict[str, Span | None]:
        """The names that a verb's arguments have anywhere, each at its first place.

        The compiler adds verbs of its own: `react` for a card in a hidden zone, and one for each part of a large pick.
        """
        if verb in self.verbs:
            return {one.name.text: one.name.span for option in self.verbs[verb][::-1] for one in option.arguments}
        for whole in (whole for whole in self.verbs if verb.startswith(f"{whole}_")):
            if span := self.arguments(whole).get(part := verb.removeprefix(f"{whole}_")):
                return {part: span}
        return {"card": None} if verb.partition("_")[0] == "react" else {}
