"""The outcome of training, and its file: a zip of numpy arrays and JSON, which is read as data and never run.

Files of format 1 must always open, and `tests/release/bots1/` holds some. So a change to what the net is given, or to
its layers, needs a new format, and the old way kept for old files. Keys that a reader does not know are passed over.
"""

import json
import math
import os
import re
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields, replace
from hashlib import sha256
from typing import IO, Any

import numpy as np

from rulekit.bots.learning.net import Net, Payoffs, aligned, features_of, wiring_of
from rulekit.bots.policies import DEFAULT_BUDGET, MOST_BUDGET, BadBots, Policy
from rulekit.bots.tables import TableBot
from rulekit.diagnostics import printable
from rulekit.document.nodes import Mapping, Node, Sequence
from rulekit.engine.rules import Rules

_FORMAT = 1
_MOST_BYTES = 2**31
_PROSE = ("doc", "label", "assumed")
_BESIDE_THE_GAME = ("name", "description", "mechanics", "strategies", "invariants", "metrics", "functions", "params")


@dataclass(frozen=True, eq=False)
class Trained:
    """It can stand wherever a bot's name can. `report` has what `rulekit train --json` says of it."""

    net: Net
    # Whether it plays as `mcts`, which did better than the net.
    falls_back: bool = False
    report: dict[str, Any] = field(default_factory=dict)
    name: str = "learned"
    # For a small game with secrets. The bot then plays this, and the net only values positions.
    equilibrium: TableBot | None = None

    @property
    def policy(self) -> Policy:
        if self.equilibrium:
            return Policy("agent", agent=self.equilibrium)
        if self.falls_back:
            return Policy("mcts", budget=DEFAULT_BUDGET)
        return Policy("agent", budget=self.net.simulations, agent=self.net)

    def searching(self, simulations: int) -> "Trained":
        """The net with a search of this size, or with none."""
        return replace(self, net=replace(self.net, simulations=simulations), falls_back=False, equilibrium=None)


def _words(node: Node) -> Iterator[str]:
    if isinstance(node, Mapping):
        for name, entry in node.entries.items():
            if name not in _PROSE:
                yield from ("{", entry.key.text, *_words(entry.value), "}")
    elif isinstance(node, Sequence):
        yield from ("[", *(word for item in node.items for word in _words(item)), "]")
    else:
        yield from (node.text.strip(), *(_words(node.replaces) if node.replaces and "base" in node.text else ()))


def digest_of(rules: Rules, whole: bool = False) -> str:
    """Equal for the same game in the same setting. Prose never counts; strategies, metrics and functions that only
    they use count only with `whole`."""
    root, params = rules.document.root, rules.model.params
    parts = {name: list(_words(entry.value)) for name, entry in root.entries.items()}
    kept = {name: words for name, words in parts.items() if whole or name not in _BESIDE_THE_GAME}
    functions = root.get("functions")
    unused = dict(functions.entries) if isinstance(functions, Mapping) else {}
    waiting = [word for words in kept.values() for word in words]
    while waiting:
        for name in re.findall(r"\w+", waiting.pop()):
            if entry := unused.pop(name, None):
                kept[f"function {name}"] = [entry.key.text, *_words(entry.value)]
                waiting += kept[f"function {name}"]
    values = sorted((name, getattr(param.value, "name", param.value)) for name, param in params.items())
    return sha256(repr((sorted(kept.items()), values, rules.program.players)).encode()).hexdigest()


def _steps_digest(rules: Rules) -> str:
    """A table names chance outcomes by their numbers."""
    return sha256(repr([(source.first, source.values) for source in rules.program.outcomes]).encode()).hexdigest()


