"""Opens reports in the system's Chromium, or in the browser that HARARY_CHROMIUM names."""

import os

import pytest

import needs
from report.pages import Report

USUAL_NAMES = ("chromium", "chromium-browser", "google-chrome")
PHONE_WIDTH = 360


@pytest.fixture(scope="module")
def browser():
    names = filter(None, [os.environ.get("HARARY_CHROMIUM"), *USUAL_NAMES])
    executable = needs.program(*names, hint="install it, or set HARARY_CHROMIUM")
    playwright = needs.module("playwright.sync_api")
    with (
        playwright.sync_playwright() as driver,
        driver.chromium.launch(executable_path=executable) as browser,
    ):
        yield browser


def opened(browser, folder):
    """The page at a phone's width, and all that it logged, raised or asked for beyond itself."""
    address, trouble = Report(folder).path.as_uri(), []
    page = browser.new_page(viewport={"width": PHONE_WIDTH, "height": 720}, offline=True)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error.message))
    page.on("request", lambda request: trouble.append(request.url))
    page.goto(address, wait_until="load")
    return page, [each for each in trouble if each != address and not each.startswith("data:")]


@pytest.mark.parametrize("folder", ["awkward_folder", "large_folder"])
def test_the_page_loads_by_itself_and_fits_a_phone(browser, request, folder):
    page, trouble = opened(browser, request.getfixturevalue(folder))
    assert trouble == []
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) >= 6 and all(widths)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH


def test_markup_in_ids_shows_as_text(browser, awkward_folder):
    page, _ = opened(browser, awkward_folder)
    for text in ("<img src=x onerror=f()>", "<script>h()</script>", "<img src=x onerror=g()>.parquet"):
        assert page.get_by_text(text, exact=True).first.is_visible()
    assert page.locator("script, [onerror], img:not([src^='data:'])").count() == 0


def test_a_window_opens_to_its_members_and_the_flow_has_a_phones_width(browser, yearly_folder):
    page, trouble = opened(browser, yearly_folder)
    members = page.locator("details").first.get_by_text("<i>Eve</i>", exact=True)
    assert not members.is_visible()
    page.locator("summary").first.click()
    assert members.is_visible() and trouble == []
    assert 0 < page.evaluate("document.images[0].naturalWidth") < 500
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH
