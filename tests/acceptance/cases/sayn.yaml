# SAYN. References come from `sayn run`; only SQLite was connected to, other types were halted before connecting.
- id: sayn-docs-settings-placeholders
  why: The documentation's settings.yaml with its bracket placeholders left in; six are YAML lists, and only the selected profile's credential counts.
  profile: prod
  base: sayn-docs-settings-filled-prod
  files:
    settings.yaml: |
      default_profile: dev

      profiles:
        dev:
          credentials:
            warehouse: snowflake-songoku

          parameters:
            table_prefix: songoku_
            schema_logs: analytics_logs
            schema_staging: analytics_adhoc
            schema_models: analytics_adhoc

        prod:
          credentials:
            warehouse: snowflake-prod

      credentials:
        snowflake-songoku:
          type: snowflake
          account: [snowflake-account]
          user: [user-name]
          password: '[password]'
          database: [database]
          schema: [schema]
          warehouse: [warehouse]
          role: [role]

        snowflake-prod:
          type: snowflake
          account: [snowflake-account]
          user: [user-name]
          password: '[password]'
          database: [database]
          schema: [schema]
          warehouse: [warehouse]
          role: [role]
  reference: 'sayn 0.6.17 loads the settings, then stops while building the snowflake URL: TypeError, no file or line'
  findings:
  - error placeholder-value settings.yaml:31
  - error placeholder-value settings.yaml:32
  - error placeholder-value settings.yaml:33
  - error placeholder-value settings.yaml:34
  - error placeholder-value settings.yaml:35
  - error placeholder-value settings.yaml:36
  - error placeholder-value settings.yaml:37

- id: sayn-docs-settings-filled-prod
  why: The documentation's settings.yaml filled in; prod has no parameters, so those of project.yaml apply.
  profile: prod
  files:
    .gitignore: |
      settings.yaml
      /logs/
      /compile/
    project.yaml: |
      required_credentials:
        - warehouse
      parameters:
        table_prefix: ''
        schema_logs: analytics_logs
        schema_staging: analytics_staging
        schema_models: analytics_models
    settings.yaml: |
      default_profile: dev

      profiles:
        dev:
          credentials:
            warehouse: snowflake-songoku

          parameters:
            table_prefix: songoku_
            schema_logs: analytics_logs
            schema_staging: analytics_adhoc
            schema_models: analytics_adhoc

        prod:
          credentials:
            warehouse: snowflake-prod

      credentials:
        snowflake-songoku:
          type: snowflake
          account: acme-eu1
          user: songoku
          password: "<<secret:password>>"
          database: analytics_dev
          schema: analytics_adhoc
          warehouse: adhoc_wh
          role: analyst

        snowflake-prod:
          type: snowflake
          account: acme-eu1
          user: etl
          password: "<<secret:password>>"
          database: analytics
          schema: analytics_models
          warehouse: etl_wh
          role: etl
    tasks/core.yaml: |
      tasks:
        orders:
          type: sql
          file_name: orders.sql
          materialisation: table
          destination: "{{ schema_models }}.{{ table_prefix }}orders"
    sql/orders.sql: |
      SELECT order_id FROM {{ schema_logs }}.raw_orders
  reference: sayn 0.6.17 loads the project and builds the snowflake engine (run halted before connecting)
  resolved:
    parameters.table_prefix: ''
    parameters.schema_models: analytics_models
    credentials.warehouse.type: snowflake
    credentials.warehouse.database: analytics
    default_db: warehouse
  findings: []

- id: sayn-docs-settings-filled-default-profile
  why: With no profile named, default_profile selects dev and its parameters win.
  base: sayn-docs-settings-filled-prod
  reference: sayn 0.6.17 loads the project and builds the snowflake engine (run halted before connecting)
  resolved:
    parameters.table_prefix: songoku_
    parameters.schema_staging: analytics_adhoc
    credentials.warehouse.type: snowflake
    credentials.warehouse.user: songoku
  findings: []

