# What pip, uv, Poetry and Pipenv really install, and what they start.
- id: pipenv-dotenv-beside-pipfile
  why: Pipenv loads the .env beside its Pipfile, also from a subfolder.
  mode: committed
  files:
    Pipfile: |
      [packages]
      dlt = {version = "==1.31.0", extras = ["postgres"]}
    jobs/orders.py: |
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
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install pipenv
            - run: pipenv install
            - run: echo "SOURCES__CRM__API_KEY=${{ secrets.API }}" > .env
            - run: cd jobs && pipenv run python orders.py
  reference: 'Pipenv 2027.1.3 with a stand-in: from a subfolder, it gets the variables of the root''s .env'
  findings: []

- id: poetry-without-dev
  why: '`--without dev` leaves out the group that holds the driver.'
  mode: committed
  base: poetry-standard-groups
  files:
    pyproject.toml: |
      [tool.poetry]
      package-mode = false

      [tool.poetry.dependencies]
      python = "^3.11"
      dlt = "1.31.0"

      [tool.poetry.group.dev.dependencies]
      psycopg2-binary = "^2.9"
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
            - run: pipx install poetry
            - run: poetry install --without dev
            - run: poetry run python orders.py
  reference: 'Poetry 2.5.4, --dry-run with stand-in packages: only the main group is installed. With `--only main`, prodgate reports this'
  findings:
  - error missing-dependency pyproject.toml:6

- id: poetry-standard-groups
  why: Poetry installs every group of `[dependency-groups]` that is not optional.
  mode: committed
  files:
    orders.py: |
      import dlt


      @dlt.source(section="crm")
      def crm(api_key: str = dlt.secrets.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="raw")
          pipeline.run(crm())
    pyproject.toml: |
      [project]
      name = "orders"
      version = "1"
      requires-python = ">=3.11"
      dependencies = ["dlt==1.31.0"]

      [dependency-groups]
      warehouse = ["psycopg2-binary"]

      [tool.poetry]
      package-mode = false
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
            - run: pipx install poetry
            - run: poetry install
            - run: poetry run python orders.py
  reference: 'Poetry 2.5.4, --dry-run with stand-in packages: the group is installed'
  findings: []

- id: poetry-no-interaction
  why: Poetry's -n takes no value.
  mode: committed
  base: poetry-standard-groups
  files:
    pyproject.toml: |
      [tool.poetry]
      package-mode = false

      [tool.poetry.dependencies]
      python = "^3.11"
      dlt = {version = "1.31.0", extras = ["postgres"]}
    prodgate.toml: |
      [profile.production]
      provides = ["SOURCES__CRM__API_KEY", "DESTINATION__POSTGRES__CREDENTIALS"]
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
            - run: pipx install poetry
            - run: poetry install
            - run: poetry -n run python orders.py
  reference: 'Poetry 2.5.4 with a stand-in: it starts the script, and the job sets no SOURCES__CRM__API_KEY'
  findings:
  - error missing-value .github/workflows/daily.yml:13

- id: python-ignores-script-block
  why: Plain `python` does not install a script's own block.
  mode: committed
  files:
    requirements.txt: |
      dlt==1.31.0
    orders.py: |
      # /// script
      # dependencies = ["dlt[postgres]==1.31.0"]
      # ///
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
            - run: pip install -r requirements.txt
            - run: python orders.py
  reference: 'Python 3.11 with stand-in packages: the block''s package cannot be imported'
  findings:
  - error missing-dependency requirements.txt:1

