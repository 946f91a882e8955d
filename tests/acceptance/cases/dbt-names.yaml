# dbt's names, selectors, packages, command line and levels.
- id: dbt-profiles-dir-before-command
  why: --profiles-dir belongs after the command.
  mode: committed
  base: dbt-retry-keeps-target
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        PG_PASSWORD: ${{ secrets.PG }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: dbt --profiles-dir . build --target prod
  reference: 'dbt 1.12.8: exit 2, no such option'
  findings:
  - error invalid-value .github/workflows/daily.yml:12

- id: report-dbt-slim-image-lacks-git
  why: The image moved to a slim base without git, while packages.yml has a git package (a review comment, not an outage).
  mode: committed
  base: report-dbt-package-token-not-masked
  files:
    compose.prod.yaml: |
      services:
        transform:
          build: .
          environment:
            WAREHOUSE_PASSWORD: ${WAREHOUSE_PASSWORD}
    packages.yml: |
      packages:
        - git: https://git.ferries.internal/data/shared.git
          revision: 1.4.0
    Dockerfile: |
      FROM python:3.11-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      RUN dbt deps
      CMD ["dbt", "build", "--target", "prod"]
  reference: https://github.com/metriport/metriport/pull/4746 ; read in the review and in dbt 1.11.17, clients/git.py, which starts the git program. The image was not built
  findings:
  - error missing-dependency Dockerfile:5
  mentions:
  - git

- id: report-dbt-package-token-not-masked
  why: A package's token came from DBT_SECRET_..., not DBT_ENV_SECRET_..., so dbt deps printed it in the log.
  mode: committed
  files:
    .gitignore: |
      target/
      dbt_packages/
      logs/
      .env
    dbt_project.yml: |
      name: ferries
      version: "1.0.0"
      profile: ferries
    models/crossings.sql: |
      select 1 as id
    profiles.yml: |
      ferries:
        target: dev
        outputs:
          dev:
            type: duckdb
            path: dev.duckdb
          prod:
            type: postgres
            host: warehouse.ferries.internal
            port: 5432
            user: transformer
            password: "{{ env_var('WAREHOUSE_PASSWORD') }}"
            dbname: analytics
            schema: marts
            threads: 4
    requirements.txt: |
      dbt-core==1.11.17
      dbt-postgres==1.11.0
    packages.yml: |
      packages:
        - git: "https://{{ env_var('DBT_SECRET_GIT_TOKEN') }}@git.ferries.internal/data/shared.git"
          revision: 1.4.0
    compose.prod.yaml: |
      services:
        transform:
          build: .
          environment:
            WAREHOUSE_PASSWORD: ${WAREHOUSE_PASSWORD}
            DBT_SECRET_GIT_TOKEN: ${GIT_TOKEN}
    Dockerfile: |
      FROM python:3.11
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD dbt deps && dbt build --target prod
  reference: 'https://github.com/dbt-msft/dbt-sqlserver/issues/510 ; read in the report and in dbt 1.11.17: task/deps.py logs each package''s name, and the secret prefix is DBT_ENV_SECRET. dbt deps was not run'
  findings:
  - warning inline-secret packages.yml:2
  mentions:
  - DBT_ENV_SECRET

- id: dbt-select-unknown-model
  why: The job selects a model that was renamed. dbt builds nothing and exits with 0.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-duckdb
            - run: dbt build --target prod --select 1+rolls
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod --select 1+rolls` exit 0'
  findings:
  - error unresolved-binding .github/workflows/nightly.yml:11
  mentions:
  - rolls

- id: dbt-select-unknown-tag
  why: No model has the tag.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-duckdb
            - run: dbt run --target prod -s tag:nighty
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt run --target prod -s tag:nighty` exit 0'
  findings:
  - error unresolved-binding .github/workflows/nightly.yml:11
  mentions:
  - nighty

- id: dbt-unknown-selector
  why: selectors.yml does not define the selector.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-duckdb
            - run: dbt build --target prod --selector over_night
    selectors.yml: |
      selectors:
        - name: overnight
          definition: tag:nightly
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod --selector over_night` exit 2'
  findings:
  - error unresolved-binding .github/workflows/nightly.yml:11
  mentions:
  - over_night

- id: dbt-deps-never-run
  why: The project has packages, the checkout has no dbt_packages, and the job has no dbt deps.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    packages.yml: |
      packages:
        - package: dbt-labs/dbt_utils
          version: 1.3.0
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 2; `dbt build --target prod` exit 2'
  findings:
  - error missing-dependency .github/workflows/nightly.yml:11
  mentions:
  - dbt deps

- id: dbt-ref-to-nothing
  why: A model refers to one that does not exist, and there is no package.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/sales.sql: |
      select * from {{ ref('loafs') }}
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 2; `dbt build --target prod` exit 2'
  findings:
  - error unresolved-binding models/sales.sql:1
  mentions:
  - loafs

- id: dbt-source-to-nothing
  why: The source has no such table.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/sources.yml: |
      version: 2
      sources:
        - name: tills
          tables:
            - name: receipts
    models/sales.sql: |
      select * from {{ source('tills', 'receipt') }}
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 2; `dbt build --target prod` exit 2'
  findings:
  - error unresolved-binding models/sales.sql:1
  mentions:
  - receipt

- id: dbt-ref-to-nothing-in-operation
  why: Only run-operation reaches the wrong ref, so dbt parse does not see it.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-duckdb
            - run: dbt run-operation recount --target prod
    macros/recount.sql: |
      {% macro recount() %}
        {% do run_query('select count(*) from ' ~ ref('loafs')) %}
      {% endmacro %}
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt run-operation recount --target prod` exit 1'
  findings:
  - error unresolved-binding macros/recount.sql:2
  mentions:
  - loafs

- id: dbt-unknown-operation
  why: run-operation names no macro.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-duckdb
            - run: dbt run-operation re_count --target prod
    macros/recount.sql: |
      {% macro recount() %}
        {% do log('ok') %}
      {% endmacro %}
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt run-operation re_count --target prod` exit 2'
  findings:
  - error unresolved-binding .github/workflows/nightly.yml:11
  mentions:
  - re_count

- id: dbt-unknown-generic-test
  why: A misspelt generic test.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/props.yml: |
      version: 2
      models:
        - name: loaves
          columns:
            - name: id
              data_tests:
                - uniqe
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod` exit 1'
  findings:
  - error unresolved-binding models/props.yml:7
  mentions:
  - uniqe

- id: dbt-undefined-macro
  why: A model calls a macro that does not exist.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    macros/pence.sql: |
      {% macro to_pence(x) %}{{ x }} * 100{% endmacro %}
    models/sales.sql: |
      select {{ to_pennies('2') }} as price
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod` exit 1'
  findings:
  - error unresolved-binding models/sales.sql:1
  mentions:
  - to_pennies

- id: dbt-relationships-without-field
  why: The built-in test lacks its field.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/props.yml: |
      version: 2
      models:
        - name: loaves
          columns:
            - name: id
              data_tests:
                - relationships:
                    arguments:
                      to: ref('loaves')
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod` exit 1'
  findings:
  - error missing-value models/props.yml:7
  mentions:
  - field

- id: dbt-properties-of-no-model
  why: The entry names no model, so its tests never run.
  mode: committed
  files:
    dbt_project.yml: |
      name: bakery
      version: '1.0'
      profile: bakery
    profiles.yml: |
      bakery:
        target: dev
        outputs:
          dev:
            type: duckdb
            path: scratch.duckdb
          prod:
            type: duckdb
            path: bakery.duckdb
    models/loaves.sql: |
      {{ config(tags=['nightly']) }}
      select 1 as id
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-duckdb
            - run: dbt build --target prod
    models/props.yml: |
      version: 2
      models:
        - name: loafs
          columns:
            - name: id
              data_tests: [unique]
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0 with a warning; `dbt build --target prod` exit 0 with a warning'
  findings:
  - warning ignored-setting models/props.yml:3
  mentions:
  - loafs

- id: dbt-misspelt-tests-key
  why: test instead of tests, so the test never runs.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/props.yml: |
      version: 2
      models:
        - name: loaves
          columns:
            - name: id
              test:
                - unique
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod` exit 0'
  findings:
  - warning unknown-key models/props.yml:6
  mentions:
  - test

- id: dbt-columns-under-tests
  why: 'columns: is missing, so a column is read as a test.'
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/props.yml: |
      version: 2
      models:
        - name: loaves
          data_tests:
            - name: id
              description: The key.
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 2; `dbt build --target prod` exit 2'
  findings:
  - error invalid-value models/props.yml:5

- id: dbt-config-argument-twice
  why: config() gets one argument twice.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/sales.sql: |
      {{ config(materialized='table', alias='a', alias='b') }}
      select 1 as id
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod` exit 1'
  findings:
  - error duplicate-key models/sales.sql:1
  mentions:
  - alias

- id: dbt-misspelt-incremental-strategy
  why: No macro defines the strategy, and dbt parse does not notice.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/sales.sql: |
      {{ config(materialized='incremental', unique_key='id', incremental_strategy='apend') }}
      select 1 as id
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod` exit 1, then `dbt build --target prod` exit 1'
  findings:
  - error invalid-value models/sales.sql:1
  mentions:
  - apend

- id: dbt-state-selector-without-state
  why: state:modified needs --state.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-duckdb
            - run: dbt build --target prod -s state:modified+
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod -s state:modified+` exit 2'
  findings:
  - error missing-value .github/workflows/nightly.yml:11
  mentions:
  - --state

- id: dbt-stray-argument
  why: --defer takes no value.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-duckdb
            - run: dbt build --target prod --defer ./previous
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target prod --defer ./previous` exit 2'
  findings:
  - error invalid-value .github/workflows/nightly.yml:11
  mentions:
  - --defer

- id: dbt-keyfile-written-under-another-name
  why: The job writes the key under one name, and the target reads another.
  mode: committed
  files:
    dbt_project.yml: |
      name: bakery
      version: '1.0'
      profile: bakery
    profiles.yml: |
      bakery:
        target: prod
        outputs:
          prod:
            type: bigquery
            method: service-account
            keyfile: robot.json
            project: corner-bakery
            dataset: marts
            threads: 4
    models/loaves.sql: |
      {{ config(tags=['nightly']) }}
      select 1 as id
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          env:
            KEY: ${{ secrets.KEY }}
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-bigquery
            - run: echo "$KEY" > login.json
            - run: dbt build
  reference: 'not run: it needs BigQuery'
  findings:
  - error missing-value .github/workflows/nightly.yml:14
  mentions:
  - robot.json

- id: dbt-deps-in-image-before-project
  why: The image runs dbt deps before dbt_project.yml is copied.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/loaves.sql: |
      select 1 as id
    packages.yml: |
      packages:
        - package: dbt-labs/dbt_utils
          version: 1.3.0
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      RUN pip install dbt-duckdb
      COPY packages.yml ./
      RUN dbt deps
      COPY . .
      CMD ["dbt", "build", "--target", "prod"]
    .github/workflows/nightly.yml: null
    models/props.yml: null
  reference: not run
  findings:
  - error ignored-setting Dockerfile:5
  mentions:
  - dbt_project.yml

- id: dbt-pull-request-builds-production
  why: Every pull request builds into the production target.
  mode: committed
  files:
    .github/workflows/ci.yml: |
      on:
        pull_request:
      jobs:
        slim-ci:
          runs-on: ubuntu-latest
          env:
            DBT_ENV_SECRET_PW: ${{ secrets.PW }}
          steps:
            - uses: actions/checkout@v4
            - run: pip install dbt-core==1.11.17 dbt-postgres
            - run: dbt build --target prod
    dbt_project.yml: |
      name: p
      profile: p
    models/a.sql: |
      select 1 as a
    profiles.yml: |
      p:
        target: dev
        outputs:
          dev: {type: duckdb, path: dev.duckdb}
          prod: {type: postgres, host: db.acme.internal, port: 5432, user: dbt, password: "{{ env_var('DBT_ENV_SECRET_PW') }}", dbname: a, schema: a}
  findings:
  - warning shared-with-dev .github/workflows/ci.yml:11

- id: dbt-misspelt-option
  why: dbt has no option `--selct`.
  mode: committed
  files:
    .github/workflows/nightly.yml: |
      on:
        schedule: [{cron: "0 4 * * *"}]
      jobs:
        nightly:
          runs-on: ubuntu-latest
          env:
            DBT_ENV_SECRET_PW: ${{ secrets.PW }}
          steps:
            - uses: actions/checkout@v4
            - run: pip install dbt-core==1.11.17 dbt-postgres
            - run: dbt build --target prod --selct a
    dbt_project.yml: |
      name: p
      profile: p
    models/a.sql: |
      select 1 as a
    profiles.yml: |
      p:
        target: dev
        outputs:
          dev: {type: duckdb, path: dev.duckdb}
          prod: {type: postgres, host: db.acme.internal, port: 5432, user: dbt, password: "{{ env_var('DBT_ENV_SECRET_PW') }}", dbname: a, schema: a}
  findings:
  - error invalid-value .github/workflows/nightly.yml:11

- id: dbt-tilde-in-variable
  why: Neither the shell nor dbt expands `~` in a value of `env:`.
  mode: committed
  base: dbt-retry-keeps-target
  files:
    deploy/profiles.yml: |
      orders:
        target: dev
        outputs:
          dev:
            type: postgres
            host: localhost
            port: 5432
            user: dev
            password: "{{ env_var('DEV_PASSWORD') }}"
            dbname: dw
            schema: scratch
          prod:
            type: postgres
            host: db.crm.io
            port: 5432
            user: etl
            password: "{{ env_var('PG_PASSWORD') }}"
            dbname: dw
            schema: marts
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        PG_PASSWORD: ${{ secrets.PG }}
        DBT_PROFILES_DIR: ~/.dbt
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: mkdir -p ~/.dbt && cp deploy/profiles.yml ~/.dbt/
            - run: dbt build --target prod
    profiles.yml: null
  reference: 'dbt 1.12.8 with DBT_PROFILES_DIR=''~/.dbt'' and that folder present: exit 2, the path does not exist'
  findings:
  - error missing-value .github/workflows/daily.yml:14

- id: dbt-retry-keeps-target
  why: '`dbt retry` takes the target of the run that it repeats.'
  mode: committed
  files:
    requirements.txt: |
      dbt-core==1.11.0
      dbt-postgres==1.10.0
    dbt_project.yml: |
      name: orders
      version: '1.0'
      profile: orders
    models/one.sql: |
      select 1 as id
    profiles.yml: |
      orders:
        target: dev
        outputs:
          dev:
            type: postgres
            host: localhost
            port: 5432
            user: dev
            password: "{{ env_var('DEV_PASSWORD') }}"
            dbname: dw
            schema: scratch
          prod:
            type: postgres
            host: db.crm.io
            port: 5432
            user: etl
            password: "{{ env_var('PG_PASSWORD') }}"
            dbname: dw
            schema: marts
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        PG_PASSWORD: ${{ secrets.PG }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: dbt build --target prod || dbt retry
  reference: 'dbt 1.11.17 on DuckDB, with the default target''s password variable unset: a bare `retry` repeats on `prod` and succeeds. An unset variable in another field of the default target does stop it'
  findings: []

- id: dbt-log-level-file
  why: The value of --log-level-file is no command. This is a scheduled build that names no target.
  mode: committed
  base: dbt-retry-keeps-target
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        PG_PASSWORD: ${{ secrets.PG }}
        DEV_PASSWORD: ${{ secrets.D }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: dbt --log-level-file debug build
    prodgate.toml: |
      [profile.prod]
      provides = ["PG_PASSWORD"]
  reference: 'dbt 1.11.17 on DuckDB: builds into `dev`'
  findings:
  - error ignored-setting .github/workflows/daily.yml:13

- id: dbt-debug-config-dir
  why: '`dbt debug --config-dir` loads no target.'
  mode: committed
  base: dbt-retry-keeps-target
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        PG_PASSWORD: ${{ secrets.PG }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: dbt debug --config-dir
            - run: dbt build --target prod
  reference: 'dbt 1.12.8 with the default target''s variable unset: exit 0'
  findings: []

- id: dbt-project-dir-is-not-searched-upwards
  why: dbt takes --project-dir as it is, also if that is a folder inside the project.
  mode: committed
  files:
    requirements.txt: |
      dbt-core==1.11.0
      dbt-postgres==1.10.0
    transform/dbt_project.yml: |
      name: orders
      version: '1.0'
      profile: orders
    transform/models/one.sql: |
      select 1 as id
    transform/profiles.yml: |
      orders:
        target: dev
        outputs:
          dev:
            type: postgres
            host: localhost
            port: 5432
            user: dev
            password: "{{ env_var('DEV_PASSWORD') }}"
            dbname: dw
            schema: scratch
          prod:
            type: postgres
            host: db.crm.io
            port: 5432
            user: etl
            password: "{{ env_var('PG_PASSWORD') }}"
            dbname: dw
            schema: marts
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        PG_PASSWORD: ${{ secrets.PG }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: dbt build --target prod --profiles-dir transform --project-dir transform/models
  reference: 'dbt 1.12.8: exit 2, no dbt_project.yml at that path'
  findings:
  - error ignored-setting .github/workflows/daily.yml:12

- id: dbt-computed-subcommand-is-not-silent
  why: The image starts dbt with a subcommand from a variable, which has a default. prodgate finds no run, gives no warning and says that production was checked.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    models/loaves.sql: |
      select 1 as id
    start.sh: |
      #!/bin/sh
      set -e
      exec dbt ${VERB:-build} --target live
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      RUN pip install dbt-duckdb
      COPY . .
      ENTRYPOINT ["./start.sh"]
    .github/workflows/nightly.yml: null
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0; `dbt build --target live` exit 2'
  findings:
  - error unknown-profile Dockerfile:5
  mentions:
  - live

- id: false-dbt-duplicate-key-is-deprecation
  why: dbt takes the last of two equal keys, warns, and builds.
  mode: committed
  files:
    requirements.txt: |
      dbt-core==1.10.0
      dbt-postgres==1.9.0
    dbt_project.yml: |
      name: depot
      version: '1.0'
      profile: depot
      models:
        depot:
          +materialized: table
          +materialized: view
    models/one.sql: |
      select 1 as id
    profiles.yml: |
      depot:
        target: prod
        outputs:
          prod:
            type: postgres
            host: db.depot.io
            port: 5432
            user: etl
            password: "{{ env_var('PG_PASSWORD') }}"
            dbname: dw
            schema: marts
            threads: 4
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        PG_PASSWORD: ${{ secrets.PG }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: dbt build
  reference: 'dbt-core 1.10 with dbt-duckdb: DuplicateYAMLKeysDeprecation, PASS=1'
  findings:
  - warning duplicate-key dbt_project.yml:7

- id: noise-dataset-advice
  why: '`+dataset` is BigQuery''s word for `+schema`. The advice is `+database`, which would send the models to another database.'
  mode: committed
  base: false-dbt-duplicate-key-is-deprecation
  files:
    dbt_project.yml: |
      name: depot
      version: '1.0'
      profile: depot
      models:
        depot:
          +dataset: tidy
  reference: read in the repository that showed it; not run
  findings:
  - warning unknown-key dbt_project.yml:6
  mentions:
  - +schema

- id: noise-var-passed-by-dlt-runner
  why: dlt's dbt runner passes the var, so it is not undefined.
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.20.0
    load.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="postgres", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
      dlt.dbt.package(pipeline, "models_pkg").run_all(additional_vars={"raw_schema": pipeline.dataset_name})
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
    models_pkg/dbt_project.yml: |
      name: depot
      version: '1.0'
      profile: depot
    models_pkg/models/one.sql: |
      select * from {{ var('raw_schema') }}.parcels
  reference: read in the repository that showed it; not run
  findings:
  - warning not-checked models_pkg/dbt_project.yml:3

- id: dbt-twin-targets-need-no-flag
  why: dev and prod read the same variables and nothing asks for target.name, so a job in the production environment writes to production without --target.
  mode: committed
  files:
    dbt_project.yml: |
      name: bakery
      version: '1.0'
      profile: bakery
    profiles.yml: |
      bakery:
        target: dev
        outputs:
          dev:
            type: postgres
            host: "{{ env_var('DW_HOST') }}"
            port: 5432
            user: "{{ env_var('DW_USER') }}"
            password: "{{ env_var('DW_PASSWORD') }}"
            dbname: "{{ env_var('DW_NAME') }}"
            schema: "{{ env_var('DW_SCHEMA') }}"
          prod:
            type: postgres
            host: "{{ env_var('DW_HOST') }}"
            port: 5432
            user: "{{ env_var('DW_USER') }}"
            password: "{{ env_var('DW_PASSWORD') }}"
            dbname: "{{ env_var('DW_NAME') }}"
            schema: "{{ env_var('DW_SCHEMA') }}"
    models/loaves.sql: |
      {{ config(tags=['nightly']) }}
      select 1 as id
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 4 * * *'
      jobs:
        marts:
          runs-on: ubuntu-latest
          environment: production
          env:
            DW_HOST: ${{ secrets.DW_HOST }}
            DW_USER: ${{ secrets.DW_USER }}
            DW_PASSWORD: ${{ secrets.DW_PASSWORD }}
            DW_NAME: ${{ secrets.DW_NAME }}
            DW_SCHEMA: ${{ secrets.DW_SCHEMA }}
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-postgres
            - run: dbt run
  reference: not run; the two targets are equal field by field
  findings:
  - warning not-checked profiles.yml:12

- id: dbt-duplicate-key-same-value
  why: A folder is configured twice with the same value. dbt goes on, and nothing is lost.
  mode: committed
  base: dbt-properties-of-no-model
  files:
    dbt_project.yml: |
      name: bakery
      version: '1.0'
      profile: bakery
      models:
        bakery:
          shop:
            +materialized: table
          shop:
            +materialized: table
    models/shop/tills.sql: |
      select 1 as id
    models/props.yml: null
  reference: 'run with dbt-core 1.11.17 and dbt-duckdb 1.12.0: `dbt parse` (dev) exit 0 with a warning; `dbt build --target prod` exit 0 with a warning'
  findings:
  - warning duplicate-key dbt_project.yml:8

- id: dbt-bigquery-dataset-config
  why: On BigQuery +dataset is an alias of +schema. Following the advice, +database, would send the models to another project.
  mode: committed
  files:
    dbt_project.yml: |
      name: bakery
      version: '1.0'
      profile: bakery
      models:
        bakery:
          +dataset: shop
    models/loaves.sql: |
      select 1 as id
    profiles.yml: |
      bakery:
        target: prod
        outputs:
          prod:
            type: bigquery
            method: oauth
            project: corner-bakery
            dataset: marts
            threads: 4
  reference: 'read in the source, not run: dbt-bigquery 1.12.5 credentials._ALIASES; dbt-core 1.11.17 context_config.py calls translate_aliases'
  findings: []

- id: report-dbt-image-profiles-dir-absent
  why: The image set DBT_PROFILES_DIR to a folder that does not exist, which hid the project's own profiles.yml.
  mode: committed
  base: report-dbt-package-token-not-masked
  files:
    compose.prod.yaml: |
      services:
        transform:
          build: .
          environment:
            WAREHOUSE_PASSWORD: ${WAREHOUSE_PASSWORD}
    Dockerfile: |
      FROM python:3.11-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      ENV DBT_PROFILES_DIR=/tmp/runner/dbt
      CMD ["dbt", "build", "--target", "prod"]
    packages.yml: null
  reference: 'https://github.com/neochaotic/leoflow/issues/994 ; run, dbt 1.11.17: invalid value for --profiles-dir, the path does not exist. The image was not built'
  findings:
  - error missing-value compose.prod.yaml:2
  mentions:
  - profiles

- id: report-dbt-target-left-empty
  why: A target's fields were not indented, so the target was empty.
  mode: committed
  files:
    .gitignore: |
      target/
      dbt_packages/
      logs/
      .env
    dbt_project.yml: |
      name: ferries
      version: "1.0.0"
      profile: ferries
    models/crossings.sql: |
      select 1 as id
    profiles.yml: |
      ferries:
        target: dev
        outputs:
          dev:
            type: duckdb
            path: dev.duckdb
          prod:
          type: postgres
          host: warehouse.ferries.internal
          port: 5432
          user: transformer
          password: "{{ env_var('WAREHOUSE_PASSWORD') }}"
          dbname: analytics
          schema: marts
          threads: 4
    requirements.txt: |
      dbt-core==1.11.17
      dbt-postgres==1.11.0
    .github/workflows/nightly.yml: |
      on:
        schedule: [{cron: "0 4 * * *"}]
      jobs:
        nightly:
          runs-on: ubuntu-latest
          env:
            WAREHOUSE_PASSWORD: ${{ secrets.WAREHOUSE_PASSWORD }}
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
              with: {python-version: "3.11"}
            - run: pip install -r requirements.txt
            - run: dbt build --target prod
  reference: 'https://github.com/dbt-labs/dbt-core/issues/2569 ; run, dbt 1.11.17: one error, that output ''prod'' is misconfigured. prodgate gives nine, eight of them about fields that it takes for targets'
  findings:
  - error missing-value profiles.yml:7

- id: report-dbt-adapter-not-installed
  why: The adapter for the target's type was not installed.
  mode: committed
  base: report-dbt-target-left-empty
  files:
    profiles.yml: |
      ferries:
        target: prod
        outputs:
          prod:
            type: mysql
            server: mysql.ferries.internal
            port: 3306
            schema: marts
            username: transformer
            password: "{{ env_var('WAREHOUSE_PASSWORD') }}"
    requirements.txt: |
      dbt-core==1.7.19
  reference: 'https://github.com/dbeatty10/dbt-mysql/issues/64 ; run, dbt 1.11.17 without dbt-mysql: could not find adapter type mysql'
  findings:
  - warning not-checked profiles.yml:5
  - error missing-dependency requirements.txt:1
  mentions:
  - dbt-mysql

- id: miss-dbt-outside-project-with-dev-target
  why: '`dbt debug` starts outside the project and stops the job. It is reported if the only target is `prod`, but not if it is `dev`.'
  mode: committed
  files:
    requirements.txt: |
      dbt-core==1.10.0
      dbt-postgres==1.9.0
    marts/dbt_project.yml: |
      name: depot
      version: '1.0'
      profile: depot
    marts/models/one.sql: |
      select 1 as id
    marts/profiles.yml: |
      depot:
        target: dev
        outputs:
          dev:
            type: postgres
            host: db.depot.io
            port: 5432
            user: etl
            password: "{{ env_var('PG_PASSWORD') }}"
            dbname: dw
            schema: marts
            threads: 4
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        PG_PASSWORD: ${{ secrets.PG }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: dbt debug
            - run: dbt build
              working-directory: marts
  reference: read in the repository that showed it; not run
  findings:
  - error ignored-setting .github/workflows/nightly.yml:13
