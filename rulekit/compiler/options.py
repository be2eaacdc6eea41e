"""What a caller can ask of the compiler, and what it learns beside the program."""

from dataclasses import dataclass, field

from rulekit.diagnostics import Span
from rulekit.ir.types import Kind
from rulekit.language import syntax
from rulekit.model.data import Attribute, Code, Function


@dataclass(frozen=True, eq=False)
class Options:
    # Code that runs in place of `setup`.
    given: Code | None = None
    # Expressions to evaluate at pauses, with `me` as the player whose turn it is. Each becomes an entry `probe N`.
    probes: tuple[Code, ...] = ()
    # Attributes to read in the same way. Their entries follow those of `probes`, and take a member of the kind.
    readings: tuple[tuple[Kind, Attribute], ...] = ()
    coverage: bool = False
    # An expression that groups the players. When a game ends, its value for each seat becomes a counter, `p1.by`.
    by: Code | None = None
    # Code to check though nothing calls it. It does not enter the program.
    uncalled: tuple[Function | Attribute | Code, ...] = ()


@dataclass(eq=False)
class Usage:
    """What one lowering touched."""

    # The statements, options and conditional expressions that were lowered.
    reached: set[Span] = field(default_factory=set)
    # Each statement, option or expression that a constant condition or an earlier exit cut off, somewhere.
    skipped: dict[Span, syntax.Node] = field(default_factory=dict)
    # Whether the game can end at all, and whether `win` or `end game` can run.
    can_end: bool = False
    ends_by_rule: bool = False
    # The type of each probe, by its number.
    probe_types: dict[int, object] = field(default_factory=dict)
