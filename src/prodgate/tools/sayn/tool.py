"""SAYN as the engine sees it. The reader loads only when a project is opened."""

from prodgate.tools.protocol import Reader, Tool
from prodgate.tools.sayn import detect
from prodgate.workspace import ProjectFiles


def open_project(project_files: ProjectFiles) -> Reader:
    from prodgate.tools.sayn.reader import SaynReader

    return SaynReader(project_files)


SAYN = Tool(
    name=detect.NAME,
    title="SAYN",
    markers="project.yaml or settings.yaml",
    is_root=detect.is_root,
    recognises=detect.recognises,
    open_project=open_project,
    sensitivity=detect.sensitivity,
    secrets_advice=(
        "keep it under `credentials` in a settings.yaml that git ignores, "
        "or in a `SAYN_CREDENTIAL_` variable"
    ),
    settings_folders=(detect.SETTINGS_FOLDER,),
    secrets_files=(detect.SETTINGS_FILE,),
    programs=("sayn",),
)
