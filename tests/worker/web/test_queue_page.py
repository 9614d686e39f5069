"""The queue in real Chromium: a key decides the word that was on screen, once, and says what happened."""

import pytest
from playwright.sync_api import expect

from tests.worker.dictionary.support import crowd, decide, own_redis, replace, result, sightings
from tests.worker.web.browsing import (
    EVERYTHING,
    WRITES,
    answers_lost,
    current,
    enqueue,
    held,
    open_page,
    own_entries,
    pass_time,
    press_button,
    slow_down,
    unreachable,
    version,
    wait_until,
    words,
)
from tests.worker.web.support import served_here
from unslang import Decision
from unslang.entries import Entry
from unslang_worker.review.queue import ReviewQueue

MANY = [f"w{n:02}x" for n in range(70)]


@pytest.fixture
def queue_of(page, http, settings):
    def show(*queued, path="/queue"):
        enqueue(settings, *queued)
        open_page(page, http, path)
        expect(current(page)).to_be_visible()

    return show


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


def test_words_seen_once_wait_behind_the_first_view(page, http, settings, queue_of):
    ReviewQueue(settings).add(crowd(3))
    queue_of("zorp")
    expect(words(page)).to_have_text(["zorp"])
    expect(page.locator("#waiting")).to_have_text("1")
    press_button(page, "Show the words seen only once")
    expect(words(page)).to_have_count(4)


def test_a_second_reviewers_decision_for_all_languages_is_not_overridden(page, browser, http, queue_of):
    queue_of("beutifull", "zorp")
    with browser.new_context() as context:
        other = context.new_page()
        open_page(other, http, "/dictionary?search=beutifull")
        other.get_by_placeholder("Your name").fill("ben")
        press_button(other, "Add entry")
        other.keyboard.type("lovely")
        expect(other.locator("dialog ins").first).to_be_visible()
        other.keyboard.press("Enter")
        expect(other.locator("#toast")).to_contain_text("Saved")
    page.keyboard.press("1")
    expect(page.locator("#errors")).to_contain_text("ben has already decided 'beutifull' for all languages")
    expect(words(page)).to_have_text(["zorp"])
    assert version(http) == 1


def test_one_conflict_costs_a_bulk_selection_only_that_word(page, http, settings, queue_of):
    queue_of("aorp", "borp", "corp")
    decide(settings, replace("borp", "sleep", "*"), author="ben")
    page.keyboard.type("an")
    expect(page.locator("#toast")).to_contain_text("Saved: aorp, corp → name")
    expect(page.locator("#errors")).to_contain_text("Not saved (borp): ben")
    assert own_entries(http) == {"aorp": "name", "borp": "sleep", "corp": "name"}
    page.keyboard.press("u")
    expect(words(page)).to_have_text(["aorp", "corp"])


def test_an_undo_that_failed_is_retried_on_the_same_decision(page, http, queue_of):
    queue_of("aorp", "borp", "corp")
    page.keyboard.type("wn")
    expect(page.locator("#toast")).to_contain_text("borp")
    with unreachable(page):
        page.keyboard.type("uu")
        expect(page.locator("#errors")).to_contain_text("No answer (borp)")
        expect(page.locator("#errors")).to_contain_text("Not undone (aorp)")
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_have_text("Undone: borp.")
    assert own_entries(http) == {"aorp": "word"}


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


def test_an_undone_word_returns_to_its_place_even_if_the_list_has_it_first(page, queue_of):
    queue_of("aorp", "borp")
    page.keyboard.press("w")
    expect(page.locator("#toast")).to_contain_text("Saved")
    with held(page, "/undo") as undos:
        page.keyboard.press("u")
        wait_until(page, lambda: undos)[0].fetch()
        pass_time(page, 2)
        expect(words(page)).to_have_text(["borp", "aorp"])
    expect(words(page)).to_have_text(["aorp", "borp"])
    expect(current(page)).to_have_text("aorp")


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


def test_a_word_that_could_not_be_saved_comes_back_under_the_keys(page, http, queue_of):
    queue_of("aorp", "borp", "corp")
    page.context.set_offline(True)
    page.keyboard.press("w")
    expect(page.locator("#errors")).to_contain_text("Not saved (aorp)")
    expect(words(page)).to_have_text(["aorp", "borp", "corp"])
    page.context.set_offline(False)
    page.keyboard.press("w")
    expect(page.locator("#toast")).to_contain_text("Saved: aorp")
    expect(page.locator("#errors")).to_be_empty()
    assert own_entries(http) == {"aorp": "word"}


def test_a_failure_takes_no_letters_from_a_replacement_that_is_being_typed(page, http, queue_of):
    queue_of("aorp", "borp")
    with held(page, WRITES):
        page.keyboard.type("wrs")
        page.context.set_offline(True)
    expect(page.locator("#errors")).to_contain_text("Not saved (aorp)")
    page.context.set_offline(False)
    page.keyboard.type("win\n")
    wait_until(page, lambda: own_entries(http))
    assert own_entries(http) == {"borp": "swin"}


