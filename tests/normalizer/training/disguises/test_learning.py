"""Learning the weights of the disguise rules."""

from random import Random

from unslang.engine.disguises.known import KnownWords
from unslang.engine.disguises.weights import CRY, RULES, TENFOLD, shipped_weights, weigh
from unslang.pack.storage import shipped_pack
from unslang.training.disguises.examples import Example, examples
from unslang.training.disguises.fitting import fit
from unslang.training.disguises.making import disguised

POSTS = ["this is a really stupid little game and I don't like it"] * 300


def test_fitted_odds_are_those_of_the_examples():
    def seen(times, traits, meant):
        return [Example("b4d", [("bad", "digits", {"any": 1, **traits})], meant)] * times

    given = seen(900, {}, "bad") + seen(100, {}, None) + seen(100, {"a name": 1}, "bad")
    weights = fit([*given, *seen(100, {"a name": 1}, None)], [1.0] * len(given) + [4.0] * 100)
    odds = [10 ** (weigh(weights, "digits", {"any": 1, "a name": each}) / TENFOLD) for each in (0, 1)]
    assert [round(each / (1 + each), 1) for each in odds] == [0.9, 0.2]


def test_the_shipped_weights_know_each_kind_and_what_the_engine_says_of_it():
    pack, weights = shipped_pack("en"), shipped_weights()
    found = [*examples(pack, [*disguised(KnownWords(pack), POSTS, Random(0))], {})]
    assert set(weights) == set(RULES) - {CRY}
    assert sum(any(to == each.meant for to, _, _ in each.guesses) for each in found) > 0.9 * len(found) > 50
    used = {
        name for each in found for _, _, traits in each.guesses for name, value in traits.items() if value
    }
    named = {name for name in used if not name.startswith(("first word", "last word"))}
    assert named <= {name for own in weights.values() for name in own}


def test_a_real_word_means_what_its_label_says():
    found = examples(shipped_pack("en"), ["what a l0ser", "my c0re"], {"l0ser": "loser"})
    assert [(each.written, each.meant) for each in found] == [("l0ser", "loser"), ("c0re", None)]
