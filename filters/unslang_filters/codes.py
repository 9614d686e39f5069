"""Layer 2: numbers, dates, units, codes and abbreviations, whose letters and digits are not words."""

import re

from unslang_filters.shapes import (
    ALNUM,
    APOSTROPHE,
    CHUNK_STARTS,
    CURRENCY,
    DASH,
    DEGREE,
    DIGIT,
    EXPONENT,
    LATIN,
    LOST,
    LOWER_LATIN,
    OTHER_DIGIT,
    SIGN,
    SPACE,
    WORD_ENDS,
)

_DIGITS = f"[{DIGIT}]{{1,100}}+"
_AMOUNT = f"{_DIGITS}(?:[.,]{_DIGITS}){{0,8}}+"
_CLOCK = "[0-9]{1,2}+(?::[0-9]{2}){1,2}+"
_HALF_DAY = "(?:[ap]\\.m\\.?|[ap]m?|[AP]M?)"
_SUFFIX = f"[{LATIN}]{{1,12}}+{EXPONENT}?+(?:/[a-z]{{1,3}}+{WORD_ENDS})?+"

DATE = (
    f"(?:[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?:T{_CLOCK}(?:\\.[0-9]++)?+(?:Z|[-+][0-9:]{{4,5}})?+)?+"
    f"|{_CLOCK}{_HALF_DAY}?(?:[-{DASH}](?:{_CLOCK}|[0-9]{{1,2}}+){_HALF_DAY}?)?"
    "|[0-9]{1,4}+(?:/[0-9]{1,4}+){1,2}+"
    "|[0-9]{1,2}+(?:-[0-9]{1,2}+-|\\.[0-9]{1,2}+\\.)(?:[0-9]{4}|[0-9]{2})(?![-.][0-9]))"
    f"{WORD_ENDS}"
)
UNIT = (
    f"(?:[A-Z]{{1,2}}+\\$|[${CURRENCY}])\\.?{_AMOUNT}(?:-{_AMOUNT})?+(?:{_SUFFIX})?+"
    f"|{_AMOUNT}(?:[%${CURRENCY}]|{DEGREE}[CFcf]?{WORD_ENDS}|'[0-9]{{1,2}}+\"?|[ap]\\.m\\b\\.?"
    f"|[a-zA-Z]{{1,4}}+/(?:[hsld]|hr|min|day|kg|km){WORD_ENDS})"
    f"|{_DIGITS}(?:[.,:/]{_DIGITS}){{1,8}}+{_SUFFIX}{WORD_ENDS}"
    f"|[{ALNUM}]{{1,3}}+{EXPONENT}++|{DEGREE}[CF]{WORD_ENDS}|(?:km/h|[km]b/s|[KMG][Bb]/s){WORD_ENDS}"
)
NUMBER = (
    f"[#+]?{_DIGITS}(?:[-.,:/{DASH}]{_DIGITS}){{0,12}}(?![{ALNUM}]|[-'_{APOSTROPHE}][{LATIN}])"
    f"|[{EXPONENT}{OTHER_DIGIT}]++"
)

ABBREVIATION = (
    f"(?:[a-zA-Z](?:\\.[a-zA-Z](?![{ALNUM}]|['{APOSTROPHE}][a-rt-z]))++|Ph\\.D|[BM]\\.Sc){WORD_ENDS}(?:\\.(?!\\.))?+"
    f"|(?![uUiI]&[uUiI]|U&ME|ME&U)(?:[A-Z]{{1,3}}+&[A-Z]{{1,2}}+s?|[a-zA-Z]&[a-zA-Z]s?|at&t){WORD_ENDS}"
    f"|[A-Z]\\.(?=[A-Z][a-z])|(?<=[A-Z]\\.)[A-Z]\\."  # initials: `J.Cole`, and the rest of `#U.S.`
    # Spelling out the `w/` of `w/friends` would glue two words together.
    f"|[wW]/(?!(?:[a-zA-Z]|out|OUT){WORD_ENDS})(?=[{ALNUM}@#$])"
)

