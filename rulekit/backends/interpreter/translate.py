"""The IR as Python functions. Only numbers from a rules file enter the source.

`m` is the machine and `S` its arrays, end to end. Python has no `goto` and limits how deep blocks nest, so code that
can pause, or that nests deeply, is cut into numbered pieces which a loop picks by `pc`.
"""

from collections.abc import Iterable
from typing import assert_never

from rulekit.ir import lots, simplify, walk
from rulekit.ir import statements as ir
from rulekit.ir.expressions import Array, Binary, Const, Expr, Load, Local, Select, Storage, Within
from rulekit.ir.liveness import pauses
from rulekit.ir.program import ACTIONS, DECISIONS, Frame, Program

_DEEPEST = 12


class Translator:
    """With `stepping`, play pauses and instrumentation runs. Without, all play at random, and nothing pauses."""

    def __init__(self, program: Program, offsets: dict[Array, int], stepping: bool) -> None:
        self.program, self.offsets, self.stepping = program, offsets, stepping
        self.by_lot = {} if stepping else lots.sites(program)
        self.tables: dict[Array, str] = {}
        self.names: dict[ir.Function, str] = {}

    def name(self, function: ir.Function) -> str:
        return self.names.setdefault(function, f"f{len(self.names)}")

    def source(self, function: ir.Function) -> str:
        """One function. `names` and `tables` gain what it refers to."""
        return "\n".join(_Function(self, function).lines())


