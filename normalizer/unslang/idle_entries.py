"""Finds the entries that have no effect, so that whoever makes one is told."""

from unslang.dictionary import ANY_LANGUAGE, Decision, Dictionary, entry_language, never_applies
from unslang.entries import Entry, describe
from unslang.normalizer import Normalizer


class IdleEntries:
    def __init__(self, dictionary: Dictionary, normalizer: Normalizer) -> None:
        """`dictionary` has the entries to be asked about, under the tags that they were given."""
        self._entries, self._normalizer = dictionary.entries, normalizer
        self._languages = {tag: entry_language(tag, normalizer.languages) for tag in dictionary.entries}
        # For one language, the later of these holds, as in `Dictionary.for_packs`.
        self._tags = sorted(self._languages, key=lambda tag: (tag == self._languages[tag], tag))

    def problem(self, entry: Entry) -> str | None:
        """What keeps an entry from applying, anywhere or in one of its languages."""
        word, decision = entry.word, entry.decision
        if decision is None:
            return None
        lang = self._languages[entry.lang]
        if reason := never_applies(word, decision) or self._never_unknown(word, decision, lang):
            return f"{word!r} has no effect: {reason}"
        holding = {self._languages[tag]: tag for tag in self._tags if word in self._entries[tag]}
        for overruled, tag in holding.items():
            other = self._entries[tag][word]
            in_scope = overruled == lang or (lang == ANY_LANGUAGE and overruled in self._normalizer.languages)
            if in_scope and other != decision:
                where = "" if overruled == lang else f" in {overruled}"
                return f"{word!r} has no effect{where}: the entry under {tag} holds ({describe(other)})"
        return None

    def _never_unknown(self, word: str, decision: Decision, lang: str) -> str | None:
        if decision.action != "fallback":
            return None
        scope = self._normalizer.languages if lang == ANY_LANGUAGE else (lang,)
        if any(self._normalizer.can_be_unknown(word, each) for each in scope):
            return None
        return "a fallback needs an unknown word, and no pack here lists this one as unknown"
