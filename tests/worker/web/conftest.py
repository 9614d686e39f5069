import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.worker.dictionary.support import client, redis_server, settings  # noqa: F401
from tests.worker.web.browsing import current, enqueue, open_page
from tests.worker.web.support import served_here


@pytest.fixture
def http(settings, normalizer):  # noqa: F811
    with served_here(settings, normalizer) as http:
        yield http


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("no chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def window(browser):
    """Shared, since a tab costs half as much. Each test's server is a new origin, with empty storage."""
    with browser.new_context() as context:
        context.clock.install()
        context.new_page()  # Keeps the window open between tests.
        yield context


@pytest.fixture
def page(window):
    """A tab that fails its test on a script error, or on anything that the content policy had to block."""
    faults = []
    with window.new_page() as page:
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        # Chromium takes a moment to start intercepting, in which a test's own route would miss requests.
        page.route("**/nothing", lambda route: route.abort())
        yield page
        page.unroute_all(behavior="ignoreErrors")
    window.set_offline(False)
    assert faults == []


@pytest.fixture
def queue_of(page, http, settings):  # noqa: F811
    def show(*queued, path="/queue"):
        enqueue(settings, *queued)
        open_page(page, http, path)
        expect(current(page)).to_be_visible()

    return show
