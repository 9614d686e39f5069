import pytest

from unslang import Dictionary, Normalizer, Options

MIXED = "aku bikin kue for you"


@pytest.fixture(scope="module")
def indonesian():
    return Normalizer(Options(lang="id"))


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        (MIXED, "aku buat kue for you"),
        ("aku bikin kue untuk kamu", "aku bikin kue untuk kamu"),
        ("Kyk nggak tahu the rules", "Seperti tidak tahu the rules"),
        ("Kyk nggak tahu aturan", "Kayak tidak tahu aturan"),
        ("filmnya bagus banget so good", "filmnya bagus banget so good"),
        ("filmnya bagus bgt so good", "filmnya bagus banget so good"),
        ("Teman teman, thanks for coming", "Teman-teman, thanks for coming"),
        ("ketemu tmn tmn from school", "ketemu teman-teman from school"),
        ("pergi dengan dengan my friend", "pergi dengan dengan my friend"),
        ("gimana the rules", "gimana the rules"),
        ("lagi nonton the finale", "lagi nonton the finale"),
        ("harga nya too much", "harga nya too much"),
        ("sudah di uji by the team", "sudah diuji by the team"),
        ("#bikin @bikin for you", "#bikin @bikin for you"),
    ],
)
def test_only_a_post_with_english_words_is_read_as_mixed(indonesian, text, normalized):
    assert indonesian.normalize(text).normalized == normalized


def test_the_operator_has_the_last_word(indonesian):
    assert indonesian.with_dictionary(Dictionary.of(terms=["bikin"])).normalize(MIXED).edits == []
    assert indonesian.with_dictionary(Dictionary.of({"kue": "doang"})).normalize(MIXED).edits[1].to == "doang"
    assert Normalizer(Options(lang="id", threshold=0.9)).normalize(MIXED).edits == []
