"""A pack: all that is known of one language, as a folder of data."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from unslang.errors import PackError
from unslang.lexicon import Form, Stat, WordTable
from unslang.ngrams import Bigrams
from unslang.ranker import Ranker
from unslang.spelling import Spelling

FORMAT = 1
SHIPPED = Path(__file__).parent / "packs"


class Pattern(Struct, frozen=True, forbid_unknown_fields=True):
    """A productive way of shortening words: where `find` matches, `replace` may restore the word.

    In `replace`, a space or hyphen separates words, and `+` parts that are then written as one word.
    """

    find: str
    replace: str
    sure: bool = False
    """If this gives standard words, they are the replacement, with no ranking."""


class Conventions(Struct, frozen=True, forbid_unknown_fields=True):
    """What a pack's author states about the language."""

    sounds: dict[str, list[str]] = {}
    """Digits and letters that are written for their sound: `8` for `ate`."""
    patterns: list[Pattern] = []
    clitics: tuple[str, ...] = ()
    """Endings that leave a standard word standard, and a name a name."""
    name_particles: frozenset[str] = frozenset()
    """Short forms that are also parts of names (`da Vinci`), and stay before one."""
    never_write: frozenset[str] = frozenset()
    """Slurs: no replacement holds one."""

    def allows(self, replacement: str) -> bool:
        return self.never_write.isdisjoint(replacement.replace("-", " ").replace("'", " ").split())


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    lang: str
    version: str = ""
    threshold: float = 0.5
    alphabet: str = ""
    """A word with any other letter is foreign."""
    open_vocabulary: bool = False
    """The vocabulary was inferred from frequencies, so its words may need fixing too."""
    recases: bool = False
    """The corpus mends letter case, so replacements choose their own and don't carry the word's."""
    conventions: Conventions = Conventions()


@dataclass(frozen=True)
class Pack:
    manifest: Manifest
    table: WordTable
    forms: dict[str, Form]
    index: dict[str, str]
    """Space-separated words, commonest first, under the keys of `candidates.index_keys`."""
    spelling: Spelling
    bigrams: Bigrams
    ranker: Ranker
    baseline: dict[str, str]
    """Each token's most frequent replacement in the corpus, which `evaluate` compares with."""

    @cached_property
    def phrases(self) -> list[str]:
        """The forms that are more than one token, such as `some thing`."""
        return [
            key for key, form in self.forms.items() if " " in key and form.is_often_replaced(standard=True)
        ]

    @cached_property
    def unlisted_standing(self) -> bytes:
        """The table's standings, with 0 for words that have a form."""
        standing = bytearray(self.table.standing)
        for row in [*map(self.table.ids.get, self.forms, repeat(0))]:
            standing[row] = 0
        return bytes(standing)

    def save(self, folder: Path) -> str:
        """Write the pack, and return its version, which is a digest of its content."""
        folder.mkdir(parents=True, exist_ok=True)
        documents = {
            "words.txt": "\n".join(self.table.words).encode(),
            "forms.json": msgspec.json.encode(self.forms),
            "index.json": msgspec.json.encode(self.index),
            "baseline.json": msgspec.json.encode(self.baseline),
            "spelling.json": msgspec.json.encode(self.spelling),
        }
        arrays: dict[str, Any] = {"stats": self.table.stats}
        arrays |= {
            name: getattr(self.bigrams, name) for name in ("pairs", "counts", "totals", "affinity", "closing")
        }
        arrays |= {name: getattr(self.ranker, name) for name in ("bins", "masks", "leaves")}
        digest = hashlib.sha256(
            msgspec.json.encode(msgspec.structs.replace(self.manifest, version=""), order="deterministic")
        )
        for name, content in documents.items():
            (folder / name).write_bytes(content)
            digest.update(content)
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array)
            digest.update(array.tobytes())
        manifest = msgspec.structs.replace(
            self.manifest, version=f"{self.manifest.lang}-{digest.hexdigest()[:10]}"
        )
        (folder / "pack.json").write_bytes(
            msgspec.json.format(msgspec.json.encode(manifest, order="deterministic")) + b"\n"
        )
        return manifest.version


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = msgspec.json.decode((folder / "pack.json").read_bytes(), type=dict[str, Any])
        if fields.get("format") != FORMAT:
            raise PackError(
                f"{folder} is a pack of format {fields.get('format')}, "
                f"and this release reads {FORMAT}; upgrade unslang"
            )
        return msgspec.convert(fields, Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise PackError(
            f"{folder} is not a pack ({error}); give a folder that `unslang train` wrote"
        ) from None


def load_pack(folder: Path) -> Pack:
    manifest = read_manifest(folder)

    def array(name: str) -> Any:
        return np.load(folder / f"{name}.npy", allow_pickle=False)

    def document(name: str, kind: Any) -> Any:
        return msgspec.json.decode((folder / f"{name}.json").read_bytes(), type=kind)

    try:
        # A tuple, because the garbage collector would go through a list at every full collection.
        words = tuple((folder / "words.txt").read_text("utf-8").split("\n"))
        table = WordTable(words, array("stats"))
        if len(table.words) != len(table.stats):
            raise ValueError("words.txt and stats.npy differ in length")
        clusters = table.stats[:, Stat.CLUSTER].copy()
        return Pack(
            manifest,
            table,
            document("forms", dict[str, Form]),
            document("index", dict[str, str]),
            document("spelling", Spelling),
            Bigrams(
                array("pairs"),
                array("counts"),
                array("totals"),
                clusters,
                array("affinity"),
                array("closing"),
            ),
            Ranker(array("bins"), array("masks"), array("leaves")),
            document("baseline", dict[str, str]),
        )
    except (OSError, EOFError, ValueError, msgspec.DecodeError) as error:
        raise PackError(f"the pack in {folder} is damaged ({error}); install or train it again") from None


def shipped_languages() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob("*/pack.json"))


@cache
def shipped_pack(lang: str) -> Pack:
    return load_pack(SHIPPED / lang)
