import pytest
from hypothesis import given
from hypothesis import strategies as st

from unslang.dictionary import fold
from unslang.errors import OptionError
from unslang_worker.files.entries import Entry, format_entries, parse_entries


def meanings(text, name="own.csv", **options):
    data = text if isinstance(text, bytes) else text.encode()
    return [(e.lang, e.word, e.action, e.to) for e in parse_entries(data, name, **options)]


@pytest.mark.parametrize(
    "text",
    [
        'zorp,sleep\nfr fr,"yes, really"\n',
        'word,to\nzorp,sleep\nfr fr,"yes, really"',
        "\ufeffWord;To\r\nZorp;sleep\r\n;\r\n\r\nFR  FR;yes, really\r\n",
        "zorp\tsleep\rfr fr\tyes, really\r",
        "sep=;\nzorp;sleep\nfr fr;yes, really\n",
        'Our slang,,\n,,\nMeaning,Notes,Short form\nsleep,new,zorp\n"yes, really",,fr fr\n',
        'slang,word\nzorp,sleep\nfr fr,"yes, really"\n',
        '# typed by hand\nzorp, sleep\nzorp, sleep\nfr fr, "yes, really",\n',
        '# exported\n*,zorp,replace,sleep\n*,fr fr,replace,"yes, really"\n',
        '*,zorp,replace,sleep\n*,fr fr,Replace,"yes, really"\n',
    ],
)
def test_a_list_as_people_save_it_gives_the_clean_ones_entries(text):
    assert meanings(text) == [("*", "zorp", "replace", "sleep"), ("*", "fr fr", "replace", "yes, really")]


def test_an_entry_that_looks_like_a_header_hides_none_above_it():
    assert [word for _, word, _, _ in meanings("zorp,sleep\nshort,long\nblarg,work\n")] == [
        "zorp",
        "short",
        "blarg",
    ]


@pytest.mark.parametrize("row", ["2,to", "tooo,to", "wrd,word", "lang,language", "val,value", "raw,real"])
def test_a_first_entry_may_be_the_name_of_a_column(row):
    assert [f"{word},{to}" for _, word, _, to in meanings(f"{row}\nzorp,sleep")] == [row, "zorp,sleep"]


def test_a_language_tag_in_any_case_is_the_packs():
    assert meanings("lang,word,to\nPT_br,vc,você\n") == [("pt-BR", "vc", "replace", "você")]


def test_a_word_with_its_accent_apart_is_the_same_word():
    assert meanings("kafe\N{COMBINING ACUTE ACCENT},coffee") == meanings("kafé,coffee")


def test_rows_without_a_language_take_the_given_one():
    found = meanings("lang,word,action,to\nMS,kuih,word,\n,zorp,name,\n", lang="en")
    assert found == [("ms", "kuih", "word", None), ("en", "zorp", "name", None)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("terms.txt", "GG WP\r\n\r\n# bands\r\nEarth, Wind\r\n"),
        ("terms.csv", 'gg wp,\n"Earth, Wind",\n'),
        ("terms.csv", "Term;Kind\ngg wp;gaming\nEarth, Wind;band\n"),
    ],
)
def test_a_term_list_has_a_phrase_a_line(name, text):
    assert meanings(text, name, terms=True) == [
        ("*", "gg wp", "term", None),
        ("*", "earth, wind", "term", None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\nzorp\nc,d\n,e\n", "own.csv, line 2: 'zorp' has no replacement.*line 4: the word is missing"),
        ("zorp,sleep\nZorp,wake\n", "line 2: 'zorp' has another meaning on line 1"),
        ("fr,yes, really\n", "line 1: more cells than columns"),
        ('a,b\nfr,"yes\nc,d\n', "line 2: a quotation mark"),
        ("word,action\nzorp,drop\n", "line 2: 'drop' is not an action"),
        ("word,action,to\nzorp,name,x\n", "line 2: the action name takes no replacement"),
        ("lang,word,to\nEnglish,zorp,sleep\n", "line 2: 'English' is not a language tag"),
        ("lang,token,action,to\nen,zorp,replace,sleep\n", "line 1: .*header.* no column `word`"),
        ("# ours\nToken;Replacement\nzorp;sleep\n", "line 2: .*header.* no column `word`"),
        ("token,to\nzorp,sleep\n", "line 1: .*header.* no column `word`"),
        ("word,translation\nzorp,sleep\n", "line 1: .*header.* no column `to`"),
        ("a,b\nkafe,café\n".encode("cp1252"), "line 2: not UTF-8"),
        ("a,b\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(OptionError, match=message):
        meanings(text)


def test_an_export_holds_no_formula():
    exported = format_entries([Entry("en", "=d", "replace", "+1"), Entry("en", "@me", "replace", "-_-")])
    assert exported.splitlines()[1:] == ["en,'=d,replace,'+1", "en,'@me,replace,'-_-"]


CELLS = st.text("'=+-@\"\t\n\r ,;#aé", min_size=1, max_size=6).map(str.strip).filter(bool)


@given(st.dictionaries(CELLS.map(fold), CELLS))
def test_an_export_reads_back_unchanged(pairs):
    exported = format_entries(Entry("en", word, "replace", to) for word, to in pairs.items())
    assert meanings(exported) == [("en", word, "replace", to) for word, to in pairs.items()]
