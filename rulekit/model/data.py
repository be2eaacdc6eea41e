"""A game's components for one setting. Every size is known; code is parsed, and its names are not yet resolved."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulekit.diagnostics import Span
from rulekit.ir.types import Kind, Scalar
from rulekit.language.syntax import Block, Parameter, Signature


@dataclass(frozen=True, slots=True)
class Member:
    kind: Kind
    number: int  # from 1

    @property
    def name(self) -> str:
        return self.kind.members[self.number - 1]


Constant = bool | int | Member | None | tuple["Constant", ...]
Visibility = Literal["all", "owner", "others", "team", "nobody"]


@dataclass(eq=False)
class PartCopy:
    """One copy of a part of a board."""

    member: Member
    parent: "PartCopy | None"
    # All copies made by the same `for`, in order, this one included.
    siblings: list["PartCopy"] = field(repr=False)
    # What bare names mean in this copy: its spaces and parts, those of inner parts without a `for`, and itself.
    names: dict[str, Member] = field(repr=False)
    about: tuple[float, float] = (0.0, 0.0)
    turned: "float | Code" = 0.0

    def find(self, name: str, shift: int = 0) -> Member | None:
        """What `name@shift` means here. A shift counts in the nearest enclosing part that has several copies."""
        copy: PartCopy | None = self
        while copy:
            if name in copy.names and (not shift or len(copy.siblings) > 1):
                if shift:
                    place = copy.member.number - copy.siblings[0].member.number
                    copy = copy.siblings[(place + shift) % len(copy.siblings)]
                return copy.names.get(name)
            copy = copy.parent
        return None


@dataclass(eq=False)
class Code:
    """A scalar read as code. An expression is a block of one `Evaluate`. Copies of one scalar share their `body`."""

    body: Block
    span: Span
    text: str
    # The variables of every enclosing `for:`.
    variables: dict[str, Constant] = field(default_factory=dict)
    part: PartCopy | None = None
    base: "Code | None" = None
    # Of an attribute or an ability, as its key names them.
    parameters: tuple[Parameter, ...] = ()


@dataclass(eq=False)
class Attribute:
    """One attribute of a kind, by member number. Members that leave it out are missing."""

    name: str
    # The key where it is first written, or None if the engine supplies it or a `for:` does.
    span: Span | None
    values: dict[int, Constant | Code] = field(default_factory=dict)
    spans: dict[int, Span] = field(default_factory=dict)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """Those of the member that names the most. Each may name them as it likes, and leave out the last ones."""
        return max((code.parameters for code in self.values.values() if isinstance(code, Code)), key=len, default=())


class Trigger(NamedTuple):
    """What abilities listen for."""

    sort: Literal["function", "attribute", "phase", "built-in"]
    name: str


MOVE, SETUP, TURN = (Trigger("built-in", name) for name in ("move", "setup", "turn"))


@dataclass(frozen=True, eq=False)
class Ability:
    """What the members of one kind do at one moment of an event."""

    timing: str  # "before", "after" or "modify"
    kind: Kind
    attribute: Attribute


@dataclass(eq=False)
class Param:
    name: str
    span: Span
    value: bool | int | Member
    # All values of a switch or a `one_of`; for other numbers, the default and any `min` and `max`.
    values: tuple[bool | int | str, ...]
    listed: bool  # whether `values` is complete
    doc: str


@dataclass(eq=False)
class Die:
    member: Member  # of the kind `Die`
    span: Span
    type: Scalar
    weights: dict[int, int]  # by face, as stored integers


@dataclass(eq=False)
class Edge:
    """One step along a path, in one direction. The two directions of a path share their condition."""

    start: int
    end: int
    span: Span
    condition: Code | None = None


@dataclass(eq=False)
class Board:
    member: Member  # of the kind `Board`
    span: Span
    shape: Literal["track", "ring", "grid", "hex", "graph"]
    spaces: range  # consecutive numbers in the kind `Space`
    first_index: int  # `board[first_index]` is the first space
    # On a grid or hex board, the space at each `board[x, y]`.
    cells: dict[tuple[int, int], int] = field(default_factory=dict)
    # For each direction that the board has, by its number in the kind `Direction`: the next space from each space.
    steps: dict[int, dict[int, int]] = field(default_factory=dict)


@dataclass(eq=False)
class Placement:
    """Where a space is drawn, before its parts are turned."""

    xy: tuple[float, float] | None
    part: PartCopy | None


@dataclass(eq=False)
class Variable:
    """A variable, list or zone. There is one for each member of `owner` and each combination of `per`."""

    name: str
    span: Span
    owner: Kind | Literal["game", "turn"]
    shape: Literal["value", "list", "hand", "pile"]
    type: Scalar  # of the value, the items or the cards
    per: tuple[Scalar, ...] = ()
    capacity: int = 0  # of a list or zone
    visible: Visibility = "all"
    # For each member of `owner` (or once): a stored integer, or a tuple of them for a list or zone, top card first.
    start: list[int | tuple[int, ...]] = field(default_factory=list)
    # Where entries of a `per` start otherwise: the stored integer, by its place among all copies of the variable.
    start_at: dict[int, int] = field(default_factory=dict)
    shuffled: bool = False  # whether a pile starts shuffled
    refill: "Variable | None" = None  # of the same owner, or of the game
    doc: str = ""
    viewers: tuple[int, ...] = ()  # as in `Slots`

    @property
    def is_declared_shuffled(self) -> bool:
        """Whether this pile can hold shuffled cards even if no rule calls `shuffle`."""
        return (self.shuffled and any(self.start)) or self.refill is not None


@dataclass(eq=False)
class Copies:
    """A deck's cards are told apart while they are *in play*: in a hand that all can see."""

    # Owns the variables of copies. Its members are all values of the deck, so those of plain cards never change.
    kind: Kind
    # The values that the copies of each card have.
    values: dict[int, range]
    zone: Variable
    owner: Variable
    host: Variable | None = None
    # Those of the deck's `state`.
    state: list[Variable] = field(default_factory=list)
    # The hands in which cards are in play, each with the `zone` of a copy in its first instance.
    hands: dict[Variable, int] = field(default_factory=dict)
    # The copies that are in play from the start, in the order written.
    started: list[int] = field(default_factory=list)
    # The cards that are tokens, and where those wait that are not in the game.
    tokens: set[int] = field(default_factory=set)
    supply: Variable | None = None


