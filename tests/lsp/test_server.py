"""`rulekit lsp` as a process, with the client of pygls. In the texts, `¦` is the cursor."""

import asyncio
import random
import sys
from textwrap import dedent

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from rulekit.document import bundled_games

GAME = """\
rulekit: 1
name: Market 🎲
players: 2
params:
  target: {default: 5, doc: "The gold that wins. ![x](y)"}
kinds:
  Stall:
    fish: {price: 2}
    figs: {price: 1}
boards:
  road: {track: 0..5}
decks:
  deck:
    cards:
      coin: {count: 9, worth: 1}
state:
  Player:
    gold: {type: int, doc: What is in the purse.}
    hand: {hand: deck, visible: owner}
    at: {type: Space, start: "road[0]"}
functions:
  earn(stall Stall): |
    me.gold += stall.price
turn: |
  choose visit(stall in Stall)
  earn(stall)
  say "🎲🎲 {me.gold} at {me.at}"
  if len(deck) > 0:
    let card = draw(deck, me.hand)
    me.gold += card.worth
end:
  when: any(p.gold >= target for p in players)
  rank: me.gold
"""
SAY = '  say "🎲🎲 {me.gold} at {me.at}"'


class Editor:
    def __init__(self, folder, encoding="utf-16"):
        self.folder, self.encoding, self.loop = folder, encoding, asyncio.new_event_loop()
        self.versions, self.published, self.complaints = {}, {}, []
        self.client = LanguageClient("tests", "1")

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published[params.uri] = params

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def complained(params):
            self.complaints.append(params.message)

        self.run(self.client.start_io, sys.executable, "-m", "rulekit", "lsp")
        general = types.GeneralClientCapabilities(position_encodings=[encoding])
        self.run(self.client.initialize_async, types.InitializeParams(types.ClientCapabilities(general=general)))
        self.run(self.client.initialized, types.InitializedParams())

    def run(self, function, *arguments):
        async def call():
            result = function(*arguments)
            return await asyncio.wait_for(result, 120) if result else None

        return self.loop.run_until_complete(call())

    def uri(self, name):
        return (self.folder / name).as_uri()

    def width(self, text):
        return len(text.encode("utf-16-le")) // 2 if self.encoding == "utf-16" else len(text.encode())

    def type(self, text, name="game.yaml"):
        """Gives the file and the place of the cursor."""
        uri, before, text = self.uri(name), text.partition("¦")[0], text.replace("¦", "")
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = types.TextDocumentItem(uri, "yaml", version, text)
            self.run(self.client.text_document_did_open, types.DidOpenTextDocumentParams(item))
        else:
            change = types.TextDocumentContentChangeWholeDocument(text)
            params = types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, uri), [change])
            self.run(self.client.text_document_did_change, params)
        position = types.Position(before.count("\n"), self.width(before.rpartition("\n")[2]))
        return types.TextDocumentIdentifier(uri), position

    def diagnostics(self, name="game.yaml"):
        """The next that come for the file as it stands."""
        uri = self.uri(name)

        async def arrival():
            while uri not in self.published or self.published[uri].version != self.versions.get(uri):
                await asyncio.sleep(0.02)
            return list(self.published.pop(uri).diagnostics)

        return self.run(arrival)

    def complete(self, text, name="game.yaml"):
        return self.run(self.client.text_document_completion_async, types.CompletionParams(*self.type(text, name)))

    def offers(self, text, name="game.yaml"):
        return {item.label for item in self.complete(text, name)}

    def hover(self, text, name="game.yaml"):
        found = self.run(self.client.text_document_hover_async, types.HoverParams(*self.type(text, name)))
        return found and found.contents.value

    def definition(self, text, name="game.yaml"):
        found = self.run(self.client.text_document_definition_async, types.DefinitionParams(*self.type(text, name)))
        return [
            (each.uri.rpartition("/")[2], each.range.start.line, each.range.start.character) for each in found or ()
        ]

    def close_all(self):
        for uri in self.versions:
            params = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
            self.run(self.client.text_document_did_close, params)
        self.versions.clear()

    def quit(self):
        self.run(self.client.shutdown_async, None)
        self.run(self.client.exit, None)
        status = self.run(self.client._server.wait)
        self.run(self.client.stop)
        self.loop.close()
        assert status == 0


@pytest.fixture(scope="module")
def running():
    editor = Editor(None)
    yield editor
    editor.quit()


@pytest.fixture
def editor(running, tmp_path):
    running.folder = tmp_path / "my gämes"
    running.folder.mkdir()
    yield running
    running.close_all()
    complaints, running.complaints = running.complaints, []
    assert complaints == []


