"""Goals as a designer writes them, and how far a setting's games are from them."""

import re
from dataclasses import dataclass
from math import inf, isfinite
from typing import Any

import numpy as np

from rulekit.analysis.figures import Figure
from rulekit.analysis.playtest.effects import card_items, effect_of
from rulekit.analysis.playtest.experiment import PAY, WINS
from rulekit.analysis.playtest.sample import Sample, is_team, scale_of
from rulekit.analysis.playtest.study import Play
from rulekit.analysis.playtest.subjects import Subjects
from rulekit.backends.machine import UNFINISHED
from rulekit.diagnostics import did_you_mean, printable
from rulekit.ir.types import Kind, spell
from rulekit.model import SettingError

_GOAL = re.compile(r"\s*([^=<>]+?)\s*(?:(<=?|>=?|=)\s*(.+?))?\s*", re.DOTALL)
# How near a figure must come to a goal that is one number: a share or an effect, a team's wins, and anything else.
_POINTS, _TEAM_POINTS, _PART = 0.02, 0.03, 0.05
_MOST_UNFINISHED = 0.01
_EXAMPLES = "Goals look like `turns=24`, `turns=20..30`, `fair`, `p1=50%`, `team=40%` or the name of a card."


@dataclass(frozen=True)
class Reading:
    """A figure that should lie from `low` to `high`. `unit` is how large a miss counts as one."""

    name: str
    figure: Figure
    low: float
    high: float
    unit: float
    kind: str

    @property
    def offset(self) -> float:
        """From the middle of the range, or from just inside a range with one end, in units."""
        middle = (self.low + self.high) / 2 if isfinite(self.low + self.high) else None
        inside = self.low + self.unit if self.high == inf else self.high - self.unit
        return (self.figure.value - (inside if middle is None else middle)) / self.unit

    @property
    def harmless(self) -> tuple[float, float]:
        """The offsets that cost nothing."""
        return -inf if self.low == -inf else 0.0, inf if self.high == inf else 0.0

    @property
    def is_met(self) -> bool:
        return self.low <= self.figure.value <= self.high and self.figure.error < inf

    @property
    def is_sure(self) -> bool:
        low, high = self.figure.ends
        return self.low <= low and high <= self.high

    def document(self) -> dict[str, Any]:
        ends = [round(end, 6) if isfinite(end) else None for end in (self.low, self.high)]
        return {**self.figure.document(), "kind": self.kind, "goal": ends, "met": self.is_met, "sure": self.is_sure}


def _refusal(text: str, why: str) -> SettingError:
    return SettingError(printable(f"`--goal {text[:80]}`: {why}"))


