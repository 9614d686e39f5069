from collections import Counter
from itertools import product

import pytest

from tests.normalizer.identifying import identify
from unslang.language import LanguageIdentifier
from unslang.training.langid.affixes import AffixModel
from unslang.training.langid.corpora import read_posts
from unslang.training.langid.frequencies import Language, count_posts, own_words
from unslang.training.langid.model import LANGUAGES, affix_samples, build_model


def invented(place):
    """A language whose words end in a letter of its own, three times over with vowels between."""
    mark = "bcdfghjklmnpqrstvwxz"[place]
    words = [f"{a}{b}{mark}a{mark}o{mark}" for a, b in product("bdfgklm", "aeiou")]
    return Language(dict.fromkeys(words, 1 / len(words)), Counter(dict.fromkeys(words, 1)), [])


def build():
    languages = {tag: invented(place) for place, tag in enumerate(LANGUAGES)}
    return build_model(languages, set(), AffixModel(affix_samples(languages)), {"xx": "badadod"})


@pytest.fixture(scope="module")
def model():
    return build()


def test_a_model_knows_its_words_and_guesses_new_ones(model, tmp_path):
    model.write(tmp_path / "model")
    identifier = LanguageIdentifier(model=tmp_path / "model")
    assert identify(identifier, "badadod") == LANGUAGES[2]
    assert identify(identifier, "zydadod xydadod") == LANGUAGES[2]
    assert identifier.evidence("xx") == identifier.evidence("badadod")


def test_training_is_reproducible(model):
    assert build() == model


def test_names_placeholders_and_english_are_not_learned_as_the_language():
    counts = count_posts(["user nanage Darshan movie tumba ishta http"] * 3)
    assert set(own_words(counts, {"movie": 1e-4}, {})) == {"nanage", "tumba", "ishta"}


def test_held_out_posts_are_never_trained_on(data):
    training, held_out = (read_posts(data, held_out=side) for side in (False, True))
    assert set().union(*training.values()).isdisjoint(set().union(*held_out.values()))
    assert 0.15 < len(held_out["kn-Latn"]) / (len(held_out["kn-Latn"]) + len(training["kn-Latn"])) < 0.25
