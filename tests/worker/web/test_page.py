"""Reaching the page, in real Chromium: through a proxy, with a token, and from other sites."""

import dataclasses

from playwright.sync_api import expect

from scripts.servers import Certificate
from tests.worker.web.browsing import (
    enqueue,
    open_page,
    own_entries,
    pass_time,
    tls_proxy,
    unreachable,
    words,
)
from tests.worker.web.support import served_here

TOKEN = "a-token-for-these-tests"


def test_a_reviewer_signs_in_and_works_behind_a_tls_proxy(browser, settings, normalizer, tmp_path):
    enqueue(settings, "aorp", "borp")
    login = {"username": "ana", "password": TOKEN}
    with (
        served_here(settings, normalizer, token=TOKEN) as http,
        tls_proxy(Certificate.create(tmp_path), http.base_url.port) as (address, down),
        browser.new_context(ignore_https_errors=True, http_credentials=login) as context,
    ):
        http.auth = ("", TOKEN)
        page = context.new_page()
        page.goto(f"{address}/queue")
        expect(words(page)).to_have_count(2)
        down.set()
        page.keyboard.press("w")
        expect(page.locator("#errors")).to_contain_text("No answer (aorp)")
        down.clear()
        page.keyboard.press("w")
        expect(page.locator("#toast")).to_contain_text("Saved: aorp")
        page.get_by_role("link", name="History").click()
        expect(page.locator(".changes > li")).to_contain_text("ana")
        page.get_by_role("link", name="Try it").click()
        page.get_by_label("A post").fill("😀 this is gr8")
        expect(page.locator(".marked del")).to_have_text(["gr8"])
        assert (own_entries(http), page.url) == ({"aorp": "word"}, f"{address}/try")


def test_a_refused_sign_in_says_what_to_do(browser, settings, normalizer):
    login = {"username": "ana", "password": "wrong"}
    with (
        served_here(settings, normalizer, token=TOKEN) as http,
        browser.new_context(http_credentials=login) as tab,
    ):
        page = tab.new_page()
        open_page(page, http, "/queue")
        expect(page.get_by_role("heading")).to_have_text("Not signed in")


def test_the_page_works_without_browser_storage_and_after_a_first_request_fails(page, http, settings):
    enqueue(settings, "zorp")
    page.add_init_script("""for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, {get() { throw new DOMException("", "SecurityError"); }})""")
    with unreachable(page):
        open_page(page, http, "/queue")
        expect(page.locator("#problem")).to_contain_text("does not answer")
    pass_time(page, 3)
    expect(words(page)).to_have_text(["zorp"])
    page.get_by_placeholder("Your name").fill("ana")
    page.keyboard.type("\nw")
    expect(page.locator("#toast")).to_contain_text("Saved")
    assert http.get("/v1/dictionary/en/zorp").json()["author"] == "ana"
    open_page(page, http, "/try")
    expect(page.locator(".normalized")).to_be_visible()


def test_without_redis_the_queue_says_how_to_get_one(page, settings, normalizer):
    with served_here(dataclasses.replace(settings, redis_url=None), normalizer) as http:
        open_page(page, http, "/")
        expect(page.get_by_role("heading")).to_have_text("No queue without Redis")
        expect(page.locator("nav [aria-current]")).to_have_text("Queue")


def test_another_site_can_link_to_the_queue_but_not_write(page, http, settings):
    enqueue(settings, "zorp")
    elsewhere = f"http://localhost:{http.base_url.port}/dashboard"
    form = f'<form method=post enctype=text/plain action="{http.base_url.join("/v1/import")}">'
    link = f'<a href="{http.base_url.join("/queue?sort=growth")}">Trending</a>'
    html = f'{link}{form}<button name="a,b">Send</button>'
    page.route(elsewhere, lambda route: route.fulfill(content_type="text/html", body=html))
    page.goto(elsewhere)
    page.get_by_text("Send").click()
    expect(page.locator("body")).to_contain_text("other sites are refused")
    page.goto(elsewhere)
    page.get_by_text("Trending").click()
    expect(words(page)).to_have_text(["zorp"])
    assert own_entries(http) == {}
