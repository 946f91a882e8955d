#!/usr/bin/env bash
# Installs the tools that prodgate is measured against, each in its own environment below the given folder.
set -euo pipefail
peers=${1:?usage: install_peers.sh FOLDER}

install() {
    python3 -m venv "$peers/$1"
    "$peers/$1/bin/pip" install --quiet "${@:2}"
}

install sayn sayn==0.6.17
install dbt "dbt-core>=1.12,<1.13" dbt-postgres dbt-duckdb
install detect-secrets detect-secrets==1.5.0

# ETLantic's dependency dpcs has no wheel for Linux on Arm. `validate` never calls it, so an empty module serves.
install etlantic anyio click contractmodel dtcs jsonschema packaging pydantic typer tzdata
install etlantic --no-deps etlantic==0.59.0
touch "$("$peers/etlantic/bin/python" -c 'import site; print(site.getsitepackages()[0])')/dpcs.py"
