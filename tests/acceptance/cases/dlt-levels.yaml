# Healthy dlt projects that must not fail, and real faults that must be found.
- id: false-ignored-setting-restates-default
  why: The misplaced key holds the default, so production is the same without it. A warning is enough.
  mode: committed
  base: false-disposition-replaced-later
  files:
    load.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="postgres", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    .dlt/config.toml: |
      [normalize]
      naming = "snake_case"
  reference: read in the repository that showed it; not run
  findings:
  - warning ignored-setting .dlt/config.toml:2

- id: false-disposition-replaced-later
  why: '`apply_hints` replaces the wrong disposition before the run, and dlt validates only then.'
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.20.0
    load.py: |
      import dlt

      parcels = dlt.resource([{"id": 1}], name="parcels", write_disposition="later")
      parcels.apply_hints(write_disposition="append")
      dlt.pipeline("parcels", destination="postgres").run(parcels)
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE_URL }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python load.py
  reference: 'dlt 1.31.0 with duckdb: loads with apply_hints, stops without it'
  findings: []

- id: false-placeholder-path-only-probed
  why: A path holds its own name, and the code only asks whether that file exists. Deleting the key, as advised, would stop the run.
  mode: committed
  base: false-disposition-replaced-later
  files:
    load.py: |
      import os
      from typing import Optional

      import dlt
      from dlt.common.configuration import configspec, with_config
      from dlt.common.configuration.specs import BaseConfiguration


      @configspec
      class Options(BaseConfiguration):
          extra_file: str = None


      @with_config(sections=("sources", "parcels"), spec=Options)
      def has_extra(extra_file: Optional[str] = dlt.config.value):
          return os.path.exists(extra_file)


      dlt.pipeline("parcels", destination="postgres").run([{"extra": has_extra()}], table_name="parcels")
    .dlt/config.toml: |
      [sources.parcels]
      extra_file = "extra_file"
  reference: read in the repository that showed it; not run
  findings:
  - warning placeholder-value .dlt/config.toml:2

- id: false-destination-type-in-written-secrets
  why: A secrets.toml that a step writes from a secret supplies whatever is absent, and so also `destination_type`.
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.20.0
    load.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="reporting", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: mkdir -p .dlt && echo "${{ secrets.DLT_FILE }}" | base64 -d > .dlt/secrets.toml
            - run: python load.py
  reference: read in the repository that showed it; not run
  findings:
  - warning not-checked load.py:3

