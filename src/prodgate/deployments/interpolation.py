"""Fills `$NAME` and `${NAME:-default}` into text, as shells, Docker, Compose and GitLab do."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from prodgate.deployments.text import COMPUTED, EMPTY, Text

# Gives None for a variable that is certainly not set.
Lookup = Callable[[str], Text | None]

# Braces nest up to four deep.
_BRACED = r"\$\{(?P<braced>" + r"(?:[^{}]|\{" * 3 + r"[^{}]*+" + r"\})*+" * 3 + r")\}"
_REFERENCE = rf"\$(?P<bare>[A-Za-z_]\w*)|{_BRACED}"
_SUBSTITUTION = r"\$\((?:[^()]|\([^()]*\))*+\)|`[^`]*`"
_WORD = r"""(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*+"|'[^']*+')++"""
_QUOTED_OR_NOT = r""""(?:[^"\\]|\\.)*+"|'[^']*+'|(?:[^"'\\]|\\.)++"""
_MAX_TRIMMED = 500
_ESCAPES = {"n": "\n", "t": "\t", "r": "", "\\": "\\", '"': '"', "'": "'"}


def expand_escapes(text: Text) -> Text:
    """Text with its backslash escapes filled in, as by `printf`."""
    return text.substitute(r"\\(.)", lambda match: Text.plain(_ESCAPES.get(match[1], match[0])))


def expand_braces(inside: Text, lookup: Lookup, *, in_shell: bool = True) -> Text:
    """The value of `${inside}`. Outside a shell, a default keeps its quotes."""
    trimming = re.fullmatch(r"(\w+)(##?|%%?)([\w./*=:-]+)", inside.value)
    if trimming:
        return _trimmed(lookup(trimming[1]) or EMPTY, trimming[2], trimming[3])
    match = re.match(r"(\w+|[@*])(?:$|(:?[-=+?]))", inside.value)
    if match is None:
        return COMPUTED
    value, operator = lookup(match[1]), match[2]
    if operator is None or operator.endswith("?"):
        return value or EMPTY
    if value is not None and not value.is_known:
        if operator.endswith("+"):
            return COMPUTED
        return value
    is_set = value is not None and (bool(value.value) or not operator.startswith(":"))
    if is_set == operator.endswith("+"):
        if not in_shell:
            return interpolate(inside.slice(match.end()), lookup)
        return unquote(inside.slice(match.end()), lookup)
    return value or EMPTY


def _trimmed(value: Text, operator: str, pattern: str) -> Text:
    """A value without the start (`#`) or the end (`%`) that matches. Doubled, they take most."""
    text = value.value
    if not value.is_known or len(text) > _MAX_TRIMMED:
        return COMPUTED
    cuts = list(range(len(text) + 1))
    if operator in ("##", "%"):
        cuts.reverse()
    for cut in cuts:
        if operator.startswith("#") and fnmatchcase(text[:cut], pattern):
            return value.slice(cut)
        if operator.startswith("%") and fnmatchcase(text[cut:], pattern):
            return value.slice(0, cut)
    return value


def interpolate(text: Text, lookup: Lookup) -> Text:
    """Text of a Compose or GitLab file, where `$$` is a dollar sign."""
    return _fill(text, lookup, rf"\$(?P<escaped>\$)|{_REFERENCE}|\$\{{", in_shell=False)


def unquote(word: Text, lookup: Lookup | None = None) -> Text:
    """A word without its quotes. With a `lookup`, variables outside single quotes are filled."""
    pattern = r"\\(?P<escaped>.)"
    if lookup:
        pattern += f"|{_REFERENCE}|{_SUBSTITUTION}"
    parts = []
    for part in word.split(_QUOTED_OR_NOT):
        quote = part.value[0]
        if quote in "\"'":
            part = part.slice(1, len(part.value) - 1)
        if quote != "'":
            part = _fill(part, lookup or (lambda name: None), pattern)
        parts.append(part)
    return Text.join(parts)


def split_words(text: Text, lookup: Lookup | None = None) -> list[Text]:
    """The words of a command that no shell reads, such as Compose's `command`."""
    return [unquote(word, lookup) for word in text.split(_WORD)]


def _fill(text: Text, lookup: Lookup, pattern: str, *, in_shell: bool = True) -> Text:
    def replace(match: re.Match[str]) -> Text:
        if match.lastgroup == "escaped":
            return Text.plain(match["escaped"])
        if match.lastgroup == "bare":
            return lookup(match["bare"]) or EMPTY
        if match.lastgroup == "braced":
            return expand_braces(text.slice(*match.span("braced")), lookup, in_shell=in_shell)
        return COMPUTED

    return text.substitute(pattern, replace)
