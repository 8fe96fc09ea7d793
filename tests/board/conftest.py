from contextlib import ExitStack

import httpx
import pytest

from headrace.board import serving
from tests.needs import need


@pytest.fixture
def link(factory):
    """The board of a factory with one product, `shop`. The test runs the jobs."""
    factory.product(checks=["true"])
    with serving(lambda: factory.context, 0) as made:
        yield made


@pytest.fixture
def stranger(link):
    with httpx.Client(base_url=link.partition("/?")[0], trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture
def api(link):
    address, _, token = link.partition("/?token=")
    headers = {"authorization": f"Bearer {token}"}
    with httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running on the tests' thread."""
    chromium = need("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=["--no-proxy-server"])
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A fault in a script, or a breach of the content security policy, fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    faults = []
    with ExitStack() as stack:
        opened = stack.enter_context(browser.new_context()).new_page()
        opened.set_default_timeout(60_000)
        opened.on("pageerror", lambda error: faults.append(error.message))
        opened.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield opened
    assert not faults
