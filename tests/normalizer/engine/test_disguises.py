"""Disguised and damaged words, code, and the words of hashtags and emoji, through the shipped packs."""

import json
from pathlib import Path

import pytest

from unslang import Decision, Dictionary, Normalizer, Options, apply_edits

CASES = [
    json.loads(line) for line in Path(__file__).with_name("disguises.jsonl").read_text("utf-8").splitlines()
]
DISGUISES = [
    ("what a 𝓵𝓸𝓿𝓮𝓵𝔂 day", "what a lovely day", "styled"),
    ("ᴛʜɪs ɪs sᴏ ɢᴏᴏᴅ", "this is so good", "styled"),
    ("𝐈 𝐡𝐚𝐝 𝐚 𝐠𝐫𝐞𝐚𝐭 𝐭𝐢𝐦𝐞", "I had a great time", "styled"),
    ("this is a sc\u0430m", "this is a scam", "look-alike"),
    ("what a fooI he is", "what a fool he is", "look-alike"),
    ("thank yøu so much", "thank you so much", "accent"),
    ("he is worse than h!tler", "he is worse than hitler", "leet"),
    ("get your fr33 money here", "get your free money here", "leet"),
    ("you are such an idìot", "you are such an idiot", "accent"),
    ("you are so $tupid", "you are so stupid", "leet"),
    ("that is so !nsane", "that is so insane", "leet"),
    ("kiss my a55", "kiss my ass", "leet"),
    ("what a pathet!c excuse", "what a pathetic excuse", "leet"),
    ("THIS IS TERR1BLE", "THIS IS TERRIBLE", "leet"),
    ("what a f*cking mess", "what a fucking mess", "starred"),
    ("you are so r u d e", "you are so rude", "spaced"),
    ("this is A W F U L", "this is AWFUL", "spaced"),
    ("t h i s  i s  b a d", "this is bad", "spaced"),
    ("you are so s.t.u.p.i.d", "you are so stupid", "spaced"),
]


def listed_and_text(normalizer, text):
    result = normalizer.normalize(text)
    return result.unknown, result.normalized


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_reported_cases(normalizer, case):
    result = normalizer.normalize(case["text"])
    if "hashtag" in case:
        assert list(result.entities[-1].words) == case["hashtag"]
    else:
        assert result.normalized in case["right"]


@pytest.mark.parametrize(("text", "plain", "rule"), DISGUISES)
def test_each_disguise_is_an_edit_with_its_rule(normalizer, text, plain, rule):
    result = normalizer.normalize(text)
    assert (result.normalized, {edit.rule for edit in result.edits}, result.unknown) == (plain, {rule}, [])


def test_one_setting_keeps_disguises_and_still_mends_damage():
    normalizer = Normalizer(Options(keep_disguises=True))
    # The ranker has always read a digit in a word by its sound.
    texts = [text for text, _, _ in DISGUISES if "1" not in text]
    assert [result.normalized for result in normalizer.normalize_many(texts)] == texts
    assert normalizer.normalize("i didn 't get the pic\u200bnic").normalized == "i didn't get the picnic"


def test_the_fast_path_sees_the_same(normalizer):
    texts = [text for text, _, _ in DISGUISES] + [case["text"] for case in CASES]
    assert normalizer.normalize_many(texts * 3)[-len(texts) :] == [*map(normalizer.normalize, texts)]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("𝐩𝐥𝐬 𝐜𝐚𝐥𝐥 𝐦𝐞", "please call me"),
        ("call me pl\u200bs", "call me please"),
        ("u r a l i a r", "you are a liar"),
        ("he 's here and you ' re late", "he's here and you're late"),
        ("i ca n't go but i wan na", "i can't go but i want to"),
        ("i 'm sure", "i'm sure"),
        ("i like someofthe songs", "i like some of the songs"),
        ("I DON;T CARE", "I DON'T CARE"),
        ("we met toony and khann there", "we met toony and khann there"),
        ("lolllll that was fun", "lolllll that was fun"),
        ("you are all SCUMM", "you are all SCUM"),
        ("please help ihatethis app", "please help i hate this app"),
        ("thanks for nothing iwantmy money back", "thanks for nothing i want my money back"),
        ("this is a s c a m", "this is a scam"),
        ("you are so stuup1d", "you are so stupid"),
        ("shut up you ìdiott", "shut up you idiot"),
        ("you are all so STUPD", "you are all so STUPID"),
        ("what a load of 5tuff", "what a load of stuff"),
        ("dia s4ng4t b a i k dengan kita semua", "dia sangat baik dengan kita semua"),
    ],
)
def test_what_a_disguise_hides_is_normalized(normalizer, text, plain):
    assert normalizer.normalize(text).normalized == plain


@pytest.mark.parametrize(
    "text",
    [
        "let 𝑥 be the area in m² of the café",
        "это н\x65 т\x6f, что я хотел",
        "TNFα binds at 5μm",
        "the galaxy a55 plays mp3 files for US$40",
        "the film thumps its chest with a $73M debut, or $74k a screen and $17s off",
        "my top5 list is on the ps5",
        "i bought $now and $team and $hop today",
        "I love P!nk and Curren$y",
        "R.I.P. to the U.S.A. a.k.a. home",
        "type !mage or !deal in the chat",
        "a b c d e",
        "a tribute to Lee Soo Man at the Bigg Boss house",
        "CYBR Holdings fell today",
        "thanks for the drinks highlandparkbrewery",
        "Joey Bada$$ and Travi$ Scott are on tonight",
        "hola a mis guap@s y bonit@s, que tengan un buen día",
        "the Xbox One S is here",
        "**you need a** ticket",
        "compute a*b first",
        "family 👨\u200d👩\u200d👧 and می\u200cخواهم",
    ],
)
def test_what_only_looks_disguised_stays(normalizer, text):
    assert normalizer.normalize(text).normalized == text


