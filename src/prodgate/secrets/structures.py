"""Finds the named parts of a value: a URL's password, the pairs of a DSN, a header, a command's options.

Patterns are text, compiled on first use. Every repetition is bounded, so matching takes linear time.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote


class Part(NamedTuple):
    """A value inside a value. A `loose` one follows a colon or a space, so it may be prose or code."""

    key: str
    text: str
    loose: bool = False


_QUOTED = r"""\\?"[^"\n]{0,500}"|'[^'\n]{0,500}'"""
_USER_INFO = r"://([^\s:/@?#]{0,200})(?::([^\s]{0,300}?))?@(?=([\w.\[\]:,${}%<>-]{0,200})(?:[/?#;\s'\"]|$))"
_LOGIN = (
    r"jdbc:oracle:\w{1,9}:[\w$]{1,60}/([^\s@]{1,200})@|^[\w.-]{1,60}:(\S{1,200})@(?:tcp\(|unix\(|[\w-]{1,60}\.[\w.-]{1,200}[:/])"
    r"|\s(?:-u|--user)[ =]?['\"]?[\w.@-]{0,80}:([^\s'\"]{1,200})|\b(?:mysql\w{0,6}|mariadb) [^\n]{0,200}?(?<= )-p(\S{1,200})"
    r"|\b(?:sshpass -p|redis-cli [^\n]{0,200}?-a|(?:sqlcmd|bcp) [^\n]{0,200}?-P|docker login [^\n]{0,200}?-p) ?(\S{1,200})"
    r"|\b(?:sqlplus|sqlldr|expdp|impdp) (?:-\w{1,9} )?(?:userid=)?\w{1,60}/([^\s@]{1,200})"
    rf"|(?i:identified by) ({_QUOTED})"
)
_PAIR = (
    r"""(?<![\w.-])([\w.-]{1,80})(?:\\?["'])?(?:( ?=>? ?)|(: ?)| )"""
    rf"""(?=({_QUOTED}|\{{[^{{}}\n]{{1,200}}\}}(?=;|$)|[^\s;&"']{{1,500}}))"""
)
_SCHEME = r"(?i)\b(?:bearer|basic|token|apikey|api-key|ssws|bot|oauth|splunk)[ \t]{1,3}([\w+/=.~:-]{8,500})"
_HOOK = r"(?i)https?://[^\s]{0,200}?(?:hook|/services/|/bot\d|/trigger|/ping/|hc-ping)[^\s?]{0,400}"
_DEFAULT = (
    r"\$\{(?:(?:oc\.)?env:)?([\w.]{1,80})(?::?[-=]|:(?![?+])|, ?)([^{}]{1,300})\}"
    r"""|\{\{[^{}]{0,40}?\(\s?['"]([\w.]{1,80})['"], ?(?:default ?= ?)?['"]([^'"]{1,300})['"]\s?\)[^{}]{0,40}\}\}"""
    r"""|\{\{ ?([^{}|]{1,100}?) ?(?:\| ?(?:default|d) ?\(?|\|\| ?| or )['"]([^'"]{1,300})['"][^{}]{0,40}\}\}"""
)
_LOCAL_HOSTS = ("localhost", "127.0.0.1")


def defaults(text: str) -> Iterator[Part]:
    """The literal default inside each variable reference, under the variable's name."""
    for match in re.finditer(_DEFAULT, text):
        yield Part(*_default(match))


def with_defaults(text: str) -> str:
    """The text as it would be if no variable were set."""
    return re.sub(_DEFAULT, lambda match: _default(match)[1], text)


def _default(match: re.Match[str]) -> tuple[str, str]:
    name, literal = filter(None, match.groups())
    return name, literal


def parts(text: str) -> Iterator[Part]:
    if "@" in text:
        yield from _user_info(text)
    if " " in text or "@" in text:
        for match in re.finditer(_LOGIN, text):
            yield Part("password", match[match.lastindex or 1].strip("'\""))
    if " " in text:
        yield from (Part("auth", match[1]) for match in re.finditer(_SCHEME, text))
    if "=" in text or " " in text or re.search(r":(?!//)", text):
        yield from _pairs(text)


def _user_info(text: str) -> Iterator[Part]:
    for match in re.finditer(_USER_INFO, text):
        user, password, host = match.groups()
        if not password or password == "x-oauth-basic":
            if text[: match.start()].endswith(("http", "https")):
                yield Part("auth", user)
        elif not re.match(r"\d{1,5}[/?;]", password) and not (password == user and host.startswith(_LOCAL_HOSTS)):
            yield Part("password", unquote(password))


def _pairs(text: str) -> Iterator[Part]:
    for match in re.finditer(_PAIR, text):
        key, equals, colon, value = match.groups()
        in_quotes = value[0] in "\\\"'"
        if value.startswith("{") and not re.fullmatch(r"\{[a-z_.]+\}|\{[A-Z_.]+\}|\{env\..*", value):
            value = value[1:].removesuffix("}") if value.endswith("}") else value
        in_query = text[match.start() - 1 : match.start()] in ("?", "&")
        if equals or colon or in_quotes or key.startswith("--"):
            key = "auth" if in_query and key == "code" else key
            written_out = in_quotes or equals == "=" or key.startswith("--")
            yield Part(key, value.strip("\\\"'") if in_quotes else unquote(value.rstrip(",)")), not written_out)


def hook_path(text: str, is_hook: bool) -> str:
    """The path of a webhook's address, which is its credential."""
    match = re.match(r"https?://[^\s?]{0,600}", text) if is_hook else re.search(_HOOK, text)
    return match[0].split("/", 3)[-1] if match and match[0].count("/") > 2 else ""
