from collections import Counter
from random import Random

import pytest
from in_process import called
from pages import bundled, compared, finished, text_of
from support import cli, game_from

import rulekit
from rulekit.analysis.simulate import patterns
from rulekit.analysis.simulate.patterns import Patterns, patterns_of
from rulekit.report.findings import findings_of
from rulekit.report.simulation import simulation_page

# The same for every seat, with shared wins, games without a winner and games that are cut off.
TIES = """
players: 3
limits: {turns: 4}
dice: {die: 1..3, fate: 1..4}
state:
  game: {rounds: 0..9, doom: 0..4}
  Player: {score: 0..3}
setup: doom = roll(fate)
turn: |
  me.score = roll(die)
  rounds += 1
end:
  when: rounds == 3 and doom != 1
  eligible: doom != 2
  rank: me.score
"""


def claims(run):
    return [finding.claim for finding in findings_of(run.document(), patterns_of(run))]


def document_with(winners, players, bots=None, rotate=False):
    """The statistics of games with these sets of winning seats."""
    alone = Counter(found[0] for found in winners if len(found) == 1)
    shared = Counter(seat for found in winners if len(found) > 1 for seat in found)
    outcomes = {"won": alone.total(), "shared": sum(len(found) > 1 for found in winners), "unfinished": 0, "error": 0}
    seats = [{"wins": alone[seat], "shared": shared[seat]} for seat in range(players)]
    fixed = {"mean": 1, "sd": 0, "min": 1, "max": 1}
    return {
        "players": players,
        "games": len(winners),
        "bots": bots or ["random"] * players,
        "rotate": rotate,
        "outcomes": {**outcomes, "no_winner": winners.count(())},
        "seats": seats,
        "by_bot": seats,
        "metrics": {"turns": fixed, "decisions": fixed},
    }


def first_claim(*arguments, **more):
    return findings_of(document_with(*arguments, **more), Patterns())[0].claim


def test_ties_make_no_seat_look_weak():
    run = finished(game_from(TIES), 6000)
    assert min(run.document()["outcomes"][key] for key in ("won", "shared", "no_winner", "unfinished")) > 1000
    found = claims(run)
    assert "did not finish" in found[0]
    assert found[1] == "These games cannot tell whether the seats are even."
    assert any("shared win" in claim and "no winner" in claim for claim in found)


@pytest.mark.parametrize(("players", "games", "most_winners"), [(2, 30, 1), (4, 200, 1), (6, 1000, 1), (5, 300, 3)])
def test_a_fair_game_is_called_unfair_in_at_most_one_run_in_twenty(players, games, most_winners):
    random, runs, accused = Random(players), 400, 0
    for _ in range(runs):
        winners = [tuple(random.sample(range(players), random.randint(0, most_winners))) for _ in range(games)]
        accused += first_claim(winners, players).startswith("Seat")
    assert accused <= 0.065 * runs


@pytest.mark.parametrize(
    ("counts", "claim"),
    [
        ({(0,): 6, (1,): 4}, "These games show no advantage for any seat."),
        ({(0,): 600, (1,): 400, (): 5000}, "Seat `p1` has an advantage."),
        ({(0,): 49_000, (1,): 51_000}, "Seat `p2` has a slight advantage."),
        ({(0,): 5000, (1,): 5010, (0, 1): 9000}, "The seats are evenly matched."),
        ({(0,): 100, (1, 2): 900}, "Seats `p2` and `p3` have an advantage."),
        ({(0,): 30, (): 70}, "The player wins 30.0% of games."),
    ],
)
def test_what_is_claimed_of_the_seats(counts, claim):
    assert first_claim(list(Counter(counts).elements()), 1 + max(max(one, default=0) for one in counts)) == claim


def test_skill_is_credited_only_if_the_bots_changed_seats():
    winners, bots = [(0,)] * 80 + [(1,)] * 20, ["casual", "random"]
    assert first_claim(winners, 2, bots, rotate=True).startswith("How one plays matters: `casual`")
    found = findings_of(document_with(winners, 2, bots), Patterns())
    assert "--rotate" in found[0].evidence
    assert not [finding for finding in found if finding.claim.startswith(("Seat", "How"))]


