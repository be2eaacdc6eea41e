"""One IR function as C.

A stepping function that pauses saves its frame in the position and returns; so do its callers. To resume, each restores
its frame and jumps back to where it was. A fast function never pauses: it picks at random on the spot.
"""

from collections.abc import Iterable
from typing import assert_never

from rulekit.backends.memory import width
from rulekit.backends.native.emit import rows, sums
from rulekit.backends.native.emit.symbols import Names, c_type
from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.scope import place_of
from rulekit.diagnostics import Span
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Binary, Const, Expr, Load, Local, Select, Storage, Within, bare, table
from rulekit.ir.program import Frame

_SIGNS = {"and": "&", "or": "|"}
_CALLED = {"min": "least", "max": "most", "lot": "lot"} | {name: name for name in bits.NAMES}
_MOST_UNROLLED = 16
_MOST_FACES = 16_384


class FunctionWriter:
    def __init__(self, names: Names, function: ir.Function, body: ir.Block, stepping: bool) -> None:
        self.names, self.function, self.body, self.stepping = names, function, body, stepping
        self.program = names.program
        self.locals: dict[Local | Array, str] = {local: f"v{n}" for n, local in enumerate(function.parameters)}
        self.out: list[str] = []
        self.resumes: list[str] = []
        self.place = function.span
        self.labels: dict[Local, str] = {}

    def head(self) -> str:
        parameters = "".join(f", int64_t {self.locals[local]}" for local in self.function.parameters)
        inlined = not self.stepping and self.function in self.names.inlined
        kind = "COLD" if self.function in self.names.cold else "INLINE" if inlined else "static"
        return f"{kind} int64_t {self.names.function(self.function, self.stepping)}(Machine *g{parameters})"

    def definition(self) -> str:
        if self.names.labels is not None:
            self.note_place(self.place)
        self.block(self.body)
        own = list(self.locals.items())[len(self.function.parameters) :]
        numbers = "".join(f", {name} = 0" for local, name in own if isinstance(local, Local))
        declared = [f"int64_t n = 0, r = 0{numbers};"]
        declared += [f"{self.names.declaration(local, name)};" for local, name in own if isinstance(local, Array)]
        if self.resumes:
            stack, top = self.stack()
            declared += [f"if (g->resuming) switch ({stack}[{top} - 1]) {{", *self.resumes, "}"]
        last = "return n;" if self.function in self.names.listers else "return 0;"
        return "\n".join([self.head() + " {", *declared, *self.out, last, "}"])

    def stack(self) -> tuple[str, str]:
        return self.names.array(self.program.stack), f"{self.names.array(self.program.stack_top)}[0]"

    def name(self, local: Local | Array) -> str:
        if isinstance(local, Array) and local.storage is not Storage.LOCAL:
            return self.names.array(local)
        return self.locals.setdefault(local, f"v{len(self.locals)}")

    def expr(self, value: Expr) -> str:
        text = self.unchecked(value)
        return (
            self.bounded(text, value.low, value.high) if self.names.checked and not isinstance(value, Const) else text
        )

    def bounded(self, text: str, low: int, high: int) -> str:
        checks = self.names.checked and low > -(2**63) and high < 2**63
        return f"CLAIMED({text}, {low}LL, {high}LL)" if checks else text

    def entry(self, array: Array, index: Expr) -> str:
        return f"{self.name(array)}[{self.bounded(self.expr(index), 0, array.size - 1)}]"

    def unchecked(self, value: Expr) -> str:
        if isinstance(value, Const):
            return (
                f"{value.value}LL"
                if 0 <= value.value < 2**63
                else f"((int64_t){value.value % 2**64}ULL)"
                if abs(value.value) >= 2**63
                else f"({value.value}LL)"
            )
        if isinstance(value, Local):
            return self.name(value)
        if isinstance(value, Within):
            return self.expr(value.value)
        if isinstance(value, Load):
            return f"(int64_t){self.entry(value.array, value.index)}"
        if isinstance(value, Select):
            return f"({self.expr(value.condition)} ? {self.expr(value.then)} : {self.expr(value.otherwise)})"
        assert isinstance(value, Binary)
        if value.op in bits.SCANS.values():
            return self.scan(value)
        if kept := sums.sum_of(value):
            return f"(int64_t)g->sets[{self.names.sums[kept]}]"
        left, right = self.expr(value.left), self.expr(value.right)
        if value.op in _CALLED:
            return f"{_CALLED[value.op]}({left}, {right})"
        if value.op in ("/", "%"):
            if value.left.low >= 0 and value.right.low > 0 and max(value.left.high, value.right.high) < 2**32:
                return f"(int64_t)((uint32_t){left} {value.op} (uint32_t){right})"
            if isinstance(value.right, Const) and 0 < value.right.value < 2**30 > value.left.high - value.left.low:
                # Shifted by a multiple of the divisor, so that nothing is negative.
                whole = value.left.low // value.right.value
                shifted = f"(int64_t)((uint32_t)({left} - {whole * value.right.value}LL) {value.op} (uint32_t){right})"
                return f"({shifted} + {whole}LL)" if value.op == "/" else shifted
            return f"floor_{'divide' if value.op == '/' else 'modulo'}({left}, {right})"
        if max(value.high, value.left.high) >= 2**63 and value.op in ("+", "-", "*", "<<", ">>"):
            left = f"(uint64_t){left}"
        return f"(int64_t)({left} {_SIGNS.get(value.op, value.op)} {right})"

    def scan(self, scan: Binary) -> str:
        assert isinstance(scan.left, Load)
        array, first = scan.left.array, self.name(scan.left.array)
        start, entries = self.bounded(self.expr(scan.left.index), 0, array.size - 1), scan.high.bit_length()
        if array in self.names.sets and self.names.sets[array].answers(scan):
            return self.names.sets[array].scan(start, self.expr(scan.right), entries)
        self.names.scanned.add(array)
        if array.storage not in (Storage.TABLE, Storage.LOCAL):
            # From the machine as a whole, since the scan may run on into the next array.
            first = f"(int8_t *)g + offsetof(Machine, {first.removeprefix('g->')})"
        if width(array) > 1:
            return f"ints_equal((const int32_t *)({first}) + {start}, {self.expr(scan.right)}, {entries})"
        return f"{scan.op}({first} + {start}, {self.expr(scan.right)}, {entries})"

    def values(self, values: Iterable[Expr]) -> str:
        return "".join(f", {self.expr(value)}" for value in values)

    def block(self, block: ir.Block) -> None:
        for statement in block:
            if self.names.labels is None:
                self.statement(statement)
            else:
                self.timed(statement, self.names.labels)

    def timed(self, statement: ir.Statement, labels: dict[Local, Span]) -> None:
        """Keeps `rk_place` at the innermost loop, choice or function of the rules."""
        own = labels.get(statement.label) if isinstance(statement, ir.Labelled) else place_of(self.program, statement)
        outer = self.place
        if own:
            self.note_place(own)
        self.statement(statement)
        if own or isinstance(statement, (ir.Call, ir.Labelled)):
            self.note_place(outer)

    def note_place(self, span: Span) -> None:
        self.place = span
        self.out.append(f"rk_place = {self.names.places.setdefault(span, len(self.names.places))};")

    def braces(self, head: str, block: ir.Block) -> None:
        self.out.append(head + " {")
        self.block(block)
        self.out.append("}")

    def statement(self, statement: ir.Statement) -> None:
        line, expr = self.out.append, self.expr
        match statement:
            case ir.Assign():
                line(f"{self.name(statement.target)} = {expr(statement.value)};")
            case ir.Store(array=array) if keeping := " ".join(self.names.storing(array)):
                index, value = map(expr, walk.operands(statement))
                line(f"{{ const int64_t at = {index}, to = {value}; {keeping} {self.name(array)}[at] = to; }}")
            case ir.Store(array=array) if statement.index is array.length:
                # What is written past the end of a list counts only if the list then grows, and may be anything.
                line(f"{self.entry(array, statement.index)} = {self.unchecked(bare(statement.value))};")
            case ir.Store():
                line(f"{self.entry(statement.array, statement.index)} = {expr(statement.value)};")
            case ir.If():
                hint = "UNLIKELY" if statement.then and isinstance(statement.then[-1], ir.Fail | ir.Stop) else ""
                self.braces(f"if ({hint}({expr(statement.condition)}))", statement.then)
                if statement.otherwise:
                    self.braces("else", statement.otherwise)
            case ir.Instrumentation():
                self.braces(f"if (UNLIKELY(g->watch & {int(statement.watch)}))", statement.body)
            case ir.For() if row := rows.row_of(statement):
                self.row(row, statement.stop)
            case ir.For():
                counter = self.name(statement.counter)
                if not self.stepping and _is_short(statement):
                    line(f"#pragma GCC unroll {_MOST_UNROLLED}")
                head = f"for ({counter} = {expr(statement.start)}; {counter} < {expr(statement.stop)}; {counter}++)"
                self.braces(head, statement.body)
            case ir.Loop():
                self.braces("for (;;)", statement.body)
            case ir.Break():
                line("break;")
            case ir.Continue():
                line("continue;")
            case ir.Call():
                self.call(statement)
            case ir.Return():
                line(f"return {expr(statement.value)};")
            case ir.Offer():
                line(f"g->options[n] = {expr(statement.action)}; n += {expr(statement.condition)};")
            case ir.Candidate():
                self.block(statement.body)
            case ir.Choose():
                self.choose(statement)
            case ir.Chance():
                self.chance(statement)
            case ir.Random():
                stream = f"g->streams[{expr(statement.stream)}]"
                stream = f"&{stream}" if statement.advances else f"(uint64_t[]){{{stream}}}"
                line(f"{self.name(statement.target)} = below({stream}, {expr(statement.bound)});")
            case ir.Emit():
                values = self.values(statement.values)
                line(f"emit(g, {statement.site}, {len(statement.values)}, (int64_t[]){{0{values}}} + 1);")
            case ir.Fail(site=-1):
                line("stop(g, FAULT); return HALTED;")
            case ir.Fail():
                padding = ", 0" * (ir.FAULT_VALUES - len(statement.values))
                line(f"fail(g, {statement.site}{self.values(statement.values)}{padding}); return HALTED;")
            case ir.Stop():
                line(f"stop(g, {int(statement.status)}); return HALTED;")
            case ir.Labelled():
                label = self.labels[statement.label] = f"exit{len(self.out)}"
                self.braces("", statement.body)
                line(f"{label}:;")
            case ir.Exit():
                line(f"goto {self.labels[statement.label]};")
            case ir.Append():
                raise AssertionError("the optimiser writes its appends out")
            case _:
                assert_never(statement)

    def row(self, row: rows.Row, count: Expr) -> None:
        array, target = row.store.array, self.name(row.store.array)
        size = f"{self.bounded(self.expr(count), 0, array.size)} * sizeof {target}[0]"
        # A size that the C compiler cannot see makes it call the library.
        size = size if isinstance(count, Const) and count.value * width(array) <= 64 else f"opaque({size}, 0)"
        if isinstance(row.source, Load):
            self.out.append(f"memcpy({target}, {self.name(row.source.array)}, {size});")
        else:
            self.out.append(f"memset({target}, 0, {size});")
        self.out += self.names.working_out(array)

    def call(self, call: ir.Call) -> None:
        arguments, callee = self.values(call.arguments), self.names.function(call.function, self.stepping)
        fast = self.names.function(call.function, False)
        if not (self.stepping and call.function.pauses):
            if fast != callee:
                self.out.append(f"if (!g->watch) r = {fast}(g{arguments}); else")
            self.out.append(f"r = {callee}(g{arguments});")
        else:
            frame = self.program.frames[call]
            if call.function in self.names.fast:
                self.out.append(f"if (g->playout) r = {fast}(g{arguments}); else")
            self.out.append(f"r = {callee}(g{arguments});")
            self.resume(frame, f"r = {callee}(g{', 0' * len(call.arguments)}); goto after{frame.number};")
            self.out.append(f"after{frame.number}: if (g->paused) {self.save(frame)}")
        if call.function in self.names.halting:
            self.out.append("if (UNLIKELY(r == HALTED)) return HALTED;")
        if call.target:
            self.out.append(f"{self.name(call.target)} = r;")

    def choose(self, choose: ir.Choose) -> None:
        target, player = self.name(choose.target), self.expr(choose.player)
        counters = self.names.array(self.program.counters)
        if not self.stepping:
            self.out.append("n = 0;")
            self.block(choose.offers)
            self.out.append(f"{target} = -1; if (n) {{ {target} = g->options[below(&g->streams[{player}], n)];")
            self.out.append(f"if ({target} < 0) __builtin_unreachable();")
            self.out.append(f"{counters}[ACTIONS]++; {counters}[DECISIONS] += n > 1; }}")
            return
        frame = self.program.frames[choose]
        self.answer(frame, f"{target} = g->answer; {counters}[ACTIONS]++; {counters}[DECISIONS] += g->count > 1;")
        if listing := self.names.listings.get(choose):
            call = f"{self.names.function(listing.function, False)}(g{self.values(listing.arguments)})"
            self.out.append(f"if (!g->watch) {{ n = {call}; if (UNLIKELY(n == HALTED)) return HALTED; }}")
            self.braces("else", choose.offers)
        else:
            self.block(choose.offers)
        self.out.append(f"if (n) {{ g->player = {player}; {self.pausing('CHOICE', choose.site, frame)} }}")
        self.out.append(f"{target} = -1; after{frame.number}:;")

    def chance(self, chance: ir.Chance) -> None:
        target = self.name(chance.target)
        weights = f"{self.name(chance.weights)}[{self.expr(chance.row * chance.width)} + i]"
        if not self.stepping:
            self.roll(chance, weights)
            return
        frame = self.program.frames[chance]
        self.answer(frame, f"{target} = g->answer - {chance.first};")
        self.out.append(f"if (g->manual) {{ for (int i = 0; i < {chance.width}; i++)")
        self.out.append(f"if ({weights}) g->options[n] = {chance.first} + i, g->weights[n++] = {weights};")
        self.out.append(f"if (n > 1) {{ g->player = 0; {self.pausing('CHANCE', chance.site, frame)} }}")
        self.out.append(f"{target} = g->options[0] - {chance.first}; }} else {{")
        self.roll(chance, weights)
        self.out.append(f"}} after{frame.number}:;")

    def roll(self, chance: ir.Chance, weights: str) -> None:
        """The first index at which the weights add up to more than a random number."""
        target, draw = self.name(chance.target), f"below(&g->streams[0], {self.expr(chance.total)})"
        most = chance.total.high
        if chance.weights.storage is Storage.TABLE and chance.weights.low == chance.weights.high == 1:
            self.out.append(f"{target} = {draw};")
        elif chance.weights.storage is Storage.TABLE and most * (chance.weights.size // chance.width) <= _MOST_FACES:
            faces = self.names.faces.setdefault((chance.weights, most), _faces(chance.weights, chance.width, most))
            self.out.append(f"{target} = {self.name(faces)}[{self.expr(chance.row * most)} + {draw}];")
        elif chance.width <= 16:
            self.out.append(f"n = {draw}; {target} = 0;\n#pragma GCC unroll 16")
            self.out.append(f"for (int i = 0; i < {chance.width - 1}; i++) n -= {weights}, {target} += n >= 0;")
        else:
            row = f"{self.name(chance.weights)} + {self.expr(chance.row * chance.width)}"
            self.out.append(f"{target} = weighted_{c_type(chance.weights)}({row}, {chance.width}, {draw});")

    def answer(self, frame: Frame, taking: str) -> None:
        """Resuming takes the answer, or with none, goes through the listing again."""
        number = frame.number
        self.resume(frame, f"g->resuming = 0; if (g->answer < 0) goto list{number}; {taking} goto after{number};")
        self.out.append(f"list{number}: n = 0;")

    def pausing(self, status: str, site: int, frame: Frame) -> str:
        return f"g->status = {status}; g->site = {site}; g->count = n; g->paused = 1; {self.save(frame)}"

    def save(self, frame: Frame) -> str:
        stack, top = self.stack()
        lines = [f"int at = {top}; {top} += {frame.size};"]
        lines += [f"{stack}[at++] = {self.name(local)};" for local in frame.locals]
        for array in frame.lists:
            assert array.length
            lines.append(
                f"for (int i = 0; i < {self.name(array.length)}; i++) {stack}[at + i] = {self.name(array)}[i];"
            )
            lines.append(f"at += {array.size};")
        return f"{{ {' '.join(lines)} {stack}[at] = {frame.number}; return 0; }}"

    def resume(self, frame: Frame, then: str) -> None:
        stack, top = self.stack()
        lines = [f"int at = {top} -= {frame.size};"]
        lines += [f"{self.name(local)} = {stack}[at++];" for local in frame.locals]
        lines += [
            f"for (int i = 0; i < {array.size}; i++) {self.name(array)}[i] = {stack}[at++];" for array in frame.lists
        ]
        lines.append(f"memset(&{stack}[{top}], 0, {frame.size} * sizeof {stack}[0]);")
        self.resumes.append(f"case {frame.number}: {{ {' '.join(lines)} }} {then}")


def _is_short(loop: ir.For) -> bool:
    """Whether unrolling the loop would give little code."""
    if (
        not (isinstance(loop.start, Const) and isinstance(loop.stop, Const))
        or loop.stop.low - loop.start.low > _MOST_UNROLLED
    ):
        return False
    size = 0
    for statement in walk.statements([loop]):
        if isinstance(statement, ir.Call | ir.Choose | ir.Chance | ir.Loop):
            return False
        size = size * (statement.stop.high - statement.start.low) + 1 if isinstance(statement, ir.For) else size + 1
    return size * (loop.stop.low - loop.start.low) <= 200


def _faces(weights: Array, width: int, most: int) -> Array:
    """For each row of weights and each number below its total, the index that the number picks."""
    faces: list[int] = []
    for start in range(0, weights.size, width):
        row = [index for index in range(width) for _ in range(min(weights.values[start + index], most))]
        faces += (row + [0] * most)[:most]
    return table(faces)
