"""Finds, from their text alone, the files that are worth parsing.

Parsing is far too slow for a project with thousands of models, and few of them read a variable.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from prodgate.analysis.jinja import Template, has_jinja
from prodgate.documents import decode_lossy, is_text
from prodgate.model import Node
from prodgate.tools.dbt.adapters import ADAPTERS
from prodgate.tools.dbt.code.files import CodeFile, CodeKind, list_files
from prodgate.tools.dbt.code.secret_defaults import secret_defaults_in
from prodgate.tools.dbt.code.sql_files import add_suppression_comments, read_sql
from prodgate.tools.dbt.facts import SECRET_PREFIX
from prodgate.tools.dbt.functions import TEST_PREFIX
from prodgate.tools.dbt.project import DbtProject

# dbt calls these for every model, if the project defines them.
NAMING_MACROS = ("generate_schema_name", "generate_database_name", "generate_alias_name")
# Up to this many characters of code, every file is parsed, so that each syntax error is found.
_SMALL_PROJECT = 200_000

_COMMENT = re.compile(r"\{#.*?(?:#\}|\Z)", re.DOTALL)
_TAG = re.compile(r"\{(?:\{.*?(?:\}\}|\Z)|%.*?(?:%\}|\Z))", re.DOTALL)
_BLOCK = re.compile(r"\{%[-+]?\s*(end)?(?:if|for|call|macro|test|data_test)\b")
_MACRO = re.compile(
    r"\{%[-+]?\s*(?:(?P<tag>macro|test|data_test)\s+(?P<name>\w+)"
    r"|end(?:macro|test|data_test)\s*[-+]?%\})"
)
_DISPATCH = re.compile(r"""dispatch\s*+\(\s*+(?:macro_name\s*+=\s*+)?["'](\w++)""")
# A call with only plain texts as arguments, such as `{{ ref('orders') }}`. It always parses.
_PLAIN_CALL = re.compile(
    r"""\{\{ *+(?:ref|source|var) *+\( *+(?:'[\w.-]*+'|"[\w.-]*+")"""
    r"""(?: *+, *+(?:'[\w.-]*+'|"[\w.-]*+"))? *+\) *+\}\}"""
)
_CALL = re.compile(r"\b(\w++)\s*+\(")
_VAR_CALL = re.compile(
    r"""var\s*+\((?:\s*+\\?["']{1,2}(?P<name>[\w.-]++)\\?["']{1,2}\s*+(?=[,)]))?"""
    r"""(?P<default>,\s*+(?!\))(?P<none>(?:default\s*+=\s*+)?[Nn]one\b)?)?"""
)
_SPELLING = re.compile(r"""["']((?i:prod|production|prd))["']""")


class Use(NamedTuple):
    """A call of `env_var` or `var` that may need something. `name` is None if it is computed."""

    function: str
    name: str | None


class UsingFile(NamedTuple):
    """A file that may reach some uses. Files with equal outlines reach them in the same way."""

    file: CodeFile
    uses: frozenset[Use]
    outline: int


class _Macro(NamedTuple):
    """Where a macro is defined."""

    path: str
    start: int
    end: int
    uses: frozenset[Use]
    calls: frozenset[str]


class CodeIndex:
    """What the text of a project's files shows, whatever the target and the variables are."""

    def __init__(self, project: DbtProject) -> None:
        self._project = project
        self.files = list_files(project)
        self.using_files: list[UsingFile] = []
        self.files_to_parse: list[CodeFile] = []  # those in which to look for syntax errors
        self.files_by_spelling: dict[str, list[CodeFile]] = {}  # by a spelling of production
        self.disabling_files: list[CodeFile] = []  # property files that may disable a model
        self.files_with_suppressions: list[CodeFile] = []
        self.files_with_secrets: list[CodeFile] = []  # as the default of an `env_var`
        self.reads_target_name = _reads_target_name(str(project.written.to_python()))
        self._macros: dict[str, _Macro] = {}
        self._macros_by_path: dict[str, list[_Macro]] = {}
        self._size = 0
        self._plain_files: set[CodeFile] = set()  # those that are sure to parse
        for file, text in self._texts({CodeKind.MACROS}):
            self._add_macros(file, text)
        self._macro_uses = _uses_by_macro(self._macros)
        for file, text in self._texts(
            set(CodeKind) - {CodeKind.MACROS, CodeKind.PYTHON_MODEL, CodeKind.LINK}
        ):
            self._add_file(file, text)
        if self._size <= _SMALL_PROJECT:
            self.files_to_parse = [file for file in self.files if file not in self._plain_files]

    def has_macro(self, name: str) -> bool:
        return name in self._macros

    @property
    def has_naming_macro(self) -> bool:
        """Whether the project may change the names of the schemas or tables that it writes."""
        for name in self._macros:
            if name.rpartition("__")[2] in NAMING_MACROS:
                return True
        return False

    def implementation(self, name: str, adapter: str | None) -> str | None:
        """The macro that `adapter.dispatch` chooses. None if it is not the project's own."""
        if adapter is None:
            defined = [other for other in self._macros if other.endswith(f"__{name}")]
            if defined != [f"default__{name}"]:
                return None
            return defined[0]
        prefixes = [adapter]
        if adapter in ADAPTERS:
            prefixes += ADAPTERS[adapter].parents
        candidates = [f"{prefix}__{name}" for prefix in [*prefixes, "default"]]
        return next(filter(self.has_macro, candidates), None)

    def callers_of(self, name: str) -> Iterator[Template]:
        """The macros that call a function or another macro."""
        for macro in self._macros.values():
            if name in macro.calls:
                yield from self._macro_templates([macro])

    def macro(self, name: str) -> Template | None:
        if name not in self._macros:
            return None
        return next(self._macro_templates([self._macros[name]]), None)

    def templates_in(self, file: CodeFile) -> Iterator[Template]:
        """The templates of a SQL file. In a file of macros, dbt ignores all other text."""
        if file.kind is CodeKind.MACROS:
            yield from self._macro_templates(self._macros_by_path.get(file.path, []))
            return
        document = read_sql(self._project, file.path)
        if not document.faults and has_jinja(document.source.text):
            yield Template(document.source.text, document.origin, is_file=True)

    def _macro_templates(self, macros: list[_Macro]) -> Iterator[Template]:
        for macro in macros:
            document = read_sql(self._project, macro.path)
            source = document.source
            if not document.faults:
                text = source.text[macro.start : macro.end]
                lines_before = source.line_of(macro.start) - 1
                yield Template(text, document.origin, is_file=True, lines_before=lines_before)

    def _texts(self, kinds: Collection[CodeKind]) -> Iterator[tuple[CodeFile, str]]:
        files = [file for file in self.files if file.kind in kinds]
        contents = self._project.files.snapshot.read_all([file.path for file in files])
        for file, data in zip(files, contents, strict=True):
            text = self._scan(file, decode_lossy(data))
            if not is_text(data):
                self._plain_files.discard(file)
                self.files_to_parse.append(file)
            yield file, text

    def _scan(self, file: CodeFile, text: str) -> str:
        """Notes what needs no parsing, and gives the text with its Jinja comments blanked."""
        if "env_var" in text and any(secret_defaults_in(text)):
            self.files_with_secrets.append(file)
        if file.kind is CodeKind.PROPERTIES:
            self._scan_properties(file, text)
        else:
            text = self._scan_sql(file, text)
        self.reads_target_name = self.reads_target_name or _reads_target_name(text)
        if "target.name" in text:
            for spelling in set(_SPELLING.findall(text)):
                self.files_by_spelling.setdefault(spelling, []).append(file)
        return text

    def _scan_properties(self, file: CodeFile, text: str) -> None:
        self._size += len(text)
        if "enabled" in text:
            self.disabling_files.append(file)
        if "prodgate:" in text:
            self.files_with_suppressions.append(file)

    def _scan_sql(self, file: CodeFile, text: str) -> str:
        if self._size <= _SMALL_PROJECT and _is_plain(text):
            self._plain_files.add(file)
            return text
        self._size += len(text)
        if "prodgate:" in text:
            add_suppression_comments(read_sql(self._project, file.path))
        if "{" not in text:
            return text
        has_open_comment = text.rfind("{#") > text.rfind("#}")
        text = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
        if has_open_comment or _is_unbalanced(text):
            self.files_to_parse.append(file)
        return text

    def _add_macros(self, file: CodeFile, text: str) -> None:
        for name, start, end in _macro_spans(text):
            body = text[start:end]
            calls = _called_in(_TAG.findall(body))
            macro = _Macro(file.path, start, end, self._uses_in(body), calls)
            self._macros[name] = macro
            self._macros_by_path.setdefault(file.path, []).append(macro)

    def _add_file(self, file: CodeFile, text: str) -> None:
        uses = self._uses_in(text)
        if not uses and not self._macro_uses:
            return
        tags = _TAG.findall(text)
        macros = self._macro_uses.keys() & _called_in(tags)
        if file.kind is CodeKind.PROPERTIES:
            macros.update(self._tests_named_in(text))
        uses = uses.union(*(self._macro_uses[name] for name in macros))
        if not uses:
            return
        outline = [file.path]
        if file.kind is not CodeKind.PROPERTIES:
            words = ("{%", "var", "enabled", "dispatch", *macros)
            outline = [tag for tag in tags if any(word in tag for word in words)]
        self.using_files.append(UsingFile(file, uses, hash((uses, *outline))))

    def _tests_named_in(self, text: str) -> set[str]:
        """The macros of the generic tests that a property file may apply, if they have uses."""
        if not any(name.startswith(TEST_PREFIX) for name in self._macro_uses):
            return set()
        return self._macro_uses.keys() & {TEST_PREFIX + word for word in re.findall(r"\w+", text)}

    def _uses_in(self, text: str) -> frozenset[Use]:
        uses = set()
        for call in _VAR_CALL.finditer(text):
            before = text[max(call.start() - 4, 0) : call.start()]
            if before == "env_" and _env_var_matters(call):
                uses.add(Use("env_var", call["name"]))
            elif not re.search(r"\w$", before) and _var_matters(call, self._project.own_vars):
                uses.add(Use("var", call["name"]))
        return frozenset(uses)


def _reads_target_name(text: str) -> bool:
    return "target.name" in text or "target[" in text or "_name_for_env" in text


def _env_var_matters(call: re.Match[str]) -> bool:
    name = call["name"] or ""
    return name.startswith(SECRET_PREFIX) or not call["default"] or bool(call["none"])


def _var_matters(call: re.Match[str], defined: Mapping[str, Node]) -> bool:
    """A var matters if it is undefined, or if its value is a template that may need something."""
    if call["name"] not in defined:
        return not call["default"]
    text = defined[call["name"]].text
    if not has_jinja(text):
        return False
    if set(_CALL.findall(text)) - {"env_var"}:
        return True
    return any(map(_env_var_matters, _VAR_CALL.finditer(text)))


def _called_in(tags: list[str]) -> frozenset[str]:
    """The names that tags call. `__NAME` stands for a call through `adapter.dispatch`."""
    code = " ".join(tags)
    dispatched = [f"__{name}" for name in _DISPATCH.findall(code)]
    return frozenset([*_CALL.findall(code), *dispatched])


def _is_plain(text: str) -> bool:
    """Whether a SQL file has nothing to parse. An empty text may be an unreadable file."""
    if not text or not text.isascii() or "\0" in text or "prodgate:" in text:
        return False
    # The braces stay, so that `{{{ ref(...) }}` still looks like Jinja.
    return not has_jinja(_PLAIN_CALL.sub("{ }", text))


def _is_unbalanced(text: str) -> bool:
    if text.count("{{") > text.count("}}") or text.count("{%") > text.count("%}"):
        return True
    ends = _BLOCK.findall(text)
    return ends.count("end") * 2 != len(ends)


def _macro_spans(text: str) -> Iterator[tuple[str, int, int]]:
    """The name, start and end of each macro. One that is never closed runs to the file's end."""
    opening = None
    for tag in _MACRO.finditer(text):
        if tag["name"] and opening is None:
            opening = tag
        elif not tag["name"] and opening is not None:
            yield _macro_name(opening), opening.start(), tag.end()
            opening = None
    if opening is not None:
        yield _macro_name(opening), opening.start(), len(text)


def _macro_name(opening: re.Match[str]) -> str:
    if opening["tag"] == "macro":
        return opening["name"]
    return TEST_PREFIX + opening["name"]


def _uses_by_macro(macros: Mapping[str, _Macro]) -> dict[str, set[Use]]:
    """The uses in each macro, and in all that it calls. Macros without any are left out."""
    callers: dict[str, list[str]] = {}
    pending = []
    for name, macro in macros.items():
        for callee in macro.calls:
            callers.setdefault(callee, []).append(name)
        pending += [(name, use) for use in macro.uses]
    reached: dict[str, set[Use]] = {}
    while pending:
        name, use = pending.pop()
        if use not in reached.setdefault(name, set()):
            reached[name].add(use)
            pending += [(caller, use) for caller in callers.get(name, [])]
            # `postgres__name` is also reached by whatever dispatches `name`.
            adapter, separator, dispatched = name.partition("__")
            if adapter and separator:
                pending.append((f"__{dispatched}", use))
    return reached