- id: sayn-docs-env-ellipses
  why: 'The documentation''s variables with their ... left in: valid YAML, but each credential has a placeholder and lacks required fields.'
  env:
    SAYN_CREDENTIAL_warehouse: '{"type": "snowflake", "account": ...}'
    SAYN_CREDENTIAL_backend: |2

      type: postgresql
      host: host.example.com
      user: ...
    SAYN_PARAMETER_table_prefix: songoku_
    SAYN_PARAMETER_schema_logs: analytics_logs
    SAYN_PARAMETER_schema_staging: analytics_adhoc
    SAYN_PARAMETER_schema_models: analytics_adhoc
    SAYN_PARAMETER_dict_param: |2

      key1: value1
      key2: value2
  base: sayn-docs-env-filled
  reference: 'policy: sayn 0.6.17 accepts this: ... is read as a string and both engines are built (run halted before connecting)'
  findings:
  - error missing-value project.yaml:2 SAYN_CREDENTIAL_warehouse
  - error placeholder-value project.yaml:2 SAYN_CREDENTIAL_warehouse
  - error missing-value project.yaml:3 SAYN_CREDENTIAL_backend
  - error placeholder-value project.yaml:3 SAYN_CREDENTIAL_backend

- id: sayn-docs-env-filled
  why: The documentation's variables filled in, with no settings.yaml, as in CI.
  env:
    SAYN_CREDENTIAL_warehouse: '{"type": "snowflake", "account": "acme-eu1", "user": "etl", "password": "<<secret:password>>", "database": "analytics"}'
    SAYN_CREDENTIAL_backend: |2

      type: postgresql
      host: host.example.com
      user: reader
      password: "<<secret:password>>"
      dbname: shop
    SAYN_PARAMETER_table_prefix: songoku_
    SAYN_PARAMETER_schema_logs: analytics_logs
    SAYN_PARAMETER_schema_staging: analytics_adhoc
    SAYN_PARAMETER_schema_models: analytics_adhoc
    SAYN_PARAMETER_dict_param: |2

      key1: value1
      key2: value2
    SAYN_DEFAULT_RUN: -x group:extract
  files:
    .gitignore: |
      settings.yaml
      /logs/
      /compile/
    project.yaml: |
      required_credentials:
        - warehouse
        - backend
      default_db: warehouse
      parameters:
        table_prefix: ''
        schema_logs: analytics_logs
        schema_staging: analytics_staging
        schema_models: analytics_models
        dict_param: {}
    tasks/core.yaml: |
      tasks:
        orders:
          type: sql
          file_name: orders.sql
          materialisation: table
          destination: "{{ schema_models }}.{{ table_prefix }}orders"
    sql/orders.sql: |
      SELECT order_id FROM {{ schema_logs }}.raw_orders
    tasks/extract.yaml: |
      tasks:
        customers:
          type: copy
          source:
            db: backend
            table: customers
          destination:
            table: customers
  reference: sayn 0.6.17 loads the project and builds the snowflake engine (run halted before connecting); backend is loaded but unused, its group being excluded
  resolved:
    parameters.table_prefix: songoku_
    parameters.dict_param.key2: value2
    credentials.warehouse.type: snowflake
    credentials.backend.host: host.example.com
    default_run.exclude:
    - group:extract
  findings: []

- id: sayn-docs-default-run
  why: The documentation's default_run placed where SAYN reads it, under profiles.
  profile: dev
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials:
            warehouse: dev_db
          default_run: -x group:extract
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        dev_db:
          type: sqlite
          database: data_dev.db
        prod_db:
          type: sqlite
          database: data_prod.db
    tasks/extract.yaml: |
      tasks:
        fetch_orders:
          type: dummy
  reference: sayn 0.6.17 runs to the end, exit 0, leaving out the extract group
  resolved:
    default_run:
      include: []
      exclude:
      - group:extract
      upstream_prod: false
  findings: []

- id: sayn-docs-default-run-one-line
  why: The documentation prints its default_run example on one line, which is not YAML.
  profile: dev
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials:
            warehouse: dev_db
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        dev_db:
          type: sqlite
          database: data_dev.db
        prod_db:
          type: sqlite
          database: data_prod.db
      profile: dev: default_run: -x group:extract
    tasks/extract.yaml: |
      tasks:
        fetch_orders:
          type: dummy
  reference: 'sayn 0.6.17 stops: parsing error, with file and line'
  findings:
  - error parse-error settings.yaml:16

