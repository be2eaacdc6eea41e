"""Writes random rules for one fixed set of components. A seed decides the program.

A form is code with holes: `<int>` is an expression of that type, `<[Suit]>` a list, `<int for>` a comprehension that
gives numbers, and `<T>` any single type, the same all through the form. A form that starts with `!` changes the game.
"""

import re
from contextlib import contextmanager
from functools import cache
from random import Random
from textwrap import indent

COMPONENTS = """\
rulekit: 1
players: 3
kinds:
  Suit: {hearts: {worth: 2}, spades: {worth: 3}, clubs: {worth: -1}}
dice: {die: [1, 1, 2, 5]}
boards: {loop: {ring: 5}}
state:
  game:
    x: {type: int, start: 7}
    y: {type: int, start: -3}
    n: {type: 0..9, start: 2}
    flag: bool
    program: int
    suit: {type: Suit, start: spades}
    at: {type: Space, start: loop_1}
    xs: {list: int, max: 12, start: [3, -1, 3]}
    suits: {list: Suit, max: 12, start: [clubs]}
    table: {type: int, per: 0..2}
    stack: {pile: cards}
  turn:
    spent: {type: int, start: 1}
  Player:
    score: int
    secret: {type: int, visible: owner}
    hand: {hand: cards, visible: owner, start: [c]}
end:
  when: turn_count >= 3 or all(p.out for p in players)
  rank: [me.score, me.secret]
metrics:
  ran: program
  digest: x % 1000 + y % 1000 * 1000 + sum(v % 7 for v in xs) + sum(v % 11 for v in [table[0], table[1], table[2]])
limits: {actions: 60}
decks:
  cards:
    refill: discards
    cards:
      b: {count: 2, worth: 2}
      c: {count: 4, worth: 3}
      d: {worth: 4}
      e: {worth: 4}
      a:
        count: 2
        worth: 1
        effect: |
"""
SINGLE = ["int", "int", "int", "bool", "Suit", "Player", "cards", "Space"]
LEAVES = {
    "int": "0; 1; 2; -1; 5; 130; x; y; n; spent; me.score; me.secret; turn_count; turn_order",
    "small": "0; 1; 2; 3; n % 4",
    "bool": "true; false; flag; me.out",
    "Suit": "hearts; clubs; suit",
    "Player": "me; p2; current_player",
    "cards": "a; b; c; d",
    "Space": "at; loop_4",
    "zone": "me.hand; stack; cards; cards.discards; p3.hand",
    "pile": "stack; cards; cards.discards",
    "[int]": "xs; [2, 0, 2]; (1..n); [4]",
    "[bool]": "[true, flag]",
    "[Suit]": "suits; Suit; [clubs, clubs]",
    "[Player]": "players; others; Player",
    "[cards]": "(me.hand + []); (stack - [b]); [a, c]; sorted(cards)",
    "[Space]": "loop.spaces; [at]",
}
FORMS = {
    "T": """(<T> if <bool> else <T>); first(<[T]> + [<T>]); (<[T]> + [<T>])[0]; [<T>, <T>, <T>][<small> % 3];
        best(w for w in <[T]> + [<T>] by [<bool>, w == <T>]); !random([<T>] + <[T]>)""",
    "int": """(<int> + <int>); (<int> - <int> - <int>); (<int> * <int> % 1009); (<int> / <divisor>); (-<int>);
        (<int> % <divisor>); abs(<int>); min(<int>, <int>); max(<int>, <int>, <int>); len(<[T]>); sum(<[int]>);
        sum(<int for>); count(<bool for>); max([<int>] + <[int]>); min(<[int]> + [<int>]); <Suit>.worth; <cards>.worth;
        <Player>.score; <Player>.seat; <Space>.index; table[<int> % 3]; <small>; len(<zone>);
        distance(<Space>, <Space>);
        sum(sum(s) for s in subsets([<small>, <small>, 1], <small>)); !roll(die); !roll(die, secretly=true)""",
    "small": "(<int> % 4); max(0, min(<int>, 3)); (1 if <bool> else 2); min(len(<[T]>), 3)",
    "divisor": "2; 3; -2; 7; (<small> + 1); (-1 - <small>); (<small> * 2 - 3); (<int> * 2 + 1)",
    "bool": """(<int> < <int>); (<int> >= <int>); (<int> <= <int> < <int>); (<T> == <T>); (<T> != <T>); (not <bool>);
        (<bool> and <bool>); (<bool> or <bool> or <bool>); (<T> in <[T]>); (<T> not in <[T]>); (<[T]> == <[T]>);
        any(<bool for>); all(<bool for>); (<int> in <int>..<int>); (<cards> in <zone>); !(top(<pile>) == <cards>);
        !(<pile>[<small>] != none); (first(<Suit for>) == none); (best(<cards for by>) == <cards>)""",
    "Space": "ahead(<Space>, <int>); step(<Space>, backward); loop[<small>]",
    "zone": "<Player>.hand; (me.hand if <bool> else p2.hand)",
    "[T]": """[<T>, <T>]; [<T for>]; (<[T]> + <[T]>); (<[T]> - <[T]>); sorted(<[T]>); sorted(<T for by>);
        distinct(<[T]>); ([<T for>] if <bool> else [<T>])""",
    "[int]": "(<small>..<small>); (-<small>..2); !roll(die, count=<small>)",
    "[Space]": "ray(<Space>, forward); sorted(reachable(<Space>, steps=<small>))",
    "[cards]": "(<zone> + <zone>); distinct(<zone>)",
}
ACTS = """x = <int>; y += <int> % 100; n = <int> % 10; flag = <bool>; suit = <Suit>; at = <Space>; spent -= <small>;
    xs = <[int]>; suits = distinct(<[Suit]>); table[<small> % 3] += <small>; table[n % 3] = <int>; xs -= [<int>];
    <Player>.score += <int> % 50; me.secret = roll(die, secretly=true); tally points += <int> % 100;
    say "{x} {<Player>.score} {<[T]>}"; draw(stack if <bool> else <zone>, <zone>, up_to=2); show(<zone>);
    show(me.secret, to=<Player>); draw(<zone>, <zone>, up_to=<small>);
    move(<zone>, <pile>, up_to=<small>, under=<bool>); discard(<zone>, up_to=1); shuffle(<pile>, <zone>);
    move_all(<zone>, <zone>); if len(cards) > 0: draw(cards, <zone>); if c in me.hand: move(me.hand, <zone>, c);
    if a in stack: move(stack, <zone>, card=a); turn_order = -turn_order; next_player = <Player>;
    if <bool>: p2.out = true; if len(xs) > 1: xs[1] = <small>"""