class Goal:
    """`kind` is metric, seat, team, group, card or fair. Raises `SettingError`."""

    def __init__(self, text: str, subjects: Subjects) -> None:
        match = _GOAL.fullmatch(text) if isinstance(text, str) else None
        if not match:
            raise _refusal(str(text), f"this is not a goal. {_EXAMPLES}")
        self.text, (name, self._relation, self._target) = text, match.groups()
        known = _names_in(subjects)
        if name not in known:
            raise _refusal(text, f"the game has nothing called `{name}`. {did_you_mean(name, known, _EXAMPLES)}")
        self.kind, self.name, self._where = known[name]
        if self.kind == "fair":
            traits = [by for by in (subjects.rules.setting.by, *dict(subjects.traits)) if by]
            self._where = next((by for by in traits if self._target in (by, by.removeprefix("me."))), "")
            if self._relation and (self._relation != "=" or not self._where):
                hint = did_you_mean(
                    self._target, traits, "Write `fair` for the seats, or `fair=me.faction` for groups."
                )
                raise _refusal(text, f"players have no variable `{self._target}`. {hint}")
        elif self._relation:
            self._range(self.kind == "team" or (self.kind != "metric" and not subjects.rules.program.payoffs))
        elif self.kind != "card":
            raise _refusal(text, f"this needs a number, as in `{name}={'24' if self.kind == 'metric' else '40%'}`.")

    def _number(self, text: str, is_share: bool, in_percent: bool) -> float:
        """`40%`, `40` and `0.4` are the same share."""
        try:
            value = float(text.strip().removesuffix("%"))
        except ValueError:
            value = inf
        value /= 100 if in_percent or (is_share and abs(value) > 1) else 1
        if not isfinite(value) or (is_share and not (-1 if self.kind == "card" else 0) <= value <= 1):
            raise _refusal(self.text, f"`{text.strip()}` is not a {'share' if is_share else 'number'}. {_EXAMPLES}")
        return value

    def _range(self, is_share: bool, spread: float = 1.0) -> tuple[float, float, float]:
        """The ends and the unit."""
        texts = self._target.split("..", 1) if self._relation == "=" else [self._target]
        in_percent = self._target.endswith("%") or (is_share and len(texts) > 1 and _above_one(texts[1]))
        ends = sorted(self._number(text, is_share, in_percent) for text in texts)
        near = (_TEAM_POINTS if self.kind == "team" else _POINTS) if is_share else _PART * (abs(ends[0]) or spread)
        if self._relation != "=":
            return (ends[0], inf, near) if self._relation.startswith(">") else (-inf, ends[0], near)
        return (
            (ends[0], ends[-1], (ends[-1] - ends[0]) / 2)
            if ends[0] < ends[-1]
            else (ends[0] - near, ends[0] + near, near)
        )

    def readings(self, play: Play) -> list[Reading]:
        """Raises `SettingError` if the games show that the goal cannot apply."""
        games = play.games
        assert games
        rules = games.subjects.rules
        scale, together = scale_of(rules, [games]), is_team(rules, [games])
        if self.kind == "metric":
            if self.name not in rules.program.counter_names:  # a tally that this setting never reaches
                return [Reading(self.name, Figure(0, 0), *self._range(False), "metric")]
            return [
                Reading(
                    self.name,
                    games.metric(self.name),
                    *self._range(False, games.column(self.name).std() or 1),
                    "metric",
                )
            ]
        if self.kind == "team":
            if not together and games.results[WINS].any():
                raise _refusal(
                    self.text, "the players of this game compete. Aim at a seat, as in `p1=40%`, or at `fair`."
                )
            return [Reading("team", games.result(games.everyone(), WINS), *self._range(True), "share")]
        if self.kind == "card":
            return [self._of_card(play, scale)]
        kind, spread = "metric" if scale == PAY else "share", games.spread(scale)
        entrants = self._entrants(games)
        if self.kind != "fair":
            return [
                Reading(self.name, games.result(entrants[self.name], scale), *self._range(scale != PAY, spread), kind)
            ]
        if together and not self._where:
            raise _refusal(self.text, "all seats of this game win or lose together. Aim at a rate, as in `team=40%`.")
        usual, near = float(games.results[scale].mean()), 2 * _POINTS * spread if scale == PAY else _POINTS
        return [
            Reading(name, games.result(who, scale), usual - near, usual + near, near, kind)
            for name, who in entrants.items()
        ]

    def _entrants(self, games: Sample) -> dict[str, Any]:
        if not self._where:
            return {f"p{seat + 1}": games.seats(seat) for seat in range(games.players)}
        grouping = games.grouping(self._where)
        if self._where != games.subjects.rules.setting.by and not games.lasts(self._where):
            raise _refusal(
                self.text, f"`{self._where}` changes during a game. Add `--by {self._where}` to take its last value."
            )
        found = {spell(grouping.type, value): grouping.values == value for value in grouping.members}
        if self.kind == "group" and self.name not in found:
            raise _refusal(self.text, f"no player had `{self.name}` in {games.games:,} games.")
        return found

    def _of_card(self, play: Play, scale: int) -> Reading:
        """With no number, a card should lie within the range of the others of its deck."""
        assert play.games
        items = [item for item in card_items(play.games.subjects, play) if item.deck == self._where]
        effects = {item: effect for item in items if (effect := effect_of(item, scale)(play))}
        own = next((item for item in effects if item.card == self.name), None)
        if not own:
            raise _refusal(self.text, f"no player drew or could choose `{self.name}`, so it has no effect to measure.")
        kind, spread = "metric" if scale == PAY else "effect", play.games.spread(scale)
        if self._relation:
            return Reading(self.name, effects[own], *self._range(scale != PAY, spread), kind)
        rest = [
            one.value for item, one in effects.items() if item is not own and item.verb == own.verb and one.error < inf
        ]
        near = 2 * _POINTS * spread
        low, high = np.quantile(rest or [0.0], [0.1, 0.9]).tolist()
        low, high = min(low, -near), max(high, near)
        return Reading(self.name, effects[own], low, high, (high - low) / 2, kind)


def _above_one(text: str) -> bool:
    return bool(re.fullmatch(r"\s*([2-9]|[1-9][0-9]+)(\.[0-9]*)?\s*", text))


def _names_in(subjects: Subjects) -> dict[str, tuple[str, str, str]]:
    """What each name means: its kind, its bare name, and its deck or trait. A prefix gets at one that is hidden."""
    program, by = subjects.rules.program, subjects.rules.setting.by
    traits = [*subjects.traits, *([(by, program.by_type)] if by else [])]
    meanings = {
        "cards": [("card", item.name, item.deck or "") for item in subjects.of_kind("card")],
        "groups": [
            ("group", member, name)
            for name, type in traits
            if isinstance(type, Kind) and type is not subjects.rules.model.player
            for member in type.members
        ],
        "metrics": [("metric", name, "") for name in program.counter_names if not name.endswith(".by")],
        "seats": [("seat", f"p{seat + 1}", "") for seat in range(program.players)],
    }
    found = {f"{prefix}.{one[1]}": one for prefix, own in meanings.items() for one in own}
    # A variable that holds a card does not make that card a group.
    found |= {one[1]: one for prefix in ("groups", "cards", "metrics", "seats") for one in meanings[prefix]}
    return found | {"team": ("team", "team", ""), "fair": ("fair", "fair", "")}


def ending(games: Sample) -> list[Reading]:
    """Games that never finish would pass for even, so every setting must also let them end."""
    return [Reading("unfinished", games.outcome(UNFINISHED), -inf, _MOST_UNFINISHED, _MOST_UNFINISHED, "share")]
