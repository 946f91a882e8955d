# Pipelines as their workflows, containers and jobs start them.
- id: run-workflow-env
  why: The workflow sets every needed variable.
  mode: committed
  files:
    .gitignore: |
      secrets.toml
      settings.yaml
      .env
    requirements.txt: |
      dlt[postgres]==1.31.0
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
    orders.py: |
      import os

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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-step-lacks-token
  why: The step lacks the source's secret.
  mode: committed
  base: run-workflow-env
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
            - run: python orders.py
              env:
                DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:11
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-other-step-env
  why: A step's variables do not reach the next step.
  mode: committed
  base: run-workflow-env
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
            - run: echo ready
              env:
                SOURCES__CRM__API_KEY: ${{ secrets.API }}
            - run: python orders.py
              env:
                DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:14
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-near-miss
  why: A misspelt variable is where the value is missing.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
        SOURCE__CRM__API_KEY: ${{ secrets.API }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCE__CRM__API_KEY, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:6 SOURCE__CRM__API_KEY
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-declaration-does-not-fill
  why: A declaration does not fill a complete run.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
    prodgate.toml: |
      [profile.production]
      provides = ["SOURCES__CRM__API_KEY"]
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:13
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-generated-workflow
  why: The actions of dlt deploy are harmless.
  mode: committed
  base: run-workflow-env
  files:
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - uses: syphar/restore-virtualenv@v1
            - uses: syphar/restore-pip-download-cache@v1
            - run: python 'orders.py'
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-activate-is-harmless
  why: Activating a virtual environment hides no variable.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: python -m venv .venv && .venv/bin/pip install -r requirements.txt
            - run: |
                source .venv/bin/activate
                python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:15
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-github-env
  why: An earlier write to GITHUB_ENV counts.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: echo "SOURCES__CRM__API_KEY=${{ secrets.API }}" >> "$GITHUB_ENV"
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-github-env-same-step
  why: GITHUB_ENV reaches only later steps.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: |
                echo "SOURCES__CRM__API_KEY=${{ secrets.API }}" >> "$GITHUB_ENV"
                python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:15
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-export-earlier-step
  why: An export ends with its step.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: export SOURCES__CRM__API_KEY="${{ secrets.API }}"
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:14
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-prefix-assignment
  why: NAME=value in front of the command counts.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: SOURCES__CRM__API_KEY="$API" python orders.py
              env:
                API: ${{ secrets.API }}
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-cloud-login-no-password
  why: A cloud login gives no database password.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        SOURCES__CRM__API_KEY: ${{ secrets.API }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - uses: google-github-actions/auth@v2
              with:
                credentials_json: ${{ secrets.GCP }}
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with SOURCES__CRM__API_KEY, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:16

- id: run-vault-declared
  why: An unknown action makes the run incomplete, so declarations fill it.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - uses: acme/load-secrets@v1
            - run: python orders.py
    prodgate.toml: |
      [profile.production]
      provides = ["SOURCES__CRM__API_KEY"]
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: false
  reference: read in the platform's and the tool's documentation; not run
  findings: []

- id: run-self-hosted-undeclared
  why: An incomplete run that lacks a value is judged as today.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: self-hosted
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: false
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error missing-value orders.py:7
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-opaque-secrets-file
  why: A file written from a secret supplies what is absent.
  mode: committed
  base: run-workflow-env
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
            - run: echo "$ALL" | base64 -d > .dlt/secrets.toml
              env:
                ALL: ${{ secrets.DLT }}
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
  reference: read in the platform's and the tool's documentation; not run
  findings: []

- id: run-heredoc
  why: A here-document is read as the file.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: |
                cat > .dlt/secrets.toml <<'END'
                [sources.crm]
                api_key = "${{ secrets.API }}"
                END
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings: []

- id: run-heredoc-wrong-key
  why: The written file lacks the needed key.
  mode: committed
  base: run-workflow-env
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
            - run: |
                cat > .dlt/secrets.toml <<'END'
                [destination.postgres]
                credentials = "${{ secrets.WAREHOUSE }}"
                END
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:16
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-heredoc-then-sed
  why: A file edited after it was written holds no placeholder.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: |
                cat > .dlt/secrets.toml <<'END'
                [sources.crm]
                api_key = "CHANGE_ME"
                END
                sed -i "s/CHANGE_ME/${{ secrets.API }}/" .dlt/secrets.toml
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
  reference: read in the platform's and the tool's documentation; not run
  findings: []

- id: run-literal-secret
  why: A production run sets a literal secret.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
        SOURCES__CRM__API_KEY: <<secret:api_key>>
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings:
  - error inline-secret .github/workflows/daily.yml:6

- id: run-dev-mode
  why: A production run sets development mode.
  mode: committed
  base: run-workflow-env
  files:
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
              env:
                DEV_MODE: "true"
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error not-production-mode .github/workflows/daily.yml:16 DEV_MODE

- id: run-pull-request-dev-mode
  why: Production rules spare a pull request's run.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/review.yml: |
      on:
        pull_request:
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
        SOURCES__CRM__API_KEY: ${{ secrets.API }}
        DEV_MODE: "true"
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  - file: .github/workflows/review.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: false
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings: []

- id: run-after-another-workflow
  why: workflow_run is a production trigger.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        workflow_run:
          workflows: [Extract]
          types: [completed]
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:14
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-environ-missing
  why: Reached code needs a plain variable.
  mode: committed
  base: run-workflow-env
  files:
    orders.py: |
      import os

      import dlt

      REGION = os.environ["CRM_REGION"]


      @dlt.source(section="crm")
      def crm(api_key: str = dlt.secrets.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="raw")
          pipeline.run(crm())
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: KeyError. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:14
  mentions:
  - CRM_REGION

- id: run-environ-from-platform
  why: The runner sets GITHUB_SHA itself.
  mode: committed
  base: run-workflow-env
  files:
    orders.py: |
      import os

      import dlt

      BUILD = os.environ["GITHUB_SHA"]


      @dlt.source(section="crm")
      def crm(api_key: str = dlt.secrets.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="raw")
          pipeline.run(crm())
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, GITHUB_SHA, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-wrong-folder
  why: dlt seeks .dlt in the working folder, not beside the script.
  mode: committed
  base: run-working-directory
  files:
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python ingest/orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: ingest/orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python ingest/orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:14

- id: run-working-directory
  why: working-directory selects the settings.
  mode: committed
  files:
    .gitignore: |
      secrets.toml
      settings.yaml
      .env
    requirements.txt: |
      dlt[postgres]==1.31.0
    ingest/orders.py: |
      import os

      import dlt


      @dlt.source(section="crm")
      def crm(api_key: str = dlt.secrets.value, base_url: str = dlt.config.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="raw")
          pipeline.run(crm())
    ingest/.dlt/config.toml: |
      [sources.crm]
      base_url = "https://api.crm.io"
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
              working-directory: ingest
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: ingest/orders.py
    directory: ingest
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `ingest` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-project-dir-variable
  why: DLT_PROJECT_DIR moves the settings.
  mode: committed
  base: run-working-directory
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
        SOURCES__CRM__API_KEY: ${{ secrets.API }}
        DLT_PROJECT_DIR: ingest
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python ingest/orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: ingest/orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python ingest/orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, DLT_PROJECT_DIR=ingest, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-renamed-script
  why: The command names a script that is gone.
  mode: committed
  base: run-workflow-env
  files:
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
            - run: python backfill.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error unresolved-binding .github/workflows/daily.yml:15

- id: run-unused-sample
  why: An unreached sample needs nothing.
  mode: committed
  base: run-workflow-env
  files:
    sample.py: |
      import os

      import dlt


      @dlt.source(section="chess")
      def chess(api_key: str = dlt.secrets.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="snowflake", dataset_name="raw")
          pipeline.run(chess())
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings:
  - warning not-checked sample.py:1

- id: run-make-target
  why: A make target is followed.
  mode: committed
  base: run-workflow-env
  files:
    Makefile: "load:\n\tpython orders.py\n"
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: make load
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-shell-script
  why: A script of the repository is followed.
  mode: committed
  base: run-workflow-env
  files:
    bin/load.sh: |
      #!/bin/sh
      set -eu
      exec python orders.py
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: sh bin/load.sh
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/daily.yml:13
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-may-fail
  why: A step that may fail gives warnings.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
              continue-on-error: true
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - warning missing-value .github/workflows/daily.yml:13
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-reusable-inherit
  why: Secrets are passed down by inherit.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/shared-load.yml: |
      on:
        workflow_call:
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
        SOURCES__CRM__API_KEY: ${{ secrets.API }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      jobs:
        call:
          uses: ./.github/workflows/shared-load.yml
          secrets: inherit
  runs:
  - tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-reusable-caller-env
  why: The caller's env does not reach a reusable workflow.
  mode: committed
  base: run-workflow-env
  files:
    .github/workflows/shared-load.yml: |
      on:
        workflow_call:
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python orders.py
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        SOURCES__CRM__API_KEY: ${{ secrets.API }}
      jobs:
        call:
          uses: ./.github/workflows/shared-load.yml
          secrets: inherit
  runs:
  - tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value .github/workflows/shared-load.yml:12
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-matrix-scripts
  why: Each matrix value is a run.
  mode: committed
  base: run-workflow-env
  files:
    extra.py: |
      import os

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
          strategy:
            matrix:
              script: [orders, extra]
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: python ${{ matrix.script }}.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: extra.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-dependency-missing
  why: The postgres driver is not installed.
  mode: committed
  base: run-workflow-env
  files:
    requirements.txt: |
      dlt[duckdb]==1.31.0
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: ModuleNotFoundError. Which variables arrive was not run'
  findings:
  - error missing-dependency requirements.txt:1

- id: run-dependency-frozen
  why: The driver may be listed without the extra.
  mode: committed
  base: run-workflow-env
  files:
    requirements.txt: |
      dlt==1.31.0
      psycopg2-binary==2.9.10
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings: []

- id: run-dependency-other-file
  why: Only the file that the run installs counts.
  mode: committed
  base: run-workflow-env
  files:
    requirements_github_action.txt: |
      dlt==1.31.0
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
            - uses: actions/setup-python@v5
            - run: pip install -r requirements_github_action.txt
            - run: python orders.py
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: ModuleNotFoundError. Which variables arrive was not run'
  findings:
  - error missing-dependency requirements_github_action.txt:1

- id: run-compose-image-command
  why: A service runs its image's command.
  mode: committed
  base: run-workflow-env
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
    compose.prod.yaml: |
      services:
        loader:
          build: .
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE}
            SOURCES__CRM__API_KEY: ${API}
    .github/workflows/daily.yml: null
  runs:
  - file: compose.prod.yaml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-compose-lacks-token
  why: A production service lacks a value.
  mode: committed
  base: run-workflow-env
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
    compose.prod.yaml: |
      services:
        loader:
          build: .
          command: python orders.py
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE}
    .github/workflows/daily.yml: null
  runs:
  - file: compose.prod.yaml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, resolving only: ConfigFieldMissingException. Which variables arrive was not run'
  findings:
  - error missing-value compose.prod.yaml:4
  mentions:
  - SOURCES__CRM__API_KEY

- id: run-image-leaves-settings-out
  why: The image has no .dlt folder.
  mode: committed
  files:
    .gitignore: |
      secrets.toml
      settings.yaml
      .env
    requirements.txt: |
      dlt[postgres]==1.31.0
    .dlt/config.toml: |
      [sources.crm]
      base_url = "https://api.crm.io"
    orders.py: |
      import os

      import dlt


      @dlt.source(section="crm")
      def crm(api_key: str = dlt.secrets.value, base_url: str = dlt.config.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="raw")
          pipeline.run(crm())
    .dockerignore: |
      .git
      .dlt
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
    compose.prod.yaml: |
      services:
        loader:
          build: .
          command: python orders.py
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE}
            SOURCES__CRM__API_KEY: ${API}
  runs:
  - file: compose.prod.yaml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error missing-value compose.prod.yaml:4

