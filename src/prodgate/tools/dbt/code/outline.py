"""What the text of a template shows without parsing: its calls, its links and its configs."""

import ast
import re
from functools import cached_property
from typing import Any, NamedTuple

from prodgate.analysis.jinja import UNKNOWN
from prodgate.analysis.python import Module
from prodgate.model import Origin

_TEXT = r"""'[^'\\]*+(?:\\.[^'\\]*+)*+'|"[^"\\]*+(?:\\.[^"\\]*+)*+\""""
_TABLE = rf"""\{{(?:[^'"{{}}]++|{_TEXT})*+\}}"""
_TABLES = rf"""\{{(?:[^'"{{}}]++|{_TEXT}|{_TABLE})*+\}}"""
# A tag does not end inside a text or a table.
_TAG = re.compile(
    rf"""\{{\{{(?:[^'"{{}}]++|{_TEXT}|{_TABLES}|(?!\}}\}}).)*+(?:\}}\}})?"""
    rf"""|\{{%(?:[^'"%]++|{_TEXT}|(?!%\}}).)*+(?:%\}})?""",
    re.DOTALL,
)
_NAME = r"""\s*+["']([^"'\\\n]++)["']\s*+"""
_LINK = re.compile(
    rf"(ref|source)\s*+\((?:{_NAME},)?{_NAME}"
    r"""(?:,\s*+(?:v|version)\s*+=\s*+["']?((?<=["'])[\w.]++|[\d.]++)["']?\s*+)?\)"""
)
_LINK_CALL = re.compile(r"\b(?:ref|source)\s*+\(")
_UNQUOTED_REF = re.compile(r"ref(?<!\wref)\(\s*+([A-Za-z_]\w*+)\s*+\)")
_REVERSED_CALL = re.compile(r"\(\s*+([\w.]++)")
_REVERSED_KEYWORD = re.compile(r"=\s*+(\w++)")
_BOUND_NAME = re.compile(r"(?:macro|test)\s++(\w++)|(?<![\w.])(\w++)(?!\s*+[.(])")
_DISPATCH = re.compile(r"""dispatch\s*+\(\s*+(?:macro_name\s*+=\s*+)?["'](\w++)""")
_BLOCK = re.compile(r"\{%[-+]?\s*+(?:if|for|macro|raw)\b")
_CONFIG = re.compile(r"config\s*+\(")
_FIRST_KEYWORD = re.compile(r"\s*+(?:\w++\s*+=|\))")
_WORD = r"""(?:'[\w +.:/-]*+'|"[\w +.:/-]*+")"""
_CONFIG_TOKEN = re.compile(
    rf"\b(\w++)\s*+=(?!=)\s*+(?:({_WORD}|\[(?:[\s,]|{_WORD})*+\]|[Tt]rue|[Ff]alse)(?=\s*+[,)]))?"
    rf"|{_TEXT}|([()*])",
    re.DOTALL,
)


class Link(NamedTuple):
    """A call of `ref` or `source`."""

    function: str
    owner: str  # the source, or the package if `ref` names one
    name: str
    version: str = ""
    origin: Origin = Origin()


def tags_in(text: str) -> list[str]:
    return _TAG.findall(text)


def links_in(text: str) -> list[Link]:
    """The calls whose arguments are written out."""
    links = []
    for call in _LINK.finditer(text):
        before = text[call.start() - 1 : call.start()]
        if before != "_" and not before.isalnum():
            function, owner, name, version = call.groups("")
            links.append(Link(function, owner, name, version))
    return links


