"""Scenario tests: the bundled ones pass, each kind of step can fail, and mistakes in the file are pointed at."""

from textwrap import dedent, indent

import pytest
from support import HANDFUL, ROOT, rules_text

from rulekit.diagnostics import RulesError, explain
from rulekit.document import Files
from rulekit.document.scenario_files import game_beside
from rulekit.engine.rules import Setting
from rulekit.testing.playing import play_scenarios
from rulekit.testing.scenarios import read_scenarios

GAME = rules_text("""
    name: Stakes
    players: {min: 2, max: 3, default: 2}
    limits: {turns: 4}
    params: {target: 10, doubling: false}
    dice: {die: 1..6}
    decks: {deck: {cards: {red: 2, blue: 2}}}
    state:
      Player:
        score: 0..20
        hand: {hand: deck, visible: owner}
    setup: p2.score = 1
    turn: |
      let faces = roll(die, count=2)
      choose:
        take(n in faces) where n != 6: me.score += n
        draw: draw(deck, me.hand)
        double where doubling: me.score += me.score
        wait: tally waits
    end:
      when: any(p.score >= target for p in players)
      rank: me.score
      payoff: {value: me.score, min: 0, max: 20}
    invariants:
      small_hands: all(len(p.hand) < 2 for p in players)
    metrics:
      total: sum(p.score for p in players)
""")


def play(text, game="g.yaml"):
    files = Files.of({"g.yaml": GAME, "g.test.yaml": dedent(text)})
    return play_scenarios(Setting(game, files=files), read_scenarios("g.test.yaml", files), "auto")


def scenario(steps, head=""):
    return "it:\n" + indent(f"{head}\nsteps:\n" + "".join(f"  - {step}\n" for step in steps.split("; ")), "  ")


def scenario_files():
    """Every game's scenarios run in the interpreter. Building C for more than a handful is slow."""
    for path in sorted((ROOT / "games").rglob("*.test.yaml")):
        yield pytest.param(path, "interpreter", id=f"{path.name}-interpreter")
        marks = () if path.name.partition(".")[0] in HANDFUL else pytest.mark.slow
        yield pytest.param(path, "native", id=f"{path.name}-native", marks=marks)


@pytest.mark.parametrize(("path", "backend"), list(scenario_files()))
def test_bundled_scenarios_pass(path, backend):
    verdicts = play_scenarios(Setting(game_beside(str(path))), read_scenarios(path), backend)
    assert verdicts
    assert {verdict.scenario.name: str(verdict.failure) for verdict in verdicts if verdict.failure} == {}


WON = "chance: 5 5; p1: take 5"
NEAR = "given: p1.score = 5"
PASSING = [
    ("chance: [5, 2]; options: [wait, draw, take 5, take 2]; allowed: take 2; refused: [take 3, double]", ""),
    ("waits_for: chance; refused: 1; chance: 6, 2; waits_for: p1; refused: take 6", ""),
    ("chance: any; p1: draw; chance: blue 1 2; p2: any; expect: [blue in p1.hand, p2.score == 2, me == p1]", ""),
    ("skip: chance; p1: wait; metrics: {turns: 2, actions: 1, decisions: 1, waits: 1}", ""),
    ("seen_by: {p1.hand: p1, deck: nobody, p1.score: all, p2.score: [p1, p2]}", ""),
    (f"{WON}; winners: p1; outcome: won; payoffs: [10, 0]; metrics: {{total: 10}}", NEAR),
    ("expect: p1.score == 3 and p2.score == 1", "given: |\n  base()\n  p1.score = 3"),
    ("skip: chance; p1: wait; winners: [p3, p1]", "players: 3\ngiven: |\n  p1.score = 10\n  p3.score = 10"),
    ("skip: chance; allowed: double", "params: {doubling: true}"),
    ("skip: chance; p1: wait; outcome: unfinished", "params: {limits.turns: 1}"),
]
FAILING = [
    ("p1: wait", "", "E704", "wait", "Add a `chance` step"),
    ("chance: 1 2; p2: wait", "", "E704", "wait", "waits for p1"),
    ("chance: 1 2 3", "", "E704", "1 2 3", "only one possible outcome"),
    ("chance: 1 7", "", "E704", "1 7", "cannot come up"),
    ("chance: 1 6; p1: take 6", "", "E704", "take 6", "`n != 6` does not hold"),
    (f"{WON}; p2: wait", NEAR, "E704", "wait", "won by `p1`"),
    ("chance: 1 1; options: [take 1, wait]", "", "E705", "[take 1, wait]", "also offer `draw`"),
    ("chance: 1 1; options: [take 1, take 2, draw, wait]", "", "E705", "take 2", "not possible"),
    ("chance: 1 1; allowed: take 2", "", "E705", "take 2", "not possible"),
    ("chance: 1 1; refused: take 1", "", "E705", "take 1", "the rules allow"),
    ("refused: take 1", "", "E705", "take 1", "waits for chance"),
    ("chance: 1 1; refused: red", "", "E705", "red", "waits for p1"),
    (f"{WON}; refused: wait", NEAR, "E705", "wait", "the game is over"),
    ("waits_for: p1", "", "E705", "p1", "waits for chance"),
    (
        "expect: p1.score + 2 == p2.score",
        "",
        "E705",
        "p1.score + 2 == p2.score",
        "`p1.score + 2` is 2, `p1.score` is 0",
    ),
    ("expect: len(deck) == 3", "", "E705", "len(deck) == 3", "`len(deck)` is 4"),
    ("expect: red in p1.hand", "", "E705", "red in p1.hand", "`p1.hand` is []"),
    ("expect: all(p.score == 0 for p in players)", "", "E705", "all(", "`p2.score` is 1"),
    ("expect: 1 / p1.score == 1", "", "E602", "", "divides by zero"),
    ("seen_by: {p1.hand: all}", "", "E705", "p1.hand", "seen by `p1`"),
    ("metrics: {turns: 2}", "", "E705", "2", "`turns` is 1, not 2"),
    ("metrics: {total: 0}", "", "E705", "total", "measured at the end"),
    ("winners: nobody", "", "E705", "nobody", "should be over"),
    (f"{WON}; winners: [p1, p2]", NEAR, "E705", "[p1, p2]", "won by `p1`"),
    (f"{WON}; payoffs: [0, 10]", NEAR, "E705", "[0, 10]", "10, 0"),
    (f"{WON}; outcome: shared", NEAR, "E705", "shared", "`won`"),
    ("skip: chance; p1: wait; winners: []", "params: {limits.turns: 1}", "E705", "[]", "unfinished"),
    (WON, "given: p1.score = 19", "E601", "", "24"),
    ("waits_for: chance", "given: move(deck, p1.hand, card=red, count=2)", "E611", "all(", "`p1.hand` is [red red]"),
]


