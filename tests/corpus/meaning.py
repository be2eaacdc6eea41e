"""What the generator's programs mean, worked out straight from their syntax with none of the compiler.

Both back ends run what the compiler made, so a mistake of the compiler shows only against this.
"""

import operator
from collections import ChainMap, Counter
from itertools import combinations, product

from rulekit.language import syntax, walk

PLAYERS, SUITS, CARDS = ["p1", "p2", "p3"], ["hearts", "spades", "clubs"], ["b", "c", "d", "e", "a"]
SPACES = [f"loop_{index}" for index in range(5)]
ORDER = {name: place for kind in (PLAYERS, SUITS, CARDS, SPACES) for place, name in enumerate(kind)}
WORTH = {"hearts": 2, "spades": 3, "clubs": -1, "a": 1, "b": 2, "c": 3, "d": 4, "e": 4}
EMPTY = {"number": 0, "truth": False, "pick": []}
SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "%": operator.mod}
SIGNS |= {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Fault(Exception):
    """The rules go wrong here."""


class Unsure(Exception):
    """The language leaves open whether play gets to a fault here."""


class Leave(Exception):
    def __init__(self, word, value=None):
        self.word, self.value = word, value


class Zone:
    """`places` runs from the top, with None for each card that is `loose`. All of a hand's cards are loose."""

    def __init__(self, is_pile, *loose):
        self.is_pile, self.loose, self.places = is_pile, Counter(loose), [None] * len(loose)

    def __iter__(self):
        return iter([*filter(None, self.places), *sorted(self.loose.elements(), key=ORDER.get)])


def text(value):
    if isinstance(value, list):
        return f"[{' '.join(map(text, value))}]"
    return str(value).lower()


def checked(number):
    if not -(2**31) <= number < 2**31:
        raise Fault
    return number


def present(member):
    if member is None:
        raise Fault
    return member


def in_order(items):
    return sorted(items, key=lambda item: -1 if item is None else ORDER.get(item, item))


class Meaning:
    """`table.choose(player, options)` and `table.chance(weights)` give the text of what is picked."""

    def __init__(self, model, table):
        self.model, self.table = model, table
        self.state = {"x": 7, "y": -3, "n": 2, "flag": False, "suit": "spades", "at": "loop_1", "spent": 1}
        self.state |= {"xs": [3, -1, 3], "suits": ["clubs"], **{f"table[{index}]": 0 for index in range(3)}}
        self.state |= {"turn_count": 0, "turn_order": 1, "next_player": None, "current_player": None, "program": 0}
        self.state |= {name: Zone(True) for name in ("stack", "cards.discards", "cards.in_play")}
        self.state["cards"] = Zone(True, *"aabbcde")
        for player in PLAYERS:
            own = {"score": 0, "secret": 0, "out": False, "hand": Zone(False, "c")}
            self.state |= {f"{player}.{name}": value for name, value in own.items()}
        self.points = self.actions = 0

    # The course of a game

    def play(self):
        """Gives the winners, or None for a game that is unfinished."""
        state = self.state
        try:
            self.run(self.model.setup.body, {"me": "p1"})
            while state["turn_count"] < 3 and not all(state[f"{player}.out"] for player in PLAYERS):
                self.turn()
        except Leave as leave:
            if leave.word != "end game":
                return leave.value
        ranks = {player: (state[f"{player}.score"], state[f"{player}.secret"]) for player in PLAYERS}
        return [player for player in PLAYERS if ranks[player] == max(ranks.values())]

    def turn(self):
        state, last = self.state, self.state["current_player"]
        first = state["next_player"] or (self.around(last)[1] if last else "p1")
        me = next(player for player in self.around(first) if not state[f"{player}.out"])
        state.update(current_player=me, next_player=None, turn_count=state["turn_count"] + 1)
        state["spent"] = 1 if last else state["spent"]
        try:
            for phase in self.model.phases:
                if not state[f"{me}.out"]:
                    self.run(phase.do.body, {"me": me})
        except Leave as leave:
            if leave.word != "end turn":
                raise

    def around(self, me):
        return [PLAYERS[(ORDER[me] + steps * self.state["turn_order"]) % 3] for steps in range(3)]

    def run(self, body, names):
        try:
            self.block(body, ChainMap(names))
        except Leave as leave:
            if leave.word != "return":
                raise
            return leave.value

    # Statements

    def block(self, body, names, **more):
        names = names.new_child(more).new_child()
        for statement in body:
            self.statement(statement, names)

    def loop(self, rounds, body, names, where=None):
        for more in rounds:
            try:
                inner = names.new_child(more)
                if not where or self.value(where, inner):
                    self.block(body, inner)
            except Leave as leave:
                if leave.word == "break":
                    break
                if leave.word != "continue":
                    raise

    def statement(self, node, names):
        def value(part):
            return self.value(part, names)

        match node:
            case syntax.Let():
                names[node.name.text] = value(node.value)
            case syntax.Assign():
                self.assign(node, names)
            case syntax.Evaluate():
                value(node.value)
            case syntax.If():
                self.block(next((body for test, body in node.branches if value(test)), node.otherwise), names)
            case syntax.For(clause=clause):
                self.loop([{clause.name.text: item} for item in value(clause.source)], node.body, names, clause.where)
            case syntax.While():
                self.loop(({} for _ in iter(lambda: value(node.condition), False)), node.body, names)
            case syntax.Repeat():
                self.loop([{} for _ in range(value(node.times))], node.body, names)
            case syntax.As(each=True):
                self.loop(({"me": present(who)} for who in list(value(node.who))), node.body, names, node.where)
            case syntax.As():
                self.block(node.body, names, me=present(value(node.who)))
            case syntax.Choose():
                self.choose(node, names)
            case syntax.Say():
                [value(part) for part in node.parts if not isinstance(part, str)]
            case syntax.Tally():
                amount = value(node.amount)
                self.points += amount
            case syntax.Return():
                raise Leave("return", node.value and value(node.value))
            case syntax.Yield():
                names["yield"].extend(value(node.value) if node.each else [value(node.value)])
            case syntax.Keyword(word=word) if word != "pass":
                raise Leave(word)

    def assign(self, node, names):
        target, holder = node.target, self.state
        if isinstance(target, syntax.Attribute):
            key = f"{present(self.value(target.owner, names))}.{target.name.text}"
        elif isinstance(target, syntax.Index):
            key = self.value(target.indices[0], names)
            if target.owner.text == "xs":
                item = self.value(node.value, names)
                holder["xs"] = [item if place == key else old for place, old in enumerate(holder["xs"])]
                if key >= len(holder["xs"]):
                    raise Fault
                return
            key = f"table[{key}]"
        else:
            key = target.text
            holder = next((scope for scope in names.maps if key in scope), holder)
        old, new = holder[key], self.value(node.value, names)
        new = list(new) if isinstance(new, Zone) else new
        holder[key] = new = new if node.operator == "=" else self.combine(node.operator[0], old, new)
        if isinstance(new, list) and len(new) > (12 if holder is self.state else 100):
            raise Fault if holder is self.state else Unsure

    def choose(self, node, names):
        if self.actions >= 60:
            raise Leave("unfinished")
        options = {}
        for option in node.options:
            for picks in self.bindings(option.arguments, names):
                if not option.where or self.value(option.where, names.new_child(picks)):
                    options.setdefault(" ".join([option.verb.text, *map(text, picks.values())]), (option, picks))
        if options:
            option, picks = options[self.table.choose(names["me"], list(options))]
            self.actions += 1
            names.update(picks) if node.one_line else self.block(option.body, names, **picks)
        elif node.otherwise is None:
            raise Fault
        else:
            self.block(node.otherwise, names)
            for clause in node.options[0].arguments if node.one_line else ():
                names[clause.name.text] = EMPTY.get(clause.name.text.rstrip("0123456789"))

    def bindings(self, clauses, names):
        if not clauses:
            yield {}
            return
        for item in list(self.value(clauses[0].source, names)):
            own = {clauses[0].name.text: item}
            if not clauses[0].where or self.value(clauses[0].where, names.new_child(own)):
                yield from (own | rest for rest in self.bindings(clauses[1:], names.new_child(own)))

    # Expressions

    def value(self, node, names):
        def value(part):
            return self.value(part, names)

        match node:
            case syntax.Literal():
                return node.value
            case syntax.Name(text=name):
                return names[name] if name in names else self.named(name, names["me"])
            case syntax.Attribute():
                return self.attribute(present(value(node.owner)), node.name.text)
            case syntax.Index(indices=[index]):
                return self.index(value(node.owner), value(index))
            case syntax.Unary():
                return not value(node.operand) if node.operator == "not" else checked(-value(node.operand))
            case syntax.Arithmetic(operands=[first, *rest]):
                total = value(first)
                for sign, operand in zip(node.operators, rest, strict=True):
                    total = self.combine(sign.text, total, value(operand))
                return total
            case syntax.Comparison():
                sides = list(map(value, node.operands))
                return all(map(self.compare, node.operators, sides, sides[1:]))
            case syntax.Logic():
                return (all if node.operator == "and" else any)(map(value, node.operands))
            case syntax.Conditional():
                return value(node.then if value(node.condition) else node.otherwise)
            case syntax.Range():
                return range(value(node.low), value(node.high) + 1)
            case syntax.List():
                return list(map(value, node.items))
            case syntax.Comprehension():
                return self.comprehension(node, names)
            case syntax.Call():
                return self.call(node, names)

    def comprehension(self, node, names):
        """With `by`, pairs of a key and an item."""
        try:
            scopes = [names.new_child(picks) for picks in self.bindings(node.clauses, names)]
            items = [self.value(node.item, scope) for scope in scopes]
            return list(zip([self.value(node.by, scope) for scope in scopes], items, strict=True)) if node.by else items
        except Fault:
            raise Unsure from None

    def named(self, name, me):
        if name == "current_player":
            return self.state[name] or "p1"
        fixed = {"players": self.around(me), "others": self.around(me)[1:], "Player": PLAYERS, "Suit": SUITS}
        return self.state.get(name, fixed.get(name, name))

    def attribute(self, owner, name):
        if isinstance(owner, Zone):
            return self.state[f"cards.{name}"]
        if name in ("worth", "seat", "index", "spaces"):
            return WORTH[owner] if name == "worth" else SPACES if name == "spaces" else ORDER[owner] + (name == "seat")
        return self.state[f"{owner}.{name}"]

    def index(self, owner, index):
        if isinstance(owner, Zone):
            return self.look(owner, index)
        return self.state[f"table[{index}]"] if owner == "table" else (SPACES if owner == "loop" else owner)[index]

    def combine(self, sign, left, right):
        if isinstance(left, int):
            if sign in "/%" and not right:
                raise Fault
            return checked(SIGNS[sign](left, right))
        if sign == "+":
            return [*left, *right]
        items = list(left)
        for item in right:
            if item in items:
                items.remove(item)
        return items

    def compare(self, sign, left, right):
        if sign.text in ("in", "not in"):
            return (left in right) == (sign.text == "in")
        if sign.text in ("==", "!="):
            left, right = (list(side) if isinstance(side, Zone | range) else side for side in (left, right))
            return (left == right) == (sign.text == "==")
        return SIGNS[sign.text](left, right)

    def call(self, node, names):
        name, arguments = node.function.text, [self.value(part, names) for part in node.arguments]
        named = {label.text: self.value(part, names) for label, part in node.named}
        if function := self.model.functions.get(name):
            own = dict(zip([one.name.text for one in function.signature.parameters], arguments, strict=True))
            own |= {"me": names["me"], "yield": []}
            result = self.run(function.code.body, own)
            is_set = any(isinstance(part, syntax.Yield) for part in walk(function.code.body))
            return list(dict.fromkeys(own["yield"])) if is_set else result
        if name == "play":
            return self.play_card(names["me"], *arguments)
        if name in ("best", "sorted") and getattr(node.arguments[0], "by", None):
            pairs = sorted(arguments[0], key=lambda pair: pair[0])
            best = max(arguments[0], key=lambda pair: pair[0], default=(0, None))[1]
            return [item for _, item in pairs] if name == "sorted" else best
        return (_PLAIN.get(name) or getattr(self, name))(*arguments, **named)

    # Chance and cards

    def pick(self, outcomes):
        """`outcomes` holds each as often as its weight."""
        by_text = {key: outcome for outcome in outcomes for key in [text(outcome).strip("[]")]}
        weights = Counter(text(outcome).strip("[]") for outcome in outcomes)
        return by_text[self.table.chance(weights)] if len(weights) > 1 else outcomes[0]

    def random(self, items):
        return self.pick(list(items))

    def roll(self, _, count=None, secretly=False):
        faces = [1, 1, 2, 5]
        return self.pick(faces if count is None else list(map(sorted, product(faces, repeat=count))))

    def look(self, zone, depth=0):
        if depth < len(zone.places) and not zone.places[depth]:
            zone.places[depth] = self.pick(list(zone.loose.elements()))
            zone.loose[zone.places[depth]] -= 1
        return zone.places[depth] if depth < len(zone.places) else None

    top = look

    def move(self, source, target, card=None, up_to=None, under=False):
        for _ in range(1 if up_to is None else up_to):
            if source is self.state["cards"] and not source.places and not card:
                self.shuffle(source, self.state["cards.discards"])
            if up_to is not None and not source.places:
                break
            moved = card or present(self.look(source))
            if moved not in source:
                raise Fault
            source.loose[moved] -= moved not in source.places
            source.places.remove(moved if moved in source.places else None)
            target.places.insert(len(target.places) if under else 0, moved if target.is_pile else None)
            target.loose[moved] += not target.is_pile
        return card or (up_to is None and moved)

    draw = move

    def discard(self, source, up_to):
        self.move(source, self.state["cards.discards"], up_to=up_to)

    def move_all(self, source, target):
        for card in list(source):
            self.move(source, target, None if source.is_pile else card)

    def shuffle(self, pile, other):
        cards = [*pile, *(other if other is not pile else ())]
        other.__init__(other.is_pile)
        pile.__init__(True, *cards)

    def play_card(self, me, source, card=None):
        in_play = self.state["cards.in_play"]
        card = self.move(source, in_play, card)
        try:
            if card == "a":
                (effect,) = self.model.attributes[self.model.decks["cards"].kind]["effect"].values.values()
                self.run(effect.body, {"me": me, "self": card})
        except Leave as leave:
            if leave.word == "end turn":
                self.move(in_play, self.state["cards.discards"], card)
            raise
        self.move(in_play, self.state["cards.discards"], card)


def _win(who):
    raise Leave("win", [player for player in PLAYERS if player == who or (isinstance(who, list) and player in who)])


def _subsets(items, size):
    sizes = size if isinstance(size, range) else [size]
    return list(map(list, sorted({pick for one in sizes for pick in combinations(sorted(items), one)})))


def _distance(start, end):
    steps = (ORDER[present(start)] - ORDER[present(end)]) % 5
    return min(steps, 5 - steps)


def _ahead(space, steps):
    return SPACES[(ORDER[present(space)] + steps) % 5]


_PLAIN = {
    "abs": lambda number: checked(abs(number)),
    "min": min,
    "max": max,
    "any": any,
    "all": all,
    "count": sum,
    "len": lambda items: len(list(items)),
    "sum": lambda items: checked(sum(items)),
    "first": lambda items: next(iter(items), None),
    "sorted": in_order,
    "distinct": lambda items: list(dict.fromkeys(items)),
    "subsets": _subsets,
    "ahead": _ahead,
    "step": lambda space, _: space and _ahead(space, -1),
    "ray": lambda space, _: [_ahead(space, steps) for steps in range(1, 5)],
    "distance": _distance,
    "reachable": lambda start, steps: [space for space in SPACES if _distance(start, space) <= steps],
    "show": lambda value, to=None: None,
    "win": _win,
}
