"""The queue in real Chromium: the list shows the words of its view, through searches, scrolling and undos."""

from playwright.sync_api import expect

from tests.worker.dictionary.support import crowd, decide, replace, result, sightings
from tests.worker.web.browsing import (
    MANY,
    current,
    enqueue,
    held,
    open_page,
    own_entries,
    pass_time,
    press_button,
    wait_until,
    words,
)
from unslang import Decision
from unslang.entries import Entry
from unslang_worker.review.queue import ReviewQueue


def test_words_seen_once_wait_behind_the_first_view(page, http, settings, queue_of):
    ReviewQueue(settings).add(crowd(3))
    queue_of("zorp")
    expect(words(page)).to_have_text(["zorp"])
    expect(page.locator("#waiting")).to_have_text("1")
    press_button(page, "Show the words seen only once")
    expect(words(page)).to_have_count(4)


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


def test_esc_ends_a_search(page, queue_of):
    queue_of("aorp", "zorp", path="/queue?search=zo")
    page.keyboard.press("/")
    page.keyboard.press("Escape")
    expect(words(page)).to_have_text(["aorp", "zorp"])
    assert "search" not in page.url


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
