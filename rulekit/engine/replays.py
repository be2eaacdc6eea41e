"""Saved games. A replay holds the settings, and every action and outcome as text, so no generator is needed to read it.

It also holds the text of the rules, so it still opens when the files have changed or gone.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from rulekit.diagnostics import printable, span_of
from rulekit.document import Files, dump
from rulekit.engine.access import fault_of, find_option, machine_of, origin_of, play_option, rules_of, witness_of
from rulekit.engine.faults import IllegalAction
from rulekit.engine.rules import Rules, Setting
from rulekit.engine.state import OUTCOMES, State
from rulekit.engine.witness import MANUAL
from rulekit.ir.program import DEPTH
from rulekit.model.settings import as_text

FORMAT = 1
CHANCE = "chance"
SAVED_RULES = "saved rules.yaml"
_MOST_BYTES = 256 * 2**20
_STEP = re.compile(r"\s*(p[1-9][0-9]?|chance)\s*:(.*)", re.DOTALL)


class BadReplay(ValueError):
    """A file is not a replay that this version can read."""


class Parted(Exception):
    """The rules do not allow a step of a replay. `step` counts from 1."""

    def __init__(self, step: int, why: str) -> None:
        super().__init__(why)
        self.step, self.why = step, why


@dataclass(frozen=True)
class Replay:
    game: str
    # The merged rules, with any dotted paths set.
    rules: str = field(repr=False)
    players: int
    # The params that were set by hand.
    params: dict[str, str]
    # Who acted (`p1`, ... or `chance`), and the text of the action or outcome.
    steps: list[tuple[str, str]]
    # How the game ended, as `outcome`, `winners` and `payoffs`, if it did.
    result: dict[str, Any] | None = None
    # The dotted paths that were set by hand. `rules` has them already, but edited rules need them again.
    paths: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, state: State) -> "Replay":
        if origin_of(state).snapshot:
            raise ValueError("a guess has no beginning, so it cannot be saved as a replay")
        rules, steps = rules_of(state), []
        for number, values in witness_of(state).events:
            kind = rules.program.sites[number].kind
            if kind == "choice":
                steps.append((f"p{values[0]}", str(rules.vocabulary.choices[values[1]])))
            elif kind == "outcome":
                steps.append((CHANCE, str(rules.vocabulary.outcomes[values[0]])))
        name, text, params = rules.model.name, dump(rules.document), rules.set_params
        if "name" not in rules.document.root.entries:  # it came from the name of the file
            text += f"\nname: {json.dumps(name, ensure_ascii=False)}\n"
        paths = {path: value for path, value in rules.setting.params.items() if path not in params}
        return cls(name, text, rules.program.players, params, steps, ending(state), paths)

    def setting(self, game: str | None = None, changes: Mapping[str, str] | None = None) -> Setting:
        """The rules that the game was played under; or another `game`, with the same settings. `changes` come last."""
        params = {**(self.paths if game else {}), **self.params, **(changes or {})}
        if game:
            return Setting(game, self.players, params)
        return Setting(SAVED_RULES, self.players, params, Files.of({SAVED_RULES: self.rules}))

    def step_lines(self) -> list[str]:
        """The steps as the file and all JSON have them."""
        return [f"{who}: {what}" for who, what in self.steps]

    def text(self) -> str:
        document = {
            "format": FORMAT,
            "game": self.game,
            "players": self.players,
            "params": self.params,
            "paths": self.paths,
            "result": self.result,
            "steps": self.step_lines(),
            "rules": self.rules.removesuffix("\n").split("\n"),
        }
        return json.dumps(document, indent=1, ensure_ascii=False) + "\n"

    def play(self, rules: Rules) -> Iterator[State]:
        """One state with manual chance, at the start and after each step. Raises `Parted`.

        A fault of the rules ends the game, and is left for the caller to find in the state.
        """
        state = State(rules, MANUAL)
        self._fill_in(state, 0)
        yield state
        for number, (who, what) in enumerate(self.steps, 1):
            due = CHANCE if state.player is None else f"p{state.player + 1}"
            if fault := fault_of(state):
                raise Parted(number, f"the rules fail before this: {fault.message} ({span_of(fault)})")
            if state.over or who != due:
                raise Parted(number, "the game is already over" if state.over else f"the rules wait for {due} here")
            try:
                play_option(state, find_option(state, what))
            except IllegalAction as error:
                raise Parted(number, str(error)) from None
            self._fill_in(state, number)
            yield state

    def _fill_in(self, state: State, played: int) -> None:
        if played < len(self.steps) or self.result:
            pass_untold_depths(state, (what for _, what in self.steps[played : played + 1]))


def pass_untold_depths(state: State, told: Iterable[str]) -> None:
    """Plays the chance steps that replays and scenarios once lacked, unless one of them is among those `told`."""

    def is_due() -> bool:
        at_chance = state.player is None and not state.over
        return at_chance and rules_of(state).program.sites[machine_of(state).site].kind == DEPTH

    if is_due() and not any(f"{DEPTH}=" in step for step in told):
        while is_due():
            play_option(state, state.actions()[0])


def ending(state: State) -> dict[str, Any] | None:
    result = state.result
    if not result:
        return None
    return {"outcome": result.outcome, "winners": list(result.winners), "payoffs": list(result.payoffs)}


def read_replay(path: str | os.PathLike[str]) -> Replay:
    """Raises `BadReplay`."""
    name = printable(os.fspath(path))
    hint = "`rulekit run GAME --save FILE` writes one."
    try:
        with open(path, "rb") as file:
            data = _shallow_json(file.read(_MOST_BYTES))
    except OSError as error:
        raise BadReplay(f"cannot open `{name}`: {(error.strerror or 'not a file').lower()}. Check the path.") from None
    except json.JSONDecodeError as error:
        if PurePath(name).suffix.lower() in (".yaml", ".yml"):
            raise BadReplay(f"`{name}` is not a replay. {hint}") from None
        raise BadReplay(f"{name}:{error.lineno}:{error.colno}: this replay is damaged or cut short. {hint}") from None
    except ValueError:
        raise BadReplay(f"`{name}` is not a replay. {hint}") from None
    if not isinstance(data, dict) or "format" not in data or "steps" not in data:
        raise BadReplay(f"`{name}` is not a replay. {hint}")
    if type(data["format"]) is not int or data["format"] != FORMAT:
        raise BadReplay(f"`{name}` is in a replay format that this rulekit does not read. Upgrade rulekit.")
    data = {"params": {}, "paths": {}, "result": None, **data}
    sound = {
        "game": isinstance(data.get("game"), str),
        "players": type(data.get("players")) is int,
        "params": isinstance(data["params"], dict),
        "paths": isinstance(data["paths"], dict),
        "result": data["result"] is None or _is_ending(data["result"]),
        "steps": _is_list(data["steps"], str),
        "rules": _is_list(data.get("rules"), str),
    }
    for key in (key for key, fine in sound.items() if not fine):
        raise BadReplay(f"in the replay `{name}`, `{key}` is missing or damaged. {hint}")
    steps = []
    for number, step in enumerate(data["steps"], 1):
        if not (found := _STEP.fullmatch(step)):
            raise BadReplay(f'in the replay `{name}`, step {number} is not like "p1: ACTION" or "chance: OUTCOME".')
        steps.append((found[1], found[2].strip()))
    params, paths = ({key: as_text(value) for key, value in data[part].items()} for part in ("params", "paths"))
    return Replay(data["game"], "\n".join(data["rules"]) + "\n", data["players"], params, steps, data["result"], paths)


def _shallow_json(content: bytes) -> Any:
    """A replay has few lists and maps. Deep nesting could overflow the stack of the JSON reader."""
    text = content.decode(json.detect_encoding(content))
    bare = re.sub(r'"(?>[^"\\]++|\\.)*+"?', "", text)
    if bare.count("[") + bare.count("{") > 200:
        raise ValueError
    return json.loads(text)


def _is_list(value: object, *types: type) -> bool:
    return isinstance(value, list) and all(type(item) in types for item in value)


def _is_ending(result: object) -> bool:
    return (
        isinstance(result, dict)
        and result.get("outcome") in OUTCOMES
        and _is_list(result.get("winners"), int)
        and _is_list(result.get("payoffs"), int, float)
        and all(abs(payoff) <= 2**31 for payoff in result["payoffs"])
    )