- id: uv-later-env-file-wins
  why: Of two --env-file, the later one wins.
  mode: committed
  files:
    requirements.txt: |
      dbt-core==1.11.0
      dbt-postgres==1.10.0
    dbt_project.yml: |
      name: orders
      version: '1.0'
      profile: orders
    models/one.sql: |
      select 1 as id
    profiles.yml: |
      orders:
        target: dev
        outputs:
          dev:
            type: postgres
            host: localhost
            port: 5432
            user: dev
            password: "{{ env_var('DEV_PASSWORD') }}"
            dbname: dw
            schema: scratch
          prod:
            type: postgres
            host: db.crm.io
            port: 5432
            user: etl
            password: "{{ env_var('PG_PASSWORD') }}"
            dbname: dw
            schema: marts
    base.env: |
      DBT_TARGET=dev
    prod.env: |
      DBT_TARGET=prod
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
            - run: pip install uv
            - run: uv run --no-project --with-requirements requirements.txt --env-file base.env --env-file prod.env dbt build
    prodgate.toml: |
      [profile.prod]
      provides = ["PG_PASSWORD"]
  reference: 'uv 0.14.0: the command gets DBT_TARGET=prod'
  findings: []

- id: uv-run-no-sync
  why: '`uv run --no-sync` installs nothing, so the dev group stays out.'
  mode: committed
  base: poetry-standard-groups
  files:
    pyproject.toml: |
      [project]
      name = "orders"
      version = "1"
      requires-python = ">=3.11"
      dependencies = ["dlt==1.31.0"]

      [dependency-groups]
      dev = ["psycopg2-binary"]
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
            - run: pip install uv
            - run: uv sync --no-dev
            - run: uv run --no-sync orders.py
  reference: 'uv 0.14.0, the same commands with small stand-in packages: the dev package cannot be imported'
  findings:
  - error missing-dependency pyproject.toml:5

- id: uv-all-extras-is-no-group
  why: --all-extras installs no dependency group.
  mode: committed
  base: poetry-standard-groups
  files:
    pyproject.toml: |
      [project]
      name = "orders"
      version = "1"
      requires-python = ">=3.11"
      dependencies = ["dlt==1.31.0"]

      [dependency-groups]
      dev = ["psycopg2-binary"]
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
            - run: pip install uv
            - run: uv sync --all-extras --no-dev
            - run: uv run --no-dev orders.py
  reference: 'uv 0.14.0, the same commands with small stand-in packages: the dev package cannot be imported'
  findings:
  - error missing-dependency pyproject.toml:5

- id: uv-script-block-hides-project
  why: A script with its own block gets none of the project's packages.
  mode: committed
  files:
    orders.py: |
      # /// script
      # dependencies = ["dlt==1.31.0"]
      # ///
      import dlt


      @dlt.source(section="crm")
      def crm(api_key: str = dlt.secrets.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="raw")
          pipeline.run(crm())
    pyproject.toml: |
      [project]
      name = "orders"
      version = "1"
      requires-python = ">=3.11"
      dependencies = ["dlt[postgres]==1.31.0"]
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
            - run: pip install uv
            - run: uv run orders.py
  reference: 'uv 0.14.0, the same commands with small stand-in packages: the project''s packages cannot be imported'
  findings:
  - error missing-dependency orders.py:2

- id: uv-sync-is-exact
  why: '`uv sync` removes what the project does not list.'
  mode: committed
  base: poetry-standard-groups
  files:
    pyproject.toml: |
      [project]
      name = "orders"
      version = "1"
      requires-python = ">=3.11"
      dependencies = ["dlt==1.31.0"]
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
            - run: pip install uv
            - run: uv venv && uv pip install psycopg2-binary
            - run: uv sync
            - run: uv run orders.py
  reference: 'uv 0.14.0, the same commands with small stand-in packages: the added package is gone'
  findings:
  - error missing-dependency pyproject.toml:5

- id: uv-working-dir-variable
  why: UV_WORKING_DIR is --directory.
  mode: committed
  files:
    ingest/requirements.txt: |
      dlt[postgres]==1.31.0
    ingest/orders.py: |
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
        UV_WORKING_DIR: ingest
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install uv
            - run: uv run --no-project --with-requirements requirements.txt orders.py
  reference: 'uv 0.14.0 with a stand-in: it starts in that folder'
  findings: []

