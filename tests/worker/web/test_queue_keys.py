"""The queue in real Chromium: a key decides the word that was on screen, once."""

from playwright.sync_api import expect

from tests.worker.web.browsing import (
    MANY,
    current,
    held,
    own_entries,
    slow_down,
    version,
    wait_until,
    words,
)


def test_each_key_decides_one_word_however_fast_they_come(page, http, queue_of):
    queue_of("beutifull", "aorp", "borp", "corp", "dorp", "eorp", "forp")
    suggestion = http.get("/v1/queue").json()["words"][0]["suggestions"][0]["to"]
    slow_down(page, 150)
    page.get_by_placeholder("Your name").fill("Zoë")
    page.keyboard.type("\n1wnisrsleep\n")
    expect(words(page)).to_have_text(["forp"])
    decided = {"beutifull": suggestion, "aorp": "word", "borp": "name", "corp": "ignore"}
    wait_until(page, lambda: own_entries(http) == decided | {"eorp": "sleep"})
    fallbacks = http.get("/v1/dictionary?origin=own&action=fallback").json()["entries"]
    assert [entry["word"] for entry in fallbacks] == ["beutifull", "eorp"]
    page.keyboard.type("uu")
    expect(words(page)).to_have_text(["dorp", "eorp", "forp"])
    assert own_entries(http) == decided
    assert {change["author"] for change in http.get("/v1/history").json()["changes"]} == {"Zoë"}


def test_no_key_overrules_the_pack_without_saying_so(page, http, queue_of):
    queue_of("ur", "zorp")
    expect(page.locator(".row").first).to_contain_text("you're")
    page.keyboard.press("n")
    expect(page.locator("dialog")).to_contain_text("no longer replace “ur”")
    page.keyboard.press("Escape")
    page.keyboard.press("e")
    page.keyboard.type("your\n")
    expect(page.locator("dialog .warning")).to_contain_text("""also stands for "you're\"""")
    assert own_entries(http) == {}
    page.keyboard.press("Enter")
    expect(words(page)).to_have_text(["zorp"])
    assert http.get("/v1/dictionary/en/ur").json()["decision"] == {"action": "replace", "to": "your"}
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_have_text("Undone: ur.")
    page.keyboard.press("i")
    wait_until(page, lambda: own_entries(http))
    assert http.get("/v1/dictionary/en/ur").json()["decision"] == {"action": "fallback", "to": "ur"}


def press_as_the_dialog_closes(page, key):
    """Before the browser's next frame, which a real key only manages on a busy machine."""
    page.locator("dialog").evaluate(
        """(dialog, key) => {
            const event = new KeyboardEvent("keydown", { key, bubbles: true });
            new MutationObserver(async () => {
                for (let turn = 0; turn < 20; turn++) await null; // The page's own promises settle first.
                document.activeElement.dispatchEvent(event);
            }).observe(dialog, { attributeFilter: ["open"] });
        }""",
        key,
    )


def test_a_key_straight_after_a_dialog_is_not_lost(page, queue_of):
    queue_of("aorp", "borp")
    page.keyboard.type("esleep")
    expect(page.locator("dialog ins").first).to_be_visible()
    press_as_the_dialog_closes(page, "u")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_have_text("Undone: aorp.")


def test_a_key_straight_after_a_confirmation_goes_to_the_next_word(page, http, queue_of):
    queue_of("ur", "zorp")
    page.keyboard.press("n")
    press_as_the_dialog_closes(page, "w")
    page.keyboard.press("Enter")
    wait_until(page, lambda: own_entries(http) == {"ur": "name", "zorp": "word"})


def test_a_double_click_decides_and_undoes_one_word(page, http, queue_of):
    queue_of("aorp", "borp", "corp", "dorp")
    page.keyboard.press("w")
    page.get_by_role("button", name="Name").dblclick(delay=60)
    expect(page.locator("#toast")).to_contain_text("borp")
    page.get_by_role("button", name="Undo").dblclick(delay=60)
    expect(words(page)).to_have_text(["borp", "corp", "dorp"])
    assert (own_entries(http), version(http)) == ({"aorp": "word"}, 3)
    expect(page.locator("#errors")).to_be_empty()


def test_no_key_decides_while_an_undo_is_on_its_way(page, http, queue_of):
    queue_of("aorp", "borp")
    page.keyboard.press("w")
    with held(page, "/undo"):
        page.keyboard.type("un")
    expect(current(page)).to_have_text("aorp")
    assert (own_entries(http), version(http)) == ({}, 2)


def test_after_a_wheel_scroll_a_key_first_shows_its_word(page, http, queue_of):
    queue_of(*MANY[:25])
    page.mouse.move(600, 300)
    page.mouse.wheel(0, 1200)
    expect(current(page)).not_to_be_in_viewport()
    page.keyboard.press("w")
    expect(current(page)).to_be_in_viewport(ratio=1)
    shown = current(page).text_content()
    page.keyboard.press("n")
    wait_until(page, lambda: own_entries(http))
    assert own_entries(http) == {shown: "name"}


def test_a_key_goes_to_the_focused_word(page, http, queue_of):
    queue_of("zorp", "beutifull")
    page.locator(".row").last.get_by_role("button").first.focus()
    page.keyboard.press("n")
    assert wait_until(page, lambda: own_entries(http)) == {"beutifull": "name"}


def test_a_key_never_goes_past_a_selection(page, http, queue_of):
    queue_of("zorp", "beutifull", "tomorow")
    for _ in range(20):
        if current(page).text_content() == "zorp":
            page.keyboard.press("Tab")
    expect(current(page)).to_have_text("beutifull")
    page.keyboard.type("x1")
    expect(page.locator("#toast")).to_contain_text("for one word")
    page.locator("footer").get_by_role("button", name="Name").click()
    assert wait_until(page, lambda: own_entries(http)) == {"beutifull": "name"}


def test_no_key_reaches_the_old_list_while_a_search_loads(page, http, queue_of):
    queue_of("aorp", "zorp")
    with held(page, "/v1/queue.*search=z") as searches:
        page.keyboard.type("/zo\n")
        wait_until(page, lambda: searches)
        page.keyboard.press("w")
    expect(words(page)).to_have_text(["zorp"])
    # Saves keep their order, so once this one is in, any earlier one is too.
    page.keyboard.press("n")
    wait_until(page, lambda: "zorp" in own_entries(http))
    assert own_entries(http) == {"zorp": "name"}


def test_a_menu_gives_the_keys_back(page, http, queue_of):
    queue_of("zorp")
    page.get_by_label("Order").focus()
    page.keyboard.press("ArrowDown")
    page.wait_for_url("**sort=growth")
    expect(current(page)).to_be_visible()
    page.keyboard.press("n")
    wait_until(page, lambda: own_entries(http) == {"zorp": "name"})


def test_a_held_key_decides_one_word(page, http, queue_of):
    queue_of("aorp", "borp", "corp")
    page.get_by_role("button", name="Valid word").focus()
    for key in ("Enter", "n"):
        for _ in range(3):
            page.keyboard.down(key)
        page.keyboard.up(key)
    expect(page.locator("#toast")).to_contain_text("borp")
    assert own_entries(http) == {"aorp": "word", "borp": "name"}
