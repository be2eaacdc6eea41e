"""The state of one lowering, and the small services that every part of the compiler uses."""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from rulekit.compiler.lower.values import INT, Binding, Items, Num, Value
from rulekit.compiler.options import Options, Usage
from rulekit.compiler.resolve import Resolved
from rulekit.compiler.resolve.inference import Instance
from rulekit.compiler.resolve.types import Type, item_of, scalar
from rulekit.compiler.secrets.secrecy import Level, Secrecy
from rulekit.diagnostics import Problem, Reporter, Span
from rulekit.ir import statements as ir
from rulekit.ir.actions import Outcomes, Verb
from rulekit.ir.builder import Builder
from rulekit.ir.expressions import Array, Const, Expr, Local, Operand, Storage, bare, lift, within
from rulekit.ir.program import Listed, Named, Site, Slots
from rulekit.ir.types import Kind, Scalar, spell
from rulekit.language import syntax
from rulekit.model.data import Attribute, Code

if TYPE_CHECKING:
    from rulekit.compiler.lower.operands import Operand as Argument

MOST_SLOTS = 262_144
MOST_STATEMENTS = 400_000
MOST_CALLS = 64

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Scope:
    names: ChainMap[str, Binding]
    me: Expr
    code: Code | None = None
    # Calls the code that this code replaced in the base game.
    base: Callable[[syntax.Call], Value] | None = None
    # If the code must neither pause nor change state: what it is, and where.
    pure: tuple[str, Span] | None = None
    # Whether it is tried out by `after`: it may change variables all the same, and that is undone.
    trial: bool = False
    # How many loops of this function the code stands in.
    loops: int = 0
    # The one-line functions that are being written in place around this code.
    inlining: tuple[Hashable, ...] = ()

    def child(self) -> "Scope":
        return replace(self, names=self.names.new_child())


@dataclass(eq=False)
class Collector:
    """The set that a yielding function builds."""

    items: Array
    size: Array
    marks: Array
    type: Scalar | None = None
    has_none: bool = False


@dataclass(eq=False)
class Routine:
    """The IR function being written, and what is known about its result."""

    function: ir.Function
    name: str
    part: str  # "setup", "flow", "turn" or "other": which part of the game runs it
    phase: str | None = None
    # Ask the resolver, for the rare code whose types show only later: its types with these arguments, and its result.
    inferred: Callable[[], Instance | None] = lambda: None
    foreseen: Callable[[], Type] = lambda: None
    assigned: frozenset[str] = frozenset()
    collector: Collector | None = None
    # A stand-in with the type and range of all values returned so far.
    result: Num | Items | None = None
    declared: Scalar | None = None
    bare_return: Span | None = None
    secrecy: Secrecy = field(default_factory=Secrecy)
    # What decided whether the code was left early.
    exits: Secrecy = field(default_factory=Secrecy)
    # What decided whether it was called.
    callers: Secrecy = field(default_factory=Secrecy)
    # What decided the `return`s above the current statement.
    returns: Secrecy = field(default_factory=Secrecy)
    # Where each list argument is put for the call.
    inboxes: list[Array] = field(default_factory=list)
    # The variables and zones that it has shown to all so far.
    shown: set[Slots] = field(default_factory=set)
    # In a `before` ability: writes its answer on a way out, given whether that is a `cancel`.
    on_exit: Callable[[bool], None] | None = None
    trial: bool = False
    acts: bool = False
    changes_me: bool = False
    finished: bool = False
    failed: bool = False
    recursive: bool = False
    guessed: bool = False

    @property
    def is_ability(self) -> bool:
        return self.name.startswith(("before ", "after "))


