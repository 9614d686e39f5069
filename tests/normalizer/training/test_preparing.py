import pytest

from unslang import Normalizer, Options
from unslang.pack.storage import SHIPPED, shipped_languages, shipped_pack, shipped_prepared
from unslang.training.preparing import common_words, prepare


@pytest.mark.parametrize("lang", shipped_languages())
def test_what_is_stored_of_each_word_is_what_the_engine_makes_of_it(lang):
    """If this fails, run `python -m unslang.training.preparing`."""
    pack, stored = shipped_pack(lang), shipped_prepared(lang)
    sample = common_words(pack)[::5]
    assert {word: stored.record(word).tobytes() for word in sample} == prepare(pack, sample)


@pytest.mark.parametrize("lang", ["en", "ms"])
def test_a_pack_gives_the_same_results_without_its_prepared_words(lang):
    words = common_words(shipped_pack(lang))[::50]
    texts = [
        f"{first} {second} {third.title()}" for first, second, third in zip(*[iter(words)] * 3, strict=False)
    ]
    unprepared = Normalizer(Options(lang=lang, packs=(SHIPPED / lang,)))
    assert Normalizer(Options(lang=lang)).normalize_many(texts) == unprepared.normalize_many(texts)
