"""A pack as a folder of data."""

import hashlib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from unslang.errors import PackError
from unslang.pack.columns import BASIC_FEATURES
from unslang.pack.context import CONTEXT_ARRAYS, ContextModel
from unslang.pack.lexicon import Form, Stat, WordTable
from unslang.pack.manifest import FORMAT, Manifest
from unslang.pack.ngrams import Bigrams
from unslang.pack.pack import Pack
from unslang.pack.prose import ProseCounts
from unslang.pack.ranker import Ranker
from unslang.pack.spelling import Spelling

SHIPPED = Path(__file__).parents[1] / "packs"
_RANKER_ARRAYS = ("bins", "masks", "leaves")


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
    arrays |= {name: getattr(pack.ranker, name) for name in _RANKER_ARRAYS}
    if pack.context and pack.prose and pack.spare_ranker:
        documents["context.txt"] = "\n".join(pack.context.tokens).encode()
        arrays |= {f"context.{name}": pack.context.arrays[name] for name in CONTEXT_ARRAYS}
        arrays |= {"prose.checksums": pack.prose.checksums, "prose.frequencies": pack.prose.frequencies}
        arrays |= {f"layer{place}": layer for place, layer in enumerate(pack.ranker.layers)}
        arrays |= {f"spare.{name}": getattr(pack.spare_ranker, name) for name in _RANKER_ARRAYS}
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
        if fields.get("format") not in range(1, FORMAT + 1):
            raise PackError(
                f"{folder} is a pack of format {fields.get('format')}, "
                f"and this release reads 1 to {FORMAT}; upgrade unslang"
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

    def lines(name: str) -> tuple[str, ...]:
        # A tuple, because the garbage collector would go through a list at every full collection.
        return tuple((folder / f"{name}.txt").read_text("utf-8").split("\n"))

    try:
        table = WordTable(lines("words"), array("stats"))
        if len(table.words) != len(table.stats):
            raise ValueError("words.txt and stats.npy differ in length")
        clusters = table.stats[:, Stat.CLUSTER].copy()
        pack = Pack(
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
            Ranker(*map(array, _RANKER_ARRAYS)),
            document("baseline", dict[str, str]),
        )
        # The ranker tells, and not the folder, which may hold files of a pack that this one replaced.
        if len(pack.ranker.bins) == len(BASIC_FEATURES):
            return pack
        context = ContextModel(lines("context"), {name: array(f"context.{name}") for name in CONTEXT_ARRAYS})
        if len(context.tokens) != len(context.arrays["inputs"]):
            raise ValueError("context.txt and context.inputs.npy differ in length")
        trees = pack.ranker
        return replace(
            pack,
            ranker=Ranker(trees.bins, trees.masks, trees.leaves, [array(f"layer{n}") for n in range(3)]),
            context=context,
            prose=ProseCounts(array("prose.checksums"), array("prose.frequencies")),
            spare_ranker=Ranker(*(array(f"spare.{name}") for name in _RANKER_ARRAYS)),
        )
    except (OSError, EOFError, ValueError, msgspec.DecodeError) as error:
        raise PackError(f"the pack in {folder} is damaged ({error}); install or train it again") from None


def shipped_languages() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob("*/pack.json"))


@cache
def shipped_pack(lang: str) -> Pack:
    return load_pack(SHIPPED / lang)


def shipped_forms(lang: str) -> dict[str, Form]:
    """A small part of the pack, for a caller who may never need the rest."""
    return msgspec.json.decode((SHIPPED / lang / "forms.json").read_bytes(), type=dict[str, Form])
