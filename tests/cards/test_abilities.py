"""Generated abilities against a plain model of the order that docs/abilities.md states."""

import random

import pytest
from support import game_from

CARDS, FUNCTIONS, SEATS = 7, 3, 3


def generate(rng):
    """For each card, its abilities. One for a function calls only later functions, so every chain ends."""
    cards = []
    for _ in range(CARDS):
        own = {}
        for _ in range(2):
            timing, event = rng.choice(["before", "after"]), rng.randrange(FUNCTIONS)
            verbs = ["leave", "enter", "note", *["call"] * (event < FUNCTIONS - 1) * 2]
            verb = rng.choice(verbs + ["add", "cancel"] * (timing == "before"))
            own[timing, event] = verb, rng.randrange(CARDS), rng.randrange(min(event + 1, 2), FUNCTIONS)
        cards.append(own)
    start = [(card, rng.randrange(SEATS)) for card in rng.sample(range(CARDS), 5)]
    calls = [(rng.randrange(FUNCTIONS), rng.randrange(CARDS)) for _ in range(SEATS)]
    return cards, start, calls


def rules(cards, start, calls):
    lines = ["players: 3", "decks:", "  army:", "    active: Player.board", "    cards:"]
    for number, own in enumerate(cards):
        lines.append(f"      c{number}:")
        for (timing, event), (verb, card, later) in own.items():
            act = {
                "leave": f"leave(c{card})",
                "enter": f"if c{card} in army: move(army, me.board, c{card})",
                "note": "note(9, n)",
                "call": f"f{later}(c{card}, n)",
                "add": "n += 1",
                "cancel": "if n % 2 == 0: cancel",
            }[verb]
            lines += [f"        {timing} f{event}(card, n): |", f"          note({number}, n)", f"          {act}"]
    lines += ["state:", "  game: {heard: {list: 0..9999, max: 400}}", "  Player: {board: {hand: army}}", "functions:"]
    lines += ["  note(who, n): heard += [who * 1000 + me.seat * 100 + n]"]
    lines += ["  leave(card): |", "    for p in players where card in p.board: move(p.board, army, card)"]
    lines += ["  f0(card, n): note(7, n)", "  f1(card, n): leave(card)", "  f2(card, n): note(8, n)", "setup: |"]
    lines += [f"  move(army, p{seat + 1}.board, c{card})" for card, seat in start]
    lines += ["turn: |"]
    lines += [f"  if me == p{seat + 1}: f{event}(c{card}, {seat})" for seat, (event, card) in enumerate(calls)]
    return "\n".join(["rulekit: 1", *lines, "  choose wait", ""])


class Model:
    def __init__(self, cards, start):
        self.cards, self.heard, self.current = cards, [], 0
        self.boards = [[card for card, owner in start if owner == seat] for seat in range(SEATS)]

    def note(self, who, me, n):
        self.heard.append(who * 1000 + (me + 1) * 100 + n)

    def leave(self, card):
        self.boards = [[other for other in board if other != card] for board in self.boards]

    def listeners(self, key):
        seats = [(self.current + step) % SEATS for step in range(SEATS)]
        return [(seat, card) for seat in seats for card in self.boards[seat] if key in self.cards[card]]

    def use(self, key, seat, card, n):
        """Gives the number as the ability leaves it, or None if it cancels."""
        verb, other, later = self.cards[card][key]
        self.note(card, seat, n)
        if verb == "leave":
            self.leave(other)
        elif verb == "enter" and not any(other in board for board in self.boards):
            self.boards[seat].append(other)
        elif verb == "note":
            self.note(9, seat, n)
        elif verb == "call":
            self.call(later, seat, other, n)
        return None if verb == "cancel" and n % 2 == 0 else n + (verb == "add")

    def call(self, event, me, subject, n):
        for seat, card in self.listeners(("before", event)):
            if card in self.boards[seat] and (n := self.use(("before", event), seat, card, n)) is None:
                return
        key = "after", event
        leavers = [(seat, card) for seat, card in self.listeners(key) if card == subject and event == 1]
        if event == 1:
            self.leave(subject)
        else:
            self.note(7 + event // 2, me, n)
        for place, (seat, card) in enumerate(leavers + self.listeners(key)):
            if place < len(leavers) or card in self.boards[seat]:
                self.use(key, seat, card, n)


@pytest.mark.parametrize("seed", [*range(12), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(12, 400))])
def test_abilities_run_in_the_stated_order(seed):
    cards, start, calls = generate(random.Random(seed))
    state, model = game_from(rules(cards, start, calls), backend="interpreter").start(seed=0), Model(cards, start)
    for seat in [*range(SEATS)] * 2:
        model.current = seat
        model.call(calls[seat][0], seat, calls[seat][1], seat)
        assert list(state.view(0)["heard"]) == model.heard
        state.apply("wait")


def test_a_reaction_in_a_hidden_hand_does_not_give_itself_away():
    game = game_from(
        """
        rulekit: 1
        decks:
          spells:
            active: Player.hand
            cards:
              spark: {count: 3}
              counter:
                count: 3
                before cast(): cancel
        state:
          Player: {score: 0..9, hand: {hand: spells, visible: owner}}
        functions:
          cast(): me.score += 1
        flow: |
          draw(spells, p2.hand)
          cast()
          choose done
        """,
        backend="interpreter",
    )
    seen, offers = [], []
    for card in ("spark", "counter"):
        state = game.start(chance="manual")
        state.apply(card)
        offers.append([str(action) for action in state.actions()])
        before = state.view(0)
        state.apply("pass")
        seen.append((before, state.view(0), state.log(0)))
    assert offers == [["pass"], ["react counter", "pass"]]
    assert seen[0] == seen[1]
