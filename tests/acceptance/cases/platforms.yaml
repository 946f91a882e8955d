# What containers and CI platforms really do.
- id: compose-dotenv-beside-file
  why: Compose reads .env beside the first Compose file, not in the working folder.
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
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
    deploy/compose.yaml: |
      services:
        load:
          build: ..
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${DESTINATION__POSTGRES__CREDENTIALS}
            SOURCES__CRM__API_KEY: ${SOURCES__CRM__API_KEY}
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
            - run: echo "SOURCES__CRM__API_KEY=${{ secrets.API }}" > deploy/.env
            - run: docker compose -f deploy/compose.yaml run --rm load
  reference: 'Docker Compose 2.26.1, `config`: both variables have their values'
  findings: []

- id: compose-empty-environment-beats-env-file
  why: '`environment` beats `env_file` even when its `${NAME}` is unset, so the key arrives empty.'
  mode: committed
  base: compose-dotenv-beside-file
  files:
    compose.yaml: |
      services:
        load:
          build: .
          env_file: .env.prod
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${DESTINATION__POSTGRES__CREDENTIALS}
            SOURCES__CRM__API_KEY: ${SOURCES__CRM__API_KEY}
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
            - run: echo "SOURCES__CRM__API_KEY=${{ secrets.API }}" > .env.prod
            - run: docker compose run --rm load
    deploy/compose.yaml: null
  reference: 'Docker Compose 2.26.1, `config`: SOURCES__CRM__API_KEY is ""'
  findings:
  - error missing-value compose.yaml:7 SOURCES__CRM__API_KEY

- id: compose-override-tag
  why: '`!override` replaces the variables of the base file, so the key is gone.'
  mode: committed
  base: compose-dotenv-beside-file
  files:
    compose.yaml: |
      services:
        load:
          build: .
          environment:
            SOURCES__CRM__API_KEY: ${API}
            DESTINATION__POSTGRES__CREDENTIALS: postgresql://loader@localhost/dw
            RUNTIME__LOG_LEVEL: DEBUG
    compose.prod.yaml: |
      services:
        load:
          environment: !override
            DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE}
    deploy/compose.yaml: null
    .github/workflows/daily.yml: null
  reference: 'Docker Compose 2.26.1, `config`: only DESTINATION__POSTGRES__CREDENTIALS is left'
  findings:
  - error missing-value compose.prod.yaml:2
  - warning missing-value orders.py:10

- id: compose-reset-tag
  why: '`!reset` drops the development command of the base file, so that of the image applies.'
  mode: committed
  base: docker-run-option-with-value
  files:
    compose.yaml: |
      services:
        load:
          build: .
          command: sleep infinity
    compose.prod.yaml: |
      services:
        load:
          command: !reset null
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE}
    .github/workflows/daily.yml: null
  reference: 'Docker Compose 2.26.1, `config`: the service has no command'
  findings:
  - error missing-value compose.prod.yaml:2

- id: compose-paths-of-second-file
  why: Paths in a later -f file start beside the first file.
  mode: committed
  base: docker-run-option-with-value
  files:
    compose.yaml: |
      services:
        load:
          build: .
    deploy/compose.prod.yaml: |
      services:
        load:
          build:
            context: .
            dockerfile: Dockerfile
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${DESTINATION__POSTGRES__CREDENTIALS}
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
            - run: docker compose -f compose.yaml -f deploy/compose.prod.yaml run --rm load
  reference: 'Docker Compose 2.26.1, `config`: the context is the root, and the container gets no SOURCES__CRM__API_KEY'
  findings:
  - error missing-value .github/workflows/daily.yml:12

- id: compose-project-directory
  why: --project-directory says where paths start.
  mode: committed
  base: docker-run-option-with-value
  files:
    deploy/compose.prod.yaml: |
      services:
        load:
          build: .
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${DESTINATION__POSTGRES__CREDENTIALS}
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
            - run: docker compose --project-directory . -f deploy/compose.prod.yaml run --rm load
  reference: 'Docker Compose 2.26.1, `config`: the context is the root, and the container gets no SOURCES__CRM__API_KEY'
  findings:
  - error missing-value .github/workflows/daily.yml:12

