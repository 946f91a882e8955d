"""What SAYN would meet in rendering the templates of one task."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from prodgate.analysis import jinja
from prodgate.analysis.jinja import NameKind, Template
from prodgate.documents import Format
from prodgate.model import Computed, Fact, Node, Origin, Reference, Unreadable, Unseen, closest
from prodgate.tools.sayn.facts import Referent, Unknowable
from prodgate.workspace import ConfigFile, ProjectFiles

_REFERENTS = {
    NameKind.VARIABLE: Referent.PARAMETER,
    NameKind.KEY: Referent.TEMPLATE_KEY,
    NameKind.FILTER: Referent.TEMPLATE_FILTER,
    NameKind.IMPORT: Referent.TEMPLATE_IMPORT,
}


class TableUse(NamedTuple):
    """A table that a task reads or writes."""

    name: Node
    writes: bool
    certain: bool = True  # whether the task surely uses just this table


class RenderResult(NamedTuple):
    """The outcome of rendering some properties or a SQL file."""

    value: Node
    faults: Sequence[Fact] = ()
    evaluations: Sequence[jinja.Evaluation] = ()

    def calls(self) -> Iterator[jinja.Call]:
        for evaluation in self.evaluations:
            yield from evaluation.calls


def render_properties(files: ProjectFiles, node: Node, names: Mapping[str, object]) -> RenderResult:
    """Some properties with their text rendered. Text that only Jinja could tell is unseen."""
    evaluations = []

    def render(scalar: Node) -> Node:
        if not jinja.has_jinja(scalar.text):
            return scalar
        evaluation = _evaluate(files, Template(scalar.text, scalar.origin), names)
        evaluations.append(evaluation)
        if evaluation.text is None:
            return Node(Unseen.COMPUTED, scalar.origin)
        return Node(evaluation.text, scalar.origin)

    value = node.mapped(render)
    faults: list[Fact] = []
    for evaluation in evaluations:
        faults += _faults(files, evaluation)
    return RenderResult(value, faults, evaluations)


def render_sql(files: ProjectFiles, file_name: Node, names: Mapping[str, object]) -> RenderResult:
    """A task's SQL file. Its value is the table of the arguments that it gives to `config()`."""
    no_config = Node({}, file_name.origin)
    name = f"sql/{file_name.to_python()}"
    template = _load(files, name)
    if template is None:
        return RenderResult(no_config, _why_not_loaded(files, name, file_name.origin))
    if not jinja.has_jinja(template.text):
        return RenderResult(no_config)
    evaluation = _evaluate(files, template, names)
    config = {}
    for call in evaluation.calls:
        for argument in call.arguments:
            if call.name == "config" and argument.keyword:
                config[argument.keyword] = _argument_node(argument, argument.keyword)
    faults = list(_faults(files, evaluation))
    return RenderResult(Node(config, template.origin), faults, [evaluation])


def tables_in(sql: RenderResult) -> Iterator[TableUse]:
    """The tables of the calls to `src()` and `out()`."""
    for call in sql.calls():
        table = call.argument(0)
        if table and call.name != "config":
            # A second argument makes the name stand for a schema or a database.
            certain = call.certain and len(call.arguments) == 1
            yield TableUse(_argument_node(table, "table"), call.name == "out", certain)


def _argument_node(argument: jinja.Argument, name: str) -> Node:
    word = name
    if isinstance(argument.value, str):
        word = argument.value
    origin = argument.position.origin_of(word)
    if argument.keyword not in (None, "db"):
        keyword = argument.position.origin_of(name)
        origin = origin._replace(key=(name,), name_start=keyword.start, name_end=keyword.end)
    return Node.from_data(argument.value, origin).mapped(_known_or_unseen)


def _known_or_unseen(scalar: Node) -> Node:
    if isinstance(scalar.value, str | int | float | None):
        return scalar
    return Node(Unseen.COMPUTED, scalar.origin)


def _evaluate(
    files: ProjectFiles, template: Template, names: Mapping[str, object]
) -> jinja.Evaluation:
    # This loads jinja2, which a project without templates does not need.
    from prodgate.analysis.jinja.evaluator import Evaluator

    context = jinja.Context(names, load_file=lambda name: _load(files, name))
    return Evaluator(context).evaluate(template)


def _faults(files: ProjectFiles, evaluation: jinja.Evaluation) -> Iterator[Fact]:
    for template in evaluation.invalid:
        reason = "a template in it is not valid Jinja"
        help = "close each `{{`, `{%` and `{#`, and check what lies between"
        if template.too_deep:
            reason, help = "a template in it is nested too deeply", "simplify the template"
        yield Unreadable(reason, template.origin, help)
    for name in evaluation.undefined:
        detail = _REFERENTS[name.kind]
        if detail is Referent.PARAMETER and name.name.lower() in name.defined:
            detail = Referent.PARAMETER_IN_CAPITALS
        yield Reference("variable", name.name, name.origin, name.defined, detail=detail)
    for include in evaluation.failed_includes:
        if include.name is None:
            yield Computed("include", include.origin, detail=Unknowable.INCLUDED_FILE)
        elif not include.optional or files.has(include.name):
            yield from _why_not_loaded(files, include.name, include.origin)


def _load(files: ProjectFiles, name: str) -> Template | None:
    """A file that is named from the project's root."""
    if not files.has(name):
        return None
    document = files.read(ConfigFile(files.path(name), Format.TEXT))
    if document.faults:
        return None
    return Template(document.source.text, document.origin, is_file=True)


def _why_not_loaded(files: ProjectFiles, name: str, used_at: Origin) -> Sequence[Fact]:
    path = files.path(name)
    if files.has(name):
        return files.read(ConfigFile(path, Format.TEXT)).faults
    neighbours = []
    for neighbour in files.snapshot.names(posixpath.dirname(path)):
        neighbours.append(posixpath.join(posixpath.dirname(name), neighbour))
    # A file's name is mostly the same folder and suffix as its neighbours'.
    defined = list(filter(None, [closest(name, neighbours, cutoff=0.85)]))
    return [Reference("file", name, used_at, defined, detail=Referent.FILE)]
