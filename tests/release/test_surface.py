"""The public surface. A line of surface.txt is a promise: it may never go. To add lines, run this file."""

import inspect
import json
import subprocess
import sys
import tempfile
from itertools import takewhile
from pathlib import Path

import typer

import rulekit
from rulekit.cli.app import COMMANDS, app
from rulekit.compiler.builtins import BUILT_INS
from rulekit.compiler.resolve import BUILT_IN_VALUES
from rulekit.document import bundled_games, schema_path
from rulekit.document.files import bundled_parts
from rulekit.language import KEYWORDS

PROMISED = Path(__file__).with_name("surface.txt")
FAULTY = "rulekit: 1\nstate: {game: {x: 0..1}}\ndice: {die: 1..2}\nturn: x += roll(die)\nend: {when: x == 1}\n"
SCENARIO = "wrong:\n  steps:\n    - expect: x == 1\n"
RUNS = [
    "games",
    "validate broken.yaml",
    "run kuhn_poker --seed 1 --save game.json",
    "replay game.json",
    "replay game.json --game pig",
    "test faulty.yaml -n 20 --seed 1",
    "simulate kuhn_poker -n 20 --seed 1 --bots random,casual --rotate",
    "simulate faulty.yaml -n 20 --seed 1",
    "compare kuhn_poker pig -n 20 --seed 1",
    "sweep pig --over target=5,6 -n 20 --seed 1",
    "solve kuhn_poker",
    "solve broken.yaml",
    "count kuhn_poker --depth 2",
    "solve kuhn_poker --optimal",
    "print kuhn_poker -o kit.html",
    "simulate rich.yaml -n 20 --seed 1 --by me.folk --profile",
    "train rich.yaml --effort 0.005 --seed 1 --jobs 1",
    "playtest rich.yaml --effort 0.005 --seed 1 --all-players --bots digger",
    "tune rich.yaml --over rounds=5,6 --goal turns=10 --bots random --effort 0.005 --seed 1",
    "play kuhn_poker --no-open",
]
# It has something for each part of a playtest.
RICH = """rulekit: 1
players: {min: 1, max: 2, default: 2}
params: {rounds: 5}
kinds: {Folk: [elf, orc, imp]}
decks: {pack: {refill: discards, cards: {low: {count: 3, worth: 0}, high: {count: 3, worth: 4, assumed: A guess.}}}}
state: {Player: {folk: Folk, gold: 0..99}}
setup: |
  as each of players: me.folk = random(Folk)
turn: |
  choose:
    dig: me.gold += discard(pack).worth
    beg(coins in 1..2): me.gold += coins
  if me.gold == 99:
    tally riches
end:
  when: turn_count == rounds * player_count
  score: {gold: me.gold}
  payoff: {value: me.gold, min: 0, max: 99}
strategies: {digger: {dig: 1, beg: 0}}
"""
# The keys under these are a game's own names.
NAMED = ("metrics", "params", "paths", "view", "confirmed", "figures", "values")


def parameters(function):
    """Names, defaults and kinds, without the annotations, which may be refined."""
    signature = inspect.signature(function)
    for place, found in enumerate(one for one in signature.parameters.values() if one.name != "self"):
        where = "by name" if found.kind is found.KEYWORD_ONLY else f"at {place}"
        yield f"{found.name} {where}" + ("" if found.default is found.empty else f" = {found.default!r}")


def python_names():
    state = rulekit.load("pig", backend="interpreter").start(1)
    decisions = []
    rulekit.simulate(
        rulekit.load("kuhn_poker", backend="interpreter"), 1, bots=lambda d: decisions.append(d) or d.actions[0]
    )
    examples = {"Action": state.actions()[0], "Decision": decisions[0], "RulesError": rulekit.RulesError([])}
    things = {name: getattr(rulekit, name) for name in rulekit.__all__}
    things |= {"adapters.pettingzoo.env": rulekit.adapters.pettingzoo.env}
    things |= {"adapters.openspiel.load": rulekit.adapters.openspiel.load}
    things |= {"adapters.batched.env": rulekit.adapters.batched.env}
    for name, thing in things.items():
        yield name
        if not inspect.isclass(thing):
            yield from (f"{name}({parameter})" for parameter in parameters(thing))
            continue
        yield from (f"{name} extends {base.__name__}" for base in thing.__bases__ if base in (int, ValueError))
        members = {*vars(thing), *inspect.get_annotations(thing), *getattr(examples.get(name), "__dict__", ())}
        for member in (member for member in members if not member.startswith("_")):
            yield f"{name}.{member}"
            if inspect.isfunction(method := vars(thing).get(member)):
                yield from (f"{name}.{member}({parameter})" for parameter in parameters(method))


