"""Short branches that chance decides become arithmetic: a wrong prediction costs more than doing both arms."""

from dataclasses import replace

from rulekit.backends.native.optimiser import bits
from rulekit.backends.native.optimiser.scope import Scope, size
from rulekit.backends.native.optimiser.speculation import Unsuitable, clamped, safe, truth
from rulekit.ir import statements as ir
from rulekit.ir import walk
from rulekit.ir.expressions import TRUE, Binary, Expr, Load, Local, Storage, Within

# What a wrong prediction costs, in instructions.
_PENALTY = 100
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
    if surprise < _LEAST_SURPRISE:
        return None
    usual = size(branch.then) * taken + size(branch.otherwise) * (1 - taken)
    flat = _Flat(scope, branch)
    flat.branch(branch, branch.condition, TRUE)
    return flat.code if size(flat.code) / 2 - usual < surprise * _PENALTY else None


class _Flat:
    """Every statement runs. One that the rules would have passed over leaves its variable as it was."""

    def __init__(self, scope: Scope, branch: ir.If) -> None:
        if size([branch]) > _PENALTY:
            raise Unsuitable
        targets = list(map(walk.assigned, walk.statements([branch])))
        self.private = {local for local in scope.private([branch]) if targets.count(local) == 1}
        self.known = dict(scope.known)
        self.code: ir.Block = []

    def keep(self, value: Expr) -> Local:
        local = Local(value.low, value.high)
        self.code.append(ir.Assign(local, value))
        self.known[local] = local
        return local

    def branch(self, branch: ir.If, condition: Expr, path: Expr) -> None:
        holds = self.keep(bits.opaque(path & truth(condition)))
        self.block(branch.then, holds)
        if branch.otherwise:
            self.block(branch.otherwise, self.keep(Within(path - holds, 0, 1)))

    def block(self, block: ir.Block, path: Expr) -> None:
        for statement in block:
            match statement:
                case ir.Assign(target=target) if target in self.private:
                    self.known[target] = self.keep(safe(statement.value, self.known))
                case ir.Assign(target=target):
                    self.code.append(ir.Assign(target, self.blend(path, statement.value, safe(target, self.known))))
                case ir.Store(array=array) if array.storage is not Storage.LOCAL:
                    index = self.keep(clamped(safe(statement.index, self.known), 0, array.size - 1))
                    old = Load(array, index, array.low, array.high)
                    self.code.append(ir.Store(array, index, self.blend(path, statement.value, old)))
                case ir.If(then=[ir.Fail() as fault], otherwise=[]):
                    values = tuple(safe(value, self.known) for value in fault.values)
                    self.check(path, truth(safe(statement.condition, self.known)), ir.Fail(fault.site, values))
                case ir.If():
                    self.branch(statement, safe(statement.condition, self.known), path)
                case _:
                    raise Unsuitable

    def check(self, path: Expr, fails: Expr, fault: ir.Fail) -> None:
        if isinstance(fails, Binary) and fails.op in ("<", "<="):
            # A bound is seldom passed even off the path, so it can be tested first.
            self.code.append(ir.If(bits.expected(fails, False), [ir.If(bits.opaque(path), [fault], [])], []))
        else:
            self.code.append(ir.If(bits.opaque(path & fails), [fault], []))

    def blend(self, path: Expr, new: Expr, old: Expr) -> Expr:
        change = safe(new, self.known) - old
        return old + Binary("&", change, path * -1, min(change.low, 0), max(change.high, 0))
