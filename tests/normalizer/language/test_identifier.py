import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.normalizer.identifying import identify
from unslang.errors import PackError
from unslang.language import LanguageIdentifier
from unslang.language.model import FORMAT, SHIPPED, read_model
from unslang.training.language_scores import held_out_answers

POSTS = {
    "en": "i cant believe u did that 2 me lol",
    "ms": "aku tak tau nak buat apa dah ni",
    "id": "gue udah nungguin dari tadi tapi nggak dateng",
    "pcm": "abeg wetin dey happen for there",
    "kn-Latn": "neevu tumba chennagi maadiddira guru",
    "te-Latn": "nenu repu vastanu meeru ekkada unnaru",
    "hi-Latn": "kya kar rahe ho bhai kal milte hai",
    "fil": "hindi ko alam kung bakit ganito",
    "es": "no se q hacer con mi vida jajaja",
    "pt": "nao sei o que fazer hoje vc vem",
    "fr": "je sais pas quoi faire ce soir",
    "it": "non so cosa fare stasera ragazzi",
    "de": "ich hab heute echt keine lust mehr",
    "nl": "ik heb echt geen zin meer vandaag",
    "sv": "jag vet inte vad jag ska göra",
    "pl": "nie wiem co mam teraz zrobic",
    "tr": "bugun cok yoruldum yarin gorusuruz",
    "und": "tämä on ollut todella hyvä päivä",
    "kn": "ಈ song ತುಂಬಾ ಚೆನ್ನಾಗಿದೆ bro",
    "te": "ఈ సినిమా చాలా బాగుంది",
    "ar": "شكرا جزيلا يا صديقي",
    "fa": "امروز هوا خیلی خوب است",
    "ur": "آج موسم بہت اچھا ہے",
    "ru": "спасибо большое за всё",
    "uk": "привіт як справи",
    "zh": "今天天气很好",
    "ja": "今日は天気がいい",
    "ko": "오늘 날씨가 좋다",
    "th": "วันนี้อากาศดีมาก",
}
SWAHILI = "habari yako rafiki yangu karibu sana nyumbani"


@pytest.fixture(scope="module")
def identifier():
    return LanguageIdentifier()


def test_each_language_is_recognised(identifier):
    assert [identify(identifier, text) for text in POSTS.values()] == list(POSTS)


@pytest.mark.parametrize(
    "text",
    [
        *["", "😍", "u r gr8", "lov u", "c u l8r", "im da man", "wen u cumin", "sooooo goooood", "hahaha"],
        *["Cristiano Ronaldo", "Narendra Modi", "Los Angeles", "pls visit Mysuru and Ipoh"],
        *["u r gr8 ಠ_ಠ", "𝐡𝐞𝐥𝐥𝐨 u", "i love you so much 사랑해"],
    ],
)
def test_slang_names_and_very_short_posts_are_english(identifier, text):
    assert identify(identifier, text) == "en"


@pytest.mark.parametrize("text", ["super movie trailer", "great song sir", "user http", "Darshan fans like"])
def test_a_corpus_topic_is_not_taken_for_its_language(identifier, text):
    assert identify(identifier, text) == "en"


@pytest.mark.parametrize(
    ("hint", "expected"),
    [
        *[("es", "es"), ("PT_br", "pt"), ("in", "id"), ("tl", "fil"), ("ja", "ja"), ("en-GB", "en")],
        *[("und", "en"), ("qme", "en"), ("xx", "en"), ("", "en"), ("-" * 10_000, "en")],
    ],
    ids=lambda value: value[:8],
)
def test_a_hint_settles_a_post_without_words(identifier, hint, expected):
    assert identifier.decide(0, 0, hint) == expected


@pytest.mark.parametrize("hint", ["en", "in", "es", "ja", "kn", "und"])
@pytest.mark.parametrize("language", ["en", "ms", "tr", "ru"])
def test_clear_words_overrule_a_hint(identifier, language, hint):
    assert identify(identifier, POSTS[language], hint) == language


