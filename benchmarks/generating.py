"""Continues a sample of real posts into a longer stream, with new words coming as they would in a real one.

Each post is the first half of one real post and the second half of another. Its chunks (what lies between
spaces) follow a Pitman-Yor process whose discount is the share of the sample's distinct chunks that occur
only once. So chunks that the sample lacks take a steady part of the stream, which is Good and Turing's
estimate, while the part that the stream itself has not had before falls with volume, as in Heaps's law.
`python -m benchmarks novelty` holds real posts out and compares the two.
"""

import random
import re
from collections import Counter
from collections.abc import Collection, Sequence

WORD = re.compile(r"[A-Za-z]{3,}")


class _NewChunks:
    """The chunks that a stream has and its sample lacks. Some come once, and some catch on."""

    def __init__(self, chunks: Counter[str], standard: Collection[str], choose: random.Random) -> None:
        self._choose = choose
        self._sampled = chunks
        self._models = [chunk for chunk, count in chunks.items() if count == 1]
        self.discount = len(self._models) / len(chunks)
        self._words = Counter(word.lower() for chunk in chunks.elements() for word in WORD.findall(chunk))
        self._known = list(self._words)
        self._rare = [word for word, count in self._words.items() if count == 1]
        self._standard = standard
        self._unused = sorted(word for word in standard if word not in self._words)
        self._drawn: list[str] = []
        self._counts: Counter[str] = Counter()

    def draw(self) -> str:
        at = self._choose.randrange(len(self._drawn) + len(self._models))
        if at < len(self._drawn) and self._choose.random() > self.discount / self._counts[self._drawn[at]]:
            chunk = self._drawn[at]
        else:
            chunk = self._invent()
        self._drawn.append(chunk)
        self._counts[chunk] += 1
        return chunk

    def _invent(self) -> str:
        """A chunk that has not come yet, shaped like one that the sample has once."""
        while True:
            chunk = WORD.sub(self._another, self._choose.choice(self._models))
            if chunk not in self._sampled and chunk not in self._counts:
                return chunk

    def _another(self, match: re.Match[str]) -> str:
        """A word of the same kind: known, new but standard, or new and spliced from two rare ones."""
        model = match[0]
        if self._words[model.lower()] > 1:
            word = self._choose.choice(self._known)
        elif model.lower() in self._standard:
            word = self._choose.choice(self._unused)
        else:
            word = model[: (len(model) + 1) // 2] + self._choose.choice(self._rare)[-(len(model) // 2) :]
        return word.upper() if model.isupper() else word.capitalize() if model.istitle() else word


def continuation(sample: Sequence[str], count: int, standard: Collection[str] = ()) -> list[str]:
    """`count` posts that could follow `sample`. `standard` is a list of the language's words, if at hand."""
    choose = random.Random(0)
    posts = [text.split() for text in sample]
    chunks = Counter(chunk for post in posts for chunk in post)
    new = _NewChunks(chunks, standard, choose)
    chance = {chunk: new.discount / seen for chunk, seen in chunks.items()}
    texts = []
    for _ in range(count):
        first, second = choose.choices(posts, k=2)
        post = first[: len(first) // 2] + second[len(second) // 2 :]
        texts.append(" ".join([new.draw() if choose.random() < chance[chunk] else chunk for chunk in post]))
    return texts
