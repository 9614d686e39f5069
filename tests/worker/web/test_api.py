import json
from dataclasses import replace as with_settings
from importlib.resources import files

import jsonschema
import pytest

from tests.worker.dictionary.support import decide, eventually, own_redis, replace, sightings
from tests.worker.web.support import served, served_here
from unslang import MAX_TEXT_LENGTH, Suggestion
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.review.feeder import QueueFeeder
from unslang_worker.review.queue import ReviewQueue
from unslang_worker.web.text_routes import MAX_POSTS

SLEEP = {"action": "replace", "to": "sleep"}


def normalized(http, text):
    [record] = http.post("/v1/normalize", json={"posts": [{"text": text}]}).json()["posts"]
    return record["normalized"]


def queued(http, **query):
    return [row["word"] for row in http.get("/v1/queue", params=query).json()["words"]]


def test_normalize_gives_the_record_of_each_post_whatever_the_content_type(http):
    posts = [{"text": "u r gr8"}, {"id": 2**63 - 1, "text": "half an emoji \ud83d"}] + [{"text": "hi"}] * 600
    form = {"content-type": "application/x-www-form-urlencoded"}
    records = http.post("/v1/normalize", content=json.dumps({"posts": posts}), headers=form).json()["posts"]
    assert records[0]["normalized"] == "you are great"
    assert [record["post"] for record in records] == posts
    assert [records[n]["id"] for n in (0, 1, 601)] == ["1", str(2**63 - 1), "602"]
    jsonschema.validate(records[0], json.loads((files("unslang_worker") / "record.schema.json").read_text()))
    assert http.post("/v1/normalize", json={"posts": []}).json() == {"posts": []}


def test_long_shots_are_suggested_only_for_want_of_better(http, settings, normalizer, monkeypatch):
    ranked = {"zorp": [0.4, 0.01, 0.009], "blorf": [0.004, 0.002]}
    monkeypatch.setattr(
        type(normalizer),
        "suggest",
        lambda _, word, *__: [Suggestion(to="x", confidence=each, rule="spelling") for each in ranked[word]],
    )
    with QueueFeeder(settings) as feeder:
        feeder.feed(sightings("zorp", 2) + sightings("blorf", 1), wait=True)
        eventually(lambda: len(queued(http)) == 2)
    rows = http.get("/v1/queue").json()["words"]
    shown = {row["word"]: [each["confidence"] for each in row["suggestions"]] for row in rows}
    assert shown == {"zorp": [0.4, 0.01], "blorf": [0.004, 0.002]}


def test_bad_requests_get_a_status_and_a_reason(http):
    entry = "/v1/dictionary/en/zorp"
    for method, path, body, status, reason in [
        ("POST", "/v1/normalize", "{", 400, "not JSON"),
        ("POST", "/v1/normalize", '{"posts": [' + "[" * 100_000, 400, "deeply"),
        ("POST", "/v1/normalize", {"text": "hi"}, 422, "posts"),
        ("POST", "/v1/normalize", {"posts": [{"text": "hi"}, {"text": 7}]}, 422, "posts[1]"),
        ("POST", "/v1/normalize", {"posts": [{"text": "a" * (MAX_TEXT_LENGTH + 1)}]}, 413, "posts[0]"),
        ("POST", "/v1/normalize", {"posts": [{"text": ""}] * (MAX_POSTS + 1)}, 413, "in parts"),
        ("POST", "/v1/normalize", {"posts": [{"data": [{"text": ""}] * 5001}] * 2}, 413, "inside pages"),
        ("PUT", entry, {"action": "replace"}, 422, "replacement"),
        ("PUT", entry, {"action": "delete"}, 422, "action"),
        ("PUT", entry, {"action": "word", "too": "x"}, 422, "too"),
        ("PUT", entry, {"action": "replace", "to": "x" * 2**20}, 413, "larger"),
        ("PUT", "/v1/dictionary/english/zorp", SLEEP, 422, "language tag"),
        ("DELETE", entry, "", 404, "no entry"),
        ("GET", "/v1/queue?limit=0", "", 422, "limit"),
        ("POST", "/v1/history/9/undo", "", 404, "no version 9"),
    ]:
        response = http.request(method, path, content=body if isinstance(body, str) else json.dumps(body))
        assert (response.status_code, reason in response.json()["error"]) == (status, True), response.text
    assert http.put(entry, content=iter([b" " * 2**19] * 3)).status_code == 413
    assert http.get("/v1/history").json() == {"changes": []}


def test_serve_sees_its_own_writes_and_the_terminals_at_once(http, settings):
    assert http.put("/v1/dictionary/en/zorp", json=SLEEP).status_code == 200
    assert normalized(http, "I need to zorp now") == "I need to sleep now"
    http.put("/v1/dictionary/en/gr8", json={"action": "word"})
    decide(settings, replace("zorp", "eat"))
    assert normalized(http, "I need to zorp now, it is gr8") == "I need to eat now, it is gr8"


