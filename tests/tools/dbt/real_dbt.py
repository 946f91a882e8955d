"""Loads profiles with the real dbt, in dbt's own interpreter. It connects to nothing.

Each line of the input is a project. What dbt made of it goes into its answer.json.
"""

import json
import os
import sys
from argparse import Namespace
from pathlib import Path

import click
from dbt.cli import params
from dbt.config.runtime import load_profile
from dbt.flags import set_flags
from dbt_common.context import set_invocation_context
from dbt_common.events.event_manager_client import get_event_manager
from dotenv import find_dotenv, load_dotenv


@click.command()
@params.profile
@params.profiles_dir
@params.target
def options(**values):
    """dbt's own options, so that it decides which variable outranks which."""


def load(arguments):
    load_dotenv(find_dotenv(usecwd=True), override=False)
    given = options.make_context("dbt", arguments).params
    set_invocation_context(dict(os.environ))
    set_flags(Namespace(PROFILES_DIR=given["profiles_dir"], LOG_CACHE_EVENTS=False))
    profile = load_profile(os.getcwd(), {}, given["profile"], given["target"])
    fields = profile.credentials.to_dict(omit_none=False)
    return {
        "profile": profile.profile_name,
        "name": profile.target_name,
        "type": profile.credentials.type,
        "threads": profile.threads,
        **fields,
    }


def main():
    get_event_manager().loggers.clear()
    own_variables = dict(os.environ)
    for line in sys.stdin:
        project = json.loads(line)
        os.chdir(project["folder"])
        os.environ.clear()
        os.environ.update(own_variables | project["variables"])
        try:
            answer = {"fields": load(project["arguments"])}
        except Exception as error:
            answer = {"stops": f"{type(error).__name__}: {error}"}
        Path("answer.json").write_text(json.dumps(answer, default=str))


main()
