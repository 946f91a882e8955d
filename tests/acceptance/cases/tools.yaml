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
  errors:
  - rule: missing-value
    file: .github/workflows/daily.yml
  loosely: true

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
  warnings: []
  quiet: true
  errors: []
  reference: 'pip 26.3.1: `-qr FILE` installs what the file lists'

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
  errors:
  - rule: ignored-setting
    file: .github/workflows/daily.yml
  loosely: true

