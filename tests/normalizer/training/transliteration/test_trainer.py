import itertools
import random

import numpy as np
import pytest

from unslang.errors import CorpusError, PackError
from unslang.training.transliteration.alignment import Pair
from unslang.training.transliteration.fitting import gradients, initial_weights
from unslang.training.transliteration.pairs import read_pairs
from unslang.training.transliteration.spelling import build_spelling
from unslang.training.transliteration.trainer import adapt, train
from unslang.transliteration import Transliterator, model, network
from unslang.transliteration.ngrams import ORDER, STEPS, features
from unslang.transliteration.scripts import SOUNDS, to_script, to_sounds

# Not how Kannada is romanized, so only a model that has learned from these pairs can know it.
SYLLABLES = {"qa": "ಕ", "qii": "ಕೀ", "zu": "ಮು", "za": "ಮ", "xo": "ಲೊ", "xa": "ಲ", "wii": "ತೀ"}


def pair(latin, native):
    return Pair(latin, to_sounds(native, "kn"), "kn")


def test_the_gradient_is_the_slope_of_the_loss():
    weights = {name: values.astype(float) for name, values in initial_weights(6, 4, 5).items()}
    draw = np.random.default_rng(1)
    values = network.inputs(network.letter_codes(["abcd", "dcca"]), np.array([0, 1])).astype(float)
    sounds, targets = draw.integers(6, size=(2, 4, 2))

    def loss(changed):
        return gradients(weights | changed, values, sounds, targets, np.random.default_rng(0))

    for name, slope in loss({})[1].items():
        step = draw.normal(0, 1e-6, slope.shape)
        rise = loss({name: weights[name] + step})[0] - loss({name: weights[name] - step})[0]
        assert rise == pytest.approx(2 * (slope * step).sum(), rel=1e-4), name


def test_the_spelling_models_probabilities_add_up_after_every_context():
    choose = random.Random(0)
    spelling = build_spelling({bytes(choose.choices([5, 6, 21], k=choose.randint(1, 9))) for _ in range(300)})
    table = {
        key: (score / STEPS, backoff / STEPS)
        for key, score, backoff in zip(*map(np.ndarray.tolist, spelling))  # noqa: B905
    }

    def score(sounds):
        key = sum(sound * SOUNDS**place for place, sound in enumerate(reversed(sounds)))
        return table[key][0] if key in table else table.get(key // SOUNDS, (0, 0))[1] + score(sounds[1:])

    word = [SOUNDS - 2, 21, 5, 5, 21, 6, 6, 21, 5, SOUNDS - 1]
    contexts = [word[max(end - ORDER + 1, 0) : end] for end in range(1, len(word))]
    for context in contexts:
        total = sum(np.exp(score([*context, sound])) for sound in (5, 6, 21, SOUNDS - 1))
        assert total == pytest.approx(1, abs=0.15)
    whole = sum(score([*context, sound]) for context, sound in zip(contexts, word[1:], strict=True))
    assert features([spelling], [{bytes(word[1:-1]): 0.0}])[0, 1] == pytest.approx(whole)


def test_a_new_model_learns_a_spelling_and_applies_it_to_unseen_words(tmp_path):
    words = [*itertools.product(SYLLABLES, repeat=3)]
    pairs = [pair("".join(word), "".join(map(SYLLABLES.get, word))) for word in words]
    unseen = pairs[::17]
    model.save(train([each for each in pairs if each not in unseen], epochs=6), tmp_path)
    written = Transliterator("kn", tmp_path).transliterate_many(each.latin for each in unseen)
    assert written == [to_script(each.sounds, "kn") for each in unseen]
    with pytest.raises(PackError, match="trained for kn, not for te"):
        Transliterator("te", tmp_path)


def test_too_few_pairs_for_a_new_model_are_refused():
    with pytest.raises(CorpusError, match="adapt the shipped model"):
        train([pair("guru", "ಗುರು")])


def test_adapting_keeps_even_a_pair_that_no_rule_explains():
    adapted = adapt(model.load(), [pair("blr", "ಬೆಂಗಳೂರು")])
    assert adapted.languages["kn"].remembered == {"blr": ["ಬೆಂಗಳೂರು"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "ravi\tರವಿ\nkumar\tಕುಮಾರ್\n"),
        ("b.txt", "ರವಿ ಕುಮಾರ್\tRavi Kumar (actor)\t3\n\n"),
        ("c.csv", '\ufeffname,kannada\r\n"Rávi, Kumar",ರವಿ ಕುಮಾರ್\u200c\r\n'),
    ],
)
def test_pairs_are_read_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_pairs(tmp_path / name) == [pair("ravi", "ರವಿ"), pair("kumar", "ಕುಮಾರ್")]


@pytest.mark.parametrize(
    ("content", "cause"), [("ravi\tರವಿ".encode("utf-16"), "not UTF-8"), ("ravi ರವಿ".encode(), "no row")]
)
def test_a_file_without_pairs_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "pairs.tsv").write_bytes(content)
    with pytest.raises(CorpusError, match=cause):
        read_pairs(tmp_path / "pairs.tsv")
