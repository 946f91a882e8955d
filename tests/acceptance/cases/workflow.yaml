# How the gate behaves in a team's repository. No real tool is the reference here.
- id: workflow-fresh-clone-is-unverified
  why: With no source of secrets in sight there is one finding, and it names the variables.
  mode: default
  profile: production
  base: workflow-declared-variables-pass
  files:
    prodgate.toml: null
  findings:
  - error unverified-values load.py:4
  mentions:
  - SOURCES__CRM__TOKEN

- id: workflow-declared-variables-pass
  why: Declared variables count as provided, and nothing is said about their unseen content.
  mode: default
  profile: production
  files:
    .gitignore: |
      secrets.toml
      *.secrets.toml
      settings.yaml
      .env
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
    load.py: |
      import dlt

      token = dlt.secrets["sources.crm.token"]
      pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="shop")
      pipeline.run([{"id": 1}], table_name="orders")
    prodgate.toml: |
      [profile.production]
      provides = ["DESTINATION__POSTGRES__CREDENTIALS", "SOURCES__CRM__*"]
  findings: []

- id: workflow-declarations-do-not-count-live
  why: On the production runner every value must really be there.
  mode: live
  profile: production
  env:
    SOURCES__CRM__TOKEN: <<secret:api_key>>
  base: workflow-declared-variables-pass
  findings:
  - error missing-value load.py:4

- id: workflow-declaration-falls-behind
  why: Once variables are declared, a value that is not among them is missing.
  mode: committed
  base: workflow-declared-variables-pass
  files:
    pyproject.toml: |
      [tool.prodgate.profile.production]
      provides = ["DESTINATION__POSTGRES__CREDENTIALS"]
    prodgate.toml: null
  findings:
  - error missing-value load.py:3
  mentions:
  - SOURCES__CRM__TOKEN

- id: workflow-variables-from-a-workflow
  why: Job and step env blocks declare variables, and a literal among them is judged.
  mode: committed
  base: workflow-declared-variables-pass
  files:
    prodgate.toml: |
      [profile.production]
      env-files = [".github/workflows/load.yml"]
    .github/workflows/load.yml: |
      on: workflow_dispatch
      jobs:
        load:
          runs-on: ubuntu-latest
          env:
            DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
          steps:
            - uses: actions/checkout@v4
            - run: pip install "dlt[postgres]"
            - run: python load.py
              env:
                SOURCES__CRM__TOKEN: ${{ secrets.CRM }}
                DEV_MODE: "true"
  findings:
  - error not-production-mode .github/workflows/load.yml:13 DEV_MODE

- id: workflow-variables-from-a-dotenv-file
  why: An ignored dotenv file given on the command line provides values.
  mode: default
  env_file: .env
  base: workflow-declared-variables-pass
  files:
    .env: |
      # production
      export DESTINATION__POSTGRES__CREDENTIALS="postgresql://loader:<<secret:password>>@db.example.com/shop"

      SOURCES__CRM__TOKEN=<<secret:api_key>>
    prodgate.toml: null
  findings: []

- id: workflow-committed-skips-the-laptop
  why: A developer's ignored secrets file and shell are not production.
  mode: committed
  env:
    DEV_MODE: 'true'
  base: workflow-declared-variables-pass
  files:
    .dlt/secrets.toml: |
      [destination.postgres.credentials]
      host = "localhost"
      query = {sslmode = "disable"}
  findings: []

- id: workflow-tracked-dotenv
  why: A tracked .env beside the project leaks like any other file.
  mode: default
  force_add:
  - .env
  base: workflow-declared-variables-pass
  files:
    .env: |
      SOURCES__CRM__TOKEN=<<secret:api_key>>
  findings:
  - error inline-secret .env:1 SOURCES__CRM__TOKEN

- id: workflow-outside-git
  why: Outside git, a secrets file that no .gitignore covers is exposed.
  mode: default
  git: false
  base: workflow-deployed-image
  findings:
  - error secrets-file-exposed settings.yaml:1
  - error inline-secret settings.yaml:14

- id: workflow-outside-git-but-ignored
  why: A .gitignore counts before the repository exists.
  mode: default
  git: false
  base: workflow-deployed-image
  files:
    .gitignore: |
      secrets.toml
      *.secrets.toml
      settings.yaml
      .env
  findings: []

- id: workflow-deployed-image
  why: A deployed image has its secrets file and no repository.
  mode: live
  git: false
  profile: prod
  files:
    project.yaml: |
      required_credentials:
        - warehouse
    settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials: {warehouse: sandbox}
        prod:
          credentials: {warehouse: live}
      credentials:
        sandbox: {type: sqlite, database: dev.db}
        live:
          type: postgresql
          host: db.example.com
          dbname: shop
          user: etl
          password: <<secret:password>>
  findings: []

