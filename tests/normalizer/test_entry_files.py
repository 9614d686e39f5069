import pytest
from hypothesis import given
from hypothesis import strategies as st

from unslang import Decision, Dictionary
from unslang.entries import Entry, checked, updated
from unslang.entry_files import parse_entries, to_csv
from unslang.errors import OptionError


def meanings(text, name="own.csv", **options):
    data = text if isinstance(text, bytes) else text.encode()
    return [(e.lang, e.word, e.decision.action, e.decision.to) for e in parse_entries(data, name, **options)]


@pytest.mark.parametrize(
    "text",
    [
        'zorp,sleep\nfr fr,"yes, really"\n',
        'word,to\nzorp,sleep\nfr fr,"yes, really"',
        "\ufeffWord;To\r\nZorp;sleep\r\n;\r\n\r\nFR  FR;yes, really\r\n",
        "zorp\tsleep\rfr fr\tyes, really\r",
        "sep=;\nzorp;sleep\nfr fr;yes, really\n",
        'Our slang,,\n,,\nTo,Notes,Word\nsleep,new,zorp\n"yes, really",,fr fr\n',
        'word,to\nzorp,sleep\nword,to\nfr fr,"yes, really"\n',
        '# typed, "by hand\nzorp, sleep\nzorp, sleep\nfr fr, "yes, really",\n',
        '# exported\n*,zorp,replace,sleep\n*,fr fr,replace,"yes, really"\n',
        '*,zorp,replace,sleep\n*,fr fr,Replace,"yes, really"\n',
    ],
)
def test_a_list_as_people_save_it_gives_the_clean_ones_entries(text):
    assert meanings(text) == [("*", "zorp", "replace", "sleep"), ("*", "fr fr", "replace", "yes, really")]


@pytest.mark.parametrize(
    "rows",
    [
        ["fr fr,for real", "no cap,no lie", "short,long", "qqa,alpha"],
        ["no cap,no lie", "term,definition"],
        ["colour,color"],
        ["2,to", "zorp,sleep"],
        ["wrd,word", "zorp,sleep"],
        ["brb,Be right back", "zorp,sleep"],
    ],
)
def test_without_a_header_every_row_is_an_entry(rows):
    assert [f"{word},{to}" for _, word, _, to in meanings("\n".join(rows))] == rows


@pytest.mark.parametrize(
    "row",
    ["Term,Definition", "short,long", "word,translation", "token,to", "lingo,meaning", "Singkatan,Arti"],
)
def test_a_first_row_that_may_be_either_is_refused_until_the_file_says_which(row):
    with pytest.raises(OptionError, match=r"line 2: .* may be a header or an entry.* put the line word,to"):
        meanings(f"# ours\n{row}\nzorp,sleep\n")
    assert len(meanings(f"word,to\n{row}\nzorp,sleep\n")) == 2


@pytest.mark.parametrize("name", ["terms.txt", "terms.csv"])
@pytest.mark.parametrize("first", ["word", "source", "term"])
def test_a_term_list_keeps_its_first_line(name, first):
    assert [word for _, word, _, _ in meanings(f"{first}\ngg\n", name, terms=True)] == [first, "gg"]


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
        ("terms.csv", "Word;To;Kind\ngg wp;;gaming\nEarth, Wind;;band\n"),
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
        ("a,b\nzorp\nc,d\n,e\n", "own.csv, line 2: .*for 'zorp' is empty.*line 4: the word is empty"),
        ("zorp,sleep\nZorp,wake\n", "line 2: 'zorp' has another meaning on line 1"),
        ("fr,yes, really\n", "line 1: more cells than columns"),
        ('a,b\nfr,"yes\nc,d\n', "line 2: a quotation mark"),
        ("word,action\nzorp,drop\n", "line 2: 'drop' is not an action"),
        ("word,action,to\nzorp,name,x\n", "line 2: the action name takes no replacement"),
        ("lang,word,to\nEnglish,zorp,sleep\n", "line 2: 'English' is not a language tag"),
        ("lang,token,action,to\nen,zorp,replace,sleep\n", "line 1: .*may be a header"),
        ("fr fr,for real\nword,to\nzorp,sleep\n", "line 2: a header must be the first row"),
        ("word,to,word,to\na,b,c,d\n", "line 1: the header has two columns named `word`"),
        ('a,"b\nc,d\ne,f"\n', "line 1: a cell runs on into the next line"),
        ("zorp,\x1b[31msleep\n", "line 1: the replacement for 'zorp' holds a control character"),
        ("a,b\nkafe,café\n".encode("cp1252"), "line 2: not UTF-8"),
        ("a,b\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(OptionError, match=message):
        meanings(text)


def test_an_export_holds_no_formula():
    exported = to_csv(Dictionary.of({"=d": "+1", "@ me": "-_-"})).decode()
    assert exported.splitlines()[1:] == ["*,'=d,replace,'+1", "*,'@ me,replace,'-_-"]


CELLS = st.text(
    st.sampled_from("=+-@'\",;|# \t\n\ra1İß") | st.characters(exclude_categories=["Cc", "Cs"]), max_size=8
).filter(str.strip)


@given(CELLS, CELLS)
def test_an_export_reads_back_unchanged(word, to):
    entry = checked(Entry("kn-Latn", word, Decision("replace", to)))
    assert parse_entries(to_csv(Dictionary({entry.lang: {entry.word: entry.decision}})), "export") == [entry]


def test_fallbacks_and_letter_case_are_read_and_exported():
    text = "lang,word,action,to,match_case\r\n*,PT,name,,yes\r\nen,ur,fallback,your,\r\n"
    entries = parse_entries(text.encode(), "own.csv")
    assert [entry.decision for entry in entries] == [
        Decision("name", None, "PT"),
        Decision("fallback", "your"),
    ]
    assert to_csv(updated(Dictionary(), entries, 0)).decode("utf-8-sig") == text
    with pytest.raises(OptionError, match="line 2: match_case takes yes or no"):
        meanings("word,to,Match case\npt,price target,exact\n")


def test_a_list_of_terms_read_as_short_forms_gets_one_error_and_a_hint():
    with pytest.raises(OptionError, match="--terms") as refusal:
        meanings("".join(f"band {n}\n" for n in range(200)) + "Earth, Wind\n")
    assert str(refusal.value).count("is empty") == 1
