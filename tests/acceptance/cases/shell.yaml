# What the shell, make and their wrappers really do.
- id: just-dependency-with-argument
  why: A dependency in parentheses is a recipe with arguments.
  mode: committed
  base: make-conditional-recipe
  files:
    justfile: |
      nightly: (build "prod")

      build target="dev":
          dbt build --target {{target}}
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
            - run: pip install -r requirements.txt
            - run: just nightly
    Makefile: null
  runs:
  - tool: dbt
  reference: 'just 1.59.0: `dbt build --target prod`'
  findings: []

- id: make-conditional-recipe
  why: Only one branch of a condition in a recipe runs.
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
    Makefile: "STAGE ?= dev\n\nbuild:\nifeq ($(STAGE),prod)\n\tdbt build --target prod\nelse\n\tdbt build --target dev\nendif\n"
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
            - run: pip install -r requirements.txt
            - run: make build STAGE=prod
  reference: 'GNU Make 4.3 with a stand-in that prints its arguments, variables and folder: one command, `dbt build --target prod`'
  findings: []

- id: make-variable-reaches-submake
  why: A variable from the command line beats the file in a nested make too.
  mode: committed
  base: make-conditional-recipe
  files:
    Makefile: "TARGET = dev\n\ndeploy:\n\t$(MAKE) build\n\nbuild:\n\tdbt build --target $(TARGET)\n"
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
            - run: pip install -r requirements.txt
            - run: make deploy TARGET=prod
    prodgate.toml: |
      [profile.prod]
      provides = ["PG_PASSWORD"]
  reference: 'GNU Make 4.3 with a stand-in that prints its arguments, variables and folder: `dbt build --target prod`'
  findings: []

- id: make-define-lines
  why: Each line of a `define` has a shell of its own, so its `export` is lost.
  mode: committed
  base: make-static-pattern
  files:
    Makefile: "define load\n\texport SOURCES__CRM__API_KEY=\"$$API\"\n\tpython orders.py\nendef\n\nload:\n\t$(load)\n"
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
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: make load
  reference: 'GNU Make 4.3 with a stand-in that prints its arguments, variables and folder: the script gets no SOURCES__CRM__API_KEY'
  findings:
  - error missing-value .github/workflows/daily.yml:13

- id: make-static-pattern
  why: In a static pattern rule, `$*` is the stem.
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
    Makefile: "LOADS = load-orders\n\n$(LOADS): load-%:\n\tpython $*.py\n"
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
            - run: make load-orders
  reference: 'GNU Make 4.3 with a stand-in that prints its arguments, variables and folder: `python orders.py`'
  findings: []

- id: make-substituted-targets
  why: Targets may come from a substitution reference.
  mode: committed
  base: make-static-pattern
  files:
    Makefile: "JOBS = orders\n\n$(JOBS:%=load-%):\n\tpython orders.py\n"
  reference: 'GNU Make 4.3 with a stand-in that prints its arguments, variables and folder: `python orders.py`'
  findings: []

- id: make-pwd-after-C
  why: '`$(PWD)` is the caller''s folder, even after `-C`.'
  mode: committed
  files:
    requirements.txt: |
      dbt-core==1.11.0
      dbt-postgres==1.10.0
    transform/dbt_project.yml: |
      name: orders
      version: '1.0'
      profile: orders
    transform/models/one.sql: |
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
    transform/Makefile: "build:\n\tdbt build --target prod --profiles-dir $(PWD)/deploy\n"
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
            - run: pip install -r requirements.txt
            - run: make -C transform build
  reference: 'GNU Make 4.3 with a stand-in that prints its arguments, variables and folder: --profiles-dir is the root''s deploy folder'
  findings: []

- id: make-comment-keeps-space
  why: make keeps the spaces before a comment, so the target is `prod `.
  mode: committed
  base: make-conditional-recipe
  files:
    Makefile: "export DBT_TARGET = prod # the warehouse\n\nbuild:\n\tdbt build\n"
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
            - run: pip install -r requirements.txt
            - run: make build
  reference: 'GNU Make 4.3 with a stand-in that prints its arguments, variables and folder: DBT_TARGET is "prod ". dbt 1.11.17 exits with 2 at that name'
  findings:
  - error unknown-profile .github/workflows/daily.yml:12

