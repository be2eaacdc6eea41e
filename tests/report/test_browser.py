"""The pages in headless Chromium. `visit` fails any test whose page makes a request or logs trouble."""

from base64 import b64decode
from functools import cache
from xml.etree import ElementTree

import pytest
from pages import ODD, ODD_GAME, bundled, compared, finished
from support import game_from

from rulekit.report.board import board_svg
from rulekit.report.simulation import simulation_page


@cache
def odd_page(kind):
    game = game_from(ODD_GAME)
    if kind == "simulation":
        return simulation_page(finished(game, 60), ODD)
    games = [game, game_from(ODD_GAME, long=6)]
    return compared(games, ["$a$ <b>", ODD], "$a$ <b>" if kind == "sweep" else None)


@cache
def hugo_report():
    return simulation_page(finished(bundled("hugo"), 40), "rulekit simulate hugo")


def open_all(page):
    page.evaluate("document.querySelectorAll('details').forEach((one) => { one.open = true; })")


def assert_fits(page):
    open_all(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize("kind", ["simulation", "comparison", "sweep"])
def test_text_stays_text(visit, kind):
    page = visit(odd_page(kind), width=320)
    assert page.locator("h1").inner_text() == ODD
    assert page.title().startswith(ODD)
    assert page.locator("b, #bold, #slant").count() == 0
    assert page.locator("script").count() == 0
    assert_fits(page)
    assert page.locator("pre").inner_text() == ODD
    sources = page.eval_on_selector_all("img", "(all) => all.map((one) => one.src)")
    labels = {
        text.strip() for one in sources for text in ElementTree.fromstring(b64decode(one.split(",")[1])).itertext()
    }
    assert "p1" in labels
    assert kind == "simulation" or "$a$ <b>" in labels


def test_a_report_leads_with_findings_and_has_every_part(visit):
    page = visit(hugo_report())
    assert page.locator("h2").all_inner_texts() == [
        "Findings",
        "Win rate by seat",
        "Length and other metrics",
        "Turns with a real choice",
        "Where play happens",
        "Settings",
        "Assumptions",
        "To make this page again",
    ]
    assert page.locator(".findings").bounding_box()["y"] < 500
    assert page.get_by_text("The rulebook does not show the spinners.").count() == 1
    assert page.evaluate("[...document.images].every((one) => one.naturalWidth > 0 && one.alt.length > 10)")
    ids = page.eval_on_selector_all("[id]", "(all) => all.map((one) => one.id)")
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("width", [320, 700, 1280])
def test_no_table_cuts_a_number(visit, width):
    for text in (hugo_report(), odd_page("sweep")):
        page = visit(text, width=width)
        assert_fits(page)
        assert page.evaluate(
            "[...document.querySelectorAll('.table')].every((one) => one.scrollWidth <= one.clientWidth)"
        )


@pytest.mark.slow
def test_all_of_a_drawing_lies_inside_it(visit):
    page = visit(board_svg(bundled("fabulantis")._rules.model), name="board.svg")
    assert page.evaluate("""() => {
        const [drawn, frame] = [document.rootElement.getBBox(), document.rootElement.viewBox.baseVal];
        return drawn.x >= 0 && drawn.y >= 0 && drawn.width <= frame.width + 0.1 && drawn.height <= frame.height + 0.1;
    }""")