# For programs that need not be well typed: values of every odd sort.
ODDITIES = """none; []; [none]; [[1], [2, 3]]; Suit; Die; die; loop; table; cards.cards; subsets(xs);
    subsets(me.hand, 2); lines(at, 3);
    lines(loop, 2); 2147483647; (-2147483648); (1..0); (0..x); forward; winners; next_player; self;
    me.hand; cards.in_play; [p.hand for p in players]; [v for v in []]; [v for v in xs by v]; a.effect; unknown"""
_HOLE = re.compile(r"<(\[?\w+\]?)( for)?( by)?>")


@cache
def _split(forms, type="T"):
    return [re.sub(r"(?<=[<\[])T\b", type, form.strip()) for form in forms.split(";") if form.strip()]


class Writer:
    """`slips` is the share of holes that are filled with no regard for their type."""

    def __init__(self, seed, built_ins, slips=0.0):
        self.random, self.slips, self.built_ins = Random(seed), slips, built_ins
        self.locals, self.functions, self.count = [], [], 0
        self.pure = self.in_loop = self.in_turn = self.may_play = False
        self.result = None

    def program(self):
        functions = "".join(self.function() for _ in range(self.random.randint(1, 4)))
        with self.setting(in_turn=True, locals=[("self", "cards", False)]):
            effect = self.block(1)
        setup = self.block(1)
        with self.setting(in_turn=True, may_play=True):
            phases = "".join(f"    phase{place}: |\n{indent(self.block(2, 5), ' ' * 6)}" for place in range(2))
        return (
            f"{COMPONENTS}{indent(effect, ' ' * 10)}functions:\n{indent(functions, '  ')}"
            f"setup: |\n{indent(setup, '  ')}turn:\n  phases:\n{phases}"
        )

    def short_programs(self, count):
        """Many programs that can share one build. Each is one statement with its blocks, and some have a function."""
        programs = []
        for _ in range(count):
            self.functions = []
            function = self.function() if self.chance(0.05) else ""
            with self.setting(in_turn=True, may_play=True):
                programs.append((function, self.statement(1)))
        return programs

    def odd_lines(self, count):
        """A program of one-line cases, so that those with errors can be left out and the others played."""
        uses = ["show(<int>)", "show(<[int]>)", "show(<bool>)", "xs = <[int]>", "choose go#(v in <[int]>) where <bool>"]
        uses += ["for v in <[Suit]>: show(v)", "as each of <[Player]>: x += 1", "win(<Player>)"]
        forms = [self.random.choice(self.random.choice([uses, uses, _split(ACTS)])) for _ in range(count)]
        lines = [
            self.fill(form.replace("#", str(place)), self.random.randint(0, 2)) for place, form in enumerate(forms)
        ]
        cases = "".join(f"  if case == {place}:\n    {line}\n" for place, line in enumerate(lines))
        return f"{COMPONENTS}          x += 1\nturn: |\n  choose pick(case in 0..{count - 1})\n{cases}"

    @contextmanager
    def setting(self, **changes):
        before = {name: getattr(self, name) for name in ("locals", *changes)}
        vars(self).update({"locals": [*self.locals], **changes})
        yield
        vars(self).update(before)

    def name(self, prefix="v"):
        self.count += 1
        return f"{prefix}{self.count}"

    def chance(self, share):
        return self.random.random() < share

    def single(self):
        return self.random.choice(SINGLE)

    def type(self):
        return f"[{self.single()}]" if self.chance(0.25) else self.single()

    def function(self):
        name, types = (
            self.name("f"),
            ["zone" if self.chance(0.15) else self.type() for _ in range(self.random.randint(0, 2))],
        )
        parameters = [(self.name(), type, True) for type in types]
        style = self.random.choice(["line", "block", "block", "set", "recursive"])
        pure = style == "set" or self.chance(0.4)
        result = {"set": "[Suit]", "recursive": "int"}.get(style) or self.type()
        names = [own for own, _, _ in parameters]
        with self.setting(locals=parameters, pure=pure, result="yield" if style == "set" else result):
            if style == "line":
                body = f"return {self.value(result)}\n"
            elif style == "set":
                body = f"{self.block(2)}yield {self.value('Suit')}\n"
            elif style == "block":
                body = f"{self.block(2)}return {self.value(result)}\n"
            else:
                again = f"{name}({', '.join(['depth - 1', *names])})"
                body = f"if depth <= 0:\n  return {self.value('int')}\n{self.block(1, 2)}"
                body += f"return {self.value('int', 1)} % 100 + {again}\n"
                names, types = ["depth", *names], ["small", *types]
        self.functions.append((result, f"{'' if pure else '!'}{name}({', '.join(f'<{type}>' for type in types)})"))
        return f"{name}({', '.join(names)}): |\n{indent(body, '  ')}"

    def value(self, type, depth=2):
        if self.chance(self.slips):
            return self.slip(depth)
        forms = [*_split(FORMS.get(type, "")), *(form for result, form in self.functions * 2 if result == type)]
        if type.strip("[]") in SINGLE:
            forms += _split(FORMS["[T]" if type[0] == "[" else "T"], type.strip("[]"))
        forms = [form for form in forms if not (self.pure and form[0] == "!")]
        if type != "divisor" and (depth <= 0 or not forms or self.chance(0.25)):
            names = [name for name, own, _ in self.locals if own == type]
            return self.random.choice(names if names and self.chance(0.7) else _split(LEAVES[type]))
        return self.fill(self.random.choice(forms), depth - 1)

    def source(self, type, depth=2):
        """Something to loop over."""
        return self.value("zone" if type == "cards" and self.chance(0.7) else f"[{type}]", depth)

    def slip(self, depth):
        if depth > 0 and self.chance(0.4):
            function = self.random.choice(self.built_ins)
            given = [name for name in function.parameters if name[-1] not in "=." or self.chance(0.3)]
            arguments = [(name if name[-1] == "=" else "") + self.slip(depth - 1) for name in given]
            return f"{function.name}({', '.join(arguments)})"
        if self.chance(0.5):
            return self.random.choice(_split(ODDITIES))
        return self.value(self.random.choice(list(LEAVES)), depth - 1)

    def fill(self, form, depth=2):
        shared = self.single()

        def hole(found):
            type = found[1].replace("T", shared)
            return self.comprehension(type, depth, found[3]) if found[2] else self.value(type, depth)

        with self.setting(pure=self.pure or " for w " in form or form.startswith("say")):
            return _HOLE.sub(hole, form.lstrip("!"))

    def comprehension(self, type, depth, keyed):
        with self.setting(pure=self.pure):
            clauses = ""
            for _ in range(1 + self.chance(0.15)):
                name, own = self.name(), self.random.choice([type, self.single()])
                clauses += f" for {name} in {self.source(own, depth - 1)}"
                self.pure = True
                self.locals.append((name, own, False))
                clauses += self.where(depth)
            key = self.fill(self.random.choice([" by <int>", " by [<bool>, <int>]"]), depth) if keyed else ""
            return f"{self.value(type, depth)}{clauses}{key}"

    def where(self, depth=2):
        with self.setting(pure=True):
            return f" where {self.value('bool', depth)}" if self.chance(0.4) else ""

    def block(self, depth, most=3):
        with self.setting():
            return "".join(self.statement(depth) for _ in range(self.random.randint(1, most)))

    def suite(self, head, depth, **changes):
        with self.setting(**changes):
            return f"{head}:\n{indent(self.block(depth - 1), '  ')}"

    def statement(self, depth):
        sorts = ["let", "let", "assign", "leave"] + ["act"] * 6 * (not self.pure)
        sorts += ["yield"] * 3 * (self.result == "yield")
        if depth > 0:
            sorts += ["if", "for", "for", "loop", "as"] + ["choose"] * 3 * (not self.pure)
        return getattr(self, f"_{self.random.choice(sorts)}")(depth)

    def _let(self, depth):
        name, type = self.name(), self.type()
        line = f"let {name} = {self.value(type)}\n"
        if self.chance(0.15) and type not in ("int", "bool"):
            line = f"let {name} = {'[]' if type[0] == '[' else 'none'}\n{name} = {self.value(type)}\n"
        self.locals.append((name, type, True))
        return line

    def _assign(self, depth):
        able = [(name, type) for name, type, changes in self.locals if changes and type != "zone"]
        if not able:
            return self._let(depth)
        name, type = self.random.choice(able)
        sign = self.random.choice(["=", "+=", "-="]) if type == "int" or type[0] == "[" else "="
        return f"{name} {sign} {self.value(type)}\n"

    def _act(self, depth):
        forms = _split(ACTS) + [f"let {self.name()} = {form.lstrip('!')}" for _, form in self.functions]
        forms += ["if a in cards: play(cards, a)", "if len(cards) > 0: play(cards)"] * self.may_play
        return self.fill(self.random.choice(forms)) + "\n"

    def _yield(self, depth):
        return self.fill(self.random.choice(["yield <Suit>", "yield from <[Suit]>"])) + "\n"

    def _leave(self, depth):
        forms = ["return" if self.result in (None, "yield") else f"return <{self.result}>"]
        forms += ["break", "continue"] * self.in_loop + ["end turn"] * (self.in_turn and not self.pure)
        forms += ["end game", "win(<Player>)", "win(<[Player]>)"] * (not self.pure and self.chance(0.05))
        return self.fill(f"if <int> % 3 == x % 3 and <bool>: {self.random.choice(forms)}\n")

    def _if(self, depth):
        arms = self.random.choice([0, 0, 0, 1, 2, 9 * self.chance(0.2)])
        heads = [self.fill("if <bool>"), *(self.fill("elif <bool>") for _ in range(arms))]
        return "".join(self.suite(head, depth if arms < 3 else 0) for head in heads + ["else"] * self.chance(0.5))

    def _for(self, depth):
        name, type = self.name(), self.single()
        head = f"for {name} in {self.source(type)}"
        with self.setting(locals=[*self.locals, (name, type, True)]):
            return self.suite(head + self.where(), depth, in_loop=True)

    def _loop(self, depth):
        if self.chance(0.5):
            return self.suite(self.fill("repeat <small>"), depth, in_loop=True)
        name = self.name()
        loop = self.suite(self.fill(f"while {name} < 3 and <bool>"), depth, in_loop=True)
        return f"let {name} = 0\n" + loop.replace(":\n", f":\n  {name} += 1\n", 1)

    def _as(self, depth):
        if self.chance(0.5):
            return self.suite(self.fill("as <Player>"), depth)
        return self.suite(self.fill("as each of <[Player]>") + self.where(), depth, in_loop=True)

    def option(self):
        """The text of an option. Its arguments become locals, whose names tell meaning.py their types."""
        clauses = []
        with self.setting(pure=True):
            for _ in range(self.random.choice([0, 1, 1, 2])):
                type = self.random.choice([*SINGLE, "[int]"])
                name = self.name({"[int]": "pick", "int": "number", "bool": "truth"}.get(type, "member"))
                own = {"int": ["-1..<small>", "[<small>, <small>]"], "[int]": ["subsets([n, <small>, 1], 1..<small>)"]}
                clauses.append(f"{name} in {self.fill(self.random.choice(own.get(type) or [self.source(type)]))}")
                self.locals.append((name, type, True))
            text, names = self.name("go") + f"({', '.join(clauses)})" * bool(clauses) + self.where(), self.locals
        self.locals = names
        return text

    def _choose(self, depth):
        word = "choose secretly" if self.chance(0.15) else "choose"
        otherwise = self.suite("else", depth) * self.chance(0.9)
        if self.chance(0.4):
            return f"{word} {self.option()}\n{otherwise}"
        options = ""
        for _ in range(self.random.randint(1, 3)):
            with self.setting():
                options += self.suite(self.option(), depth)
        return f"{word}:\n{indent(options, '  ')}{otherwise}"
