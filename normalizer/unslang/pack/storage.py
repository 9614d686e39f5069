"""A pack as a folder of data."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from unslang.errors import PackError
from unslang.pack.lexicon import Form, Stat, WordTable
from unslang.pack.manifest import FORMAT, Manifest
from unslang.pack.ngrams import Bigrams
from unslang.pack.pack import Pack
from unslang.pack.ranker import Ranker
from unslang.pack.spelling import Spelling

SHIPPED = Path(__file__).parents[1] / "packs"


def save_pack(pack: Pack, folder: Path) -> str:
    """Write the pack, and return its version, which is a digest of its content."""
    folder.mkdir(parents=True, exist_ok=True)
    documents = {
        "words.txt": "\n".join(pack.table.words).encode(),
        "forms.json": msgspec.json.encode(pack.forms),
        "index.json": msgspec.json.encode(pack.index),
        "baseline.json": msgspec.json.encode(pack.baseline),
        "spelling.json": msgspec.json.encode(pack.spelling),
    }
    arrays: dict[str, Any] = {"stats": pack.table.stats}
    arrays |= {
        name: getattr(pack.bigrams, name) for name in ("pairs", "counts", "totals", "affinity", "closing")
    }
    arrays |= {name: getattr(pack.ranker, name) for name in ("bins", "masks", "leaves")}
    digest = hashlib.sha256(
        msgspec.json.encode(msgspec.structs.replace(pack.manifest, version=""), order="deterministic")
    )
    for name, content in documents.items():
        (folder / name).write_bytes(content)
        digest.update(content)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
        digest.update(array.tobytes())
    manifest = msgspec.structs.replace(
        pack.manifest, version=f"{pack.manifest.lang}-{digest.hexdigest()[:10]}"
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