- id: dbt-official-image-workdir
  why: dbt's own image starts in /usr/app/dbt, where the project is mounted.
  mode: committed
  base: docker-entrypoint-resets-cmd
  files:
    compose.prod.yaml: |
      services:
        build:
          image: ghcr.io/dbt-labs/dbt-postgres:1.9.0
          command: build --target prod
          volumes:
            - .:/usr/app/dbt
          environment:
            PG_PASSWORD: ${PG}
    Dockerfile: null
    prodgate.toml: null
  runs:
  - tool: dbt
  reference: dbt-core's docker/Dockerfile sets that WORKDIR; not run
  findings: []

- id: docker-copy-into-made-folder
  why: The same, into a folder that an earlier RUN has made.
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
    compose.prod.yaml: |
      services:
        load:
          build: .
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${DESTINATION__POSTGRES__CREDENTIALS}
            SOURCES__CRM__API_KEY: ${SOURCES__CRM__API_KEY}
    Dockerfile: |
      FROM python:3.12-slim
      RUN mkdir /app
      COPY requirements.txt /app
      COPY orders.py /app
      WORKDIR /app
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
  runs:
  - starts: orders.py
  reference: 'buildah 1.28.2, the same instructions on `FROM scratch`: with /app present, both files lie inside it'
  findings: []

- id: docker-copy-profiles-into-made-folder
  why: profiles.yml is copied into a ~/.dbt that an earlier RUN has made.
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
    deploy/profiles.yml: |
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
    compose.prod.yaml: |
      services:
        load:
          build: .
          environment:
            PG_PASSWORD: ${PG_PASSWORD}
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      RUN mkdir -p /root/.dbt
      COPY deploy/profiles.yml /root/.dbt
      CMD ["dbt", "build", "--target", "prod"]
  reference: 'buildah 1.28.2, the same instructions on `FROM scratch`: with the folder present, the file is /root/.dbt/profiles.yml'
  findings: []

- id: docker-copy-to-tilde
  why: COPY does not expand `~`, so dbt finds no profiles.yml.
  mode: committed
  base: docker-copy-profiles-into-made-folder
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      COPY deploy/profiles.yml ~/.dbt/profiles.yml
      CMD ["dbt", "build", "--target", "prod"]
  reference: 'buildah 1.28.2, the same instructions on `FROM scratch`: the file is /app/~/.dbt/profiles.yml'
  findings:
  - error missing-value compose.prod.yaml:2

- id: docker-env-home
  why: ENV HOME moves the folder in which dbt looks.
  mode: committed
  base: docker-copy-profiles-into-made-folder
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      ENV HOME=/srv/etl
      COPY deploy/profiles.yml /srv/etl/.dbt/profiles.yml
      CMD ["dbt", "build", "--target", "prod"]
  reference: dbt 1.11.17 with HOME set to another folder read .dbt/profiles.yml below it
  findings: []

- id: docker-arg-reaches-child-stage
  why: A stage inherits the ARG of the stage that it is built from.
  mode: committed
  base: docker-copy-into-made-folder
  files:
    Dockerfile: |
      FROM python:3.12-slim AS base
      ARG APP_HOME=/app
      WORKDIR $APP_HOME

      FROM base
      COPY . $APP_HOME/
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
  runs:
  - starts: orders.py
  reference: Docker's manual, Build variables, Scoping; not run. buildah 1.28.2 does not inherit it
  findings: []

- id: docker-copy-from-stage-into-folder
  why: A file from another stage is copied to a path that ends in a slash.
  mode: committed
  base: docker-copy-into-made-folder
  files:
    Dockerfile: |
      FROM python:3.12-slim AS source
      WORKDIR /src
      COPY . .

      FROM python:3.12-slim
      RUN pip install "dlt[postgres]"
      COPY --from=source /src/orders.py /app/
      WORKDIR /app
      CMD ["python", "orders.py"]
  runs:
  - starts: orders.py
  reference: 'buildah 1.28.2, the same instructions on `FROM scratch`: the script is /app/orders.py'
  findings: []

- id: docker-copy-parents
  why: COPY --parents keeps the folders of its sources.
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.31.0
    orders.py: |
      import dlt


      @dlt.source(section="crm")
      def crm(region: str = dlt.config.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="raw")
          pipeline.run(crm())
    compose.prod.yaml: |
      services:
        load:
          build: .
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${DESTINATION__POSTGRES__CREDENTIALS}
    .dlt/config.toml: |
      [sources.crm]
      region = "north"
    Dockerfile: |
      # syntax=docker/dockerfile:1
      FROM python:3.12-slim
      WORKDIR /app
      COPY --parents requirements.txt orders.py .dlt/config.toml ./
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
  reference: Dockerfile reference, COPY --parents; not run
  findings: []

