"""A compiled game: its functions, and what is needed to put their integers back into words."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from rulekit.diagnostics import Span
from rulekit.ir.actions import Outcomes, Verb
from rulekit.ir.expressions import Array, Local
from rulekit.ir.statements import Function, Statement
from rulekit.ir.types import Kind, Scalar

# The first entries of `Program.counters`.
TURNS, ACTIONS, DECISIONS = range(3)
# The kind of a site at which chance says how deep in a shuffled pile a named card lay. Games that were saved before
# there was such a step lack it, and took the first outcome.
DEPTH = "depth"
# The kind of a site where the rules show, or hide again, something that they worked out from a secret.
CLUE = "clue"


@dataclass(eq=False)
class Slots:
    """Where a variable lives. Its instances are numbered by `axes` (its owner's kind, then `per`), last fastest."""

    name: str
    owner: Kind | None
    axes: tuple[Scalar, ...]
    shape: Literal["value", "list", "hand", "pile"]
    type: Scalar
    visible: Literal["all", "owner", "others", "team", "nobody"]
    # One entry an instance for a value; `capacity` for a list; for a pile too, bottom first, with 0 for a card that
    # chance has yet to pick. A hand has none.
    values: Array
    capacity: int
    # The length of each list or zone.
    sizes: Array
    # For each card, the copies in a hand, or among the cards of a pile that chance has yet to pick; and their sum.
    counts: Array
    loose: Array
    # Whether the rules can change it. Built-in variables that no rule uses are left out of views.
    shown: bool = True
    # For a variable of the players that is visible to some: for each owner, a bit for each seat that sees it.
    viewers: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Listed:
    """In an event, a list: its items come first, as `item` events, and this value is their number."""

    type: Scalar


@dataclass(frozen=True, eq=False)
class Site:
    """A place that pauses, emits or fails. Each `{}` in `text` takes the next value, read by its entry in `types`.

    The values of each kind of event, where `audience` has a bit for each seat:
    turn (player); choice (player, action, audience); outcome (number); roll (player, die, audience, outcome);
    move (from instance, to instance, card, audience); shuffle (instance); gather (from instance, to instance);
    play (player, card); change (instance, old value, new value);
    say and show (audience, values...); item (value); reason (), for an action that is not allowed.
    """

    kind: str
    span: Span
    text: str = ""
    types: tuple[Scalar | Listed | Slots, ...] = ()
    code: str = ""
    hint: str = ""


@dataclass(frozen=True, eq=False)
class Named:
    """A local that the rules name, and who may know it: all, nobody, or the player in a local or a constant."""

    name: str
    type: Scalar
    local: Local
    items: Array | None  # for a list, whose length is `local`


@dataclass(eq=False)
class Frame:
    """What one paused call keeps in the position: locals, then lists at their full capacity, then its number."""

    number: int
    locals: list[Local]
    lists: list[Array]
    span: Span
    phase: str | None
    named: list[Named]
    # Who knows each local that is not public: a player (from 1), a saved local that holds one, or 0 for nobody.
    secrets: dict[Local, Local | int]
    # Whether views and observation tensors tell of it. Frames that only serve to move a card are left out, and they
    # have the highest numbers.
    listed: bool = True

    @property
    def size(self) -> int:
        return len(self.locals) + sum(array.size for array in self.lists) + 1


@dataclass(eq=False)
class Program:
    players: int
    main: Function
    # Functions that can be called at a pause, by name. Only `guess` changes the position.
    #   guess(player): deals afresh what that player has not seen.   invariants(): fails if one is broken.
    #   estimate(player), if the game has one.   strategy NAME(player, action): the action's score.
    #   probe N(): the value of the N-th piece of code in `Options.probes`.
    #   rank(player, place): one key of `end.rank`. It is named `secret rank` if any key reads a secret.
    entries: dict[str, Function]
    # Every array of the position, and every one beside it.
    arrays: list[Array]
    # Frames are pushed innermost first. `stack_top` holds the number of entries in use.
    stack: Array
    stack_top: Array
    frames: dict[Statement, Frame]
    sites: list[Site]
    variables: list[Slots]
    verbs: list[Verb]
    outcomes: list[Outcomes]
    # `turns`, `actions`, `decisions`, then tallies and metrics, as `counter_names` has them.
    counters: Array
    counter_names: list[str]
    # The steps since the last choice or turn.
    steps: Array
    # When the game is over: a bit for each winning seat, and for a game with its own payoff, each seat's.
    winners: Array
    payoffs: Array | None
    # 0, or an action number plus 1. Listing the options then emits why that action is not among them.
    asked: Array
    most_options: int
    # Why the secrets of this game cannot be guessed soundly, if they cannot.
    unguessable: tuple[Span, str] | None
    # Whether a seat can ever be unaware of something that has been decided.
    has_secrets: bool
    # The sites of the choices that a secret leads to, and whether the player who chooses there knows that secret.
    hidden_branches: dict[int, bool]
    # With `Options.coverage`: a flag for each entry of `marks`, set when play gets there.
    covered: Array | None = None
    marks: list[Span] = field(default_factory=list)
    # With `Options.by`: the type of the last counters, one for each seat.
    by_type: Scalar | None = None

    @cached_property
    def has_clues(self) -> bool:
        """If so, the entry `guess` is not enough, and guesses come from `engine/histories.py`."""
        return self.has_secrets and any(site.kind == CLUE for site in self.sites)

    @cached_property
    def whereabouts(self) -> dict[Kind | None, Array]:
        """For each kind that owns the variables of copies: the zone of each, which is 0 unless it is in play."""
        return {one.owner: one.values for one in self.variables if one.owner and one.owner.of and one.name == "zone"}

    @property
    def listed_frames(self) -> int:
        return sum(frame.listed for frame in self.frames.values())

    @property
    def action_count(self) -> int:
        return sum(verb.size for verb in self.verbs)

    @property
    def outcome_count(self) -> int:
        return sum(len(source.values) for source in self.outcomes)
