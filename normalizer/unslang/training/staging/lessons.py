"""What users send, and a corpus of tweets lacks: text that must stay, typing errors, and names."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unslang.casing import lower
from unslang.engine.features import LABEL_CODES
from unslang.engine.prose_features import are_neighbours
from unslang.pack.columns import COLUMNS, ZERO
from unslang.pack.pack import Pack
from unslang.training.corpora import LabelledPost
from unslang.training.examples import Examples, alone, examples, in_lower_case
from unslang.training.staging.forms import DAMPING
from unslang.training.staging.stage import Stage, Stages

_SLIPS, _NAMES = 4000, 6000

Lessons = Iterator[tuple[str, Examples]]


def edited_examples(pack: Pack, lines: Sequence[str]) -> Lessons:
    posts: list[LabelledPost] = [[(chunk, chunk) for chunk in line.split()] for line in lines]
    lowered = [*map(in_lower_case, posts)]
    yield "edited", _in_proportion(examples(pack, posts))
    yield "lower-case edited", _in_proportion(examples(pack, lowered))
    yield "look-ups", examples(pack, [post for post in alone(lowered[::8]) if post[0][0] not in pack.forms])


def _in_proportion(kept: Examples) -> Examples:
    """A common form's short uses count for less than their number, so `u` in a formula must too."""
    bits = (kept.rows[:, COLUMNS["usage_count"]].astype(int) - ZERO).clip(0) / 4
    is_short = kept.rows[:, COLUMNS["label"]] == LABEL_CODES["fix"]
    return replace(kept, weights=kept.weights * 2 ** (bits * is_short * (DAMPING - 1)))


def typo_examples(
    pack: Pack, stages: Stages, corrections: Sequence[LabelledPost], misspellings: Sequence[tuple[str, str]]
) -> Lessons:
    # Corrections leave most short forms unmarked, so a word that they keep may still be wrong.
    changes = [[(raw, None if to == lower(raw) else to) for raw, to in post] for post in corrections]
    misspelt, mistyped = (
        [post for written, to in pairs for post in stages.informal(to, written, 1)]
        for pairs in (misspellings, _slips(pack, stages.posts))
    )
    yield "corrections", examples(pack, changes)
    yield "misspellings", examples(pack, misspelt)
    yield "look-ups", examples(pack, alone(misspelt))
    yield "slips", examples(pack, mistyped)


def _slips(pack: Pack, posts: Stage) -> list[tuple[str, str]]:
    """Words as hurried fingers type them. A longer word has more places to slip."""
    choose, keyboard = random.Random(0), pack.manifest.conventions.keyboard
    chances = {
        word: uses**0.8 * len(word)
        for word, uses in posts.words.items()
        if len(word) > 2 and word.isalpha() and word in pack.table
    }
    words = choose.choices([*chances], [*chances.values()], k=_SLIPS) if chances else []
    pairs = [(_slip(word, keyboard, choose), word) for word in words]
    return [
        (written, word) for written, word in pairs if written not in pack.table and written not in pack.forms
    ]


def _slip(word: str, keyboard: Sequence[str], choose: random.Random) -> str:
    spares_the_first = len(word) > 3 and choose.random() < 0.9
    at = choose.randrange(spares_the_first, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    near = choose.choice([key for key in "".join(keyboard) if are_neighbours(key, letter, keyboard)] or [""])
    swapped = tail[:1] + letter + tail[1:]
    return head + choose.choice(
        (tail, near + tail, swapped, swapped, letter * 2 + tail, letter + near + tail)
    )


def name_examples(pack: Pack, names: Sequence[LabelledPost]) -> Lessons:
    """Any short form may be somebody's name or initial, so each is put in the place of a part of a name."""
    choose = random.Random(0)
    uses = {word: sum(form.in_posts.values()) for word, form in pack.forms.items()}
    chances = {
        word: times**0.15 for word, times in uses.items() if times > 4 and word.replace("'", "").isalpha()
    }
    places = [
        (post, at) for post in names for at, (raw, to) in enumerate(post) if to and _is_a_plain_name(raw)
    ]
    if not places or not chances or pack.prose is None:
        return
    chosen, words = (
        choose.choices(places, k=_NAMES),
        choose.choices([*chances], [*chances.values()], k=_NAMES),
    )
    capitalized, lowered = [], []
    for (post, at), word in zip(chosen, words, strict=True):
        has_other_parts = any(to for _, to in post[max(at - 1, 0) : at] + post[at + 1 : at + 2])
        if len(word) > 1 or has_other_parts:
            staged: LabelledPost = [(raw, None) for raw, _ in post]
            staged[at] = (word.capitalize(), word.capitalize())
            capitalized.append(staged)
            if pack.prose[word].edited_capitalized:
                lowered.append(in_lower_case(staged))
    yield "forms as names", examples(pack, capitalized)
    yield "forms as lower-case names", examples(pack, lowered)


def _is_a_plain_name(token: str) -> bool:
    return token.istitle() and token.isalpha()
