"""The parts of an ETLantic project that only a run could tell."""

from collections.abc import Iterator

from prodgate.model import Computed, Problem, Profile, check
from prodgate.model.packages import MissingPackage
from prodgate.tools.etlantic.facts import UnknownPart

from .._common import not_checked

# For each part: what could not be checked, and the help. `{name}` is the fact's name.
_UNKNOWN_PARTS = {
    UnknownPart.PIPELINE: (
        "all the assets of this pipeline, which is built or imported at run time",
        "define it in this repository, as a subclass of `Pipeline`",
    ),
    UnknownPart.ASSET_NAME: (
        "this asset, whose name code computes",
        "write the name as plain text or a constant",
    ),
    UnknownPart.ASSET_PROVIDER: (
        "where asset `{name}` is kept, which code computes",
        'write the provider as plain text, as in `{"provider": "json", "location": path}`',
    ),
    UnknownPart.BINDINGS: (
        "the binding of {name}, which code computes here",
        "name each asset in plain text or by a constant",
    ),
    UnknownPart.CONDITIONAL_ASSET: (
        "whether the pipeline uses asset `{name}`, which has no binding",
        "bind it under the profile's `assets`",
    ),
    UnknownPart.OPTIONAL_PLUGINS: (
        "whether production installs the optional {name}",
        "allowlist them: an unlisted plugin stops every run, "
        "and an entry for an absent one does no harm",
    ),
    UnknownPart.UNDECLARED_PLUGIN: (
        "that `{name}` is installed: this selects it, but no dependency file lists it",
        "add it to the project's dependencies",
    ),
    UnknownPart.ALLOWLIST: ("the plugin allowlist, which code computes", "write it out in full"),
    UnknownPart.SECURITY_MODE: (
        "whether this profile is in production mode, which code computes",
        'write `security_mode="production"`',
    ),
    UnknownPart.APPROVED_ROOTS: (
        "whether asset `{name}` lies in an approved root, which depends on the working folder",
        "write its path and `safe_io.approved_roots` from the same start, such as both absolute",
    ),
    UnknownPart.WRITTEN_PROFILE: (
        "{name}, which this step writes from text that is out of sight",
        "commit the profile: it only names its secrets, so it holds none",
    ),
    UnknownPart.PROFILE_OF_RUN: (
        "which profile this run selects, so it was checked under the production profile",
        "write the profile's name in plain text",
    ),
    UnknownPart.TARGET_OF_RUN: (
        "which pipeline this command runs, so every pipeline of the project was checked",
        "write it as `file.py:Class`, with a file of this repository",
    ),
}


@check("not-checked", words=[UnknownPart])
def unknown_part(profile: Profile) -> Iterator[Problem]:
    for computed, part in profile.with_detail(Computed, UnknownPart):
        # For a run that installs packages, `missing-dependency` gives the definite answer.
        if part is UnknownPart.UNDECLARED_PLUGIN and profile.facts(MissingPackage):
            continue
        what, help = _UNKNOWN_PARTS[part]
        yield not_checked(profile, computed, what.format(name=computed.name), help)
