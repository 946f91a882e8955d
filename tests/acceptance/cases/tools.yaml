- id: glued-short-option
  why: '`-dpostgres` is `-d postgres`, so the job needs a Postgres login.'
  mode: committed
  files:
    .github/workflows/daily.yml: |
      on:
        schedule: [{cron: '0 3 * * *'}]
      jobs:
        load:
          runs-on: ubuntu-latest
          env: {}
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: |
                python load.py -dpostgres
    load.py: |
      import argparse,dlt
      p=argparse.ArgumentParser()
      p.add_argument('-d','--dest',default='duckdb')
      a=p.parse_args()
      dlt.pipeline('o',destination=a.dest).run([{'a':1}],table_name='t')
    requirements.txt: |
      dlt[postgres]==1.31.0
  findings:
  - error missing-value .github/workflows/daily.yml:11

- id: pip-grouped-options
  why: '`-qr FILE` is `-q -r FILE`.'
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.31.0
    orders.py: |
      import dlt


      @dlt.source(section="crm")
      def crm(api_key: str = dlt.secrets.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="raw")
          pipeline.run(crm())
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
        SOURCES__CRM__API_KEY: ${{ secrets.API }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install -qr requirements.txt
            - run: python orders.py
  reference: 'pip 26.3.1: `-qr FILE` installs what the file lists'
  findings: []

- id: dbt-range-within-one-minor
  why: Every release in the range is 1.7, which does not read DBT_TARGET.
  mode: committed
  files:
    .github/workflows/daily.yml: |
      on:
        schedule: [{cron: '0 3 * * *'}]
      jobs:
        load:
          runs-on: ubuntu-latest
          env: {DBT_TARGET: prod}
          steps:
            - uses: actions/checkout@v4
            - run: |
                pip install -r requirements.txt
                dbt build
    dbt_project.yml: |
      name: shop
      profile: shop
    models/a.sql: select 1
    profiles.yml: |
      shop:
        target: dev
        outputs:
          dev: {type: duckdb, path: dev.duckdb}
          prod: {type: duckdb, path: 'md:dw'}
    requirements.txt: |
      dbt-core>=1.7.4,<1.7.19
      dbt-duckdb
  findings:
  - warning ignored-setting .github/workflows/daily.yml:6 DBT_TARGET
  - error ignored-setting .github/workflows/daily.yml:11

- id: false-sayn-old-sql-task
  why: SAYN 0.5 is pinned. Its `sql` task runs a script and has no `materialisation`.
  mode: committed
  files:
    requirements.txt: |
      sayn==0.5.10
    project.yaml: |
      required_credentials:
        - warehouse
      default_db: warehouse
    tasks/setup.yaml: |
      tasks:
        make_parcels:
          type: sql
          file_name: make_parcels.sql
    sql/make_parcels.sql: |
      create table if not exists parcels (id int)
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        SAYN_CREDENTIAL_warehouse: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: sayn run
  reference: 'read in sayn 0.5.10, tasks/sql.py: the task''s fields are file_name and db'
  findings:
  - warning not-checked requirements.txt:1
  - warning invalid-value tasks/setup.yaml:2

- id: etlantic-uncalled-function
  why: Nothing calls the function that names an old profile.
  mode: committed
  files:
    .github/workflows/daily.yml: |
      on:
        schedule: [{cron: '0 3 * * *'}]
      jobs:
        load:
          runs-on: ubuntu-latest
          env: {}
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: |
                python run.py
    pipeline.py: |
      from etlantic import Extract, Load, Pipeline
      class Orders(Pipeline):
          raw = Extract(asset='source')
          out = Load(input=raw, asset='sink')
    profiles/production.json: |-
      {
       "name": "production",
       "security_mode": "production",
       "validation_policy": "strict",
       "plugin_allowlist": {
        "etlantic": ">=0.14,<0.60"
       },
       "assets": {
        "source": "json://data/in.json",
        "sink": "json://data/out.json"
       }
      }
    requirements.txt: |
      etlantic==0.59.0
    run.py: |
      from pipeline import Orders
      def old():
          Orders.run(profile='legacy')
      Orders.run(profile='production')
  findings: []

- id: etlantic-profile-through-function
  why: The misspelt profile reaches `run` through a parameter.
  mode: committed
  base: etlantic-uncalled-function
  files:
    run.py: |
      from pipeline import Orders
      def go(name):
          Orders.run(profile=name)
      go('prodution')
  findings:
  - error unknown-profile .github/workflows/daily.yml:11

- id: sayn-task-reads-variable
  why: A SAYN task reads a variable that the job does not set.
  mode: committed
  files:
    .github/workflows/daily.yml: |
      on:
        schedule: [{cron: '0 3 * * *'}]
      jobs:
        load:
          runs-on: ubuntu-latest
          env: {SAYN_CREDENTIAL_warehouse: "${{ secrets.A }}"}
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: |
                sayn run
    project.yaml: |
      required_credentials: [warehouse]
      default_db: warehouse
      groups:
        g:
          type: python
          module: t
    python/__init__.py: ''
    python/t.py: |
      import os
      from sayn import task
      TOKEN=os.environ['CRM_TOKEN']
      @task()
      def a(context):
          print(TOKEN)
    requirements.txt: |
      sayn==0.6.17
  findings:
  - error missing-value .github/workflows/daily.yml:11
  mentions:
  - CRM_TOKEN

- id: etlantic-source-file-absent
  why: A hosted job has only its checkout, and the file that the profile reads has been renamed.
  mode: committed
  files:
    .github/workflows/export.yml: |
      name: export
      on:
        schedule: [{cron: "0 6 1 * *"}]
      jobs:
        export:
          runs-on: ubuntu-latest
          defaults: {run: {working-directory: exports}}
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
              with: {python-version: "3.11"}
            - run: pip install -r requirements.txt
            - run: etlantic --ephemeral run pipeline.py:InvoiceExport --profile production
            - uses: actions/upload-artifact@v4
              with: {name: finance, path: exports/out/finance.csv}
    exports/data/invoices_v2.json: |
      [{"id":1,"customer":"a","total":2.5}]
    exports/etlantic.toml: |
      project = "exports"
      default_profile = "development"
    exports/pipeline.py: |
      import etlantic as etl


      class Invoice(etl.Data):
          id: int
          customer: str
          total: float


      class Stage(etl.Transformation):
          invoices: etl.Input[Invoice]
          result: etl.Output[Invoice]


      @Stage.portable
      def stage(invoices):
          return invoices


      class InvoiceExport(etl.Pipeline):
          invoices = etl.Extract[Invoice](asset="invoices")
          staged = Stage.step(invoices=invoices)
          out = etl.Load[Invoice](input=staged.result, asset="finance_export")
    exports/profiles/development.json: |
      {
        "name": "development",
        "security_mode": "development",
        "assets": {"invoices": "json://data/invoices.json", "finance_export": "json://out/dev.json"}
      }
    exports/profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {"etlantic": ">=0.50,<0.60"},
        "assets": {
          "invoices": "json://data/invoices.json",
          "finance_export": "csv://out/finance.csv"
        }
      }
    exports/requirements.txt: |
      etlantic==0.59.0
  findings:
  - error unresolved-binding exports/profiles/production.json:7
