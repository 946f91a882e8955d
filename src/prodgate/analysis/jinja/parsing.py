"""Parses templates with jinja2."""

from functools import cache, lru_cache

import jinja2
from jinja2 import nodes
from jinja2.ext import Extension
from jinja2.parser import Parser

from prodgate.analysis.jinja.context import Syntax
from prodgate.analysis.jinja.results import InvalidTemplate
from prodgate.analysis.jinja.template import Position, Template


def parse(template: Template, syntax: Syntax) -> nodes.Template | InvalidTemplate:
    try:
        return _parse_text(template.text, syntax)
    except (jinja2.TemplateSyntaxError, ValueError) as error:
        position = Position(template, getattr(error, "lineno", 1))
        return InvalidTemplate(position.origin_of("{"))
    except RecursionError:
        return InvalidTemplate(template.origin, too_deep=True)


def dotted_name(node: nodes.Node) -> str:
    """`a.b.c` for `a.b['c']`. It is empty for any other kind of expression."""
    match node:
        case nodes.Name():
            return node.name
        case nodes.Getattr(attr=key) | nodes.Getitem(arg=nodes.Const(value=str(key))):
            owner = dotted_name(node.node)
            if owner:
                return f"{owner}.{key}"
    return ""


# Each run of a project asks for the same templates in the same order, so all of them must fit.
@lru_cache(maxsize=1024)
def _parse_text(text: str, syntax: Syntax) -> nodes.Template:
    return _environment(syntax).parse(text)


@cache
def _environment(syntax: Syntax) -> jinja2.Environment:
    class ToolTags(Extension):
        tags = {*syntax.block_tags, *syntax.definition_tags}  # noqa: RUF012

        def parse(self, parser: Parser) -> list[nodes.Node]:
            tag = next(parser.stream).value
            while not parser.stream.current.test_any("block_end", "eof"):
                next(parser.stream)
            body = parser.parse_statements((f"name:end{tag}",), drop_needle=True)
            if tag in syntax.block_tags:
                return body
            return []

    prefixes = dict(syntax.macro_tags)

    class MacroTags(Extension):
        tags = set(prefixes)  # noqa: RUF012

        def parse(self, parser: Parser) -> nodes.Macro:
            tag = next(parser.stream)
            macro = nodes.Macro(lineno=tag.lineno)
            macro.name = prefixes[tag.value] + parser.parse_assign_target(name_only=True).name
            parser.parse_signature(macro)
            macro.body = parser.parse_statements((f"name:end{tag.value}",), drop_needle=True)
            return macro

    return jinja2.Environment(extensions=[*syntax.extensions, ToolTags, MacroTags])
