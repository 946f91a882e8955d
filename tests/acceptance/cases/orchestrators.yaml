# dlt and dbt as Airflow, Dagster and Prefect start them. No container or chart was started.
- id: airflow-bash-compose-clean
  why: The scheduler's shared block sets the password, and the command changes into the mounted project. dbt deps is no run.
  mode: committed
  files:
    warehouse/dbt_project.yml: |
      name: ferries
      version: '1.0'
      profile: ferries
    warehouse/models/ferries_daily.sql: |
      select 1 as id
    warehouse/profiles.yml: |
      ferries:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: ferries_dev, schema: sandbox}
          prod:
            type: postgres
            host: ferries-db.corp.net
            port: 5432
            user: ferries_etl
            password: "{{ env_var('FERRIES_PASSWORD') }}"
            dbname: ferries
            schema: marts
            threads: 2
    requirements.txt: |
      dbt-core==1.12.8
      dbt-postgres
    Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
    compose.prod.yaml: |
      x-airflow: &airflow
        build: .
        environment:
          AIRFLOW__CORE__EXECUTOR: LocalExecutor
          FERRIES_PASSWORD: ${FERRIES_PASSWORD}
        volumes:
          - ./dags:/opt/airflow/dags
          - ./warehouse:/opt/airflow/warehouse
      services:
        api:
          <<: *airflow
          command: api-server
        parser:
          <<: *airflow
          command: dag-processor
        scheduler:
          <<: *airflow
          command: scheduler
    dags/crossings.py: |
      from datetime import datetime

      from airflow.providers.standard.operators.bash import BashOperator
      from airflow.sdk import DAG

      with DAG("crossings", start_date=datetime(2026, 3, 1), schedule="20 2 * * *"):
          BashOperator(
              task_id="build",
              bash_command="cd /opt/airflow/warehouse && dbt deps && dbt build --target prod",
          )
  runs:
  - file: dags/crossings.py
    tool: dbt
    production: true
  reference: 'Airflow 3.4.1, each task executed: dbt logs in and builds prod'
  findings: []

- id: airflow-default-args-give-env-and-cwd
  why: default_args hands every task its folder and a login from a connection. A loop makes two runs, and no worker is in sight.
  mode: committed
  files:
    dags/transform/dbt_project.yml: |
      name: tolls
      version: '1.0'
      profile: tolls
    dags/transform/models/tolls_daily.sql: |
      select 1 as id
    dags/transform/profiles.yml: |
      tolls:
        target: dev
        outputs:
          dev:
            type: duckdb
            path: scratch.duckdb
          prod:
            type: postgres
            host: "{{ env_var('TOLLS_HOST') }}"
            port: 5432
            user: tolls_etl
            password: "{{ env_var('TOLLS_PASS') }}"
            dbname: tolls
            schema: marts
            threads: 2
    requirements.txt: |
      apache-airflow==3.4.1
      dbt-core==1.12.8
      dbt-postgres
    dags/tolls.py: |
      from pathlib import Path

      import pendulum
      from airflow import DAG
      from airflow.providers.standard.operators import bash

      SHARED = {
          "cwd": str(Path(__file__).parent / "transform"),
          "append_env": True,
          "env": {"TOLLS_HOST": "{{ conn.tolls.host }}", "TOLLS_PASS": "{{ conn.tolls.password }}"},
      }

      dag = DAG("tolls", schedule="@daily", start_date=pendulum.datetime(2026, 1, 5), default_args=SHARED)
      previous = None
      for verb in ("run", "test"):
          step = bash.BashOperator(task_id=verb, bash_command=f"dbt {verb} -t prod", dag=dag)
          if previous:
              previous >> step
          previous = step
  runs:
  - file: dags/tolls.py
    tool: dbt
    production: true
  - file: dags/tolls.py
    tool: dbt
    production: true
  reference: 'Airflow 3.4.1, each task executed: both tasks succeed on prod, with the connection''s login'
  findings: []

- id: airflow-helm-gitsync-clean
  why: The chart's values set the login, git-sync puts the repository under dags/repo, and env spreads os.environ.
  mode: committed
  files:
    analytics/dbt_project.yml: |
      name: bakery
      version: '1.0'
      profile: bakery
    analytics/models/bakery_daily.sql: |
      select '{{ env_var("BAKE_DAY") }}' as day
    analytics/profiles.yml: |
      bakery:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: bakery_dev, schema: sandbox}
          prod:
            type: postgres
            host: "{{ env_var('OVEN_DB_HOST') }}"
            port: 5432
            user: bakery_etl
            password: "{{ env_var('OVEN_DB_PASSWORD') }}"
            dbname: bakery
            schema: marts
            threads: 2
    image/requirements.txt: |
      dbt-core==1.12.8
      dbt-postgres
    image/Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
    orchestration/bakery.py: |
      import os
      from datetime import datetime

      from airflow.providers.standard.operators.bash import BashOperator
      from airflow.sdk import dag

      PROJECT = "/opt/airflow/dags/repo/analytics"


      @dag(schedule="0 5 * * 1-5", start_date=datetime(2026, 2, 2))
      def bakery():
          BashOperator(
              task_id="marts",
              bash_command=f"dbt build --project-dir {PROJECT} --profiles-dir {PROJECT}",
              env={**os.environ, "DBT_TARGET": "prod", "BAKE_DAY": "{{ ds }}"},
          )


      bakery()
    helm/airflow/values.yaml: |
      executor: KubernetesExecutor
      images:
        airflow: {repository: registry.example.com/bakery/airflow, tag: "2026.11"}
      env:
        - {name: OVEN_DB_HOST, value: oven-db.corp.net}
      secret:
        - {envName: OVEN_DB_PASSWORD, secretName: oven-db, secretKey: password}
      dags:
        gitSync:
          enabled: true
          repo: https://git.example.com/bakery/data.git
          subPath: orchestration
  runs:
  - file: orchestration/bakery.py
    tool: dbt
    production: true
  reference: 'Airflow 3.4.1, each task executed: dbt logs in and builds prod'
  findings: []

- id: cosmos-mapping-replaces-profiles-file
  why: A profile mapping builds the target from a connection, so the committed profiles.yml, which has only dev, is not read.
  mode: committed
  files:
    dags/dbt/orchard/dbt_project.yml: |
      name: orchard
      version: '1.0'
      profile: orchard
    dags/dbt/orchard/models/orchard_daily.sql: |
      select 1 as id
    .astro/config.yaml: |
      project:
        name: orchard
    Dockerfile: |
      FROM astrocrpublic.azurecr.io/runtime:3.1-14
    packages.txt: ''
    dags/dbt/orchard/profiles.yml: |
      orchard:
        target: dev
        outputs:
          dev:
            type: postgres
            host: orchard-db.corp.net
            port: 5432
            user: orchard_etl
            password: "{{ env_var('MY_LAPTOP_PASSWORD') }}"
            dbname: orchard
            schema: marts
            threads: 2
    requirements.txt: |
      astronomer-cosmos==1.15.1
      apache-airflow-providers-postgres
      dbt-core==1.12.8
      dbt-postgres
    dags/harvest.py: |
      import os
      from datetime import datetime

      from cosmos import DbtDag, ProfileConfig, ProjectConfig
      from cosmos.profiles import PostgresUserPasswordProfileMapping

      harvest = DbtDag(
          dag_id="harvest",
          schedule="@daily",
          start_date=datetime(2026, 4, 1),
          project_config=ProjectConfig(f"{os.environ['AIRFLOW_HOME']}/dags/dbt/orchard"),
          profile_config=ProfileConfig(
              profile_name="generated",
              target_name="prod",
              profile_mapping=PostgresUserPasswordProfileMapping(conn_id="orchard", profile_args={"schema": "marts"}),
          ),
      )
  runs:
  - file: dags/harvest.py
    tool: dbt
    production: true
  reference: 'Cosmos 1.15.1 on Airflow 3.4.1: dbt builds prod with the connection''s login'
  findings: []

- id: airflow-dlt-group-reads-dags-folder
  why: PipelineTasksGroup makes dlt read dags/.dlt, and the login is in the Airflow variable dlt_secrets_toml.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    dags/.dlt/config.toml: |
      [sources.buoys]
      sea_area = "baltic"
    dags/buoys.py: |
      import dlt
      from airflow.sdk import dag
      from dlt.helpers.airflow_helper import PipelineTasksGroup


      @dlt.source(section="buoys")
      def buoys(sea_area: str = dlt.config.value):
          return dlt.resource([{"sea_area": sea_area}], name="readings")


      @dag(schedule="@hourly")
      def load_buoys():
          group = PipelineTasksGroup("buoys", wipe_local_data=True)
          pipeline = dlt.pipeline("buoys", destination="postgres", dataset_name="buoys_raw")
          group.add_run(pipeline, buoys(), decompose="none")


      load_buoys()
    requirements.txt: |
      dlt[postgres]==1.31.0
    Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
      COPY dags/ /opt/airflow/dags/
    docker-compose.production.yml: |
      services:
        airflow:
          build: .
          command: standalone
          environment:
            - AIRFLOW_VAR_DLT_SECRETS_TOML
  runs:
  - file: dags/buoys.py
    tool: dlt
    production: true
  reference: 'Airflow 3.4.1, each task executed: dlt finds sea_area and the login, and loads'
  findings:
  - warning not-checked dags/buoys.py:14

- id: airflow-pod-gets-secret-object
  why: The pod's image is built here; arguments follow its entry point, and a Secret object sets the password.
  mode: committed
  files:
    transform/dbt_project.yml: |
      name: kennels
      version: '1.0'
      profile: kennels
    transform/models/kennels_daily.sql: |
      select 1 as id
    transform/profiles.yml: |
      kennels:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: kennels_dev, schema: sandbox}
          prod:
            type: postgres
            host: "{{ env_var('KENNEL_HOST') }}"
            port: 5432
            user: kennels_etl
            password: "{{ env_var('KENNEL_PASSWORD') }}"
            dbname: kennels
            schema: marts
            threads: 2
    transform/Dockerfile: |
      FROM python:3.12-slim
      RUN pip install dbt-core dbt-postgres
      WORKDIR /project
      COPY . .
      ENTRYPOINT ["dbt"]
    airflow/dags/boarding.py: |
      from airflow import DAG
      from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
      from airflow.providers.cncf.kubernetes.secret import Secret

      login = Secret(deploy_type="env", deploy_target="KENNEL_PASSWORD", secret="kennel-db", key="password")

      with DAG(dag_id="boarding", schedule="0 4 * * *") as dag:
          KubernetesPodOperator(
              task_id="transform",
              image="registry.example.com/kennels/transform:stable",
              arguments=["build", "--target", "prod"],
              env_vars={"KENNEL_HOST": "kennel-db.corp.net"},
              secrets=[login],
          )
  runs:
  - file: airflow/dags/boarding.py
    tool: dbt
    production: true
  reference: the operator was only read. Its command, run directly with its variables, builds prod
  findings: []

