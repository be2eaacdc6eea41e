"""Kinds of fault that users of other engines have met, through the public interface on both back ends."""

import pytest
from support import game_from

import rulekit


def movers(state, count):
    """Who chooses, as the first action is taken again and again."""
    seats = []
    while len(seats) < count and not state.over:
        seats.append(state.player)
        state.apply(state.actions()[0])
    return seats


def fault_of(job):
    with pytest.raises(rulekit.RulesError) as raised:
        job()
    (found,) = raised.value.diagnostics
    return found, found._span.source.line(found.line).strip()


DRAWING = """
    players: 1
    decks:
      deck: {shuffled: false, refill: discards, cards: {old_top: 1, spare: 2}}
    state:
      Player:
        hand: {hand: deck}
    setup: discard(deck, card=spare, count=2)
    turn: |
      choose:
        two: draw(deck, me.hand, count=2)
        one: draw(deck, me.hand)
        some: draw(deck, me.hand, up_to=2)
"""


def test_drawing_past_the_end_of_a_pile(backend):
    state = game_from(DRAWING, backend).start(1)

    def cards():
        return sum(len(state.view(None)[zone]) for zone in ("deck", "deck.discards", "p1.hand"))

    state.apply("two")
    assert state.log(0)[-4:-1] == [
        "  p1 draws old_top.",
        "  The discards are shuffled into the draw pile.",
        "  p1 draws spare.",
    ]
    assert cards() == 3
    for _ in range(2):
        state.apply("some")
        assert (len(state.view(0)["p1.hand"]), cards()) == (3, 3)
    found, line = fault_of(lambda: state.apply("one"))
    assert (found.code, line, cards()) == ("E604", "one: draw(deck, me.hand)", 3)


ORDER = """
    players: 5
    state:
      game: {late: 0..9}
    functions:
      stop: end turn
    turn:
      phases:
        act: |
          choose:
            wait: pass
            oust:
              first(others).out = true
              first(p for p in others where not p.out).out = true
            resign: me.out = true
            cut:
              as p4:
                stop()
        after: late += 1
"""


@pytest.mark.parametrize(
    ("opening", "seats", "late"),
    [("oust", [3, 4, 0, 3], 1), ("resign", [1, 2, 3, 4, 1], 0), ("cut", [1, 2, 3, 4, 0], 0)],
)
def test_the_turn_passes_once_and_to_nobody_who_is_out(backend, opening, seats, late):
    state = game_from(ORDER, backend).start(1)
    state.apply(opening)
    assert state.view(None)["late"] == late
    assert movers(state, len(seats)) == seats


ENDLESS = {
    "effects": (
        "E607",
        "ping",
        """
        decks:
          deck: {cards: {card: {effect: ping()}}}
        functions:
          ping: pong()
          pong: ping()
        turn: |
          choose go
          play(deck)
        """,
    ),
    "dice": (
        "E606",
        "while",
        """
        dice: {die: 1..6}
        turn: |
          choose go
          while roll(die) < 7:
            pass
        """,
    ),
    "all out": (
        "E608",
        "when:",
        """
        state:
          game: {done: bool}
        turn: |
          choose go
          me.out = true
        end:
          when: done
        """,
    ),
}


@pytest.mark.parametrize("kind", ENDLESS)
def test_every_kind_of_loop_stops_and_can_be_seen_again(backend, command, monkeypatch, kind):
    code, place, rules = ENDLESS[kind]
    if kind == "dice":  # a million rolls are slow to tell, and these are enough to need abridging
        monkeypatch.setattr("rulekit.compiler.link.steps.MOST_STEPS", 20_000)
    batch = command("simulate", "g.yaml", "-n", 1, "--seed", 5, "--json", "--backend", backend, rules=rules)
    assert batch.status == 1
    assert batch.json["outcomes"] == {"won": 0, "shared": 0, "no_winner": 0, "unfinished": 0, "error": 1}
    assert "rulekit run g.yaml --seed 5 --index 0" in batch.err
    again, error = command("run", "g.yaml", "--seed", 5, "--index", 0, "--backend", backend), batch.json["first_error"]
    assert (again.status, error["code"]) == (1, code)
    assert error["message"] in again.err and f"g.yaml:{error['line']}:" in again.err and place in again.err
    assert "Turn 1: p1" in again.out and again.out.count("\n") < 100


def test_endless_legal_turns_are_unfinished(backend):
    game = game_from("limits: {turns: 9}\nturn: choose go", backend)
    state = game.start(1)
    assert len(movers(state, 99)) == 9
    assert (state.result.outcome, state.result.winners) == ("unfinished", ())
    assert rulekit.simulate(game, 5, 1)["outcomes"]["unfinished"] == 5


STUCK = """
    decks:
      deck: {cards: {card: 1}}
    state:
      Player:
        hand: {hand: deck, visible: owner}
    setup: draw(deck, p1.hand)
    turn:
      phases:
        lead: |
          choose lay(one in me.hand)
          discard(me.hand, one)
"""


def test_a_stuck_game_names_the_player_the_phase_and_the_choice(backend, command):
    done = command("run", "g.yaml", "--seed", 1, "--backend", backend, rules=STUCK)
    assert done.status == 1
    assert "p1 chooses: lay card" in done.out and "Turn 2: p2" in done.out
    assert "in the phase `lead`, p2 must choose `lay`" in done.err
    assert "g.yaml:11:" in done.err and "choose lay(one in me.hand)" in done.err
    assert "game 0" in done.err and "rulekit run g.yaml --seed 1" in done.err


