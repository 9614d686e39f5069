import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.bench_digest import mix, score
from unslang.digest import Digester

FILLER = "today really going good people time think new still right back make look never best night".split()  # noqa: SIM905
LONG = "the council voted last night to close three libraries and sell the old market hall to developers"


def posts_about(name, words, count):
    choose = random.Random(name + words)
    return [
        " ".join(choose.sample([name, *choose.sample(words.split(), 2), *choose.sample(FILLER, 6)], 9))
        for _ in range(count)
    ]


@pytest.fixture
def digest(normalizer):
    def make(texts, **options):
        digester = Digester()
        for index, result in enumerate(normalizer.normalize_many(texts)):
            digester.add(str(index), result)
        return digester.digest(**options)

    return make


@pytest.fixture
def three_subjects():
    return [
        *posts_about("cricket", "wicket bowler spinner", 50),
        *posts_about("cricket", "tickets stadium queue", 40),
        *posts_about("monsoon", "flood umbrella zqxwv", 60),
        *posts_about("election", "ballot candidate turnout", 30),
        "nothing to see",
    ]


def test_posts_are_grouped_by_subject_largest_first(digest, three_subjects):
    found = digest(three_subjects)
    assert [topic.terms[0] for topic in found.topics] == ["cricket", "monsoon", "election"]
    assert [sorted(map(int, topic.ids)) for topic in found.topics] == [
        list(range(*ends)) for ends in ((0, 90), (90, 150), (150, 180))
    ]
    assert (found.posts, found.other) == (181, 1)
    assert len(digest(three_subjects, topics=2).topics) == 2


def test_a_topic_has_subtopics_examples_and_unknown_words(digest, three_subjects):
    cricket, monsoon, _ = digest(three_subjects).topics
    sides = {frozenset("play" if int(id) < 50 else "queue" for id in part.ids) for part in cricket.subtopics}
    assert sides == {frozenset(["play"]), frozenset(["queue"])}
    assert len({example.id for example in cricket.examples} & set(cricket.ids)) == 3
    assert monsoon.unknown == {"zqxwv": sum("zqxwv" in text for text in three_subjects)}
    assert set(monsoon.terms[:4]) == {"monsoon", "flood", "umbrella", "zqxwv"}


def test_retweets_and_near_duplicates_fold_into_one_post(digest):
    copies = [
        f"RT @ann: {LONG[:60]}…",
        LONG,
        f"RT @bob: {LONG}",
        f"{LONG.upper()} https://t.co/x",
        f"wow {LONG}",
    ]
    found = digest([*copies, "the council opened a new school", "😍", "🎉"])
    assert (found.posts, found.distinct) == (8, 4)
    [topic] = found.topics
    assert (topic.size, topic.distinct, topic.examples[0].text, topic.examples[0].copies) == (5, 1, LONG, 5)


def test_a_short_form_and_its_word_are_one_term(digest):
    assert digest(["ppl at the museum tmrw", "people at the museum tomorrow"]).distinct == 1


def test_a_redelivered_post_counts_once_and_a_deleted_one_not_at_all(normalizer):
    digester = Digester()
    digester.delete("c")
    for id in "aabcd":
        digester.add(id, normalizer.normalize(LONG))
    digester.delete("d")
    assert digester.digest().posts == 2


@settings(max_examples=40)
@given(
    st.lists(
        st.text(max_size=20) | st.lists(st.sampled_from(["#cats", "cat", "yak", "emu", "the"])).map(" ".join)
    )
)
def test_no_post_is_lost_or_in_two_topics(normalizer, texts):
    digester = Digester()
    for index, result in enumerate(normalizer.normalize_many(texts)):
        digester.add(str(index), result)
    found = digester.digest()
    ids = [id for topic in found.topics for id in topic.ids]
    assert len(set(ids)) == len(ids) == len(texts) - found.other


def test_the_largest_topics_of_real_tweets_are_pure(data, normalizer):
    purity, _, held = score(mix(6, seed=1), normalizer)
    assert purity >= 0.8
    assert held >= 1 / 3


def test_subjects_that_share_a_first_name_are_kept_apart(digest):
    texts = [
        text.replace("NAME", name)
        for name, words in (("david bowie", "album tribute singer"), ("david price", "pitcher trade inning"))
        for text in posts_about("NAME", words, 40)
    ]
    found = digest([*texts, *posts_about("monsoon", "flood umbrella rain", 60)])
    assert {topic.terms[0]: topic.size for topic in found.topics} == {
        "monsoon": 60,
        "david bowie": 40,
        "david price": 40,
    }
