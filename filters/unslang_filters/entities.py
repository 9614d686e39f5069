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
_AFTER_HOST = f"(?::[0-9]{{2,5}}+)?+(?:(?=/|\\?[{ALNUM}#]){_PATH})?+"

_HOST_LETTER = f"{ALNUM}{SCRIPT}{PICTOGRAPH}{SYMBOL}"
_HOST = (
    f"(?!xn--[{SCRIPT}])(?:[{_HOST_LETTER}][{_HOST_LETTER}_-]{{0,62}}+(?<![_-])\\."
    f"(?:[{ALNUM}][{ALNUM}_-]{{0,62}}+(?<![_-])\\.){{0,8}})"
    f"(?:xn--[a-z0-9]++|[a-zA-Z]{{2,24}}+(?![0-9_]|-[{ALNUM}]|-\\.[a-z])|[{SCRIPT}][{SCRIPT}{MARK}]++)"
)
_WEB = "[hH][tT][tT][pP][sS]?:"
SHORT_LINK = "https?://t\\.co/[a-zA-Z0-9]{1,40}+"
URL_WITH_SCHEME = (
    # Twitter's own links have no punctuation in their path, so whatever is glued on is text.
    f"{SHORT_LINK}(?![a-zA-Z0-9])(?:(?=\\?[a-z]++=){_PATH})?+"
    f"|(?:{_WEB}|s?ftp:|wss?:)//(?!t\\.co/[a-zA-Z0-9]{{41}})(?:[\\w.:%-]{{1,64}}+@)?+"
    f"(?:{_HOST}|localhost|[0-9]{{1,3}}(?:\\.[0-9]{{1,3}}){{3}}|\\[[0-9a-fA-F:]{{2,39}}\\]){_AFTER_HOST}"
    # What is left of a link at the end of a cut-off post.
    f"|{_WEB}/{{0,2}}+[\\w.-]{{0,63}}+(?={ELLIPSIS})"
)
URL_WITHOUT_SCHEME = (
    f"(?<![@#$])(?:(?:www|WWW|Www)\\.(?:{_LABEL}\\.){{1,6}}(?:[a-zA-Z]{{2}}|{_SURE_ENDING}|{_WORD_ENDING})"
    f"|(?:{_LABEL}\\.){{1,6}}(?:(?:com?|org|net|gov|ac|edu)\\.[a-z]{{2}}|{_SURE_ENDING}(?!\\.[a-z]{{2,6}}+[/@])"
    f"|(?<=bsky\\.)social|(?:[a-z]{{2}}|{_WORD_ENDING}|{_SURE_ENDING})(?=/[\\w@#~?]))){_LABEL_ENDS}{_AFTER_HOST}"
)
# Not a web address that anyone could follow, but no text to mend either.
BROKEN_URL = f"(?:(?:[@#$]?{_WEB}|[a-z]{{2,12}}+:)//|www\\.(?=[{ALNUM}]))(?:[{SCRIPT}]++|{_PATH})(?:{_PATH})"

_MAIL_HOST = f"(?:{_LABEL}\\.){{1,8}}[a-zA-Z]{{2,24}}+"
EMAIL = f"(?:mailto:)?+[{ALNUM}](?:[{ALNUM}_%+-]|[.'](?!\\.)){{0,63}}+@{_MAIL_HOST}"

MENTION = (
    f"@(?!{_WEB}//)(?:"
    f"[\\w.-]{{1,64}}+@{_MAIL_HOST}"  # Mastodon: @name@server
    f"|(?:{_LABEL}\\.){{1,8}}(?:{_SURE_ENDING}|{_WORD_ENDING}|(?<=\\.co\\.)[a-z]{{2}}|(?<=brid\\.)gy)"
    f"(?![{ALNUM}_])"  # Bluesky: a domain
    f"|[a-zA-Z0-9_][{ALNUM}_]*+)"
)

_TAG_FILLER = f"{DIGIT}_{JOINER}{INVISIBLE}{CONNECTOR}"
_TAG_LETTER = f"{LATIN}{SCRIPT}{MARK}"
HASHTAG = (
    f"(?<![{SCRIPT}])#(?![{SELECTOR}{KEYCAP}]|{_WEB}//)"
    f"[{_TAG_FILLER}]*+[{_TAG_LETTER}][{_TAG_LETTER}{_TAG_FILLER}]*+"
)

CASHTAG = f"(?<![{ALNUM}$.])\\$(?!{_WEB})[a-zA-Z]{{1,6}}+(?:[._][a-zA-Z]{{1,2}}+(?![{ALNUM}]))?+(?![{ALNUM}])"
