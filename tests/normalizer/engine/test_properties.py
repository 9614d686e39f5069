import gc
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unslang.engine.chunks.cache
from tests.normalizer.posts import DICTIONARY, posts
from unslang import Normalizer, Options, apply_edits
from unslang.errors import TextTooLongError
from unslang.options import MAX_TEXT_LENGTH


@given(posts)
def test_edits_are_ordered_never_overlap_and_replay(configured, text):
    result = configured.normalize(text)
    assert result.text == text
    assert apply_edits(text, result.edits) == result.normalized
    for spans in (result.edits, result.entities):
        assert all(0 <= span.start < span.end <= len(text) for span in spans)
        assert all(first.end <= second.start for first, second in pairwise(spans))
    assert len(result.unknown) <= result.oov <= result.words
    assert configured.explain(text).result == result


@given(
    posts,
    posts,
    st.sampled_from(
        ["@u_r_gr8", "#pls", "https://example.org/u?a=1&copy=2", "u@example.org", "$ur", "👩🏽‍🚀"]
    ),
)
def test_entities_survive_whatever_surrounds_them(normalizer, before, after, entity):
    assert f" {entity} " in normalizer.normalize(f"{before} {entity} {after}").normalized


@given(st.lists(posts, max_size=8))
def test_batching_and_caching_change_nothing(configured, texts):
    cold = Normalizer(configured.options, DICTIONARY)
    assert configured.normalize_many(texts) == [cold.normalize(text) for text in reversed(texts)][::-1]


def test_threads_may_share_a_normalizer_whose_cache_keeps_filling(normalizer, monkeypatch):
    texts = [f"pls tell @user{number} abt #tag{number} and flurgle{number}x" for number in range(400)]
    expected = normalizer.normalize_many(texts)
    monkeypatch.setattr(unslang.engine.chunks.cache, "CAPACITY", 5000)
    shared = Normalizer()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shared.normalize_many, [texts] * 4)) == [expected] * 4


def test_caches_stay_bounded_while_new_words_keep_coming(monkeypatch):
    monkeypatch.setattr(unslang.engine.chunks.cache, "CAPACITY", 2_000_000)
    normalizer = Normalizer(Options(lang="en"))
    sizes = []
    for batch in range(60):
        normalizer.normalize_many(f"see #new{batch}n{number}" for number in range(1000))
        sizes.append(len(normalizer._engine.planners["en"].hashtags))
    assert 3000 < max(sizes) < 10_000


def test_full_caches_keep_their_oldest_entries(monkeypatch):
    monkeypatch.setattr(unslang.engine.chunks.cache, "CAPACITY", 6_000_000)
    normalizer = Normalizer(Options(lang="en"))
    for batch in range(60):
        normalizer.normalize_many(f"see #new{batch}n{number}" for number in range(1000))
    hashtags = normalizer._engine.planners["en"].hashtags
    assert "#new0n0" in hashtags
    assert "#new30n0" not in hashtags


@pytest.mark.parametrize("is_running", [True, False])
def test_the_cycle_collector_is_left_as_it_was_found_even_after_an_error(normalizer, is_running):
    (gc.enable if is_running else gc.disable)()
    try:
        with pytest.raises(TextTooLongError):
            normalizer.normalize_many(["u r", "a " * MAX_TEXT_LENGTH])
        assert gc.isenabled() == is_running
    finally:
        gc.enable()


@given(st.text(st.sampled_from("gr8ul\0\ud83d\udc00é-' "), max_size=8), st.sampled_from(["en", "ms", "es"]))
def test_any_text_may_be_looked_up(normalizer, word, lang):
    assert all(0 <= each.confidence <= 1 for each in normalizer.suggest(word, lang))
    if "\ud83d" in word or "\0" in word:
        assert not normalizer.is_standard(word, lang)
        assert normalizer.can_be_unknown(word, lang)


def test_a_used_normalizer_can_be_sent_to_another_process(normalizer):
    texts = ["u r gr8 #nothappy"] * 200
    expected = normalizer.normalize_many(texts)
    assert pickle.loads(pickle.dumps(normalizer)).normalize_many(texts) == expected


def test_a_post_full_of_short_forms_takes_memory_for_its_edits_alone(normalizer):
    normalizer.normalize("u r")
    tracemalloc.start()
    result = normalizer.normalize("c u " * 10_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(result.edits) > 10_000
    assert peak < 20_000 * 1200
