"""Built-ins that find their way on boards."""

from collections.abc import Callable
from itertools import accumulate

from rulekit.compiler.builtins.registry import Arguments, a_list, a_space, always, built_in
from rulekit.compiler.lower import calls, convert, paths, results, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand
from rulekit.compiler.lower.values import INT, Item, Items, Num, Stream, Value, Visit
from rulekit.diagnostics import Problem, Span
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import FALSE, Array, Const, Expr, Storage, bare, binary, same, select, table, within
from rulekit.model import board_graph
from rulekit.model.data import Board, Constant, Member

# Up to this many spaces, the distances on a board whose paths never change are a table.
_MOST_TABULATED = 200
_MOST_IN_RAYS = 150_000


def _by_board(cx: Context, value: Callable[[Board], int]) -> Array:
    values = [value(board) for board in cx.model.boards]
    return table(values[:1] + values)


def _by_space(cx: Context, value: Callable[[Board], int]) -> Array:
    values = [0] * (len(cx.model.space.members) + 1)
    for board in cx.model.boards:
        values[board.spaces.start : board.spaces.stop] = [value(board)] * len(board.spaces)
    return table(values[1:2] + values[1:])


def _as_space(cx: Context, number: Expr, low: int = 1) -> Num:
    return Num(within(number, low, len(cx.model.space.members)), cx.model.space)


def space_at(cx: Context, owner: Operand, indices: list[Operand]) -> Value:
    """`board[n]`, which must exist, or `board[x, y]`, which is `none` off the board."""
    board = cx.simple(convert.present(cx, convert.scalar(owner.value, owner.span), owner.span))
    numbers = [cx.simple(convert.typed(cx, index.value, INT, index.span).expr) for index in indices]
    if len(numbers) == 1:
        lowest = _by_board(cx, lambda one: one.first_index)[board]
        outside = (numbers[0] < lowest) | (numbers[0] >= lowest + _by_board(cx, lambda one: len(one.spaces))[board])
        values = Num(board, cx.model.board), Num(numbers[0], INT)
        cx.fail_if(
            outside, indices[0].span, "E609", "the board `{}` has no space {}", "Check the number first.", *values
        )
        return _as_space(cx, numbers[0] + (_by_board(cx, lambda one: one.spaces.start)[board] - lowest))
    able = [one for one in cx.model.boards if board.low <= one.member.number <= board.high and one.cells]
    if len(numbers) > 2 or not able:
        hint = "Write `board[n]`, or on a grid or hex board `board[x, y]`."
        raise Problem.at(indices[-1].span, "E302", f"this board is not indexed by {len(numbers)} numbers", hint)
    result: Expr = FALSE
    for one in able:
        cell = _cell(cx, one, *numbers)
        result = cx.keep(select(board.eq(one.member.number), cell, result)) if board.low < board.high else cell
    return Num(result, cx.model.space)


def _cell(cx: Context, board: Board, x: Expr, y: Expr) -> Expr:
    def make() -> tuple[range, range, Array]:
        xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*board.cells, strict=True))
        return xs, ys, table(board.cells.get((column, row), 0) for row in ys for column in xs)

    xs, ys, cells = cx.once((_cell, board), make)
    inside = (x >= xs[0]) & (x <= xs[-1]) & (y >= ys[0]) & (y <= ys[-1])
    column, row = (binary("max", binary("min", at, axis[-1]), axis[0]) - axis[0] for at, axis in ((x, xs), (y, ys)))
    index = row * len(xs) + column
    regular = cx.once((_cell, board, "regular"), lambda: cells.values == list(range(cells.low, cells.high + 1)))
    return select(inside, index + cells.low if regular else cells[index], 0)


@built_in("ahead", "space steps", gives=a_space)
def ahead(cx: Context, args: Arguments) -> Value:
    """The space so many numbers further on, or back. It goes round on a ring, and elsewhere stops at the end."""
    space, steps = args.member("space", cx.model.space), cx.simple(args.number("steps"))
    first = cx.once((ahead, "first"), lambda: _by_space(cx, lambda one: one.spaces.start))[space]
    last = cx.once((ahead, "last"), lambda: _by_space(cx, lambda one: one.spaces.stop - 1))[space]
    is_ring = cx.once((ahead, "ring"), lambda: _by_space(cx, lambda one: one.shape == "ring"))[space]
    size = cx.once((ahead, "size"), lambda: _by_space(cx, lambda one: len(one.spaces)))[space]
    stopped = binary("min", space + steps, last)
    stopped = stopped if steps.low >= 0 else binary("max", stopped, first)
    return _as_space(cx, select(is_ring, (within(space - first, 0, size.high) + steps) % size + first, stopped))