- id: docker-copy-glob-of-folders
  why: A wildcard that matches a folder copies what is in it.
  mode: committed
  base: docker-copy-parents
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY requirements.txt orders.py ./
      COPY .dlt* .dlt/
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
  reference: 'buildah 1.28.2, the same instructions on `FROM scratch`: the file is /app/.dlt/config.toml'
  findings: []

- id: docker-run-option-with-value
  why: An option that takes a value is not the image.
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
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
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
            - run: docker build -t orders .
            - run: docker run --rm --ipc host -e DESTINATION__POSTGRES__CREDENTIALS orders
    prodgate.toml: |
      [profile.production]
      provides = ["SOURCES__CRM__API_KEY", "DESTINATION__POSTGRES__CREDENTIALS"]
  reference: 'Docker CLI 26.1.5, `run --help`: --ipc takes a value; not run'
  findings:
  - error missing-value .github/workflows/daily.yml:13

- id: docker-entrypoint-resets-cmd
  why: An ENTRYPOINT drops the CMD of the stage before, so dbt gets no `--target dev`.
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
    compose.prod.yaml: |
      services:
        load:
          build: .
          environment:
            PG_PASSWORD: ${PG_PASSWORD}
    Dockerfile: |
      FROM python:3.12-slim AS dev
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      ENTRYPOINT ["dbt", "build"]
      CMD ["--target", "dev"]

      FROM dev
      ENTRYPOINT ["dbt", "build", "--target", "prod"]
    prodgate.toml: |
      [profile.prod]
      provides = ["PG_PASSWORD"]
  reference: 'buildah 1.28.2, the same instructions on `FROM scratch`: the image has an empty CMD'
  findings: []

- id: github-env-context-in-job-env
  why: A job's `env` cannot use the `env` context. GitHub refuses the whole workflow.
  mode: committed
  base: compose-dotenv-beside-file
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
        API: ${{ secrets.API }}
      jobs:
        load:
          runs-on: ubuntu-latest
          env:
            SOURCES__CRM__API_KEY: ${{ env.API }}
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: python orders.py
    Dockerfile: null
    deploy/compose.yaml: null
  reference: 'GitHub''s @actions/workflow-parser 0.3.61 refuses this file: unrecognized named-value `env`'
  findings:
  - error unresolved-variable .github/workflows/daily.yml:11

- id: github-input-empty-on-schedule
  why: On a schedule, an input has no default. dbt gets a bare `--target`.
  mode: committed
  base: docker-entrypoint-resets-cmd
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
        workflow_dispatch:
          inputs:
            target:
              default: prod
      env:
        PG_PASSWORD: ${{ secrets.PG }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: dbt build --target ${{ inputs.target }}
    compose.prod.yaml: null
    Dockerfile: null
    prodgate.toml: null
  reference: 'GitHub''s contexts reference: inputs exist only in a reusable or a manually started workflow; not run. dbt 1.12.8 exits with 2 at a --target without a value'
  findings:
  - error invalid-value .github/workflows/daily.yml:16

- id: github-second-checkout
  why: A second checkout into a folder leaves the first in place.
  mode: committed
  base: docker-run-option-with-value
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
            - run: pip install -r requirements.txt
            - uses: actions/checkout@v4
              with:
                ref: reports
                path: published
            - run: python orders.py
    Dockerfile: null
  reference: actions/checkout README, 'Checkout multiple repos (nested)'; not run
  findings:
  - error missing-value .github/workflows/daily.yml:16

- id: github-self-reference-action
  why: '`uses: $/PATH` is an action of this repository.'
  mode: committed
  base: docker-run-option-with-value
  files:
    .github/actions/load/action.yml: |
      runs:
        using: composite
        steps:
          - run: python orders.py
            shell: bash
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
            - run: pip install -r requirements.txt
            - uses: $/.github/actions/load
    Dockerfile: null
  reference: GitHub's @actions/workflow-parser 0.3.61 accepts this file; actions/runner resolves `$/` to the same repository (ActionManager.cs, behind a feature flag); not run
  findings:
  - error missing-value .github/actions/load/action.yml:4

- id: github-environment-from-cache
  why: An earlier job installs the packages, and this one restores its .venv.
  mode: committed
  base: compose-dotenv-beside-file
  files:
    pyproject.toml: |
      [tool.poetry]
      package-mode = false

      [tool.poetry.dependencies]
      python = "^3.11"
      dlt = {version = "1.31.0", extras = ["postgres"]}
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE }}
        SOURCES__CRM__API_KEY: ${{ secrets.API }}
      jobs:
        install:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pipx install poetry && POETRY_VIRTUALENVS_IN_PROJECT=true poetry install
            - uses: actions/cache/save@v4
              with:
                path: .venv
                key: venv-${{ github.sha }}
        load:
          needs: install
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: pipx install poetry
            - uses: actions/cache/restore@v4
              with:
                path: .venv
                key: venv-${{ github.sha }}
                fail-on-cache-miss: true
            - run: poetry run python orders.py
    requirements.txt: null
    Dockerfile: null
    deploy/compose.yaml: null
  reference: actions/cache restores the listed path, and Poetry takes a .venv in the project; from memory, not run
  findings: []