- id: airflow-ignored-dag-is-no-run
  why: A retired DAG names a target that is gone, but .airflowignore hides it from Airflow.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: cinema
      version: '1.0'
      profile: cinema
    dbt/models/cinema_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      cinema:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: cinema_dev, schema: sandbox}
          prod:
            type: postgres
            host: cinema-db.corp.net
            port: 5432
            user: cinema_etl
            password: "{{ env_var('BOX_OFFICE_PASSWORD') }}"
            dbname: cinema
            schema: marts
            threads: 2
    requirements.txt: |
      dbt-core==1.12.8
      dbt-postgres
    Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
      COPY --chown=airflow:0 . /opt/airflow/
    prodgate.toml: |
      [profile.prod]
      provides = ["BOX_OFFICE_PASSWORD"]
    dags/.airflowignore: |
      retired
    dags/retired/screenings_v1.py: |
      from airflow.providers.standard.operators.bash import BashOperator
      from airflow.sdk import DAG

      with DAG("screenings_v1", schedule="@daily"):
          BashOperator(task_id="main", bash_command="dbt run --target redshift", cwd="/opt/airflow/old_dbt")
    dags/screenings.py: |
      from airflow.providers.standard.operators.bash import BashOperator
      from airflow.sdk import DAG

      with DAG("screenings", schedule="@daily"):
          BashOperator(task_id="main", bash_command="dbt run --target prod", cwd="/opt/airflow/dbt")
  runs:
  - file: dags/screenings.py
    tool: dbt
    production: true
  reference: 'Airflow 3.4.1, each task executed: only the DAG screenings is loaded, and dbt logs in and builds prod'
  findings: []

- id: airflow-laptop-compose-is-not-production
  why: The only Compose file is for laptops and lacks production's password. Production is a managed Airflow, whose variables are declared.
  mode: committed
  files:
    dags/sql/dbt_project.yml: |
      name: vineyard
      version: '1.0'
      profile: vineyard
    dags/sql/models/vineyard_daily.sql: |
      select 1 as id
    dags/sql/profiles.yml: |
      vineyard:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: vineyard_dev, schema: sandbox}
          prod:
            type: postgres
            host: vineyard-db.corp.net
            port: 5432
            user: vineyard_etl
            password: "{{ env_var('CELLAR_PASSWORD') }}"
            dbname: vineyard
            schema: marts
            threads: 2
    requirements.txt: |
      dbt-core==1.12.8
      dbt-postgres
    Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
    prodgate.toml: |
      [profile.prod]
      provides = ["CELLAR_PASSWORD"]
    docker-compose.yml: |
      services:
        db:
          image: postgres:17
          environment: {POSTGRES_PASSWORD: postgres}
        airflow:
          build: .
          command: standalone
          environment: {AIRFLOW__CORE__LOAD_EXAMPLES: 'false'}
          volumes: ["./dags:/opt/airflow/dags"]
    dags/cellar.py: |
      import os

      from airflow.sdk import dag, task

      HERE = os.path.dirname(os.path.abspath(__file__))


      @dag(schedule="@weekly")
      def cellar():
          @task.bash(cwd=os.path.join(HERE, "sql"))
          def build() -> str:
              return "dbt build --target " + os.environ.get("STAGE", "prod")

          build()


      cellar()
  runs:
  - file: dags/cellar.py
    tool: dbt
    production: true
  reference: 'Airflow 3.4.1, each task executed: with the declared variable, dbt logs in and builds prod'
  findings: []

- id: airflow-env-replaces-environment
  why: env without append_env drops the worker's variables, and the host is among them.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: florist
      version: '1.0'
      profile: florist
    dbt/models/florist_daily.sql: |
      select '{{ env_var("ORDER_DAY") }}' as day
    dbt/profiles.yml: |
      florist:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: florist_dev, schema: sandbox}
          prod:
            type: postgres
            host: "{{ env_var('SHOP_DB_HOST') }}"
            port: 5432
            user: florist_etl
            password: "{{ env_var('SHOP_DB_PASSWORD') }}"
            dbname: florist
            schema: marts
            threads: 2
    requirements.txt: |
      dbt-core==1.12.8
      dbt-postgres
    Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
      COPY . .
    compose.production.yaml: |
      services:
        scheduler:
          build: .
          command: ["airflow", "scheduler"]
          environment:
            SHOP_DB_HOST: shop-db.corp.net
    dags/bouquets.py: |
      from airflow.providers.standard.operators.bash import BashOperator
      from airflow.sdk import DAG

      with DAG("bouquets", schedule="0 6 * * *"):
          BashOperator(
              task_id="build",
              bash_command="/home/airflow/.local/bin/dbt build --target prod",
              cwd="/opt/airflow/dbt",
              env={"ORDER_DAY": "{{ ds }}", "SHOP_DB_PASSWORD": "{{ var.value.shop_db_password }}"},
          )
  runs:
  - file: dags/bouquets.py
    tool: dbt
    production: true
  reference: 'Airflow 3.4.1, each task executed: dbt stops, as SHOP_DB_HOST is not provided, although the worker has it'
  findings:
  - error missing-value dags/bouquets.py:5
  mentions:
  - SHOP_DB_HOST

- id: airflow-dbt-starts-in-temporary-folder
  why: The task names the profiles but not the project. It starts in an empty temporary folder, whatever the image's WORKDIR is.
  mode: committed
  files:
    dbt_project.yml: |
      name: quarry
      version: '1.0'
      profile: quarry
    models/quarry_daily.sql: |
      select 1 as id
    profiles.yml: |
      quarry:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: quarry_dev, schema: sandbox}
          prod:
            type: postgres
            host: quarry-db.corp.net
            port: 5432
            user: quarry_etl
            password: "{{ env_var('QUARRY_PW') }}"
            dbname: quarry
            schema: marts
            threads: 2
    requirements.txt: |
      dbt-core==1.12.8
      dbt-postgres
    Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
      WORKDIR /opt/airflow
      COPY . .
    k8s/scheduler.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: airflow-scheduler}
      spec:
        template:
          spec:
            containers:
              - name: scheduler
                image: registry.example.com/quarry:4
                args: [scheduler]
                env:
                  - name: QUARRY_PW
                    valueFrom: {secretKeyRef: {name: quarry, key: password}}
    dags/tonnage.py: |
      from airflow.providers.standard.operators.bash import BashOperator
      from airflow.sdk import DAG

      with DAG("tonnage", schedule="@daily"):
          BashOperator(task_id="main", bash_command="dbt run --profiles-dir /opt/airflow --target prod")
  reference: 'Airflow 3.4.1, each task executed: dbt stops, as it finds no dbt_project.yml'
  findings:
  - error ignored-setting dags/tonnage.py:5

- id: airflow-script-loses-dlt-folder
  why: The script is started by its full path from a temporary folder, so the .dlt beside it is not read.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    loaders/.dlt/config.toml: |
      [sources.tides]
      harbour = "whitby"

      [load]
      workers = 2
    loaders/tides.py: |
      import dlt


      @dlt.resource(name="tides")
      def tides(harbour: str = dlt.config.value):
          yield {"size": len(harbour)}


      if __name__ == "__main__":
          dlt.pipeline("tides", destination="postgres", dataset_name="landing").run(tides())
    requirements.txt: |
      dlt[postgres]==1.31.0
    Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
    docker-compose.prod.yml: |
      services:
        airflow-scheduler:
          build: {context: .}
          command: bash -c "airflow db migrate && airflow scheduler"
          environment:
            - DESTINATION__POSTGRES__CREDENTIALS=${HARBOUR_DSN}
          volumes:
            - ${AIRFLOW_PROJ_DIR:-.}/dags:/opt/airflow/dags
            - ${AIRFLOW_PROJ_DIR:-.}/loaders:/opt/airflow/loaders:ro
    dags/tide_tables.py: |
      from airflow.providers.standard.operators.bash import BashOperator
      from airflow.sdk import DAG

      with DAG("tide_tables", schedule="@daily"):
          BashOperator(task_id="main", bash_command="python /opt/airflow/loaders/tides.py")
  runs:
  - file: dags/tide_tables.py
    tool: dlt
    production: true
  reference: 'Airflow 3.4.1, each task executed: ConfigFieldMissingException for harbour'
  findings:
  - error missing-value dags/tide_tables.py:5
  mentions:
  - harbour

- id: airflow-variable-on-scheduler-not-worker
  why: With Celery the task runs on the worker, and only the scheduler has the token.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    requirements.txt: |
      dlt[postgres]
    Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
      COPY dags/ dags/
    compose.prod.yml: |
      services:
        scheduler:
          build: .
          command: scheduler
          environment:
            AIRFLOW__CORE__EXECUTOR: CeleryExecutor
            ROTA_TOKEN: ${ROTA_TOKEN}
        worker:
          build: .
          command: celery worker
          environment:
            AIRFLOW__CORE__EXECUTOR: CeleryExecutor
            DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE_URL}
    dags/rota.py: |
      import os

      from airflow.sdk import dag, task


      @task
      def copy_shifts():
          import dlt

          token = os.environ["ROTA_TOKEN"]
          rows = [{"signed": bool(token)}]
          dlt.pipeline("rota", destination="postgres", dataset_name="staff").run(rows, table_name="shifts")


      @dag(schedule="15 * * * *")
      def rota():
          copy_shifts()


      rota()
  runs:
  - file: dags/rota.py
    tool: dlt
    production: true
  reference: 'Airflow 3.4.1, each task executed: KeyError for ROTA_TOKEN, given the worker''s variables. Celery was not run'
  findings:
  - error missing-value dags/rota.py:6
  mentions:
  - ROTA_TOKEN

- id: airflow-scheduled-task-forgets-target
  why: A helper builds the command without a target, so the nightly DAG writes to dev.
  mode: committed
  files:
    include/dbt/dbt_project.yml: |
      name: skilift
      version: '1.0'
      profile: skilift
    include/dbt/models/skilift_daily.sql: |
      select 1 as id
    include/dbt/profiles.yml: |
      skilift:
        target: dev
        outputs:
          dev:
            type: duckdb
            path: scratch.duckdb
          prod:
            type: postgres
            host: skilift-db.corp.net
            port: 5432
            user: skilift_etl
            password: "{{ env_var('LIFT_PASSWORD') }}"
            dbname: skilift
            schema: marts
            threads: 2
    Dockerfile: |
      FROM astrocrpublic.azurecr.io/runtime:3.1-14
    packages.txt: ''
    requirements.txt: |
      dbt-core==1.12.8
      dbt-postgres
      dbt-duckdb
    prodgate.toml: |
      [profile.prod]
      provides = ["LIFT_PASSWORD"]
    dags/passes.py: |
      from airflow.providers.standard.operators.bash import BashOperator
      from airflow.sdk import DAG

      DBT_HOME = "/usr/local/airflow/include/dbt"


      def dbt_task(verb):
          return BashOperator(task_id=f"dbt_{verb}", bash_command=f"cd {DBT_HOME}; dbt {verb}")


      with DAG("passes", schedule="45 23 * * *"):
          dbt_task("build")
  runs:
  - file: dags/passes.py
    tool: dbt
    production: true
  reference: 'Airflow 3.4.1, each task executed: the task succeeds, and dbt builds dev'
  findings:
  - error ignored-setting dags/passes.py:8

