"""The long form, mistakes of shape, and agreement with the JSON Schema."""

import copy
import json
import random

import pytest
import yaml
from document.reading import GAME, data, plain, read
from jsonschema import Draft202012Validator

from rulekit.document import bundled_games, dump, schema_path

SCHEMA = json.loads(schema_path().read_text(encoding="utf-8"))


def test_shorthands_are_written_out():
    game = data(GAME)
    assert game["params"]["target"] == {"default": "20"}
    assert game["kinds"]["Door"] == {"left": {}, "right": {}}
    assert game["dice"]["die"] == {"faces": "1..6"}
    assert game["boards"]["road"]["paths"] == {"ladder": {"along": ["road_1", "road_5"]}}
    assert game["boards"]["road"]["parts"]["arm"]["spaces"] == {"hall": {}, "yard": {}}
    assert game["decks"]["doors"]["cards"]["captive"] == {"count": "4"}
    assert game["state"]["Player"]["gold"] == {"type": "0..99"}
    assert game["state"]["Player"]["seen"]["per"] == ["Door"]
    assert game["functions"] == {"pay": {"do": "who.gold += amount"}}
    assert game["end"]["rank"] == ["me.gold"]
    assert data("rulekit: 1\nturn: pass")["turn"] == {"phases": {"main": {"do": "pass"}}}


def test_empty_values_mean_the_default():
    game = data("rulekit: 1\n$schema: x\nname:\nextends:\nsetup: |\nlimits: {turns: ~}\nkinds: {A: {a:, b}}\nend:")
    assert game == {"rulekit": "1", "name": "g", "limits": {}, "kinds": {"A": {"a": {}, "b": {}}}, "end": {}}


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("rulekit:", "rulkit:"),
        ("name:", "title:"),
        ("players:", "Players:"),
        ("phases:", "phase:"),
        ("do:", "od:"),
        ("for:", "fro:"),
        ("faces:", "facse:"),
        ("track:", "trak:"),
        ("paths:", "PATHS:"),
        ("pile:", "pyle:"),
    ],
)
def test_a_misspelt_key_is_repaired(right, wrong):
    document, found = read(GAME.replace(right, wrong, 1))
    assert [(each.code, each.hint) for each in found] == [("E050", f"Did you mean `{right[:-1]}`?")]
    assert not document.damaged
    assert plain(document.root) == data(GAME)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("end:\n§when: x", "E050", "belongs under `end`"),
        ("end:\n  when: x\n  §metrics: {}", "E050", "Indent it less"),
        ("state: {game: {a: {§zzz: 1}}}", "E050", "`hand`"),
        ("setup: §[a, b]", "E051", "no dashes"),
        ("kinds: {A: §2..14}", "E051", "[hearts, spades]"),
        ("kinds: {A: [a, §{b: 1}]}", "E051", "only names"),
        ("kinds: {A: {a: {cost: {gold: §[1]}}}}", "E051", "amount"),
        ("dice: {d: [1, §null]}", "E051", "`none`"),
        ("metrics: {§total gold: 1}", "E052", "`total_gold`"),
        ("kinds: {A: [§2, b]}", "E052", "digit"),
        ("kinds: {A: [§♥]}", "E052", "letters"),
        ("kinds: {A: [§doc, nurse]}", "E052", "another name"),
        ("decks: {d: {cards: {§each: {n: 1}}}}", "E052", "beside `cards`"),
        ("boards: {b: {ring: 9, spaces: {§010: {}}}}", "E052", "zeros"),
        ("dice: {§d: {sun: 3}}", "E053", "no faces"),
        ("state: {game: {§a: }}", "E053", "what it holds"),
        ("turn: {phases: {§a: {when: x}}}", "E053", "no code"),
        ("state: {game: {a: {type: int, §hand: d}}}", "E054", "Keep one"),
    ],
)
def test_a_misfit_is_reported_once_and_left_out(text, code, words):
    text = f"rulekit: 1\n{text}\n"
    document, found = read(text.replace("§", ""))
    assert [(each.code, each._span.start) for each in found] == [(code, text.index("§"))]
    assert words in f"{found[0].message} {found[0].hint}"
    assert document.damaged
    assert read(dump(document))[1] == []


@pytest.mark.parametrize(
    ("text", "code"),
    [("players: 2", "E055"), ("- a", "E055"), ("x: 1", "E055"), ("rulekit: one", "E055"), ("rulekit: 2\nx: 1", "E056")],
)
def test_the_version_is_required(text, code):
    assert [each.code for each in read(text)[1]] == [code]


def test_the_schema_describes_every_key():
    Draft202012Validator.check_schema(SCHEMA)
    described = 0
    for name, shape in [("", SCHEMA), *SCHEMA["$defs"].items()]:
        for key, inner in {} if name.startswith("whole_") else shape.get("properties", {}).items():
            assert (SCHEMA["$defs"].get(inner.get("$ref", "").rpartition("/")[2], {}) | inner)["description"], key
            described += 1
    assert described > 100


def test_the_schema_accepts_the_bundled_games():
    validator = Draft202012Validator(SCHEMA)
    for name, path in bundled_games().items():
        game = yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
        game = json.loads(json.dumps(game).replace(': "null"', ": null").replace(': ""', ": null"))
        assert [error.message for error in validator.iter_errors(game)] == [], name


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def test_the_schema_and_the_loader_accept_the_same_files():
    validator, chance = Draft202012Validator(SCHEMA), random.Random(1)
    original = yaml.load(GAME, yaml.BaseLoader)
    values = [None, "x", 3, [], ["x", "y"], [["x"]], [None], {}, {"x": "y"}, {"x": {}}, {"x": None}, {"do": "x"}]
    keys = ["x", "two words", "7", "doc", "each", "for", "type", "list", "do", "faces", "spaces"]
    verdicts = []
    for _ in range(300):
        game = copy.deepcopy(original)
        holder, key = chance.choice(list(places(game)))
        if isinstance(holder, dict) and chance.random() < 0.4:
            holder[chance.choice(keys)] = holder.pop(key)
        else:
            holder[key] = chance.choice(values)
        found = read(json.dumps(game))[1]
        assert validator.is_valid(game) == (not found), (holder, found)
        verdicts.append(not found)
    assert 50 < sum(verdicts) < 250
