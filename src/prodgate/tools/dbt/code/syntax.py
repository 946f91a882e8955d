"""Finds the syntax errors and the comparisons of `target.name` in a project's code."""

from collections.abc import Collection, Iterator, Sequence

from prodgate.analysis.jinja import InvalidTemplate, NameComparison, Position, Template, has_jinja
from prodgate.documents import Document
from prodgate.model import Fact, Fault, Node
from prodgate.tools.dbt.code.files import CodeFile, CodeKind
from prodgate.tools.dbt.code.index import CodeIndex
from prodgate.tools.dbt.code.sql_files import read_sql
from prodgate.tools.dbt.facts import Flaw
from prodgate.tools.dbt.functions import SYNTAX, jinja_fault
from prodgate.tools.dbt.project import DbtProject
from prodgate.tools.dbt.target_names import PRODUCTION_WORDS
from prodgate.tools.dbt.yaml_files import load_faults, root_of, yaml_file

# The same mistake in more files than this is reported once these are corrected.
_MOST_FILES = 20
# dbt's own macro, which compares `target.name` with `prod`.
_SCHEMA_MACRO = "generate_schema_name_for_env"


def syntax_faults(project: DbtProject, index: CodeIndex) -> Iterator[Fact]:
    for file in index.files_to_parse:
        if file.kind is CodeKind.PROPERTIES:
            yield from load_faults(project.files.read(yaml_file(file.path)))
        elif file.kind not in (CodeKind.PYTHON_MODEL, CodeKind.SEED, CodeKind.LINK):
            yield from encoding_faults(read_sql(project, file.path))
            for template in index.templates_in(file):
                yield from _jinja_faults(template)


def encoding_faults(document: Document) -> list[Fact]:
    """Why dbt cannot read a SQL file. One that is too large has no text, and dbt does read it."""
    if not document.source.text:
        return []
    return list(document.faults)


def _jinja_faults(template: Template) -> Iterator[Fault]:
    from prodgate.analysis.jinja.parsing import parse

    tree = parse(template, SYNTAX)
    if isinstance(tree, InvalidTemplate):
        yield jinja_fault(tree)


def target_comparisons(
    project: DbtProject, index: CodeIndex, target: str, targets: Collection[str]
) -> Iterator[Fault]:
    """The comparisons that expect another spelling of a production target's name."""
    if target.lower() not in PRODUCTION_WORDS:
        return
    yield from _misspelt(_yaml_templates(project.written), target, targets)
    files: set[CodeFile] = set()
    for spelling, using in index.files_by_spelling.items():
        if spelling not in targets:
            files.update(using)
    for file in sorted(files, key=lambda file: file.path)[:_MOST_FILES]:
        yield from _misspelt(_templates(project, index, file), target, targets)
    if "prod" not in targets and not index.has_macro(_SCHEMA_MACRO):
        for macro in index.callers_of(_SCHEMA_MACRO):
            line = macro.text.count("\n", 0, macro.text.rfind(_SCHEMA_MACRO)) + 1
            origin = Position(macro, line).origin_of(_SCHEMA_MACRO)
            yield Fault(Flaw.OTHER_SPELLING_IN_MACRO, origin, ["prod", target, _SCHEMA_MACRO])


def _templates(project: DbtProject, index: CodeIndex, file: CodeFile) -> list[Template]:
    if file.kind is CodeKind.PROPERTIES:
        return _yaml_templates(root_of(project.files.read(yaml_file(file.path))))
    return list(index.templates_in(file))


def _yaml_templates(root: Node) -> list[Template]:
    scalars = [node for node in root.scalars() if has_jinja(node.text)]
    return [Template(node.text, node.origin) for node in scalars]


def _misspelt(
    templates: Sequence[Template], target: str, targets: Collection[str]
) -> Iterator[Fault]:
    """The first such comparison in each template that does not know the real name too."""
    for template in templates:
        comparisons = _comparisons(template)
        if any(comparison.text == target for comparison in comparisons):
            continue
        for text, position in comparisons:
            if text.lower() in PRODUCTION_WORDS and text not in targets:
                yield Fault(
                    Flaw.OTHER_SPELLING, position.origin_of(text), [text, target], meant=target
                )
                break


def _comparisons(template: Template) -> list[NameComparison]:
    if "target" not in template.text:
        return []
    from prodgate.analysis.jinja.comparisons import find_comparisons

    return find_comparisons(template, SYNTAX, "target.name")