- id: cosmos-target-name-unknown
  why: ProfileConfig asks for prod, and the file calls it production.
  mode: committed
  files:
    dbt/apiary/dbt_project.yml: |
      name: apiary
      version: '1.0'
      profile: apiary
    dbt/apiary/models/apiary_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      apiary:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: apiary_dev, schema: sandbox}
          production:
            type: postgres
            host: apiary-db.corp.net
            port: 5432
            user: apiary_etl
            password: "{{ env_var('HIVE_PASSWORD') }}"
            dbname: apiary
            schema: marts
            threads: 2
    requirements.txt: |
      astronomer-cosmos
      dbt-core==1.12.8
      dbt-postgres
    Dockerfile: |
      FROM apache/airflow:3.4.1
      COPY requirements.txt /tmp/requirements.txt
      RUN pip install --no-cache-dir -r /tmp/requirements.txt
      COPY . /opt/airflow
    prodgate.toml: |
      [profile.production]
      provides = ["HIVE_PASSWORD"]
    dags/hives.py: |
      from pathlib import Path

      import cosmos
      from airflow.sdk import DAG

      DBT = Path(__file__).resolve().parents[1] / "dbt"
      profile = cosmos.ProfileConfig(
          profile_name="apiary",
          target_name="prod",
          profiles_yml_filepath=DBT / "profiles.yml",
      )

      with DAG("hives", schedule="@daily"):
          cosmos.DbtTaskGroup(project_config=cosmos.ProjectConfig(DBT / "apiary"), profile_config=profile)
  runs:
  - file: dags/hives.py
    tool: dbt
  reference: 'Cosmos 1.15.1 on Airflow 3.4.1: the DAG fails to import, as the profile has no target named prod'
  findings:
  - error unknown-profile dags/hives.py:14

- id: cosmos-project-left-out-by-dockerignore
  why: The Astro image copies the whole folder, except what .dockerignore lists, and that has the dbt project.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: regatta
      version: '1.0'
      profile: regatta
    dbt/models/regatta_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      regatta:
        target: prod
        outputs:
          prod:
            type: postgres
            host: regatta-db.corp.net
            port: 5432
            user: regatta_etl
            password: "{{ env_var('CLUB_PASSWORD') }}"
            dbname: regatta
            schema: marts
            threads: 2
    .astro/config.yaml: |
      project:
        name: regatta
    Dockerfile: |
      FROM astrocrpublic.azurecr.io/runtime:3.1-14
    packages.txt: ''
    .dockerignore: |
      .git
      .env
      logs/
      dbt/
    requirements.txt: |
      astronomer-cosmos
      dbt-core==1.12.8
      dbt-postgres
    prodgate.toml: |
      [profile.prod]
      provides = ["CLUB_PASSWORD"]
    dags/results.py: |
      from airflow.sdk import DAG
      from cosmos import ProfileConfig
      from cosmos.operators.local import DbtBuildLocalOperator

      with DAG("results", schedule="0 20 * * 6"):
          DbtBuildLocalOperator(
              task_id="build",
              project_dir="/usr/local/airflow/dbt",
              profile_config=ProfileConfig("regatta", "prod", "/usr/local/airflow/dbt/profiles.yml"),
          )
  reference: 'Cosmos 1.15.1 on Airflow 3.4.1: without the folder, the task stops with FileNotFoundError'
  findings:
  - error ignored-setting dags/results.py:6

- id: cosmos-image-lacks-adapter
  why: The project moved to Snowflake, and the worker's image still installs the Postgres adapter. The right one is only in a laptop's file.
  mode: committed
  files:
    dags/rentals/dbt_project.yml: |
      name: rentals
      version: '1.0'
      profile: rentals
    dags/rentals/models/rentals_daily.sql: |
      select 1 as id
    dags/rentals/profiles.yml: |
      rentals:
        target: prod
        outputs:
          prod:
            type: snowflake
            account: xy40417.eu-west-1
            user: rentals_svc
            password: "{{ env_var('DBT_ENV_SECRET_SNOWFLAKE') }}"
            role: transformer
            warehouse: transforming
            database: rentals
            schema: marts
    requirements-dev.txt: |
      dbt-core
      dbt-snowflake
    Dockerfile: |
      FROM python:3.12-slim
      ENV AIRFLOW_HOME=/srv/airflow
      WORKDIR /srv/airflow
      RUN pip install apache-airflow==3.4.1 astronomer-cosmos dbt-core dbt-postgres
      COPY dags dags
      CMD ["airflow", "standalone"]
    compose.prod.yaml: |
      services:
        airflow:
          build: .
          environment:
            DBT_ENV_SECRET_SNOWFLAKE: ${SNOWFLAKE_PASSWORD}
    dags/fleet.py: |
      # An Airflow DAG for each night's fleet models.
      from cosmos import DbtDag, ProfileConfig, ProjectConfig

      FOLDER = "/srv/airflow/dags/rentals"
      fleet = DbtDag(
          dag_id="fleet",
          schedule="0 3 * * *",
          project_config=ProjectConfig(FOLDER),
          profile_config=ProfileConfig(profile_name="rentals", target_name="prod", profiles_yml_filepath=FOLDER + "/profiles.yml"),
      )
  runs:
  - file: dags/fleet.py
    tool: dbt
    production: true
  reference: 'Cosmos 1.15.1 on Airflow 3.4.1: the DAG fails to import, as dbt cannot find the adapter type snowflake'
  findings:
  - error missing-dependency Dockerfile:4
  mentions:
  - snowflake

- id: airflow-pod-does-not-inherit
  why: The chart gives Airflow the database user, but a pod gets only what its operator passes.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: tramway
      version: '1.0'
      profile: tramway
    dbt/models/tramway_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      tramway:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: tramway_dev, schema: sandbox}
          prod:
            type: postgres
            host: tramway-db.corp.net
            port: 5432
            user: "{{ env_var('TRAM_USER') }}"
            password: "{{ env_var('TRAM_PASSWORD') }}"
            dbname: tramway
            schema: marts
            threads: 2
    dbt/Dockerfile: |
      FROM python:3.12-slim
      RUN pip install dbt-core dbt-postgres
      WORKDIR /project
      COPY . .
    charts/values.yaml: |
      executor: CeleryExecutor
      airflowVersion: 3.4.1
      env:
        - name: TRAM_USER
          value: tram_etl
      dags:
        gitSync: {enabled: true, repo: 'https://git.example.com/tram/data.git', subPath: dags}
    dags/journeys.py: |
      from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
      from airflow.sdk import DAG
      from kubernetes.client import models as k8s

      PASSWORD = k8s.V1EnvVar(
          name="TRAM_PASSWORD",
          value_from=k8s.V1EnvVarSource(secret_key_ref=k8s.V1SecretKeySelector(name="tram", key="password")),
      )

      with DAG("journeys", schedule="10 1 * * *"):
          KubernetesPodOperator(
              task_id="dbt",
              image="registry.example.com/tram/dbt:1.4",
              cmds=["bash", "-c"],
              arguments=["dbt build --target prod"],
              env_vars=[PASSWORD],
          )
  runs:
  - file: dags/journeys.py
    tool: dbt
    production: true
  reference: the operator was only read. Its command, run directly with its variables, stops, as TRAM_USER is not provided
  findings:
  - error missing-value dags/journeys.py:11
  mentions:
  - TRAM_USER

- id: airflow-docker-task-misspells-variable
  why: One underscore is missing in the name that the container is given.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    extractor/lockers.py: |
      import dlt


      @dlt.resource(name="lockers")
      def lockers(access_key: str = dlt.secrets.value):
          yield {"size": len(access_key)}


      if __name__ == "__main__":
          dlt.pipeline("lockers", destination="postgres", dataset_name="landing").run(lockers())
    extractor/Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /job
      RUN pip install "dlt[postgres]"
      COPY lockers.py .
    dags/parcel_lockers.py: |
      from airflow.providers.docker.operators.docker import DockerOperator
      from airflow.sdk import DAG

      with DAG("parcel_lockers", schedule="@hourly"):
          DockerOperator(
              task_id="extract",
              image="extractor:latest",
              command="python lockers.py",
              environment={
                  "DESTINATION__POSTGRES__CREDENTIALS": "{{ var.value.warehouse_dsn }}",
                  "SOURCES__LOCKERS_ACCESS_KEY": "{{ var.value.lockers_key }}",
              },
          )
  runs:
  - file: dags/parcel_lockers.py
    tool: dlt
    production: true
  reference: the operator was only read. Its command, run directly with its variables, stops with ConfigFieldMissingException for access_key
  findings:
  - error missing-value dags/parcel_lockers.py:11 SOURCES__LOCKERS_ACCESS_KEY

- id: airflow-dlt-group-ignores-root-folder
  why: The settings are in .dlt at the worker's working folder, but PipelineTasksGroup points dlt at dags/.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    .dlt/config.toml: |
      [sources.pollen]
      station = "exeter"
    dags/pollen.py: |
      import dlt
      from airflow.sdk import dag
      from dlt.helpers.airflow_helper import PipelineTasksGroup


      @dlt.source(section="pollen")
      def pollen(station: str = dlt.config.value):
          return dlt.resource([{"station": station}], name="counts")


      @dag(schedule="@hourly")
      def load_pollen():
          group = PipelineTasksGroup("pollen", wipe_local_data=True)
          pipeline = dlt.pipeline("pollen", destination="postgres", dataset_name="pollen_raw")
          group.add_run(pipeline, pollen(), decompose="none")


      load_pollen()
    requirements.txt: |
      dlt[postgres]==1.31.0
    Dockerfile: |
      FROM astrocrpublic.azurecr.io/runtime:3.1-14
    packages.txt: ''
    prodgate.toml: |
      [profile.production]
      provides = ["DESTINATION__POSTGRES__CREDENTIALS"]
  runs:
  - file: dags/pollen.py
    tool: dlt
    production: true
  reference: 'Airflow 3.4.1, started in the root: the DAG fails to import, with ConfigFieldMissingException for station'
  findings:
  - warning not-checked dags/pollen.py:7
  - error ignored-setting dags/pollen.py:15

