"""A pack: all that is known of one language."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from unslang.pack.context import ContextModel
from unslang.pack.index import Index
from unslang.pack.lexicon import ZIPF_STEPS, Form, WordTable
from unslang.pack.manifest import Manifest
from unslang.pack.ngrams import Bigrams
from unslang.pack.prose import ProseCounts
from unslang.pack.ranker import Ranker
from unslang.pack.spelling import Spelling


@dataclass(frozen=True)
class Pack:
    manifest: Manifest
    table: WordTable
    forms: Mapping[str, Form]
    index: Index
    spelling: Spelling
    bigrams: Bigrams
    ranker: Ranker
    baseline: dict[str, str]
    """Each token's most frequent replacement in the corpus, which `evaluate` compares with."""
    context: ContextModel | None = None
    prose: ProseCounts | None = None
    """These two come together, in a pack that had enough text."""
    spare_ranker: Ranker | None = None
    """A ranker that does without them, and so can be lent to a pack with too few examples."""

    @cached_property
    def phrases(self) -> list[str]:
        """The forms that are more than one token, such as `some thing`."""
        return [key for key in self.forms if " " in key and self.forms[key].is_often_replaced(standard=True)]

    def begins_a_word(self, letters: str) -> bool:
        """Whether some longer common word begins so."""
        standing, frequency = self.table.standing, self.table.frequency
        return any(
            standing[row] and frequency[row] >= 3 * ZIPF_STEPS and word != letters
            for word, row in self.table.words.beginning_with(letters)
        )
