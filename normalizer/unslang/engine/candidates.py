"""Step 4: finds the readings that the ranker will weigh, once for each word."""

from collections.abc import Sequence

from unslang.engine.chunks.cache import ENTRY_SIZE
from unslang.engine.chunks.planner import Planner
from unslang.engine.drafts import ANYWHERE, POST_EDGE, Use
from unslang.engine.features import describe, describe_cases
from unslang.engine.generator import LISTED, Generator
from unslang.engine.words import Candidate
from unslang.pack.pack import Pack


def add_candidates(planner: Planner, pack: Pack, uses: Sequence[Use]) -> None:
    uses = [use for use in uses if not use.word.settled]
    if new := [use.word for use in uses if use.word.candidates is None]:
        found = propose(pack, planner.classifier.generator, [*dict.fromkeys([word.key for word in new])])
        planner.meter.size += 2 * ENTRY_SIZE * sum(map(len, found.values()))
        for word in new:
            word.candidates = found[word.key]
    for use in uses:
        if use.word.candidates:
            use.candidates = use.word.candidates
            planner.neighbours.find(use)
            if use.left == use.right == POST_EDGE and use.is_word:
                use.left = use.right = ANYWHERE


def propose(
    pack: Pack, generator: Generator, keys: Sequence[str], *, long_shots: bool = False
) -> dict[str, list[Candidate]]:
    generated = generator.generate([key for key in keys if _needs_generating(pack, key)])
    proposals = {key: _with_listed(pack, key, generated.get(key, {})) for key in keys}
    found = describe(pack, proposals, long_shots=long_shots)
    if pack.manifest.recases:
        for key, candidates in found.items():
            candidates += describe_cases(pack, key)
    return found


def _needs_generating(pack: Pack, key: str) -> bool:
    form = pack.forms.get(key)
    is_known = (form and form.readings) or key in pack.table
    return " " not in key and (pack.manifest.open_vocabulary or not is_known)


def _with_listed(pack: Pack, key: str, proposals: dict[str, int]) -> dict[str, int]:
    """The generated proposals, with the listed ones and without the forbidden ones."""
    if form := pack.forms.get(key):
        # A reading that the corpus has once in fifty times would never win.
        rare = sum(form.changes.values()) // 50
        usual = [to for to, times in form.changes.items() if times > rare]
        proposals = dict.fromkeys((*form.readings, *usual), LISTED) | proposals
    allows = pack.manifest.conventions.allows
    return {to: methods for to, methods in proposals.items() if allows(to)}
