"""Each case is code with the expected place between ⟦ and ⟧, the error's code, and words that it must hold."""

import random
import re

import pytest
from language.snippets import failure, scalar, unmark

from rulekit.diagnostics import Problem
from rulekit.language import KEYWORDS, parse_block, parse_expression, parse_signature, walk

IN_BLOCKS = [
    ("a = 1 +⟦⟧\nb = 2", "E101", "value is missing after `+`"),
    ("a = b and⟦⟧\n  c", "E101", "round brackets"),
    ("a = b\n⟦and⟧ c", "E101", "round brackets"),
    ("f(a, ⟦,⟧ b)", "E101", "value is missing"),
    ("f(a ⟦b⟧)", "E101", "comma"),
    ("draw ⟦deck⟧", "E101", "`draw(deck)`"),
    ("a = b if c⟦⟧", "E101", "`else` is missing"),
    ("let a⟦⟧", "E101", "`=` is missing"),
    ("let⟦⟧", "E101", "name is missing"),
    ("yield⟦⟧", "E101", "value is missing"),
    ("for ⟦in⟧ players: f", "E101", "name is missing"),
    ("for p ⟦players⟧: f", "E101", "`in` is missing"),
    ("for ⟦each⟧ p in players: f", "E101", "`for p in"),
    ("as each ⟦players⟧: f", "E101", "`of` is missing"),
    ("choose lay(card⟦)⟧", "E101", "`in` is missing"),
    ("choose lay(c in hand)⟦:⟧\n  f", "E101", "one-line"),
    ("choose:\n  ⟦if⟧ a: b", "E101", "option"),
    ("let a = ⟦choose⟧ lay(c in hand)", "E101", "line of its own"),
    ("if a: ⟦if⟧ b: c", "E101", "line of its own"),
    ("f(a, b ⟦for⟧ b in c)", "E101", "square brackets"),
    ("f(count⟦:⟧ 3)", "E101", "`count=3`"),
    ("a⟦,⟧ b = 1, 2", "E101", "square brackets"),
    ("a = b == ⟦not⟧ c", "E101", "round brackets"),
    ("a = b@⟦1⟧", "E101", "sign"),
    ("if not⟦:⟧ a", "E101", "value is missing after `not`"),
    ("for a in 1 ⟦to⟧ 3: f", "E101", "`1..6`"),
    ("repeat 3 ⟦times⟧: f", "E101", "`repeat 3:`"),
    ("gold⟦:⟧ 3", "E101", "YAML key"),
    ("a = (b⟦,⟧ c)", "E101", "square brackets"),
    ("tally a ⟦=⟧ 1", "E101", "+="),
    ("⟦chose⟧ x(a in b)", "E102", "`choose`?"),
    ("⟦Choose⟧:\n  a: b", "E102", "`choose`?"),
    ("choose ⟦secretely⟧ bid(a in b)", "E102", "`secretly`?"),
    ("end ⟦trun⟧", "E102", "`turn`?"),
    ("if a: end ⟦round⟧", "E102", "`end turn` or `end game`"),
    ("⟦End⟧ Turn", "E102", "`end turn`?"),
    ("⟦ned⟧ turn", "E102", "`end`?"),
    ("⟦fro⟧ p in players:\n  f", "E102", "`for`?"),
    ("for p ⟦ni⟧ players:\n  f", "E102", "`in`?"),
    ("choose x(a in b) ⟦wher⟧ a", "E102", "`where`?"),
    ("choose x(a in b) ⟦when⟧ a", "E102", "`where`?"),
    ("if a: b\n⟦esle⟧: c", "E102", "`else`?"),
    ("if a: b\n⟦elsif⟧ c: d", "E102", "`elif`?"),
    ("if a: b\n⟦else⟧ if c: d", "E102", "`elif`?"),
    ("⟦iff⟧ (a):\n  b\nc = = 1", "E102", "`if`?"),
    ("a = b ⟦AND⟧ c", "E102", "`and`?"),
    ("⟦var⟧ a = 1", "E102", "`let`?"),
    ('⟦sya⟧ "hello"', "E102", "`say`?"),
    ('say "hello" ⟦ot⟧ me', "E102", "`to`?"),
    ('say "{a ⟦adn⟧ b}"', "E102", "`and`?"),
    ("as ⟦eahc⟧ of players: f", "E102", "`each`?"),
    ("as each ⟦off⟧ players: f", "E102", "`of`?"),
    ("yield ⟦form⟧ f(a)", "E102", "`from`?"),
    ("a = ⟦True⟧", "E102", "`true`?"),
    ("⟦None⟧", "E102", "`none`?"),
    ("if a ⟦=⟧ 1 and b = 2: c", "E103", "`==`"),
    ("a = any(b ⟦=⟧ 1 for b in c)", "E103", "`==`"),
    ("let a ⟦==⟧ 1", "E103", "Write `=`"),
    ("a = b ⟦&&⟧ c", "E103", "`and`"),
    ("a = b ⟦||⟧ c", "E103", "`or`"),
    ("a = ⟦!⟧b", "E103", "`not`"),
    ("if a ⟦is⟧ none: b", "E103", "`==`"),
    ("a⟦++⟧", "E103", "+= 1"),
    ("a⟦--⟧", "E103", "-= 1"),
    ("a =⟦+⟧ 1", "E103", "`+=`"),
    ("a ⟦*=⟧ 2", "E103", "gold * 2"),
    ("a = 1⟦;⟧ b = 2", "E103", "line of its own"),
    ("if a⟦⟧ # note\n  b", "E104", "`:`"),
    ("if a ⟦then⟧\n  b", "E104", "`then`"),
    ("if a ⟦return⟧", "E104", "`:`"),
    ("if a: b\nelse⟦⟧\n  c", "E104", "`:`"),
    ("choose⟦⟧\n  a: b", "E104", "`:`"),
    ("choose secretly⟦⟧\n  a: b", "E104", "`:`"),
    ("choose:\n  go(a in b)⟦⟧\n    f", "E104", "`:`"),
    ("f⟦(⟧a, g(b)\nc = h(1)", "E105", "never closed"),
    ("if any⟦(⟧a for a in b:\n  f(a)", "E105", "never closed"),
    ("a = ⟦[⟧1, 2", "E105", "`]`"),
    ("f(a)⟦)⟧", "E105", "closes nothing"),
    ("f([a⟦)⟧", "E105", "does not match"),
    ("a\n  ⟦b⟧", "E106", "too far"),
    ("if a⟦:⟧\nb", "E106", "nothing is indented"),
    ("if a⟦:⟧\n  # later", "E106", "`pass`"),
    ("if a:\n    b\n  ⟦c⟧", "E106", "line up"),
    ("if a:\n  b\n  ⟦else⟧: c", "E106", "no `if`"),
    ("choose a(b in c)\n  ⟦where⟧ b", "E106", "round brackets"),
    ("if a:\n⟦\t⟧b", "E107", "tab"),
    ("if a:\n⟦\u00a0⟧\u00a0b", "E107", "no-break space"),
    ("a⟦\u00a0⟧= 1", "E107", "no-break space"),
    ("say ⟦“⟧hello”", "E108", "curly"),
    ('say "hello⟦”⟧', "E108", "curly"),
    ("a = b ⟦–⟧ 1", "E108", "`-`"),
    ("a = ⟦３⟧", "E108", "`3`"),
    ("a⟦\u200b⟧ = 1", "E108", "zero width space"),
    ("a = ⟦\x1b⟧", "E108", "U+001B"),
    ("a = ⟦1.5⟧", "E109", "whole number"),
    ("a = ⟦.5⟧", "E109", "whole number"),
    ("a = ⟦010⟧", "E109", "`10`"),
    ("⟦010⟧", "E109", "`10`"),
    ("⟦1:30⟧", "E109", "not a number"),
    ("a = ⟦1_000⟧", "E109", "`1000`"),
    ("a = ⟦2n⟧", "E109", "2 * n"),
    ("let ⟦yield⟧ = 1", "E110", "reserved"),
    ("let ⟦none⟧ = 1", "E110", "reserved"),
    ("⟦tally⟧ += 1", "E110", "reserved"),
    ("choose ⟦return⟧(c in hand)", "E110", "reserved"),
    ("f(⟦where⟧=1)", "E110", "reserved"),
    ('a = b == ⟦"hearts"⟧', "E111", "without quotes"),
    ("say ⟦hello⟧", "E112", "in quotes"),
    ('say⟦(⟧"hello")', "E112", "no brackets"),
    ('say ⟦"⟧hello\na = 1', "E112", "never closed"),
    ('say "a" ⟦+⟧ b', "E112", "braces"),
    ('say "a ⟦{⟧b"', "E112", "`{{`"),
    ('say "a⟦}⟧"', "E112", "`}}`"),
    ('say "a ⟦{}⟧"', "E112", "empty"),
    ('say "a⟦\\n⟧"', "E112", "another `say`"),
    ('say "{seat ⟦#⟧1}"', "E112", "comment"),
    ("a = [b for b in c ⟦if⟧ b]", "E114", "`where`"),
    ("for a in b ⟦if⟧ a:\n  f", "E114", "`where`"),
    ("choose lay(a in b) ⟦if⟧ a", "E114", "`where`"),
    ("f(a=1, ⟦b⟧)", "E117", "in front of `a=`"),
    ("a = ⟦123456789012345678901⟧", "E511", "20 digits"),
]
IN_EXPRESSIONS = [
    ("⟦⟧", "E101", "value is missing"),
    ("⟦if⟧ a: b", "E101", "a if condition else b"),
    ("⟦return⟧ a", "E101", "value alone"),
    ("⟦end⟧ turn", "E101", "starts a statement"),
    ("a ⟦=⟧ 1", "E103", "`==`"),
    ("⟦repeat⟧", "E110", "reserved"),
]
IN_SIGNATURES = [
    ("pay(amount⟦:⟧ int)", "E101", "a space"),
    ("take ⟦turn⟧", "E101", "declared"),
    ("⟦3⟧", "E101", "name is missing"),
    ("pay⟦(⟧amount", "E105", "never closed"),
    ("⟦repeat⟧(n)", "E110", "reserved"),
    ("⟦true⟧", "E110", "reserved"),
]

