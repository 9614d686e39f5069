import pytest

from unslang import Dictionary, Normalizer, Options


@pytest.mark.parametrize(
    "text",
    [
        *[
            "alts r rekt",
            "ok tq",
            "gg ez noob",
            "hodl ur bags",
            "wen r dey comin",
            "ok",
            "hi",
            "okay :)",
            "lov u",
            "i don t wan na go",
        ],
        *["happy birthday Lakshmi", "congrats Siti Nurhaliza", "relaxing (at Pantai Indah Kapuk)"],
    ],
)
def test_jargon_and_names_leave_a_post_in_the_usual_language(normalizer, text):
    assert normalizer.normalize(text).lang == "en"


@pytest.mark.parametrize("text", ["acıktım (@ Golden Burger House w/ 3 others)", "#صباح_الخير"])
def test_a_foreign_look_without_english_words_is_not_called_english(normalizer, text):
    result = normalizer.normalize(text)
    assert result.lang != "en"
    assert result.normalized == text


@pytest.mark.parametrize("text", ["I no dey go", "dem say make we no come", "na wetin u dey find be dis"])
def test_pidgin_is_left_alone(normalizer, text):
    result = normalizer.normalize(text)
    assert (result.lang, result.normalized, result.unknown) == ("pcm", text, [])


@pytest.mark.parametrize(
    ("lang", "applies"),
    [("en", True), ("ms", True), ("ru", True), ("und", True), ("de", False), ("pcm", False)],
)
def test_an_entry_for_all_languages_holds_where_a_pack_does_and_in_doubt(lang, applies):
    normalizer = Normalizer(Options(lang=lang), Dictionary.of({"zkx": "zkSync"}))
    assert normalizer.normalize("zkx").normalized == ("zkSync" if applies else "zkx")


UNKNOWN_WORDS = ["zorp", "grafana", "amzn", "skibidi", "kekw", "okta", "klarna", "mordor", "zzzt", "jira"]


def test_one_or_two_unknown_words_earn_no_foreign_tag(normalizer):
    pairs = [
        f"{first} {second}" for first in ("@maya", "ok", "no", *UNKNOWN_WORDS) for second in UNKNOWN_WORDS
    ]
    assert {result.lang for result in normalizer.normalize_many(pairs)} <= {"en", "und"}


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("s p o o k y", "spooky"),
        ("T h a n k s <3", "Thanks <3"),
        ("w h a t  t h e  h e l l", "what the hell"),
    ],
)
def test_letters_set_apart_earn_no_foreign_tag(normalizer, text, plain):
    result = normalizer.normalize(text)
    assert (result.lang, result.normalized) == ("en", plain)


@pytest.mark.parametrize("text", ["glad to hulp", "I HATTE YOU"])
def test_one_foreign_word_among_english_ones_earns_no_tag_of_a_language_without_a_pack(normalizer, text):
    assert normalizer.normalize(text).lang in ("en", "und")


def test_an_entry_for_all_languages_holds_in_a_post_of_one_invented_word(normalizer):
    own = normalizer.with_dictionary(Dictionary.of({"zorp": "hello"}))
    assert own.normalize("@maya zorp!").normalized == "@maya hello!"


def test_a_weak_post_takes_the_usual_language_where_that_is_not_english():
    assert Normalizer(Options(languages=("ms", "nl"))).normalize("zorp").lang == "ms"


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("gracias", "es"),
        ("bom dia", "pt"),
        ("guten morgen", "de"),
        ("kereen", "id"),
        ("cantiik bangeet", "id"),
    ],
)
def test_a_common_word_or_two_tell_a_language_even_with_doubled_letters(normalizer, text, lang):
    assert normalizer.normalize(text).lang == lang


def test_a_sure_kannada_word_decides_among_english_ones(normalizer):
    assert normalizer.normalize("Please release the song Swalpa fast").lang == "kn-Latn"