_FILE_TYPE = (
    "(?:txt|pdf|docx?|xlsx?|pptx?|csv|tsv|jsonl?|xml|ya?ml|toml|html?|php|aspx?|css|js|ts|py|rb|rs|cpp|java"
    "|exe|dll|apk|dmg|zip|rar|tar|gz|bz2|jpe?g|png|gif|svg|webp|mp[34]|wav|avi|mkv|mov|md|ini|cfg|conf|sql"
    "|JPG|PNG|GIF|PDF|TXT|EXE)"
)
_SEGMENT = "[\\w-]++(?:\\.[\\w-]++)*+"
_CONSONANT = "[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]"
CODE_FROM_LETTER = (
    f"(?:[\\w-]{{1,64}}+[./]){{1,8}}(?<=\\.){_FILE_TYPE}(?![{ALNUM}_])"
    f"|[{ALNUM}]++(?:_++[{ALNUM}]++)++"
    f"|[a-zA-Z]:\\\\(?:\\\\?{_SEGMENT})++"
    f"|[ru]/\\w{{3,}}+"  # Reddit's forums and users
    f"|[a-zA-Z]{{1,12}}+[0-9]++(?:\\.[0-9]++)++[a-z]?{WORD_ENDS}"
    f"|[a-zA-Z](?:\\+\\+?|#)(?![{ALNUM}+#])"
    # Censored and stylized words, whose pieces would pass for short forms: f**k, b!tch, Ke$ha.
    f"|(?:[a-zA-Z]{{1,12}}+(?:\\*{{1,12}}+[a-z]|\\$(?![0-9])|@s{WORD_ENDS})|[a-zA-Z]{{1,4}}+\\*[*A-Z]"
    f"|(?![rRmM][tT]|[cC][cC]|w@){_CONSONANT}{{1,2}}+"
    f"(?:![a-z]|@[a-z]{{1,5}}+(?![{ALNUM}_@])|[!@#%&*]{{2,8}}+(?<![!@#])|##))[a-zA-Z*$]*+"
    # Words whose apostrophe was garbled on the way: donâ€™t.
    f"|[a-zA-Z]{{1,20}}+(?:{LOST}|{LOWER_LATIN}{CURRENCY}{SIGN}|&#[0-9]{{2,5}};)[a-zA-Z]++"
)
CODE_FROM_SYMBOL = (
    "</?[a-zA-Z][\\w-]{0,40}+/?>|\\{\\{?[a-zA-Z_][\\w.]{0,40}+\\}\\}?|\\([a-zA-Z]\\)"
    f"|(?<![{ALNUM}])(?:`[^`@#{SPACE}]{{1,80}}+`|__[a-z]{{1,40}}+__"
    f"|(?:~|\\.\\.?)/{_SEGMENT}(?:/{_SEGMENT})*+|/[\\w.-]{{1,64}}+(?:/{_SEGMENT})++)"
    f"|{CHUNK_STARTS}--[a-z]{{2,}}+(?:-[a-z]++)*+"
    f"|\\$[{LATIN}][{ALNUM}_$]*+(?:\\.[a-z]{{2,3}}+{WORD_ENDS})?+"
    # An escape that was escaped twice, or that stands for no character.
    "|&(?:amp|lt|gt|quot|nbsp|#[0-9]{1,8}+|#[xX][0-9a-fA-F]{1,8}+);"
    "|\\\\u[0-9a-fA-F]{4}"
)

# After 1, 2, 4 or 8, letters may spell a word (`2moro`, `4get`), unless they are one of these.
_UNIT_NAME = (
    "st|nd|rd|th|[ap]m|[kmgt]i?b|[kmg]?hz|[kmg]bps|[kcmn]m|[km]g|ml|ms|k?wh?|mah|mp[hg]?|kph|fps|px|lbs?|oz|ft"
    "|in|mi|yds?|pts?|pcs?|bn|mil|secs?|mins?|hrs?|wks?|mths?|yrs?|yo|ish|days|bit|[a-tv-z]"
    "|tb?sp|[mb]illion|second|minute|hour|week|month|year|mile|times|stars"
)
_QUANTITY = re.compile(
    f"(?:(?:[1248](?:{_UNIT_NAME})|(?:[0-9]{{2,}}+|[035679])[a-z]++|[0-9]++'[a-z]++)s?(?:-[a-z0-9]++)*+"
    "|[0-9]++(?:-[0-9]++)?+(?:-?[a-z]++)?-[a-z0-9-]++|[0-9]++[xv][0-9]++|x[0-9]++|(?:rm|rp|rs|usd)[0-9]{2,}+[km]?)"
)
# Digits that stand for sounds (`gr8`, `w84m`), letters (`n00b`) or a repeat (`hari2`) are few and far apart.
_SHORT_FORM = re.compile(
    "[1248]?(?:[a-z]++(?:8++[24]?|[24][14]?|00|33|[01357])(?=[a-z])){0,3}+"
    "(?:[a-z]++(?:8++|[1249]|(?<=[a-z]{3})[03])?)(?:[-'][a-z]++2?)*+"
)
_LABEL = re.compile("(?!B4|NE1)[A-Z]{1,2}[0-79]|[A-Z][0-9][A-Z][0-9]")


def kind_of_mix(mix: str) -> str:
    """Sorts a run of letters and digits into `unit`, `code`, or `word` if it could be a short form."""
    folded = mix.lower()
    if _QUANTITY.fullmatch(folded):
        return "unit"
    return "word" if _SHORT_FORM.fullmatch(folded) and not _LABEL.fullmatch(mix) else "code"
