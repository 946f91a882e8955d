"""ETLantic as the engine sees it. The reader loads only when a project is opened."""

from prodgate.model import PYTHON_PROGRAM
from prodgate.tools.etlantic import command, detect
from prodgate.tools.protocol import Reader, ScriptMarker, Tool
from prodgate.workspace import ProjectFiles


def open_project(project_files: ProjectFiles) -> Reader:
    from prodgate.tools.etlantic.reader import EtlanticReader

    return EtlanticReader(project_files)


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
    programs=(command.PROGRAM, PYTHON_PROGRAM),
    run_folder=command.workspace_folder,
)