- id: workflow-bare-validate-checks-every-profile
  why: A broken production profile is found although dev is the default.
  mode: default
  files:
    .gitignore: |
      secrets.toml
      *.secrets.toml
      settings.yaml
      .env
    project.yaml: |
      required_credentials:
        - warehouse
    settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials: {warehouse: sandbox}
        prod:
          credentials: {warehouse: live}
      credentials:
        sandbox: {type: sqlite, database: ":memory:"}
        live: {type: sqlite, database: ":memory:"}
  checked:
  - sayn:dev
  - sayn:prod
  findings:
  - error local-resource settings.yaml:9

- id: workflow-monorepo
  why: One command checks three tools, takes prod for production, and writes paths from the repository root.
  mode: default
  profile: production
  cwd: data team
  files:
    .gitignore: |
      secrets.toml
      *.secrets.toml
      settings.yaml
      .env
    data team/models/project.yaml: |
      required_credentials:
        - warehouse
    data team/models/settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials: {warehouse: sandbox}
        prod:
          credentials: {warehouse: live}
      credentials:
        sandbox: {type: sqlite, database: dev.db}
        live:
          type: postgresql
          host: db.example.com
          dbname: shop
          user: etl
          password: <<secret:password>>
    data team/ingest/.dlt/config.toml: |
      [runtime]
      log_level = "INFO"
    data team/ingest/load.py: |
      import dlt

      token = dlt.secrets["sources.crm.token"]
      pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="shop")
      pipeline.run([{"id": 1}], table_name="orders")
    data team/ingest/prodgate.toml: |
      [profile.production]
      provides = ["*"]
    data team/café/requirements.txt: |
      etlantic==0.48.0
    data team/café/profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {}
      }
    elsewhere/profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {}
      }
  checked:
  - dlt:production
  - etlantic:production
  - sayn:prod
  findings:
  - error empty-allowlist data team/café/profiles/production.json:5

- id: workflow-lone-profile-file
  why: A file that is named is checked, with no project, pipeline or repository around it.
  mode: default
  git: false
  target: customer.json
  files:
    customer.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {}
      }
  findings:
  - error empty-allowlist customer.json:5

- id: workflow-profile-written-as-yaml
  why: A YAML profile is checked too, and told that ETLantic's command line will not read it.
  mode: default
  profile: production
  files:
    profiles/production.yaml: |
      name: production
      security_mode: production
      validation_policy: strict
      plugin_allowlist: {}
  findings:
  - warning ignored-setting profiles/production.yaml:1
  - error empty-allowlist profiles/production.yaml:4

- id: workflow-broken-file-in-a-monorepo
  why: A project whose only file will not parse does not drop out of sight.
  mode: default
  files:
    .gitignore: |
      secrets.toml
      *.secrets.toml
      settings.yaml
      .env
    models/project.yaml: |
      required_credentials:
        - warehouse
    models/settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials: {warehouse: sandbox}
        prod:
          credentials: {warehouse: live}
      credentials:
        sandbox: {type: sqlite, database: dev.db}
        live:
          type: postgresql
          host: db.example.com
          dbname: shop
          user: etl
          password: <<secret:password>>
    orders/profiles/production.json: |
      {"name": "production", "plugin_allowlist": {"etlantic": "==0.48.0",}}
  findings:
  - error parse-error orders/profiles/production.json:1

- id: workflow-nothing-to-check
  why: Finding no project is not a pass, and look-alike files are no project.
  mode: default
  files:
    project.yaml: |
      name: website
      version: 2
    settings.yaml: |
      theme: dark
    profiles/alice.json: '{"name": "Alice", "city": "Lyon"}'
  stderr: ETLantic

- id: workflow-misspelt-configuration
  why: A typo in prodgate's own configuration stops the run and suggests the key.
  mode: default
  base: workflow-declared-variables-pass
  files:
    prodgate.toml: |
      [profile.production]
      provdes = ["*"]
  stderr: provides

- id: workflow-inline-suppression
  why: A comment with a reason suppresses one rule on its line; a stale one is reported.
  mode: default
  base: workflow-declared-variables-pass
  files:
    .dlt/config.toml: |
      [sources.demo]
      password = "<<secret:password>>"  # prodgate: ignore[inline-secret] public demo account
      # prodgate: ignore[inline-secret] rotated last year
      region = "eu"
  findings:
  - warning unused-suppression .dlt/config.toml:3

