- id: false-dev-mode-in-lesson
  why: A lesson that writes a local DuckDB file is no production, although another folder uses an orchestrator.
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.20.0
    load.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="postgres", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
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
    lessons/first_steps.py: |
      import dlt

      dlt.pipeline("lesson", destination="duckdb", dev_mode=True).run([{"id": 1}], table_name="t")
    lessons/with_dagster/assets.py: |
      import dlt
      from dagster import asset


      @asset
      def sample():
          dlt.pipeline("sample", destination="duckdb").run([{"id": 1}], table_name="t")
  reference: read in the repository that showed it; not run
  findings:
  - warning not-checked lessons/first_steps.py:1
  - warning missing-dependency requirements.txt:1

- id: false-assistant-helper-is-production
  why: A script in a coding assistant's hidden folder is not production.
  mode: committed
  files:
    requirements.txt: |
      dlt[bigquery]==1.20.0
    load.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="bigquery", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    .claude/skills/probe/try_login.py: |
      import sys

      import dlt

      if __name__ == "__main__":
          dlt.pipeline("probe", destination=sys.argv[1]).sync_destination()
  reference: read in the repository that showed it; not run
  findings:
  - warning not-checked .claude/skills/probe/try_login.py:1

- id: report-dbt-package-docs-job-lacks-variable
  why: A package's documentation job, run in its integration_tests project, lacked the login variables of the target that it took.
  mode: committed
  files:
    .gitignore: |
      target/
      dbt_packages/
    dbt_project.yml: |
      name: ferry_utils
      version: "1.0.0"
    macros/knots.sql: |
      {% macro knots(x) %}{{ x }} * 1.852{% endmacro %}
    integration_tests/dbt_project.yml: |
      name: ferries
      version: "1.0.0"
      profile: ferries
    integration_tests/packages.yml: |
      packages:
        - local: ../
    integration_tests/models/crossings.sql: |
      select 1 as id
    integration_tests/ci/profiles.yml: |
      ferries:
        target: "{{ env_var('CHOSEN_TARGET', 'postgres') }}"
        outputs:
          postgres:
            type: postgres
            host: "{{ env_var('CI_HOST') }}"
            port: 5432
            user: builder
            password: "{{ env_var('WAREHOUSE_PASSWORD') }}"
            dbname: analytics
            schema: checks
    .github/workflows/pages.yml: |
      on:
        push: {branches: [main]}
      jobs:
        pages:
          runs-on: ubuntu-latest
          env:
            WAREHOUSE_PASSWORD: ${{ secrets.WAREHOUSE_PASSWORD }}
            DBT_PROFILES_DIR: ./ci
            CHOSEN_TARGET: postgres
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
              with: {python-version: "3.11"}
            - run: pip install dbt-core==1.11.17 dbt-postgres==1.11.0
            - run: dbt deps && dbt docs generate
              working-directory: integration_tests
  reference: 'https://github.com/snowplow/dbt-snowplow-utils/issues/116 ; run, dbt 1.11.17: dbt parse stops without CI_HOST. prodgate does find this if integration_tests is named as the target'
  findings:
  - error missing-value .github/workflows/pages.yml:15
  - warning not-checked .github/workflows/pages.yml:15
  - warning not-checked dbt_project.yml:1
  mentions:
  - CI_HOST
