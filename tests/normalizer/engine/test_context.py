"""What the context model is for: the same letters stay in one post, and change in another."""

import json
from pathlib import Path

import numpy as np
import pytest

from unslang.pack.context import REACH

CASES = [
    json.loads(line) for line in Path(__file__).with_name("wrong-edits.jsonl").read_text("utf-8").splitlines()
]
KNOWN_FAILURES = {"Dat is our new goalkeeper", "the sofa is u shaped", "the doctor changed my bc pills"}


def marked(case):
    marks = [pytest.mark.xfail] if case["text"] in KNOWN_FAILURES else []
    return pytest.param(case, id=case["text"], marks=marks)


@pytest.mark.parametrize("case", [*map(marked, CASES)])
def test_ordinary_writing_is_not_made_worse(normalizer, case):
    assert normalizer.normalize(case["text"]).normalized in case["right"]


@pytest.mark.parametrize(
    ("stays", "changes", "to"),
    [
        ("smoking is a major cause of cancer", "i stayed home cause it was raining", "because"),
        ("for step 2 open the lid", "i need 2 open the lid", "to"),
        ("she works as an rn", "im so tired rn", "right now"),
        ("the city fell in 390 bc", "i left bc i was tired", "because"),
        ("talks with N Korea", "fish n chips for dinner", "and"),
        ("the dog hurt its paw", "i think its going to rain", "it's"),
        ("they played I Wanna Dance at the wedding", "i wanna dance at the wedding", "want to"),
        ("he plays 2B every day", "i want 2b with u", "to be"),
        ("Cornerstone OnDemand rose today", "watch it ondemand after the show", "on demand"),
        ("it costs 20£nt", "im nt going there", "not"),
        ("PPL announces earnings", "why do ppl do this", "people"),
        ("a lithium ion battery", "ion talk to them anymore", "i don't"),
        ("each ion has a charge", "ion want that", "i don't"),
        ("mtn network is down again", "the mtn was covered in snow", "mountain"),
        ("me and my s/o went out", "s/o my guy for the ride", "shout out"),
        ("sounds fine ig", "ask your s/o before buying it", "your significant other"),
        ("fw the email", "my cuz is visiting", "cousin"),
        ("RT @ gloriuos : what a day", "what a gloriuos day", "glorious"),
    ],
)
def test_context_decides(normalizer, stays, changes, to):
    assert normalizer.normalize(stays).normalized == stays
    assert to in [edit.to for edit in normalizer.normalize(changes).edits]


def test_typos_are_mended_and_rare_words_are_not(normalizer):
    result = normalizer.normalize("pepole take a statin becuase teh soliton told them to")
    assert result.normalized == "people take a statin because the soliton told them to"
    assert result.unknown == []


def test_a_suggestion_is_as_likely_as_its_reading(normalizer):
    best = normalizer.suggest("mtn", "en")[0]
    assert best.to == "mountain"
    assert best.confidence > 0.4


def test_the_models_sums_are_exact_in_32_bits(normalizer):
    """So no order of adding them, and so no batch or matrix library, can change a result."""
    model = normalizer.pack("en").context
    inputs, first, second, outputs = (
        np.abs(model.arrays[name].astype(np.int64)) for name in ("inputs", "first", "second", "outputs")
    )
    largest_mean = inputs.max() * REACH // 4 + 1
    assert largest_mean * first.sum(axis=(0, 1)).max() + np.abs(model.arrays["first_bias"]).max() < 2**24
    assert 255 * second.sum(axis=0).max() < 2**24
    assert 1023 * outputs.sum(axis=1).max() < 2**24


@pytest.mark.parametrize("text", ['they staged " What \' s Up Doc " twice', "RT @ Drrake : hi there"])
def test_a_title_and_a_handle_set_apart_are_left_as_written(normalizer, text):
    assert normalizer.normalize(text).normalized == text