PROGRAM = """\
let best_card = best(c for c in me.hand where c.rank > 2 and not c.wild by c.rank)
if a not in 1..3 or b:
  say "{me} has {me.gold + 1}" to p
elif c:
  as each of players where me.out:
    tally lost += 1 if d else 2
else:
  yield from f([x, g@+1], n=-1)
for p in players:
  while p.gold[0] > 3:
    repeat 2: end turn
choose secretly:
  bid(n in 1..3) where n > 1:
    return n
"""


@pytest.mark.parametrize(
    ("parse", "marked", "code", "words"),
    [(parse_block, *case) for case in IN_BLOCKS]
    + [(parse_expression, *case) for case in IN_EXPRESSIONS]
    + [(parse_signature, *case) for case in IN_SIGNATURES],
)
def test_a_slip_is_named_at_its_place(parse, marked, code, words):
    text, place = unmark(marked)
    found = failure(parse, scalar(text))
    assert (found.code, (found._span.start, found._span.end)) == (code, place), str(found)
    assert words in f"{found.message} {found.hint}"


def test_any_keyword_with_a_letter_doubled_or_two_swapped_is_recognised():
    words = KEYWORDS | {"by", "to", "each", "of", "from", "end", "turn", "secretly"}
    places = [found for found in re.finditer(r"\w+", PROGRAM) if found.group() in words]
    assert len(places) > 30
    for place in places:
        word = place.group()
        for slip in word + word[-1], word[1] + word[0] + word[2:], word.capitalize():
            found = failure(parse_block, scalar(PROGRAM[: place.start()] + slip + PROGRAM[place.end() :]))
            assert (found.code, found._span.start, found._span.text) == ("E102", place.start(), slip), str(found)
            assert word in found.hint


