"""The dbt command of a Cosmos group or operator."""

import re

from prodgate.analysis.python.interpreter.values import NONE, UNKNOWN, Value, entries_of, new_dict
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


def run_dbt(operator: Made, task: Arguments) -> None:
    def setting(configuration: str, name: str) -> Value:
        made = task.made(operator.get(configuration))
        if made:
            return made.get(name)
        if operator.has(configuration):
            return UNKNOWN
        return NONE

    def argument(name: str) -> Value:
        given = entries_of(first_given(operator.get("operator_args"), new_dict({})))
        return first_given(given.get(name, NONE).otherwise(NONE), operator.get(name))

    kind = re.fullmatch(_OPERATOR, operator.kind)
    modes = setting("execution_config", "execution_mode")
    mode = task.text(first_given(modes, Value("LOCAL"))).value.upper()
    if kind is None or (kind[2].upper() or mode) not in _OWN_MODES:
        task.command = Text.plain("dbt build")
        return
    task.has_templates = True
    if "VIRTUALENV" in (mode, kind[2].upper()):
        task.process.machine.installs.clear()
        task.process.machine.add_unseen_packages(task.origin, "it has packages of its own")

    shared = setting("project_config", "env_vars")
    task.add_variables(shared)
    method = setting("render_config", "load_method").text
    has_manifest = setting("project_config", "manifest_path").data is not None
    lists_first = method == "DBT_LS" or (method in ("", "AUTOMATIC") and not has_manifest)
    listing = setting("render_config", "env_vars")
    if operator.kind.endswith("Operator") or not lists_first:
        task.add_variables(argument("env"))
    else:
        _add_variables_of_both(task, argument("env"), listing)

    project = first_given(
        setting("execution_config", "dbt_project_path"),
        setting("project_config", "dbt_project_path"),
        operator.get("project_dir"),
    )
    executable = first_given(
        setting("execution_config", "dbt_executable_path"), argument("dbt_executable_path")
    )
    if executable.data is None:
        _leave_out_other_environments(task.process)
    folder = task.absolute(task.text(first_given(project, UNKNOWN)))
    words = Text.plain(f"{_COMMANDS[kind[1]]} --project-dir").placed_at(task.origin).split()
    words = [task.dbt_program(executable), *words, folder]
    words += task.vars_option(first_given(argument("vars"), setting("project_config", "dbt_vars")))
    words += _profile_options(task, task.made(argument("profile_config")))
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
        if is_apart or install in machine.separate_installs:
            machine.installs.remove(install)


def _add_variables_of_both(task: Arguments, for_tasks: Value, for_listing: Value) -> None:
    """A group runs `dbt ls` while its DAG is imported, without the variables of its tasks."""
    if for_tasks.data is None:
        return
    listed = entries_of(first_given(for_listing, new_dict({})))
    is_open = not task.process.is_complete or not all(isinstance(name, str) for name in listed)
    entries = entries_of(for_tasks)
    for name in list(entries):
        is_inherited = name in task.process.variables
        if isinstance(name, str) and not (is_open or is_inherited or name in listed):
            del entries[name]
    task.add_variables(new_dict(entries))


def _profile_options(task: Arguments, profile: Made | None) -> list[Text]:
    if profile is None:
        task.doubt("the profile of this task is computed", Unknown.COMMAND, Unknown.VARIABLES)
        return [COMPUTED.placed_at(task.origin)]
    words = task.option("--profile", profile.get("profile_name"))
    words += task.option("--target", profile.get("target_name"))
    if profile.has("profiles_yml_filepath"):
        path = task.absolute(task.text(profile.get("profiles_yml_filepath")))
        return [*words, Text.plain("--profiles-dir"), path.without(r"/?[^/\ufffc]*$")]
    mapping = task.made(profile.get("profile_mapping"))
    adapter = ""
    if mapping and mapping.kind[0].isupper():
        start = re.match(rf"{'|'.join(_ADAPTERS)}|[A-Z][a-z]*", mapping.kind)
        assert start
        adapter = _ADAPTERS.get(start[0], start[0].lower())
    return words + task.generate_profile(GeneratedProfile(adapter, profile.expr.origin()))
