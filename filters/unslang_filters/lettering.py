"""Layer 2: words in styled letters, with look-alikes from another script, or with something invisible inside.

The tokenizer gives such a word's plain letters as its clean text. Whether to write them is the normalizer's
choice, since only it knows if they spell a word.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from unslang_filters.patterns import Deferred
from unslang_filters.scanner import scan
from unslang_filters.substitutions import Substitution, scan_substituted
from unslang_filters.tokens import Token

_LATIN = "a-zA-ZÀ-ÖØ-öø-ɏ"
_INVISIBLE = (
    "\N{SOFT HYPHEN}\N{COMBINING GRAPHEME JOINER}\N{MONGOLIAN VOWEL SEPARATOR}"
    "\N{ZERO WIDTH SPACE}-\N{RIGHT-TO-LEFT MARK}\N{LEFT-TO-RIGHT EMBEDDING}-\N{RIGHT-TO-LEFT OVERRIDE}"
    "\N{WORD JOINER}-\N{INVISIBLE PLUS}\N{LEFT-TO-RIGHT ISOLATE}-\N{POP DIRECTIONAL ISOLATE}"
    "\N{VARIATION SELECTOR-1}-\N{VARIATION SELECTOR-16}\N{ZERO WIDTH NO-BREAK SPACE}"
    "\N{TAG SPACE}-\N{CANCEL TAG}"
)
_IN_A_FONT = "\U0001d400-\U0001d6a3\U0001d7ce-\U0001d7ffℂℊ-ℎℐ-ℒℕℙ-ℝℤℨℬℭℯ-ℱℳℴ０-９Ａ-Ｚａ-ｚ"
_LIGATURES = "ﬀ-ﬆ"
_ENCLOSED = "⒜-ⓩ🄐-🄩🄰-🅉🅐-🅩🅰-🆉"
_ENCLOSED_EMOJI = "Ⓜ🅰🅱🅾🅿"
_RAISED = "ᵃᵇᶜᵈᵉᶠᵍʰⁱᶦʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ"
_SMALL_CAPITALS = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢ"
_STAND_INS = {
    "\N{CYRILLIC SMALL LETTER GHE WITH STROKE}": "f",
    "\N{LATIN SMALL LETTER O WITH OGONEK}": "q",
}
"""What generators of small capitals write for those that fonts lack. They also use a plain `s` and `x`."""
_AMID_SMALL_CAPITALS = f"{_SMALL_CAPITALS}{''.join(_STAND_INS)}sxfq'’"

_CYRILLIC = dict(zip("аеорсухіјѕһԁԛԝӏкАВЕКМНОРСТХУІЈЅԚԜ", "aeopcyxijshdqwlkABEKMHOPCTXYIJSQW", strict=True))
_GREEK = dict(zip("αεικνορτυχωϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "aeikvoptuxwcjABEZHIKMNOPTYX", strict=True))
_PHONETIC = dict(zip("ɑɡ", "ag", strict=True))
_LOOK_ALIKES = _CYRILLIC | _GREEK | _PHONETIC
_ALIKE = "".join(_LOOK_ALIKES)
_LETTER = r"[^\W\d_]"

_ONE_LETTER = Deferred(f"[{_IN_A_FONT}{_ENCLOSED}{_SMALL_CAPITALS}]")
_STYLED = f"{_IN_A_FONT}{_LIGATURES}{_ENCLOSED}{_RAISED}{_SMALL_CAPITALS}"
_LETTERED = Deferred(
    f"(?P<invisible>(?<=[{_LATIN}'’])[{_INVISIBLE}]++(?=[{_LATIN}]|['’][a-zA-Z]))"
    f"|[{_IN_A_FONT}{_LIGATURES}]++"
    # One such letter on a word is a sign or an exponent: `Brandⓡ`, `xⁿ`.
    f"|(?<![\\w{_ENCLOSED}])(?=[{_ENCLOSED_EMOJI}]{{0,3}}+[{_ENCLOSED}])[{_ENCLOSED}]++(?!\\w)"
    f"|(?<=['’])[{_ENCLOSED}]++(?![\\w\N{VARIATION SELECTOR-16}])"
    f"|(?<!\\w)[{_RAISED}]++(?!\\w)"
    # Phonetic spelling has some of these among plain letters: `bɪt`.
    f"|(?<![\\w'’\u0300-\u036f])[A-Z]?(?=[{_AMID_SMALL_CAPITALS}]{{0,9}}[{_SMALL_CAPITALS}])[{_AMID_SMALL_CAPITALS}]++(?![\\w\u0300-\u036f])"
    f"|(?<!{_LETTER})(?=[{_ALIKE}]*+[a-zA-Z])(?=[a-zA-Z]*+[{_ALIKE}])[a-zA-Z{_ALIKE}]++(?!{_LETTER})"
)

may_be_lettered = re.compile(f"[{_INVISIBLE}{_STYLED}{_ALIKE}]").search
has_styled_letters = re.compile(f"[{_STYLED}]").search
has_look_alikes = re.compile(f"[{_ALIKE}]").search
has_invisibles = re.compile(f"[{_INVISIBLE}]").search


@cache
def plain_letter(letter: str) -> str:
    """For one that `has_styled_letters` or `has_look_alikes`."""
    if letter.isascii() or letter == "’":
        return letter
    if found := _LOOK_ALIKES.get(letter) or _STAND_INS.get(letter):
        return found
    if (folded := unicodedata.normalize("NFKC", letter)).isascii():
        return folded.strip("()")
    # Unicode folds neither small capitals nor white letters on black, but their names end in the letter.
    name = unicodedata.name(letter)
    return name[-1].lower() if "SMALL" in name else name[-1]


def plain_letters(text: str) -> str:
    """The same text, and as long, with each letter of a font or in a frame made plain."""
    return text if text.isascii() else _ONE_LETTER.compiled.sub(lambda letter: plain_letter(letter[0]), text)


def _substitutions(text: str) -> Iterator[Substitution]:
    for match in _LETTERED.compiled.finditer(text):
        if match["invisible"]:
            yield *match.span(), ""
        else:
            for place, letter in enumerate(match[0], match.start()):
                yield place, place + 1, plain_letter(letter)


def scan_lettered(text: str) -> list[Token]:
    """Scans each chunk by its plain letters, unless that would touch anything but words."""
    if text.isascii() or not may_be_lettered(text) or not _LETTERED.compiled.search(text):
        return scan(text)
    tokens = []
    for found in re.finditer(r"\S+", text):
        chunk, offset = found[0], found.start()
        own = scan_substituted(chunk, _substitutions(chunk), scan)
        if any(kind != "word" and (kind == "url" or clean != chunk[a:b]) for kind, a, b, clean in own):
            own = scan(chunk)
        tokens += [(kind, offset + start, offset + end, clean) for kind, start, end, clean in own]
    return tokens
