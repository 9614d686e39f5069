"""What a reviewer should know about a decision: what else its word means, and whether it can apply."""

from collections.abc import Iterator, Sequence

from unslang import ANY_LANGUAGE, Dictionary, Normalizer
from unslang.dictionary import entry_language
from unslang.entries import Entry, decision_for, describe, updated
from unslang.idle_entries import IdleEntries

_MOST_READINGS = 5
_OFTEN_CAPITALIZED = 20
"""In percent of a word's uses within a sentence. Ordinary words stay below."""


class Advisor:
    def __init__(self, normalizer: Normalizer) -> None:
        """`normalizer` has the settings' files as its dictionary, and none of the store's decisions."""
        self._files = normalizer.dictionary.for_packs(normalizer.languages)
        self._packs = normalizer.with_dictionary(Dictionary())

    def scope(self, tag: str) -> Sequence[str]:
        """The languages with a pack in which an entry with this tag holds."""
        lang = entry_language(tag, self._packs.languages)
        return [pack for pack in self._packs.languages if lang in (pack, ANY_LANGUAGE)]

    def readings(self, word: str, lang: str) -> list[str]:
        """What the pack's lists say that `word` can stand for. It writes one of these wherever it is sure."""
        pack = self._packs.pack(lang)
        form = pack.forms.get(word) if pack else None
        if form is None or not form.is_often_replaced(standard=False):
            return []
        seen = sorted(form.changes, key=lambda to: -form.changes[to])
        return [to for to in dict.fromkeys([*form.readings, *seen]) if to != word][:_MOST_READINGS]

    def warnings(self, entries: Sequence[Entry], own: Dictionary) -> list[str]:
        """At most one for each of `entries`, as they join the store's `own`."""
        idle = IdleEntries(updated(own, entries, 0), self._packs)
        scopes = {tag: self.scope(tag) for tag in {entry.lang for entry in entries}}
        found = (idle.problem(entry) or self.risk(entry, scopes[entry.lang]) for entry in entries)
        return list(filter(None, found))

    def risk(self, entry: Entry, scope: Sequence[str]) -> str | None:
        """How replacing a word everywhere would change uses of it that were fine."""
        word, decision = entry.word, entry.decision
        if not decision or decision.action != "replace" or decision.to == word:
            return None
        # A spelling with capitals, such as `US`, is not the word that the pack describes.
        if decision.written not in (None, word):
            return None
        meanings = [f"is standard in {', '.join(tags)}"] if (tags := self._standard_in(word, scope)) else []
        for lang in scope:
            if others := [to for to in self.readings(word, lang) if to != (decision.to or "").lower()]:
                meanings.append(f"also stands for {' or '.join(map(repr, others))} in {lang}")
            if not decision.written and (spelling := self._often_written(word, lang)):
                meanings.append(f"is often written {spelling!r} in {lang}, perhaps as a name")
        if not meanings:
            return None
        uses = "every use in lower case" if decision.written else "every use"
        return f"{word!r} {', and '.join(meanings)}; {uses} would become {decision.to!r}"

    def notes(self, entry: Entry, own: Dictionary) -> Iterator[str]:
        """What is worth knowing, but no reason to ask."""
        word, decision, scope = entry.word, entry.decision, self.scope(entry.lang)
        if not scope:
            yield f"there is no pack for {entry.lang} here, only for {', '.join(self._packs.languages)}"
        if decision is None:
            return
        if problem := IdleEntries(updated(own, [entry], 0), self._packs).problem(entry):
            yield problem
        if decision.to not in (None, word) and scope and not self._standard_in(decision.to or "", scope):
            yield f"{decision.to!r} is not standard itself; check its spelling"
        for lang in scope:
            if (in_file := decision_for(self._files, lang, word)) and in_file != decision:
                yield f"in {lang}, this overrules the entry in the settings' files: {describe(in_file)}"
            elif decision.to is None and (readings := self.readings(word, lang)):
                yield f"in {lang}, the pack will no longer replace it with {' or '.join(map(repr, readings))}"

    def _standard_in(self, phrase: str, languages: Sequence[str]) -> Sequence[str]:
        for word in phrase.split():
            languages = [lang for lang in languages if self._packs.is_standard(word, lang)]
        return languages

    def _often_written(self, word: str, lang: str) -> str | None:
        if pack := self._packs.pack(lang):
            row = pack.table.row(word)
            share, spelling = max(
                (pack.table.title_share[row], word.capitalize()), (pack.table.upper_share[row], word.upper())
            )
            return spelling if share > _OFTEN_CAPITALIZED and spelling != word else None
        return None
