"""The totals of a run, for the person at the terminal."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from unslang_worker.pipeline.pipeline import Part

_TOP_WORDS = 10
_MAX_WORDS_KEPT = 100_000


@dataclass
class Summary:
    """Counts of posts, words and edits. Those of unknown words are exact until there are very many."""

    counts: Counter[str] = field(default_factory=Counter)
    unknown: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, part: Part, other_events: int) -> Self:
        """The totals of one part of a batch."""
        results = part.results
        unknown = Counter(chain.from_iterable([result.unknown for result in results]))
        counts = Counter(
            posts=len(results),
            changed=sum([bool(result.edits) for result in results]),
            edits=sum([len(result.edits) for result in results]),
            words=sum([result.words for result in results]),
            oov=sum([result.oov for result in results]),
            unknown=unknown.total(),
            deletions=len(part.deleted),
            skipped=other_events,
        )
        return cls(counts, unknown)

    @property
    def bad(self) -> int:
        return self.counts["bad line"] + self.counts["bad row"]

    def describe_bad(self) -> str:
        """A line for the bad lines, and one for Parquet's bad rows, if there were any."""
        fates = {"bad line": "left out", "bad row": "without a result"}
        return "".join(f"{plural(n, kind)} {fates[kind]}\n" for kind in fates if (n := self.counts[kind]))

    def add(self, other: Self) -> None:
        """Take in another summary. Most unknown words never recur, so the rarest make room."""
        self.counts.update(other.counts)
        self.unknown.update(other.unknown)
        if len(self.unknown) > _MAX_WORDS_KEPT:
            self.unknown = Counter(dict(self.unknown.most_common(_MAX_WORDS_KEPT // 4)))

    def describe(self, seconds: float) -> str:
        """A few lines of text."""
        counts = self.counts
        words = max(counts["words"], 1)
        parts = [f"{counts['changed']:,} changed, by {plural(counts['edits'], 'edit')}"]
        if counts["deletions"]:
            parts.append(plural(counts["deletions"], "deletion"))
        if counts["skipped"]:
            parts.append(f"{plural(counts['skipped'], 'other event')} skipped")
        lines = [
            f"{plural(counts['posts'], 'post')} in {seconds:.1f} s: {'; '.join(parts)}",
            f"OOV rate: {counts['oov'] / words:.1%} of {plural(counts['words'], 'word')};"
            f" {counts['unknown'] / words:.1%} left unknown",
        ]
        if top := self.unknown.most_common(_TOP_WORDS):
            lines.append("Top unknown words: " + ", ".join(f"{word[:30]} ({count:,})" for word, count in top))
        return "\n".join(lines)


def plural(count: int, noun: str) -> str:
    """`1 post`, `1,200 posts`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
