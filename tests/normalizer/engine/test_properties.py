import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

import unslang.engine.chunks.cache
from tests.normalizer.posts import DICTIONARY, posts
from unslang import Normalizer, Options, apply_edits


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
    cold = configured.with_dictionary(DICTIONARY)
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
        sizes.append(len(normalizer._engine.planners["en"]))
    assert 3000 < max(sizes) < 10_000


def test_a_used_normalizer_can_be_sent_to_another_process(normalizer):
    texts = ["u r gr8 #nothappy"] * 200
    expected = normalizer.normalize_many(texts)
    assert pickle.loads(pickle.dumps(normalizer)).normalize_many(texts) == expected


def test_a_post_full_of_short_forms_takes_memory_for_its_edits_alone(normalizer):
    normalizer.normalize("u r")
    tracemalloc.start()
    result = normalizer.normalize("u r " * 10_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(result.edits) > 10_000
    assert peak < 20_000 * 1200