@dataclass(eq=False)
class Deck:
    name: str
    span: Span
    kind: Kind
    counts: dict[int, int]  # by card number
    # Its own zones, named `NAME`, `NAME.discards` and `NAME.in_play`. They stand in `Model.variables` too.
    pile: Variable
    discards: Variable
    in_play: Variable
    copies: Copies | None = None


@dataclass(eq=False)
class Function:
    signature: Signature | None  # None if it did not parse
    code: Code


@dataclass(eq=False)
class Phase:
    name: str
    span: Span
    when: Code | None
    do: Code


@dataclass(eq=False)
class Payoff:
    value: Code
    low: int
    high: int
    sum: int | None


@dataclass(eq=False)
class End:
    when: Code | None = None
    eligible: Code | None = None
    rank: tuple[Code, ...] = ()
    payoff: Payoff | None = None
    estimate: Code | None = None
    score: dict[str, Code] = field(default_factory=dict)


@dataclass(eq=False)
class Assumption:
    component: str
    why: str
    span: Span


@dataclass(eq=False)
class Model:
    name: str
    description: str
    span: Span  # of the name, for remarks on the game as a whole
    player_count: int
    player_counts: range
    # The built-in kinds. They exist even when they are empty.
    player: Kind
    space: Kind
    board: Kind
    direction: Kind
    die: Kind
    params: dict[str, Param] = field(default_factory=dict)
    # Every kind by the name of its type: built-in kinds, `kinds`, parts, decks, and params and dice that list names.
    kinds: dict[str, Kind] = field(default_factory=dict)
    # Members by bare name. Several kinds may share one; generated and built-in members give way to written ones.
    members: dict[str, list[Member]] = field(default_factory=dict)
    # Where each kind and member is declared, for those that the file declares.
    declared: dict[Kind | Member, Span] = field(default_factory=dict)
    attributes: dict[Kind, dict[str, Attribute]] = field(default_factory=dict)
    dice: list[Die] = field(default_factory=list)
    boards: list[Board] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    placements: dict[int, Placement] = field(default_factory=dict)
    parts: list[PartCopy] = field(default_factory=list)
    decks: dict[str, Deck] = field(default_factory=dict)
    variables: list[Variable] = field(default_factory=list)
    # The same by the kind that has them, if any, and name. It holds the built-in `out` of each player too.
    state: dict[tuple[Kind | None, str], Variable] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    abilities: dict[Trigger, list[Ability]] = field(default_factory=dict)
    # The cards whose abilities work in each zone.
    active: dict[Variable, set[int]] = field(default_factory=dict)
    setup: Code | None = None
    phases: list[Phase] = field(default_factory=list)
    flow: Code | None = None
    end: End = field(default_factory=End)
    turn_limit: int = 10_000
    action_limit: int = 100_000
    step_limit: int | None = None
    invariants: dict[str, Code] = field(default_factory=dict)
    metrics: dict[str, Code] = field(default_factory=dict)
    # For each strategy, by verb: where the verb is written, and its score.
    strategies: dict[str, dict[str, tuple[Span, Code]]] = field(default_factory=dict)
    assumptions: list[Assumption] = field(default_factory=list)
    # Names whose declaration had an error. Using one is no further error.
    broken: set[str] = field(default_factory=set)
    damaged: bool = False  # see `Document.damaged`
    # What the declarations themselves read. What code reads is in `Resolved.references`.
    used: set[Param | Attribute | Variable | Function] = field(default_factory=set)

    @property
    def out(self) -> Variable:
        return self.state[self.player, "out"]
