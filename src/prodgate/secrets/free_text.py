"""Finds what must not be printed in a command, a template, an address or a line of any file.

Patterns are text, compiled on first use, because a run without findings needs none of them.
"""

import re
from collections.abc import Iterable, Iterator

from prodgate.model import Span
from prodgate.secrets import structures
from prodgate.secrets.keys import KeyStrength, is_harmless, resembles_secret, strength
from prodgate.secrets.logins import logins_in
from prodgate.secrets.references import blank_references
from prodgate.secrets.shapes import is_plain_word, may_be_password

MASK = "********"

_WORD = r"""[^\s"'`,;=()\[\]{}<>|\\\0]+"""
_NAME_AND_SEPARATOR = (
    r"""(?<![\w.-])(?P<name>[\w.-]{1,80})"""
    r"""(?P<separator>(?:\\?["']\]?)?[ \t]{0,20}(?::?=>?|:-|:(?!//))"""
    r"""(?:\s{1,80}(?:[|>]-?\s{1,80})?)?"""
    r"""|\\?["'], ?(?:default ?= ?)?|[ \t]{1,20}(?:\\\n\s{0,80})?)"""
)
_QUOTED = r'''(?s)"""(.*?)(?:"""|\Z)|\\"(.*?)(?:\\"|\Z)|"((?:\\.|[^"\\])*)|'([^']*)'''
_USER_IS_A_NAME = ("abfs", "abfss", "wasb", "wasbs", "ssh")
_AUTHORIZATION_SCHEMES = ("bearer", "basic")
# Short options that take a login in some commands.
_LOGIN_OPTIONS = ("-p", "-P", "-u", "-a", "-w", "-k", "-t")
# In each, the only group is a password or a token that no key names.
_UNNAMED_SECRETS = (
    r"""://[^\s:/\[]{0,200}:(?![\d\0]+(?:[/?;,\s"']|$))([^\s"'@]{1,400})(?![^\s"'])""",
    r"(?:^|\s)# (?!prodgate:)([^\n]{1,400})",  # a comment in a script
    r":(?!//)(\S{1,400})@",
    r"://[^\s?#]{0,400}[?#]([^\s=&\"']{1,400})(?![^\s&\"'])",
    r"(?i)\bidentified\s+by\s+([^\n;]{1,400})",
    r"(?i)crypt\w{0,9}\(([^\n]{1,400})",
    r"""(?i)\b(?:echo|printf) (?:-n |["']?%s["']? )?["']?([^\n=|>]{1,200}?)["']? ?[|>]"""
    r"[^\n]{0,200}(?:passw|secret|token|login|key)",
)


def unsafe_spans(text: str, *, expected: bool = False) -> list[Span]:
    """The parts of a text that are not known to be harmless, in order and apart.

    If the text is `expected` to be ordinary, a word only has to look unlike a password.
    """
    blanked = blank_references(text)
    spans = [*_named_secrets(blanked), *_unnamed_secrets(blanked), *_known_forms(text)]
    spans = [span for span in spans if _has_literal(blanked[span[0] : span[1]])]
    return _merged([*spans, *_odd_words(blanked, expected=expected)])


def mask_spans(text: str, spans: Iterable[Span]) -> str:
    pieces = []
    position = 0
    for start, end in _merged(spans):
        pieces += [text[position:start], MASK]
        position = end
    return "".join([*pieces, text[position:]])


def may_label_secret(label: str) -> bool:
    """Whether the word that follows this one in a list or a command may be a secret."""
    if label in _LOGIN_OPTIONS or label == "--user":
        return True
    return bool(strength((label,))) or resembles_secret(label)


def _odd_words(text: str, *, expected: bool) -> Iterator[Span]:
    for word in re.finditer(_WORD, text):
        is_key = text.startswith(("=", "("), word.end()) or word[0].endswith(":")
        if expected or is_key or _follows_harmless_key(text, word.start()):
            is_odd = may_be_password(word[0].removeprefix("$"))
        else:
            is_odd = not is_plain_word(re.sub(r"^\$(?=[a-z_]+$|\d$)", "", word[0]))
        if is_odd:
            yield word.span()


def _follows_harmless_key(text: str, offset: int) -> bool:
    before = text[max(offset - 80, 0) : offset]
    key = re.search(r"""(?:(--[\w-]+) |(\w+)["']?(?: ?= ?|[:,] ))["']?$""", before)
    return key is not None and is_harmless((key[1] or key[2],))


def _named_secrets(text: str) -> Iterator[Span]:
    """The values after a name that may be a secret's: `KEY=X`, `key: X` and `--key X`."""
    for match in re.finditer(_NAME_AND_SEPARATOR, text):
        in_query = text.endswith(("?", "&"), 0, match.start()) and match["separator"] == "="
        if in_query and not is_harmless((match["name"],)):
            query_value = re.match(r"""[^\s&"']*""", text[match.end() :])
            if query_value and not query_value[0].isdigit():
                yield match.end(), match.end() + query_value.end()
        if _introduces_secret(match["name"], match["separator"]):
            yield _value_span(text, match)


def _introduces_secret(name: str, separator: str) -> bool:
    if name in _LOGIN_OPTIONS or is_harmless((name,)):
        return False
    level = strength((name,))
    if separator.strip(" \t\n\\") or name.startswith("--"):
        return bool(level) or resembles_secret(name)
    # Only a space follows, so the name may as well be a word of a sentence.
    if name.lower() in _AUTHORIZATION_SCHEMES or resembles_secret(name):
        return True
    return level >= KeyStrength.TOKEN or (bool(level) and name.isupper())


def _value_span(text: str, name: re.Match[str]) -> Span:
    start = name.end()
    if quoted := re.compile(_QUOTED).match(text, start):
        return quoted.span(quoted.lastindex or 0)
    rest = text[start:].partition("\n")[0]
    is_option = name["name"].startswith("--")
    is_next_option = name["separator"].isspace() and re.match(r"--|-[a-z] ", rest)
    if rest.startswith("$(") or is_next_option:
        return start, start
    # In a shell a value ends at a space. Elsewhere it may be a phrase.
    if name["separator"] in ("=", ":-") or is_option or rest.startswith("\0"):
        rest = re.split(r"(?<!\\)\s", rest)[0]
    return start, start + len(rest.rstrip("\"' \\"))


def _unnamed_secrets(text: str) -> Iterator[Span]:
    for pattern in _UNNAMED_SECRETS:
        for match in re.finditer(pattern, text):
            yield match.span(1)
    for readings in logins_in(text):
        for login in readings:
            if "/" in login.user or (login.password and "[" in login.user):
                continue
            if login.password:
                yield login.password_span
            elif not login.scheme.endswith(_USER_IS_A_NAME):
                yield login.span


def _known_forms(text: str) -> Iterator[Span]:
    """The secrets in the forms that the detector knows, such as `mysql -pX`."""
    for part in [*structures.command_logins(text), *structures.defaults(text)]:
        if strength((part.key,)):
            for found in re.finditer(re.escape(part.text), text):
                yield found.span()


def _has_literal(blanked: str) -> bool:
    return bool(re.search(r"""[^\0\s"'\\{}$;,)]""", blanked))


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
