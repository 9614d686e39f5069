"""However the input is cut into pieces, the readers find the same items."""

import csv
import io
import json

from hypothesis import given
from hypothesis import strategies as st

from unslang_worker.files.chunks import paragraph_chunks
from unslang_worker.files.documents import document_chunks
from unslang_worker.files.tables import find_layout, table_chunks
from unslang_worker.files.writers import TableWriter

TEXTS = st.text('ab "\\,;\t\n[]{}é😀', max_size=8)


def items(chunks):
    chunks = list(chunks)
    assert [problem for chunk in chunks for problem in chunk.problems] == []
    return [item for chunk in chunks for item in chunk.items]


@given(
    st.lists(st.fixed_dictionaries({"text": TEXTS, "x": st.none() | st.booleans() | st.floats()})),
    st.sampled_from([None, 2]),
    st.booleans(),
    st.integers(1, 40),
)
def test_an_array_gives_each_element_on_one_line(posts, indent, escaped, size):
    data = json.dumps(posts, indent=indent, ensure_ascii=escaped).encode()
    found = items(document_chunks(data[start : start + size] for start in range(0, len(data), size)))
    assert [json.dumps(json.loads(item)) for item in found] == [json.dumps(post) for post in posts]
    assert not any(b"\n" in item for item in found)


@given(st.lists(TEXTS), st.sampled_from(",;"))
def test_a_table_gives_each_row_even_when_a_cell_spans_blocks(texts, delimiter):
    rows = [[str(number), text] for number, text in enumerate(texts)]
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["id", "text"], *rows])
    data = file.getvalue().encode()
    layout = find_layout(data, "posts.csv", None, None, ",")
    assert items(table_chunks(io.BytesIO(data), layout)) == rows


@given(st.lists(TEXTS | st.just("a\rb"), min_size=2), st.sampled_from(",;\t"))
def test_a_written_row_reads_back_as_it_was(cells, delimiter):
    line = TableWriter(delimiter, escape_formulas=False).rows([cell] for cell in cells).decode()
    assert list(csv.reader(io.StringIO(line, newline=""), delimiter=delimiter)) == [cells]


def test_a_post_of_tokens_is_never_split_between_chunks():
    chunks = paragraph_chunks([b"a\nb\n\nc\n", b"d\n", b"e\n\nf\n"], longest=100)
    assert [(chunk.lines[0], chunk.items) for chunk in chunks] == [
        (1, [b"a", b"b", b""]),
        (4, [b"c", b"d", b"e", b""]),
        (8, [b"f"]),
    ]
