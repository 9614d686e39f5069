"""Scores a normalizer on labelled posts, with the measures of the MultiLexNorm shared task."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import Levenshtein

from unslang.casing import lower
from unslang.normalizer import Normalizer
from unslang.pack.lexicon import Standing
from unslang.pack.pack import Pack
from unslang.pretokenized import normalize_tokens
from unslang.training.corpora import LabelledPost
from unslang_filters import tokenize


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass
class Score:
    needed: int = 0
    made: int = 0
    right: int = 0
    needless: int = 0
    """Changes to tokens that were fine."""
    errors: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """Raw, wanted, given."""

    def add(self, raw: str, wanted: str, given: str) -> None:
        self.needed += wanted != raw
        self.made += given != raw
        self.right += raw != given == wanted
        self.needless += wanted == raw != given
        if given != wanted:
            self.errors[raw, wanted, given] += 1

    @property
    def err(self) -> float:
        """The error reduction rate."""
        return _ratio(self.right - self.needless, self.needed)

    @property
    def precision(self) -> float:
        return _ratio(self.right, self.made)

    @property
    def recall(self) -> float:
        return _ratio(self.right, self.needed)

    @property
    def f1(self) -> float:
        return _ratio(2 * self.right, self.made + self.needed)

    @property
    def detection_f1(self) -> float:
        """Of changing the tokens that need it, rightly or not."""
        return _ratio(2 * (self.made - self.needless), self.made + self.needed)


@dataclass
class Report:
    ours: Score = field(default_factory=Score)
    baseline: Score = field(default_factory=Score)
    """Each word's most frequent replacement in the pack's training corpus."""
    every_row: Score = field(default_factory=Score)
    """Ours, with the rows that `is_left_out` too: the figure that papers report."""

    def add(self, normalizer: Normalizer, pack: Pack, posts: Sequence[LabelledPost]) -> None:
        outputs = normalize_tokens(normalizer, [[raw for raw, _ in post] for post in posts])
        same_case: Callable[[str], str] = str if pack.manifest.recases else lower
        for post, output in zip(posts, outputs, strict=True):
            for (raw, wanted), given in zip(post, output, strict=True):
                if wanted is None:
                    continue
                usual = pack.baseline.get(same_case(raw), raw)
                raw, wanted, given, usual = map(same_case, (raw, wanted, given, usual))
                self.every_row.add(raw, wanted, given)
                if not is_left_out(pack, raw, wanted):
                    self.ours.add(raw, wanted, given)
                    self.baseline.add(raw, wanted, usual)


def is_left_out(pack: Pack, raw: str, wanted: str) -> bool:
    """Whether a row asks for what is never made: a slur, or a change to laughter or a protected word."""
    raw, wanted = lower(raw), lower(wanted)
    if raw == wanted:
        return False
    form = pack.forms.get(raw)
    regional = pack.table.standing[pack.table.row(raw)] == Standing.REGIONAL
    return (
        regional
        or (form is not None and form.label == "word")
        or not pack.manifest.conventions.allows(wanted)
        or bool(re.fullmatch(pack.manifest.conventions.laughter, raw))
    )


def word_errors_removed(pairs: Iterable[tuple[str, str]], outputs: Iterable[str]) -> float:
    """How much nearer to the rewritings the outputs are than the raw texts, in word edits."""
    before = after = 0
    for (raw, rewritten), output in zip(pairs, outputs, strict=True):
        before += word_distance(raw, rewritten)
        after += word_distance(output, rewritten)
    return _ratio(before - after, before)


def word_distance(text: str, other: str) -> int:
    return Levenshtein.distance(_bare_words(text), _bare_words(other))


def _bare_words(text: str) -> list[str]:
    return [
        lower(clean)
        for kind, _, _, clean in tokenize(text)
        if kind not in ("special", "space", "url", "emoticon")
    ]