def edited(old, new):
    assert GAME.count(old) == 1
    return GAME.replace(old, new)


def place(text, name="game.yaml"):
    before = GAME[: GAME.index(text)]
    return name, before.count("\n"), len(before.rpartition("\n")[2])


def test_mistakes_come_and_go_as_one_types(editor):
    editor.type(GAME)
    assert editor.diagnostics() == []
    editor.type(edited("{me.gold}", "{me.glod}"))
    (found,) = editor.diagnostics()
    line = place(SAY)[1]
    assert found.range == types.Range(types.Position(line, 16), types.Position(line, 20))
    assert (found.code, found.severity) == ("E203", types.DiagnosticSeverity.Error)
    assert "`gold`" in found.message
    editor.type(GAME)
    assert editor.diagnostics() == []
    editor.close_all()
    assert editor.diagnostics() == []


def test_columns_are_in_the_encoding_that_the_editor_asks_for(tmp_path):
    editor = Editor(tmp_path, "utf-8")
    editor.type(edited("{me.gold}", "{me.glod}"))
    assert editor.diagnostics()[0].range.start.character == 20
    assert editor.definition(edited("{me.at}", "{me.¦at}")) == [place("at: {")]
    editor.quit()


def test_only_line_feeds_and_returns_end_lines(editor):
    text = edited("Market", "Mar\u2028ket").replace("{me.at}", "{me.¦at}").replace("\n", "\r\n")
    assert editor.definition(text) == [place("at: {")]


@pytest.mark.parametrize(
    ("old", "new", "offered", "withheld"),
    [
        ("players: 2", "players: 2\n¦", "dice setup limits", "players turn me"),
        ("  rank: me.gold", "  ra¦", "rank payoff", "when me"),
        ("visible: owner}", "¦", "visible refill", "hand me"),
        ("visible: owner}", "visible: ¦", "owner team nobody", "refill"),
        ("state:", "state:\n  ¦", "game turn Stall Space", "Player"),
        ("  earn(stall)", "  ea¦", "earn stall target me draw fish choose", "gold card phases"),
        ("  earn(stall)", "  if me.¦", "gold hand at out seat", "price earn"),
        ("  earn(stall)", "  earn(stall.¦", "price", "gold"),
        ("  earn(stall)", "  for s in road:\n    s.¦", "index", "gold"),
        ("  earn(stall)", "  let n = 1 + first(others).at.¦", "index", "gold"),
        ("  earn(stall)", "  len(deck.¦)", "discards in_play cards", "worth"),
        ("  earn(stall)", "  earn(Stall.¦)", "fish figs", "price"),
        ("  earn(stall)", "  unknown.¦", "gold price", "earn"),
        ("card.worth", "card.¦", "worth", "gold"),
        ("+= stall.price", "+= stall.p¦", "price", "gold"),
        ("p.gold >=", "p.¦ >=", "gold", "price"),
        ("{me.at}", "{me.¦", "gold at", "price"),
        ("{price: 1}", "{price: 1, dear: self.¦}", "price", "gold"),
        ("{price: 1}", "\n      after earn(shop): |\n        me.gold += shop.¦", "price", "gold"),
        ("{price: 1}", "\n      before earn(shop): |\n        s¦", "shop self cancel", "value"),
        ("{me.at}", "the en¦", "", "me end"),
        ("players: 2", "players: 2  # me.¦", "", "gold me"),
        ("name: Market", "name: m¦", "", "me"),
        ("players: 2", "extends: hu¦", "hugo hugo_short", "me"),
    ],
)
def test_completion_on_a_half_typed_file(editor, old, new, offered, withheld):
    labels = editor.offers(edited(old, new))
    assert set(offered.split()) <= labels
    assert not set(withheld.split()) & labels


def test_completion_replaces_what_is_typed_after_emoji(editor):
    edit = next(item.text_edit for item in editor.complete(edited("{me.gold}", "{me.go¦}")) if item.label == "gold")
    assert (edit.range.start.character, edit.range.end.character, edit.new_text) == (16, 18, "gold")


def test_inside_a_part_its_name_is_one_copy(editor):
    part = "{parts: {arm: {for: {k: 0..2}, spaces: [tip], turned: 60 * arm.¦k}}}"
    assert "k" in editor.offers(edited("{track: 0..5}", part))


def test_a_new_file_is_offered_its_first_key(editor):
    assert "rulekit: " in [item.text_edit.new_text for item in editor.complete("ru¦")]


def test_names_outlast_a_mistake_elsewhere(editor):
    editor.type(GAME)
    editor.diagnostics()
    assert "gold" in editor.offers(edited("{track: 0..5}", '"{[').replace("  earn(stall)", "  me.¦"))


