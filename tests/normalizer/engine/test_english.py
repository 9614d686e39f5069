import json
from pathlib import Path

import pytest

from unslang import Normalizer, Options

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_faults_that_other_tools_have_are_absent(normalizer, case):
    normalized = normalizer.normalize(case["text"]).normalized
    assert [keep for keep in case["keep"] if keep not in normalized] == []
    assert [want for want in case["want"] if want not in normalized.lower()] == []
    assert [never for never in case["never"] if never in normalized.lower()] == []


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        ("u r gr8", "you are great"),
        ("call me b4 2moro, cul8r", "call me before tomorrow, see you later"),
        ("dont 4get to w84m", "don't forget to wait for me"),
        ("Ur cake is GR8", "Your cake is GREAT"),
        ("Ur", "Your"),
        ("U R GR8", "YOU ARE GREAT"),
        ("Thx Nguyen", "Thanks Nguyen"),
        ("so coooool, such fooood", "so cool, such food"),
        ("THANK U SO MUCH", "THANK YOU SO MUCH"),
        ("that was sooo funnyyyy", "that was so funny"),
        ("what a wonderfuuuul eveniiiing", "what a wonderful evening"),
        ("plzzzz come back", "please come back"),
        ("goodmorning to all of you", "good morning to all of you"),
        ("i have some thing to tell you", "i have something to tell you"),
        ("i am going 2 school", "i am going to school"),
        ("is that ur car", "is that your car"),
        ("i think ur late again", "i think you're late again"),
        ("we were goin' home 'cause it rained", "we were going home because it rained"),
        ("he said 'im goin' and left", "he said 'i'm going' and left"),
        ("lunch w/@demo_acct", "lunch with @demo_acct"),
        ("tea w/o milk", "tea without milk"),
        ("we shd tlk abt ur plan", "we should talk about your plan"),
        ("sorry, i dnt no y it broke", "sorry, i don't know why it broke"),
    ],
)
def test_short_forms_are_resolved(normalizer, text, normalized):
    assert normalizer.normalize(text).normalized == normalized


@pytest.mark.parametrize(
    "text",
    [
        "RT @demo_acct: lol my mum hates that colour, idk why",
        "we have 2 cats and 4 dogs",
        "hahahaha omg that selfie",
        "the kernel is written in C and the plots in R",
        "she takes vitamin d and follows plan b",
        "Malcolm X met Mr. T at Gate B",
        "they are third in the BCS now",
        "then run git push -u origin",
        "see r/tea for the f**k-ups",
        "It was built in 40 BC near the ND border",
        "my sister is ill and the cat licks its paw",
    ],
)
def test_what_is_right_stays(normalizer, text):
    assert normalizer.normalize(text).normalized == text


def test_the_sms_posters_two_examples_come_out_as_it_gives_them(normalizer, data):
    poster = data.parent / "papers" / "sms-normalization-poster.txt"
    if not poster.exists():
        pytest.skip(f"no poster at {poster}")
    lines = [line for line in poster.read_text("utf-8").lower().splitlines() if line]
    for start in (lines.index("## introduction") + 1, lines.index("## references") - 2):
        written, wanted = lines[start : start + 2]
        assert normalizer.normalize(written).normalized.replace("'", "") == wanted


def test_acronyms_are_spelled_out_on_request():
    normalizer = Normalizer(Options(expand_acronyms=True))
    assert (
        normalizer.normalize("btw idk where the ATM is").normalized
        == "by the way i don't know where the ATM is"
    )
    assert normalizer.normalize("BTW it rains lol").normalized == "By the way it rains lol"


def test_no_replacement_of_any_listed_or_damaged_word_is_a_slur(normalizer):
    pack = normalizer.pack("en")
    slurs = pack.manifest.conventions.never_write
    damaged = [
        form for slur in sorted(slurs) for form in (slur + slur[-1] * 2, slur[:-2] + "a", slur[0] + slur[2:])
    ]
    eager = Normalizer(Options(lang="en", threshold=0, expand_acronyms=True))
    results = eager.normalize_many(f"you {word} there" for word in [*pack.forms, *damaged])
    written = {word for result in results for edit in result.edits for word in edit.to.split()}
    assert len(slurs) > 100
    assert len(written) > 1000
    assert written & slurs == set()


def test_names_are_entities_and_not_unknown(normalizer):
    result = normalizer.normalize("we met Zorblatt at the flurgle stand")
    assert [
        result.text[entity.start : entity.end] for entity in result.entities if entity.kind == "name"
    ] == ["Zorblatt"]
    assert result.unknown == ["flurgle"]
    assert (result.words, result.oov) == (7, 2)


def test_replaced_words_count_as_out_of_vocabulary(normalizer):
    result = normalizer.normalize("@demo_acct thx, i am going 2 school with 3 friends")
    assert (result.words, result.oov, result.unknown) == (8, 2, [])


def test_each_word_has_one_of_three_classes(normalizer):
    tokens = normalizer.explain("@demo_acct pls greet Zorblatt!").tokens
    assert [(token.layer, token.word_class) for token in tokens] == [
        (1, None),
        (3, "ill-formed"),
        (3, "standard"),
        (3, "correct-oov"),
        (2, None),
    ]
    assert tokens[1].candidates[0].to == "please"


@pytest.mark.parametrize(
    ("word", "candidate"),
    [
        ("thrsdy", "thursday"),
        ("immed", "immediately"),
        ("sk8board", "skateboard"),
        ("b4u", "before you"),
        ("mustnt", "mustn't"),
        ("umbrlela", "umbrella"),
        ("fotograf", "photograph"),
        ("harvestin", "harvesting"),
        ("coldwater", "cold water"),
    ],
)
def test_words_on_no_list_get_candidates(normalizer, word, candidate):
    assert candidate in [suggestion.to for suggestion in normalizer.suggest(word, "en")]


@pytest.mark.parametrize(
    ("tag", "words"),
    [
        ("#NotHappyAtAll", ("Not", "Happy", "At", "All")),
        ("#nothappy", ("not", "happy")),
        ("#bestdayever2031", ("best", "day", "ever", "2031")),
        ("#NBAFinals", ("NBA", "Finals")),
        ("#weekend", ("weekend",)),
        ("#ಕನ್ನಡ", ("ಕನ್ನಡ",)),
    ],
)
def test_a_hashtag_has_its_words_beside_the_text(normalizer, tag, words):
    result = normalizer.normalize(f"so tired {tag}")
    assert result.normalized == result.text
    assert result.entities[0].words == words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("smoking can cause cancer", "smoking can cause cancer"),
        ("it is for a good cause", "it is for a good cause"),
        ("nobody knows the cause of it", "nobody knows the cause of it"),
        ("she had a bout of flu", "she had a bout of flu"),
        ("the sum of all fears", "the sum of all fears"),
        ("he is known for his wit and charm", "he is known for his wit and charm"),
        ("im thinking bout you", "i'm thinking about you"),
        ("come wit me", "come with me"),
        ("i left cause i was tired", "i left because i was tired"),
    ],
)
def test_a_real_word_stays_where_it_suits_its_neighbours(normalizer, text, expected):
    assert normalizer.normalize(text).normalized == expected
