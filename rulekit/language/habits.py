"""How to write here what plain English and other languages say in another way. Each is asked only about an error."""

import re

_CARDS_MOVE = " Cards go from zone to zone with `move`."
_METHODS = {
    **dict.fromkeys(["append", "push", "add", "insert"], "To add to a list, write `{0} += [item]`." + _CARDS_MOVE),
    "extend": "To add several items to a list, write `{0} += items`." + _CARDS_MOVE,
    **dict.fromkeys(["remove", "delete"], "To take an item out of a list, write `{0} -= [item]`." + _CARDS_MOVE),
    "pop": "Read the item with `{0}[i]`, and take it out with `{0} -= [item]`." + _CARDS_MOVE,
    "clear": "To empty a list, write `{0} = []`." + _CARDS_MOVE,
    **dict.fromkeys(["size", "length"], "For how many it holds, write `len({0})`."),
    **dict.fromkeys(["empty", "is_empty"], "To ask whether it is empty, write `len({0}) == 0`."),
    **dict.fromkeys(["has", "contains"], "To ask whether it holds something, write `item in {0}`."),
    "count": "For how many it holds, write `len({0})`. To count some of them, `count(x == item for x in {0})`.",
}
_FUNCTIONS = {
    "deal": "To deal, write `draw(deck, p.hand, 5)` for each `p in players`.",
    **dict.fromkeys(["lose", "eliminate"], "`me.out = true` takes a player out, and `win(others)` ends the game."),
    **dict.fromkeys(
        ["skip", "skip_turn"], "Set `next_player`, or note it in a variable and `end turn` when it is due."
    ),
    "end_turn": "Write `end turn`, in two words and with no brackets.",
    **dict.fromkeys(["end_game", "game_over"], "Write `end game`, in two words and with no brackets."),
    **dict.fromkeys(["reveal", "peek"], "`show(value)` lets everyone see it, and `show(value, to=me)` one player."),
    **dict.fromkeys(
        ["round", "floor", "ceil"], "`/` rounds down by itself. For half of `n` rounded up, `(n + 1) / 2`."
    ),
    "range": "A range has two dots, and includes both ends: `1..3`.",
}
_NAMES = {
    **dict.fromkeys(["my", "you"], "Whoever has the turn is `me`."),
    "player": "Whoever has the turn is `me`. For each player in turn, write `for player in players:`.",
    **dict.fromkeys(["opponent", "enemy", "opponents"], "The other players are `others`; the next, `first(others)`."),
    **dict.fromkeys(["win", "winner"], "To name the winner, write `win(me)`. Or say who wins with `rank` under `end`."),
    "round": "`turn_count` counts the turns, so round 5 ends at `turn_count == 5 * player_count`.",
    "turn": "`turn_count` counts the turns, and `current_player` says whose turn it is.",
    "turns": "Reports call it `turns`. In the rules, write `turn_count`.",
    "empty": "To ask whether a zone or a list is empty, write `len(...) == 0`.",
    "nothing": "To do nothing, write `pass`. No member at all is `none`.",
    "cancel": "`cancel` stands on a line of its own in a `before` ability, and not in a function that this calls.",
    "self": "`self` exists only in the attributes of a member. The player is `me`.",
}
_DICE = re.compile(r"([1-9][0-9]?)?[dD]([1-9][0-9]{0,2})")
_PHRASES = {
    r"([\w.]+) is empty\b": r"Write `len(\1) == 0`.",
    r"([\w.]+) is not empty\b": r"Write `len(\1) > 0`.",
    r"\b(\w+) wins$": r"Write `win(\1)`.",
    r"\bgame (?:is )?(?:over|ends)$": "Write `end game`.",
    r"\bdo nothing$": "Write `pass`.",
    r"\bme has (\w+)": r"For a card, write `\1 in me.hand`. For a number, compare it, as in `me.gold >= 3`.",
    r"([\w.]+) (?:has|contains) (\w+)": r"Write `\2 in \1`.",
    r"([\w.]+) (?:is )?between (\w+) and (\w+)": r"Write `\1 in \2..\3`.",
    r"\b([0-9]+)% *(?:$|of\b|\))": r"`%` is the remainder of a division. For a percentage, write `gold * \1 / 100`.",
    r"^(?:most|highest) (?:me\.)?(\w+)$": r"The highest `rank` wins, so write just the number: `me.\1`.",
    r"^(?:least|fewest|lowest) (?:me\.)?(\w+)$": r"The highest `rank` wins, so put a minus in front: `-me.\1`.",
    r"^after (\w+) rounds$": r"Write `turn_count == \1 * player_count`.",
    r"^after (\w+) turns$": r"Write `turn_count == \1`.",
    r"^(?:repeat )?until (.+):$": r"Write `while not (\1):`.",
}
_EXAMPLES = {
    "draw": "draw(deck, me.hand, 2)",
    "move": "move(me.hand, table, card)",
    "discard": "discard(me.hand, card)",
    "play": "play(me.hand, card)",
    "roll": "roll(die)",
    "random": "random(1..6)",
    "count": "count(card == gem for card in me.hand)",
}


def method_hint(method: str, owner: str) -> str | None:
    """For `owner.method(...)` or `method(owner, ...)`, where the owner is a list or a zone."""
    form = _METHODS.get(method)
    return form and form.format(owner)


def function_hint(name: str) -> str | None:
    return _FUNCTIONS.get(name)


def name_hint(name: str) -> str | None:
    return _NAMES.get(name.lower())


def dice_hint(text: str) -> str | None:
    """For `d6` and `2d6`."""
    if not (found := _DICE.fullmatch(text)):
        return None
    roll = f"sum(roll(die, count={found[1]}))" if found[1] not in (None, "1") else "roll(die)"
    return f"Under `dice`, write `die: 1..{found[2]}`. In the rules, `{roll}` is then what it shows."


def phrase_hint(line: str, at: int) -> str | None:
    """For a line that cannot be read beyond the offset `at`."""
    for pattern, hint in _PHRASES.items() if len(line) <= 200 else ():
        for found in re.finditer(pattern, line):
            if found.start() <= at <= found.end():
                return found.expand(hint)
    return None


def usage(name: str, signature: str) -> str:
    """How a built-in is called."""
    example = _EXAMPLES.get(name)
    return f"It is called as `{signature}`" + (f", for example `{example}`." if example else ".")
