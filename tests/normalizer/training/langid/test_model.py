from collections import Counter
from itertools import product

import pytest

from tests.normalizer.identifying import identify
from unslang.language import LanguageIdentifier
from unslang.training.langid.affixes import AffixModel
from unslang.training.langid.contrast import malay_odds
from unslang.training.langid.corpora import read_posts
from unslang.training.langid.frequencies import Language, count_posts, own_words
from unslang.training.langid.model import LANGUAGES, affix_samples, build_model
from unslang.training.langid.respelling import respelled


def invented(place):
    """A language whose words end in a letter of its own, three times over with vowels between."""
    mark = "bcdfghjklmnpqrstvwxz"[place]
    words = [f"{a}{b}{mark}a{mark}o{mark}" for a, b in product("bdfgklm", "aeiou")]
    return Language(dict.fromkeys(words, 1 / len(words)), Counter(dict.fromkeys(words, 1)), [])


def build():
    languages = {tag: invented(place) for place, tag in enumerate(LANGUAGES)}
    return build_model(languages, set(), AffixModel(affix_samples(languages)), {"xx": "badadod"}, {})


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


def test_the_twins_are_told_by_their_posts_and_by_frequencies_that_the_posts_bear_out():
    malay, indonesian = {"aaba": 1e-3, "baba": 1e-3, "sama": 1e-3}, {"aubu": 1e-3, "bubu": 1e-3, "sama": 1e-3}
    odds = malay_odds([[["aaba sama"], ["aubu sama"]]], [malay, indonesian], {})
    assert odds["aaba"] > odds["baba"] > 1 > abs(odds["sama"]) > -1 > odds["bubu"] > odds["aubu"]


def test_a_romanized_word_has_rarer_variants_but_no_short_ones():
    variants = respelled({"maadabeku": 0.4, "illa": 0.4})
    assert variants["madabeku"] == variants["maadabek"] == 0.1
    assert "ila" not in variants


def test_held_out_posts_are_never_trained_on(data):
    training, held_out = (read_posts(data, held_out=side) for side in (False, True))
    assert set().union(*training.values()).isdisjoint(set().union(*held_out.values()))
    assert 0.15 < len(held_out["kn-Latn"]) / (len(held_out["kn-Latn"]) + len(training["kn-Latn"])) < 0.25
