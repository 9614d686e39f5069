"""Makes text into gaps for the network to fill.

People write `cause` for `because`, so informal text can't show where the word `cause` belongs. An ambiguous
form fills gaps only in edited text, and one that is also a standard word in carefully written lines too.
"""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from unslang.casing import LOWER, NOT_A_WORD
from unslang.pack.context import (
    DIGIT,
    EDGE,
    LETTER,
    NAME,
    NEW,
    REACH,
    ContextModel,
    Ids,
    class_token,
    spelled_out,
)
from unslang.pack.lexicon import Form, WordTable
from unslang.training.context.network import GROUPS, RIVALS, Batch
from unslang.training.context.text import Numbers, Text, expand

Register = Literal["posts", "prose", "edited"]

_MOST_TOKENS, _FEWEST_USES = 40_000, 8
_POST_WEIGHT = 3
_COMMON_SHARE = 4e-4
"""A commoner word fills fewer of its gaps, as there is less to learn from each."""
_SIDES = np.stack((-np.arange(1, REACH + 1), np.arange(1, REACH + 1)))


@dataclass(frozen=True)
class Forms:
    labels: Mapping[str, Form]
    ambiguous: Container[str]
    real_words: Container[str]
    """The ambiguous forms that a careful writer means as they stand, such as `cause`."""
    number_words: Sequence[str]


def choose_tokens(
    texts: Sequence[tuple[Register, Text]], table: WordTable, ambiguous: Container[str]
) -> tuple[list[str], Ids]:
    """The model's tokens, and for each the place of its class among them."""
    uses: Counter[str] = Counter()
    signs = set()
    for register, text in texts:
        weight = _POST_WEIGHT if register == "posts" else 1
        for (key, shape), times in zip(text.types, np.bincount(text.tokens).tolist(), strict=True):
            uses[key] += weight * times
            if shape == NOT_A_WORD:
                signs.add(key)
    usual = [key for key, times in uses.most_common() if times >= _FEWEST_USES]
    own = usual[:_MOST_TOKENS] + [key for key in usual[_MOST_TOKENS:] if key in ambiguous]
    classes: Counter[str] = Counter()
    for key in sorted(uses.keys() - own - signs):
        classes[class_token(key, table)] += uses[key]
    class_of = {key: NEW if key in signs else class_token(key, table) for key in own}
    common = [token for token, times in classes.most_common() if times >= 4 * _FEWEST_USES]
    tokens = [*dict.fromkeys((EDGE, NAME, LETTER, NEW, DIGIT, *common, *own))]
    ids = {token: place for place, token in enumerate(tokens)}
    return tokens, np.array([ids.get(class_of.get(token, token), ids[NEW]) for token in tokens])


def windows(tokens: Numbers, places: Ids) -> Ids:
    """What surrounds each place, as far as the edges of its line."""
    found = tokens.take(places[:, None, None] + _SIDES, mode="clip").astype(np.intp)
    found *= np.logical_and.accumulate(found > 0, axis=2)
    return found


@dataclass
class Gaps:
    """The places in one kind of text, and the word that fills each."""

    tokens: Numbers
    places: Numbers
    words: Numbers
    chances: NDArray[np.float32]
    """By word, of one of its gaps being used in a pass."""
    weight: float

    def groups(self, random: np.random.Generator) -> Iterator[Batch]:
        while True:
            used = np.flatnonzero(random.random(len(self.words), np.float32) < self.chances[self.words])
            used = np.resize(random.permutation(used), max(len(used) // RIVALS, 1) * RIVALS)
            for group in used.reshape(-1, RIVALS):
                yield (
                    windows(self.tokens, self.places[group].astype(np.intp)),
                    self.words[group].astype(np.intp),
                )


class Encoder:
    """Turns text into a model's ids. The model needs no weights yet."""

    def __init__(self, model: ContextModel, table: WordTable, forms: Forms) -> None:
        self._model, self._table, self._forms, self._labels = model, table, forms, forms.labels
        self.numbers = [model.ids[key] for key in (*forms.number_words, *"0123456789") if key in model.ids]
        """These fill gaps as one token, so that `two` and `3` show where the number `2` belongs."""

    def encode(self, register: Register, text: Text) -> tuple[Numbers, Numbers]:
        """The ids, with informal text's sure short forms spelled out; and the type that each came from."""
        meanings = [self._ids(key, shape, register) for key, shape in text.types]
        origins = text.tokens.repeat(np.array([*map(len, meanings)])[text.tokens])
        return expand(text.tokens, meanings), origins

    def gaps(self, register: Register, text: Text) -> list[Gaps]:
        tokens, origins = self.encode(register, text)
        usable = tokens > 0
        if register != "posts":
            # A post often begins or ends where a paragraph would have only a full stop.
            stops = np.flatnonzero(tokens == self._model.ids.get(".", 0))
            tokens[stops[::2]], usable[stops[::2]] = 0, False
        if register == "edited":
            return [self._gaps(tokens, usable, 1)]
        doubtful, real, careless = (
            np.array([test(key, shape) for key, shape in text.types])[origins]
            for test in (self._is_doubtful, self._is_a_real_word, self._is_careless)
        )
        lines = np.cumsum(origins == 0, dtype=np.int32)
        careful = (np.bincount(lines, careless) == 0)[lines] & (register == "prose")
        weight = _POST_WEIGHT if register == "posts" else 0.8
        parts = (usable & careful & (real | ~doubtful), usable & ~careful & ~doubtful)
        return [self._gaps(tokens, part, weight) for part in parts if part.any()]

    def _gaps(self, tokens: Numbers, usable: NDArray[np.bool_], weight: float) -> Gaps:
        words = tokens[usable]
        words[np.isin(words, self.numbers)] = self._model.ids[DIGIT]
        shares = (np.bincount(words, minlength=len(self._model.tokens)) + 1) / len(words)
        chances = np.sqrt(_COMMON_SHARE / shares).clip(0, 1).astype(np.float32)
        return Gaps(
            tokens, np.flatnonzero(usable).astype(np.int32), words, chances, weight * len(words) ** 0.8
        )

    def _ids(self, key: str, shape: int, register: Register) -> list[int]:
        if key == EDGE:
            return [0]
        words = spelled_out(key, shape, self._labels.get(key)) if register != "edited" else [key]
        return [self._model.id_of(word, self._table) for word in words]

    def _is_doubtful(self, key: str, shape: int) -> bool:
        return key in self._forms.ambiguous and spelled_out(key, shape, self._labels.get(key)) == [key]

    def _is_a_real_word(self, key: str, _: int) -> bool:
        return len(key) > 2 and key in self._forms.real_words

    def _is_careless(self, key: str, shape: int) -> bool:
        form = self._labels.get(key)
        return shape == LOWER and (key == "i" or (form is not None and form.label in ("fix", "acronym")))


def batches(kinds: Sequence[Gaps], count: int) -> Iterator[Batch]:
    random = np.random.default_rng(0)
    streams = [gaps.groups(random) for gaps in kinds]
    weights = np.array([gaps.weight for gaps in kinds])
    for chosen in random.choice(len(kinds), (count, GROUPS), p=weights / weights.sum()):
        around, words = zip(*(next(streams[kind]) for kind in chosen), strict=True)
        yield np.concatenate(around), np.concatenate(words)
