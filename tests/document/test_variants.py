"""`extends`, `--set`, and writing the result."""

import os
import pickle

import pytest
from document.reading import GAME, at, data, plain, read, variant

from rulekit.diagnostics import Reporter
from rulekit.document import Files, UnknownGame, bundled_games, diff, dump, read_document


def merged(text):
    return data(variant(text), base=GAME)


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        ("params: {fast: false}", "params.fast", {"default": "false", "doc": "Whether to hurry."}),
        ("params: {fast: , target: null}", "params", {"fast": {"default": "true", "doc": "Whether to hurry."}}),
        ("players: {default: 3}", "players", {"min": "2", "max": "4", "default": "3"}),
        ("kinds: {Door: [back]}", "kinds.Door", {"left": {}, "right": {}, "back": {}}),
        ("kinds: {Door: {left: ~}}", "kinds.Door", {"right": {}}),
        ("kinds: {New: {a: null}}", "kinds.New", {"a": {}}),
        ("dice: {sky: {faces: {rain: 2}}}", "dice.sky.faces", {"sun": "3", "rain": "2"}),
        ("boards: {road: {paths: {ladder: [a, b]}}}", "boards.road.paths.ladder.along", ["a", "b"]),
        ("boards: {road: {ring: 9, spaces: ~, paths: ~, parts: ~}}", "boards.road", {"ring": "9"}),
        ("state: {Player: {cards: {hand: doors}}}", "state.Player.cards", {"hand": "doors", "visible": "owner"}),
        ("state: {Player: {gold: {start: 5}}}", "state.Player.gold", {"type": "0..99", "start": "5"}),
        ("", "name", "g"),
    ],
)
def test_merging(text, path, expected):
    document, found = read(variant(text), base=GAME)
    assert found == []
    assert plain(at(document.root, path)) == expected
    assert plain(document.base.root) == data(GAME)


def test_functions_merge_by_name_and_remember_what_they_replace():
    document, _ = read("rulekit: 1\nextends: b.yaml\nfunctions: {pay: c}", b=variant("functions: {pay: b}"), base=GAME)
    entry = document.root.get("functions").entries["pay"]
    code = entry.value.get("do")
    assert entry.key.text == "pay(who, amount int)"
    chain = [code, code.replaces, code.replaces.replaces]
    assert [(each.text, each.span.source.name) for each in chain] == [
        ("c", "g.yaml"),
        ("b", "b.yaml"),
        ("who.gold += amount", "base.yaml"),
    ]
    document, _ = read(variant("functions:\n  pay(who): x"), base=GAME)
    assert document.root.get("functions").entries["pay"].key.text == "pay(who)"


@pytest.mark.parametrize(
    ("phases", "order"),
    [
        ("a: {after: dig, do: x}, b: {after: dig, do: x}", "dig a b rest"),
        ("a: {before: b, do: x}, b: {before: dig, do: x}", "a b dig rest"),
        ("dig: {after: rest}", "rest dig"),
        ("dig: ~, rest: ~, b: x, a: x", "b a"),
    ],
)
def test_phases_are_put_in_order(phases, order):
    found = merged(f"turn: {{phases: {{{phases}}}}}")["turn"]["phases"]
    assert list(found) == order.split()
    assert all(phase.keys() <= {"when", "do"} for phase in found.values())


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("params: {targt: null}", "E062", "`target`"),
        ("turn: {phases: {digg: x}}", "E063", "Did you mean `dig`?"),
        ("turn: x", "E063", "`before:`"),
        ("turn: {phases: {a: {after: rst, do: x}}}", "E063", "`rest`"),
        ("turn: {phases: {a: {after: dig, before: rest, do: x}}}", "E063", "both"),
        ("turn: {phases: {dig: {after: rest}, rest: {after: dig}}}", "E063", "itself"),
        ("turn: {phases: {digg: {when: x}}}", "E063", "Did you mean `dig`?"),
        ("state: {Player: {glod: {start: 1}}}", "E053", "Did you mean `gold`?"),
    ],
)
def test_mistakes_in_a_variant(text, code, words):
    (found,) = read(variant(text), base=GAME)[1]
    assert (found.code, found.file, found.line) == (code, "g.yaml", 3)
    assert words in f"{found.message} {found.hint}"


def test_a_circle_of_variants():
    document, (found,) = read(variant(""), base="rulekit: 1\nextends: ./g.yaml")
    assert (document, found.code, found.file) == (None, "E061", "base.yaml")


def test_the_record_of_files_stands_in_for_the_disk(tmp_path):
    (tmp_path / "my games").mkdir()
    base, path = tmp_path / "base.YML", tmp_path / "my games" / "quick.yaml"
    base.write_text(GAME, encoding="utf-16")
    path.write_text("rulekit: 1\nextends: ../base.YML\n")
    document = read_document(path, Reporter())
    base.unlink()
    path.unlink()
    again = read_document(path, Reporter(), files=pickle.loads(pickle.dumps(document.files)))
    assert plain(again.root) == plain(document.root) == data(GAME) | {"name": "quick"}


def test_a_buffer_hides_its_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "g.yaml").write_text("rulekit: 1\nplayers: 2")
    files = Files.of({str(tmp_path / "g.yaml"): "rulekit: 1\nplayers: 3"})
    assert read_document("g.yaml", Reporter(), files=files).root.get("players").text == "3"