class Outline:
    """`code` is the Jinja tags of a file or a macro, without the SQL between them."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.dotted_calls = _calls_in(code)

    @cached_property
    def calls(self) -> frozenset[str]:
        """The last name of each call. `__NAME` stands for a call through `adapter.dispatch`."""
        names = {name.rpartition(".")[2] for name in self.dotted_calls}
        if "dispatch" in names:
            names.update(f"__{name}" for name in _DISPATCH.findall(self.code))
        return frozenset(names)

    @cached_property
    def links(self) -> list[Link]:
        return links_in(self.code)

    @property
    def has_plain_links(self) -> bool:
        """Whether `links` has every call of `ref` and `source`, and each is sure to be made."""
        if _BLOCK.search(self.code) or re.search(r"\b(?:if|or|and)\b", self.code):
            return self.calls.isdisjoint(("ref", "source"))
        return len(self.links) == len(_LINK_CALL.findall(self.code))

    def unquoted_refs(self) -> list[str]:
        """The names that stand nowhere but in a `ref`, and there without quotes."""
        calls = _UNQUOTED_REF.finditer(self.code)
        return [call[1] for call in calls if self.code.count(call[1]) == self.code.count(call[0])]

    @cached_property
    def may_hide_keywords(self) -> bool:
        """Whether `config` is given a table that is built elsewhere."""
        if "config" not in self.dotted_calls:
            return False
        if self.code.count("(") != self.code.count(")"):
            return True
        return re.search(r"\*\*|config\s*+\(\s*+[\w.]++\s*+[^=]", self.code) is not None

    @cached_property
    def free_calls(self) -> set[str]:
        """The calls that stand outside quotes, and whose first name is never given a value."""
        code = self._unquoted()
        bound = {macro or other for macro, other in _BOUND_NAME.findall(code)}
        return {call for call in _calls_in(code) if call.partition(".")[0] not in bound}

    def _unquoted(self) -> str:
        """The code without its texts, except for those that are templates, as hooks are."""

        def blank(text: re.Match[str]) -> str:
            if "{{" in text[0]:
                return " ".join(re.findall(r"\{\{-?\s*+([\w.]++\s*+\()", text[0]))
            return "''"

        return re.sub(_TEXT, blank, self.code, flags=re.DOTALL)

    def keywords(self) -> list[str]:
        """Each word before a `=`. It is much quicker than `configs`, and has all its keywords."""
        return [word[::-1] for word in _REVERSED_KEYWORD.findall(self.code[::-1])]

    @cached_property
    def configs(self) -> list[tuple[str, str]] | None:
        """The keywords of `config`, each with its literal if it has one. None if hidden."""
        if "config" not in self.dotted_calls:
            return []
        call, *others = _CONFIG.finditer(self.code)
        is_lone_call = self.code[: call.start()].rstrip("- \t\n").endswith(("{{", "\0"))
        if others or not is_lone_call or _BLOCK.search(self.code, 0, call.start()):
            return None
        if not _FIRST_KEYWORD.match(self.code, call.end()):
            return None
        configs = []
        depth = 1
        for token in _CONFIG_TOKEN.finditer(self.code, call.end()):
            keyword, literal, sign = token.groups("")
            if keyword and depth == 1:
                configs.append((keyword, literal))
            elif sign == "*" and depth == 1:
                return None
            elif sign == "(":
                depth += 1
            elif sign == ")":
                depth -= 1
                if not depth:
                    return configs
        return None


def python_outline(module: Module | None) -> Outline:
    """A Python model calls the same functions on `dbt`. A null stands where `{{` would."""
    code = ""
    for call in module.calls if module else ():
        match call.node:
            case ast.Call(ast.Attribute(ast.Name("dbt"), "ref" | "source" | "config")):
                code += "\0" + ast.unparse(call.node).removeprefix("dbt.")
    return Outline(code)


def _calls_in(code: str) -> frozenset[str]:
    """Searching backwards from each parenthesis is several times as fast as trying each word."""
    return frozenset(name[::-1] for name in set(_REVERSED_CALL.findall(code[::-1])))


def value_of(literal: str) -> Any:
    if not literal:
        return UNKNOWN
    if literal.startswith("["):
        return [word[1:-1] for word in re.findall(_WORD, literal)]
    if literal.startswith(("'", '"')):
        return literal[1:-1]
    return literal.lower() == "true"
