"""Plays a few random games in the interpreter, to learn which code runs often and which way its branches go.

The seed and the amount of work are fixed, so the same rules always give the same C. A profile only chooses between
forms of code that do the same.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from rulekit.backends.interpreter import Interpreter
from rulekit.backends.native.optimiser.usage import own_size
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Array, Const, Local, Storage, binary
from rulekit.ir.program import Program

Bodies = dict[ir.Function, ir.Block]
# What a wrong prediction costs, in instructions.
PENALTY = 100
_MOST_WORK = 60_000
_MOST_GAMES = 60
_CALL = 10


@dataclass
class Profile:
    """Branches are known by their conditions and loops by their counters, which outlast most rewrites."""

    games: int = 0
    reached: Counter[Hashable] = field(default_factory=Counter)
    entered: Counter[Hashable] = field(default_factory=Counter)
    most_rounds: Counter[Hashable] = field(default_factory=Counter)
    # Roughly, the instructions spent in each loop and each function, but not in the functions that they call.
    work: Counter[Hashable] = field(default_factory=Counter)

    def calls(self, function: ir.Function) -> int:
        return self.entered[function]

    def runs(self, statement: ir.If | ir.For) -> int:
        return self.reached[_key(statement)]

    def rate(self, statement: ir.If | ir.For) -> float:
        """How often a branch is taken, or how many rounds a loop has, on average."""
        return self.entered[_key(statement)] / max(self.runs(statement), 1)

    def longest(self, loop: ir.For) -> int:
        """The most rounds that a loop was ever set to run."""
        return self.most_rounds[loop.counter]

    def cost(self, loop: ir.For) -> float:
        return self.work[loop.counter] / max(self.runs(loop), 1)

    def surprise(self, branch: ir.If) -> float:
        """The share of its runs in which a branch goes the less usual way."""
        return min(self.rate(branch), 1 - self.rate(branch))


def _key(statement: ir.If | ir.For) -> Hashable:
    return statement.condition if isinstance(statement, ir.If) else statement.counter


def _is_check(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.If) and not statement.otherwise and list(map(type, statement.then)) == [ir.Fail]


def measure(program: Program, bodies: Bodies, cold: set[ir.Function]) -> Profile:
    # Each stretch of code without a branch is counted, under its first statement.
    places: dict[Hashable, int] = {"work": 0}
    counts = Array(Storage.BESIDE, 1, 0, 2**62)
    twins = {function: ir.Function(function.parameters, function.span) for function in bodies}

    def note(key: Hashable, amount: int = 1) -> ir.Statement:
        place = Const(places.setdefault(key, len(places)))
        return ir.Store(counts, place, counts[place] + amount)

    work = [note("work"), ir.If(counts[FALSE] > _MOST_WORK, [ir.Stop(ir.Status.UNFINISHED)], [])]

    def noted(block: ir.Block, listing: bool) -> ir.Block:
        result: ir.Block = []
        starts = True
        for statement in block:
            result += [note(statement)] if starts else []
            starts = bool(walk.blocks(statement)) and not _is_check(statement)
            if starts:
                offering = listing or isinstance(statement, ir.Choose)
                statement = walk.with_blocks(statement, lambda inner, offering=offering: noted(inner, offering))  # type: ignore[misc]
            if isinstance(statement, ir.For):
                place = Const(places.setdefault(statement.counter, len(places)))
                result.append(ir.Store(counts, place, binary("max", counts[place], statement.stop - statement.start)))
            if isinstance(statement, (ir.For, ir.Loop)):
                statement.body[:0] = work
            elif isinstance(statement, ir.Chance) and statement.width > 32:
                result.append(note("work", statement.width // 32))
            elif isinstance(statement, ir.Call):
                statement = replace(statement, function=twins[statement.function])
            if listing or not isinstance(statement, ir.Offer):
                result.append(statement)
        return result

    def redirected(statement: ir.Statement) -> ir.Block:
        if isinstance(statement, (ir.For, ir.Loop)):
            statement.body[:0] = work
        return [replace(statement, function=twins[statement.function]) if isinstance(statement, ir.Call) else statement]

    for function, body in bodies.items():
        if function in cold:
            twins[function].body = [note(function), *work, *walk.rewrite(body, redirected)]
            continue
        room = sum(array.size for array in walk.arrays(body) if array.length)
        twins[function].body = [note(function), note("work", room // 256), *work, *noted(body, False)]
    counts.size = len(places)
    interpreter = Interpreter(replace(program, main=twins[program.main], arrays=[*program.arrays, counts]))
    games, totals = 0, [0] * counts.size
    while games < _MOST_GAMES and totals[0] < _MOST_WORK:
        game = zip(places, totals, interpreter.random_game(0, games).read(counts), strict=True)
        totals = [max(a, b) if isinstance(key, Local) else a + b for key, a, b in game]
        games += 1
    profile, counted = Profile(games), dict(zip(places, totals, strict=True))
    for function, body in bodies.items():
        profile.entered[function] = counted[function]
        profile.work[function] = _add_up(profile, counted, body) if counted[function] and function not in cold else 0
    return profile


def _add_up(profile: Profile, counted: dict[Hashable, int], block: ir.Block) -> int:
    total = runs = 0
    for statement in block:
        runs = counted.get(statement, runs)
        if not runs:
            break
        work = runs * (own_size(statement) + _CALL * isinstance(statement, ir.Call))
        work += sum(_add_up(profile, counted, inner) for inner in walk.blocks(statement) if not _is_check(statement))
        if isinstance(statement, ir.If) and not _is_check(statement):
            first = (statement.then or statement.otherwise or [statement])[0]
            taken = counted.get(first, 0) if statement.then else runs - counted.get(first, 0)
            profile.reached[statement.condition] += runs
            profile.entered[statement.condition] += taken
            work += min(taken, runs - taken) * PENALTY // 2
        elif isinstance(statement, ir.For) and statement.body:
            rounds = counted[statement.body[0]]
            work += 2 * rounds + runs * PENALTY // 4 * (statement.stop.low < statement.stop.high)
            profile.reached[statement.counter] += runs
            profile.entered[statement.counter] += rounds
            profile.most_rounds[statement.counter] = counted[statement.counter]
            profile.work[statement.counter] += work
        total += work
    return total
