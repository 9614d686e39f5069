"""The library's one entry point: every interface of the product calls `Normalizer.normalize_many`."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Self

from unslang.dictionary import Dictionary, fold
from unslang.edits import Result
from unslang.engine.collector import collector_paused
from unslang.engine.words import STANDARD, UNKNOWN
from unslang.explanation import Explanation, ShortForm, Suggestion
from unslang.options import Options

if TYPE_CHECKING:
    from unslang.pack.pack import Pack

_BATCH_CHARACTERS = 400_000
_OF_WORDS_ALONE = ("lang", "languages", "packs", "threshold", "expand_acronyms", "enchant")
"""The options that leave entities as they are. Any other that is set is taken to need them."""


class Normalizer:
    """Normalizes posts. It is immutable but for its caches, which change no result; threads may share it."""

    def __init__(
        self,
        options: Options | None = None,
        dictionary: Dictionary | None = None,
        *,
        packs: Iterable["Pack"] = (),
    ) -> None:
        """`packs` are loaded ones, to use as if `options.packs` named their folders."""
        from unslang.engine.batch import Engine  # Deferred, so that `import unslang` needs no NumPy.

        self.options = options or Options()
        self.dictionary = dictionary or Dictionary()
        self._packs = tuple(packs)
        self._directory = os.getcwd() if self.options.packs or self.options.enchant else ""
        self._engine = Engine(self.options, self.dictionary, self._packs)
        self.languages = self._engine.languages
        """The languages that have a pack."""

    def __getstate__(self) -> dict[str, Any]:
        """The options and the dictionary, without caches or any pack that has a folder."""
        from unslang.pickling import freeze

        state = vars(self).copy()
        del state["_engine"], state["languages"]
        state["_frozen"] = freeze(*map(state.pop, ("options", "dictionary", "_packs", "_directory")))
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        from unslang.pickling import thaw

        vars(self).update(state)
        frozen = vars(self).pop("_frozen")
        self.options, self.dictionary, self._packs, self._directory, self._engine = thaw(frozen)
        self.languages = self._engine.languages

    def with_dictionary(self, dictionary: Dictionary) -> Self:
        """A normalizer like this one, sharing its packs and most of its caches, with another dictionary."""
        other = object.__new__(type(self))  # `copy.copy` would go through pickling.
        vars(other).update(vars(self))
        other.dictionary, other._engine = dictionary, self._engine.with_dictionary(dictionary)
        return other

    def normalize(self, text: str, lang_hint: str | None = None) -> Result:
        """Raises `TextTooLongError` past `MAX_TEXT_LENGTH`. Any other string has a result."""
        return self._engine.normalize([text], [lang_hint])[0]

    def normalize_many(
        self, texts: Iterable[str], lang_hints: Iterable[str | None] | None = None, *, entities: bool = True
    ) -> list[Result]:
        """The same results as `normalize` gives one by one, several times faster.

        Without `entities` that list is empty and the rest is the same, which is a little faster.
        """
        if isinstance(texts, str):
            raise TypeError("normalize_many takes several texts; for one, call normalize")
        texts = list(texts)
        hints = [None] * len(texts) if lang_hints is None else list(lang_hints)
        if len(hints) != len(texts):
            raise ValueError(f"there are {len(texts)} texts but {len(hints)} hints")
        ends = list(accumulate(map(len, texts)))
        engine = (
            self._engine if entities or _may_edit_entities(self.options) else self._engine.without_links()
        )
        results: list[Result] = []
        while (start := len(results)) < len(texts):
            end = bisect_right(ends, ends[start] + _BATCH_CHARACTERS, start)
            with collector_paused():
                results += engine.normalize(texts[start:end], hints[start:end])
        for result in () if entities else results:
            result.entities.clear()
        return results

    def explain(self, text: str, lang_hint: str | None = None) -> Explanation:
        """The result, with what each layer made of each token."""
        from unslang.engine.explaining import explain

        return explain(self._engine, text, lang_hint)

    def suggest(self, word: str, lang: str, limit: int = 5) -> list[Suggestion]:
        """The ranker's likeliest replacements for a word on its own, however unsure it is."""
        from unslang.engine.explaining import suggest

        return suggest(self._engine.planners[lang], _key(word))[:limit]

    def is_standard(self, word: str, lang: str) -> bool:
        planner = self._engine.planners[lang]
        return planner.pack is not None and planner.classifier.classify(_key(word)).status is STANDARD

    def can_be_unknown(self, word: str, lang: str) -> bool:
        """Whether some post could list the word in `unknown`, which a `fallback` needs."""
        planner, key = self._engine.planners[lang], _key(word)
        may_be_disguised = not set(key) <= {*planner.manifest.alphabet, "'", "-"}
        return lang in self.languages and (
            may_be_disguised or planner.classifier.classify(key).status is UNKNOWN
        )

    def short_forms(self, lang: str) -> Mapping[str, ShortForm]:
        """The pack's usual replacements. The ranker still decides each use."""
        return {
            key: ShortForm(to, "learned" if to in form.changes else "model-labelled")
            for key, form in self._engine.planners.forms(lang).items()
            if (to := form.usual_reading)
        }

    def pack(self, lang: str) -> "Pack | None":
        """The pack that posts in `lang` go through."""
        return self._engine.planners[lang].pack


def _key(word: str) -> str:
    """No post's word has half an emoji in it, but a caller's may."""
    return fold(word).encode(errors="replace").decode()


def _may_edit_entities(options: Options) -> bool:
    return any(value for name, value in vars(options).items() if name not in _OF_WORDS_ALONE)
