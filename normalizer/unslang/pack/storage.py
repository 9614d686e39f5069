"""A pack as a folder of data."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from unslang.errors import PackError
from unslang.pack.columns import BASIC_FEATURES
from unslang.pack.context import CONTEXT_ARRAYS, ContextModel
from unslang.pack.index import Index
from unslang.pack.lexicon import Form, Stat, WordTable
from unslang.pack.manifest import FORMAT, Manifest
from unslang.pack.ngrams import CONTEXT_WORDS, Bigrams
from unslang.pack.pack import Pack
from unslang.pack.packed_forms import PackedForms
from unslang.pack.prose import ProseCounts
from unslang.pack.ranker import Ranker
from unslang.pack.spelling import Spelling
from unslang.pack.word_list import WordList
from unslang.tries import Keys, Records

SHIPPED = Path(__file__).parents[1] / "packs"
_RANKER_ARRAYS = ("bins", "masks", "leaves")
_RECORD_ARRAYS = ("keys", "starts", "content")
_MADE_FOR = "\n"
"""The key of the pack's version among its prepared words."""


def save_pack(pack: Pack, folder: Path) -> str:
    """Write the pack, and return its version, which is a digest of its content."""
    folder.mkdir(parents=True, exist_ok=True)
    documents = {
        "forms.json": msgspec.json.encode(dict(pack.forms.items())),
        "baseline.json": msgspec.json.encode(pack.baseline),
        "spelling.json": msgspec.json.encode(pack.spelling),
    }
    words = pack.table.words
    arrays: dict[str, Any] = {"words.keys": words.keys.stored, "words.rows": words.rows}
    arrays |= {"stats": pack.table.stats, **_arrays_of("index", pack.index)}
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
        _save_array(folder, name, array)
        digest.update(array.tobytes())
    manifest = msgspec.structs.replace(
        pack.manifest, version=f"{pack.manifest.lang}-{digest.hexdigest()[:10]}"
    )
    (folder / "pack.json").write_bytes(
        msgspec.json.format(msgspec.json.encode(manifest, order="deterministic")) + b"\n"
    )
    return manifest.version


def _arrays_of(name: str, records: Records) -> dict[str, Any]:
    parts = (records.keys.stored, records.starts, records.content)
    return {f"{name}.{part}": array for part, array in zip(_RECORD_ARRAYS, parts, strict=True)}


def _save_array(folder: Path, name: str, array: Any) -> None:
    # A new file, since a running process may have the old one mapped.
    (folder / f"{name}.npy").unlink(missing_ok=True)
    np.save(folder / f"{name}.npy", array)


def _load_array(folder: Path, mapped: bool, name: str) -> Any:
    return np.asarray(np.load(folder / f"{name}.npy", "r" if mapped else None, allow_pickle=False))


def _load_records(array: Callable[[str], Any], name: str) -> tuple[Keys, Any, Any]:
    keys, starts, content = (array(f"{name}.{part}") for part in _RECORD_ARRAYS)
    return Keys(keys), starts, content


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, msgspec.DecodeError) as error:
        raise PackError(f"the pack in {folder} is damaged ({error}); install or train it again") from None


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


def load_pack(folder: Path, *, shipped: bool = False) -> Pack:
    """A shipped pack is mapped, and read as it is needed. A user's may be written over later."""
    manifest = read_manifest(folder)
    array = partial(_load_array, folder, shipped)

    def document(name: str, kind: Any) -> Any:
        return msgspec.json.decode((folder / f"{name}.json").read_bytes(), type=kind)

    def lines(name: str) -> tuple[str, ...]:
        # A tuple, because the garbage collector would go through a list at every full collection.
        return tuple((folder / f"{name}.txt").read_text("utf-8").split("\n"))

    with _reading(folder):
        if manifest.format == 1:
            words, index = WordList.of(lines("words")), Index.of_words(document("index", dict[str, str]))
        else:
            words = WordList(Keys(array("words.keys")), array("words.rows"))
            index = Index(*_load_records(array, "index"))
        table = WordTable(words, array("stats"))
        clusters = table.stats[:CONTEXT_WORDS, Stat.CLUSTER].copy()
        pack = Pack(
            manifest,
            table,
            shipped_forms(folder.name) if shipped else document("forms", dict[str, Form]),
            index,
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


def shipped_languages() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob("*/pack.json"))


@cache
def shipped_pack(lang: str) -> Pack:
    return load_pack(SHIPPED / lang, shipped=True)


def save_prepared(lang: str, words: Mapping[str, bytes]) -> None:
    records = Records.of({**words, _MADE_FOR: shipped_pack(lang).manifest.version.encode()})
    for name, array in _arrays_of("prepared", records).items():
        _save_array(SHIPPED / lang, name, array)


@cache
def shipped_prepared(lang: str) -> Records | None:
    """What `training.preparing` stored, unless the pack has been trained again since.

    Only shipped packs have this, since it holds for one version of the engine alone.
    """
    folder = SHIPPED / lang
    if not (folder / "prepared.keys.npy").exists():
        return None
    with _reading(folder):
        records = Records(*_load_records(partial(_load_array, folder, True), "prepared"))
    made_for = str(records.record(_MADE_FOR) or b"", "utf-8")
    return records if made_for == shipped_pack(lang).manifest.version else None


def shipped_forms(lang: str) -> Mapping[str, Form]:
    """A small part of the pack, for a caller who may never need the rest."""
    return PackedForms((SHIPPED / lang / "forms.json").read_bytes())