def flags():
    group = typer.main.get_command(app)
    for name, command in [("rulekit", group), *((name, group.get_command(None, name)) for name in COMMANDS)]:
        yield name
        yield from (f"{name} {flag}" for option in command.params for flag in option.opts if flag.startswith("-"))


def paths_in(value, path):
    if isinstance(value, list):
        for item in value:
            yield from paths_in(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = f"{path}.{'*' if path.rpartition('.')[2] in NAMED or path == 'tune.best' else key}"
            yield inner
            yield from paths_in(item, inner)


def document_of(words, folder):
    from in_process import called

    if words[0] != "play":
        return json.loads(called(*words, cwd=folder).stdout)
    with subprocess.Popen([sys.executable, "-m", "rulekit", *words], cwd=folder, stdout=subprocess.PIPE) as server:
        text = b"".join(takewhile(lambda line: not line.startswith(b"}"), server.stdout))
        server.kill()
    return json.loads(text + b"}")


def json_keys(folder):
    files = {"faulty.yaml": FAULTY, "faulty.test.yaml": SCENARIO, "broken.yaml": "rulekit: 1\nx: 1", "rich.yaml": RICH}
    for name, text in files.items():
        (folder / name).write_text(text)
    for line in RUNS:
        name, *arguments = line.split()
        is_free = name in ("games", "validate", "print") or "rich.yaml" in arguments
        backend = [] if is_free else ["--backend", "interpreter"]
        yield from paths_in(document_of([name, *arguments, *backend, "--json"], folder), name)
    yield from paths_in(json.loads((folder / "game.json").read_text()), "replay file")


def file_keys(schema, path):
    for key, inner in schema.items() if isinstance(schema, dict) else enumerate(schema):
        if key == "properties":
            yield from (f"{path}.{name}" for name in inner)
            for name, shape in inner.items():
                yield from file_keys(shape, f"{path}.{name}")
        elif key in ("$defs", "definitions"):
            for name, shape in inner.items():
                # The `whole_` definitions only repeat keys, to say which a game with no base must have.
                yield from () if name.startswith("whole_") else file_keys(shape, name)
        elif isinstance(inner, dict | list):
            yield from file_keys(inner, path)


def surface(folder):
    parts = {
        "python": python_names(),
        "command": flags(),
        "json": json_keys(folder),
        "key": file_keys(json.loads(schema_path().read_text(encoding="utf-8")), "game"),
        "built-in": [
            *BUILT_IN_VALUES,
            *(f"{name}({one} at {at})" for name, found in BUILT_INS.items() for at, one in enumerate(found.parameters)),
        ],
        "reserved": KEYWORDS,
        "game": bundled_games(),
        "part": bundled_parts(),
    }
    return {f"{part}: {line}" for part, lines in parts.items() for line in lines}


def test_the_surface_is_what_was_promised(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEKIT_CFLAGS", "-O0")
    found, promised = surface(tmp_path), set(PROMISED.read_text(encoding="utf-8").splitlines())
    assert not promised - found, "these were released, and must stay"
    assert not {line for line in found - promised if line.startswith("reserved")}, "a new keyword breaks old games"
    assert not found - promised, f"make these private, or promise them: python {Path(__file__).name}"


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent.parent))
    with tempfile.TemporaryDirectory() as scratch:
        lines = surface(Path(scratch)) | set(PROMISED.read_text(encoding="utf-8").splitlines())
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")
