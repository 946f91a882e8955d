"""The command of a `BashOperator`, or of a function under `@task.bash`."""

import posixpath
import re

from prodgate.analysis.python.interpreter.values import entries_of, new_list, truth
from prodgate.deployments.facts import EMPTY_FOLDER, Cause
from prodgate.deployments.orchestrators.objects import Record
from prodgate.deployments.orchestrators.paths import path_on
from prodgate.deployments.orchestrators.task_process import TaskProcess
from prodgate.deployments.text import Text
from prodgate.model import Fault, Unknown

_MAKES_FILES = r"\b(?:git|cp|ln|tar|unzip|curl|wget|rsync|aws|gsutil|gcloud|az)\b"


def run_bash(dag_file: str, operator: Record, task: TaskProcess) -> None:
    task.has_templates = True
    env = operator.get("env")
    if env.data is None or truth(operator.get("append_env")) is not False:
        task.add_variables(env)
    else:
        task.replace_variables(env)
    for name, value in entries_of(env).items():
        if value.data is None and value.expr:
            task.add_fact(Fault(Cause.EMPTY_VARIABLE, value.expr.origin(), [str(name)]))
    script = task.text(operator.get("bash_command"))
    if script.value.endswith((".sh", ".bash")) and script.is_known:
        script = _template(dag_file, operator, task, script)
    if operator.has("cwd"):
        task.change_folder(operator.get("cwd"))
    elif re.search(_MAKES_FILES, script.value):
        task.process.directory = None
    else:
        task.process.directory = EMPTY_FOLDER
    task.run_script(script)


def _template(dag_file: str, operator: Record, task: TaskProcess, name: Text) -> Text:
    """Airflow takes a command that ends in `.sh` for the name of a template."""
    listed = operator.get("template_searchpath")
    if listed.text:
        listed = new_list([listed])
    folders = [posixpath.dirname(path_on(task.process, dag_file) or "")]
    folders += [word.value for word in task.words(listed)]
    for folder in folders:
        template = task.process.read(Text.plain(f"{folder}/{name.value}"))
        if template is not None:
            return task.rendered(template)
    if len(folders) == 1 or " " in name.value:
        task.add_fact(Fault(Cause.NO_TEMPLATE, name.origin, [name.value.split()[-1]]))
    else:
        task.doubt("its template was not found", Unknown.COMMAND)
    return name
