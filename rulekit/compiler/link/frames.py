"""The frames of paused calls, and the room that they need in the position."""

from rulekit.compiler.cards import sharing
from rulekit.compiler.link import passes
from rulekit.compiler.lower.context import MOST_CALLS, MOST_SLOTS, Context
from rulekit.compiler.lower.layout import too_many_slots
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import Array, Const, Expr, Local, Storage, bare, same
from rulekit.ir.liveness import live_at_pauses
from rulekit.ir.program import DEPTH, Frame


def lay_out(cx: Context, functions: list[ir.Function]) -> dict[ir.Statement, Frame]:
    for function in passes.spread(functions, lambda found: isinstance(found, ir.Choose | ir.Chance), lambda _: True):
        function.pauses = True
    choosing = passes.spread(functions, lambda found: isinstance(found, ir.Choose), lambda _: True)
    switching = {function for function in functions if cx.routines[function].changes_me}
    switching |= passes.spread(
        functions, lambda call: isinstance(call, ir.Call) and call.function in switching, lambda _: True
    )
    frames: dict[ir.Statement, Frame] = {}
    for function in filter(lambda function: function.pauses, functions):
        lists = [array for array in walk.arrays(function.body) if array.length]
        for statement, live in live_at_pauses(function).items():
            live += [one for one in _knowers(cx, live) if one not in live and one in function.parameters]
            frame = frames[statement] = _frame(cx, len(frames) + 1, function, statement, live, lists)
            if isinstance(statement, ir.Choose):
                _check_guessable(cx, frame, statement.player)
            elif isinstance(statement, ir.Call) and statement.function in choosing:
                _check_guessable(cx, frame, None if statement.function in switching else statement.arguments[0])
    return _listed_first(cx, functions, frames)


def _listed_first(
    cx: Context, functions: list[ir.Function], frames: dict[ir.Statement, Frame]
) -> dict[ir.Statement, Frame]:
    """Numbers the frames. Observation tensors have an entry for each listed one, so no other may come between."""

    def counts(found: ir.Statement) -> bool:
        return isinstance(found, ir.Choose | ir.Chance) and cx.sites[found.site].kind != DEPTH

    pausing = passes.spread(functions, counts, lambda _: True)
    inner = {statement for function in sharing.functions(cx) for statement in walk.statements(function.body)}
    for statement, frame in frames.items():
        if statement in inner or (isinstance(statement, ir.Call) and statement.function not in pausing):
            frame.listed, frame.named = False, []
    frames = dict(sorted(frames.items(), key=lambda pair: not pair[1].listed))
    for number, frame in enumerate(frames.values(), 1):
        frame.number = number
    return frames


def _knowers(cx: Context, live: list[Local]) -> list[Local]:
    """The locals that say who knows the secret ones. A view needs them even where the rules no longer do."""
    levels = (cx.secrecies[local].level for local in live if local in cx.secrecies)
    found = (bare(level) for level in levels if isinstance(level, Expr))
    return list(dict.fromkeys(one for one in found if isinstance(one, Local)))


def _frame(
    cx: Context, number: int, function: ir.Function, statement: ir.Statement, live: list[Local], lists: list[Array]
) -> Frame:
    secrets: dict[Local, Local | int] = {}
    for local in live:
        level = cx.secrecies[local].level if local in cx.secrecies else None
        if level is not None:
            knower = bare(level) if isinstance(level, Expr) else None
            secrets[local] = (
                knower.value
                if isinstance(knower, Const)
                else knower
                if isinstance(knower, Local) and knower in live
                else 0
            )
    span = statement.span if isinstance(statement, ir.Call) else cx.sites[statement.site].span  # type: ignore[union-attr]
    named = [cx.named[local] for local in live if local in cx.named]
    kept = [array for array in lists if array.length in live]
    return Frame(number, live, kept, span, cx.routines[function].phase, named, secrets)


def _check_guessable(cx: Context, frame: Frame, chooser: Expr | None) -> None:
    """A guess leaves locals alone, so each secret one must be known to the player who chooses."""
    for local in frame.secrets:
        level = cx.secrecies[local].level
        if not (chooser and isinstance(level, Expr) and same(level, chooser)):
            what = f"`{cx.named[local].name}`" if local in cx.named else "a loop or a value"
            why = (
                f"{what} holds a secret while another player chooses; keep it in a hidden zone or variable, "
                "or once it is revealed, copy it to a visible variable and use that"
            )
            cx.refuse_guesses(frame.span, why)


def _passes_on(function: ir.Function, group: list[ir.Function]) -> bool:
    calls = (found for found in walk.statements(function.body) if isinstance(found, ir.Call))
    return any(call.function in group and not call.written for call in calls)


def stack(cx: Context, groups: list[list[ir.Function]], frames: dict[ir.Statement, Frame]) -> tuple[Array, Array]:
    """The stack and its top. Also refuses rules whose locals would not fit the limit on a position."""
    saved: dict[ir.Function, int] = {}
    working: dict[ir.Function, int] = {}
    for group in groups:
        times = MOST_CALLS + 1 if passes.is_recursive(group) else 1
        # Between two calls that count, play can pass once through each function that makes one which does not.
        between = [function for function in group if _passes_on(function, group)]
        callees = [callee for function in group for callee in walk.called(function.body) if callee not in group]
        own = {f: max((frames[one].size for one in walk.statements(f.body) if one in frames), default=0) for f in group}
        lists = {f: sum(array.size for array in walk.arrays(f.body) if array.length) for f in group}
        for need, sizes in ((saved, own), (working, lists)):
            level = max(sizes.values()) + sum(sizes[function] for function in between)
            need.update(dict.fromkeys(group, times * level + max((need[f] for f in callees), default=0)))
        if working[group[0]] > 2 * MOST_SLOTS:
            raise too_many_slots(group[0].span, "the lists that this code works with")
    parts: list[Local | Array] = [part for frame in frames.values() for part in frame.locals]
    parts += [part for frame in frames.values() for part in frame.lists]
    ends = [end for part in parts for end in (part.low, part.high)]
    size = max(*saved.values(), 1)
    array = cx.array(Storage.POSITION, size, min([0, *ends]), max([len(frames), *ends]))
    top = cx.array(Storage.POSITION, 1, 0, size)
    if sum(one.size for one in cx.arrays if one.storage is Storage.POSITION) > MOST_SLOTS:
        raise too_many_slots(cx.model.span, "its paused calls")
    if sum(one.size for one in cx.arrays) > 16 * MOST_SLOTS:
        raise too_many_slots(cx.model.span, "the record of which cards each player has seen")
    return array, top
