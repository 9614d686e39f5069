import pytest

from unslang import Normalizer, Options
from unslang.engine import planners
from unslang_worker.stream.worker import _load_packs


@pytest.mark.parametrize(("languages", "wanted"), [((), ["en"]), (("en", "PT-br"), ["en", "pt"])])
def test_a_worker_starts_with_only_the_packs_that_its_settings_name(monkeypatch, languages, wanted):
    loaded, load = [], planners.shipped_pack
    monkeypatch.setattr(planners, "shipped_pack", lambda lang: loaded.append(lang) or load(lang))
    _load_packs(Normalizer(Options(languages=languages)))
    assert loaded == wanted
