"""What the other packages may do with a `Game` or a `State`, beyond what users can.

Every public member of those classes is promised for good. These functions are not, so they can follow the engine.
"""

from collections.abc import Sequence
from typing import SupportsIndex

from rulekit.backends.machine import Machine
from rulekit.diagnostics import Diagnostic
from rulekit.engine.actions import Action
from rulekit.engine.game import Game
from rulekit.engine.rules import Rules
from rulekit.engine.state import State
from rulekit.engine.views import Sight, build_sight
from rulekit.engine.witness import Origin, Witness


def rules_of(holder: Game | State) -> Rules:
    return holder._rules


def machine_of(state: State) -> Machine:
    """The machine itself. To try something out, copy it first."""
    return state._machine


def sight_of(state: State, seat: int | None) -> Sight:
    """`State.view`, with its structure."""
    return build_sight(state._rules.program, state._machine, seat)


def origin_of(state: State) -> Origin:
    return state._origin


def history_of(state: State) -> Sequence[Action]:
    """`State.history`, without the copy."""
    return state._history


def fault_of(state: State, discreet: bool = False) -> Diagnostic | None:
    """The fault that ended the game, if one did. With `discreet`, it tells no secret."""
    return state._fault(discreet)


def find_option(state: State, given: Action | str | SupportsIndex) -> Action:
    """The option that a text or a number means. Raises `IllegalAction`."""
    return state._find(given)


def play_option(state: State, option: Action) -> None:
    """Applies one of the state's own options. A fault ends the game, and is not raised."""
    state._play(option)


def witness_of(state: State) -> Witness:
    """The events so far, and a machine that knows what each seat has seen."""
    return state._watched()


def drop_witness(state: State) -> None:
    """Frees the witness. It is made again when it is next needed."""
    state._witness = None
