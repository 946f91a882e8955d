# How the gate behaves in a team's repository. No real tool is the reference here.
- id: workflow-fresh-clone-is-unverified
  why: With no source of secrets in sight there is one finding, and it names the variables.
  mode: default
  profile: production
  files: &dlt
    .gitignore: &ignore |
      secrets.toml
      *.secrets.toml
      settings.yaml
      .env
    .dlt/config.toml: &config |
      [runtime]
      log_level = "INFO"
    load.py: &load |
      import dlt

      token = dlt.secrets["sources.crm.token"]
      pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="shop")
      pipeline.run([{"id": 1}], table_name="orders")
  errors:
  - {rule: unverified-values, file: load.py, line: [3, 4], mentions: SOURCES__CRM__TOKEN}

- id: workflow-declared-variables-pass
  why: Declared variables count as provided, and nothing is said about their unseen content.
  mode: default
  profile: production
  files: &declared
    <<: *dlt
    prodgate.toml: |
      [profile.production]
      provides = ["DESTINATION__POSTGRES__CREDENTIALS", "SOURCES__CRM__*"]
  errors: []
  quiet: true

- id: workflow-declarations-do-not-count-live
  why: On the production runner every value must really be there.
  mode: live
  profile: production
  env: {SOURCES__CRM__TOKEN: "<<secret:api_key>>"}
  files: *declared
  errors:
  - {rule: missing-value, file: load.py, line: 4}

- id: workflow-declaration-falls-behind
  why: Once variables are declared, a value that is not among them is missing.
  mode: committed
  files:
    <<: *dlt
    pyproject.toml: |
      [tool.prodgate.profile.production]
      provides = ["DESTINATION__POSTGRES__CREDENTIALS"]
  errors:
  - {rule: missing-value, file: load.py, line: 3, mentions: SOURCES__CRM__TOKEN}

- id: workflow-variables-from-a-workflow
  why: Job and step env blocks declare variables, and a literal among them is judged.
  mode: committed
  files:
    <<: *dlt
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
  errors:
  - {rule: not-production-mode, file: .github/workflows/load.yml, line: 13}

- id: workflow-variables-from-a-dotenv-file
  why: An ignored dotenv file given on the command line provides values.
  mode: default
  env_file: .env
  files:
    <<: *dlt
    .env: |
      # production
      export DESTINATION__POSTGRES__CREDENTIALS="postgresql://loader:<<secret:password>>@db.example.com/shop"

      SOURCES__CRM__TOKEN=<<secret:api_key>>
  errors: []

- id: workflow-committed-skips-the-laptop
  why: A developer's ignored secrets file and shell are not production.
  mode: committed
  env: {DEV_MODE: "true"}
  files:
    <<: *declared
    .dlt/secrets.toml: |
      [destination.postgres.credentials]
      host = "localhost"
      query = {sslmode = "disable"}
  errors: []
  quiet: true

- id: workflow-tracked-dotenv
  why: A tracked .env beside the project leaks like any other file.
  mode: default
  force_add: [.env]
  files:
    <<: *declared
    .env: |
      SOURCES__CRM__TOKEN=<<secret:api_key>>
  errors:
  - {rule: inline-secret, file: .env, line: 1}

- id: workflow-outside-git
  why: Outside git, a secrets file that no .gitignore covers is exposed.
  mode: default
  git: false
  files:
    project.yaml: &project |
      required_credentials:
        - warehouse
    settings.yaml: &settings |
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
  errors:
  - {rule: secrets-file-exposed, file: settings.yaml}
  - {rule: inline-secret, file: settings.yaml, line: 14}

- id: workflow-outside-git-but-ignored
  why: A .gitignore counts before the repository exists.
  mode: default
  git: false
  files: {.gitignore: *ignore, project.yaml: *project, settings.yaml: *settings}
  errors: []
  quiet: true

- id: workflow-deployed-image
  why: A deployed image has its secrets file and no repository.
  mode: live
  git: false
  profile: prod
  files: {project.yaml: *project, settings.yaml: *settings}
  errors: []

- id: workflow-bare-validate-checks-every-profile
  why: A broken production profile is found although dev is the default.
  mode: default
  files:
    .gitignore: *ignore
    project.yaml: *project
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
  checked: [sayn:dev, sayn:prod]
  errors:
  - {rule: local-resource, file: settings.yaml, line: 9}

- id: workflow-monorepo
  why: One command checks three tools, takes prod for production, and writes paths from the repository root.
  mode: default
  profile: production
  cwd: data team
  files:
    .gitignore: *ignore
    data team/models/project.yaml: *project
    data team/models/settings.yaml: *settings
    data team/ingest/.dlt/config.toml: *config
    data team/ingest/load.py: *load
    data team/ingest/prodgate.toml: |
      [profile.production]
      provides = ["*"]
    data team/café/requirements.txt: &pin |
      etlantic==0.48.0
    data team/café/profiles/production.json: &empty |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {}
      }
    elsewhere/profiles/production.json: *empty
  checked: [dlt:production, etlantic:production, sayn:prod]
  errors:
  - {rule: empty-allowlist, file: data team/café/profiles/production.json, line: 5}

- id: workflow-lone-profile-file
  why: A file that is named is checked, with no project, pipeline or repository around it.
  mode: default
  git: false
  target: customer.json
  files: {customer.json: *empty}
  errors:
  - {rule: empty-allowlist, file: customer.json, line: 5}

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
  errors:
  - {rule: empty-allowlist, file: profiles/production.yaml, line: 4}
  warnings:
  - {rule: ignored-setting, file: profiles/production.yaml}