def test_a_hint_picks_among_the_languages_of_a_script(identifier):
    assert identify(identifier, "благодаря много", "bg") == "bg"


def test_a_limited_set_gives_its_nearest_member_or_und():
    limited = LanguageIdentifier(["en", "ms"])
    answers = [identify(limited, POSTS[language], "es") for language in ("en", "ms", "id", "es", "ru")]
    assert answers == ["en", "ms", "ms", "und", "und"]


def test_without_english_the_first_allowed_language_is_the_default():
    assert identify(LanguageIdentifier(["de", "es"]), "ok") == "de"


def test_a_hint_for_the_users_own_language_is_followed_unless_the_words_disagree():
    own = LanguageIdentifier(extra=["sw", "en", "pt-BR"])
    answers = [identify(own, text, "sw") for text in (SWAHILI, "ok", POSTS["en"], POSTS["de"])]
    assert answers == ["sw", "sw", "en", "de"]
    assert identify(own, POSTS["pt"], "pt-br") == "pt-BR"


def test_an_allowed_language_that_the_model_lacks_takes_what_it_cannot_place():
    limited = LanguageIdentifier(["en", "sw"])
    assert [identify(limited, text) for text in (SWAHILI, POSTS["en"], POSTS["de"])] == ["sw", "en", "und"]


@pytest.mark.parametrize("language", ["en", "tr", "zh"])
def test_the_longest_post_overflows_no_field(identifier, language):
    strongest = max(POSTS[language].split(), key=len)
    assert identifier.decide(identifier.evidence(strongest) * 100_000, 100_000) == language


def test_no_score_is_large_enough_to_overflow():
    model = read_model(SHIPPED)
    assert max(model.scores) * len(model.affixes) * 100_000 < 1 << 24


words = st.sampled_from(" ".join(POSTS.values()).split()) | st.text(st.characters(exclude_categories=()))
hints = st.none() | st.sampled_from(["en", "in", "kn", "sw", "bg"]) | st.text(max_size=5)


@given(st.lists(words, max_size=6), hints, st.lists(st.sampled_from(["en", "id", "kn", "sw"]), max_size=3))
def test_any_words_and_hint_give_an_allowed_answer(post, hint, allowed):
    identifier = LanguageIdentifier(allowed)
    evidence = list(map(identifier.evidence, post))
    assert min(evidence, default=0) >= 0
    assert identifier.decide(sum(evidence), len(post), hint) in identifier.languages


@given(st.lists(words, max_size=4), hints)
def test_the_english_shortcut_changes_no_answer(identifier, post, hint):
    total = sum(map(identifier.evidence, post))
    assert not identifier.is_plainly_english(total, hint) or identifier.decide(total, len(post), hint) == "en"


def test_a_newer_or_damaged_model_is_refused(tmp_path):
    (tmp_path / "newer").write_bytes(msgspec.msgpack.encode({"format": FORMAT + 1}))
    (tmp_path / "cut").write_bytes(SHIPPED.read_bytes()[:1000])
    with pytest.raises(PackError, match="upgrade"):
        LanguageIdentifier(model=tmp_path / "newer")
    with pytest.raises(PackError, match="reinstall"):
        LanguageIdentifier(model=tmp_path / "cut")


def test_held_out_posts_keep_their_scores(data):
    answers = held_out_answers(data, most=3000)

    def share(label, *tags):
        return sum(answers[label][tag] for tag in tags) / answers[label].total()

    assert share("en", "en") >= 0.985
    assert share("en-global", "en") >= 0.96
    assert share("not-en", "en") <= 0.025
    assert share("not-en-ID", "id", "ms") >= 0.87
    assert share("id-tweets", "ms") <= 0.03
    assert share("ms", "ms") >= 0.88  # Nearly a tenth of that corpus is in Indonesian.
    assert share("pcm", "pcm") >= 0.75
    assert share("te-Latn", "te-Latn") >= 0.97
    assert share("kn-Latn", "kn-Latn") >= 0.817
