"""Layer 2: patterns for the markup of chats and forums, and for code without spaces, over a text's shape."""

from unslang_filters.shapes import ALNUM, CHUNK_STARTS, SPACE

CUSTOM_EMOJI = "<a?:\\w{1,64}+:[0-9]{1,24}+>"
"""Discord's."""

_BBCODE_TAG = (
    "(?i:[bius*]|url|img|quote|code|colou?r|size|font|spoiler|list|li|center|left|right|indent|sub|sup"
    "|table|t[dhr]|h[1-6r]|email|video|media|youtube|user|attach)"
)
MARKUP = (
    # Discord's and Slack's channels, roles, commands and times, and the label that may end one.
    "<(?:#[0-9A-Z]{1,24}+|@[!&][0-9]{1,24}+|![a-z]{1,12}+(?:\\^\\w{1,24}+)?+)(?:\\|[\\w@.-]{1,80}+)?+>"
    "|<(?:t:-?[0-9]{1,12}+(?::[a-zA-Z])?+|/[\\w-]{1,32}+:[0-9]{1,24}+)>|\\|[\\w.-]{1,80}+>"
    f"|\\[/?{_BBCODE_TAG}(?:\\]|=[^\\]/@{SPACE}]{{0,80}}+\\]|=)"
    f"|{CHUNK_STARTS}[/!][a-zA-Z][\\w-]{{0,40}}+(?![{ALNUM}/]|['@.]\\w)"  # `/roll`, `!help`
    f"|\\([a-zA-Z][a-z]{{0,6}}+-?\\)[a-z]{{2,}}+(?![{ALNUM}])"  # `(dis)advantages`
    "|\\$\\{[\\w.]{1,40}+\\}"
)

NAME = "[a-zA-Z_]\\w{0,63}+"
_ARGUMENTS = "(?:[\\w.,=*+\"'\\[\\]-]|\\([\\w.,\"']{0,80}+\\)){0,80}+"
EXPRESSION = (
    # `friend(s)` and `child(ren)` are words, and `you(the one who` goes on as prose.
    f"(?:(?=[a-z_])|(?={NAME}\\.[a-zA-Z]{{2}})){NAME}(?:(?:\\.|::|->){NAME}){{0,8}}+"
    f"(?:\\((?!(?:e?s|ies|ren|ed|ing|ish)\\)){_ARGUMENTS}\\)|\\[(?:-?[0-9:]{{1,8}}+|[a-z_\"']{{3,32}}+|[ijknx])\\])"
    f"(?:\\.{NAME}\\({_ARGUMENTS}\\)){{0,8}}+(?![{ALNUM}])"
    f"|{NAME}(?:::{NAME}){{1,8}}+"
    f"|[a-z]{{1,4}}+[-+!=]?=\\w{{1,64}}+(?:\\.\\w{{1,64}}+)?+(?:&{NAME}=[\\w.]{{1,64}}+)*+(?![{ALNUM}'@#])"
    f"|{CHUNK_STARTS}--[a-z][a-z-]{{1,40}}+=[\\w.,/-]{{1,80}}+"
)
