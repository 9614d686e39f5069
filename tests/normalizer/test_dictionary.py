"""Entries that hold for only some uses of their words."""

import warnings

import pytest

from unslang import Decision, Dictionary, Normalizer, Options, apply_edits
from unslang.dictionary import never_applies
from unslang.entries import Entry
from unslang.idle_entries import IdleEntries

FILLER = "we all went to the garden and sat there for a while"


@pytest.fixture(scope="module")
def english():
    return Normalizer(Options(lang="en"))


def deciding(normalizer, word, *decision):
    return normalizer.with_dictionary(Dictionary({"en": {word: Decision(*decision)}}))


def written(normalizer, *texts):
    """What the texts become, which must be the same alone as in a batch that is large enough for arrays."""
    alone = [normalizer.normalize(text) for text in texts]
    assert normalizer.normalize_many([*texts, *[FILLER] * 100])[: len(texts)] == alone
    assert all(apply_edits(result.text, result.edits) == result.normalized for result in alone)
    return [result.normalized for result in alone]


def test_a_fallback_replaces_only_what_was_unknown(english):
    texts = ["we need some zorblax, ok", "we met Zorblax there", "the zorblax-ish one &amp; the zorblax"]
    fallback = deciding(english, "zorblax", "fallback", "sleep")
    assert written(fallback, *texts) == [
        "we need some sleep, ok",
        "we met Zorblax there",
        "the zorblax-ish one & the sleep",
    ]
    before, after = english.normalize(texts[0]), fallback.normalize(texts[0])
    assert (before.unknown, after.unknown, after.oov) == (["zorblax"], [], before.oov)
    assert [edit.rule for edit in after.edits] == ["dictionary"]


def test_a_fallback_keeps_every_edit_that_the_pack_was_sure_of(english):
    texts = ["i think ur late", "ur dog is so cute", "ur", "love ur", "ur ur ur", "thx ur the best"]
    confidences = sorted(
        token.candidates[0].confidence
        for text in texts
        for token in english.explain(text).tokens
        if token.text == "ur"
    )
    careful = Normalizer(Options(lang="en", threshold=confidences[len(confidences) // 2]))
    before = careful.normalize_many(texts)
    after = deciding(careful, "ur", "fallback", "yore").normalize_many(texts)
    assert {"ur" in result.unknown for result in before} == {True, False}
    for old, new in zip(before, after, strict=True):
        assert [edit for edit in new.edits if edit.to != "yore"] == old.edits
        assert ("yore" in new.normalized, "ur" in new.unknown) == ("ur" in old.unknown, False)


def test_a_fallback_to_itself_only_takes_the_word_out_of_unknown(english):
    result = deciding(english, "zorblax", "fallback", "zorblax").normalize("we need some zorblax")
    assert (result.edits, result.unknown, result.oov) == ([], [], 1)


def test_a_fallback_goes_with_stripping_and_holds_in_no_packless_language():
    bare = deciding(Normalizer(Options(lang="en", strip_special=True)), "zorblax", "fallback", "sleep")
    assert bare.normalize("some (zorblax) please!").normalized == "some sleep please"
    swedish = Normalizer(Options(lang="sv"), Dictionary({"sv": {"zorblax": Decision("fallback", "x")}}))
    assert swedish.normalize("en zorblax").edits == []


@pytest.mark.parametrize(
    ("decision", "text", "normalized"),
    [
        (("replace", "price target", "pt"), "new pt at 9am PT", "new price target at 9am PT"),
        (("replace", "states", "US"), "tell us about the US, Us", "tell us about the states, Us"),
        (("replace", "rates", "The Fed"), "the fed is The  Fed", "the fed is rates"),
        (("replace", "quarter", "Q3"), "the Q3 and the q3", "the quarter and the q3"),
        (("name", None, "Dont"), "Dont say i dont know", "Dont say i don't know"),
        (("term", None, "Dont go"), "Dont go, i dont go out", "Dont go, i don't go out"),
        (("term", None, "𝐁𝐚𝐝"), "we play 𝐁𝐚𝐝 all day", "we play 𝐁𝐚𝐝 all day"),
        (("fallback", "sleep", "zorblax"), "some zorblax for us", "some sleep for us"),
        (("fallback", "sleep", "Zorblax"), "some zorblax for us", "some zorblax for us"),
    ],
)
def test_an_entry_with_a_letter_case_holds_only_in_it(english, decision, text, normalized):
    assert written(deciding(english, decision[2].lower(), *decision), text) == [normalized]


def test_a_longer_phrase_in_another_case_hides_no_shorter_one(english):
    entries = {"tmrw land": Decision("term"), "tmrw land inc": Decision("replace", "x", "Tmrw Land Inc")}
    assert written(english.with_dictionary(Dictionary({"en": entries})), "tmrw land inc") == ["tmrw land inc"]


def test_an_acronyms_expansion_is_shouted_only_within_a_shout(english):
    texts = ["the AAPL PT is up", "$AAPL PT $200", "PT is up", "wow, THE PT IS UP"]
    assert written(deciding(english, "pt", "replace", "price target"), *texts) == [
        "the AAPL price target is up",
        "$AAPL price target $200",
        "Price target is up",
        "wow, THE PRICE TARGET IS UP",
    ]


@pytest.mark.parametrize(
    "word",
    [
        *("😂", "#tbt", "@sam", "$aapl", "example.org/x", "me@example.org", "<3", "&", "!!", "2020-01-02"),
        *("b/w", "10q", "24/7", "#tbt post", "u.s.", "5kg", "ಕನ್ನಡ", "c'mon", "c++"),
    ],
)
def test_an_entry_is_reported_just_if_it_cannot_apply(english, word):
    applies = "XX" in deciding(english, word, "replace", "XX").normalize(f"so {word} it is").normalized
    assert (never_applies(word, Decision("replace", "XX")) is None) == applies
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        Dictionary.of({word: "XX"})
    assert len(caught) == (not applies)


def test_a_fallback_for_a_phrase_or_a_number_is_reported():
    assert all(never_applies(word, Decision("fallback", "x")) for word in ("fr fr", "143"))


@pytest.mark.parametrize("word", ["zorblax", "zor*lax", "z o r b l x q", "𝐳𝐨𝐫𝐛𝐥𝐚𝐱", "zоrblax"])
def test_a_fallback_for_a_word_that_the_queue_can_hold_applies_and_is_not_reported(english, word):
    text = f"we need some {word} today"
    assert english.normalize(text).unknown == [word]
    fallback = deciding(english, word, "fallback", "sleep")
    assert fallback.normalize(text).normalized == "we need some sleep today"
    entry = Entry("en", word, Decision("fallback", "sleep"))
    assert IdleEntries(fallback.dictionary, english).problem(entry) is None