def test_an_unknown_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text(GAME, encoding="utf-8")
    with pytest.raises(UnknownGame, match=r"Did you mean `mine\.yaml`") as caught:
        read_document("mien.yaml", Reporter())
    (tmp_path / "mypig.yaml").write_text(GAME, encoding="utf-8")
    for typed, meant in ("mypig", "mypig.yaml"), ("mypgi", "mypig.yaml"), ("pgi", "pig"):
        with pytest.raises(UnknownGame, match=f"Did you mean `{meant}`"):
            read_document(typed, Reporter())
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    for name in (".", "", "a\0b", "x" * 5000):
        with pytest.raises(UnknownGame):
            read_document(name, Reporter())


@pytest.mark.parametrize("base", ["missing.yaml", "notes.txt", "pipe.yaml", "."])
def test_a_base_is_an_ordinary_yaml_file(tmp_path, monkeypatch, base):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("private")
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.yaml")
    assert [(found.code, found.line) for found in read(f"rulekit: 1\nextends: {base}")[1]] == [("E060", 2)]


@pytest.mark.parametrize(
    ("name", "value", "path", "expected"),
    [
        ("target", "5", "params.target", {"default": "5"}),
        ("players", "3", "players", "3"),
        ("players.max", "6", "players", {"min": "2", "max": "6"}),
        ("limits.turns", "9", "limits.turns", "9"),
        ("dice.die", "[1, 2]", "dice.die.faces", ["1", "2"]),
        ("decks.doors.cards.prize", "7", "decks.doors.cards.prize.count", "7"),
        ("decks.doors.cards.joker", "2", "decks.doors.cards.joker.count", "2"),
        ("decks.doors.cards", "{prize2: 1}", "decks.doors.cards.prize2.count", "1"),
        ("boards.road.spaces.4.gold", "1", "boards.road.spaces.4", {"gold": "1"}),
        ("metrics.total", "null", "metrics", {}),
    ],
)
def test_set(name, value, path, expected):
    document, found = read(GAME, {name: value})
    assert found == []
    assert plain(at(document.root, path)) == expected


@pytest.mark.parametrize(
    ("name", "value", "code", "words"),
    [
        ("targt", "5", "E070", "`target`"),
        ("params.zzz", "5", "E070", "`fast`"),
        ("decks.doors.cards.captiv", "5", "E070", "Did you mean `captive`?"),
        ("decks.zzz.cards.a", "5", "E070", "`doors`"),
        ("limts.turns", "5", "E070", "`limits`"),
        ("end.rank.0", "5", "E070", "no keys"),
        ("target", "", "E071", "no value"),
        ("target", "null", "E071", "no value"),
        ("extends", "pig", "E071", "file"),
        ("target", "[1]", "E051", "a list"),
        ("target", "[1", "E006", "never closed"),
    ],
)
def test_mistakes_in_set(name, value, code, words):
    (found,) = read(GAME, {name: value})[1]
    assert (found.code, found.file) == (code, f"--set {name}")
    assert words in f"{found.message} {found.hint}"


def test_a_dump_loads_to_the_same_rules():
    assert data(dump(read(GAME)[0])) == data(GAME)
    awkward = variant("kinds: {A: {'null': {a: 'null', b: '- x', c: 'a: b #c', d: [['f(a, b)'], []], label: '*'}}}")
    assert data(dump(read(awkward, base=GAME)[0])) == data(awkward, base=GAME)


def test_bundled_games_load_and_dump():
    for name in bundled_games():
        reporter = Reporter()
        text = dump(read_document(name, reporter))
        assert reporter.diagnostics == []
        assert dump(read(text)[0]) == text, name


def test_a_dump_holds_the_code_that_base_runs():
    text = variant("""
decks: {doors: {cards: {prize: {effect: base(), doc: base()}}}}
functions: {pay: pass}
end: {rank: -base()}
""")
    shown = dump(read(text, base=GAME)[0])
    assert "rank: |\n    -base()\n    where base() is:\n      me.gold\n" in shown
    assert shown.count("where base() is:") == 2
    effect = at(read(shown)[0].root, "decks.doors.cards.prize.effect")
    assert (effect.text, effect.replaces.text) == ("base()\n", "if self.count > 1:\n  pay(me, 5)\n")


def test_a_variant_of_a_dump_adds_to_its_chain():
    first = dump(read(variant("end: {when: not base()}"), base=GAME)[0])
    code = at(read(variant("end: {when: base() or fast}"), base=first)[0].root, "end.when")
    chain = [code, code.replaces, code.replaces.replaces]
    assert [each.text.strip() for each in chain] == ["base() or fast", "not base()", "me.gold >= target"]


def test_a_diff_shows_each_change_under_its_keys():
    text = "name: Café\ndecks: {doors: {cards: {captive: 6}}}\nturn: {phases: {dig: {after: rest}}}\nmetrics: ~"
    assert diff(read(variant(text), base=GAME)[0]).splitlines() == [
        "  decks:",
        "    doors:",
        "      cards:",
        "-       captive: 4",
        "+       captive: 6",
        "  turn:",
        "    phases:",
        "-     # order: dig, rest",
        "+     # order: rest, dig",
        "- metrics:",
        "-   total: sum(p.gold for p in players)",
    ]
    assert diff(read(GAME)[0]) == ""
    assert diff(read(GAME, {"target": "5"})[0]) == "  params:\n-   target: 20\n+   target: 5\n"
