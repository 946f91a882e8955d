"""The dbt command of a `DbtCliResource`."""

import re
from collections.abc import Callable, Sequence

from prodgate.analysis.python.interpreter.values import NONE, UNKNOWN, PythonCall, Value
from prodgate.deployments.facts import Cause
from prodgate.deployments.orchestrators.arguments import Arguments
from prodgate.deployments.orchestrators.objects import Made, first_given
from prodgate.deployments.orchestrators.tasks import TaskCode
from prodgate.deployments.orchestrators.workers import Rank, servers
from prodgate.deployments.text import Text
from prodgate.model import Doubt, Fault, Unknown

RESOURCE_PARAMETERS = "project_dir global_config_flags profiles_dir profile target dbt_executable"

# A command, or a piece of Python, that may write dbt's manifest.
_MAKES_MANIFEST = (
    r"prepare-and-package|\bdbt +(?!deps|--version)\S|\.prepare\(|[\"']parse[\"']|manifest\.json"
)


def new_project(call: PythonCall) -> Value:
    project = Made("DbtProject", call, "project_dir")
    project.arguments["manifest_path"] = Value(Made("manifest", call))
    return Value(project)


def run_cli(
    task: Arguments,
    resource: Made,
    resolved: Callable[[Value], Value],
    words: Sequence[Text],
    other_project: Value = NONE,
) -> None:
    """A resource takes from a `DbtProject` what it is not given. `other_project` is an asset's."""
    folder = resolved(resource.get("project_dir"))
    project = task.made(folder)
    inherited = {}
    if project:
        folder = project.get("project_dir")
        inherited = {name: project.get(name) for name in ("profiles_dir", "profile", "target")}
        inherited["profiles_dir"] = first_given(inherited["profiles_dir"], folder)
    elif folder.is_unknown:
        inherited = {"target": UNKNOWN}

    def setting(name: str) -> Value:
        return first_given(resolved(resource.get(name)), inherited.get(name, NONE))

    project = task.made(other_project)
    if project:
        folder = project.get("project_dir")
    options = task.option("--profile", setting("profile"))
    options += task.option("--target", setting("target"))
    task.check_target(setting("target"))
    if setting("profiles_dir").data is not None:
        task.set_variable("DBT_PROFILES_DIR", task.absolute(task.text(setting("profiles_dir"))))
    task.set_variable("DBT_PROJECT_DIR", task.absolute(task.text(folder)))
    task.change_folder(folder)
    flags = task.words(resource.arguments.get("global_config_flags", NONE))
    task.run_words([task.dbt_program(resource.get("dbt_executable")), *flags, *words, *options])


def check_manifest(code: TaskCode, asset: Made) -> None:
    """Outside `dagster dev`, the manifest must have been made when the code was deployed."""
    manifest = asset.get("manifest")
    if not isinstance(manifest.data, Made) or code.worker.rank < Rank.HOSTED:
        return
    process, snapshot = code.worker.process, code.repository.snapshot
    if "DAGSTER_IS_DEV_CLI" in process.variables or "target_path" in manifest.data.arguments:
        return
    texts = [module.source.text for module in code.program.modules]
    doubt = None
    deploys = [run for run, words in servers(code.platforms, "dagster-cloud") if "deploy" in words]
    if process.machine.base_image and not process.machine.doubts.about(Unknown.FILES):
        texts += process.machine.command_lines
        why = "whoever builds the image may have made the manifest first"
        doubt = Doubt(Unknown.FILES, code.worker.origin, why)
    elif deploys and not any(run.doubts.about(Unknown.FILES) for run in deploys):
        texts += [line for run in deploys for line in run.earlier_commands()]
    else:
        return
    if any(re.search(_MAKES_MANIFEST, text) for text in texts):
        return
    if not any("manifest.json" in snapshot.names(folder) for folder in snapshot.walk("")):
        origin = (manifest.expr or asset.expr).origin()
        code.facts.append(Fault(Cause.NO_MANIFEST, origin, ["manifest.json"], doubt=doubt))