- id: miss-hosted-job-installs-nothing
  why: A fresh Python on a hosted runner has no dlt, and the job installs nothing.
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
            - run: python load.py
  reference: read in the repository that showed it; not run
  findings:
  - error missing-dependency .github/workflows/nightly.yml:12
  mentions:
  - dlt

- id: uv-workspace-member-brings-dbt
  why: uv.lock shows that the member brings dbt and its adapter.
  mode: committed
  files:
    .github/workflows/nightly.yml: |
      on:
        schedule: [{cron: "0 4 * * *"}]
      jobs:
        nightly:
          runs-on: ubuntu-latest
          env:
            DBT_ENV_SECRET_PW: ${{ secrets.PW }}
          steps:
            - uses: actions/checkout@v4
            - run: uv sync --locked --no-dev
            - run: uv run --no-dev dbt build --target prod
    dbt_project.yml: |
      name: p
      profile: p
    member/pyproject.toml: |
      [project]
      name = "member"
      version = "0.1"
      dependencies = ["dbt-core<1.12", "dbt-postgres"]
    models/a.sql: |
      select 1 as a
    profiles.yml: |
      p:
        target: dev
        outputs:
          dev: {type: duckdb, path: dev.duckdb}
          prod: {type: postgres, host: db.acme.internal, port: 5432, user: dbt, password: "{{ env_var('DBT_ENV_SECRET_PW') }}", dbname: a, schema: a}
    pyproject.toml: |
      [project]
      name = "root"
      version = "0.1"
      requires-python = ">=3.11,<3.12"
      dependencies = ["member"]
      [dependency-groups]
      dev = ["dbt-duckdb"]
      [tool.uv]
      package = false
      [tool.uv.workspace]
      members = ["member"]
      [tool.uv.sources]
      member = { workspace = true }
    uv.lock: |
      version = 1
      revision = 5
      requires-python = "==3.11.*"

      [manifest]
      members = [
          "member",
          "root",
      ]

      [[package]]
      name = "agate"
      version = "1.9.1"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "babel" },
          { name = "isodate" },
          { name = "leather" },
          { name = "parsedatetime" },
          { name = "python-slugify" },
          { name = "pytimeparse" },
          { name = "tzdata", marker = "sys_platform == 'win32'" },
      ]

      [[package]]
      name = "annotated-types"
      version = "0.9.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "attrs"
      version = "26.2.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "babel"
      version = "2.19.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "certifi"
      version = "2026.10.19.post1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "charset-normalizer"
      version = "3.5.3"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "click"
      version = "8.5.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "colorama"
      version = "0.4.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "daff"
      version = "1.4.2"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "dbt-adapters"
      version = "1.25.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "agate" },
          { name = "dbt-common" },
          { name = "dbt-protos" },
          { name = "mashumaro", extra = ["msgpack"] },
          { name = "protobuf" },
          { name = "pytz" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "dbt-common"
      version = "1.39.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "agate" },
          { name = "colorama" },
          { name = "dbt-protos" },
          { name = "deepdiff" },
          { name = "isodate" },
          { name = "jinja2" },
          { name = "jsonschema" },
          { name = "mashumaro", extra = ["msgpack"] },
          { name = "opentelemetry-api" },
          { name = "pathspec" },
          { name = "protobuf" },
          { name = "python-dateutil" },
          { name = "requests" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "dbt-core"
      version = "1.11.17"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "agate" },
          { name = "click" },
          { name = "daff" },
          { name = "dbt-adapters" },
          { name = "dbt-common" },
          { name = "dbt-extractor" },
          { name = "dbt-protos" },
          { name = "dbt-semantic-interfaces" },
          { name = "jinja2" },
          { name = "jsonschema" },
          { name = "mashumaro", extra = ["msgpack"] },
          { name = "networkx" },
          { name = "packaging" },
          { name = "pathspec" },
          { name = "protobuf" },
          { name = "pydantic" },
          { name = "pytz" },
          { name = "pyyaml" },
          { name = "requests" },
          { name = "snowplow-tracker" },
          { name = "sqlparse" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "dbt-duckdb"
      version = "1.12.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "dbt-adapters" },
          { name = "dbt-common" },
          { name = "dbt-core" },
          { name = "duckdb" },
      ]

      [[package]]
      name = "dbt-extractor"
      version = "0.6.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "dbt-postgres"
      version = "1.11.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "agate" },
          { name = "dbt-adapters" },
          { name = "dbt-common" },
          { name = "dbt-core" },
          { name = "psycopg2-binary" },
      ]

      [[package]]
      name = "dbt-protos"
      version = "1.0.658"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "protobuf" },
      ]

      [[package]]
      name = "dbt-semantic-interfaces"
      version = "0.9.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "click" },
          { name = "importlib-metadata" },
          { name = "jinja2" },
          { name = "jsonschema" },
          { name = "more-itertools" },
          { name = "pydantic" },
          { name = "python-dateutil" },
          { name = "pyyaml" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "deepdiff"
      version = "8.6.2"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "orderly-set" },
      ]

      [[package]]
      name = "duckdb"
      version = "2.0.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "idna"
      version = "3.22"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "importlib-metadata"
      version = "8.9.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "zipp" },
      ]

      [[package]]
      name = "isodate"
      version = "0.7.2"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "jinja2"
      version = "3.1.6"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "markupsafe" },
      ]

      [[package]]
      name = "jsonschema"
      version = "4.26.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "attrs" },
          { name = "jsonschema-specifications" },
          { name = "referencing" },
          { name = "rpds-py" },
      ]

      [[package]]
      name = "jsonschema-specifications"
      version = "2025.9.1"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "referencing" },
      ]

      [[package]]
      name = "leather"
      version = "0.4.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "markupsafe"
      version = "3.0.4"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "mashumaro"
      version = "3.14"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "typing-extensions" },
      ]

      [package.optional-dependencies]
      msgpack = [
          { name = "msgpack" },
      ]

      [[package]]
      name = "member"
      version = "0.1"
      source = { editable = "member" }
      dependencies = [
          { name = "dbt-core" },
          { name = "dbt-postgres" },
      ]

      [package.metadata]
      requires-dist = [
          { name = "dbt-core", specifier = "<1.12" },
          { name = "dbt-postgres" },
      ]

      [[package]]
      name = "more-itertools"
      version = "10.8.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "msgpack"
      version = "1.2.4"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "networkx"
      version = "3.6.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "opentelemetry-api"
      version = "1.46.2"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "orderly-set"
      version = "5.5.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "packaging"
      version = "26.4"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "parsedatetime"
      version = "2.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "pathspec"
      version = "0.12.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "protobuf"
      version = "6.33.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "psycopg2-binary"
      version = "2.9.13"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "pydantic"
      version = "2.14.4"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "annotated-types" },
          { name = "pydantic-core" },
          { name = "typing-extensions" },
          { name = "typing-inspection" },
      ]

      [[package]]
      name = "pydantic-core"
      version = "2.50.5"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "python-dateutil"
      version = "2.9.0.post0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "six" },
      ]

      [[package]]
      name = "python-slugify"
      version = "10.0.1"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "text-unidecode" },
      ]

      [[package]]
      name = "pytimeparse"
      version = "1.1.10"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "pytz"
      version = "2026.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "pyyaml"
      version = "6.0.5"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "referencing"
      version = "0.37.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "attrs" },
          { name = "rpds-py" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "requests"
      version = "2.34.2"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "certifi" },
          { name = "charset-normalizer" },
          { name = "idna" },
          { name = "urllib3" },
      ]

      [[package]]
      name = "root"
      version = "0.1"
      source = { virtual = "." }
      dependencies = [
          { name = "member" },
      ]

      [package.dev-dependencies]
      dev = [
          { name = "dbt-duckdb" },
      ]

      [package.metadata]
      requires-dist = [{ name = "member", editable = "member" }]

      [package.metadata.requires-dev]
      dev = [{ name = "dbt-duckdb" }]

      [[package]]
      name = "rpds-py"
      version = "2026.9.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "six"
      version = "1.17.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "snowplow-tracker"
      version = "1.1.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "requests" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "sqlparse"
      version = "0.6.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "text-unidecode"
      version = "1.3"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "typing-extensions"
      version = "4.16.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "typing-inspection"
      version = "0.4.5"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "tzdata"
      version = "2026.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "urllib3"
      version = "2.8.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "zipp"
      version = "4.1.2"
      source = { registry = "https://index.example/simple" }
  reference: '`uv export --no-dev` lists both'
  findings: []