@pytest.mark.parametrize(
    ("old", "new", "told", "declared"),
    [
        ("{me.gold}", "{me.go¦ld}", "What is in the purse.", "gold: {"),
        ("  earn(stall)", "  ¦earn(stall)", "earn(stall Stall)", "earn(stall Stall)"),
        ("  earn(stall)", "  earn(sta¦ll)", "Stall", "stall in Stall"),
        (">= target", ">= target¦", "by default `5`\n\nThe gold that wins. !\\[x\\](y)", "target: {"),
        ("card.worth", "card.wo¦rth +", "an attribute", "worth: 1"),
        ("{hand: deck", "{hand: de¦ck", "a pile", "deck:\n"),
        ("= draw(", "= dr¦aw(", "draw(", None),
        ("  rank:", "  ra¦nk:", "highest", None),
    ],
)
def test_hover_and_definition(editor, old, new, told, declared):
    assert told in editor.hover(edited(old, new))
    assert editor.definition(edited(old, new)) == ([place(declared)] if declared else [])


def test_a_variant_sees_its_base(editor):
    (editor.folder / "base.yaml").write_text(GAME, encoding="utf-8")
    variant = dedent("""\
        rulekit: 1
        extends: base.yaml
        params:
          target: 7
        functions:
          earn(stall Stall): |
            base()
            me.gold += 1
    """)
    assert editor.definition(variant.replace("me.gold", "me.¦gold")) == [place("gold: {", "base.yaml")]
    assert editor.definition(variant.replace("target", "tar¦get")) == [place("target: {", "base.yaml")]
    assert editor.definition(variant.replace("base()", "¦base()")) == [place("earn(stall Stall)", "base.yaml")]
    assert editor.definition(variant.replace(".yaml", ".ya¦ml")) == [("base.yaml", 0, 0)]
    assert editor.offers(variant.replace("target: 7", "¦")) == {"target"}
    assert "hand" in editor.offers(variant.replace("gold += 1", "¦"))
    editor.type(variant)
    assert editor.diagnostics() == []
    editor.type(edited("card.worth", "card.wroth"), "base.yaml")
    (found,) = editor.diagnostics()
    assert (found.range.start.line, found.related_information[0].location.uri) == (1, editor.uri("base.yaml"))


def test_scenarios_and_other_files_get_no_false_errors(editor):
    (editor.folder / "game.yaml").write_text(GAME, encoding="utf-8")
    scenarios = "rich:\n  players: 2\n  given: |\n    p1.gold = 4\n  steps:\n    - expect: p1.gold == 4\n"
    for name, text in [("game.test.yaml", scenarios), ("compose.yaml", "services:\n  rulekit: {image: x}\n")]:
        editor.type(text, name)
        assert editor.diagnostics(name) == []
    assert editor.offers("services:\n  a: 1\n¦", "compose.yaml") == set()
    assert "gold" in editor.offers(scenarios.replace("gold = 4", "¦"), "game.test.yaml")
    assert editor.definition(scenarios.replace("gold ==", "¦gold =="), "game.test.yaml") == [place("gold: {")]
    editor.type(scenarios + "  - [", "game.test.yaml")
    assert editor.diagnostics("game.test.yaml")


def test_a_file_cut_off_anywhere_gets_an_answer(editor):
    rng, text = random.Random(1), bundled_games()["smugglers"].read_text(encoding="utf-8")
    answered = 0
    for cut in rng.sample(range(len(text)), 30):
        answered += bool(editor.complete(text[:cut] + "¦" + rng.choice(["", text[cut:].partition("\n")[2]])))
    assert answered > 15


def test_a_sheet_is_checked_again_when_the_spreadsheet_saves_it(editor):
    (sheet := editor.folder / "cards.csv").write_text("Name,Qty,Worth\nCoin,9,#REF!")
    rules = GAME.replace("\n      coin: {count: 9, worth: 1}", " cards.csv")
    editor.type(rules)
    (found,) = editor.diagnostics()
    assert found.message.startswith("in cards.csv, row 2, column C: Worth: the spreadsheet shows")
    assert rules.splitlines()[found.range.start.line] == "    cards: cards.csv"
    sheet.write_text("Name,Qty,Worth\nCoin,9,1")
    saved = types.DidChangeWatchedFilesParams([types.FileEvent(sheet.as_uri(), types.FileChangeType.Changed)])
    editor.run(editor.client.workspace_did_change_watched_files, saved)
    assert editor.diagnostics() == []
    assert editor.definition(rules.replace("+= card.worth", "+= card.¦worth"))[0][:2] == ("cards.csv", 0)
