import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unslang.pack.word_list import WordList
from unslang.tries import Keys, Records

texts = st.text("ab\0é😍", max_size=4)


@given(st.dictionaries(texts, st.binary(max_size=3)), texts | st.just("a\ud83d"))
def test_records_answer_as_a_dict_does_even_after_pickling(records, other):
    stored = pickle.loads(pickle.dumps(Records.of(records)))
    assert all(stored.record(key) == records.get(key) for key in (*records, other))


@given(st.lists(texts, unique=True), texts)
def test_a_word_list_keeps_its_order_and_finds_beginnings(words, other):
    stored, rows = WordList.of(words), list(zip(words, range(len(words)), strict=True))
    assert list(stored) == words
    assert stored.row(other) == dict(rows).get(other, 0)
    assert stored.beginnings_of(other) == sorted(each for each in rows if other.startswith(each[0]))
    assert sorted(stored.beginning_with(other)) == sorted(each for each in rows if each[0].startswith(other))


def test_one_wrong_bit_is_refused():
    damaged = Keys.of(["cat", "dog"]).stored.copy()
    damaged[40] ^= 1
    with pytest.raises(ValueError, match="checksum"):
        Keys(damaged)
