"""What the layers hand on."""

Token = tuple[str, int, int, str]
"""`(kind, start, end, clean)`. A plain tuple, because a named one takes several times as long to build.

The kind is `word`, `script`, `fragment`, `special`, `space` or one of `ENTITY_KINDS`. The offsets are code
points of the text as given. `clean` is the token's text with HTML escapes and mojibake undone, and a word's
letters plain and its apostrophes straight.
"""

WORD_KINDS = frozenset(("word", "script"))

ENTITY_KINDS = (
    "mention",
    "hashtag",
    "url",
    "email",
    "cashtag",
    "emoji",
    "emoticon",
    "number",
    "date",
    "unit",
    "code",
    "abbreviation",
    # These two take a language's knowledge, so the normalizer assigns them.
    "name",
    "term",
)
