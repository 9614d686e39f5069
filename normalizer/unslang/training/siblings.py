"""Keeps a pack from respelling the words of a language that is often taken for its own."""

from collections.abc import Container, Mapping
from pathlib import Path

from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing
from unslang.training import corpora, vocabulary
from unslang.training.recipe import Recipe

_FAR_COMMONER, _IN_USE, _EVERYDAY = 0.7 * ZIPF_STEPS, 4 * ZIPF_STEPS, 5 * ZIPF_STEPS


class Sibling:
    """Indonesian, as the Malay pack sees it, or the reverse."""

    def __init__(self, lang: str, recipe: Recipe) -> None:
        """`recipe` is the sibling's, and `lang` the language of the pack that is being built."""
        labels = corpora.read_all_labels(map(Path, recipe.labels))
        self._home, self._abroad = map(vocabulary.general_frequencies, (lang, recipe.lang))
        standings = vocabulary.standings(recipe, list(self._abroad), labels)
        # Dictionaries have many rare words that are spelt like a short form.
        self.words = {
            word
            for word in self._abroad
            if standings.get(word, 0) >= Standing.COMMON
            and len(word) > 2
            and not self._is_far_commoner_here(word)
            and labels.get(word, Form()).label in ("", "word")
        }
        """Those that are standard there, and in use."""
        self._labels, self._standings = labels, standings

    def allows(self, word: str, to: str) -> bool:
        """A word of the sibling's becomes nothing that is at home only here: `uang` is never `wang`."""
        return word not in self.words or all(map(self._is_shared, to.split(" ")))

    def without_respellings(self, labels: Mapping[str, Form]) -> dict[str, Form]:
        return {word: Form("word") if self._must_stay(word, form) else form for word, form in labels.items()}

    def with_doubts(self, labels: Mapping[str, Form]) -> dict[str, Form]:
        """What is a word there is no sure short form here: `kek` is also cake."""
        return {
            word: Form("maybe", form.readings) if form.label == "fix" and self._is_a_word(word) else form
            for word, form in labels.items()
        }

    def _must_stay(self, word: str, form: Form) -> bool:
        """One of its everyday words is likelier itself, in a post with the wrong tag, than a dialect's."""
        abroad = self._abroad.get(word, 0)
        is_everyday = word in self.words and abroad > max(self._home.get(word, 0), _EVERYDAY)
        return any(is_everyday or not self.allows(word, to) for to in form.readings)

    def _is_a_word(self, word: str) -> bool:
        return (
            len(word) > 2
            and self._standings.get(word, 0) >= Standing.COMMON
            and self._abroad.get(word, 0) >= _IN_USE
            and self._labels.get(word, Form()).label != "fix"
        )

    def short_forms(self, standard: Container[str]) -> dict[str, Form]:
        """Its sure short forms for words that are `standard` here too, so that the two packs can agree."""
        return {
            word: form
            for word, form in self._labels.items()
            if len(word) > 3
            and word not in standard
            and word.isalpha()
            and form.sure_reading in standard
            and all(map(self._is_shared, form.readings))
            and self._home.get(form.readings[0], 0) >= _IN_USE
        }

    def _is_shared(self, word: str) -> bool:
        return word in self.words or (len(word) < 3 and not self._is_far_commoner_here(word))

    def _is_far_commoner_here(self, word: str) -> bool:
        return self._home.get(word, 0) - self._abroad.get(word, 0) >= _FAR_COMMONER
