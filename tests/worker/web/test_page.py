"""The page, in real Chromium."""

from playwright.sync_api import expect

from tests.worker.dictionary.support import decide, eventually, replace, result, sightings
from tests.worker.web.support import served_here
from unslang_worker.review.queue import ReviewQueue

MARKUP = '<img src=x onerror="document.title=1">'


def open_page(page, http, path):
    page.goto(str(http.base_url.join(path)))


def own_entries(http):
    entries = http.get("/v1/dictionary?origin=own&limit=500").json()["entries"]
    return {entry["word"]: entry["to"] or entry["action"] for entry in entries}


def enqueue(settings, *words):
    posts = [post for rank, word in enumerate(words) for post in sightings(word, len(words) - rank)]
    ReviewQueue(settings).add(posts)


def words(page):
    return page.locator(".row h2 .word")


def test_each_key_decides_one_word_however_fast_they_come(page, http, settings):
    enqueue(settings, "beutifull", "aorp", "borp", "corp", "dorp", "eorp", "forp")
    suggestion = http.get("/v1/queue").json()["words"][0]["suggestions"][0]["to"]
    open_page(page, http, "/")
    page.get_by_placeholder("Your name").fill("Zoë")
    page.keyboard.press("Enter")
    expect(words(page)).to_have_count(7)
    page.keyboard.type("1wnisrsleep\n")
    expect(words(page)).to_have_text(["forp"])
    decided = {"beutifull": suggestion, "aorp": "word", "borp": "name", "corp": "ignore"}
    eventually(lambda: own_entries(http) == decided | {"eorp": "sleep"})
    page.keyboard.type("uu")
    expect(words(page)).to_have_text(["dorp", "eorp", "forp"])
    assert own_entries(http) == decided
    assert {change["author"] for change in http.get("/v1/history").json()["changes"]} == {"Zoë"}


def test_bulk_actions_reach_every_page_of_a_search(page, http, settings):
    ReviewQueue(settings).add([result(f"so zorp{n}", f"zorp{n}") for n in range(45)] + sightings("other", 2))
    open_page(page, http, "/queue")
    expect(words(page).first).to_have_text("other")
    page.keyboard.type("/zorp\n")
    expect(words(page).first).to_contain_text("zorp")
    page.keyboard.type("an")
    expect(words(page)).to_have_count(15)
    page.keyboard.type("xxi")
    expect(words(page)).to_have_count(13)
    eventually(lambda: sorted(own_entries(http).values()) == ["ignore"] * 2 + ["name"] * 30)


def test_a_colleagues_decision_is_shown_and_not_overwritten(page, http, settings):
    enqueue(settings, "zorp")
    open_page(page, http, "/queue")
    expect(words(page)).to_have_text(["zorp"])
    decide(settings, replace("zorp", "sleep"), author="ben")
    page.keyboard.press("i")
    expect(page.locator("#errors")).to_contain_text("ben has already decided 'zorp'")
    expect(page.get_by_text("No words wait")).to_be_visible()
    assert own_entries(http) == {"zorp": "sleep"}


def test_a_word_that_could_not_be_saved_comes_back(page, http, settings):
    enqueue(settings, "zorp", "blorp")
    open_page(page, http, "/queue")
    expect(words(page)).to_have_count(2)
    page.context.set_offline(True)
    page.keyboard.press("w")
    expect(page.locator("#errors")).to_contain_text("Not saved (zorp)")
    expect(words(page)).to_have_text(["zorp", "blorp"])


def test_posts_stay_text_and_the_word_is_marked_and_previewed(page, http, settings):
    ReviewQueue(settings).add([result(f"😀😀 we all need some Zorp in the morning {MARKUP}", "zorp")])
    decide(settings, replace(MARKUP, MARKUP), author=MARKUP)
    open_page(page, http, "/queue?sort=growth")
    expect(page.get_by_label("Order")).to_have_value("growth")
    expect(page.locator("mark")).to_have_text("Zorp")
    page.keyboard.type("rsleep")
    expect(page.locator(".examples ins").first).to_have_text("Sleep")
    for path in ("/queue", "/dictionary?origin=own", "/history"):
        open_page(page, http, path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)


def test_mapping_a_standard_word_asks_first_and_a_shipped_form_can_be_overruled(page, http):
    open_page(page, http, "/dictionary?search=gr8&lang=en")
    page.get_by_role("button", name="Overrule").first.click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("tr.overruled")).to_contain_text("great")
    page.get_by_role("button", name="Add entry").click()
    page.get_by_role("textbox", name="Word or phrase").fill("house")
    page.get_by_role("textbox", name="Replacement").fill("home")
    expect(page.locator(".warning")).to_contain_text("'house' is standard")
    assert own_entries(http) == {"gr8": "word"}
    page.get_by_role("button", name="Save anyway").click()
    eventually(lambda: own_entries(http) == {"gr8": "word", "house": "home"})


def test_an_import_is_tried_first_and_can_be_exported_and_rolled_back(page, http, settings):
    decide(settings, replace("first", "one"))
    open_page(page, http, "/dictionary")
    page.get_by_role("button", name="Import…").click()
    file = {"name": "words.csv", "mimeType": "text/csv", "buffer": b"zorp,sleep\nblorp,eat\n"}
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator("dialog")).to_contain_text("2 entries would be added")
    assert len(own_entries(http)) == 1
    page.get_by_role("button", name="Import 2 entries").click()
    expect(page.locator("#toast")).to_contain_text("Imported 2 entries")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert "zorp,replace,sleep" in download.value.path().read_text()
    page.get_by_role("link", name="History").click()
    expect(page.locator(".changes")).to_contain_text("import of words.csv")
    page.get_by_role("button", name="Roll back to here").click()
    page.get_by_role("button", name="Roll back", exact=True).click()
    eventually(lambda: own_entries(http) == {"first": "one"})


def test_try_it_marks_each_edit_and_decides_an_unknown_word_behind_a_token(page, settings, normalizer):
    token = "a-token-for-these-tests"
    with served_here(settings, normalizer, token=token) as http:
        page.goto(str(http.base_url.copy_with(username="ana", password=token, path="/try")))
        page.get_by_label("A post").fill("😀 this is gr8 and we all love the zorblax")
        expect(page.locator(".marked del")).to_have_text(["gr8"])
        expect(page.locator(".marked ins")).to_have_text(["great"])
        page.get_by_role("button", name="zorblax").click()
        page.keyboard.type("garden\n")
        expect(page.locator(".normalized")).to_have_text("😀 this is great and we all love the garden")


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