class Context(Builder, ABC):
    scope: Scope
    routine: Routine

    def __init__(self, resolved: Resolved, reporter: Reporter, options: Options) -> None:
        model = resolved.model
        super().__init__(model.span)
        self.resolved, self.survey = resolved, resolved.survey
        self.model, self.reporter, self.options = model, reporter, options
        self.usage = Usage()
        self.everyone = Const((1 << model.player_count) - 1)
        self.arrays: list[Array] = []
        self.sites: list[Site] = []
        self.verbs: dict[str, Verb] = {}
        self.outcomes: list[Outcomes] = []
        self.marks: dict[Span, int] = {}
        scores = [f"score_{name}_{player}" for name in model.end.score for player in model.player.members]
        self.counter_names = ["turns", "actions", "decisions", *self.survey.tallies, *model.metrics, *scores]
        self.counter_names += [f"p{seat + 1}.by" for seat in range(model.player_count) if options.by]
        self.by_type: Scalar | None = None
        self.counters = self.array(Storage.BESIDE, len(self.counter_names), -(2**31), 2**31 - 1)
        self.steps = self.array(Storage.BESIDE, 1, 0, 2**31 - 1)
        self.leaving = self.array(Storage.BESIDE, 1, 0, 1)  # set while `end turn` unwinds the calls
        self.covered = self.array(Storage.BESIDE, 1, 0, 1) if options.coverage else None
        self.asked = self.array(Storage.BESIDE, 1, 0, 2**31 - 1)
        self.routines: dict[ir.Function, Routine] = {}
        self.open_routines: list[Routine] = []
        self.named: dict[Local, Named] = {}
        self.secrecies: dict[Local, Secrecy] = {}
        # What the current expression has read so far, and what decided that the current statement runs.
        self.reading, self.control = Secrecy(), Secrecy()
        self.effects = 0
        # Counts the places so far at which a card may move.
        self.moves = 0
        # The syntax nodes of one-line functions that were written in place.
        self.copied = 0
        # The call that is a statement of its own, if one is being lowered.
        self.unused: Span | None = None
        # Calls after which the code itself looks at `leaving`.
        self.deferred_exits: set[ir.Statement] = set()
        self.has_secrets = False
        self.unguessable: tuple[Span, str] | None = None
        # Checks that need the whole game.
        self.later: list[Callable[[], None]] = []
        self._made: dict[Hashable, Any] = {}
        # Work that writes no statement is limited too.
        self.written, self._budget = 0, MOST_STATEMENTS * 4

    @abstractmethod
    def value(self, node: syntax.Expression) -> Value:
        """Lowers an expression."""

    @abstractmethod
    def block(self, block: syntax.Block) -> None:
        """Lowers statements, in a scope of their own."""

    @abstractmethod
    def modified(self, attribute: Attribute, subject: "Argument", span: Span, arguments: Sequence["Argument"]) -> Value:
        """Reads an attribute, with whatever modifies it."""

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """Something that the whole game shares, made when it is first needed."""
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def made(self, key: Hashable) -> Any:
        return self._made.get(key)

    def add(self, statement: ir.Statement) -> None:
        self.written += 1
        if self.written > MOST_STATEMENTS:
            raise TooLarge(self.span)
        super().add(statement)

    def spend(self, amount: int = 1) -> None:
        self._budget -= amount
        if self._budget < 0:
            raise TooLarge(self.span)

    def array(self, storage: Storage, size: int, low: int, high: int, values: list[int] | None = None) -> Array:
        array = Array(storage, size, low, high, values or [])
        self.arrays.append(array)
        return array

    def local(self, low: int, high: int) -> Local:
        local = Local(low, high)
        self.secrecies[local] = self.reading
        return local

    def shallow(self, value: Expr) -> Expr:
        """For a value that grows in a loop of the compiler's, so that no expression gets too deep to walk."""
        return value if value.depth < 12 else self.keep(value)

    def site(self, kind: str, span: Span, text: str = "", *types: Scalar | Listed | Slots) -> int:
        self.sites.append(Site(kind, span, text, types))
        return len(self.sites) - 1

    def emit(self, site: int, *values: Operand) -> None:
        with self.instrument(ir.Watch.EVENTS):
            self.add(ir.Emit(site, tuple(map(lift, values))))

    def fault(self, span: Span, code: str, text: str, hint: str, *values: Num) -> ir.Fail:
        """A statement that stops the game. Each `{}` in the text takes one of the values."""
        self.sites.append(Site("fault", span, text, tuple(value.type or INT for value in values), code, hint))
        return ir.Fail(len(self.sites) - 1, tuple(value.expr for value in values))

    def fail_if(self, condition: Expr, span: Span, code: str, text: str, hint: str, *values: Num) -> None:
        """A check during play. If it could never pass, it is an error now."""
        if isinstance(condition, Const) and condition.value:
            raise Problem.at(span, "E308", "this can never work: " + text.format(*map(_estimate, values)), hint)
        if not isinstance(condition, Const):
            self.branch(condition, [self.fault(span, code, text, hint, *values)])

    def fit(self, value: Expr, low: int, high: int, span: Span, code: str, text: str, hint: str) -> Expr:
        """The value, checked to lie in a range. The text has a `{}` for it."""
        if low <= value.low and value.high <= high:
            return value
        value = self.simple(value)
        self.fail_if((value < low) | (value > high), span, code, text, hint, Num(value, INT))
        return within(value, low, high)

    def act(self, span: Span, what: str, undoable: bool = False) -> None:
        """Declares that the code here pauses or changes something, which not all code may."""
        if self.scope.pure and not (undoable and self.scope.trial):
            place, where = self.scope.pure
            hint = "Do this beforehand, on a line of its own, and keep the result with `let` or in a variable."
            related = [] if where.source is span.source and where.start <= span.start < where.end else [where]
            message = f"{what} cannot be used in {place}, which may only look at the game"
            if self.scope.trial:
                message = f"{what} cannot be tried out with `after`, which only changes variables"
                hint = "Split the move into a function that changes variables, and the rest."
            raise Problem.at(span, "E305", message, hint, *(("reached from here", at) for at in related))
        self.effects += 1
        self.routine.acts = True

    def bind(self, name: syntax.Name, value: Value | None, secrecy: Secrecy, mutable: bool = False) -> Binding:
        binding = self.scope.names[name.text] = Binding(value, name.span, secrecy, mutable)
        if isinstance(value, Num | Items):
            self.label(name.text, value, secrecy)
        return binding

    def foreseen(self, name: syntax.Name, value: Value) -> Value:
        """The first value of a local or a parameter that can change, with the type that it is known to get."""
        if not isinstance(value, Num | Items) or value.type or not (instance := self.routine.inferred()):
            return value
        type = instance.types.get(name) or instance.later.get(name.text)
        found = scalar(self.model, item_of(self.model, type) if isinstance(value, Items) else type)
        return replace(value, type=found) if isinstance(value, Items) or isinstance(found, Kind) else value

    def can_change(self, value: Expr) -> bool:
        """Whether this is a local that the rules assign to."""
        held = (found.value for names in self.scope.names.maps for found in names.values() if found.mutable)
        return any(isinstance(one, Num) and bare(one.expr) is bare(value) for one in held)

    def label(self, name: str, value: Num | Items, secrecy: Secrecy) -> None:
        """Lets views show the local that holds a value."""
        local = value.array.length if isinstance(value, Items) else bare(value.expr)
        if isinstance(local, Local) and local is not bare(self.scope.me):
            items = value.array if isinstance(value, Items) else None
            self.named[local] = Named(name, value.type or INT, local, items)
            self.secrecies[local] = secrecy

    def note(self, level: Level, source: Slots | None = None) -> None:
        """Records that the current expression reads a secret, perhaps from a variable or zone."""
        self.reading.rise(level, any(source in routine.shown for routine in self.open_routines))

    def unshow(self, slots: Slots) -> None:
        """A variable or zone gets new contents, which an earlier `show` did not tell."""
        for routine in self.open_routines:
            routine.shown.discard(slots)

    def refuse_guesses(self, span: Span, why: str) -> None:
        self.unguessable = self.unguessable or (span, why)

    def skip(self, node: syntax.Node | None) -> None:
        """Notes code that cannot run under this setting, and so is not checked."""
        if node:
            self.usage.skipped[node.span] = node

    def cover(self, span: Span) -> None:
        if self.covered:
            self.store(self.covered, self.marks.setdefault(span, len(self.marks)), 1)
            self.covered.size = len(self.marks)

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    def purely(self, what: str, span: Span) -> Scope:
        """An inner scope whose code may only look at the game."""
        return replace(self.scope.child(), pure=self.scope.pure or (what, span), trial=False)

    @contextmanager
    def watching(self, passing_on: bool = True) -> Iterator[Secrecy]:
        """Gives the secrecy of all that is read in the block."""
        outer, self.reading = self.reading, Secrecy()
        try:
            yield self.reading
        finally:
            if passing_on:
                outer.follow(self.reading)
            self.reading = outer

    @contextmanager
    def depending_on(self, secrecy: Secrecy) -> Iterator[None]:
        outer, self.control = self.control, Secrecy(self.control, secrecy)
        try:
            yield
        finally:
            self.control = outer

    @contextmanager
    def writing(self, routine: Routine, me: Expr, pure: tuple[str, Span] | None = None) -> Iterator[None]:
        """Sets the current function aside, and writes the body of another."""
        outer = dict(vars(self))
        self.code, self.routine, self.span = routine.function.body, routine, routine.function.span
        self.scope = Scope(ChainMap(), me, pure=pure, trial=routine.trial)
        self.reading, self.control = Secrecy(), Secrecy()
        self.routines[routine.function] = routine
        self.open_routines.append(routine)
        try:
            yield
        finally:
            self.open_routines.pop()
            routine.finished = True
            for name in ("code", "routine", "span", "scope", "reading", "control", "effects"):
                setattr(self, name, outer.get(name))

    def helper(self, key: Hashable, ranges: list[tuple[int, int]], write: Callable[..., None]) -> ir.Function:
        """A function of the engine's own that the whole game shares. `write` gets its parameters."""

        def make() -> ir.Function:
            function = ir.Function([Local(*ends) for ends in ranges], self.span)
            with self.writing(Routine(function, "", "other"), Const(1)):
                write(*function.parameters)
            return function

        return self.once(key, make)


class TooLarge(Exception):
    """The rules generate more code than the limit allows. Lowering stops at once."""

    def __init__(self, span: Span) -> None:
        self.span = span


def _estimate(value: Num) -> str:
    low, high = value.expr.low, value.expr.high
    if low == high:
        return spell(value.type or INT, low)
    return f"{low} to {high}" if value.type is INT else "it"
