# Faults that people reported or fixed, and differences from the outside tools, rebuilt from scratch.
- id: dlt-real-source-bucket-keys-outside-credentials
  why: The source bucket's keys lack the CREDENTIALS level, as the manual once had it.
  env:
    DESTINATION__POSTGRES__CREDENTIALS: postgresql://loader:<<secret:password>>@db.example.com:5432/analytics
    SOURCES__FILESYSTEM__BUCKET_URL: s3://meters-drop
    SOURCES__FILESYSTEM__AWS_ACCESS_KEY_ID: <<secret:aws_key_id>>
    SOURCES__FILESYSTEM__AWS_SECRET_ACCESS_KEY: <<secret:aws_secret>>
  files:
    .gitignore: |
      secrets.toml
    .dlt/config.toml: |
      [runtime]
      log_level = "WARNING"
    requirements.txt: |
      dlt[postgres,s3]==1.31.0
    load.py: |
      import dlt
      from dlt.sources.filesystem import filesystem

      pipeline = dlt.pipeline("meters", destination="postgres", dataset_name="meters_raw")
      pipeline.run(filesystem())
  reference: 'https://github.com/dlt-hub/dlt/pull/2010 ; dlt 1.31.0: neither key is found'
  findings:
  - warning ignored-setting load.py:4 SOURCES__FILESYSTEM__AWS_ACCESS_KEY_ID
  - warning ignored-setting load.py:4 SOURCES__FILESYSTEM__AWS_SECRET_ACCESS_KEY

- id: dlt-real-source-argument-holds-own-name
  why: A source's argument still holds its own name, as older scaffolds wrote it.
  env:
    DESTINATION__POSTGRES__CREDENTIALS: postgresql://loader:<<secret:password>>@db.example.com:5432/analytics
  files:
    .gitignore: |
      secrets.toml
    requirements.txt: |
      dlt[postgres]==1.31.0
    .dlt/config.toml: |
      [sources.meters]
      tenant_id = "tenant_id"
    load.py: |
      import dlt


      @dlt.source(section="meters")
      def meters(tenant_id: str = dlt.config.value):
          return dlt.resource([{"id": 1}], name="reading")


      pipeline = dlt.pipeline("meters", destination="postgres", dataset_name="meters_raw")
      pipeline.run(meters())
  reference: 'https://github.com/Lascade-Co/connector/commit/9509bc9 ; dlt 1.31.0: the value is used as it is'
  findings:
  - error placeholder-value .dlt/config.toml:2

- id: dlt-real-table-split-over-both-files
  why: dlt.config gives the table of secrets.toml whole, so the keys in config.toml are not in it.
  env:
    DESTINATION__POSTGRES__CREDENTIALS: postgresql://loader:<<secret:password>>@db.example.com:5432/analytics
  files:
    .gitignore: |
      secrets.toml
    requirements.txt: |
      dlt[postgres]==1.31.0
    .dlt/config.toml: |
      [sources.meters]
      region = "north"
    .dlt/secrets.toml: |
      [sources.meters]
      api_key = "<<secret:api_key>>"
    load.py: |
      import dlt

      region = dlt.config["sources.meters"]["region"]

      pipeline = dlt.pipeline("meters", destination="postgres", dataset_name="meters_raw")
      pipeline.run([{"id": 1}], table_name="readings")
  reference: 'https://github.com/dlt-hub/dlt/issues/2782 ; dlt 1.31.0: KeyError for region'
  findings:
  - error missing-value load.py:3
  mentions:
  - region

- id: dlt-real-motherduck-without-database
  why: The MotherDuck address names no database.
  env:
    MOTHERDUCK_TOKEN: <<secret:jwt>>
  files:
    .gitignore: |
      secrets.toml
    .dlt/config.toml: |
      [runtime]
      log_level = "WARNING"
    requirements.txt: |
      dlt[motherduck]==1.31.0
    load.py: |
      import dlt

      pipeline = dlt.pipeline("meters", destination=dlt.destinations.motherduck("md:"), dataset_name="meters_raw")
      pipeline.run([{"id": 1}], table_name="readings")
  reference: 'https://github.com/dlt-hub/dlt/issues/2679 ; dlt 1.31.0: MotherDuckCatalogMissing'
  findings:
  - error missing-value load.py:3

- id: dlt-real-clean-file-format-under-old-pin
  why: The pinned dlt 1.3.0 does read the file format under [normalize].
  files:
    .gitignore: |
      secrets.toml
    requirements.txt: |
      dlt[duckdb,parquet]==1.3.0
    .dlt/config.toml: |
      [normalize]
      loader_file_format = "parquet"
    load.py: |
      import dlt

      pipeline = dlt.pipeline("meters", destination="duckdb", dataset_name="meters_raw")
      pipeline.run([{"id": 1}], table_name="readings")
  reference: https://github.com/ekoepplin/dlt-data-dumper/commit/4626cab (at the fix) ; dlt 1.3.0 writes Parquet; 1.31.0 does not
  findings: []

