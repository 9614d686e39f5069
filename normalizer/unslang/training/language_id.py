"""Builds the language identifier's model: `python -m unslang.training.language_id DATA OUT`.

Each language is a distribution over words, from wordfreq and from posts, mixed with some English. A logistic
regression over affixes stands in for it on words that are not listed.
"""

import argparse
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import wordfreq
from numpy.typing import NDArray

from unslang.language_model import (
    AFFIX_TABLES,
    FORMAT,
    POINTS_PER_NAT,
    SHIPPED,
    Model,
    Table,
    affixes_of,
    plainer,
)
from unslang.language_scripts import FIRST_LETTER
from unslang.training.language_corpora import latin_words, read_posts, romanized_words

Floats = NDArray[np.float32]
Frequencies = dict[str, float]

# Each language, and the share of its posts' words that are English.
ENGLISH_SHARE = {
    "en": 1.0,
    **dict.fromkeys(("ms", "id", "kn-Latn", "te-Latn", "hi-Latn", "fil"), 0.2),
    **dict.fromkeys(("es", "pt", "fr", "it", "de", "nl", "sv", "pl", "tr", "und"), 0.03),
}
LANGUAGES = tuple(ENGLISH_SHARE)
ROMANIZED = ("kn-Latn", "te-Latn", "hi-Latn")
LONG_TAIL = ("ca", "cs", "da", "fi", "hu", "is", "lt", "lv", "nb", "ro", "sh", "sk", "sl", "vi")
LABELS = {"en-global": "en", "not-en-MY": "ms", "not-en-ID": "id"}
LISTED_WORDS = {"en": 30_000, "ms": 7_000, "id": 7_000, "und": 6_000}
LISTED_BY_DEFAULT = 3_000
MOST_NATS = 7.0
"""One word can't say more than this: it may be a name, a loan or a slip."""
AFFIX_TRUST = 0.7


@dataclass
class Counts:
    """In how many places posts use each word, and which words they write as names."""

    uses: Counter[str]
    names: set[str]
    total: int


def count_posts(posts: list[str]) -> Counts:
    chunks: Counter[str] = Counter()
    inner_chunks: Counter[str] = Counter()
    for post in posts:
        split = post.split()
        chunks.update(dict.fromkeys(split, 1))
        # Capitals mark names only inside a post that is mostly in lower case.
        if 2 * sum(map(str.islower, split)) > len(split):
            inner_chunks.update(b for a, b in zip(split, split[1:], strict=False) if a[-1].isalpha())
    uses: Counter[str] = Counter()
    inner: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for word in latin_words(chunk):
            folded = word.lower()
            uses[folded] += count
            inner[folded] += inner_chunks[chunk]
            capitals[folded] += inner_chunks[chunk] * word[0].isupper()
    names = {word for word, count in capitals.items() if count >= 2 and count > 0.35 * inner[word]}
    return Counts(uses, names, uses.total())


def general_frequencies(language: str) -> Frequencies:
    if language in ROMANIZED:
        return {}
    if language == "und":
        # Nearer to each language's own frequency than to their mean, as a post keeps to one of them.
        pooled: Frequencies = {}
        for member in LONG_TAIL:
            for word, frequency in general_frequencies(member).items():
                pooled[word] = max(pooled.get(word, 0), frequency / 3)
        return pooled
    listed = wordfreq.get_frequency_dict(language, "best" if language == "en" else "small")
    return {
        word: frequency
        for word, frequency in listed.items()
        if frequency > 5e-8 and word.replace("'", "").isalpha() and word[0] < FIRST_LETTER
    }


def own_words(counts: Counts, english: Frequencies, general: Frequencies) -> Counter[str]:
    """A corpus's counts without its names and its English, which show its topics and not its language."""

    def is_english(word: str) -> bool:
        frequency = english.get(word, 0)
        if general:
            return frequency > max(general.get(word, 0), 1e-6)
        if len(word) <= 2:
            return counts.uses[word] < 8 * frequency * counts.total
        return frequency > (2e-5 if len(word) == 3 else 3e-6 if len(word) == 4 else 1e-6)

    kept = {word: n for word, n in counts.uses.items() if word not in counts.names and not is_english(word)}
    return Counter(kept)


def blend(general: Frequencies, uses: Counter[str], total: int, weight: float) -> Frequencies:
    blended = {word: (1 - weight) * frequency for word, frequency in general.items()}
    for word, count in uses.items():
        # A word seen once says little, and one that a corpus was searched for is seen too often.
        if count > 1:
            blended[word] = blended.get(word, 0) + weight * min((count - 1) / total, 0.02)
    return blended


class AffixModel:
    """Multinomial logistic regression from a word's affixes to its language."""

    def __init__(self, samples: list[dict[str, float]]) -> None:
        words = [word for sample in samples for word in sample]
        seen = Counter(feature for word in words for feature in enumerate(affixes_of(word)))
        self.features = sorted(feature for feature, count in seen.items() if count >= 8 and feature[1])
        self._rows = {feature: row for row, feature in enumerate(self.features)}
        # The last row serves features that are too rare to keep, and stays zero.
        self.weights = np.zeros((len(self.features) + 1, len(samples)), np.float32)
        labels = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
        shares = [np.array(list(sample.values()), np.float32) for sample in samples]
        importance = np.concatenate([20_000 * share / share.sum() for share in shares])
        self._fit(self._encode(words), labels, importance)

    def _encode(self, words: list[str]) -> NDArray[np.int64]:
        return np.array([[self._rows.get(f, -1) for f in enumerate(affixes_of(word))] for word in words])

    def _predict(self, rows: NDArray[np.int64]) -> Floats:
        odds = np.exp(sum(self.weights[column] for column in rows.T))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)

    def _fit(self, rows: NDArray[np.int64], labels: NDArray[np.int64], importance: Floats) -> None:
        """Adagrad, with a pull towards zero."""
        squares = np.ones_like(self.weights)
        order = np.random.default_rng(0).permutation(len(rows))
        batches = np.array_split(order, 20)
        for batch in batches * 8:
            errors = self._predict(rows[batch])
            errors[np.arange(len(batch)), labels[batch]] -= 1
            errors *= importance[batch, None]
            gradient = self.weights * np.float32(2 / len(batches))
            for column in rows[batch].T:
                np.add.at(gradient, column, errors)
            squares += gradient**2
            self.weights -= 0.5 * gradient / np.sqrt(squares)
            self.weights[-1] = 0

    def probabilities(self, words: list[str]) -> Floats:
        return self._predict(self._encode(words))