- id: dagster-dbt-package-clean
  why: The project, the asset and the resource are in three modules. The code server's variables choose the target and give the password.
  mode: committed
  files:
    warehouse/dbt_project.yml: |
      name: canteen
      version: '1.0'
      profile: canteen
    warehouse/models/canteen_daily.sql: |
      select 1 as id
    warehouse/profiles.yml: |
      canteen:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: canteen_dev, schema: sandbox}
          prod:
            type: postgres
            host: canteen-db.corp.net
            port: 5432
            user: canteen_etl
            password: "{{ env_var('CANTEEN_PASSWORD') }}"
            dbname: canteen
            schema: marts
            threads: 2
    requirements.txt: |
      dagster==1.13.27
      dagster-dbt==0.29.27
      dbt-core
      dbt-postgres
    workspace.yaml: |
      load_from:
        - grpc_server: {host: code, port: 4000}
    dagster.yaml: |
      telemetry:
        enabled: false
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /srv/code
      COPY requirements.txt .
      RUN pip install -r requirements.txt
      COPY . .
      RUN cd warehouse && dbt parse
      CMD ["dagster", "api", "grpc", "-h", "0.0.0.0", "-p", "4000", "-m", "canteen.definitions"]
    Dockerfile.plane: |
      FROM python:3.12-slim
      RUN pip install dagster dagster-webserver dagster-docker
      ENV DAGSTER_HOME=/srv/home
      WORKDIR /srv/home
      COPY dagster.yaml workspace.yaml ./
    canteen/__init__.py: ''
    canteen/project.py: |
      import os
      from pathlib import Path

      from dagster_dbt import DbtProject

      meals_project = DbtProject(
          project_dir=Path(__file__).joinpath("..", "..", "warehouse").resolve(),
          target=os.getenv("CANTEEN_STAGE", "dev"),
      )
      meals_project.prepare_if_dev()
    canteen/assets.py: |
      from dagster_dbt import DbtCliResource, dbt_assets

      from .project import meals_project


      @dbt_assets(manifest=meals_project.manifest_path)
      def meals(context, transformer: DbtCliResource):
          invocation = transformer.cli(["build", "--fail-fast"], context=context)
          yield from invocation.stream()
    canteen/definitions.py: |
      from dagster import Definitions, load_assets_from_modules
      from dagster_dbt import DbtCliResource

      from . import assets
      from .project import meals_project

      defs = Definitions(assets=load_assets_from_modules([assets]), resources={"transformer": DbtCliResource(meals_project)})
    compose.prod.yaml: |
      services:
        code:
          build: .
          environment:
            CANTEEN_STAGE: prod
            CANTEEN_PASSWORD: ${CANTEEN_PASSWORD}
        daemon:
          build: {context: ., dockerfile: Dockerfile.plane}
          command: dagster-daemon run
  runs:
  - file: canteen/assets.py
    tool: dbt
    production: true
  reference: 'Dagster 1.13.27, `asset materialize` with the worker''s folder and variables: dbt logs in and builds prod'
  findings: []

- id: dagster-dbt-component-clean
  why: A component names the project and the target. The hosted platform's variables are declared.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: glacier
      version: '1.0'
      profile: glacier
    dbt/models/glacier_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      glacier:
        target: prod
        outputs:
          prod:
            type: postgres
            host: "{{ env_var('ICE_HOST') }}"
            port: 5432
            user: glacier_etl
            password: "{{ env_var('DBT_ENV_SECRET_ICE') }}"
            dbname: glacier
            schema: marts
            threads: 2
    prodgate.toml: |
      [profile.prod]
      provides = ["ICE_HOST", "DBT_ENV_SECRET_ICE"]
    pyproject.toml: |
      [project]
      name = "glacier"
      version = "0.1.0"
      dependencies = ["dagster", "dagster-cloud", "dagster-dbt", "dbt-core", "dbt-postgres"]

      [tool.dg]
      directory_type = "project"

      [tool.dg.project]
      root_module = "glacier"
    src/glacier/__init__.py: ''
    src/glacier/defs/__init__.py: ''
    src/glacier/defs/melt/defs.yaml: |
      type: dagster_dbt.DbtProjectComponent
      attributes:
        project:
          project_dir: '{{ context.project_root }}/dbt'
          target: prod
        cli_args: [build, --fail-fast]
    src/glacier/definitions.py: |
      from pathlib import Path

      import dagster as dg


      @dg.definitions
      def defs():
          return dg.load_from_defs_folder(path_within_project=Path(__file__).parent)
    dagster_cloud.yaml: |
      locations:
        - location_name: glacier
          code_source:
            module_name: glacier.definitions
  runs:
  - file: src/glacier/defs/melt/defs.yaml
    tool: dbt
    production: true
  reference: 'Dagster 1.13.27, `asset materialize` with the worker''s folder and variables: dbt logs in and builds prod. The component prepared its own manifest, as in development'
  findings: []

- id: dagster-docker-launcher-forwards
  why: Each run is a new container. The code server has no password, but the launcher forwards the daemon's.
  mode: committed
  files:
    sql/dbt_project.yml: |
      name: sawmill
      version: '1.0'
      profile: sawmill
    sql/models/sawmill_daily.sql: |
      select 1 as id
    sql/profiles.yml: |
      sawmill:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: sawmill_dev, schema: sandbox}
          prod:
            type: postgres
            host: sawmill-db.corp.net
            port: 5432
            user: sawmill_etl
            password: "{{ env_var('MILL_PASSWORD') }}"
            dbname: sawmill
            schema: marts
            threads: 2
    sawmill_defs.py: |
      from pathlib import Path

      import dagster as dg
      from dagster_dbt import DbtCliResource, DbtProject, dbt_assets

      project = DbtProject(Path(__file__).parent / "sql", target="prod")


      @dbt_assets(manifest=project.manifest_path)
      def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
          yield from dbt.cli(["build"], context=context).stream()


      nightly = dg.ScheduleDefinition(name="nightly", target=[models], cron_schedule="5 3 * * *")
      defs = dg.Definitions(
          assets=[models],
          schedules=[nightly],
          resources={"dbt": DbtCliResource(project_dir=project)},
      )
    requirements.txt: |
      dagster==1.13.27
      dagster-dbt==0.29.27
      dbt-core
      dbt-postgres
      dagster-docker
    code.Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /srv/code
      COPY requirements.txt .
      RUN pip install -r requirements.txt
      COPY . .
      RUN cd sql && dbt parse
      CMD dagster code-server start -h 0.0.0.0 -p 4000 -f sawmill_defs.py
    plane.Dockerfile: |
      FROM python:3.12-slim
      RUN pip install dagster dagster-webserver dagster-docker
      ENV DAGSTER_HOME=/srv/home
      WORKDIR /srv/home
      COPY dagster.yaml workspace.yaml ./
    workspace.yaml: |
      load_from:
        - grpc_server: {host: code, port: 4000}
    dagster.yaml: |
      run_launcher:
        module: dagster_docker
        class: DockerRunLauncher
        config:
          env_vars:
            - MILL_PASSWORD
            - TZ=UTC
    docker-compose.prod.yml: |
      services:
        code:
          build: {context: ., dockerfile: code.Dockerfile}
          image: sawmill-code
          environment:
            DAGSTER_CURRENT_IMAGE: sawmill-code
        daemon:
          build: {context: ., dockerfile: plane.Dockerfile}
          command: dagster-daemon run
          volumes: ['/var/run/docker.sock:/var/run/docker.sock']
          environment:
            MILL_PASSWORD: ${MILL_PASSWORD}
  runs:
  - file: sawmill_defs.py
    tool: dbt
    production: true
  reference: 'Dagster 1.13.27, `asset materialize` with the worker''s folder and variables: dbt logs in and builds prod. The launcher was only read'
  findings: []

- id: dagster-plain-asset-reads-dotenv
  why: A plain asset runs dlt. Dagster itself loads the committed .env of its working folder, which has the one setting that Compose lacks.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
    .env: |
      SOURCES__FERRY__ROUTE=dover
    requirements.txt: |
      dagster
      dagster-webserver
      dlt[postgres]
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /srv/code
      COPY requirements.txt .
      RUN pip install -r requirements.txt
      COPY . .
    workspace.yaml: |
      load_from:
        - python_module: port.timetable
    port/__init__.py: ''
    port/timetable.py: |
      import dagster
      import dlt


      @dlt.source(section="ferry")
      def ferry(route: str = dlt.config.value):
          return dlt.resource([{"route": route}], name="sailings")


      @dagster.asset
      def sailings() -> None:
          dlt.pipeline(pipeline_name="timetable", destination="postgres").run(ferry())
    compose.yaml: |
      services:
        dagster-prod:
          build: .
          command: dagster dev -h 0.0.0.0
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${PORT_DSN}
  runs:
  - file: port/timetable.py
    tool: dlt
    production: true
  reference: 'Dagster 1.13.27, `asset materialize` with the worker''s folder and variables: the route comes from .env, and dlt logs in and loads'
  findings: []

- id: dagster-variable-on-daemon-only
  why: With the default launcher a run is a child of the code server, and the password is only on the daemon.
  mode: committed
  files:
    models_repo/dbt_project.yml: |
      name: lighthouse
      version: '1.0'
      profile: lighthouse
    models_repo/models/lighthouse_daily.sql: |
      select 1 as id
    models_repo/profiles.yml: |
      lighthouse:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: lighthouse_dev, schema: sandbox}
          prod:
            type: postgres
            host: "{{ env_var('KEEPER_HOST') }}"
            port: 5432
            user: lighthouse_etl
            password: "{{ env_var('KEEPER_PASSWORD') }}"
            dbname: lighthouse
            schema: marts
            threads: 2
    requirements.txt: |
      dagster==1.13.27
      dagster-dbt==0.29.27
      dbt-core
      dbt-postgres
    workspace.yaml: |
      load_from:
        - grpc_server: {host: code, port: 4000}
    dagster.yaml: |
      telemetry: {enabled: false}
    docker/Dockerfile.code: |
      FROM python:3.12-slim
      WORKDIR /srv/code
      COPY requirements.txt .
      RUN pip install -r requirements.txt
      COPY . .
      RUN cd models_repo && dbt parse
    docker/Dockerfile.plane: |
      FROM python:3.12-slim
      RUN pip install dagster dagster-webserver dagster-docker
      ENV DAGSTER_HOME=/srv/home
      WORKDIR /srv/home
      COPY dagster.yaml workspace.yaml ./
    beacons.py: |
      from pathlib import Path

      import dagster as dg
      from dagster_dbt import DbtCliResource, DbtProject, dbt_assets

      project = DbtProject(Path(__file__).parent / "models_repo")


      @dbt_assets(manifest=project.manifest_path)
      def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
          yield from dbt.cli(["build"], context=context).stream()


      nightly = dg.ScheduleDefinition(name="nightly", target=[models], cron_schedule="5 3 * * *")
      defs = dg.Definitions(
          assets=[models],
          schedules=[nightly],
          resources={"dbt": DbtCliResource(project_dir=project, target="prod")},
      )
    docker/compose.production.yml: |
      services:
        code:
          build: {context: .., dockerfile: docker/Dockerfile.code}
          entrypoint: [dagster, api, grpc, --host, 0.0.0.0, --port, "4000", --python-file, beacons.py]
          environment: [KEEPER_HOST=keeper.corp.net]
        daemon:
          build: {context: .., dockerfile: docker/Dockerfile.plane}
          entrypoint: [dagster-daemon, run]
          environment: [KEEPER_HOST=keeper.corp.net, KEEPER_PASSWORD]
  runs:
  - file: beacons.py
    tool: dbt
    production: true
  reference: 'Dagster 1.13.27, `asset materialize` with the worker''s folder and variables: dbt sends the template itself as the password, and the login fails'
  findings:
  - error missing-value beacons.py:11
  mentions:
  - KEEPER_PASSWORD