@pytest.mark.parametrize(
    "word", ["f4gg0t", "f*ggot", "f a g g o t", "f.a.g.g.o.t", "𝐟𝐚𝐠𝐠𝐨𝐭", "f\u0430ggot", "fàggot"]
)
def test_a_slur_is_listed_and_never_spelled_out(word):
    text = f"you are a {word} and more"
    assert listed_and_text(Normalizer(Options(lang="en", threshold=0)), text) == ([word], text)


@pytest.mark.parametrize("word", ["sh*t", "fl@rgle", "𝐟𝐥𝐮𝐫𝐠𝐥𝐞", "fl\u0430rgle", "z x q v b w"])
def test_an_unresolved_disguise_is_listed_and_can_be_decided(normalizer, word):
    text = f"this is {word} again"
    assert listed_and_text(normalizer, text) == ([word], text)
    for action, expected in (
        ("replace", "this is junk again"),
        ("fallback", "this is junk again"),
        ("ignore", text),
    ):
        decided = Dictionary({"en": {word: Decision(action, None if action == "ignore" else "junk")}})
        assert listed_and_text(normalizer.with_dictionary(decided), text) == ([], expected)


def test_the_operators_entries_come_before_a_guess(normalizer):
    own = normalizer.with_dictionary(Dictionary.of({"h@te": "dislike"}, terms=["b a d"]))
    assert own.normalize("i h@te the b a d album").normalized == "i dislike the b a d album"


@pytest.mark.parametrize("cry", ["wooo", "aawww", "ahhhh", "Oooouuuu", "mmmmm"])
def test_a_stretched_cry_is_not_unknown(normalizer, cry):
    assert normalizer.normalize(f"{cry} that is so nice").unknown == []


@pytest.mark.parametrize(
    ("cry", "usual"),
    [
        ("wooo", "woo"),
        ("aawww", "aww"),
        ("Oooooh", "Ooh"),
        ("yayyyy", "yay"),
        ("hmmm", "hmmm"),
        ("WWW", "WWW"),
    ],
)
def test_a_stretched_cry_gets_its_usual_spelling(normalizer, cry, usual):
    assert normalizer.normalize(f"{cry} that is so nice").normalized == f"{usual} that is so nice"


def test_code_is_one_entity_and_has_no_words(normalizer):
    result = normalizer.normalize("pls run `rm u &amp;&amp; flurgle` now")
    assert result.normalized == "please run `rm u &amp;&amp; flurgle` now"
    assert [(entity.kind, entity.start, entity.end) for entity in result.entities] == [("code", 8, 33)]
    assert (result.words, result.oov, result.unknown) == (3, 1, [])


def test_a_styled_short_form_counts_once(normalizer):
    result = normalizer.normalize("𝐭𝐡𝐚𝐧𝐤 𝐮 𝐟𝐫𝐢𝐞𝐧𝐝")
    assert (result.normalized, result.words, result.oov) == ("thank you friend", 3, 3)


def test_what_is_masked_is_masked_in_code_too():
    normalizer = Normalizer(Options(mask=("mention",)))
    assert normalizer.normalize("run `ban @maya 4 u` now").normalized == "run `ban @user 4 u` now"


@pytest.mark.parametrize(
    ("tag", "words"),
    [("CEOs", "CEOs"), ("NBAFinals", "NBA Finals"), ("NYCfood", "NYC food"), ("IAmHappy", "I Am Happy")],
)
def test_a_hashtags_capitals_end_where_its_words_say(normalizer, tag, words):
    assert normalizer.normalize(f"see #{tag}").entities[0].words == tuple(words.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("late again #NotHappy#fail", "late again Not Happy fail"),
        (
            "so funny😂😂 (👍🏽)",
            "so funny face with tears of joy face with tears of joy (thumbs up medium skin tone)",
        ),
        ("good game <:blob_cat:123> &#x1F389;", "good game blob cat party popper"),
        ("see `#NotHappy here`", "see `#NotHappy here`"),
    ],
)
def test_hashtags_and_emoji_become_words_on_request(text, expected):
    result = Normalizer(Options(split_hashtags=True, name_emoji=True)).normalize(text)
    assert result.normalized == apply_edits(text, result.edits) == expected


def test_a_lone_surrogate_is_replaced_on_request(normalizer):
    assert normalizer.normalize("hi \ud83d").normalized == "hi \ud83d"
    assert Normalizer(Options(replace_surrogates=True)).normalize("hi \ud83d").normalized == "hi \ufffd"


# Quadratic time would run into the suite's timeout at this length.
@pytest.mark.parametrize(
    "unit", ["b ", "b.", "b a d, ", "sh!t ", "h@te,", "f*ck,", "a1", "𝐚 ", "`a b` ", "isn t ", "a**"]
)
def test_hostile_repeats_are_normalized(normalizer, unit):
    result = normalizer.normalize(unit * (40_000 // len(unit)))
    assert apply_edits(result.text, result.edits) == result.normalized
