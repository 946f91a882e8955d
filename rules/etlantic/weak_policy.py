"""Validation and outbound policies that are too lax for production."""

from collections.abc import Iterator
from typing import NamedTuple

from prodgate.model import Problem, Profile, check, dotted
from prodgate.tools.etlantic.facts import LoadedProfile

from .._common import problem_at
from ._help import set_field


class LaxSetting(NamedTuple):
    """A setting, the values that weaken production, and what to do about them."""

    path: tuple[str, ...]
    unsafe_values: tuple[object, ...]
    harm: str
    help: str
    safe_value: object = None  # None if only the user knows it
    minor: bool = True


_LOOPBACK = LaxSetting(
    ("outbound", "allow_loopback"),
    (True,),
    "a run may call addresses inside your network",
    "set it to `false`",
    safe_value=False,
)
_LAX_SETTINGS = (
    LaxSetting(
        ("validation_policy",),
        ("default", "permissive"),
        "an unbound asset silently becomes memory",
        'set it to `"strict"`',
        safe_value="strict",
    ),
    LaxSetting(
        ("outbound", "default_deny"),
        (False,),
        "a run may call any host",
        "set it to `true`, and list the hosts under `allowed_hosts`",
        minor=False,
    ),
    LaxSetting(
        ("outbound", "allowed_hosts"),
        ("*",),
        "there are no wildcards, so no host matches",
        "name each host",
    ),
    LaxSetting(
        ("outbound", "allowed_schemes"),
        ("http",),
        "requests may go unencrypted",
        "allow only `https`",
        safe_value=["https"],
    ),
    _LOOPBACK,
    _LOOPBACK._replace(path=("outbound", "allow_link_local")),
)


@check("weak-policy")
def lax_setting(profile: Profile) -> Iterator[Problem]:
    for loaded in profile.facts(LoadedProfile):
        # Nobody can edit a template, and a run that gets one has another finding.
        if loaded.template and profile.run:
            continue
        for setting in _LAX_SETTINGS:
            node = loaded.values.at(*setting.path)
            values = node.items or [node]
            if not any(item.value in setting.unsafe_values for item in values):
                continue
            message = f"`{dotted(setting.path)}` is unsafe: {setting.harm}"
            problem = problem_at(node, message, setting.help, minor=setting.minor)
            if setting.safe_value is not None:
                fix = set_field(loaded, setting.path, setting.safe_value, setting.help)
                problem = problem._replace(fix=fix)
            yield problem
