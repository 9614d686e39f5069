"""Learning the weights of the disguise rules."""

from random import Random

import pytest

from unslang.engine.disguises.known import KnownWords
from unslang.engine.disguises.weights import CRY, RULES, TENFOLD, shipped_weights, weigh
from unslang.pack.storage import shipped_pack
from unslang.training.disguises.examples import Example, examples
from unslang.training.disguises.fitting import fit
from unslang.training.disguises.making import disguised

POSTS = ["this is a really stupid little game and I don't like it"] * 300


def seen(times, traits, meant=None):
    return [Example("b4d", [("bad", "digits", {"any": 1, **traits})], meant)] * times


def chance(weights, traits):
    odds = 10 ** (weigh(weights, "digits", {"any": 1, **traits}) / TENFOLD)
    return round(odds / (1 + odds), 1)


def test_fitted_odds_are_those_of_the_examples():
    given = seen(900, {}, "bad") + seen(100, {}) + seen(100, {"a name": 1}, "bad")
    weights = fit([*given, *seen(100, {"a name": 1})], [1.0] * len(given) + [4.0] * 100, [], {})
    assert (chance(weights, {}), chance(weights, {"a name": 1})) == (0.9, 0.2)


@pytest.mark.parametrize("rate", [0.2, 0.8])
def test_words_without_labels_are_disguises_at_their_kinds_rate(rate):
    given = seen(50, {}, "bad") + seen(50, {})
    weights = fit(given, [1.0] * len(given), seen(1000, {"in a post": 1}), {"digits": rate})
    assert (chance(weights, {}), chance(weights, {"in a post": 1})) == (0.5, rate)


def test_the_shipped_weights_know_each_kind_and_what_the_engine_says_of_it():
    pack, weights = shipped_pack("en"), shipped_weights()
    found = [*examples(pack, [*disguised(KnownWords(pack), POSTS, Random(0))])]
    assert set(weights) == set(RULES) - {CRY}
    assert sum(any(to == each.meant for to, _, _ in each.guesses) for each in found) > 0.9 * len(found) > 50
    used = {
        name for each in found for _, _, traits in each.guesses for name, value in traits.items() if value
    }
    named = {name for name in used if not name.startswith(("first word", "last word"))}
    assert named <= {name for own in weights.values() for name in own}
