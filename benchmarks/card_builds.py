"""What the first run of a game costs when each card has its own effect that draws, chooses and discards.

    python benchmarks/card_builds.py [CARDS...]

Times are CPU seconds of `rulekit simulate -n 1` with an empty cache, the C compiler included.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

EFFECT = """\
      card{n}:
        effect: |
          draw(pack, me.hand, up_to={draws})
          choose drop(card in me.hand)
          else: return
          discard(me.hand, card)
          me.gold += {n}
"""
GAME = """\
rulekit: 1
state:
  Player:
    gold: int
    hand: {hand: pack, visible: owner}
turn: |
  draw(pack, me.hand, up_to=1)
  choose lay(card in me.hand)
  else: end turn
  play(me.hand, card)
end: {when: turn_count == 30, rank: me.gold}
decks:
  pack:
    refill: discards
    cards:
"""


def first_run(game):
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "rulekit", "simulate", str(game), "-n", "1", "--backend", "native"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, "RULEKIT_CACHE": cache}) as run:
            _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"{game} did not run.")
    return usage.ru_utime + usage.ru_stime


def main():
    hugo = min(first_run("hugo") for _ in range(2))
    print(f"Hugo: {hugo:.1f} s", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for cards in map(int, sys.argv[1:] or (100, 500, 5000)):
            game = Path(folder, "cards.yaml")
            game.write_text(GAME + "".join(EFFECT.format(n=n, draws=n % 3 + 1) for n in range(cards)), encoding="utf-8")
            seconds = first_run(game)
            print(f"{cards:,} cards: {seconds:.1f} s, {seconds / hugo:.1f} times Hugo", flush=True)


if __name__ == "__main__":
    main()
