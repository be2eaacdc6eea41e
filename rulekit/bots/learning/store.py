"""Trained bots, kept in the build cache by their rules and setting."""

import os
import time
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from rulekit.bots.agents import native_of
from rulekit.bots.learning import trained as files
from rulekit.bots.learning.library import library_path
from rulekit.bots.learning.trained import Trained
from rulekit.bots.learning.training import USUAL, scaled, train
from rulekit.bots.policies import BadBots, Policy
from rulekit.diagnostics import listing
from rulekit.diagnostics.notices import notice
from rulekit.document.drafts import draft_of
from rulekit.engine.rules import Rules

_MOST_FILES = 100
_in_memory = WeakKeyDictionary[Rules, dict[tuple[float, int, bool], Trained]]()


def learned(
    rules: Rules, effort: float = USUAL, seed: int = 0, ranked: bool = True, jobs: int | None = None
) -> Trained:
    """Like `train`, but only once. RULEKIT_EFFORT scales the effort."""
    native_of(rules, "learned")
    key, known = (scaled(effort), seed, ranked), _in_memory.setdefault(rules, {})
    if key not in known:
        learner = library_path()
        digest = sha256(repr((files.digest_of(rules, whole=True), key, learner.name)).encode()).hexdigest()
        path = learner.parent / f"{digest[:32]}.bot"
        try:
            known[key] = replace(files.read(path, rules), name="learned")
            with suppress(OSError):
                os.utime(path)
        except BadBots:
            known[key] = train(rules, key[0], seed, jobs=jobs, ranked=ranked)
            _keep(known[key], rules, path)
    return known[key]


def _keep(trained: Trained, rules: Rules, path: Path) -> None:
    try:
        with draft_of(path) as draft, open(draft, "wb") as file:
            files.write(trained, rules, file)
    except OSError as error:
        notice(f"The trained bot cannot be kept in {path.parent}, so the next run trains again: {error.strerror}.")
    with suppress(OSError):
        for old in sorted(path.parent.glob(f"{'[0-9a-f]' * 32}.bot"), key=os.path.getmtime)[:-_MOST_FILES]:
            if old.stat().st_mtime < time.time() - 3600:
                old.unlink()


def bot_for(rules: Rules, policy: Policy, name: str) -> Trained:
    """The bot that a name stands for, with a word on how good it is."""
    if policy.kind == "learned" and policy.budget > 0 and rules.program.has_secrets:
        raise BadBots("`learned` searches only in games with no secrets. Write `learned` alone.")
    trained = files.read(policy.entry, rules) if policy.kind == "saved" else learned(rules)
    if policy.kind == "learned" and policy.budget >= 0:
        return replace(trained.searching(policy.budget), name=name)
    standing = _standing(trained.report["ladder"]) if policy.kind == "learned" else []
    for text in (*standing, *trained.report.get("warnings", ())):
        notice(f"`{name}` in {rules.model.name}: {text}")
    return replace(trained, name=name)


def _standing(ladder: list[dict[str, Any]]) -> list[str]:
    words = {"weaker": "beats", "unclear": "is not clearly better or worse than", "stronger": "loses to"}
    groups = {text: [rung["bot"] for rung in ladder if rung["standing"] == key] for key, text in words.items()}
    parts = [f"{text} {listing(names)}" for text, names in groups.items() if names]
    return [f"It {', and '.join(parts)}."] if parts else []
