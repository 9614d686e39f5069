"""A normalizer from the worker's settings, and on its way to other processes."""

import copy
import dataclasses
import multiprocessing
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import joblib
import pytest

from unslang import Dictionary, Normalizer, Options, load_dictionary, load_normalizer
from unslang.entry_files import to_csv
from unslang.errors import OptionError
from unslang.pack.storage import SHIPPED, shipped_pack
from unslang.text_settings import NormalizerSettings
from unslang_worker.settings import GROUPS

POST = "@maya u wot m8? u need zorp"
NORMALIZED = "@user u wot m8? you need sleep"


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_text("word,to\nzorp,sleep\n")
    Path("terms.txt").write_text("u wot m8\n")
    Path("unslang.toml").write_text(
        'preset = "transformer"\ndictionary_files = ["own.csv"]\nterm_files = ["terms.txt"]\n'
        'input_topic = "tweets"\nredis_password_file = "/not/here"\n'
    )
    return tmp_path / "unslang.toml"


def test_the_workers_file_gives_its_preset_dictionary_and_terms(config):
    assert load_normalizer(config).normalize(POST).normalized == NORMALIZED


def test_keywords_overrule_variables_which_overrule_the_file(config, monkeypatch):
    monkeypatch.setenv("UNSLANG_CONFIG", str(config))
    monkeypatch.setenv("UNSLANG_PRESET", "bare")
    assert load_normalizer().normalize("@maya I need some zorp!").normalized == "I need some sleep"
    Path("other.csv").write_text("word,to\nzorp,rest\n")
    normalizer = load_normalizer(preset="default", dictionary_files=[Path("other.csv")])
    assert normalizer.normalize("@maya I need some zorp!").normalized == "@maya I need some rest!"


def test_an_exported_dictionary_overrules_the_files_as_the_live_one_does(config):
    Path("export.csv").write_bytes(to_csv(Dictionary.of({"zorp": "rest"})))
    normalizer = load_normalizer(config, load_dictionary("export.csv"))
    assert normalizer.normalize(POST).normalized == "@user u wot m8? you need rest"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('presets = "bare"', "did you mean 'preset'"),
        ('[text]\npreset = "bare"', "no setting 'text'"),
        ('preset = "bert"', "choose from default"),
        ("preset = bare", "not TOML"),
    ],
)
def test_a_mistake_in_the_file_is_refused(tmp_path, text, message):
    (tmp_path / "unslang.toml").write_text(text)
    with pytest.raises(OptionError, match=message):
        load_normalizer(tmp_path / "unslang.toml")


def test_none_of_the_workers_other_settings_passes_for_a_mistake(tmp_path):
    fields = [field for group in GROUPS for field in dataclasses.fields(resolve_name(group))]
    names = {field.name for field in fields} - {
        field.name for field in dataclasses.fields(NormalizerSettings)
    }
    names |= {f"{field.name}_file" for field in fields if field.metadata["secret"]}
    (tmp_path / "unslang.toml").write_text("".join(f'{name} = "x"\n' for name in names))
    assert load_normalizer(tmp_path / "unslang.toml").options == Options()


def test_a_pickle_is_small_needs_no_file_and_is_the_same_after_use(config):
    normalizer = load_normalizer(config)
    before = pickle.dumps(normalizer)
    normalizer.normalize_many([POST, "sy x tau la"] * 200)
    assert pickle.dumps(normalizer) == before
    assert len(before) < 2000
    Path("own.csv").unlink()
    assert pickle.loads(before).normalize(POST) == copy.deepcopy(normalizer).normalize(POST)
    assert pickle.loads(before).normalize(POST).normalized == NORMALIZED


def test_a_pack_is_found_from_another_folder_and_a_changed_one_is_noticed(tmp_path, monkeypatch):
    shutil.copytree(SHIPPED / "ms", tmp_path / "own")
    manifest, version = tmp_path / "own" / "pack.json", shipped_pack("ms").manifest.version
    manifest.write_text(manifest.read_text().replace(version, "ms-first"))
    monkeypatch.chdir(tmp_path)
    pickles = [pickle.dumps(Normalizer(Options(lang="ms", packs=("own",), threshold=t))) for t in (0.5, 0.6)]
    monkeypatch.chdir("/")
    assert pickle.loads(pickles[0]).normalize("sy").pack == "ms-first"
    manifest.write_text(manifest.read_text().replace("ms-first", "ms-second"))
    with pytest.warns(UserWarning, match="pickled with other packs .ms-first"):
        pickle.loads(pickles[1])


def test_a_used_normalizer_works_under_joblib_and_multiprocessing(config):
    normalizer, posts = load_normalizer(config), [POST] * 200
    with_loaded_pack = Normalizer(Options(lang="ms"), packs=[shipped_pack("ms")])
    expected = [each.normalize_many(posts) for each in (normalizer, with_loaded_pack)]
    calls = (joblib.delayed(each.normalize_many)(posts) for each in (normalizer, with_loaded_pack))
    assert joblib.Parallel(n_jobs=2)(calls) == expected
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(normalizer.normalize, [POST]) == expected[0][:1]


def test_a_result_shows_its_edits_in_jupyter_with_the_text_escaped():
    normalizer = Normalizer(Options(lang="en"), Dictionary.of({"zorp": "<i>"}))
    shown = normalizer.normalize('<img src=x onerror="1"> zorp is gr8 \ud83d')._repr_html_()
    assert ">gr8</del>" in shown
    assert ">great</ins>" in shown
    assert "&lt;img src=x" in shown
    assert "<img" not in shown
    assert "<i>" not in shown
    assert shown.encode()


@pytest.mark.parametrize(
    ("module", "library"), [("frames", "narwhals"), ("sklearn", "sklearn.base"), ("spark", "pyspark")]
)
def test_a_missing_extra_gives_its_install_command(module, library, monkeypatch):
    for name in [library, *(name for name in sys.modules if name.startswith(f"{library}."))]:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, f"unslang.{module}", raising=False)
    with pytest.raises(ImportError, match=rf"pip install '\.\[{module}\]'"):
        __import__(f"unslang.{module}")


def test_plain_use_imports_no_heavy_library():
    code = "import sys; from unslang_worker.cli.main import main; main(['normalize']); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], input=b"gr8", capture_output=True).stdout.split()
    assert b"unslang.normalizer" in printed
    assert not {b"pyarrow", b"narwhals", b"pandas", b"tqdm", b"multiprocessing", b"backports.zstd"} & {
        *printed
    }
