"""The login that a cloud destination needs on a machine that has no identity of its own."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple

from prodgate.model import Fault, Node, Run, Unknown
from prodgate.tools.dlt.facts import DltFault, Keys, Uncertainty
from prodgate.tools.dlt.resolve.context import ResolveContext
from prodgate.workspace import Environment


class CloudLogin(NamedTuple):
    """The ways to log in to one cloud."""

    cloud: str
    ways: tuple[Keys, ...]  # the fields of `credentials`, of which one set must be whole
    doubt: Uncertainty | None = None  # None if dlt stops without a login, before it connects


_GOOGLE_WAYS = (("project_id", "private_key", "client_email"), ("refresh_token",), ("token",))
_AWS_WAYS = (("aws_access_key_id", "aws_secret_access_key"), ("profile_name",))
# By the type of a destination, or by the scheme of its bucket.
_LOGINS = {
    "bigquery": CloudLogin("gcp", _GOOGLE_WAYS),
    "gs": CloudLogin("gcp", _GOOGLE_WAYS, Uncertainty.MACHINE_IDENTITY),
    "athena": CloudLogin("aws", _AWS_WAYS, Uncertainty.MACHINE_IDENTITY),
    "s3": CloudLogin("aws", _AWS_WAYS, Uncertainty.MACHINE_IDENTITY),
}
_KEY_FILE_VARIABLE = "GOOGLE_APPLICATION_CREDENTIALS"
# The variables and the files through which a cloud's own library finds a login.
_VARIABLE_PREFIXES = {"gcp": (_KEY_FILE_VARIABLE, "CLOUDSDK_"), "aws": ("AWS_",)}
_FOLDERS = {"gcp": "~/.config/gcloud/", "aws": "~/.aws/"}


def clouds_without_identity(run: Run | None, environment: Environment) -> list[str]:
    """The clouds in which a run is certainly nobody. Only a runner that GitHub hosts is known."""
    if run is None or not run.complete or "GITHUB_SHA" not in run.platform_variables:
        return []
    clouds = []
    for cloud, prefixes in _VARIABLE_PREFIXES.items():
        has_variable = environment.cached(prefixes, partial(_has_prefix, environment, prefixes))
        has_file = any(path.startswith(_FOLDERS[cloud]) for path in run.written_files)
        if not (has_variable or has_file or cloud in run.identities):
            clouds.append(cloud)
    return clouds


def _has_prefix(environment: Environment, prefixes: tuple[str, ...]) -> bool:
    return any(name.startswith(prefixes) for name in environment.variables)


def needed_login(kind: str, bucket_url: str, clouds: Collection[str]) -> CloudLogin | None:
    """The login of a destination, if it is in one of the clouds that have no identity."""
    scheme, is_url, _ = bucket_url.partition("://")
    login = _LOGINS.get(kind)
    if is_url and kind == "filesystem":
        login = _LOGINS.get(scheme)
    if login and login.cloud in clouds:
        return login
    return None


def key_file_faults(
    context: ResolveContext, kind: str, bucket_url: str, credentials: Node
) -> Iterator[Fault]:
    """What is wrong with the key file from which Google's library would take the login."""
    run, named = context.run, context.providers.environment.variables.get(_KEY_FILE_VARIABLE)
    if run is None or named is None or not needed_login(kind, bucket_url, ["gcp"]):
        return
    has_own_login = any(credentials.table.keys() >= set(way) for way in _GOOGLE_WAYS)
    if has_own_login or not isinstance(credentials.value, dict) or context.has_unseen_file:
        return
    path = named.text and run.locate(named.text)
    if not path or not run.complete or run.doubts.about(Unknown.FILES):
        return
    written = context.files.written(path)
    if written and written.source and not written.unseen_offsets:
        if not written.source.text.lstrip().startswith("{"):
            yield Fault(DltFault.KEY_FILE_NOT_JSON, written.origin)
    elif not run.may_find(named.text):
        yield Fault(DltFault.KEY_FILE_ABSENT, named.origin)
