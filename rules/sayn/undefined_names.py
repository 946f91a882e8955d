"""The words for each kind of name that a SAYN project may leave undefined."""

from collections.abc import Iterator
from typing import NamedTuple

from prodgate.model import (
    Check,
    Doubt,
    Fix,
    Problem,
    Profile,
    Reference,
    ReplaceText,
    Unknown,
    check,
    closest,
    did_you_mean,
    some_of,
)
from prodgate.tools.sayn.facts import Referent


class ReferenceWording(NamedTuple):
    """What to say of an undefined name. Both texts may use `{name}`, `{defined}` and `{parent}`."""

    rule: str
    message: str
    help: str


def _profile(help: str) -> ReferenceWording:
    return ReferenceWording("unknown-profile", "profile `{name}` does not exist", help)


def _binding(message: str, help: str) -> ReferenceWording:
    return ReferenceWording("unresolved-binding", message, help)


def _variable(help: str) -> ReferenceWording:
    message = "`{name}` is not defined, so the template fails"
    return ReferenceWording("unresolved-variable", message, help)


_NO_CREDENTIAL = "credential `{name}` is not defined"
_NO_FILE = "file `{name}` does not exist"
_NAME_A_DATABASE = "use a database's name from `required_credentials` in project.yaml"
_WORDINGS = {
    Referent.DEFAULT_PROFILE: _profile("add it under `profiles`"),
    Referent.ASKED_PROFILE: _profile("name {defined}, or add the profile"),
    Referent.PROFILE_WITHOUT_SETTINGS: _profile(
        "this run has no settings.yaml, which `-p` needs: write that file in an earlier step, "
        "or leave out `-p` and set `SAYN_CREDENTIAL_` variables"
    ),
    Referent.DEFAULT_DATABASE: _binding(_NO_CREDENTIAL, "add it to `required_credentials`"),
    Referent.PROFILE_CREDENTIAL: _binding(
        _NO_CREDENTIAL, "add it under `credentials`: a broken profile stops all the others"
    ),
    Referent.TASK_DATABASE: _binding(_NO_CREDENTIAL, _NAME_A_DATABASE),
    Referent.API_AS_DATABASE: _binding(
        "credential `{name}` is no database: it has `type: api`",
        f"change its type, or {_NAME_A_DATABASE}",
    ),
    Referent.OWN_DATABASE: _binding(
        "a task on {defined} cannot reach a table of `{name}`",
        "bring the table over with a copy task: a task reaches only its own database",
    ),
    Referent.PYTHON_CONNECTION: _binding(
        _NO_CREDENTIAL, "add it to `required_credentials` in project.yaml"
    ),
    Referent.PYTHON_CLASS: _binding("class `{name}` is not defined", "add it to that module"),
    Referent.PRESET: _binding("preset `{name}` is not defined", "add it under `presets`"),
    Referent.PARENT_TASK: _binding(
        "task `{name}` is not defined", "add the task, or delete this parent"
    ),
    Referent.SELECTOR: _binding(
        "task selector `{name}` matches nothing", "name a task, `group:` or `tag:` that exists"
    ),
    Referent.FILE: _binding(_NO_FILE, "create it, or correct its name"),
    Referent.GROUP_FILES: _binding(_NO_FILE, "add a file that matches, or delete the group"),
    Referent.PARAMETER: _variable("add it under `parameters` in project.yaml"),
    Referent.TEMPLATE_KEY: _variable("use a name that `{parent}` has"),
    Referent.TEMPLATE_FILTER: _variable("use one of Jinja's own filters"),
    Referent.TEMPLATE_IMPORT: _variable("define it in the file that it is imported from"),
    Referent.PYTHON_PARAMETER: ReferenceWording(
        "unresolved-variable",
        "parameter `{name}` is not defined, so the task fails",
        "add it under `parameters`, in project.yaml or in the task",
    ),
}
# A file's name is mostly the same folder and suffix as its neighbours'.
_FILE_SIMILARITY = 0.85


def _problems(profile: Profile, rule: str) -> Iterator[Problem]:
    """The undefined names that one rule reports."""
    for use, referent in profile.with_detail(Reference, Referent):
        wording = _WORDINGS[referent]
        if wording.rule != rule or use.name in use.defined:
            continue
        yield Problem(
            _filled(wording.message, use),
            use.origin,
            reference_help(use),
            subject=use.name,
            doubt=_doubt(use),
            fix=_spelling_fix(use),
        )


def _doubt(use: Reference) -> Doubt | None:
    if use.stops:
        return None
    return Doubt(Unknown.REACH, use.origin, "the code may skip this line")


def _check(rule: str) -> Check:
    return check(rule, words=[Referent])(lambda profile: _problems(profile, rule))


PROFILES = _check("unknown-profile")
BINDINGS = _check("unresolved-binding")
VARIABLES = _check("unresolved-variable")


def reference_help(use: Reference) -> str:
    assert isinstance(use.detail, Referent)
    help = _filled(_WORDINGS[use.detail].help, use)
    if use.detail is Referent.PARAMETER and use.name.lower() in use.defined:
        help = "give it another name: SAYN lower-cases the parameters of project.yaml"
    match = _near_miss(use)
    if match is None:
        return help
    return did_you_mean(use.name, [match], otherwise=help)


def _filled(text: str, use: Reference) -> str:
    parent = use.name.rpartition(".")[0]
    return text.format(name=use.name, parent=parent, defined=some_of(use.defined, "or"))


def _near_miss(use: Reference) -> str | None:
    if use.detail is Referent.FILE:
        return closest(use.name, use.defined, cutoff=_FILE_SIMILARITY)
    return closest(use.name, use.defined)


def _spelling_fix(use: Reference) -> Fix | None:
    """The fix that writes the near miss, if the name stands in the file just as it is used."""
    match = _near_miss(use)
    origin = use.origin
    if match is None or origin.source is None or origin.variable:
        return None
    written = origin.source.text[origin.start : origin.end]
    if written.strip("'\"") != use.name:
        return None
    return Fix(f"write `{match}`", [ReplaceText(origin, written.replace(use.name, match))])