def test_a_save_whose_answer_is_lost_is_reported_as_saved(page, http, queue_of):
    queue_of("aorp", "borp", "corp")
    with answers_lost(page, WRITES):
        page.keyboard.press("w")
        expect(page.locator("#toast")).to_contain_text("Saved: aorp")
    with answers_lost(page, EVERYTHING):
        page.keyboard.press("n")
        expect(page.locator("#errors")).to_contain_text("No answer (borp): it may or may not be saved")
    page.keyboard.press("n")
    expect(page.locator("#toast")).to_contain_text("Saved: borp")
    with answers_lost(page, WRITES):
        page.keyboard.press("u")
        expect(page.locator("#toast")).to_have_text("Undone: borp.")
    assert (own_entries(http), version(http)) == ({"aorp": "word"}, 3)


def test_a_save_that_hangs_says_so_and_is_sent_again(page, http, queue_of):
    queue_of("aorp")
    hanging = []
    page.route("**/v1/decisions?", lambda route: hanging.append(route), times=1)
    page.keyboard.press("w")
    wait_until(page, lambda: hanging)
    pass_time(page, 2)
    expect(page.locator("#toast")).to_have_text("Saving aorp…")
    pass_time(page, 6)
    expect(page.locator("#toast")).to_contain_text("Saved: aorp")
    assert (len(hanging), version(http)) == (1, 1)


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


def test_esc_ends_a_search(page, queue_of):
    queue_of("aorp", "zorp", path="/queue?search=zo")
    page.keyboard.press("/")
    page.keyboard.press("Escape")
    expect(words(page)).to_have_text(["aorp", "zorp"])
    assert "search" not in page.url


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


def test_an_undo_puts_no_row_into_a_view_that_it_does_not_match(page, queue_of):
    queue_of("aorp", "borp", "zorp")
    page.keyboard.type("w/zo\n")
    expect(words(page)).to_have_text(["zorp"])
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_have_text("Undone: aorp.")
    expect(words(page)).to_have_text(["zorp"])


def test_scrolling_misses_no_word_whatever_colleagues_and_posts_have_moved(page, settings, queue_of):
    queue_of(*MANY)
    expect(words(page)).to_have_count(30)
    decide(settings, *(Entry("en", word, Decision("name")) for word in MANY[:10]), author="ben")
    ReviewQueue(settings).add(sightings(MANY[-1], 200))
    wait_until(page, lambda: page.mouse.wheel(0, 20_000) or words(page).count() == len(MANY))
    assert sorted(words(page).all_text_contents()) == MANY


def test_a_page_opened_on_an_empty_queue_fills(page, http, settings):
    open_page(page, http, "/queue")
    expect(page.get_by_text("No words wait")).to_be_visible()
    enqueue(settings, "zorp")
    pass_time(page, 2)
    expect(words(page)).to_have_count(1)
    enqueue(settings, *MANY[:5])
    pass_time(page, 2)
    expect(words(page)).to_have_count(6)


def test_bulk_actions_reach_every_page_of_a_search(page, http, queue_of):
    queue_of("other", *MANY[:45], path="/queue?search=x")
    page.keyboard.type("an")
    expect(words(page)).to_have_count(15)
    page.keyboard.type("xxi")
    expect(words(page)).to_have_count(13)
    wait_until(page, lambda: sorted(own_entries(http).values()) == ["ignore"] * 2 + ["name"] * 30)


def test_a_reviewer_who_has_scrolled_sees_that_redis_is_down_and_the_list_goes_on_after(
    page, tmp_path, normalizer
):
    with own_redis(tmp_path) as (server, settings), served_here(settings, normalizer) as http:
        enqueue(settings, *MANY[:40])
        open_page(page, http, "/queue")
        expect(words(page)).to_have_count(30)
        server.freeze()
        page.keyboard.type("j" * 29 + "w")
        expect(page.locator("#toast")).to_contain_text("The workers don't have it yet")
        expect(page.locator("#problem")).to_be_in_viewport(ratio=1)
        expect(page.locator("main")).to_contain_text("can't be read")
        server.thaw()
        pass_time(page, 3)
        expect(words(page)).to_have_count(39)
        expect(page.locator("#problem")).to_be_hidden()


def test_posts_stay_text_and_the_word_is_marked_and_previewed(page, http, settings):
    markup = '<img src=x onerror="document.title=1">'
    ReviewQueue(settings).add([result(f"😀😀 we all need some zorp in the morning {markup}", "zorp")])
    decide(settings, replace(markup, markup), author=markup)
    open_page(page, http, "/queue?sort=growth&min_posts=1")
    expect(page.get_by_label("Order")).to_have_value("growth")
    expect(page.locator("mark")).to_have_text("zorp")
    page.keyboard.type("rsleep")
    expect(page.locator(".examples ins").first).to_have_text("sleep")
    for path in ("/queue?min_posts=1", "/dictionary?origin=own", "/history"):
        open_page(page, http, path)
        expect(page.locator("main")).to_contain_text(markup)
        expect(page.locator("main img")).to_have_count(0)
