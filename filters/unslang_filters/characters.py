"""Layer 2: patterns for emoji, emoticons, words and special characters, over a text's shape."""

from unslang_filters.shapes import (
    ALNUM,
    APOSTROPHE,
    CHUNK_ENDS,
    CHUNK_STARTS,
    CONNECTOR,
    ELLIPSIS,
    EMOJI_MODIFIER,
    FLAG_LETTER,
    INVISIBLE,
    JOINER,
    KEYCAP,
    LATIN,
    LOOKALIKE,
    MARK,
    OTHER_LETTER,
    PICTOGRAPH,
    SCRIPT,
    SELECTOR,
    SIGN,
    SPACE,
    SYMBOL,
)

_DRESSING = f"[{SELECTOR}{EMOJI_MODIFIER}]*+"
EMOJI = (
    f"(?:[{PICTOGRAPH}{EMOJI_MODIFIER}]|{SIGN}{SELECTOR}){_DRESSING}(?:{JOINER}{PICTOGRAPH}{_DRESSING})*+"
    f"|{FLAG_LETTER}{{1,2}}+{SELECTOR}?+"
    f"|[0-9#*]{SELECTOR}?+{KEYCAP}"
    f"|:(?<![{ALNUM}]:)[a-z][a-z0-9_]{{1,40}}+:(?![{ALNUM}])"  # Mastodon's and Slack's :short_codes:
)

# A mouth that is a letter or a slash is a mouth only when no word goes on from it: `status:pending`.
_FACE_ENDS = f"(?![{ALNUM}_])"
_EYE = "[-^*;=><.+~$oO0TxXuUQ]"
EMOTICON = (
    f">?[:;=](?:['{APOSTROPHE}\"]?+[-^]?+(?:\\)++|\\(++(?![{ALNUM}@#])|\\]++"
    f"|(?:D++|[Pp]++|[Oo]++|[Ss]|[Xx]|/++|\\\\++|\\|++|\\*++|[$@\\[{{}}cv]|(?<!=)>|3++(?![.,:][0-9])){_FACE_ENDS})"
    "|o[)(])"
    f"|</?3++(?![0-9]|[.,][0-9])"
    f"|(?<![{ALNUM}])(?:[xX]D++|xd++|xP|@_{{1,40}}+@|{_EYE}_{{1,40}}+{_EYE}|-{{1,9}}+[_.]{{1,40}}+-++"
    f"|[oO0]\\.[oO]|[oO]\\.0|T\\.T|u\\.u|n[._]n|\\\\[om]/|\\^[ovw]\\^|[(]{{1,20}}+-?[:;=](?![-)(])){_FACE_ENDS}"
    f"|\\^[-._]?\\^++|>[._]?<|>\\.>|<\\.<|\\*[-.]\\*|-_++-|=\\.="
    f"|{CHUNK_STARTS}(?:\\)++-?[:;]|D[:;]|[xXB8]-[)D]|[xX][)(]++)(?![^{SPACE}.,!?])"
    f"|{SYMBOL}\\\\?_\\({OTHER_LETTER}\\)_/{SYMBOL}"
)

INNER_APOSTROPHE = f"'`{APOSTROPHE}"
_WORD_PART = f"[{LATIN}0-9][{ALNUM}]*+"
# Letters and digits; `codes.kind_of_mix` sorts out those with digits.
WORD = f"{_WORD_PART}(?:[-{INNER_APOSTROPHE}{INVISIBLE}{JOINER}]{_WORD_PART})*+"
# `w/o` and `b/c` are short forms as a whole, and their letters are not.
SLASHED_WORD = f"(?<!/)(?:[a-zA-Z]/[a-zA-Z]|[wW]/(?:out|OUT)?+)(?![{ALNUM}/{INNER_APOSTROPHE}@#$])"
CUT_OFF = f"[-{INNER_APOSTROPHE}]?{ELLIPSIS}{CHUNK_ENDS}"

_SCRIPT_INSIDE = f"{MARK}{JOINER}{INVISIBLE}"
SCRIPT_WORD = (
    f"{OTHER_LETTER}(?:[{OTHER_LETTER}{_SCRIPT_INSIDE}]++|{CONNECTOR}(?={OTHER_LETTER}))*+"
    # A Cyrillic or Greek letter among Latin ones is a disguise or a slip; the halves are not words.
    f"|[{LATIN}]{{0,30}}+{LOOKALIKE}"
    f"(?:[{LOOKALIKE}{LATIN}{_SCRIPT_INSIDE}]++|[-{INNER_APOSTROPHE}](?={LOOKALIKE}))*+"
)

PUNCTUATION = f"[.,!?\"'){APOSTROPHE}{ELLIPSIS}]++"
SPECIAL = (
    # The ending of `@name's`, or of a mistyped `it"s`, is not the word `s`.
    f"(?<=[{ALNUM}_.{SCRIPT}])(?:(?<!\\.)['{APOSTROPHE}][a-z]{{1,4}}+"
    f"|[\",;'{APOSTROPHE}]'?(?:[sStTdm]|re|ll|ve))(?![{ALNUM}'{APOSTROPHE}])"
    # Nor is the `n` of a line break that an export wrote out.
    f"|\\\\r\\\\n|\\\\n|{PUNCTUATION}|-++|[{MARK}{SELECTOR}]++|[^{SPACE}]"
)

STRAIGHT_APOSTROPHES = str.maketrans(dict.fromkeys("‘’`\N{MODIFIER LETTER APOSTROPHE}\N{ACUTE ACCENT}", "'"))
