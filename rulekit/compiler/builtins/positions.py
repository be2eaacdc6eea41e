"""Built-ins about other positions than the present one: those gone by, and the one that a move would lead to."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rulekit.compiler.builtins.registry import Arguments, always, built_in
from rulekit.compiler.lower import calls, convert, sequences
from rulekit.compiler.lower.context import MOST_SLOTS, Context
from rulekit.compiler.lower.layout import too_many_slots
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import INT, Items, Num, Stream, Value, Zone
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, TRUE, Array, Const, Expr, Storage, binary, within
from rulekit.ir.types import INT_MAX, INT_MIN, bounds

_WORD_BITS = 31
_REMEMBERED = 100
# A byte for each position tells most of them apart at a glance.
_DIGESTS = 127


@built_in("after", "action value", gives=lambda _model, given: given.get("value"), lazy=True)
def after(cx: Context, args: Arguments) -> Value:
    """What `value` would be after `action`, a call of one of your functions. The game stays as it is."""
    action, effects, acts = args.nodes["action"], cx.effects, cx.routine.acts
    with cx.capture() as code, cx.inside(replace(cx.purely("`after`", args.span), trial=True)):
        cx.unused = calls.call_span(action)
        cx.value(action)
        if cx.effects == effects:
            hint = "Put the move in a function, and call that here: `after(place(cell), in_check(me))`."
            raise Problem.at(action.span, "E304", "this changes nothing, so there is nothing to try", hint)
        value = cx.value(args.nodes["value"])
        if isinstance(value, Stream | Zone):
            value = sequences.copy(cx, value, args.span)
        value = sequences.frozen(cx, value, args.span)
    cx.effects, cx.routine.acts = effects, acts
    save, restore = (cx.helper((after, id(code), which), [], lambda: None) for which in range(2))
    cx.call(save)
    cx.code += code
    cx.call(restore)
    # Which variables the move changes is known only when all functions are written.
    cx.later.append(lambda: _write_undo(cx, code, save, restore, args.span))
    return replace(value, place=None, reveal=None) if isinstance(value, Num | Items) else value


def _write_undo(cx: Context, code: ir.Block, save: ir.Function, restore: ir.Function, span: Span) -> None:
    called = walk.reachable(walk.called(code))
    if save in called:
        hint = "Let the move and the value call functions that do not come back to this `after`."
        cx.reporter.report(span, "E310", "this `after` needs its own result", hint)
    stores = (found for body in (code, *(one.body for one in called)) for found in walk.statements(body))
    arrays = dict.fromkeys(found.array for found in stores if isinstance(found, ir.Store))
    for array in (array for array in arrays if array.storage is Storage.POSITION):
        kept = cx.array(Storage.BESIDE, array.size, min(array.low, 0), max(array.high, 0))
        with cx.writing(cx.routines[save], FALSE), cx.count(0, array.size) as index:
            cx.store(kept, index, array[index])
        with cx.writing(cx.routines[restore], FALSE), cx.count(0, array.size) as index:
            cx.store(array, index, within(kept[index], array.low, array.high))


@dataclass(frozen=True)
class _Field:
    """Where one argument lies in a packed position: so many values, each from `low` on, in so many bits."""

    first: int
    count: int
    low: int
    bits: int

    @property
    def per_word(self) -> int:
        return max(_WORD_BITS // self.bits, 1)

    @property
    def stop(self) -> int:
        return self.first + -(-self.count // self.per_word)

    def put(self, cx: Context, words: Array, value: Callable[[Expr], Expr], count: Expr) -> None:
        if self.bits > _WORD_BITS:
            with cx.count(0, count) as place:
                cx.store(words, place + self.first, value(place))
            return

        def pack(word: Expr, size: Expr) -> None:
            packed = cx.variable(0, 0, 2**_WORD_BITS - 1)
            with cx.count(0, size) as place:
                item = value(within(word * self.per_word + place, 0, self.count - 1)) - self.low
                cx.assign(packed, binary("|", packed, binary("<<", item, place * self.bits)))
            cx.store(words, word + self.first, packed)

        whole = cx.keep(count // self.per_word)
        with cx.count(0, whole) as word:
            pack(word, Const(self.per_word))
        with cx.when(count % self.per_word > 0):
            pack(whole, count % self.per_word)


@built_in("repetitions", "values ... within=", acts=True, gives=always(INT), undoable=True)
def repetitions(cx: Context, args: Arguments) -> Value:
    """Notes these values and lists as one position, and gives how often it stands among the last `within` (100)."""
    length = args.number("within") if "within" in args else Const(_REMEMBERED)
    if not isinstance(length, Const) or length.value < 1:
        hint = "Write a number from 1 up, or a param."
        raise Problem.at(args["within"].span, "E307", "`within` must be known before play", hint)
    given = [args["values"], *args.rest]
    secrecy = Secrecy(*(one.secrecy for one in given))
    cx.reading.follow(secrecy)
    why = "`repetitions` remembers a secret"
    cx.later.append(lambda: cx.refuse_guesses(args.span, why) if secrecy.level else None)
    words, fields = _packed(cx, given)
    size, rows = words.size, length.value
    if size * rows > MOST_SLOTS:
        raise too_many_slots(args.span, "the positions that this remembers")

    def make() -> tuple[list[_Field], Array, Array, Array]:
        seen, marks = cx.array(Storage.POSITION, size * rows, INT_MIN, INT_MAX), cx.array(Storage.POSITION, 2, 0, rows)
        return fields, seen, marks, cx.array(Storage.POSITION, rows, 0, _DIGESTS - 1)

    # The positions lie in a ring. `marks` holds the next row to write, and how many rows are in use.
    known, seen, marks, digests = cx.once((repetitions, args.span), make)
    if known != fields:
        hint = "Give it the variables themselves, and not the parameters of a function."
        raise Problem.at(args.span, "E301", "this is given values of other types or ranges in different calls", hint)
    total = cx.variable(0, -(2**61), 2**61)
    with cx.count(0, size) as word:
        cx.store(seen, binary("min", marks[0], rows - 1) * size + word, words[word])
        cx.assign(total, total + words[word] * (word % 64 + 1))
    digest = cx.keep(total % 1_000_003 % _DIGESTS)
    cx.store(digests, binary("min", marks[0], rows - 1), digest)
    cx.store(marks, 0, (marks[0] + 1) % rows)
    cx.store(marks, 1, binary("min", marks[1] + 1, rows))
    times = cx.variable(0, 0, rows)
    with cx.count(0, marks[1]) as row, cx.when(digests[row].eq(digest)):
        equal = cx.variable(1, 0, 1)
        with cx.count(0, size) as word, cx.when(seen[row * size + word].ne(words[word])):
            cx.assign(equal, 0)
            cx.add(ir.Break())
        cx.assign(times, times + equal)
    return Num(times, INT)


def _packed(cx: Context, given: list[Operand]) -> tuple[Array, list[_Field]]:
    """The values in as few numbers as hold them exactly."""
    fields: list[_Field] = []
    values: list[Items | Expr] = []

    def add(value: Items | Expr, count: int, low: int, high: int) -> None:
        fields.append(_Field(fields[-1].stop if fields else 0, count, low, max((high - low).bit_length(), 1)))
        values.append(value)

    for one in given:
        if isinstance(one.value, Items | Stream | Zone):
            items = sequences.listed(cx, one.value, one.span)
            ends = bounds(items.type) if items.type and items.type is not INT else (items.low, items.high)
            add(items, items.capacity, *ends)
            add(items.length, 1, 0, items.capacity)
        else:
            found = convert.scalar(one.value, one.span)
            add(
                found.expr,
                1,
                *(
                    bounds(found.type)
                    if found.type not in (None, INT) and found.type
                    else (found.expr.low, found.expr.high)
                ),
            )
    words = cx.scratch(fields[-1].stop, INT_MIN, INT_MAX)
    for field, value in zip(fields, values, strict=True):
        if isinstance(value, Items):
            field.put(cx, words, value.at, cx.keep(value.length))
        else:
            field.put(cx, words, lambda _, value=value: value, TRUE)  # type: ignore[misc]
    return words, fields
