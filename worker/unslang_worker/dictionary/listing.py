"""One list of all that decides a word: own entries, the settings' files, and the packs' short forms."""

from functools import cached_property
from typing import Literal

from msgspec import Struct, structs

from unslang import ANY_LANGUAGE, Normalizer
from unslang.dictionary import Action, fold
from unslang.entries import Entry, Revision, decision_for
from unslang.idle_entries import IdleEntries
from unslang_worker.dictionary.store import Store

Origin = Literal["all", "own", "shipped"]


class Listed(Struct, frozen=True, gc=False, omit_defaults=True):
    """`origin` is `own`, `file`, or where a pack's short form comes from: `learned` or `model-labelled`."""

    lang: str
    word: str
    action: Action
    to: str | None
    origin: str
    author: str | None = None
    time: float | None = None
    version: int = 0
    overruled: bool = False
    written: str | None = None
    problem: str | None = None
    """Why one of your own entries has no effect."""


class Listing(Struct, frozen=True):
    entries: list[Listed]
    total: int
    next: str | None
    """Give this as `after` for the next page."""


class Catalogue:
    def __init__(self, store: Store, normalizer: Normalizer) -> None:
        self._store = store
        self._normalizer = normalizer

    def page(
        self,
        *,
        lang: str | None = None,
        origin: Origin = "all",
        action: Action | None = None,
        search: str = "",
        after: str = "",
        limit: int = 50,
    ) -> Listing:
        """Entries by word, except that the very word searched for comes first."""
        search, (word, _, after_lang) = fold(search), after.partition("\t")
        found = [] if origin == "own" else self._find_fixed(lang, action, search)
        total = len(found)
        exact = [entry for entry in found if entry.word == search]
        rest = [entry for entry in found if (entry.word, entry.lang) > (word, after_lang)]
        if origin != "shipped":
            languages = self._store.dictionary().entries
            own, own_total = self._store.find(
                lang=lang,
                action=action,
                search=search,
                after=(word, after_lang),
                limit=limit + len(languages) + 1,
            )
            total += own_total
            rest = _listed(own) + rest
            same = [self._store.get(tag, search) for tag in languages if search]
            exact = [entry for entry in _listed(same) if _fits(entry, lang, action)] + exact
        rest = sorted((entry for entry in rest if entry.word != search), key=_position)
        # A page never ends between an own entry and the shipped one that it overrules.
        last = _position(rest[limit - 1]) if len(rest) > limit else None
        shown = [entry for entry in rest if last is None or _position(entry) <= last]
        entries = self._with_overruled(shown if after else exact + shown)
        return Listing(entries, total, last and "\t".join(last))

    @cached_property
    def _fixed(self) -> list[Listed]:
        entries = [
            Listed(lang, word, decision.action, decision.to, "file", written=decision.written)
            for lang, decisions in self._normalizer.dictionary.entries.items()
            for word, decision in decisions.items()
        ]
        entries += [
            Listed(lang, word, "replace", form.to, form.origin)
            for lang in self._normalizer.languages
            for word, form in self._normalizer.short_forms(lang).items()
        ]
        return sorted(entries, key=_position)

    def _find_fixed(self, lang: str | None, action: Action | None, search: str) -> list[Listed]:
        return [
            entry
            for entry in self._fixed
            if (search in entry.word or search in (entry.to or "").lower()) and _fits(entry, lang, action)
        ]

    def _with_overruled(self, entries: list[Listed]) -> list[Listed]:
        own, files = self._store.dictionary(), self._normalizer.dictionary
        idle = IdleEntries(own, self._normalizer)

        def marked(entry: Listed) -> Listed:
            lang, word = entry.lang, entry.word
            if entry.origin == "own":
                decision = own.entries.get(lang, {}).get(word)
                return structs.replace(entry, problem=idle.problem(Entry(lang, word, decision)))
            above = decision_for(own, lang, word)
            if entry.origin == "file":
                return structs.replace(entry, overruled=bool(above))
            above = above or decision_for(files, lang, word)
            return structs.replace(entry, overruled=bool(above and not above.is_narrow))

        return list(map(marked, entries))


def _fits(entry: Listed, lang: str | None, action: Action | None) -> bool:
    return action in (None, entry.action) and (lang is None or entry.lang in (lang, ANY_LANGUAGE))


def _position(entry: Listed) -> tuple[str, str]:
    return entry.word, entry.lang


def _listed(revisions: list[Revision]) -> list[Listed]:
    return [
        Listed(r.lang, r.word, d.action, d.to, "own", r.author, r.time, r.version, written=d.written)
        for r in revisions
        if (d := r.decision)
    ]
