"""Short branches that chance decides become arithmetic: a wrong prediction costs more than doing both arms."""

from dataclasses import replace

from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.profile import PENALTY
from rulekit.backends.native.optimiser.scope import Scope
from rulekit.backends.native.optimiser.speculation import Unsuitable, clamped, operation, safe, truth
from rulekit.backends.native.optimiser.usage import size
from rulekit.backends.native.optimiser.values import is_truth
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import TRUE, Array, Binary, Const, Expr, Load, Local, Storage, Within, bare, binary, same

_FEWEST_RUNS = 12
_LEAST_SURPRISE = 0.1


def without_branches(scope: Scope, branch: ir.Statement) -> ir.Block | None:
    profile = scope.profile
    if not isinstance(branch, ir.If) or profile.runs(branch) < _FEWEST_RUNS:
        return None
    taken, surprise = profile.rate(branch), profile.surprise(branch)
    if surprise < 0.02 and profile.runs(branch) > 100:
        inner = scope.descend(branch)
        assert isinstance(inner, ir.If)
        return [replace(inner, condition=bits.expected(branch.condition, taken > 0.5))]
    if surprise < _LEAST_SURPRISE or size([branch]) > PENALTY:
        return None
    if not scope.lengths.isdisjoint(scope.usage.of(branch).assigned):
        return None
    usual = size(branch.then) * taken + size(branch.otherwise) * (1 - taken)
    flat = _Flat()
    flat.branch(branch, branch.condition, TRUE, set(scope.usage.of(branch).assigned))
    flat.code += [ir.Assign(local, flat.known[local]) for local in scope.usage.of(branch).assigned]
    return flat.code if size(flat.code) / 2 - usual < surprise * PENALTY else None


def _reads(value: Expr, array: Array) -> bool:
    return any(isinstance(part, Load) and part.array is array for part in walk.parts(value))


class _Flat:
    """Every statement runs. One that the rules would have passed over leaves its variable as it was."""

    def __init__(self) -> None:
        self.known: dict[Local, Expr] = {}
        self.code: ir.Block = []
        # What each new local was given, unless a store has since changed what it read.
        self._given: dict[Expr, Expr] = {}

    def keep(self, value: Expr) -> Expr:
        if isinstance(value, Const):
            return value
        local = Local(value.low, value.high)
        self.code.append(ir.Assign(local, value))
        self._given[local] = value
        return local

    def _source(self, value: Expr) -> Expr:
        return self._source(self._given[bare(value)]) if bare(value) in self._given else bare(value)

    def _added(self, new: Expr, old: Expr) -> Expr | None:
        """What was added to the old value, if that is how the new one came about."""
        total, old = self._source(new), self._source(old)
        if isinstance(total, Binary) and total.op == "+":
            own = self._source(total.left)
            if isinstance(own, Load) and isinstance(old, Load):
                alike = own.array is old.array and walk.shape(self._source(own.index)) == walk.shape(
                    self._source(old.index)
                )
                return total.right if alike else None
            return total.right if own is old else None
        return None

    def branch(self, branch: ir.If, condition: Expr, path: Expr, shared: set[Local]) -> None:
        holds = self.keep(bits.opaque(path & truth(condition)))
        before, self.known = self.known, dict(self.known)
        self.block(branch.then, holds, shared)
        then, self.known = self.known, dict(before)
        if branch.otherwise:
            self.block(branch.otherwise, self.keep(Within(path - holds, 0, 1)), shared)
        for local in then | self.known:
            # A shared local that an arm leaves alone has a value from before, or 0 if it is yet to be assigned.
            unchanged = Within(local, min(local.low, 0), max(local.high, 0)) if local in shared else None
            one, other = then.get(local, unchanged), self.known.get(local, unchanged)
            if one and other and one is not other:
                one = self.keep(self.blend(holds, one, other))
            self.known[local] = one or other or local

    def block(self, block: ir.Block, path: Expr, shared: set[Local]) -> None:
        for statement in block:
            match statement:
                case ir.Assign():
                    self.known[statement.target] = self.keep(safe(statement.value, self.known))
                case ir.Store(array=array) if array.storage is not Storage.LOCAL:
                    index = self.keep(clamped(safe(statement.index, self.known), 0, array.size - 1))
                    old = Load(array, index, array.low, array.high)
                    self.code.append(ir.Store(array, index, self.blend(path, safe(statement.value, self.known), old)))
                    self._given = {one: was for one, was in self._given.items() if not _reads(was, array)}
                case ir.Offer() | ir.Append() if not (isinstance(statement, ir.Append) and statement.once):
                    value, condition = (safe(one, self.known) for one in walk.operands(statement))
                    name = "action" if isinstance(statement, ir.Offer) else "value"
                    self.code.append(walk.changed(statement, {name: value, "condition": path & truth(condition)}))
                case ir.If(then=[ir.Fail() as fault], otherwise=[]):
                    values = tuple(safe(value, self.known) for value in fault.values)
                    self.check(path, truth(safe(statement.condition, self.known)), ir.Fail(fault.site, values))
                case ir.If():
                    self.branch(statement, safe(statement.condition, self.known), path, shared)
                case _:
                    raise Unsuitable

    def check(self, path: Expr, fails: Expr, fault: ir.Fail) -> None:
        if isinstance(fails, Binary) and fails.op in ("<", "<="):
            # A bound is seldom passed even off the path, so it can be tested first.
            self.code.append(ir.If(bits.expected(fails, False), [ir.If(bits.opaque(path), [fault], [])], []))
        else:
            self.code.append(ir.If(bits.opaque(path & fails), [fault], []))

    def blend(self, path: Expr, new: Expr, old: Expr) -> Expr:
        if same(new, old):
            return old
        if is_truth(new) and is_truth(old) and (isinstance(new, Const) or isinstance(old, Const)):
            if isinstance(new, Const):
                return old | path if new.value else old & binary("^", path, 1)
            return new | binary("^", path, 1) if old.low else new & path
        change = self._added(new, old) or operation("-", new, old)
        total = old + Binary("&", change, path * -1, min(change.low, 0), max(change.high, 0))
        return Within(total, min(new.low, old.low), max(new.high, old.high))
