"""A text's shape: the same text with each non-ASCII character replaced by a stand-in for its class.

`regex` knows Unicode's scripts and emoji, and is asked once about each character. The layers' patterns then
run on the shape, over an alphabet of some 150 characters, where they compile and match several times faster
than patterns full of Unicode properties. A shape is as long as its text, so offsets carry over.
"""

from collections.abc import Callable
from functools import cache

# The stand-ins are arbitrary, but within Latin-1, so that a character class compiles to a bitmap.
(
    LOWER_LATIN,
    UPPER_LATIN,
    LOOKALIKE,  # Cyrillic and Greek, which turn up inside Latin words and in URLs' paths
    OTHER_LETTER,
    MARK,
    OTHER_DIGIT,
    EXPONENT,
    CURRENCY,
    DEGREE,
    APOSTROPHE,
    ELLIPSIS,
    DASH,
    JOINER,
    INVISIBLE,
    CONNECTOR,  # punctuation that some scripts write inside words
    PICTOGRAPH,
    SIGN,  # an emoji only when a selector follows
    SELECTOR,
    EMOJI_MODIFIER,
    KEYCAP,
    FLAG_LETTER,
    LOST,  # what is left of a character that was decoded wrongly
    SYMBOL,
) = map(chr, range(0xC0, 0xD7))

# The insides of character classes.
LATIN = f"a-zA-Z{LOWER_LATIN}{UPPER_LATIN}"
DIGIT = f"0-9{OTHER_DIGIT}"
ALNUM = f"{LATIN}0-9{MARK}"
SCRIPT = f"{LOOKALIKE}{OTHER_LETTER}"
SPACE = "\t-\r\x1c- "

WORD_ENDS = f"(?![{ALNUM}])"
CHUNK_STARTS = f"(?<![^{SPACE}])"
CHUNK_ENDS = f"(?![^{SPACE}])"

# The first class that holds a character wins.
_CLASSES = (
    (" ", r"\s"),
    ("#", "\N{FULLWIDTH NUMBER SIGN}"),
    ("@", "\N{FULLWIDTH COMMERCIAL AT}"),
    ("-", "\N{HYPHEN}\N{NON-BREAKING HYPHEN}"),
    ('"', "“”„«»"),
    (LOST, "\N{REPLACEMENT CHARACTER}"),
    (APOSTROPHE, "‘’\N{MODIFIER LETTER APOSTROPHE}\N{ACUTE ACCENT}"),
    (ELLIPSIS, "\N{HORIZONTAL ELLIPSIS}"),
    (DASH, "\N{EN DASH}"),
    (DEGREE, "\N{DEGREE SIGN}\N{DEGREE CELSIUS}\N{DEGREE FAHRENHEIT}\N{PER MILLE SIGN}"),
    (JOINER, "\N{ZERO WIDTH JOINER}"),
    (INVISIBLE, "\N{ZERO WIDTH NON-JOINER}\N{SOFT HYPHEN}\N{WORD JOINER}"),
    (SELECTOR, "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}"),
    (KEYCAP, "\N{COMBINING ENCLOSING KEYCAP}"),
    (EMOJI_MODIFIER, "\\p{Emoji_Modifier}\N{TAG SPACE}-\N{CANCEL TAG}"),
    (FLAG_LETTER, r"\p{Regional_Indicator}"),
    (SIGN, r"©®™"),
    (PICTOGRAPH, r"\p{Extended_Pictographic}"),
    (MARK, r"\p{M}"),
    (UPPER_LATIN, r"\p{Latin}&&\p{Lu}"),
    (LOWER_LATIN, "[\\p{Latin}\N{MICRO SIGN}\N{MODIFIER LETTER TURNED COMMA}]&&\\p{L}"),
    (LOOKALIKE, r"[\p{Cyrillic}\p{Greek}]&&\p{L}"),
    (OTHER_LETTER, r"\p{L}"),
    (OTHER_DIGIT, r"\p{Nd}"),
    (EXPONENT, r"\p{No}"),
    (CURRENCY, r"\p{Sc}"),
    (
        CONNECTOR,
        "\N{MIDDLE DOT}\N{KATAKANA MIDDLE DOT}\N{DITTO MARK}\N{WAVE DASH}\N{FULLWIDTH TILDE}"
        "\N{HEBREW PUNCTUATION MAQAF}\N{HEBREW PUNCTUATION GERESH}\N{HEBREW PUNCTUATION GERSHAYIM}"
        "\N{TIBETAN MARK INTERSYLLABIC TSHEG}\N{TIBETAN MARK DELIMITER TSHEG BSTAR}"
        "\N{KATAKANA-HIRAGANA VOICED SOUND MARK}\N{KATAKANA-HIRAGANA SEMI-VOICED SOUND MARK}"
        "\N{KATAKANA-HIRAGANA DOUBLE HYPHEN}",
    ),
)
_MOST_REMEMBERED = 50_000


@cache
def _classifier() -> Callable[[str], str]:
    import regex  # Deferred: importing it takes longer than the rest of this package.

    pattern = regex.compile("|".join(f"([{members}])" for _, members in _CLASSES), regex.VERSION1)

    def classify(character: str) -> str:
        match = pattern.match(character)
        return _CLASSES[match.lastindex - 1][0] if match and match.lastindex else SYMBOL

    return classify


class _StandIns(dict[int, str]):
    """A `str.translate` table that fills itself."""

    def __missing__(self, code: int) -> str:
        stand_in = _classifier()(chr(code))
        if len(self) < _MOST_REMEMBERED:
            self[code] = stand_in
        return stand_in


STAND_INS = _StandIns({code: chr(code) for code in range(128)})


def shape_of(text: str) -> str:
    return text if text.isascii() else text.translate(STAND_INS)
