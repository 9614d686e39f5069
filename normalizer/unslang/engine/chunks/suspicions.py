"""Notes in a chunk's plan what may be a disguise, or a part of something that spans chunks."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from unslang.engine.chunks.plans import SearchPost, Step, Unmask
from unslang.engine.classifier import Classifier
from unslang.engine.disguises import contractions, cries, signs, spaced, spellings
from unslang.engine.disguises.known import KnownWords
from unslang.engine.guesses import Search
from unslang.engine.words import ACCEPTED, UNKNOWN, Word
from unslang.pack.spelling import squeeze
from unslang_filters import Token
from unslang_filters.blocks import PROGRAMS, may_hold_code

_AFTER_ALL = 1 << 30
"""As the offset of a step that no phrase may cover."""
_LONGEST = 60
is_odd = re.compile(
    r"(?![@#]\w++\W*+\Z|https?://[\w./-]++\W?+\Z)"  # Not a plain mention, hashtag or link, but with
    r".*?(?:[`=~<*\[]|&lt;|[0-9$@!][a-zA-Z$]|[a-zA-Z][0-9$€¥(_]"  # a sign of code, or one beside a letter,
    r"|[a-zA-Z](?!-\w\w|['’]\w)[^\w\s]{1,6}+[a-zA-Z])"  # or a mark inside a word.
).match
"""Only such a chunk needs `Suspicions.of_chunk`."""
_NEVER_DISGUISES = frozenset(
    ("url", "email", "hashtag", "date", "number", "emoticon", "abbreviation", "mention")
)


class Suspicions:
    def __init__(self, classifier: Classifier, *, sees_through: bool) -> None:
        pack = classifier.pack
        # A pack of format 1 must score as it did, so it makes no guesses.
        self.known = KnownWords(pack) if pack and pack.manifest.format > 1 else None
        # Other languages have apostrophes too, but their own rules for them: German `wenn 's`.
        self._joins_contractions = self.known is not None and "'ll" in self.known.conventions.clitics
        self.sees_through = sees_through
        self._classifier = classifier
        searches = dict.fromkeys(PROGRAMS, int(Search.CODE))
        if self.known:
            # Any run of letters that matters has some letter other than these two, which are everywhere.
            searches |= dict.fromkeys(set(ascii_lowercase) - {"a", "i"}, int(Search.SPACED_LETTERS))
        if self._joins_contractions:
            for ending in contractions.ENDINGS:
                searches[ending] = searches.get(ending, 0) | int(Search.BROKEN_CONTRACTION)
        self.watched = {key: SearchPost(_AFTER_ALL, _AFTER_ALL, bits) for key, bits in searches.items()}
        """The tokens that give reason to search their post."""

    def of_word(self, word: Word, token: Token) -> Sequence[Step]:
        """For a word that is not standard."""
        kind, start, end, written = token
        key, known = word.key, self.known
        if not known or kind != "word" or len(key) > _LONGEST:
            return ()
        disguise = None
        if not key.isascii():
            if self.sees_through and word.status in (UNKNOWN, ACCEPTED) and key not in known.pack.forms:
                disguise = spellings.accented(known, written, key)
        elif word.status is ACCEPTED:
            if spellings.is_drawn_out(key) and key not in known.pack.forms:
                disguise = cries.drawn_out(known, written, key, squeeze(key))
        elif key.isalpha():
            if self.sees_through and "I" in written and not written.isupper():
                disguise = spellings.with_capital_i(known, written)
            # Posts mostly shout what they draw out, so `STUPIDDD` may have passed for a name.
            if word.status is UNKNOWN or (spellings.is_drawn_out(key) and key not in known.pack.forms):
                disguise = disguise or spellings.misspelt(known, written, key)
        return (Unmask(start, end, disguise),) if disguise and not self._is_decided(written) else ()

    def of_chunk(self, chunk: str, tokens: Sequence[Token]) -> Iterator[Step]:
        searches = Search.CODE if may_hold_code(chunk) else 0
        if self.known:
            searches |= Search.SPACED_LETTERS if spaced.may_be_marked(chunk) else 0
            if self._joins_contractions and contractions.may_be_broken(chunk):
                searches |= Search.BROKEN_CONTRACTION
            if self.sees_through and signs.has_signs(chunk):
                yield from self._signed(self.known, chunk, tokens)
        if searches:
            yield SearchPost(_AFTER_ALL, _AFTER_ALL, int(searches))

    def _signed(self, known: KnownWords, chunk: str, tokens: Sequence[Token]) -> Iterator[Step]:
        for match in signs.find_signed(chunk):
            (start, end), written = match.span(), match[0]
            place = bisect_left(tokens, start, key=lambda token: token[1])
            if place == len(tokens) or tokens[place][1] != start or tokens[place][2] > end:
                continue
            kind = tokens[place][0] if tokens[place][2] == end else ""
            form = known.pack.forms.get(written.lower())
            is_listed = form and form.label and not any(map(known.conventions.swears, form.readings))
            if written.isalpha() or kind in _NEVER_DISGUISES or is_listed or self._is_decided(written):
                continue
            if disguise := signs.signed(known, written, kind):
                yield Unmask(start, end, disguise)

    def _is_decided(self, written: str) -> bool:
        key, decisions = written.lower(), self._classifier.decisions
        return bool(decisions and (decisions.get(key) or decisions.for_this_case(key, written)))