def write(trained: Trained, rules: Rules, file: IO[bytes]) -> None:
    net, wiring = trained.net, wiring_of(rules, trained.net.ranges)
    head = {
        "format": _FORMAT,
        "game": rules.model.name,
        "players": rules.program.players,
        "rules": digest_of(rules),
        "inputs": wiring.inputs,
        "wiring": wiring.digest,
        "payoffs": asdict(net.payoffs),
        **{name: getattr(net, name) for name in ("by_seat", "foresight", "temperature", "simulations")},
        "steps": _steps_digest(rules),
        "falls_back": trained.falls_back,
        "report": trained.report,
    }
    text = np.frombuffer(json.dumps(head).encode(), np.uint8)
    table: dict[str, Any] = trained.equilibrium.arrays() if trained.equilibrium else {}
    np.savez_compressed(file, head=text, ranges=net.ranges, wide=net.wide, narrow=net.narrow, **table)


def read(path: str | os.PathLike[str], rules: Rules) -> Trained:
    """Raises `BadBots`."""

    def refusal(why: str) -> BadBots:
        return BadBots(printable(f"the bot `{os.fspath(path)}` {why}. `rulekit train GAME -o FILE` makes a new one."))

    try:
        head, ranges, wide, narrow, table = _parts(path)
        if head["format"] != _FORMAT:
            raise refusal("was saved by a newer version of rulekit")
        if head["players"] != rules.program.players:
            raise refusal(f"was trained for {int(head['players'])} players, and not for {rules.program.players}")
        if head["rules"] != digest_of(rules):
            game = str(head["game"])[:80]
            other = "other rules or params of this game" if game == rules.model.name else f"another game, {game}"
            raise refusal(f"was trained for {other}")
        wiring = wiring_of(rules, ranges) if ranges.shape == (features_of(rules).size, 3) else None
        fits = wiring and (wiring.inputs, wiring.digest) == (head["inputs"], head["wiring"])
        if not fits or (table and head["steps"] != _steps_digest(rules)):
            raise refusal("was saved by a version of rulekit that saw this game in another way")
        payoffs = Payoffs(**head["payoffs"])
        settings = bool(head["by_seat"]), int(head["foresight"]), float(head["temperature"]), int(head["simulations"])
        net = Net(
            ranges, aligned(wide), aligned(narrow), replace(payoffs, has_rivals=bool(payoffs.has_rivals)), *settings
        )
        report = dict(head["report"])
        if not (_is_sound(net, rules) and all(isinstance(text, str) for text in report.get("warnings", ()))):
            raise ValueError
        return Trained(net, bool(head["falls_back"]), report, os.fspath(path), table)
    except BadBots:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError, NotADirectoryError) as error:
        raise refusal(f"cannot be read: {str(error.strerror).lower()}") from None
    except _DAMAGE:
        raise refusal("is damaged, or is not a saved bot") from None


# RuntimeError: a zip's flags can claim a password or an unknown method. numpy parses an array's header as Python,
# and gives plain bytes for a member that has none.
_DAMAGE = OSError, EOFError, ValueError, LookupError, TypeError, OverflowError, RuntimeError, MemoryError
_DAMAGE += zipfile.BadZipFile, zlib.error, AttributeError, SyntaxError, tokenize.TokenError  # type: ignore[assignment]


def _parts(path: str | os.PathLike[str]) -> list[Any]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES or archive.testzip():
            raise ValueError
    with np.load(path, allow_pickle=False) as arrays:
        ranges = arrays["ranges"].astype(np.int32, casting="equiv")
        wide, narrow = (arrays[name].astype(np.float32, casting="equiv") for name in ("wide", "narrow"))
        table = TableBot(*(arrays[one.name] for one in fields(TableBot))) if "starts" in arrays else None
        if table and not table.is_sound():
            raise ValueError
        return [json.loads(arrays["head"].tobytes()), np.ascontiguousarray(ranges), wide, narrow, table]


def _is_sound(net: Net, rules: Rules) -> bool:
    """Native code trusts all of this."""
    numbers = net.payoffs.centre, net.payoffs.spread, net.payoffs.nothing, net.temperature
    return (
        net.fits(rules)
        and all(bool((np.abs(weights) < 1e4).all()) for weights in (net.wide, net.narrow))
        and all(map(math.isfinite, numbers))
        and min(net.payoffs.spread, net.temperature) > 1e-6
        and all(0 <= size <= MOST_BUDGET * (not rules.program.has_secrets) for size in (net.simulations, net.foresight))
    )
