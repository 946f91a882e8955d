"""A production profile that is not in ETLantic's production mode."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check
from prodgate.tools.etlantic.facts import LoadedProfile

from .._common import problem_at
from ._help import set_field


@check("not-production-mode")
def security_mode(profile: Profile) -> Iterator[Problem]:
    for loaded in profile.facts(LoadedProfile):
        mode = loaded.values.at("security_mode")
        if mode.value not in ("development", "test"):
            continue
        # Before 0.19 the key is `security_domain`, and in Python it may be a variable.
        key = str(mode.origin.key[-1])
        help = f'set `{key}` to `"production"`'
        if profile.run and loaded.template:
            help = f"this run gets the built-in `{loaded.template}`: name the production profile"
        message = (
            "the profile is not in production mode, so ETLantic enforces none of its safeguards"
        )
        problem = problem_at(mode, message, help)
        yield problem._replace(fix=set_field(loaded, (key,), "production", help))
