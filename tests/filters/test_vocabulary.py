import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from unslang_filters import Enchant, Vocabulary, VocabularyError


@pytest.fixture(scope="module")
def british():
    return Enchant(["en_GB"])


def test_a_live_dictionary_adds_to_the_packs_words(british):
    assert not Vocabulary({"color"}).is_standard("colour")
    vocabulary = Vocabulary({"color"}, british)
    words = ["color", "colour", "london", "clr"]
    assert [vocabulary.is_standard(word) for word in words] == [True, True, True, False]


@pytest.mark.parametrize("word", ["", " ", "a\0b", "a\ud83d", "2", "4.5", "😍", "-", "a" * 200_000], ids=len)
def test_what_is_no_word_is_refused_without_an_error(british, word):
    assert not british.check(word)


def test_threads_can_share_a_dictionary(british):
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(british.check, ["colour", "clr"] * 1000)) == 1000


def test_a_dictionary_can_be_sent_to_another_process(british):
    assert pickle.loads(pickle.dumps(british)).check("colour")


def test_a_word_list_is_read_as_people_save_it(tmp_path):
    path = tmp_path / "company words.txt"
    path.write_bytes("\ufeffZyntra \r\n\r\n# products\r\nKwik’n\r\n".encode())
    live = Enchant([str(path)])
    assert [live.check(word) for word in ["zyntra", "KWIK'N", "products", ""]] == [True, True, False, False]


def test_a_missing_word_list_is_an_error_and_is_not_created(tmp_path):
    with pytest.raises(VocabularyError, match=r"words\.txt: No such file"):
        Enchant([str(tmp_path / "words.txt")])
    assert list(tmp_path.iterdir()) == []


def test_a_word_list_in_another_encoding_says_so(tmp_path):
    (tmp_path / "words.txt").write_text("Zyntra", encoding="utf-16")
    with pytest.raises(VocabularyError, match="save it as UTF-8"):
        Enchant([str(tmp_path / "words.txt")])


def test_a_missing_dictionary_names_its_package():
    with pytest.raises(VocabularyError, match="hunspell-gd"):
        Enchant(["gd_GB"])


def test_a_missing_library_names_its_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "enchant", None)
    with pytest.raises(VocabularyError, match="libenchant-2-2"):
        Enchant(["en_GB"])


def test_enchant_is_not_imported_until_it_is_needed():
    program = "import sys, unslang_filters; sys.exit('enchant' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
