import pytest

from unslang import MAX_TEXT_LENGTH, Decision, Dictionary, Normalizer, Options
from unslang.errors import OptionError, TextTooLongError
from unslang.pretokenized import for_corpus, normalize_tokens


@pytest.mark.parametrize(
    ("options", "text", "normalized"),
    [
        (
            Options(mask=("mention", "url")),
            "@demo_acct pls see https://example.org/u",
            "@user please see http",
        ),
        (Options(mask=("email",)), "mail me@example.org", "mail <email>"),
        (Options(mask=("number",)), "going 2 school with 2 cats", "going to school with <number> cats"),
        (Options(mask=("emoticon",)), "i &lt;3 tea", "i <emoticon> tea"),
        (Options(strip=("mention", "hashtag")), "@a @b thx #x for this #y #z", "thanks for this"),
        (Options(strip=("emoji",)), "love😍you 😍!", "love you!"),
        (Options(strip_special=True), "wait,what?! (u don't &amp; i do)", "wait what you don't i do"),
    ],
)
def test_entities_are_masked_or_stripped_without_leaving_gaps(options, text, normalized):
    assert Normalizer(options).normalize(text).normalized == normalized


def test_a_higher_threshold_leaves_unsure_words_for_review(normalizer):
    text = "we shd tlk abt ur plan"
    edits = normalizer.normalize(text).edits
    least = min(edit.confidence for edit in edits)
    careful = Normalizer(Options(threshold=least + 0.001)).normalize(text)
    assert careful.edits == [edit for edit in edits if edit.confidence > least]
    assert careful.unknown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 2}, "between 0 and 1"),
        ({"mask": ("mentions",)}, "not a kind of entity"),
        ({"mask": "url"}, "list or tuple"),
        ({"mask": ("url",), "strip": ("url",)}, "not both"),
        ({"enchant": ("xx_XX",)}, "hunspell-xx"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, message):
    with pytest.raises(OptionError, match=message):
        Normalizer(Options(**options))


def test_a_word_list_adds_standard_words(tmp_path):
    (tmp_path / "words.txt").write_text("flurgle\n")
    result = Normalizer(Options(enchant=(str(tmp_path / "words.txt"),))).normalize("the flurgle is here")
    assert (result.unknown, result.oov) == ([], 0)


def test_a_text_past_the_limit_is_refused(normalizer):
    assert normalizer.normalize("u " * (MAX_TEXT_LENGTH // 2)).words == MAX_TEXT_LENGTH // 2
    with pytest.raises(TextTooLongError, match="200,000"):
        normalizer.normalize("u" * (MAX_TEXT_LENGTH + 1))


def test_the_dictionary_overrules_the_pack_and_the_vocabulary(normalizer):
    entries = {
        "pls": Decision("word"),
        "thx": Decision("replace", "thank you"),
        "tea": Decision("replace", "gossip"),
        "nyc": Decision("replace", "New York"),
        "flurgle": Decision("ignore"),
        "zorblatt": Decision("name"),
    }
    result = normalizer.with_dictionary(Dictionary({"en": entries}, 7)).normalize(
        "Thx for the TEA in NYC, pls flurgle with zorblatt"
    )
    assert result.normalized == "Thank you for the GOSSIP in New York, pls flurgle with zorblatt"
    assert {edit.rule for edit in result.edits} == {"dictionary"}
    assert (result.unknown, result.dictionary) == ([], 7)
    assert [entity.kind for entity in result.entities] == ["name"]
    assert normalizer.normalize("pls").normalized == "please"


def test_the_words_of_a_term_never_change_but_do_elsewhere():
    normalizer = Normalizer(dictionary=Dictionary.of({"good 2 go": "ready"}, terms=["U Wot M8", "ppl"]))
    result = normalizer.normalize("did u play u  wot m8, ppl? we are good 2 go")
    assert result.normalized == "did you play u  wot m8, ppl? we are ready"
    assert [result.text[entity.start : entity.end] for entity in result.entities] == ["u  wot m8", "ppl"]


def test_the_dictionary_leaves_entities_alone():
    normalizer = Normalizer(dictionary=Dictionary.of({"tea": "gossip", "see example": "look"}))
    text = "@tea #tea see example.org/tea"
    assert normalizer.normalize(text).normalized == text


def test_tokens_keep_their_places_through_splits_and_merges(normalizer):
    posts = [["im", "gonna", "say", "some", "thing", "&amp;", "go"], []]
    assert normalize_tokens(normalizer, posts) == [
        ["i'm", "going to", "say", "something", "", "&amp;", "go"],
        [],
    ]


def test_a_corpus_is_normalized_in_its_commonest_language(normalizer):
    posts = [text.split() for text in ("thx for that", "pls come", "aku nak pergi dgn kawan yg baik")]
    assert normalize_tokens(normalizer, posts)[2] != posts[2]
    outputs = normalize_tokens(for_corpus(normalizer, posts), posts)
    assert (outputs[1], outputs[2][3:]) == (["please", "come"], posts[2][3:])
