"""Chromium, through Playwright."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]

# The labels of a page's charts that lie on another label, or reach out of their chart.
CLASHES = """[...document.querySelectorAll("svg.chart")].flatMap((chart) => {
  const texts = [...chart.querySelectorAll("text")];
  const [frame, ...boxes] = [chart, ...texts].map((each) => each.getBoundingClientRect());
  const meets = (a) => (b) =>
    Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 1;
  const leaves = (a, b) =>
    Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom) > 1;
  return texts
    .filter((_, at) => leaves(boxes[at], frame) || boxes.slice(0, at).some(meets(boxes[at])))
    .map((text) => text.textContent);
})"""


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright is open, its event loop is running."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium or "chromium", args=_QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """Fails the test if the page has an error, opens a dialog or asks the network for anything."""
    problems = []
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda each: each.url.startswith(local) or problems.append(each.url))
        yield page
    assert not problems
