"""Which pack, and which of the operator's decisions, a post in each language goes through."""

from collections.abc import Iterable, Iterator, Mapping

from unslang.amended import changed_keys
from unslang.dictionary import ANY_LANGUAGE, Dictionary
from unslang.engine.chunks.cache import Bound
from unslang.engine.chunks.change import Change
from unslang.engine.chunks.evidence import EvidenceCache
from unslang.engine.chunks.planner import Planner
from unslang.engine.classifier import Classifier
from unslang.engine.dictionary_view import DictionaryView
from unslang.engine.joining import Joiner
from unslang.language import ENGLISH, UNDECIDED
from unslang.language.scripts import SCRIPT_LANGUAGES
from unslang.options import Options
from unslang.pack.lexicon import Form
from unslang.pack.pack import Pack
from unslang.pack.storage import shipped_forms, shipped_pack, shipped_prepared
from unslang_filters import Enchant

_NO_PACK = ""
_CHARACTERS_TO_A_CHECK = 5000


class Planners(dict[str, Planner]):
    """By language. Each is made when first needed, so that a pack costs nothing until then."""

    def __init__(
        self,
        packs: Mapping[str, Pack | None],
        dictionary: Dictionary,
        options: Options,
        live: Enchant | None,
        evidence: EvidenceCache,
    ) -> None:
        """In `packs`, None stands for the shipped one."""
        self._packs, self._entries, self._options, self._live = packs, dictionary.entries, options, live
        self._evidence = evidence
        self._bound, self._unchecked = Bound(), 0
        self.joiners: dict[Planner, Joiner] = {}

    def __missing__(self, lang: str) -> Planner:
        pack_lang = self._pack_language(lang)
        if lang not in (pack_lang, UNDECIDED) and lang not in self._entries:
            return self.setdefault(lang, self[pack_lang])
        pack, prepared = self._packs.get(pack_lang), None
        if pack is None and pack_lang in self._packs:
            pack, prepared = shipped_pack(pack_lang), shipped_prepared(pack_lang)
        decisions = DictionaryView([self._entries.get(tag, {}) for tag in self._tags(lang)])
        expand = self._options.expand_acronyms
        classifier = Classifier(pack, decisions, expand_acronyms=expand, live=self._live, prepared=prepared)
        planner = Planner(classifier, self._evidence, self._options)
        if pack and (affixes := pack.manifest.conventions.affixes):
            self.joiners[planner] = Joiner(pack, affixes, decisions, planner.threshold)
        return self.setdefault(lang, planner)

    def _pack_language(self, lang: str) -> str:
        """The Latin words of a post in another script are English."""
        return lang if lang in self._packs else ENGLISH if lang in SCRIPT_LANGUAGES else _NO_PACK

    def _tags(self, lang: str) -> Iterable[str]:
        """Those whose entries hold in a language, the strongest first."""
        pack_lang = self._pack_language(lang)
        # A post too slight to tell may well be in a language that the operator had in mind.
        takes_any = pack_lang != _NO_PACK or lang == UNDECIDED
        return dict.fromkeys((lang, pack_lang, ANY_LANGUAGE) if takes_any else (lang,))

    def succeed(self, earlier: "Planners") -> Iterator[tuple[Planner, Planner, Change]]:
        """Keep what the planners for another dictionary knew. Yields each, its successor and their change."""
        before, after = earlier._entries, self._entries
        changed = {tag: changed_keys(before.get(tag, {}), after.get(tag, {})) for tag in {*before, *after}}
        for lang, planner in earlier.copy().items():
            # Any other language shares one of these planners.
            if lang in (self._pack_language(lang), UNDECIDED) or lang in after:
                change = Change({key for tag in self._tags(lang) for key in changed.get(tag, ())})
                self[lang].succeed(planner, change)
                yield planner, self[lang], change

    def forms(self, lang: str) -> Mapping[str, Form]:
        """Those of the language's pack, without loading one that no post has needed."""
        if lang not in self and lang in self._packs and self._packs[lang] is None:
            return shipped_forms(lang)
        return pack.forms if (pack := self[lang].pack) else {}

    def make_room(self, characters: int) -> None:
        """Keep the caches within their bound. Call it before each batch, with its length."""
        self._evidence.tokenized.clear()
        self._unchecked += characters
        if self._unchecked >= _CHARACTERS_TO_A_CHECK:
            self._unchecked = 0
            caches = {cache for planner in self.copy().values() for cache in planner.caches}
            self._bound.keep([self._evidence, *caches])