- id: workflow-suppressions-switched-off
  why: An audit can see past every suppression.
  mode: default
  args:
  - --no-suppressions
  base: workflow-declared-variables-pass
  files:
    .dlt/config.toml: |
      [sources.demo]
      password = "<<secret:password>>"  # prodgate: ignore[inline-secret] public demo account
      # prodgate: ignore[inline-secret] rotated last year
      region = "eu"
  findings:
  - error inline-secret .dlt/config.toml:2

- id: workflow-suppression-needs-a-reason
  why: Without a reason, or inside a string, the marker suppresses nothing.
  mode: default
  base: workflow-declared-variables-pass
  files:
    .dlt/config.toml: |
      [sources.demo]
      password = "<<secret:password>>"  # prodgate: ignore[inline-secret]
      note = "# prodgate: ignore[inline-secret] only text"
      api_key = "<<secret:api_key>>"
  findings:
  - error inline-secret .dlt/config.toml:2
  - warning unused-suppression .dlt/config.toml:2
  - error inline-secret .dlt/config.toml:4

- id: workflow-ignore-by-key
  why: JSON has no comments, so its findings are suppressed by key, and only that key.
  mode: default
  files:
    requirements.txt: |
      etlantic==0.48.0
    prodgate.toml: |
      [[ignore]]
      rule = "PG301"
      file = "profiles/development.json"
      key = "resources.demo"
      reason = "Public demo database."
    profiles/development.json: |
      {
        "name": "development",
        "resources": {
          "demo": "postgresql://guest:<<secret:password>>@demo.example.com/shop",
          "crm": "postgresql://etl:<<secret:password>>@crm.example.com/crm"
        }
      }
  findings:
  - warning not-checked profiles/development.json:1
  - error inline-secret profiles/development.json:5

- id: workflow-secret-in-another-profile
  why: A committed secret leaks whichever profile is checked.
  mode: default
  profile: production
  files:
    requirements.txt: |
      etlantic==0.48.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {"etlantic": "==0.48.0"},
        "concurrency": 64
      }
    profiles/development.json: |
      {"name": "development", "resources": {"crm": "postgresql://etl:<<secret:password>>@crm.example.com/crm"}}
  findings:
  - error inline-secret profiles/development.json:1

- id: workflow-rule-level-from-configuration
  why: A team lowers an error to a warning.
  mode: default
  files:
    requirements.txt: |
      etlantic==0.48.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {}
      }
    prodgate.toml: |
      [rules]
      PMPLUG401 = "warning"
  findings:
  - warning empty-allowlist profiles/production.json:5

- id: workflow-central-configuration
  why: With --config, the repository's own configuration cannot weaken the gate.
  mode: default
  args:
  - --config
  - central.toml
  base: workflow-rule-level-from-configuration
  files:
    central.toml: |
      fail-on = "error"
  findings:
  - error empty-allowlist profiles/production.json:5

- id: workflow-fail-on-warning
  why: The threshold decides the exit code.
  mode: default
  args:
  - --fail-on
  - warning
  base: workflow-rule-level-from-configuration
  findings:
  - warning empty-allowlist profiles/production.json:5
  exit: 1

- id: workflow-team-schema
  why: The team's own JSON Schema judges the resolved profile, at the offending line.
  mode: default
  files:
    requirements.txt: |
      etlantic==0.48.0
    profiles/production.json: |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {"etlantic": "==0.48.0"},
        "concurrency": 64
      }
    prodgate.toml: |
      schemas = ["policy/team.schema.json"]
    policy/team.schema.json: |
      {"properties": {"concurrency": {"maximum": 16}}}
  findings:
  - error team-policy profiles/production.json:6

- id: workflow-exclude-and-test-code
  why: Excluded folders and tests are not production code.
  mode: default
  base: workflow-declared-variables-pass
  files:
    prodgate.toml: |
      exclude = ["experiments/**"]

      [profile.production]
      provides = ["*"]
    experiments/try.py: |
      import dlt

      dlt.pipeline("scratch", destination="duckdb", dev_mode=True)
    tests/test_load.py: |
      import dlt

      dlt.pipeline("scratch", destination="duckdb", dev_mode=True)
  findings: []

- id: workflow-computed-destination
  why: A destination chosen at run time is not guessed, and production does not pass unchecked.
  mode: default
  files:
    .dlt/config.toml: |
      [runtime]
      log_level = "INFO"
    load.py: |
      import dlt

      from helpers import pick_destination

      dlt.pipeline("orders", destination=pick_destination()).run([{"id": 1}], table_name="orders")
  findings:
  - error not-checked load.py:5
  mentions:
  - destinations
