"""Continues a sample of real posts into a longer stream, with new words coming as they would in a real one.

Each post is the first half of one real post and the second half of another. Its chunks (what lies between
spaces) follow a Pitman-Yor process whose discount is the share of the sample's distinct chunks that occur
only once. So chunks that the sample lacks take a steady part of the stream, which is Good and Turing's
estimate, while the part that the stream itself has not had before falls with volume, as in Heaps's law.
`python -m benchmarks novelty` holds real posts out and compares the two. A made-up word is known to no pack,
while a real rare one may be, so these posts err on the hard side.
"""

import random
import re
from collections import Counter
from collections.abc import Sequence

WORD = re.compile(r"[A-Za-z]{3,}")


class _NewChunks:
    """The chunks that a stream has and its sample lacks. Some come once, and some catch on."""

    def __init__(self, chunks: Counter[str], ranked: Sequence[str], choose: random.Random) -> None:
        self._choose = choose
        self._sampled = chunks
        once = [chunk for chunk, count in chunks.items() if count == 1]
        self._once = len(once)
        self.discount = len(once) / len(chunks)
        self._words = Counter(word.lower() for chunk in chunks.elements() for word in WORD.findall(chunk))
        self._models = [
            min(words, key=lambda word: self._words[word[0].lower()])
            for chunk in once
            if (words := list(WORD.finditer(chunk)))
        ]
        self._known: list[str] = list(self._words)
        self._rare: list[str] = [word for word, count in self._words.items() if count == 1]
        self._ranked = ranked
        self._ranks = {word: rank for rank, word in enumerate(ranked)}
        self._drawn: list[str] = []
        self._counts: Counter[str] = Counter()

    def draw(self) -> str:
        at = self._choose.randrange(len(self._drawn) + self._once)
        if at < len(self._drawn) and self._choose.random() > self.discount / self._counts[self._drawn[at]]:
            chunk = self._drawn[at]
        else:
            chunk = self._invent()
        self._drawn.append(chunk)
        self._counts[chunk] += 1
        return chunk

    def _invent(self) -> str:
        """A chunk that has not come yet: one that the sample has once, with its rarest word changed."""
        while True:
            word = self._choose.choice(self._models)
            chunk = word.string[: word.start()] + self._another(word[0]) + word.string[word.end() :]
            if chunk not in self._sampled and chunk not in self._counts:
                return chunk

    def _another(self, model: str) -> str:
        """A word of the same kind: one of the sample, a listed one about as rare, or a splice of two."""
        if self._words[model.lower()] > 1:
            word = self._choose.choice(self._known)
        elif rank := self._ranks.get(model.lower()):
            word = self._ranked[self._choose.randrange(rank // 2, min(2 * rank, len(self._ranked)))]
        else:
            word = model[: (len(model) + 1) // 2] + self._choose.choice(self._rare)[-(len(model) // 2) :]
        return word.upper() if model.isupper() else word.capitalize() if model.istitle() else word


def continuation(sample: Sequence[str], count: int, ranked: Sequence[str]) -> list[str]:
    """`count` posts that could follow `sample`. `ranked` lists the language's words, commonest first."""
    choose = random.Random(0)
    posts = [text.split() for text in sample]
    chunks = Counter(chunk for post in posts for chunk in post)
    new = _NewChunks(chunks, ranked, choose)
    chance = {chunk: new.discount / seen for chunk, seen in chunks.items()}
    texts = []
    for _ in range(count):
        first, second = choose.choices(posts, k=2)
        post = first[: len(first) // 2] + second[len(second) // 2 :]
        texts.append(" ".join([new.draw() if choose.random() < chance[chunk] else chunk for chunk in post]))
    return texts