- id: shell-option-loop
  why: A script reads its options in a `while` loop, and the target is the second of them.
  mode: committed
  base: make-conditional-recipe
  files:
    build.sh: |
      target=dev
      while [ $# -gt 0 ]; do
        case "$1" in
          --fail-fast) extra=--fail-fast; shift ;;
          --target) target="$2"; shift 2 ;;
        esac
      done
      dbt build --target "$target" $extra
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
            - run: pip install -r requirements.txt
            - run: bash build.sh --fail-fast --target prod
    prodgate.toml: |
      [profile.prod]
      provides = ["PG_PASSWORD"]
    Makefile: null
  reference: 'bash 5.2.15 with a stand-in that prints its variables and folder: dbt gets `--target prod`'
  findings: []

- id: shell-while-read-export
  why: A loop exports each line of an env file.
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
    settings/prod.env: |
      SOURCES__CRM__REGION=north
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
            - run: |
                while IFS="=" read -r name value; do
                  export "$name=$value"
                done < settings/prod.env
                python orders.py
  reference: 'bash 5.2.15 with a stand-in that prints its variables and folder: the script gets SOURCES__CRM__REGION'
  findings: []

- id: shell-export-read-file
  why: '`$(< FILE)` is the text of that file.'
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
    settings/prod.env: |
      SOURCES__CRM__REGION=north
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
            - run: |
                export $(< settings/prod.env)
                python orders.py
  reference: 'bash 5.2.15 with a stand-in that prints its variables and folder: the script gets SOURCES__CRM__REGION'
  findings: []

