"""Identifies the language, normalizes, and then translates word by word."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Literal

from msgspec import Struct

from unslang.dictionary import fold
from unslang.edits import Result
from unslang.gloss.bilingual import Bilingual
from unslang.normalizer import Normalizer
from unslang.pack.lexicon import Standing
from unslang.pack.storage import shipped_pack
from unslang.transliteration import Transliterator
from unslang.transliteration.scripts import check_language
from unslang.transliteration.transliterator import MARKERS
from unslang_filters import Token, tokenize

GlossOrigin = Literal["phrase", "word", "stem", "transliterated", "missing"]

_NAME_SHARE = 70
_SENTENCE_ENDS = frozenset('.!?:…"“(|-—')


class Piece(Struct, gc=False):
    """`normalized[start:end]` is glossed as `to`. A missing word has no `to`; that of `the` is empty."""

    start: int
    end: int
    to: str | None
    source: GlossOrigin


class Gloss(Struct, gc=False):
    """`gloss` is `normalized` with each piece in its place, and missing words in square brackets."""

    text: str
    normalized: str
    lang: str
    gloss: str
    pieces: list[Piece]


class Glosser:
    """Glosses English posts in `to`: `kn` or `te`. Safe to share between threads.

    `dictionaries` are files that add to the starter dictionary or, without `starter`, take its place.
    """

    def __init__(
        self,
        to: str,
        dictionaries: Iterable[str | Path] = (),
        *,
        starter: bool = True,
        normalizer: Normalizer | None = None,
        transliterator: Transliterator | None = None,
    ) -> None:
        check_language(to)
        self.to = to
        self.dictionary = Bilingual(to, dictionaries, starter=starter)
        if normalizer:
            self._normalizer = normalizer
        if transliterator:
            self._transliterator = transliterator

    @cached_property
    def _normalizer(self) -> Normalizer:
        return Normalizer()

    @cached_property
    def _transliterator(self) -> Transliterator:
        return Transliterator(self.to)

    def gloss(self, text: str) -> Gloss:
        return self.gloss_many([text])[0]

    def gloss_many(self, texts: Iterable[str]) -> list[Gloss]:
        # What is to be glossed is presumably English, even if it is too short or odd to tell.
        texts = list(texts)
        return self.gloss_results(self._normalizer.normalize_many(texts, ["en"] * len(texts)))

    def gloss_results(self, results: Iterable[Result]) -> list[Gloss]:
        """Gloss posts that are already normalized."""
        posts = [(result, list(self._pieces(result))) for result in results]
        spelled = [
            (piece, result.normalized[piece.start : piece.end])
            for result, pieces in posts
            for piece in pieces
            if piece.source == "transliterated"
        ]
        if spelled:
            natives = self._transliterator.transliterate_many(word for _, word in spelled)
            for (piece, word), native in zip(spelled, natives, strict=True):
                piece.to, piece.source = (None, "missing") if native == word else (native, "transliterated")
        return [
            Gloss(result.text, result.normalized, result.lang, _join(result.normalized, pieces), pieces)
            for result, pieces in posts
        ]

    def _pieces(self, result: Result) -> Iterator[Piece]:
        text = result.normalized
        tokens = tokenize(text)
        if result.lang.partition("-")[0] not in ("en", "und", self.to) or result.lang == f"{self.to}-Latn":
            # An English dictionary would only find false friends here.
            source: GlossOrigin = "transliterated" if result.lang == f"{self.to}-Latn" else "missing"
            yield from (Piece(token[1], token[2], None, source) for token in tokens if _is_word(token))
            return
        names = {fold(result.text[e.start : e.end]) for e in result.entities if e.kind in ("name", "term")}
        names.update(*[name.split() for name in names])
        # In a headline or a shout, capitals say nothing.
        capitals = [token[3][0].isupper() for token in tokens if _is_word(token)]
        capitals_tell = sum(capitals) <= 3 or sum(capitals) < 0.7 * len(capitals)
        opens_sentence = True
        for are_words, group in groupby(tokens, _is_word):
            run = list(group)
            if are_words:
                yield from self._translate(run, names, capitals_tell, opens_sentence)
            else:
                kind, _, _, last = run[-1]
                opens_sentence = (
                    kind not in ("special", "number", "abbreviation") or last[-1] in _SENTENCE_ENDS
                )

    def _translate(
        self, run: list[Token], names: set[str], capitals_tell: bool, opens_sentence: bool
    ) -> Iterator[Piece]:
        """Words with nothing but white space between them."""
        words = [clean.lower() for _, _, _, clean in run]
        index = 0
        while index < len(run):
            _, start, end, clean = run[index]
            word, length = words[index], 1
            if phrase := self.dictionary.phrase(words, index):
                length, found = phrase
                yield Piece(start, run[index + length - 1][2], found, "phrase")
            elif word in self.dictionary.entries:
                yield Piece(start, end, self.dictionary.entries[word], "word")
            else:
                titled = clean[0].isupper() and not clean.isupper() and not word.startswith("i'")
                stands_out = titled and capitals_tell and (index > 0 or not opens_sentence)
                is_name = stands_out or word in names or _is_usually_a_name(word, titled)
                # `Gates` is no plural, but `Indians` is, and `India's` and `Don't` are forms like any other.
                has_stem = not is_name or "'" in word or _is_usually_a_name(word.removesuffix("s"), False)
                stem = self.dictionary.inflected(word) if has_stem else None
                if stem is not None:
                    yield Piece(start, end, stem, "stem")
                else:
                    yield Piece(start, end, None, "transliterated" if is_name else "missing")
            index += length


def _is_word(token: Token) -> bool:
    return token[0] in ("word", "fragment") and token[3] not in MARKERS


def _is_usually_a_name(word: str, titled: bool) -> bool:
    table = shipped_pack("en").table
    row = table.row(word.removesuffix("'s"))
    if table.title_share[row] >= _NAME_SHARE:
        return True
    return table.standing[row] == Standing.PROPER or (titled and not row)


def _join(text: str, pieces: list[Piece]) -> str:
    parts, position = [], 0
    for piece in pieces:
        parts.append(text[position : piece.start])
        parts.append(f"[{text[piece.start : piece.end]}]" if piece.to is None else piece.to)
        # A word that has no counterpart takes its space with it.
        position = piece.end + (piece.to == "" and text[piece.end : piece.end + 1] == " ")
    return "".join(parts) + text[position:]