- id: run-dockerfile-beside-workflow
  why: A bare image demands nothing beside another production run.
  mode: committed
  base: run-workflow-env
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
  runs:
  - file: .github/workflows/daily.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  - file: Dockerfile
    tool: dlt
    starts: orders.py
    directory: .
    production: false
    complete: false
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-kubernetes-secret-refs
  why: Named references to a Secret supply those names.
  mode: committed
  base: run-workflow-env
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
    k8s/load.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: orders
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: load
                image: ghcr.io/acme/orders:1.4
                command: [python, orders.py]
                env:
                  - name: DESTINATION__POSTGRES__CREDENTIALS
                    valueFrom:
                      secretKeyRef: {name: orders, key: k0}
                  - name: SOURCES__CRM__API_KEY
                    valueFrom:
                      secretKeyRef: {name: orders, key: k1}
    .github/workflows/daily.yml: null
  runs:
  - file: k8s/load.yaml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: true
  reference: 'dlt 1.31.0, `python orders.py` in `.` with DESTINATION__POSTGRES__CREDENTIALS, SOURCES__CRM__API_KEY, resolving only: resolves everything. Which variables arrive was not run'
  findings: []

- id: run-gitlab-extends-dev-mode
  why: Variables arrive through extends.
  mode: committed
  base: run-workflow-env
  files:
    .gitlab-ci.yml: |
      .base:
        image: python:3.12
        variables:
          DESTINATION__POSTGRES__CREDENTIALS: $WAREHOUSE
          SOURCES__CRM__API_KEY: $API
          DEV_MODE: "true"
      load:
        extends: .base
        rules:
          - if: $CI_PIPELINE_SOURCE == "schedule"
        script:
          - pip install -r requirements.txt
          - python orders.py
    .github/workflows/daily.yml: null
  runs:
  - file: .gitlab-ci.yml
    tool: dlt
    starts: orders.py
    directory: .
    production: true
    complete: false
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error not-production-mode .gitlab-ci.yml:6 DEV_MODE

