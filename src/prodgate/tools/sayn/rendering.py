"""What SAYN would meet in rendering one task's properties and SQL."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from prodgate.analysis import jinja
from prodgate.analysis.jinja import NameKind, Template
from prodgate.documents import Format
from prodgate.model import Computed, Fact, Node, Origin, Reference, Unreadable, did_you_mean
from prodgate.workspace import ConfigFile, ProjectFiles


class Call(NamedTuple):
    """An argument of a function of SAYN: a table of `src` or `out`, or a keyword of `config`."""

    name: str
    value: object
    origin: Origin


class Rendering:
    """`names` is what every template sees. Those `read` were used; `nulls` printed as `None`."""

    def __init__(self, project_files: ProjectFiles, names: Mapping[str, object]) -> None:
        self.project_files = project_files
        self.names = dict(names)
        self.facts: list[Fact] = []
        self.calls: list[Call] = []
        self.read: set[str] = set()
        self.nulls: set[str] = set()

    def add_functions(self, names: tuple[str, ...]) -> None:
        for name in names:
            self.names[name] = jinja.Function(name)

    def text(self, node: Node) -> str | None:
        """A property's text; None if only running Jinja would tell."""
        return self._evaluate(Template(node.text, node.origin))

    def file(self, name: str, used_at: Origin) -> None:
        template = self._load(name)
        if template is None:
            self.facts += self._why_not_loaded(name, used_at)
        else:
            self._evaluate(template)

    def _evaluate(self, template: Template) -> str | None:
        if not jinja.has_jinja(template.text):
            return template.text
        from prodgate.analysis.jinja.evaluator import Evaluator

        evaluation = Evaluator(jinja.Context(self.names, load_file=self._load)).evaluate(template)
        self.read |= evaluation.names_read
        self.nulls |= evaluation.printed_as_none
        for call in evaluation.calls:
            self.calls += _arguments_of(call)
        self.facts += map(_unreadable, evaluation.invalid)
        self.facts += map(_reference, evaluation.undefined)
        for include in evaluation.failed_includes:
            if include.name is None:
                fix = "name one file, in quotes"
                self.facts.append(Computed("the file that this includes", include.origin, fix))
            elif not include.optional or self.project_files.has(include.name):
                self.facts += self._why_not_loaded(include.name, include.origin)
        return evaluation.text

    def _load(self, name: str) -> Template | None:
        """A file that is named from the project's root."""
        if not self.project_files.has(name):
            return None
        document = self.project_files.read(ConfigFile(self.project_files.path(name), Format.TEXT))
        if document.faults or document.origin.source is None:
            return None
        return Template(document.origin.source.text, document.origin, is_file=True)

    def _why_not_loaded(self, name: str, used_at: Origin) -> list[Fact]:
        path = self.project_files.path(name)
        if self.project_files.has(name):
            return list(self.project_files.read(ConfigFile(path, Format.TEXT)).faults)
        folder, _, base = path.rpartition("/")
        names = self.project_files.snapshot.names(folder)
        fix = did_you_mean(base, names, "create it, or correct its name")
        return [Reference("file", name, used_at, (), fix)]


def _arguments_of(call: jinja.Call) -> Iterator[Call]:
    for index, argument in enumerate(call.arguments):
        if call.name == "config" and argument.keyword is not None:
            name = argument.keyword
        elif call.name != "config" and argument.keyword is None and index == 0:
            name = "table"
        else:
            continue
        word = name
        if isinstance(argument.value, str):
            word = argument.value
        yield Call(name, argument.value, argument.position.origin_of(word))


def _unreadable(template: jinja.InvalidTemplate) -> Unreadable:
    if template.too_deep:
        reason = "a template in it is nested too deeply"
        return Unreadable(reason, template.origin, "simplify the template")
    fix = "close each `{{`, `{%` and `{#`, and check what lies between"
    return Unreadable("a template in it is not valid Jinja", template.origin, fix)


def _reference(undefined: jinja.UndefinedName) -> Reference:
    if undefined.kind is NameKind.FILTER:
        fix = "use one of Jinja's own filters"
    elif undefined.kind is NameKind.IMPORT:
        fix = "define it in the file that it is imported from"
    elif undefined.kind is NameKind.KEY:
        fix = f"use a name that `{undefined.name.rpartition('.')[0]}` has"
    elif undefined.name.lower() in undefined.defined:
        fix = "give it another name: SAYN lower-cases the parameters of project.yaml"
    else:
        fix = "add it under `parameters` in project.yaml"
    return Reference("variable", undefined.name, undefined.origin, undefined.defined, fix=fix)
