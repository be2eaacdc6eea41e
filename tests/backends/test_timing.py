"""`simulate --profile` finds the line that takes the time."""

from rulekit.cli.terminal import profile

RULES = """
    players: 2
    state: {game: {n: 0..999}}
    turn: |
      choose add(k in 1..3)
      for round in 1..20000:
        n = (n * n + k + round) % 1000
    end: {when: turn_count == 10, rank: n + me.seat}
"""


def test_the_busy_loop_comes_first(command, monkeypatch):
    monkeypatch.setattr(profile, "_SAMPLES", 100)
    first, *_ = command("simulate", "g.yaml", "-n", 2, "--profile", "--json", rules=RULES).json["profile"]
    assert (first["file"], first["line"], first["code"]) == ("g.yaml", 6, "for round in 1..20000:")
    assert first["share"] > 0.9
    assert "g.yaml:6" in command("simulate", "g.yaml", "-n", 2, "--profile").out
