import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from unslang import MAX_TEXT_LENGTH
from unslang.errors import OptionError, PackError, TextTooLongError
from unslang.transliteration import Spelling, Transliterator, Word, network
from unslang.transliteration.model import SHIPPED
from unslang.transliteration.scripts import to_script, to_sounds
from unslang.transliteration.transliterator import rewrite


@pytest.fixture(scope="module")
def kannada():
    return Transliterator("kn")


def test_sentences_are_written_in_each_script(kannada):
    assert kannada.transliterate("naanu Bengaluru inda bandiddene") == "ನಾನು ಬೆಂಗಳೂರು ಇಂದ ಬಂದಿದ್ದೇನೆ"
    assert Transliterator("te").transliterate("meeru ela unnaru?") == "మీరు ఎలా ఉన్నారు?"


def test_what_is_not_a_latin_word_stays(kannada):
    rest = (
        " @ravi_k #Kannada https://example.org/a a@b.com 12:30 gr8 :D 😍 ಮನೆ привет &amp;\t\ud83d " + "ab" * 30
    )
    assert kannada.transliterate("RT guru" + rest) == "RT ಗುರು" + rest


def test_case_accents_and_drawing_out_change_nothing(kannada):
    assert set(kannada.transliterate_many(["ramesh", "RAMESH", "Ramésh", "rameshhhhh"])) == {"ರಮೇಶ್"}


def test_each_part_of_a_hyphenated_word_is_written(kannada):
    assert kannada.transliterate("guru-shishya") == "ಗುರು-ಶಿಷ್ಯ"


def test_suggestions_differ_and_come_likeliest_first(kannada):
    spellings = kannada.suggest("kali", limit=4)
    chances = [spelling.probability for spelling in spellings]
    assert len({spelling.text for spelling in spellings}) == 4
    assert {"ಕಲಿ", "ಕಳಿ"} <= {spelling.text for spelling in spellings}
    assert chances == sorted(chances, reverse=True)
    assert 0.5 < sum(chances) <= 1.001
    assert kannada.suggest("two words") == kannada.suggest("") == []


def test_the_ways_to_write_a_line_are_in_order_of_their_joint_probability():
    words = [
        Word(0, 1, (Spelling("A", 0.6), Spelling("a", 0.3), Spelling("α", 0.1))),
        Word(2, 3, (Spelling("B", 0.55), Spelling("b", 0.45))),
    ]
    assert rewrite("x y!", words, 5) == ["A B!", "A b!", "a B!", "a b!", "α B!"]


def test_a_words_spellings_do_not_depend_on_its_batch(kannada):
    words = [f"{a}{b}{c}" for a in ("ka", "te", "su", "do") for b in ("la", "ne", "ti") for c in ("da", "ru")]
    assert Transliterator("kn").words(words, 10) == [kannada.words([word], 10)[0] for word in words]


@settings(max_examples=40)
@given(st.text() | st.text("aehmnx '-é"))
def test_any_text_gives_well_formed_words(kannada, text):
    for word in kannada.words([text], 10)[0]:
        assert all(to_sounds(spelling.text, "kn") for spelling in word.spellings)


@pytest.mark.parametrize("word", ["ಕನ್ನಡ", "ಅಂಕಃ", "ಸ್ತ್ರೀ", "ರಮೇಶ್", "ಎಸ್ಐ", "ಕೃಷ್ಣಾಂಬ", "ಕಔ"])
def test_sounds_spell_the_word_they_came_from(word):
    assert to_script(to_sounds(word, "kn"), "kn") == word


@pytest.mark.parametrize("word", ["ಾಕ", "ಕಾಾ", "ಕa", "తెలుగు", ""])
def test_a_malformed_word_has_no_sounds(word):
    assert to_sounds(word, "kn") is None


def test_bad_arguments_are_named(kannada):
    with pytest.raises(OptionError, match="choose kn"):
        Transliterator("hi")
    with pytest.raises(OptionError, match="from 1 to 10"):
        kannada.suggest("guru", 0)
    with pytest.raises(TextTooLongError):
        kannada.transliterate("a" * (MAX_TEXT_LENGTH + 1))


def test_a_damaged_missing_or_newer_model_is_refused(tmp_path):
    with pytest.raises(PackError, match="not a whole"):
        Transliterator("kn", tmp_path)
    shutil.copy(SHIPPED / "model.json", tmp_path)
    (tmp_path / "network.npz").write_bytes((SHIPPED / "network.npz").read_bytes()[:5000])
    with pytest.raises(PackError, match="not a whole"):
        Transliterator("kn", tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(PackError, match="format 2"):
        Transliterator("kn", tmp_path)


@pytest.mark.parametrize("name", ["kn.aksharantar", "te.aksharantar"])
def test_most_unseen_words_are_right_first_time(data, name):
    lines = (data / "indic" / f"{name}.dev.tsv").read_text("utf-8").splitlines()[::8]
    latin, native = zip(*(line.split("\t") for line in lines), strict=True)
    written = Transliterator(name[:2]).transliterate_many(latin)
    assert sum(map(str.__eq__, written, native)) / len(native) > 0.7


def test_the_worker_loads_none_of_the_papers_systems():
    code = "import sys, unslang_worker.pipeline.pipeline; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "unslang.normalizer" in loaded.split()
    assert not {"unslang.transliteration", "unslang.gloss", "unslang.digest"} & set(loaded.split())


def test_the_network_runs_on_one_thread_and_leaves_the_callers_limit_as_it_was(monkeypatch):
    def limits():
        return [each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]]

    def set_limit(threads):
        # On a thread that then ends: while the one that set a limit lives, threadpoolctl ignores the others.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(threadpool_limits, threads, "blas").result()

    if not (before := limits()):
        pytest.skip("this NumPy brings no matrix library with a thread pool")
    seen, encode = [], network.encode
    monkeypatch.setattr(network, "encode", lambda *arguments: seen.extend(limits()) or encode(*arguments))
    set_limit(3)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(Transliterator("kn").suggest, ["ka" * n for n in range(1, 9)]))
        assert (set(seen), limits()) == ({1}, [3])
    finally:
        set_limit(*before)
