"""The kit to print, and the looks that it shares with the table."""

import io
import random
import re

import pytest
from pages import ODD, ODD_GAME
from support import rules_text

import rulekit

PIXEL = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><rect width="1" height="1" fill="%s"/></svg>'
ARMY = """
    decks:
      army:
        cards:
          imp: {count: 4, label: Cinder Imp, cost: 1, attack: 2, doc: It bites.}
          troll: {count: 7, cost: 5, attack: 4}
          wisp: {count: 2}
    state: {Player: {hand: {hand: army}}}
    turn: draw(army, me.hand)
    end: {when: len(army) == 0, rank: sum(c.cost + c.attack for c in me.hand)}
"""


def fronts(html):
    return "".join(re.findall(r'<section class="sheet fronts".*?</section>', html, re.DOTALL))


def test_every_copy_is_written_out_with_no_script(command, tmp_path):
    done = command("print", "g.yaml", "-o", "kit.html", "--json", rules=ARMY)
    html = (tmp_path / "kit.html").read_text(encoding="utf-8")
    assert (done.json["cards"], done.json["sheets"], done.json["warnings"]) == (13, 2, [])
    assert (fronts(html).count("It bites."), fronts(html).count(">Troll<"), html.count('"face back')) == (4, 7, 13)
    assert "<script" not in html and "4 × Cinder Imp" in html and "draw(army, me.hand)" in html


def test_the_text_of_a_sheet_is_on_its_cards(command, tmp_path):
    (tmp_path / "cards.csv").write_text("Name,Count,Cost,Text\nCave Troll,2,5,It sleeps by day.\n")
    command("print", "g.yaml", "-o", "kit.html", rules="decks: {army: {cards: cards.csv}}\nturn: end game")
    assert fronts((tmp_path / "kit.html").read_text(encoding="utf-8")).count("It sleeps by day.") == 2


def test_only_what_has_changed_is_printed(command, tmp_path):
    (tmp_path / "old.yaml").write_text(rules_text(ARMY))
    command("run", "old.yaml", "--save", "old.json")
    new = ARMY.replace("attack: 2", "attack: 3").replace("count: 7", "count: 9").replace("wisp", "# wisp")
    for old in ("old.yaml", "old.json"):
        done = command("print", "g.yaml", "-o", "kit.html", "--since", old, "--json", rules=f"{new}    name: old")
        assert done.json["changes"] == [
            "Cinder Imp: take out 4 and put in 4 new.",
            "Troll: put in 2 new.",
            "Wisp: take out 2.",
        ]
        assert done.json["cards"] == 6 and "draw(army" not in (tmp_path / "kit.html").read_text(encoding="utf-8")
    assert "Nothing that is printed has changed" in rulekit.print_kit("hugo", since="hugo")
    assert 'class="board"' in rulekit.print_kit("hugo_short", since="hugo")


def test_pictures_come_only_from_the_games_folder(command, tmp_path):
    (art := tmp_path / "game" / "art").mkdir(parents=True)
    (art / "Cinder Imp.svg").write_text(PIXEL % "red")
    (tmp_path / "private.svg").write_text(PIXEL % "blue")
    (art / "wisp.svg").symlink_to(tmp_path / "private.svg")
    looks = "looks: {army: {pictures: art}, troll: {picture: ../private.svg, colour: bleu}, trol: {symbol: T}}"
    (tmp_path / "game" / "g.yaml").write_text(rules_text(ARMY) + looks)
    done = command("print", "game/g.yaml", "-o", "kit.html")
    html = (tmp_path / "kit.html").read_text(encoding="utf-8")
    assert (html.count("data:image/svg+xml"), fronts(html).count("picture-0")) == (1, 4)
    assert all(text in done.err for text in ("must lie in the folder", "Did you mean `blue`?", "Did you mean `troll`?"))
    assert [found.code for found in rulekit.validate("game/g.yaml")] == ["W830"] * 3


def test_wrong_usage_is_explained(command):
    assert "`-o kit.html`" in command("print", "pig", "-o", "kit.pdf").err
    assert (
        "10,000 cards" in command("print", "g.yaml", "-o", "k.html", rules=ARMY.replace("count: 7", "count: 9999")).err
    )


def test_text_stays_text_on_paper(visit, tmp_path):
    (tmp_path / "odd.yaml").write_text(rules_text(ODD_GAME), encoding="utf-8")
    page = visit(rulekit.print_kit(tmp_path / "odd.yaml"))
    assert page.locator("h1").inner_text() == ODD and page.locator("b, #bold, #slant, script").count() == 0


