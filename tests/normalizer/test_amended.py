import pickle
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from unslang import Decision, Dictionary
from unslang.amended import amend, changed_keys
from unslang.entries import Entry, updated
from unslang.text_settings import combine

KEYS = "abcdefgh"
CHANGES = st.dictionaries(st.sampled_from(KEYS), st.none() | st.integers(0, 2), max_size=3)


@given(st.lists(CHANGES, max_size=6))
def test_an_amended_mapping_is_the_dict_that_its_changes_would_make(series):
    first = dict.fromkeys(KEYS[:6], 0)
    states = [(first, dict(first))]
    with patch("unslang.amended._MOST_CHANGES", 4):
        for changes in series:
            mapping, plain = states[-1]
            plain = {key: value for key, value in (plain | changes).items() if value is not None}
            states.append((amend(mapping, changes), plain))
    for mapping, plain in states:
        assert (mapping, len(mapping), sorted(mapping)) == (plain, len(plain), sorted(plain))
        assert [key for key in KEYS if key in mapping] == sorted(plain)
        assert pickle.loads(pickle.dumps(mapping)) == plain
        for other, other_plain in states:
            assert changed_keys(mapping, other) == {k for k in KEYS if plain.get(k) != other_plain.get(k)}


def test_one_change_to_a_large_dictionary_neither_copies_nor_reads_the_rest():
    class Unlisted(dict):
        def __iter__(self):
            raise AssertionError("every entry was read")

        keys = items = __iter__

    files = Dictionary({"en": {"zorp": Decision("name")}})
    before = Dictionary({"en": Unlisted({f"w{number}": Decision("word") for number in range(2000)})})
    after = updated(before, [Entry("en", "w1", None), Entry("en", "new", Decision("term"))], 1)
    old, new = (combine(files, live, ("en",)).entries["en"] for live in (before, after))
    assert changed_keys(old, new) == {"w1", "new"}
    assert (len(new), new["zorp"], new["w2"]) == (2001, Decision("name"), Decision("word"))