- id: dlt-real-sql-table-under-pipeline-name
  why: sql_table resolves its login without the pipeline's name in front, even after the pipeline exists.
  env:
    DESTINATION__POSTGRES__CREDENTIALS: postgresql://loader:<<secret:password>>@db.example.com:5432/analytics
    METERS__SOURCES__SQL_DATABASE__CREDENTIALS: postgresql://loader:<<secret:password>>@db.example.com:5432/analytics
  files:
    .gitignore: |
      secrets.toml
    .dlt/config.toml: |
      [runtime]
      log_level = "WARNING"
    requirements.txt: |
      dlt[postgres,sql_database]==1.31.0
    load.py: |
      import dlt
      from dlt.sources.sql_database import sql_table

      pipeline = dlt.pipeline("meters", destination="postgres", dataset_name="meters_raw")
      pipeline.run(sql_table(table="readings"))
  reference: 'https://github.com/dlt-hub/verified-sources/issues/481 ; dlt 1.31.0: ConfigFieldMissingException; no prefixed name is tried'
  findings:
  - warning ignored-setting load.py:4 METERS__SOURCES__SQL_DATABASE__CREDENTIALS
  - error missing-value load.py:5

- id: spec-dagster-component-pipeline
  why: A pipeline that a Dagster defs.yaml names is run, so its login is needed.
  files:
    .gitignore: |
      *secrets.toml
      .env
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
    loads.py: |
      import dlt


      @dlt.source
      def shop():
          return dlt.resource([{"id": 1}], name="rows")


      orders_source = shop()
      orders_pipeline = dlt.pipeline(pipeline_name="orders", destination="postgres")
    defs.yaml: |
      type: dagster_dlt.DltLoadCollectionComponent
      attributes:
        loads:
          - source: .loads.orders_source
            pipeline: .loads.orders_pipeline
  reference: dagster-dlt 0.29.27 with dlt 1.31.0 stops with ConfigFieldMissingException
  findings:
  - error missing-value loads.py:10

- id: spec-old-dlt-ignores-destination-type
  why: Before 1.18 the setting is not read, so the rows go to a local DuckDB file.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="duckdb")
      pipeline.run([{"id": 1}], table_name="orders")
    requirements.txt: |
      dlt==1.12.3
    .dlt/config.toml: |
      [destination.duckdb]
      destination_type = "postgres"
    .dlt/secrets.toml: |
      [destination.duckdb.credentials]
      host = "db.acme.io"
      database = "dw"
      username = "loader"
      password = "<<secret:password>>"
  reference: dlt 1.12.3 loads into DuckDB; 1.20.0 resolves Postgres
  findings:
  - warning ignored-setting .dlt/config.toml:2

- id: spec-old-dlt-has-no-workspace
  why: Before 1.18 no profile file is opened.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="postgres")
      pipeline.run([{"id": 1}], table_name="orders")
    requirements.txt: |
      dlt==1.12.3
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
    .dlt/.workspace: ''
    .dlt/prod.secrets.toml: |
      [destination.postgres.credentials]
      host = "db.acme.io"
      database = "dw"
      username = "loader"
      password = "<<secret:password>>"
  profile: prod
  reference: dlt 1.12.3 stops with ConfigFieldMissingException
  findings:
  - error missing-value pipeline.py:3

- id: spec-old-dlt-pipelines-section
  why: Before 1.6 nothing is read under pipelines.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders")
      pipeline.run([{"id": 1}], table_name="orders")
    requirements.txt: |
      dlt==1.5.0
    .dlt/config.toml: |
      [pipelines.orders]
      destination_type = "postgres"
    .dlt/secrets.toml: |
      [destination.postgres.credentials]
      host = "db.acme.io"
      database = "dw"
      username = "loader"
      password = "<<secret:password>>"
  reference: dlt 1.5.0 stops with PipelineConfigMissing
  findings:
  - warning ignored-setting .dlt/config.toml:2
  - error missing-value pipeline.py:3

- id: spec-old-dlt-dict-beside-string
  why: Before 1.30 a dict in code hides the connection string.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination=dlt.destinations.postgres(credentials={"database": "mart"}))
      pipeline.run([{"id": 1}], table_name="orders")
    requirements.txt: |
      dlt==1.20.0
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
  env:
    DESTINATION__POSTGRES__CREDENTIALS: postgresql://loader:<<secret:password>>@db.acme.io/dw
  reference: dlt 1.20.0 stops with ConfigFieldMissingException; 1.31.0 resolves
  findings:
  - warning ignored-setting pipeline.py:3 DESTINATION__POSTGRES__CREDENTIALS
  - error missing-value pipeline.py:3

