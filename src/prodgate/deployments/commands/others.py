"""What is assumed of a program that has no rule of its own. In doubt, it hides something."""

import re

from prodgate.deployments.command_line import CommandLine, Result
from prodgate.deployments.commands.files import may_hold_settings, note_unseen_writes
from prodgate.deployments.commands.options import Options
from prodgate.deployments.commands.python import PROFILERS, PYTHON_NAME
from prodgate.deployments.commands.starts import report_missing
from prodgate.deployments.facts import Cause, Obstacle
from prodgate.deployments.filesystem import Content, is_settings_file
from prodgate.deployments.machine import ANY_FILE
from prodgate.deployments.process import Process
from prodgate.deployments.text import EMPTY, HOLE, Text, first_or
from prodgate.model import Unknown

_SYSTEM_INSTALLERS = frozenset({"apt", "apt-get", "apk", "yum", "dnf", "brew"})
_UNREAD_INSTALLERS = frozenset({"pip-sync", "piptools", "easy_install", "flit"})
_OTHER_INSTALLERS = frozenset({"npm", "pnpm", "yarn", "bun", "gcloud", "playwright", "pre-commit"})
_WRAPPER = r"retry|wait|wrap|entrypoint|instrument|trace|cronitor|runitor|chronic"
# Programs that copy files from another machine, or from a bucket.
_COPIERS = frozenset({"aws", "az", "azcopy", "gcloud", "gsutil", "rclone", "rsync", "scp"})
_COPY_ACTION = re.compile(r"cp|copy|sync|rsync|download.*")
# Programs that may write any file at all.
_UNSEEN_STEPS = r"tox|nox|invoke|poe|mise|tar|unzip|7z|git-crypt|git-secret"
# Programs that run their arguments on another machine.
_REMOTE = frozenset({"ssh", "kubectl", "gcloud", "aws", "az", "heroku", "fly", "flyctl", "modal"})
_SECRETS_MANAGER = (
    r"(?:ansible-|aws-)?vault|berglas|bws|chamber|direnv|doppler|dotenvx|envconsul|gpg|infisical"
    r"|op|sops|summon|teller"
)
# Commands that work on a cluster, and write no file of the job's.
_CLUSTER_COMMAND = (
    r"aws eks update-kubeconfig|(?:az aks|gcloud container clusters) get-credentials"
    r"|helm (?:repo|registry|lint|upgrade|install) |kubectl (?:apply|config|rollout) "
)
_USER_OPTIONS = "-d|-h|--home-dir|--home -u|--uid -g -G --gid -s --shell -c --gecos --ingroup"
# The start of each command that logs in to a cloud.
_LOGINS = {"aws configure": "aws", "az login": "azure", "gcloud auth": "gcp"}


def run_other(process: Process, command: CommandLine) -> Result:
    name = command.program
    if name in _SYSTEM_INSTALLERS:
        if any(re.match(r"py(?:thon)?3-(?!pip|venv|dev)", word.value) for word in command.words):
            process.machine.add_unseen_packages(command.origin, "this installs Python packages")
        return Result()
    if command.line == "git rev-parse --show-toplevel":
        return Result(output=Text.known(process.files.place_of("")))
    if re.match(_CLUSTER_COMMAND, command.line):
        return Result()
    if name in _UNREAD_INSTALLERS or _may_install(command):
        process.machine.add_unseen_packages(command.origin, "what this installs is not read")
    if result := _run_misspelt(process, command) or run_wrapped(process, command):
        return result
    _note_script(process, command)
    _note_effects(process, command)
    return Result()


def add_user(process: Process, command: CommandLine) -> Result:
    """`useradd` and `adduser`."""
    options = Options(command.arguments, _USER_OPTIONS, anywhere=True)
    home = options.last("--home")
    # Debian's releases differ on where a system user lives.
    if home is None and len(options.rest) == 1 and not options.has("--system"):
        home = Text.plain(f"/home/{options.subcommand}")
    if home and home.is_known and home.value.startswith("/"):
        for name in [*options.rest[:1], *options.values("--uid")]:
            process.machine.user_homes[name.value] = home.value.rstrip("/")
        process.files.folders.add(home.value.rstrip("/"))
    return Result()


def _may_install(command: CommandLine) -> bool:
    """Whether an unknown program is told to install something, as `nix profile install`."""
    words = {word.value for word in command.arguments[:2]}
    return command.program not in _OTHER_INSTALLERS and "install" in words


def _run_misspelt(process: Process, command: CommandLine) -> Result | None:
    """Follows the program that a name such as `pyhton` means. None if it means no other."""
    typed = command.words[0]
    for meant in ("python", "python3", *sorted(process.machine.repository.programs)):
        if sorted(meant) == sorted(typed.value) and command.arguments:
            inner = process.subshell()
            inner.stop_at(typed.origin, Cause.MISSPELT_PROGRAM, meant)
            return inner.run_command(command.with_words([Text.plain(meant), *command.arguments]))
    return None


