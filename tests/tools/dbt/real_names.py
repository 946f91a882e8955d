"""Answers questions with the real dbt, in dbt's own interpreter. It opens only a DuckDB file.

Each line of the input is a folder with commands. Each line of the output says what they did.
"""

import json
import os
import sys

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.tests import enable_test_caching

QUIET = {"DBT_LOG_LEVEL": "none", "DBT_LOG_LEVEL_FILE": "none", "DBT_WRITE_JSON": "false"}


def invoke(arguments, manifest=None):
    events = []
    result = dbtRunner(manifest, callbacks=[events.append]).invoke(arguments)
    DuckDBConnectionManager._ENV = None  # It would keep the last project's file open.
    messages = [str(node.message) for node in getattr(result.result, "results", ())]
    refusal = next((text for text in messages if "Error" in text and "Catalog" not in text), None)
    if result.exception is not None:
        refusal = repr(result.exception)
    is_empty = any(event.info.name == "NoNodesForSelectionCriteria" for event in events)
    return result.result, {"refusal": refusal, "has_empty_part": is_empty}


def answer(question):
    os.chdir(question["folder"])
    manifest, parsed = invoke(["parse"])
    if parsed["refusal"]:
        return {**parsed, "commands": []}
    answers = []
    for arguments in question["commands"]:
        result, outcome = invoke(arguments, manifest)
        if arguments[0] == "ls":
            outcome["listed"] = result
        answers.append(outcome)
    nodes = {}
    for node in manifest.nodes.values():
        if node.config.enabled:
            nodes[node.name] = f"{node.config.materialized} in {node.schema}"
    return {"refusal": None, "commands": answers, "nodes": nodes}


def main():
    os.environ.update(QUIET)
    enable_test_caching()  # It parses dbt's own macros once.
    # Finding this label for a warning takes half of each command's time.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    output = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), file=output, flush=True)


main()