def test_a_word_may_hold_a_slash_and_an_author_any_letters(http):
    http.put("/v1/dictionary/en/b%2Fw", json=SLEEP, headers={"X-Author": "Zo%C3%AB"})
    entry = http.get("/v1/dictionary/en/b/w").json()
    assert (entry["word"], entry["decision"], entry["author"]) == ("b/w", SLEEP, "Zoë")


def test_a_stale_write_is_refused_and_a_blind_one_is_told_what_it_replaced(http):
    url, name = "/v1/dictionary/en/zorp", {"action": "name"}
    etag = http.put(url, json=SLEEP, headers={"If-None-Match": "*"}).headers["etag"]
    assert http.put(url, json=name, headers={"If-None-Match": "*"}).status_code == 412
    assert http.put(url, json=name, headers={"If-Match": etag, "X-Author": "ben"}).status_code == 200
    stale = http.delete(url, headers={"If-Match": etag})
    assert (stale.status_code, stale.json()["current"][0]["author"]) == (412, "ben")
    bulk = [{"lang": "en", "word": word, "action": "word", "version": 0} for word in ("blorp", "zorp")]
    assert http.post("/v1/decisions", json={"decisions": bulk}).status_code == 409
    assert http.get("/v1/dictionary/en/blorp").status_code == 404
    assert http.put(url, json=SLEEP).json()["differences"][0]["before"] == name


def test_a_decided_word_stays_out_even_if_posts_were_on_their_way(http, settings):
    version = http.put("/v1/dictionary/en/zorp", json=SLEEP).json()["version"]
    ReviewQueue(settings).add(sightings("zorp", 3) + sightings("blorp", 1))
    assert queued(http, limit=1) == ["blorp"]
    http.post(f"/v1/history/{version}/undo")
    eventually(lambda: queued(http) == ["zorp", "blorp"])


def test_a_preview_shows_the_effect_and_warns_but_changes_nothing(http, settings):
    ReviewQueue(settings).add(sightings("zorp", 1))
    preview = http.post("/v1/preview", json={"lang": "en", "word": "zorp", **SLEEP}).json()
    assert (preview["warnings"], "the sleep in" in preview["effects"][0]["after"]["normalized"]) == ([], True)
    assert http.post("/v1/preview", json={"lang": "en", "word": "house", **SLEEP}).json()["warnings"]
    hashtag = http.post("/v1/preview", json={"lang": "en", "word": "#zorp", **SLEEP}).json()
    assert "no effect" in hashtag["notes"][0]
    assert http.get("/v1/status").json()["version"] == 0
    assert "standard" in http.put("/v1/dictionary/en/house", json=SLEEP).json()["warnings"][0]


def test_import_has_a_dry_run_and_an_export_imports_back_unchanged(http):
    assert "line 2" in http.post("/v1/import", content="a1,b\na1,c\n").json()["error"]
    assert http.post("/v1/import?dry_run=true", content="zorp,=1+1\n").json()["size"] == 1
    assert http.get("/v1/status").json()["entries"] == 0
    http.post("/v1/import", content="zorp,=1+1\n")
    http.post("/v1/import?terms=true&lang=en", content="Gr8 Escapes\n")
    assert normalized(http, "we love Gr8 Escapes, it is gr8") == "we love Gr8 Escapes, it is great"
    export = http.get("/v1/export").content
    assert b",'=1+1" in export
    assert http.post("/v1/import", content=export).json()["size"] == 0


def test_pages_of_the_dictionary_hold_each_own_and_shipped_entry_once(http, settings, normalizer):
    shipped = sorted(word for word in normalizer.short_forms("en") if "gr" in word)
    decide(settings, *(replace(word, "x") for word in [*shipped, "gr", "agr", "zgr"]))
    listed, after = [], ""
    while after is not None:
        page = http.get(
            "/v1/dictionary", params={"search": "gr", "lang": "en", "limit": 3, "after": after}
        ).json()
        listed, after = listed + page["entries"], page["next"]
    assert listed[0]["word"] == "gr"
    assert len({(entry["word"], entry["origin"]) for entry in listed}) == len(listed) == page["total"]
    assert sorted(entry["word"] for entry in listed if entry.get("overruled")) == shipped


def test_openapi_describes_real_answers(http, settings):
    ReviewQueue(settings).add(sightings("zorp", 1))
    document = http.get("/openapi.json").json()
    for method, path, body in [
        ("post", "/v1/normalize", {"posts": [{"text": "u r gr8 #NotBad"}]}),
        ("post", "/v1/explain", {"text": "u r gr8"}),
        ("get", "/v1/queue", None),
        ("post", "/v1/decisions", {"decisions": [{"lang": "en", "word": "zorp", **SLEEP}]}),
        ("get", "/v1/dictionary", None),
        ("get", "/v1/history", None),
    ]:
        schema = document["paths"][path][method]["responses"]["200"]["content"]["application/json"]["schema"]
        assert "$ref" in schema
        jsonschema.validate(
            http.request(method, path, json=body).json(), schema | {"components": document["components"]}
        )


