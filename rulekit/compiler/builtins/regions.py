"""Built-ins for areas of a board: connected groups, and the spaces that a tile covers."""

from rulekit.compiler.builtins.boards import flood, space_at
from rulekit.compiler.builtins.registry import Arguments, a_list, a_space, always, built_in
from rulekit.compiler.lower import attributes, convert, expressions, sequences
from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.operands import Operand, lower_all
from rulekit.compiler.lower.values import BOOL, INT, Item, Items, Num, Value, Visit
from rulekit.compiler.secrets.secrecy import Secrecy
from rulekit.diagnostics import Problem, Span
from rulekit.ir.expressions import FALSE, Expr, select, table
from rulekit.language import syntax
from rulekit.model.data import Board

# What a step clockwise and a flip make of (x, y), as the rows of a matrix. On a hex board the axes are axial.
_TURN = {"grid": ((0, 1), (-1, 0)), "hex": ((1, 1), (-1, 0))}
_FLIP = {"grid": ((-1, 0), (0, 1)), "hex": ((-1, -1), (0, 1))}
# Four quarter turns and six sixths both fit.
_TURNS = 12


@built_in("group", "value", gives=a_list(a_space), lazy=True)
def group(cx: Context, args: Arguments) -> Value:
    """Given `space.stone`: that space, and all that open paths join to it over spaces with the same `stone`."""
    node = args.nodes["value"]
    if not isinstance(node, syntax.Attribute) or node.call:
        hint = "Name the space and what its group has in common, as in `group(cell.owner)`."
        raise Problem.at(node.span, "E302", "`group` takes a variable or an attribute of a space", hint)
    (owner,) = lower_all(cx, [node.owner])
    start = convert.present(cx, convert.typed(cx, owner.value, cx.model.space, owner.span), owner.span)

    def value(space: Expr) -> Expr:
        found = attributes.of_member(cx, Operand(Num(space, cx.model.space), owner.node, owner.secrecy), node)
        return cx.keep(convert.scalar(expressions.read(cx, found), node.span).expr)

    with cx.inside(cx.purely("`group`", args.span)):
        wanted = value(cx.simple(start))
    return flood(cx, start, lambda space: value(space).eq(wanted), args.span)


def _matrices(board: Board) -> list[int]:
    """Four numbers for each number of turns, first as the shape is and then flipped."""
    found = []
    for matrix in (((1, 0), (0, 1)), _FLIP.get(board.shape, _FLIP["grid"])):
        rows = _TURN.get(board.shape, _TURN["grid"])
        for _ in range(_TURNS):
            found += [*matrix[0], *matrix[1]]
            first, second = (
                (a * matrix[0][0] + b * matrix[1][0], a * matrix[0][1] + b * matrix[1][1]) for a, b in rows
            )
            matrix = first, second
    return found


def _covered(cx: Context, args: Arguments) -> Items:
    """The space under each cell of a shape, with `none` for one that is off the board."""
    model, span = cx.model, args["shape"].span
    at = args.member("at", model.space)
    places = {space: point for board in model.boards for point, space in board.cells.items()}
    if not places:
        raise Problem.at(args.span, "E308", "shapes lie on a grid or a hex board, and the game has none", "Add one.")
    points = [places.get(space, (0, 0)) for space in range(len(model.space.members) + 1)]
    x, y = (cx.keep(cx.once((_covered, axis), lambda: table(one[axis] for one in points))[at]) for axis in (0, 1))  # noqa: B023
    boards = cx.once(_covered, lambda: table([1, *(one.member.number for one in model.boards for _ in one.spaces)]))
    board = cx.keep(boards[at])
    matrices = cx.once(_matrices, lambda: table(number for one in model.boards for number in _matrices(one)))
    turn = args.number("turn") % _TURNS if "turn" in args else FALSE
    flipped = select(args.truth("flipped"), _TURNS, 0) if "flipped" in args else FALSE
    row = cx.keep(((board - 1) * 2 * _TURNS + flipped + turn) * 4)
    result = sequences.NewList(cx)

    def cover(item: Item) -> None:
        dx, dy = _offsets(cx, item.value, span)
        numbers = (x + matrices[row] * dx + matrices[row + 1] * dy, y + matrices[row + 2] * dx + matrices[row + 3] * dy)
        given = [
            Operand(value, args["at"].node, Secrecy())
            for value in (Num(board, model.board), *(Num(one, INT) for one in numbers))
        ]
        result.capacity = item.capacity
        result.add(convert.scalar(space_at(cx, given[0], given[1:]), span), item.guard)

    sequences.each(cx, args["shape"].value, span, Visit(cover))
    return result.done()


def _offsets(cx: Context, cell: Value, span: Span) -> tuple[Expr, Expr]:
    if not isinstance(cell, Items) or cell.type is not INT or (cell.length.low, cell.length.high) != (2, 2):
        hint = "Write its cells as steps across and up from the first, as in `[[0, 0], [1, 0], [1, 1]]`."
        raise Problem.at(span, "E301", "a shape is a list of pairs of numbers", hint)
    return cx.keep(cell.at(0)), cx.keep(cell.at(1))


@built_in("fits", "shape at turn= flipped=", gives=always(BOOL))
def fits(cx: Context, args: Arguments) -> Value:
    """Whether a shape stays on the board, with its cell `[0, 0]` on the space `at`, after so many turns clockwise."""
    spaces, inside = _covered(cx, args), cx.variable(1, 0, 1)
    with cx.count(0, spaces.length) as index:
        cx.assign(inside, inside & spaces.at(index).ne(0))
    return Num(inside, BOOL)


@built_in("footprint", "shape at turn= flipped=", gives=a_list(a_space))
def footprint(cx: Context, args: Arguments) -> Value:
    """The spaces that a shape covers, placed as for `fits`. It is a fault if it does not fit."""
    spaces = _covered(cx, args)
    with cx.count(0, spaces.length) as index:
        text, hint = "this shape reaches beyond the board", "Test with `fits(...)` first."
        cx.fail_if(spaces.at(index).eq(0), args.span, "E609", text, hint)
    return Items(spaces.array, spaces.offset, spaces.length, cx.model.space, 1, max(spaces.high, 1))
