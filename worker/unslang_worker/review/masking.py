"""Takes out of a post whatever could lead to a person, before it becomes an example in Redis.

The filters report an entity only when they are sure of it, since they decide what happens to a post's
text. Here a doubt is enough: the patterns below catch what the filters leave.
"""

import re

from unslang import Result
from unslang_worker.pipeline.platforms import unescape

_MENTION, _LINK, _EMAIL = "@user", "http", "user@example.com"
_PLACEHOLDERS = {"mention": _MENTION, "url": _LINK, "email": _EMAIL}

# A pattern starts only where a run of its characters does, which keeps a search linear.
_NAME = r"(?<![\w.+%'-])[\w.+%'-]++"
_SCHEME = r"(?:https?|s?ftp):/|(?<![a-z])[a-z]++://"
_HOST = r"(?<![\w.-])[\w-]++(?:\.[\w-]++)*\.[a-z]{2,}+"
_REST_OF_LINK = r"""(?:[^\s<>"“”…]*[\w/=])?"""
_SPELLED_AT = r"(?: ?[(\[]at[)\]] ?| at (?=[\w-]++ dot ))"
_SPELLED_DOT = r"(?: ?[(\[]dot[)\]] ?| dot )"
_NEXT_DIGIT = "(?:[\\s()./_\N{HYPHEN}-\N{EM DASH}\N{MINUS SIGN}-]{0,3}+\\d)"
_CUT = r"(?=(?:…|\.\.\.)(?:\s*+http)?\s*+\Z)"

# For each: a quick search that most posts fail, the pattern itself, and what is written in its place.
_RULES = [
    (re.compile(hint).search, re.compile(pattern, re.IGNORECASE), placeholder)
    for hint, pattern, placeholder in (
        ("/", f"(?:{_SCHEME}|{_HOST}/){_REST_OF_LINK}", _LINK),
        (r"\.(?<=[wW]{3}\.)", rf"(?<!w)www\.(?=\w){_REST_OF_LINK}", _LINK),
        # The filters take a link straight after an apostrophe for a word: `d'jane.com`.
        (r"['’`][^ .]{3,63}+\.", r"(?<=['’`])[\w-]{3,}+(?:\.[a-z]{2,}+)++", _LINK),
        ("/", r"(?<![^\W_])(?:u|user)/[\w-]++", "u/user"),
        (r"@(?<=[\w+%-]@)", rf"{_NAME}(?<=[\w+%-])@(?:[\w.@-]*\w)?", _EMAIL),
        (
            r"[(\[](?:at|AT)| dot | DOT ",
            rf"{_NAME}{_SPELLED_AT}[\w-]++(?:(?:{_SPELLED_DOT}|\.)\w++)++",
            _EMAIL,
        ),
        # A handle that the filters missed, or of which they took only a part, as in `@user.name`.
        (r"[@＠](?!user[\s:,])", r"(?<!user)[@＠]\w(?:[\w.@-]*\w)?", _MENTION),
        # An address that was cut off before its `@`: `jane.do…`.
        (r"…|\.\.\.", rf"(?<![\w.+@-])[^\W_]++(?:[._+][^\W_]++)++[._+]?{_CUT}", ""),
    )
]
# Seven digits make a phone number, and five what a cut leaves of one.
_LONG_NUMBER = re.compile(rf"\d(?:{_NEXT_DIGIT}{{6,}}+|{_NEXT_DIGIT}{{4,5}}+[ .-]?{_CUT})")
_DIGIT = re.compile(r"\d")


def entities_masked(result: Result, start: int) -> str:
    """The text from `start` on, with placeholders for its mentions, URLs and e-mail addresses."""
    text, masked = result.text, ""
    for entity in result.entities:
        if entity.start >= start and entity.kind in _PLACEHOLDERS:
            masked += text[start : entity.start] + _PLACEHOLDERS[entity.kind]
            start = entity.end
    masked += text[start:]
    return masked if masked.isascii() else masked.encode(errors="replace").decode()  # Lone surrogates.


def doubts_masked(text: str) -> str:
    """`text` without what may be a link, a handle, an address, or a phone or card number."""
    plain = masked = unescape(text) if "&" in text else text
    for hint, pattern, placeholder in _RULES:
        if hint(masked):
            masked = pattern.sub(placeholder, masked)
    masked = _LONG_NUMBER.sub(lambda number: _DIGIT.sub("0", number[0]), masked)
    # Examples are stored escaped, as posts come.
    return text if masked == plain else masked.replace("&", "&amp;")