def test_the_sample_is_the_games_of_the_run():
    run = finished(bundled("tic_tac_toe"), 3000)
    found = patterns_of(run)
    assert found.games == 3000
    assert sum(found.metrics["turns"]) == sum(found.turns) == found.heat.total() == run.totals.sums[0]
    assert found.turns == [0, found.metrics["turns"].count(9), run.totals.sums[2]]


def test_the_broad_sample_agrees_with_watching_every_game(monkeypatch):
    run = finished(bundled("kuhn_poker"), 400, bots="casual,random", rotate=True)
    watched = patterns_of(run)
    monkeypatch.setattr(patterns, "_MOST_GAMES", 20)
    broad = patterns_of(run)
    assert (watched.games, broad.games) == (400, 20)
    assert broad.metrics == watched.metrics


def test_choices_and_arrivals_are_counted():
    game = game_from("""
        dice: {die: [1, 1, 1, 2]}
        boards: {road: {track: 0..2}}
        decks: {pack: {cards: {good: {effect: win(me)}, bad: {effect: pass}}}}
        state: {Player: {at: {type: Space, start: road_0}}}
        turn: |
          me.at = road_1
          let ignored = roll(die)
          me.at = road_2
          play(pack)
        flow: |
          take_turn(p1)
          choose pause(n in 1..2)
          take_turn(p2)
    """)
    found = patterns_of(finished(game, 100))
    bad = found.metrics["turns"].count(2)
    assert found.turns == [100 + bad, 0, 0]
    assert found.options == {2: bad}
    assert found.heat[2] == 100 + bad
    assert 1 not in found.heat


def test_a_search_makes_the_sample_small():
    run = finished(rulekit.load("tic_tac_toe"), 200)
    assert patterns_of(run).games == 200
    run.lineup.playouts = [10**7, 0]
    assert patterns_of(run).games == 20


def test_a_long_sweep_gets_a_sentence_for_each_figure():
    rules = "params: {n: 1}\nstate: {game: {x: 0..9}}\nturn: x += 1\nend: {when: x == n}"
    text = text_of(compared([game_from(rules, n=n) for n in range(1, 7)], [f"n={n}" for n in range(1, 7)], "n"))
    assert (
        "turns rises in 5 of the 5 other runs. It goes from 1.00 with n=1 to 6.00 with n=6, a change of +5.00" in text
    )
    assert "Some figures hold steady." in text


def test_one_seed_gives_one_page_on_either_back_end():
    games = (rulekit.load("tic_tac_toe", backend=backend) for backend in ("native", "interpreter"))
    assert len({simulation_page(finished(game, 60), "again") for game in games}) == 1


@pytest.mark.parametrize(
    ("rules", "games", "said"),
    [
        ("state: {game: {x: 0..1}}\nturn: x += 1\nend: {when: x == 0}", 5, "The rules failed in 5 of 5 games."),
        ("players: 1\nturn: win(me)", 1, "The one game took 1 turn."),
        ("flow: choose go(n in 1..3)", 50, "Every game took 1 action."),
        ("players: 30\nboards: {b: {ring: 4}}\nturn: end game", 3, "100.0% of games ended with no winner."),
    ],
)
def test_odd_runs_get_a_page(rules, games, said):
    assert said in text_of(simulation_page(finished(game_from(rules), games), "again"))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["simulate", "kuhn_poker", "--bots", "casual,random", "--rotate"], "Win rate by bot"),
        (["sweep", "pig", "--over", "target=2,10"], "turns rises"),
    ],
)
@pytest.mark.slow
def test_the_command_on_a_page_makes_that_page(tmp_path, arguments, said):
    done = called(*arguments, "-n", 100, "--backend", "interpreter", "--html", "r.html", cwd=tmp_path)
    assert done.returncode == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert said in text_of(page)
    (tmp_path / "r.html").unlink()
    command = page.partition("<pre>")[2].partition("</pre>")[0].split()
    assert cli(*command[1:], "--backend", "interpreter", cwd=tmp_path).returncode == 0
    assert (tmp_path / "r.html").read_text(encoding="utf-8") == page
