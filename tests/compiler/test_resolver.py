"""The resolver's types are those that the lowering meets, and it reads code that nothing calls."""

import pytest
from corpus.chunks import all_chunks, diagnostics_of
from support import rules_text

from rulekit.checks import check
from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.lower import expressions
from rulekit.compiler.lower.values import Items, Num, type_of
from rulekit.compiler.resolve import Resolved, types
from rulekit.diagnostics import Reporter
from rulekit.document import Files, bundled_games, read_document
from rulekit.model import build_model


@pytest.mark.slow
def test_every_typed_value_that_is_lowered_has_its_type_inferred(monkeypatch):
    lower, met = expressions.lower, []

    def noting(cx, node):
        value = lower(cx, node)
        if isinstance(value, Num | Items) and value.type and cx.scope.code:
            met.append((cx.resolved, cx.scope.code, node, type_of(cx.model, value)))
        return value

    def plain(model, type):
        return [types.scalar(model, type.item)] if isinstance(type, types.ListOf) else types.scalar(model, type)

    monkeypatch.setattr(expressions, "lower", noting)
    games = [bundled_games()[name].read_text(encoding="utf-8") for name in ("fabulantis", "hearts", "yacht")]
    for text in [*games, *(chunk.text for chunk in all_chunks() if chunk.is_valid)]:
        diagnostics_of(text)
    wrong = []
    for resolved, code, node, type in met:
        pieces = [piece for piece in resolved.pieces if piece.code.body is code.body]
        inferred = [plain(resolved.model, one) for piece in pieces for one in resolved.types_of(piece, node)]
        is_written = any(node in piece.outline.nodes for piece in pieces)
        if is_written and plain(resolved.model, type) not in inferred:
            wrong.append(f"{node.span}: {node.span.text}")
    assert len(met) > 3000
    assert not sorted(set(wrong))


GAME = """
    kinds: {Suit: {hearts: {worth: 2}, spades: {worth: 3}}}
    decks: {loot: {cards: {coin: {count: 9, %s}}}}
    state: {Player: {gold: 0..99, hand: {hand: loot}}}
    functions:
      idle%s
    turn: me.gold += hearts.worth + len(me.hand)
    end: {when: me.gold > 9}
"""


def found_in(function, effect="doc: A coin."):
    files = Files.of({"g.yaml": rules_text(GAME % (effect, function))})
    return [(one.code, one.message) for one in check("g.yaml", files).diagnostics if one.code != "W801"]


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (": me.gold = true", "needs a number"),
        ("(s Suit): s.gold", "`Suit` has no `gold`"),
        ("(x): |\n        let y = x + 1\n        draw(loot, me.gold)", "needs a zone"),
        (": min()", "still needs"),
        (": |\n        if true: let a = 1\n        me.gold = a", "ended with its block"),
    ],
)
def test_a_wrong_type_in_a_function_that_nothing_calls_is_a_warning(function, words):
    ((code, message),) = found_in(function)
    assert code == "W811"
    assert words in message


def test_a_wrong_type_in_an_effect_that_nothing_plays_is_a_warning():
    assert [code for code, _ in found_in(": pass", "effect: me.gold += hearts")] == ["W811"]


@pytest.mark.parametrize("function", ["(x): x.worth + 1", "(z loot): len(z)", ": end turn", "(n): 1 / 0 + n"])
def test_what_depends_on_the_caller_is_left_alone(function):
    assert found_in(function) == []


def test_the_call_graph_follows_functions_attributes_and_played_effects():
    text = """
        decks: {loot: {cards: {coin: {effect: pay()}}}}
        state: {Player: {gold: int, debt: int}}
        functions: {pay: me.gold += 1, borrow: me.debt += 1}
        turn: play(loot)
    """
    reporter = Reporter()
    model = build_model(read_document("g.yaml", reporter, files=Files.of({"g.yaml": rules_text(text)})), reporter)
    resolved = Resolved(model, BUILT_INS)
    assert {resolved.name_of(piece) for piece in resolved.reach(model.phases[0].do)} == {"", "coin.effect", "pay"}
