"""What the tests of pictures and pages share."""

import json
import re
from functools import cache
from html import unescape

import rulekit
from rulekit.analysis.compare.comparison import Comparison
from rulekit.analysis.simulate.simulation import Run
from rulekit.bots.lineup import Lineup
from rulekit.engine.replays import Replay
from rulekit.report.comparison import comparison_page
from rulekit.table.pages import replay_page

# Markup, the end of a script, a formula, a template and an entity.
ODD = "</script><b id=bold>$x^$ {{7*7}} &lt; 森"
ODD_GAME = f"""
name: &odd {json.dumps(ODD, ensure_ascii=False)}
description: *odd
params:
  long: {{default: 3, doc: *odd}}
boards:
  road:
    assumed: *odd
    spaces:
      gate: {{label: *odd}}
      yard: {{label: "bell \\a and \\uFFFF"}}
    paths: {{main: [gate, yard]}}
decks:
  pack:
    cards:
      first: {{count: 4, label: *odd}}
      second: {{count: 4, label: "$a$"}}
state:
  Player:
    at: Space
    hand: {{hand: pack}}
    points: 0..99
turn: |
  draw(pack, me.hand)
  choose go(space in road)
  me.at = space
  choose lay(card in me.hand)
  discard(me.hand, card)
  me.points += 1 if card == first else 0
  say "<i id=slant> {{me.at}}"
end:
  when: len(pack) <= 8 - long
  rank: me.points
"""


@cache
def bundled(name):
    return rulekit.load(name, backend="interpreter")


def finished(game, games, seed=1, bots="random", rotate=False):
    run = Run(game, games, seed, bots, jobs=1, rotate=rotate)
    for _ in run.play():
        pass
    return run


def compared(games, labels, over=None):
    comparison = Comparison([Run(game, 60, 1, jobs=1) for game in games], labels, over)
    for _ in comparison.play():
        pass
    return comparison_page(comparison.runs, labels, comparison.document(), ODD)


def random_game(game, seed=1):
    *_, state = Lineup(game._rules).steps(seed, 0)
    return state


def scripted(game, *steps):
    state = game.start(chance="manual")
    for step in steps:
        state.apply(step)
    return state


def page_of(state, seat=None):
    return replay_page(state._rules, Replay.of(state), seat)


def frames_in(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["frames"]


def text_of(page):
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", page, flags=re.DOTALL)).split())
