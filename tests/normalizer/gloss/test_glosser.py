import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unslang import Normalizer, Options
from unslang.errors import CorpusError
from unslang.gloss import Glosser
from unslang.transliteration import LANGUAGES
from unslang.transliteration.scripts import to_sounds


@pytest.fixture(scope="module")
def kannada():
    return Glosser("kn", normalizer=Normalizer(Options(lang="en")))


def sources(gloss):
    return [(gloss.normalized[piece.start : piece.end], piece.source) for piece in gloss.pieces]


def test_short_forms_are_resolved_before_translating(kannada):
    assert kannada.gloss("ppl r gr8").gloss == "ಜನರು ಇದ್ದಾರೆ ಶ್ರೇಷ್ಠ"
    assert Glosser("te").gloss("good morning, my friend").gloss == "శుభోదయం, నా స్నేహితుడు"


def test_the_longest_phrase_comes_first_and_may_be_inflected(kannada):
    assert sources(kannada.gloss("happy new year")) == [("happy new year", "phrase")]
    assert kannada.gloss("gave up").gloss == kannada.gloss("give up").gloss == "ಬಿಟ್ಟುಬಿಡು"
    assert kannada.gloss("prime ministers").gloss == "ಪ್ರಧಾನಮಂತ್ರಿ"


def test_a_phrase_does_not_span_punctuation(kannada):
    assert sources(kannada.gloss("good. morning")) == [("good", "word"), ("morning", "word")]


@pytest.mark.parametrize(
    "forms",
    [
        "books book", "cities city", "boxes box", "stopped stop", "hoping hope", "walking walk", "went go",
        "cheapest cheap", "mother's mother", "happily happy", "notes note", "cared care", "don't do not",
        "won't will not", "they're they are", "blue-green blue green",
    ],
)  # fmt: skip
def test_an_inflected_form_is_glossed_as_its_stem(kannada, forms):
    inflected, stem = forms.split(" ", 1)
    assert kannada.dictionary.inflected(inflected) == kannada.gloss(stem).gloss


@pytest.mark.parametrize("word", ["banner", "sting", "ass", "scarred", "-", "'s"])
def test_a_word_that_only_looks_inflected_is_not_covered(kannada, word):
    assert not kannada.dictionary.inflected(word)


def test_names_are_transliterated_and_other_words_marked(kannada):
    gloss = kannada.gloss("Ramesh saw the zebras in Bengaluru with obama")
    assert gloss.gloss.startswith("ರಮೇಶ್ ನೋಡು [zebras] ಒಳಗೆ ಬೆಂಗಳೂರು ಜೊತೆ ಒಬಾಮ")


def test_a_capital_that_starts_a_sentence_or_a_headline_makes_no_name(kannada):
    assert sources(kannada.gloss("Books help. Giraffes eat"))[::2] == [
        ("Books", "stem"),
        ("Giraffes", "missing"),
    ]
    assert ("Teachers", "stem") in sources(kannada.gloss("Why Good Teachers Leave Schools"))


def test_entities_and_native_text_stay(kannada):
    assert (
        kannada.gloss("@water #water water ನೀರು 5 http://t.co/a 😍").gloss
        == "@water #water ನೀರು ನೀರು 5 http://t.co/a 😍"
    )


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("de", "die Katze", "[die] [Katze]"),
        ("kn-Latn", "nanna mane", "ನನ್ನ ಮನೆ"),
        ("kn", "ನನ್ನ book", "ನನ್ನ ಪುಸ್ತಕ"),
    ],
)
def test_the_posts_language_decides_what_is_done(lang, text, expected):
    assert Glosser("kn", normalizer=Normalizer(Options(lang=lang))).gloss(text).gloss == expected


def test_a_users_dictionary_overrules_or_replaces_the_starter(tmp_path, normalizer):
    path = tmp_path / "mine.csv"
    path.write_bytes("\ufeffEnglish,Kannada\r\nWater,ಜಲ\r\nwater,ನೀರು\r\nಜೀಬ್ರಾ,zebra\r\nvery,-\r\n".encode())
    text = "the zebras drink very cold water"
    assert Glosser("kn", [path], normalizer=normalizer).gloss(text).gloss == "ಜೀಬ್ರಾ ಕುಡಿ ಚಳಿ ಜಲ"
    alone = Glosser("kn", [path], starter=False, normalizer=normalizer)
    assert alone.gloss(text).gloss == "[the] ಜೀಬ್ರಾ [drink] [cold] ಜಲ"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("cat\tಬೆಕ್ಕು\ndog ನಾಯಿ\n", "line 2: expected"), ("cat\tపిల్లి\n", "script of te"), ("\n", "no entries")],
)
def test_a_bad_dictionary_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "mine.tsv").write_text(content, "utf-8")
    with pytest.raises(CorpusError, match=cause):
        Glosser("kn", [tmp_path / "mine.tsv"])


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_starter_has_2000_words_each_well_formed_in_its_script(lang):
    entries = Glosser(lang).dictionary.entries
    assert sum(" " not in english for english in entries) >= 2000
    assert [word for word in " ".join(entries.values()).split() if not to_sounds(word, lang)] == []


@settings(max_examples=40)
@given(
    st.text()
    | st.lists(st.sampled_from(["the", "Good", "night", "-", "'s", "n't", " ", ".", "É"])).map("".join)
)
def test_pieces_are_in_order_and_never_overlap(kannada, text):
    gloss = kannada.gloss(text)
    edges = [0, *(edge for piece in gloss.pieces for edge in (piece.start, piece.end)), len(gloss.normalized)]
    assert edges == sorted(edges)
