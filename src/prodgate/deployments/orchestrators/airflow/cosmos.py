"""The dbt command of a Cosmos group or operator."""

import re

from prodgate.analysis.python.interpreter.values import (
    NONE,
    UNKNOWN,
    Sentinel,
    Value,
    entries_of,
    new_dict,
)
from prodgate.deployments.facts import GeneratedProfile
from prodgate.deployments.orchestrators.arguments import Arguments
from prodgate.deployments.orchestrators.objects import Made, constructor, first_given
from prodgate.deployments.process import Process
from prodgate.deployments.text import COMPUTED, Text
from prodgate.model import Unknown

# Each class of configuration, with its positional parameters.
_CONFIGURATIONS = {
    "ProjectConfig": "dbt_project_path",
    "ProfileConfig": "profile_name target_name profiles_yml_filepath profile_mapping",
    "ExecutionConfig": "execution_mode",
    "RenderConfig": "",
}
_COMMANDS = {
    "Dag": "build",
    "TaskGroup": "build",
    "Build": "build",
    "Clone": "clone",
    "Compile": "compile",
    "Deps": "deps",
    "Docs": "docs generate",
    "LS": "ls",
    "RunOperation": "run-operation",
    "Run": "run",
    "Seed": "seed",
    "Snapshot": "snapshot",
    "Source": "source freshness",
    "Test": "test",
}
_OPERATOR = (
    rf"Dbt({'|'.join(_COMMANDS)})(?:S3|GCS|AzureStorage)?(Local|Virtualenv|\w*?)(?:Operator)?"
)
_PIP_OF_ENVIRONMENT = r"\S*env\S*/bin/(?:pip|python)"
_OWN_MODES = ("LOCAL", "WATCHER", "VIRTUALENV")  # The others run dbt on another machine.
# The class of a profile mapping starts with its adapter's name, except for these.
_ADAPTERS = {"GoogleCloud": "bigquery", "DuckDB": "duckdb", "StandardSQLServer": "sqlserver"}


def find_configuration(name: str) -> Value | None:
    if name in _CONFIGURATIONS:
        return constructor(name, _CONFIGURATIONS[name])
    if name.endswith(("ProfileMapping", "SQLServerAuth", "profile_mapping")):
        return constructor(name)
    if name.isupper():
        return Value(name)  # a member of an enum, such as `ExecutionMode.LOCAL`
    return None


class _Settings:
    """The settings of a group or an operator. One that is not given is `None`."""

    def __init__(self, operator: Made, task: Arguments) -> None:
        self._operator = operator
        self._task = task

    def of(self, configuration: str, name: str) -> Value:
        given = self._operator.get(f"{configuration}_config")
        made = self._task.made(given)
        if made:
            return made.get(name)
        if given.data is None:
            return NONE
        return UNKNOWN

    def argument(self, name: str) -> Value:
        """An argument of the operator, which a group takes under `operator_args`."""
        given = entries_of(first_given(self._operator.get("operator_args"), new_dict({})))
        return first_given(given.get(name, NONE).otherwise(NONE), self._operator.get(name))


def run_dbt(operator: Made, task: Arguments) -> None:
    settings, machine = _Settings(operator, task), task.process.machine
    kind = re.fullmatch(_OPERATOR, operator.kind)
    mode = task.text(first_given(settings.of("execution", "execution_mode"), Value("LOCAL"))).value
    if kind is None or (kind[2] or mode).upper() not in _OWN_MODES:
        task.command = Text.plain("dbt build")
        return
    task.has_templates = True
    _add_variables(task, settings, is_group=not operator.kind.endswith("Operator"))
    executable = first_given(
        settings.of("execution", "dbt_executable_path"), settings.argument("dbt_executable_path")
    )
    if (kind[2] or mode).upper() == "VIRTUALENV":
        machine.installs.clear()
        machine.add_unseen_packages(task.origin, "this task has packages of its own")
    elif executable.data is None:
        _leave_out_other_environments(task.process)
    installs = first_given(
        settings.argument("install_deps"), settings.of("project", "install_dbt_deps")
    )
    if installs.data is not False:
        machine.command_lines.append("dbt deps")

    project = first_given(
        settings.of("execution", "dbt_project_path"),
        settings.of("project", "dbt_project_path"),
        operator.get("project_dir"),
        UNKNOWN,
    )
    folder = task.absolute(task.text(project))
    words = Text.plain(f"{_COMMANDS[kind[1]]} --project-dir").placed_at(task.origin).split()
    words = [task.dbt_program(executable), *words, folder]
    words += task.vars_option(
        first_given(settings.argument("vars"), settings.of("project", "dbt_vars"))
    )
    words += _profile_options(task, task.made(settings.argument("profile_config")))
    if operator.has("macro_name"):
        words.append(task.text(operator.get("macro_name")))
    task.process.directory = task.process.absolute(folder.value) or task.process.directory
    task.run_words(words)


def _leave_out_other_environments(process: Process) -> None:
    """Without the path of an executable, Cosmos finds only the dbt beside Airflow."""
    machine = process.machine
    if "PATH" in process.variables or any(line.startswith("ln ") for line in machine.command_lines):
        return
    for install in list(machine.installs):
        source, start = install.origin.source, install.origin.start
        is_apart = source is not None and re.match(
            _PIP_OF_ENVIRONMENT, source.text[start : start + 200]
        )
        if is_apart or install.environment:
            machine.installs.remove(install)


def _add_variables(task: Arguments, settings: _Settings, *, is_group: bool) -> None:
    """A group runs `dbt ls` while its DAG is imported, without the variables of its tasks."""
    task.add_variables(settings.of("project", "env_vars"))
    entries = entries_of(first_given(settings.argument("env"), new_dict({})))
    method = settings.of("render", "load_method").text
    has_manifest = settings.of("project", "manifest_path").data is not None
    lists_first = method == "DBT_LS" or (method in ("", "AUTOMATIC") and not has_manifest)
    listed = entries_of(first_given(settings.of("render", "env_vars"), new_dict({})))
    if is_group and lists_first and task.process.is_complete and Sentinel.OTHER_KEYS not in listed:
        for name in entries.keys() - listed.keys() - task.process.variables.keys():
            if isinstance(name, str):
                del entries[name]
    task.add_variables(new_dict(entries))


def _profile_options(task: Arguments, profile: Made | None) -> list[Text]:
    if profile is None:
        task.doubt("the profile of this task is computed", Unknown.COMMAND, Unknown.VARIABLES)
        return [COMPUTED.placed_at(task.origin)]
    words = task.option("--profile", profile.get("profile_name"))
    words += task.option("--target", profile.get("target_name"))
    if profile.has("profiles_yml_filepath"):
        task.check_target(profile.get("target_name"))
        path = task.absolute(task.text(profile.get("profiles_yml_filepath")))
        return [*words, Text.plain("--profiles-dir"), path.without(r"/?[^/\ufffc]*$")]
    mapping = task.made(profile.get("profile_mapping"))
    adapter = ""
    if mapping and mapping.kind[0].isupper():
        start = re.match(rf"{'|'.join(_ADAPTERS)}|[A-Z][a-z]*", mapping.kind)
        assert start
        adapter = _ADAPTERS.get(start[0], start[0].lower())
    return words + task.generate_profile(GeneratedProfile(adapter, profile.expr.origin()))
