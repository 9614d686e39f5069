"""Layer 1: patterns for mentions, hashtags, URLs, e-mail addresses and cashtags, over a text's shape.

A pattern that can fail after reading far has bounded repeats, which keeps scanning linear.
"""

from unslang_filters.shapes import (
    ALNUM,
    CONNECTOR,
    DASH,
    DIGIT,
    ELLIPSIS,
    INVISIBLE,
    JOINER,
    KEYCAP,
    LATIN,
    LOOKALIKE,
    MARK,
    PICTOGRAPH,
    SCRIPT,
    SELECTOR,
    SYMBOL,
    WORD_ENDS,
)

# Endings that make a bare `name.ending` an address. Those that are everyday words (`so`, `to`, `me`, `in`)
# are left out: `ok.so` is far more often a missing space than a Somali site.
_SURE_ENDING = (
    "(?:com|net|org|edu|gov|Com|COM|NET|ORG|EDU|GOV|info|biz|xyz|app|dev|io|ai|fm|tv|ly|gg|gl|eu|uk|ie|nz|za"
    "|c[ahlnoz]|a[ru]|br|d[ek]|es|f[ir]|gr|h[ku]|jp|k[er]|mx|nl|p[hkt]|r[ou]|s[eg]|tr|ua|vn)"
)
# These need more evidence: a path, `www.`, or the `@` of a handle.
_WORD_ENDING = (
    "(?:social|blog|news|online|site|shop|store|tech|cloud|club|live|link|page|art|blue|team|world|space"
    "|zone|wiki|media|games?|gle|mil|int|me|us)"
)
_LABEL = f"[{ALNUM}][{ALNUM}-]{{0,62}}+"
_LABEL_ENDS = f"(?![{ALNUM}@]|-[{ALNUM}])"

_PATH_END = f"{ALNUM}{LOOKALIKE}/=_#+\\-"
_PATH_INSIDE = f"!*';:,.$%~|&@?\\[\\]{DASH}"
_BRACKETED = f"\\([{_PATH_END}{_PATH_INSIDE}]{{0,200}}+\\)"
# Punctuation belongs to a path only when more of the path follows it. Two dots or more are a pause
# (`/page....thx`), unless they name a parent folder or a range of versions.
_PATH = (
    f"(?:[{_PATH_END}]++|{_BRACKETED}"
    f"|(?!\\.\\.++(?![/0-9]|v[0-9]))[{_PATH_INSIDE}]{{1,8}}+(?=[{_PATH_END}]|{_BRACKETED}))*+"
)

_HOST_LETTER = f"{ALNUM}{SCRIPT}{PICTOGRAPH}{SYMBOL}"
_HOST = (
    f"(?!xn--[{SCRIPT}])[{_HOST_LETTER}]"
    # Only a subdomain may hold an underscore.
    f"(?:[{_HOST_LETTER}_-]{{0,62}}+(?:(?<![_-])\\.[{ALNUM}][\\w-]{{0,62}}+){{0,7}}(?<![_-])\\.{_LABEL}"
    f"|[{_HOST_LETTER}-]{{0,62}}+)(?<!-)\\."
    f"(?:xn--[a-z0-9]++|[a-zA-Z]{{2,24}}+(?![0-9_]|-[{ALNUM}]|-\\.[a-z])|[{SCRIPT}][{SCRIPT}{MARK}]++)"
)
WEB_SCHEME = "[hH][tT][tT][pP][sS]?:"
_SITE_WITH_SCHEME = (
    f"(?:{WEB_SCHEME}|s?ftp:|wss?:)//(?!t\\.co/[a-zA-Z0-9]{{41}})(?:[\\w.:%-]{{1,64}}+@)?+"
    f"(?:{_HOST}|localhost|[0-9]{{1,3}}(?:\\.[0-9]{{1,3}}){{3}}|\\[[0-9a-fA-F:]{{2,39}}\\])"
)
_BARE_SITE = (
    f"(?<![@#$])(?:(?:www|WWW|Www)\\.(?:{_LABEL}\\.){{1,6}}(?:[a-zA-Z]{{2}}|{_SURE_ENDING}|{_WORD_ENDING})"
    f"|(?:{_LABEL}\\.){{1,6}}(?:(?:com?|org|net|gov|ac|edu)\\.[a-z]{{2}}|(?<=bsky\\.)social"
    f"|{_SURE_ENDING}(?!\\.[a-z]{{2,6}}+[/@])|(?:[a-z]{{2}}|{_WORD_ENDING})(?=/[\\w@#~?]))){_LABEL_ENDS}"
)
URL = (
    # Twitter's own links have no punctuation in their path, so whatever is glued on is text.
    "https?://t\\.co/[a-zA-Z0-9]{1,40}+(?![a-zA-Z0-9])(?:\\?[a-z]++=[\\w=&#%-]*+)?+"
    f"|(?:{_SITE_WITH_SCHEME}|{_BARE_SITE})(?::[0-9]{{2,5}}+)?+(?:(?=/|\\?[{ALNUM}#]){_PATH})?+"
    # What is left of a link at the end of a cut-off post.
    f"|{WEB_SCHEME}/{{0,2}}+[\\w.-]{{0,63}}+(?={ELLIPSIS})"
)
# Not a web address that anyone could follow, but no text to mend either.
BROKEN_URL = (
    f"(?:(?:[@#$]?{WEB_SCHEME}|[a-z]{{2,12}}+:)//|www\\.(?=[a-z0-9-]{{1,63}}+\\.[a-z]))"
    f"(?:[{_PATH_END}{SCRIPT}]++|[.,:?&%]{{1,2}}+(?=[{_PATH_END}]))*+"
)

_MAIL_HOST = f"(?:{_LABEL}\\.){{1,8}}[a-zA-Z]{{2,24}}+"
EMAIL = f"(?![rR][tT]@)(?:mailto:)?+[{ALNUM}](?:[{ALNUM}_%+-]|[.'](?!\\.)){{0,63}}+@{_MAIL_HOST}"

MENTION = (
    f"@(?!{WEB_SCHEME}//)(?:"
    f"[\\w.-]{{1,64}}+@{_MAIL_HOST}"  # Mastodon: @name@server
    f"|(?:{_LABEL}\\.){{1,8}}(?:{_SURE_ENDING}|{_WORD_ENDING}|(?<=\\.co\\.)[a-z]{{2}}|(?<=brid\\.)gy)"
    f"(?![{ALNUM}_])"  # Bluesky: a domain
    f"|[a-zA-Z0-9_][{ALNUM}_]*+)"
)

_TAG_FILLER = f"{DIGIT}_{JOINER}{INVISIBLE}{CONNECTOR}"
_TAG_LETTER = f"{LATIN}{SCRIPT}{MARK}"
HASHTAG = (
    f"(?<![{SCRIPT}])#(?![{SELECTOR}{KEYCAP}]|{WEB_SCHEME}//)"
    f"[{_TAG_FILLER}]*+[{_TAG_LETTER}][{_TAG_LETTER}{_TAG_FILLER}]*+"
)

CASHTAG = (
    # Not after a letter, another `$`, or a dot that stands alone.
    f"\\$(?<![{ALNUM}$]\\$)(?:(?<!\\.\\$)|(?<=[{ALNUM}.]\\.\\$))(?!{WEB_SCHEME})"
    f"[a-zA-Z]{{1,6}}+(?:[._][a-zA-Z]{{1,2}}+{WORD_ENDS})?+{WORD_ENDS}"
)
