"""A pack: all that is known of one language."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from unslang.pack.context import ContextModel
from unslang.pack.lexicon import ZIPF_STEPS, Form, Stat, WordTable
from unslang.pack.manifest import Manifest
from unslang.pack.ngrams import Bigrams
from unslang.pack.prose import ProseCounts
from unslang.pack.ranker import Ranker
from unslang.pack.spelling import Spelling


@dataclass(frozen=True)
class Pack:
    manifest: Manifest
    table: WordTable
    forms: dict[str, Form]
    index: dict[str, str]
    """Space-separated words, commonest first, under the keys of `index.index_keys`."""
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
        return [
            key for key, form in self.forms.items() if " " in key and form.is_often_replaced(standard=True)
        ]

    def begins_a_word(self, letters: str) -> bool:
        """Whether some longer common word begins so."""
        words = self._common_words
        place = bisect_right(words, letters)
        return place < len(words) and words[place].startswith(letters)

    @cached_property
    def _common_words(self) -> list[str]:
        stats = self.table.stats
        common = (stats[:, Stat.STANDING] > 0) & (stats[:, Stat.FREQUENCY] >= 3 * ZIPF_STEPS)
        return sorted([self.table.words[row] for row in common.nonzero()[0].tolist()])
