import gc
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from language.snippets import failure, scalar, sketch

from rulekit.language import KEYWORDS, is_name, parse_block, parse_expression, parse_signature, syntax, tables, walk
from rulekit.language.words import SOFT_KEYWORDS

EXPRESSIONS = {
    "a if b or c else d if e else f": "Conditional(a Logic('or' [b c]) Conditional(d e f))",
    "a or b and not c or d": "Logic('or' [a Logic('and' [b Unary('not' c)]) d])",
    "not a == b": "Unary('not' Comparison([a b] [==]))",
    "a < b <= c not in d in e": "Comparison([a b c d e] [< <= not in in])",
    "a in 1..n - 1": "Comparison([a Range(1 Arithmetic([n 1] [-]))] [in])",
    "a - b + c * d / e % f": "Arithmetic([a b Arithmetic([c d e f] [* / %])] [- +])",
    "(a + b) + c": "Arithmetic([Arithmetic([a b] [+]) c] [+])",
    "-3..-1": "Range(-3 -1)",
    "a -1": "Arithmetic([a 1] [-])",
    "a--1": "Arithmetic([a -1] [-])",
    "- -3": "Unary('-' -3)",
    "-true": "Unary('-' true)",
    "-a.b * 2": "Arithmetic([Unary('-' Attribute(a b)) 2] [*])",
    "f(a).b[1, 2]": "Index(Attribute(Call(f [a] []) b) [1 2])",
    "f()": "Call(f [] [])",
    "move(a, to=b, from=c,)": "Call(move [a] [[to b] [from c]])",
    "[[], [none, false,]]": "List([List([]) List([none false])])",
    "bridge@-1.side + portal@+3": "Arithmetic([Attribute(Shifted(bridge -1) side) Shifted(portal 3)] [+])",
    "[a for a in x where c for b in y by k]": "Comprehension(a [Clause(a x c) Clause(b y _)] k)",
    "max(a for a in x, default=0)": "Call(max [Comprehension(a [Clause(a x _)] _)] [[default 0]])",
    "best(by for by in by by by)": "Call(best [Comprehension(by [Clause(by by _)] by)] [])",
    "a # first\n\t and b\n": "Logic('and' [a b])",
    "a.if.true.None": "Attribute(Attribute(Attribute(a if) true) None)",
    "金 + किताब + cafe\u0301": "Arithmetic([金 किताब café] [+ +])",
}

BLOCKS = {
    "# nothing\n": "",
    "let a = 1\na.b += 2\nc[0] -= a # note\n\nf(a,\n 1)": (
        "Let(a 1) Assign(Attribute(a b) '+=' 2) Assign(Index(c [0]) '-=' a) Evaluate(Call(f [a 1] []))"
    ),
    "if a: pass\nelif b:\n    break\n  # note\nelse: continue": (
        "If([[a [Keyword('pass')]] [b [Keyword('break')]]] [Keyword('continue')])"
    ),
    "if a:\n if b:\n  end turn\nelse: end game": "If([[a [If([[b [Keyword('end turn')]]] [])]]] [Keyword('end game')])",
    "for a in b where c: return": "For(Clause(a b c) [Return(_)])",
    "while a: return 1": "While(a [Return(1)])",
    "repeat 3: yield a": "Repeat(3 [Yield(a False)])",
    "yield from [a]\nyield from -1..1\nyield from(a)": "Yield(List([a]) True) Yield(Range(-1 1) True) Yield(a True)",
    "yield from - 1\nyield from[0]": "Yield(Arithmetic([from 1] [-]) False) Yield(Index(from [0]) False)",
    "as a: tally b": "As(a False _ [Tally(b _)])",
    "as each of a where b: tally c += 2": "As(a True b [Tally(c 2)])",
    "choose pass": "Choose([Option(pass [] _ [])] True False _)",
    "choose secretly bid(a in x, b in y,) where c\nelse: f": (
        "Choose([Option(bid [Clause(a x _) Clause(b y _)] c [])] True True [Evaluate(f)])"
    ),
    "choose secretly:\n  pass: pass\n  stay\n  go(a in x) where c:\n    f\nelse:\n  g": (
        "Choose([Option(pass [] _ [Keyword('pass')]) Option(stay [] _ []) Option(go [Clause(a x _)] c [Evaluate(f)])]"
        " False True [Evaluate(g)])"
    ),
    "if a: choose b\nelse: c": "If([[a [Choose([Option(b [] _ [])] True False _)]]] [Evaluate(c)])",
    r'say "a {b + 1}{c} {{#1}} \"d\" \\" to to': r"""Say(['a ' Arithmetic([b 1] [+]) c ' {#1} "d" \\'] to)""",
    "say '{{{a}}} \"b\"'": """Say(['{' a '} "b"'] _)""",
    'say ""': "Say([] _)",
    "  a\n  b": "Evaluate(a) Evaluate(b)",
}