def test_damaged_code_parses_or_gets_a_well_formed_error():
    generator = random.Random(1)
    pieces = re.findall(r"\w+|\s+|.", PROGRAM)
    spare = [*pieces, *"\t\r\0\\'#;.@é\u0301\u2028\ud800", "==", "->", "..", "007", "²", "true", "break"]
    for _ in range(1500):
        start = generator.choice([0, generator.randrange(len(pieces))])
        damaged = pieces[start : start + generator.choice([3, 12, 400])]
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(damaged) + 1)
            damaged[at : at + generator.randint(0, 2)] = generator.choices(spare, k=generator.randint(0, 2))
        text = "".join(damaged)
        try:
            tree = generator.choice([parse_block, parse_block, parse_expression, parse_signature])(scalar(text))
            spans = [node.span for node in walk(tree)]
        except Problem as problem:
            found = problem.diagnostic
            assert not found.message[0].isupper() and not found.message.endswith("."), text
            assert found.hint.endswith((".", "?")) and "``" not in found.message.replace("```", ""), text
            spans = [found._span]
        assert all(0 <= span.start <= span.end <= len(text) for span in spans), text


@pytest.mark.parametrize(("written", "meant"), [("0–99", "0..99"), ("-5 — 5", "-5..5"), ("1–target", "1..target")])
def test_a_dash_between_bounds_is_meant_as_a_range(written, meant, command):
    done = command("validate", "g.yaml", rules=f"state:\n  game:\n    pot: {written}")
    assert f"write two dots: `{meant}`" in done.out
