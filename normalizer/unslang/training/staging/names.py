"""Any short form or seeming typo may be somebody's name or initials, and any digit a part of a name."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence

from unslang.casing import lower
from unslang.pack.lexicon import Standing
from unslang.pack.pack import Pack
from unslang.training.corpora import LabelledPost
from unslang.training.examples import examples, in_lower_case
from unslang.training.staging.lessons import Lessons, slip

_NAMES, _INITIALISMS, _NUMBERED, _RESPELT = 6000, 2500, 600, 600
_LONGEST_INITIALISM = 4

Place = tuple[LabelledPost, int]


def name_examples(pack: Pack, names: Sequence[LabelledPost]) -> Lessons:
    uses = {word: sum(form.in_posts.values()) for word, form in pack.forms.items()}
    chances = {
        word: times**0.15 for word, times in uses.items() if times > 4 and word.replace("'", "").isalpha()
    }
    capitalized, lowered = [], []
    for (post, at), word in _draw(_places(names, str.istitle), chances, _NAMES):
        has_other_parts = any(to for _, to in post[max(at - 1, 0) : at] + post[at + 1 : at + 2])
        if len(word) > 1 or has_other_parts:
            capitalized.append(_staged(post, at, word.capitalize()))
            if pack.prose and pack.prose[word].edited_capitalized:
                lowered.append(in_lower_case(capitalized[-1]))
    yield "forms as names", examples(pack, capitalized)
    yield "forms as lower-case names", examples(pack, lowered)

    short = {word: chance for word, chance in chances.items() if 1 < len(word) <= _LONGEST_INITIALISM}
    drawn = _draw(_places(names, _is_an_initialism), short, _INITIALISMS)
    yield "forms as initialisms", examples(pack, [_staged(*place, word.upper()) for place, word in drawn])

    digits = {word: 1.0 for word, times in uses.items() if times and word.isdigit() and len(word) == 1}
    ends = [
        (post, at)
        for post, at in _places(names, lambda token: not token.islower())
        if at + 1 < len(post) and post[at + 1][1] is None
    ]
    numbered = [
        _staged([*post[: at + 1], *post[at:]], at + 1, digit)
        for (post, at), digit in _draw(ends, digits, _NUMBERED)
    ]
    yield "numbered names", examples(pack, numbered)
    yield "respelt names", examples(pack, _respelt(pack, names))


def _respelt(pack: Pack, names: Sequence[LabelledPost]) -> list[LabelledPost]:
    """A name that is one slip from a known one may be just how its owner spells it."""
    choose, table, posts = random.Random(0), pack.table, []
    for post, at in _places(names, str.istitle):
        name = lower(post[at][0])
        written = slip(name, pack.manifest.conventions.keyboard, choose)
        if len(name) > 3 and table.standing[table.row(name)] == Standing.PROPER and written not in pack.forms:
            posts.append(in_lower_case(_staged(post, at, written)))
    return choose.sample(posts, min(len(posts), _RESPELT))


def _is_an_initialism(token: str) -> bool:
    return token.isupper() and 1 < len(token) <= _LONGEST_INITIALISM


def _places(names: Sequence[LabelledPost], has_the_shape: Callable[[str], bool]) -> list[Place]:
    return [
        (post, at)
        for post in names
        for at, (raw, to) in enumerate(post)
        if to and raw.isalpha() and has_the_shape(raw)
    ]


def _draw(places: Sequence[Place], chances: Mapping[str, float], times: int) -> Iterator[tuple[Place, str]]:
    if places and chances:
        choose = random.Random(0)
        chosen = choose.choices(places, k=times)
        yield from zip(chosen, choose.choices([*chances], [*chances.values()], k=times), strict=True)


def _staged(post: LabelledPost, at: int, written: str) -> LabelledPost:
    """With `written` in one token's place, where it must stay."""
    return [(written, written) if place == at else (raw, None) for place, (raw, _) in enumerate(post)]
