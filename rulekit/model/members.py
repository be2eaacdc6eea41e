"""Members and their attributes, as kinds, decks, boards and parts all declare them."""

from collections.abc import Collection, Iterator

from rulekit.diagnostics import Problem, Span
from rulekit.document.nodes import Entry, Mapping, Node, Scalar
from rulekit.document.scalars import part
from rulekit.ir.types import Kind
from rulekit.language import parse_signature, syntax
from rulekit.model import limits
from rulekit.model.data import Constant, Member
from rulekit.model.fields import PROSE, Reader, child, declarations, entries, prose
from rulekit.model.names import Task, check_name, clash
from rulekit.model.values import Scope

Binding = dict[str, Constant]


def suffix(value: Constant) -> str:
    """What a value of a `for` adds to a name."""
    if isinstance(value, tuple):
        return "".join(map(suffix, value))
    return f"_{value.name}" if isinstance(value, Member) else f"_{value}".lower().replace("-", "minus")


def bindings(reader: Reader, body: Mapping, scope: Scope, things: str, limit: int = limits.MEMBERS) -> list[Binding]:
    """Each combination of the variables under `for`. With no `for`, one that is empty."""
    found: list[Binding] = [{}]
    reader.evaluator.spend(1, body.span, scope)
    for name, entry in entries(body.get("for")).items():
        check_name(name, entry.key.span)
        outer, found = found, []
        for binding in outer:
            items = reader.items(entry.value, scope.with_variables(binding))
            if len(found) + len(items) > limit:
                raise limits.too_many(entry.value.span, things, limit)
            reader.evaluator.spend(len(items) * (1 + len(binding) // 4), entry.value.span, scope)
            found += [{**binding, name: item} for item in items]
    return found


def named_members(node: Node | None) -> Iterator[tuple[str, Scalar, Mapping]]:
    return (declaration for declaration in declarations(node) if declaration[0] != "each")


def announce(reader: Reader, node: Node | None, task: Task, copied: bool = False) -> None:
    """Notes which names a task will declare."""
    for name, _, body in named_members(node):
        table = reader.names.stems if copied or body.get("for") else reader.names.promised
        table.setdefault(name, []).append(task)


class Family:
    """Makes the members of one kind."""

    def __init__(
        self,
        reader: Reader,
        kind: Kind,
        own_keys: Collection[str] = (),
        built_in: Collection[str] = (),
        namesake: bool = False,
    ) -> None:
        # Whether members are named after the kind, as the copies of a part are.
        self._namesake = namesake
        self.reader = reader
        self.kind = kind
        self._not_attributes = {"for", *PROSE, *own_keys}
        self.built_in = set(built_in)
        self._checked: dict[Mapping, list[tuple[str, Entry]]] = {}

    def make(
        self, name: str, key: Scalar, body: Mapping, scope: Scope, outer: str = ""
    ) -> list[tuple[Member, str, Scope]]:
        """The members of one declaration, each with the suffix of its own `for` and its scope.

        `outer` is the suffix of the parts that hold it.
        """
        reader, names = self.reader, self.reader.names
        written = not outer and not body.get("for")
        with reader.reporter.recovering():
            if written and not self._namesake:
                names.check_free(name, key.span)
            else:
                check_name(name, key.span)
        variables = entries(body.get("for"))
        made = []
        with reader.reporter.recovering():
            try:
                attributes = self._attributes(body)
                for variable, entry in variables.items():
                    self.check_own(variable, entry.key.span)
                    reader.attributes.declare(self.kind, variable)
                found = bindings(reader, body, scope, f"members of `{self.kind.name}`")
                names.reserve(self.kind, len(found), key.span)
                width = len(attributes) + len(variables) + len(scope.variables) + len(self.built_in)
                reader.attributes.allowance.spend(len(found) * width, key.span)
                for binding in found:
                    own = "".join(map(suffix, binding.values()))
                    member = names.add_member(self.kind, _short(name + outer + own, key.span), key.span, written)
                    made.append((member, own, scope.with_variables(binding)))
            except Problem:
                names.lose(name, self.kind.name, *variables)
                raise
        for member, _, inner in made:
            for variable, value in inner.variables.items():
                reader.attributes.supply(member, variable, value)
            self.give(member, body, inner)
        return made

    def check_own(self, name: str, span: Span) -> None:
        if name in self.built_in:
            message = f"members of `{self.kind.name}` have a built-in `{name}`"
            raise Problem.at(span, "E402", message, "Choose another name.")

    def _attributes(self, body: Mapping) -> list[tuple[str, Entry]]:
        """Declares the attributes in a body, which exist even if no member comes of it."""
        if body not in self._checked:
            found = self._checked[body] = []
            for name, entry in body.entries.items():
                if name not in self._not_attributes:
                    with self.reader.reporter.recovering():
                        self.reader.code(entry.value)
                        try:
                            check_name(name.rpartition(" ")[2], entry.key.span)
                            _parameters(entry.key)
                        except Problem:
                            self.reader.model.broken.add(name)
                            raise
                        self.check_own(name, entry.key.span)
                        self.reader.attributes.declare(self.kind, name, entry.key.span)
                        found.append((name, entry))
        return self._checked[body]

    def give(self, member: Member, body: Mapping, scope: Scope, fallback: bool = False) -> None:
        """Gives a member the label and attributes in a body. A fallback leaves alone what the member has."""
        reader = self.reader
        if (label := prose(body, "label")) and not (fallback and member.number in self.kind.labels):
            self.kind.labels[member.number] = label
        for name, entry in self._attributes(body):
            attribute = reader.attributes.declare(self.kind, name)
            if member.number not in attribute.values:
                code = reader.code(entry.value, scope, _parameters(entry.key))
                reader.attributes.write(attribute, member, code)
            elif not fallback:
                hint = "The member has it already, from a `for`, a part or another entry. Keep one of them."
                with reader.reporter.recovering():
                    raise clash(name, entry.key.span, attribute.spans.get(member.number), hint)

    def give_each(self, members: list[tuple[Member, Scope]], each: Node | None) -> None:
        if isinstance(each, Mapping):
            self.reader.misplaced(each, "for", "`each` makes no members, so it takes no `for`")
            self.reader.attributes.allowance.spend(len(members) * len(self._attributes(each)), each.span)
            for member, scope in members:
                self.give(member, each, scope, fallback=True)

    def fill(self, node: Node | None, each: Node | None = None) -> list[tuple[Member, Scope, Mapping]]:
        """Makes every member that a mapping declares."""
        found = []
        for name, key, body in named_members(node):
            made = [(member, scope) for member, _, scope in self.make(name, key, body, Scope())]
            self.give_each(made, child(node, "each"))
            self.give_each(made, each)
            found += [(member, scope, body) for member, scope in made]
        return found


def _parameters(key: Scalar) -> tuple[syntax.Parameter, ...]:
    """Those in a key such as `on_death(victim)` or `before hurt(target, amount)`."""
    if "(" not in key.text:
        return ()
    start = key.text.partition("(")[0].rstrip().rfind(" ") + 1
    return parse_signature(part(key, start, len(key.text)) if start else key).parameters


def _short(name: str, span: Span) -> str:
    # Names are built from names, so without a bound they could double with every kind.
    if len(name) > limits.NAME_LENGTH:
        message = f"this makes a name of more than {limits.NAME_LENGTH:,} characters, which is the limit"
        raise limits.TooLarge(span, "E523", message, "Use shorter names, or fewer variables in the `for`.")
    return name


def plan_kind(reader: Reader, kind: Kind, body: Mapping) -> None:
    def build() -> None:
        Family(reader, kind).fill(body)

    task = reader.names.kind_tasks[kind] = reader.names.plan(build, reader.model.declared[kind])
    announce(reader, body, task)
