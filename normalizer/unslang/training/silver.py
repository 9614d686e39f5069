"""Makes labelled posts out of raw ones and the labelled list, for what the corpus has too little of."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from unslang.engine.features import LABEL_CODES
from unslang.engine.names import is_sometimes_a_name
from unslang.pack.columns import COLUMNS
from unslang.pack.lexicon import ZIPF_STEPS, Form
from unslang.pack.pack import Pack
from unslang.training.corpora import LabelledPost
from unslang.training.examples import Examples, examples

_DAMAGED_POSTS = 200
_ENOUGH = 10


def unlisted_words(
    pack: Pack, labels: Mapping[str, Form], texts: Iterable[str], part: slice
) -> tuple[Pack, list[LabelledPost]]:
    """A pack that lacks a part of the list, and a post for each word of that part: examples of new words."""
    sure = [word for word, form in labels.items() if form.label in ("fix", "slang", "name", "foreign")]
    unseen = [word for word in sure[part] if not (pack.forms[word].kept or pack.forms[word].changes)]
    hidden = {word for word in unseen if word not in pack.table}
    pack = replace(pack, forms={word: form for word, form in pack.forms.items() if word not in hidden})
    posts: list[LabelledPost] = []
    for text in texts:
        tokens = text.split()
        if here := hidden.intersection(tokens):
            hidden -= here
            posts.append(
                [
                    (token, (labels[token].usual_reading or token) if token in here else None)
                    for token in tokens
                ]
            )
    return pack, posts


def listed_words(pack: Pack, texts: Iterable[str], *, pairs_too: bool) -> list[LabelledPost]:
    """Examples of the list's sure short forms, on which the corpus is silent, and perhaps of word pairs."""
    sure = {
        word: form.readings[0] if form.readings else form.usual_reading
        for word, form in pack.forms.items()
        if not form.kept
        and ((form.label == "fix" and len(form.readings) == 1) or (pairs_too and not form.label))
    }
    return _label(texts, lambda token: (token, sure.get(token)), lambda _: 2)


def ambiguous_words(pack: Pack, texts: Iterable[str], *, rare_too: bool) -> Examples:
    """Examples of choosing by context: an ambiguous form is put in the place of its readings.

    Where the form is also a word, and the corpus has too little of it, its real uses count as right.
    Only common forms are taken unless `rare_too`: a corpus tells better how seldom the others change.
    """
    shortened: dict[str, list[str]] = {}
    words = set()
    for word, form in pack.forms.items():
        if word.isdigit() or (
            not rare_too and pack.table.post_frequency[pack.table.row(word)] <= 5 * ZIPF_STEPS
        ):
            continue
        if len(form.readings) > 1 or (form.label == "maybe" and sum(form.changes.values()) < _ENOUGH):
            for reading in form.readings:
                shortened.setdefault(reading, []).append(word)
            if form.label == "maybe" and (
                word in pack.table or is_sometimes_a_name(pack.table, pack.table.row(word))
            ):
                words.add(word)
    choose = random.Random(0)

    def label(token: str) -> tuple[str, str | None]:
        if token in shortened and choose.random() < 0.3:
            return choose.choice(shortened[token]), token
        return token, token if token in words else None

    def most(pair: tuple[str, str | None]) -> int:
        if pair[0] != pair[1] and pair[0] not in words and len(pack.forms[pair[0]].readings) > 1:
            return 4 if rare_too else 150
        return 4 if rare_too else 20

    found = examples(pack, _label(texts, label, most))
    # Where the reading fits far better than the word, the real use was probably short for it after all.
    fit, gain, label_code = (found.rows[:, COLUMNS[name]] for name in ("to_fit", "fit_gain", "label"))
    doubtful = ~found.right & (label_code == LABEL_CODES["maybe"]) & (fit > 128 + 4) & (gain > 128 + 12)
    return found.without(doubtful)


def digits(pack: Pack, texts: Iterable[str]) -> list[LabelledPost]:
    """Examples of a digit such as `4`, put in the place of another number, and less often of its reading."""
    readings = {
        form.readings[0]: word for word, form in pack.forms.items() if word.isdigit() and form.readings
    }
    choose = random.Random(0)

    def label(token: str) -> tuple[str, str | None]:
        if token in readings:
            return readings[token], token
        if readings and len(token) == 1 and token in "356789":
            return (digit := choose.choice(sorted(readings.values()))), digit
        return token, None

    return _label(texts, label, lambda pair: 300 if pair[0] == pair[1] else 70)


def damaged_words(
    pack: Pack, texts: Sequence[str], damage: Callable[[str, random.Random], str]
) -> list[LabelledPost]:
    """Posts with one standard word damaged: a corpus has few such words, and leaves some unmended."""
    choose = random.Random(0)
    posts: list[LabelledPost] = []
    for text in texts[:_DAMAGED_POSTS]:
        post: LabelledPost = [(token, None) for token in text.split()]
        if places := [
            place
            for place, (token, _) in enumerate(post)
            if token.isalpha() and token.lower() in pack.table and token.lower() not in pack.forms
        ]:
            [place] = choose.choices(places, [len(post[place][0]) ** 2 for place in places])
            word = post[place][0]
            written = damage(word, choose)
            if not pack.table.row(written.lower()):
                post[place] = (written, word)
                posts.append(post)
    return posts


def joined_words(pack: Pack, texts: Sequence[str]) -> list[LabelledPost]:
    """Posts with one space left out, often beside a short form."""
    choose = random.Random(0)
    posts: list[LabelledPost] = []
    for text in texts[:_DAMAGED_POSTS]:
        tokens = text.split()
        readings = [
            pack.forms.get(token, Form()).usual_reading or (token if token in pack.table else None)
            for token in tokens
        ]
        if places := [
            place
            for place, pair in enumerate(pairwise(readings))
            if all(pair) and len(tokens[place] + tokens[place + 1]) > 5
        ]:
            at = choose.choice(places)
            post: LabelledPost = [(token, None) for token in tokens]
            post[at : at + 2] = [(tokens[at] + tokens[at + 1], f"{readings[at]} {readings[at + 1]}")]
            posts.append(post)
    return posts


def elongate(word: str, choose: random.Random) -> str:
    """People draw out vowels and last letters."""
    stretchy = [at for at, letter in enumerate(word) if letter in "aeiouAEIOU"] + [len(word) - 1]
    drawn = choose.choices(stretchy, k=choose.choice((1, 1, 2)))
    return "".join(letter * (choose.randint(3, 6) if at in drawn else 1) for at, letter in enumerate(word))


def mistype(word: str, choose: random.Random) -> str:
    """Drop a letter, double it, swap it with the next, or write another vowel. A short word would be lost."""
    if len(word) < 6:
        return word
    at = choose.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    other = choose.choice("aeiou") if letter in "aeiou" else ""
    return head + choose.choice((tail, other + tail, letter * 2 + tail, tail[0] + letter + tail[1:]))


def _label(
    texts: Iterable[str],
    label: Callable[[str], tuple[str, str | None]],
    most: Callable[[tuple[str, str | None]], int],
) -> list[LabelledPost]:
    """Label no pair more than its `most` times, or a few common words would be all that the ranker sees."""
    uses: Counter[tuple[str, str | None]] = Counter()
    posts = []
    for text in texts:
        post: LabelledPost = []
        for token in text.split():
            pair = label(token)
            uses[pair] += pair[1] is not None
            post.append(pair if pair[1] is not None and uses[pair] <= most(pair) else (token, None))
        posts.append(post)
    return posts