- id: dagster-resource-drops-project-target
  why: The resource is given the project's folder, not the project, so target="prod" is lost and the schedule builds dev.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: stables
      version: '1.0'
      profile: stables
    dbt/models/stables_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      stables:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: stables_dev, schema: sandbox}
          prod:
            type: postgres
            host: stables-db.corp.net
            port: 5432
            user: stables_etl
            password: "{{ env_var('PADDOCK_PASSWORD') }}"
            dbname: stables
            schema: marts
            threads: 2
    prodgate.toml: |
      [profile.prod]
      provides = ["PADDOCK_PASSWORD"]
    definitions.py: |
      from pathlib import Path

      import dagster as dg
      from dagster_dbt import DbtCliResource, DbtProject, dbt_assets

      project = DbtProject(Path(__file__).parent / "dbt", target="prod")


      @dbt_assets(manifest=project.manifest_path)
      def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
          yield from dbt.cli(["build"], context=context).stream()


      nightly = dg.ScheduleDefinition(name="nightly", target=[models], cron_schedule="5 3 * * *")
      defs = dg.Definitions(
          assets=[models],
          schedules=[nightly],
          resources={"dbt": DbtCliResource(project_dir=project.project_dir)},
      )
    requirements.txt: |
      dagster==1.13.27
      dagster-dbt==0.29.27
      dbt-core
      dbt-postgres
      dagster-cloud
    dagster_cloud.yaml: |
      locations:
        - location_name: stables
          code_source: {python_file: definitions.py}
  runs:
  - file: definitions.py
    tool: dbt
    production: true
  reference: 'Dagster 1.13.27, `asset materialize` with the worker''s folder and variables: the run succeeds, and dbt builds dev on localhost'
  findings:
  - error ignored-setting definitions.py:11

- id: dagster-working-directory-is-not-cwd
  why: --working-directory only extends the import path. The process stays in /srv/code, so ingest/.dlt is not read.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    requirements.txt: |
      dagster
      dagster-dlt
      dlt[postgres]==1.31.0
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /srv/code
      COPY requirements.txt .
      RUN pip install -r requirements.txt
      COPY . .
    ingest/.dlt/config.toml: |
      [sources.gauges]
      river = "severn"
    ingest/gauge_defs.py: |
      import dlt
      from dagster import AssetExecutionContext, Definitions
      from dagster_dlt import DagsterDltResource, dlt_assets


      @dlt.source(section="gauges")
      def gauges(river: str = dlt.config.value):
          return dlt.resource([{"length": len(river)}], name="entries")


      @dlt_assets(
          dlt_source=gauges(),
          dlt_pipeline=dlt.pipeline("gauges", destination="postgres", dataset_name="gauges_raw"),
      )
      def gauges_assets(context: AssetExecutionContext, loader: DagsterDltResource):
          yield from loader.run(context=context)


      defs = Definitions(assets=[gauges_assets], resources={"loader": DagsterDltResource()})
    manifests/code-location.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: gauges
      spec:
        template:
          spec:
            containers:
              - name: code
                image: registry.example.com/rivers/gauges:12
                command: [dagster, api, grpc, -h, 0.0.0.0, -p, "4000"]
                args: [--working-directory, /srv/code/ingest, --module-name, gauge_defs]
                env:
                  - name: DESTINATION__POSTGRES__CREDENTIALS
                    valueFrom:
                      secretKeyRef: {name: warehouse, key: dsn}
  runs:
  - file: ingest/gauge_defs.py
    tool: dlt
    production: true
  reference: 'Dagster 1.13.27, `asset materialize` with the worker''s folder and variables: ConfigFieldMissingException for river, while the definitions load'
  findings:
  - error missing-value ingest/gauge_defs.py:11
  mentions:
  - river

- id: dagster-helm-sets-empty-mode
  why: A trial switch was left in the production values, so dbt builds its tables from no rows.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: toyshop
      version: '1.0'
      profile: toyshop
    dbt/models/toyshop_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      toyshop:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: toyshop_dev, schema: sandbox}
          prod:
            type: postgres
            host: toyshop-db.corp.net
            port: 5432
            user: toyshop_etl
            password: "{{ env_var('TOY_PASSWORD') }}"
            dbname: toyshop
            schema: marts
            threads: 2
    requirements.txt: |
      dagster==1.13.27
      dagster-dbt==0.29.27
      dbt-core
      dbt-postgres
      dagster-k8s
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /srv/code
      COPY requirements.txt .
      RUN pip install -r requirements.txt
      COPY . .
      RUN cd dbt && dbt parse
    toys.py: |
      from pathlib import Path

      import dagster as dg
      from dagster_dbt import DbtCliResource, DbtProject, dbt_assets

      project = DbtProject(Path(__file__).parent / "dbt")


      @dbt_assets(manifest=project.manifest_path)
      def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
          yield from dbt.cli(["build"], context=context).stream()


      nightly = dg.ScheduleDefinition(name="nightly", target=[models], cron_schedule="5 3 * * *")
      defs = dg.Definitions(
          assets=[models],
          schedules=[nightly],
          resources={"dbt": DbtCliResource(project, target=dg.EnvVar("TOY_TARGET"))},
      )
    prodgate.toml: |
      [profile.prod]
      provides = ["TOY_PASSWORD"]
    helm/values-prod.yaml: |
      deployments:
        - name: toys
          image:
            repository: registry.example.com/toyshop
            tag: latest
          codeServerArgs: [-f, toys.py]
          port: 3030
          envSecrets:
            - name: toyshop-db
          env:
            TOY_TARGET: prod
            DBT_EMPTY: "true"
  runs:
  - file: toys.py
    tool: dbt
    production: true
  reference: 'Dagster 1.13.27, `asset materialize` with the worker''s folder and variables: the run succeeds, and dbt''s results record the empty mode'
  findings:
  - error not-production-mode helm/values-prod.yaml:12 DBT_EMPTY

- id: prefect-yaml-dbt-clean
  why: The flow starts in the clone's root. job_variables gives the host as text and the password from a block.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: allotments
      version: '1.0'
      profile: allotments
    dbt/models/allotments_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      allotments:
        target: dev
        outputs:
          dev: {type: postgres, host: localhost, port: 5432, user: postgres, password: postgres, dbname: allotments_dev, schema: sandbox}
          prod:
            type: postgres
            host: "{{ env_var('PLOT_HOST') }}"
            port: 5432
            user: allotments_etl
            password: "{{ env_var('PLOT_PASSWORD') }}"
            dbname: allotments
            schema: marts
            threads: 2
    requirements.txt: |
      prefect==3.10.0
      prefect-dbt==0.8.0
      dbt-postgres
    flows/plots.py: |
      from prefect import flow
      from prefect_dbt import PrefectDbtRunner, PrefectDbtSettings


      @flow
      def plots():
          settings = PrefectDbtSettings(project_dir="dbt", profiles_dir="dbt")
          PrefectDbtRunner(settings=settings).invoke(["build", "--target", "prod"])
    prefect.yaml: |
      name: allotments
      pull:
        - prefect.deployments.steps.git_clone:
            repository: https://git.example.com/data/allotments.git
      deployments:
        - name: nightly
          entrypoint: flows/plots.py:plots
          schedules:
            - cron: 40 2 * * *
          work_pool:
            name: allotments
            job_variables:
              env:
                PLOT_HOST: plots.corp.net
                PLOT_PASSWORD: "{{ prefect.blocks.secret.plot-password }}"
  runs:
  - file: prefect.yaml
    tool: dbt
    production: true
  reference: 'Prefect 3.10.0, deployed and run by a process worker: dbt logs in and builds prod'
  findings: []

- id: prefect-serve-parameters-decide
  why: The flow's default is the development mode, but serve passes the parameter that switches it off.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    Dockerfile: |
      FROM python:3.12-slim
      RUN pip install prefect "dlt[postgres]"
      WORKDIR /srv/flows
      COPY . .
    turnstiles.py: |
      import dlt
      from prefect import flow, task


      @task(retries=0)
      def load(scratch):
          pipeline = dlt.pipeline("turnstiles", destination="postgres", dataset_name="turnstiles_raw", dev_mode=scratch)
          pipeline.run([{"id": 1}], table_name="events")


      @flow
      def turnstiles(scratch: bool = True):
          load(scratch)


      if __name__ == "__main__":
          turnstiles.serve(name="hourly", cron="0 * * * *", parameters={"scratch": False})
    compose.prod.yaml: |
      services:
        turnstiles:
          build: .
          command: python turnstiles.py
          environment:
            PREFECT_API_URL: ${PREFECT_API_URL}
            DESTINATION__POSTGRES__CREDENTIALS: ${GATE_DSN}
  runs:
  - tool: dlt
    production: true
  reference: 'Prefect 3.10.0, served and triggered: dlt loads into turnstiles_raw, with no suffix'
  findings: []

- id: prefect-block-in-profiles
  why: PrefectDbtRunner fills in the block reference before dbt reads profiles.yml, so it is no undefined Jinja name.
  mode: committed
  files:
    dbt_project.yml: |
      name: observatory
      version: '1.0'
      profile: observatory
    models/observatory_daily.sql: |
      select 1 as id
    profiles.yml: |
      observatory:
        target: prod
        outputs:
          prod:
            type: postgres
            host: observatory-db.corp.net
            port: 5432
            user: observatory_etl
            password: "{{ prefect.blocks.secret.dome-password }}"
            dbname: observatory
            schema: marts
            threads: 2
    requirements.txt: |
      prefect==3.10.0
      prefect-dbt==0.8.0
      dbt-postgres
    sky.py: |
      from prefect import flow
      from prefect_dbt import PrefectDbtRunner


      @flow(name="sky")
      def transform():
          PrefectDbtRunner().invoke(["run"])
    prefect.yaml: |
      pull:
        - prefect.deployments.steps.git_clone:
            repository: https://git.example.com/data/observatory.git
      deployments:
        - name: dawn
          entrypoint: sky.py:transform
          schedules:
            - cron: 40 2 * * *
          work_pool:
            name: observatory
  runs:
  - file: prefect.yaml
    tool: dbt
    production: true
  reference: 'Prefect 3.10.0, deployed and run by a process worker: dbt logs in with the block''s value, and builds prod'
  findings: []