- id: spec-old-dlt-snowflake-needs-user
  why: This version wants a user name whatever the authenticator.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="snowflake")
      pipeline.run([{"id": 1}], table_name="orders")
    requirements.txt: |
      dlt==1.12.3
    .dlt/secrets.toml: |
      [destination.snowflake.credentials]
      host = "acme-1"
      database = "dw"
      authenticator = "oauth"
      token = "<<secret:password>>"
  reference: dlt 1.12.3 stops with ConfigFieldMissingException
  findings:
  - error missing-value .dlt/secrets.toml:1

- id: spec-old-dlt-lacks-ducklake
  why: DuckLake came with 1.17.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="ducklake")
      pipeline.run([{"id": 1}], table_name="orders")
    requirements.txt: |
      dlt==1.12.3
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
  reference: dlt 1.12.3 stops with UnknownDestinationModule
  findings:
  - error unresolved-binding pipeline.py:3

- id: spec-old-dlt-lacks-aws-vault
  why: The AWS vault came with 1.29, so nothing can supply the login.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="postgres")
      pipeline.run([{"id": 1}], table_name="orders")
    requirements.txt: |
      dlt==1.20.0
    .dlt/config.toml: |
      [providers]
      enable_aws_secrets = true
  reference: dlt 1.20.0 stops with ConfigFieldMissingException
  findings:
  - warning unknown-key .dlt/config.toml:2
  - error missing-value pipeline.py:3

- id: spec-dlt-staging-unsupported
  why: Postgres cannot load through a staging bucket.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="postgres", staging="filesystem")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/config.toml: |
      [destination.filesystem]
      bucket_url = "/srv/stage"
    .dlt/secrets.toml: |
      [destination.postgres.credentials]
      host = "db.acme.io"
      database = "dw"
      username = "loader"
      password = "<<secret:password>>"
  reference: dlt 1.31.0 stops with DestinationLoadingViaStagingNotSupported
  findings:
  - error invalid-value pipeline.py:3

- id: spec-dlt-mssql-driver
  why: dlt takes only ODBC drivers 17 and 18.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="mssql")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/secrets.toml: |
      [destination.mssql.credentials]
      host = "db.acme.io"
      database = "dw"
      username = "loader"
      password = "<<secret:password>>"
      driver = "FreeTDS"
  reference: dlt 1.31.0 stops with SystemConfigurationException
  findings:
  - error invalid-value .dlt/secrets.toml:6

- id: spec-dlt-motherduck-no-database
  why: A MotherDuck string has to name a database.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="motherduck")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/secrets.toml: |
      [destination.motherduck]
      credentials = "md:?motherduck_token=<<secret:password>>"
  reference: dlt 1.31.0 stops with MotherDuckCatalogMissing
  findings:
  - error missing-value .dlt/secrets.toml:2

- id: spec-dlt-sql-database-chunk-size
  why: The chunk size is a whole number.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt
      from dlt.sources.sql_database import sql_database
      pipeline = dlt.pipeline(pipeline_name="orders", destination="duckdb")
      pipeline.run(sql_database())
    .dlt/secrets.toml: |
      [sources.sql_database]
      credentials = "sqlite:///shop.db"
  env:
    SOURCES__SQL_DATABASE__CHUNK_SIZE: 10k
  reference: dlt 1.31.0 stops with ConfigValueCannotBeCoercedException
  findings:
  - error invalid-value pipeline.py:4 SOURCES__SQL_DATABASE__CHUNK_SIZE

- id: spec-dlt-sql-table-needs-table
  why: sql_table cannot do without a table.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt
      from dlt.sources.sql_database import sql_table
      pipeline = dlt.pipeline(pipeline_name="orders", destination="duckdb")
      pipeline.run(sql_table())
    .dlt/secrets.toml: |
      [sources.sql_database]
      credentials = "sqlite:///shop.db"
  reference: dlt 1.31.0 stops with KeyError
  findings:
  - error missing-value .dlt/secrets.toml:1

- id: spec-dlt-naming-misspelt
  why: A naming convention without a dot is built in or a local module; this is neither.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="duckdb")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/config.toml: |
      [schema]
      naming = "snakecase"
  reference: dlt 1.31.0 stops with UnknownNamingModule
  findings:
  - error invalid-value .dlt/config.toml:2

- id: spec-dlt-pipeline-takes-no-credentials
  why: Only run takes credentials; dlt.pipeline refuses the argument.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="postgres", credentials=dlt.secrets["dw"])
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/secrets.toml: |
      dw = "postgresql://loader:<<secret:password>>@db.acme.io/dw"
  reference: dlt 0.5.4, 1.0.0 and 1.31.0 stop with TypeError
  findings:
  - error unknown-key pipeline.py:3

