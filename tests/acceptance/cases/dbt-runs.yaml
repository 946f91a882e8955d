# dbt as a workflow or container starts it.
- id: run-dbt-clean
  why: dbt gets its variable; dbt deps is no run.
  mode: committed
  files:
    requirements.txt: |
      dbt-core==1.10.0
      dbt-postgres==1.9.0
    dbt_project.yml: |
      name: orders
      version: '1.0'
      profile: orders
    models/one.sql: |
      select 1 as id
    profiles.yml: |
      orders:
        target: prod
        outputs:
          prod:
            type: postgres
            host: db.crm.io
            port: 5432
            user: etl
            password: "{{ env_var('PG_PASSWORD') }}"
            dbname: dw
            schema: marts
            threads: 4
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: dbt deps
            - run: dbt build --target prod
  runs:
  - file: .github/workflows/daily.yml
    tool: dbt
    starts: .
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings: []

- id: run-dbt-lacks-variable
  why: The target's variable is not set.
  mode: committed
  base: run-dbt-clean
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: dbt build --target prod
  runs:
  - file: .github/workflows/daily.yml
    tool: dbt
    starts: .
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error missing-value .github/workflows/daily.yml:11
  mentions:
  - PG_PASSWORD

- id: run-dbt-unknown-target
  why: The target does not exist.
  mode: committed
  base: run-dbt-clean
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: dbt build --target prod
            - run: dbt test --target prod_eu
  runs:
  - file: .github/workflows/daily.yml
    tool: dbt
    starts: .
    directory: .
    production: true
    complete: true
  - file: .github/workflows/daily.yml
    tool: dbt
    starts: .
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error unknown-profile .github/workflows/daily.yml:14

- id: run-dbt-adapter-missing
  why: The adapter is not installed.
  mode: committed
  base: run-dbt-clean
  files:
    requirements.txt: |
      dbt-core==1.10.0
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: dbt build --target prod
  runs:
  - file: .github/workflows/daily.yml
    tool: dbt
    starts: .
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error missing-dependency requirements.txt:1

- id: run-dbt-written-profiles
  why: The profile is written to the home folder.
  mode: committed
  base: run-dbt-clean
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: |
                mkdir -p ~/.dbt
                cat > ~/.dbt/profiles.yml <<'END'
                orders:
                  target: prod
                  outputs:
                    prod:
                      type: postgres
                      host: db.crm.io
                      port: 5432
                      user: etl
                      password: "{{ env_var('PG_PASSWORD') }}"
                      dbname: dw
                      schema: marts
                      threads: 4
                END
            - run: dbt build --target prod
    profiles.yml: null
  runs:
  - file: .github/workflows/daily.yml
    tool: dbt
    starts: .
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings: []

- id: dlt-real-dbt-target-without-output
  why: The dbt profile's target is prod, and its only output is dev.
  mode: committed
  files:
    .gitignore: |
      secrets.toml
    .dlt/config.toml: |
      [runtime]
      log_level = "WARNING"
    requirements.txt: |
      dlt[postgres]==1.31.0
      dbt-postgres
    load.py: |
      import dlt

      pipeline = dlt.pipeline("meters", destination="postgres", dataset_name="meters_raw")
      pipeline.run([{"id": 1}], table_name="readings")
    models/dbt_project.yml: |
      name: meters
      profile: meters
    models/profiles.yml: |
      meters:
        target: prod
        outputs:
          dev:
            type: postgres
            host: db.example.com
            port: 5432
            user: loader
            password: "{{ env_var('DB_PASSWORD') }}"
            dbname: analytics
            schema: marts
    .github/workflows/nightly.yml: |
      on:
        schedule: [{cron: "0 4 * * *"}]
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
        DB_PASSWORD: ${{ secrets.DB_PASSWORD }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
          - uses: actions/checkout@v4
          - run: pip install -r requirements.txt
          - run: python load.py
          - run: cd models && dbt build
  reference: 'https://github.com/AmorimEureka/dwprontocardio/commit/a8dd4cd ; dbt 1.10 parse: no target named prod'
  findings:
  - error unknown-profile models/profiles.yml:2

- id: dlt-real-dbt-port-as-text
  why: The port comes from env_var without a conversion to a number.
  mode: committed
  base: dlt-real-dbt-target-without-output
  files:
    models/profiles.yml: |
      meters:
        target: prod
        outputs:
          prod:
            type: postgres
            host: db.example.com
            port: "{{ env_var('DB_PORT', '5432') }}"
            user: loader
            password: "{{ env_var('DB_PASSWORD') }}"
            dbname: analytics
            schema: marts
  reference: 'https://github.com/beefyfinance/beefy-databarn/commit/ac9e9a3 ; dbt 1.10 parse, Postgres adapter: the port is not an integer'
  findings:
  - error invalid-value models/profiles.yml:7