SIGNATURES = {
    "f": "Signature(f [] _)",
    "f()": "Signature(f [] _)",
    "f -> int": "Signature(f [] int)",
    "f(a, by Die, n -1..6) -> bool": "Signature(f [Parameter(a _) Parameter(by Die) Parameter(n Range(-1 6))] bool)",
}


def test_the_grammar_has_no_conflicts():
    assert tables.built(strict=True).options.strict


def test_the_kept_tables_are_those_of_the_grammar():
    assert tables.is_up_to_date(), "run `python -m rulekit.language.tables`"


@pytest.mark.parametrize("code", EXPRESSIONS)
def test_expressions(code):
    assert sketch(parse_expression(scalar(code))) == EXPRESSIONS[code]


@pytest.mark.parametrize("code", BLOCKS)
def test_blocks(code):
    assert sketch(parse_block(scalar(code))) == f"[{BLOCKS[code]}]"


@pytest.mark.parametrize("code", SIGNATURES)
def test_signatures(code):
    assert sketch(parse_signature(scalar(code))) == SIGNATURES[code]


@pytest.mark.parametrize("word", sorted(SOFT_KEYWORDS))
def test_a_soft_keyword_is_an_ordinary_name(word):
    code = """
let W = W.W + W(W, W=W)
W += [W for W in W where W]
W.W = W
as W: yield W
as W.W: yield W + 1
as each of W: yield from W
choose W
choose W where W
choose W(W in W)
choose secretly W
choose:
  W: W(W)
say "{W}" to W
tally W += W
"""
    expected = sketch(parse_block(scalar(code.replace("W", "Ω")))).replace("Ω", word)
    assert sketch(parse_block(scalar(code.replace("W", word)))) == expected
    assert is_name(word)


@pytest.mark.parametrize("code", ["7", "-7", "0", "true", "none", "gold", "pass", "cafe\u0301"])
@pytest.mark.parametrize("parse", [parse_block, parse_expression])
def test_one_word_reads_the_same_without_the_grammar(parse, code):
    quick, slow = parse(scalar(code)), parse(scalar(f"{code} "))
    assert sketch(quick) == sketch(slow)
    assert [node.span.text for node in walk(quick)] == [node.span.text for node in walk(slow)]


def test_one_word_does_not_load_lark():
    program = """
import sys
from rulekit.diagnostics import Source, Span
from rulekit.document.nodes import Scalar
from rulekit.language import parse_expression
for code in "12", "gold":
    parse_expression(Scalar(code, Span(Source("", code), 0, len(code))))
print("lark" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"


def test_what_is_a_name():
    assert all(map(is_name, ["a", "_a1", "Größe", "cafe\u0301", "किताब", "金", "می\u200cرود"]))
    assert not any(map(is_name, ["", "1a", "a b", "a-b", "a\n", "\u0301a", "a\u200d", "True", "🎲", *KEYWORDS]))


def test_walk_gives_every_node_in_order_with_its_place():
    block = parse_block(scalar('if (a + 1) * -2:\n  say "é {b.c}"\n\n# done'))
    assert [node.span.text for node in walk(block)] == [
        *['if (a + 1) * -2:\n  say "é {b.c}"', "(a + 1) * -2", "a + 1", "a", "1", "+", "-2", "*"],
        *['say "é {b.c}"', "b.c", "b", "c"],
    ]
    assert [type(node) for node in walk(parse_expression(scalar("[a]")))] == [syntax.List, syntax.Name]


def test_results_and_failures_are_remembered_for_each_scalar():
    good, bad = scalar("a + b"), scalar("a +")
    assert parse_expression(good) is parse_expression(good)
    assert parse_expression(good) is not parse_expression(scalar("a + b"))
    assert isinstance(parse_block(good)[0], syntax.Evaluate)
    assert failure(parse_block, bad) is failure(parse_block, bad)
    alive = [weakref.ref(good), weakref.ref(bad)]
    del good, bad
    gc.collect()
    assert [reference() for reference in alive] == [None, None]


def test_threads_can_parse_at_once():
    with ThreadPoolExecutor(4) as pool:
        trees = pool.map(lambda code: sketch(parse_block(scalar(code))), [*BLOCKS] * 10)
        assert list(trees) == [f"[{tree}]" for tree in BLOCKS.values()] * 10
