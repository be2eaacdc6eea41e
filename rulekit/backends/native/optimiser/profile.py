"""Plays a few random games in the interpreter, to learn which code runs often and which way its branches go.

The seed and the amount of work are fixed, so the same rules always give the same C. A profile only chooses between
forms of code that do the same.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from rulekit.backends.interpreter import Interpreter
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Array, Const, Local, Storage, binary
from rulekit.ir.program import Program

Bodies = dict[ir.Function, ir.Block]
_MOST_WORK = 30_000
_MOST_GAMES = 60


@dataclass
class Profile:
    """Branches are known by their conditions and loops by their counters, which outlast most rewrites."""

    games: int = 0
    counts: dict[Hashable, int] = field(default_factory=dict)

    def calls(self, function: ir.Function) -> int:
        return self.counts.get(function, 0)

    def runs(self, statement: ir.If | ir.For) -> int:
        return self.counts.get(_keys(statement)[0], 0)

    def rate(self, statement: ir.If | ir.For) -> float:
        """How often a branch is taken, or how many rounds a loop has, on average."""
        return self.counts.get(_keys(statement)[1], 0) / max(self.runs(statement), 1)

    def longest(self, loop: ir.For) -> int:
        """The most rounds that a loop was ever set to run."""
        return self.counts.get(loop.counter, 0)

    def surprise(self, branch: ir.If) -> float:
        """The share of its runs in which a branch goes the less usual way."""
        return min(self.rate(branch), 1 - self.rate(branch))


def _keys(statement: ir.If | ir.For) -> tuple[Hashable, Hashable]:
    name = statement.condition if isinstance(statement, ir.If) else statement.counter
    kind = type(statement).__name__
    return (kind, name, "reached"), (kind, name, "entered")


def measure(program: Program, bodies: Bodies) -> Profile:
    places: dict[Hashable, int] = {"work": 0}
    counts = Array(Storage.BESIDE, 1, 0, 2**62)
    twins = {function: ir.Function(function.parameters, function.span) for function in bodies}

    def note(key: Hashable, amount: int = 1) -> ir.Statement:
        place = Const(places.setdefault(key, len(places)))
        return ir.Store(counts, place, counts[place] + amount)

    work = [note("work"), ir.If(counts[FALSE] > _MOST_WORK, [ir.Stop(ir.Status.UNFINISHED)], [])]

    def noted(statement: ir.Statement) -> ir.Block:
        match statement:
            case ir.If(then=[ir.Fail()], otherwise=[]):
                return [statement]
            case ir.If():
                reached, entered = map(note, _keys(statement))
                return [reached, replace(statement, then=[entered, *statement.then])]
            case ir.For():
                reached, entered = map(note, _keys(statement))
                place = Const(places.setdefault(statement.counter, len(places)))
                longest = ir.Store(counts, place, binary("max", counts[place], statement.stop - statement.start))
                return [reached, longest, replace(statement, body=[entered, *work, *statement.body])]
            case ir.Loop():
                return [replace(statement, body=[*work, *statement.body])]
            case ir.Chance() if statement.width > 32:
                return [note("work", statement.width // 32), statement]
            case ir.Call():
                return [replace(statement, function=twins[statement.function])]
        return [statement]

    for function, body in bodies.items():
        room = sum(array.size for array in walk.arrays(body) if array.length)
        twins[function].body = [note(function), note("work", room // 256), *work, *walk.rewrite(body, noted)]
    counts.size = len(places)
    interpreter = Interpreter(replace(program, main=twins[program.main], arrays=[*program.arrays, counts]))
    games, totals = 0, [0] * counts.size
    while games < _MOST_GAMES and totals[0] < _MOST_WORK:
        game = zip(places, totals, interpreter.random_game(0, games).read(counts), strict=True)
        totals = [max(a, b) if isinstance(key, Local) else a + b for key, a, b in game]
        games += 1
    return Profile(games, dict(zip(places, totals, strict=True)))
