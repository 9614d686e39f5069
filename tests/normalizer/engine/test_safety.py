"""The rules that hold whatever the ranker says. At threshold 0 it says yes to everything."""

import pytest

from unslang import Dictionary, Normalizer, Options
from unslang.pack.lexicon import Standing


@pytest.fixture(scope="module")
def eager():
    return Normalizer(Options(lang="en", threshold=0))


@pytest.fixture(scope="module")
def pack(eager):
    return eager.pack("en")


def replacements(normalizer, words):
    results = normalizer.normalize_many(f"lol so {word} omg" for word in words)
    return {word: edit.to for word, result in zip(words, results, strict=True) for edit in result.edits}


def test_no_standard_word_becomes_a_swear_word(eager, pack):
    swears = pack.manifest.conventions.swears
    tempting = [
        word for word, form in pack.forms.items() if any(map(swears, (*form.readings, *form.changes)))
    ]
    standard = [word for word in tempting if pack.table.standing[pack.table.row(word)] >= Standing.COMMON]
    assert len(standard) > 5
    assert [
        word for word, to in replacements(eager, standard).items() if swears(to) and not swears(word)
    ] == []


def test_no_word_that_may_be_a_negation_becomes_one_that_is_not(eager, pack):
    negates = pack.manifest.conventions.negates
    listed = [
        word
        for word, form in pack.forms.items()
        if form.label != "acronym" and any(map(negates, form.readings))
    ]
    words = [*listed, "no", "nooo", "nawww", "nahhh", "nottt", "neverrr", "nopeee"]
    found = replacements(eager, words)
    assert len(found) > 30
    assert {word: to for word, to in found.items() if not negates(to)} == {}


@pytest.mark.parametrize(
    "text",
    [
        "there is a dent in my car door",
        "the din from the street kept me up",
        "he won the men's fina... https://example.org/a",
        "a statement from the presiden...",
        "the mayor thanked the gov... -> https://example.org/a",
        "an area of 40 km2 burned",
        "go to page2 of the form",
        "the (dis)comfort of home",
        "this is good af",
        "it was cold asf",
    ],
)
def test_what_must_survive_does(eager, text):
    assert eager.normalize(text).normalized == text


def test_a_possessive_survives_its_words_mending(normalizer):
    assert normalizer.normalize("my bestfriend's bday").normalized == "my best friend's birthday"
    assert normalizer.normalize("my bestfriend’s bday").normalized == "my best friend's birthday"


def test_a_word_that_only_trails_off_is_still_mended(normalizer):
    assert normalizer.normalize("thx... see u tmrw...").normalized == "thanks... see you tomorrow..."


def test_a_replacement_holds_no_short_form(normalizer, pack):
    assert normalizer.normalize("im gon call u").normalized == "i'm going to call you"
    found = replacements(
        normalizer, [word for word, form in pack.forms.items() if form.readings or form.changes]
    )
    unfinished = {
        word
        for to in found.values()
        for word in to.split()
        if word in pack.forms and pack.forms[word].sure_reading
    }
    assert len(found) > 5000
    assert unfinished == set()


def test_swearing_acronyms_are_spelled_out_on_request():
    assert Normalizer(Options(expand_acronyms=True)).normalize("good af").normalized == "good as fuck"


def test_the_operator_overrules_every_rule():
    normalizer = Normalizer(dictionary=Dictionary.of({"dam": "damn", "no": "know", "fina": "final"}))
    assert normalizer.normalize("dam i no the fina... https://example.org").normalized == (
        "damn i know the final... https://example.org"
    )
