"""Allowing for rare games with a large value, such as a jackpot, which a few thousand games may show too seldom."""

import re
from collections.abc import Iterator
from math import sqrt

from rulekit.analysis.compare.pairing import Paired
from rulekit.analysis.statistics import Z
from rulekit.document.nodes import Mapping, Node, Sequence
from rulekit.engine.rules import Rules

_UNPLAYED = ("name", "description", "doc", "label", "assumed", "limits", "strategies", "looks")
_NUMBER = re.compile(r"(?<!\w)[0-9]{1,10}(?!\w)")


def _numbers(node: Node) -> Iterator[int]:
    if isinstance(node, Mapping):
        for name, entry in node.entries.items():
            yield from () if name in _UNPLAYED else _numbers(entry.value)
    elif isinstance(node, Sequence):
        yield from (number for item in node.items for number in _numbers(item))
    else:
        yield from map(int, _NUMBER.findall(node.text))


def jackpot_of(rules: Rules) -> int:
    """How far a game that has not come up yet might move a number: by the largest one that the rules mention."""
    if not (rules.program.outcomes or rules.program.verbs):
        return 0
    values = [abs(param.value) for param in rules.model.params.values() if isinstance(param.value, int)]
    return max([*_numbers(rules.document.root), *values], default=0)


def reaches(paired: Paired, half: float, jackpot: int) -> tuple[float, float]:
    """How far the interval of a mean difference reaches down and up, where Student's would reach `half`.

    If the mean were higher than it looks, the spread would be too, by the size of the rare jumps that skew it. For a
    count of rare events this gives Wilson's interval. A difference that never varied gives no sign of its jumps.
    """
    count, total = paired.count, paired.other - paired.first
    variance = count * paired.squares - total**2
    third = count**2 * paired.cubes - 3 * count * total * paired.squares + 2 * total**3
    skew = third / variance / count if variance else 0.0
    unseen = 0 if variance else jackpot

    def reach(jump: float) -> float:
        pull = Z * Z * max(jump, unseen) / count
        return pull / 2 + sqrt(pull * pull / 4 + half * half) if pull > half / 8 else half

    return (reach(-skew), reach(skew)) if paired.squares else (half, half)