- id: workflow-broken-file-in-a-monorepo
  why: A project whose only file will not parse does not drop out of sight.
  mode: default
  files:
    .gitignore: *ignore
    models/project.yaml: *project
    models/settings.yaml: *settings
    orders/profiles/production.json: |
      {"name": "production", "plugin_allowlist": {"etlantic": "==0.48.0",}}
  errors:
  - {rule: parse-error, file: orders/profiles/production.json, line: 1}

- id: workflow-nothing-to-check
  why: Finding no project is not a pass, and look-alike files are no project.
  mode: default
  files:
    project.yaml: "name: website\nversion: 2\n"
    settings.yaml: "theme: dark\n"
    profiles/alice.json: '{"name": "Alice", "city": "Lyon"}'
  exit: 2
  stderr: ETLantic

- id: workflow-misspelt-configuration
  why: A typo in prodgate's own configuration stops the run and suggests the key.
  mode: default
  files:
    <<: *dlt
    prodgate.toml: |
      [profile.production]
      provdes = ["*"]
  exit: 2
  stderr: provides

- id: workflow-inline-suppression
  why: A comment with a reason suppresses one rule on its line; a stale one is reported.
  mode: default
  files: &suppressed
    <<: *declared
    .dlt/config.toml: |
      [sources.demo]
      password = "<<secret:password>>"  # prodgate: ignore[inline-secret] public demo account
      # prodgate: ignore[inline-secret] rotated last year
      region = "eu"
  errors: []
  warnings:
  - {rule: unused-suppression, file: .dlt/config.toml, line: 3}

- id: workflow-suppressions-switched-off
  why: An audit can see past every suppression.
  mode: default
  args: [--no-suppressions]
  files: *suppressed
  errors:
  - {rule: inline-secret, file: .dlt/config.toml, line: 2}

- id: workflow-suppression-needs-a-reason
  why: Without a reason, or inside a string, the marker suppresses nothing.
  mode: default
  files:
    <<: *declared
    .dlt/config.toml: |
      [sources.demo]
      password = "<<secret:password>>"  # prodgate: ignore[inline-secret]
      note = "# prodgate: ignore[inline-secret] only text"
      api_key = "<<secret:api_key>>"
  errors:
  - {rule: inline-secret, file: .dlt/config.toml, line: 2}
  - {rule: inline-secret, file: .dlt/config.toml, line: 4}

- id: workflow-ignore-by-key
  why: JSON has no comments, so its findings are suppressed by key, and only that key.
  mode: default
  files:
    requirements.txt: *pin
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
  errors:
  - {rule: inline-secret, file: profiles/development.json, line: 5}

- id: workflow-secret-in-another-profile
  why: A committed secret leaks whichever profile is checked.
  mode: default
  profile: production
  files:
    requirements.txt: *pin
    profiles/production.json: &good |
      {
        "name": "production",
        "security_mode": "production",
        "validation_policy": "strict",
        "plugin_allowlist": {"etlantic": "==0.48.0"},
        "concurrency": 64
      }
    profiles/development.json: |
      {"name": "development", "resources": {"crm": "postgresql://etl:<<secret:password>>@crm.example.com/crm"}}
  errors:
  - {rule: inline-secret, file: profiles/development.json, line: 1}

- id: workflow-rule-level-from-configuration
  why: A team lowers an error to a warning.
  mode: default
  files: &lowered
    requirements.txt: *pin
    profiles/production.json: *empty
    prodgate.toml: |
      [rules]
      PMPLUG401 = "warning"
  errors: []
  warnings:
  - {rule: empty-allowlist, file: profiles/production.json, line: 5}

- id: workflow-central-configuration
  why: With --config, the repository's own configuration cannot weaken the gate.
  mode: default
  args: [--config, central.toml]
  files:
    <<: *lowered
    central.toml: |
      fail-on = "error"
  errors:
  - {rule: empty-allowlist, file: profiles/production.json, line: 5}

- id: workflow-fail-on-warning
  why: The threshold decides the exit code.
  mode: default
  args: [--fail-on, warning]
  files: *lowered
  exit: 1
  errors: []

- id: workflow-team-schema
  why: The team's own JSON Schema judges the resolved profile, at the offending line.
  mode: default
  files:
    requirements.txt: *pin
    profiles/production.json: *good
    prodgate.toml: |
      schemas = ["policy/team.schema.json"]
    policy/team.schema.json: |
      {"properties": {"concurrency": {"maximum": 16}}}
  errors:
  - {rule: team-policy, file: profiles/production.json, line: 6}

- id: workflow-exclude-and-test-code
  why: Excluded folders and tests are not production code.
  mode: default
  files:
    <<: *dlt
    prodgate.toml: |
      exclude = ["experiments/**"]

      [profile.production]
      provides = ["*"]
    experiments/try.py: &scratch |
      import dlt

      dlt.pipeline("scratch", destination="duckdb", dev_mode=True)
    tests/test_load.py: *scratch
  errors: []
  quiet: true

- id: workflow-computed-destination
  why: A destination chosen at run time is not guessed, and production does not pass unchecked.
  mode: default
  files:
    .dlt/config.toml: *config
    load.py: |
      import dlt

      from helpers import pick_destination

      dlt.pipeline("orders", destination=pick_destination()).run([{"id": 1}], table_name="orders")
  errors:
  - {rule: not-checked, file: load.py, line: 5, mentions: destinations}
