"""A URL whose password is a secret of the platform, and whose host is the job's own machine."""

from collections.abc import Iterator

from prodgate.deployments.facts import UrlHost
from prodgate.model import Connection, Problem, Profile, check

from .._hosts import local_host


@check("local-resource")
def local_address(profile: Profile) -> Iterator[Problem]:
    hosts = {fact.variable: fact.host for fact in profile.facts(UrlHost)}
    for connection in profile.facts(Connection):
        variables = {node.origin.variable for node in connection.options.values()}
        for variable, host in hosts.items():
            with_host = connection._replace(options={"host": host})
            if connection.writes and variable in variables and local_host(with_host):
                message = f"{connection.name} writes to the machine that runs it"
                yield Problem(message, host.origin, "name the production server", minor=True)
