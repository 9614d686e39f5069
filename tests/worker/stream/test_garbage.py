import gc
import weakref

import pytest

from unslang import Decision, Dictionary
from unslang_worker.stream import garbage


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector():
    thresholds = gc.get_threshold()
    yield garbage.GarbageCollector()
    gc.set_threshold(*thresholds)
    gc.unfreeze()


def test_a_new_cycle_goes_at_once_and_an_old_one_at_the_next_full_collection(collector, monkeypatch):
    held = Cycle()
    new, old = weakref.ref(Cycle()), weakref.ref(held)
    collector.collect()
    assert new() is None
    del held
    collector.collect()
    assert old() is not None
    monkeypatch.setattr(garbage, "_FULL_COLLECTION_SECONDS", 0)
    collector.collect()
    assert old() is None


def test_a_replaced_normalizer_and_its_caches_need_no_full_collection(collector, normalizer):
    used = normalizer.with_dictionary(Dictionary({"en": {"zorp": Decision("word")}}))
    used.normalize_many(["u r gr8 zorp, sooo #blessed @bob", "aku x tau la nak buat ape"])
    gc.collect()
    del used
    assert gc.collect() == 0