- id: prefect-entrypoint-moved
  why: The flow moved into a package, and the deployment names its old file.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    requirements.txt: |
      prefect
      dlt[postgres]
    prodgate.toml: |
      [profile.production]
      provides = ["DESTINATION__POSTGRES__CREDENTIALS"]
    pipelines/scooters.py: |
      import dlt
      from prefect import flow, task


      @task(retries=0)
      def load(city):
          pipeline = dlt.pipeline("scooters", destination="postgres", dataset_name="scooters_raw")
          pipeline.run([{"id": 1}], table_name="events")


      @flow
      def scooters(city: str = 'york'):
          load(city)


      if __name__ == "__main__":
          scooters()
    prefect.yaml: |
      pull:
        - prefect.deployments.steps.git_clone:
            repository: https://git.example.com/data/scooters.git
      deployments:
        - name: rides
          entrypoint: flows/scooters.py:scooters
          schedules:
            - cron: 40 2 * * *
          work_pool:
            name: scooters
  reference: 'Prefect 3.10.0: `prefect deploy` stops with FileNotFoundError'
  findings:
  - error unresolved-binding prefect.yaml:6
  mentions:
  - scooters.py

- id: prefect-shell-style-variable
  why: Prefect expands {{ $NAME }}, not ${NAME}, so the text itself becomes the password.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: laundry
      version: '1.0'
      profile: laundry
    dbt/models/laundry_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      laundry:
        target: prod
        outputs:
          prod:
            type: postgres
            host: laundry-db.corp.net
            port: 5432
            user: laundry_etl
            password: "{{ env_var('WASH_PASSWORD') }}"
            dbname: laundry
            schema: marts
            threads: 2
    requirements.txt: |
      prefect
      prefect-shell
      dbt-core
      dbt-postgres
    cycles.py: |
      from prefect import flow
      from prefect_shell import ShellOperation


      @flow
      def cycles():
          ShellOperation(commands=["dbt build"], working_dir="dbt").run()
    prefect.yaml: |
      pull:
        - prefect.deployments.steps.git_clone:
            repository: https://git.example.com/data/laundry.git
      deployments:
        - name: daily
          entrypoint: cycles.py:cycles
          schedules:
            - cron: 40 2 * * *
          work_pool:
            name: laundry
            job_variables:
              env:
                WASH_PASSWORD: ${WASH_PASSWORD}
  runs:
  - file: prefect.yaml
    tool: dbt
    production: true
  reference: 'Prefect 3.10.0, deployed and run by a process worker: dbt sends ${WASH_PASSWORD} as the password, although the worker has that variable'
  findings:
  - error unresolved-variable prefect.yaml:13 WASH_PASSWORD

- id: prefect-runner-misses-profiles
  why: Only project_dir is given. The runner then looks for profiles.yml in the working folder and in ~/.dbt, not beside the project.
  mode: committed
  files:
    analytics/dbt_project.yml: |
      name: campsite
      version: '1.0'
      profile: campsite
    analytics/models/campsite_daily.sql: |
      select 1 as id
    analytics/profiles.yml: |
      campsite:
        target: prod
        outputs:
          prod:
            type: postgres
            host: campsite-db.corp.net
            port: 5432
            user: campsite_etl
            password: "{{ env_var('PITCH_PASSWORD') }}"
            dbname: campsite
            schema: marts
            threads: 2
    requirements.txt: |
      prefect==3.10.0
      prefect-dbt==0.8.0
      dbt-postgres
    pitches.py: |
      from prefect import flow
      from prefect_dbt import PrefectDbtRunner, PrefectDbtSettings


      @flow
      def pitches():
          settings = PrefectDbtSettings(project_dir="analytics")
          PrefectDbtRunner(settings=settings).invoke(["build"])


      if __name__ == "__main__":
          pitches.serve(name="daily", cron="0 7 * * *")
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /srv/flows
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["python", "pitches.py"]
    docker-compose.prod.yaml: |
      services:
        flows:
          build: .
          environment: [PREFECT_API_URL, PITCH_PASSWORD]
  runs:
  - tool: dbt
    production: true
  reference: 'Prefect 3.10.0, served and triggered: the flow fails, as there is no ~/.dbt/profiles.yml'
  findings:
  - error missing-value pitches.py:12
  mentions:
  - profiles.yml

- id: prefect-deploy-call-sets-dev-mode
  why: The Python deploy call hands the flow a variable that makes dlt load each run into a new dataset.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    requirements.txt: |
      prefect
      dlt[postgres]
    flows/kiosks.py: |
      import dlt
      from prefect import flow, task


      @task(retries=0)
      def load(day):
          pipeline = dlt.pipeline("kiosks", destination="postgres", dataset_name="kiosks_raw")
          pipeline.run([{"id": 1}], table_name="events")


      @flow
      def kiosks(day: str = 'today'):
          load(day)


      if __name__ == "__main__":
          kiosks()
    prodgate.toml: |
      [profile.production]
      provides = ["DESTINATION__POSTGRES__CREDENTIALS"]
    release.py: |
      from prefect import flow

      if __name__ == "__main__":
          flow.from_source(
              source="https://git.example.com/data/kiosks.git",
              entrypoint="flows/kiosks.py:kiosks",
          ).deploy(
              name="takings",
              work_pool_name="kiosks",
              cron="0 22 * * *",
              job_variables={"env": {"PIPELINES__DEV_MODE": "true"}},
          )
  runs:
  - file: release.py
    tool: dlt
    production: true
  reference: 'Prefect 3.10.0, deployed and run by a process worker: dlt loads into a new dataset with a time in its name'
  findings:
  - error not-production-mode release.py:11 PIPELINES__DEV_MODE

- id: report-orch-pod-lacks-variable
  why: One pod task of a DAG lacked a variable that its sibling task had, and failed in production for weeks.
  mode: committed
  base: report-orch-pod-lacks-variable-repaired
  files:
    dags/ferries_dag.py: |
      from datetime import datetime

      from airflow import DAG
      from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
      from airflow.providers.cncf.kubernetes.secret import Secret

      PASSWORD = Secret("env", "WAREHOUSE_PASSWORD", "warehouse", "password")

      with DAG("ferries", start_date=datetime(2026, 1, 1), schedule="@daily") as dag:
          run = KubernetesPodOperator(
              task_id="run",
              image="registry.ferries.internal/ferries-dbt:latest",
              cmds=["dbt"],
              arguments=["run", "--target", "prod"],
              secrets=[PASSWORD],
              env_vars={"LANDING_SCHEMA": "landing"},
          )
          test = KubernetesPodOperator(
              task_id="test",
              image="registry.ferries.internal/ferries-dbt:latest",
              cmds=["dbt"],
              arguments=["test", "--target", "prod"],
              secrets=[PASSWORD],
          )
          run >> test
  reference: 'https://github.com/cal-itp/data-infra/pull/1803 ; run, dbt 1.11.17: dbt parse stops without LANDING_SCHEMA. No pod was run. The report does not show what read its variable, so the case puts it in a source'
  findings:
  - error missing-value dags/ferries_dag.py:18
  mentions:
  - LANDING_SCHEMA

- id: report-orch-pod-lacks-variable-repaired
  why: The repaired form. The repository shows where each variable is set.
  mode: committed
  files:
    .gitignore: |
      target/
      dbt_packages/
      logs/
      .env
    warehouse/dbt_project.yml: |
      name: ferries
      version: "1.0.0"
      profile: ferries
    warehouse/models/crossings.sql: |
      select 1 as id
    warehouse/profiles.yml: |
      ferries:
        target: dev
        outputs:
          dev:
            type: duckdb
            path: dev.duckdb
          prod:
            type: postgres
            host: warehouse.ferries.internal
            port: 5432
            user: transformer
            password: "{{ env_var('WAREHOUSE_PASSWORD') }}"
            dbname: analytics
            schema: marts
            threads: 4
    warehouse/requirements.txt: |
      dbt-core==1.11.17
      dbt-postgres==1.11.0
    warehouse/Dockerfile: |
      FROM python:3.11-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
    warehouse/models/sources.yml: |
      version: 2
      sources:
        - name: landing
          schema: "{{ env_var('LANDING_SCHEMA') }}"
          tables: [{name: sailings}]
    dags/ferries_dag.py: |
      from datetime import datetime

      from airflow import DAG
      from airflow.providers.cncf.kubernetes.operators.pod import KubernetesPodOperator
      from airflow.providers.cncf.kubernetes.secret import Secret

      PASSWORD = Secret("env", "WAREHOUSE_PASSWORD", "warehouse", "password")

      with DAG("ferries", start_date=datetime(2026, 1, 1), schedule="@daily") as dag:
          run = KubernetesPodOperator(
              task_id="run",
              image="registry.ferries.internal/ferries-dbt:latest",
              cmds=["dbt"],
              arguments=["run", "--target", "prod"],
              secrets=[PASSWORD],
              env_vars={"LANDING_SCHEMA": "landing"},
          )
          test = KubernetesPodOperator(
              task_id="test",
              image="registry.ferries.internal/ferries-dbt:latest",
              cmds=["dbt"],
              arguments=["test", "--target", "prod"],
              secrets=[PASSWORD],
              env_vars={"LANDING_SCHEMA": "landing"},
          )
          run >> test
  reference: 'https://github.com/cal-itp/data-infra/pull/1803 ; run, dbt 1.11.17: dbt parse stops without LANDING_SCHEMA. No pod was run. The report does not show what read its variable, so the case puts it in a source'
  findings: []

