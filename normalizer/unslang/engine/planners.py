"""Which pack, and which of the operator's decisions, a post in each language goes through."""

from collections.abc import Mapping

from unslang.dictionary import ANY_LANGUAGE, Decision, Dictionary
from unslang.engine.chunks import cache
from unslang.engine.chunks.evidence import EvidenceCache
from unslang.engine.chunks.planner import Planner
from unslang.engine.classifier import Classifier
from unslang.engine.joining import Joiner
from unslang.language import ENGLISH, UNDECIDED
from unslang.language.scripts import SCRIPT_LANGUAGES
from unslang.options import Options
from unslang.pack.lexicon import Form
from unslang.pack.pack import Pack
from unslang.pack.storage import shipped_forms, shipped_pack
from unslang_filters import Enchant

_NO_PACK = ""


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
        self.joiners: dict[Planner, Joiner] = {}

    def __missing__(self, lang: str) -> Planner:
        # The Latin words of a post in another script are English. Other packless languages share a planner.
        pack_lang = lang if lang in self._packs else ENGLISH if lang in SCRIPT_LANGUAGES else _NO_PACK
        if lang not in (pack_lang, UNDECIDED) and lang not in self._entries:
            return self.setdefault(lang, self[pack_lang])
        pack = (self._packs[pack_lang] or shipped_pack(pack_lang)) if pack_lang in self._packs else None
        decisions: dict[str, Decision] = {}
        # A post too slight to tell may well be in a language that the operator had in mind.
        tags = (ANY_LANGUAGE, pack_lang, lang) if pack or lang == UNDECIDED else (lang,)
        for tag in dict.fromkeys(tags):
            decisions.update(self._entries.get(tag, {}))
        classifier = Classifier(
            pack, decisions, expand_acronyms=self._options.expand_acronyms, live=self._live
        )
        planner = Planner(classifier, self._evidence, self._options)
        if pack and (affixes := pack.manifest.conventions.affixes):
            self.joiners[planner] = Joiner(pack, affixes, classifier.decisions, planner.threshold)
        return self.setdefault(lang, planner)

    def forms(self, lang: str) -> Mapping[str, Form]:
        """Those of the language's pack, without loading one that no post has needed."""
        if lang not in self and lang in self._packs and self._packs[lang] is None:
            return shipped_forms(lang)
        return pack.forms if (pack := self[lang].pack) else {}

    def make_room(self) -> None:
        """Keep the caches within their bound. Call it between batches."""
        evidence = self._evidence
        evidence.tokenized.clear()
        if evidence.meter.size > cache.CAPACITY:
            planners = set(self.values())
            caches = [
                own for each in planners for own in (each.words, each, each.neighbours, each.windows) if own
            ]
            cache.shed(evidence.meter, [evidence, *caches])
