"""The parts of an ETLantic project that only a run could tell."""

from prodgate.tools.etlantic.facts import UnknownPart

from .._tables import GapWording, gap_check

_UNKNOWN_PARTS = {
    UnknownPart.PIPELINE: GapWording(
        "all the assets of this pipeline, which is built or imported at run time",
        "define it in this repository, as a subclass of `Pipeline`",
    ),
    UnknownPart.ASSET_NAME: GapWording(
        "this asset, whose name code computes",
        "write the name as plain text or a constant",
    ),
    UnknownPart.ASSET_PROVIDER: GapWording(
        "where asset `{name}` is kept, which code computes",
        'write the provider as plain text, as in `{{"provider": "json", "location": path}}`',
    ),
    UnknownPart.BINDINGS: GapWording(
        "the binding of {name}, which code computes here",
        "name each asset in plain text or by a constant",
    ),
    UnknownPart.CONDITIONAL_ASSET: GapWording(
        "whether the pipeline uses asset `{name}`, which has no binding",
        "bind it under the profile's `assets`",
    ),
    UnknownPart.OPTIONAL_PLUGINS: GapWording(
        "whether production installs the optional {name}",
        "allowlist them: an unlisted plugin stops every run, "
        "and an entry for an absent one does no harm",
    ),
    UnknownPart.UNDECLARED_PLUGIN: GapWording(
        "that `{name}` is installed: this selects it, but no dependency file lists it",
        "add it to the project's dependencies",
    ),
    UnknownPart.ALLOWLIST: GapWording(
        "the plugin allowlist, which code computes", "write it out in full"
    ),
    UnknownPart.SECURITY_MODE: GapWording(
        "whether this profile is in production mode, which code computes",
        'write `security_mode="production"`',
    ),
    UnknownPart.APPROVED_ROOTS: GapWording(
        "whether asset `{name}` lies in an approved root, which depends on the working folder",
        "write its path and `safe_io.approved_roots` from the same start, such as both absolute",
    ),
    UnknownPart.WRITTEN_PROFILE: GapWording(
        "{name}, which this step writes from text that is out of sight",
        "commit the profile: it only names its secrets, so it holds none",
    ),
    UnknownPart.PROFILE_OF_RUN: GapWording(
        "which profile this run selects, so it was checked under the production profile",
        "write the profile's name in plain text",
    ),
    UnknownPart.TARGET_OF_RUN: GapWording(
        "which pipeline this command runs, so every pipeline of the project was checked",
        "write it as `file.py:Class`, with a file of this repository",
    ),
}


UNKNOWN_PARTS = gap_check(_UNKNOWN_PARTS)
