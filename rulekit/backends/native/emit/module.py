"""A whole C file for a program: its sizes and arrays, the runtime, and its functions.

Only numbers from a rules file enter the source, never its text.
"""

import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from typing import NamedTuple

from rulekit.backends.machine import column_count
from rulekit.backends.memory import Memory, contents, width
from rulekit.backends.native.build.toolchain import SCALAR
from rulekit.backends.native.emit import sets, sums
from rulekit.backends.native.emit.functions import FunctionWriter
from rulekit.backends.native.emit.symbols import Names, c_type
from rulekit.backends.native.optimiser import Optimiser
from rulekit.diagnostics import Span
from rulekit.ir import lots, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Storage
from rulekit.ir.headroom import headroom
from rulekit.ir.program import Program

_SECTIONS = {Storage.POSITION: "Position", Storage.BESIDE: "Beside", Storage.KNOWLEDGE: "Knowledge"}


def _runtime(name: str) -> str:
    return files("rulekit.backends.native").joinpath("runtime", name).read_text(encoding="utf-8")


def _numbers(values: Iterable[int]) -> str:
    listed = [str(value) if value < 2**63 else f"{value}ULL" for value in values]
    return "{" + ",\n".join(",".join(listed[start : start + 40]) for start in range(0, len(listed), 40)) + "}"


class Build(NamedTuple):
    """How tests and benchmarks vary a build."""

    checked: bool = False
    # Some of `optimiser.NAMES`.
    left_out: tuple[str, ...] = ()


USUAL = Build()


def source(program: Program, parts: Sequence[str], stepping: bool, build: Build = USUAL) -> str:
    """The rules, with some files of `runtime/`. Without `stepping`, they can only play whole games at random."""
    return _written(program, parts, stepping, build, timed=False)[0]


def timed_source(program: Program, parts: Sequence[str]) -> tuple[str, list[Span]]:
    """Rules for random games that keep a number in `rk_place` as they run, and the place that each stands for."""
    return _written(program, parts, False, USUAL, timed=True)


@headroom
def _written(
    program: Program, parts: Sequence[str], stepping: bool, build: Build, timed: bool
) -> tuple[str, list[Span]]:
    memory = Memory(program)
    optimiser = Optimiser(program, not stepping, frozenset(build.left_out), timed)
    names = Names(program, memory, cold=optimiser.cold, listings=optimiser.listings, checked=build.checked)
    names.labels = optimiser.whole.places
    functions = walk.reachable([program.main, *program.entries.values()]) if stepping else []
    # Stepping functions call the fast ones too, so there each would be compiled several times over.
    names.fast, names.inlined = set(optimiser.bodies), set() if stepping else optimiser.inlined
    _share(names, functions)
    names.sets = sets.kept(optimiser.bodies.values())
    names.sums = sums.kept(optimiser.bodies.values(), _set_words(names))
    bodies = [(function, body, False) for function, body in optimiser.bodies.items() if function in names.fast]
    bodies += [(function, function.body, True) for function in functions if function not in names.shared]
    names.halting = walk.holding((body[:2] for body in bodies), lambda found: isinstance(found, ir.Stop | ir.Fail))
    writers = [FunctionWriter(names, function, body, steps) for function, body, steps in bodies]
    definitions = [writer.definition() for writer in writers]
    taking_up = _taking_up(names)
    header = "\n".join([*_sizes(program, names, [body for _, body, _ in bodies]), *_sections(memory, names)])
    lines = [
        SCALAR,
        _opening(header),
        *[_runtime("claims.h")] * build.checked,
        *["EXPORT volatile int rk_place = -1;"] * timed,
        *(
            f"static const {names.declaration(array, name)} = {_numbers(array.values)};"
            for array, name in names.tables.items()
        ),
        *(f"{writer.head()};" for writer in writers),
        *definitions,
        *taking_up,
        f"#define FAST_MAIN(g) {names.function(program.main, False)}(taken_up(g))",
    ]
    if stepping:
        lines.append(f"EXPORT const char *const rk_header = {json.dumps(header)};")
        lines += [*_entries(program, names), _runtime("linked.h"), _runtime("machine.h")]
    return "\n".join([*lines, *map(_runtime, parts)]), list(names.places)


def parts_source(header: str, parts: Sequence[str], fast: bool) -> str:
    """Files of `runtime/` without the rules. `header` is the `rk_header` of the stepping library that they call."""
    playing = ["#define FAST_MAIN(g) linked.play_at_random(g)"] * fast
    return "\n".join([_opening(header), *playing, *map(_runtime, ("linked.h", "machine.h", *parts))])


def _opening(header: str) -> str:
    includes = (f"#include <{name}.h>" for name in ("math", "stddef", "stdint", "stdlib", "string"))
    return "\n".join([*includes, header, _runtime("core.h"), _runtime("bits.h")])


def _share(names: Names, functions: list[ir.Function]) -> None:
    """Lets stepping functions use optimised code wherever nothing pauses and nothing is watched."""
    bodies = ((function, function.body) for function in functions)
    watched = walk.holding(bodies, lambda found: isinstance(found, ir.Instrumentation))
    for function in functions:
        if function in names.fast and not function.pauses:
            if function not in watched:
                names.shared.add(function)
            elif function in names.cold:
                names.fast.remove(function)


def _set_words(names: Names) -> int:
    return max((one.stop for one in names.sets.values()), default=0)


def _sizes(program: Program, names: Names, bodies: list[ir.Block]) -> list[str]:
    chances = [found.width for body in bodies for found in walk.statements(body) if isinstance(found, ir.Chance)]
    outcomes, by_lot = max(chances, default=1), sorted(lots.sites(program).items())
    sizes = {
        "PLAYERS": program.players,
        "MOST_OUTCOMES": outcomes,
        "MOST_OPTIONS": max(program.most_options, outcomes),
        "SET_WORDS": _set_words(names) + len(names.sums),
        "COUNTER_COUNT": program.counters.size,
        "COLUMNS": column_count(program),
        "POSITION_BYTES": sum(
            array.size * width(array) for array in program.arrays if array.storage is Storage.POSITION
        ),
        "HAS_PAYOFFS": int(bool(program.payoffs)),
        "MOST_DRAWS": max((len(own) for _, own in by_lot), default=0),
        # -1 for a choice that is not made by lot.
        "DRAWS(site)": "(" + "".join(f"(site) == {site} ? {len(own)} : " for site, own in by_lot) + "-1)",
        "FIRST_DRAWN(site)": "(" + "".join(f"(site) == {site} ? {own.start} : " for site, own in by_lot) + "0)",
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
    lines = [line for array in names.memory.arrays for line in names.working_out(array)]
    return ["INLINE Machine *taken_up(Machine *g) {", *lines, "return g;", "}"]


def _entries(program: Program, names: Names) -> list[str]:
    """`enter` runs an entry by its place in `Program.entries`."""
    lines = [f"#define STEPPING_MAIN(g) {names.function(program.main, True)}(taken_up(g))"]
    lines.append("static int64_t enter(Machine *g, int entry, int64_t a, int64_t b) {\nswitch (entry) {")
    for number, function in enumerate(program.entries.values()):
        arguments = ", ".join(["taken_up(g)", "a", "b"][: len(function.parameters) + 1])
        lines.append(f"case {number}: return {names.function(function, True)}({arguments});")
    return [*lines, "}\nreturn 0;\n}"]