- id: shell-continue
  why: '`continue` skips a script of the loop.'
  mode: committed
  files:
    requirements.txt: |
      dlt[postgres]==1.31.0
    jobs/orders.py: |
      import dlt


      @dlt.source(section="crm")
      def crm(api_key: str = dlt.secrets.value):
          return dlt.resource([{"id": 1}], name="orders")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("orders", destination="postgres", dataset_name="raw")
          pipeline.run(crm())
    jobs/tickets.py: |
      import dlt


      @dlt.source(section="helpdesk")
      def helpdesk(api_key: str = dlt.secrets.value):
          return dlt.resource([{"id": 1}], name="tickets")


      if __name__ == "__main__":
          pipeline = dlt.pipeline("tickets", destination="postgres", dataset_name="raw")
          pipeline.run(helpdesk())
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
            - run: |
                for job in jobs/*.py; do
                  if [ "$job" = jobs/tickets.py ]; then continue; fi
                  python "$job"
                done
  reference: 'bash 5.2.15 with a stand-in that prints its variables and folder: only jobs/orders.py starts'
  findings:
  - warning not-checked jobs/tickets.py:1

- id: shell-guard-exits
  why: A step that leaves when a script is absent does not need that script.
  mode: committed
  base: make-static-pattern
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
            - run: pip install -r requirements.txt
            - run: python orders.py
            - run: |
                if [ ! -f notify.py ]; then
                  echo "nothing to send"
                  exit 0
                fi
                python notify.py
    Makefile: null
  reference: 'bash 5.2.15 with a stand-in that prints its variables and folder: the last step ends with 0 and starts nothing'
  findings: []

- id: shell-background-cd
  why: '`cd x && command &` runs in a subshell, so the next line is still in the first folder.'
  mode: committed
  base: make-static-pattern
  files:
    reports/send.py: |
      print("sent")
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
            - run: |
                cd reports && python send.py &
                python orders.py
                wait
    Makefile: null
  reference: 'bash 5.2.15 with a stand-in that prints its variables and folder: orders.py starts in the root'
  findings: []

- id: shell-cd-fails
  why: A `cd` to an absent folder fails, and its alternative runs.
  mode: committed
  base: make-static-pattern
  files:
    run.sh: |
      cd /app 2>/dev/null || cd "$(dirname "$0")"
      python orders.py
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
            - run: bash run.sh
    prodgate.toml: |
      [profile.production]
      provides = ["SOURCES__CRM__API_KEY", "DESTINATION__POSTGRES__CREDENTIALS"]
    Makefile: null
  reference: 'bash 5.2.15 with a stand-in that prints its variables and folder: orders.py starts in the root, without SOURCES__CRM__API_KEY'
  findings:
  - warning not-checked .github/workflows/daily.yml:12

- id: shell-source-arguments
  why: '`source` passes its arguments on.'
  mode: committed
  base: make-conditional-recipe
  files:
    stage.sh: |
      export DBT_TARGET="${1:-dev}"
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
            - run: pip install -r requirements.txt
            - run: |
                source stage.sh prod
                dbt build
    Makefile: null
  reference: 'bash 5.2.15 with a stand-in that prints its variables and folder: dbt gets DBT_TARGET=prod'
  findings: []

- id: shell-prefix-on-source
  why: A variable before `source` does not put it in a subshell.
  mode: committed
  base: make-static-pattern
  files:
    stage.sh: |
      export SOURCES__CRM__API_KEY="$API"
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
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: |
                STAGE=prod source stage.sh
                python orders.py
    Makefile: null
  reference: 'bash 5.2.15 with a stand-in that prints its variables and folder: the script gets the key'
  findings: []

- id: sudo-drops-variables
  why: sudo starts its command without the variables of the job.
  mode: committed
  base: make-static-pattern
  files:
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
            - run: sudo docker run --rm -e DESTINATION__POSTGRES__CREDENTIALS -e SOURCES__CRM__API_KEY orders
    Makefile: null
  reference: 'Debian''s sudo 1.9.13 with its default env_reset: the command got neither variable'
  findings:
  - error missing-value .github/workflows/daily.yml:13
  - error missing-value .github/workflows/daily.yml:13

- id: task-dotenv-beats-global-env
  why: A task's `dotenv` beats the file's `env`.
  mode: committed
  base: make-conditional-recipe
  files:
    prod.env: |
      DBT_TARGET=prod
    Taskfile.yml: |
      version: '3'
      env:
        DBT_TARGET: dev
      tasks:
        nightly:
          dotenv: [prod.env]
          cmds:
            - dbt build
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
            - run: pip install -r requirements.txt
            - run: task nightly
    Makefile: null
  reference: 'Task 3.55: dbt gets DBT_TARGET=prod'
  findings: []

- id: report-dbt-profile-written-from-later-steps-variable
  why: One step wrote profiles.yml from a variable that only the next step had, so the file was empty (the next step was an action; rebuilt as a command).
  mode: committed
  files:
    .gitignore: |
      target/
      dbt_packages/
      logs/
      .env
    dbt_project.yml: |
      name: ferries
      version: "1.0.0"
      profile: ferries
    models/crossings.sql: |
      select 1 as id
    requirements.txt: |
      dbt-core==1.11.17
      dbt-postgres==1.11.0
    .github/workflows/nightly.yml: |
      on:
        schedule: [{cron: "0 4 * * *"}]
      jobs:
        nightly:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v4
            - uses: actions/setup-python@v5
              with: {python-version: "3.11"}
            - run: pip install -r requirements.txt
            - run: echo "$PROFILE_TEXT" > profiles.yml
            - run: dbt build --target prod --profiles-dir .
              env:
                PROFILE_TEXT: ${{ secrets.PROFILE_TEXT }}
  reference: 'https://github.com/mwhitaker/dbt-action/issues/66 ; run, dbt 1.11.17: dbt parse says that profiles.yml is empty. prodgate fails the job too, but advises adding a profile and does not name the variable. The rule and line are a suggestion; naming PROFILE_TEXT is not, so this case is not loose'
  findings:
  - error unresolved-variable .github/workflows/nightly.yml:11
  mentions:
  - PROFILE_TEXT
