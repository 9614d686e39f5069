from unslang_worker.printing import printable, table


def test_controls_are_shown_and_joiners_are_kept():
    assert printable("a\x1b[2J\n\N{RIGHT-TO-LEFT OVERRIDE}\ud83d") == r"a\x1b[2J\n\u202e\ud83d"
    joined = "🤦\N{ZERO WIDTH JOINER}♀ ಕ್\N{ZERO WIDTH NON-JOINER}ಕ"
    assert printable(joined) == joined


def test_a_table_allows_for_wide_characters_and_combining_marks():
    rows = [("😍", "a"), ("e\N{COMBINING ACUTE ACCENT}", "b"), ("abc", "c")]
    assert table(rows).splitlines() == ["😍   a", "e\N{COMBINING ACUTE ACCENT}    b", "abc  c"]
