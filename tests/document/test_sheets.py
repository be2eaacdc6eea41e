"""Members from sheets, as people save them."""

import csv
import datetime
import io
import pickle
import random
import zipfile

import openpyxl
import pytest
from document.reading import plain

import rulekit
from rulekit.diagnostics import Reporter, explain
from rulekit.document import Files, dump, read_document
from rulekit.document.sheets import grid, vocabulary
from rulekit.language import KEYWORDS

RULES = """\
rulekit: 1
decks:
  units:
    cards: sheet.csv
state:
  Player:
    army: {hand: units}
turn: draw(units, me.army)
end:
  when: len(units) == 0
  rank: sum(card.power for card in me.army where card.type == beast or flying in card.keywords)
"""
ROWS = [
    ["Name", "Qty", "Type", "Power", "Keywords", "Text", "Notes"],
    ["Cave Troll", 3, "Beast", 4, None, "Slow, but strong.", "#REF!"],
    ["Sky Scout", 5, "Soldier", 1, "flying, haste", 'Say "café".\nDraw a card.', "1/2/2024"],
    ["Old Gate", 2, "Wall", None, None, None, None],
]
CARDS = {
    "cave_troll": {"label": "Cave Troll", "count": "3", "type": "beast", "power": "4", "doc": "Slow, but strong."},
    "sky_scout": {"label": "Sky Scout", "count": "5", "type": "soldier", "power": "1", "keywords": ["flying", "haste"]}
    | {"doc": 'Say "café".\nDraw a card.'},
    "old_gate": {"label": "Old Gate", "count": "2", "type": "wall"},
}


