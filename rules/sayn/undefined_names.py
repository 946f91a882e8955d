"""The words for each kind of name that a SAYN project may leave undefined."""

from functools import partial

from prodgate.tools.sayn.facts import Referent

from .._tables import Wording, name_checks

_profile = partial(Wording, "unknown-profile", "profile `{0}` does not exist")
_binding = partial(Wording, "unresolved-binding")
_variable = partial(Wording, "unresolved-variable", "`{0}` is not defined, so the template fails")
_NO_CREDENTIAL = "credential `{0}` is not defined"
_NO_FILE = "file `{0}` does not exist"
_NAME_A_DATABASE = "use a database's name from `required_credentials` in project.yaml"
NAME_WORDINGS = {
    Referent.DEFAULT_PROFILE: _profile("add it under `profiles`"),
    Referent.ASKED_PROFILE: _profile("name {2}, or add the profile"),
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
        "credential `{0}` is no database: it has `type: api`",
        f"change its type, or {_NAME_A_DATABASE}",
    ),
    Referent.OWN_DATABASE: _binding(
        "a task on {2} cannot reach a table of `{0}`",
        "bring the table over with a copy task: a task reaches only its own database",
    ),
    Referent.PYTHON_CONNECTION: _binding(
        _NO_CREDENTIAL, "add it to `required_credentials` in project.yaml"
    ),
    Referent.PYTHON_CLASS: _binding("class `{0}` is not defined", "add it to that module"),
    Referent.PRESET: _binding("preset `{0}` is not defined", "add it under `presets`"),
    Referent.PARENT_TASK: _binding(
        "task `{0}` is not defined", "add the task, or delete this parent"
    ),
    Referent.SELECTOR: _binding(
        "task selector `{0}` matches nothing", "name a task, `group:` or `tag:` that exists"
    ),
    Referent.FILE: _binding(_NO_FILE, "create it, or correct its name"),
    Referent.GROUP_FILES: _binding(_NO_FILE, "add a file that matches, or delete the group"),
    Referent.PARAMETER: _variable("add it under `parameters` in project.yaml"),
    Referent.PARAMETER_IN_CAPITALS: _variable(
        "give it another name: SAYN lower-cases the parameters of project.yaml"
    ),
    Referent.TEMPLATE_KEY: _variable("use a key that its table has"),
    Referent.TEMPLATE_FILTER: _variable("use one of Jinja's own filters"),
    Referent.TEMPLATE_IMPORT: _variable("define it in the file that it is imported from"),
    Referent.PYTHON_PARAMETER: Wording(
        "unresolved-variable",
        "parameter `{0}` is not defined, so the task fails",
        "add it under `parameters`, in project.yaml or in the task",
    ),
}

NAMES = name_checks(NAME_WORDINGS)