def test_without_redis_all_but_the_queue_is_served(settings, normalizer):
    with served_here(with_settings(settings, redis_url=None), normalizer) as http:
        assert http.put("/v1/dictionary/en/zorp", json=SLEEP).json()["published"] is False
        assert normalized(http, "I need to zorp now") == "I need to sleep now"
        assert "--redis-url" in http.get("/v1/queue").json()["error"]


def test_decisions_made_while_redis_is_frozen_or_dead_reach_it_by_themselves(tmp_path, normalizer):
    with own_redis(tmp_path) as (server, settings), served_here(settings, normalizer) as http:
        server.freeze()
        assert http.put("/v1/dictionary/en/zorp", json=SLEEP).json()["published"] is False
        assert http.get("/v1/queue").status_code == 503
        assert http.get("/v1/status").json()["problem"]
        server.kill()
        server.start()
        with LiveDictionary(settings) as live:
            eventually(lambda: live.dictionary.version == 1)


def test_acknowledged_decisions_survive_kill_9_and_sigterm_exits_cleanly(settings, tmp_path):
    writes = 25
    alone = with_settings(settings, redis_url=None)
    with served(alone, tmp_path / "log") as (process, http):
        for number in range(writes):
            assert http.put(f"/v1/dictionary/en/zorp{number}", json=SLEEP).status_code == 200
        process.kill()
    with served(alone, tmp_path / "log") as (process, http):
        assert http.get("/v1/status").json()["entries"] == writes
        process.terminate()
        assert process.wait(30) == 0


def test_a_fallback_and_an_entry_that_matches_case_stay_in_bounds(http):
    http.put("/v1/dictionary/en/zorblax", json={"action": "fallback", "to": "sleep"})
    http.put("/v1/dictionary/en/pt", json={"action": "replace", "to": "price target", "match_case": True})
    text = "we all need some {}, and we asked Zorblax about the new {} at 9am PT"
    assert normalized(http, text.format("zorblax", "pt")) == text.format("sleep", "price target")
    assert http.get("/v1/dictionary/en/PT").json()["decision"]["written"] == "pt"
    assert http.get("/v1/dictionary?origin=own&search=SLEE").json()["total"] == 1
    assert http.get("/v1/dictionary?origin=own&search=action").json()["total"] == 0


def test_replacing_everywhere_is_told_what_else_the_word_means(http):
    def warnings(word, action):
        return http.post(
            "/v1/preview", json={"lang": "en", "word": word, "action": action, "to": "x"}
        ).json()["warnings"]

    assert "you're" in warnings("ur", "replace")[0]
    assert "often written 'Dem'" in warnings("dem", "replace")[0]
    assert warnings("ur", "fallback") == []


def test_an_entry_without_effect_is_reported_by_every_route_that_makes_one(http):
    http.put("/v1/dictionary/en/zorp", json=SLEEP)
    eat = {"action": "replace", "to": "eat"}
    for outcome, reason in [
        (http.put("/v1/dictionary/en/😂", json=SLEEP), "no effect: an emoji"),
        (http.put("/v1/dictionary/en-US/zorp", json=eat), "no effect: the entry under en holds"),
        (
            http.post("/v1/decisions", json={"decisions": [{"lang": "*", "word": "zorp", **eat}]}),
            "no effect in en",
        ),
        (http.post("/v1/import", content="#tbt,throwback\n"), "no effect: a hashtag"),
        (
            http.put("/v1/dictionary/en/house", json={"action": "fallback", "to": "x"}),
            "needs an unknown word",
        ),
    ]:
        assert reason in outcome.json()["warnings"][0]
    assert sum("problem" in entry for entry in http.get("/v1/dictionary?origin=own").json()["entries"]) == 5


@pytest.mark.parametrize("tag", ["*", "all", "en-US"])
def test_a_word_is_not_undecided_under_a_wider_entry(http, tag):
    http.put(f"/v1/dictionary/{tag}/zorp", json=SLEEP)
    name = {"lang": "en", "word": "zorp", "action": "name"}
    assert http.post("/v1/decisions", json={"decisions": [name | {"version": 0}]}).status_code == 409
    assert http.post("/v1/decisions", json={"decisions": [name], "latest": 0}).status_code == 409
    http.put("/v1/dictionary/en/blorp", json=SLEEP)
    assert http.post("/v1/decisions", json={"decisions": [name], "latest": 1}).status_code == 200


def test_a_request_with_a_key_is_done_once(http):
    assert http.get("/v1/requests/a").status_code == 404
    for key, path in (("a", "/v1/import"), ("b", "/v1/history/1/undo"), ("c", "/v1/history/1/rollback")):
        body = "zorp,sleep" if key == "a" else "{}"
        answers = [http.post(path, content=body, headers={"Idempotency-Key": key}) for _ in range(2)]
        first, *others = [
            (answer.json()["version"], answer.json()["differences"])
            for answer in (*answers, http.get(f"/v1/requests/{key}"))
        ]
        assert others == [first, first]
    assert http.get("/v1/status").json()["version"] == 3
