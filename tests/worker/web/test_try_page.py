"""Try it, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.worker.web.browsing import held, open_page, pass_time, press_button, unreachable, wait_until
from unslang import rules


@pytest.fixture
def attempt(page, http):
    open_page(page, http, "/try")

    def type_in(text, lang=""):
        page.get_by_label("Language").select_option(lang)
        page.get_by_label("A post").fill(text)

    return type_in


def test_a_chosen_language_holds_and_a_decision_is_saved_for_it(page, http, attempt):
    text = "aku nak pergi dengan kawan sebab zorblax tak ada kat sini"
    assert http.post("/v1/explain", json={"text": text, "lang": "en"}).json()["result"]["lang"] != "en"
    for lang, name in (("en", "English"), ("ms", "Malay"), ("id", "Indonesian")):
        attempt(text, lang)
        expect(page.locator(".panel").first).to_contain_text(f"{name} {lang} ·")
    attempt("tak ada uang lg utk mkn zorblax", "id")
    expect(page.locator(".marked")).to_contain_text("uang")
    expect(page.locator(".panel").first).to_contain_text("pack id")
    press_button(page, "zorblax")
    page.keyboard.type("taman\n")
    expect(page.locator(".normalized")).to_contain_text("taman")
    assert http.get("/v1/dictionary/id/zorblax").json()["decision"] == {"action": "fallback", "to": "taman"}
    assert page.evaluate("document.activeElement !== document.body")


def test_no_old_result_stays_while_the_server_hangs_and_the_page_tries_again(page, attempt):
    expect(page.locator(".normalized")).to_be_visible()
    with held(page, "/v1/explain"):
        attempt("first of all")
        pass_time(page, 2)
        expect(page.locator(".notice.error")).to_have_text("Waiting for the server…")
        expect(page.locator(".panel:visible")).to_have_count(0)
    expect(page.locator(".normalized")).to_have_text("first of all")
    with unreachable(page):
        page.get_by_label("A post").fill("second of all")
        expect(page.locator(".notice.error")).to_contain_text("does not answer")
    pass_time(page, 2)
    expect(page.locator(".normalized")).to_have_text("second of all")


def test_the_post_outlasts_a_reload_and_a_language_without_a_pack_is_named(page, attempt):
    text = "ich habe heute leider überhaupt keine Zeit für dich und deine Freunde"
    attempt(text)
    page.reload()
    expect(page.locator(".normalized")).to_have_text(text)
    expect(page.locator(".panel").first).to_contain_text("no pack for this language")
    expect(page.locator(".panel").first).to_contain_text("German")


def test_a_malay_post_gets_a_reason_for_its_pattern_and_no_kannada(page, attempt):
    attempt("naanu chennagiddini", "kn-Latn")
    expect(page.locator(".native")).to_be_visible()
    attempt("dia beli kerusi2 itu semalam", "ms")
    expect(page.locator("tr", has_text="pattern")).to_contain_text("ways to shorten words")
    expect(page.locator(".native, .gloss")).to_have_count(0)


def test_every_rule_has_a_reason():
    names = {name for key, name in vars(rules).items() if key.isupper() and isinstance(name, str)}
    assert set(rules.REASONS) == names


def test_a_chosen_spelling_outlasts_typing_on_either_side(page, attempt):
    script = page.get_by_label("Script", exact=True)
    script.focus()
    script.select_option("kn")
    expect(page.locator(".native")).to_be_visible()
    expect(script).to_be_focused()
    attempt("kali")
    page.get_by_role("group", name="Spellings of kali").get_by_role("button", name="ಕಳಿ").click()
    attempt("guru kali guru")
    expect(page.locator(".native")).to_have_text("ಗುರು ಕಳಿ ಗುರು")


def test_english_is_glossed_even_with_indian_names(page, attempt):
    attempt("welcome Ravi Kumar")
    expect(page.locator(".gloss .muted")).to_have_text(["welcome", "Ravi", "Kumar"])
    page.get_by_label("Script", exact=True).select_option("te")
    attempt("good morning to my friend")
    wait_until(page, lambda: "శుభోదయంgood morning" in page.locator(".gloss .piece").all_text_contents())