- id: report-orch-cosmos-variable-absent-at-parse
  why: A variable was given only to the tasks, but dbt ls needs it when Airflow parses the DAG.
  mode: committed
  base: report-orch-cosmos-variable-absent-at-parse-repaired
  files:
    dags/ferries_dag.py: |
      from datetime import datetime
      from pathlib import Path

      from cosmos import DbtDag, ExecutionConfig, LoadMode, ProfileConfig, ProjectConfig, RenderConfig

      HERE = Path(__file__).parent

      dag = DbtDag(
          dag_id="ferries",
          start_date=datetime(2026, 1, 1),
          schedule="@daily",
          project_config=ProjectConfig(HERE / "ferries"),
          profile_config=ProfileConfig(
              profile_name="ferries", target_name="prod", profiles_yml_filepath=HERE / "ferries" / "profiles.yml"
          ),
          render_config=RenderConfig(load_method=LoadMode.DBT_LS),
          operator_args={"env": {"LANDING_SCHEMA": "landing"}},
      )
  reference: 'https://github.com/astronomer/astronomer-cosmos/issues/550 ; run, Cosmos 1.15.1 on Airflow 2.10.5: the DAG does not load, as dbt ls lacks LANDING_SCHEMA; the repaired one loads'
  findings:
  - error missing-value dags/ferries_dag.py:8
  mentions:
  - LANDING_SCHEMA

- id: report-orch-cosmos-variable-absent-at-parse-repaired
  why: The repaired form. The repository shows where each variable is set.
  mode: committed
  files:
    .gitignore: |
      target/
      dbt_packages/
      logs/
      .env
    dags/ferries/dbt_project.yml: |
      name: ferries
      version: "1.0.0"
      profile: ferries
    dags/ferries/models/crossings.sql: |
      select 1 as id
    dags/ferries/profiles.yml: |
      ferries:
        target: dev
        outputs:
          dev:
            type: duckdb
            path: dev.duckdb
          prod:
            type: postgres
            host: warehouse.ferries.internal
            port: 5432
            user: transformer
            password: "{{ env_var('WAREHOUSE_PASSWORD') }}"
            dbname: analytics
            schema: marts
            threads: 4
    requirements.txt: |
      astronomer-cosmos==1.15.1
      dbt-core==1.11.17
      dbt-postgres==1.11.0
    Dockerfile: |
      FROM apache/airflow:2.10.5-python3.11
      COPY requirements.txt .
      RUN pip install -r requirements.txt
      COPY dags /opt/airflow/dags
    compose.prod.yaml: |
      services:
        scheduler:
          build: .
          command: scheduler
          environment:
            AIRFLOW__CORE__EXECUTOR: LocalExecutor
            AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: ${AIRFLOW_DB}
            WAREHOUSE_PASSWORD: ${WAREHOUSE_PASSWORD}
    dags/ferries/models/sources.yml: |
      version: 2
      sources:
        - name: landing
          schema: "{{ env_var('LANDING_SCHEMA') }}"
          tables: [{name: sailings}]
    dags/ferries_dag.py: |
      from datetime import datetime
      from pathlib import Path

      from cosmos import DbtDag, ExecutionConfig, LoadMode, ProfileConfig, ProjectConfig, RenderConfig

      HERE = Path(__file__).parent

      dag = DbtDag(
          dag_id="ferries",
          start_date=datetime(2026, 1, 1),
          schedule="@daily",
          project_config=ProjectConfig(HERE / "ferries", env_vars={"LANDING_SCHEMA": "landing"}),
          profile_config=ProfileConfig(
              profile_name="ferries", target_name="prod", profiles_yml_filepath=HERE / "ferries" / "profiles.yml"
          ),
          render_config=RenderConfig(load_method=LoadMode.DBT_LS),
      )
  reference: 'https://github.com/astronomer/astronomer-cosmos/issues/550 ; run, Cosmos 1.15.1 on Airflow 2.10.5: the DAG does not load, as dbt ls lacks LANDING_SCHEMA; the repaired one loads'
  findings: []

- id: report-orch-cosmos-dbt-only-in-venv-repaired
  why: The repaired form. The repository shows where each variable is set.
  mode: committed
  base: report-orch-cosmos-variable-absent-at-parse-repaired
  files:
    requirements.txt: |
      astronomer-cosmos==1.15.1
    Dockerfile: |
      FROM apache/airflow:2.10.5-python3.11
      COPY requirements.txt .
      RUN pip install -r requirements.txt
      RUN python -m venv /opt/airflow/dbt_venv && /opt/airflow/dbt_venv/bin/pip install dbt-core==1.11.17 dbt-postgres==1.11.0
      COPY dags /opt/airflow/dags
    dags/ferries_dag.py: |
      from datetime import datetime
      from pathlib import Path

      from cosmos import DbtDag, ExecutionConfig, LoadMode, ProfileConfig, ProjectConfig, RenderConfig

      HERE = Path(__file__).parent

      dag = DbtDag(
          dag_id="ferries",
          start_date=datetime(2026, 1, 1),
          schedule="@daily",
          project_config=ProjectConfig(HERE / "ferries"),
          profile_config=ProfileConfig(
              profile_name="ferries", target_name="prod", profiles_yml_filepath=HERE / "ferries" / "profiles.yml"
          ),
          render_config=RenderConfig(load_method=LoadMode.DBT_LS),
          execution_config=ExecutionConfig(dbt_executable_path="/opt/airflow/dbt_venv/bin/dbt"),
      )
    dags/ferries/models/sources.yml: null
  reference: 'https://github.com/astronomer/astronomer-cosmos/issues/670 ; run, Cosmos 1.15.1 on Airflow 2.10.5, with no dbt on PATH: CosmosConfigException, no dbt executable; the repaired one loads'
  findings: []

- id: report-orch-cosmos-laptop-path
  why: ProjectConfig named the project by its path on the author's laptop, which the container does not have.
  mode: committed
  base: report-orch-cosmos-variable-absent-at-parse-repaired
  files:
    dags/ferries_dag.py: |
      from datetime import datetime
      from pathlib import Path

      from cosmos import DbtDag, ExecutionConfig, LoadMode, ProfileConfig, ProjectConfig, RenderConfig

      HERE = Path(__file__).parent

      dag = DbtDag(
          dag_id="ferries",
          start_date=datetime(2026, 1, 1),
          schedule="@daily",
          project_config=ProjectConfig("/Users/me/work/ferries/dags/ferries"),
          profile_config=ProfileConfig(
              profile_name="ferries", target_name="prod", profiles_yml_filepath=HERE / "ferries" / "profiles.yml"
          ),
          render_config=RenderConfig(load_method=LoadMode.DBT_LS),
      )
    dags/ferries/models/sources.yml: null
  reference: 'https://github.com/astronomer/astronomer-cosmos/issues/1037 ; run, Cosmos 1.15.1 on Airflow 2.10.5: CosmosValueError, no dbt_project.yml at that path; the repaired one loads'
  findings:
  - error ignored-setting dags/ferries_dag.py:8
  mentions:
  - dbt_project.yml

- id: report-orch-cosmos-laptop-path-repaired
  why: The repaired form. The repository shows where each variable is set.
  mode: committed
  base: report-orch-cosmos-variable-absent-at-parse-repaired
  files:
    dags/ferries_dag.py: |
      from datetime import datetime
      from pathlib import Path

      from cosmos import DbtDag, ExecutionConfig, LoadMode, ProfileConfig, ProjectConfig, RenderConfig

      HERE = Path(__file__).parent

      dag = DbtDag(
          dag_id="ferries",
          start_date=datetime(2026, 1, 1),
          schedule="@daily",
          project_config=ProjectConfig(HERE / "ferries"),
          profile_config=ProfileConfig(
              profile_name="ferries", target_name="prod", profiles_yml_filepath=HERE / "ferries" / "profiles.yml"
          ),
          render_config=RenderConfig(load_method=LoadMode.DBT_LS),
      )
    dags/ferries/models/sources.yml: null
  reference: 'https://github.com/astronomer/astronomer-cosmos/issues/1037 ; run, Cosmos 1.15.1 on Airflow 2.10.5: CosmosValueError, no dbt_project.yml at that path; the repaired one loads'
  findings: []

- id: report-orch-dagster-no-manifest
  why: The manifest is made only under dagster dev, git ignores it, and the deploy workflow never made it.
  mode: committed
  base: report-orch-dagster-no-manifest-repaired
  files:
    .github/workflows/deploy.yml: |
      on:
        push: {branches: [main]}
      jobs:
        deploy:
          runs-on: ubuntu-latest
          env:
            DAGSTER_CLOUD_API_TOKEN: ${{ secrets.DAGSTER_CLOUD_API_TOKEN }}
            WAREHOUSE_PASSWORD: ${{ secrets.WAREHOUSE_PASSWORD }}
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
              with: {python-version: "3.11"}
            - run: pip install -r requirements.txt
            - run: dagster-cloud serverless deploy-python-executable . --location-name harbour --location-file dagster_cloud.yaml
  reference: 'https://github.com/dagster-io/dagster/issues/31688 ; run, dagster-dbt 0.29.27: DagsterDbtManifestNotFoundError on import; it loads after prepare-and-package. Nothing was deployed'
  findings:
  - error unresolved-binding harbour/definitions.py:7
  mentions:
  - manifest

- id: report-orch-dagster-no-manifest-repaired
  why: The repaired form. The repository shows where each variable is set.
  mode: committed
  files:
    .gitignore: |
      target/
      dbt_packages/
      logs/
      .env
    warehouse/dbt_project.yml: |
      name: ferries
      version: "1.0.0"
      profile: ferries
    warehouse/models/crossings.sql: |
      select 1 as id
    warehouse/profiles.yml: |
      ferries:
        target: dev
        outputs:
          dev:
            type: duckdb
            path: dev.duckdb
          prod:
            type: postgres
            host: warehouse.ferries.internal
            port: 5432
            user: transformer
            password: "{{ env_var('WAREHOUSE_PASSWORD') }}"
            dbname: analytics
            schema: marts
            threads: 4
    harbour/__init__.py: ''
    harbour/definitions.py: |
      import dagster as dg
      from dagster_dbt import DbtCliResource, dbt_assets

      from harbour.project import project


      @dbt_assets(manifest=project.manifest_path)
      def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
          yield from dbt.cli(["build"], context=context).stream()


      defs = dg.Definitions(assets=[models], resources={"dbt": DbtCliResource(project_dir=project)})
    harbour/project.py: |
      from pathlib import Path

      from dagster_dbt import DbtProject

      project = DbtProject(project_dir=Path(__file__).parent.parent / "warehouse", target="prod")
      project.prepare_if_dev()
    requirements.txt: |
      dagster==1.13.27
      dagster-dbt==0.29.27
      dbt-core==1.11.17
      dbt-postgres==1.11.0
      dagster-cloud
    dagster_cloud.yaml: |
      locations:
        - location_name: harbour
          code_source:
            module_name: harbour.definitions
    .github/workflows/deploy.yml: |
      on:
        push: {branches: [main]}
      jobs:
        deploy:
          runs-on: ubuntu-latest
          env:
            DAGSTER_CLOUD_API_TOKEN: ${{ secrets.DAGSTER_CLOUD_API_TOKEN }}
            WAREHOUSE_PASSWORD: ${{ secrets.WAREHOUSE_PASSWORD }}
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
              with: {python-version: "3.11"}
            - run: pip install -r requirements.txt
            - run: dagster-dbt project prepare-and-package --file harbour/project.py
            - run: dagster-cloud serverless deploy-python-executable . --location-name harbour --location-file dagster_cloud.yaml
  reference: 'https://github.com/dagster-io/dagster/issues/31688 ; run, dagster-dbt 0.29.27: DagsterDbtManifestNotFoundError on import; it loads after prepare-and-package. Nothing was deployed'
  findings: []

