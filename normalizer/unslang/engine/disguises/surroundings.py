"""The traits that a post gives a guess: how it suits the context, and what looks like a name there."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from unslang.engine.disguises.weights import DOUBLED, UNDOUBLED, VOWELS
from unslang.engine.drafts import INFORMAL, Draft, Use
from unslang.engine.guesses import Disguise, Guess, Traits
from unslang.engine.names import is_a_handle
from unslang.pack.context import REACH, ContextModel
from unslang.pack.lexicon import WordTable
from unslang.pack.pack import Pack

_NEARBY, _LONGEST_TICKER = 40, 5
_LIKE_NAMES = (DOUBLED, UNDOUBLED, VOWELS)
_PLAIN_TALK = -6
"""Nearly all tweets are more informal than this, and nearly all of Wikipedia is less so."""
_MOST_LIFT = 40
_NO_FIT = {"rival's fit": 20}
"""Without a context model, a guess must hold up where the context is somewhat against it."""


class Doubt(Struct, frozen=True, gc=False):
    """A suspect in its post."""

    draft: Draft
    start: int
    end: int
    disguise: Disguise
    use: Use | None
    """If the ranker has weighed it too."""


def surroundings(
    pack: Pack | None, doubts: Sequence[Doubt], windows: Sequence[list[int]]
) -> Iterator[list[Traits]]:
    """For each guess of each doubt. `windows` are the context model's, if the pack has one."""
    fits = _fits(pack.context, pack.table, doubts, windows) if pack and pack.context else None
    for doubt in doubts:
        capitals = _capitals(doubt.draft.text, doubt.start, doubt.end)
        # Where other words are odd too, the post is likely a list of names, or partly foreign.
        capitals["odd words"] = min(10 * (doubt.draft.nonstandard - 1) // max(doubt.draft.words, 1), 5)
        yield [
            {**capitals, **_ranked(doubt.use, guess), **(next(fits) if fits else _NO_FIT)}
            for guess in doubt.disguise.guesses
        ]


def _fits(
    model: ContextModel, table: WordTable, doubts: Sequence[Doubt], windows: Sequence[list[int]]
) -> Iterator[Traits]:
    around = np.array(windows) % INFORMAL
    disguises = [doubt.disguise for doubt in doubts]
    texts = [(*each.rivals, *(guess.to.lower() for guess in each.guesses)) for each in disguises]
    expected = model.expectations(around.reshape(-1, 2, REACH)).repeat([*map(len, texts)], axis=1)
    first, last = (
        np.array([model.ends_of(text, table) for own in texts for text in own], int).reshape(-1, 2).T
    )
    left, right, both = model.lifts(expected, np.array([first, last, first]))
    # Several words are judged by their ends.
    lifts = iter(np.where(first == last, both, left + right).clip(-_MOST_LIFT, _MOST_LIFT).tolist())
    informality = model.arrays["informality"][around].sum(axis=1) * 4 // ((around > 0).sum(axis=1) + 1)
    # In formal text, an odd word is a name or a term.
    for disguise, formality in zip(disguises, (_PLAIN_TALK - informality).clip(0, 24).tolist(), strict=True):
        rival = max([next(lifts) for _ in disguise.rivals], default=0)
        for guess in disguise.guesses:
            # Three words are often a clause, which may follow anything in a post without stops.
            fit = max(next(lifts), 0) if guess.to.count(" ") > 1 else next(lifts)
            yield {"fit": fit, "rival's fit": rival, "formality": formality}


def _ranked(use: Use | None, guess: Guess) -> Traits:
    """In percent. The ranker knows of other slips, whose readings are rivals."""
    if not (use and use.confidences):
        return {}
    to = guess.to.lower()
    own = max(
        (sure for each, sure in zip(use.candidates, use.confidences, strict=True) if each.to == to), default=0
    )
    return {
        "ranked": 1,
        "ranker's for": int(10 * own**0.5),
        "ranker's against": int(10 * max(sum(use.confidences) - own, 0) ** 0.5),
    }


def is_in_a_name(text: str, start: int, end: int, disguise: Disguise) -> bool:
    """`Lee Soo Man` and `CYBR Holdings` are spelt as their owners like, however well a word would fit."""
    if is_a_handle(text, start):
        return True
    written = text[start:end]
    return (
        (written.istitle() or (written.isupper() and len(written) <= _LONGEST_TICKER))
        and bool(disguise.guesses)
        and all(guess.kind in _LIKE_NAMES for guess in disguise.guesses)
        and _is_beside_a_name(*_nearby(text, start, end))
    )


def is_a_stage_name(text: str, start: int, end: int) -> bool:
    """Artists write a dollar sign for an `s`: `Lil Mon$ter`."""
    written = text[start:end]
    is_styled = "$" in written and written.replace("$", "s").istitle()
    return is_styled and _is_beside_a_name(*_nearby(text, start, end))


def _nearby(text: str, start: int, end: int) -> tuple[list[str], list[str]]:
    return text[max(start - _NEARBY, 0) : start].split()[-3:], text[end : end + _NEARBY].split()[:3]


def _opens_a_sentence(earlier: list[str]) -> bool:
    return not earlier or earlier[-1][-1] in ".!?:" or (earlier[-1][0] == "@" and earlier[-1] != "@")


def _is_beside_a_name(earlier: list[str], later: list[str]) -> bool:
    beside = later[:1] if _opens_a_sentence(earlier) else earlier[-1:] + later[:1]
    return any(chunk[0].isalpha() and len(chunk) > 2 and chunk.istitle() for chunk in beside)


def _capitals(text: str, start: int, end: int) -> Traits:
    earlier, later = _nearby(text, start, end)
    is_beside_a_name = _is_beside_a_name(earlier, later)
    if not text[start].isupper():
        # Handles follow a sign, or stand at the end of a post, among other handles.
        return {
            "beside a name": is_beside_a_name,
            "after a sign": bool(earlier) and earlier[-1][-1] in "/@:#_",
            "before a sign": not later or not later[0][0].isalpha(),
            "lower case nearby": sum(each.islower() and each[0].isalpha() for each in earlier + later),
        }
    traits = {
        "capital: beside another": is_beside_a_name,
        "capital: others nearby": sum(chunk.istitle() and len(chunk) > 1 for chunk in earlier + later),
        "capital: lower case nearby": sum(
            chunk.islower() and chunk[0].isalpha() for chunk in earlier + later
        ),
    }
    if text[start:end].isupper():
        return traits | {
            "amid capitals": any(len(chunk) > 1 and chunk.isupper() for chunk in earlier[-1:] + later[:1])
        }
    return traits | {"capital: within a sentence": not _opens_a_sentence(earlier)}
