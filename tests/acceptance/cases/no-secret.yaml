- id: dbt-default-password-equals-default-user
  why: docs/dbt.md says that a development password equal to its user name is no secret. Here both are defaults of env_var.
  mode: committed
  files:
    dbt_project.yml: |
      name: bakery
      version: '1.0'
      profile: bakery
    models/loaves.sql: |
      select 1 as id
    profiles.yml: |
      bakery:
        target: dev
        outputs:
          dev:
            type: postgres
            host: "{{ env_var('DW_HOST', 'localhost') }}"
            port: 5432
            user: "{{ env_var('DW_USER', 'corner-bakery') }}"
            password: "{{ env_var('DW_PASSWORD', 'corner-bakery') }}"
            dbname: bakery
            schema: public
  reference: not run
  findings:
  - warning not-checked profiles.yml:3

- id: dbt-graphql-type-is-no-password
  why: A GraphQL variable declaration in a helper script holds a type, not a password.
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
    tools/catalogue.py: |
      LOGIN = """
          mutation ($login: String!, $password: String!) {
              signIn(login: $login, password: $password) { ticket }
          }
      """
  reference: not run
  findings: []

- id: build-time-stand-in-password
  why: The value only lets `dbt parse` run while the image is built, and opens nothing.
  mode: committed
  files:
    Dockerfile: |
      FROM python:3.11-slim
      WORKDIR /app
      RUN pip install dbt-postgres
      COPY . .
      RUN DBT_ENV_SECRET_PW=build dbt parse --target prod
      CMD ["dbt", "build", "--target", "prod"]
    dbt_project.yml: |
      name: p
      profile: p
    models/a.sql: |
      select 1 as a
    prodgate.toml: |
      [profile.production]
      provides=["DBT_ENV_SECRET_PW"]
    profiles.yml: |
      p:
        target: dev
        outputs:
          dev: {type: duckdb, path: dev.duckdb}
          prod: {type: postgres, host: db.acme.internal, port: 5432, user: dbt, password: "{{ env_var('DBT_ENV_SECRET_PW') }}", dbname: a, schema: a}
  findings: []

- id: etlantic-class-name-is-printed
  why: The name of a class is no secret.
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
    exports/data/invoices.json: |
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


      class FinanceExport(etl.Pipeline):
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
  - error unresolved-binding .github/workflows/export.yml:13
  mentions:
  - InvoiceExport