@built_in("neighbours", "space", gives=a_list(a_space))
def neighbours(cx: Context, args: Arguments) -> Value:
    """The spaces that one open path leads to."""
    return paths.neighbours(cx, args.member("space", cx.model.space), args.span)


def _steps(cx: Context) -> Array:
    """For each direction and space, the next space."""
    width = len(cx.model.space.members) + 1

    def make() -> Array:
        ends = [0] * (width * (len(cx.model.direction.members) + 1))
        for board in cx.model.boards:
            for number, steps in board.steps.items():
                for start, end in steps.items():
                    ends[number * width + start] = end
        return table(ends)

    return cx.once(_steps, make)


def _step(cx: Context, space: Expr, direction: Expr) -> Expr:
    return _steps(cx)[direction * (len(cx.model.space.members) + 1) + space]


def _rays(cx: Context) -> tuple[Array, Array, Array]:
    """The rays end to end; and in the order of `_steps`, where each starts, and its length."""
    steps, width, rays = _steps(cx).values, len(cx.model.space.members) + 1, []
    for place, space in enumerate(steps):
        own = []
        while space not in (0, place % width):
            own.append(space)
            space = steps[place - place % width + space]
        rays.append(own)
    flat = [space for own in rays for space in own]
    return table([*flat, 1]), table(accumulate([0, *map(len, rays[:-1])])), table(map(len, rays))


@built_in("step", "space direction", gives=a_space)
def step(cx: Context, args: Arguments) -> Value:
    """The next space in a direction; `none` beyond the edge, and from `none`."""
    space = convert.typed(cx, args["space"].value, cx.model.space, args["space"].span).expr
    return Num(_step(cx, space, args.member("direction", cx.model.direction)), cx.model.space)


@built_in("ray", "space direction", gives=a_list(a_space))
def ray(cx: Context, args: Arguments) -> Value:
    """The spaces in a direction up to the edge, or once round a ring, without the first."""
    start = cx.keep(args.member("space", cx.model.space))
    direction = cx.keep(args.member("direction", cx.model.direction))
    most = max(
        (len({x for x, _ in one.cells}) + len({y for _, y in one.cells}) or len(one.spaces) for one in cx.model.boards),
        default=0,
    )

    def run(visit: Visit) -> None:
        here = cx.variable(start, 0, len(cx.model.space.members))
        with cx.loop(most + 1):
            cx.assign(here, _step(cx, here, direction))
            cx.break_if(here.eq(0) | here.eq(start))
            visit.body(Item(_as_space(cx, cx.keep(here)), most, most, distinct=True))

    def tabled() -> Items:
        (spaces, starts, lengths), count = cx.once(_rays, lambda: _rays(cx)), len(cx.model.space.members)
        row = direction * (count + 1) + start
        return Items(spaces, cx.keep(starts[row]), cx.variable(lengths[row], 0, most), cx.model.space, 1, count, True)

    return Stream(run, stable=True, tabled=tabled if 0 < _steps(cx).size * most <= _MOST_IN_RAYS else None)


