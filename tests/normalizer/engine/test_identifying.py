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
