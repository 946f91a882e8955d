"""The packages that a job may get from a cache or an artifact, without installing them."""

import re

from prodgate.deployments.text import HOLE
from prodgate.model import Doubt, Install, Origin, Run, Unknown

_ENVIRONMENT = (
    rf"(?im)venv|virtualenv|site-packages|poetry|pipenv|conda|\.local|env/?$|^\./?$|[{HOLE}$]"
)


def restored_packages(origin: Origin, paths: str) -> Doubt | None:
    """The doubt of a cache or an artifact, if one of its paths may be that of an environment."""
    if re.search(_ENVIRONMENT, paths):
        return Doubt(Unknown.PACKAGES, origin, "this may restore installed packages")
    return None


def with_restored_packages(run: Run, doubt: Doubt | None) -> Run:
    """A job that also installs its project's packages has cached just those."""
    if doubt is None or any(install.files or install.projects for install in run.installs):
        return run
    installs = [*run.installs, Install(doubt.origin)]
    return run._replace(installs=installs, doubts=run.doubts | [doubt])
