"""Stages each listed form in the place of its readings, and where it means itself."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil

import numpy as np
from numpy.typing import NDArray

from unslang.pack.columns import COLUMNS
from unslang.pack.lexicon import ZIPF_STEPS
from unslang.pack.pack import Pack
from unslang.training.corpora import LabelledPost
from unslang.training.examples import Examples, alone, examples
from unslang.training.staging.stage import Stage, Stages

DAMPING = 0.7
"""A form weighs its uses to this power: the ranker should know the common ones best, but not only those."""
_MOST_EXAMPLES = 250
_PRIOR_USES = 2.9
"""A form with no more was hardly seen, and has little but its label."""
_OF_THE_POST = [COLUMNS[name] for name in ("informality", "informal_words", "post_oov", "post_case")]

Posts = list[LabelledPost]


def form_examples(pack: Pack, stages: Stages, corpus: Sequence[Examples]) -> Iterator[tuple[str, Examples]]:
    short, real, spliced, masses = _stage_forms(pack, stages)
    meant = examples(pack, short, masses)
    capitalized = [post for post in short if post[_place(post)][0].istitle()]
    shouted = [[(raw.upper(), to) for raw, to in post] for post in short[::15]]
    yield "short forms", _in_natural_company(meant, corpus)
    yield "capitalized short forms", _in_natural_company(examples(pack, capitalized), corpus)
    yield "shouted short forms", _in_natural_company(examples(pack, shouted), corpus)
    yield "look-ups", examples(pack, alone(short + real), masses)
    yield "real uses", _as_informal_as(examples(pack, real, masses), meant)
    yield "spliced uses", _as_informal_as(examples(pack, spliced), meant)


def _stage_forms(pack: Pack, stages: Stages) -> tuple[Posts, Posts, Posts, dict[tuple[str, str], float]]:
    """Short, real and spliced uses; and the weight of each form's readings, in the proportions of posts."""
    choose, stand_ins = random.Random(0), _stand_ins(pack, stages.posts)
    short, real, spliced, masses = [], [], [], {}
    for word, form in pack.forms.items():
        total, own_short, own_real = sum(form.in_posts.values()), [], []
        for to, uses in form.in_posts.items():
            mass = masses[word, to] = (total**DAMPING if total > _PRIOR_USES else 0.3) * uses / total
            most = min(ceil(2 * mass + total**0.3), _MOST_EXAMPLES) if mass > 0.03 else 0
            if to == word:
                own_real = _real_uses(word, most, stages, stand_ins, choose)
            else:
                own_short += stages.informal(to, word, most)
        short += own_short
        real += own_real
        if own_short and own_real:
            rarer = min(form.in_posts[word], total - form.in_posts[word])
            spliced += [
                _spliced(choose.choice(own_real), choose.choice(own_short), choose)
                for _ in range(round(total**0.2 * rarer**0.5 / 2))
            ]
    return short, real, spliced, masses


def _stand_ins(pack: Pack, posts: Stage) -> dict[str, Counter[str]]:
    """Words that are never short forms, and stand where a digit, a letter or a rare word could."""
    table, numbers = pack.table, {*pack.manifest.conventions.number_words, *"23456789"}
    plain = {word: uses for word, uses in posts.words.items() if word not in pack.forms}
    rare = [word for word in plain if word in table and table.frequency[table.row(word)] < 4 * ZIPF_STEPS]
    letters = [word for word in plain if len(word) == 1 and word.isalpha() and word not in "ai"]
    return {
        "digit": Counter({word: uses for word, uses in plain.items() if word in numbers}),
        "letter": Counter(letters),
        "word": Counter(word for word in rare if len(word) < 7),
    }


def _real_uses(
    word: str, most: int, stages: Stages, stand_ins: Mapping[str, Counter[str]], choose: random.Random
) -> Posts:
    """Half from edited text, as far as it has them, and the rest in the place of a stand-in."""
    found = stages.edited.posts(word, word, word, ceil(most / 2))
    if others := stand_ins["digit" if word.isdigit() else "letter" if len(word) == 1 else "word"]:
        for other in choose.choices([*others], [*others.values()], k=most - len(found)):
            found += stages.posts.posts(other, word, word, 1)
    return found


def _spliced(kept: LabelledPost, meant: LabelledPost, choose: random.Random) -> LabelledPost:
    """One side of a real use, and the other of a short one. The word then stays: `for step 2 open it`."""
    left, right = (kept, meant) if choose.random() < 0.6 else (meant, kept)
    return [*left[: _place(left)], kept[_place(kept)], *right[_place(right) + 1 :]]


def _place(post: LabelledPost) -> int:
    return next(at for at, (_, to) in enumerate(post) if to is not None)


def _as_informal_as(kept: Examples, meant: Examples) -> Examples:
    """Or the ranker would learn that only formal text uses `cause` as a word."""
    kept.rows[:, _OF_THE_POST] = np.resize(meant.rows[:, _OF_THE_POST], (len(kept.rows), len(_OF_THE_POST)))
    return kept


def _in_natural_company(staged: Examples, corpus: Sequence[Examples]) -> Examples:
    """Real short forms come in flocks, and staged ones mostly alone. Move the weights halfway there."""
    changes = np.concatenate([batch.rows[batch.right] for batch in corpus])
    real = np.bincount(_company(changes), minlength=3) + 1
    made = np.bincount(_company(staged.rows), staged.weights, minlength=3) + 1
    factors = np.sqrt(real / real.sum() / (made / made.sum())) if len(changes) else np.ones(3)
    return replace(staged, weights=staged.weights * factors[_company(staged.rows)])


def _company(rows: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.minimum(rows[:, COLUMNS["informal_words"]], 2)
