"""A pack: all that is known of one language."""

from dataclasses import dataclass
from functools import cached_property

from unslang.pack.lexicon import Form, WordTable
from unslang.pack.manifest import Manifest
from unslang.pack.ngrams import Bigrams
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

    @cached_property
    def phrases(self) -> list[str]:
        """The forms that are more than one token, such as `some thing`."""
        return [
            key for key, form in self.forms.items() if " " in key and form.is_often_replaced(standard=True)
        ]