- id: uv-workspace-adapter-in-dev-group
  why: The adapter is only in the dev group, which the job leaves out.
  mode: committed
  base: uv-workspace-member-brings-dbt
  files:
    member/pyproject.toml: |
      [project]
      name = "member"
      version = "0.1"
      dependencies = ["dbt-core<1.12"]
    pyproject.toml: |
      [project]
      name = "root"
      version = "0.1"
      requires-python = ">=3.11,<3.12"
      dependencies = ["member"]
      [dependency-groups]
      dev = ["dbt-postgres"]
      [tool.uv]
      package = false
      [tool.uv.workspace]
      members = ["member"]
      [tool.uv.sources]
      member = { workspace = true }
    uv.lock: |
      version = 1
      revision = 5
      requires-python = "==3.11.*"

      [manifest]
      members = [
          "member",
          "root",
      ]

      [[package]]
      name = "agate"
      version = "1.9.1"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "babel" },
          { name = "isodate" },
          { name = "leather" },
          { name = "parsedatetime" },
          { name = "python-slugify" },
          { name = "pytimeparse" },
          { name = "tzdata", marker = "sys_platform == 'win32'" },
      ]

      [[package]]
      name = "annotated-types"
      version = "0.9.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "attrs"
      version = "26.2.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "babel"
      version = "2.19.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "certifi"
      version = "2026.10.19.post1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "charset-normalizer"
      version = "3.5.3"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "click"
      version = "8.5.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "colorama"
      version = "0.4.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "daff"
      version = "1.4.2"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "dbt-adapters"
      version = "1.25.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "agate" },
          { name = "dbt-common" },
          { name = "dbt-protos" },
          { name = "mashumaro", extra = ["msgpack"] },
          { name = "protobuf" },
          { name = "pytz" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "dbt-common"
      version = "1.39.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "agate" },
          { name = "colorama" },
          { name = "dbt-protos" },
          { name = "deepdiff" },
          { name = "isodate" },
          { name = "jinja2" },
          { name = "jsonschema" },
          { name = "mashumaro", extra = ["msgpack"] },
          { name = "opentelemetry-api" },
          { name = "pathspec" },
          { name = "protobuf" },
          { name = "python-dateutil" },
          { name = "requests" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "dbt-core"
      version = "1.11.17"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "agate" },
          { name = "click" },
          { name = "daff" },
          { name = "dbt-adapters" },
          { name = "dbt-common" },
          { name = "dbt-extractor" },
          { name = "dbt-protos" },
          { name = "dbt-semantic-interfaces" },
          { name = "jinja2" },
          { name = "jsonschema" },
          { name = "mashumaro", extra = ["msgpack"] },
          { name = "networkx" },
          { name = "packaging" },
          { name = "pathspec" },
          { name = "protobuf" },
          { name = "pydantic" },
          { name = "pytz" },
          { name = "pyyaml" },
          { name = "requests" },
          { name = "snowplow-tracker" },
          { name = "sqlparse" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "dbt-extractor"
      version = "0.6.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "dbt-postgres"
      version = "1.11.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "agate" },
          { name = "dbt-adapters" },
          { name = "dbt-common" },
          { name = "dbt-core" },
          { name = "psycopg2-binary" },
      ]

      [[package]]
      name = "dbt-protos"
      version = "1.0.658"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "protobuf" },
      ]

      [[package]]
      name = "dbt-semantic-interfaces"
      version = "0.9.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "click" },
          { name = "importlib-metadata" },
          { name = "jinja2" },
          { name = "jsonschema" },
          { name = "more-itertools" },
          { name = "pydantic" },
          { name = "python-dateutil" },
          { name = "pyyaml" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "deepdiff"
      version = "8.6.2"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "orderly-set" },
      ]

      [[package]]
      name = "idna"
      version = "3.22"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "importlib-metadata"
      version = "8.9.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "zipp" },
      ]

      [[package]]
      name = "isodate"
      version = "0.7.2"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "jinja2"
      version = "3.1.6"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "markupsafe" },
      ]

      [[package]]
      name = "jsonschema"
      version = "4.26.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "attrs" },
          { name = "jsonschema-specifications" },
          { name = "referencing" },
          { name = "rpds-py" },
      ]

      [[package]]
      name = "jsonschema-specifications"
      version = "2025.9.1"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "referencing" },
      ]

      [[package]]
      name = "leather"
      version = "0.4.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "markupsafe"
      version = "3.0.4"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "mashumaro"
      version = "3.14"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "typing-extensions" },
      ]

      [package.optional-dependencies]
      msgpack = [
          { name = "msgpack" },
      ]

      [[package]]
      name = "member"
      version = "0.1"
      source = { editable = "member" }
      dependencies = [
          { name = "dbt-core" },
      ]

      [package.metadata]
      requires-dist = [{ name = "dbt-core", specifier = "<1.12" }]

      [[package]]
      name = "more-itertools"
      version = "10.8.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "msgpack"
      version = "1.2.4"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "networkx"
      version = "3.6.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "opentelemetry-api"
      version = "1.46.2"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "orderly-set"
      version = "5.5.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "packaging"
      version = "26.4"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "parsedatetime"
      version = "2.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "pathspec"
      version = "0.12.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "protobuf"
      version = "6.33.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "psycopg2-binary"
      version = "2.9.13"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "pydantic"
      version = "2.14.4"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "annotated-types" },
          { name = "pydantic-core" },
          { name = "typing-extensions" },
          { name = "typing-inspection" },
      ]

      [[package]]
      name = "pydantic-core"
      version = "2.50.5"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "python-dateutil"
      version = "2.9.0.post0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "six" },
      ]

      [[package]]
      name = "python-slugify"
      version = "10.0.1"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "text-unidecode" },
      ]

      [[package]]
      name = "pytimeparse"
      version = "1.1.10"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "pytz"
      version = "2026.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "pyyaml"
      version = "6.0.5"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "referencing"
      version = "0.37.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "attrs" },
          { name = "rpds-py" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "requests"
      version = "2.34.2"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "certifi" },
          { name = "charset-normalizer" },
          { name = "idna" },
          { name = "urllib3" },
      ]

      [[package]]
      name = "root"
      version = "0.1"
      source = { virtual = "." }
      dependencies = [
          { name = "member" },
      ]

      [package.dev-dependencies]
      dev = [
          { name = "dbt-postgres" },
      ]

      [package.metadata]
      requires-dist = [{ name = "member", editable = "member" }]

      [package.metadata.requires-dev]
      dev = [{ name = "dbt-postgres" }]

      [[package]]
      name = "rpds-py"
      version = "2026.9.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "six"
      version = "1.17.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "snowplow-tracker"
      version = "1.1.0"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "requests" },
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "sqlparse"
      version = "0.6.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "text-unidecode"
      version = "1.3"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "typing-extensions"
      version = "4.16.0"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "typing-inspection"
      version = "0.4.5"
      source = { registry = "https://index.example/simple" }
      dependencies = [
          { name = "typing-extensions" },
      ]

      [[package]]
      name = "tzdata"
      version = "2026.6"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "urllib3"
      version = "2.8.1"
      source = { registry = "https://index.example/simple" }

      [[package]]
      name = "zipp"
      version = "4.1.2"
      source = { registry = "https://index.example/simple" }
  reference: '`uv export --no-dev` does not list it'
  findings:
  - error missing-dependency member/pyproject.toml:4