- id: report-orch-dagster-component-names-factory
  why: defs.yaml pointed at a source function that was never called, so the code location did not load.
  mode: committed
  base: report-orch-dagster-component-names-factory-repaired
  files:
    harbour/defs/sailings/loads.py: |
      import dlt


      @dlt.source
      def timetable():
          return dlt.resource([{"id": 1}], name="sailings")


      source = timetable
      pipeline = dlt.pipeline("timetable", destination="postgres", dataset_name="landing")
  reference: 'https://github.com/dagster-io/dagster/issues/31763 ; run, dagster-dlt 0.29.27 and dlt 1.31.0: AttributeError on DltSourceFactoryWrapper when the definitions load; the repaired one loads'
  findings:
  - error invalid-value harbour/defs/sailings/defs.yaml:4
  mentions:
  - source

- id: report-orch-dagster-component-names-factory-repaired
  why: The repaired form. The repository shows where each variable is set.
  mode: committed
  files:
    .gitignore: |
      secrets.toml
      .env
    .dlt/config.toml: |
      [runtime]
      log_level = "WARNING"
    requirements.txt: |
      dagster==1.13.27
      dagster-dlt==0.29.27
      dlt[postgres]==1.31.0
    Dockerfile: |
      FROM python:3.11-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
      CMD ["dagster", "api", "grpc", "-h", "0.0.0.0", "-p", "4000", "-m", "harbour.definitions"]
    compose.prod.yaml: |
      services:
        code-server:
          build: .
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE_URL}
    pyproject.toml: |
      [project]
      name = "harbour"
      version = "0.1.0"

      [tool.dg]
      directory_type = "project"

      [tool.dg.project]
      root_module = "harbour"
    harbour/__init__.py: ''
    harbour/defs/__init__.py: ''
    harbour/definitions.py: |
      import dagster as dg

      import harbour.defs

      defs = dg.load_defs(harbour.defs)
    harbour/defs/sailings/defs.yaml: |
      type: dagster_dlt.DltLoadCollectionComponent
      attributes:
        loads:
          - source: .loads.source
            pipeline: .loads.pipeline
    harbour/defs/sailings/loads.py: |
      import dlt


      @dlt.source
      def timetable():
          return dlt.resource([{"id": 1}], name="sailings")


      source = timetable()
      pipeline = dlt.pipeline("timetable", destination="postgres", dataset_name="landing")
  reference: 'https://github.com/dagster-io/dagster/issues/31763 ; run, dagster-dlt 0.29.27 and dlt 1.31.0: AttributeError on DltSourceFactoryWrapper when the definitions load; the repaired one loads'
  findings: []

- id: run-dagster-daemon-has-values
  why: Compose gives Dagster's daemon every variable. The error says that nothing here sets them.
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.20.0
      dagster==1.11.0
    definitions.py: |
      import dlt
      from dagster import Definitions, asset


      @asset
      def parcels():
          token = dlt.secrets["courier.token"]
          dlt.pipeline("parcels", destination="postgres").run([{"n": len(token)}], table_name="parcels")


      defs = Definitions(assets=[parcels])
    workspace.yaml: |
      load_from:
        - python_file: definitions.py
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /app
      COPY . .
      RUN pip install -r requirements.txt
    docker-compose.yml: |
      services:
        daemon:
          build: .
          command: ["dagster-daemon", "run", "-w", "workspace.yaml"]
          environment:
            DESTINATION__POSTGRES__CREDENTIALS: ${WAREHOUSE_URL}
            COURIER__TOKEN: ${COURIER_TOKEN}
  reference: read in the repository that showed it; not run
  findings: []

- id: run-dg-launch
  why: A workflow materialises the assets with `dg launch`. That is a run, and it has its values.
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.20.0
      dagster==1.11.0
      dagster-dg-cli
    pyproject.toml: |
      [project]
      name = "depot"
      version = "1"

      [tool.dg]
      directory_type = "project"

      [tool.dg.project]
      root_module = "depot"
    depot/__init__.py: ''
    depot/definitions.py: |
      import dlt
      from dagster import Definitions, asset


      @asset
      def parcels():
          token = dlt.secrets["courier.token"]
          dlt.pipeline("parcels", destination="postgres").run([{"n": len(token)}], table_name="parcels")


      defs = Definitions(assets=[parcels])
    .github/workflows/nightly.yml: |
      on:
        schedule:
          - cron: '20 2 * * *'
      env:
        DESTINATION__POSTGRES__CREDENTIALS: ${{ secrets.WAREHOUSE_URL }}
        COURIER__TOKEN: ${{ secrets.COURIER }}
      jobs:
        load:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
            - run: pip install -r requirements.txt
            - run: dg launch --assets "*"
  reference: read in the repository that showed it; not run
  findings: []

- id: dagster-scratch-script
  why: Dagster starts the assets. Nothing starts or imports the script that has `dev_mode`.
  mode: committed
  base: dagster-only-list-lacks-extra
  files:
    requirements.txt: |
      dagster
      dagster-dlt
      dlt[postgres,duckdb]==1.31.0
    scripts/try_locally.py: |
      import dlt
      dlt.pipeline("scratch", destination="duckdb", dev_mode=True).run([1], table_name="t")
  findings:
  - warning not-production-mode scripts/try_locally.py:2

- id: dagster-only-list-lacks-extra
  why: No image is in sight, but the project's only list of packages has no Postgres driver.
  mode: committed
  files:
    defs.py: |
      import dagster as dg
      import dlt
      from dagster_dlt import DagsterDltResource, dlt_assets


      @dlt.source
      def crm(token=dlt.secrets.value):
          return dlt.resource([{"a": 1}], name="rows")


      @dlt_assets(dlt_source=crm(), dlt_pipeline=dlt.pipeline("p", destination="postgres"))
      def assets(context, dlt: DagsterDltResource):
          yield from dlt.run(context=context)


      defs = dg.Definitions(assets=[assets], resources={"dlt": DagsterDltResource()})
    prodgate.toml: |
      [profile.production]
      provides=["SOURCES__DEFS__TOKEN","DESTINATION__POSTGRES__CREDENTIALS"]
    requirements.txt: |
      dagster
      dagster-dlt
      dlt==1.31.0
  findings:
  - warning missing-dependency requirements.txt:3

- id: dagster-dlt-component-lacks-extra
  why: The component loads into Snowflake, and the image installs dlt with the DuckDB extra only.
  mode: committed
  files:
    .gitignore: |
      *secrets.toml
      .env
    pyproject.toml: |
      [project]
      name = "airfield"
      version = "0.1.0"
      dependencies = ["dagster", "dagster-dlt", "dlt[duckdb]"]

      [tool.dg]
      directory_type = "project"

      [tool.dg.project]
      root_module = "airfield"
    src/airfield/__init__.py: ''
    src/airfield/defs/__init__.py: ''
    src/airfield/defs/tower/defs.yaml: |
      type: dagster_dlt.DltLoadCollectionComponent
      attributes:
        loads:
          - pipeline: .loads.to_warehouse
            source: .loads.movements
    src/airfield/definitions.py: |
      from pathlib import Path

      import dagster as dg


      @dg.definitions
      def defs():
          return dg.load_from_defs_folder(path_within_project=Path(__file__).parent)
    src/airfield/defs/tower/loads.py: |
      import dlt


      @dlt.source
      def tower():
          return dlt.resource([{"runway": "09L"}], name="landings")


      movements = tower()
      to_warehouse = dlt.pipeline("movements", destination="snowflake", dataset_name="tower")
    Dockerfile: |
      FROM python:3.12-slim
      WORKDIR /srv/code
      COPY . .
      RUN pip install -e .
      CMD ["dagster", "code-server", "start", "-h", "0.0.0.0", "-p", "4000", "-m", "airfield.definitions"]
    compose.prod.yml: |
      services:
        airfield:
          build: .
          environment:
            - DESTINATION__SNOWFLAKE__CREDENTIALS
  runs:
  - file: src/airfield/defs/tower/defs.yaml
    tool: dlt
    production: true
  reference: 'Dagster 1.13.27, `asset materialize` with the worker''s folder and variables: MissingDependencyException, as there is no module snowflake'
  findings:
  - error missing-dependency pyproject.toml:4
  mentions:
  - snowflake

- id: prefect-built-image-lacks-adapter
  why: The deployment runs in the image that its build step makes, which has no Snowflake adapter.
  mode: committed
  files:
    dbt/dbt_project.yml: |
      name: foundry
      version: '1.0'
      profile: foundry
    dbt/models/foundry_daily.sql: |
      select 1 as id
    dbt/profiles.yml: |
      foundry:
        target: prod
        outputs:
          prod:
            type: snowflake
            account: xy40417.eu-west-1
            user: foundry_svc
            password: "{{ env_var('DBT_ENV_SECRET_SNOWFLAKE') }}"
            role: transformer
            warehouse: transforming
            database: foundry
            schema: marts
    castings.py: |
      from prefect import flow
      from prefect_dbt import PrefectDbtRunner, PrefectDbtSettings


      @flow
      def castings():
          settings = PrefectDbtSettings(project_dir="dbt", profiles_dir="dbt")
          PrefectDbtRunner(settings=settings).invoke(["build"])
    ops/Dockerfile: |
      FROM python:3.12-slim
      RUN pip install prefect prefect-dbt dbt-duckdb
      COPY . /srv/flows
    prefect.yaml: |
      build:
        - prefect_docker.deployments.steps.build_docker_image:
            id: bake
            image_name: registry.example.com/foundry
            tag: main
            dockerfile: ops/Dockerfile
      pull:
        - prefect.deployments.steps.set_working_directory: {directory: /srv/flows}
      deployments:
        - name: castings
          entrypoint: castings.py:castings
          work_pool:
            name: cluster
            job_variables:
              image: "{{ bake.image }}"
              env:
                DBT_ENV_SECRET_SNOWFLAKE: "{{ $SNOWFLAKE_PASSWORD }}"
  runs:
  - file: prefect.yaml
    tool: dbt
    production: true
  reference: 'Prefect 3.10.0, the flow called directly: dbt cannot find the adapter type snowflake. The build step was not run'
  findings:
  - error missing-dependency ops/Dockerfile:2
  mentions:
  - snowflake
