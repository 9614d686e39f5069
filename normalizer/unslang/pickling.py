"""A normalizer travels as its options and dictionary, and each process builds its engine once."""

import dataclasses
import os
import pickle
import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

from unslang.dictionary import Dictionary
from unslang.engine.batch import Engine
from unslang.options import Options
from unslang.pack.pack import Pack
from unslang.pack.storage import SHIPPED, read_manifest, shipped_languages

_ENGINES_KEPT = 4
"""Each may have 14 MB of caches."""


def pack_versions(options: Options) -> list[str]:
    """Those of the shipped packs and of the folders in `options`, without loading any."""
    folders = [*(SHIPPED / lang for lang in shipped_languages()), *map(Path, options.packs)]
    return [read_manifest(folder).version for folder in folders]


def freeze(options: Options, dictionary: Dictionary, packs: tuple[Pack, ...], directory: str) -> bytes:
    """One opaque value: a key for the engine, in which joblib can't make a pack's arrays read-only.

    The packs' versions are in it so that a cache which is keyed on the pickle notices a new pack.
    """
    entries = {lang: dict(decisions) for lang, decisions in dictionary.entries.items()}
    plain = Dictionary(entries, dictionary.version, dictionary.files)
    return pickle.dumps((options, plain, packs, directory, pack_versions(_located(options, directory))))


@lru_cache(_ENGINES_KEPT)
def thaw(frozen: bytes) -> tuple[Options, Dictionary, tuple[Pack, ...], str, Engine]:
    """Spark, Dask and joblib unpickle for each task, and the tasks should share warm caches."""
    options, dictionary, packs, directory, versions = pickle.loads(frozen)
    located = _located(options, directory)
    if missing := sorted(set(versions) - set(pack_versions(located))):
        warnings.warn(
            f"this normalizer was pickled with other packs ({', '.join(missing)}), so its results may differ;"
            " install the same release of unslang, and the same packs, everywhere",
            stacklevel=2,
        )
    return options, dictionary, packs, directory, Engine(located, dictionary, packs)


def _located(options: Options, directory: str) -> Options:
    """Relative paths count from where the normalizer was made, or on another machine from where it runs."""

    def locate(name: Any) -> Any:
        return path if os.path.exists(path := os.path.join(directory, name)) else name

    return dataclasses.replace(
        options, packs=tuple(map(locate, options.packs)), enchant=tuple(map(locate, options.enchant))
    )
