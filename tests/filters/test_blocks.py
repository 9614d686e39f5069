import pytest

from unslang_filters.blocks import PROGRAMS, code_spans, may_hold_code


def found(text):
    return [text[start:end] for start, end in code_spans(text)]


@pytest.mark.parametrize(
    "code",
    [
        "`for u in r`",
        "``a ` b``",
        "```js\nlet u = 1\n\nf(u)\n```",
        "[code]u r[/code]",
        "<pre>u r</pre>",
        "&lt;code&gt;u r&lt;/code&gt;",
        '<img src="a b" alt=pic>',
        "git diff --stat",
        "pip install msg",
        "msg = input()",
        "txt == msg",
        "cnt += 1",
        "n = 5",
        'log.info("u r", n)',
    ],
)
def test_code_is_found_whole_and_gives_itself_away(code):
    assert found(f"so try {code} and see") == [code]
    assert any(may_hold_code(chunk) or chunk in PROGRAMS for chunk in code.split())


@pytest.mark.parametrize(
    "block", ["for u in users:\n    print(u)\n    msg = txt", "if (n == 0) {\n  return msg;\n}", "```\nu r"]
)
def test_a_block_takes_its_lines(block):
    assert found(f"look\n{block}") == [block]


@pytest.mark.parametrize(
    "text",
    [
        "i don`t know y u can`t",
        "get `em all, get `em now",
        "``a quotation'' and more",
        "u + me = luv",
        "tonight(if u can)",
        "git outta here",
        "one ` here\nand ` there",
    ],
)
def test_prose_is_not_code(text):
    assert found(text) == []


# Searching on from each beginning would run into the suite's timeout at this length.
@pytest.mark.parametrize(
    "unit", [" `a", "`` ", "[code]", "<code>", "\n~~~a\n ", "a = ", "a(b, ", "a.", '<a b="', "    f(x)\n"]
)
def test_long_repeats_are_searched(unit):
    text = unit * (200_000 // len(unit)) + "\n\n`end`"
    assert found(text)[-1].endswith("`end`")
