"""The settings that the search tries: few, since each is compiled, but with every pair of values if there is room."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from rulekit.engine.rules import Setting
from rulekit.model.data import Member, Model
from rulekit.model.settings import as_text

MOST_SETTINGS = 24
_PLAYERS = "--players"  # no param can have this name
_Value = tuple[str, str]


def settings_to_try(given: Setting, model: Model) -> list[Setting]:
    """The given setting comes first. Only the player count and the switches that it leaves open are varied."""
    first = {_PLAYERS: str(model.player_count)}
    axes = {} if given.players else {_PLAYERS: list(map(str, model.player_counts))}
    for name, param in model.params.items():
        if param.listed and name not in given.params:
            first[name] = as_text(param.value.name if isinstance(param.value, Member) else param.value)
            axes[name] = list(map(as_text, param.values))
    found = [given]
    for row in _rows({name: values[:MOST_SETTINGS] for name, values in axes.items() if len(values) > 1}, first):
        changes = {name: value for name, value in row.items() if value != first[name]}
        players = int(changes.pop(_PLAYERS)) if _PLAYERS in changes else given.players
        found.append(replace(given, players=players, params={**given.params, **changes}))
    return found


def _rows(axes: dict[str, list[str]], first: dict[str, str]) -> Iterator[dict[str, str]]:
    """Greedy: each row starts from something untried, and picks the rest to add most. Single values come first."""
    values = [[(name, value) for value in axis] for name, axis in axes.items()]
    singles = dict.fromkeys(value for axis in values for value in axis)
    pairs = dict.fromkeys(frozenset(pair) for two in combinations(values, 2) for pair in product(*two))
    row = first

    def gain(value: _Value) -> tuple[bool, int]:
        return value in singles, sum(frozenset((value, other)) in pairs for other in row.items())

    for _ in range(MOST_SETTINGS - 1):
        for value in row.items():
            singles.pop(value, None)
        for pair in combinations(row.items(), 2):
            pairs.pop(frozenset(pair), None)
        if not singles and not pairs:
            return
        row = dict([next(iter(singles))] if singles else sorted(next(iter(pairs))))
        for axis in values:
            if axis[0][0] not in row:
                row.update([max(axis, key=gain)])
        yield {name: row[name] for name in axes}