- id: run-sayn-variables
  why: SAYN gets both credentials from variables.
  mode: committed
  files:
    .gitignore: |
      secrets.toml
      settings.yaml
      .env
    requirements.txt: |
      sayn[postgresql]==0.6.17
    project.yaml: |
      required_credentials:
        - warehouse
        - crm
      default_db: warehouse
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        SAYN_CREDENTIAL_warehouse: ${{ secrets.WAREHOUSE }}
        SAYN_CREDENTIAL_crm: ${{ secrets.API }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: sayn run
  runs:
  - file: .github/workflows/daily.yml
    tool: sayn
    starts: .
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings: []

- id: run-sayn-lacks-credential
  why: A complete SAYN run lacks a credential.
  mode: committed
  files:
    .gitignore: |
      secrets.toml
      settings.yaml
      .env
    requirements.txt: |
      sayn[postgresql]==0.6.17
    project.yaml: |
      required_credentials:
        - warehouse
        - crm
      default_db: warehouse
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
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
  runs:
  - file: .github/workflows/daily.yml
    tool: sayn
    starts: .
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error unresolved-binding .github/workflows/daily.yml:13
  mentions:
  - crm

- id: run-etlantic-profile
  why: The flag chooses the profile.
  mode: committed
  files:
    requirements.txt: |
      etlantic==0.59.0
    pipeline.py: |
      from etlantic import Data, Extract, Load, Pipeline


      class Row(Data):
          id: int


      class Copy(Pipeline):
          raw: Extract[Row] = Extract(asset="orders")
          out: Load[Row] = Load(input=raw, asset="landed")
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {"etlantic": ">=0.50,<0.60"},
        "assets": {"orders": "json://in/rows.json", "landed": "json://out/rows.json"}
      }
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
            - run: etlantic --ephemeral run pipeline.py:Copy --profile production
  runs:
  - file: .github/workflows/daily.yml
    tool: etlantic
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - warning unresolved-binding profiles/production.json:6

- id: run-etlantic-unknown-profile
  why: The command names a profile that does not exist.
  mode: committed
  base: run-etlantic-profile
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
            - run: etlantic --ephemeral run pipeline.py:Copy --profile prod-eu
  runs:
  - file: .github/workflows/daily.yml
    tool: etlantic
    directory: .
    production: true
    complete: true
  reference: read in the platform's and the tool's documentation; not run
  findings:
  - error unknown-profile .github/workflows/daily.yml:11
