"""Statements and functions of the IR. A `site` is an index into `Program.sites`."""

from dataclasses import dataclass, field
from enum import IntEnum, IntFlag

from rulekit.diagnostics import Span
from rulekit.ir.expressions import FALSE, Array, Expr, Local


class Status(IntEnum):
    CHOICE = 0
    CHANCE = 1
    OVER = 2
    UNFINISHED = 3
    FAULT = 4


class Watch(IntFlag):
    """What a machine keeps track of beside the game itself."""

    NOTHING = 0
    EVENTS = 1
    KNOWLEDGE = 2


@dataclass(frozen=True, slots=True, eq=False)
class Assign:
    target: Local
    value: Expr


@dataclass(frozen=True, slots=True, eq=False)
class Store:
    array: Array
    index: Expr
    value: Expr


@dataclass(frozen=True, slots=True, eq=False)
class If:
    condition: Expr
    then: "Block"
    otherwise: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class For:
    """Counts from `start` up to, and without, `stop`. The body changes neither the counter nor `stop`."""

    counter: Local
    start: Expr
    stop: Expr
    body: "Block"
    span: Span


@dataclass(frozen=True, slots=True, eq=False)
class Loop:
    """Runs until it is left. `most` bounds its rounds, where the compiler knows a bound."""

    body: "Block"
    span: Span
    most: int | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Break:
    pass


@dataclass(frozen=True, slots=True, eq=False)
class Continue:
    pass


@dataclass(frozen=True, slots=True, eq=False)
class Call:
    target: Local | None
    function: "Function"
    arguments: tuple[Expr, ...]
    span: Span
    # Whether the rules write this call. Only those count toward the limit on depth.
    written: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Return:
    value: Expr


@dataclass(frozen=True, slots=True, eq=False)
class Offer:
    """Inside `Choose.offers`: adds an action if the condition holds."""

    action: Expr
    condition: Expr


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """Inside `Choose.offers`: code that only decides whether to offer one action. See `lots`."""

    action: Expr
    body: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class Choose:
    """Pauses for `player` (from 1) to pick among what `offers` lists. With no offer, the target is -1 at once.

    `offers` changes nothing that outlives it, so it can run again for a position that was stored.
    """

    target: Local
    player: Expr
    offers: "Block"
    most: int
    site: int


@dataclass(frozen=True, slots=True, eq=False)
class Chance:
    """Picks i below `width` with the weight `weights[row * width + i]`; the row adds up to `total`, which is not 0.

    The outcome's number is `first + i`. It pauses only if chance is manual and several outcomes are possible.
    """

    target: Local
    weights: Array
    row: Expr
    width: int
    total: Expr
    first: int
    site: int


@dataclass(frozen=True, slots=True, eq=False)
class Random:
    """A number below `bound`, with no pause, from the stream of chance or of a player. For guesses and fast code."""

    target: Local
    bound: Expr
    stream: Expr = FALSE
    # If not, the stream will give the same number again.
    advances: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class Instrumentation:
    """Runs only on a machine that watches for it. It has no effect on play."""

    watch: Watch
    body: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class Emit:
    site: int
    values: tuple[Expr, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Fail:
    """Stops the game with a fault. At most `FAULT_VALUES` values go into its message."""

    site: int
    values: tuple[Expr, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Stop:
    status: Status


@dataclass(frozen=True, slots=True, eq=False)
class Append:
    """Adds a value to a local list if the condition holds; with `once`, only if the list does not hold it yet.

    The target learns whether it was added.
    """

    array: Array
    value: Expr
    condition: Expr
    once: bool = False
    target: Local | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Labelled:
    """A block that `Exit` can leave from any depth. Play does not pause inside one."""

    label: Local  # only its identity counts
    body: "Block"


@dataclass(frozen=True, slots=True, eq=False)
class Exit:
    label: Local


FAULT_VALUES = 4

Statement = (
    Assign
    | Store
    | If
    | For
    | Loop
    | Break
    | Continue
    | Call
    | Return
    | Offer
    | Candidate
    | Choose
    | Chance
    | Random
    | Instrumentation
    | Emit
    | Fail
    | Stop
    | Append
    | Labelled
    | Exit
)
Block = list[Statement]


@dataclass(eq=False)
class Function:
    """Returns an integer: 0 if it runs off its end."""

    parameters: list[Local]
    span: Span
    body: Block = field(default_factory=list, repr=False)
    pauses: bool = False