@pytest.mark.parametrize("size", ["poker", "mini"])
def test_text_that_does_not_fit_gets_a_warning(visit, command, tmp_path, size):
    picker, words = random.Random(1), ["When", "this", "creature", "dies,", "draw", "a", "card", "MAXIMUM", "power."]
    texts = [" ".join(picker.choices(words, k=length)) for length in range(3, 330, 12)]
    cards = "".join(f"      c{n}: {{cost: 1, life: 2, doc: '{text}'}}\n" for n, text in enumerate(texts))
    rules = f"looks: {{pack: {{size: {size}}}}}\nturn: end game\ndecks:\n  pack:\n    cards:\n{cards}"
    done = command("print", "g.yaml", "-o", "kit.html", "--json", rules=rules)
    warned = {int(re.search(r"`c(\d+)`", one["message"])[1]) for one in done.json["warnings"]}
    page = visit((tmp_path / "kit.html").read_text(encoding="utf-8"))
    cut = page.eval_on_selector_all(
        ".fronts .text", "(all) => all.map((one) => one.scrollHeight > one.clientHeight + 1)"
    )
    assert {len(texts) - 1} <= {n for n, is_cut in enumerate(cut) if is_cut} <= warned
    assert min(warned) > 3 and texts[-1] in page.locator("article").inner_text()


@pytest.mark.parametrize(("paper", "paper_width"), [("A4", 210), ("Letter", 215.9)])
def test_a_poker_card_has_its_true_size_in_a_pdf(visit, tmp_path, paper, paper_width):
    pypdf = pytest.importorskip("pypdf")
    (tmp_path / "g.yaml").write_text(rules_text(ARMY))
    pages = pypdf.PdfReader(io.BytesIO(visit(rulekit.print_kit(tmp_path / "g.yaml")).pdf(format=paper))).pages

    def cards_on(page):
        boxes = set()

        def look(operator, operands, matrix, _):
            if operator == b"re":
                x, _, width, height = (float(value) * abs(matrix[0]) * 25.4 / 72 for value in operands)
                if 60 < width < 67 and 85 < height < 92:
                    boxes.add((x + matrix[4] * 25.4 / 72, width, height))

        page.extract_text(visitor_operand_before=look)
        return sorted(box for box in boxes if box[1:] == pytest.approx((63.5, 88.9), abs=0.1))

    assert len(pages) == 5
    lefts = [box[0] for box in cards_on(pages[0])]
    assert (lefts[0], lefts[-1]) == pytest.approx((paper_width / 2 - 95.25, paper_width / 2 + 31.75), abs=0.4)


def test_a_part_that_turns_is_printed_apart_at_the_boards_scale(visit):
    page = visit(rulekit.print_kit("fabulantis"))
    board, discs = page.locator(".part .board").first, page.locator(".discs .board")
    assert discs.count() == 6 and board.locator(".space").count() == 109 - 6 * 5
    disc = discs.nth(2)
    assert disc.locator(".space").count() == 5 and "Table 2" in disc.text_content()
    # Each field of a turntable has a way to the rim, and four ways lead up to each rim.
    assert [one.locator(".path[data-state=open]").count() for one in (disc, board)] == [5, 6 * 4]
    scale = "(one) => Math.hypot(one.getScreenCTM().a, one.getScreenCTM().b)"
    assert disc.evaluate(scale) == pytest.approx(board.evaluate(scale), rel=0.005)


@pytest.mark.slow
def test_a_card_is_not_printed_again_for_its_place_or_for_a_picture_that_a_saved_game_lacks(command, tmp_path):
    (tmp_path / "imp.svg").write_text(PIXEL % "red")
    (tmp_path / "other.svg").write_text(PIXEL % "blue")
    old = f"{ARMY}    name: Army\n    looks: {{imp: {{picture: imp.svg}}}}\n"
    (tmp_path / "old.yaml").write_text(rules_text(old))
    command("run", "old.yaml", "--save", "old.json")

    def changes(since, rules):
        return command("print", "g.yaml", "-o", "kit.html", "--since", since, "--json", rules=rules).json["changes"]

    longer = old.replace("          imp:", "          ant: {count: 1}\n          imp:")
    assert changes("old.yaml", longer) == changes("old.json", longer) == ["Ant: put in 1 new."]
    assert changes("old.yaml", old.replace("imp.svg", "other.svg")) == ["Cinder Imp: take out 4 and put in 4 new."]
    assert changes("old.json", old.replace("{imp:", "{wisp: {colour: red}, imp:")) == [
        "Wisp: take out 2 and put in 2 new."
    ]
