"""In every bundled game, two positions that differ only in what a seat cannot know give that seat the same output.

A pair is made by playing a game again with one chance outcome or secret pick changed. Whether a seat may notice is
worked out here, from the raw events and the declared `visible`, and not by the code under test.
"""

from random import Random

import pytest
from support import library

import rulekit
from rulekit.present.tabletop import lay_out

SETTINGS = [
    *(pytest.param(*game.values, {}, marks=game.marks) for game in library()),
    ("fabulantis", {"secret_goals": True}),
    ("goofspiel", {"open_bids": False}),
    pytest.param("hugo", {"door_removed": False}, marks=pytest.mark.slow),
]


def may_see(slots, instance, seat, players):
    count = (slots.values if slots.shape == "value" else slots.sizes).size
    return slots.visible == "all" or (slots.visible == "owner" and instance * players // count == seat)


def noticed(state, seat):
    """All that a seat is entitled to: the events and variables that are open to it, and where play waits."""
    program, machine, found, items = state._rules.program, state._machine, [], []
    for number, values in state._watched().events:
        site = program.sites[number]
        if site.kind == "move":
            ends = zip(site.types, values[:2], strict=True)
            seen = any(may_see(slots, instance, seat, program.players) for slots, instance in ends)
            found.append((site.types, values[:2], seen and values[2]))
        elif site.kind == "choice":
            found.append((values[0], values[2] >> seat & 1 and values[1] + 1))
        elif site.kind == "roll":
            found.append((values[:2], values[2] >> seat & 1 and values[3] + 1))
        elif site.kind == "item":
            items.append(values)
        elif site.kind in ("say", "show"):
            found += [(number, values, items)] if values[0] >> seat & 1 else []
            items = []
        elif site.kind not in ("outcome", "change"):
            found.append((number, values))
    for slots in (slots for slots in program.variables if slots.shape == "value"):
        numbers = enumerate(machine.read(slots.values))
        found.append([value for instance, value in numbers if may_see(slots, instance, seat, program.players)])
    return found, machine.site, state.player


def output(state, seat, numbers):
    view = state.view(seat)
    found = [view, str(view), lay_out(state, seat), state.log(seat), state.knowledge(seat)]
    if state.player == seat:
        found.append(list(map(str, state.actions())))
        for number in (number for number in numbers if number not in state.actions()):
            with pytest.raises(rulekit.IllegalAction) as raised:
                state.apply(number)
            found.append(str(raised.value))
        if not state._rules.program.unguessable:
            guess = state.guess(seat, 1)
            assert guess.view(seat) == view and guess.actions() == state.actions()
            found.append(guess.view(None))
    return found


def random_game(game, rng, most):
    state = game.start(chance="manual")
    while not state.over and len(state.history) < most:
        state.apply(rng.choice(state.actions()))
    return state


def secret_steps(state):
    """The places in a history of chance outcomes and secret picks that some seat does not see."""
    program, places, step = state._rules.program, set(), -1
    everyone, last = 2**program.players - 1, None
    for number, values in state._watched().events:
        kind = program.sites[number].kind
        step += kind in ("choice", "outcome")
        if kind == "choice" and values[2] != everyone:
            places.add(step)
        if last == "outcome" and kind in ("move", "roll") and values[3 if kind == "move" else 2] != everyone:
            places.add(step)
        last = kind
    return sorted(places)


def pairs(game, history, place, rng):
    """The game and its twin at each choice after the changed step, as long as the same steps fit both."""
    one = game.start(chance="manual")
    for action in history[:place]:
        one.apply(action)
    other, real = one.copy(), history[place]
    changed = rng.choice([action for action in one.actions() if action != real] or [real])
    # The card that takes the place of the real one is no longer there for later, but the real one is.
    for step, action in enumerate(history[place:]):
        swapped = changed if step == 0 else real if action is changed and action not in other.actions() else action
        if other.over or other.player != one.player or swapped not in other.actions():
            return
        one.apply(action)
        other.apply(swapped)
        if one.player is not None and changed != real:
            yield one, other


@pytest.mark.parametrize(("name", "params"), SETTINGS, ids=str)
def test_no_seat_can_tell_positions_that_differ_in_secrets(name, params, bundled):
    game, rng, compared = bundled(name, **params), Random(1), 0
    for _ in range(3):
        state = random_game(game, rng, 400 if params.get("secret_goals") else 90)
        places = secret_steps(state)
        if not game._rules.program.has_secrets:
            assert not places
            assert all(state.log(seat) == state.log(None) for seat in range(game.players))
            return
        for place in rng.sample(places, min(len(places), 3)):
            numbers = [rng.randrange(game.action_count) for _ in range(6)]
            for _, (one, other) in zip(range(6), pairs(game, state.history, place, rng), strict=False):
                for seat in range(game.players):
                    if noticed(one, seat) == noticed(other, seat):
                        assert output(one, seat, numbers) == output(other, seat, numbers)
                        compared += one.view(None) != other.view(None)
    assert compared, "no pair of positions was found, so nothing was tested"