- id: sayn-docs-default-run-singular-key
  why: Indented properly, the documentation's example still says profile where SAYN wants profiles.
  profile: dev
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials:
            warehouse: dev_db
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        dev_db:
          type: sqlite
          database: data_dev.db
        prod_db:
          type: sqlite
          database: data_prod.db
      profile:
        dev:
          default_run: -x group:extract
    tasks/extract.yaml: |
      tasks:
        fetch_orders:
          type: dummy
  reference: 'sayn 0.6.17 stops: extra fields not permitted, no file or line'
  findings:
  - error unknown-key settings.yaml:16

- id: sayn-docs-api-key-placeholder
  why: The documentation's api credential, whose value is merely the field's own name.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    project.yaml: |
      required_credentials:
        - warehouse
        - rates
      default_db: warehouse
      parameters:
        region: eu
      groups:
        loaders:
          type: python
          module: loaders
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
            rates: credential_name
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
        credential_name:
          type: api
          api_key: 'api_key'
    python/__init__.py: ''
    python/loaders.py: |
      from sayn import task


      @task
      def load_rates(context, rates):
          context.info(f"{len(rates)} settings for the rates service")
  reference: 'policy: sayn 0.6.17 accepts this: exit 0'
  findings:
  - error placeholder-value settings.yaml:12

- id: sayn-named-profile-ignores-env
  why: Naming a profile switches the variables off, contrary to the documentation.
  profile: prod
  env:
    SAYN_PARAMETER_region: apac
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials:
            warehouse: dev_db
        prod:
          credentials:
            warehouse: prod_db
          parameters:
            region: us
      credentials:
        dev_db:
          type: sqlite
          database: data_dev.db
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: sayn 0.6.17 runs to the end, exit 0, using the profile's value
  resolved:
    parameters.region: us
  findings:
  - warning ignored-setting project.yaml:4 SAYN_PARAMETER_region

- id: sayn-ci-upper-case-variables
  why: Upper-case variable names match lower-case declarations; values keep their case.
  env:
    SAYN_CREDENTIAL_WAREHOUSE: '{"type": "sqlite", "database": "data_prod.db"}'
    SAYN_PARAMETER_REGION: EMEA
    SAYN_TABLE_PREFIX: EU
  files:
    .gitignore: |
      settings.yaml
      /logs/
      /compile/
    project.yaml: |
      required_credentials:
        - warehouse
      parameters:
        region: eu
    tasks/core.yaml: |
      tasks:
        orders:
          type: sql
          file_name: orders.sql
          materialisation: table
          destination: orders
    sql/orders.sql: |
      SELECT 1 AS order_id, '{{ region }}' AS region
  reference: sayn 0.6.17 runs to the end, exit 0
  resolved:
    parameters.region: EMEA
    credentials.warehouse.type: sqlite
    table_prefix: EU
  findings: []

- id: sayn-ci-parameters-decoded-as-yaml
  why: Every parameter variable is parsed as YAML 1.2.
  env:
    SAYN_CREDENTIAL_warehouse: '{"type": "sqlite", "database": "data_prod.db"}'
    SAYN_PARAMETER_region: 'no'
    SAYN_PARAMETER_batch: '0250'
    SAYN_PARAMETER_strict: 'true'
    SAYN_PARAMETER_channel: 'shop #2'
    SAYN_PARAMETER_markets: '["de", "fr"]'
  base: sayn-ci-upper-case-variables
  files:
    project.yaml: |
      required_credentials:
        - warehouse
      parameters:
        region: eu
        batch: 1
        strict: false
        channel: web
        markets: []
  reference: sayn 0.6.17 runs to the end, exit 0
  resolved:
    parameters.region: 'no'
    parameters.batch: 250
    parameters.strict: true
    parameters.channel: shop
    parameters.markets:
    - de
    - fr
  findings: []

- id: sayn-yaml-1-2-scalars
  why: A profile called on, and scalars that PyYAML would read differently.
  profile: 'on'
  base: sayn-ci-upper-case-variables
  files:
    project.yaml: |
      required_credentials:
        - warehouse
      parameters:
        region: eu
        store: 0123
        limit: 1e3
        cutoff: 12:30
    settings.yaml: |
      profiles:
        on:
          credentials:
            warehouse: prod_db
          parameters:
            region: no
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: sayn 0.6.17 runs to the end, exit 0
  resolved:
    parameters.region: 'no'
    parameters.store: 123
    parameters.limit: 1000.0
    parameters.cutoff: '12:30'
  findings: []