- id: github-container-home
  why: In a container job, the home folder is /github/home.
  mode: committed
  base: docker-copy-profiles-into-made-folder
  files:
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      env:
        PG_PASSWORD: ${{ secrets.PG }}
      jobs:
        load:
          runs-on: ubuntu-latest
          container: python:3.12
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: mkdir -p /github/home/.dbt && cp deploy/profiles.yml /github/home/.dbt/
            - run: dbt build --target prod
    compose.prod.yaml: null
    Dockerfile: null
  reference: actions/runner, ContainerOperationProvider.cs, sets HOME to /github/home; not run
  findings: []

- id: gitlab-artifacts-of-earlier-stage
  why: A job gets the artifacts of every earlier stage without `needs`.
  mode: committed
  base: docker-run-option-with-value
  files:
    pyproject.toml: |
      [project]
      name = "orders"
      version = "1"
      requires-python = ">=3.11"
      dependencies = ["dlt[postgres]==1.31.0"]
    .gitlab-ci.yml: |
      image: python:3.12
      stages: [prepare, load]

      export:
        stage: prepare
        script:
          - pip install uv
          - uv export -o requirements.txt
        artifacts:
          paths: [requirements.txt]

      load:
        stage: load
        script:
          - pip install -r requirements.txt
          - python orders.py
    requirements.txt: null
    Dockerfile: null
    .github/workflows/daily.yml: null
  reference: 'GitLab''s YAML reference, `artifacts`: a job downloads those of earlier stages by default; not run'
  findings: []

- id: gitlab-parent-out-of-sight
  why: A parent from another project may change the folder in its `before_script`.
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
    prodgate.toml: |
      [profile.production]
      provides = ["SOURCES__CRM__API_KEY", "DESTINATION__POSTGRES__CREDENTIALS"]
    .gitlab-ci.yml: |
      include:
        - project: platform/templates
          file: python.yml

      load:
        extends: .python-in-folder
        variables:
          FOLDER: ingest
        rules:
          - if: $CI_PIPELINE_SOURCE == "schedule"
        script:
          - python orders.py
  reference: The parent is out of sight, so nothing is certain; not run
  findings:
  - warning not-checked .gitlab-ci.yml:6

- id: gitlab-project-variable-beats-file
  why: A schedule's or project's variable beats the file's, so an empty prefilled one is no fault.
  mode: committed
  base: docker-run-option-with-value
  files:
    .gitlab-ci.yml: |
      variables:
        SOURCES__CRM__API_KEY:
          value: ""
          description: Set in the schedule

      load:
        image: python:3.12
        rules:
          - if: $CI_PIPELINE_SOURCE == "schedule"
        script:
          - pip install -r requirements.txt
          - python orders.py
    Dockerfile: null
    .github/workflows/daily.yml: null
  reference: 'GitLab''s CI/CD variable precedence: those of a schedule or a project beat the file''s; not run'
  findings: []

