"""Settings with which dlt tolerates failure or forgets its state."""

from collections.abc import Iterator
from typing import NamedTuple

from prodgate.model import Doubt, Fix, Problem, Profile, SetValue, Unknown, check, dotted
from prodgate.tools.dlt.facts import FailedJobsTest

from .._common import problem_at


class WeakSetting(NamedTuple):
    """A value that is unsafe in production, and the one to use instead."""

    pattern: str
    unsafe: bool | int
    safe: bool | int
    harm: str
    minor: bool = False


_WEAK_SETTINGS = (
    WeakSetting(
        "load.raise_on_failed_jobs",
        unsafe=False,
        safe=True,
        harm="a run ends normally although jobs failed",
    ),
    WeakSetting(
        "load.raise_on_max_retries", unsafe=0, safe=5, harm="a failing job is retried for ever"
    ),
    WeakSetting(
        "pipelines.*.restore_from_destination",
        unsafe=False,
        safe=True,
        harm="a fresh runner loses its incremental state",
        minor=True,
    ),
)


@check("weak-policy")
def tolerated_failure(profile: Profile) -> Iterator[Problem]:
    for weak in _WEAK_SETTINGS:
        for setting in profile.find(weak.pattern):
            node = setting.node
            if node.value != weak.unsafe:
                continue
            safe = str(weak.safe).lower()
            message = f"`{dotted(setting.path)}` is unsafe: {weak.harm}"
            problem = problem_at(node, message, f"set it to `{safe}`", minor=weak.minor)
            if weak.pattern.endswith("failed_jobs") and profile.facts(FailedJobsTest):
                why = "the code looks for failed jobs itself"
                problem = problem._replace(doubt=Doubt(Unknown.REACH, node.origin, why))
            if not node.origin.variable:
                fix = Fix(f"set it to `{safe}`", [SetValue(node.origin, weak.safe)])
                problem = problem._replace(fix=fix)
            yield problem
