- id: commented-subprocess
  why: A call in a comment starts nothing.
  mode: committed
  files:
    .github/workflows/daily.yml: |
      on:
        schedule: [{cron: '0 3 * * *'}]
      jobs:
        load:
          runs-on: ubuntu-latest
          env: {}
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: |
                python report.py
        real:
          runs-on: ubuntu-latest
          env: {DESTINATION__POSTGRES__CREDENTIALS: "${{ secrets.A }}"}
          steps:
            - uses: actions/checkout@v4
            - run: pip install -r requirements.txt
            - run: python load.py
    load.py: |
      import dlt
      dlt.pipeline('o',destination='postgres').run([{'a':1}],table_name='t')
    report.py: |
      import subprocess
      # subprocess.run(['python', 'load.py'])
      print('x')
    requirements.txt: |
      dlt[postgres]==1.31.0
  findings: []
