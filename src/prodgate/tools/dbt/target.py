"""Renders one target of profiles.yml, and replaces the aliases of its fields."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from prodgate import schema_validation
from prodgate.analysis.jinja import UNKNOWN, has_jinja
from prodgate.model import Computed, Duplicate, Fact, Fault, KeyPath, Node, Origin, Setting
from prodgate.schema_validation import Schema
from prodgate.secrets import names_a_secret
from prodgate.tools.dbt.adapters import ADAPTERS, SECRET_FIELDS, schema_of
from prodgate.tools.dbt.facts import SECRET_PREFIX, Flaw, Gap
from prodgate.tools.dbt.functions import Functions, is_jinja_fault
from prodgate.tools.dbt.rendering import Rendered, Renderer

# An empty one of these is never meant, if it comes from a variable.
_NEVER_EMPTY = frozenset({"host", "account", "user", "database", "schema", "password", "token"})


class Target(NamedTuple):
    """A rendered target. Its fields keep the origins of their templates."""

    name: str
    written: Node
    fields: Node
    schema: Schema | None  # None if the adapter is not known
    scalars: Mapping[Origin, Rendered]
    facts: Sequence[Fact]

    @property
    def adapter(self) -> str:
        return self.fields.at("type").text

    def with_defaults(self) -> dict[str, Node]:
        """The fields, with the default of each one that says where or how much is written."""
        fields = dict(self.fields.table)
        if self.schema is None:
            return fields
        defaults = schema_validation.defaults(self.schema, ("target",))
        for name in (*ADAPTERS[self.adapter].address, "threads"):
            if name not in fields and name in defaults:
                fields[name] = defaults[name]
        return fields

    def as_seen_by_templates(self, profile: str) -> dict[str, Any]:
        seen = Node(self.with_defaults()).to_python()
        if self.schema is not None:
            for alias, name in self.schema["x-aliases"].items():
                seen[alias] = seen.get(name, UNKNOWN)
        return {**seen, "name": self.name, "target_name": self.name, "profile_name": profile}


def render_target(name: str, written: Node, functions: Functions) -> Target:
    renderer = Renderer(functions)
    scalars: dict[Origin, Rendered] = {}

    def render(scalar: Node) -> Node:
        if scalar is written.get("type"):
            # Without its default, a `type` that comes from a variable could never be checked.
            type_renderer = Renderer(functions._replace(uses_defaults=True))
            scalars[scalar.origin] = _render_scalar(scalar, type_renderer)
        else:
            scalars[scalar.origin] = _render_scalar(scalar, renderer)
        return scalars[scalar.origin].node

    fields = written.mapped(render)
    facts = [fact for rendered in scalars.values() for fact in rendered.facts]
    adapter = fields.at("type").text
    if adapter not in ADAPTERS:
        return Target(name, written, fields, None, scalars, facts)
    schema = schema_of(adapter, fields)
    renamed: dict[str, Node] = {}
    for key, node in fields.table.items():
        field = schema["x-aliases"].get(key, key)
        if field in renamed:
            facts.append(Duplicate(field, node.origin.of_name, renamed[field].origin))
        renamed[field] = node
    return Target(name, written, Node(renamed, fields.origin), schema, scalars, facts)


def _render_scalar(written: Node, renderer: Renderer) -> Rendered:
    if not has_jinja(written.text) and "env_var(" not in written.text:
        return renderer.render(written)
    key = written.origin.key
    rendered = renderer.render(written, is_secret=key[-1] in SECRET_FIELDS or names_a_secret(key))
    facts = list(rendered.facts)
    if "password" in key and any(map(is_jinja_fault, facts)):
        # dbt keeps a password that is no valid template as it is written.
        return Rendered(written, is_text=True)
    if "env_var(" in rendered.node.text and not rendered.variables:
        facts.append(Fault(Flaw.UNRENDERED_CALL, written.origin))
    if rendered.is_opaque:
        facts.append(Computed(str(key[-1]), written.origin, detail=Gap.VALUE))
    return rendered._replace(facts=facts)


def resolved_values(target: Target, functions: Functions) -> Node:
    """The fields as `show` gives them. A value that is one variable has that variable's origin."""

    def located(node: Node) -> Node:
        rendered = target.scalars.get(node.origin)
        if rendered is None or len(rendered.variables) != 1 or node.unseen:
            return node
        variable = functions.variables.get(rendered.variables[0], node.origin)
        if variable is None or str(variable.value) != str(node.value):
            return node
        if not str(node.value).strip():
            return Node(node.value, variable.origin)  # so that the message names the variable
        return Node(node.value, variable.origin._replace(key=node.origin.key))

    name = Node(target.name, target.written.origin.of_name._replace(key=("target", "name")))
    fields = Node(target.with_defaults(), target.fields.origin).mapped(located)
    return Node({**fields.table, "name": name}, fields.origin)


def settings(target: Target, values: Node, *, is_in_use: bool) -> Iterator[Setting]:
    """The values that the adapter takes. It drops those under unknown keys."""
    for field, written in target.fields.table.items():
        is_used = target.schema is None or field in target.schema["properties"]
        holds_secret = _reads_secret(target.scalars.get(written.origin))
        if not is_used and not holds_secret:
            continue
        for path, rendered_node, node in _scalars((field,), written, values.at(field)):
            rendered = target.scalars.get(rendered_node.origin)
            is_secret = holds_secret or path[-1] in SECRET_FIELDS or _reads_secret(rendered)
            from_variable = rendered is not None and bool(rendered.variables)
            is_required = is_in_use and from_variable and field in _NEVER_EMPTY
            yield Setting(("target", *path), node, is_secret, is_required)


def settings_from_variables(target: Target, values: Node) -> Iterator[Setting]:
    """The settings, without those that profiles.yml writes out in full."""
    written_out = {origin for origin, rendered in target.scalars.items() if not rendered.variables}
    for setting in settings(target, values, is_in_use=True):
        if setting.node.origin not in written_out:
            yield setting


def _scalars(path: KeyPath, written: Node, resolved: Node) -> Iterator[tuple[KeyPath, Node, Node]]:
    """The scalars of two trees of one shape, side by side."""
    if not isinstance(written.value, dict | list):
        yield path, written, resolved
    for key in [*written.table, *range(len(written.items))]:
        yield from _scalars((*path, key), written.child(key), resolved.child(key))


def _reads_secret(rendered: Rendered | None) -> bool:
    if rendered is None:
        return False
    for name in rendered.variables:
        if name.startswith(SECRET_PREFIX) or names_a_secret((name,)):
            return True
    return False