- id: sayn-dev-problems-stay-in-dev
  why: An undeclared parameter, localhost and a placeholder in dev do not touch prod.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials:
            warehouse: dev_db
          parameters:
            sample_rows: 100
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        dev_db:
          type: postgresql
          host: localhost
          user: [user-name]
          dbname: scratch
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: sayn 0.6.17 runs to the end, exit 0
  resolved:
    credentials.warehouse.database: data_prod.db
  findings: []

- id: sayn-template-names-all-defined
  why: Locals, loop variables, guards, comments, task parameters and built-ins are not undefined parameters.
  profile: prod
  base: sayn-env-parameter-profile-without-parameters
  files:
    tasks/core.yaml: |
      tasks:
        orders:
          type: sql
          file_name: orders.sql
          materialisation: table
          destination: orders
          parameters:
            MinTotal: 5
    sql/orders.sql: |
      {# {{ retired }} is gone #}
      {% set sizes = [1, 2] %}
      SELECT '{{ task.name }}' AS task_name, {{ start_dt }} AS day, {{ MinTotal }} AS min_total
      {% for n in sizes %}, {{ n * loop.index }} AS size_{{ n }}{% endfor %}
      , '{{ channel | default("web") }}' AS channel
      {% if owner is defined %}, '{{ owner }}' AS owner{% endif %}
      , '{% raw %}{{ literal }}{% endraw %}' AS pattern
      {% if not full_load %}WHERE '{{ region }}' <> ''{% endif %}
  reference: sayn 0.6.17 runs to the end, exit 0
  findings: []

- id: sayn-db-from-preset-and-parameter
  why: The task's db comes through a preset and a parameter that the profile overrides.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    project.yaml: |
      required_credentials:
        - warehouse
        - shop
      default_db: warehouse
      parameters:
        region: eu
        target_db: warehouse
      presets:
        model:
          type: sql
          materialisation: table
          db: "{{ target_db }}"
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
            shop: shop_db
          parameters:
            target_db: shop
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
        shop_db:
          type: sqlite
          database: shop.db
    tasks/core.yaml: |
      tasks:
        orders:
          preset: model
          file_name: orders.sql
          destination: orders
  reference: sayn 0.6.17 runs to the end, exit 0, writing to the shop database
  resolved:
    parameters.target_db: shop
  findings: []

- id: sayn-naming-layers
  why: 'Each naming key is layered on its own: project.yaml, then the profile, then a variable.'
  env:
    SAYN_TABLE_SUFFIX: blue
  base: sayn-ci-upper-case-variables
  files:
    project.yaml: |
      required_credentials:
        - warehouse
      parameters:
        region: eu
      table_prefix: acme
      table_suffix: v1
      schema_prefix: base
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
          table_suffix: v2
          schema_prefix: live
          from_prod:
            - "logs.*"
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: sayn 0.6.17 runs to the end, exit 0, creating acme_orders_blue
  resolved:
    table_prefix: acme
    table_suffix: blue
    schema_prefix: live
  findings: []

- id: sayn-unknown-profile
  why: No profile is called live.
  profile: live
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials:
            warehouse: dev_db
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        dev_db:
          type: sqlite
          database: data_dev.db
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: 'sayn 0.6.17 crashes: ValueError traceback, no line (run with another undefined name)'
  findings:
  - error unknown-profile settings.yaml:2

- id: sayn-ci-profile-without-settings
  why: Without settings.yaml there is one configuration, judged under the name given.
  profile: prod
  env:
    SAYN_CREDENTIAL_warehouse: '{"type": "sqlite", "database": "data_prod.db"}'
  base: sayn-ci-upper-case-variables
  reference: sayn 0.6.17 stops under -p (missing_settings_yaml); prodgate resolves it as a plain `sayn run` does
  findings: []

- id: sayn-default-profile-missing
  why: Two profiles need default_profile even when one is named on the command line.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        dev:
          credentials:
            warehouse: dev_db
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        dev_db:
          type: sqlite
          database: data_dev.db
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: 'sayn 0.6.17 stops: cannot determine the default profile, no file or line'
  findings:
  - error invalid-value settings.yaml:1

- id: sayn-dangling-credential-in-other-profile
  why: The dev profile points at an undefined credential, which stops prod too.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      default_profile: dev
      profiles:
        dev:
          credentials:
            warehouse: laptop_db
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        dev_db:
          type: sqlite
          database: data_dev.db
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: 'sayn 0.6.17 stops: not declared in credentials, no file or line'
  findings:
  - error unresolved-binding settings.yaml:5

- id: sayn-ci-credential-variable-empty
  why: An unset CI secret leaves the credential variable empty.
  env:
    SAYN_CREDENTIAL_warehouse: ''
  base: sayn-ci-upper-case-variables
  reference: 'sayn 0.6.17 stops: none is not an allowed value, without naming the variable'
  findings:
  - error missing-value project.yaml:2 SAYN_CREDENTIAL_warehouse

- id: sayn-env-parameter-profile-without-parameters
  why: A parameter variable crashes SAYN when the default profile has no parameters map.
  env:
    SAYN_PARAMETER_region: us
  files:
    .gitignore: |
      settings.yaml
      /logs/
      /compile/
    project.yaml: |
      required_credentials:
        - warehouse
      parameters:
        region: eu
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
    tasks/core.yaml: |
      tasks:
        orders:
          type: sql
          file_name: orders.sql
          materialisation: table
          destination: orders
    sql/orders.sql: |
      SELECT 1 AS order_id, '{{ region }}' AS region
  reference: 'sayn 0.6.17 crashes: AttributeError traceback'
  findings:
  - error invalid-value settings.yaml:2

- id: sayn-undeclared-parameter
  why: The profile sets a parameter that project.yaml does not declare.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
          parameters:
            regoin: us
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: 'sayn 0.6.17 stops: wrong_parameters, no file or line'
  findings:
  - error unknown-key settings.yaml:6

- id: sayn-duplicate-password-key
  why: The password is given twice; PyYAML would keep the last one silently.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        prod_db:
          type: postgresql
          host: db.example.com
          user: etl
          password: "<<secret:password>>"
          dbname: analytics
          password: "<<secret:password>>"
  reference: 'sayn 0.6.17 stops: duplicate key, with file and line, and prints both passwords'
  findings:
  - error duplicate-key settings.yaml:12

- id: sayn-project-unknown-key
  why: A misspelt key in project.yaml.
  profile: prod
  base: sayn-env-parameter-profile-without-parameters
  files:
    project.yaml: |
      required_credentials:
        - warehouse
      parameters:
        region: eu
      schema_prefx: live
  reference: 'sayn 0.6.17 stops: extra fields not permitted, with file and line'
  findings:
  - error unknown-key project.yaml:5

- id: sayn-default-db-missing
  why: Two required credentials need default_db.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    project.yaml: |
      required_credentials:
        - warehouse
        - shop
      parameters:
        region: eu
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
            shop: shop_db
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
        shop_db:
          type: sqlite
          database: shop.db
  reference: 'sayn 0.6.17 crashes: KeyError traceback'
  findings:
  - error invalid-value project.yaml:1

- id: sayn-driver-option-outside-connect-args
  why: sslmode belongs under connect_args; at the top it reaches SQLAlchemy, which refuses it.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        prod_db:
          type: postgresql
          host: db.example.com
          user: etl
          password: "<<secret:password>>"
          dbname: analytics
          sslmode: require
  reference: 'sayn 0.6.17 stops while building the engine: TypeError, no file or line'
  findings:
  - error unknown-key settings.yaml:12

- id: sayn-copy-source-db-unknown
  why: source.db uses the settings.yaml name of a credential rather than its required_credentials name.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    project.yaml: |
      required_credentials:
        - warehouse
        - shop
      default_db: warehouse
      parameters:
        region: eu
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
            shop: shop_db
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
        shop_db:
          type: sqlite
          database: shop.db
    tasks/core.yaml: |
      tasks:
        orders:
          type: sql
          file_name: orders.sql
          materialisation: table
          destination: orders
        customers:
          type: copy
          source:
            db: shop_db
            table: customers
          destination:
            table: customers
  reference: 'sayn 0.6.17 stops: source_db_not_in_settings, no file or line'
  findings:
  - error unresolved-binding tasks/core.yaml:10

- id: sayn-sql-config-db-unknown
  why: config(db=...) in the SQL names no credential, so the table lands in the default database.
  profile: prod
  base: sayn-env-parameter-profile-without-parameters
  files:
    sql/orders.sql: |
      -- one row per order
      {{ config(db='finance') }}
      SELECT 1 AS order_id, '{{ region }}' AS region
  reference: 'policy: sayn 0.6.17 accepts this: exit 0, and the table is created in the default database'
  findings:
  - error unresolved-binding sql/orders.sql:2

- id: sayn-template-parameter-wrong-case
  why: Project parameter names are lower-cased, so the template's identical mixed-case spelling is undefined.
  profile: prod
  base: sayn-env-parameter-profile-without-parameters
  files:
    project.yaml: |
      required_credentials:
        - warehouse
      parameters:
        region: eu
        MinTotal: 5
    sql/orders.sql: |
      SELECT 1 AS order_id
      WHERE 10 > {{ MinTotal }}
  reference: 'sayn 0.6.17 stops: UndefinedError traceback giving the template''s line but not its file'
  findings:
  - error unresolved-variable sql/orders.sql:2

- id: sayn-default-run-plus-operator
  why: +orders is fine on the command line but not in default_run.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
          default_run: -t +orders
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: 'sayn 0.6.17 stops: invalid default_run specification, no file or line'
  findings:
  - error invalid-value settings.yaml:5

- id: sayn-default-run-unknown-group
  why: default_run excludes a group that does not exist.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
          default_run: -x group:extract
      credentials:
        prod_db:
          type: sqlite
          database: data_prod.db
  reference: 'sayn 0.6.17 stops: group not found, no file or line'
  findings:
  - error unresolved-binding settings.yaml:5

- id: sayn-settings-tracked
  why: settings.yaml holds a password and is tracked although ignored.
  profile: prod
  force_add:
  - settings.yaml
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        prod_db:
          type: postgresql
          host: db.example.com
          user: etl
          password: "<<secret:password>>"
          dbname: analytics
  reference: 'policy: sayn 0.6.17 accepts this: the postgresql engine is built (run halted before connecting)'
  findings:
  - error secrets-file-exposed settings.yaml:1
  - error inline-secret settings.yaml:10

- id: sayn-secret-in-project-parameters
  why: An API key is written in the tracked project.yaml.
  profile: prod
  base: sayn-env-parameter-profile-without-parameters
  files:
    project.yaml: |
      required_credentials:
        - warehouse
      parameters:
        region: eu
        rates_api_key: "<<secret:api_key>>"
  reference: 'policy: sayn 0.6.17 accepts this: exit 0'
  findings:
  - error inline-secret project.yaml:5

- id: sayn-no-variable-expansion
  why: SAYN never expands ${...}, even when the variable is set.
  profile: prod
  env:
    WAREHOUSE_FILE: data_prod.db
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        prod_db:
          type: sqlite
          database: ${WAREHOUSE_FILE}
  reference: 'policy: sayn 0.6.17 accepts this: exit 0, writing to a file literally named ${WAREHOUSE_FILE}'
  findings:
  - error unresolved-variable settings.yaml:8

- id: sayn-in-memory-warehouse
  why: Production writes to an in-memory database, so nothing survives the run.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        prod_db:
          type: sqlite
          database: ":memory:"
  reference: 'policy: sayn 0.6.17 accepts this: exit 0, and no database is left'
  findings:
  - error local-resource settings.yaml:8

- id: sayn-tls-disabled
  why: The production connection to a remote host turns TLS off.
  profile: prod
  base: sayn-ci-upper-case-variables
  files:
    settings.yaml: |
      profiles:
        prod:
          credentials:
            warehouse: prod_db
      credentials:
        prod_db:
          type: postgresql
          host: db.example.com
          user: etl
          password: "<<secret:password>>"
          dbname: analytics
          connect_args:
            sslmode: disable
  reference: 'policy: sayn 0.6.17 accepts this: the postgresql engine is built (run halted before connecting)'
  findings:
  - error insecure-transport settings.yaml:13
