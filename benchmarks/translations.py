"""What OpenSpiel's actions are called in the bundled games, for lockstep.py. Nothing here knows what is legal."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase

from pyspiel import chess as spiel_chess


class Incomparable(Exception):
    """This game has met a known difference in the rules, and is left out."""


@dataclass(frozen=True)
class Translation:
    # From OpenSpiel's state and action to the text of rulekit's action, or to a list of them.
    choice: Callable
    chance: Callable | None = None
    # Outcomes that OpenSpiel leaves to chance and the bundled game fixes, such as the dealer.
    opening: tuple = ()
    # Puts the first run of chance in rulekit's order, and says how many of OpenSpiel's runs give that one.
    deal: Callable = lambda steps: (steps, 1)
    # From rulekit's last state and OpenSpiel's returns. Without it, the winners must be those with the best return.
    same_result: Callable | None = None
    # OpenSpiel's number for each of rulekit's seats.
    seats: tuple = (0, 1, 2, 3)


def same_payoffs(state, returns):
    return list(state.result.payoffs) == returns


def by_text(translate):
    return lambda state, action: translate(state.action_to_string(action))


def numbers(text):
    return [int(digits) for digits in re.findall(r"\d+", text)]


def cell(column, row):
    """Both count from 0, at the bottom left."""
    return f"{ascii_lowercase[column]}{row + 1}"


def on_grid(verb, size):
    return lambda state, action: f"{verb} {cell(action % size, action // size)}" if action < size * size else "pass"


# Boards


def amazons(text):
    row, column = numbers(text)
    verb = "lift" if "From" in text else "land" if "To" in text else "shoot"
    return f"{verb} {cell(column - 1, 10 - row)}"


def backgammon_dice(state, action):
    dice = re.search(r"roll: (\d)(\d)", state.action_to_string(action)).groups()
    # At the start, the dice are those of the two players.
    return " ".join(sorted(dice)) if state.history() else sorted(dice, reverse=action % 2 == 0)


def backgammon(state, action):
    """OpenSpiel moves two men in one action, and takes two actions for a double."""
    seat = state.current_player()
    bar, moves = 25 * (1 - seat), state.spiel_move_to_checker_moves(seat, action)
    return [f"move points_{24 - move.pos if move.pos < 24 else bar} {move.num}" for move in moves if move.pos >= 0]


def battleship(text):
    _, row, column = numbers(text)
    if "shoot" in text:
        return f"shoot {cell(column, row)}"
    return f"hide {cell(column, row)} {'east' if 'horizontally' in text else 'north'}"


def breakthrough(text):
    """The first player starts at the top in OpenSpiel."""
    return f"move {text[0]}{9 - int(text[1])} {text[2]}{9 - int(text[3])}"


def checkers(text):
    verb = "jump" if abs(int(text[3]) - int(text[1])) == 2 else "move"
    return f"{verb} {text[:2]} {'north' if text[3] > text[1] else 'south'}_{'east' if text[2] > text[0] else 'west'}"


def chess(state, action):
    move = spiel_chess.action_to_move(action, state.board())
    text = move.to_lan(False, None)
    if move.is_castling():
        return f"castle {'east' if text[2] == 'g' else 'west'}"
    promotions = {"q": "queen", "r": "rook", "b": "bishop", "n": "knight"}
    return [f"move {text[:2]} {text[2:4]}", *(f"promote {promotions[letter]}" for letter in text[4:])]


def dots_and_boxes(text):
    _, row, column = numbers(text)
    return f"draw {cell(2 * column + ('h' in text), 2 * row + ('v' in text))}"


# OpenSpiel numbers the points row by row. Each of these is a square and a place on it.
MORRIS = "3_0 3_1 3_2 2_0 2_1 2_2 1_0 1_1 1_2 3_7 2_7 1_7 1_3 2_3 3_3 1_6 1_5 1_4 2_6 2_5 2_4 3_6 3_5 3_4"


def morris(state, action):
    points = [f"point_{MORRIS.split()[n]}" for n in numbers(state.action_to_string(action))]
    verb = "move" if len(points) == 2 else "take" if "Capture time" in str(state) else "place"
    return " ".join([verb, *points])


def ultimate(state, action):
    return on_grid("pick" if "Choose" in state.action_to_string(action) else "mark", 3)(state, action)


# Cards and dice

SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


def card(text, ranks="..23456789TJQKA"):
    """Takes both `HT` and `Th`."""
    suit, rank = text if text[0].lower() in SUITS else reversed(text)
    return f"card_{SUITS[suit.lower()]}_{ranks.index(rank)}"


last_card = by_text(lambda text: card(text[-2:]))


def round_the_table(players, each, first=0):
    """OpenSpiel deals one card at a time, from the seat `first`. The bundled games deal whole hands."""

    def deal(cards):
        dealt = players * each
        hands = [cards[(seat - first) % players : dealt : players] for seat in range(players)]
        return [one for hand in hands for one in hand] + cards[dealt:], 1

    return deal


def bid_or_card(state, action):
    return f"bid {action - 52}" if action >= 52 else f"play {last_card(state, action)}"


def crazy_eights(text):
    if text.startswith("Nominate"):
        return f"name {SUITS[text[-1].lower()]}"
    return f"play {card(text[-2:])}" if text.startswith("Play") else text.lower()


def dominoes(text):
    low, high, *end = re.findall(r"(\d)\.0", text)
    return f"lay tile_{low}_{high} {end[0]}" if end else f"open tile_{low}_{high}"


def euchre(state, action):
    text = state.action_to_string(action)
    if action < 24:
        return f"{'drop' if state.current_phase().name == 'DISCARD' else 'play'} {card(text)}"
    return {"Pass": "pass", "Alone": "alone", "Partner": "together"}.get(text, f"name {text.lower()}")


def ace_low(text):
    return card(text, ranks=".A23456789TJQK")


def gin_rummy(text):
    text = text.partition("Action: ")[2]
    if verb := {"Draw upcard": "take", "Draw stock": "draw", "Pass": "pass", "Knock": "knock"}.get(text):
        return verb
    if len(text) == 2:
        return f"drop {ace_low(text)}"
    _, suits, ranks = zip(*(ace_low(one).split("_") for one in re.findall("..", text)), strict=True)
    if len(set(suits)) == 1:
        return f"meld run_{suits[0]}_{len(ranks)}_{ranks[0]}"
    missing = set(SUITS.values()) - set(suits)
    return f"meld three_{ranks[0]}_{missing.pop()}" if missing else f"meld four_{ranks[0]}"


def go_fish_deal(cards):
    if any(max(Counter(hand).values()) == 4 for hand in (cards[:7], cards[7:])):
        raise Incomparable("OpenSpiel deals more cards to a player who is dealt a book")
    return cards, 1


COLOURS = {"R": "red", "Y": "yellow", "G": "green", "W": "white", "B": "blue"}
RANKS = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five"}


def hanabi(state, action):
    verb, *_, last = state.action_to_string(action).strip("()").split()
    if verb != "Reveal":
        return f"{'play' if verb == 'Play' else 'drop'} {last}"
    partner = f"p{2 - state.current_player()}"
    return f"tell_colour {partner} {COLOURS[last]}" if last in COLOURS else f"tell_rank {partner} {RANKS[last]}"


def hearts(state, action):
    return f"{'give' if len(state.history()) < 1 + 52 + 12 else 'play'} {last_card(state, action)}"


def hearts_result(state, returns):
    return [26 - state.view(None)[f"p{seat}.score"] for seat in (1, 2, 3, 4)] == returns


def holdem_result(state, returns):
    """OpenSpiel splits a chip, where the bundled game gives it whole to one of those who share a pot."""
    pairs = list(zip(state.result.payoffs, returns, strict=True))
    if all(theirs == int(theirs) for theirs in returns):
        return all(ours == theirs for ours, theirs in pairs)
    return all(abs(ours - theirs) < 2 for ours, theirs in pairs) and sum(state.result.payoffs) == 0


def liars_dice_cups(faces):
    """rulekit rolls a cup at once, and does not tell its orders apart."""
    cups = [sorted(faces[:5]), sorted(faces[5:])]
    orders = math.prod(math.factorial(5) // math.prod(map(math.factorial, Counter(cup).values())) for cup in cups)
    return [" ".join(cup) for cup in cups], orders


def pips(state, action):
    return str(action + 1)


def one_of(*words):
    return lambda state, action: words[action]


TRANSLATIONS = {
    "amazons": Translation(by_text(amazons)),
    "backgammon": Translation(backgammon, backgammon_dice),
    "battleship": Translation(by_text(battleship)),
    "blackjack": Translation(one_of("hit", "stand"), last_card, same_result=same_payoffs),
    "breakthrough": Translation(by_text(breakthrough)),
    "checkers": Translation(by_text(checkers)),
    "chess": Translation(chess, seats=(1, 0)),
    "clobber": Translation(by_text(lambda text: f"move {text[:2]} {text[2:]}")),
    "connect_four": Translation(lambda state, action: f"drop {action + 1}"),
    "crazy_eights": Translation(
        by_text(crazy_eights),
        last_card,
        opening=(53,),
        deal=round_the_table(2, 7),
        same_result=lambda state, returns: state.result.winners == tuple(s for s in (0, 1) if returns[s] == 0),
    ),
    "dominoes": Translation(
        by_text(dominoes),
        by_text(lambda text: "tile_{}_{}".format(*numbers(text)[::2])),
        same_result=same_payoffs,
    ),
    "dots_and_boxes": Translation(by_text(dots_and_boxes)),
    "euchre": Translation(euchre, last_card, opening=(3,), deal=round_the_table(4, 5, 3), same_result=same_payoffs),
    "gin_rummy": Translation(by_text(gin_rummy), by_text(lambda text: ace_low(text[-2:])), same_result=same_payoffs),
    "go": Translation(on_grid("place", 19)),
    "go_fish": Translation(
        lambda state, action: f"ask rank_{action % 13 + 1}",
        lambda state, action: f"rank_{action + 1}",
        deal=go_fish_deal,
    ),
    "gomoku": Translation(on_grid("place", 15)),
    "goofspiel": Translation(
        lambda state, action: f"bid card_{action + 1}",
        lambda state, action: f"prize_{action + 1}",
        same_result=same_payoffs,
    ),
    "hanabi": Translation(
        hanabi, by_text(lambda text: f"card_{COLOURS[text[-3]]}_{RANKS[text[-2]]}"), same_result=same_payoffs
    ),
    "hearts": Translation(hearts, last_card, opening=(1,), deal=round_the_table(4, 13), same_result=hearts_result),
    "hex": Translation(on_grid("place", 11)),
    "holdem": Translation(
        lambda state, action: f"raise {action}" if action > 1 else ["fold", "call"][action],
        last_card,
        same_result=holdem_result,
    ),
    "kalah": Translation(lambda state, action: f"sow pits_{action - 1}"),
    "kuhn_poker": Translation(one_of("pass", "bet"), one_of("jack", "queen", "king"), same_result=same_payoffs),
    "leduc_poker": Translation(
        one_of("fold", "call", "raise"),
        one_of("jack", "jack", "queen", "queen", "king", "king"),
        same_result=same_payoffs,
    ),
    "liars_dice": Translation(
        by_text(lambda text: "doubt" if text == "Liar" else f"bid {text.replace('-', ' ')}"), pips, deal=liars_dice_cups
    ),
    "lines_of_action": Translation(by_text(lambda text: f"move {text[:2]} {text[3:]}")),
    "nim": Translation(by_text(lambda text: "take heap_{} {}".format(*numbers(text)))),
    "nine_mens_morris": Translation(morris),
    "oh_hell": Translation(
        bid_or_card, last_card, opening=(10, 2), deal=round_the_table(3, 10), same_result=same_payoffs
    ),
    "oshi_zumo": Translation(lambda state, action: f"bid {action}"),
    "oware": Translation(lambda state, action: f"sow houses_{6 * state.current_player() + action}"),
    "pig": Translation(one_of("roll", "hold"), pips),
    "reversi": Translation(on_grid("place", 8)),
    "spades": Translation(bid_or_card, last_card, deal=round_the_table(4, 13), same_result=same_payoffs),
    "tic_tac_toe": Translation(on_grid("mark", 3)),
    "ultimate_tic_tac_toe": Translation(ultimate),
}
