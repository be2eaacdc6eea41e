"""The bundled games and house rules: sound as they are, and never a traceback once they are damaged."""

import random
from runpy import run_path

import pytest
from support import ROOT, library

import rulekit
from rulekit.diagnostics import Reporter
from rulekit.document import Files, bundled_games, dump, read_document
from rulekit.engine.rules import Rules, Setting

VARIANTS = sorted(path.stem for path in (ROOT / "games/variants").glob("*.yaml"))


@pytest.mark.parametrize("game", library(also=("hugo", "fabulantis")))
def test_a_bundled_game_has_no_warning(game):
    assert rulekit.validate(game) == []


def play(game, seed):
    state, chance = game.start(seed=seed), random.Random(seed)
    for _ in range(400):
        if not state.over:
            state.apply(chance.choice(state.actions()))
    return list(map(str, state.history))


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.slow
def test_a_variant_is_short_differs_from_its_base_and_plays_as_it_is_shown(variant):
    assert len(bundled_games()[variant].read_text(encoding="utf-8").splitlines()) < 25
    shown = Files.of({"shown.yaml": dump(read_document(variant, Reporter()))})
    own, base = (rulekit.load(name, backend="interpreter") for name in (variant, variant.partition("_")[0]))
    assert play(own, 1) == play(rulekit.Game(Rules(Setting("shown.yaml", files=shown), "interpreter")), 1)
    assert any(play(own, seed) != play(base, seed) for seed in range(5))


@pytest.mark.slow
def test_misspelt_words_are_pointed_at():
    """A sample of what benchmarks/misspellings.py measures in full."""
    measure = run_path(str(ROOT / "benchmarks/misspellings.py"))
    for game, every in ("hugo", 25), ("fabulantis", 50):
        sample = [slip for slip in measure["slips"](game) if not slip.declares][::every]
        assert len(sample) >= 5
        assert [(slip.line, slip.written) for slip in sample if measure["verdict"](slip) != "on its line"] == []


@pytest.mark.slow
def test_a_damaged_game_is_refused_or_can_be_played(monkeypatch):
    """A sample of what benchmarks/soak.py runs at length."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from soaking import damage, files

    texts = [bundled_games()[name].read_text(encoding="utf-8") for name in ("pig", "kuhn_poker", "goofspiel")]
    damaged = [damage.damaged_text(texts[seed % 3], random.Random(seed)) for seed in range(80)]
    assert 10 < [files.examine({"game.yaml": text}, builds=False) for text in damaged].count("refused") < 75
