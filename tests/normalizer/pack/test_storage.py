import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

from unslang import Normalizer, Options
from unslang.errors import PackError
from unslang.pack.storage import SHIPPED, load_pack, save_pack, shipped_languages


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "ms", tmp_path / "pack")


@pytest.mark.parametrize("lang", shipped_languages())
def test_a_shipped_pack_is_small_credited_and_what_its_version_says(lang, tmp_path):
    pack = load_pack(SHIPPED / lang)
    assert save_pack(pack, tmp_path) == pack.manifest.version
    assert sum(path.stat().st_size for path in (SHIPPED / lang).iterdir()) < 30_000_000
    assert "CC BY-SA" in (SHIPPED / lang / "NOTICE").read_text("utf-8")


def test_a_users_pack_may_be_overwritten_while_it_is_in_use(folder):
    normalizer, text = Normalizer(Options(lang="ms", packs=(folder,))), "aku xnak pergi sbb hujann"
    for path in folder.iterdir():
        path.write_bytes(b"")
    assert normalizer.normalize(text) == Normalizer(Options(lang="ms")).normalize(text)


def test_a_newer_format_is_refused(folder):
    manifest = json.loads((folder / "pack.json").read_text("utf-8"))
    (folder / "pack.json").write_text(json.dumps(manifest | {"format": 3}))
    with pytest.raises(PackError, match=r"format 3.*upgrade"):
        Normalizer(Options(packs=(folder,)))


@pytest.mark.parametrize("name", ["words.keys.npy", "index.content.npy", "forms.json", "masks.npy"])
def test_a_cut_off_file_is_reported(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:1000])
    with pytest.raises(PackError, match="damaged"):
        load_pack(folder)


@pytest.mark.parametrize("name", ["context.txt", "context.inputs.npy", "prose.checksums.npy", "layer1.npy"])
def test_a_cut_off_part_of_the_context_model_is_reported(tmp_path, name):
    folder = shutil.copytree(SHIPPED / "en", tmp_path / "pack")
    (folder / name).write_bytes((folder / name).read_bytes()[:1000])
    with pytest.raises(PackError, match="damaged"):
        load_pack(folder)


def test_a_pack_of_format_1_gives_the_results_that_its_release_gave(tmp_path):
    """The archive has a small pack that 0.1.0 trained, and that release's records for some posts."""
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path)
    records = json.loads((tmp_path / "records.json").read_text("utf-8"))
    normalizer = Normalizer(Options(lang="qaa", packs=(tmp_path,)))
    results = normalizer.normalize_many(record["text"] for record in records)
    assert json.loads(msgspec.json.encode(results)) == records
    assert sum(len(result.edits) for result in results) > 50


def test_a_pickle_is_never_loaded(folder):
    np.save(folder / "leaves.npy", np.array([{}], object), allow_pickle=True)
    with pytest.raises(PackError, match="damaged"):
        load_pack(folder)


def test_a_folder_that_is_no_pack_is_reported(tmp_path):
    with pytest.raises(PackError, match="unslang train"):
        load_pack(tmp_path)