- id: k8s-key-not-in-configmap
  why: The ConfigMap is in sight and lacks the key, so the container never starts.
  mode: committed
  base: docker-copy-parents
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
    k8s/settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: orders
      data:
        crm-region: north
    k8s/cronjob.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: orders
      spec:
        schedule: "15 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: load
                    image: registry.crm.io/orders:1
                    env:
                      - name: DESTINATION__POSTGRES__CREDENTIALS
                        valueFrom:
                          secretKeyRef: {name: orders, key: warehouse}
                      - name: SOURCES__CRM__REGION
                        valueFrom:
                          configMapKeyRef: {name: orders, key: region}
    compose.prod.yaml: null
    .dlt/config.toml: null
  reference: kubernetes.io, Configure a Pod to Use a ConfigMap, Restrictions; not run
  findings:
  - error missing-value k8s/cronjob.yaml:21

- id: k8s-mount-hides-image-files
  why: A volume at .dlt hides the image's config.toml.
  mode: committed
  base: docker-copy-parents
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "orders.py"]
    k8s/settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: orders
      data:
        secrets.toml: |
          [destination.postgres.credentials]
          connect_timeout = 30
    k8s/cronjob.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: orders
      spec:
        schedule: "15 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: load
                    image: registry.crm.io/orders:1
                    env:
                      - name: DESTINATION__POSTGRES__CREDENTIALS
                        valueFrom:
                          secretKeyRef: {name: orders, key: warehouse}
                    volumeMounts:
                      - {name: settings, mountPath: /app/.dlt}
                volumes:
                  - name: settings
                    configMap: {name: orders}
    compose.prod.yaml: null
  reference: 'kubernetes.io, Configure a Pod to Use a ConfigMap: files in the mount folder become inaccessible; not run'
  findings:
  - error missing-value k8s/cronjob.yaml:14

- id: k8s-service-variables
  why: The kubelet sets NAME_SERVICE_HOST for each Service of the namespace.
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
            host: "{{ env_var('WAREHOUSE_SERVICE_HOST') }}"
            port: 5432
            user: etl
            password: "{{ env_var('PG_PASSWORD') }}"
            dbname: dw
            schema: marts
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      ENTRYPOINT ["dbt"]
    k8s/service.yaml: |
      apiVersion: v1
      kind: Service
      metadata:
        name: warehouse
      spec:
        ports:
          - port: 5432
    k8s/cronjob.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: orders
      spec:
        schedule: "15 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: load
                    image: registry.crm.io/orders:1
                    args: [build, --target, prod]
                    env:
                      - name: PG_PASSWORD
                        valueFrom:
                          secretKeyRef: {name: orders, key: password}
  reference: kubernetes.io, Service, Environment variables; not run
  findings: []

- id: k8s-envsubst-args
  why: The job that applies the manifest fills `${STAGE}` in `args` too.
  mode: committed
  base: docker-entrypoint-resets-cmd
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      ENTRYPOINT ["dbt"]
    k8s/cronjob.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: orders
      spec:
        schedule: "15 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: load
                    image: registry.crm.io/orders:1
                    args: [build, --target, "${STAGE}"]
                    env:
                      - name: PG_PASSWORD
                        valueFrom:
                          secretKeyRef: {name: orders, key: password}
    .github/workflows/daily.yml: |
      on:
        schedule:
          - cron: '15 3 * * *'
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - run: STAGE=prod envsubst < k8s/cronjob.yaml | kubectl apply -f -
    compose.prod.yaml: null
  reference: envsubst turns the argument into `prod`
  findings:
  - warning not-checked profiles.yml:3

- id: kustomize-patch-with-image
  why: A patch that sets the image is no workload of its own.
  mode: committed
  base: compose-dotenv-beside-file
  files:
    k8s/base/kustomization.yaml: |
      resources:
        - cronjob.yaml
    k8s/overlays/prod/kustomization.yaml: |
      resources:
        - ../../base
      patches:
        - path: patch.yaml
    k8s/base/cronjob.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: orders
      spec:
        schedule: "15 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: load
                    image: registry.crm.io/orders:1
                    env:
                      - name: DESTINATION__POSTGRES__CREDENTIALS
                        valueFrom:
                          secretKeyRef: {name: orders, key: warehouse}
                      - name: SOURCES__CRM__API_KEY
                        valueFrom:
                          secretKeyRef: {name: orders, key: api}
    k8s/overlays/prod/patch.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: orders
      spec:
        schedule: "15 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: load
                    image: registry.crm.io/orders:2
    deploy/compose.yaml: null
    .github/workflows/daily.yml: null
  reference: 'kustomize 5.6.0, `build k8s/overlays/prod`: one CronJob, with both variables'
  findings:
  - warning not-checked k8s/overlays/prod/kustomization.yaml:3