def run_wrapped(process: Process, command: CommandLine) -> Result | None:
    """Follows the command among the arguments of an unknown wrapper. None if there is none."""
    words = _wrapped_command(process, command)
    if not words:
        return None
    inner = process.subshell()
    inner.doubt(command.origin, "this wrapper may set any variable", Unknown.VARIABLES)
    return inner.run_command(command.with_words(words))


def _wrapped_command(process: Process, command: CommandLine) -> list[Text]:
    """The command that this one starts, as in `doppler run -- python load.py`."""
    if command.program in _REMOTE:
        return []
    words = list(command.words)
    programs = process.machine.repository.programs
    # A program whose name is in a variable, as in `$(PYTHON) load.py`.
    if HOLE in command.program and re.fullmatch(r".*\.py|-m", first_or(words[1:], EMPTY).value):
        return [Text.plain("python"), *words[1:]]
    is_manager = re.fullmatch(_SECRETS_MANAGER, command.program)
    is_wrapper = is_manager or HOLE in command.program or re.search(_WRAPPER, command.program)
    for index in range(1, len(words) - 1):
        word, following = words[index].value, words[index + 1].value
        is_script = following.endswith(".sh") and process.read(words[index + 1]) is not None
        if word == "--" and (is_manager or is_script or following in programs):
            return words[index + 1 :]
        if word in programs and (is_wrapper or following in ("run", "build")):
            return words[index:]
        if re.fullmatch(PYTHON_NAME, word) and re.fullmatch(r".*\.py|-m|-u", following):
            return words[index:]
    if (is_manager or command.program in ("su", "runuser")) and " " in words[-1].value:
        return [Text.plain("sh"), Text.plain("-c"), words[-1].without("^--command=")]
    return []


def _note_script(process: Process, command: CommandLine) -> None:
    name = command.program
    is_script = name.endswith((".py", ".sh"))
    if HOLE in name and name.endswith(".py"):
        process.cannot_follow(command.origin, Obstacle.COMPUTED_SCRIPT)
    elif name == HOLE and process.caller is None and not command.arguments:
        process.report(command.origin, Obstacle.COMPUTED_SCRIPT)
    elif is_script and "/" in command.words[0].value:
        report_missing(process, command, command.words[0])
    elif name in _REMOTE and process.machine.repository.names_pipeline(command.line):
        process.report(command.origin, Obstacle.ELSEWHERE)
    elif _is_given_pipeline(process, command):
        process.report(command.origin, Obstacle.UNKNOWN_LAUNCHER)
    if is_script or HOLE in name or re.fullmatch(_UNSEEN_STEPS, name):
        process.machine.add_unseen_step(command.origin, "what this command does is not known")


def _is_given_pipeline(process: Process, command: CommandLine) -> bool:
    """Whether a program is started like Python, on a script that names a pipeline."""
    script = first_or(command.arguments, EMPTY)
    if command.program in PROFILERS and " -m " not in command.line:
        script = first_or([word for word in command.arguments if word.value.endswith(".py")], EMPTY)
    if not script.value.endswith(".py") or command.program in _COPIERS:
        return False
    return "pipeline" in (process.read(script) or EMPTY).value


def _note_effects(process: Process, command: CommandLine) -> None:
    machine = process.machine
    machine.doubt(command.origin, "this command may write any file", Unknown.FILES)
    note_unseen_writes(process, command, command.arguments)
    cloud = _LOGINS.get(Text.join(command.words[:2], " ").value)
    if cloud:
        machine.identities.append(cloud)
    if re.fullmatch(_SECRETS_MANAGER, command.program) or _may_fetch_settings(process, command):
        machine.doubt(command.origin, "this command may fetch settings", Unknown.VARIABLES)
    for word in command.arguments:
        if is_settings_file(word.value) and re.fullmatch(_SECRETS_MANAGER, command.program):
            process.write(word, Content(command.origin))
        elif word.value.endswith((".js", ".mjs", ".ts", ".rb", ".ps1", "GITHUB_ENV")):
            machine.doubt(command.origin, "this command may set variables", Unknown.VARIABLES)
    if command.program in ("curl", "wget"):
        # They use only the files that they name, and a secret among their arguments is a URL.
        machine.note_use(Text.join(command.arguments, " ").value.replace(HOLE, "x"))
    else:
        machine.note_use(ANY_FILE)


def _may_fetch_settings(process: Process, command: CommandLine) -> bool:
    """Whether a command brings in files that its arguments do not name one by one."""
    words = [word.value for word in command.arguments]
    if command.program == "git":
        return words[:1] == ["secret"] or words[:2] == ["submodule", "update"]
    keeps_name = re.search(r" -[a-zA-Z]*O|--remote-name", command.line)
    if command.program == "wget" or (command.program == "curl" and keeps_name):
        return any("://" in word and is_settings_file(word) for word in words)
    if command.program not in _COPIERS:
        return False
    is_copy = command.program in ("rsync", "scp") or any(map(_COPY_ACTION.fullmatch, words[:4]))
    paths = [word for word in words if not word.startswith("-")]
    if not is_copy or len(paths) < 2 or not may_hold_settings(process, paths[-1]):
        return False
    return is_settings_file(paths[-2]) or not re.search(r"\.\w+$", paths[-2])
