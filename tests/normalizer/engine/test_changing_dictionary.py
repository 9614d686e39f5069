"""A normalizer keeps its caches through a change of dictionary, which must change no result."""

import gc
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unslang import Decision, Dictionary, Normalizer, Options

TEXTS = [
    "we need some zorp, or a Zorp's worth of the zorp-like ZORP",
    "i don't see the cat, (Cat) and u don&#39;t, nor don’t, nor don`t",
    "so 𝐳𝐨𝐫𝐩 and zo\u200brp and z o r p and zorp&amp;cat",
    "i h@te c++ and some thing like a cat nap at 2 pm tmrw",
    "aku tak suka zorp tu sbb dia xnak dtg ke rumah nya",
    "zorp!",
    "Привет, как твои дела сегодня, zorp",
] * 10
KEYS = [
    "zorp",
    "cat",
    "u",
    "don't",
    "h@te",
    "c++",
    "cat nap",
    "some thing",
    "2",
    "tmrw",
    "like",
    "sbb",
    "rumah",
]
KINDS = {
    "replace": lambda key: Decision("replace", "other"),
    "fallback": lambda key: Decision("fallback", "other"),
    "cased": lambda key: Decision("replace", "Other", key.title()),
    "word": lambda key: Decision("word"),
    "term": lambda key: Decision("term"),
}
entries = st.dictionaries(st.sampled_from(KEYS), st.sampled_from(list(KINDS)), max_size=3).map(
    lambda kinds: {key: KINDS[kind](key) for key, kind in kinds.items()}
)
dictionaries = st.dictionaries(st.sampled_from(["*", "en", "ms", "ru"]), entries, max_size=2).map(Dictionary)


@settings(max_examples=40)
@given(st.lists(dictionaries, min_size=2, max_size=3))
def test_each_normalizer_gives_what_a_new_one_would(dictionaries):
    normalizers = [Normalizer()]
    for dictionary in dictionaries:
        normalizers[-1].normalize_many(TEXTS)
        normalizers[-1].normalize_many(TEXTS[:7])
        normalizers.append(normalizers[-1].with_dictionary(dictionary))
    for each in normalizers[-2:]:
        expected = Normalizer(dictionary=each.dictionary).normalize_many(TEXTS)
        assert each.normalize_many(TEXTS) == expected
        assert each.normalize_many(TEXTS[:7]) == expected[:7]


@pytest.mark.parametrize(("others", "keeps"), [(0, True), (100, False)])
def test_a_small_change_forgets_only_the_words_that_it_touches(others, keeps):
    normalizer = Normalizer(Options(lang="en"))
    normalizer.normalize("the zorp's flurgle")
    changed = Dictionary.of({"zorp": "sleep"} | {f"word{n}": "other" for n in range(others)})
    planner = normalizer.with_dictionary(changed)._engine.planners["en"]
    assert "zorp's" not in planner
    assert ("flurgle" in planner) == keeps


def test_the_earlier_caches_are_freed_without_the_cycle_collector():
    normalizer = Normalizer()
    normalizer.normalize_many(TEXTS)
    earlier = weakref.ref(normalizer._engine.planners["en"])
    gc.disable()
    try:
        normalizer = normalizer.with_dictionary(Dictionary.of({"zorp": "sleep"}))
        assert earlier() is None
    finally:
        gc.enable()


def test_languages_share_the_phrases_that_they_have_in_common():
    own = {"*": {"zorp time": Decision("term")}, "ms": {"blat time": Decision("term", written="Blat Time")}}
    own["en"] = {"blat time": Decision("term")}
    planners = Normalizer(dictionary=Dictionary(own))._engine.planners
    english, malay = planners["en"].phrases, planners["ms"].phrases
    assert english["zorp"] is malay["zorp"]
    assert english["blat"] is not malay["blat"]
