"""ETLantic as the engine sees it. The reader loads only when a project is opened."""

from prodgate.model import PYTHON_PROGRAM, Run
from prodgate.tools.etlantic import detect
from prodgate.tools.protocol import Reader, ScriptMarker, Tool
from prodgate.workspace import ProjectFiles, Snapshot


def open_project(project_files: ProjectFiles) -> Reader:
    from prodgate.tools.etlantic.reader import EtlanticReader

    return EtlanticReader(project_files)


def run_folder(snapshot: Snapshot, run: Run) -> str | None:
    from prodgate.tools.etlantic.command import workspace_folder

    return workspace_folder(snapshot, run)


ETLANTIC = Tool(
    name=detect.NAME,
    title="ETLantic",
    markers="etlantic.toml, profiles/*.json or a Pipeline class",
    is_root=detect.is_root,
    recognises=detect.recognises,
    open_project=open_project,
    sensitivity=detect.sensitivity,
    secrets_advice=(
        "put a reference under `secrets`, such as "
        '`{"provider": "env", "name": "db", "key": "password"}`'
    ),
    settings_folders=(detect.SETTINGS_FOLDER,),
    script_marker=ScriptMarker("Pipeline", detect.defines_pipeline),
    takes_targets=True,
    programs=(detect.NAME, PYTHON_PROGRAM),
    run_folder=run_folder,
)