- id: spec-dlt-attach-needs-login
  why: An attached pipeline that runs needs its login too.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.attach(pipeline_name="orders", destination="postgres")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
  reference: dlt 1.31.0 stops with ConfigFieldMissingException
  findings:
  - error missing-value pipeline.py:3

- id: spec-dlt-key-of-a-secrets-table
  why: The table is there but the key read from it is not.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt
      key = dlt.secrets["shop"]["api_key"]
      pipeline = dlt.pipeline(pipeline_name="orders", destination="duckdb")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/secrets.toml: |
      [shop]
      user = "loader"
  reference: dlt 1.31.0 stops with KeyError
  findings:
  - error missing-value pipeline.py:2

- id: spec-dlt-vault-under-pipeline-name
  why: dlt chooses its providers at its first use, here inside `dlt.pipeline`, so the vault is on.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="postgres")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/config.toml: |
      [orders.providers]
      enable_google_secrets = true
  reference: dlt 1.31.0, with a stand-in for the vault, takes the Postgres login from it
  findings:
  - warning not-checked pipeline.py:3

- id: spec-load-dotenv-expands-names
  why: python-dotenv fills in a name set earlier in the file.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt
      from dotenv import load_dotenv
      load_dotenv()
      pipeline = dlt.pipeline(pipeline_name="orders", destination="postgres")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
    .env: |
      DW_PASSWORD=<<secret:password>>
      DESTINATION__POSTGRES__CREDENTIALS=postgresql://loader:${DW_PASSWORD}@db.acme.io/dw
  reference: dlt 1.31.0 with python-dotenv resolves the login
  findings: []

- id: spec-load-dotenv-dollar-password
  why: python-dotenv expands only braces, so a password may start with a dollar sign.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt
      from dotenv import load_dotenv
      load_dotenv()
      pipeline = dlt.pipeline(pipeline_name="orders", destination="postgres")
      pipeline.run([{"id": 1}], table_name="orders")
    .dlt/secrets.toml: |
      [destination.postgres.credentials]
      host = "db.acme.io"
      database = "dw"
      username = "loader"
    .env: |
      DESTINATION__POSTGRES__CREDENTIALS__PASSWORD='$kq7Zt2vX9mRw4Ld8'
  reference: dlt 1.31.0 with python-dotenv resolves the login
  findings: []

- id: spec-airflow-dag-calls-main
  why: The pipeline runs inside Airflow, whose variables may hold the login, whatever its function is called.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt


      def main():
          dlt.pipeline(pipeline_name="orders", destination="postgres").run([{"id": 1}], table_name="orders")
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
    dags/orders.py: |
      from airflow.decorators import dag, task

      from pipeline import main


      @dag
      def orders():
          task(main)()


      orders()
  reference: dlt 1.31.0 beside Airflow 2.10.5 takes the login from the variable dlt_secrets_toml
  findings:
  - warning not-checked pipeline.py:5

- id: spec-old-dlt-inner-resource-default
  why: This version does not look up the plain defaults of a resource defined inside a source.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt


      @dlt.source
      def shop():
          @dlt.resource
          def rows(limit: int = 100):
              yield {"id": 1}

          return rows


      pipeline = dlt.pipeline(pipeline_name="orders", destination="duckdb")
      pipeline.run(shop())
    requirements.txt: |
      dlt==1.5.0
    .dlt/config.toml: |
      [sources]
      limit = "all"
  reference: dlt 1.5.0 loads and keeps 100; 1.31.0 stops
  findings: []

- id: spec-old-dlt-loader-file-format
  why: Up to 1.9 this key is one of normalize.
  files:
    .gitignore: |
      *secrets.toml
      .env
    pipeline.py: |
      import dlt

      pipeline = dlt.pipeline(pipeline_name="orders", destination="postgres")
      pipeline.run([{"id": 1}], table_name="orders")
    requirements.txt: |
      dlt==1.5.0
    .dlt/config.toml: |
      [normalize]
      loader_file_format = "csv"
    .dlt/secrets.toml: |
      [destination.postgres.credentials]
      host = "db.acme.io"
      database = "dw"
      username = "loader"
      password = "<<secret:password>>"
  reference: a field of NormalizeConfiguration in dlt 1.5.0, which loads
  findings: []

- id: spec-etlantic-login-in-placement-target
  why: ETLantic screens placement targets for logins as it screens metadata.
  files:
    requirements.txt: |
      etlantic==0.59.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "plugin_allowlist": {"etlantic": ">=0.50,<0.60"},
        "placement_targets": {"a": {"engine": "local", "resource": "postgres://loader@db.acme.io/dw"}}
      }
  reference: etlantic 0.59.0 refuses to load it with PMADP101
  findings:
  - error invalid-value profiles/production.json:5
