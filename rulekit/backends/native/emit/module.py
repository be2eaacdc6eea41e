"""A whole C file for a program: its sizes and arrays, the runtime, and its functions.

Only numbers from a rules file enter the source, never its text.
"""

from collections.abc import Iterable, Sequence
from importlib.resources import files

from rulekit.backends.machine import column_count
from rulekit.backends.memory import Memory, contents, width
from rulekit.backends.native.emit import sets
from rulekit.backends.native.emit.functions import FunctionWriter
from rulekit.backends.native.emit.symbols import Names, c_type
from rulekit.backends.native.optimiser import Optimiser
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Storage
from rulekit.ir.headroom import headroom
from rulekit.ir.program import Program

EVERYTHING = ir.Watch.EVENTS | ir.Watch.KNOWLEDGE
# The C compiler would join the effects of so many cards into one function, which is slow to compile.
_MANY_FUNCTIONS = 300
_SECTIONS = {Storage.POSITION: "Position", Storage.BESIDE: "Beside", Storage.KNOWLEDGE: "Knowledge"}


def _runtime(name: str) -> str:
    return files("rulekit.backends.native").joinpath("runtime", name).read_text(encoding="utf-8")


def _numbers(values: Iterable[int]) -> str:
    listed = list(map(str, values))
    return "{" + ",\n".join(",".join(listed[start : start + 40]) for start in range(0, len(listed), 40)) + "}"


@headroom
def source(program: Program, parts: Sequence[str], stepping: bool, fast: bool, watch: ir.Watch = EVERYTHING) -> str:
    """`parts` are files of `runtime/` to add. They may use the stepping functions, the fast ones, or both."""
    memory = Memory(program)
    names = Names(program, memory, watch)
    functions = walk.reachable([program.main, *program.entries.values()]) if stepping else []
    bodies: list[tuple[ir.Function, ir.Block, bool]] = []
    if fast or not watch:
        optimiser = Optimiser(program, results_only=not stepping)
        _share(names, optimiser, functions)
        names.fast = set(optimiser.bodies) if fast else set()
        names.boards = sets.boards(optimiser.bodies.values() if fast else ())
        names.inlined = optimiser.inlined
        bodies += [(one, body, False) for one, body in optimiser.bodies.items() if fast or not one.pauses]
    bodies += [(function, function.body, True) for function in functions if function not in names.shared]
    if len(bodies) > _MANY_FUNCTIONS:
        names.otherwise = "static __attribute__((noinline))"
    names.halting = walk.holding((body[:2] for body in bodies), lambda found: isinstance(found, ir.Stop | ir.Fail))
    writers = [FunctionWriter(names, function, body, steps) for function, body, steps in bodies]
    definitions = [writer.definition() for writer in writers]
    return "\n".join(
        [
            *(f"#include <{header}.h>" for header in ("math", "stddef", "stdint", "stdlib", "string")),
            *_sizes(program, names, [body for _, body, _ in bodies]),
            *_sections(memory, names),
            *map(_runtime, ("core.h", "bits.h")),
            *(
                f"static const {names.declaration(array, name)} = {_numbers(array.values)};"
                for array, name in names.tables.items()
            ),
            *(f"{writer.head()};" for writer in writers),
            *definitions,
            *_taking_up(names),
            *([f"#define FAST_MAIN(g) {names.function(program.main, False)}(taken_up(g))"] if fast else []),
            *([*_entries(program, names), _runtime("machine.h")] if stepping else []),
            *map(_runtime, parts),
        ]
    )


def _share(names: Names, optimiser: Optimiser, functions: list[ir.Function]) -> None:
    """Lets stepping functions use optimised code wherever nothing pauses and nothing is watched."""

    def is_watched(statement: ir.Statement) -> bool:
        return isinstance(statement, ir.Instrumentation) and bool(statement.watch & names.watch)

    watched = walk.holding(((function, function.body) for function in functions), is_watched)
    names.shared = {one for one in functions if one in optimiser.bodies and not one.pauses and one not in watched}
    for function in functions:
        for found in walk.statements(function.body):
            if isinstance(found, ir.Choose) and not any(map(is_watched, walk.statements(found.offers))):
                names.offers[found] = optimiser.offers(function, found)


def _sizes(program: Program, names: Names, bodies: list[ir.Block]) -> list[str]:
    chances = [found.width for body in bodies for found in walk.statements(body) if isinstance(found, ir.Chance)]
    outcomes = max(chances, default=1)
    sizes = {
        "PLAYERS": program.players,
        "MOST_OUTCOMES": outcomes,
        "MOST_OPTIONS": max(program.most_options, outcomes),
        "BOARDS": max(len(names.boards), 1),
        "COUNTER_COUNT": program.counters.size,
        "COLUMNS": column_count(program),
        "POSITION_BYTES": sum(
            array.size * width(array) for array in program.arrays if array.storage is Storage.POSITION
        ),
        "HAS_PAYOFFS": int(bool(program.payoffs)),
        "HAS_SECRETS": int(program.has_secrets),
        "COUNTERS(g)": f"({names.array(program.counters)})",
        "STEPS(g)": f"({names.array(program.steps)}[0])",
        "WINNERS(g)": f"({names.array(program.winners)}[0])",
        "PAYOFF(g, seat)": f"({names.array(program.payoffs)}[seat])" if program.payoffs else 0,
    }
    return [f"#define {name} {str(value).replace('g->', '(g)->')}" for name, value in sizes.items()]


def _sections(memory: Memory, names: Names) -> list[str]:
    def field(array: Array) -> str:
        return names.array(array).rpartition(".")[2]

    lines = []
    for storage, type in _SECTIONS.items():
        arrays = memory.sections[storage]
        fields = " ".join(f"{c_type(array)} {field(array)}[{array.size}];" for array in arrays) or "char unused;"
        starts = ",\n".join(f".{field(array)} = {_numbers(contents(array))}" for array in arrays if any(array.values))
        lines += [
            f"typedef struct {{ {fields} }} {type};",
            f"static const {type} FIRST_{type.upper()} = {{{starts or 0}}};",
        ]
    return lines


def _taking_up(names: Names) -> list[str]:
    """Every way into the rules goes through `taken_up`, since the position may have been written from outside."""
    lines = [line for array, own in names.boards.items() for line in sets.working_out(array, names.array(array), own)]
    return ["INLINE Machine *taken_up(Machine *g) {", *lines, "return g;", "}"]


def _entries(program: Program, names: Names) -> list[str]:
    """`enter` runs an entry by its place in `Program.entries`."""
    lines = [f"#define STEPPING_MAIN(g) {names.function(program.main, True)}(taken_up(g))"]
    lines.append("static int64_t enter(Machine *g, int entry, int64_t a, int64_t b) {\nswitch (entry) {")
    for number, function in enumerate(program.entries.values()):
        arguments = ", ".join(["taken_up(g)", "a", "b"][: len(function.parameters) + 1])
        lines.append(f"case {number}: return {names.function(function, True)}({arguments});")
    return [*lines, "}\nreturn 0;\n}"]