class _Function:
    def __init__(self, module: Translator, function: ir.Function) -> None:
        self.module, self.function, self.program = module, function, module.program
        self.body = function.body
        if not module.stepping:
            self.body = lots.written_out(self.program, module.by_lot, function, simplify.unwatched(self.body))
        self.locals: dict[Local | Array, str] = {}
        self.pieces: list[list[str]] = [[]]
        self.out = self.pieces[0]
        self.resumes: list[tuple[Frame, int]] = []
        self.exits: dict[Local, int] = {}
        self.shapes: dict[ir.Statement, tuple[int, bool]] = {}

    def lines(self) -> list[str]:
        parameters = "".join(f", {self.name(local)}=0" for local in self.function.parameters)
        head = [f"def {self.module.name(self.function)}(m, S{parameters}):"]
        head += [f" {self.name(array)} = [0] * {array.size}" for array in walk.arrays(self.body) if array.length]
        if not any(map(self.is_cut, self.body)):
            self.block(self.body, " ", None)
            return [*head, *self.out, " return 0"]
        self.cut(self.body, None)
        self.out.append("return 0")
        # A frame may hold a local that only some ways to the pause assign.
        saved = {self.name(local) for frame, _ in self.resumes for local in frame.locals}
        unset = sorted(saved - set(map(self.name, self.function.parameters)))
        head.append(f" {' = '.join([*unset, 'pc'])} = 0")
        if self.resumes:
            head += [" if m.resuming:", f"  number = S[{self.slot(self.program.stack)} - 1 + {self.top}]"]
            for frame, piece in self.resumes:
                head += [f"  if number == {frame.number}:", *(f"   {line}" for line in self.restore(frame))]
                head.append(f"   pc = {piece}")
        return [*head, " while True:", *self.dispatch(0, len(self.pieces), "  ")]

    def dispatch(self, first: int, stop: int, indent: str) -> list[str]:
        if stop - first == 1:
            return [indent + line for line in self.pieces[first] or ["return 0"]]
        middle = (first + stop) // 2
        inner = indent + " "
        return [
            f"{indent}if pc < {middle}:",
            *self.dispatch(first, middle, inner),
            f"{indent}else:",
            *self.dispatch(middle, stop, inner),
        ]

    def name(self, local: Local | Array) -> str:
        return self.locals.setdefault(local, f"v{len(self.locals)}")

    def slot(self, array: Array) -> int:
        return self.module.offsets[array]

    @property
    def top(self) -> str:
        return f"S[{self.slot(self.program.stack_top)}]"

    def holder(self, array: Array) -> tuple[str, int]:
        """The Python list that holds an array, and where in it the array starts."""
        if array.storage is Storage.TABLE:
            return self.module.tables.setdefault(array, f"T{len(self.module.tables)}"), 0
        return (self.name(array), 0) if array.storage is Storage.LOCAL else ("S", self.slot(array))

    def entry(self, array: Array, index: Expr) -> str:
        holder, offset = self.holder(array)
        return f"{holder}[{self.expr(index + offset)}]"

    def expr(self, value: Expr) -> str:
        if isinstance(value, Const):
            return str(value.value)
        if isinstance(value, Local):
            return self.name(value)
        if isinstance(value, Within):
            return self.expr(value.value)
        if isinstance(value, Load):
            return self.entry(value.array, value.index)
        if isinstance(value, Select):
            return f"({self.expr(value.then)} if {self.expr(value.condition)} else {self.expr(value.otherwise)})"
        assert isinstance(value, Binary)
        left, right = self.expr(value.left), self.expr(value.right)
        if value.op in ("min", "max", "lot"):
            return f"{value.op}({left}, {right})"
        return f"({left} {'//' if value.op == '/' else value.op} {right})"

    def values(self, values: Iterable[Expr]) -> str:
        return "".join(f"{self.expr(value)}, " for value in values)

    def shape(self, statement: ir.Statement) -> tuple[int, bool]:
        """How deep a statement nests, and whether play can pause in it."""
        if statement not in self.shapes:
            inner = [self.shape(found) for block in walk.blocks(statement) for found in block]
            pausing = self.module.stepping and pauses(statement)
            # To leave several loops at once takes a jump, as a pause does.
            pausing |= isinstance(statement, ir.Labelled) or any(found for _, found in inner)
            if isinstance(statement, ir.For | ir.Loop):
                pausing |= any(isinstance(found, ir.Exit) for found in walk.statements(statement.body))
            self.shapes[statement] = 1 + max((depth for depth, _ in inner), default=0), pausing
        return self.shapes[statement]

    def is_cut(self, statement: ir.Statement) -> bool:
        depth, pausing = self.shape(statement)
        return pausing or depth > _DEEPEST

    def block(self, block: ir.Block, indent: str, loop: tuple[int, int] | None) -> None:
        """Plain Python. `loop` has the pieces to continue and break to, if the innermost loop is cut."""
        if not block:
            self.out.append(f"{indent}pass")
        for statement in block:
            self.statement(statement, indent, loop)

    def statement(self, statement: ir.Statement, indent: str, loop: tuple[int, int] | None) -> None:
        def line(*texts: str) -> None:
            self.out += [indent + text for text in texts]

        expr, inner = self.expr, indent + " "
        match statement:
            case ir.Assign():
                line(f"{self.name(statement.target)} = {expr(statement.value)}")
            case ir.Store():
                line(f"{self.entry(statement.array, statement.index)} = {expr(statement.value)}")
            case ir.If() | ir.Instrumentation():
                condition, then, otherwise = self.branches(statement)
                line(f"if {condition}:")
                self.block(then, inner, loop)
                if otherwise:
                    line("else:")
                    self.block(otherwise, inner, loop)
            case ir.For():
                line(f"for {self.name(statement.counter)} in range({expr(statement.start)}, {expr(statement.stop)}):")
                self.block(statement.body, inner, None)
            case ir.Loop():
                line("while True:")
                self.block(statement.body, inner, None)
            case ir.Break():
                line(f"pc = {loop[1]}; continue" if loop else "break")
            case ir.Continue():
                line(f"pc = {loop[0]}; continue" if loop else "continue")
            case ir.Call():
                line(self.call(statement, self.values(statement.arguments)))
            case ir.Return():
                line(f"return {expr(statement.value)}")
            case ir.Offer():
                line(f"if {expr(statement.condition)}: options.append({expr(statement.action)})")
            case ir.Candidate():
                self.block(statement.body, indent, loop)
            case ir.Choose():
                line("options = []")
                self.block(statement.offers, indent, None)
                line(*self.pick(statement))
            case ir.Chance():
                line(f"{self.name(statement.target)} = m.roll({self.odds(statement)})")
            case ir.Random():
                arguments = self.values((statement.stream, statement.bound))
                streams = "m.streams" if statement.advances else "m.streams[:]"
                line(f"{self.name(statement.target)} = below({streams}, {arguments})")
            case ir.Emit():
                line(f"m.events.append(({statement.site}, ({self.values(statement.values)})))")
            case ir.Fail():
                line(f"raise Faulted(({statement.site}, ({self.values(statement.values)})))")
            case ir.Stop():
                line(f"raise Stopped({int(statement.status)})")
            case ir.Exit():
                line(f"pc = {self.exits[statement.label]}; continue")
            case ir.Labelled() | ir.Append():
                raise AssertionError("a labelled block is always cut, and the optimiser writes its appends out")
            case _:
                assert_never(statement)

    def branches(self, statement: ir.If | ir.Instrumentation) -> tuple[str, ir.Block, ir.Block]:
        if isinstance(statement, ir.Instrumentation):
            return f"m.watch & {int(statement.watch)}", statement.body, []
        return self.expr(statement.condition), statement.then, statement.otherwise

    def call(self, call: ir.Call, arguments: str) -> str:
        target = f"{self.name(call.target)} = " if call.target else ""
        return f"{target}{self.module.name(call.function)}(m, S, {arguments})"

    def odds(self, chance: ir.Chance) -> str:
        holder, offset = self.holder(chance.weights)
        return f"{holder}, {self.expr(chance.row * chance.width + offset)}, {self.expr(chance.total)}"

    def counting(self, options: str) -> str:
        counters = self.slot(self.program.counters)
        return f"S[{counters + ACTIONS}] += 1; S[{counters + DECISIONS}] += len({options}) > 1"

    def pick(self, choose: ir.Choose) -> list[str]:
        target = self.name(choose.target)
        picked = f"options[below(m.streams, {self.expr(choose.player)}, len(options))]"
        return [f"if options: {target} = {picked}; {self.counting('options')}", f"else: {target} = -1"]

    def piece(self) -> int:
        self.pieces.append([])
        return len(self.pieces) - 1

    def go(self, piece: int, then: int | None = None) -> None:
        """Ends this piece with a jump, and goes on writing in `then`, or where the jump leads."""
        self.out.append(f"pc = {piece}")
        self.out = self.pieces[piece if then is None else then]

    def cut(self, block: ir.Block, loop: tuple[int, int] | None) -> None:
        for statement in block:
            if not self.is_cut(statement):
                self.statement(statement, "", loop)
            elif isinstance(statement, ir.If | ir.Instrumentation):
                condition, then, otherwise = self.branches(statement)
                other, after = self.piece(), self.piece()
                self.out.append(f"if not {condition}: pc = {other if otherwise else after}; continue")
                self.cut(then, loop)
                self.go(after, other)
                self.cut(otherwise, loop)
                self.go(after)
            elif isinstance(statement, ir.Candidate):
                self.cut(statement.body, loop)
            elif isinstance(statement, ir.Labelled):
                self.exits[statement.label] = self.piece()
                self.cut(statement.body, loop)
                self.go(self.exits[statement.label])
            elif isinstance(statement, ir.For | ir.Loop):
                self.cut_loop(statement)
            elif isinstance(statement, ir.Choose) and not self.module.stepping:
                self.out.append("options = []")
                self.cut(statement.offers, None)
                self.out += self.pick(statement)
            else:
                assert isinstance(statement, ir.Choose | ir.Chance | ir.Call)
                self.pause(statement)

    def cut_loop(self, loop: ir.For | ir.Loop) -> None:
        head, after = self.piece(), self.piece()
        if isinstance(loop, ir.For):
            counter = self.name(loop.counter)
            self.out.append(f"{counter} = {self.expr(loop.start)} - 1")
        self.go(head)
        if isinstance(loop, ir.For):
            self.out += [f"{counter} += 1", f"if {counter} >= {self.expr(loop.stop)}: pc = {after}; continue"]
        self.cut(loop.body, (head, after))
        self.go(head, after)

    def pause(self, statement: ir.Choose | ir.Chance | ir.Call) -> None:
        frame, resume, after = self.program.frames[statement], self.piece(), self.piece()
        self.resumes.append((frame, resume))
        leave = f"{self.save(frame)}; return 0"
        if isinstance(statement, ir.Call):
            self.out.append(self.call(statement, self.values(statement.arguments)))
            self.go(after, resume)
            self.out.append(self.call(statement, ""))
            self.go(after)
            self.out.append(f"if m.paused: {leave}")
            return
        target, begin = self.name(statement.target), self.piece()
        self.go(begin, resume)
        counting = self.counting("m.listed") if isinstance(statement, ir.Choose) else f"{target} -= {statement.first}"
        self.out += ["m.resuming = False", f"if m.answer >= 0: {target} = m.answer; {counting}; pc = {after}; continue"]
        self.go(begin)
        if isinstance(statement, ir.Choose):
            self.out.append("options = []")
            self.cut(statement.offers, None)
            self.out.append(f"if options: m.ask(options, {self.expr(statement.player)}, {statement.site}); {leave}")
            self.out.append(f"{target} = -1")
        else:
            details = f"{self.odds(statement)}, {statement.width}, {statement.first}, {statement.site}"
            self.out += [f"{target} = m.chance({details})", f"if m.paused: {leave}"]
        self.go(after)

    def save(self, frame: Frame) -> str:
        parts = [self.name(local) for local in frame.locals]
        for array in frame.lists:
            assert array.length
            length = self.name(array.length)
            parts.append(f"*{self.name(array)}[:{length}], *[0] * ({array.size} - {length})")
        start = f"at = {self.slot(self.program.stack)} + {self.top}"
        return (
            f"{start}; S[at:at + {frame.size}] = {', '.join([*parts, str(frame.number)])},; {self.top} += {frame.size}"
        )

    def restore(self, frame: Frame) -> list[str]:
        lines = [f"{self.top} -= {frame.size}", f"at = {self.slot(self.program.stack)} + {self.top}"]
        lines += [f"{self.name(local)} = S[at + {place}]" for place, local in enumerate(frame.locals)]
        place = len(frame.locals)
        for array in frame.lists:
            lines.append(f"{self.name(array)} = S[at + {place}:at + {place + array.size}]")
            place += array.size
        return [*lines, f"S[at:at + {frame.size}] = [0] * {frame.size}"]