def test_each_kind_of_step_passes_when_it_should():
    text = "rulekit: 1\n" + "".join(f"{n} {scenario(*case)}" for n, case in enumerate(PASSING))
    assert [verdict.failure for verdict in play(text)] == [None] * len(PASSING)


@pytest.mark.parametrize(("steps", "head", "code", "place", "words"), FAILING)
def test_a_failure_has_its_place_and_the_values(steps, head, code, place, words):
    (verdict,) = play(scenario(steps, head))
    assert verdict.failure.code == code and words in str(verdict.failure)
    assert verdict.failure._span.text.startswith(place)
    assert "Turn 1: p1" in verdict.log and not any("#" in line for line in verdict.log)


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("- it: 1", "E701", "- it"),
        ("# nothing yet", "E015", ""),
        ("it: 1", "E701", "it"),
        ("rulekit: 2", "E701", "2"),
        ("it:\n  players: 2", "E701", "it"),
        ("it:\n  steps:", "E701", "it"),
        ("it:\n  steps:\n    p1: wait", "E701", "p1"),
        ("it:\n  step:\n    - p1: wait", "E702", "step"),
        (scenario("wait"), "E701", "wait"),
        (scenario("{chance: 1, p1: wait}"), "E701", "p1"),
        (scenario("expect:"), "E701", "expect"),
        (scenario("options: []"), "E701", "options"),
        (scenario("options: [take [1]]"), "E0", ""),
        (scenario("expect: p1.score = 1"), "E701", "p1.score"),
        (scenario("metrics: {turns: many}"), "E701", "many"),
        (scenario("expcet: true"), "E702", "expcet"),
        (scenario("outcome: draw"), "E702", "draw"),
        (scenario("p3: wait"), "E703", "p3"),
        (scenario("winners: [p1, bob]"), "E703", "[p1"),
        (scenario("payoffs: [1]"), "E703", "[1]"),
        (scenario("refused: tkae 1"), "E703", "tkae"),
        (scenario("refused: take"), "E703", "take"),
        (scenario("refused: take rde"), "E703", "take"),
        (scenario("metrics: {wiats: 0}"), "E703", "wiats"),
        (scenario("seen_by: {hand: p1}"), "E703", "hand"),
        (scenario("p1: wait", "players: 9"), "E703", "9"),
        (scenario("p1: wait", "players: 0"), "E703", "0"),
        (scenario("p1: wait", "players: two"), "E701", "two"),
        (scenario("p1: wait", "params: {target: 3, doubling: 7}"), "E703", "7"),
        (scenario("p1: wait", "params: {traget: 3}"), "E703", "3"),
        (scenario("expect: p1.scroe == 1"), "E20", "scroe"),
        (scenario("expect: p1.score"), "E301", "p1.score"),
        (scenario("expect: roll(die) == 1"), "E305", "roll"),
        (scenario("p1: wait", "given: p1.scroe = 1"), "E20", "scroe"),
    ],
)
def test_a_mistake_in_the_file_is_pointed_at(text, code, place):
    with pytest.raises(RulesError) as raised:
        play(text)
    (found,) = raised.value.diagnostics
    assert found.code.startswith(code) and found.file == "g.test.yaml" and found._span.text.startswith(place)


@pytest.mark.parametrize("code", ["E701", "E702", "E703", "E704", "E705"])
def test_the_pages_show_a_mistake_and_its_fix(code):
    page = explain.page(code)
    try:
        found = [verdict.failure for verdict in play(page.mistake, "hugo")]
    except RulesError as error:
        found = error.diagnostics
    assert [one.code for one in found] == [code]
    assert [verdict.failure for verdict in play(page.fix, "hugo")] == [None]


def test_the_example_in_the_manual_passes():
    example = (ROOT / "docs" / "testing.md").read_text(encoding="utf-8").split("```yaml\n")[1].split("```")[0]
    assert [verdict.failure for verdict in play(example, "pig")] == [None]
