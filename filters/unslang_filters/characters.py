"""Layer 2: patterns for emoji, emoticons, words and special characters, over a text's shape."""

from unslang_filters.shapes import (
    ALNUM,
    APOSTROPHE,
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
_FACE_ENDS = f"(?![{ALNUM}])"
_EYE = "[-^*@;=><.+~$oO0TxXuUQ]"
LETTER_EMOTICON = "[xX]D++|xd++|xP"
EMOTICON = (
    f">?[:;=](?:['{APOSTROPHE}\"]?+[-^]?+(?:\\)++|\\(++(?![{ALNUM}@#])|\\]++"
    f"|(?:D++|[Pp]++|[Oo]++|[Ss]|[Xx]|/++|\\\\++|\\|++|\\*++|[$@\\[{{}}>cv]|3++(?![.,:][0-9])){_FACE_ENDS})"
    "|o[)(])"
    f"|</?3++(?![0-9]|[.,][0-9])"
    f"|(?<![{ALNUM}])(?:{LETTER_EMOTICON}|{_EYE}_{{1,40}}+{_EYE}|-{{1,9}}+[_.]{{1,40}}+-++"
    f"|[oO0]\\.[oO]|[oO]\\.0|T\\.T|u\\.u|n[._]n|\\\\[om]/|\\^[ovw]\\^|[(]++-?[:;=](?![-)(])){_FACE_ENDS}"
    f"|\\^[-._]?\\^++|>[._]?<|>\\.>|<\\.<|\\*[-.]\\*|-_++-|=\\.="
    f"|(?<!\\S)(?:\\)++-?[:;]|D[:;]|[xXB8]-[)D]|[xX][)(]++)(?![^\\s.,!?])"
    f"|{SYMBOL}\\\\?_\\({OTHER_LETTER}\\)_/{SYMBOL}"
)

INNER_APOSTROPHE = f"'`{APOSTROPHE}"
_WORD_PART = f"[{LATIN}0-9][{ALNUM}]*+"
# Letters and digits; `quantities.kind_of_mix` sorts out those with digits.
WORD = f"{_WORD_PART}(?:[-{INNER_APOSTROPHE}{INVISIBLE}{JOINER}](?![hH]ttps?:){_WORD_PART})*+"
# `w/o` and `b/c` are short forms as a whole, and their letters are not.
SLASHED_WORD = f"(?<!/)(?:[a-zA-Z]/[a-zA-Z]|[wW]/(?:out|OUT)?+)(?![{ALNUM}/{INNER_APOSTROPHE}@#$])"
CUT_OFF = f"[-{INNER_APOSTROPHE}]?{ELLIPSIS}(?!\\S)"

_SCRIPT_INSIDE = f"{MARK}{JOINER}{INVISIBLE}"
SCRIPT_WORD = (
    f"{OTHER_LETTER}(?:[{OTHER_LETTER}{_SCRIPT_INSIDE}]++|{CONNECTOR}(?={OTHER_LETTER}))*+"
    # A Cyrillic or Greek letter among Latin ones is a disguise or a slip; the halves are not words.
    f"|[{LATIN}]{{0,30}}+{LOOKALIKE}"
    f"(?:[{LOOKALIKE}{LATIN}{_SCRIPT_INSIDE}]++|[-{INNER_APOSTROPHE}](?={LOOKALIKE}))*+"
)

SPECIAL = (
    # The ending of `@name's` is not the word `s`.
    f"(?<=[{ALNUM}_{SCRIPT}])['{APOSTROPHE}](?:[a-z]{{1,4}}+|S)(?![{ALNUM}])"
    f"|[.,!?\"'){APOSTROPHE}{ELLIPSIS}]++|[{MARK}{SELECTOR}]++|\\S"
)

STRAIGHT_APOSTROPHES = str.maketrans(dict.fromkeys("‘’`\N{MODIFIER LETTER APOSTROPHE}\N{ACUTE ACCENT}", "'"))
