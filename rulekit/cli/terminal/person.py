"""A person at the terminal, as a bot. All that is printed here comes from the seat's own view, log and actions."""

import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from rulekit.bots.decision import Decision, state_of
from rulekit.cli.output import say
from rulekit.cli.terminal.narration import Teller, say_position, width
from rulekit.cli.terminal.parts import Draft
from rulekit.diagnostics import did_you_mean, printable
from rulekit.engine.access import find_option, rules_of, sight_of
from rulekit.engine.actions import Action, words
from rulekit.engine.faults import IllegalAction
from rulekit.model.data import Member
from rulekit.present import glossary
from rulekit.present.tabletop import columns, in_columns, wrapped

_MOST_LISTED, _MOST_DESCRIBED = 60, 12
_HELP = """\
Type the number of an action, its text, or enough of its words to tell it from the others.
  undo       take back your last choice
  save FILE  save the game so far
  view       everything that you can see, in full
  about      what the rules say of the things on offer and the cards in view; or `about NAME`
  log        the game so far
  all        every action
  quit       stop playing
If an action has one of these names, put `/` before the command."""


class Undo(Exception):
    """The person wants their last choice back."""


class Quit(Exception):
    """The person has left, or there is no more input."""


def ask(prompt: str) -> str:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")  # gives `input` line editing
    try:
        line = input(prompt)
    except EOFError:
        say()
        raise Quit from None
    if not sys.stdin.isatty():
        say(line[:200])
    return line.strip()


def clear_screen() -> None:
    """Also clears what has scrolled away, where the terminal can, and the lines that the arrow keys bring back."""
    getattr(sys.modules.get("readline"), "clear_history", lambda: None)()
    print("\x1b[2J\x1b[3J\x1b[H" if sys.stdout.isatty() else "\n", end="")


class Human:
    __name__ = "human"

    def __init__(self, save: Callable[[str], None], can_undo: Callable[[int], bool]) -> None:
        self._save, self._can_undo = save, can_undo

    def __call__(self, decision: Decision) -> Action:
        """Raises `Undo` and `Quit`."""
        say_position(state_of(decision), decision.seat)
        say()
        rules = rules_of(state_of(decision))
        picks = (
            argument.most is not None
            for action in decision.actions
            for argument in rules.vocabulary.verb_of(action).arguments
        )
        draft = Draft(rules, decision.actions) if len(decision.actions) > _MOST_LISTED and any(picks) else None
        if draft:
            say("This move is made part by part. Type one or more parts, `back`, or a whole action.")
            draft.show()
        else:
            _say_menu(decision.actions, decision.actions, _MOST_LISTED)
        _say_offers(decision)
        phase = decision.view.phase
        prompt = printable(f"p{decision.seat + 1}{f' ({phase})' * (phase not in (None, 'main', 'flow'))}> ")
        while True:
            line = ask(prompt)
            if self._obey(line, decision):
                continue
            if action := draft.take(line) if draft and not draft.is_whole(line) else _chosen(line, decision):
                return action

    def _obey(self, line: str, decision: Decision) -> bool:
        """Carries out a command, and says whether the line was one."""
        name, _, rest = line.removeprefix("/").partition(" ")
        if not line.startswith("/") and any(action.verb == name for action in decision.actions):
            return False
        match name.lower(), rest.strip():
            case "quit" | "exit", "":
                raise Quit
            case "undo", "":
                if self._can_undo(decision.seat):
                    raise Undo
                say("You have no choice to take back.")
            case "save", path:
                self._save(path)
            case "view", "":
                say(str(decision.view))
            case "about", names:
                _say_about(decision, words(names))
            case "log", "":
                told = Teller(rules_of(state_of(decision)), [decision.seat]).news(state_of(decision))
                say("\n".join(told) or "Nothing has happened yet.")
            case "all", "":
                _say_menu(decision.actions, decision.actions, len(decision.actions))
            case "help" | "?", "":
                say(_HELP)
            case _:
                return False
        return True


def _say_menu(listed: list[Action], actions: list[Action], most: int) -> None:
    """An action's number is its place among all `actions`."""
    numbers = {action: number for number, action in enumerate(actions, 1)}
    cells = [f"{numbers[action]:>{len(str(len(actions))) + 1}}) {action}" for action in listed[:most]]
    say("\n".join(in_columns(cells, width())))
    if len(listed) > most:
        verbs = ", ".join(dict.fromkeys(str(action.verb) for action in listed[most:]))
        say(f"... and {len(listed) - most:,} more ({verbs}). Type some words to narrow them down, or `all`.")


def _say_facts(described: dict[Member, list[str]]) -> None:
    for line in columns([[member.name, "; ".join(phrases)] for member, phrases in described.items()]):
        say("\n".join(wrapped(f"  {line}", width())))


def _say_offers(decision: Decision) -> None:
    """Costs, points and the like for what the menu names."""
    rules = rules_of(state_of(decision))
    offered, prose = glossary.on_offer(rules, decision.actions[:_MOST_LISTED]), glossary.Prose(rules)
    described = {one: phrases for one in offered if (phrases := prose.about(one, effects=False))}
    if len(described) > _MOST_DESCRIBED:
        say("Type `about` to see what the rules say of these.")
    elif described:
        say()
        _say_facts(described)


def _say_about(decision: Decision, names: list[str]) -> None:
    rules = rules_of(state_of(decision))
    model, prose = rules.model, glossary.Prose(rules)
    known = model.members
    if unknown := next((name for name in names if name not in known), None):
        say(f"The game has no `{unknown[:80]}`. {did_you_mean(unknown, known, 'Name a card, a space or the like.')}")
        return
    members = [member for name in names for member in known[name]]
    in_view = glossary.cards_in(model, sight_of(state_of(decision), decision.seat))
    members = members or [*glossary.on_offer(rules, decision.actions), *in_view]
    if described := {one: phrases for one in members if (phrases := prose.about(one))}:
        _say_facts(described)
    else:
        say("The rules give these no attributes.")


def _chosen(line: str, decision: Decision) -> Action | None:
    """The action that a line means. Otherwise this says what is wrong."""
    actions, state = decision.actions, state_of(decision)
    if not words(line) and len(actions) == 1:
        return actions[0]
    if not words(line) or line.isdecimal():
        if 1 <= int(line[:20] if words(line) else 0) <= len(actions):
            return actions[int(line[:20]) - 1]
        say(f"Type a number from 1 to {len(actions)}, an action, or `help`.")
        return None
    # A whole action is taken as it stands, so that one which is not allowed never turns into another.
    parse, verbs = rules_of(state).vocabulary.parse, list(dict.fromkeys(action.verb for action in actions))
    readings = [line, line.lower(), *([f"{verbs[0]} {line}"] if len(verbs) == 1 else [])]
    whole = next((text for text in readings if parse(text) is not None), None)
    bare_pick = whole is not None and len(words(whole)) == 1 and "[" not in line
    if whole is None or bare_pick:
        typed = set(words(line.casefold()))
        fitting = [action for action in actions if typed <= _words_in(action)]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            _say_menu(fitting, actions, _MOST_LISTED)
            return None
    try:
        return find_option(state, whole or line)
    except IllegalAction as error:
        say(str(error))
        return None


def _words_in(action: Action) -> set[str]:
    """Its words, and their parts: `hearts 8` finds `play card_hearts_8`."""
    text = str(action).casefold()
    return {*words(text), *words(text.replace("_", " "))}
