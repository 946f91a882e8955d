"""References to a value that is kept elsewhere, which may always be printed."""

import re

from prodgate.secrets.shapes import is_password_for_name, may_be_password

# Stands for each character of a reference, so that positions in the text stay the same.
BLANK = "\0"

_VARIABLE = r"[A-Z_][A-Z0-9_]{0,80}|[a-z_]{1,80}"
_REFERENCE = (
    r"\$?\{\{(?P<expression>[^{}]{0,300})\}\}"
    rf"|\$\{{(?:{_VARIABLE})(?::?\?[A-Za-z_ ]{{0,80}}|:?-)?\}}|\$\([A-Z][A-Z0-9_]{{0,80}}\)"
    r"|(?<![A-Za-z0-9])\$[A-Z_][A-Z0-9_]{0,80}(?![\w!#%^*])|\{env\.\w{1,80}\}"
    r"""|\{ ?env_var\(['"]\w{1,80}['"]\) ?\}"""
    r"|(?<![\w.])(?:secrets|vars)\.[A-Z][A-Z0-9_]{0,80}(?![\w!#%^*])"
)
# The names in an expression: `env_var('NAME'`, `secrets['NAME'` and `secrets.NAME`.
_NAME_IN_EXPRESSION = (
    r"""(?:var|env|get|secrets|vars|environ)[(\[] ?\\?(['"]{1,2})[\w.-]{1,100}\\?\1"""
    r"|\b(?:secrets|vars|env|inputs|matrix|github|steps|needs)\.[\w.-]{1,200}|''|\"\""
)
_LONE_NAME = r"(?<![\w.-])\w++(?![(.-])"


def blank_references(text: str) -> str:
    """The text with each reference blanked out, unless it holds a literal such as a default."""
    return re.sub(_REFERENCE, _blanked, text)


def is_only_references(text: str) -> bool:
    blanked = blank_references(text)
    return BLANK in blanked and bool(re.fullmatch(r"[\0\s{}$\"']*", blanked))


def _blanked(reference: re.Match[str]) -> str:
    expression = reference["expression"] or ""
    if any(map(is_password_for_name, re.findall(_LONE_NAME, expression))):
        return reference[0]
    rest = re.sub(_NAME_IN_EXPRESSION, " ", expression)
    has_literal = re.search(r"""['"]|\d{4}""", rest)
    if has_literal or any(map(may_be_password, re.split(r"[\s()|,=]+", rest))):
        return reference[0]
    return BLANK * len(reference[0])
