"""The queue in real Chromium: a save or undo that meets a conflict or a failure says what really happened."""

from playwright.sync_api import expect

from tests.worker.dictionary.support import decide, own_redis, replace
from tests.worker.web.browsing import (
    EVERYTHING,
    MANY,
    WRITES,
    answers_lost,
    enqueue,
    held,
    open_page,
    own_entries,
    pass_time,
    press_button,
    unreachable,
    version,
    wait_until,
    words,
)
from tests.worker.web.support import served_here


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