def text(rows=ROWS, **dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(rows)
    return out.getvalue()


def workbook(change=None, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in (tabs or {"Sheet1": ROWS}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if change:
        change(sheet)
    book.save(out := io.BytesIO())
    return out.getvalue()


def rezipped(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(out := io.BytesIO(), "w", 8) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return out.getvalue()


def read(content, name="sheet.csv", rules=RULES, overrides=None, **others):
    files = Files.of({"g.yaml": rules.replace("sheet.csv", name), name.partition("#")[0]: content})
    files.texts.update({other.replace("_", "."): held for other, held in others.items()})
    reporter = Reporter()
    return read_document("g.yaml", reporter, overrides or {}, files), reporter.diagnostics


def cards(*given, **named):
    document, found = read(*given, **named)
    assert found == []
    return plain(document.root)["decks"]["units"]["cards"]


def with_cell(value, row=1, column=3):
    rows = [list(one) for one in ROWS]
    rows[row][column] = value
    return rows


@pytest.mark.parametrize(
    "content",
    [
        text().encode(),
        text(delimiter=";").encode("utf-8-sig"),
        text(delimiter="\t").encode("utf-16"),
        text(lineterminator="\r", quoting=csv.QUOTE_ALL).encode("cp1252"),
        f"sep=|\r\n{text(delimiter='|')}".encode(),
        text([["My cards"], ["Name", "Second draft"], [], *ROWS[:2], [None] * 7, *ROWS[2:], []]),
        text([[None, *row, None] for row in ROWS]),
        text([*ROWS[:2], ["# Scouts"], ROWS[0], *ROWS[2:], ["Total", 10]]),
        text([*ROWS, [None, 10]]),
        text([[cell.upper() for cell in ROWS[0]], *with_cell(" BEAST ", column=2)[1:]]),
        text([["Card", "copies", *ROWS[0][2:5], "Description", "Notes"], *ROWS[1:]]),
        *(text(with_cell(four)) for four in ("4.0", "4,00", "+4", "04", "４", "4E+00")),
        *(text(with_cell(blank, row=3)) for blank in ("–", "n/a")),
        *(text([["Units"], [name, *ROWS[0][1:]], *ROWS[1:]], delimiter=";") for name in ("Unit", "Unit name")),
        text([["Units", "second", "draft", "of", "all", "our", "new", "text", "count", "doc"], *ROWS]),
    ],
    ids=lambda content: "",
)
def test_a_sheet_as_it_is_saved_gives_the_same_cards(content):
    assert cards(content) == CARDS


def test_a_sum_over_a_zone_makes_no_column_a_list():
    assert cards(text(), rules=f"{RULES}  estimate: sum(me.army.power)\n") == CARDS


def test_workbooks():
    assert cards(workbook(), "a.xlsx") == cards(workbook(Notes=[["To do"]], Cards=ROWS), "a.XLSX") == CARDS
    assert cards(workbook(Old=ROWS[:2], Units=ROWS), "a.xlsx") == CARDS
    assert cards(workbook(Units=ROWS[:2], New=ROWS), "a.xlsx#new") == CARDS
    assert cards(workbook(Cards=with_cell(3.9999999999999996)), "a.xlsx") == CARDS
    formula = workbook(Cards=with_cell("=2+2"))
    valued = next(
        content
        for empty in (b"<v></v>", b"<v />", b"<v/>")
        if not read(content := rezipped(formula, empty, b"<v>4</v>"), "a.xlsx")[1]
    )
    assert cards(valued, "a.xlsx") == CARDS
    merged = cards(workbook(lambda sheet: sheet.merge_cells("C2:C4")), "a.xlsx")
    assert [card["type"] for card in merged.values()] == ["beast"] * 3


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("#REF!", "#REF!"),
        ("#DIV/0!", "#DIV/0!"),
        ("02-Jan", "date"),
        ("1/2/2024", "date"),
        (datetime.date(2024, 1, 2), "date"),
        ("=B2*2", "no value"),
        (2.5, "whole number"),
        ("1,000", "countries"),
        ("1.000", "countries"),
        ("1,2", "`1, 2`"),
        ("X", "not a number"),
    ],
)
def test_a_spoilt_cell_is_an_error_at_its_place(value, words):
    for content, name in (text(with_cell(value)), "a.csv"), (workbook(Cards=with_cell(value)), "a.xlsx"):
        (found,) = read(content, name)[1]
        assert (found.code, found.file, found.line, found.column) == ("E083", name, 2, 4)
        assert words in str(found) and "row 2, column D: Power" in str(found)


@pytest.mark.parametrize(
    ("content", "name", "code", "row", "words"),
    [
        (text([*ROWS, ["cave  TROLL", 1]]), "a.csv", "E082", 5, "used twice"),
        (text([*ROWS, [None, 1, "Beast"]]), "a.csv", "E082", 5, "no name"),
        (text([*ROWS, ["Total", 11]]), "a.csv", "E082", 5, "totals"),
        (text([*ROWS, [], ["Spells"], ["Zap", 1]]), "a.csv", "E082", 6, "heading"),
        (text([*ROWS, ["Spells"], ["Zap", 1]]), "a.csv", "W840", 5, "heading"),
        (text() + "Imp,1,Beast,1,,Small, and mean,x", "a.csv", "E082", 5, "more cells"),
        (text() + 'Imp,1,Beast,1,,"Small\nRat,1', "a.csv", "E080", 5, "never closed"),
        (text(ROWS[1:]), "a.csv", "E081", 2, "`Name`"),
        (text(with_cell("Count", 0, 6)), "a.csv", "E081", 1, "two columns"),
        (text(with_cell("Amount", 0, 1)), "a.csv", "W840", 1, "one of each card"),
        (text(with_cell("Powr", 0, 3)), "a.csv", "W840", 1, "`power`"),
        (text(with_cell("Beest", 2, 2)), "a.csv", "W840", 3, "`beast`"),
        ("", "a.csv", "E081", 1, "empty"),
        ("Name\nПещерный тролль".encode("cp1251"), "a.csv", "E080", 1, "letters would come out wrong"),
        (workbook(), "a.csv", "E080", 1, "workbook"),
        (workbook()[:900], "a.xlsx", "E080", 1, "no sound workbook"),
        (workbook(One=ROWS, Two=ROWS), "a.xlsx", "E080", 4, "`a.xlsx#One`"),
        (workbook(), "a.xlsx#Shet1", "E080", 4, "`Sheet1`"),
        (workbook(), "a.ods", "E080", 4, "`.xlsx`"),
        (
            rezipped(workbook(), b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'),
            "a.xlsx",
            "E080",
            1,
            "sound",
        ),
        ("Name\n" + "\n" * grid.MAX_ROWS + "Imp", "a.csv", "E505", grid.MAX_ROWS + 2, "rows"),
        ("Name" + "," * grid.MAX_COLUMNS + "x", "a.csv", "E505", 1, "columns"),
        ("Name\n" + "x" * 200_000, "a.csv", "E505", 2, "characters"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_is_ambiguous_or_damaged_names_its_cause(content, name, code, row, words):
    (found,) = read(content, name)[1]
    assert (found.code, found.line) == (code, row) and words in str(found)


def test_a_workbook_is_measured_before_it_is_unzipped():
    (found,) = read(rezipped(workbook(), b"</sheetData>", b" " * grid.MAX_UNZIPPED + b"</sheetData>"), "a.xlsx")[1]
    assert found.code == "E505" and "unzipped" in found.message


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["yes", "No", "TRUE"], ["true", "false", "true"]),
        (["x", "", "✓"], ["true", None, "true"]),
        (["Half-Elf", "Self", "none"], ["half_elf", "self_", "none"]),
        (["Row 1", "row 0", "ROW 2"], ["row_1", "row_0", "row_2"]),
        (["Row 1", "Wood", "Sand"], ["Odd.row_1", "Odd.wood", "sand"]),
        (["WOOD", "Stone", ""], ["wood", "Stone", None]),
        (["1; 2", "3", "None"], [["1", "2"], ["3"], []]),
        (["2", "Bonus", "bonus-1"], ["2", "bonus", "bonus-1"]),
        (["f(1, 2)", "if a:\n  b()", "end turn"], ["f(1, 2)", "if a:\n  b()", "end turn"]),
    ],
)
def test_what_a_column_holds(cells, values):
    rules = f"{RULES}params: {{bonus: 1}}\nkinds: {{Good: [wood, Stone]}}\nsetup: top(units).odd"
    found = cards(text([["Name", "Odd"], *([f"Row {n}", cell] for n, cell in enumerate(cells))]), rules=rules)
    assert [card.get("odd") for card in found.values()] == values


def test_a_declared_kind_refuses_other_words():
    (found,) = read(text(), rules=f"{RULES}kinds: {{Type: [beast, soldier, walls]}}")[1]
    assert (found.code, found.line, found.column, found.hint) == ("E083", 4, 3, "Did you mean `walls`?")


def test_headings_of_code_stay_keys_and_code_may_read_further_columns():
    from rulekit.document.sheets.delimited import read_delimited
    from rulekit.document.sheets.table import Table

    headings = ["Name", "After die(creature)", "before hurt(target, amount)", "MODIFY ATTACK(CREATURE)"]
    headings += ["On Death(victim)", "Cost (gold)", "After thoughts", "Effect"]
    uses = vocabulary.Uses()
    uses.add_code("card.on_death(me) + card.cost  # .effect")
    columns = Table(read_delimited("a.csv", text([headings]), "units"), "units", is_deck=True).columns(uses)
    keys = ["after die(creature)", "before hurt(target, amount)", "modify attack(creature)", "on_death(victim)", "cost"]
    assert [column.key.text for column in columns] == keys
    found = cards("Name,Effect,Gain,Art\nImp,me.gold += self.gain,2,imp.png", rules=f"{RULES}setup: play(units)")
    assert found == {"imp": {"label": "Imp", "effect": "me.gold += self.gain", "gain": "2"}}


def test_amounts_and_code_with_arguments_play(command, tmp_path):
    rows = [["Name", "Cost", "On death(victim)"], ["Imp", "2 Wood, 1 stone", "victim.stock[wood] += 9"]]
    (tmp_path / "sheet.csv").write_text(text([*rows, ["Rat", "stone: 3"]]))
    rules = """
        kinds: {Good: [wood, stone]}
        decks: {units: {cards: sheet.csv}}
        state: {Player: {stock: {type: int, per: Good}}}
        turn: |
          for card in units.cards:
            me.stock += card.cost
            card.on_death(me)
          win(me)
        metrics: {held: "p1.stock[wood] * 100 + p1.stock[stone]"}
    """
    done = command("simulate", "g.yaml", "-n", 1, "--backend", "interpreter", "--json", rules=rules)
    assert (done.err, done.json["metrics"]["held"]["mean"]) == ("", 1104)


def test_the_amounts_in_a_cell_replace_those_of_the_base():
    texts = {
        "base.yaml": "rulekit: 1\nkinds: {Good: [wood, stone]}\ndecks: {units: {cards: {imp: {cost: {wood: 2}}}}}\n"
        "turn: say '{imp.cost}'",
        "g.yaml": "rulekit: 1\nextends: base.yaml\ndecks: {units: {cards: [sheet.csv]}}",
        "sheet.csv": "Name,Cost\nimp,3 stone\n",
    }
    document = read_document("g.yaml", Reporter(), files=Files.of(texts))
    assert plain(document.root)["decks"]["units"]["cards"] == {"imp": {"cost": {"stone": "3"}}}


@pytest.mark.parametrize(
    ("heading", "cell", "keys", "codes"),
    [
        ("After move", "me.gold += 1", ["after move"], []),
        ("After Death", "me.gold += 1", [], ["W840"]),
        ("After playtest", "too strong (maybe)", [], []),
    ],
)
def test_a_heading_that_looks_like_an_ability(heading, cell, keys, codes):
    texts = {"g.yaml": "rulekit: 1\ndecks: {units: {cards: sheet.csv}}", "sheet.csv": f"Name,{heading}\nimp,{cell}\n"}
    document = read_document("g.yaml", Reporter(), files=Files.of(texts))
    assert list(document.root.get("decks").get("units").get("cards").get("imp").entries) == keys
    assert [found.code for found in document.warnings] == codes


def test_abilities_play_from_their_columns(command, tmp_path):
    rows = [["Name", "Attack", "Modify Attack(Creature)", "before hurt(amount)", "After turn"]]
    rows += [
        ["Drummer", 1, "value + 10 if creature != self else value"],
        ["Guard", 2, None, "amount -= 1", "wounds += 100"],
    ]
    (tmp_path / "sheet.csv").write_text(text(rows))
    rules = """
        decks: {units: {cards: sheet.csv, active: Player.army}}
        state: {game: {wounds: int}, Player: {army: {hand: units}}}
        functions: {hurt(amount): wounds += amount}
        setup: move_all(units, p1.army)
        turn: hurt(sum(card.attack for card in me.army))
        end: {when: "true"}
        metrics: {total: wounds}
    """
    done = command("simulate", "g.yaml", "-n", 1, "--backend", "interpreter", "--json", rules=rules)
    assert (done.err, done.json["metrics"]["total"]["mean"]) == ("", 1 + 12 - 1 + 100)


def test_names():
    names = ["King's Road", "Strike+", "7 Up", "For", "Ünder – Tow!", "山 の 神"]
    assert [*map(vocabulary.member_name, names)] == [
        "kings_road",
        "strike_plus",
        "_7_up",
        "for_",
        "ünder_tow",
        "山_の_神",
    ]
    assert KEYWORDS <= vocabulary.RESERVED


def test_variants_and_set_change_add_and_replace():
    more = "Name,Type,Power\nImp,Demon,2\nCave Troll,,9"
    head = "rulekit: 1\nextends: base.yaml\ndecks: {units: {cards: "
    given = {"base_yaml": RULES, "more_csv": more}
    added = cards(text(), rules=head + "[more.csv, joker]}}", **given)
    assert list(added) == [*CARDS, "imp", "joker"] and added["cave_troll"] == CARDS["cave_troll"] | {"power": "9"}
    assert list(cards(text(), rules=head + "more.csv}}", **given)) == ["imp", "cave_troll"]
    assert list(cards(text(), rules=head + "{old_gate: null}}}", **given)) == ["cave_troll", "sky_scout"]
    overrides = {"decks.units.cards": "more.csv", "decks.units.cards.imp": "7"}
    assert cards(text(), overrides=overrides, **given)["imp"]["count"] == "7"
    assert cards("Name,Rarity\nImp,3", overrides={"metrics.rare": "top(units).rarity"})["imp"]["rarity"] == "3"


def test_the_sheet_of_a_part_uses_the_kinds_of_the_game():
    game = "rulekit: 1\ninclude: part.yaml\nkinds: {Keyword: [haste, flying]}"
    document, found = read(text(), rules=game, part_yaml=RULES)
    assert (found, list(document.root.get("kinds").entries)) == ([], ["Keyword", "Type"])


def test_a_kind_from_a_sheet():
    document, found = read(
        "Name,Count,Speed\nScout,2,3", rules="rulekit: 1\nkinds: {Role: sheet.csv}\nturn: scout.speed"
    )
    assert (found, plain(document.root)["kinds"]) == ([], {"Role": {"scout": {"label": "Scout", "speed": "3"}}})


def test_show_replays_and_pickles_need_no_sheet(command, tmp_path):
    (sheet := tmp_path / "sheet.xlsx").write_bytes(workbook())
    done = command("run", "g.yaml", "--seed", 1, "--save", "g.json", "--json", rules=RULES.replace(".csv", ".xlsx"))
    assert command("validate", "g.yaml", "--strict").status == 0
    (tmp_path / "shown.yaml").write_text(command("show", "g.yaml").out, encoding="utf-8")
    pickled = pickle.dumps(rulekit.load("g.yaml", backend="interpreter"))
    sheet.unlink()
    result = done.json["result"]
    assert command("replay", "g.json", "--json").json["result"] == result
    assert command("run", "shown.yaml", "--seed", 1, "--json").json["result"] == result
    assert list(pickle.loads(pickled).start(1).result.winners) == result["winners"]
    assert "no sheet called `sheet.xlsx`" in command("run", "g.yaml").err


def test_a_mistake_in_code_is_shown_in_its_cell(command, tmp_path):
    (tmp_path / "sheet.csv").write_text('Name,Effect\nImp,pass\nRat,"pass\nwin(mee)"')
    said = command("validate", "g.yaml", rules="decks: {units: {cards: sheet.csv}}\nturn: play(units)").out
    assert "--> sheet.csv:3:2 (row 3, column B: Effect)\n  |\n3 | win(mee)\n  |     ^^^\n" in said


@pytest.mark.parametrize("code", ["E080", "E081", "E082", "E083", "W840"])
def test_a_page_about_sheets(code):
    page = explain.page(code)
    assert ([found.code for found in read(page.mistake)[1]], read(page.fix)[1]) == ([code], [])


def test_a_range_in_a_cell_is_warned_of(command, tmp_path):
    (tmp_path / "sheet.csv").write_text(text(with_cell("2-4")), encoding="utf-8")
    (found,) = command("validate", "g.yaml", "--json", rules=RULES).json["diagnostics"]
    assert (found["code"], found["file"], found["line"], found["column"]) == ("W812", "sheet.csv", 2, 4)


def check_mutant(seed):
    chance = random.Random(seed)
    odd = [
        "",
        "[",
        "[]",
        "{}",
        ",",
        "'",
        "_",
        "1" * 30,
        "a, 1",
        "2 wood",
        "²",
        "٣",
        "İ",
        "\u200d",
        "null",
        "-",
        "x",
        "each",
    ]
    rows = [[chance.choice(odd) if chance.random() < 0.1 else cell for cell in row] for row in ROWS]
    content = bytearray(text(rows).encode())
    for _ in range(seed % 3):
        content[chance.randrange(len(content))] = chance.choice(b'",;\n\t\xe9=#')
    document, found = read(bytes(content))
    assert all(str(each) and each.hint for each in found)
    if all(each.severity == "warning" for each in found):
        assert read("", rules=dump(document))[1] == []


def test_damaged_sheets_give_errors_and_never_a_traceback():
    for seed in range(200):
        check_mutant(seed)
