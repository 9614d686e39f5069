"""Twitter's own suite for finding mentions, hashtags, cashtags and URLs."""

import pytest
import yaml

from unslang_filters import tokenize

FIELDS = {"url": "url", "hashtag": "hashtag", "cashtag": "cashtag", "mention": "screen_name"}


@pytest.fixture(scope="module")
def suite(data):
    return yaml.safe_load((data / "formats/twitter-text.extract.yml").read_text(encoding="utf-8"))["tests"]


def outcomes(suite, kind):
    """Each case's text, what Twitter finds in it, and what we find."""
    sigil = 0 if kind == "url" else 1
    return [
        (
            case["text"],
            [item if isinstance(item, str) else item[FIELDS[kind]] for item in case["expected"]],
            [clean[sigil:] for found, _, _, clean in tokenize(case["text"]) if found == kind],
        )
        for group, cases in suite.items()
        if kind in group
        for case in cases
    ]


@pytest.mark.parametrize(("kind", "cases"), [("hashtag", 76), ("cashtag", 10)])
def test_every_case_passes(suite, kind, cases):
    results = outcomes(suite, kind)
    assert len(results) == cases
    assert [text for text, theirs, ours in results if ours != theirs] == []


def test_urls_differ_only_as_the_docs_say(suite):
    results = outcomes(suite, "url")
    failed = [(theirs, ours) for _, theirs, ours in results if ours != theirs]
    assert len(failed) <= 0.05 * len(results)
    assert {url for theirs, ours in failed for url in {*theirs} ^ {*ours}} == {"it.so", "twitter.みんな"}


def test_every_mention_that_twitter_finds_is_found(suite):
    results = outcomes(suite, "mention")
    results += [(c["text"], [c["expected"]], tokenize(c["text"])[0][3][1:].split()) for c in suite["replies"]]
    assert len(results) == 44
    assert [text for text, theirs, ours in results if {*theirs} - {*ours, None}] == []