def most_frequent(frequencies: Frequencies, count: int) -> list[str]:
    return sorted(frequencies, key=lambda word: (-frequencies[word], word))[:count]


def affix_sample(
    language: str, frequencies: Frequencies, english: Frequencies, seen: Counter[str]
) -> Frequencies:
    """Words like those that the table will lack, with weights."""
    if language == "en":
        # New words in English posts are mostly names and slang, so the rare end of the list is the model.
        words = most_frequent(frequencies, 90_000)[10_000:]
    else:
        words = most_frequent(frequencies, 60_000 if language == "und" else 20_000)
        words = [word for word in words if frequencies[word] > 3 * english.get(word, 0)]
    sample = dict.fromkeys(words, 1.0)
    weight = max(1.0, 0.5 * len(sample) / max(len(seen), 4_000))
    return sample | {plainer(word): weight for word in seen if word not in english}


def word_scores(words: list[str], frequencies: list[Frequencies], guesses: Floats, names: set[str]) -> Floats:
    """Log-probabilities of each word in each language."""
    own = np.array([[known.get(word, 0) for known in frequencies] for word in words], np.float32)
    # A list lacks the words that are too rare for its corpus; the affixes say how likely this is one.
    rarest = np.array([min(known.values()) for known in frequencies], np.float32)
    own += np.minimum(rarest, own.max(axis=1, keepdims=True)) * guesses
    shares = np.array(list(ENGLISH_SHARE.values()), np.float32)
    mixed = (1 - shares) * own + shares * own[:, :1]
    scores = np.log(mixed / mixed.max(axis=1, keepdims=True) + np.exp(-MOST_NATS))
    # A name is at home in any language. But `dan` and `los` are names only to English.
    is_name = np.array([word in names for word in words]) & (scores[:, 0] > -3.5)
    scores[is_name] = np.where(scores[is_name, :1] > -0.1, np.maximum(scores[is_name], -1), 0)
    return np.asarray(scores, np.float32)


def to_points(scores: Floats, span: float) -> NDArray[np.uint8]:
    points = np.round(POINTS_PER_NAT * np.maximum(scores - scores.max(axis=1, keepdims=True), -span))
    return np.asarray(points - points.min(axis=1, keepdims=True), np.uint8)


def train(data: Path) -> Model:
    posts: dict[str, list[str]] = {language: [] for language in LANGUAGES}
    for label, texts in read_posts(data, held_out=False).items():
        posts.get(LABELS.get(label, label), []).extend(texts)

    in_english = count_posts(posts["en"])
    english = blend(general_frequencies("en"), in_english.uses, in_english.total, 0.5)
    frequencies, samples = [english], [affix_sample("en", english, english, in_english.uses)]
    for language in LANGUAGES[1:]:
        general = general_frequencies(language)
        counts = count_posts(posts[language])
        uses = own_words(counts, english, general)
        known = blend(general, uses, counts.total, 0.3 if general else 1) if uses else general
        frequencies.append(known)
        sample = affix_sample(language, known, english, uses)
        if language in ROMANIZED:
            formal = [word for word in romanized_words(data, language[:2]) if word not in english][:30_000]
            sample = dict.fromkeys(formal, 0.5 * len(sample) / max(len(formal), 1)) | sample
        samples.append(sample)
    affixes = AffixModel(samples)

    listed: set[str] = set()
    for language, known in zip(LANGUAGES, frequencies, strict=True):
        native = known if known is english else {w: f for w, f in known.items() if f > english.get(w, 0)}
        listed.update(most_frequent(native, LISTED_WORDS.get(language, LISTED_BY_DEFAULT)))
    words = sorted(listed)
    by_word = word_scores(words, frequencies, affixes.probabilities(words), in_english.names - {"i", "i'm"})
    points = np.concatenate([to_points(by_word, MOST_NATS), to_points(AFFIX_TRUST * affixes.weights[:-1], 4)])
    rows, row_of = np.unique(points, axis=0, return_inverse=True)
    if len(rows) > 1 << 16:
        raise ValueError(f"{len(rows)} distinct rows of scores don't fit the format")

    keys = [(-1, word) for word in words] + affixes.features

    def table(which: int) -> Table:
        places = [place for place, key in enumerate(keys) if key[0] == which]
        return Table("\n".join(keys[place][1] for place in places), row_of[places].astype("<u2").tobytes())

    return Model(FORMAT, LANGUAGES, rows.tobytes(), table(-1), tuple(map(table, range(AFFIX_TABLES))))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the language identifier's model.")
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("out", type=Path, help="the folder to write the model to")
    args = parser.parse_args()
    if not (args.data / "langid").is_dir():
        parser.error(f"{args.data} has no langid folder")
    model = train(args.data)
    args.out.mkdir(parents=True, exist_ok=True)
    model.write(args.out / SHIPPED.name)


if __name__ == "__main__":
    main()
