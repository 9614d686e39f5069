"""Step 4: finds the readings that the ranker will weigh, once for each word."""

from collections.abc import Sequence

from msgspec.structs import replace

from unslang import rules
from unslang.casing import LOWER
from unslang.engine import names, safety
from unslang.engine.chunks.cache import ENTRY_SIZE
from unslang.engine.chunks.planner import Planner
from unslang.engine.drafts import ANYWHERE, POST_EDGE, Use
from unslang.engine.features import describe, describe_cases
from unslang.engine.generator import LISTED, Generator
from unslang.engine.words import Candidate
from unslang.pack.lexicon import Form, finished
from unslang.pack.pack import Pack

_POSSESSIVE = "'s"


def add_candidates(planner: Planner, pack: Pack, uses: Sequence[Use]) -> None:
    uses = [use for use in uses if not use.word.settled or _is_sure_only_in_lower_case(pack, use)]
    if new := [use.word for use in uses if use.word.candidates is None]:
        found = worth_ranking(pack, planner.classifier.generator, [*{word.key: None for word in new}])
        planner.words.size += 2 * ENTRY_SIZE * sum(map(len, found.values()))
        for word in new:
            word.candidates = found[word.key]
    for use in uses:
        if use.word.candidates:
            planner.neighbours.find(use)
            if safety.is_the_only_negation(pack, use):
                continue
            use.candidates = use.word.candidates
            if use.left == use.right == POST_EDGE and use.is_word:
                use.left = use.right = ANYWHERE
            elif planner.windows is not None:
                use.window = planner.windows.around(use.post.text, use.start, use.end)


def _is_sure_only_in_lower_case(pack: Pack, use: Use) -> bool:
    """`smokin` and `ppl` need no ranking, but `Smokin` may begin a nickname, and `PPL` be a company."""
    sure = use.word.settled
    if use.shape == LOWER or pack.context is None or sure is None or use.word.decided:
        return False
    could_be_more = names.could_be_a_name(pack, use) or names.could_be_a_ticker(use)
    return could_be_more and sure.rule not in (rules.ACRONYM, rules.APOSTROPHE)


def worth_ranking(pack: Pack, generator: Generator, keys: Sequence[str]) -> dict[str, list[Candidate]]:
    """Each key's candidates, or none if the safety rules forbid them all."""
    return {
        key: candidates if any(each.least_confidence <= 1 for each in candidates) else []
        for key, candidates in propose(pack, generator, keys).items()
    }


def propose(
    pack: Pack, generator: Generator, keys: Sequence[str], *, long_shots: bool = False
) -> dict[str, list[Candidate]]:
    stems = {key: _without_possessive(pack, key) for key in keys}
    generated = generator.generate([stem for stem in stems.values() if _needs_generating(pack, stem)])
    proposals = {stem: _with_listed(pack, stem, generated.get(stem, {})) for stem in stems.values()}
    described = describe(pack, proposals, long_shots=long_shots)
    found = {key: _with_ending(described[stem], key[len(stem) :]) for key, stem in stems.items()}
    if pack.manifest.recases:
        for key, candidates in found.items():
            candidates += describe_cases(pack, key)
    return found


def _without_possessive(pack: Pack, key: str) -> str:
    """`bestfriend's` is mended as `bestfriend`."""
    is_split = _POSSESSIVE in pack.manifest.conventions.clitics and pack.manifest.format > 1
    return key.removesuffix(_POSSESSIVE) if is_split and not pack.forms.get(key, Form()).readings else key


def _with_ending(candidates: list[Candidate], ending: str) -> list[Candidate]:
    if not ending:
        return candidates
    return [replace(each, to=each.to + ending) for each in candidates if "'" not in each.to]


def _needs_generating(pack: Pack, key: str) -> bool:
    form = pack.forms.get(key)
    is_known = (form and form.readings) or key in pack.table
    return " " not in key and (pack.manifest.open_vocabulary or not is_known)


def _with_listed(pack: Pack, key: str, proposals: dict[str, int]) -> dict[str, int]:
    """The generated proposals, finished, with the listed ones and without the forbidden ones."""
    if pack.context:
        proposals = {_finished(pack, to): methods for to, methods in proposals.items()}
    if form := pack.forms.get(key):
        # A reading that the corpus has once in fifty times would never win.
        rare = sum(form.changes.values()) // 50
        usual = [to for to, times in form.changes.items() if times > rare]
        proposals = dict.fromkeys((*form.readings, *usual), LISTED) | proposals
    allows = pack.manifest.conventions.allows
    return {to: methods for to, methods in proposals.items() if allows(to)}


def _finished(pack: Pack, to: str) -> str:
    """A part of a split may be short itself: `girl fren` is `girlfriend`."""
    spelled_out = finished(to, pack.forms)
    joined = spelled_out.replace(" ", "")
    return joined if joined in pack.table else spelled_out
