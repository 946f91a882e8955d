"""The login that a cloud destination needs on a machine that has no identity of its own."""

import posixpath
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from prodgate.model import Doubt, Fault, Node, Unknown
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


def needed_login(context: ResolveContext, kind: str, bucket_url: str) -> CloudLogin | None:
    """The login of a destination, if the run is certainly nobody in its cloud.

    That is known only of a runner that GitHub hosts.
    """
    run, environment = context.run, context.providers.environment
    login = _login_of(kind, bucket_url)
    if not (login and run and run.complete and "GITHUB_SHA" in run.platform_variables):
        return None
    prefixes = _VARIABLE_PREFIXES[login.cloud]
    has_variable = environment.cached(prefixes, partial(_has_prefix, environment, prefixes))
    has_file = any(path.startswith(_FOLDERS[login.cloud]) for path in run.written_files)
    if has_variable or has_file or login.cloud in run.identities:
        return None
    return login


def _has_prefix(environment: Environment, prefixes: tuple[str, ...]) -> bool:
    return any(name.startswith(prefixes) for name in environment.variables)


def _login_of(kind: str, bucket_url: str) -> CloudLogin | None:
    scheme, is_url, _ = bucket_url.partition("://")
    if is_url and kind == "filesystem":
        return _LOGINS.get(scheme)
    return _LOGINS.get(kind)


def key_file_faults(
    context: ResolveContext, kind: str, bucket_url: str, credentials: Node
) -> Iterator[Fault]:
    """What is wrong with the file from which a login would take its key."""
    run, inputs = context.run, context.inputs
    if run is None or inputs.has_unseen_file or run.doubts.about(Unknown.VARIABLES, Unknown.FILES):
        return
    named = _google_key_file(context, _login_of(kind, bucket_url), credentials)
    if kind == "snowflake":
        named = credentials.at("private_key_path")
    path = named.text and run.locate(named.text)
    if not path:
        return
    written = inputs.request.files.written(path)
    if written and written.source and not written.unseen_offsets:
        if kind != "snowflake" and not written.source.text.lstrip().startswith("{"):
            yield Fault(DltFault.KEY_FILE_NOT_JSON, written.origin)
    elif not run.may_find(named.text):
        doubt = None
        if inputs.layout.code_mentions([posixpath.basename(path), named.origin.variable or path]):
            doubt = Doubt(Unknown.FILES, named.origin, "the code names it, and so may write it")
        yield Fault(DltFault.KEY_FILE_ABSENT, named.origin, doubt=doubt)


def _google_key_file(context: ResolveContext, login: CloudLogin | None, credentials: Node) -> Node:
    """The variable that Google's library reads if dlt has no login of its own."""
    has_own_login = any(credentials.table.keys() >= set(way) for way in _GOOGLE_WAYS)
    if (
        not (login and login.cloud == "gcp" and isinstance(credentials.value, dict))
        or has_own_login
    ):
        return Node(None)
    return context.providers.environment.variables.get(_KEY_FILE_VARIABLE, Node(None))
