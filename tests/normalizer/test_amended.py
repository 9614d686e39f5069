import pickle
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from unslang import Decision, Dictionary
from unslang.amended import CompactDecisions, amend, changed_keys
from unslang.entries import Entry, updated
from unslang.text_settings import combine

WORDS = ["", "a", "ab", "b", "a b", "a\tb\n", "ÿþ", "\ud83d", "\udcff"]
TEXTS = st.none() | st.sampled_from(WORDS)
DECISIONS = st.builds(Decision, st.sampled_from(["replace", "term"]), TEXTS, TEXTS)
CHANGES = st.dictionaries(st.sampled_from(WORDS), st.none() | DECISIONS, max_size=4)


@given(st.lists(CHANGES, max_size=6))
def test_amended_decisions_are_the_dict_that_their_changes_would_make(series):
    with patch.multiple("unslang.amended", _MOST_IN_A_DICT=3, _BUCKETS=2):
        states = [({}, {})]
        for changes in series:
            decisions, plain = states[-1]
            plain = {word: decision for word, decision in (plain | changes).items() if decision}
            states.append((amend(decisions, changes), plain))
        for decisions, plain in states:
            assert (decisions, len(decisions), sorted(decisions)) == (plain, len(plain), sorted(plain))
            assert {word for word in WORDS if word in decisions} == plain.keys()
            assert pickle.loads(pickle.dumps(decisions)) == plain
            for other, other_plain in states:
                assert changed_keys(decisions, other) == {
                    w for w in WORDS if plain.get(w) != other_plain.get(w)
                }


def test_one_change_to_a_large_dictionary_neither_copies_nor_reads_the_rest(monkeypatch):
    files = Dictionary({"en": {"zorp": Decision("name")}})
    before = updated(Dictionary(), (Entry("en", f"w{n}", Decision("word")) for n in range(11_000)), 1)
    monkeypatch.setattr(CompactDecisions, "__iter__", None)
    after = updated(before, [Entry("en", "w1", None), Entry("en", "new", Decision("term"))], 2)
    old, new = (combine(files, live, ("en",)).entries["en"] for live in (before, after))
    assert changed_keys(old, new) == {"w1", "new"}
    assert sum(ours is not theirs for ours, theirs in zip(old.buckets, new.buckets, strict=True)) <= 3
    assert (len(new), new["zorp"], new["w2"]) == (11_001, Decision("name"), Decision("word"))


def test_a_large_dictionary_applies_as_a_small_one_does(normalizer):
    entries = [Entry("*", "zorp", Decision("replace", "sleep")), Entry("*", "u r", Decision("term"))]
    padding = [Entry("*", f"w{n}", Decision("word")) for n in range(11_000)]
    large = normalizer.with_dictionary(updated(Dictionary(), entries + padding, 1))
    assert large.normalize("u r going to zorp").normalized == "u r going to sleep"
