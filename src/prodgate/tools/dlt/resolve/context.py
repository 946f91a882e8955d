"""What every step of the resolver reads."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from prodgate.model import Node, Run
from prodgate.tools.dlt.providers.lookup import Providers
from prodgate.tools.dlt.versions import DltRelease
from prodgate.workspace import RunFiles


class ResolveContext(NamedTuple):
    """The providers of one profile, and what is known of its surroundings."""

    providers: Providers
    release: DltRelease
    declared_types: Mapping[str, Node]  # the `type` of each destination of dlt.yml
    stated_destinations: Sequence[Node]  # `destinations` in prodgate.toml
    verifiable: bool  # whether a source of secrets is in sight
    has_unseen_file: bool  # whether a step of the run writes a file from text out of sight
    run: Run | None
    files: RunFiles
    leaves_out_pipelines: bool  # whether the project has pipelines that this request does not
    clouds_without_identity: Sequence[str]
    data_folder: str  # tells apart profiles whose relative paths start in different folders
