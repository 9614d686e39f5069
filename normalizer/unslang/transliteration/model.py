"""A transliteration model's folder: `model.json`, the network, and a spelling model for each language."""

import zipfile
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from unslang.errors import PackError
from unslang.transliteration.network import GRID, Floats, Integers, Weights
from unslang.transliteration.ngrams import SpellingModel

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "packs" / "transliteration"


class Language(msgspec.Struct):
    ranking: dict[str, float]
    """The weight of each of `ngrams.FEATURES`."""
    remembered: dict[str, list[str]] = {}
    """The user's own spellings of Latin words, which come before any other."""


class _ModelHeader(msgspec.Struct):
    format: int
    languages: dict[str, Language]


@dataclass(frozen=True)
class Model:
    weights: Weights
    pieces: Integers
    """The piece that each of the network's outputs stands for."""
    alignment: Floats
    """The probability of each of `pieces` for each letter, with which further pairs are aligned."""
    languages: dict[str, Language]
    spellings: dict[str, SpellingModel]


def load(folder: str | Path | None = None) -> Model:
    """The model in `folder`, or else the shipped one, which is read only once."""
    return _read_model(Path(folder)) if folder else _shipped()


@cache
def _shipped() -> Model:
    return _read_model(SHIPPED)


def _read_model(folder: Path) -> Model:
    try:
        manifest = (folder / "model.json").read_bytes()
        if (found := msgspec.json.decode(manifest, type=dict).get("format")) != FORMAT:
            raise PackError(f"{folder} has format {found}, and this release reads {FORMAT}; upgrade unslang")
        languages = msgspec.json.decode(manifest, type=_ModelHeader).languages
        arrays = _read_arrays(folder / "network.npz")
        pieces, alignment = arrays.pop("pieces"), arrays.pop("alignment")
        weights: Weights = {name: values.astype(np.float32) / GRID for name, values in arrays.items()}
        spellings = {}
        for code in languages:
            arrays = _read_arrays(folder / f"{code}.npz")
            spellings[code] = SpellingModel(np.cumsum(arrays["keys"]), arrays["scores"], arrays["backoffs"])
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise PackError(f"{folder} is not a whole transliteration model: {error}") from None
    return Model(weights, pieces, alignment, languages, spellings)


def save(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    arrays = {name: np.rint(values * GRID).astype(np.int16) for name, values in model.weights.items()}
    np.savez_compressed(
        folder / "network.npz", allow_pickle=False, pieces=model.pieces, alignment=model.alignment, **arrays
    )
    for lang, spelling in model.spellings.items():
        # The gaps between sorted numbers compress far better than the numbers.
        np.savez_compressed(
            folder / f"{lang}.npz",
            keys=np.diff(spelling.keys, prepend=0),
            scores=spelling.scores,
            backoffs=spelling.backoffs,
        )
    manifest = msgspec.json.encode(_ModelHeader(FORMAT, model.languages))
    (folder / "model.json").write_bytes(msgspec.json.format(manifest) + b"\n")


def _read_arrays(path: Path) -> dict[str, np.ndarray]:
    with path.open("rb") as file, np.load(file) as archive:
        return dict(archive)