def test_deals_differ_between_games_and_not_between_bots(backend, command):
    game = rulekit.load("crazy_eights", backend=backend)
    deals = [game.start(7, index=index).view(0)["p1.hand"] for index in range(100)]
    assert len(set(deals)) == 100
    seen = []

    def scripted(decision):
        if not any("p1 chooses" in line for line in decision.log):
            seen.append(decision.view["p1.hand"])
        decision.random.random()
        return decision.actions[0]

    rulekit.simulate(game, 12, 7, bots=[scripted, "casual"], jobs=1)
    assert seen == deals[:12]
    alone = command("run", "crazy_eights", "--seed", 7, "--index", 42, "--json", "--backend", backend).json
    assert alone["log"][0] == game.start(7, index=42).log(None)[0]


def test_a_game_of_a_run_is_the_same_alone(backend, command):
    batch = command("simulate", "crazy_eights", "-n", 3, "--seed", 7, "--json", "--backend", backend).json
    alone = [command("run", "crazy_eights", "--seed", 7, "--index", index, "--json").json for index in range(3)]
    lengths = [one["result"]["metrics"]["actions"] for one in alone]
    assert [batch["metrics"]["actions"][key] for key in ("min", "max")] == [min(lengths), max(lengths)]
    assert batch["metrics"]["actions"]["mean"] == pytest.approx(sum(lengths) / 3)


def test_a_distance_is_never_stale(backend):
    rules = """
        boards:
          map:
            spaces: [a, b, c]
            paths:
              long: [a, b, c]
              bridge: {along: [a, c], while: lowered}
        state:
          game: {lowered: bool}
        turn: |
          choose swing
          let before = distance(a, c)
          lowered = not lowered
          say "{before} then {distance(a, c)}"
    """
    state = game_from(rules, backend).start(1)
    movers(state, 2)
    assert [line.strip() for line in state.log(0) if "then" in line] == ["2 then 1", "1 then 2"]


def test_ties_and_cut_off_games_are_counted_apart(backend, command):
    rules = """
        dice: {die: 1..5}
        limits: {turns: 1}
        turn: |
          let pips = roll(die)
          if pips <= 2:
            win(p1 if pips == 1 else p2)
          if pips == 3:
            win(players)
          if pips == 4:
            end game
    """
    found = command("simulate", "g.yaml", "-n", 2000, "--seed", 1, "--json", "--backend", backend, rules=rules).json
    outcomes, (first, second) = found["outcomes"], found["seats"]
    assert sum(outcomes.values()) == 2000 and outcomes["error"] == 0
    assert all(330 < outcomes[key] < 470 for key in ("shared", "no_winner", "unfinished"))
    assert first["wins"] + second["wins"] == outcomes["won"]
    assert first["shared"] == second["shared"] == outcomes["shared"]
    assert (
        first["win_rate"]["low"] < second["win_rate"]["high"] and second["win_rate"]["low"] < first["win_rate"]["high"]
    )


def test_bare_words_stay_names(backend):
    rules = """
        kinds:
          Answer: [yes, no]
        boards:
          map: {spaces: [NO, SE]}
        state:
          game:
            on: {type: bool, start: Yes}
            off: {type: bool, start: No}
            sure: {type: bool, start: TRUE}
        turn: choose vote(answer in Answer, land in map)
    """
    state = game_from(rules, backend).start(1)
    assert list(map(str, state.actions())) == ["vote yes NO", "vote yes SE", "vote no NO", "vote no SE"]
    assert [state.view(0)[name] for name in ("on", "off", "sure")] == [True, False, True]


@pytest.mark.parametrize(("written", "wrong"), [("010", 8), ("1:30", 90)])
def test_a_number_is_never_read_in_another_base(command, written, wrong):
    rules = f"""
        limits: {{turns: 1}}
        decks:
          deck:
            cards:
              card:
                count: {written}
        turn: choose go
    """
    done = command("run", "g.yaml", "--json", rules=rules)
    if done.status:
        assert done.status == 1 and "g.yaml:7:" in done.err
    else:
        assert len(done.json["view"]["deck"]) == 10 != wrong


@pytest.mark.parametrize(
    ("rules", "place"),
    [
        ("setup: end turn\nturn: choose go", "g.yaml:2:8"),
        ("turn: choose go\nend:\n  when: |\n    choose stop\n    return true", "g.yaml:5:5"),
        ("state: {game: {x: 0..9}}\nturn: |\n  choose go\n  x + 1", "g.yaml:5:3"),
    ],
)
def test_no_instruction_is_dropped(backend, command, rules, place):
    done = command("run", "g.yaml", "--backend", backend, rules=rules)
    assert (done.status, done.out) == (1, "")
    assert place in done.err


def test_a_finished_game_offers_nothing(backend):
    state = rulekit.load("tic_tac_toe", backend=backend).start()
    last = state.actions()[-1]
    movers(state, 9)
    assert (state.over, state.player, state.actions(), state.chances()) == (True, None, [], [])
    for action in (last, str(last), int(last)):
        with pytest.raises(rulekit.IllegalAction, match="the game is over"):
            state.apply(action)
