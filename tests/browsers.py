"""Fixtures for tests in a real browser."""

import shutil

import pytest

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("the pages are tested in Chromium, and there is no `chromium` on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=path, args=_QUIET)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page's text as a file. The test fails if the page asks for anything else, or logs any trouble."""
    context = browser.new_context(offline=True, reduced_motion="reduce")
    troubles = []

    def open_page(text, width=1280, name="page.html", anchor=""):
        file = tmp_path / name
        file.write_text(text, encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        own = (file.as_uri(), "data:")
        page.on("request", lambda request: request.url.startswith(own) or troubles.append(request.url))
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on("console", lambda message: troubles.append(message.text))
        page.goto(file.as_uri() + anchor)
        return page

    yield open_page
    context.close()
    assert troubles == []
