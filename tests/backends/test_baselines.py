"""Hugo and Fabulantis against the C programs in benchmarks/baselines. benchmarks/agreement.py tries every combination.

Here each value of each switch meets each player count. One compiled game costs more than its games, so that is all.
"""

import pytest
from support import ROOT

HUGO = ("players", "must_match", "wait_rule", "door_removed")
FABULANTIS = ("players", "lake_crossing", "portals", "secret_goals")
SETTINGS = [
    *(
        ("hugo", 30_000, dict(zip(HUGO, values, strict=True)))
        for values in [
            (2, True, "current_tracks", False),
            (2, False, "same_stage", True),
            (3, True, "same_stage", False),
            (3, False, "current_tracks", True),
            (4, True, "same_stage", True),
            (4, False, "current_tracks", False),
        ]
    ),
    *(
        ("fabulantis", 5_000, dict(zip(FABULANTIS, (players, bool(turn % 2), portals, turn % 4 > 1), strict=True)))
        for players in (3, 4, 5, 6)
        for turn, portals in enumerate(("compulsory", "optional", "off"), players)
    ),
]
# These have each value of each switch between them. The others are `slow`.
QUICK = (1, 2, 5, 6, 10, 17)


@pytest.fixture
def agreement(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import agreement

    return agreement


@pytest.mark.parametrize(
    ("name", "games", "setting"),
    [pytest.param(*one, marks=() if place in QUICK else pytest.mark.slow) for place, one in enumerate(SETTINGS)],
    ids=lambda value: str(value).replace("'", ""),
)
def test_the_statistics_agree(agreement, name, games, setting):
    gaps = agreement.against_baseline(name, games, 1, **setting)
    assert len(gaps) >= setting["players"] + 9
    assert {figure: gap for figure, gap in gaps.items() if abs(gap) >= agreement.TOO_FAR} == {}


def test_another_game_would_be_noticed(agreement):
    theirs = agreement.peers.run_baseline(
        agreement.peers.c_program("hugo"), 30_000, 1, 4, {"wait_rule": "current_tracks"}
    )
    assert (
        abs(agreement.gaps(agreement.rulekit.simulate("hugo", 30_000, 1), theirs)["waiting_turns"]) > agreement.TOO_FAR
    )
