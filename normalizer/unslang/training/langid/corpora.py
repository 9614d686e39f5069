"""The posts that the language identifier learns from and is scored on."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from unslang.training.corpora import is_held_out, raw_text, read_norm
from unslang_filters import tokenize

_PLACEHOLDERS = frozenset(("user", "http", "url", "rt", "xxxuserxxx", "xxxnumberxxx", "xxxdatexxx"))
_NORM_FILES = {
    "id": "id/iden.train.norm",
    "de": "other/de.train.norm",
    "es": "other/es.train.norm",
    "tr": "other/tr.train.norm",
}
_TEXT_FILES = {
    "en": "en/tweets.txt",
    "ms": "ms/tweets.txt",
    "id-tweets": "id/tweets.txt",
    "pcm": "langid/pidgin.txt",
    "es-tweets": "es/tweets.txt",
    "pt-tweets": "pt/tweets.txt",
}


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").rstrip("\n").split("\n")


def _labelled(data: Path) -> Iterator[tuple[str, str]]:
    for name in ("posts", "xlmt"):
        for line in _lines(data / "langid" / f"{name}.tsv"):
            label, _, text = line.partition("\t")
            yield "en-global" if label == "en" else label, text.replace("\\n", "\n")
    for label, name in _NORM_FILES.items():
        yield from ((label, raw_text(post)) for post in read_norm(data / name))
    yield from (("id", line.partition("\t")[0]) for line in _lines(data / "id/stif.train.pairs.tsv"))
    comments = _lines(data / "id/comments.pairs.tsv")
    yield from (("id-comments", line.partition("\t")[0]) for line in comments)
    for label, name in _TEXT_FILES.items():
        yield from ((label, text) for text in _lines(data / name))


def read_posts(data: Path, *, held_out: bool) -> dict[str, list[str]]:
    """Distinct posts by label. A fifth, picked by checksum, is held out of training for good.

    The labels are languages, some with a kind of post (`id-tweets`), and UMass's
    `en-global`, `not-en`, `not-en-MY` and `not-en-ID`.
    """
    posts: dict[str, list[str]] = defaultdict(list)
    for label, text in dict.fromkeys(_labelled(data)):
        if is_held_out(text) == held_out:
            posts[label].append(text)
    return posts


@cache
def latin_words(chunk: str) -> list[str]:
    """A chunk's words in their own letter case, without the placeholders that corpora put in."""
    words = (clean for kind, _, _, clean in tokenize(chunk) if kind == "word")
    return [word for word in words if word.lower() not in _PLACEHOLDERS]


def romanized_words(data: Path, language: str) -> list[str]:
    """Aksharantar's and Dakshina's Latin spellings of a language's words."""
    paths = sorted((data / "indic").glob(f"{language}.*.train.tsv"))
    return list(dict.fromkeys(line.partition("\t")[0] for path in paths for line in _lines(path)))


def short_forms(data: Path) -> set[str]:
    """The words that the English gold data mostly replaces."""
    balance: Counter[str] = Counter()
    for line in _lines(data / "en/train.norm"):
        raw, _, normalized = line.partition("\t")
        balance[raw] += 1 if normalized not in ("", raw) else -1
    return {word for word, count in balance.items() if count > 0}
