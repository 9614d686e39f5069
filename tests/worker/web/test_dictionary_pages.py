"""The dictionary, its dialogs and the history, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.worker.dictionary.support import decide, replace
from tests.worker.web.browsing import (
    WRITES,
    answers_lost,
    held,
    open_page,
    own_entries,
    press_button,
    slow_down,
    version,
    wait_until,
)

MANY = [f"w{n:03}x" for n in range(300)]


def rows(page):
    return page.locator(".entries tbody tr")


def choose_file(page, file):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a CSV").click()
    chooser.value.set_files(file)


def test_mapping_a_standard_word_asks_first_and_a_shipped_form_can_be_overruled(page, http):
    open_page(page, http, "/dictionary?search=gr8&lang=en")
    press_button(page, "Overrule")
    press_button(page, "Save")
    expect(page.locator("tr.overruled")).to_contain_text("great")
    expect(page.get_by_role("button", name="Edit")).to_be_focused()
    press_button(page, "Add entry")
    page.get_by_role("textbox", name="Word or phrase").fill("house")
    page.get_by_role("textbox", name="Replacement").fill("home")
    page.keyboard.press("Enter")
    expect(page.locator(".warning")).to_contain_text("'house' is standard")
    assert own_entries(http) == {"gr8": "word"}
    press_button(page, "Save anyway")
    wait_until(page, lambda: own_entries(http) == {"gr8": "word", "house": "home"})
    expect(page.get_by_role("button", name="Add entry")).to_be_focused()


def test_enter_straight_after_typing_saves_once_on_a_slow_link(page, http):
    open_page(page, http, "/dictionary?search=Zorp&origin=own")
    press_button(page, "Add entry")
    page.get_by_label("Only in this letter case").check()
    slow_down(page, 700)
    page.get_by_role("textbox", name="Replacement").press_sequentially("sleep\n\n")
    expect(rows(page)).to_contain_text("sleep if written Zorp")
    assert version(http) == 1
    expect(page.locator("#errors")).to_be_empty()


def test_an_entry_without_effect_is_reported_even_to_a_quick_reviewer(page, http):
    open_page(page, http, "/dictionary?search=%23zorp&origin=own")
    press_button(page, "Add entry")
    page.keyboard.type("sleep\n")
    expect(rows(page)).to_contain_text("has no effect: a hashtag")


def test_a_dialog_overwrites_nothing_that_its_preview_did_not_show(page, http, settings):
    open_page(page, http, "/dictionary?search=zorp&lang=en")
    press_button(page, "Add entry")
    with page.expect_response("**/v1/preview?"):
        page.keyboard.type("sleeep")
    expect(page.locator("dialog")).to_contain_text("check its spelling")
    decide(settings, replace("zorp", "eat", "*"), author="ben")
    page.keyboard.press("Enter")
    expect(page.locator("dialog .complaint")).to_contain_text("ben has already decided")
    expect(page.locator("dialog .warning")).to_contain_text("overrules the wider decision by ben")
    assert version(http) == 1
    press_button(page, "Save anyway")
    wait_until(page, lambda: version(http) == 2)


@pytest.fixture
def three_entries(settings):
    for word in MANY[:3]:
        decide(settings, replace(word, "x"))


def test_a_double_click_removes_one_entry(page, http, three_entries):
    open_page(page, http, "/dictionary?origin=own")
    press_button(page, "Remove")
    expect(rows(page)).to_have_count(2)
    # The second half comes once the next row has moved up. It must not even take the focus.
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.keyboard.press("Enter")
    press_button(page, "Undo")
    expect(page.locator("#toast")).to_have_text(f"Undone: the removal of {MANY[0]}.")
    assert (list(own_entries(http)), version(http)) == (MANY[:3], 5)


def test_a_double_click_on_a_messages_undo_shows_no_error(page, http, three_entries):
    open_page(page, http, "/dictionary?origin=own")
    press_button(page, "Remove")
    expect(rows(page)).to_have_count(2)
    slow_down(page, 300)
    page.get_by_role("button", name="Undo").dblclick(delay=60)
    expect(rows(page)).to_have_count(3)
    expect(page.locator("#errors")).to_be_empty()
    assert version(http) == 5


def test_a_double_click_in_the_history_undoes_one_change(page, http, three_entries):
    open_page(page, http, "/history")
    press_button(page, "Undo")
    expect(page.locator(".changes > li")).to_have_count(4)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator("#toast")).to_contain_text(f"Undone: version 3 ({MANY[2]})")
    with held(page, WRITES):
        for _ in range(2):
            page.locator(".changes").get_by_role("button", name="Undo").first.click(force=True)
    expect(page.locator(".changes > li")).to_have_count(5)
    expect(page.locator("#errors")).to_be_empty()
    assert version(http) == 5


def test_editing_a_late_row_keeps_the_list_and_the_focus(page, http, settings):
    decide(settings, *(replace(word, "x") for word in MANY))
    open_page(page, http, "/dictionary?origin=own")
    for count in (100, 150):
        press_button(page, "Show more")
        expect(rows(page)).to_have_count(count)
    edit = rows(page).nth(130).get_by_role("button", name="Edit")
    edit.click()
    page.keyboard.type("sleep\n")
    expect(rows(page).nth(130)).to_contain_text("sleep")
    expect(rows(page)).to_have_count(150)
    expect(edit).to_be_focused()
    expect(edit).to_be_in_viewport()


def test_an_import_shows_all_that_it_would_do_and_overwrites_nothing_newer(page, http, settings):
    decide(settings, replace(MANY[-1], "old", "*"))
    open_page(page, http, "/dictionary")
    press_button(page, "Import…")
    page.get_by_label("Or paste the lines").fill("".join(f"{word},new\n" for word in MANY))
    expect(page.locator("dialog")).to_contain_text("300 entries would change. 1 of them")
    expect(page.locator("dialog li").first).to_contain_text(f"{MANY[-1]} all → new (was old)")
    press_button(page, "and 200 more")
    expect(page.locator("dialog .word")).to_have_text([MANY[-1], *MANY[:-1]])
    decide(settings, replace(MANY[5], "bens", "*"), author="ben")
    press_button(page, "Import 300 entries")
    expect(page.locator("dialog .complaint")).to_contain_text("ben has already decided")
    expect(page.locator("dialog")).to_contain_text("2 of them")
    assert own_entries(http)[MANY[5]] == "bens"
    with answers_lost(page, WRITES):
        press_button(page, "Import 300 entries")
        expect(page.locator("#toast")).to_contain_text("Imported 300 entries")
    press_button(page, "Undo")
    expect(page.locator("dialog")).to_contain_text("300 entries would change")
    press_button(page, "Cancel")
    assert version(http) == 3


def test_a_list_of_terms_gets_a_hint_and_the_corrected_file_can_be_picked_again(page, http, tmp_path):
    file = tmp_path / "words.csv"
    file.write_text("\n".join(MANY))
    open_page(page, http, "/dictionary")
    press_button(page, "Import…")
    choose_file(page, file)
    expect(page.locator("dialog .error")).to_contain_text("Domain terms")
    assert page.locator("dialog .error").text_content().count("is empty") == 1
    file.write_text("zorp,sleep\nblorp,eat\n")
    choose_file(page, file)
    press_button(page, "Import 2 entries")
    expect(page.locator("#toast")).to_contain_text("Imported 2 entries")
    expect(page.get_by_role("button", name="Import…")).to_be_focused()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert "zorp,replace,sleep" in download.value.path().read_text()


@pytest.fixture
def history_with_an_import(page, http, settings):
    decide(settings, replace("first", "one"))
    http.post("/v1/import?name=words.csv", content="".join(f"{word},x\n" for word in MANY))
    open_page(page, http, "/history")


def test_the_history_opens_a_large_change_and_asks_before_undoing_it(page, http, history_with_an_import):
    press_button(page, "and 295 more")
    expect(page.locator(".changes .word")).to_have_text([*MANY, "first"])
    press_button(page, "Undo")
    expect(page.locator("dialog")).to_contain_text("300 entries would change")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Undo").first).to_be_focused()
    assert version(http) == 2


def test_a_rollback_asks_with_a_count(page, http, history_with_an_import):
    press_button(page, "Roll back to here")
    expect(page.locator("dialog")).to_contain_text("300 entries would change")
    assert version(http) == 2
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Rolled 300 entries back")
    assert own_entries(http) == {"first": "one"}


def test_the_history_shows_more_until_its_first_change(page, http):
    for word in MANY[:51]:
        http.put(f"/v1/dictionary/en/{word}", json={"action": "word"})
    open_page(page, http, "/history")
    press_button(page, "Show more")
    expect(page.locator(".changes .word")).to_have_text(MANY[50::-1])
    expect(page.get_by_role("button", name="Show more")).to_have_count(0)


def test_search_finds_accented_capitals_and_parts_of_phrases_replacements_and_authors(page, http, settings):
    decide(settings, replace("emz", "Émile"), author="Östen")
    decide(settings, *(replace(word, "x") for word in MANY[:9]), replace("zz fr fr", "for real"))
    open_page(page, http, "/dictionary?search=Émile")
    expect(rows(page).first).to_contain_text("emz")
    open_page(page, http, "/history")
    for search, found in (("émi", "emz"), ("fr f", "zz fr fr"), ("öST", "emz"), ("REAL", "zz fr fr")):
        page.get_by_role("searchbox").fill(search)
        expect(page.locator(".changes .word").first).to_have_text(found)
        expect(page.locator(".changes > li")).to_have_count(1)