- id: kustomize-patch-sets-target
  why: Production's overlay replaces the arguments of the base.
  mode: committed
  base: docker-entrypoint-resets-cmd
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      ENTRYPOINT ["dbt"]
    k8s/base/kustomization.yaml: |
      resources:
        - cronjob.yaml
    k8s/overlays/prod/kustomization.yaml: |
      resources:
        - ../../base
      patches:
        - path: patch.yaml
    k8s/base/cronjob.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: orders
      spec:
        schedule: "15 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: load
                    image: registry.crm.io/orders:1
                    args: [build]
                    env:
                      - name: PG_PASSWORD
                        valueFrom:
                          secretKeyRef: {name: orders, key: password}
    k8s/overlays/prod/patch.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: orders
      spec:
        schedule: "15 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: load
                    args: [build, --target, prod]
    compose.prod.yaml: null
  reference: 'kustomize 5.6.0, `build k8s/overlays/prod`: the arguments are `build --target prod`'
  findings:
  - warning not-checked k8s/overlays/prod/kustomization.yaml:3
  - warning not-checked profiles.yml:3

- id: kustomize-generator-sets-target
  why: Production's overlay sets DBT_TARGET through a generator.
  mode: committed
  base: docker-entrypoint-resets-cmd
  files:
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      ENTRYPOINT ["dbt"]
    k8s/base/kustomization.yaml: |
      resources:
        - cronjob.yaml
      configMapGenerator:
        - name: orders
          literals: [DBT_TARGET=dev]
    k8s/overlays/prod/kustomization.yaml: |
      resources:
        - ../../base
      configMapGenerator:
        - name: orders
          behavior: merge
          literals: [DBT_TARGET=prod]
    k8s/base/cronjob.yaml: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: orders
      spec:
        schedule: "15 3 * * *"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: load
                    image: registry.crm.io/orders:1
                    args: [build]
                    envFrom:
                      - configMapRef: {name: orders}
                    env:
                      - name: PG_PASSWORD
                        valueFrom:
                          secretKeyRef: {name: orders, key: password}
    compose.prod.yaml: null
  reference: 'kustomize 5.6.0, `build k8s/overlays/prod`: the ConfigMap has DBT_TARGET=prod'
  findings:
  - warning not-checked k8s/overlays/prod/kustomization.yaml:3
  - warning not-checked profiles.yml:3

- id: false-tls-inside-compose-network
  why: The host is a service of the same Compose file and publishes no port, so nothing crosses a network. A warning is enough.
  mode: committed
  files:
    requirements.txt: |
      dbt-core==1.10.0
      dbt-clickhouse==1.9.0
    dbt_project.yml: |
      name: depot
      version: '1.0'
      profile: depot
    models/one.sql: |
      select 1 as id
    profiles.yml: |
      depot:
        target: prod
        outputs:
          prod:
            type: clickhouse
            host: olap
            port: 8123
            user: etl
            password: "{{ env_var('OLAP_PASSWORD') }}"
            schema: marts
            secure: false
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["dbt", "build"]
    compose.prod.yaml: |
      services:
        olap:
          image: clickhouse/clickhouse-server:25.3
        models:
          build: .
          environment:
            OLAP_PASSWORD: ${OLAP_PASSWORD}
  reference: read in the repository that showed it; not run
  findings:
  - warning insecure-transport profiles.yml:11

- id: false-own-mounted-settings
  why: The service mounts its own, untracked `.dlt`. It is not meant to read the root's.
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
    .gitignore: |
      secrets.toml
    .dlt/config.toml: |
      [load]
      workers = 4
    cdc/follow.py: |
      import dlt

      pipeline = dlt.pipeline("parcels", destination="postgres", dataset_name="raw")
      pipeline.run([{"id": 1}], table_name="parcels")
    cdc/Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      RUN pip install "dlt[postgres]"
      COPY follow.py .
      CMD ["python", "follow.py"]
    cdc/compose.prod.yaml: |
      services:
        follow:
          build: .
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE_URL}
          volumes:
            - ./.dlt:/app/.dlt
  reference: read in the repository that showed it; not run
  findings: []

