"""dlt's development modes."""

from collections.abc import Iterator

from prodgate.model import Problem, Profile, check

from .._common import problem_at


@check("not-production-mode")
def development_mode(profile: Profile) -> Iterator[Problem]:
    help = "delete it, or set it only where you develop"
    for setting in profile.find("pipelines.*.dev_mode", "pipelines.*.full_refresh"):
        if setting.node.value is True:
            message = f"`{setting.path[-1]}` is on, so every run loads into a new dataset"
            yield problem_at(setting.node, message, help)
    for setting in profile.find("pipelines.*.refresh"):
        if setting.node.text.startswith("drop_"):
            message = "`refresh` is on, so every run drops data and state"
            yield problem_at(setting.node, message, help)


@check("not-production-mode")
def debug_output(profile: Profile) -> Iterator[Problem]:
    for setting in profile.find("runtime.log_level", "runtime.http_show_error_body"):
        if setting.node.value == "DEBUG" or setting.node.value is True:
            message = "debug output is on, and may put data into the logs"
            yield problem_at(setting.node, message, "delete it", minor=True)