def _all_lines(cx: Context, length: int) -> dict[Board, list[tuple[int, ...]]]:
    found: dict[Board, list[tuple[int, ...]]] = {}
    for board in cx.model.boards:
        lines: dict[frozenset[int], tuple[int, ...]] = {}
        for steps in board.steps.values():
            for start in board.spaces:
                line = [start]
                while len(line) < length and line[-1] in steps and steps[line[-1]] != start:
                    line.append(steps[line[-1]])
                cx.spend(len(line) // 8)
                if len(line) == length:
                    lines.setdefault(frozenset(line), tuple(line))
        found[board] = list(lines.values())
    return found


@built_in("lines", "where length", gives=a_list(a_list(a_space)))
def lines(cx: Context, args: Arguments) -> Value:
    """The straight rows of so many spaces: all on a board, or those through a space."""
    length, where = args.number("length"), convert.scalar(args["where"].value, args["where"].span)
    if not isinstance(length, Const) or length.value < 1:
        hint = "Write a number from 1 up, or a param."
        raise Problem.at(args["length"].span, "E307", "the length of a line must be known before play", hint)
    kind = cx.model.board if where.type is cx.model.board else cx.model.space

    def make() -> tuple[convert.ListTable, Array, Array]:
        owned: list[list[Constant]] = [[] for _ in range(len(kind.members) + 1)]
        for board, own in _all_lines(cx, length.value).items():
            for line in own:
                members = tuple(Member(cx.model.space, space) for space in line)
                for number in line if kind is cx.model.space else (board.member.number,):
                    cx.spend(len(line) // 4)
                    owned[number].append(members)
        flat = [line for own in owned for line in own]
        if not flat:
            hint = "Lines run along the directions of a grid, hex board, track or ring."
            raise Problem.at(args.span, "E308", f"no board has a line of {length.value} spaces", hint)
        starts = [0]
        for own_lines in owned:
            starts.append(starts[-1] + len(own_lines))
        return convert.ListTable(flat, [args.span] * len(flat)), table(starts), table(map(len, owned))

    lists, starts, counts = cx.once((lines, kind, length.value), make)
    owner = args.member("where", kind)
    return convert.rows(cx, starts[owner], counts[owner], lists)


def _search(
    cx: Context, args: Arguments, name: str, write: Callable[[dict[str, Value]], None], variety: int = 0
) -> Value:
    """Calls a function that walks the board, with the given arguments."""
    args.member("from", cx.model.space)
    names = sorted(args)

    def body() -> None:
        with cx.watching() as secrecy:
            cx.routine.secrecy.follow(secrecy)
            write({name: value for name in names if (value := cx.scope.names[name].value)})

    for operand in args.values():
        cx.reading.follow(operand.secrecy)
    with cx.inside(cx.purely(f"`{name}`", args.span)):
        return calls.invoke(
            cx, calls.Callee((name, variety, *names), name, names, body), [args[name] for name in names], args.span
        )


def _spread(
    cx: Context, args: Arguments, given: dict[str, Value], reach: Callable[[Expr, Expr], None], any_path: bool = False
) -> Items:
    """A breadth-first walk. `reach` gets each space but the first, and its distance. Gives the spaces in that order."""
    kind, count = cx.model.space, len(cx.model.space.members)
    start = convert.typed(cx, given["from"], kind, args["from"].span).expr
    # 0 for a space that is not reached yet, 1 for one that is closed, or else its distance plus 2.
    marks, queue = cx.scratch(count + 1, 0, count + 2), sequences.NewList(cx, count)
    if "through" in given:
        span = args["through"].span
        with cx.count(1, count + 1) as space:
            cx.store(marks, space, 1)
        sequences.each(
            cx,
            given["through"],
            span,
            Visit(lambda item: cx.store(marks, convert.typed(cx, item.value, kind, span).expr, 0)),
        )
    queue.add(_as_space(cx, start))
    cx.store(marks, start, 2)
    spaces, head = queue.done(distinct=True), cx.variable(0, 0, count)
    with cx.loop(count):
        cx.break_if(head >= spaces.length)
        here = cx.keep(spaces.at(head))
        cx.assign(head, head + 1)
        if "steps" in given:
            cx.break_if(marks[here] - 2 >= convert.typed(cx, given["steps"], INT, args["steps"].span).expr)
        onward = paths.neighbours(cx, here, args.span, any_path)
        with cx.count(0, onward.length) as index:
            there = cx.keep(onward.at(index))
            reach(there, marks[here] - 1)
            with cx.when(marks[there].eq(0)):
                cx.store(marks, there, marks[here] + 1)
                queue.add(_as_space(cx, there))
    return queue.done(distinct=True)


def flood(cx: Context, start: Expr, admits: Callable[[Expr], Expr], span: Span) -> Stream:
    """A space and all that open paths lead to over admitted spaces, nearest first. A search can stop at any of them."""
    count, first, home = len(cx.model.space.members), cx.keep(start), cx.purely("a search of the board", span)

    def run(visit: Visit) -> None:
        queue = sequences.NewList(cx, count)
        queue.widen(cx.model.space, 1, count)
        queue.add(_as_space(cx, first))
        seen = Array(Storage.LOCAL, count + 1, 0, 1, length=cx.variable(count + 1, 0, count + 1))
        spaces, head = queue.done(distinct=True), cx.variable(0, 0, count)
        with cx.loop(count + 1):
            # The ways on from a space are followed only when the search goes on after it.
            with cx.when(head > 0), cx.inside(home):
                with cx.when(head.eq(1)):
                    with cx.count(0, count + 1) as space:
                        cx.store(seen, space, 0)
                    cx.store(seen, first, 1)
                onward = paths.around(cx, cx.keep(spaces.at(within(head - 1, 0, count - 1))), span)
                with cx.count(0, onward.length) as index:
                    there = cx.keep(onward.at(index))
                    queue.add(_as_space(cx, there), admits(there) & ~seen[there])
                    cx.store(seen, there, 1)
            cx.break_if(head >= spaces.length)
            here = cx.keep(spaces.at(head))
            cx.assign(head, head + 1)
            visit.body(Item(_as_space(cx, here), count, count, distinct=True))

    return Stream(run)


def _membership(cx: Context, spaces: Operand) -> Callable[[Expr], Expr] | None:
    """For a list such as `[c for c in board where TEST]` whose test cannot fail: that test, for one space."""
    if not isinstance(spaces.value, Stream) or spaces.value.by:
        return None
    items: list[Item] = []
    place = ir.Continue()

    def note(item: Item) -> None:
        items.append(item)
        cx.add(place)

    with cx.capture() as code, cx.watching() as secrecy:
        spaces.value.run(Visit(note))
    match code, items:
        case [ir.For(counter, Const(low=first), Const(low=stop), [*test, end])], [Item(Num(value, cx.model.space))]:
            copies = [counter, *(one.target for one in test if isinstance(one, ir.Assign) and same(one.value, counter))]
            plain = all(isinstance(one, ir.Assign | ir.If) for one in walk.statements(test))
            if not (end is place and plain and bare(value) in copies):
                return None
        case _:
            return None

    def admits(space: Expr) -> Expr:
        cx.reading.follow(secrecy)
        cx.assign(counter, binary("min", binary("max", space, first), stop - 1))
        cx.code += test
        return cx.keep((space >= first) & (space < stop) & items[0].guard)

    return admits


@built_in("reachable", "from steps= through=", gives=a_list(a_space))
def reachable(cx: Context, args: Arguments) -> Value:
    """A space and all that open paths lead to, nearest first: within `steps`, using only spaces in `through`."""
    if "through" in args and "steps" not in args and (admits := _membership(cx, args["through"])):
        return flood(cx, args.member("from", cx.model.space), admits, args.span)
    return _search(
        cx,
        args,
        "reachable",
        lambda given: results.give(cx, _spread(cx, args, given, lambda *_: None), args.span, cx.reading),
    )


@built_in("distance", "from to through= any_path=", gives=always(INT))
def distance(cx: Context, args: Arguments) -> Value:
    """The fewest steps along open paths, or -1 if there is no way. The spaces between must be in `through`.

    With `any_path=true`, paths that are closed count too.
    """
    start, end = args.member("from", cx.model.space), args.member("to", cx.model.space)
    count = len(cx.model.space.members)
    any_path = args.truth("any_path") if "any_path" in args else FALSE
    if not isinstance(any_path, Const):
        raise Problem.at(
            args["any_path"].span, "E301", "`any_path` must be known before play", "Write `true` or `false`."
        )
    args.pop("any_path", None)
    if (any_path.value or paths.is_fixed(cx)) and "through" not in args and count <= _MOST_TABULATED:
        return Num(cx.once(distance, lambda: _distances(cx))[(start - 1) * count + (end - 1)], INT)

    def write(given: dict[str, Value]) -> None:
        source, goal = (convert.typed(cx, given[name], cx.model.space, args[name].span).expr for name in ("from", "to"))
        cx.branch(source.eq(goal), [ir.Return(FALSE)])
        _spread(
            cx, args, given, lambda space, steps: cx.branch(space.eq(goal), [ir.Return(steps)]), bool(any_path.value)
        )
        cx.add(ir.Return(Const(-1)))
        cx.routine.result = Num(cx.local(-1, count), INT)

    return _search(cx, args, "distance", write, any_path.value)


def _distances(cx: Context) -> Array:
    import networkx

    spaces = range(1, len(cx.model.space.members) + 1)
    lengths = dict(networkx.all_pairs_shortest_path_length(board_graph(cx.model)))
    return table(lengths[start].get(end, -1) for start in spaces for end in spaces)
