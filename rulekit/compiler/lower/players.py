"""The players in turn order."""

from rulekit.compiler.lower.context import Context
from rulekit.compiler.lower.layout import layout
from rulekit.compiler.lower.values import Item, Num, Stream, Visit
from rulekit.ir.expressions import Const, Expr, select, table, within


def after(cx: Context, player: Expr, steps: Expr, order: Expr) -> Expr:
    """The player so many places on, for 0 to `player_count` steps. The one after `none` is p1."""
    count = cx.model.player_count
    seats = cx.once(after, lambda: table((place - 1) % count + 1 for place in range(3 * count + 1)))
    return seats[player + select(order < 0, Const(count) - steps, steps)]


def around(cx: Context, skipping: int) -> Stream:
    """`players`, or `others`: in turn order from `me`."""
    count, me, kind = cx.model.player_count, cx.scope.me, cx.model.player
    order = cx.keep(layout(cx).order.values[0])

    def run(visit: Visit) -> None:
        most = count - skipping
        if not most:
            return
        if visit.ordered:
            with cx.count(skipping, count) as steps:
                visit.body(Item(Num(after(cx, me, steps, order), kind), most, most, distinct=True))
        else:
            with cx.count(1, count + 1) as player:
                visit.body(Item(Num(player, kind), most, count, True, player.ne(me) | Const(not skipping)))

    return Stream(run, stable=True)


def current(cx: Context) -> Expr:
    """The player whose turn it is or was; before the first turn, p1."""
    player = layout(cx).current.values[0]
    return select(player.eq(0), 1, within(player, 1, player.high))


def following(cx: Context) -> Expr:
    """Who takes the next turn in the default flow, passing over those who are out; `none` if all are."""
    state, count = layout(cx), cx.model.player_count
    last, order = state.current.values[0], state.order.values[0]
    natural = after(cx, last, Const(1), select(last.eq(0), 1, order))
    if order.low > 0:
        natural = within(last * (last < count) + 1, 1, count)  # quicker than a look-up
    forced = state.forced.values[0]
    player = cx.variable(select(forced.eq(0), natural, forced), 0 if state.out.shown else 1, count)
    if state.out.shown:
        seated = within(player, 1, count)
        with cx.when(state.out.values[seated - 1]):
            first = cx.keep(seated)
            cx.assign(player, 0)
            with cx.count(1, count) as steps:
                other = cx.keep(after(cx, first, steps, order))
                with cx.when(~state.out.values[other - 1]):
                    cx.assign(player, other)
                    cx.break_if(Const(1))
    return player
