"""Layer 2: code that spans white space, and so is more than a token.

Each pattern has bounded repeats, or stops where it could begin again, so a search is linear.
"""

import re
from collections.abc import Iterator

from unslang_filters.markup import NAME
from unslang_filters.patterns import Deferred

_COMMANDS = {
    "git": "add blame branch checkout cherry-pick clone commit config diff fetch init log merge mv "
    "pull push rebase remote reset restore revert rm stash status switch tag",
    "npm npx pnpm yarn pip pip3 conda apt apt-get brew cargo": "i ci init install uninstall",
    "docker podman kubectl": "apply build compose cp exec get logs ps pull push rm rmi run",
    "sudo": "apt apt-get chmod chown cp dnf make mv pacman rm su systemctl yum",
}
PROGRAMS = {program: verbs.split() for programs, verbs in _COMMANDS.items() for program in programs.split()}
"""Programs whose names are enough to tell a command, with what may follow each."""

_FLAG = "--?[a-zA-Z][\\w-]{0,40}+"
_COMMAND = "|".join(f"{program} (?:{'|'.join(verbs)})" for program, verbs in PROGRAMS.items())
_PACKAGE = "(?:(?<=install)|(?<= i)|(?<=checkout)) (?!(?:it|the|a|and|is|to)\\b)[a-z][\\w.-]{0,40}+(?<!\\.)"

_LESS, _MORE = "(?:<|&lt;)", "(?:>|&gt;)"
_STRING = "\"[^\"\\n]{0,200}+\"|'[^'\\n]{0,200}+'"
_PATH = f"{NAME}(?:\\.{NAME}){{0,8}}+"
_ATOM = (
    f"(?:{_STRING}|-?[0-9][0-9.]{{0,20}}+|{_PATH}(?:\\([^()\\n]{{0,80}}+\\)|\\[[^\\[\\]\\n]{{0,40}}+\\])?+)"
)
# Prose in brackets has words side by side, and arguments don't.
_CALL = f"{_PATH}\\((?:{_ATOM}(?:(?:, ?| ?[-+*/%=] ?){_ATOM}){{0,12}}+)?+\\)"
_PLAINLY_A_VALUE = (
    f"{_CALL}|{NAME}\\[[^\\[\\]\\n]{{0,40}}+\\]|[a-z]{{1,40}}+_\\w{{1,40}}+|\\[\\]|\\{{\\}}"
    f"|(?:True|False|None|null|nil)\\b|{_ATOM};(?!.)"
)
_IS_A_VARIABLE = "(?=[a-z_])"

_MARKED = (
    # A fence that opens a line and is never closed runs to the end, as in Markdown.
    "```(?s:.*?)```|(?m:^)```(?s:.*)|(?m:^)~~~\\w*+\\n(?s:.*?)\\n~~~",
    "(?<![\\w`])``(?!`)[^\\n]{1,300}?``(?!`)",
    # A backtick also serves as an apostrophe, and to open a quotation that an apostrophe closes.
    "(?<![\\w`])`(?!(?:em|cause|til|s|t|[0-9]{2}s?)\\s)[^`\\n]{1,500}+`(?![\\w`])",
    "(?i:\\[code(?:=\\w{1,20}+)?+\\](?s:(?!\\[/?code).)*+\\[/code\\])",
    f"{_LESS}(?P<tag>code|pre){_MORE}(?s:(?!{_LESS}/?(?P=tag){_MORE}).)*+{_LESS}/(?P=tag){_MORE}",
    f"{_LESS}[a-z]{{1,12}}+(?: [a-z-]{{1,30}}+=(?:{_STRING}|[\\w#%.-]{{1,80}}+)){{1,12}}+ ?/?{_MORE}",
)
_UNMARKED = (
    f"(?:(?<=    )|(?<=\\t)){_IS_A_VARIABLE}{_CALL}",
    f"(?:{_COMMAND})(?![\\w'-])(?:{_PACKAGE})?+(?: {_FLAG}){{0,8}}+",
    f"{_IS_A_VARIABLE}{_PATH} ?(?:===?|!==?|[-+*:]=) ?{_ATOM}(?![\\w'])",
    f"{_IS_A_VARIABLE}{_PATH} = (?:{_PLAINLY_A_VALUE})",
    f"[a-z]{{1,3}}+ = (?:{_STRING}|-?[0-9]{{1,20}}+(?:\\.[0-9]++)?+(?![\\w%]))",
    f"{_IS_A_VARIABLE}(?={_PATH}\\([^() \\n]{{1,80}}+ |{_PATH}\\(\\w{{0,40}}+\\)[:;]\\n){_CALL}",
)
_CODE = Deferred(f"{'|'.join(_MARKED)}|(?<![\\w.@#$/'-])(?P<unmarked>{'|'.join(_UNMARKED)})")
_rest_of_block = re.compile("(?:[:;]| ?\\{)?+[^\\n]{0,200}+(?:\\n{1,2}+(?: {2}|\\t|\\})[^\\n]*+)++").match
_is_a_header = re.compile("[ \\t]{0,40}+(?:for|while|if|def|class|with|try|function|fn)\\b").match
_STATEMENT_ENDS = (":\n", ";\n", " {\n", "):\n", ") {\n")
_LONGEST_LINE = 200

may_hold_code = re.compile("[`=]|~~~|\\w\\(|\\[(?i:code)|(?:<|&lt;)(?:code|pre)").search
"""Code that isn't a command of one of `PROGRAMS` has a chunk in which this finds something."""


def code_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each piece of code, in order."""
    done = 0
    while match := _CODE.compiled.search(text, done):
        start, end = match.span()
        if match["unmarked"]:
            line = text.rfind("\n", max(start - _LONGEST_LINE, 0), start) + 1
            is_a_statement = text.startswith(_STATEMENT_ENDS, end) or text.startswith(("    ", "\t"), line)
            if is_a_statement and done <= line and start - line < _LONGEST_LINE:
                if text.endswith((":\n", "{\n"), done, line) and text[line].isspace():
                    above = text.rfind("\n", max(line - _LONGEST_LINE, 0), line - 1) + 1
                    is_a_header = done <= above and _is_a_header(text, above, line)
                    line = above if is_a_header else line
                start = start - len(text[line:start].lstrip())
                end = block.end() if (block := _rest_of_block(text, end)) else end
        yield start, end
        done = end