- id: dbt-service-database-is-not-production
  why: A scheduled job builds the catalogue against its own throw-away service container, whose password it sets itself.
  mode: committed
  files:
    dbt_project.yml: |
      name: bakery
      version: '1.0'
      profile: bakery
    profiles.yml: |
      bakery:
        target: main
        outputs:
          main:
            type: postgres
            host: "{{ env_var('DW_HOST') }}"
            port: 5432
            user: "{{ env_var('DW_USER') }}"
            password: "{{ env_var('DW_PASSWORD') }}"
            dbname: postgres
            schema: public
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
          env:
            DW_HOST: localhost
            DW_USER: postgres
            DW_PASSWORD: password
          services:
            db:
              image: postgres:16
              env:
                POSTGRES_PASSWORD: password
              ports: ['5432:5432']
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install dbt-postgres
            - run: dbt docs generate
  reference: not run; the service takes the same password
  findings:
  - warning local-resource .github/workflows/nightly.yml:8 DW_HOST
  - warning not-checked .github/workflows/nightly.yml:21

- id: written-env-file-with-comment
  why: An env file means the same, whether it is committed or a step writes it.
  mode: committed
  files:
    .dlt/config.toml: ''
    .github/workflows/daily.yml: |
      on:
        schedule: [{cron: '0 3 * * *'}]
      jobs:
        load:
          runs-on: ubuntu-latest
          env: {DESTINATION__POSTGRES__CREDENTIALS: "${{ secrets.A }}"}
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: |
                echo 'LOAD__WORKERS=4 # four' > job.env
                dotenv -f job.env run -- python load.py
    load.py: |
      import dlt
      dlt.pipeline('o',destination='postgres').run([{'a':1}],table_name='t')
    requirements.txt: |
      dlt[postgres]==1.31.0
      python-dotenv[cli]
  findings: []

- id: named-workflow-keeps-jobs-apart
  why: The variable of an unrelated job never reaches the pipeline.
  mode: committed
  files:
    .github/workflows/daily.yml: |
      on:
        schedule: [{cron: '0 3 * * *'}]
      jobs:
        load:
          runs-on: ubuntu-latest
          env: {DESTINATION__POSTGRES__CREDENTIALS: "${{ secrets.A }}"}
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: |
                python load.py
        other:
          runs-on: ubuntu-latest
          env: {LOAD__WORKERS: many}
          steps:
            - run: npm run build
    load.py: |
      import dlt
      dlt.pipeline('o',destination='postgres').run([{'a':1}],table_name='t')
    requirements.txt: |
      dlt[postgres]==1.31.0
  env_file: .github/workflows/daily.yml
  findings: []

- id: helm-values-hold-password
  why: A chart's values give the pipeline a literal password.
  mode: committed
  files:
    chart/Chart.yaml: |
      apiVersion: v2
      name: c
      version: 0.1.0
    chart/templates/cronjobs.yaml: |
      {{- range $name, $job := .Values.cronjobs }}
      ---
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: {{ $.Release.Name }}-{{ $name }}
      spec:
        schedule: {{ $job.schedule | quote }}
        concurrencyPolicy: Forbid
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: {{ $name }}
                    image: {{ include "acme.image" $ }}
                    command: {{ toJson $job.command }}
                    env:
                      {{- include "acme.env" $ | nindent 16 }}
      {{- end }}
    chart/values-prod.yaml: |
      env:
        DESTINATION__POSTGRES__CREDENTIALS: postgresql://loader:<<secret:password>>@db.acme.internal/a
    load.py: |
      import os
      import dlt


      @dlt.resource
      def rows(token=dlt.secrets.value):
          yield {"a": 1}


      dlt.pipeline("p", destination=os.getenv("DLT_DESTINATION", "duckdb")).run(rows())
    prodgate.toml: |
      [profile.production]
      provides=["SOURCES__LOAD__TOKEN","DESTINATION__POSTGRES__CREDENTIALS"]
      destinations=["postgres"]
    requirements.txt: |
      dlt[postgres]==1.31.0
  findings:
  - warning not-checked chart/Chart.yaml:2
  - error inline-secret chart/values-prod.yaml:2
