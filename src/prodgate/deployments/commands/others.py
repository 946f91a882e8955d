"""What is assumed of a program that has no rule of its own. In doubt, it hides something."""

import re

from prodgate.deployments.commands.files import note_unseen_writes
from prodgate.deployments.commands.python import PYTHON_NAME, run_python
from prodgate.deployments.commands.starts import report_missing
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.filesystem import Content, is_settings_file
from prodgate.deployments.machine import CommandLine, Process, Result
from prodgate.deployments.text import EMPTY, HOLE, Text
from prodgate.model import Install

_SYSTEM_INSTALLERS = frozenset({"apt", "apt-get", "apk", "yum", "dnf", "brew"})
# Programs that may write any file at all.
_UNSEEN_STEPS = frozenset(
    {"just", "task", "tox", "nox", "invoke", "poe", "mise", "tar", "unzip", "git-crypt"}
)
# Programs that run their arguments on another machine.
_REMOTE = frozenset({"ssh", "kubectl", "gcloud", "aws", "az", "heroku", "fly", "flyctl", "modal"})
_SECRETS_MANAGER = (
    r"(?:ansible-|aws-)?vault|berglas|bws|chamber|direnv|doppler|dotenvx|envconsul|gpg|infisical"
    r"|op|sops|summon|teller"
)
# The start of each command that logs in to a cloud.
_LOGINS = {"aws configure": "aws", "az login": "azure", "gcloud auth": "gcp"}


def run_other(process: Process, command: CommandLine) -> Result:
    name = command.program
    if name in _SYSTEM_INSTALLERS:
        if any(re.match(r"py(?:thon)?3-(?!pip|venv|dev)", word.value) for word in command.words):
            process.machine.installs.append(Install(command.origin, unseen=True))
        return Result()
    # A wrapper that is not known may set any variable.
    inner = process.subshell()
    inner.complete = False
    wrapped = _wrapped_command(process, command)
    if wrapped:
        return inner.run_command(command.with_words(wrapped))
    # A program whose name is in a variable, as in `$(PYTHON) load.py`.
    if HOLE in name and re.fullmatch(r".*\.py|-m", next(iter(command.arguments), EMPTY).value):
        return run_python(inner, command)
    _note_script(process, command)
    _note_effects(process, command)
    return Result()


def _wrapped_command(process: Process, command: CommandLine) -> list[Text]:
    """The command that this one starts, as in `doppler run -- python load.py`."""
    if command.program in _REMOTE:
        return []
    words = list(command.words)
    is_manager = re.fullmatch(_SECRETS_MANAGER, command.program)
    for index in range(1, len(words) - 1):
        word, following = words[index].value, words[index + 1].value
        if word == "--" and (is_manager or following in process.machine.repository.programs):
            return words[index + 1 :]
        if re.fullmatch(PYTHON_NAME, word) and re.fullmatch(r".*\.py|-m|-u", following):
            return words[index:]
    if is_manager and " " in words[-1].value:
        return [Text.plain("sh"), Text.plain("-c"), words[-1].without("^--command=")]
    return []


def _note_script(process: Process, command: CommandLine) -> None:
    name = command.program
    is_script = name.endswith((".py", ".sh"))
    if HOLE in name and name.endswith(".py"):
        process.cannot_follow(command.origin, Obstacle.COMPUTED_SCRIPT)
    elif is_script and "/" in command.words[0].value:
        report_missing(process, command, command.words[0])
    if is_script or HOLE in name or name in _UNSEEN_STEPS:
        process.machine.add_unseen_step(command.origin)


def _note_effects(process: Process, command: CommandLine) -> None:
    machine = process.machine
    machine.has_unseen_files = True
    note_unseen_writes(process, command, command.arguments)
    cloud = _LOGINS.get(Text.join(command.words[:2], " ").value)
    if cloud:
        machine.identities.append(cloud)
    for word in command.arguments:
        if is_settings_file(word.value) and re.fullmatch(_SECRETS_MANAGER, command.program):
            process.write(word, Content(command.origin))
        elif word.value.endswith((".js", ".mjs", ".ts", ".rb", ".ps1", "GITHUB_ENV")):
            machine.complete = False
    if command.program in ("curl", "wget"):
        # They use only the files that they name, and a secret among their arguments is a URL.
        machine.history.append(Text.join(command.arguments, " ").value.replace(HOLE, "x"))
    else:
        machine.history.append(HOLE)