- id: false-dev-default-taken-for-production
  why: A variable picks the destination and defaults to `dev`. Production is out of sight, so `dev` must not be checked as production, and the `production` table is not ignored.
  mode: committed
  files:
    requirements.txt: |
      dlt[bigquery]==1.20.0
    load.py: |
      import os

      import dlt

      stage = os.getenv("STAGE", "dev")
      pipeline = dlt.pipeline("parcels", destination=stage, dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    .dlt/config.toml: |
      [destination.local]
      destination_type = "duckdb"

      [destination.production]
      destination_type = "bigquery"
  reference: read in the repository that showed it; not run
  findings:
  - warning not-checked load.py:5

- id: false-schema-paths-under-schema
  why: dlt does read these two keys under `[schema]`. The advice to delete them would stop the import and export of schemas.
  mode: committed
  base: false-disposition-replaced-later
  files:
    load.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="postgres", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    .dlt/config.toml: |
      [schema]
      export_schema_path = "shapes/out"
      import_schema_path = "shapes/in"
  reference: dlt 1.31.0 wrote a schema into both folders
  findings: []

- id: noise-same-secret-for-same-field
  why: Two spellings of one field share a secret. The warning says that a field is fed from the same secret as itself.
  mode: committed
  files:
    requirements.txt: |
      dlt[s3]==1.20.0
    load.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="filesystem", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
      dlt.pipeline("returns", destination="filesystem").run([{"id": 1}], table_name="returns")
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        DESTINATION__FILESYSTEM__BUCKET_URL: s3://depot-lake
        DESTINATION__FILESYSTEM__CREDENTIALS__AWS_ACCESS_KEY_ID: ${{ secrets.KEY_ID }}
        PARCELS__DESTINATION__FILESYSTEM__CREDENTIALS__AWS_ACCESS_KEY_ID: ${{ secrets.KEY_ID }}
        DESTINATION__FILESYSTEM__CREDENTIALS__AWS_SECRET_ACCESS_KEY: ${{ secrets.KEY }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python load.py
  reference: read in the repository that showed it; not run
  findings: []

- id: report-dlt-merge-on-plain-files
  why: A merge (scd2) was asked of the filesystem destination with plain files, which appends instead.
  mode: committed
  files:
    .gitignore: |
      secrets.toml
      .env
    .dlt/config.toml: |
      [destination.filesystem]
      bucket_url = "gs://ferries-lake"
    requirements.txt: |
      dlt[gs,parquet]==1.31.0
    .github/workflows/nightly.yml: |
      on:
        schedule: [{cron: "0 4 * * *"}]
      jobs:
        nightly:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
              with: {python-version: "3.11"}
            - run: pip install -r requirements.txt
            - uses: google-github-actions/auth@v2
              with: {credentials_json: "${{ secrets.GCP_KEY }}"}
            - run: python load.py
    load.py: |
      import dlt


      @dlt.resource(write_disposition={"disposition": "merge", "strategy": "scd2"})
      def vessels():
          yield {"id": 1, "name": "Heron"}


      pipeline = dlt.pipeline("fleet", destination="filesystem", dataset_name="landing")
      pipeline.run(vessels, loader_file_format="parquet")
  reference: 'https://github.com/dlt-hub/dlt/issues/2481 ; run, dlt 1.31.0 with a local bucket: it warns that it falls back to append, and two runs leave two files'
  findings:
  - warning ignored-setting load.py:4
  mentions:
  - merge

- id: miss-s3-extra-behind-secret-bucket
  why: The bucket's address is a secret, but its AWS keys show that it is S3, and nothing brings s3fs.
  mode: committed
  files:
    requirements.txt: |
      dlt==1.20.0
    load.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="filesystem", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        DESTINATION__FILESYSTEM__BUCKET_URL: ${{ secrets.LAKE }}
        DESTINATION__FILESYSTEM__CREDENTIALS__AWS_ACCESS_KEY_ID: ${{ secrets.KEY_ID }}
        DESTINATION__FILESYSTEM__CREDENTIALS__AWS_SECRET_ACCESS_KEY: ${{ secrets.KEY }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python load.py
  reference: read in the repository that showed it; not run
  findings:
  - warning missing-dependency requirements.txt:1
  mentions:
  - s3

- id: miss-extra-without-a-run
  why: No run is in sight, but the project's only list of packages lacks what the source imports.
  mode: committed
  files:
    requirements.txt: |
      dlt[bigquery]==1.20.0
    load.py: |
      import dlt
      from dlt.sources.sql_database import sql_database

      dlt.pipeline("parcels", destination="bigquery").run(sql_database("sqlite:///depot.db"))
  reference: read in the repository that showed it; not run
  findings:
  - warning missing-dependency requirements.txt:1
  mentions:
  - sql

- id: miss-stray-prefix-beside-computed-key
  why: The key's id has a prefix that is no pipeline's name. One computed `dlt.config` key elsewhere silences the report.
  mode: committed
  files:
    requirements.txt: |
      dlt[s3]==1.20.0
    load.py: |
      from pathlib import Path

      import dlt

      area = dlt.config[f"{Path(__file__).stem}_job.area"]
      pipeline = dlt.pipeline("parcels", destination="filesystem", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        DESTINATION__FILESYSTEM__BUCKET_URL: ${{ secrets.LAKE }}
        DESTINATION__FILESYSTEM__CREDENTIALS__AWS_SECRET_ACCESS_KEY: ${{ secrets.KEY }}
        DEPOT__DESTINATION__FILESYSTEM__CREDENTIALS__AWS_ACCESS_KEY_ID: ${{ secrets.KEY_ID }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python load.py
    .dlt/config.toml: |
      [load_job]
      area = "north"
  reference: read in the repository that showed it; not run
  findings:
  - warning ignored-setting .github/workflows/nightly.yml:7 DEPOT__DESTINATION__FILESYSTEM__CREDENTIALS__AWS_ACCESS_KEY_ID
  - warning not-checked load.py:5

- id: miss-key-file-holds-a-name
  why: The `$` is missing, so the key file holds the variable's name and is no JSON.
  mode: committed
  files:
    requirements.txt: |
      dlt[bigquery]==1.20.0
    load.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="bigquery", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        ROBOT_KEY: ${{ secrets.ROBOT_KEY }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: echo ROBOT_KEY > robot.json
            - run: GOOGLE_APPLICATION_CREDENTIALS=$PWD/robot.json python load.py
  reference: read in the repository that showed it; not run
  findings:
  - error invalid-value .github/workflows/nightly.yml:13

- id: miss-getenv-of-a-secret-unset
  why: A complete run does not set a secret that the code reads without a default, and sends.
  mode: committed
  base: false-disposition-replaced-later
  files:
    load.py: |
      import os

      import dlt
      import requests

      secret = os.getenv("COURIER_CLIENT_SECRET")
      rows = requests.post("https://api.courier.io/parcels", data={"client_secret": secret}).json()
      dlt.pipeline("parcels", destination="postgres").run(rows, table_name="parcels")
  reference: read in the repository that showed it; not run
  findings:
  - warning missing-value .github/workflows/nightly.yml:13
  mentions:
  - COURIER_CLIENT_SECRET

- id: miss-secrets-get-as-rest-password
  why: The password of a REST login comes from `dlt.secrets.get`, and the complete run sets only the key that serves as the user.
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.20.0
    load.py: |
      import dlt
      from dlt.sources.rest_api import rest_api_source

      login = {
          "type": "http_basic",
          "username": dlt.secrets.get("sources.courier.api_key"),
          "password": dlt.secrets.get("sources.courier.secret"),
      }
      source = rest_api_source({"client": {"base_url": "https://api.courier.io/", "auth": login}, "resources": ["parcels"]})
      dlt.pipeline("parcels", destination="postgres").run(source)
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE_URL }}
        SOURCES__COURIER__API_KEY: ${{ secrets.COURIER_KEY }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python load.py
  reference: read in the repository that showed it; not run
  findings:
  - warning missing-value .github/workflows/nightly.yml:14
  mentions:
  - secret

- id: miss-table-below-iceberg-catalog
  why: dlt reads `[iceberg_catalog]` itself, and no table named for an environment below it.
  mode: committed
  base: miss-s3-extra-behind-secret-bucket
  files:
    requirements.txt: |
      dlt[s3,pyiceberg]==1.31.0
    .dlt/config.toml: |
      [iceberg_catalog.live]
      iceberg_catalog_name = "depot"
      iceberg_catalog_type = "rest"
  reference: read in the repository that showed it; not run
  findings:
  - warning ignored-setting .dlt/config.toml:1

- id: miss-script-opens-ignored-file
  why: The script always opens a file that git ignores, so no job's checkout has it.
  mode: committed
  base: false-disposition-replaced-later
  files:
    load.py: |
      import tomllib

      import dlt

      with open("private.toml", "rb") as file:
          private = tomllib.load(file)
      pipeline = dlt.pipeline("parcels", destination="postgres", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    .gitignore: |
      private.toml
  reference: read in the repository that showed it; not run
  findings:
  - error unresolved-binding load.py:5

- id: spec-dlt-date-argument
  why: Text for a datetime argument has to be a date.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt
      from datetime import datetime

      @dlt.source
      def shop(start: datetime = dlt.config.value):
          return dlt.resource([{"id": 1}], name="rows")


      pipeline = dlt.pipeline(pipeline_name="orders", destination="duckdb")
      pipeline.run(shop())
    .dlt/config.toml: |
      [sources]
      start = "yesterday"
  reference: dlt 1.31.0 stops with ConfigValueCannotBeCoercedException
  findings:
  - error invalid-value .dlt/config.toml:2

- id: spec-dlt-postgres-credentials-argument
  why: An argument typed with dlt's Postgres class needs all four fields.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt
      from dlt.destinations.impl.postgres.configuration import PostgresCredentials

      @dlt.source
      def shop(credentials: PostgresCredentials = dlt.secrets.value):
          return dlt.resource([{"id": 1}], name="rows")


      pipeline = dlt.pipeline(pipeline_name="orders", destination="duckdb")
      pipeline.run(shop())
    .dlt/secrets.toml: |
      [sources.credentials]
      host = "db.acme.io"
  reference: dlt 1.31.0 stops with ConfigFieldMissingException
  findings:
  - error missing-value pipeline.py:5

- id: spec-dlt-hugging-face-card
  why: An hf:// bucket has this extra setting.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="filesystem")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/config.toml: |
      [destination.filesystem]
      bucket_url = "hf://datasets/acme"
      hf_dataset_card = false
  reference: read in dlt 1.31.0, destinations/impl/filesystem/configuration.py
  findings: []

- id: declaration-does-not-settle-destination
  why: This is the file that `init` wrote. It says nothing of the variable that chooses the destination, so that is still unknown.
  mode: committed
  files:
    load.py: |
      import os
      import dlt


      @dlt.resource
      def rows(token=dlt.secrets.value):
          yield {"a": 1}


      dlt.pipeline("p", destination=os.getenv("DLT_DESTINATION", "duckdb")).run(rows())
    prodgate.toml: |
      # prodgate's configuration. `prodgate schema prodgate` describes every key.
      # `provides` names the variables that production sets. They are taken on trust,
      # so delete any that it does not set. Never write a value here.

      [profile.production]
      provides = [
          "SOURCES__LOAD__TOKEN",
      ]
    requirements.txt: |
      dlt[postgres,duckdb]==1.31.0
  findings:
  - error not-checked load.py:10
