"""The values that `--over` gives a setting. All of this raises `SettingError`."""

import re

from rulekit.diagnostics import did_you_mean, printable
from rulekit.model import SettingError
from rulekit.model.data import Member, Model
from rulekit.model.settings import as_text

_RANGE = re.compile(r"(-?[0-9]{1,18})\s*\.\.\s*(-?[0-9]{1,18})")


def _check_count(count: int, most: int) -> None:
    if count > most:
        raise SettingError(f"`--over` takes at most {most:,} values here. List some with commas, as in `10,20,50`.")


def values_in(text: str, most: int) -> list[str]:
    """The numbers of a range, or else what stands between commas. In a list, a range is a value, such as a track."""
    if ends := _RANGE.fullmatch(text.strip()):
        first, last = int(ends[1]), int(ends[2])
        _check_count(abs(last - first) + 1, most)
        step = 1 if last >= first else -1
        return list(map(str, range(first, last + step, step)))
    values, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and not depth:
            values.append("")
        else:
            values[-1] += character
    if not all(value.strip() for value in values):
        problem = f"a value is missing in `{text or '--over'}`. Write them like `10,20,50` or `1..5`."
        raise SettingError(printable(problem))
    _check_count(len(values), most)
    return [value.strip() for value in values]


def all_values(model: Model, name: str, most: int) -> list[str]:
    """Every player count in order, or every value of a switch with its default first."""
    if name == "players":
        return list(map(str, model.player_counts))
    param = model.params.get(name)
    if not param or not param.listed:
        hint = f"Give them, as in `--over {name}=1..5`."
        hint = hint if param or "." in name else did_you_mean(name, [*model.params, "players"], hint)
        raise SettingError(printable(f"`{name}` has no list of values to sweep over. {hint}"))
    _check_count(len(param.values), most)
    default = param.value.name if isinstance(param.value, Member) else param.value
    return list(map(as_text, sorted(param.values, key=lambda value: value != default)))
