"""The options of the installers, in the form that `declare` takes.

An option that is not here gives a doubt. So do some that are left out on purpose, because they
take single packages away: `--no-install-package`, `--prune`, `--overrides` and their like.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate.arguments import Given
from prodgate.deployments.commands.options import Options
from prodgate.deployments.facts import Obstacle
from prodgate.deployments.process import Process
from prodgate.deployments.text import Text
from prodgate.model import Unknown


class Syntax(NamedTuple):
    """The options of an installer, and the variables that stand for some of them."""

    flags: str
    values: str
    variables: Mapping[str, str]


_INDEX_VALUES = (
    "-i|--index-url --extra-index-url -f|--find-links --trusted-host --keyring-provider --cert "
    "--cache-dir -c|--constraint|--constraints -t|--target --prefix --python-version "
    "-r|--requirement|--requirements --group -C|--config-setting|--config-settings "
)
_SHARED_FLAGS = "-q|--quiet -v|--verbose -h|--help -V|--version --dry-run "
_PIP_FLAGS = (
    f"{_SHARED_FLAGS} -U|--upgrade --no-deps --no-index --pre --user --break-system-packages "
    "--force-reinstall --no-build-isolation --require-hashes --compile --no-compile --no-color "
    "--no-cache-dir --disable-pip-version-check --isolated "
)
PIP = Syntax(
    f"{_PIP_FLAGS} --no-cache -I|--ignore-installed --ignore-requires-python --use-pep517 "
    "--no-use-pep517 --no-warn-script-location --no-warn-conflicts --prefer-binary --no-clean "
    "--require-virtualenv --no-input --no-python-version-warning",
    f"{_INDEX_VALUES} -e|--editable --root --python --src --platform --implementation --abi "
    "--upgrade-strategy --no-binary --only-binary --progress-bar --root-user-action --report "
    "--log --proxy --retries --resume-retries --default-timeout|--timeout --exists-action "
    "--client-cert --use-feature --use-deprecated --build-constraint --uploaded-prior-to",
    {"PIP_REQUIREMENT": "--requirements", "PIP_NO_DEPS": "--no-deps", "PIP_GROUP": "--group"},
)
_UV_FLAGS = (
    f"{_PIP_FLAGS} --all-extras --all-groups --all-packages --dev --no-dev --only-dev --active "
    "--no-default-groups --exact --inexact --no-sync --locked --frozen --no-project --no-env-file "
    "--no-editable --no-install-project --no-install-workspace --no-install-local --reinstall "
    "--compile-bytecode --no-build -n|--no-cache --refresh --managed-python --no-managed-python "
    "--no-python-downloads --native-tls --system-certs --offline --no-progress --preview --force "
    "--no-config --system --strict --no-verify-hashes --no-hashes --no-annotate --no-header "
    "--no-emit-project --no-emit-workspace --no-emit-local --emit-index-url --check "
)
_UV_VALUES = (
    f"{_INDEX_VALUES} --extra --no-extra --no-group --only-group --package --env-file -w|--with "
    "--with-editable --with-requirements --from|--spec --index --default-index --index-strategy "
    "-P|--upgrade-package --reinstall-package --refresh-package --resolution --prerelease "
    "--fork-strategy --exclude-newer --link-mode --no-build-package --no-binary-package "
    "--no-build-isolation-package -p|--python --python-preference --python-platform --color "
    "--allow-insecure-host --directory --project --config-file --torch-backend --format "
    "-o|--output-file --preview-features "
)
_UV_VARIABLES = {
    "UV_NO_DEV": "--no-dev",
    "UV_DEV": "--dev",
    "UV_NO_DEFAULT_GROUPS": "--no-default-groups",
    "UV_NO_GROUP": "--no-group",
    "UV_NO_SYNC": "--no-sync",
    "UV_FROZEN": "--frozen",
    "UV_ISOLATED": "--isolated",
    "UV_NO_PROJECT": "--no-project",
    "UV_PROJECT": "--project",
    "UV_WORKING_DIR": "--directory",
    "UV_ENV_FILE": "--env-file",
    "UV_NO_ENV_FILE": "--no-env-file",
    "UV_SYSTEM_PYTHON": "--system",
    "UV_PYTHON": "--python",
}
UV = Syntax(f"{_UV_FLAGS} -m|--module -s|--script --no-binary", _UV_VALUES, _UV_VARIABLES)
UV_PIP = Syntax(_UV_FLAGS, f"{_UV_VALUES} -e|--editable --no-binary --only-binary", _UV_VARIABLES)
PIPX = Syntax(f"{_SHARED_FLAGS} --force --include-deps --no-cache", "--spec|--from --python", {})
POETRY = Syntax(
    f"{_SHARED_FLAGS} -n|--no-interaction --ansi --no-ansi --no-plugins --no-cache --no-root "
    "--no-directory --compile --remove-untracked|--sync --all-extras --all-groups --no-dev --dev "
    "--only-root --without-hashes --without-urls --with-credentials",
    "-C|--directory -P|--project -E|--extras --with --without --only -G|--group -f|--format "
    "-o|--output",
    {},
)
PIPENV = Syntax(
    f"{_SHARED_FLAGS} -d|--dev --deploy --system --ignore-pipfile --skip-lock --clear --pre "
    "--bare --site-packages --hash",
    "--python --categories -r|--requirements -i|--index --pypi-mirror",
    {"PIPENV_DEV": "--dev", "PIPENV_SYSTEM": "--system"},
)
PDM = Syntax(
    f"{_SHARED_FLAGS} --production|--prod -d|--dev --no-editable --no-self --check --no-isolation "
    "--no-lock|--frozen-lockfile -x|--fail-fast --no-default --without-hashes|--no-hashes",
    "-p|--project -G|--with|--group --without -f|--format -o|--output",
    {"PDM_PROJECT": "--project"},
)


def read_options(
    process: Process, words: Sequence[Text], syntax: Syntax, *, anywhere: bool = True
) -> Options:
    """An installer's options, after those that its variables stand for."""
    options = Options(words, syntax.values, flags=syntax.flags, anywhere=anywhere)
    for option in options.unknown:
        process.machine.add_unseen_packages(option.word.origin, "this option is not known")
    for name, option_name in syntax.variables.items():
        variable = process.variables.get(name)
        if variable is None or not variable.exported:
            continue
        text = variable.text
        is_flag = option_name in syntax.flags.replace("|", " ").split()
        if is_flag and not text.is_known:
            process.doubt(variable.origin, "this decides what is installed", Unknown.PACKAGES)
        elif is_flag and text.value.lower() in ("1", "true", "yes", "on", "y", "t"):
            options.given.insert(0, Given(option_name, text, [], 0))
        elif not is_flag and text.value and not options.has(option_name):
            options.given.insert(0, Given(option_name, text, text.split(), 0))
    return options


def read_launcher(process: Process, words: Sequence[Text], syntax: Syntax) -> Options:
    """The options before a command. One that is not known may take that command as its value."""
    options = read_options(process, words, syntax, anywhere=False)
    for option in options.unknown:
        process.add_unknown_form(option.word.origin, "this option is not known")
    return options


def without_subcommand(
    process: Process, words: Sequence[Text], syntax: Syntax
) -> tuple[str, list[Text]]:
    """A subcommand, and the other words. Options may stand on either side of it."""
    outer = Options(words, syntax.values, flags=syntax.flags)
    # The value of an unknown option passes for the subcommand.
    if outer.unknown and {"run", "sync", "install"} & {word.value for word in outer.rest[1:2]}:
        process.machine.add_unseen_packages(outer.unknown[0].word.origin)
        process.report(outer.unknown[0].word.origin, Obstacle.UNKNOWN_FORM)
    return outer.subcommand, [*words[: len(words) - len(outer.rest)], *outer.rest[1:]]
