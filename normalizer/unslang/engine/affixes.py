"""Words that are made from others: by affixes, by doubling, or by a clitic on a short form."""

import re
from collections.abc import Callable, Iterable, Iterator

from unslang.engine.names import can_be_said
from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing
from unslang.pack.manifest import Affixes, Pattern
from unslang.pack.pack import Pack

_MOST_AFFIXES = 3
_SHORTEST_ROOT = 4
"""Three letters end too many words to prove anything, unless they are an everyday word."""
_EVERYDAY = 4.5 * ZIPF_STEPS
_NO_FORM = Form()


class Rewrites:
    """Patterns that each turn a word into another."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._patterns = [(re.compile(each.find).search, each.replace) for each in patterns]

    def matches(self, word: str) -> Iterator[tuple[re.Match[str], str]]:
        for search, replace in self._patterns:
            if found := search(word):
                yield found, word[: found.start()] + replace + word[found.end() :]

    def of(self, word: str) -> list[str]:
        return [
            word[: found.start()] + replace + word[found.end() :]
            for search, replace in self._patterns
            if (found := search(word))
        ]

    def lead_to(self, is_a_root: Callable[[str], bool], word: str) -> bool:
        stems = {word}
        for _ in range(_MOST_AFFIXES):
            stems = {root for stem in stems for root in self.of(stem) if len(root) > 2}
            if not stems or any(map(is_a_root, stems)):
                return bool(stems)
        return False


class Morphology:
    def __init__(self, pack: Pack) -> None:
        conventions = pack.manifest.conventions
        affixes = conventions.affixes or Affixes()
        self._table, self._forms = pack.table, pack.forms
        self._clitics = conventions.clitics
        self._derivations, self._undoubled = Rewrites(conventions.derivations), Rewrites(affixes.undoubled)
        self._active, self._passive = Rewrites(affixes.active), affixes.loose_prefixes
        endings = "|".join(map(re.escape, ("", *affixes.after_doubling)))
        self._doubled = re.compile(f"([a-z]{{2,}})[2²]({endings})") if conventions.affixes else None

    def is_derived(self, word: str) -> bool:
        """No list has every form of a word, and `diledakkan` is no slip for `diletakkan`."""
        return self._derivations.lead_to(self._is_a_root, word)

    def is_doubled(self, word: str) -> bool:
        return self._doubled is not None and self._doubled.fullmatch(word) is not None

    def spelled_out(self, word: str) -> str | None:
        if self._doubled is None:
            return None
        if "-" in word:
            return self._spelled_twice(word)
        return self._said_twice(word) or (self._with_clitic(word) if word.endswith(self._clitics) else None)

    def _spelled_twice(self, word: str) -> str | None:
        """`org-org` is `orang-orang`."""
        first, _, second = word.partition("-")
        reading = self._forms.get(first, _NO_FORM).sure_reading
        repeated = self._repeated(reading, "") if first == second and reading and " " not in reading else None
        return repeated and f"{reading}-{repeated}"

    def _said_twice(self, word: str) -> str | None:
        """`hari2` is `hari-hari`, and `berhari2` is `berhari-hari`. None if in doubt."""
        if not (self._doubled and (found := self._doubled.fullmatch(word))):
            return None
        written, ending = found.groups()
        stem = self._forms.get(written, _NO_FORM).sure_reading or written
        if stem == written and (len(stem) < 3 or not (stem in self._table or self.is_derived(stem))):
            return None
        repeated = self._repeated(stem.rpartition(" ")[2], ending)
        return repeated and f"{stem}-{repeated}{ending}"

    def _with_clitic(self, word: str) -> str | None:
        """`dgnnya` is `dengannya`."""
        for clitic in self._clitics:
            stem = word.removesuffix(clitic)
            # Two letters end many words by chance, but hardly one that has no other vowel.
            is_plain = len(clitic) > 2 or not can_be_said(stem)
            if stem != word and len(word) > 4 and is_plain:
                reading = self._forms.get(stem, _NO_FORM).sure_reading
                if reading and self._standing(reading.rpartition(" ")[2]) >= Standing.COMMON:
                    return reading + clitic
        return None

    def _repeated(self, word: str, ending: str) -> str | None:
        """`sekolah` only looks as if it had a prefix, and the sign is that `kolah` is far rarer."""
        roots = [
            (self._frequency(root), root, (found[1] if found.lastindex else "") + word[found.end() :])
            for found, rest in self._undoubled.matches(f"{word}2{ending}")
            if self._may_be_the_root(root := rest.partition("2")[0], word)
            and (len(root) >= _SHORTEST_ROOT or self._frequency(word) < _EVERYDAY)
        ]
        if not roots:
            return word
        frequency, root, repeated = max(roots)
        rarer = (self._frequency(word) - frequency) / ZIPF_STEPS if self._frequency(word) > _EVERYDAY else 0
        if rarer >= 1.5:
            return word
        verbs = [*self._active.of(root), *(prefix + root for prefix in self._passive)]
        is_a_verb = any(self._frequency(verb) for verb in verbs if verb != word)
        return repeated if rarer <= 0.6 or is_a_verb else None

    def _may_be_the_root(self, root: str, word: str) -> bool:
        """One that only another language's dictionary has must be about as common as its word."""
        standing = self._standing(root)
        return standing >= Standing.COMMON or (
            standing > 0
            and self._standing(word) >= Standing.COMMON
            and len(word) - 2 > len(root) > _SHORTEST_ROOT
            and self._frequency(root) >= self._frequency(word) - ZIPF_STEPS / 2
        )

    def _is_a_root(self, word: str) -> bool:
        return (
            word in self._table
            and (len(word) >= _SHORTEST_ROOT or self._frequency(word) >= _EVERYDAY)
            and self._forms.get(word, _NO_FORM).label != "fix"
        )

    def _standing(self, word: str) -> int:
        return self._table.standing[self._table.row(word)]

    def _frequency(self, word: str) -> int:
        return self._table.frequency[self._table.row(word)]
